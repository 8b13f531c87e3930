//! A simulation's sliders, in a panel at the bottom left.

use crate::app::Canvas;
use crate::app::canvas::parts::{MARGIN, PANEL_CORNER};
use std::ops::RangeInclusive;

const TRACK_WIDTH: f32 = 150.0;
const PADDING: f32 = 10.0;

struct Slider {
    name: String,
    range: RangeInclusive<f32>,
    value: f32,
}

/// In the order in which they were first asked for.
#[derive(Default)]
pub(super) struct Sliders(Vec<Slider>);

impl Sliders {
    pub fn value(&mut self, name: &str, range: RangeInclusive<f32>, start: f32) -> f32 {
        if let Some(slider) = self.0.iter_mut().find(|slider| slider.name == name) {
            slider.range = range;
            return slider.value;
        }
        self.0.push(Slider { name: name.into(), range, value: start });
        start
    }

    pub fn draw(&mut self, canvas: &mut Canvas) {
        if self.0.is_empty() {
            return;
        }
        canvas.hud(|canvas| {
            canvas.ui(|ui, _| {
                let frame = egui::Frame::window(ui.style());
                egui::Window::new("sliders")
                    .frame(frame.corner_radius(PANEL_CORNER).inner_margin(PADDING))
                    .anchor(egui::Align2::LEFT_BOTTOM, [MARGIN.x, -MARGIN.y])
                    .title_bar(false)
                    .auto_sized()
                    .fade_in(false)
                    .show(ui, |ui| self.add_to(ui));
            });
        });
    }

    fn add_to(&mut self, ui: &mut egui::Ui) {
        ui.spacing_mut().slider_width = TRACK_WIDTH;
        for Slider { name, range, value } in &mut self.0 {
            // Only the user's own edits are rounded and kept in range, never the starting value.
            let slider =
                egui::Slider::new(value, range.clone()).clamping(egui::SliderClamping::Edits);
            ui.add(slider.text(name.as_str()).trailing_fill(true));
        }
    }
}
