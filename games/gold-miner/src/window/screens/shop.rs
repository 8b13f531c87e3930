//! The shop between levels.

use ballstorm::Color;
use ballstorm::app::{Canvas, Language};
use ballstorm::egui::{Rect, pos2, vec2};

use super::menu::Menu;
use super::{Next, Screen, go, resume};
use crate::rules::{BuyError, Item, Offer, Shop, Stage};
use crate::store::Save;
use crate::window::art::{Art, Piece};
use crate::window::form::{Form, Text, area, columns};
use crate::window::hud::{self, Bar};
use crate::window::palette::{ALARM, CREAM, DARK_WOOD, GOLD, INK, LIGHT_WOOD, faded};
use crate::window::session::Session;
use crate::window::sound::Sound;
use crate::window::wording::{self, dollars};

const SHELF: Rect = area(40.0, 226.0, 870.0, 332.0);
const BUBBLE: Rect = area(600.0, 104.0, 500.0, 88.0);
/// It reaches under the shelf, so that Up leads from it to an offer.
const NEXT_LEVEL: Rect = area(700.0, 622.0, 540.0, 64.0);
const LEAVE: Rect = area(40.0, 622.0, 280.0, 64.0);

pub struct ShopScreen {
    save: Save,
    /// The keeper's answer to the last purchase.
    remark: Option<String>,
}

impl ShopScreen {
    pub fn new(save: Save, session: &Session) -> Self {
        session.play(Sound::DoorBell);
        Self { save, remark: None }
    }

    fn show_keepers_words(&self, form: &Form) {
        let welcome = form.say(
            "欢迎光临！花掉的钱，可得再挖回来哦。",
            "Welcome! Mind, what you spend you must dig up again.",
        );
        for (offset, side) in [(vec2(-96.0, 52.0), 13.0), (vec2(-118.0, 26.0), 22.0)] {
            form.plate(Rect::from_center_size(BUBBLE.max + offset, vec2(side, side)), side, CREAM);
        }
        form.plate(BUBBLE, 30.0, CREAM);
        let style = Text::plain(23.0, INK).within(BUBBLE.width() - 40.0);
        form.text(self.remark.as_deref().unwrap_or(welcome), BUBBLE.center(), style);
    }
}

fn describe(item: Item, language: Language) -> (&'static str, String) {
    let seconds = item.values().seconds;
    let (chinese, english) = match item {
        Item::Dynamite => (
            ("炸药", "炸掉钩上的东西\n马上收回绳子".into()),
            ("Dynamite", "Blows up a catch\nthat you regret".into()),
        ),
        Item::Potion => (
            ("大力药水", format!("{seconds} 秒内\n拉得飞快")),
            ("Strength potion", format!("Pull much faster\nfor {seconds} seconds")),
        ),
        Item::Snowflake => (
            ("魔法雪花", format!("冻住所有生物\n{seconds} 秒")),
            ("Magic snowflake", format!("Freezes creatures\nfor {seconds} seconds")),
        ),
        Item::Capsule => (
            ("时间胶囊", format!("时间增加\n{seconds} 秒")),
            ("Time capsule", format!("Adds {seconds} seconds\nto the clock")),
        ),
    };
    language.pick(chinese, english)
}

/// Returns whether it was clicked.
fn show_offer(form: &mut Form, card: Rect, offer: Offer, shop: &Shop) -> bool {
    let (is_clicked, face) = form.blank_button(card);
    let below_top = |down| face.center_top() + vec2(0.0, down);
    let (name, effect) = describe(offer.item, form.language);
    form.fill(Rect::from_center_size(below_top(86.0), vec2(136.0, 136.0)), 68.0, faded(CREAM, 0.6));
    let tint = faded(Color::WHITE, if offer.stock > 0 { 1.0 } else { 0.3 });
    form.tinted_icon(wording::icon(offer.item), below_top(86.0), 1.75, tint);
    if offer.stock > 1 {
        let stock = format!("×{}", offer.stock);
        form.text(stock, below_top(136.0) + vec2(56.0, 0.0), Text::outlined(24.0, CREAM));
    }
    form.text(name, below_top(178.0), Text::plain(24.0, INK).within(face.width() - 16.0));
    form.lines(&effect, below_top(198.0), face.width(), 17.0, INK);

    let tag = Rect::from_center_size(below_top(284.0), vec2(150.0, 46.0));
    form.plate(tag, 23.0, DARK_WOOD);
    let (price, color) = match shop.quote(offer.item) {
        Ok(price) => (dollars(price), GOLD),
        Err(BuyError::SoldOut) => (form.say("已售完", "Sold out").into(), LIGHT_WOOD),
        Err(BuyError::TooDear | BuyError::BarFull) => (dollars(offer.price), ALARM),
    };
    form.text(price, tag.center(), Text::plain(25.0, color));
    is_clicked
}

impl Screen for ShopScreen {
    fn name(&self, language: Language) -> &'static str {
        language.pick("商店", "Shop")
    }

    fn show(&mut self, form: &mut Form, session: &mut Session) -> Next {
        self.show_keepers_words(form);
        let (level, goal) = (self.save.run.level, self.save.run.goal());
        let Stage::Shop(shop) = &mut self.save.run.stage else { return None };
        hud::purse(form, level, shop.money, goal);
        Bar::OF_LEVEL.show(form, &shop.items, None);
        let sign = form.say("鼹鼠杂货铺", "The Mole Hole");
        form.text(sign, pos2(SHELF.left(), 164.0), Text::outlined(52.0, GOLD).left());

        // It comes first, so that one Enter too many buys nothing.
        let goes_on = form.button_at(NEXT_LEVEL, form.say("下一关 →", "Next level →"));
        let mut wanted = None;
        for (&offer, card) in shop.offers.iter().zip(columns::<4>(SHELF)) {
            wanted = show_offer(form, card, offer, shop).then_some(offer.item).or(wanted);
        }
        let leaves = form.button_at(LEAVE, form.say("保存并返回主菜单", "Save and go to the menu"));

        match wanted.map(|item| shop.buy(item)) {
            Some(Ok(())) => {
                session.play(Sound::Till);
                self.remark =
                    Some(form.say("好眼光！还要点什么？", "A fine choice! Anything else?").into());
                session.save(&mut self.save);
            }
            Some(Err(reason)) => self.remark = Some(session.refuse(&reason)),
            None => {}
        }
        if goes_on {
            self.save.run.advance();
            session.save(&mut self.save);
            return resume(self.save.clone(), session);
        }
        if leaves || form.is_escaped() { go(Menu::new(session)) } else { None }
    }

    fn paint(&self, canvas: &mut Canvas, art: &Art, _session: &Session) {
        art.paint_backdrop(canvas, Piece::Shop);
    }

    fn set_aside(&mut self, session: &mut Session) {
        session.save(&mut self.save);
    }
}
