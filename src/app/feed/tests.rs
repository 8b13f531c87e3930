//! The camera during a slow tick, as a window sees it.

use super::{LONGEST_SIEVED_TICK, MANY};
use crate::app::{App, Canvas, Headless, Options, Shell, Ticker, Ticking};
use crate::render::{Circles, Style};
use crate::target::{AdapterChoice, Gpu};
use crate::{Circle, Color, Picture, UVec2, Vec2};
use std::sync::mpsc::{Receiver, channel};

/// White balls, far past the picture on every side. Each tick lasts until it is told to end.
struct Carpet {
    circles: Vec<Circle>,
    ends: Receiver<()>,
}

impl Ticking for Carpet {
    fn tick(&mut self) {
        self.ends.recv().unwrap();
    }

    fn circles(&self) -> Circles<'_> {
        (&self.circles).into()
    }
}

impl App for Ticker<Carpet> {
    fn tick(&mut self, ticks: u32, shell: &mut Shell) {
        self.start(ticks, shell);
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        let update = self.update(canvas.shell);
        canvas.circles(&Style::FLAT, update);
    }
}

fn has_hole(picture: &Picture) -> bool {
    picture.pixels.iter().any(|pixel| pixel.b < 250)
}

#[test]
fn panning_during_a_slow_tick_shows_no_hole() {
    let ball = |nth: usize| {
        let (column, row) = ((nth % 512) as f32, (nth / 512) as f32);
        // The balls that only a pan can bring into view are blue.
        let color = if column > 300.0 { Color::rgb(0, 0, 255) } else { Color::WHITE };
        Circle::new(4.0 * column - 1000.0, 4.0 * row - 1000.0, 6.0, color)
    };
    let (end_tick, ends) = channel();
    let mut ticker = Ticker::new(Carpet { circles: (0..MANY).map(ball).collect(), ends });
    let gpu = Gpu::new(&AdapterChoice::Fastest).unwrap().posing_as_software(true);
    let options = Options { size: UVec2::splat(100), ..Options::default() };
    let mut window = Headless::on(gpu, &options).unwrap().bare();
    window.picture(&mut ticker).unwrap();
    assert_eq!(window.stats().uploaded_bytes, 0, "with nobody watching, any tick will do");

    // A tick that nothing foretold would be slow: the sieved picture stays.
    window.shell.live = true;
    window.tick(&mut ticker, 1);
    window.shell.pan(Vec2::X * -400.0);
    let held = window.picture(&mut ticker).unwrap();
    assert!(!has_hole(&held) && held.pixel(50, 50) == Color::WHITE);
    std::thread::sleep(2 * LONGEST_SIEVED_TICK);
    end_tick.send(()).unwrap();
    ticker.wait();

    // Now the renderer gets all circles, and follows the camera by itself.
    assert_eq!(window.picture(&mut ticker).unwrap().pixel(50, 50), Color::rgb(0, 0, 255));
    window.tick(&mut ticker, 1);
    window.shell.paused = true;
    window.shell.pan(Vec2::X * 700.0);
    window.shell.zoom(0.5);
    let followed = window.picture(&mut ticker).unwrap();
    assert!(!has_hole(&followed) && followed.pixel(50, 50) == Color::WHITE);
    end_tick.send(()).unwrap();

    // After a quick tick too, a pause hands over all circles, as a slow change may follow.
    ticker.wait();
    end_tick.send(()).unwrap();
    window.tick(&mut ticker, 1);
    ticker.wait();
    window.picture(&mut ticker).unwrap();
    assert_eq!(window.stats().uploaded_bytes, 16 * MANY);
}
