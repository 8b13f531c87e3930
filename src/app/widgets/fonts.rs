//! Gives egui the fonts that the canvas has, in the same order.

use crate::Color;
use crate::render::TextStyle;
use crate::render::fonts::{EMBEDDED, Fonts};
use egui::epaint::text::{FallbackRequest, FontInsert};
use egui::{FontData, FontDefinitions, FontFamily};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

pub(super) fn install(context: &egui::Context, given: Vec<Vec<u8>>) {
    let mut definitions = FontDefinitions::empty();
    let given = given.into_iter().map(FontData::from_owned);
    for (number, font) in [FontData::from_static(EMBEDDED)].into_iter().chain(given).enumerate() {
        let name = format!("font {number}");
        for family in [FontFamily::Proportional, FontFamily::Monospace] {
            definitions.families.entry(family).or_default().push(name.clone());
        }
        definitions.font_data.insert(name, Arc::new(font));
    }
    context.set_fonts(definitions);

    let fonts = LazyLock::new(|| Mutex::new(Fonts::new()));
    context.add_font_provider(Arc::new(move |request: &FallbackRequest| {
        system_font_for(&mut fonts.lock().unwrap_or_else(PoisonError::into_inner), request.cluster)
    }));
}

/// The font that the canvas would draw `cluster` in.
fn system_font_for(fonts: &mut Fonts, cluster: &str) -> Option<FontInsert> {
    let shaped = fonts.lay_out(cluster, TextStyle::new(16.0, Color::WHITE));
    let glyph = shaped.layout_runs().flat_map(|run| run.glyphs).find(|it| it.glyph_id != 0)?;
    let database = fonts.system.db();
    let copy = |bytes: &[u8], index| FontData::from_blob(Arc::new(bytes.to_vec()), index);
    let data = database.with_face_data(glyph.font_id, copy)?;
    Some(FontInsert::new(&database.face(glyph.font_id)?.post_script_name, data, Vec::new()))
}
