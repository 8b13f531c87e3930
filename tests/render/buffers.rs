//! Circles from the caller's own GPU buffers.

use crate::paths::{Path, SMALL_PAGES, storage_buffer};
use crate::reference::Reference;
use crate::{Easel, GPU, classic, gpu_with};
use ballstorm::render::{GpuCircles, GpuField, RenderError, Style, Update, View};
use ballstorm::wgpu::{self, Limits};
use ballstorm::{Circle, UVec2};

const SIZE: UVec2 = UVec2::new(300, 200);

#[test]
fn any_layout_is_read_and_culled_from_the_first_frame_on() {
    let mut circles = classic(1, 130_000, SIZE, 60);
    circles.iter_mut().for_each(|circle| circle.radius = 7.0);
    let reference = Reference::blank(SIZE).paint(&circles, 1.0);
    // Records of 28 bytes, far too many for one binding, after a head that holds the one radius.
    let record = |circle: &Circle| {
        let [x, y] = circle.position.to_array().map(f32::to_bits);
        [u32::MAX, bytemuck::cast(circle.color), u32::MAX, x, y, u32::MAX, u32::MAX]
    };
    let words: Vec<u32> =
        [7f32.to_bits()].into_iter().chain(circles.iter().flat_map(record)).collect();
    let buffer = &storage_buffer(&SMALL_PAGES, bytemuck::cast_slice(&words));
    let given = GpuCircles {
        positions: GpuField { buffer, offset: 16, stride: 28 },
        radii: GpuField { buffer, offset: 0, stride: 0 },
        colors: GpuField { buffer, offset: 8, stride: 28 },
        ..GpuCircles::records(buffer, circles.len())
    };

    for path in [Path::Cpu, Path::Hardware] {
        let (mut easel, mut view) = (path.easel_on(&SMALL_PAGES), View::new(SIZE, 1.0));
        for frame in ["before the sample", "after it"] {
            reference.assert_matches(&easel.frame(&view, Update::Buffers(given)), frame);
            let stats = easel.renderer.stats();
            assert!(stats.drawn < 13_000 && stats.uploaded_bytes == 0, "{frame}: {stats:?}");
        }
        view.camera.zoom = 3.0;
        let zoomed = Reference::blank(SIZE).paint_in(&circles, &view, &Style::CLASSIC);
        zoomed.assert_matches(&easel.frame(&view, Update::Unchanged), "zoomed");
    }
}

fn refusal(easel: &mut Easel, circles: GpuCircles) -> RenderError {
    let Easel { gpu, renderer, style, .. } = easel;
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let (view, update) = (View::new(SIZE, 1.0), Update::Buffers(circles));
    let outcome = renderer.prepare(&gpu.device, &gpu.queue, &mut encoder, &view, style, update);
    gpu.queue.submit([encoder.finish()]);
    gpu.wait().unwrap();
    outcome.unwrap_err()
}

#[test]
fn a_buffer_that_cannot_be_read_is_refused_by_name() {
    let (mut easel, buffer) = (Path::Hardware.easel(), storage_buffer(&GPU, &[0; 160]));
    let sound = GpuCircles::records(&buffer, 10);
    let vertices = GPU.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 160,
        usage: wgpu::BufferUsages::VERTEX,
        mapped_at_creation: false,
    });
    let cases = [
        (GpuCircles { count: 11, ..sound }, "positions cannot be read: it is too short"),
        (GpuCircles { count: usize::MAX, ..sound }, "too short"),
        (
            GpuCircles { radii: GpuField { stride: 6, ..sound.radii }, ..sound },
            "radii cannot be read: its offset",
        ),
        (GpuCircles { colors: GpuField { buffer: &vertices, ..sound.colors }, ..sound }, "STORAGE"),
    ];
    for (circles, cause) in cases {
        let message = refusal(&mut easel, circles).to_string();
        assert!(message.contains(cause), "{message}");
    }
    let mut plain = Easel::on(&gpu_with(Limits::downlevel_webgl2_defaults()));
    assert_eq!(refusal(&mut plain, sound), RenderError::NoCompute);
}
