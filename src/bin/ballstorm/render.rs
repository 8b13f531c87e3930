//! `ballstorm render`: a picture, a table or a film of a scene.

use crate::cli::Shared;
use crate::export::{self, FilmOptions};
use crate::failure::wrong_call;
use crate::scene_options::{SceneOptions, run_ticks};
use crate::{machine, values};
use ballstorm::app::Headless;
use ballstorm::formats::{self, Output};
use ballstorm::sandbox::Sandbox;
use std::path::{Path, PathBuf};

const DEFAULT_SECONDS: f64 = 10.0;

#[derive(Debug, clap::Args)]
pub struct RenderOptions {
    /// What to write: .png, .csv, .gif, .mp4, .webm, or numbered pictures such as frames/%04d.png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Ticks to run first
    #[arg(long, value_name = "T", default_value_t = 0, allow_negative_numbers = true)]
    ticks: u64,

    /// Draw the HUD and the crosshair
    #[arg(long)]
    hud: bool,

    /// The film's length [default: 10]
    #[arg(long, value_name = "S", help_heading = "Films", allow_negative_numbers = true)]
    #[arg(value_parser = values::within(0.001f64, 1e6))]
    seconds: Option<f64>,

    #[command(flatten)]
    film: FilmOptions,

    #[command(flatten)]
    scene: SceneOptions,
}

pub fn run(options: &RenderOptions, shared: &Shared) -> anyhow::Result<()> {
    let RenderOptions { out, film, scene, .. } = options;
    let output = Output::from_path(out)?;
    spare_inputs(options, output)?;
    let kind = if let Output::Film(kind) = output { Some(kind) } else { None };
    if kind.is_none() {
        if options.seconds.is_some() || *film != FilmOptions::default() {
            return Err(wrong_call(
                "--seconds, --fps and --range are for films: end --out in .gif, .mp4, .webm or %04d.png",
            ));
        }
        formats::check_writable(out)?;
    }
    if output == Output::Csv {
        let mut world = scene.build(machine::undrawn_limit())?;
        run_ticks(&mut world, options.ticks);
        let velocity = world.velocity();
        return Ok(formats::write_balls_csv(out, world.balls(), velocity.x, velocity.y)?);
    }

    machine::check_room_for_driver()?;
    let world = scene.build(machine::memory().ball_limit())?;
    let mut headless = Headless::new(&shared.shell_options(world.window_size()))?;
    let size_px = headless.shell.view().size_px;
    machine::check_room_for_picture(size_px, kind, Some(&world))?;
    let mut sandbox = Sandbox::offscreen(world, &mut headless, options.hud);
    let lead_in = |sandbox: &mut Sandbox| {
        if let Some(world) = sandbox.world_mut() {
            run_ticks(world, options.ticks);
        }
    };
    let Some(kind) = kind else {
        lead_in(&mut sandbox);
        return Ok(formats::write_png(out, &headless.picture(&mut sandbox)?)?);
    };

    let fps = film.fps_for(kind);
    let length = (options.seconds.unwrap_or(DEFAULT_SECONDS) * fps).round().max(1.0) as usize;
    let mut next_frame = 0;
    film.write(out, kind, size_px, length, |frame| {
        // The first ticks have waited until the film was known to be writable.
        if next_frame == 0 {
            lead_in(&mut sandbox);
        }
        // The frames before a range are not drawn, but their ticks must run.
        for passed in next_frame..=frame {
            headless.seek(&mut sandbox, passed, fps);
        }
        next_frame = frame + 1;
        Ok(headless.picture(&mut sandbox)?)
    })
}

/// Our own table of balls may be advanced in place, as all of it is written again.
fn spare_inputs(options: &RenderOptions, output: Output) -> anyhow::Result<()> {
    let is_written_again = |input: &Path| {
        output == Output::Csv
            && options.scene.from.as_deref() == Some(input)
            && formats::is_balls_csv(input).unwrap_or(false)
    };
    for input in options.scene.inputs() {
        let spared = export::spare_inputs(&options.out, [input]);
        if spared.is_err() && !is_written_again(input) {
            return spared;
        }
    }
    Ok(())
}
