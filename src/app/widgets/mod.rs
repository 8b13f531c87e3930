//! egui on the canvas. Nothing of it is set up until an app first calls [`Canvas::ui`].

mod fonts;
mod imitate;
mod link;

pub(super) use link::WindowLink;

use super::canvas::list::Content;
use super::{Canvas, Event, Input, Key, Options, PANEL_COLOR, Shell, TEXT_COLOR};
use crate::Color;
use crate::render::RenderError;
use egui::{Color32, Rect, ViewportId};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};

impl From<Color> for Color32 {
    fn from(Color { r, g, b, a }: Color) -> Self {
        Self::from_rgba_unmultiplied(r, g, b, a)
    }
}

/// egui's state, and what passes between it and the window.
pub(super) struct Widgets {
    context: egui::Context,
    /// For the next frame.
    input: egui::RawInput,
    /// Of the latest frame: the cursor, the clipboard and the input method.
    output: egui::PlatformOutput,
    /// What the widgets outside egui's windows leave of the picture.
    free: Rect,
}

impl Widgets {
    fn new(given_fonts: Vec<Vec<u8>>) -> Self {
        let context = egui::Context::default();
        fonts::install(&context, given_fonts);
        context.options_mut(|options| options.zoom_with_keyboard = false);
        context.set_theme(egui::Theme::Dark);
        context.global_style_mut(|style| {
            style.visuals.window_fill = PANEL_COLOR.with_alpha(236).into();
            style.visuals.panel_fill = style.visuals.window_fill;
            style.visuals.widgets.noninteractive.fg_stroke.color = TEXT_COLOR.into();
            style.visuals.widgets.inactive.fg_stroke.color = TEXT_COLOR.into();
            style.interaction.selectable_labels = false;
        });
        let input = egui::RawInput::default();
        Self { context, input, output: Default::default(), free: Rect::EVERYTHING }
    }

    /// Releases and moves are never egui's alone, so that nothing sticks in the app.
    pub fn wants(&self, event: Event, input: &Input) -> bool {
        use Key::{Down, Enter, Escape, Left, Right, Space, Up};
        match event {
            Event::Press(_) | Event::Wheel(_) | Event::Pinch(_) => {
                let is_covered = |at: glam::Vec2| self.covers(egui::pos2(at.x, at.y));
                self.context.any_popup_open() || input.pointer.is_some_and(is_covered)
            }
            Event::Key(key) | Event::KeyRepeat(key) => match key {
                Key::F(_) => false,
                Escape if self.context.any_popup_open() => true,
                Space | Enter | Escape | Up | Down | Left | Right => {
                    self.context.egui_wants_keyboard_input()
                }
                _ => self.context.text_edit_focused(),
            },
            _ => false,
        }
    }

    /// egui's own answer is for where the pointer was a frame ago, which is wrong for a quick click.
    fn covers(&self, point: egui::Pos2) -> bool {
        let layer = self.context.layer_id_at(point);
        layer.is_some_and(|it| it.order != egui::Order::Background) || !self.free.contains(point)
    }
}

pub(super) struct WidgetPainter {
    /// Kept until egui is set up.
    given_fonts: Vec<Vec<u8>>,
    renderer: Option<Renderer>,
    triangles: Vec<egui::ClippedPrimitive>,
    screen: ScreenDescriptor,
    /// Textures that the latest frame was the last to use.
    stale_textures: Vec<egui::TextureId>,
    has_run: bool,
}

impl WidgetPainter {
    pub fn new(options: &Options) -> Self {
        Self {
            given_fonts: options.fonts.clone(),
            renderer: None,
            triangles: Vec::new(),
            screen: ScreenDescriptor { size_in_pixels: [0; 2], pixels_per_point: 1.0 },
            stale_textures: Vec::new(),
            has_run: false,
        }
    }

    pub fn render(&self, pass: &mut wgpu::RenderPass<'static>) {
        if let Some(renderer) = &self.renderer {
            renderer.render(pass, &self.triangles, &self.screen);
            // A paint callback leaves its own viewport behind.
            let [width, height] = self.screen.size_in_pixels.map(|side| side as f32);
            pass.set_viewport(0.0, 0.0, width, height, 0.0, 1.0);
        }
    }
}

impl Canvas<'_> {
    /// Shows [egui](crate::egui) widgets, once in a frame at most. They are placed in logical
    /// pixels, whatever the transform and clip. egui may call `add_widgets` twice to settle a layout.
    pub fn ui(&mut self, add_widgets: impl FnMut(&mut egui::Ui, &mut Shell)) {
        if self.painters.widgets.has_run {
            return self.fail(RenderError::DrawnTwice("`Canvas::ui`"));
        }
        self.run_widgets(add_widgets);
        self.painters.list.add(self.pen.layer, self.pen.clip, Content::Widgets);
    }

    /// After a frame without widgets, egui must learn that they are gone and let go of the keyboard.
    pub(super) fn finish_widgets(&mut self) {
        if self.shell.widgets.is_some() && !self.painters.widgets.has_run {
            self.run_widgets(|_, _| {});
        }
        self.painters.widgets.has_run = false;
    }

    fn run_widgets(&mut self, mut add_widgets: impl FnMut(&mut egui::Ui, &mut Shell)) {
        let (view, painter) = (self.view(), &mut self.painters.widgets);
        painter.has_run = true;
        let new = || Widgets::new(std::mem::take(&mut painter.given_fonts));
        let widgets = self.shell.widgets.get_or_insert_with(new);
        let (context, mut input) = (widgets.context.clone(), widgets.input.take());
        input.screen_rect =
            Some(Rect::from_min_size(egui::Pos2::ZERO, view.size().to_array().into()));
        let root = input.viewports.entry(ViewportId::ROOT).or_default();
        root.native_pixels_per_point.get_or_insert(view.scale_factor);

        let mut free = Rect::EVERYTHING;
        let mut output = context.run_ui(input, |ui| {
            add_widgets(ui, self.shell);
            free = ui.available_rect_before_wrap();
        });
        if let Some(root) = output.viewport_output.get(&ViewportId::ROOT) {
            self.shell.redraw_in(root.repaint_delay);
        }
        if let Some(widgets) = &mut self.shell.widgets {
            (widgets.output, widgets.free) = (output.platform_output, free);
        }

        let (device, queue) = (&self.painters.gpu.device, &self.painters.gpu.queue);
        let options = RendererOptions { dithering: false, ..Default::default() };
        let format = self.painters.format;
        let renderer =
            painter.renderer.get_or_insert_with(|| Renderer::new(device, format, options));
        painter.stale_textures.drain(..).for_each(|id| renderer.free_texture(&id));
        painter.stale_textures.extend(output.textures_delta.free.drain());
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| renderer.update_texture(device, queue, id, change));
        }
        let pixels_per_point = output.pixels_per_point;
        painter.triangles = context.tessellate(output.shapes, pixels_per_point);
        painter.screen = ScreenDescriptor { size_in_pixels: view.size_px.into(), pixels_per_point };
        let of_callbacks = renderer.update_buffers(
            device,
            queue,
            self.encoder,
            &painter.triangles,
            &painter.screen,
        );
        if !of_callbacks.is_empty() {
            queue.submit(of_callbacks);
        }
    }
}
