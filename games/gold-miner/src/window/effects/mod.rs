//! What is seen when something happens. None of it acts on the rules.

mod grains;

use std::f32::consts::TAU;

use ballstorm::app::Canvas;
use ballstorm::{Color, Vec2};

use super::art::{Art, Piece};
use super::form::{Form, Text};
use super::palette::{self, faded};
use super::wording::dollars;
use crate::rules::{Event, Game, Item, Kind, Thing, VALUES};
use grains::{Burst, Grains};

/// A blast swells until the first of these ticks, lingers until the second, and is gone by the third.
const BLAST_TICKS: [f32; 3] = [8.0, 22.0, 48.0];
/// The fireball's radius in its sheet.
const FIREBALL_RADIUS: f32 = 92.0;
const SMOKE_PUFFS: u8 = 5;
const SHAKE_TICKS: f32 = 16.0;
const SHAKE_REACH: f32 = 5.0;
const SPARKLE_TICKS: f32 = 30.0;
const LABEL_TICKS: f32 = 70.0;
const LABEL_RISE: f32 = 34.0;
/// A sale of less than this raises no dust.
const LEAST_DUSTY_SALE: u32 = 50;

enum Look {
    Blast { radius: f32 },
    Sparkle,
    Label { text: String, color: Color },
}

struct Effect {
    look: Look,
    at: Vec2,
    age: f32,
}

impl Effect {
    fn lifetime(&self) -> f32 {
        match self.look {
            Look::Blast { .. } => BLAST_TICKS[2],
            Look::Sparkle => SPARKLE_TICKS,
            Look::Label { .. } => LABEL_TICKS,
        }
    }
}

#[derive(Default)]
pub struct Effects {
    list: Vec<Effect>,
    pub grains: Grains,
}

impl Effects {
    /// Starts whatever shows `event`.
    pub fn show(&mut self, event: Event, game: &Game) {
        // Just above a miner's winch.
        let by_winch = |seat: usize| game.miners[seat].hook.pivot - Vec2::Y * 20.0;
        match event {
            Event::Sold { seat, thing } => {
                let is_rich = thing.worth() >= LEAST_DUSTY_SALE;
                if is_rich {
                    self.grains.burst(&Burst::gold_dust(thing.worth()), by_winch(seat), &[]);
                }
                let color = if is_rich { palette::GREEN } else { palette::CREAM };
                let text = format!("+{}", dollars(thing.worth()));
                self.add(Look::Label { text, color }, by_winch(seat) - Vec2::new(14.0, 24.0));
            }
            Event::Blast { at } => {
                self.add(Look::Blast { radius: VALUES.blast_radius }, at);
                self.grains.blast(at, &game.things);
            }
            Event::Used { seat, item: Item::Dynamite } => {
                let radius = VALUES.blast_radius / 2.0;
                self.add(Look::Blast { radius }, game.miners[seat].hook.tip());
            }
            Event::Used { item: Item::Capsule, .. } => {
                let text = format!("+{}", Item::Capsule.values().seconds);
                self.add(Look::Label { text, color: palette::FROST }, super::hud::UNDER_CLOCK);
            }
            Event::Destroyed { thing } | Event::Eaten { thing } => {
                let crumbs = Burst::crumbs(crumb_colors(&thing), thing.radius());
                self.grains.burst(&crumbs, thing.at, &game.things);
            }
            Event::PickedUp { at } | Event::Appeared { thing: Thing { at, .. } } => {
                self.add(Look::Sparkle, at);
            }
            _ => {}
        }
    }

    fn add(&mut self, look: Look, at: Vec2) {
        self.list.push(Effect { look, at, age: 0.0 });
    }

    pub fn tick(&mut self) {
        self.grains.tick();
        self.list.retain_mut(|effect| {
            effect.age += 1.0;
            effect.age < effect.lifetime()
        });
    }

    /// How far the newest blast has knocked the picture aside.
    pub fn shake(&self) -> Vec2 {
        let newest = self.list.iter().rfind(|effect| matches!(effect.look, Look::Blast { .. }));
        let age = newest.map_or(SHAKE_TICKS, |blast| blast.age.min(SHAKE_TICKS));
        Vec2::from_angle(2.4 * age) * SHAKE_REACH * (1.0 - age / SHAKE_TICKS)
    }

    pub fn paint(&self, canvas: &mut Canvas, art: &Art) {
        for effect in &self.list {
            match effect.look {
                Look::Blast { radius } => paint_blast(canvas, art, effect, radius),
                Look::Sparkle => paint_sparkle(canvas, art, effect),
                Look::Label { .. } => {}
            }
        }
        self.grains.paint(canvas);
    }

    pub fn show_labels(&self, form: &Form) {
        for Effect { look, at, age } in &self.list {
            let Look::Label { text, color } = look else { continue };
            let left = 1.0 - age / LABEL_TICKS;
            let place = at - Vec2::Y * LABEL_RISE * (1.0 - left.powi(3));
            form.text(text, place, Text::outlined(30.0, faded(*color, (5.0 * left).min(1.0))));
        }
    }
}

fn crumb_colors(thing: &Thing) -> &'static [Color] {
    const STONE: Color = Color::rgb(0x80, 0x75, 0x6e);
    match thing.kind {
        Kind::SmallGold | Kind::MediumGold | Kind::LargeGold => {
            &[palette::GOLD, palette::DARK_GOLD]
        }
        Kind::SmallRock | Kind::LargeRock => &[STONE, palette::SILVER],
        Kind::Diamond => &[palette::FROST, Color::WHITE],
        Kind::Tnt => &[palette::RED, palette::ALARM],
        Kind::Pig | Kind::Bat | Kind::Goblin => &[palette::CREAM, palette::LIGHT_WOOD],
    }
}

fn paint_blast(canvas: &mut Canvas, art: &Art, &Effect { at, age, .. }: &Effect, radius: f32) {
    let [swollen, lingered, gone] = BLAST_TICKS;
    let size = radius / FIREBALL_RADIUS * (1.0 - (1.0 - (age + 1.0) / swollen).max(0.0).powi(2));
    let fading = ((age - lingered) / (gone - lingered)).max(0.0);
    let spin = at.x + 0.01 * age;

    for puff in (0..SMOKE_PUFFS).filter(|_| age > lingered) {
        let outward = Vec2::from_angle(spin + TAU * f32::from(puff) / f32::from(SMOKE_PUFFS));
        let place = at + outward * radius * (0.3 + 0.4 * fading) - Vec2::Y * 30.0 * fading;
        let smoke = art.scaled(Piece::Smoke, place, size * (1.1 - 0.5 * fading));
        canvas.sprite(smoke.tinted(faded(Color::WHITE, 1.0 - fading * fading)));
    }
    let fireball = art.scaled(Piece::Fireball, at, size * (1.0 - fading * fading)).turned(spin);
    canvas.sprite(fireball.tinted(faded(Color::WHITE, 1.0 - fading)));
}

fn paint_sparkle(canvas: &mut Canvas, art: &Art, &Effect { at, age, .. }: &Effect) {
    const STARS: u8 = 6;
    const REACH: f32 = 50.0;
    let progress = age / SPARKLE_TICKS;
    for star in 0..STARS {
        let outward = Vec2::from_angle(TAU * f32::from(star) / f32::from(STARS) + progress);
        let place = at + outward * REACH * progress.sqrt();
        canvas.sprite(art.scaled(Piece::Glint, place, 1.0 - progress));
    }
}
