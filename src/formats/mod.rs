//! Balls in and out of files: particle data, pictures and films.
//!
//! Every file is written whole or not at all.

#[cfg(feature = "formats")]
mod balls_csv;
#[cfg(feature = "formats")]
mod data;
mod drafts;
mod film;
mod output;
mod png;
#[cfg_attr(not(feature = "formats"), expect(dead_code))]
mod read_error;
mod whole;

pub use self::png::{read_png, write_new_png, write_png};
#[cfg(feature = "formats")]
pub use crate::scene::{SaveError, SaveProblem, load_world, save_world};
#[cfg(feature = "formats")]
pub use balls_csv::write_balls_csv;
#[cfg(feature = "formats")]
pub use data::{
    Axes, Axis, ColorScale, DecimalMark, Frame, Legend, Note, Paint, ParseAxesError, Progress,
    ReadOptions, Size, Trajectory, read_start,
};
pub use film::{Film, FilmError, FilmKind, FilmPlan, FilmSettings};
pub use read_error::ReadError;
pub use whole::{WriteError, write_whole};

// Details of the program.
#[cfg(feature = "formats")]
#[doc(hidden)]
pub use {balls_csv::is_balls_csv, data::list_files};
#[doc(hidden)]
pub use {
    drafts::{abandon_drafts, clear_stale_drafts, stop_flag},
    output::{Output, UnknownOutput},
    whole::check_writable,
};
