//! The classic sandbox on Vello, with no HUD text.
//!
//! Vello's buffers have fixed sizes, and a scene that overflows them comes out blank. So `BATCH`
//! balls at a time are drawn, and each batch is laid over the picture.

use draw_peers::{BACKGROUND, Ball, GRID, Job, OUTLINE, report};
use std::time::Instant;
use vello::kurbo::{Affine, Circle, Line, Stroke};
use vello::peniko::{Color, Fill};
use vello::wgpu::{self, TextureFormat, TextureUsages};
use vello::{AaConfig, AaSupport, RenderParams, Renderer, RendererOptions, Scene};

const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

fn color([r, g, b, a]: [u8; 4]) -> Color {
    Color::from_rgba8(r, g, b, a)
}

fn add_grid(scene: &mut Scene, job: &Job) {
    let (width, height) = (f64::from(job.width), f64::from(job.height));
    let upright =
        (0..=job.width).step_by(60).map(|x| Line::new((x.into(), 0.0), (x.into(), height)));
    let level = (0..=job.height).step_by(60).map(|y| Line::new((0.0, y.into()), (width, y.into())));
    for line in upright.chain(level) {
        scene.stroke(&Stroke::new(1.0), Affine::IDENTITY, color(GRID), None, &line);
    }
}

fn add_ball(scene: &mut Scene, ball: &Ball) {
    let circle = |radius: f32| Circle::new((ball.x, ball.y), radius.into());
    let glow = circle(ball.radius + 5.0 * ball.shrink());
    scene.fill(Fill::NonZero, Affine::IDENTITY, color(ball.color(36)), None, &glow);
    scene.fill(Fill::NonZero, Affine::IDENTITY, color(ball.color(255)), None, &circle(ball.radius));
    let stroke = Stroke::new(ball.shrink().into());
    scene.stroke(&stroke, Affine::IDENTITY, color(OUTLINE), None, &circle(ball.radius));
}

fn save(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
    path: &str,
) -> Result<(), Box<dyn std::error::Error>> {
    let (width, height) = (texture.width(), texture.height());
    let row_bytes = (width * 4).next_multiple_of(256);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (row_bytes * height).into(),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let mapped = buffer.get_mapped_range(..)?;
    let pixels: Vec<u8> = mapped
        .chunks(row_bytes as usize)
        .flat_map(|row| &row[..width as usize * 4])
        .copied()
        .collect();
    let mut png = png::Encoder::new(std::fs::File::create(path)?, width, height);
    png.set_color(png::ColorType::Rgba);
    Ok(png.write_header()?.write_image_data(&pixels)?)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut job = Job::from_arguments()?;
    let batch = std::env::var("BATCH").map_or(Ok(usize::MAX), |text| text.parse())?;
    let mut context = vello::util::RenderContext::new();
    let index = pollster::block_on(context.device(None)).ok_or("no adapter")?;
    let vello::util::DeviceHandle { device, queue, .. } = &context.devices[index];
    let options =
        RendererOptions { antialiasing_support: AaSupport::area_only(), ..Default::default() };
    let mut renderer = Renderer::new(device, options)?;
    let (width, height) = (job.width, job.height);
    let [picture, layer] = [(); 2].map(|()| {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: TextureUsages::STORAGE_BINDING
                | TextureUsages::TEXTURE_BINDING
                | TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    });
    let blitter = wgpu::util::TextureBlitterBuilder::new(device, FORMAT)
        .blend_state(wgpu::BlendState::ALPHA_BLENDING)
        .build();

    let (mut scene, mut times) = (Scene::new(), Vec::new());
    // The first frame warms up without a tick.
    for frame in 0..=job.frames {
        let started = Instant::now();
        if frame > 0 {
            job.tick();
        }
        for (nth, balls) in job.balls.chunks(batch).enumerate() {
            scene.reset();
            if nth == 0 {
                add_grid(&mut scene, &job);
            }
            balls.iter().for_each(|ball| add_ball(&mut scene, ball));
            let (target, base_color) =
                if nth == 0 { (&picture, color(BACKGROUND)) } else { (&layer, Color::TRANSPARENT) };
            let parameters =
                RenderParams { base_color, width, height, antialiasing_method: AaConfig::Area };
            renderer.render_to_texture(device, queue, &scene, target, &parameters)?;
            if nth > 0 {
                let mut encoder = device.create_command_encoder(&Default::default());
                blitter.copy(device, &mut encoder, &layer, &picture);
                queue.submit([encoder.finish()]);
            }
        }
        device.poll(wgpu::PollType::wait_indefinitely())?;
        times.extend((frame > 0).then(|| started.elapsed()));
    }
    save(device, queue, picture.texture(), &job.png)?;
    report(times);
    Ok(())
}
