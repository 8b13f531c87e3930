//! The command line's shape, and the options that every command takes.

use crate::{
    bench::BenchOptions, brief::brief, failure, play::PlayOptions, render::RenderOptions, values,
    view::ViewOptions,
};
use ballstorm::UVec2;
use ballstorm::app::{Language, Options};
use ballstorm::render::Method;
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::ffi::OsString;

/// Millions of bouncing balls, in a window, a benchmark or a file.
///
/// With no command it opens the sandbox. Press H there for the controls.
#[derive(Debug, Parser)]
#[command(name = "ballstorm", version, after_help = "`ballstorm --bench` means `ballstorm bench`.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub play: PlayOptions,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Time whole frames, with no display
    Bench(BenchOptions),
    /// Write a picture, a table of the balls or a film, with no display
    Render(RenderOptions),
    /// Show particle data in a window, or write it as a picture or a film
    View(Box<ViewOptions>),
    /// List the built-in scenes, or print one to start your own from
    Scenes {
        /// The scene to print
        name: Option<String>,
    },
    /// List the saves that F5 has kept, newest first
    Saves,
    /// List the graphics adapters
    Adapters,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Lang {
    Zh,
    En,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Everywhere")]
pub struct Shared {
    /// CPU threads [default: one for each core]
    #[arg(long, global = true, value_name = "T", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,

    /// Draw every ball as one quad, hidden or not
    #[arg(long, global = true)]
    pub no_cull: bool,

    /// Physical pixels for each logical one [default: the display's, or 1]
    #[arg(long, global = true, value_name = "S", allow_negative_numbers = true)]
    #[arg(value_parser = values::within(0.1f32, 16.0))]
    pub scale: Option<f32>,

    /// The HUD's language
    #[arg(long, global = true, value_enum, ignore_case = true, default_value = "zh")]
    lang: Lang,

    /// A number or part of a name from `ballstorm adapters` [default: the fastest]
    #[arg(long, global = true, value_name = "WHICH")]
    adapter: Option<String>,
}

impl Cli {
    /// Exits by itself on a wrong call, `--help` or `--version`.
    pub fn from_arguments() -> Self {
        let mut arguments: Vec<OsString> = std::env::args_os().collect();
        if let Some(place) = arguments.iter().skip(1).position(|argument| argument == "--bench") {
            arguments.remove(place + 1);
            arguments.insert(1, "bench".into());
        }
        Self::try_parse_from(arguments).unwrap_or_else(|error| {
            let whole = error.to_string();
            let message = brief(&whole);
            if !error.use_stderr() || message == whole {
                error.exit();
            }
            failure::note(message.trim_end());
            std::process::exit(error.exit_code())
        })
    }
}

impl Command {
    pub fn has_output(&self) -> bool {
        match self {
            Self::Render(_) => true,
            Self::Bench(options) => options.out.is_some(),
            Self::View(options) => options.out.is_some(),
            _ => false,
        }
    }
}

impl Shared {
    /// The shell's settings for a picture or window of this logical size.
    pub fn shell_options(&self, size: UVec2) -> Options {
        Options {
            size,
            scale_factor: self.scale,
            language: match self.lang {
                Lang::Zh => Language::Chinese,
                Lang::En => Language::English,
            },
            adapter: self.adapter.as_deref().map(Into::into).unwrap_or_default(),
            method: if self.no_cull { Method::Plain } else { Method::Fastest },
            ..Options::default()
        }
    }
}
