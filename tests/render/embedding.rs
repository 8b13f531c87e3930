//! Drawing inside someone else's pass.

use crate::reference::Reference;
use crate::{GPU, classic};
use ballstorm::render::{
    CircleRenderer, DrawStats, LineRenderer, PassFormat, Shape, Style, TextRenderer, TextStyle,
    Update, View,
};
use ballstorm::target::{Gpu, Offscreen};
use ballstorm::wgpu::{self, TextureFormat, TextureUsages};
use ballstorm::{Circle, Color, Picture, UVec2, Vec2};

const HOST: UVec2 = UVec2::new(400, 300);
const CORNER: UVec2 = UVec2::new(37, 21);
const SIZE: UVec2 = UVec2::new(301, 251);
const WALL: Color = Color::rgb(70, 40, 90);

fn attachment(format: TextureFormat, samples: u32) -> wgpu::TextureView {
    let texture = GPU.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: HOST.x, height: HOST.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

/// Draws into a viewport of a host that has painted its own wall, and returns that viewport.
fn in_host(
    format: PassFormat,
    circles: &[Circle],
    shapes: &[Shape],
    label: &str,
) -> (Picture, DrawStats) {
    let Gpu { adapter, device, queue, .. } = &*GPU;
    let (target, view) = (
        Offscreen::with_format(&GPU, HOST, format.color).unwrap(),
        View { backdrop: WALL, ..View::new(SIZE, 1.0) },
    );
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut renderer = CircleRenderer::new(adapter, device, format);
    renderer
        .prepare(
            device,
            queue,
            &mut encoder,
            &view,
            &Style::CLASSIC,
            Update::Replaced(circles.into()),
        )
        .unwrap();
    let [mut wall, mut lines] = [(); 2].map(|()| LineRenderer::new(device, format));
    wall.prepare(
        device,
        queue,
        &View::new(HOST, 1.0),
        &[Shape::panel(Vec2::splat(-9.0), Vec2::splat(500.0), 0.0, WALL)],
    );
    lines.prepare(device, queue, &view, shapes);
    let mut text = TextRenderer::new(device, queue, format);
    text.add(label, Vec2::splat(10.0), TextStyle::new(40.0, Color::WHITE));
    text.prepare(device, queue, &view).unwrap();

    let samples = (format.samples > 1).then(|| attachment(format.color, format.samples));
    let depth = format.depth.map(|depth| attachment(depth, format.samples));
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: samples.as_ref().unwrap_or(target.view()),
            resolve_target: samples.as_ref().map(|_| target.view()),
            depth_slice: None,
            ops: Default::default(),
        })],
        depth_stencil_attachment: depth.as_ref().map(|view| {
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }
        }),
        ..Default::default()
    });
    wall.render(&mut pass);
    pass.set_viewport(CORNER.x as f32, CORNER.y as f32, SIZE.x as f32, SIZE.y as f32, 0.0, 1.0);
    renderer.render(&mut pass);
    lines.render(&mut pass);
    text.render(&mut pass);
    drop(pass);
    queue.submit([encoder.finish()]);

    let whole = target.read(&GPU).unwrap();
    let mut pixels = Vec::new();
    for at in (0..HOST.y).flat_map(|y| (0..HOST.x).map(move |x| UVec2::new(x, y))) {
        match whole.pixel(at.x, at.y) {
            inside if at.cmpge(CORNER).all() && at.cmplt(CORNER + SIZE).all() => {
                pixels.push(inside)
            }
            outside => assert_eq!(outside, WALL, "the host's picture at {at}"),
        }
    }
    (Picture { size: SIZE, pixels }, renderer.stats())
}

fn formats() -> impl Iterator<Item = PassFormat> {
    [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8UnormSrgb].into_iter().flat_map(|color| {
        [color.into(), PassFormat { color, samples: 4, depth: Some(TextureFormat::Depth32Float) }]
    })
}

#[test]
fn circles_look_the_same_in_every_kind_of_pass() {
    let wall = Picture { size: SIZE, pixels: vec![WALL; SIZE.element_product() as usize] };
    for count in [12, 20_000] {
        let circles = classic(1, count, SIZE, 60);
        let reference = Reference::over(&wall).paint(&circles, 1.0);
        for format in formats() {
            let (picture, stats) = in_host(format, &circles, &[], "");
            reference.assert_matches(&picture, &format!("{count} in {format:?}"));
            assert!(stats.drawn <= 3_000, "{stats:?}");
        }
    }
}

#[test]
fn lines_panels_and_text_draw_in_every_kind_of_pass() {
    let faint = Color::WHITE.with_alpha(51);
    let shapes = [
        Shape::line(Vec2::new(0.0, 200.5), Vec2::new(300.0, 200.5), 1.0, faint),
        Shape::ring(Vec2::new(150.5, 120.5), 16.0, 1.0, Color::WHITE),
        Shape::panel(Vec2::new(220.0, 100.0), Vec2::splat(60.0), 20.0, Color::BLACK),
    ];
    let fifth = Color::rgb(107, 83, 123);
    let expected = [
        (9, 200, fifth),
        (9, 201, WALL),
        (166, 120, Color::WHITE),
        (150, 120, WALL),
        (250, 101, Color::BLACK),
        (221, 101, WALL),
    ];
    for format in formats() {
        let (picture, _) = in_host(format, &[], &shapes, "球 H");
        for (x, y, color) in expected {
            let gap = (picture.pixel(x, y).to_unit() - color.to_unit()).abs().max_element();
            assert!(gap < 1.5 / 255.0, "{format:?} at {x}, {y}: {}", picture.pixel(x, y));
        }
        let lit =
            picture.pixels[..70 * SIZE.x as usize].iter().filter(|pixel| pixel.g > 200).count();
        assert!((300..1200).contains(&lit), "{format:?}: {lit} pixels of text");
    }
}
