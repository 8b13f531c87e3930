//! Random numbers that never change with a library's version.

/// What numbers are drawn for. Each use has a stream of its own, so a game needs to keep only its
/// seed, and one player's catch does not change where a bat flies.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Level(u32),
    Shop(u32),
    Bot { seat: usize },
    Refill { tick: u32 },
    Flutter { bat: u32, tick: u32 },
}

/// The SplitMix64 generator.
pub(crate) struct Dice(u64);

impl Dice {
    pub fn new(seed: u64, purpose: Purpose) -> Self {
        let key = match purpose {
            Purpose::Level(level) => [0, level, 0],
            Purpose::Shop(level) => [1, level, 0],
            Purpose::Refill { tick } => [2, tick, 0],
            Purpose::Flutter { bat, tick } => [3, bat, tick],
            Purpose::Bot { seat } => [4, seat as u32, 0],
        };
        key.into_iter().fold(Self(seed), |mut dice, part| Self(dice.next() ^ u64::from(part)))
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        const BITS: u32 = f32::MANTISSA_DIGITS;
        let fraction = (self.next() >> (u64::BITS - BITS)) as f32 / (1 << BITS) as f32;
        low + (high - low) * fraction
    }

    /// Either 1 or -1.
    pub fn sign(&mut self) -> f32 {
        self.between(-1.0, 1.0).signum()
    }

    /// An index into `weights`, each as likely as its weight. One of them must be above zero.
    pub fn weighted(&mut self, weights: &[u32]) -> usize {
        let roll = (self.next() % u64::from(weights.iter().sum::<u32>())) as u32;
        let mut total = 0;
        let chosen = weights.iter().position(|weight| {
            total += weight;
            roll < total
        });
        chosen.expect("the roll is below the sum")
    }
}
