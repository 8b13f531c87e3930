//! Lettering, in the game's own font.

use std::f32::consts::TAU;
use std::sync::Arc;

use ballstorm::Color;
use ballstorm::egui::text::LayoutJob;
use ballstorm::egui::{
    self, Align, Align2, FontData, FontDefinitions, FontFamily, FontId, Galley, Pos2, Vec2,
};

use super::Form;
use crate::window::palette::INK;

const FONT: &[u8] = include_bytes!("../../../assets/GoldMinerSans.otf");
/// An outline's width, as a share of the text's size.
const OUTLINE: f32 = 0.07;

/// Makes the game's font the only one but for the system's. It applies from egui's next pass.
pub fn install_font(context: &egui::Context) {
    let mut fonts = FontDefinitions::empty();
    fonts.font_data.insert("game".into(), Arc::new(FontData::from_static(FONT)));
    for family in [FontFamily::Proportional, FontFamily::Monospace] {
        fonts.families.insert(family, vec!["game".into()]);
    }
    context.set_fonts(fonts);
}

/// How a line of text looks. It is centred on its place, unless aligned otherwise.
#[derive(Clone, Copy)]
pub struct Text {
    size: f32,
    color: Color,
    is_outlined: bool,
    align: Align2,
    most_width: f32,
}

impl Text {
    pub const fn plain(size: f32, color: Color) -> Self {
        let align = Align2::CENTER_CENTER;
        Self { size, color, is_outlined: false, align, most_width: f32::INFINITY }
    }

    /// For text over the picture.
    pub const fn outlined(size: f32, color: Color) -> Self {
        Self { is_outlined: true, ..Self::plain(size, color) }
    }

    /// Starts at its place.
    pub const fn left(self) -> Self {
        Self { align: Align2::LEFT_CENTER, ..self }
    }

    /// Ends at its place.
    pub const fn right(self) -> Self {
        Self { align: Align2::RIGHT_CENTER, ..self }
    }

    /// Longer text is set smaller.
    pub const fn within(self, most_width: f32) -> Self {
        Self { most_width, ..self }
    }
}

impl Form<'_> {
    pub fn text(&self, text: impl ToString, place: impl Into<[f32; 2]>, style: Text) {
        let (painter, zoom) = (self.ui.painter(), self.to_screen.scaling);
        let lay_out =
            |size| painter.layout_no_wrap(text.to_string(), self.font(size), style.color.into());
        let mut galley = lay_out(style.size);
        let room = style.most_width * zoom / galley.size().x;
        if room < 1.0 {
            galley = lay_out((style.size * room).floor().max(1.0));
        }
        let place = self.to_screen * Pos2::from(place.into());
        let corner = style.align.anchor_size(place, galley.size()).min;
        if style.is_outlined {
            let (width, ink) = (OUTLINE * style.size * zoom, INK.with_alpha(style.color.a));
            // Copies all round, and a little below as a shadow. A wider outline needs more.
            let copies = (5.0 + 1.4 * width).round();
            for copy in 0..copies as u32 {
                let offset = Vec2::angled(TAU * copy as f32 / copies) + Vec2::DOWN * 0.3;
                let galley = Arc::clone(&galley);
                painter.galley_with_override_text_color(
                    corner + offset * width,
                    galley,
                    ink.into(),
                );
            }
        }
        painter.galley(corner, galley, INK.into());
    }

    /// Centred lines that hang from `top`, wrapped at `width`. Returns their height.
    pub fn lines(&self, text: &str, top: Pos2, width: f32, size: f32, color: Color) -> f32 {
        let zoom = self.to_screen.scaling;
        let job = LayoutJob::simple(text.into(), self.font(size), color.into(), width * zoom);
        let galley: Arc<Galley> =
            self.ui.painter().layout_job(LayoutJob { halign: Align::Center, ..job });
        let height = galley.size().y / zoom;
        self.ui.painter().galley(self.to_screen * top, galley, color.into());
        height
    }

    pub(super) fn font(&self, size: f32) -> FontId {
        FontId::proportional((size * self.to_screen.scaling).max(1.0))
    }
}
