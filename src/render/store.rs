//! Where the renderer keeps its circles, and which ticks it holds.
//!
//! A software adapter's memory is the CPU's own. There the circles are kept in plain vectors, from
//! which the CPU's threads can paint any view, and go into pages only for a frame that needs quads.

use super::pages::{ITEM_BYTES, Pages};
use super::programs::Programs;
use super::source::{Appearance, Moment};
use super::staging::CHUNK_LEN;
use super::style::SceneUniform;
use super::{Circles, RenderError};
use glam::{DVec2, Vec2};
use rayon::prelude::*;

/// What an update replaces besides the positions.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub appearances: bool,
    /// Whether the positions that are held become the earlier ones.
    pub new_tick: bool,
}

#[derive(Default)]
struct Memory {
    positions: Vec<Vec2>,
    earlier: Vec<Vec2>,
    appearances: Vec<Appearance>,
}

pub(super) struct Store {
    pub pages: Pages,
    /// If this is here, the pages are at best a copy of it.
    memory: Option<Memory>,
    pub origin: DVec2,
    moment: Option<Moment>,
    /// The ticks from the earlier positions to the latest, if there are earlier ones.
    ticks_apart: Option<u64>,
    /// Whether the pages show what `memory` holds, at the present moment.
    pages_are_current: bool,
}

/// Makes `items` hold `len` values from `read`.
fn refill<T: Clone + Default + Send>(
    items: &mut Vec<T>,
    len: usize,
    read: impl Fn(usize, &mut [T]) + Sync,
) -> Result<(), RenderError> {
    items.truncate(len);
    if items.capacity() / 4 > len {
        items.shrink_to_fit();
    }
    crate::refusable::refusable(|| items.try_reserve(len - items.len()))
        .map_err(|_| RenderError::OutOfMemory(len))?;
    if len <= CHUNK_LEN {
        items.resize(len, T::default());
        read(0, items);
    } else {
        items.par_extend(rayon::iter::repeat_n(T::default(), len - items.len()));
        items
            .par_chunks_mut(CHUNK_LEN)
            .enumerate()
            .for_each(|(nth, out)| read(nth * CHUNK_LEN, out));
    }
    Ok(())
}

impl Memory {
    fn take(&mut self, circles: &Circles, change: Change) -> Result<(), RenderError> {
        if change.new_tick {
            std::mem::swap(&mut self.positions, &mut self.earlier);
        }
        let len = circles.len();
        refill(&mut self.positions, len, |first, out| circles.read_positions(first, out))?;
        if change.appearances {
            refill(&mut self.appearances, len, |first, out| circles.read_appearances(first, out))?;
        }
        Ok(())
    }

    fn circles(&self, glide: Option<Glide>) -> Circles<'_> {
        let latest = Circles::from_streams(&self.positions, &self.appearances);
        glide.map_or(latest, |it| latest.blended(&self.earlier, it.progress, it.longest_step))
    }
}

/// How to go from the earlier positions to the latest.
#[derive(Clone, Copy)]
struct Glide {
    progress: f32,
    longest_step: f32,
}

impl Store {
    pub fn new(device: &wgpu::Device, programs: &Programs) -> Self {
        Self {
            pages: Pages::new(device, programs),
            memory: None,
            origin: DVec2::ZERO,
            moment: None,
            ticks_apart: None,
            pages_are_current: false,
        }
    }

    pub fn len(&self) -> usize {
        self.memory.as_ref().map_or_else(|| self.pages.len(), |memory| memory.positions.len())
    }

    pub fn clear(&mut self) {
        self.pages.clear();
        self.leave_memory();
    }

    /// Keeps only the pages, for the caller to fill.
    pub fn leave_memory(&mut self) {
        (self.memory, self.moment, self.ticks_apart) = (None, None, None);
    }

    /// Takes in an update, into memory or into pages. Returns the bytes that it took.
    pub fn take(
        &mut self,
        gpu: (&wgpu::Device, &wgpu::Queue),
        programs: &Programs,
        circles: &Circles,
        only_moved: bool,
        in_memory: bool,
    ) -> Result<usize, RenderError> {
        let same_set = circles.len() == self.len() && in_memory == self.memory.is_some();
        let new_tick = self.follow_ticks(circles.moment, same_set && circles.origin == self.origin);
        let change = Change { appearances: !(only_moved && same_set), new_tick };
        self.origin = circles.origin;
        if in_memory {
            self.pages_are_current = false;
            self.memory.get_or_insert_default().take(circles, change)?;
        } else {
            self.memory = None;
            self.pages.resize(gpu.0, gpu.1, programs, circles.len());
            self.pages.stage(gpu.0, programs, circles, change)?;
        }
        let streams = if change.appearances { 2 } else { 1 };
        Ok(circles.len().saturating_mul(streams * ITEM_BYTES))
    }

    /// Notes the moment of an update, and returns whether the held positions become the earlier.
    fn follow_ticks(&mut self, moment: Option<Moment>, can_blend: bool) -> bool {
        let ticks_passed = match (self.moment, moment) {
            (_, None) => None,
            (None, Some(_)) => Some(1),
            (Some(held), Some(given)) => given.tick.checked_sub(held.tick),
        };
        let ticks_passed = ticks_passed.filter(|_| can_blend);
        self.moment = moment;
        // The same tick, sent again after an edit, still comes from the same earlier one.
        if ticks_passed != Some(0) {
            self.ticks_apart = ticks_passed;
        }
        ticks_passed.is_some_and(|ticks| ticks > 0)
    }

    pub fn set_progress(&mut self, progress: f32) {
        if let Some(moment) = &mut self.moment {
            moment.progress = progress;
            self.pages_are_current = false;
        }
    }

    /// Where several ticks lie between the two positions, the moment is within the last of them.
    fn glide(&self) -> Option<Glide> {
        let (moment, ticks) = (self.moment?, self.ticks_apart? as f32);
        let progress = (ticks - 1.0 + moment.progress) / ticks;
        Some(Glide { progress, longest_step: moment.longest_step * ticks })
    }

    /// Tells the shaders how to blend the pages' two sets of positions.
    pub fn blend_in(&self, scene: &mut SceneUniform) {
        if let Some(glide) = self.glide().filter(|_| self.memory.is_none()) {
            (scene.progress, scene.longest_step) = (glide.progress, glide.longest_step);
        }
    }

    /// The circles at the present moment, if the CPU can read them.
    pub fn in_memory(&self) -> Option<Circles<'_>> {
        Some(self.memory.as_ref()?.circles(self.glide()))
    }

    /// Brings the pages up to date with memory.
    pub fn fill_pages(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        programs: &Programs,
    ) -> Result<(), RenderError> {
        let Some(memory) = self.memory.as_ref().filter(|_| !self.pages_are_current) else {
            return Ok(());
        };
        let circles = memory.circles(self.glide());
        self.pages_are_current = true;
        self.pages.resize(device, queue, programs, circles.len());
        self.pages.stage(device, programs, &circles, Change { appearances: true, new_tick: false })
    }
}
