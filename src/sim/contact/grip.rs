//! Static friction, which a round hands on to the next.
//!
//! If a pair's sideways spring were tied anew in each round, a loaded contact would slip a little
//! each time, and a heap would run flat like honey. So a contact starts each round with the force
//! that it has been bearing.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const NONE: u32 = u32::MAX;
const PIECE: usize = 8192;

/// The friction that one contact bears.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(crate) struct Grip {
    /// The two balls' indices in paint order, the lower first.
    pub balls: [u32; 2],
    /// The speed a tick at which it keeps them from starting to slide.
    pub force: f32,
}

impl Grip {
    pub(super) fn new([one, other]: [u32; 2], force: f32) -> Self {
        Self { balls: [one.min(other), one.max(other)], force }
    }
}

/// Chains the grips of each ball together.
#[derive(Default)]
pub(super) struct GripIndex {
    /// For each ball, the start of its chain.
    first: Vec<AtomicU32>,
    /// For each grip, the next in its chain.
    next: Vec<u32>,
}

impl GripIndex {
    pub fn build<'a>(&'a mut self, grips: &'a [Grip], balls: usize) -> Grips<'a> {
        self.first.clear();
        if !grips.is_empty() {
            self.first.resize_with(balls, || AtomicU32::new(NONE));
        }
        // Threads chain them in any order, which changes nothing as no pair has two.
        let link = |(nth, grip): (usize, &Grip)| {
            let start = self.first.get(grip.balls[0] as usize);
            start.map_or(NONE, |start| start.swap(nth as u32, Relaxed))
        };
        grips.par_iter().enumerate().with_min_len(PIECE).map(link).collect_into_vec(&mut self.next);
        Grips { grips, index: self }
    }
}

/// The grips of the round before.
#[derive(Clone, Copy)]
pub(super) struct Grips<'a> {
    grips: &'a [Grip],
    index: &'a GripIndex,
}

impl Grips<'_> {
    #[inline]
    pub fn force_between(&self, balls: [u32; 2]) -> f32 {
        let [lower, higher] = Grip::new(balls, 0.0).balls;
        let mut nth = self.index.first.get(lower as usize).map_or(NONE, |nth| nth.load(Relaxed));
        while let Some(grip) = self.grips.get(nth as usize) {
            if grip.balls[1] == higher {
                return grip.force;
            }
            nth = self.index.next[nth as usize];
        }
        0.0
    }
}
