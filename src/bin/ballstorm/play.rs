//! The sandbox in a window.

use crate::cli::Shared;
use crate::scene_options::SceneOptions;
use crate::{failure, machine};
use ballstorm::app::{self, Options, WindowError};
use ballstorm::sandbox::{Host, Sandbox};

#[derive(Debug, Default, PartialEq, clap::Args)]
pub struct PlayOptions {
    /// Draw as fast as possible, without waiting for the display
    #[arg(long)]
    no_vsync: bool,

    #[command(flatten)]
    scene: SceneOptions,
}

pub fn run(options: &PlayOptions, shared: &Shared) -> anyhow::Result<()> {
    machine::check_room_for_driver()?;
    let scene = options.scene.for_window();
    let (memory, saves) = (machine::memory(), machine::save_folder());
    let world = scene.build(memory.ball_limit())?;
    if let Some(saves) = &saves {
        saves.clear_drafts();
    }
    let shell = Options { vsync: !options.no_vsync, ..shared.shell_options(world.window_size()) };
    let host = Host {
        seed: scene.seed.unwrap_or(0),
        auto_throw: !scene.classic,
        first_scene: scene.into_first_scene(),
        memory,
        saves,
        tell: |text| failure::note(text),
    };
    match app::run_window(&mut Sandbox::new(world, host), &shell) {
        Err(error @ WindowError::NoDisplay(_)) => {
            let given = given_options();
            let scene = if options.scene.names_a_world() { "" } else { " --scene sandbox" };
            anyhow::bail!(
                "{error}. These need none:\n\n  {program} bench{scene}{given}\n  {program} render{given} --ticks 60 --out ballstorm.png\n",
                program = program(),
            )
        }
        outcome => Ok(outcome?),
    }
}

/// The name that the program was run by, as a shell must see it.
pub fn program() -> String {
    quoted(std::env::args_os().next().unwrap_or_default())
}

/// The user's own options, as a shell must see them.
pub fn given_options() -> String {
    let kept = std::env::args_os().skip(1).filter(|argument| argument != "--no-vsync");
    kept.map(|argument| format!(" {}", quoted(argument))).collect()
}

fn quoted(argument: std::ffi::OsString) -> String {
    // Quoting fails only on a NUL, which no argument can hold.
    shlex::try_quote(&argument.to_string_lossy()).unwrap_or_default().into_owned()
}
