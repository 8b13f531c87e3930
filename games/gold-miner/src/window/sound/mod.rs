//! Sound, which is synthesised and played on a thread of its own.

mod score;
mod synth;

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, Sender};

use kira::sound::static_sound::StaticSoundData;
use kira::{AudioManager, AudioManagerSettings, Decibels, DefaultBackend, Frame};

pub use score::Sound;

struct Cue {
    sound: Sound,
    amplitude: f32,
}

/// Plays sounds. With no audio device it is silent.
pub struct Speaker(Sender<Cue>);

impl Speaker {
    pub fn new() -> Self {
        let (sender, cues) = mpsc::channel();
        std::thread::spawn(move || perform(&cues));
        Self(sender)
    }

    /// `loudness` is from 0 to 1.
    pub fn play(&self, sound: Sound, loudness: f32) {
        if loudness > 0.0 {
            // The square makes equal steps of the slider sound about equal.
            _ = self.0.send(Cue { sound, amplitude: loudness * loudness });
        }
    }
}

/// The device is opened for the first sound, so a muted game never touches it.
fn perform(cues: &Receiver<Cue>) {
    let mut cues = cues.iter().peekable();
    let open = |_| AudioManager::<DefaultBackend>::new(AudioManagerSettings::default()).ok();
    let Some(mut manager) = cues.peek().and_then(open) else { return };
    let mut made = HashMap::new();
    for Cue { sound, amplitude } in cues {
        let data = made.entry(sound).or_insert_with(|| synthesise(sound));
        // A sound that finds no free voice is left out.
        _ = manager.play(data.volume(Decibels(20.0 * amplitude.log10())));
    }
}

fn synthesise(sound: Sound) -> StaticSoundData {
    StaticSoundData {
        sample_rate: synth::SAMPLE_RATE,
        frames: synth::mix(&sound.tones()).into_iter().map(Frame::from_mono).collect(),
        settings: Default::default(),
        slice: None,
    }
}
