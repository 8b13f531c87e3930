//! The choice of vector instructions, made at run time.

use fearless_simd::Level;

/// A set of vector instructions that this processor has. All of them give the same results.
#[derive(Clone, Copy, Debug)]
pub struct VectorLevel {
    pub(super) level: Level,
    name: &'static str,
}

impl VectorLevel {
    /// The widest set, which worlds use unless told otherwise.
    pub fn best() -> Self {
        Self::available()[0]
    }

    /// Every set that this processor has, the widest first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let wider = [
            (best.as_avx512().map(Level::Avx512), "AVX-512"),
            (best.as_avx2().map(Level::Avx2), "AVX2"),
            (best.as_sse4_2().map(Level::Sse4_2), "SSE4.2"),
            (best.as_sse2().map(Level::Sse2), "SSE2"),
        ];
        #[cfg(target_arch = "aarch64")]
        let wider = [(best.as_neon().map(Level::Neon), "NEON")];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let wider: [(Option<Level>, &str); 0] = [];

        let found =
            wider.into_iter().filter_map(|(level, name)| Some(Self { level: level?, name }));
        let found: Vec<_> = found.collect();
        if found.is_empty() { vec![Self { level: best, name: "portable" }] } else { found }
    }

    /// A name such as `AVX2` or `NEON`.
    pub fn name(self) -> &'static str {
        self.name
    }
}

/// The name of the vector instructions that the simulation uses on this processor.
pub fn vector_level() -> &'static str {
    VectorLevel::best().name()
}
