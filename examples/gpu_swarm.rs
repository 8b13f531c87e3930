//! Four million sparks that a compute shader moves, and that never leave the GPU.
//!
//! Shows circles from your own buffer, and light that adds up. The sparks follow the pointer. Give
//! a number to change their count.

use ballstorm::app::{App, Canvas, Home, Options, Shell, run_window};
use ballstorm::render::{Blending, GpuCircles, RadiusUnit, Style, Update};
use ballstorm::target::Gpu;
use ballstorm::{Circle, Color, DVec2, Vec2, wgpu};

const SHADER: &str = "
struct Spark { position: vec2f, radius: f32, color: u32 }
struct Wind { pointer: vec2f, time: f32, step: f32 }
@group(0) @binding(0) var<storage, read_write> sparks: array<Spark>;
@group(0) @binding(1) var<uniform> wind: Wind;

fn random(seed: u32) -> f32 {
    let mixed = (seed ^ (seed >> 15u)) * 0x2c1b3c6du;
    return f32(((mixed ^ (mixed >> 13u)) * 0x297a2d39u) >> 8u) / 16777216.0;
}

@compute @workgroup_size(256)
fn blow(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&sparks) {
        return;
    }
    var at = sparks[id.x].position;
    if sparks[id.x].radius == 0.0 {
        let angle = 6.2832 * random(2u * id.x);
        at = sqrt(random(2u * id.x + 1u)) * vec2(cos(angle), sin(angle));
    }
    let offset = at - wind.pointer;
    let swirl = vec2(-offset.y, offset.x) / (0.1 + dot(offset, offset));
    let eddies = sin(5.0 * at.yx + vec2(0.7, -0.4) * wind.time);
    let squeeze = sin(7.0 * at + vec2(-0.9, 0.6) * wind.time);
    let velocity = 0.3 * swirl + 0.25 * eddies + 0.08 * squeeze;
    let tint = mix(vec3(0.1, 0.35, 1.0), vec3(1.0, 0.4, 0.1), saturate(1.6 * length(velocity) - 0.3));
    sparks[id.x] = Spark(at + wind.step * velocity, 0.3, pack4x8unorm(vec4(tint, 0.15)));
}";
const GROUP_SIZE: u32 = 256;
/// What fits in a storage binding, and in one row of groups, on any device.
const MOST_SPARKS: u32 = 8_000_000;
const STYLE: Style =
    Style { blending: Blending::Light, radius_unit: RadiusUnit::Pixels, ..Style::FLAT };

struct Kernel {
    sparks: wgpu::Buffer,
    wind: wgpu::Buffer,
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
}

impl Kernel {
    fn new(device: &wgpu::Device, count: u32) -> Self {
        let buffer = |size, usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        let sparks =
            buffer(u64::from(count) * size_of::<Circle>() as u64, wgpu::BufferUsages::STORAGE);
        let wind = buffer(
            size_of::<[f32; 4]>() as u64,
            wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
        );
        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let entries = [(0, &sparks), (1, &wind)].map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        });
        let layout = &pipeline.get_bind_group_layout(0);
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        });
        Self { sparks, wind, pipeline, group }
    }

    fn run(&self, gpu: &Gpu, count: u32, wind: [f32; 4]) {
        gpu.queue.write_buffer(&self.wind, 0, bytemuck::cast_slice(&wind));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(count.div_ceil(GROUP_SIZE), 1, 1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}

struct Swarm {
    count: u32,
    /// Made at the first frame, when there is a device.
    kernel: Option<Kernel>,
    moved_until: f64,
}

impl App for Swarm {
    /// The sparks move once a frame, by the simulated time that has passed.
    fn tick(&mut self, _ticks: u32, _shell: &mut Shell) {}

    fn draw(&mut self, canvas: &mut Canvas) {
        canvas.shell.set_home(Home::Fit {
            min: DVec2::splat(-1.2),
            max: DVec2::splat(1.2),
            y_up: true,
        });
        let pointer = canvas.shell.pointer_in_world().map_or(Vec2::ZERO, |at| at.as_vec2());
        let time = canvas.shell.time();
        let step = time - std::mem::replace(&mut self.moved_until, time);

        let kernel =
            self.kernel.get_or_insert_with(|| Kernel::new(&canvas.gpu().device, self.count));
        kernel.run(canvas.gpu(), self.count, [pointer.x, pointer.y, time as f32, step as f32]);
        canvas.background(Color::BLACK);
        canvas.circles(
            &STYLE,
            Update::Buffers(GpuCircles::records(&kernel.sparks, self.count as usize)),
        );
        canvas.status(format_args!("{} sparks", self.count));
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let count: u32 = std::env::args().nth(1).map_or(Ok(4_000_000), |text| text.parse())?;
    let mut swarm = Swarm { count: count.clamp(1, MOST_SPARKS), kernel: None, moved_until: 0.0 };
    let options = Options { title: "Swarm".into(), ..Options::default() };
    Ok(run_window(&mut swarm, &options)?)
}
