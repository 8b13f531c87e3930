//! Choosing an adapter, opening its device, and turning its faults into errors.

use crate::render::RenderError;
use glam::UVec2;
use std::sync::{Arc, OnceLock};
use wgpu::{Backends, DeviceType};

/// Why the GPU could not be opened or could not go on.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// No driver offered an adapter.
    #[error(
        "no graphics adapter was found{}: install your GPU's driver or a software one \
         (mesa-vulkan-drivers on Debian and Ubuntu)",
        .backend.as_ref().map_or(String::new(), |name| format!(" for WGPU_BACKEND={name} (it may be vulkan, metal, dx12 or gl)"))
    )]
    NoAdapter {
        /// The value of `WGPU_BACKEND`, if set.
        backend: Option<String>,
    },
    /// The chosen adapter does not exist, or cannot draw to the window.
    #[error("no usable adapter matches `{wanted}`; choose one of: {}", .offered.join("; "))]
    NoSuchAdapter {
        /// What was asked for.
        wanted: String,
        /// The adapters that there are.
        offered: Vec<String>,
    },
    /// The adapter refused to open.
    #[error("{adapter} could not be opened ({cause}): update its driver or choose another adapter")]
    Open {
        /// Its name.
        adapter: String,
        /// What the driver said.
        cause: String,
    },
    /// The device stopped working.
    #[error(
        "the GPU was lost ({0}): start again, and if it recurs update the driver or draw fewer balls"
    )]
    Lost(String),
    /// The device ran out of memory.
    #[error("the GPU ran out of memory: draw fewer balls, or a smaller picture")]
    OutOfMemory,
    /// The device refused a command.
    #[error("the GPU refused a command; try another adapter. {0}")]
    Refused(String),
    /// A picture had no pixels.
    #[error("a picture must be at least 1x1 pixels")]
    EmptyPicture,
    /// A renderer failed.
    #[error(transparent)]
    Render(#[from] RenderError),
}

/// Which adapter to use. `WGPU_BACKEND`, when set, limits the candidates.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum AdapterChoice {
    /// A discrete GPU, else an integrated one, else a software driver.
    #[default]
    Fastest,
    /// A position in [`Gpu::adapters`].
    Index(usize),
    /// The fastest whose name or backend contains this, in any letter case.
    Named(String),
}

impl From<&str> for AdapterChoice {
    fn from(text: &str) -> Self {
        // Larger numbers are parts of names, such as 4090.
        match text.parse() {
            Ok(index @ 0..32) => Self::Index(index),
            _ => Self::Named(text.into()),
        }
    }
}

/// An open device. Its faults are collected for [`check`](Self::check) and never panic.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The instance that the adapter belongs to.
    pub instance: wgpu::Instance,
    /// The adapter.
    pub adapter: wgpu::Adapter,
    /// The device, with the adapter's own limits.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    software: bool,
    fault: Arc<OnceLock<GpuError>>,
}

struct Candidate {
    instance: wgpu::Instance,
    adapter: wgpu::Adapter,
    info: wgpu::AdapterInfo,
}

/// GL comes last, as starting it is slow and rarely needed.
const FAMILIES: [Backends; 2] = [Backends::PRIMARY, Backends::SECONDARY];

/// Allocations fail past this share of the GPU's memory. Windows would page them out instead.
const MEMORY_BUDGET_PERCENT: u8 = 95;

async fn candidates(family: Backends, mut descriptor: wgpu::InstanceDescriptor) -> Vec<Candidate> {
    // Our own shaders write every indirect argument, so checking them only costs a pass.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    descriptor.memory_budget_thresholds.for_resource_creation = Some(MEMORY_BUDGET_PERCENT);
    descriptor = descriptor.with_env();
    descriptor.backends = chosen_backend().map_or(family, |_| descriptor.backends & family);
    let instance = wgpu::Instance::new(descriptor);
    let adapters = instance.enumerate_adapters(family).await;
    let candidate = |adapter: wgpu::Adapter| Candidate {
        instance: instance.clone(),
        info: adapter.get_info(),
        adapter,
    };
    adapters.into_iter().map(candidate).collect()
}

fn slowness(info: &wgpu::AdapterInfo) -> u8 {
    match info.device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    }
}

fn label(info: &wgpu::AdapterInfo) -> String {
    format!("{} ({})", info.name, info.backend)
}

impl Gpu {
    /// Every adapter, in the order that [`AdapterChoice::Index`] counts.
    pub fn adapters() -> Result<Vec<wgpu::AdapterInfo>, GpuError> {
        let all = FAMILIES.into_iter().flat_map(|family| {
            let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
            pollster::block_on(candidates(family, descriptor))
        });
        let infos: Vec<_> = all.map(|candidate| candidate.info).collect();
        if infos.is_empty() { Err(no_adapter()) } else { Ok(infos) }
    }

    /// Opens an adapter. No display is needed.
    pub fn new(choice: &AdapterChoice) -> Result<Self, GpuError> {
        pollster::block_on(Self::request(choice))
    }

    /// Like [`new`](Self::new), without blocking, as a browser demands.
    pub async fn request(choice: &AdapterChoice) -> Result<Self, GpuError> {
        Self::find(choice, wgpu::InstanceDescriptor::new_without_display_handle, |_, _| true).await
    }

    pub(crate) async fn find(
        choice: &AdapterChoice,
        describe: impl Fn() -> wgpu::InstanceDescriptor,
        usable: impl Fn(&wgpu::Instance, &wgpu::Adapter) -> bool,
    ) -> Result<Self, GpuError> {
        let (mut offered, mut best) = (Vec::new(), None::<Candidate>);
        for family in FAMILIES {
            for candidate in candidates(family, describe()).await {
                let (index, name) = (offered.len(), label(&candidate.info));
                let wanted = match choice {
                    AdapterChoice::Fastest => true,
                    AdapterChoice::Index(wanted) => *wanted == index,
                    AdapterChoice::Named(part) => {
                        name.to_lowercase().contains(&part.to_lowercase())
                    }
                };
                offered.push(format!("{index}: {name}"));
                let faster = best
                    .as_ref()
                    .is_none_or(|best| slowness(&candidate.info) < slowness(&best.info));
                if wanted && faster && usable(&candidate.instance, &candidate.adapter) {
                    best = Some(candidate);
                }
            }
            if best.as_ref().is_some_and(|best| best.info.device_type != DeviceType::Cpu) {
                break;
            }
        }
        let wanted = match (best, choice) {
            (Some(best), _) => {
                let limits = best.adapter.limits();
                return Self::request_device(best.instance, best.adapter, limits).await;
            }
            (None, AdapterChoice::Index(index)) if !offered.is_empty() => index.to_string(),
            (None, AdapterChoice::Named(part)) if !offered.is_empty() => part.clone(),
            (None, _) => return Err(no_adapter()),
        };
        Err(GpuError::NoSuchAdapter { wanted, offered })
    }

    /// Opens a device on a given adapter, with given limits.
    pub fn open(
        instance: wgpu::Instance,
        adapter: wgpu::Adapter,
        limits: wgpu::Limits,
    ) -> Result<Self, GpuError> {
        pollster::block_on(Self::request_device(instance, adapter, limits))
    }

    async fn request_device(
        instance: wgpu::Instance,
        adapter: wgpu::Adapter,
        limits: wgpu::Limits,
    ) -> Result<Self, GpuError> {
        use wgpu::Features;
        let optional = Features::FLOAT32_BLENDABLE | Features::TIMESTAMP_QUERY;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & optional,
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|cause| {
            GpuError::Open { adapter: label(&adapter.get_info()), cause: cause.to_string() }
        })?;

        // Only the first fault is kept: the rest follow from it.
        let fault = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (Arc::clone(&fault), Arc::clone(&fault));
        device.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| GpuError::Lost(format!("{reason:?} {message}").trim().into()));
        });
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => GpuError::OutOfMemory,
                other => GpuError::Refused(other.to_string()),
            });
        }));
        let software = adapter.get_info().device_type == DeviceType::Cpu;
        Ok(Self { instance, adapter, device, queue, software, fault })
    }

    /// Whether the adapter is a driver that runs on the CPU.
    pub fn is_software(&self) -> bool {
        self.software
    }

    /// Has runners plan for software or for hardware, whichever the adapter is. Tests use this.
    #[doc(hidden)]
    pub fn posing_as_software(self, software: bool) -> Self {
        Self { software, ..self }
    }

    /// The first fault so far, if any.
    pub fn check(&self) -> Result<(), GpuError> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    /// Blocks until all submitted work has finished.
    pub fn wait(&self) -> Result<(), GpuError> {
        self.check()?;
        let polled = self.device.poll(wgpu::PollType::wait_indefinitely());
        self.check()?;
        polled.map(drop).map_err(|cause| GpuError::Lost(cause.to_string()))
    }

    pub(crate) fn check_size(&self, size: UVec2) -> Result<(), GpuError> {
        let limit = self.device.limits().max_texture_dimension_2d;
        match size {
            _ if size.min_element() == 0 => Err(GpuError::EmptyPicture),
            _ if size.max_element() > limit => Err(RenderError::TooLarge { size, limit }.into()),
            _ => Ok(()),
        }
    }
}

fn no_adapter() -> GpuError {
    GpuError::NoAdapter { backend: chosen_backend() }
}

fn chosen_backend() -> Option<String> {
    std::env::var("WGPU_BACKEND").ok().filter(|name| !name.is_empty())
}
