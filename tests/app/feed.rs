//! A ticker's circles reach the picture by every route.

use crate::{GPU, worst_difference};
use ballstorm::app::{App, Canvas, Headless, Options, Shell, Ticker, Ticking};
use ballstorm::render::{Circles, Style, Update};
use ballstorm::sim::{Setup, World};
use ballstorm::{Circle, Columns, Picture, Report, UVec2, Vec2};

const SIZE: UVec2 = UVec2::new(240, 160);
/// Enough to be sieved or staged.
const LARGE: usize = 300_000;

struct Flying {
    world: World,
    /// Added to each x that a tick reports, which shows whether the frame used the report.
    reported_shift: f32,
}

impl Ticking for Flying {
    fn tick(&mut self) {
        self.world.tick();
    }

    fn tick_and_report(&mut self, report: Report) {
        let shift = self.reported_shift;
        self.world.tick_and_report(&|first, x, y| {
            report(first, &x.iter().map(|x| x + shift).collect::<Vec<_>>(), y);
        });
    }

    fn circles(&self) -> Circles<'_> {
        self.world.balls().into()
    }

    fn restyle(&mut self) -> bool {
        false
    }
}

struct Show(Ticker<Flying>);

impl App for Show {
    fn tick(&mut self, ticks: u32, shell: &mut Shell) {
        self.0.start(ticks, shell);
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        self.0.collect(canvas.shell);
        let update = self.0.update(canvas.shell);
        canvas.circles(&Style::CLASSIC, update);
    }
}

fn world(count: usize, ticks: u32) -> World {
    let mut world = World::new(Setup { window: SIZE, ..Setup::classic(count) }, 1).unwrap();
    (0..ticks).for_each(|_| world.tick());
    world
}

fn runner(software: bool) -> Headless {
    let gpu = GPU.clone().posing_as_software(software);
    Headless::on(gpu, &Options { size: SIZE, ..Options::default() }).unwrap()
}

/// Draws circles plainly, through the same camera.
fn expected(headless: &Headless, circles: &[Circle]) -> Picture {
    let (mut plain, camera) = (runner(true), headless.shell.view().camera);
    plain.shell.set_home(ballstorm::app::Home::Fixed(camera));
    let mut draw = crate::drawing(|canvas| {
        canvas.background(ballstorm::Color::NIGHT);
        canvas.circles(&Style::CLASSIC, Update::Replaced(circles.into()));
    });
    plain.picture(&mut draw).unwrap()
}

fn between(from: Columns, to: Columns, progress: f32) -> Vec<Circle> {
    let circle = |index| {
        let (from, to) = (from.circle(index), to.circle(index));
        Circle { position: from.position.lerp(to.position, progress), ..to }
    };
    (0..to.len()).map(circle).collect()
}

#[test]
fn every_route_shows_the_moment_between_ticks_under_any_camera() {
    for (software, count) in [(true, 2_000), (true, LARGE), (false, 2_000), (false, LARGE)] {
        let mut headless = runner(software);
        let mut show = Show(Ticker::new(Flying { world: world(count, 0), reported_shift: 0.0 }));
        let (before, after) = (world(count, 1), world(count, 2));
        headless.blend_ticks(0.25);
        for _ in 0..2 {
            headless.picture(&mut show).unwrap();
            headless.tick(&mut show, 1);
        }
        let is_sieved = software && count == LARGE;
        let first_bytes = if is_sieved { 0 } else { 8 * count };
        for (progress, zoom, bytes) in [(0.25, 1.0, first_bytes), (0.75, 1.0, 0), (0.75, 0.5, 0)] {
            headless.blend_ticks(progress);
            headless.shell.zoom(zoom);
            let picture = headless.picture(&mut show).unwrap();
            let wanted = expected(&headless, &between(before.balls(), after.balls(), progress));
            let what = format!("{count} at {progress}, zoom {zoom}, {:?}", headless.stats());
            assert!(worst_difference(&picture, &wanted) <= 3, "{what}");
            assert_eq!(headless.stats().uploaded_bytes, bytes, "{what}");
        }
    }
}

#[test]
fn on_hardware_the_frame_takes_what_the_tick_wrote_unless_the_state_was_edited() {
    let (mut headless, after) = (runner(false), world(LARGE, 1));
    let mut show = Show(Ticker::new(Flying { world: world(LARGE, 0), reported_shift: 40.0 }));
    headless.picture(&mut show).unwrap();
    headless.tick(&mut show, 1);
    let mut circles = between(after.balls(), after.balls(), 0.0);
    circles.iter_mut().for_each(|circle| circle.position += Vec2::X * 40.0);
    let picture = headless.picture(&mut show).unwrap();
    assert!(worst_difference(&picture, &expected(&headless, &circles)) <= 3);

    headless.tick(&mut show, 1);
    let world = &show.0.wait().unwrap().world;
    let circles = between(world.balls(), world.balls(), 0.0);
    let picture = headless.picture(&mut show).unwrap();
    assert!(worst_difference(&picture, &expected(&headless, &circles)) <= 3);
}
