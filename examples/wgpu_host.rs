//! Circles inside your own wgpu program: your window, your device, your pass.
//!
//! The three steps that concern Ballstorm are numbered.

use ballstorm::render::{CircleRenderer, Style, Update, View};
use ballstorm::sim::{Command, Setup, World};
use ballstorm::{UVec2, wgpu};
use std::error::Error;
use std::sync::Arc;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

struct Host {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    window: Arc<Window>,
    circles: CircleRenderer,
    world: World,
}

impl Host {
    async fn open(event_loop: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let window = Arc::new(
            event_loop.create_window(Window::default_attributes().with_title("A wgpu host"))?,
        );
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface = instance.create_surface(Arc::clone(&window))?;
        let wishes = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = instance.request_adapter(&wishes).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let config =
            surface.get_default_config(&adapter, 0, 0).ok_or("the adapter cannot draw here")?;

        // 1. Make a renderer for your pass. With MSAA or depth, give it a `PassFormat`.
        let circles = CircleRenderer::new(&adapter, &device, config.format);

        let mut world = World::new(Setup::classic(50_000), 0)?;
        world.apply(Command::SetAutoThrow(true))?;
        Ok(Self { surface, config, device, queue, window, circles, world })
    }

    fn draw(&mut self) -> Result<(), Box<dyn Error>> {
        self.window.request_redraw();
        let size = UVec2::new(self.window.inner_size().width, self.window.inner_size().height)
            .max(UVec2::ONE);
        let view = View::new(size, self.window.scale_factor() as f32);
        if size != UVec2::new(self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size.into();
            self.surface.configure(&self.device, &self.config);
            self.world.apply(Command::Resize(view.size()))?;
        }
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            // Configure again next time.
            self.config.width = 0;
            return Ok(());
        };
        self.world.tick();

        // 2. Before your pass, say what changed. The first `Moved` sends radii and colours too.
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let update = Update::Moved(self.world.balls().into());
        self.circles.prepare(
            &self.device,
            &self.queue,
            &mut encoder,
            &view,
            &Style::CLASSIC,
            update,
        )?;

        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &frame.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        // 3. Draw, at any point among your own draws.
        self.circles.render(&mut pass);
        drop(pass);

        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        Ok(())
    }
}

struct Program(Result<Option<Host>, Box<dyn Error>>);

impl ApplicationHandler for Program {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0 = pollster::block_on(Host::open(event_loop)).map(Some);
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.0) {
            (WindowEvent::RedrawRequested, Ok(Some(host))) => {
                host.draw().unwrap_or_else(|error| self.0 = Err(error))
            }
            (WindowEvent::CloseRequested, _) => self.0 = Ok(None),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if !matches!(self.0, Ok(Some(_))) {
            event_loop.exit();
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut program = Program(Ok(None));
    EventLoop::new()?.run_app(&mut program)?;
    program.0.map(drop)
}
