//! The `ballstorm` program. It uses only the library's public API.

mod bench;
mod cli;
mod export;
mod failure;
mod lists;
mod machine;
mod play;
mod progress;
mod render;
mod sandbox;
mod scene_options;
mod values;
mod view;

use cli::{Cli, Command};
use std::process::ExitCode;

fn main() -> ExitCode {
    match run(Cli::from_arguments()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => failure::report(&error),
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    let Cli { command, play, shared } = cli;
    if let Some(threads) = shared.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    match command {
        None => play::run(&play, &shared),
        Some(_) if play != Default::default() => Err(failure::wrong_call(
            "scene and window options go after the command, as in `ballstorm bench --balls 1000`",
        )),
        Some(Command::Bench(options)) => bench::run(&options, &shared),
        Some(Command::Render(options)) => render::run(&options, &shared),
        Some(Command::View(options)) => view::run(&options, &shared),
        Some(Command::Scenes { name }) => lists::scenes(name.as_deref()),
        Some(Command::Adapters) => lists::adapters(),
        Some(Command::Completions { shell }) => lists::completions(shell),
    }
}
