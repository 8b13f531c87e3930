//! `ballstorm render`: a picture, a table or a film of a scene.

use crate::cli::Shared;
use crate::export::FilmOptions;
use crate::failure::wrong_call;
use crate::sandbox::Sandbox;
use crate::scene_options::{SceneOptions, run_ticks};
use crate::{progress, values};
use ballstorm::app::Headless;
use ballstorm::formats::{self, Output};
use std::path::PathBuf;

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
    if !matches!(output, Output::Film(_)) {
        if options.seconds.is_some() || *film != FilmOptions::default() {
            return Err(wrong_call(
                "--seconds, --fps and --range are for films: end --out in .gif, .mp4, .webm or %04d.png",
            ));
        }
        formats::check_writable(out)?;
    }
    let mut world = scene.build()?;
    if output == Output::Csv {
        // A large table takes seconds, and Ctrl+C must not leave its draft behind.
        progress::catch_interrupts()?;
        run_ticks(&mut world, options.ticks)?;
        return Ok(formats::write_balls_csv(
            out,
            world.balls(),
            world.velocity().x,
            world.velocity().y,
        )?);
    }

    let mut headless = Headless::new(&shared.shell_options(world.window_size()))?;
    let Output::Film(kind) = output else {
        run_ticks(&mut world, options.ticks)?;
        let mut sandbox = Sandbox::offscreen(world, &mut headless, options.hud);
        return Ok(formats::write_png(out, &headless.picture(&mut sandbox)?)?);
    };

    let fps = film.fps_for(kind);
    let length = (options.seconds.unwrap_or(10.0) * fps).round().max(1.0) as usize;
    let size_px = headless.shell.view().size_px;
    // The first ticks wait until the film is known to be writable.
    let mut sandbox = Sandbox::offscreen(world, &mut headless, options.hud);
    let (mut lead_in, mut next_frame) = (options.ticks, 0);
    film.write(out, kind, size_px, length, |frame| {
        sandbox.run_ticks(std::mem::take(&mut lead_in))?;
        // The frames before a range are not drawn, but their ticks must run.
        for passed in std::mem::replace(&mut next_frame, frame + 1)..=frame {
            progress::check_interrupt()?;
            headless.seek(&mut sandbox, passed, fps);
        }
        Ok(headless.picture(&mut sandbox)?)
    })
}
