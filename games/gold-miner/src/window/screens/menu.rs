//! The main menu, and the choice of a difficulty for a new run.

use ballstorm::app::Language;
use ballstorm::egui::vec2;

use super::leaderboard::Leaderboard;
use super::settings::SettingsScreen;
use super::sign_in::SignIn;
use super::together::{Host, Join};
use super::{Next, Screen, UNDER_LOGO, go, resume, show_logo};
use crate::rules::{Difficulty, Run};
use crate::store::Save;
use crate::window::art::Piece;
use crate::window::form::{Form, Text, columns};
use crate::window::palette::INK;
use crate::window::session::Session;
use crate::window::wording::{self, dollars};

/// Older saves come into view as newer ones end.
const MOST_SAVES_SHOWN: usize = 3;

fn describe(run: &Run, language: Language) -> String {
    let difficulty = wording::difficulty(run.difficulty, language);
    let level = wording::level(run.level, language);
    format!("{difficulty} · {level} · {}", dollars(run.score().money))
}

pub struct Menu {
    saves: Vec<Save>,
}

impl Menu {
    pub fn new(session: &mut Session) -> Self {
        let saves = session.store.saves(&session.player);
        Self { saves: session.report(saves).unwrap_or_default() }
    }
}

impl Screen for Menu {
    fn name(&self, language: Language) -> &'static str {
        language.pick("主菜单", "Menu")
    }

    fn show(&mut self, form: &mut Form, session: &mut Session) -> Next {
        show_logo(form);
        let name = session.player_name();
        let greeting = form.say(format!("你好，{name}"), format!("Howdy, {name}"));
        form.panel(&greeting, UNDER_LOGO, 500.0, |form| {
            let mut next = None;
            for save in self.saves.iter().take(MOST_SAVES_SHOWN) {
                let lead = form.say("继续：", "Continue: ");
                if form.button(&format!("{lead}{}", describe(&save.run, form.language))) {
                    next = resume(save.clone(), session);
                }
            }
            let begin = match self.saves.is_empty() {
                true => form.say("开始游戏", "Play"),
                false => form.say("重新开始", "Begin anew"),
            };
            if form.button(begin) {
                next = go(NewRun { replaced: self.saves.first().cloned() });
            }
            match form.buttons([
                form.say("创建房间", "Host a match"),
                form.say("加入房间", "Join a match"),
            ]) {
                [true, _] => next = go(Host::new(session)),
                [_, true] => next = go(Join::new(session, String::new())),
                _ => {}
            }
            match form.buttons([form.say("排行榜", "Leaderboard"), form.say("设置", "Settings")])
            {
                [true, _] => next = go(Leaderboard::new(session)),
                [_, true] => next = go(SettingsScreen),
                _ => {}
            }
            match form.buttons([form.say("切换账号", "Change player"), form.say("退出", "Quit")])
            {
                [true, _] => next = go(SignIn::new(session)),
                [_, true] => session.is_quitting = true,
                _ => {}
            }
            next
        })
    }
}

#[derive(Default)]
pub struct NewRun {
    /// The run that a new one ends.
    replaced: Option<Save>,
}

impl NewRun {
    fn begin(&mut self, difficulty: Difficulty, session: &mut Session) -> Next {
        if let Some(replaced) = self.replaced.take() {
            let outcome = session.store.give_up(&session.player, replaced);
            session.report(outcome);
        }
        resume(Save::new(Run::new(difficulty, rand::random())), session)
    }
}

fn portrait(difficulty: Difficulty, form: &Form) -> (Piece, f32, &'static str) {
    match difficulty {
        Difficulty::Easy => (
            Piece::LargeGold,
            0.95,
            form.say("金子更多\n没有炸药桶和哥布林", "More gold, and no\nTNT or goblins"),
        ),
        Difficulty::Normal => (
            Piece::WholePig,
            1.7,
            form.say("后面的关卡\n有炸药桶和哥布林", "TNT and goblins\nin later levels"),
        ),
        Difficulty::Hard => (
            Piece::WholeGoblin,
            1.5,
            form.say("目标更高\n处处都是危险", "High goals, and every\ndanger by level 3"),
        ),
    }
}

impl Screen for NewRun {
    fn name(&self, language: Language) -> &'static str {
        language.pick("选择难度", "Difficulty")
    }

    fn show(&mut self, form: &mut Form, session: &mut Session) -> Next {
        show_logo(form);
        form.panel(self.name(form.language), UNDER_LOGO, 740.0, |form| {
            let mut chosen = None;
            for (difficulty, card) in Difficulty::ALL.into_iter().zip(columns::<3>(form.row(250.0)))
            {
                let (is_clicked, face) = form.blank_button(card);
                let (piece, size, words) = portrait(difficulty, form);
                let below_top = |down| face.center_top() + vec2(0.0, down);
                form.icon(piece, below_top(76.0), size);
                let name = wording::difficulty(difficulty, form.language);
                form.text(name, below_top(152.0), Text::plain(28.0, INK));
                form.lines(words, below_top(178.0), face.width(), 17.0, INK);
                chosen = chosen.or(is_clicked.then_some(difficulty));
            }
            if let Some(save) = &self.replaced {
                let run = describe(&save.run, form.language);
                form.complaint(&form.say(
                    format!("重新开始会结束当前的进度：{run}"),
                    format!("A new run ends the one that you have: {run}"),
                ));
            }
            if form.back_button() {
                return go(Menu::new(session));
            }
            self.begin(chosen?, session)
        })
    }
}
