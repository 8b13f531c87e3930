//! The one frame function, behind the window, the benchmark and every export.

use super::canvas::list::{Batch, Clip, Content, Draw, DrawList, Layer};
use super::canvas::{Backdrop, CircleSets};
use super::feed::Intake;
use super::{App, Canvas, Options, Shell};
use crate::Color;
use crate::render::ink::{Ink, Shading, atlas::Atlas, polygon::Polygons};
use crate::render::pass_clock::{Pass, PassClock};
use crate::render::{CircleRenderer, TextRenderer};
use crate::target::{Gpu, GpuError, offscreen::clear_to};
use std::time::Duration;
use web_time::Instant;

pub(super) struct Painters {
    pub gpu: Gpu,
    pub format: wgpu::TextureFormat,
    pub adapter_label: String,
    pub background: Color,
    pub backdrop: Option<Backdrop>,
    pub list: DrawList,
    pub circles: CircleSets,
    pub ink: Ink,
    pub atlas: Atlas,
    pub polygons: Polygons,
    pub text: TextRenderer,
    #[cfg(feature = "widgets")]
    pub widgets: super::widgets::WidgetPainter,
    pub clock: PassClock,
}

impl Painters {
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat, options: &Options) -> Result<Self, GpuError> {
        let mut circles =
            CircleRenderer::tuned(&gpu.adapter, &gpu.device, format.into(), gpu.is_software());
        let clock = PassClock::new(&gpu.device, &gpu.queue);
        circles.set_clock(clock.clone());
        circles.set_method(options.method);
        let mut text = TextRenderer::new(&gpu.device, &gpu.queue, format);
        for font in &options.fonts {
            text.add_font(font.clone())?;
        }
        let shadings = [
            Shading::Shapes,
            Shading::Facets,
            Shading::Images,
            Shading::AlignedImages,
            Shading::Any,
        ];
        let ink = Ink::new(&gpu.device, format.into(), &shadings);
        let info = gpu.adapter.get_info();
        gpu.check()?;
        Ok(Self {
            adapter_label: format!("{} · {}", info.name, info.backend),
            background: Color::NIGHT,
            backdrop: None,
            list: DrawList::default(),
            circles: CircleSets::new(circles),
            atlas: Atlas::new(&gpu.device, ink.binder.clone()),
            polygons: Polygons::default(),
            #[cfg(feature = "widgets")]
            widgets: super::widgets::WidgetPainter::new(options),
            clock,
            format,
            ink,
            text,
            gpu,
        })
    }

    /// Has the app draw a frame, lets `paint` record its passes, and submits them without waiting.
    pub fn frame(
        &mut self,
        app: &mut dyn App,
        shell: &mut Shell,
        paint: impl FnOnce(&Self, &mut wgpu::CommandEncoder),
    ) -> Result<(), GpuError> {
        self.gpu.check()?;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.clock.start_frame(&mut encoder);
        shell.timings.phases = shell.timings.phases.with_passes(self.clock.latest());
        shell
            .intake
            .get_or_insert_with(|| Intake::of(&self.circles.slots[0].renderer, &self.gpu.device));
        shell.timings.phases.upload = Duration::ZERO;
        shell.begin_frame();
        self.list.clear();
        self.atlas.trim();
        self.circles.begin_frame();

        let mut canvas = Canvas::new(shell, self, &mut encoder);
        app.draw(&mut canvas);
        #[cfg(feature = "widgets")]
        canvas.finish_widgets();
        let (view, failure) = (canvas.view(), canvas.failure);
        self.backdrop.take_if(|backdrop| !std::mem::take(&mut backdrop.is_wanted));

        let Gpu { device, queue, .. } = &self.gpu;
        // A lost device is the likelier cause of any other failure, so it is reported first.
        self.gpu.check()?;
        self.ink.prepare(device, queue, &view, &self.list.quads());
        let text_outcome = self.text.prepare(device, queue, &view);
        paint(self, &mut encoder);
        self.clock.end_frame(device, &mut encoder);
        // Even a failed frame is submitted, as its other sets count on their uploads.
        queue.submit([encoder.finish()]);
        self.gpu.check()?;
        Ok(failure.map_or(text_outcome, Err)?)
    }

    /// Records the pass that shows the whole frame.
    pub fn paint(&self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
        self.paint_layers(encoder, target, &[Layer::Below, Layer::Main, Layer::Hud]);
    }

    /// Records a pass that shows some layers: over the background if they start with the lowest,
    /// and else over what `target` holds.
    pub fn paint_layers(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        layers: &[Layer],
    ) {
        let load = match (layers.first(), &self.backdrop) {
            (Some(Layer::Below), Some(backdrop)) => {
                backdrop.copy(&self.gpu, encoder, target);
                wgpu::LoadOp::Load
            }
            (Some(Layer::Below), None) => clear_to(self.background, self.format),
            _ => wgpu::LoadOp::Load,
        };
        let mut pass = self.clock.render_pass(encoder, Pass::Show, target, load).forget_lifetime();
        for &layer in layers {
            let first = self.list.first_quad(layer);
            for Draw { content, clip: Clip { min, max } } in self.list.draws(layer) {
                pass.set_scissor_rect(min.x, min.y, max.x - min.x, max.y - min.y);
                match content {
                    Content::Quads(Batch { run, shading, sheet, .. }) => {
                        let run = first + run.start..first + run.end;
                        self.ink.render(&mut pass, run, *shading, sheet.as_ref());
                    }
                    Content::Circles { set } => self.circles.slots[*set].renderer.render(&mut pass),
                    Content::Text { run } => self.text.render_run(&mut pass, *run),
                    #[cfg(feature = "widgets")]
                    Content::Widgets => self.widgets.render(&mut pass),
                }
            }
        }
    }
}

/// Advances the app, and times it unless it reports a time of its own.
pub(super) fn tick(app: &mut dyn App, shell: &mut Shell, ticks: u32) {
    if ticks == 0 {
        return;
    }
    let (rate, started) = (f64::from(app.tick_rate()), Instant::now());
    shell.tick_seconds = if rate > 0.0 { 1.0 / rate } else { 0.0 };
    shell.ticked_seconds += f64::from(ticks) * shell.tick_seconds;
    app.tick(ticks, shell);
    if !shell.timings.step_is_reported {
        shell.timings.phases.step = started.elapsed() / ticks;
    }
}
