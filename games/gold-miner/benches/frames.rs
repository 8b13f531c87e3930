//! The real window at 1280×720: the time to the first screen, and frame rates in play.
//!
//! It needs Xvfb and xdotool. To count frames, it starts itself as the game.

#[cfg(target_os = "linux")]
#[path = "../tests/window/driver.rs"]
mod driver;

#[cfg(target_os = "linux")]
fn main() {
    match std::env::var(linux::SCENE_VARIABLE) {
        Ok(scene) => linux::count_frames(&scene),
        Err(_) => linux::run_all(),
    }
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("This benchmark needs Xvfb, and so Linux.");
}

#[cfg(target_os = "linux")]
mod linux {
    use std::process::{Command, Stdio};
    use std::thread::sleep;
    use std::time::{Duration, Instant};

    use ballstorm::app::{App, Canvas, Event, Shell};
    use gold_miner::bot;
    use gold_miner::rules::{Difficulty, Game, HookState, Kind, TICKS_PER_SECOND, Thing, Vec2};
    use gold_miner::window::{self, GoldMiner};

    use crate::driver::desktop::Desktop;
    use crate::driver::{enter_as_guest, reach, save_for_guest, screen};

    pub const SCENE_VARIABLE: &str = "GOLD_MINER_BENCH_SCENE";
    const STILL_TIME: Duration = Duration::from_secs(2);

    pub fn run_all() {
        // The first run may have to fill the driver's shader cache.
        first_screen();
        first_screen();
        let mut busy = bot::trial(Difficulty::Hard, 11, 1);
        busy.ticks_left = 10 * TICKS_PER_SECOND;
        play("ordinary play (target 60)", busy);
        play("a chain of 8 blasts (target 30)", chain_of_blasts());
    }

    fn first_screen() {
        let desktop = Desktop::new(1280, 720);
        let started = Instant::now();
        let window = desktop.open(desktop.program("").stderr(Stdio::null()));
        let seconds = started.elapsed().as_secs_f64();
        sleep(STILL_TIME);
        let process = window.process.0.id();
        let before = cpu_time(process);
        sleep(STILL_TIME);
        let load = (cpu_time(process) - before).div_duration_f64(STILL_TIME);
        println!(
            "first screen after {seconds:.2} s (target 1) and {:.2} s of CPU, then {:.1}% of a core",
            before.as_secs_f64(),
            100.0 * load,
        );
    }

    /// A full field, and a hook about to touch the first of a row of barrels. It ends with the last blast's grains.
    fn chain_of_blasts() -> Game {
        let mut game = bot::trial(Difficulty::Hard, 11, 1);
        game.things.retain(|thing| thing.kind != Kind::Tnt && (thing.at.y - 300.0).abs() > 70.0);
        for barrel in 0..8 {
            let at = Vec2::new(640.0 - 70.0 * barrel as f32, 300.0 + 110.0 * (barrel % 2) as f32);
            game.things.push(Thing::new(1000 + barrel, Kind::Tnt, at));
        }
        let hook = &mut game.miners[0].hook;
        (hook.state, hook.length) = (HookState::Dropping, 140.0);
        game.ticks_left = 100;
        game
    }

    fn play(scene: &str, game: Game) {
        let desktop = Desktop::new(1280, 720);
        save_for_guest(&desktop, game);
        let mut counter = Command::new(std::env::current_exe().unwrap());
        for (name, value) in desktop.program("").get_envs() {
            match value {
                Some(value) => counter.env(name, value),
                None => counter.env_remove(name),
            };
        }
        let window = desktop.open(counter.env(SCENE_VARIABLE, scene).stderr(Stdio::null()));
        enter_as_guest(&window);
        reach(&window, "key Return", "准备");
        reach(&window, "key Return", "挖矿中");
        while screen(&window) == "挖矿中" {
            window.send("key Down");
            sleep(Duration::from_millis(500));
        }
    }

    /// User and system time, of all threads.
    fn cpu_time(process: u32) -> Duration {
        const CLOCK_TICK: Duration = Duration::from_millis(10);
        let status = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
        let after_name = status.rsplit_once(')').unwrap().1.split_whitespace();
        CLOCK_TICK * after_name.skip(11).take(2).map(|it| it.parse::<u32>().unwrap()).sum()
    }

    struct Counter<'a> {
        game: GoldMiner,
        scene: &'a str,
        /// When each frame in play began.
        frames: Vec<Instant>,
        cpu_before: Duration,
    }

    impl Counter<'_> {
        fn report(&self) {
            let mut times: Vec<Duration> = self.frames.windows(2).map(|it| it[1] - it[0]).collect();
            times.sort();
            let count = times.len() as u32;
            println!(
                "{}: {:.0} fps, 99% of frames within {:.1?}, slowest {:.1?}, {:.1?} of CPU a frame",
                self.scene,
                f64::from(count) / times.iter().sum::<Duration>().as_secs_f64(),
                times[times.len() * 99 / 100],
                times[times.len() - 1],
                (cpu_time(std::process::id()) - self.cpu_before) / count,
            );
        }
    }

    impl App for Counter<'_> {
        fn tick(&mut self, ticks: u32, shell: &mut Shell) {
            self.game.tick(ticks, shell);
        }

        fn draw(&mut self, canvas: &mut Canvas) {
            if self.game.tick_rate() > 0.0 {
                self.frames.push(Instant::now());
            } else {
                if !self.frames.is_empty() {
                    self.report();
                    self.frames.clear();
                }
                self.cpu_before = cpu_time(std::process::id());
            }
            self.game.draw(canvas);
        }

        fn input(&mut self, event: Event, shell: &mut Shell) -> bool {
            self.game.input(event, shell)
        }

        fn tick_rate(&self) -> f32 {
            self.game.tick_rate()
        }
    }

    pub fn count_frames(scene: &str) {
        let game = GoldMiner::new(None);
        window::open(Counter { game, scene, frames: Vec::new(), cpu_before: Duration::ZERO })
            .unwrap();
    }
}
