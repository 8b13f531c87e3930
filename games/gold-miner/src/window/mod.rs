//! The game in a window: all that is seen and heard.

mod art;
mod effects;
mod form;
mod hud;
mod palette;
mod play;
mod presses;
mod scene;
mod screens;
mod session;
mod sound;
mod wording;

use ballstorm::app::{
    App, Canvas, Event, Home, Key, Language, Options, Phrase, Shell, Window, WindowError,
};
use ballstorm::{DVec2, Vec2, egui};

use crate::Name;
use crate::net::InviteCode;
use crate::rules::{FIELD, TICKS_PER_SECOND};
use crate::store::{self, Store, StoreError};
use art::Art;
use form::Form;
use presses::Presses;
use screens::Screen;
use session::Session;
use sound::Sound;
use wording::Explain;

const FAULT_TITLE: Phrase = Phrase::new("存档出了问题", "Trouble with saving");

/// A room to join as soon as the window opens.
pub struct Invitation {
    /// The host's code.
    pub code: InviteCode,
    /// The name that the others see. Without one, the window asks.
    pub name: Option<Name>,
}

/// Opens the window, and returns when it is closed.
pub fn run(invitation: Option<Invitation>) -> Result<(), Box<dyn std::error::Error>> {
    let mut game = GoldMiner::new(invitation);
    open(&mut game)?;
    game.session.fault.map_or(Ok(()), |unseen| Err(unseen.into()))
}

/// Runs the game, or an app around it, in the game's window.
pub fn open(app: impl App) -> Result<(), WindowError> {
    let title = wording::game_name(Language::default()).into();
    Window::new(app, Options { title, size: FIELD.as_uvec2(), ..Options::default() })?.run()
}

/// The whole game, as an app for Ballstorm's runner.
pub struct GoldMiner {
    art: Art,
    session: Session,
    screen: Box<dyn Screen>,
    presses: Presses,
    has_font: bool,
}

impl GoldMiner {
    /// The game at its first screen, with the user's store.
    pub fn new(invitation: Option<Invitation>) -> Self {
        let (store, fault) = match store::default_folder().and_then(|it| Store::open(&it)) {
            Ok(store) => (store, None),
            Err(error) => (Store::in_memory(), Some(error)),
        };
        let mut session = Session::new(store);
        session.fault = fault;
        let screen = screens::first(&session, invitation);
        Self { art: Art::new(), session, screen, presses: Presses::default(), has_font: false }
    }

    fn show_forms(&mut self, ui: &mut egui::Ui, shell: &mut Shell) {
        if !std::mem::replace(&mut self.has_font, true) {
            form::install_font(ui.ctx());
            return ui.ctx().request_discard("the font is new");
        }
        let mut form = Form::new(ui, &self.art, &shell.view(), self.session.language());
        if let Some(fault) = &self.session.fault {
            if show_fault(&mut form, fault, &mut self.session.settings.is_english) {
                self.session.fault = None;
                form.redraw();
            }
        } else if let Some(next) = self.screen.show(&mut form, &mut self.session) {
            self.screen = next;
            form.redraw();
        }
        if form.finish() {
            self.session.play(Sound::Click);
        }
    }
}

/// Returns whether the player has read it.
fn show_fault(form: &mut Form, fault: &StoreError, is_english: &mut bool) -> bool {
    form.veil();
    form.panel(FAULT_TITLE.get(form.language), 210.0, 680.0, |form| {
        form.paragraph(&fault.explain(form.language));
        form.small_print(form.say(
            "你可以接着玩，但在问题解决之前，进度不会保留。",
            "You can play on, but nothing is kept until this is put right.",
        ));
        // The player's choice of language may be in the very file that failed.
        let [is_read, translates] = form.buttons(form.say(["知道了", "English"], ["OK", "中文"]));
        *is_english ^= translates;
        is_read || form.is_escaped()
    })
}

impl App for GoldMiner {
    fn tick(&mut self, ticks: u32, _shell: &mut Shell) {
        for _ in 0..ticks {
            self.screen.tick(&mut self.session);
        }
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        canvas.shell.set_home(Home::Fit { min: DVec2::ZERO, max: FIELD.into(), y_up: false });
        self.session.waker = canvas.shell.waker();
        self.screen.begin_frame(&std::mem::take(&mut self.presses), &mut self.session);

        let language = self.session.language();
        let screen = match self.session.fault {
            Some(_) => FAULT_TITLE.get(language),
            None => self.screen.name(language),
        };
        canvas.shell.set_title(format!("{} - {screen}", wording::game_name(language)));
        self.art.suit(canvas.shell);
        canvas.background(palette::SURROUND);
        canvas.in_world(|canvas| {
            canvas.clipped(Vec2::ZERO, FIELD, |canvas| {
                self.screen.paint(canvas, &self.art, &self.session);
            });
        });
        canvas.ui(|ui, shell| self.show_forms(ui, shell));
        if self.session.is_quitting {
            canvas.shell.quit();
        }
    }

    fn input(&mut self, event: Event, shell: &mut Shell) -> bool {
        match event {
            Event::Key(Key::F(3)) => self.session.shows_outlines ^= true,
            Event::Key(Key::F(11)) => shell.toggle_full_screen(),
            Event::Focus(false) => self.screen.set_aside(&mut self.session),
            _ if self.session.fault.is_none() => self.presses.add(event, shell),
            _ => {}
        }
        true
    }

    fn closing(&mut self) {
        // Whatever is left is a failure of this last save, which `run` reports.
        self.session.fault = None;
        self.screen.set_aside(&mut self.session);
    }

    fn tick_rate(&self) -> f32 {
        let is_running = self.screen.is_running() && self.session.fault.is_none();
        if is_running { TICKS_PER_SECOND as f32 } else { 0.0 }
    }
}
