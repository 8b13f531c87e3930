//! What outlasts a screen: the store, the player, the settings and the speaker.

use std::task::Waker;

use ballstorm::app::Language;
use serde::{Deserialize, Serialize};

use super::sound::{Sound, Speaker};
use super::wording::Explain;
use crate::store::{Player, Save, Store, StoreError};

const SETTINGS_KEY: &str = "window";

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// In percent.
    pub volume: u8,
    pub is_muted: bool,
    pub is_english: bool,
    pub remembered_name: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { volume: 70, is_muted: false, is_english: false, remembered_name: None }
    }
}

pub struct Session {
    pub store: Store,
    pub player: Player,
    pub settings: Settings,
    /// Whether the debug view is on.
    pub shows_outlines: bool,
    /// A failure that the player has yet to see.
    pub fault: Option<StoreError>,
    pub is_quitting: bool,
    /// Asks the window for a frame, from any thread.
    pub waker: Waker,
    speaker: Speaker,
}

impl Session {
    pub fn new(store: Store) -> Self {
        Self {
            settings: store.setting(SETTINGS_KEY).unwrap_or_default(),
            store,
            player: Player::Guest,
            shows_outlines: false,
            fault: None,
            is_quitting: false,
            waker: Waker::noop().clone(),
            speaker: Speaker::new(),
        }
    }

    pub fn language(&self) -> Language {
        if self.settings.is_english { Language::English } else { Language::Chinese }
    }

    pub fn player_name(&self) -> &str {
        self.player.name().map_or(self.language().pick("游客", "Guest"), |name| name.as_str())
    }

    pub fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        change(&mut self.settings);
        let outcome = self.store.set_setting(SETTINGS_KEY, &self.settings);
        self.report(outcome);
    }

    pub fn save(&mut self, save: &mut Save) {
        let outcome = self.store.save(&self.player, save);
        self.report(outcome);
    }

    /// Gives the value, or keeps the failure to be shown.
    pub fn report<T>(&mut self, outcome: Result<T, StoreError>) -> Option<T> {
        outcome.map_err(|error| self.fault = Some(error)).ok()
    }

    pub fn play(&self, sound: Sound) {
        self.play_at(sound, 1.0);
    }

    /// Plays a sound at a share of the volume.
    pub fn play_at(&self, sound: Sound, share: f32) {
        if !self.settings.is_muted {
            self.speaker.play(sound, share * f32::from(self.settings.volume.min(100)) / 100.0);
        }
    }

    /// Sounds a refusal, and returns its reason in words.
    pub fn refuse(&self, reason: &dyn Explain) -> String {
        self.play(Sound::Refusal);
        reason.explain(self.language())
    }
}
