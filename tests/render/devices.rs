//! Devices with low limits, and devices that fail.

use crate::reference::Reference;
use crate::{Easel, classic, open_gpu};
use ballstorm::app::{Headless, Options};
use ballstorm::render::{Method, RenderError, Style, Update, View};
use ballstorm::target::{Gpu, GpuError};
use ballstorm::wgpu::Limits;
use ballstorm::{Circle, Color, Simulation, UVec2};

const SIZE: UVec2 = UVec2::new(300, 200);

fn limited(limits: Limits) -> Easel {
    let Gpu { instance, adapter, .. } = open_gpu();
    Easel::on(&Gpu::open(instance, adapter, limits).unwrap())
}

#[test]
fn a_device_without_compute_draws_every_ball() {
    let (mut easel, circles) =
        (limited(Limits::downlevel_webgl2_defaults()), classic(1, 8_000, SIZE, 60));
    Reference::blank(SIZE)
        .paint(&circles, 1.0)
        .assert_matches(&easel.draw(SIZE, &circles, Method::Fastest), "no compute");
    assert_eq!(easel.renderer.stats().drawn, 8_000);
}

#[test]
fn paint_order_holds_across_pages() {
    let mut easel =
        limited(Limits { max_storage_buffer_binding_size: 1 << 18, ..Limits::default() });
    let circles = classic(2, 80_000, SIZE, 60);
    let reference = Reference::blank(SIZE).paint(&circles, 1.0);
    for method in [Method::Plain, Method::Fastest] {
        reference.assert_matches(&easel.draw(SIZE, &circles, method), "three pages");
    }
    assert!(easel.renderer.stats().drawn < 5_000);
}

#[test]
fn the_first_and_last_ball_of_any_count_show_with_default_limits() {
    let mut easel = limited(Limits::default());
    let [first, filler, last] =
        [50.0, -500.0, 250.0].map(|x| Circle::new(x, 100.0, 20.0, Color::WHITE));
    let reference = Reference::blank(SIZE).paint(&[first, last], 1.0);
    for count in [65_537, 16_777_217, 20_000_000] {
        let mut circles = vec![filler; count];
        (circles[0], circles[count - 1]) = (first, last);
        reference.assert_matches(&easel.draw(SIZE, &circles, Method::Fastest), &count.to_string());
        assert_eq!(easel.renderer.stats().drawn, 2);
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
