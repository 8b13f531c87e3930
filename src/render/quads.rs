//! The instanced draw: one quad for every ball, or for every survivor of culling.

use super::cull::Survivors;
use super::layer::Blended;
use super::pages::{ITEM_BYTES, Page};
use super::pipeline::{PassFormat, Strip, instances, wgsl};
use super::source::Appearance;
use super::tiles::Orders;
use glam::Vec2;
use std::mem::offset_of;

pub(super) const SOURCE: &str = wgsl!("blending", "ball", "page", "quads");

/// Windows resets a GPU that cannot be interrupted for two seconds, and some can be interrupted
/// only between draws.
const MOST_QUADS_A_DRAW: usize = 1 << 16;

/// What quads are drawn with and into.
pub(super) struct Targets<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub host: PassFormat,
    pub layer: PassFormat,
}

/// One vertex shader's pipelines.
pub(super) struct Quads {
    /// Absent for an sRGB host, whose blending is not in gamma space.
    pub into_host: Option<wgpu::RenderPipeline>,
    pub into_layer: Blended,
}

impl Quads {
    pub fn of_every_ball(
        device: &wgpu::Device,
        targets: &Targets,
        scene: &wgpu::BindGroupLayout,
    ) -> Self {
        let appearance = wgpu::vertex_attr_array![2 => Float32, 3 => Unorm8x4];
        let strip = Strip {
            module: targets.module,
            vertex: "every_ball",
            instances: &[
                instances::<Vec2>(&wgpu::vertex_attr_array![0 => Float32x2]),
                instances::<Vec2>(&wgpu::vertex_attr_array![1 => Float32x2]),
                instances::<Appearance>(&appearance),
            ],
            groups: &[scene],
            constants: &[],
        };
        Self::new(device, targets, &strip)
    }

    pub fn of_survivors(
        device: &wgpu::Device,
        targets: &Targets,
        groups: &[&wgpu::BindGroupLayout],
    ) -> Self {
        let module = targets.module;
        let strip = Strip { module, vertex: "shown_ball", instances: &[], groups, constants: &[] };
        Self::new(device, targets, &strip)
    }

    fn new(device: &wgpu::Device, targets: &Targets, strip: &Strip) -> Self {
        Self {
            into_host: (!targets.host.color.is_srgb()).then(|| strip.build(device, targets.host)),
            into_layer: Blended::new(device, strip, targets.layer),
        }
    }
}

/// Draws one page with the pipeline that is set: if the tiles' `orders` are given, as they say.
pub(super) fn draw(
    pass: &mut wgpu::RenderPass<'_>,
    page: &Page,
    survivors: Option<&Survivors>,
    orders: Option<&wgpu::Buffer>,
) {
    if let Some(survivors) = survivors {
        pass.set_bind_group(1, page.group.as_ref(), &[]);
        pass.set_bind_group(2, &survivors.as_result, &[]);
        return match orders {
            Some(orders) => pass.draw_indirect(orders, offset_of!(Orders, draw_survivors) as u64),
            None => pass.draw_indirect(&survivors.tally, 0),
        };
    }
    for first in (0..page.len).step_by(MOST_QUADS_A_DRAW) {
        for (slot, stream) in (0..).zip(page.streams()) {
            pass.set_vertex_buffer(slot, stream.slice((first * ITEM_BYTES) as u64..));
        }
        let count = MOST_QUADS_A_DRAW.min(page.len - first);
        let order = match count {
            MOST_QUADS_A_DRAW => offset_of!(Orders, draw_batch),
            _ => offset_of!(Orders, draw_rest),
        };
        match orders {
            Some(orders) => pass.draw_indirect(orders, order as u64),
            None => pass.draw(0..4, 0..count as u32),
        }
    }
}
