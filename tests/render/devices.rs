//! Devices with low limits, and devices that fail.

use crate::paths::{Path, SMALL_PAGES};
use crate::reference::Reference;
use crate::{Easel, classic, gpu_with, scatter};
use ballstorm::app::{Headless, Options};
use ballstorm::render::{Method, RenderError, Style, Update, View};
use ballstorm::target::GpuError;
use ballstorm::wgpu::Limits;
use ballstorm::{Circle, Color, Simulation, UVec2, Vec2};

const SIZE: UVec2 = UVec2::new(300, 200);

fn limited(limits: Limits) -> Easel {
    Easel::on(&gpu_with(limits))
}

/// On hardware with no compute shaders, plain updates draw every ball, and sieved ones do not.
#[track_caller]
fn assert_works_without_compute(limits: Limits) {
    let (gpu, circles) = (gpu_with(limits), classic(1, 8_000, SIZE, 60));
    let (mut easel, reference) =
        (Path::Hardware.easel_on(&gpu), Reference::blank(SIZE).paint(&circles, 1.0));
    reference.assert_matches(&easel.draw(SIZE, &circles, Method::Fastest), "no compute");
    assert_eq!(easel.renderer.stats().drawn, 8_000);

    assert!(easel.renderer.sieves());
    let sieved = easel.frame(&View::new(SIZE, 1.0), Update::InView((&circles).into()));
    reference.assert_matches(&sieved, "no compute, sieved");
    assert!(easel.renderer.stats().drawn < 2_000);
}

#[test]
fn a_device_without_compute_draws_every_ball_or_sieves() {
    assert_works_without_compute(Limits::downlevel_webgl2_defaults());
}

#[test]
fn a_device_whose_compute_pipelines_will_not_build_draws_without_them() {
    // It passes the renderer's own checks, but one shader's groups are 8 threads high.
    assert_works_without_compute(Limits { max_compute_workgroup_size_y: 1, ..Limits::default() });
}

#[test]
fn tiles_and_culling_work_across_pages() {
    let (view, area) = (View::new(SIZE, 1.0), SIZE.as_vec2());
    let deep = classic(2, 80_000, SIZE, 60);
    let mut dust = scatter(3, 100_000, Vec2::ZERO, area, 0.2..=0.6);
    let draw = |circles: &[Circle]| {
        let reference = Reference::blank(SIZE).paint(circles, 1.0);
        let [.., stats] = [Path::HardwarePlain, Path::Quads, Path::Hardware].map(|path| {
            let mut easel = path.easel_on(&SMALL_PAGES);
            reference.assert_matches(&path.draw(&mut easel, &view, circles), &format!("{path:?}"));
            easel.renderer.stats()
        });
        stats
    };
    let stats = draw(&deep);
    assert!(stats.tiled && !stats.tiles_overflowed && stats.drawn < 5_000, "{stats:?}");
    let stats = draw(&dust);
    assert!(stats.tiled && !stats.tiles_overflowed, "{stats:?}");
    // Only the first of three pages falls back to quads.
    dust[40_001] = Circle::new(150.0, 100.0, 200.0, Color::WHITE.with_alpha(128));
    dust.extend(scatter(4, 30_000, Vec2::ZERO, area, 0.2..=0.6));
    let tall = View::new(UVec2::new(300, 300), 1.0);
    let mut easel = Path::Hardware.easel_on(&SMALL_PAGES);
    let picture = Path::Hardware.draw(&mut easel, &tall, &dust);
    Reference::blank(tall.size_px).paint(&dust, 1.0).assert_matches(&picture, "one page overflows");
    assert!(easel.renderer.stats().tiles_overflowed);
}

#[test]
fn the_first_and_last_ball_of_any_count_show_with_default_limits() {
    let gpu = gpu_with(Limits::default());
    let [first, filler, last] =
        [50.0, -500.0, 250.0].map(|x| Circle::new(x, 100.0, 20.0, Color::WHITE));
    let reference = Reference::blank(SIZE).paint(&[first, last], 1.0);
    for count in [65_537, 16_777_217, 20_000_000] {
        let mut circles = vec![filler; count];
        (circles[0], circles[count - 1]) = (first, last);
        for path in [Path::Sieved, Path::Hardware] {
            let mut easel = path.easel_on(&gpu);
            let picture = path.draw(&mut easel, &View::new(SIZE, 1.0), &circles);
            reference.assert_matches(&picture, &format!("{count}, {path:?}"));
            let drawn = easel.renderer.stats().drawn;
            // Hardware draws the smallest count sooner than it would cull it.
            assert!(drawn == 2 || (drawn, path) == (65_537, Path::Hardware), "{drawn}, {path:?}");
        }
    }
}

#[test]
fn a_view_past_the_texture_limit_is_an_error_and_an_empty_one_is_not() {
    let Easel { gpu, mut renderer, .. } = limited(Limits::default());
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let circles = classic(3, 10, SIZE, 0);
    let mut prepare = |size| {
        let update = Update::Replaced((&circles).into());
        renderer.prepare(
            &gpu.device,
            &gpu.queue,
            &mut encoder,
            &View::new(size, 1.0),
            &Style::CLASSIC,
            update,
        )
    };
    assert_eq!(prepare(UVec2::ZERO), Ok(()));
    let size = UVec2::new(8193, 10);
    assert_eq!(prepare(size), Err(RenderError::TooLarge { size, limit: 8192 }));
    gpu.queue.submit([encoder.finish()]);
    gpu.wait().unwrap();
}

#[test]
fn a_lost_device_is_an_error() {
    let mut headless = Headless::new(&Options { size: SIZE, ..Options::default() }).unwrap();
    let mut simulation = Simulation::new(classic(4, 20_000, SIZE, 60), |_, _| {});
    headless.shell.hud = true;
    headless.picture(&mut simulation).unwrap();
    headless.gpu().device.destroy();
    headless.tick(&mut simulation, 1);
    let error = headless.picture(&mut simulation).unwrap_err();
    assert!(matches!(error, GpuError::Lost(_)), "{error}");
}
