//! Finding a place for each thing.

use super::dice::{Dice, Purpose};
use super::values::Counts;
use super::{FIELD, Game, Kind, LAYER_EDGES, Motion, Thing, VALUES, Vec2};

/// The room first asked for around a thing.
const WIDEST_GAP: f32 = 45.0;
/// In this many steps the gap shrinks to nothing, and the band of depth widens to the whole ground.
const STEPS: u32 = 10;
const TRIES_A_STEP: u32 = 40;
/// Nothing lies this close to the sides.
const MARGIN: f32 = 20.0;
/// A goblin starts this close to a side, so that it has most of the field before it.
const GOBLIN_START: f32 = 120.0;
/// Nothing lies within this many degrees of the swing's limit.
const SPARE_DEGREES: f32 = 4.0;

impl Game {
    /// Fills the field, large things first. Creatures come last, as pigs look for diamonds.
    pub(super) fn lay_out(&mut self, counts: &Counts, mut dice: Dice) {
        let mut kinds: Vec<Kind> = counts.keys().copied().collect();
        kinds.sort_by(|a, b| {
            a.is_creature()
                .cmp(&b.is_creature())
                .then(b.values().radius.total_cmp(&a.values().radius))
        });
        for kind in kinds {
            for _ in 0..counts[&kind] {
                self.place(kind, &mut dice).expect("the tables leave room for every thing");
            }
        }
    }

    /// Adds one of the things that a match's field has lost.
    pub(super) fn refill(&mut self) -> Option<Thing> {
        let (kinds, missing): (Vec<Kind>, Vec<u32>) = VALUES
            .contest
            .field
            .iter()
            .map(|(&kind, count)| (kind, count.saturating_sub(self.count(kind))))
            .unzip();
        if missing.iter().all(|&count| count == 0) {
            return None;
        }
        let mut dice = Dice::new(self.seed, Purpose::Refill { tick: self.ticks });
        self.place(kinds[dice.weighted(&missing)], &mut dice)
    }

    fn count(&self, kind: Kind) -> u32 {
        self.things.iter().filter(|thing| thing.kind == kind).count() as u32
    }

    fn place(&mut self, kind: Kind, dice: &mut Dice) -> Option<Thing> {
        let at = self.find_room(kind, dice)?;
        let heading =
            if kind == Kind::Goblin { (FIELD.x / 2.0 - at.x).signum() } else { dice.sign() };
        let motion = Motion { home: at, velocity: Vec2::new(heading * kind.values().speed, 0.0) };
        let thing = Thing {
            motion: kind.is_creature().then_some(motion),
            ..Thing::new(self.next_id, kind, at)
        };
        self.next_id = self.next_id.wrapping_add(1);
        self.things.push(thing);
        Some(thing)
    }

    fn find_room(&self, kind: Kind, dice: &mut Dice) -> Option<Vec2> {
        let radius = kind.values().radius;
        let ground_low = Vec2::new(MARGIN, LAYER_EDGES[0]) + radius;
        let ground_high = Vec2::new(FIELD.x - MARGIN, LAYER_EDGES[3]) - radius;
        let (wanted_low, wanted_high) = self.wanted_area(kind, dice);
        for step in 0..=STEPS {
            let eased = step as f32 / STEPS as f32;
            // The area stays as it is while a smaller gap may still do.
            let widened = (2.0 * eased - 1.0).max(0.0);
            let low = wanted_low.max(ground_low).lerp(ground_low, widened);
            let high = wanted_high.min(ground_high).lerp(ground_high, widened);
            let clearance = radius + WIDEST_GAP * (1.0 - eased);
            for _ in 0..TRIES_A_STEP {
                let at = Vec2::new(dice.between(low.x, high.x), dice.between(low.y, high.y));
                if self.can_reach(at)
                    && !self.things.iter().any(|other| other.is_within(clearance, at))
                {
                    return Some(at);
                }
            }
        }
        None
    }

    /// The corners of the area where the next of a kind should lie.
    fn wanted_area(&self, kind: Kind, dice: &mut Dice) -> (Vec2, Vec2) {
        let layer = dice.weighted(&kind.values().layers);
        let (top, bottom) = (LAYER_EDGES[layer], LAYER_EDGES[layer + 1]);
        if kind == Kind::Goblin {
            let left = if dice.sign() < 0.0 { 0.0 } else { FIELD.x - GOBLIN_START };
            return (Vec2::new(left, top), Vec2::new(left + GOBLIN_START, bottom));
        }
        // By chance alone a pig would hardly ever meet a diamond, so every second pig gets one in
        // its path.
        let pigs = self.count(Kind::Pig) as usize;
        if kind == Kind::Pig
            && pigs.is_multiple_of(2)
            && let Some(diamond) =
                self.things.iter().filter(|thing| thing.kind == Kind::Diamond).nth(pigs / 2)
        {
            let reach = Vec2::new(kind.values().range.x, diamond.radius());
            return (diamond.at - reach, diamond.at + reach);
        }
        (Vec2::new(0.0, top), Vec2::new(FIELD.x, bottom))
    }

    fn can_reach(&self, point: Vec2) -> bool {
        let slope = libm::tanf((VALUES.hook.swing_limit - SPARE_DEGREES).to_radians());
        self.miners
            .iter()
            .map(|miner| point - miner.hook.pivot)
            .any(|way| way.x.abs() <= way.y * slope)
    }
}
