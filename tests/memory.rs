//! Memory stays flat. This test has its process to itself.

use ballstorm::app::{Headless, Options};
use ballstorm::{Circle, Color, Simulation, UVec2};
use sysinfo::{ProcessesToUpdate, System};

fn resident_megabytes() -> u64 {
    let (pid, mut system) = (sysinfo::get_current_pid().unwrap(), System::new().unwrap());
    system.refresh_processes(ProcessesToUpdate::Some(&[pid]), false);
    system.process(pid).unwrap().memory() >> 20
}

#[test]
fn ten_thousand_frames_with_resizes_clears_and_refills() {
    let mut tick = 0;
    let mut simulation = Simulation::new(Vec::new(), move |circles, _| {
        let ball = |nth: u32, radius| {
            Circle::new((nth * 7 % 61) as f32, (nth * 13 % 47) as f32, radius, Color::WHITE)
        };
        tick += 1;
        match tick % 200 {
            0 => *circles = (0..200_000).map(|nth| ball(nth, 1.0)).collect(),
            1 => *circles = (0..20_000).map(|nth| ball(nth, 15.0)).collect(),
            2 | 100 => circles.clear(),
            nth => circles.push(ball(nth, 3.0)),
        }
    });
    let mut headless =
        Headless::new(&Options { size: UVec2::splat(64), ..Options::default() }).unwrap();
    headless.shell.hud = true;
    let mut peaks = [0; 5];
    for frame in 0..10_000 {
        if frame % 70 == 0 {
            headless.resize(UVec2::new(48 + frame % 90, 40 + frame % 33)).unwrap();
            let peak = &mut peaks[frame as usize / 2000];
            *peak = resident_megabytes().max(*peak);
        }
        headless.tick(&mut simulation, 1);
        headless.draw(&mut simulation).unwrap();
        headless.gpu().wait().unwrap();
    }
    println!("megabytes in each fifth: {peaks:?}");
    assert!(peaks[4] <= peaks[0].max(peaks[1]) + 20, "megabytes in each fifth: {peaks:?}");
}
