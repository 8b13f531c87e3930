//! The screens. Each is a state, which names the next when the player is done with it.

mod leaderboard;
mod level;
mod lobby;
mod menu;
mod room;
mod settings;
mod shop;
mod sign_in;
mod together;

use std::sync::LazyLock;

use ballstorm::Color;
use ballstorm::app::{Canvas, Language};
use ballstorm::egui::{Pos2, pos2, vec2};

use super::Invitation;
use super::art::{Art, Piece};
use super::form::{Form, Text};
use super::palette::{BRONZE, FAINT_INK, GOLD, SILVER};
use super::presses::Presses;
use super::scene::{self, Staging};
use super::session::Session;
use super::wording;
use crate::rules::{Difficulty, FIELD, Game, ItemBar, Stage};
use crate::store::Save;

/// Where panels start that stand under the game's name.
const UNDER_LOGO: f32 = 200.0;
/// The result of a game waits this long, so that a last hurried press does not dismiss it.
const CURTAIN_TICKS: u32 = 75;

/// The screen to go to, if any.
pub type Next = Option<Box<dyn Screen>>;

pub trait Screen {
    /// For the window's title.
    fn name(&self, language: Language) -> &'static str;

    /// Comes before the frame is painted.
    fn begin_frame(&mut self, _presses: &Presses, _session: &mut Session) {}

    /// Shows the widgets, and acts on the player's input.
    fn show(&mut self, form: &mut Form, session: &mut Session) -> Next;

    /// Paints what is behind the widgets.
    fn paint(&self, canvas: &mut Canvas, art: &Art, _session: &Session) {
        paint_title_scene(canvas, art);
    }

    /// Whether it ticks. If not, it is drawn only on input or when woken.
    fn is_running(&self) -> bool {
        false
    }

    fn tick(&mut self, _session: &mut Session) {}

    /// The player has turned to another window, or closed this one.
    fn set_aside(&mut self, _session: &mut Session) {}
}

pub fn first(session: &Session, invitation: Option<Invitation>) -> Box<dyn Screen> {
    match invitation {
        None => Box::new(sign_in::SignIn::new(session)),
        Some(Invitation { code, name: Some(name) }) => Box::new(room::Room::join(code, name)),
        Some(Invitation { code, name: None }) => {
            Box::new(together::Join::new(session, code.grouped()))
        }
    }
}

fn go(screen: impl Screen + 'static) -> Next {
    Some(Box::new(screen))
}

/// The screen for the stage that a run is at.
fn resume(save: Save, session: &mut Session) -> Next {
    match save.run.stage.clone() {
        Stage::Level(game) => go(level::Level::new(save, game)),
        Stage::Shop(_) => go(shop::ShopScreen::new(save, session)),
        Stage::Over(_) => go(leaderboard::Leaderboard::new(session)),
    }
}

/// A field with something of everything, and the miner out of the panels' way.
fn paint_title_scene(canvas: &mut Canvas, art: &Art) {
    static SCENE: LazyLock<Game> = LazyLock::new(|| {
        let mut game = Game::new_level(Difficulty::Hard, 3, 5, 0, ItemBar::default());
        let hook = &mut game.miners[0].hook;
        (hook.pivot.x, hook.angle, hook.length) = (210.0, -18.0, 70.0);
        game
    });
    scene::paint(canvas, art, &SCENE, Staging::CALM);
}

fn show_logo(form: &Form) {
    let middle = pos2(FIELD.x / 2.0, 84.0);
    form.icon(Piece::Picks, middle, 1.1);
    form.text(
        wording::game_name(form.language),
        middle + vec2(0.0, 14.0),
        Text::outlined(84.0, GOLD),
    );
}

/// A medal for the first three places, which count from 0, and a number for the rest.
fn show_place(form: &Form, place: usize, at: Pos2) {
    const MEDALS: [Color; 3] = [GOLD, SILVER, BRONZE];
    match MEDALS.get(place) {
        Some(&metal) => form.tinted_icon(Piece::Medal, at, 0.9, metal),
        None => form.text(place + 1, at, Text::plain(19.0, FAINT_INK)),
    }
}
