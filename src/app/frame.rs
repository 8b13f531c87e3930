//! The one frame function, behind the window, the benchmark and every export.

use super::gpu_timer::GpuTimer;
use super::shell::Panel;
use super::{App, Canvas, Options, Shell};
use crate::Color;
use crate::render::{CircleRenderer, LineRenderer, Shape, TextRenderer, pipeline};
use crate::target::{Gpu, GpuError, offscreen::clear_to};
use glam::Vec2;
use std::time::Instant;

pub(super) struct ShapeLayer {
    pub shapes: Vec<Shape>,
    renderer: LineRenderer,
}

pub(super) struct Painters {
    pub gpu: Gpu,
    pub adapter_label: String,
    pub background: Color,
    pub below: ShapeLayer,
    pub circles: CircleRenderer,
    pub above: ShapeLayer,
    pub text: TextRenderer,
    has_circles: bool,
    pub timer: Option<GpuTimer>,
}

impl Painters {
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat, options: &Options) -> Result<Self, GpuError> {
        let shape_layer =
            || ShapeLayer { shapes: Vec::new(), renderer: LineRenderer::new(&gpu.device, format) };
        let mut circles = CircleRenderer::new(&gpu.adapter, &gpu.device, format);
        circles.set_method(options.method);
        let mut text = TextRenderer::new(&gpu.device, &gpu.queue, format);
        for font in &options.fonts {
            text.add_font(font.clone())?;
        }
        let info = gpu.adapter.get_info();
        gpu.check()?;
        Ok(Self {
            adapter_label: format!("{} · {}", info.name, info.backend),
            background: Color::NIGHT,
            below: shape_layer(),
            above: shape_layer(),
            timer: GpuTimer::new(&gpu),
            has_circles: false,
            circles,
            text,
            gpu,
        })
    }

    /// Draws one frame on `target` and submits it, without waiting.
    pub fn frame(
        &mut self,
        app: &mut dyn App,
        shell: &mut Shell,
        target: &wgpu::TextureView,
    ) -> Result<(), GpuError> {
        self.gpu.check()?;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        if let Some(timer) = &self.timer {
            shell.timings.phases.gpu = timer.latest();
            timer.start(&mut encoder);
        }
        self.below.shapes.clear();
        self.above.shapes.clear();

        let mut canvas = Canvas {
            shell,
            painters: self,
            encoder: &mut encoder,
            circles: None,
            status_end: Vec2::ZERO,
        };
        app.draw(&mut canvas);
        if canvas.shell.hud {
            let top = canvas.notice_and_frame_rate();
            match canvas.shell.panel {
                Some(Panel::Help) => canvas.help_panel(top, app.help()),
                Some(Panel::Timings) => canvas.timings_panel(top),
                None => {}
            }
        }
        let (view, circles) = (canvas.view(), canvas.circles);

        let Gpu { device, queue, .. } = &self.gpu;
        // A lost device is the likelier cause of any other failure, so it is reported first.
        self.gpu.check()?;
        self.has_circles = circles.transpose()?.is_some();
        for ShapeLayer { shapes, renderer } in [&mut self.below, &mut self.above] {
            renderer.prepare(device, queue, &view, shapes);
        }
        self.text.prepare(device, queue, &view)?;
        self.paint(&mut encoder, target);
        if let Some(timer) = &self.timer {
            timer.stop(device, &mut encoder);
        }
        queue.submit([encoder.finish()]);
        self.gpu.check()
    }

    /// Records the pass that shows the prepared frame.
    pub fn paint(&self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
        let mut pass = pipeline::begin_pass(
            encoder,
            target,
            clear_to(self.background, target.texture().format()),
        );
        self.below.renderer.render(&mut pass);
        if self.has_circles {
            self.circles.render(&mut pass);
        }
        self.above.renderer.render(&mut pass);
        self.text.render(&mut pass);
    }
}

/// Advances the app, and times it unless it reports a time of its own.
pub(super) fn tick(app: &mut dyn App, shell: &mut Shell, ticks: u32) {
    if ticks > 0 {
        let started = Instant::now();
        app.tick(ticks, shell);
        if !shell.timings.step_is_reported {
            shell.timings.phases.step = started.elapsed() / ticks;
        }
    }
}
