//! What is shown over a game in play: money, clock and item bar.

use ballstorm::egui::{Rect, pos2, vec2};
use ballstorm::{Color, Vec2};

use super::art::Piece;
use super::form::{Form, Text, area};
use super::palette::{
    ALARM, CREAM, DARK_WOOD, FROST, GOLD, GREEN, INK, LIGHT_WOOD, RED, SHIRTS, WOOD, faded,
};
use super::wording::{self, dollars};
use crate::rules::{FIELD, Game, Item, ItemBar, Miner, TICKS_PER_SECOND, VALUES};

pub const PAUSE_BUTTON: Rect = area(1222.0, 16.0, 46.0, 46.0);
pub const LEAVE_BUTTON: Rect = area(1190.0, 70.0, 82.0, 32.0);
pub const FINISH_BUTTON: Rect = area(892.0, 18.0, 184.0, 42.0);
pub const UNDER_CLOCK: Vec2 = Vec2::new(1166.0, 122.0);
const CLOCK: Rect = area(1090.0, 12.0, 124.0, 54.0);
const MATCH_CLOCK: Rect = area(1156.0, 10.0, 116.0, 54.0);
const PURSE: Rect = area(14.0, 12.0, 262.0, 88.0);
const CORNER: f32 = 14.0;
const SLOT_GAP: f32 = 5.0;

/// Where an item bar is, and which items it has room for.
#[derive(Clone, Copy)]
pub struct Bar {
    first_slot: Rect,
    items: &'static [Item],
}

impl Bar {
    pub const OF_LEVEL: Self =
        Self { first_slot: area(290.0, 12.0, 62.0, 62.0), items: &Item::ALL };

    /// Under a miner's name plate. A match has no time capsules.
    pub fn of_match(miner: &Miner) -> Self {
        let plate = name_plate(miner);
        let items = &[Item::Dynamite, Item::Potion, Item::Snowflake];
        Self { first_slot: area(plate.left(), plate.bottom() + SLOT_GAP, 50.0, 50.0), items }
    }

    pub fn slots(self) -> impl Iterator<Item = (Item, Rect)> {
        let step = vec2(self.first_slot.width() + SLOT_GAP, 0.0);
        let slot = move |(index, &item)| (item, self.first_slot.translate(step * index as f32));
        self.items.iter().enumerate().map(slot)
    }

    /// The item `steps` to the right of `item`, going round.
    pub fn beside(self, item: Item, steps: isize) -> Item {
        self.items[(item as isize + steps).rem_euclid(self.items.len() as isize) as usize]
    }

    pub fn show(self, form: &Form, items: &ItemBar, chosen: Option<Item>) {
        const SPENT: Color = Color::rgba(170, 150, 140, 110);
        for (item, slot) in self.slots() {
            let is_chosen = chosen == Some(item);
            form.plate(slot, 11.0, if is_chosen { GOLD } else { WOOD });
            let inside = slot.shrink(6.0);
            form.fill(inside, 6.0, if is_chosen { WOOD } else { DARK_WOOD });
            let held = items[item];
            let tint = if held.count > 0 { Color::WHITE } else { SPENT };
            form.tinted_icon(wording::icon(item), slot.center(), slot.width() / 88.0, tint);
            if held.cooldown > 0 {
                let top = inside.bottom() - inside.height() * items.cooling(item);
                form.fill(inside.with_min_y(top), 6.0, faded(INK, 0.7));
                let seconds = held.cooldown.div_ceil(TICKS_PER_SECOND);
                form.text(seconds, slot.center(), Text::outlined(22.0, FROST));
            }
            if held.count > 0 {
                form.text(held.count, slot.max - vec2(12.0, 14.0), Text::outlined(19.0, CREAM));
            }
        }
    }
}

/// The money, and how far it has come toward the level's goal.
pub fn purse(form: &Form, level: u32, money: u32, goal: u32) {
    form.plate(PURSE, CORNER, DARK_WOOD);
    let line = PURSE.top() + 28.0;
    form.icon(Piece::Coin, pos2(PURSE.left() + 29.0, line), 0.9);
    let sum = Text::plain(28.0, GOLD).left().within(122.0);
    form.text(dollars(money), [PURSE.left() + 52.0, line - 1.0], sum);
    let small = Text::plain(18.0, LIGHT_WOOD).right().within(70.0);
    form.text(wording::level(level, form.language), [PURSE.right() - 14.0, line], small);

    let track = area(PURSE.left() + 12.0, PURSE.top() + 51.0, PURSE.width() - 24.0, 26.0);
    form.fill(track, 8.0, INK);
    let share = (money as f32 / goal as f32).min(1.0);
    let color = if money >= goal { GREEN } else { GOLD };
    let full = track.shrink(2.0);
    form.fill(full.with_max_x(full.left() + full.width() * share), 6.0, faded(color, 0.8));
    let words = format!("{} {}", form.say("目标", "Goal"), dollars(goal));
    form.text(words, track.center() - vec2(0.0, 1.0), Text::outlined(17.0, CREAM));
}

pub fn clock(form: &Form, game: &Game) {
    // In a match the right miner stands where a level has its clock, and there is no pause.
    let plate = if game.goal().is_some() { CLOCK } else { MATCH_CLOCK };
    let is_late = game.seconds_left() <= VALUES.countdown_seconds;
    let is_flashing = is_late && game.ticks_left % TICKS_PER_SECOND > TICKS_PER_SECOND / 2;
    form.plate(plate, CORNER, if is_flashing { RED } else { DARK_WOOD });
    form.icon(Piece::Clock, plate.left_center() + vec2(29.0, -1.0), 0.95);
    let color = if is_late && !is_flashing { ALARM } else { CREAM };
    let place = plate.right_center() - vec2(40.0, 1.0);
    form.text(game.seconds_left(), place, Text::plain(32.0, color).within(50.0));
}

/// Offers to end a level whose goal is reached.
pub fn finish_button(form: &Form) {
    form.plate(FINISH_BUTTON, CORNER, GREEN);
    let words = form.say("提前过关 (Enter)", "Finish (Enter)");
    form.text(words, FINISH_BUTTON.center(), Text::plain(19.0, INK));
}

fn name_plate(miner: &Miner) -> Rect {
    area(miner.hook.pivot.x - 204.0, 10.0, 160.0, 62.0)
}

/// A player's name and money, beside their miner.
pub fn rival(form: &Form, seat: usize, miner: &Miner, name: &str, is_own: bool) {
    let plate = name_plate(miner);
    form.plate(plate, CORNER, if is_own { GOLD } else { DARK_WOOD });
    form.fill(plate.shrink(5.0), CORNER - 4.0, DARK_WOOD);
    let name_style = Text::plain(17.0, SHIRTS[seat]).within(plate.width() - 18.0);
    form.text(name, plate.center() - vec2(0.0, 14.0), name_style);
    form.text(dollars(miner.money), plate.center() + vec2(0.0, 10.0), Text::plain(25.0, GOLD));
}

/// A match has this in place of the pause button.
pub fn leave_button(form: &Form) {
    form.plate(LEAVE_BUTTON, 10.0, LIGHT_WOOD);
    form.text(form.say("菜单", "Menu"), LEAVE_BUTTON.center(), Text::plain(16.0, INK));
}

/// Large words across the field.
pub fn banner(form: &Form, words: &str) {
    form.text(words, FIELD / 2.0, Text::outlined(56.0, GOLD));
}
