//! A window's swap chain, kept working through resizes and losses.

use super::{AdapterChoice, Gpu, GpuError};
use crate::error_scope::ErrorScope;
use glam::UVec2;
use std::sync::Arc;
use wgpu::{CurrentSurfaceTexture as Acquired, PresentMode, TextureFormat};
use winit::{event_loop::OwnedDisplayHandle, window::Window};

/// A surface that fails this many times in a row is not coming back.
const MOST_FAILURES: u32 = 10;

pub(crate) struct Surface {
    /// Absent after a loss: a window can have only one, so the old one goes first.
    surface: Option<wgpu::Surface<'static>>,
    window: Arc<Window>,
    config: wgpu::SurfaceConfiguration,
    stale: bool,
    failures: u32,
}

fn create(gpu: &Gpu, window: &Arc<Window>) -> Result<wgpu::Surface<'static>, GpuError> {
    let created = gpu.instance.create_surface(Arc::clone(window));
    created.map_err(|cause| GpuError::Lost(format!("the window cannot be drawn on: {cause}")))
}

/// Opens an adapter that can draw to `window`.
pub(crate) async fn request_gpu(
    choice: &AdapterChoice,
    display: OwnedDisplayHandle,
    window: &Arc<Window>,
) -> Result<Gpu, GpuError> {
    Gpu::find(
        choice,
        || wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display.clone())),
        |instance, adapter| {
            instance
                .create_surface(Arc::clone(window))
                .is_ok_and(|s| adapter.is_surface_supported(&s))
        },
    )
    .await
}

impl Surface {
    pub fn new(gpu: &Gpu, window: Arc<Window>, vsync: bool) -> Result<Self, GpuError> {
        let surface = create(gpu, &window)?;
        let offered = surface.get_capabilities(&gpu.adapter);
        // Blending must happen in gamma space, so plain formats come before sRGB ones.
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];
        let format = plain
            .into_iter()
            .chain(plain.map(|f| f.add_srgb_suffix()))
            .find(|f| offered.formats.contains(f));
        let (format, config) =
            format.zip(surface.get_default_config(&gpu.adapter, 1, 1)).ok_or_else(|| {
                let cause = "it offers no 8-bit format for this window".into();
                GpuError::Open { adapter: gpu.adapter.get_info().name, cause }
            })?;
        let present_mode = if vsync { PresentMode::Fifo } else { PresentMode::AutoNoVsync };
        // A backdrop is copied straight in. A real GPU gains nothing by that, and may lose compression.
        let mut usage = config.usage;
        if gpu.is_software() {
            usage |= offered.usages & wgpu::TextureUsages::COPY_DST;
        }
        let config = wgpu::SurfaceConfiguration { format, present_mode, usage, ..config };
        Ok(Self { surface: Some(surface), window, config, stale: true, failures: 0 })
    }

    pub fn format(&self) -> TextureFormat {
        self.config.format
    }

    /// The next image, of `size` pixels, or `None` if this frame must be skipped.
    pub fn acquire(
        &mut self,
        gpu: &Gpu,
        size: UVec2,
    ) -> Result<Option<wgpu::SurfaceTexture>, GpuError> {
        gpu.check_size(size)?;
        gpu.check()?;
        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => lost.insert(create(gpu, &self.window)?),
        };
        let scope = ErrorScope::open(&gpu.device);
        if self.stale || UVec2::new(self.config.width, self.config.height) != size {
            (self.config.width, self.config.height) = size.into();
            surface.configure(&gpu.device, &self.config);
        }
        let acquired = surface.get_current_texture();
        let refusal = scope.error_if_known();
        self.stale =
            !matches!(acquired, Acquired::Success(_) | Acquired::Timeout | Acquired::Occluded);
        match acquired {
            Acquired::Success(image) | Acquired::Suboptimal(image) => {
                self.failures = 0;
                return Ok(Some(image));
            }
            Acquired::Timeout | Acquired::Occluded | Acquired::Outdated => {}
            Acquired::Lost | Acquired::Validation => {
                self.surface = None;
                self.failures += 1;
            }
        }
        if self.failures < MOST_FAILURES {
            return Ok(None);
        }
        Err(GpuError::Lost(
            refusal.map_or("the window's surface is gone".into(), |error| error.to_string()),
        ))
    }
}
