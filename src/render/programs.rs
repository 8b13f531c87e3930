//! The compiled pipelines for circles, which sibling renderers share.

use super::cull::CullPrograms;
use super::gather::GatherProgram;
use super::layer::{self, LayerPrograms};
use super::pages;
use super::pipeline::{self, PassFormat};
use super::plan::Rasteriser;
use super::quads::{self, Quads};
use super::tiles::TilePrograms;
use crate::error_scope::ErrorScope;
use wgpu::{DownlevelFlags, ShaderStages};

/// Culling and tiles each bind this many, which is WebGPU's default limit.
const STORAGE_BUFFERS: u32 = 8;

pub(super) struct Programs {
    pub rasteriser: Rasteriser,
    pub scene_layout: wgpu::BindGroupLayout,
    pub layer: LayerPrograms,
    pub every_ball: Quads,
    pub compute: Option<ComputePrograms>,
}

/// All that needs compute shaders or storage buffers.
pub(super) struct ComputePrograms {
    pub page_layout: wgpu::BindGroupLayout,
    pub gather: GatherProgram,
    pub cull: CullPrograms,
    pub tiles: TilePrograms,
    pub shown_ball: Quads,
}

fn offers_compute(adapter: &wgpu::Adapter, limits: &wgpu::Limits) -> bool {
    let needed = DownlevelFlags::COMPUTE_SHADERS
        | DownlevelFlags::VERTEX_STORAGE
        | DownlevelFlags::INDIRECT_EXECUTION;
    adapter.get_downlevel_capabilities().flags.contains(needed)
        && limits.max_storage_buffers_per_shader_stage >= STORAGE_BUFFERS
        && limits.max_compute_invocations_per_workgroup >= pipeline::GROUP_SIZE
}

impl Programs {
    pub fn new(
        adapter: &wgpu::Adapter,
        device: &wgpu::Device,
        host: PassFormat,
        rasteriser: Rasteriser,
    ) -> Self {
        let offered = offers_compute(adapter, &device.limits());
        let mut stages = ShaderStages::VERTEX_FRAGMENT;
        stages.set(ShaderStages::COMPUTE, offered);
        let scene_layout = pipeline::group_layout(device, stages, &[pipeline::UNIFORM]);
        let layer_format = layer::blending_format(adapter, device, rasteriser);
        let module = &pipeline::shader(device, "quads", quads::SOURCE);
        let targets = quads::Targets { module, host, layer: layer_format.into() };

        // NVIDIA's GL 3.3 reports compute shaders, and then cannot build them.
        let build_compute = || {
            let scope = ErrorScope::open(device);
            let compute = ComputePrograms::new(device, &scene_layout, &targets);
            scope.error_if_known().is_none().then_some(compute)
        };
        Self {
            rasteriser,
            layer: LayerPrograms::new(device, host, layer_format),
            every_ball: Quads::of_every_ball(device, &targets, &scene_layout),
            compute: offered.then(build_compute).flatten(),
            scene_layout,
        }
    }
}

impl ComputePrograms {
    fn new(device: &wgpu::Device, scene: &wgpu::BindGroupLayout, targets: &quads::Targets) -> Self {
        let page_layout = pages::layout(device);
        let cull = CullPrograms::new(device, scene, &page_layout);
        let groups = [scene, &page_layout, &cull.result_layout];
        Self {
            gather: GatherProgram::new(device),
            tiles: TilePrograms::new(device, groups),
            shown_ball: Quads::of_survivors(device, targets, &groups),
            cull,
            page_layout,
        }
    }
}
