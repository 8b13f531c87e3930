//! Each way in which circles can reach a picture, forced on whatever adapter there is.

use crate::{Easel, GPU, gpu_with};
use ballstorm::render::{CircleRenderer, GpuCircles, Method, Update, View};
use ballstorm::target::{Gpu, Offscreen};
use ballstorm::wgpu::{self, Limits, util::DeviceExt};
use ballstorm::{Circle, Picture};
use std::sync::{LazyLock, OnceLock};

/// A device whose pages hold 60,000 circles, which is just room for the culling of a small picture.
pub static SMALL_PAGES: LazyLock<Gpu> = LazyLock::new(|| {
    gpu_with(Limits { max_storage_buffer_binding_size: 480_000, ..Limits::default() })
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Path {
    /// The plan for software, which mostly paints on the CPU.
    Cpu,
    /// The same, from where the circles lie.
    Sieved,
    /// Culling by the plan for software, then quads.
    Quads,
    Plain,
    /// The plan for hardware, which mostly paints in tiles.
    Hardware,
    HardwareQuads,
    HardwarePlain,
    /// From a GPU buffer, once its sample has come back.
    Buffers,
}

pub fn storage_buffer(gpu: &Gpu, contents: &[u8]) -> wgpu::Buffer {
    let usage = wgpu::BufferUsages::STORAGE;
    gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents,
        usage,
    })
}

impl Path {
    pub const ALL: [Self; 8] = [
        Self::Cpu,
        Self::Sieved,
        Self::Quads,
        Self::Plain,
        Self::Hardware,
        Self::HardwareQuads,
        Self::HardwarePlain,
        Self::Buffers,
    ];

    pub fn easel(self) -> Easel {
        self.easel_on(&GPU)
    }

    pub fn easel_on(self, gpu: &Gpu) -> Easel {
        // Building pipelines takes longer than most tests, so the shared devices do it once.
        static FIRSTS: [[OnceLock<CircleRenderer>; 2]; 2] =
            [const { [const { OnceLock::new() }; 2] }; 2];
        let software = !matches!(self, Self::Hardware | Self::HardwareQuads | Self::HardwarePlain);
        let build =
            || CircleRenderer::tuned(&gpu.adapter, &gpu.device, Offscreen::FORMAT.into(), software);
        let shared = [&*GPU, &*SMALL_PAGES].iter().position(|&shared| std::ptr::eq(shared, gpu));
        let mut renderer = match shared {
            Some(nth) => FIRSTS[nth][usize::from(software)].get_or_init(build).sibling(&gpu.device),
            None => build(),
        };
        renderer.set_method(match self {
            Self::Quads | Self::HardwareQuads => Method::Quads,
            Self::Plain | Self::HardwarePlain => Method::Plain,
            _ => Method::Fastest,
        });
        Easel::with(gpu, renderer)
    }

    pub fn draw(self, easel: &mut Easel, view: &View, circles: &[Circle]) -> Picture {
        match self {
            Self::Sieved => easel.frame(view, Update::InView(circles.into())),
            Self::Buffers => {
                let buffer = storage_buffer(&easel.gpu, bytemuck::cast_slice(circles));
                let update = Update::Buffers(GpuCircles::records(&buffer, circles.len()));
                easel.frame(view, update);
                easel.frame(view, update)
            }
            _ => easel.frame(view, Update::Replaced(circles.into())),
        }
    }
}
