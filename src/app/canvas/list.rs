//! A frame's drawing in call order, merged into as few draws as that order allows.

use crate::render::ink::{Quad, Shading, Sheet};
use glam::UVec2;
use std::ops::Range;

/// A quad of this many pixels saves more by its own pipeline than a draw costs.
const LARGE_QUAD_PX: f32 = 200.0 * 200.0;

/// From back to front.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::app) enum Layer {
    Below,
    Main,
    Hud,
}

/// The pixels from `min` up to `max`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::app) struct Clip {
    pub min: UVec2,
    pub max: UVec2,
}

pub(in crate::app) enum Content {
    Quads(Batch),
    Circles {
        set: usize,
    },
    Text {
        run: usize,
    },
    #[cfg(feature = "widgets")]
    Widgets,
}

pub(in crate::app) struct Batch {
    /// Counted within the layer.
    pub run: Range<u32>,
    pub shading: Shading,
    pub sheet: Option<Sheet>,
    has_large_quad: bool,
}

impl Batch {
    /// Takes in the quad that comes next, if one draw suits both.
    fn join(&mut self, shading: Shading, sheet: Option<&Sheet>, is_large: bool) -> bool {
        let has_large_quad = self.has_large_quad || is_large;
        let sheets_differ = self.sheet.as_ref().zip(sheet).is_some_and(|(held, new)| held != new);
        if sheets_differ || (has_large_quad && self.shading != shading) {
            return false;
        }
        if self.shading != shading {
            self.shading = Shading::Any;
        }
        if self.sheet.is_none() {
            self.sheet = sheet.cloned();
        }
        self.has_large_quad = has_large_quad;
        self.run.end += 1;
        true
    }
}

pub(in crate::app) struct Draw {
    pub content: Content,
    pub clip: Clip,
}

#[derive(Default)]
struct Sequence {
    draws: Vec<Draw>,
    quads: Vec<Quad>,
}

impl Sequence {
    fn last_within(&mut self, clip: Clip) -> Option<&mut Content> {
        self.draws.last_mut().filter(|last| last.clip == clip).map(|last| &mut last.content)
    }
}

#[derive(Default)]
pub(in crate::app) struct DrawList {
    layers: [Sequence; 3],
    text_runs: usize,
}

impl DrawList {
    pub fn clear(&mut self) {
        for layer in &mut self.layers {
            layer.draws.clear();
            layer.quads.clear();
        }
        self.text_runs = 0;
    }

    pub fn add(&mut self, layer: Layer, clip: Clip, content: Content) {
        self.layers[layer as usize].draws.push(Draw { content, clip });
    }

    /// `sheet` is what the quad is cut from, if any.
    pub fn add_quad(&mut self, layer: Layer, clip: Clip, quad: Quad, sheet: Option<&Sheet>) {
        let sequence = &mut self.layers[layer as usize];
        let index = sequence.quads.len() as u32;
        sequence.quads.push(quad);
        let (shading, is_large) = (quad.shading(), quad.area_px() >= LARGE_QUAD_PX);
        if let Some(Content::Quads(batch)) = sequence.last_within(clip)
            && batch.join(shading, sheet, is_large)
        {
            return;
        }
        let (run, sheet) = (index..index + 1, sheet.cloned());
        self.add(
            layer,
            clip,
            Content::Quads(Batch { run, shading, sheet, has_large_quad: is_large }),
        );
    }

    /// The run that the next text belongs to.
    pub fn add_text(&mut self, layer: Layer, clip: Clip) -> usize {
        if let Some(Content::Text { run }) = self.layers[layer as usize].last_within(clip) {
            return *run;
        }
        let run = self.text_runs;
        self.text_runs += 1;
        self.add(layer, clip, Content::Text { run });
        run
    }

    /// The quads of all layers, from back to front.
    pub fn quads(&self) -> Vec<Quad> {
        self.layers.each_ref().map(|layer| layer.quads.as_slice()).concat()
    }

    /// Where a layer starts within [`quads`](Self::quads).
    pub fn first_quad(&self, layer: Layer) -> u32 {
        self.layers[..layer as usize].iter().map(|below| below.quads.len() as u32).sum()
    }

    pub fn draws(&self, layer: Layer) -> &[Draw] {
        &self.layers[layer as usize].draws
    }
}
