//! The instanced draw: one quad for every ball, or for every survivor of culling.

use super::cull::{Culler, Survivors};
use super::pages::{Page, Pages};
use super::pipeline::{self, Indirect, PassFormat, Strip, instances, wgsl};
use crate::Color;
use glam::Vec2;

pub(super) const SOURCE: &str = wgsl!("ball", "page", "quads");

/// The two pipelines for one target format.
#[derive(Clone)]
pub(super) struct Quads {
    every_ball: wgpu::RenderPipeline,
    shown_ball: Option<wgpu::RenderPipeline>,
}

/// What the pipelines of every format share.
pub(super) struct Parts<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub scene: &'a wgpu::BindGroupLayout,
    pub pages: &'a Pages,
    pub culler: Option<&'a Culler>,
}

impl Quads {
    pub fn new(device: &wgpu::Device, parts: &Parts, format: PassFormat) -> Self {
        let every_ball = Strip {
            module: parts.module,
            vertex: "every_ball",
            instances: &[
                instances::<Vec2>(&wgpu::vertex_attr_array![0 => Float32x2]),
                instances::<f32>(&wgpu::vertex_attr_array![1 => Float32]),
                instances::<Color>(&wgpu::vertex_attr_array![2 => Unorm8x4]),
            ],
            groups: &[parts.scene],
            constants: &[],
        };
        let shown_ball = parts.pages.layout.as_ref().zip(parts.culler).map(|(balls, culler)| {
            Strip {
                vertex: "shown_ball",
                instances: &[instances::<u32>(&wgpu::vertex_attr_array![0 => Uint32])],
                groups: &[parts.scene, balls, &culler.quads_layout],
                ..every_ball
            }
            .build(device, format)
        });
        Self { every_ball: every_ball.build(device, format), shown_ball }
    }

    /// Draws one page. `order`, if given, overrides how many.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        page: &Page,
        survivors: Option<&Survivors>,
        order: Option<Indirect>,
    ) {
        if let Some((pipeline, survivors)) = self.shown_ball.as_ref().zip(survivors) {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(1, page.group.as_ref(), &[]);
            pass.set_bind_group(2, &survivors.for_quads, &[]);
            pass.set_vertex_buffer(0, survivors.list.slice(..));
        } else {
            pass.set_pipeline(&self.every_ball);
            for (slot, stream) in (0..).zip([&page.positions, &page.radii, &page.colors]) {
                pass.set_vertex_buffer(slot, stream.slice(..));
            }
        }
        let all_survivors =
            survivors.map(|survivors| Indirect { buffer: &survivors.tally, offset: 0 });
        pipeline::draw(pass, 4, page.len as u32, order.or(all_survivors));
    }
}
