//! The `ballstorm` program. It uses only the library's public API.

mod allocator;
mod bench;
mod brief;
mod cli;
mod export;
mod failure;
mod flags;
mod lists;
mod machine;
mod play;
mod progress;
mod render;
mod scene_options;
mod signals;
mod values;
mod view;

use anyhow::Context;
use cli::{Cli, Command};
use std::process::ExitCode;

const NO_THREADS: &str =
    "cannot start threads: allow this program more memory or processes, or lower --threads";

fn main() -> ExitCode {
    match run(Cli::from_arguments()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => failure::report(&error),
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    let Cli { command, play, shared } = cli;
    if machine::free_to_map().is_some() {
        allocator::map_sparingly();
    }
    signals::watch(command.as_ref().is_some_and(Command::has_output)).context(NO_THREADS)?;
    // With 0, rayon chooses. Left to start its threads by itself, it would panic if it could not.
    let threads = shared.threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global().context(NO_THREADS)?;
    match command {
        None => play::run(&play, &shared),
        Some(_) if play != Default::default() => Err(failure::wrong_call(
            "scene and window options go after the command, as in `ballstorm bench --balls 1000`",
        )),
        Some(Command::Bench(options)) => bench::run(&options, &shared),
        Some(Command::Render(options)) => render::run(&options, &shared),
        Some(Command::View(options)) => view::run(&options, &shared),
        Some(Command::Scenes { name }) => lists::scenes(name.as_deref()),
        Some(Command::Saves) => lists::saves(),
        Some(Command::Adapters) => lists::adapters(),
        Some(Command::Completions { shell }) => lists::completions(shell),
    }
}
