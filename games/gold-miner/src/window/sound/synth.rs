//! A small synthesiser: a sound is a sum of tones that glide and die away.

use std::f32::consts::TAU;

pub const SAMPLE_RATE: u32 = 44_100;
/// A tone rises for this long, or it would start with a click.
const ATTACK_SECONDS: f32 = 0.004;
/// A tone has fallen to e to the minus this at its end.
const DECAY: f32 = 4.0;

#[derive(Clone, Copy)]
pub enum Timbre {
    /// A sine.
    Pure,
    /// A sine with the unharmonic overtone of struck metal.
    Bell,
    /// Odd harmonics, like a reed.
    Reed,
    /// Noise with little above the tone's pitch.
    Noise,
}

#[derive(Clone, Copy)]
pub struct Tone {
    timbre: Timbre,
    start: f32,
    seconds: f32,
    first_hz: f32,
    last_hz: f32,
    gain: f32,
}

impl Timbre {
    pub fn tone(self, hz: f32, seconds: f32, gain: f32) -> Tone {
        Tone { timbre: self, start: 0.0, seconds, first_hz: hz, last_hz: hz, gain }
    }
}

impl Tone {
    pub fn gliding_to(self, last_hz: f32) -> Self {
        Self { last_hz, ..self }
    }

    pub fn after(self, start: f32) -> Self {
        Self { start, ..self }
    }

    fn add_to(self, samples: &mut [f32]) {
        let (mut phase, mut noise) = (0.0, [0.0; 2]);
        let own = samples.iter_mut().skip(sample_count(self.start));
        for (index, sample) in own.take(sample_count(self.seconds)).enumerate() {
            let time = index as f32 / SAMPLE_RATE as f32;
            let progress = time / self.seconds;
            let hz = self.first_hz * (self.last_hz / self.first_hz).powf(progress);
            let step = TAU * hz / SAMPLE_RATE as f32;
            phase += step;
            let harmonic = |multiple: f32| (phase * multiple).sin();
            let wave = match self.timbre {
                Timbre::Pure => harmonic(1.0),
                Timbre::Bell => harmonic(1.0) + 0.4 * harmonic(2.76) * (1.0 - progress).powi(4),
                Timbre::Reed => harmonic(1.0) + harmonic(3.0) / 3.0 + harmonic(5.0) / 7.0,
                Timbre::Noise => {
                    // Two low-pass stages. The root gives back the loudness that they take.
                    let share = step.min(1.0);
                    noise[0] += share * (rand::random_range(-1.0..1.0) - noise[0]);
                    noise[1] += share * (noise[0] - noise[1]);
                    noise[1] * 2.0 / share.sqrt()
                }
            };
            let rise = (time / ATTACK_SECONDS).min(1.0);
            let fall = (-DECAY * progress).exp() - (-DECAY).exp();
            *sample += wave * rise * fall * self.gain;
        }
    }
}

fn sample_count(seconds: f32) -> usize {
    (seconds * SAMPLE_RATE as f32) as usize
}

/// The tones together, softly limited so that they never clip.
pub fn mix(tones: &[Tone]) -> Vec<f32> {
    let seconds = tones.iter().map(|tone| tone.start + tone.seconds).fold(0.0, f32::max);
    let mut samples = vec![0.0; sample_count(seconds)];
    for tone in tones {
        tone.add_to(&mut samples);
    }
    samples.into_iter().map(f32::tanh).collect()
}
