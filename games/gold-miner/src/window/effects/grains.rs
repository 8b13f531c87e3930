//! Clouds of colliding grains. Each is a small world of Ballstorm's physics.

use ballstorm::app::Canvas;
use ballstorm::render::{Style, Update};
use ballstorm::sim::{Group, MAX_BALLS, Paint, Pegs, Setup, SimError, Span, Start, World};
use ballstorm::{Circle, Color, Vec2};
use rand::random_range as random;
use rand::seq::IndexedRandom;

use crate::rules::{FIELD, SURFACE_Y, Thing};
use crate::window::palette::{CREAM, DARK_GOLD, DARK_WOOD, GOLD, LIGHT_WOOD, WOOD};

const GRAVITY: f32 = 0.22;
/// With more grains than this in the air, nobody misses half of a new blast's.
const CROWDED: usize = 3500;
/// Grains shrink to nothing over their last ticks.
const SHRINK_TICKS: f32 = 30.0;
/// The turn from one seed of a sunflower to the next, which packs a disc evenly.
const GOLDEN_ANGLE: f32 = 2.399_963;
/// A disc's radius over that of its grains, for each square root of their count. None then touch.
const SPREAD: f32 = 1.28;

/// How a cloud is thrown.
pub struct Burst {
    count: usize,
    colors: &'static [Color],
    largest_radius: f32,
    /// The speed of the outermost grains away from the middle.
    speed: f32,
    /// Upward speed that all grains share.
    lift: f32,
    /// The height that they come to rest on.
    floor: f32,
    ticks: u32,
}

impl Burst {
    const BLAST: Self = Self {
        count: 2000,
        colors: &[DARK_WOOD, DARK_WOOD, WOOD, LIGHT_WOOD, DARK_GOLD, Color::rgb(0xf0, 0x58, 0x20)],
        largest_radius: 1.8,
        speed: 6.5,
        lift: 2.5,
        floor: FIELD.y,
        ticks: 75,
    };

    /// What is left of a destroyed thing.
    pub fn crumbs(colors: &'static [Color], radius: f32) -> Self {
        Self {
            count: (4.0 * radius) as usize,
            colors,
            largest_radius: 2.6,
            speed: 3.0,
            ..Self::BLAST
        }
    }

    /// A shower that grows with the sale, and settles on the grass.
    pub fn gold_dust(worth: u32) -> Self {
        Self {
            count: worth as usize,
            colors: &[GOLD, GOLD, DARK_GOLD, CREAM],
            largest_radius: 1.7,
            speed: 2.6,
            lift: 4.0,
            floor: SURFACE_Y,
            ticks: 110,
        }
    }

    fn start(&self, middle: Vec2) -> Start {
        let reach = SPREAD * self.largest_radius * (self.count as f32).sqrt();
        let inside = |place: &Vec2| place.cmpgt(Vec2::ZERO).all() && place.cmplt(self.room()).all();
        let seed = |index: usize| {
            let share = ((index as f32 + 0.5) / self.count as f32).sqrt();
            middle + Vec2::from_angle(index as f32 * GOLDEN_ANGLE) * share * reach
        };
        let places: Vec<Vec2> = (0..self.count).map(seed).filter(inside).collect();
        let throw = |place: &Vec2| {
            let outward = (place - middle) / reach;
            // Some directions are faster, which tears the disc into jets.
            let jet = 1.0 + 0.3 * (7.0 * outward.to_angle() + middle.x).sin();
            outward * self.speed * jet * random(0.6..1.2) - Vec2::Y * self.lift
        };
        let velocities: Vec<Vec2> = places.iter().map(throw).collect();
        let color = |_| *self.colors.choose(&mut rand::rng()).unwrap_or(&GOLD);
        Start {
            x: places.iter().map(|place| place.x).collect(),
            y: places.iter().map(|place| place.y).collect(),
            vx: Some(velocities.iter().map(|velocity| velocity.x).collect()),
            vy: Some(velocities.iter().map(|velocity| velocity.y).collect()),
            radius: Some(places.iter().map(|_| self.largest_radius * random(0.6..1.0)).collect()),
            color: Some(places.iter().map(color).collect()),
        }
    }

    fn room(&self) -> Vec2 {
        FIELD.with_y(self.floor)
    }
}

struct Cloud {
    world: World,
    ticks_left: u32,
}

/// All the grains in the air.
#[derive(Default)]
pub struct Grains(Vec<Cloud>);

impl Grains {
    /// Throws a cloud, which bounces off the things that lie still.
    pub fn burst(&mut self, burst: &Burst, middle: Vec2, things: &[Thing]) {
        let (setup, start) = (setup(burst.room(), things), burst.start(middle));
        self.add(World::with_start(setup, rand::random(), Some(start), MAX_BALLS), burst.ticks);
    }

    pub fn blast(&mut self, middle: Vec2, things: &[Thing]) {
        let count = Burst::BLAST.count / if self.len() > CROWDED { 2 } else { 1 };
        self.burst(&Burst { count, ..Burst::BLAST }, middle, things);
    }

    /// Pours balls of every colour from the sky.
    pub fn storm(&mut self, things: &[Thing], ticks: u32) {
        const RAINBOW_STOPS: u16 = 12;
        let hue = |stop: u16| 360.0 * f32::from(stop) / f32::from(RAINBOW_STOPS);
        let hail = Group {
            count: 2400,
            rate: Some(8.0),
            radius: Span::new(3.0, 6.0),
            x: Some(Span::new(10.0, FIELD.x - 10.0)),
            y: Some(Span::new(6.0, 12.0)),
            vx: Some(Span::new(-1.0, 1.0)),
            vy: Some(Span::new(1.0, 3.0)),
            colors: (0..RAINBOW_STOPS).map(|stop| Color::hsv(hue(stop), 0.65, 1.0)).collect(),
            paint: Paint::Across,
            ..Group::default()
        };
        let setup = Setup { emitters: vec![hail], restitution: 0.7, ..setup(FIELD, things) };
        self.add(World::new(setup, rand::random()), ticks);
    }

    fn add(&mut self, world: Result<World, SimError>, ticks_left: u32) {
        // A burst outside the field has no grains, and the game goes on without it.
        self.0.extend(world.map(|world| Cloud { world, ticks_left }));
    }

    pub fn tick(&mut self) {
        for cloud in &mut self.0 {
            cloud.world.tick();
            cloud.ticks_left -= 1;
        }
        self.0.retain(|cloud| cloud.ticks_left > 0);
    }

    fn len(&self) -> usize {
        self.0.iter().map(|cloud| cloud.world.len()).sum()
    }

    pub fn paint(&self, canvas: &mut Canvas) {
        let mut circles = Vec::with_capacity(self.len());
        for cloud in &self.0 {
            let (grains, size) = (cloud.world.balls(), cloud.ticks_left as f32 / SHRINK_TICKS);
            circles.extend((0..grains.len()).map(|index| {
                let radius = grains.radius[index] * size.min(1.0);
                Circle::new(grains.x[index], grains.y[index], radius, grains.color[index])
            }));
        }
        if !circles.is_empty() {
            canvas.circles(&Style::FLAT, Update::Replaced((&circles).into()));
        }
    }
}

fn setup(room: Vec2, things: &[Thing]) -> Setup {
    let is_in_the_way = |thing: &&Thing| !thing.kind.is_creature() && thing.at.y < room.y;
    let peg = |thing: &Thing| Pegs {
        at: thing.at,
        radius: thing.radius(),
        columns: 1,
        rows: 1,
        step: Vec2::ZERO,
        stagger: false,
    };
    Setup {
        world: Some(room),
        grow: false,
        lighten: false,
        ceiling: false,
        collide: true,
        gravity: GRAVITY,
        restitution: 0.4,
        pegs: things.iter().filter(is_in_the_way).map(peg).collect(),
        ..Setup::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Kind;

    #[test]
    fn a_blast_throws_thousands_of_grains_that_miss_a_rock_and_vanish() {
        let rock = Thing::new(0, Kind::LargeRock, Vec2::new(640.0, 560.0));
        let mut grains = Grains::default();
        grains.blast(Vec2::new(640.0, 400.0), &[rock]);
        assert_eq!(grains.len(), 2000);
        for _ in 1..Burst::BLAST.ticks {
            grains.tick();
            let all = grains.0[0].world.balls();
            let distance = |index: usize| rock.at.distance(Vec2::new(all.x[index], all.y[index]));
            assert!((0..all.len()).all(|index| distance(index) > 0.9 * rock.radius()));
        }
        grains.tick();
        assert_eq!(grains.len(), 0);
    }
}
