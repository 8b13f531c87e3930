//! What each sound is made of. Tones are written as pitch in hertz, seconds and gain.

use super::synth::Timbre::{self, Bell, Noise, Pure, Reed};
use super::synth::Tone;

const MIDDLE_C_HZ: f32 = 261.63;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sound {
    Click,
    Refusal,
    Fire,
    Catch,
    Miss,
    Ratchet,
    PoorSale,
    Sale,
    RichSale,
    Blast,
    Munch,
    Oink,
    Gulp,
    Freeze,
    Rewind,
    DoorBell,
    Till,
    Goal,
    LastSeconds,
    Win,
    Loss,
}

impl Sound {
    pub fn tones(self) -> Vec<Tone> {
        match self {
            Self::Click => vec![Pure.tone(720.0, 0.06, 0.3).gliding_to(480.0)],
            Self::Refusal => tune(Reed, &[-8, -12], 0.1, 0.14, 0.25),
            Self::Fire => vec![
                Noise.tone(3200.0, 0.4, 0.25).gliding_to(500.0),
                Pure.tone(620.0, 0.22, 0.25).gliding_to(190.0),
            ],
            Self::Catch => vec![
                Noise.tone(1800.0, 0.06, 0.4),
                Pure.tone(170.0, 0.16, 0.55).gliding_to(70.0),
                Bell.tone(1250.0, 0.12, 0.16),
            ],
            Self::Miss => vec![Pure.tone(130.0, 0.14, 0.4).gliding_to(80.0)],
            Self::Ratchet => vec![Noise.tone(2600.0, 0.025, 0.14), Pure.tone(310.0, 0.035, 0.12)],
            Self::PoorSale => tune(Pure, &[-2, -7], 0.11, 0.2, 0.4),
            Self::Sale => tune(Bell, &[23, 28], 0.07, 0.45, 0.25),
            Self::RichSale => tune(Bell, &[12, 16, 19, 24, 28, 31], 0.06, 0.6, 0.22),
            Self::Blast => vec![
                Noise.tone(5000.0, 0.15, 0.5).gliding_to(900.0),
                Noise.tone(800.0, 1.3, 0.9).gliding_to(50.0),
                Pure.tone(95.0, 0.7, 0.8).gliding_to(30.0),
            ],
            Self::Munch => tune(Noise, &[14, 8, 11], 0.09, 0.09, 0.35),
            Self::Oink => vec![
                Reed.tone(190.0, 0.11, 0.22).gliding_to(330.0),
                Reed.tone(220.0, 0.16, 0.22).gliding_to(430.0).after(0.12),
            ],
            Self::Gulp => (0..4)
                .map(|gulp| gulp as f32)
                .map(|n| Pure.tone(180.0 + 60.0 * n, 0.13, 0.45).gliding_to(700.0).after(0.11 * n))
                .collect(),
            Self::Freeze => tune(Bell, &[40, 35, 38, 31, 33, 28, 26], 0.055, 0.7, 0.12),
            Self::Rewind => vec![
                Reed.tone(260.0, 0.5, 0.2).gliding_to(1500.0),
                Bell.tone(1568.0, 0.6, 0.25).after(0.3),
            ],
            Self::DoorBell => tune(Bell, &[31, 28, 31, 28], 0.09, 0.7, 0.16),
            Self::Till => vec![
                Noise.tone(2400.0, 0.09, 0.35),
                Bell.tone(2093.0, 0.6, 0.22).after(0.08),
                Bell.tone(2637.0, 0.6, 0.16).after(0.1),
            ],
            Self::Goal => tune(Reed, &[7, 12, 19], 0.1, 0.45, 0.2),
            Self::LastSeconds => vec![Reed.tone(880.0, 0.14, 0.22)],
            Self::Win => [
                tune(Reed, &[0, 4, 7, 12, 9, 12, 16], 0.13, 0.55, 0.2),
                tune(Pure, &[-12, -7, -12], 0.39, 0.9, 0.35),
            ]
            .concat(),
            Self::Loss => [
                tune(Reed, &[2, 1, 0], 0.32, 0.5, 0.24),
                vec![Reed.tone(247.0, 1.3, 0.26).gliding_to(196.0).after(0.96)],
            ]
            .concat(),
        }
    }
}

/// Notes in semitones above middle C, one every `beat` seconds.
fn tune(timbre: Timbre, notes: &[i8], beat: f32, seconds: f32, gain: f32) -> Vec<Tone> {
    let tone = |(index, &note): (usize, &i8)| {
        let hz = MIDDLE_C_HZ * (f32::from(note) / 12.0).exp2();
        timbre.tone(hz, seconds, gain).after(index as f32 * beat)
    };
    notes.iter().enumerate().map(tone).collect()
}

#[cfg(test)]
mod tests {
    use super::super::synth::mix;
    use super::Sound::*;

    #[test]
    fn sounds_are_heard_and_start_and_end_in_silence() {
        for sound in [Click, Fire, Catch, Ratchet, Sale, Blast, Munch, Till, LastSeconds, Win, Loss]
        {
            let samples = mix(&sound.tones());
            let peak = samples.iter().map(|sample| sample.abs()).fold(0.0, f32::max);
            assert!((0.05..1.0).contains(&peak), "{sound:?} peaks at {peak}");
            assert_eq!(samples[0], 0.0);
            assert!(samples[samples.len() - 1].abs() < 0.005, "{sound:?} ends in a click");
        }
    }
}
