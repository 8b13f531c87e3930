//! One level: its briefing, the play, the pause and the result.

use ballstorm::app::{Canvas, Key, Language};
use ballstorm::egui::{self, pos2, vec2};

use super::leaderboard::Leaderboard;
use super::menu::{Menu, NewRun};
use super::{CURTAIN_TICKS, Next, Screen, UNDER_LOGO, go, resume, settings};
use crate::rules::{Game, Input, Kind, Press, Stage};
use crate::store::Save;
use crate::window::art::{Art, Piece};
use crate::window::form::{Form, Text};
use crate::window::hud::{self, Bar, FINISH_BUTTON, PAUSE_BUTTON};
use crate::window::palette::{INK, RED, SHADED_PAPER};
use crate::window::play::Play;
use crate::window::presses::Presses;
use crate::window::scene;
use crate::window::session::Session;
use crate::window::sound::Sound;
use crate::window::wording::{self, dollars};

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Briefing,
    Playing,
    Paused,
    Settings,
    Curtain { ticks_left: u32 },
    Result,
}

pub struct Level {
    /// Brought up to date with `game` when it is stored.
    save: Save,
    number: u32,
    game: Game,
    /// The game a tick ago.
    earlier: Game,
    play: Play,
    presses: Vec<Press>,
    phase: Phase,
}

impl Level {
    pub fn new(save: Save, game: Game) -> Self {
        Self {
            number: save.run.level,
            save,
            earlier: game.clone(),
            play: Play::new(&game, 0),
            presses: Vec::new(),
            phase: if game.ticks == 0 { Phase::Briefing } else { Phase::Paused },
            game,
        }
    }

    fn money(&self) -> u32 {
        self.game.miners[0].money
    }

    fn goal(&self) -> u32 {
        self.game.goal().unwrap_or_default()
    }

    /// Stores the level as it stands or, if it is over, what follows it.
    fn store(&mut self, session: &mut Session) {
        if let Stage::Level(stored) = &mut self.save.run.stage {
            stored.clone_from(&self.game);
            self.save.run.advance();
        }
        session.save(&mut self.save);
    }

    fn show_briefing(&mut self, form: &mut Form, session: &mut Session) -> Next {
        let title = wording::level(self.number, form.language);
        form.panel(&title, UNDER_LOGO, 780.0, |form| {
            let (seconds, goal) = (self.game.seconds_left(), dollars(self.goal()));
            let task = form.say(
                format!("{seconds} 秒内攒到 {goal}"),
                format!("Reach {goal} in {seconds} seconds"),
            );
            let row = form.row(56.0);
            form.text(task, row.center(), Text::plain(38.0, RED));
            show_prices(form, &self.game);
            show_controls(form);
            if form.button(form.say("开挖！", "Dig!")) {
                self.phase = Phase::Playing;
            }
        });
        if !form.is_escaped() {
            return None;
        }
        self.store(session);
        go(Menu::new(session))
    }

    fn show_pause(&mut self, form: &mut Form, session: &mut Session) -> Next {
        form.panel(self.name(form.language), UNDER_LOGO, 600.0, |form| {
            if form.button(form.say("继续", "Go on")) || is_pause_key_pressed(form) {
                self.phase = Phase::Playing;
                form.redraw();
            }
            if form.button(form.say("设置", "Settings")) {
                self.phase = Phase::Settings;
            }
            let [leaves, quits] = form.buttons([
                form.say("保存并返回主菜单", "Save and go to the menu"),
                form.say("保存并退出", "Save and quit"),
            ]);
            show_controls(form);
            session.is_quitting |= quits;
            if !leaves {
                return None;
            }
            self.store(session);
            go(Menu::new(session))
        })
    }

    fn show_win(&mut self, form: &mut Form, session: &mut Session) -> Next {
        form.panel(self.name(form.language), UNDER_LOGO, 500.0, |form| {
            let row = form.row(140.0);
            form.icon(Piece::Hoard, row.center(), 1.05);
            show_figure(form, form.say("现有金钱", "Money"), &dollars(self.money()));
            show_figure(form, form.say("下一关目标", "Next goal"), &dollars(self.save.run.goal()));
            let goes_on = form.button(form.say("去商店", "To the shop"));
            if goes_on { resume(self.save.clone(), session) } else { None }
        })
    }

    fn show_loss(&mut self, form: &mut Form, session: &mut Session) -> Next {
        form.panel(self.name(form.language), UNDER_LOGO, 500.0, |form| {
            let row = form.row(96.0);
            form.icon(Piece::StrainingHead, row.left_center() + vec2(70.0, 0.0), 1.35);
            let short = dollars(self.goal() - self.money());
            let words = form.say(format!("还差 {short}"), format!("{short} short"));
            form.text(words, row.center() + vec2(56.0, 0.0), Text::plain(36.0, RED));
            show_figure(
                form,
                form.say("通过关卡", "Levels passed"),
                &(self.number - 1).to_string(),
            );
            show_figure(form, form.say("金钱", "Money"), &dollars(self.money()));
            let ranks = form.button(form.say("排行榜", "Leaderboard"));
            let [replays, leaves] =
                form.buttons([form.say("再来一局", "Play again"), form.say("主菜单", "Menu")]);
            if ranks {
                go(Leaderboard::new(session))
            } else if replays {
                go(NewRun::default())
            } else if leaves || form.is_escaped() {
                go(Menu::new(session))
            } else {
                None
            }
        })
    }
}

fn is_pause_key_pressed(form: &Form) -> bool {
    form.is_escaped() || form.keys().contains(&egui::Key::P)
}

fn show_figure(form: &mut Form, label: &str, figure: &str) {
    let row = form.row(38.0);
    form.fill(row, 9.0, SHADED_PAPER);
    form.text(label, row.left_center() + vec2(14.0, 0.0), Text::plain(20.0, INK).left());
    form.text(figure, row.right_center() - vec2(14.0, 0.0), Text::plain(24.0, INK).right());
}

/// What is in this field, and what each is worth.
fn show_prices(form: &mut Form, game: &Game) {
    const STEP: f32 = 70.0;
    const LARGEST_RADIUS: f32 = 27.0;
    let is_present = |kind: &Kind| game.things.iter().any(|thing| thing.kind == *kind);
    let kinds: Vec<Kind> = Kind::ALL.into_iter().filter(is_present).collect();
    let row = form.row(108.0);
    form.fill(row, 12.0, SHADED_PAPER);
    for (index, &kind) in kinds.iter().enumerate() {
        let x = row.center().x + STEP * (index as f32 - (kinds.len() - 1) as f32 / 2.0);
        let (piece, radius) = scene::drawing(kind);
        form.icon(piece, pos2(x, row.top() + 42.0), (LARGEST_RADIUS / radius).min(0.8));
        let (price, color) = match kind {
            Kind::Tnt => (form.say("危险", "Boom").into(), RED),
            _ => (dollars(kind.values().worth), INK),
        };
        form.text(price, [x, row.bottom() - 20.0], Text::plain(17.0, color));
    }
}

pub fn show_controls(form: &mut Form) {
    form.small_print(form.say(
        "↓ 或单击：放钩　　← →：选道具　　空格或右键：用道具",
        "↓ or click: fire    ← →: choose an item    Space or right click: use it",
    ));
}

impl Screen for Level {
    fn name(&self, language: Language) -> &'static str {
        match self.phase {
            Phase::Briefing => language.pick("准备", "Ready"),
            Phase::Playing | Phase::Curtain { .. } => language.pick("挖矿中", "Digging"),
            Phase::Paused => language.pick("暂停", "Paused"),
            Phase::Settings => language.pick("设置", "Settings"),
            Phase::Result if self.game.has_reached_goal() => {
                language.pick("过关！", "Level passed!")
            }
            Phase::Result => language.pick("游戏结束", "Game over"),
        }
    }

    fn begin_frame(&mut self, presses: &Presses, session: &mut Session) {
        if self.phase != Phase::Playing {
            return;
        }
        let can_finish = self.game.has_reached_goal();
        let buttons = if can_finish { &[PAUSE_BUTTON, FINISH_BUTTON][..] } else { &[PAUSE_BUTTON] };
        let mut inputs = self.play.read(presses, &self.game, Bar::OF_LEVEL, buttons, session);
        if presses.keys.contains(&Key::Enter) || presses.hit(FINISH_BUTTON) {
            inputs.push(Input::Finish);
        }
        self.presses.extend(inputs.into_iter().map(|input| Press { seat: 0, input }));
        if presses.hit(PAUSE_BUTTON) {
            self.set_aside(session);
        }
    }

    fn show(&mut self, form: &mut Form, session: &mut Session) -> Next {
        hud::purse(form, self.number, self.money(), self.goal());
        hud::clock(form, &self.game);
        form.icon(Piece::Pause, PAUSE_BUTTON.center(), 1.0);
        self.play.show(form, &self.game, Bar::OF_LEVEL);
        if !self.is_running() {
            form.veil();
        }
        match self.phase {
            Phase::Briefing => return self.show_briefing(form, session),
            Phase::Playing if is_pause_key_pressed(form) => {
                self.set_aside(session);
                form.redraw();
            }
            Phase::Playing if self.game.has_reached_goal() => hud::finish_button(form),
            Phase::Playing => {}
            Phase::Paused => return self.show_pause(form, session),
            Phase::Settings => {
                if settings::show_panel(form, session) {
                    self.phase = Phase::Paused;
                    form.redraw();
                }
            }
            Phase::Curtain { .. } => {
                let words = match self.game.has_reached_goal() {
                    true => form.say("收工！", "That's a day's work!"),
                    false => form.say("时间到！", "Time's up!"),
                };
                hud::banner(form, words);
            }
            Phase::Result if self.game.has_reached_goal() => return self.show_win(form, session),
            Phase::Result => return self.show_loss(form, session),
        }
        None
    }

    fn paint(&self, canvas: &mut Canvas, art: &Art, session: &Session) {
        let progress = if self.phase == Phase::Playing { canvas.shell.progress() } else { 1.0 };
        self.play.paint(canvas, art, &scene::between(&self.earlier, &self.game, progress), session);
    }

    fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Playing | Phase::Curtain { .. })
    }

    fn tick(&mut self, session: &mut Session) {
        match self.phase {
            Phase::Playing => {
                self.earlier.clone_from(&self.game);
                let events = self.game.tick(&std::mem::take(&mut self.presses));
                self.play.react(&events, &self.game, session);
                if self.game.is_over() {
                    self.phase = Phase::Curtain { ticks_left: CURTAIN_TICKS };
                    self.store(session);
                    session.play(if self.game.has_reached_goal() {
                        Sound::Win
                    } else {
                        Sound::Loss
                    });
                }
            }
            Phase::Curtain { ticks_left: 0 } => self.phase = Phase::Result,
            Phase::Curtain { ticks_left } => {
                self.phase = Phase::Curtain { ticks_left: ticks_left - 1 }
            }
            _ => return,
        }
        self.play.tick(&self.game, session);
    }

    fn set_aside(&mut self, session: &mut Session) {
        if self.phase == Phase::Playing {
            self.phase = Phase::Paused;
        }
        self.store(session);
    }
}
