//! Half a million circles in an egui panel, with picking. Drag to pan and scroll to zoom.
//!
//! Run it with `cargo run --release --manifest-path examples/egui/Cargo.toml`.

use ballstorm::render::{Camera, CircleRenderer, Style, Update, View, pick};
use ballstorm::{Circle, Color, DVec2, Vec2, wgpu};
use eframe::{egui, egui_wgpu};
use std::sync::Arc;

const COUNT: usize = 500_000;

/// The orbit of a strange attractor.
fn attractor() -> Arc<[Circle]> {
    let next = |p: &Vec2| {
        Some(Vec2::new(
            (-1.4 * p.y).sin() + (-1.4 * p.x).cos(),
            (1.6 * p.x).sin() + 0.7 * (1.6 * p.y).cos(),
        ))
    };
    let circle = |position: Vec2| Circle {
        position,
        radius: 0.004,
        color: Color::viridis(position.length() / 2.0),
    };
    std::iter::successors(Some(Vec2::ZERO), next).take(COUNT).map(circle).collect()
}

/// One frame's drawing. The renderer lives among egui's callback resources.
struct Draw {
    view: View,
    style: Style,
    /// Given only when they are new, so moving the camera sends nothing.
    circles: Option<Arc<[Circle]>>,
}

impl egui_wgpu::CallbackTrait for Draw {
    fn prepare(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        _: &egui_wgpu::ScreenDescriptor,
        encoder: &mut wgpu::CommandEncoder,
        resources: &mut egui_wgpu::CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        let update = self
            .circles
            .as_deref()
            .map_or(Update::Unchanged, |circles| Update::Replaced(circles.into()));
        if let Some(renderer) = resources.get_mut::<CircleRenderer>()
            && let Err(error) =
                renderer.prepare(device, queue, encoder, &self.view, &self.style, update)
        {
            eprintln!("{error}");
        }
        Vec::new()
    }

    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &egui_wgpu::CallbackResources,
    ) {
        if let Some(renderer) = resources.get::<CircleRenderer>() {
            renderer.render(pass);
        }
    }
}

struct Panel {
    circles: Arc<[Circle]>,
    gpu: egui_wgpu::RenderState,
    camera: Camera,
    style: Style,
}

impl eframe::App for Panel {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        egui::CentralPanel::default().show(ui, |ui| {
            ui.add(
                egui::Slider::new(&mut self.style.min_radius, 0.0..=12.0).text("smallest radius"),
            );
            let (rect, response) = ui.allocate_exact_size(ui.available_size(), egui::Sense::drag());
            self.camera.center -=
                Vec2::from(<[f32; 2]>::from(response.drag_delta())).as_dvec2() / self.camera.zoom;
            self.camera.zoom *=
                f64::from(ui.input(|input| input.smooth_scroll_delta.y / 200.0).exp());

            let scale = ui.pixels_per_point();
            let size_px = (Vec2::new(rect.width(), rect.height()) * scale).round().as_uvec2();
            let view = View { camera: self.camera, ..View::new(size_px, scale) };
            let pointer =
                response.hover_pos().map(|at| Vec2::new(at.x - rect.left(), at.y - rect.top()));
            if let Some(index) =
                pointer.and_then(|at| pick(self.circles[..].into(), &view, &self.style, at))
            {
                response.on_hover_text_at_pointer(format!(
                    "step {index}: {:.3}",
                    self.circles[index].position
                ));
            }

            let resources = &self.gpu.renderer.read().callback_resources;
            let sent = resources
                .get::<CircleRenderer>()
                .is_some_and(|renderer| renderer.stats().circles > 0);
            let draw = Draw {
                view,
                style: self.style,
                circles: (!sent).then(|| Arc::clone(&self.circles)),
            };
            ui.painter().add(egui_wgpu::Callback::new_paint_callback(rect, draw));
        });
    }
}

fn main() -> eframe::Result {
    eframe::run_native(
        "An egui panel",
        eframe::NativeOptions::default(),
        Box::new(|context| {
            let gpu = context.wgpu_render_state.clone().ok_or("eframe is not running on wgpu")?;
            let renderer = CircleRenderer::new(&gpu.adapter, &gpu.device, gpu.target_format);
            gpu.renderer.write().callback_resources.insert(renderer);
            let camera = Camera { center: DVec2::ZERO, zoom: 160.0, y_up: false };
            Ok(Box::new(Panel { circles: attractor(), gpu, camera, style: Style::CLASSIC }))
        }),
    )
}
