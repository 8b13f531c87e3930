//! Emitters: groups that give their balls over time, and may then take their own back.

use super::balls::{Ball, EmitterMark};
use super::spawn::Source;
use super::{Group, World};

impl World {
    pub(super) fn run_emitters(&mut self) {
        let setup = self.setup.clone();
        for (index, emitter) in setup.emitters.iter().enumerate() {
            self.run_emitter(index, emitter);
        }
    }

    fn run_emitter(&mut self, index: usize, emitter: &Group) {
        let rate = f64::from(emitter.rate.unwrap_or(0.0));
        let due_by = |tick: f64| (tick * rate).floor();
        let tick = self.state.ticks as f64;
        let due = (due_by(tick + 1.0) - due_by(tick)) as usize;
        let (given, count) = (self.state.emitted[index], emitter.count as u64);
        let left = count.saturating_sub(given) as usize;
        if due == 0 || count == 0 || left == 0 && !emitter.recycle {
            return;
        }

        let source = Source::new(emitter, self.size(), self.state.growth);
        let turn = (given % count) as f32 / count as f32;
        let placed = if left > 0 {
            let balls = self.free_balls(&source, due.min(left), turn);
            self.give(index, &balls)
        } else {
            let oldest = self.oldest_balls(index, due);
            let balls = self.free_balls(&source, oldest.len(), turn);
            for (&place, &ball) in oldest.iter().zip(&balls) {
                self.state.balls.replace(place, ball);
                self.state.recycle_from[index] = place as u32 + 1;
            }
            self.renew_roster();
            balls.len()
        };
        self.state.emitted[index] = given.saturating_add(placed as u64);
    }

    /// Adds as many of `balls` as there is room for, as an emitter's own. Returns how many.
    fn give(&mut self, emitter: usize, balls: &[Ball]) -> usize {
        let (had, added) = (self.len(), self.add(balls));
        let marks = &mut self.state.balls.emitter;
        marks.resize(had, EmitterMark::NONE);
        marks.resize(had + added, EmitterMark::of(emitter));
        self.state.recycle_from[emitter] = 0;
        added
    }

    /// The places of up to `count` of an emitter's own balls, those that it gave longest ago first.
    fn oldest_balls(&self, emitter: usize, count: usize) -> Vec<usize> {
        let marks = &self.state.balls.emitter;
        let from = marks.len().min(self.state.recycle_from[emitter] as usize);
        let in_turn = (from..marks.len()).chain(0..from);
        in_turn.filter(|&place| marks[place] == EmitterMark::of(emitter)).take(count).collect()
    }
}
