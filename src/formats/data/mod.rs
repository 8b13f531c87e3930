//! Particle data: delimited text, LAMMPS dumps and NumPy arrays.
//!
//! Each format has a *cutter*, which splits the input into blocks of whole rows, and a *layout*,
//! which turns one block into columns by their *roles*.
//! One pass parses the blocks on all threads, to check every
//! value and to learn the bounds, the colour range and which rows make each frame. Parsed blocks
//! stay in memory up to a budget; the others are parsed again when a frame needs them.
//!
//! `input → cutter → scan → Trajectory → Frame`

mod cells;
mod chunks;
mod coloring;
mod coordinates;
mod dtype;
mod dump;
mod ending;
mod field;
mod foreign;
mod gaps;
mod head;
mod header;
mod index;
mod input;
mod nameless;
mod names;
mod note;
mod npy;
mod number;
mod options;
mod patterns;
mod roles;
mod rows;
mod sample;
mod scan;
mod spacing;
mod start;
mod steps;
mod table;
mod trajectory;

pub use coloring::Legend;
pub use note::Note;
pub use options::{Axes, Axis, ColorScale, DecimalMark, Paint, ParseAxesError, ReadOptions, Size};
pub use patterns::list_files;
pub use scan::Progress;
pub use start::read_start;
pub use trajectory::{Frame, Trajectory};
