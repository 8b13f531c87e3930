//! The options of `ballstorm view`.

use crate::export::FilmOptions;
use crate::{machine, values};
use ballstorm::formats::{Axes, ColorScale, DecimalMark, Paint, ReadOptions, Size};
use ballstorm::{Color, UVec2};
use clap::ValueEnum;
use std::ops::RangeInclusive;
use std::path::PathBuf;

const COLUMNS: &str = "Columns, by name or by place as c1, c2, ...";
const LOOK: &str = "Look";

#[derive(Debug, clap::Args)]
pub struct ViewOptions {
    /// Delimited text, a LAMMPS dump or a .npy, gzipped or not; - for stdin; or one file a step
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// The frame to show, counted from 0; -1 is the last
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    pub frame: Option<i64>,

    /// The size of the window or picture [default: 920x620]
    #[arg(long, value_name = "WxH", allow_hyphen_values = true, value_parser = values::size)]
    pub size: Option<UVec2>,

    /// Write a .png, .gif, .mp4, .webm or numbered pictures such as frames/%04d.png, with no display
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,

    /// Leave out rows with a bad value, and say how many
    #[arg(long)]
    skip_bad_rows: bool,

    /// The decimal mark, for a file in which 1,234 could mean two things
    #[arg(long, value_enum, value_name = "MARK")]
    decimal: Option<Mark>,

    /// The x coordinate
    #[arg(short, long, value_name = "COLUMN", help_heading = COLUMNS)]
    x: Option<String>,

    /// The y coordinate
    #[arg(short, long, value_name = "COLUMN", help_heading = COLUMNS)]
    y: Option<String>,

    /// The z coordinate
    #[arg(short, long, value_name = "COLUMN", help_heading = COLUMNS)]
    z: Option<String>,

    /// The radius, or a number for all balls [default: fitted, if the file has none]
    #[arg(long, value_name = "COLUMN|R", help_heading = COLUMNS, allow_negative_numbers = true)]
    #[arg(value_parser = size(1.0, Size::Radii))]
    radius: Option<Size>,

    /// The diameter, or a number for all balls
    #[arg(long, value_name = "COLUMN|D", help_heading = COLUMNS, allow_negative_numbers = true)]
    #[arg(value_parser = size(0.5, Size::Diameters), conflicts_with = "radius")]
    diameter: Option<Size>,

    /// A column of colours, or one such as #ff8000 or orange for all balls
    #[arg(long, value_name = "COLUMN|COLOR", help_heading = COLUMNS, value_parser = paint)]
    color: Option<Paint>,

    /// Colour by this column's values, with a legend; `speed` also works with vx and vy
    #[arg(long, value_name = "COLUMN", help_heading = COLUMNS, conflicts_with = "color")]
    color_by: Option<String>,

    /// The column that groups rows into frames [default: frame, timestep or step]
    #[arg(long, value_name = "COLUMN", help_heading = COLUMNS)]
    frame_column: Option<String>,

    /// How values become colours [default: categories for text, types and clusters, else viridis]
    #[arg(long, value_enum, value_name = "SCALE", help_heading = LOOK, requires = "color_by")]
    colors: Option<Scale>,

    /// The values at the ends of viridis [default: those of all frames]
    #[arg(long, value_name = "MIN..MAX", help_heading = LOOK, requires = "color_by")]
    #[arg(allow_hyphen_values = true, value_parser = range)]
    color_range: Option<RangeInclusive<f64>>,

    /// The coordinates that point right and up, such as xz; the third is the depth [default: xy]
    #[arg(long, help_heading = LOOK)]
    axes: Option<Axes>,

    /// What to show from left to right [default: all balls of all frames]
    #[arg(long, value_name = "MIN..MAX", help_heading = LOOK)]
    #[arg(allow_hyphen_values = true, value_parser = range)]
    x_range: Option<RangeInclusive<f64>>,

    /// What to show from bottom to top
    #[arg(long, value_name = "MIN..MAX", help_heading = LOOK)]
    #[arg(allow_hyphen_values = true, value_parser = range)]
    y_range: Option<RangeInclusive<f64>>,

    /// y points down, as in a photograph [default: only in CSV from `ballstorm render`]
    #[arg(long, help_heading = LOOK)]
    y_down: bool,

    /// y points up, even in CSV from `ballstorm render`
    #[arg(long, help_heading = LOOK, conflicts_with = "y_down")]
    y_up: bool,

    /// Give the balls the sandbox's glow and outline
    #[arg(long, help_heading = LOOK)]
    pub glow: bool,

    /// The smallest radius on screen, in pixels [default: 1, down to 0.25 in a large crowd]
    #[arg(long, value_name = "PX", help_heading = LOOK, allow_negative_numbers = true)]
    #[arg(value_parser = values::within(0.0f32, 1000.0))]
    pub min_radius: Option<f32>,

    /// The colour behind the balls, such as #ffffff or white
    #[arg(long, value_name = "COLOR", help_heading = LOOK, default_value_t = Color::NIGHT)]
    pub background: Color,

    /// A font for labels that the built-in and system fonts cannot show
    #[arg(long, value_name = "FILE", help_heading = LOOK)]
    pub font: Vec<PathBuf>,

    /// Put only every Nth frame in the film
    #[arg(long, value_name = "N", help_heading = "Films", allow_negative_numbers = true)]
    #[arg(value_parser = values::within(1usize, 1_000_000_000))]
    pub every: Option<usize>,

    #[command(flatten)]
    pub film: FilmOptions,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Mark {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Scale {
    Viridis,
    Categories,
}

fn size(
    to_radius: f64,
    column: fn(String) -> Size,
) -> impl Fn(&str) -> Result<Size, &'static str> + Clone + Send + Sync {
    move |text| match text.parse::<f64>() {
        Ok(size) if size > 0.0 && size < 1e100 => Ok(Size::Radius(size * to_radius)),
        Ok(_) => Err("expected a column or a positive number"),
        Err(_) => Ok(column(text.into())),
    }
}

fn paint(text: &str) -> Result<Paint, ballstorm::ParseColorError> {
    if text.starts_with('#') {
        text.parse().map(Paint::Color)
    } else {
        Ok(Paint::Colors(text.into()))
    }
}

fn range(text: &str) -> Result<RangeInclusive<f64>, &'static str> {
    let bound = |text| values::within(-1e100, 1e100)(text).ok();
    let range = text.split_once("..").and_then(|(min, max)| Some(bound(min)?..=bound(max)?));
    range
        .filter(|it| it.start() < it.end())
        .ok_or("expected MIN..MAX with MIN below MAX, such as -2..2.5")
}

impl ViewOptions {
    pub fn for_reading(&self) -> ReadOptions {
        ReadOptions {
            coordinates: [self.x.clone(), self.y.clone(), self.z.clone()],
            frame: self.frame_column.clone(),
            size: self.radius.clone().or(self.diameter.clone()),
            paint: self.color_by.clone().map(Paint::By).or(self.color.clone()),
            color_scale: self.colors.map(|scale| match scale {
                Scale::Viridis => ColorScale::Viridis,
                Scale::Categories => ColorScale::Categories,
            }),
            color_range: self.color_range.clone(),
            axes: self.axes,
            view: [self.x_range.clone(), self.y_range.clone()],
            y_down: (self.y_down || self.y_up).then_some(self.y_down),
            decimal_mark: self.decimal.map(|mark| match mark {
                Mark::Point => DecimalMark::Point,
                Mark::Comma => DecimalMark::Comma,
            }),
            skip_bad_rows: self.skip_bad_rows,
            // Two frames with their rows take about as much as a colliding ball.
            row_limit: machine::ball_limit(true),
            ..ReadOptions::default()
        }
    }
}
