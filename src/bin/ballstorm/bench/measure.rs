//! Times whole frames of one world.

use super::report::{Measurement, Passes, Spread, System};
use crate::scene_options::run_ticks;
use crate::{machine, progress};
use ballstorm::app::{Headless, Options};
use ballstorm::render::{Method, PassTimes};
use ballstorm::sandbox::{BallLimit, Sandbox};
use ballstorm::sim::World;
use std::time::{Duration, Instant};

/// Timing ends after `most` frames, or after `time` once there are enough for a median.
#[derive(Clone, Copy)]
pub struct Length {
    pub time: Duration,
    pub most: u32,
}

pub struct Bench {
    pub headless: Headless,
    pub system: System,
    options: Options,
    blended: bool,
}

#[derive(Default)]
struct Frames {
    whole: Vec<Duration>,
    upload: Vec<Duration>,
    gpu: Vec<Duration>,
    passes: Vec<PassTimes>,
    drawn: Vec<usize>,
}

/// Ticks are timed on a twin of the world. The room that a sandbox leaves for a second set of balls
/// holds it, but not its contacts.
pub fn ball_limit() -> BallLimit {
    let limit = machine::memory().ball_limit();
    BallLimit { colliding: limit.colliding / 2, ..limit }
}

impl Bench {
    /// If `blended`, frames show the moment halfway between two ticks, and cost what a window's do.
    pub fn new(options: Options, blended: bool) -> anyhow::Result<Self> {
        let mut headless = Headless::new(&options)?;
        headless.blend_ticks(if blended { 0.5 } else { 1.0 });
        Ok(Self { system: System::of(headless.gpu()), headless, options, blended })
    }

    pub fn measure(
        &mut self,
        scene: String,
        mut world: World,
        ticks: u64,
        length: Length,
    ) -> anyhow::Result<Measurement> {
        let size = world.window_size();
        self.headless.resize(size)?;
        machine::check_room_for_picture(self.headless.shell.view().size_px, None, Some(&world))?;
        run_ticks(&mut world, ticks);
        let mut twin = world.clone();
        let mut sandbox = Sandbox::offscreen(world, &mut self.headless, true);

        // Drivers compile and allocate on first use.
        let (started, mut peak_memory_bytes) = (Instant::now(), 0);
        for _ in (0..3).take_while(|&nth| nth == 0 || started.elapsed() < Duration::from_secs(2)) {
            // As if it had changed, so that each of these frames uploads.
            sandbox.world_mut();
            self.headless.draw(&mut sandbox)?;
            self.headless.gpu().wait()?;
            peak_memory_bytes = machine::resident_bytes().max(peak_memory_bytes);
        }

        let mut frames = self.time_frames(&mut sandbox, &scene, length)?;
        peak_memory_bytes = machine::resident_bytes().max(peak_memory_bytes);
        let time_tick = |_| {
            let started = Instant::now();
            twin.tick();
            started.elapsed()
        };
        let steps = frames.whole.iter().map(time_tick).collect();

        let (stats, count) = (self.headless.stats(), frames.whole.len());
        let world = sandbox.world().ok_or_else(|| anyhow::anyhow!("the last tick did not end"))?;
        Ok(Measurement {
            scene,
            system: self.system.clone(),
            width: size.x,
            height: size.y,
            scale: self.headless.shell.view().scale_factor,
            cull: self.options.method != Method::Plain,
            balls: world.len(),
            drawn: *frames.drawn.select_nth_unstable(count / 2).1,
            cull_rounds: stats.cull_rounds,
            tiled: stats.tiled && !stats.tiles_overflowed,
            on_cpu: stats.on_cpu,
            blended: self.blended,
            ticks,
            frames: count,
            state_hash: format!("{:016x}", world.state_hash()),
            fps: count as f64 / frames.whole.iter().sum::<Duration>().as_secs_f64(),
            frame_ms: Spread::of(frames.whole),
            step_ms: Spread::of(steps),
            upload_ms: Spread::of(frames.upload),
            gpu_ms: Spread::of(frames.gpu),
            gpu_passes_ms: Passes::of(&frames.passes),
            peak_memory_bytes,
        })
    }

    /// As in the window, the next tick runs while the GPU draws. A frame's time is from the end of
    /// the GPU's work on the frame before to the end of its work on this one.
    fn time_frames(
        &mut self,
        sandbox: &mut Sandbox,
        scene: &str,
        length: Length,
    ) -> anyhow::Result<Frames> {
        const STEPS: f64 = 1000.0;
        let (headless, bar) = (&mut self.headless, progress::bar(scene, STEPS as u64));
        let (mut frames, started) = (Frames::default(), Instant::now());
        let mut last_end = started;
        headless.tick(sandbox, 1);
        for count in 1..=length.most {
            headless.draw(sandbox)?;
            let submitted = Instant::now();
            let by_time =
                if count < 3 { 0.0 } else { started.elapsed().div_duration_f64(length.time) };
            let done = by_time.max(f64::from(count) / f64::from(length.most));
            if done < 1.0 {
                headless.tick(sandbox, 1);
            }
            headless.gpu().wait()?;
            let end = Instant::now();
            frames.whole.push(end - std::mem::replace(&mut last_end, end));
            frames.upload.push(headless.phases().upload);
            frames.gpu.push(headless.phases().gpu.unwrap_or(end - submitted));
            frames.passes.extend(headless.phases().passes);
            frames.drawn.push(headless.stats().drawn);
            if done >= 1.0 {
                break;
            }
            bar.set_position((done * STEPS) as u64);
        }
        Ok(frames)
    }
}
