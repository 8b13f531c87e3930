//! `ballstorm view`: particle data in a window, a picture or a film.

mod legend;
mod options;
mod player;
mod timeline;
mod tooltip;
mod viewer;
mod wording;

pub use options::ViewOptions;

use crate::cli::Shared;
use crate::failure::{note, report_notes, wrong_call};
use crate::{export, machine, play, progress};
use ballstorm::app::{self, Headless, Options, WindowError};
use ballstorm::formats::{self, FilmKind, Output, Trajectory};
use std::ops::ControlFlow;
use std::path::Path;
use viewer::Viewer;

pub fn run(options: &ViewOptions, shared: &Shared) -> anyhow::Result<()> {
    let mut shell = shared.shell_options(options.size.unwrap_or(Options::default().size));
    for path in &options.font {
        let font = std::fs::read(path);
        shell.fonts.push(font.map_err(|cause| anyhow::anyhow!("{}: {cause}", path.display()))?);
    }
    let film = match options.out.as_deref().map(Output::from_path).transpose()? {
        Some(Output::Film(kind)) => Some(kind),
        Some(Output::Csv) => {
            return Err(wrong_call("`view` writes pictures and films, not tables"));
        }
        Some(Output::Png) | None => None,
    };
    if film.is_some() && options.frame.is_some() {
        return Err(wrong_call("--frame picks one picture; for part of a film use --range"));
    }
    let fps_in_vain = options.out.is_some() && options.film.fps.is_some();
    if film.is_none() && (fps_in_vain || options.film.range.is_some() || options.every.is_some()) {
        return Err(wrong_call(
            "--fps, --range and --every are for films: end --out in .gif, .mp4, .webm or %04d.png",
        ));
    }
    machine::check_room_for_driver()?;
    match &options.out {
        Some(out) => export(options, &shell, out, film),
        None => show(options, shell),
    }
}

fn show(options: &ViewOptions, shell: Options) -> anyhow::Result<()> {
    let data = load(options)?;
    let name = options.files[0].file_name().unwrap_or_default().display();
    let shell = Options { title: format!("{name} — Ballstorm"), ..shell };
    match app::run_window(&mut Viewer::new(data, options)?, &shell) {
        Err(error @ WindowError::NoDisplay(_)) => anyhow::bail!(
            "{error}. This needs none:\n\n  {}{} --out view.png\n",
            play::program(),
            play::given_options()
        ),
        outcome => Ok(outcome?),
    }
}

fn export(
    options: &ViewOptions,
    shell: &Options,
    out: &Path,
    film: Option<FilmKind>,
) -> anyhow::Result<()> {
    export::spare_inputs(out, options.files.iter().chain(&options.font))?;
    if film != Some(FilmKind::NumberedPngs) {
        formats::check_writable(out)?;
    }
    // Opening a GPU takes about as long as reading a million rows.
    let (viewer, headless) = std::thread::scope(|scope| {
        let viewer = scope.spawn(|| Viewer::new(load(options)?, options));
        let headless = Headless::new(shell);
        (viewer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), headless)
    });
    let (mut viewer, mut headless) = (viewer?, headless?);
    let size_px = headless.shell.view().size_px;
    machine::check_room_for_picture(size_px, film, None)?;
    let (first, frames) = (viewer.frame(), viewer.data().frame_count());
    let Some(kind) = film else {
        if viewer.data().ball_count(first) == 0 {
            note(format_args!("ballstorm: frame {first} has no balls; --frame -1 is the last"));
        }
        return Ok(formats::write_png(out, &viewer.picture(&mut headless, first, None)?)?);
    };
    let every = options.every.unwrap_or(1);
    options.film.write(out, kind, size_px, frames.div_ceil(every), |frame| {
        let next = (frame + 1).checked_mul(every).filter(|&next| next < frames);
        viewer.picture(&mut headless, frame * every, next)
    })
}

fn load(options: &ViewOptions) -> anyhow::Result<Trajectory> {
    let mut bar = None;
    let data = Trajectory::open_with_progress(&options.files, &options.for_reading(), |read| {
        bar.get_or_insert_with(|| progress::bytes("reading", read.total)).set_position(read.done);
        ControlFlow::Continue(())
    });
    drop(bar);
    let data = data?;
    report_notes(data.notes());
    Ok(data)
}
