//! `ballstorm bench`: one scene, the suite, or the search for the most balls at 60 fps.

mod find_max;
mod measure;
mod report;
mod suite;

use crate::cli::Shared;
use crate::failure::{note, print, wrong_call};
use crate::scene_options::SceneOptions;
use crate::{export, machine};
use ballstorm::UVec2;
use ballstorm::formats::{self, Output};
use measure::{Bench, Length};
use std::path::PathBuf;
use std::time::Duration;

#[derive(Debug, clap::Args)]
pub struct BenchOptions {
    /// Ticks to run before timing [default: 60]
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    ticks: Option<u64>,

    /// Frames to time [default: about 5 seconds' worth]
    #[arg(long, value_name = "F", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    frames: Option<u32>,

    /// Print JSON: an object for one scene, an array for the suite
    #[arg(long)]
    json: bool,

    /// Save the last timed frame
    #[arg(long, value_name = "FILE.png", conflicts_with = "find_max")]
    pub out: Option<PathBuf>,

    /// Blend between ticks as a window does. The suite and --find-max always do
    #[arg(long, conflicts_with = "out")]
    blend: bool,

    /// Find the most balls that hold 60 fps, within a minute
    #[arg(long, conflicts_with_all = ["balls", "from", "load"])]
    find_max: bool,

    #[command(flatten)]
    scene: SceneOptions,
}

const DEFAULT_TICKS: u64 = 60;

impl BenchOptions {
    /// `--frames`, or else as many as fit in `time`, up to `most`.
    fn length(&self, time: Duration, most: u32) -> Length {
        self.frames.map_or(Length { time, most }, |most| Length { time: Duration::MAX, most })
    }
}

pub fn run(options: &BenchOptions, shared: &Shared) -> anyhow::Result<()> {
    if let Some(out) = &options.out {
        if Output::from_path(out) != Ok(Output::Png) {
            return Err(wrong_call("bench --out saves one picture: end its name in .png"));
        }
        export::spare_inputs(out, options.scene.inputs())?;
        formats::check_writable(out)?;
    }
    machine::check_room_for_driver()?;
    // A wrong scene is refused before the GPU is opened.
    let single = options.scene.names_a_world() && !options.find_max;
    let world = single.then(|| options.scene.build(measure::ball_limit())).transpose()?;
    let size = world
        .as_ref()
        .map_or(options.scene.size.unwrap_or(UVec2::ONE), |world| world.window_size());
    let mut bench = Bench::new(shared.shell_options(size), options.blend || !single)?;
    for warning in bench.system.warnings() {
        note(format_args!("note: {warning}"));
    }
    if !options.json {
        print(&bench.system)?;
    }

    match world {
        None if options.find_max => find_max::run(&mut bench, options)?,
        None => suite::run(&mut bench, options)?,
        Some(world) => {
            let (name, length) =
                (world.name().to_owned(), options.length(Duration::from_secs(5), 100_000));
            let result =
                bench.measure(name, world, options.ticks.unwrap_or(DEFAULT_TICKS), length)?;
            print(if options.json {
                serde_json::to_string_pretty(&result)?
            } else {
                result.details()
            })?;
        }
    }
    match &options.out {
        Some(out) => Ok(formats::write_png(out, &bench.headless.read()?)?),
        None => Ok(()),
    }
}
