//! A million circles to `sunflower.png`, with no window.

use ballstorm::render::{Camera, CircleRenderer, Style, Update, View};
use ballstorm::target::{AdapterChoice, Gpu, Offscreen};
use ballstorm::{Circle, Color, DVec2, UVec2, formats};

const SEEDS: u32 = 1_000_000;

fn seed(nth: u32) -> Circle {
    let golden_angle = std::f64::consts::PI * (3.0 - 5f64.sqrt());
    let position = DVec2::from_angle(f64::from(nth) * golden_angle) * f64::from(nth).sqrt();
    Circle {
        position: position.as_vec2(),
        radius: 0.9,
        color: Color::viridis((nth % 987) as f32 / 987.0),
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let circles: Vec<Circle> = (0..SEEDS).map(seed).collect();
    let mut view = View::new(UVec2::splat(1600), 1.0);
    view.camera = Camera::fit(DVec2::splat(-1020.0), DVec2::splat(1020.0), view.size());

    let gpu = Gpu::new(&AdapterChoice::Fastest)?;
    let target = Offscreen::new(&gpu, view.size_px)?;
    let mut renderer = CircleRenderer::new(&gpu.adapter, &gpu.device, Offscreen::FORMAT);

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let update = Update::Replaced((&circles).into());
    renderer.prepare(&gpu.device, &gpu.queue, &mut encoder, &view, &Style::FLAT, update)?;
    renderer.render(&mut target.begin_pass(&mut encoder, Color::NIGHT));
    gpu.queue.submit([encoder.finish()]);

    formats::write_png("sunflower.png".as_ref(), &target.read(&gpu)?)?;
    Ok(())
}
