//! Text through glyphon. Shaped lines are kept for as long as each frame uses them.

use super::fonts::Fonts;
use super::{Image, PassFormat, RenderError, View};
use crate::{Color, Picture};
use glam::{IVec2, Vec2};
use glyphon::Buffer;
use std::collections::HashMap;
use std::fmt::{Display, Write};
use std::sync::{Arc, Mutex, PoisonError};

/// Far outside any target, and far inside what glyphon's whole numbers hold.
const FARTHEST_PX: f32 = 1e6;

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

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Key {
    text: String,
    size_bits: u32,
    max_width_bits: u32,
}

/// A text whose glyphs have been chosen and laid out.
pub(crate) struct Shaped {
    buffer: Buffer,
    pub extent: Vec2,
    /// The latest image that was made of it.
    image: Mutex<Option<Lettering>>,
}

/// A text as a white image, for what glyphon cannot do: turn, mirror, and grow without limit.
#[derive(Clone)]
pub(crate) struct Lettering {
    pub image: Image,
    /// The image's pixels for each unit of the text.
    pub scale: f32,
    /// Where the image starts, in its own pixels from the text's top left.
    pub top_left: Vec2,
}

/// A text in a frame.
pub(crate) struct Placed {
    pub shaped: Arc<Shaped>,
    pub top_left: Vec2,
    pub scale: f32,
    pub color: Color,
}

/// Texts that are drawn together, with nothing between them.
struct Run {
    placed: Vec<Placed>,
    renderer: Option<glyphon::TextRenderer>,
}

/// Draws text into a host's pass. For each frame: `add` the texts, `prepare`, then `render`.
///
/// The embedded font has Latin, Greek and the HUD's Chinese. Other characters come from fonts given
/// to [`add_font`](Self::add_font), and then from the system's, which are read only if needed.
pub struct TextRenderer {
    fonts: Fonts,
    glyphs: glyphon::SwashCache,
    atlas: glyphon::TextAtlas,
    viewport: glyphon::Viewport,
    format: PassFormat,
    runs: Vec<Run>,
    this_frame: HashMap<Key, Arc<Shaped>>,
    last_frame: HashMap<Key, Arc<Shaped>>,
    /// Spares an allocation for each look-up.
    key: Key,
}

impl TextRenderer {
    /// A renderer for passes of this format.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: impl Into<PassFormat>) -> Self {
        let format = format.into();
        let cache = glyphon::Cache::new(device);
        let mode = if format.color.is_srgb() {
            glyphon::ColorMode::Accurate
        } else {
            glyphon::ColorMode::Web
        };
        Self {
            fonts: Fonts::new(),
            glyphs: glyphon::SwashCache::new(),
            atlas: glyphon::TextAtlas::with_color_mode(device, queue, &cache, format.color, mode),
            viewport: glyphon::Viewport::new(device, &cache),
            format,
            runs: Vec::new(),
            this_frame: HashMap::new(),
            last_frame: HashMap::new(),
            key: Key::default(),
        }
    }

    /// Adds a TrueType or OpenType font for characters that the embedded one lacks.
    pub fn add_font(&mut self, bytes: Vec<u8>) -> Result<(), RenderError> {
        self.fonts.add(bytes)?;
        // What was shaped without this font may hold boxes in place of its characters.
        self.this_frame.clear();
        self.last_frame.clear();
        Ok(())
    }

    /// Whether any text so far had a character that only the system's fonts could supply.
    #[doc(hidden)]
    pub fn needed_system_fonts(&self) -> bool {
        self.fonts.has_system_fonts
    }

    /// The width and height that `text` takes, in logical pixels.
    pub fn measure(&mut self, text: impl Display, style: TextStyle) -> Vec2 {
        self.shape(text, style).extent
    }

    /// Adds `text` to this frame with its first line's top left at a position in logical pixels,
    /// and returns the size that it takes.
    pub fn add(&mut self, text: impl Display, top_left: Vec2, style: TextStyle) -> Vec2 {
        let shaped = self.shape(text, style);
        let extent = shaped.extent;
        self.place(0, Placed { shaped, top_left, scale: 1.0, color: style.color });
        extent
    }

    pub(crate) fn place(&mut self, run: usize, placed: Placed) {
        if self.runs.len() <= run {
            self.runs.resize_with(run + 1, || Run { placed: Vec::new(), renderer: None });
        }
        self.runs[run].placed.push(placed);
    }

    pub(crate) fn shape(&mut self, text: impl Display, style: TextStyle) -> Arc<Shaped> {
        let style =
            TextStyle { size: style.size.max(1.0), max_width: style.max_width.max(1.0), ..style };
        self.key.text.clear();
        // Writing to a `String` fails only if `text` itself does, and then it shows what it wrote.
        let _ = write!(self.key.text, "{text}");
        self.key.size_bits = style.size.to_bits();
        self.key.max_width_bits = style.max_width.to_bits();
        if let Some(shaped) = self.this_frame.get(&self.key) {
            return Arc::clone(shaped);
        }
        let (key, shaped) = self.last_frame.remove_entry(&self.key).unwrap_or_else(|| {
            let buffer = self.fonts.lay_out(&self.key.text, style);
            let line_ends =
                buffer.layout_runs().map(|it| Vec2::new(it.line_w, it.line_top + it.line_height));
            let extent = line_ends.fold(Vec2::ZERO, Vec2::max);
            (self.key.clone(), Arc::new(Shaped { buffer, extent, image: Mutex::new(None) }))
        });
        self.this_frame.insert(key, Arc::clone(&shaped));
        shaped
    }

    /// An image of the text with `scale` pixels for each unit, unless it has no ink.
    pub(crate) fn lettering(&mut self, shaped: &Shaped, scale: f32) -> Option<Lettering> {
        let mut latest = shaped.image.lock().unwrap_or_else(PoisonError::into_inner);
        if latest.as_ref().is_none_or(|latest| latest.scale != scale) {
            *latest = self.rasterise(&shaped.buffer, scale);
        }
        latest.clone()
    }

    fn rasterise(&mut self, buffer: &Buffer, scale: f32) -> Option<Lettering> {
        let mut inked = Vec::new();
        for line in buffer.layout_runs() {
            for glyph in line.glyphs.iter().map(|glyph| glyph.physical((0.0, 0.0), scale)) {
                let origin = IVec2::new(glyph.x, glyph.y + (line.line_y * scale).round() as i32);
                let white = glyphon::Color::rgb(255, 255, 255);
                let fonts = &mut self.fonts.system;
                self.glyphs.with_pixels(fonts, glyph.cache_key, white, |x, y, ink| {
                    let [r, g, b, a] = ink.as_rgba();
                    inked.push((origin + IVec2::new(x, y), Color { r, g, b, a }));
                });
            }
        }
        // Every scale would add its own copies.
        self.glyphs.image_cache.clear();

        let min = inked.iter().map(|(at, _)| *at).reduce(IVec2::min)?;
        let max = inked.iter().map(|(at, _)| *at).reduce(IVec2::max)?;
        let size = (max - min + 1).as_uvec2();
        let mut pixels = vec![Color::default(); size.element_product() as usize];
        for (at, ink) in inked {
            let at = (at - min).as_uvec2();
            let pixel = &mut pixels[(at.y * size.x + at.x) as usize];
            // The boxes of neighbouring glyphs overlap.
            *pixel = std::cmp::max_by_key(*pixel, ink, |color| color.a);
        }
        let image = Image::new(Picture { size, pixels }).ok()?;
        Some(Lettering { image, scale, top_left: min.as_vec2() })
    }

    /// Sends the texts added since the last call.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        view: &View,
    ) -> Result<(), RenderError> {
        let Self { fonts, glyphs, atlas, viewport, format, .. } = self;
        atlas.trim();
        viewport
            .update(queue, glyphon::Resolution { width: view.size_px.x, height: view.size_px.y });
        let mut outcome = Ok(());
        for Run { placed, renderer } in &mut self.runs {
            let renderer = renderer.get_or_insert_with(|| {
                glyphon::TextRenderer::new(
                    atlas,
                    device,
                    format.multisample(),
                    format.depth_stencil(),
                )
            });
            let areas = placed.iter().map(|placed| placed.area(view.scale_factor));
            let sent =
                renderer.prepare(device, queue, &mut fonts.system, atlas, viewport, areas, glyphs);
            outcome = outcome.and(sent);
            placed.clear();
        }
        std::mem::swap(&mut self.last_frame, &mut self.this_frame);
        self.this_frame.clear();
        outcome.map_err(|glyphon::PrepareError::AtlasFull| RenderError::TooMuchText)
    }

    /// Draws the prepared texts.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.render_run(pass, 0);
    }

    pub(crate) fn render_run(&self, pass: &mut wgpu::RenderPass<'_>, run: usize) {
        if let Some(renderer) = self.runs.get(run).and_then(|run| run.renderer.as_ref()) {
            // glyphon declares errors here but returns none.
            let _ = renderer.render(&self.atlas, &self.viewport, pass);
        }
    }
}

impl Placed {
    fn area(&self, scale_factor: f32) -> glyphon::TextArea<'_> {
        let farthest = Vec2::splat(FARTHEST_PX);
        let at = (self.top_left * scale_factor).round().clamp(-farthest, farthest);
        let Color { r, g, b, a } = self.color;
        glyphon::TextArea {
            buffer: &self.shaped.buffer,
            left: at.x,
            top: at.y,
            scale: self.scale * scale_factor,
            bounds: glyphon::TextBounds::default(),
            default_color: glyphon::Color::rgba(r, g, b, a),
            custom_glyphs: &[],
        }
    }
}
