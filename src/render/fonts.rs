//! Where glyphs come from: the embedded font, then the caller's, then the system's.

use super::{RenderError, TextStyle};
use glyphon::{Attrs, Buffer, Family, FontSystem, Metrics, Shaping, fontdb};
use std::sync::Arc;

pub(crate) static EMBEDDED: &[u8] = include_bytes!("../../assets/BallstormSans.otf");
const FAMILY: &str = "Ballstorm Sans";

pub(crate) struct Fonts {
    pub system: FontSystem,
    /// Reading them takes a while, so it waits for a character that needs them.
    pub has_system_fonts: bool,
}

impl Fonts {
    pub fn new() -> Self {
        let mut database = fontdb::Database::new();
        database.load_font_source(fontdb::Source::Binary(Arc::new(EMBEDDED)));
        let system = FontSystem::new_with_locale_and_db("zh-CN".into(), database);
        Self { system, has_system_fonts: false }
    }

    pub fn add(&mut self, bytes: Vec<u8>) -> Result<(), RenderError> {
        let faces = self.system.db_mut().load_font_source(fontdb::Source::Binary(Arc::new(bytes)));
        if faces.is_empty() { Err(RenderError::NotAFont) } else { Ok(()) }
    }

    pub fn lay_out(&mut self, text: &str, style: TextStyle) -> Buffer {
        let mut buffer = Buffer::new_empty(Metrics::new(style.size, style.line_height()));
        buffer.set_size(Some(style.max_width).filter(|width| width.is_finite()), None);
        buffer.set_text(text, &Attrs::new().family(Family::Name(FAMILY)), Shaping::Advanced, None);
        buffer.shape_until_scroll(&mut self.system, false);

        let lacks_glyphs =
            buffer.layout_runs().flat_map(|run| run.glyphs).any(|it| it.glyph_id == 0);
        if lacks_glyphs && !self.has_system_fonts {
            self.has_system_fonts = true;
            self.system.db_mut().load_system_fonts();
            return self.lay_out(text, style);
        }
        buffer
    }
}
