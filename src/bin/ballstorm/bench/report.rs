//! A measurement, as JSON and as text.

use crate::machine;
use ballstorm::render::PassTimes;
use ballstorm::target::Gpu;
use serde::Serialize;
use std::fmt::{self, Display};
use std::time::Duration;

#[derive(Clone, Serialize)]
pub struct System {
    adapter: String,
    backend: String,
    driver: String,
    software: bool,
    cpu: String,
    threads: usize,
    vector_level: &'static str,
    debug_build: bool,
}

/// In milliseconds.
#[derive(Clone, Copy, Serialize)]
pub struct Spread {
    pub median: f64,
    p99: f64,
}

/// The fields of `PassTimes`.
#[derive(Clone, Copy, Serialize)]
pub struct Passes {
    copy: Spread,
    cull: Spread,
    tiles: Spread,
    quads: Spread,
    show: Spread,
}

#[derive(Serialize)]
pub struct Measurement {
    pub scene: String,
    #[serde(flatten)]
    pub system: System,
    pub width: u32,
    pub height: u32,
    pub scale: f32,
    pub cull: bool,
    pub balls: usize,
    pub drawn: usize,
    pub cull_rounds: usize,
    pub tiled: bool,
    pub on_cpu: bool,
    pub blended: bool,
    pub ticks: u64,
    pub frames: usize,
    pub state_hash: String,
    pub fps: f64,
    pub frame_ms: Spread,
    pub step_ms: Spread,
    pub upload_ms: Spread,
    pub gpu_ms: Spread,
    /// Absent if the GPU has no timers.
    pub gpu_passes_ms: Option<Passes>,
    pub peak_memory_bytes: u64,
}

impl System {
    pub fn of(gpu: &Gpu) -> Self {
        let info = gpu.adapter.get_info();
        Self {
            adapter: info.name,
            backend: info.backend.to_string(),
            driver: info.driver_info,
            software: gpu.is_software(),
            cpu: machine::cpu_name(),
            threads: rayon::current_num_threads(),
            vector_level: ballstorm::sim::vector_level(),
            debug_build: cfg!(debug_assertions),
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = &'static str> {
        let software = self
            .software
            .then_some("the adapter is a software driver, so a real GPU will be far faster");
        let debug =
            self.debug_build.then_some("this is a debug build; use --release for true figures");
        software.into_iter().chain(debug)
    }
}

impl Display for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { adapter, backend, driver, cpu, threads, vector_level, .. } = self;
        let software = if self.software { ", software" } else { "" };
        let debug = if self.debug_build { ", debug build" } else { "" };
        writeln!(f, "Adapter      {adapter}, {backend}, {driver}{software}")?;
        writeln!(f, "CPU          {cpu}, {threads} threads, {vector_level}{debug}")
    }
}

impl Spread {
    /// `times` must not be empty.
    pub fn of(mut times: Vec<Duration>) -> Self {
        times.sort_unstable();
        let millis = |index: usize| times[index].as_nanos() as f64 / 1e6;
        let count = times.len();
        Self {
            median: millis((count - 1) / 2).midpoint(millis(count / 2)),
            p99: millis((count * 99).div_ceil(100) - 1),
        }
    }
}

impl Passes {
    pub fn of(frames: &[PassTimes]) -> Option<Self> {
        let spread =
            |time: fn(&PassTimes) -> Duration| Spread::of(frames.iter().map(time).collect());
        (!frames.is_empty()).then(|| Self {
            copy: spread(|times| times.copy),
            cull: spread(|times| times.cull),
            tiles: spread(|times| times.tiles),
            quads: spread(|times| times.quads),
            show: spread(|times| times.show),
        })
    }

    fn rows(self) -> [(&'static str, Spread); 5] {
        let Self { copy, cull, tiles, quads, show } = self;
        [
            ("    copy", copy),
            ("    cull", cull),
            ("    tiles", tiles),
            ("    quads", quads),
            ("    show", show),
        ]
    }
}

impl Measurement {
    pub const HEADER: &str = "Scene                     Size      Balls     Drawn      fps  Frame ms    p99 ms   Step ms Upload ms    GPU ms  Peak MB";

    fn size(&self) -> String {
        let scale = if self.scale == 1.0 { String::new() } else { format!("@{}", self.scale) };
        format!("{}x{}{scale}", self.width, self.height)
    }

    /// A row under `HEADER`.
    pub fn row(&self) -> String {
        let Self { scene, balls, drawn, fps, frame_ms, .. } = self;
        let times = [
            frame_ms.median,
            frame_ms.p99,
            self.step_ms.median,
            self.upload_ms.median,
            self.gpu_ms.median,
        ];
        let times: String = times.map(|time| format!("{time:>10.2}")).concat();
        let megabytes = self.peak_memory_bytes / 1_000_000;
        format!(
            "{scene:<18}{:>12}{balls:>11}{drawn:>10}{fps:>9.1}{times}{megabytes:>9}",
            self.size()
        )
    }

    pub fn details(&self) -> String {
        let Self { scene, balls, drawn, ticks, frames, state_hash, fps, .. } = self;
        let phases = [
            ("Frame", self.frame_ms),
            ("  step", self.step_ms),
            ("  upload", self.upload_ms),
            ("  GPU", self.gpu_ms),
        ];
        let passes = self.gpu_passes_ms.into_iter().flat_map(Passes::rows);
        let phases: String = (phases.into_iter().chain(passes))
            .map(|(name, time)| format!("{name:<12}{:>10.3}{:>10.3}\n", time.median, time.p99))
            .collect();
        let blended = if self.blended { ", blended" } else { "" };
        format!(
            "Scene        {scene}, {}, {frames} frames after {ticks} ticks{blended}\n\
             Balls        {balls}, {drawn} drawn\n\
             Mean fps     {fps:.1}\n\
             Peak memory  {} MB\n\
             State hash   {state_hash}\n\n\
             ms              median       p99\n{}",
            self.size(),
            self.peak_memory_bytes / 1_000_000,
            phases.trim_end(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn median_and_p99_are_by_rank() {
        let spread = Spread::of((1..=200).rev().map(Duration::from_millis).collect());
        assert_eq!((spread.median, spread.p99), (100.5, 198.0));
        let one = Spread::of(vec![Duration::from_millis(7)]);
        assert_eq!((one.median, one.p99), (7.0, 7.0));
    }
}
