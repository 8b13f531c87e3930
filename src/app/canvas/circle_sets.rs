//! Which circles on the GPU belong to which set.

use crate::render::ink::trails::{Scratch, Trails};
use crate::render::{CircleRenderer, DrawStats};
use std::sync::{Arc, Weak};

/// The identity of a set of circles from frame to frame, so that only its changes are sent.
/// Dropping it frees its circles on the GPU.
#[derive(Debug, Default)]
pub struct CircleSet {
    identity: Arc<()>,
    /// The simulated seconds in which the trail behind each circle fades out. At 0 there is none.
    pub trail_seconds: f32,
}

impl CircleSet {
    /// A set that has no circles yet.
    pub fn new() -> Self {
        Self::default()
    }
}

enum Owner {
    /// The frame's nth set that was drawn without a [`CircleSet`].
    Unnamed(usize),
    Named(Weak<()>),
}

pub(in crate::app) struct Slot {
    owner: Owner,
    pub renderer: CircleRenderer,
    pub is_drawn: bool,
    /// Where the circles are drawn first, if they are turned or leave trails.
    pub scratch: Option<Scratch>,
    /// With the simulated time that they were last drawn at.
    pub trails: Option<(Trails, f64)>,
}

impl Slot {
    fn new(owner: Owner, renderer: CircleRenderer) -> Self {
        Self { owner, renderer, is_drawn: false, scratch: None, trails: None }
    }
}

pub(in crate::app) struct CircleSets {
    /// The first always exists, and the others share its pipelines.
    pub slots: Vec<Slot>,
    unnamed_so_far: usize,
}

impl CircleSets {
    pub fn new(renderer: CircleRenderer) -> Self {
        Self { slots: vec![Slot::new(Owner::Unnamed(0), renderer)], unnamed_so_far: 0 }
    }

    pub fn begin_frame(&mut self) {
        let is_dropped =
            |slot: &Slot| matches!(&slot.owner, Owner::Named(it) if it.strong_count() == 0);
        self.slots.retain(|slot| !is_dropped(slot));
        self.slots.iter_mut().for_each(|slot| slot.is_drawn = false);
        self.unnamed_so_far = 0;
    }

    pub fn find(&self, set: &CircleSet) -> Option<usize> {
        let address = Arc::as_ptr(&set.identity);
        let is_its =
            |slot: &Slot| matches!(&slot.owner, Owner::Named(it) if it.as_ptr() == address);
        self.slots.iter().position(is_its)
    }

    pub fn named(&mut self, device: &wgpu::Device, set: &CircleSet) -> usize {
        self.find(set)
            .unwrap_or_else(|| self.add(device, Owner::Named(Arc::downgrade(&set.identity))))
    }

    pub fn next_unnamed(&mut self, device: &wgpu::Device) -> usize {
        let nth = self.unnamed_so_far;
        self.unnamed_so_far += 1;
        let is_nth = |slot: &Slot| matches!(slot.owner, Owner::Unnamed(it) if it == nth);
        let found = self.slots.iter().position(is_nth);
        found.unwrap_or_else(|| self.add(device, Owner::Unnamed(nth)))
    }

    fn add(&mut self, device: &wgpu::Device, owner: Owner) -> usize {
        self.slots.push(Slot::new(owner, self.slots[0].renderer.sibling(device)));
        self.slots.len() - 1
    }

    /// The counts of all sets in the frame, and the method of the largest.
    pub fn stats(&self) -> DrawStats {
        let each = || self.slots.iter().filter(|it| it.is_drawn).map(|it| it.renderer.stats());
        DrawStats {
            circles: each().map(|stats| stats.circles).sum(),
            drawn: each().map(|stats| stats.drawn).sum(),
            uploaded_bytes: each().map(|stats| stats.uploaded_bytes).sum(),
            ..each().max_by_key(|stats| stats.circles).unwrap_or_default()
        }
    }
}
