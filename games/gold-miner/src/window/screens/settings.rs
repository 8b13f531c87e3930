//! Settings, as a screen of their own or over a game.

use ballstorm::app::Language;

use super::menu::Menu;
use super::{Next, Screen, UNDER_LOGO, go, show_logo};
use crate::window::form::Form;
use crate::window::session::Session;

const VOLUME_STEP: isize = 10;

pub struct SettingsScreen;

impl Screen for SettingsScreen {
    fn name(&self, language: Language) -> &'static str {
        language.pick("设置", "Settings")
    }

    fn show(&mut self, form: &mut Form, session: &mut Session) -> Next {
        show_logo(form);
        if show_panel(form, session) { go(Menu::new(session)) } else { None }
    }
}

/// Returns whether the player is done with it.
pub fn show_panel(form: &mut Form, session: &mut Session) -> bool {
    form.panel(SettingsScreen.name(form.language), UNDER_LOGO, 500.0, |form| {
        let volume = session.settings.volume;
        let steps = form.stepper(form.say("音量", "Volume"), &format!("{volume}%"));
        if steps != 0 {
            let volume = (isize::from(volume) + steps * VOLUME_STEP).clamp(0, 100);
            session.change_settings(|settings| settings.volume = volume as u8);
        }
        let mut is_muted = session.settings.is_muted;
        if form.tick_box(form.say("静音 (M)", "Mute (M)"), &mut is_muted) {
            session.change_settings(|settings| settings.is_muted = is_muted);
        }
        if form.stepper(form.say("语言", "Language"), form.say("中文", "English")) != 0 {
            session.change_settings(|settings| settings.is_english ^= true);
        }
        form.tick_box(form.say("调试视图 (F3)", "Debug view (F3)"), &mut session.shows_outlines);
        form.back_button()
    })
}
