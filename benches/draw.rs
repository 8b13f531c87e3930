//! The stages of drawing a flying crowd at 1920x1080. Each time lasts until the GPU has finished.

use ballstorm::render::{CircleRenderer, Style, Update, View, pick};
use ballstorm::sim::{Setup, World};
use ballstorm::target::{AdapterChoice, Gpu, Offscreen};
use ballstorm::{Circle, Color, UVec2, Vec2};
use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use std::time::Duration;

const SIZE: UVec2 = UVec2::new(1920, 1080);

fn stages(criterion: &mut Criterion) {
    let gpu = Gpu::new(&AdapterChoice::Fastest).expect("an adapter");
    let target = Offscreen::new(&gpu, SIZE).expect("a target");
    let mut renderer = CircleRenderer::new(&gpu.adapter, &gpu.device, Offscreen::FORMAT);
    let mut frame = |view: &View, update: Update| {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        renderer
            .prepare(&gpu.device, &gpu.queue, &mut encoder, view, &Style::CLASSIC, update)
            .expect("room for the circles");
        if view.size_px != UVec2::ZERO {
            renderer.render(&mut target.begin_pass(&mut encoder, Color::NIGHT));
        }
        gpu.queue.submit([encoder.finish()]);
        gpu.wait().expect("a working device");
    };

    for count in [100_000, 1_000_000, 10_000_000] {
        let mut world =
            World::new(Setup { window: SIZE, ..Setup::classic(count) }, 0).expect("a world");
        (0..60).for_each(|_| world.tick());
        let slice: Vec<Circle> = (0..count).map(|index| world.balls().circle(index)).collect();
        // The sandbox moves columns. A `Simulation` replaces a slice, as its function may change anything.
        let updates = [
            ("sandbox", Update::Moved(world.balls().into())),
            ("slice", Update::Replaced((&slice).into())),
            ("in view", Update::InView(world.balls().into())),
        ];
        let mut view = View::new(SIZE, 1.0);

        let mut group = criterion.benchmark_group(format!("draw/{count}"));
        group.throughput(Throughput::Elements(count as u64)).sampling_mode(SamplingMode::Flat);
        group
            .sample_size(10)
            .warm_up_time(Duration::from_millis(500))
            .measurement_time(Duration::from_secs(2));
        for (name, update) in updates {
            // An empty view leaves only the upload.
            if !matches!(update, Update::InView(_)) {
                group.bench_function(format!("upload/{name}"), |b| {
                    b.iter(|| frame(&View::new(UVec2::ZERO, 1.0), update))
                });
            }
            group.bench_function(format!("frame/{name}"), |b| b.iter(|| frame(&view, update)));
        }
        group.bench_function("frame/camera only", |b| {
            frame(&view, updates[1].1);
            b.iter(|| {
                view.camera.center.x += 0.001;
                frame(&view, Update::Unchanged);
            });
        });
        group.bench_function("pick nothing", |b| {
            b.iter(|| pick((&slice).into(), &view, &Style::CLASSIC, Vec2::splat(-99.0)))
        });
    }
}

criterion_group!(benches, stages);
criterion_main!(benches);
