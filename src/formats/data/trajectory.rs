//! Particle data as frames of circles.

use super::{
    Legend, Note, Progress, ReadOptions, Size,
    coloring::Coloring,
    field::Field,
    index::{Index, Pick},
    roles::{Purpose, Request},
    rows::Span,
    scan::{Scanned, scan},
    spacing::fitting_radius,
};
use crate::{Circle, formats::ReadError};
use glam::DVec2;
use rayon::prelude::*;
use std::{ops::ControlFlow, path::Path};

/// Of the data's width or height, whichever is greater.
const MOST_FITTED_RADIUS: f64 = 1.0 / 30.0;
/// Of the view's shorter side, where all balls are on one spot and so have no spacing to fit.
const RADIUS_OF_ONE_SPOT: f64 = 1.0 / 200.0;

/// One or many frames of particles, from delimited text, LAMMPS dumps or NumPy arrays.
///
/// Frames come in a *world* that suits the renderer, whatever the units of the data: y points down,
/// the middle of the data is at zero, and its longer side is about a thousand units.
///
/// ```no_run
/// use ballstorm::formats::{Paint, ReadOptions, Trajectory};
///
/// let options = ReadOptions { paint: Some(Paint::By("vy".into())), ..Default::default() };
/// let pour = Trajectory::open(&["pour.dump.gz"], &options)?;
/// let last = pour.frame(pour.frame_count() - 1)?;
/// println!("{} balls; the first has {:?}", last.circles.len(), pour.values(&last, 0)?);
/// # Ok::<(), ballstorm::formats::ReadError>(())
/// ```
pub struct Trajectory {
    index: Index,
    coloring: Coloring,
    notes: Vec<Note>,
    /// The middle of the view, in the units of the data.
    middle: DVec2,
    /// World units for one of the data's. A power of two, so that scaling loses nothing.
    scale: DVec2,
    world_size: DVec2,
    /// For rows that have none.
    radius: f64,
}

/// The balls at one time.
pub struct Frame {
    /// In paint order, with positions as offsets from `origin`.
    pub circles: Vec<Circle>,
    /// In world units.
    pub origin: DVec2,
    /// For each circle, its block and where its row starts in that.
    sources: Vec<(u32, u32)>,
}

impl Trajectory {
    /// Reads and checks all of the data.
    ///
    /// Several files are one trajectory. A path may be `-` for standard input, or a pattern for
    /// [`list_files`](super::list_files). Formats and gzip are known by content, not by name.
    pub fn open(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self, ReadError> {
        Self::open_with_progress(paths, options, |_| ControlFlow::Continue(()))
    }

    /// As [`open`](Self::open), calling `progress` every few megabytes. A break ends in an error.
    pub fn open_with_progress(
        paths: &[impl AsRef<Path>],
        options: &ReadOptions,
        progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Self, ReadError> {
        let Scanned { index, roles, labels, mut notes } =
            scan(paths, Request { options, purpose: Purpose::View }, progress)?;
        let fullest = (0..index.frame_count()).max_by_key(|&frame| index.rows_in(frame));
        let Some(fullest) = fullest.filter(|&frame| index.rows_in(frame) > 0) else {
            let problem = "there are no rows of data to draw";
            return Err(ReadError::new(problem).in_file(index.last_file()));
        };
        let extent = index.extent();
        notes.extend(
            (extent.missing_values > 0).then_some(Note::MissingValues(extent.missing_values)),
        );
        let unused_time = roles.unused_time().filter(|_| index.frame_count() == 1);
        notes.extend(unused_time.map(Note::UnusedTime));

        let spread = extent.x.length().max(extent.y.length());
        let lacks_radii =
            index.blocks.iter().any(|it| it.layout.roles().numbers[Field::Radius].is_none());
        let view = |margin: f64| {
            [(extent.x, &options.view[0]), (extent.y, &options.view[1])].map(|axis| match axis {
                (_, Some(range)) => Span(*range.start(), *range.end()),
                (Span(least, most), None) => Span(least - margin, most + margin),
            })
        };
        let around_balls = |radius: f64| (radius, view(radius));
        let (radius, [x, y]) = match options.size {
            Some(Size::Radius(radius)) => around_balls(radius),
            _ if !lacks_radii => around_balls(0.0),
            _ if spread == 0.0 => {
                let [x, y] = view(extent.x.0.abs().max(extent.y.0.abs()).max(1.0));
                (x.length().min(y.length()) * RADIUS_OF_ONE_SPOT, [x, y])
            }
            _ => {
                let fitting = fitting_radius(&index.select(fullest)?, roles.is_3d);
                around_balls(fitting.unwrap_or(f64::INFINITY).min(spread * MOST_FITTED_RADIUS))
            }
        };
        let size = DVec2::new(x.length(), y.length());
        let longer = Some(size.max_element()).filter(|&it| it > 1e-200).unwrap_or(1.0);
        let scale = (1024.0 / longer).log2().round().exp2();
        let y_down = options.y_down.unwrap_or(roles.are_the_sandboxs());
        Ok(Self {
            coloring: Coloring::new(options, roles.color, labels, &extent),
            middle: DVec2::new(x.0.midpoint(x.1), y.0.midpoint(y.1)),
            scale: DVec2::new(scale, if y_down { scale } else { -scale }),
            world_size: (size * scale).max(DVec2::ONE),
            index,
            notes,
            radius,
        })
    }

    /// At least 1.
    pub fn frame_count(&self) -> usize {
        self.index.frame_count()
    }

    /// The number of balls in a frame, or 0 if there is no such frame.
    pub fn ball_count(&self, frame: usize) -> usize {
        if frame < self.frame_count() { self.index.rows_in(frame) } else { 0 }
    }

    /// A frame's time step in a dump, or its value in the frame column.
    pub fn step(&self, frame: usize) -> Option<f64> {
        (frame < self.frame_count()).then(|| self.index.step(frame))?
    }

    /// The size of the box around zero that holds every ball of every frame, in world units.
    pub fn world_size(&self) -> DVec2 {
        self.world_size
    }

    /// A point of the world, in the coordinates of the file.
    pub fn data_from_world(&self, point: DVec2) -> DVec2 {
        point / self.scale + self.middle
    }

    /// A length in the world, in the units of the file.
    pub fn data_length(&self, length: f64) -> f64 {
        length / self.scale.x
    }

    /// What the colours mean, if balls are coloured by a column.
    pub fn legend(&self) -> Option<&Legend> {
        self.coloring.legend.as_ref()
    }

    /// What was left out or is in doubt. Show these to the user.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// A frame, counted from 0, with its origin at zero.
    pub fn frame(&self, frame: usize) -> Result<Frame, ReadError> {
        self.frame_around(frame, DVec2::ZERO)
    }

    /// A frame whose positions are most precise near `origin`, for a camera zoomed far in there.
    pub fn frame_around(&self, frame: usize, origin: DVec2) -> Result<Frame, ReadError> {
        if frame >= self.frame_count() {
            let last = self.frame_count() - 1;
            let problem = format!("there is no frame {frame}; the frames are 0 to {last}");
            return Err(ReadError::wrong_call(problem).in_file(self.index.last_file()));
        }
        let mut selection = self.index.select(frame)?;
        selection.sort_for_painting();
        let palettes: Vec<_> =
            selection.blocks.iter().map(|(_, rows)| self.coloring.palette(rows)).collect();
        let ball = |&pick: &Pick| {
            let ((block, rows), row) = (&selection.blocks[pick.block as usize], pick.row as usize);
            let position = DVec2::new(rows.numbers[Field::X][row], rows.numbers[Field::Y][row]);
            let radius = rows.numbers[Field::Radius].get(row).unwrap_or(&self.radius);
            let circle = Circle {
                position: ((position - self.middle) * self.scale - origin).as_vec2(),
                radius: (radius * self.scale.x) as f32,
                color: self.coloring.color(rows, row, &palettes[pick.block as usize]),
            };
            (circle, (*block as u32, rows.starts[row]))
        };
        let (circles, sources) = selection.picks.par_iter().with_min_len(4096).map(ball).unzip();
        Ok(Frame { circles, origin, sources })
    }

    /// The name and text of every cell in the row of one of a frame's circles.
    ///
    /// # Panics
    /// If the frame has no such circle, or is from another trajectory.
    pub fn values(&self, frame: &Frame, circle: usize) -> Result<Vec<(String, String)>, ReadError> {
        let (block, start) = frame.sources[circle];
        self.index.cells(block as usize, start)
    }
}
