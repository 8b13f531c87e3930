//! Text through glyphon. Shaped lines are kept for as long as each frame uses them.

use super::{PassFormat, RenderError, View};
use crate::Color;
use glam::Vec2;
use glyphon::{Attrs, Buffer, Family, FontSystem, Metrics, Shaping, fontdb};
use std::fmt::{Display, Write};
use std::sync::Arc;

const FONT: &[u8] = include_bytes!("../../assets/BallstormSans.otf");
const FAMILY: &str = "Ballstorm Sans";

/// The size, colour and width of a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    /// The font size in logical pixels. Lines are [`line_height`](Self::line_height) apart.
    pub size: f32,
    /// The colour.
    pub color: Color,
    /// Longer lines wrap at this many logical pixels.
    pub max_width: f32,
}

impl TextStyle {
    /// Text of this size and colour that never wraps.
    pub const fn new(size: f32, color: Color) -> Self {
        Self { size, color, max_width: f32::INFINITY }
    }

    /// The same, wrapped at `max_width`.
    pub const fn wrapped(self, max_width: f32) -> Self {
        Self { max_width, ..self }
    }

    /// The distance between lines.
    pub fn line_height(&self) -> f32 {
        self.size * 1.3
    }
}

struct Shaped {
    text: String,
    size: f32,
    max_width: f32,
    buffer: Buffer,
    extent: Vec2,
    used: bool,
}

struct Placed {
    shaped: usize,
    top_left: Vec2,
    color: Color,
}

/// Draws text into a host's pass. For each frame: `add` the texts, `prepare`, then `render`.
///
/// The embedded font has Latin, Greek and the HUD's Chinese. Other characters come from fonts given
/// to [`add_font`](Self::add_font), and then from the system's, which are read only if needed.
pub struct TextRenderer {
    fonts: FontSystem,
    has_system_fonts: bool,
    glyphs: glyphon::SwashCache,
    atlas: glyphon::TextAtlas,
    viewport: glyphon::Viewport,
    renderer: glyphon::TextRenderer,
    shaped: Vec<Shaped>,
    placed: Vec<Placed>,
    scratch: String,
}

fn lacks_glyphs(buffer: &Buffer) -> bool {
    buffer.layout_runs().flat_map(|run| run.glyphs).any(|glyph| glyph.glyph_id == 0)
}

impl TextRenderer {
    /// A renderer for passes of this format.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: impl Into<PassFormat>) -> Self {
        let format = format.into();
        let mut database = fontdb::Database::new();
        database.load_font_source(fontdb::Source::Binary(Arc::new(FONT)));
        let cache = glyphon::Cache::new(device);
        let mode = if format.color.is_srgb() {
            glyphon::ColorMode::Accurate
        } else {
            glyphon::ColorMode::Web
        };
        let mut atlas =
            glyphon::TextAtlas::with_color_mode(device, queue, &cache, format.color, mode);
        Self {
            fonts: FontSystem::new_with_locale_and_db("zh-CN".into(), database),
            has_system_fonts: false,
            glyphs: glyphon::SwashCache::new(),
            viewport: glyphon::Viewport::new(device, &cache),
            renderer: glyphon::TextRenderer::new(
                &mut atlas,
                device,
                format.multisample(),
                format.depth_stencil(),
            ),
            atlas,
            shaped: Vec::new(),
            placed: Vec::new(),
            scratch: String::new(),
        }
    }

    /// Adds a TrueType or OpenType font for characters that the embedded one lacks.
    pub fn add_font(&mut self, bytes: Vec<u8>) -> Result<(), RenderError> {
        let faces = self.fonts.db_mut().load_font_source(fontdb::Source::Binary(Arc::new(bytes)));
        if faces.is_empty() { Err(RenderError::NotAFont) } else { Ok(()) }
    }

    /// Whether any text so far had a character that only the system's fonts could supply.
    pub fn needed_system_fonts(&self) -> bool {
        self.has_system_fonts
    }

    /// The width and height that `text` takes, in logical pixels.
    pub fn measure(&mut self, text: impl Display, style: TextStyle) -> Vec2 {
        let index = self.shape(text, style);
        self.shaped[index].extent
    }

    /// Adds `text` to this frame with its first line's top left at a position in logical pixels,
    /// and returns the size that it takes.
    pub fn add(&mut self, text: impl Display, top_left: Vec2, style: TextStyle) -> Vec2 {
        let shaped = self.shape(text, style);
        self.placed.push(Placed { shaped, top_left, color: style.color });
        self.shaped[shaped].extent
    }

    fn shape(&mut self, text: impl Display, style: TextStyle) -> usize {
        self.scratch.clear();
        // Writing to a `String` fails only if `text` itself does, and then it shows what it wrote.
        let _ = write!(self.scratch, "{text}");
        let style =
            TextStyle { size: style.size.max(1.0), max_width: style.max_width.max(1.0), ..style };
        let TextStyle { size, max_width, .. } = style;
        let same =
            |s: &Shaped| s.size == size && s.max_width == max_width && s.text == self.scratch;
        let index = self.shaped.iter().position(same).unwrap_or_else(|| {
            let mut buffer = self.lay_out(style);
            if !self.has_system_fonts && lacks_glyphs(&buffer) {
                self.has_system_fonts = true;
                self.fonts.db_mut().load_system_fonts();
                buffer = self.lay_out(style);
            }
            let grow = |extent: Vec2, run: glyphon::LayoutRun| {
                extent.max(Vec2::new(run.line_w, run.line_top + run.line_height))
            };
            let extent = buffer.layout_runs().fold(Vec2::ZERO, grow);
            self.shaped.push(Shaped {
                text: self.scratch.clone(),
                size,
                max_width,
                buffer,
                extent,
                used: true,
            });
            self.shaped.len() - 1
        });
        self.shaped[index].used = true;
        index
    }

    fn lay_out(&mut self, style: TextStyle) -> Buffer {
        let mut buffer = Buffer::new_empty(Metrics::new(style.size, style.line_height()));
        buffer.set_size(Some(style.max_width).filter(|width| width.is_finite()), None);
        buffer.set_text(
            &self.scratch,
            &Attrs::new().family(Family::Name(FAMILY)),
            Shaping::Advanced,
            None,
        );
        buffer.shape_until_scroll(&mut self.fonts, false);
        buffer
    }

    /// Sends the texts added since the last call.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        view: &View,
    ) -> Result<(), RenderError> {
        self.atlas.trim();
        self.viewport
            .update(queue, glyphon::Resolution { width: view.size_px.x, height: view.size_px.y });
        let areas = self.placed.drain(..).map(|Placed { shaped, top_left, color }| {
            let at =
                (top_left * view.scale_factor).round().clamp(Vec2::splat(-1e6), Vec2::splat(1e6));
            glyphon::TextArea {
                buffer: &self.shaped[shaped].buffer,
                left: at.x,
                top: at.y,
                scale: view.scale_factor,
                bounds: glyphon::TextBounds::default(),
                default_color: glyphon::Color::rgba(color.r, color.g, color.b, color.a),
                custom_glyphs: &[],
            }
        });
        let (fonts, atlas) = (&mut self.fonts, &mut self.atlas);
        let result = self.renderer.prepare(
            device,
            queue,
            fonts,
            atlas,
            &self.viewport,
            areas,
            &mut self.glyphs,
        );
        self.shaped.retain_mut(|shaped| std::mem::take(&mut shaped.used));
        result.map_err(|glyphon::PrepareError::AtlasFull| RenderError::TooMuchText)
    }

    /// Draws the prepared texts.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        // glyphon declares errors here but returns none.
        let _ = self.renderer.render(&self.atlas, &self.viewport, pass);
    }
}
