//! A room, from connecting through its lobby and match to the ranking.
//!
//! The server and the connection have threads of their own, so both go on while the window is hidden.

use ballstorm::app::{Canvas, Language};

use super::lobby::{has_won, show_lobby, show_ranking};
use super::menu::Menu;
use super::together::Join;
use super::{CURTAIN_TICKS, Next, Screen, UNDER_LOGO, go, paint_title_scene, settings, show_logo};
use crate::Name;
use crate::net::{Client, InviteCode, JoinError, Phase, Server};
use crate::rules::SURFACE_Y;
use crate::window::art::Art;
use crate::window::form::{Form, Text};
use crate::window::hud::{self, Bar, LEAVE_BUTTON};
use crate::window::palette::ALARM;
use crate::window::play::Play;
use crate::window::presses::Presses;
use crate::window::session::Session;
use crate::window::sound::Sound;
use crate::window::wording::Explain;

/// What is shown over a match, which goes on behind it.
#[derive(Clone, Copy, PartialEq)]
enum Overlay {
    None,
    Menu,
    Settings,
}

pub struct Room {
    client: Client,
    code: InviteCode,
    /// The host has it, and plays through a client like anyone else.
    server: Option<Server>,
    play: Option<Play>,
    overlay: Overlay,
    curtain_ticks: u32,
}

impl Room {
    pub fn join(code: InviteCode, name: Name) -> Self {
        Self {
            client: Client::join(code, name),
            code,
            server: None,
            play: None,
            overlay: Overlay::None,
            curtain_ticks: CURTAIN_TICKS,
        }
    }

    pub fn host(server: Server, name: Name) -> Self {
        let room = Self::join(server.code(), name);
        Self { server: Some(server), ..room }
    }

    /// Takes in the host's news.
    fn listen(&mut self, session: &Session) {
        self.client.wake_on_news(&session.waker);
        let countdown = self.client.lobby().starts_in;
        let events = self.client.update();
        if self.client.lobby().starts_in.is_some_and(|seconds| Some(seconds) != countdown) {
            session.play(Sound::LastSeconds);
        }
        if let Some(game) = self.client.game() {
            let play = self.play.get_or_insert_with(|| Play::new(game, self.client.seat()));
            play.react(&events, game, session);
        }
    }

    fn show_hud(&self, form: &Form) {
        let (Some(game), Some(play)) = (self.client.game(), &self.play) else { return };
        for (seat, (miner, member)) in
            game.miners.iter().zip(&self.client.lobby().players).enumerate()
        {
            hud::rival(form, seat, miner, member.name.as_str(), seat == play.seat);
            if member.has_left {
                let place = [miner.hook.pivot.x, SURFACE_Y + 42.0];
                form.text(
                    form.say("这位玩家已离开", "This player has left"),
                    place,
                    Text::outlined(20.0, ALARM),
                );
            }
        }
        hud::clock(form, game);
        hud::leave_button(form);
        play.show(form, game, Bar::of_match(&game.miners[play.seat]));
    }

    fn read_input(&mut self, presses: &Presses, session: &mut Session) {
        let (Some(game), Some(play)) = (self.client.game(), &mut self.play) else { return };
        let bar = Bar::of_match(&game.miners[play.seat]);
        for input in play.read(presses, game, bar, &[LEAVE_BUTTON], session) {
            self.client.press(input);
        }
        if presses.hit(LEAVE_BUTTON) {
            self.overlay = Overlay::Menu;
        }
    }

    /// Returns whether the player leaves.
    fn show_match(&mut self, form: &mut Form, session: &mut Session) -> bool {
        match self.overlay {
            Overlay::None if form.is_escaped() => self.overlay = Overlay::Menu,
            Overlay::None => {}
            Overlay::Menu => return self.show_menu(form),
            Overlay::Settings => {
                if settings::show_panel(form, session) {
                    self.overlay = Overlay::Menu;
                }
            }
        }
        false
    }

    fn show_menu(&mut self, form: &mut Form) -> bool {
        form.panel(form.say("比赛不会暂停", "The match goes on"), UNDER_LOGO, 500.0, |form| {
            if form.button(form.say("回到比赛", "Back to the match")) || form.is_escaped() {
                self.overlay = Overlay::None;
            }
            if form.button(form.say("设置", "Settings")) {
                self.overlay = Overlay::Settings;
            }
            form.button(match self.server {
                Some(_) => form.say("离开，并结束所有人的比赛", "Leave, and end it for everyone"),
                None => form.say("离开比赛", "Leave the match"),
            })
        })
    }

    fn show_message(&self, form: &mut Form, words: &str) -> bool {
        if self.play.is_some() {
            form.veil()
        } else {
            show_logo(form)
        }
        form.panel(self.name(form.language), UNDER_LOGO + 40.0, 600.0, |form| {
            form.paragraph(words);
            form.back_button()
        })
    }
}

impl Screen for Room {
    fn name(&self, language: Language) -> &'static str {
        match self.client.phase() {
            Phase::Connecting => language.pick("连接中", "Connecting"),
            Phase::Lobby => language.pick("房间", "Lobby"),
            Phase::Finished(_) if self.curtain_ticks == 0 => language.pick("比赛结果", "Ranking"),
            Phase::Playing | Phase::Finished(_) => language.pick("比赛中", "Match"),
            Phase::Failed(JoinError::HostLost) => language.pick("连接断开", "Disconnected"),
            Phase::Failed(_) => language.pick("无法加入", "Cannot join"),
        }
    }

    fn begin_frame(&mut self, presses: &Presses, session: &mut Session) {
        if self.overlay == Overlay::None && *self.client.phase() == Phase::Playing {
            self.read_input(presses, session);
        }
        self.listen(session);
    }

    fn show(&mut self, form: &mut Form, session: &mut Session) -> Next {
        self.show_hud(form);
        let leaves = match self.client.phase() {
            Phase::Connecting => self.show_message(form, &self.code.address.to_string()),
            Phase::Lobby => {
                form.veil();
                show_lobby(form, &self.client, self.code, self.server.as_ref())
            }
            Phase::Playing => self.show_match(form, session),
            Phase::Finished(_) if self.curtain_ticks > 0 => {
                hud::banner(form, form.say("时间到！", "Time's up!"));
                false
            }
            Phase::Finished(ranking) => {
                form.veil();
                show_ranking(form, &self.client, ranking)
            }
            Phase::Failed(error) => self.show_message(form, &error.explain(form.language)),
        };
        if !leaves {
            return None;
        }
        // Someone who never got in has the code at hand to try again.
        let was_refused = self.server.is_none() && self.client.lobby().players.is_empty();
        if was_refused {
            go(Join::new(session, self.code.grouped()))
        } else {
            go(Menu::new(session))
        }
    }

    fn paint(&self, canvas: &mut Canvas, art: &Art, session: &Session) {
        match (&self.play, self.client.game()) {
            (Some(play), Some(game)) => play.paint(canvas, art, game, session),
            _ => paint_title_scene(canvas, art),
        }
    }

    fn is_running(&self) -> bool {
        match self.client.phase() {
            Phase::Playing => true,
            Phase::Finished(_) => self.curtain_ticks > 0,
            Phase::Connecting | Phase::Lobby | Phase::Failed(_) => false,
        }
    }

    fn tick(&mut self, session: &mut Session) {
        if let (Some(game), Some(play)) = (self.client.game(), &mut self.play) {
            play.tick(game, session);
        }
        if let Phase::Finished(ranking) = self.client.phase() {
            if self.curtain_ticks == CURTAIN_TICKS {
                let has_won = has_won(ranking, self.client.seat());
                session.play(if has_won { Sound::Win } else { Sound::Loss });
            }
            self.curtain_ticks = self.curtain_ticks.saturating_sub(1);
        }
    }
}
