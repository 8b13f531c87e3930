//! The renderer, checked pixel by pixel. It needs an adapter, and a software one will do.

mod blending;
mod buffers;
mod devices;
mod embedding;
mod exactness;
mod ink;
mod paths;
#[path = "../common/reference.rs"]
mod reference;
mod text;
mod updates;

use ballstorm::render::{CircleRenderer, Method, Style, Update, View};
use ballstorm::sim::{Command, Setup, World};
use ballstorm::target::{AdapterChoice, Gpu, Offscreen};
use ballstorm::wgpu::Limits;
use ballstorm::{Circle, Color, Picture, UVec2, Vec2};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use std::ops::RangeInclusive;
use std::sync::LazyLock;

static GPU: LazyLock<Gpu> = LazyLock::new(open_gpu);

fn open_gpu() -> Gpu {
    Gpu::new(&AdapterChoice::Fastest).expect("these tests need an adapter: run scripts/test")
}

fn gpu_with(limits: Limits) -> Gpu {
    let Gpu { instance, adapter, .. } = open_gpu();
    Gpu::open(instance, adapter, limits).unwrap()
}

/// A renderer and what to draw with.
struct Easel {
    gpu: Gpu,
    renderer: CircleRenderer,
    style: Style,
    background: Color,
}

impl Easel {
    fn on(gpu: &Gpu) -> Self {
        Self::with(gpu, CircleRenderer::new(&gpu.adapter, &gpu.device, Offscreen::FORMAT))
    }

    fn with(gpu: &Gpu, renderer: CircleRenderer) -> Self {
        Self { gpu: gpu.clone(), renderer, style: Style::CLASSIC, background: Color::NIGHT }
    }

    fn new() -> Self {
        Self::on(&GPU)
    }

    fn frame(&mut self, view: &View, update: Update) -> Picture {
        let Gpu { device, queue, .. } = &self.gpu;
        let target = Offscreen::new(&self.gpu, view.size_px).unwrap();
        let mut encoder = device.create_command_encoder(&Default::default());
        self.renderer.prepare(device, queue, &mut encoder, view, &self.style, update).unwrap();
        self.renderer.render(&mut target.begin_pass(&mut encoder, self.background));
        queue.submit([encoder.finish()]);
        target.read(&self.gpu).unwrap()
    }

    fn draw(&mut self, size: UVec2, circles: &[Circle], method: Method) -> Picture {
        self.renderer.set_method(method);
        self.frame(&View::new(size, 1.0), Update::Replaced(circles.into()))
    }
}

/// Random circles whose centres lie in `min..max`.
fn scatter(
    seed: u64,
    count: usize,
    min: Vec2,
    max: Vec2,
    radius: RangeInclusive<f32>,
) -> Vec<Circle> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let circle = |_| {
        let [r, g, b] = [(); 3].map(|()| rng.random_range(90..=255));
        let position = min + (max - min) * Vec2::new(rng.random(), rng.random());
        Circle { position, radius: rng.random_range(radius.clone()), color: Color::rgb(r, g, b) }
    };
    (0..count).map(circle).collect()
}

/// A classic crowd after some ticks.
fn classic(seed: u64, count: usize, size: UVec2, ticks: u32) -> Vec<Circle> {
    let mut world = World::new(Setup { window: size, ..Setup::classic(count) }, seed).unwrap();
    world.apply(Command::Resize(size.as_vec2())).unwrap();
    (0..ticks).for_each(|_| world.tick());
    (0..count).map(|index| world.balls().circle(index)).collect()
}
