//! The best run of each local account.

use ballstorm::app::Language;
use ballstorm::egui::{Rect, pos2};

use super::menu::Menu;
use super::{Next, Screen, go, show_place};
use crate::store::Entry;
use crate::window::form::{Form, Text};
use crate::window::palette::{FAINT_INK, GOLD, INK, SHADED_PAPER};
use crate::window::session::Session;
use crate::window::wording::{self, dollars};

const ROWS_ON_A_PAGE: usize = 8;

pub struct Leaderboard {
    entries: Vec<Entry>,
    page: usize,
}

impl Leaderboard {
    /// Opens at the player's own page.
    pub fn new(session: &mut Session) -> Self {
        let entries = session.store.leaderboard();
        let entries = session.report(entries).unwrap_or_default();
        let own = entries.iter().position(|entry| Some(&entry.name) == session.player.name());
        Self { page: own.unwrap_or(0) / ROWS_ON_A_PAGE, entries }
    }

    fn show_page(&self, form: &mut Form, session: &Session) {
        let heads = form.say(
            ["名字", "难度", "通过关卡", "金钱"],
            ["Name", "Difficulty", "Level passed", "Money"],
        );
        let row = form.row(22.0);
        show_cells(form, row, heads, Text::plain(16.0, FAINT_INK));
        let places = self.entries.iter().enumerate().skip(self.page * ROWS_ON_A_PAGE);
        for (place, entry) in places.take(ROWS_ON_A_PAGE) {
            let (row, is_own) = (form.row(34.0), Some(&entry.name) == session.player.name());
            form.fill(row.expand(2.0), 9.0, if is_own { GOLD } else { SHADED_PAPER });
            show_place(form, place, pos2(row.left() + 26.0, row.center().y));
            let difficulty = wording::difficulty(entry.difficulty, form.language);
            let (level, money) = (entry.score.level_passed.to_string(), dollars(entry.score.money));
            show_cells(
                form,
                row,
                [entry.name.as_str(), difficulty, &level, &money],
                Text::plain(20.0, INK),
            );
        }
    }
}

fn show_cells(form: &Form, row: Rect, [name, difficulty, level, money]: [&str; 4], style: Text) {
    let at = |x: f32| pos2(row.left() + x, row.center().y);
    form.text(name, at(56.0), style.left().within(250.0));
    form.text(difficulty, at(360.0), style);
    form.text(level, at(470.0), style);
    form.text(money, at(row.width() - 14.0), style.right().within(110.0));
}

impl Screen for Leaderboard {
    fn name(&self, language: Language) -> &'static str {
        language.pick("排行榜", "Leaderboard")
    }

    fn show(&mut self, form: &mut Form, session: &mut Session) -> Next {
        form.veil();
        let top = if self.entries.len() > ROWS_ON_A_PAGE / 2 { 70.0 } else { 190.0 };
        form.panel(self.name(form.language), top, 720.0, |form| {
            if self.entries.is_empty() {
                form.paragraph(
                    form.say("还没有人上榜，来当第一名吧！", "Nobody is here yet. Be the first!"),
                );
            } else {
                self.show_page(form, session);
            }
            let pages = self.entries.len().div_ceil(ROWS_ON_A_PAGE);
            if pages > 1 {
                let shown = format!("{} / {pages}", self.page + 1);
                form.choice(form.say("页码", "Page"), &shown, &mut self.page, pages);
            }
            form.small_print(form.say(
                "一局结束后计入成绩。游客不上榜。",
                "A run counts once it has ended. Guests are not listed.",
            ));
            if form.back_button() { go(Menu::new(session)) } else { None }
        })
    }
}
