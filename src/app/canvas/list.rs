//! A frame's drawing in call order, merged into as few draws as that order allows.

use crate::render::ink::{Quad, Sheet};
use glam::UVec2;
use std::ops::Range;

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
    /// Counted within the layer.
    Quads {
        run: Range<u32>,
        sheet: Option<Sheet>,
    },
    Circles {
        set: usize,
    },
    Text {
        run: usize,
    },
    #[cfg(feature = "widgets")]
    Widgets,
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

    /// `needed` is the sheet that the quad is cut from, if any.
    pub fn add_quad(&mut self, layer: Layer, clip: Clip, quad: Quad, needed: Option<&Sheet>) {
        let sequence = &mut self.layers[layer as usize];
        let index = sequence.quads.len() as u32;
        sequence.quads.push(quad);
        if let Some(Content::Quads { run, sheet }) = sequence.last_within(clip)
            && needed.is_none_or(|needed| sheet.get_or_insert_with(|| needed.clone()) == needed)
        {
            run.end += 1;
        } else {
            self.add(layer, clip, Content::Quads { run: index..index + 1, sheet: needed.cloned() });
        }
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
