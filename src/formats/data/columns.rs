//! Finds what each column is for, by its name or by the user's choice.

use super::{Axes, ColorScale, Paint, ReadOptions, Size};
use crate::formats::{ReadError, balls_csv};
use std::ops::{Index, IndexMut, RangeInclusive};

/// A number that a ball may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    X,
    Y,
    Z,
    Radius,
    Vx,
    Vy,
    Vz,
    Red,
    Green,
    Blue,
    /// What the ball is coloured by, or the index of its label.
    Value,
    Frame,
    Id,
}

use Field::*;

impl Field {
    pub const ALL: [Self; 13] = [X, Y, Z, Radius, Vx, Vy, Vz, Red, Green, Blue, Value, Frame, Id];
    pub const COORDINATES: [Self; 3] = [X, Y, Z];
    pub const VELOCITY: [Self; 3] = [Vx, Vy, Vz];
    pub const CHANNELS: [Self; 3] = [Red, Green, Blue];
}

/// One `T` for each [`Field`].
#[derive(Clone, Debug, Default)]
pub(super) struct ByField<T>(pub [T; Field::ALL.len()]);

impl<T> Index<Field> for ByField<T> {
    type Output = T;

    fn index(&self, field: Field) -> &T {
        &self.0[field as usize]
    }
}

impl<T> IndexMut<Field> for ByField<T> {
    fn index_mut(&mut self, field: Field) -> &mut T {
        &mut self.0[field as usize]
    }
}

/// Why the data is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    View,
    /// To start the sandbox, which has speeds and no depth.
    Start,
}

/// What the readers are asked for.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub options: &'a ReadOptions,
    pub purpose: Purpose,
}

/// Names by which a column is found, the likeliest first. `*` is the letter of an axis.
const COORDINATE: &str = "* pos* *pos position* *position *coord coord* *coordinate center* \
                          centre* *center *centre centroid* *centroid c* *u";
const SCALED_COORDINATE: &str = "*s *su";
const VELOCITY: &str = "v* vel* *vel velocity* *velocity";
const RADIUS: &str = "radius r radii 半径";
const DIAMETER: &str = "diameter diam d 直径";
const COLOR: &str = "color colour 颜色";
const FRAME: &str = "frame frameid frameno framenumber frameindex timestep step 帧";
const CATEGORY: &str = "type kind species element group class category label phase state";
const LENGTH_UNITS: [(&str, f64); 8] = [
    ("km", 1e3),
    ("m", 1.0),
    ("cm", 1e-2),
    ("mm", 1e-3),
    ("um", 1e-6),
    ("µm", 1e-6),
    ("μm", 1e-6),
    ("nm", 1e-9),
];

/// A column's name with letter case, punctuation and unit set aside.
#[derive(Clone, Debug)]
struct Name {
    key: String,
    metres: Option<f64>,
}

pub(super) fn is_length_unit(text: &str) -> bool {
    ["px", "pixel", "pixels"].contains(&text) || LENGTH_UNITS.iter().any(|unit| unit.0 == text)
}

impl Name {
    fn new(written: &str) -> Self {
        let lower = written.to_lowercase();
        let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
        let (stem, unit) = (lower.split_once(['/', '(', '[', '（']))
            .filter(|(_, unit)| !unit.starts_with(|c: char| c.is_ascii_digit()))
            .or_else(|| lower.rsplit_once(['_', ' ']).filter(|(_, unit)| is_length_unit(unit)))
            .unwrap_or((&lower, ""));
        let unit = letters(unit);
        let metres = LENGTH_UNITS.iter().find(|known| known.0 == unit).map(|known| known.1);
        Self { key: letters(stem), metres }
    }
}

/// The names of a file's columns.
#[derive(Clone, Debug)]
pub(super) struct Names {
    pub written: Vec<String>,
    parsed: Vec<Name>,
    /// LAMMPS has names for fractions of the box, and lists atoms in no fixed order.
    in_dump: bool,
}

impl Names {
    pub fn new(written: Vec<String>, in_dump: bool) -> Self {
        Self { parsed: written.iter().map(|name| Name::new(name)).collect(), written, in_dump }
    }

    pub fn len(&self) -> usize {
        self.written.len()
    }

    fn with_key<'a>(&'a self, key: &'a str) -> impl Iterator<Item = usize> + 'a {
        (0..self.len()).filter(move |&column| self.parsed[column].key == key)
    }

    fn only(&self, mut columns: impl Iterator<Item = usize>) -> Result<Option<usize>, ReadError> {
        match (columns.next(), columns.next()) {
            (Some(first), Some(second)) => Err(ReadError::new(format!(
                "columns `{}` and `{}` have the same meaning; rename one, or choose c{} or c{} \
                 with an option of `view`",
                self.written[first],
                self.written[second],
                first + 1,
                second + 1
            ))),
            (column, _) => Ok(column),
        }
    }

    fn find(&self, keys: &str) -> Result<Option<usize>, ReadError> {
        keys.split(' ').find_map(|key| self.only(self.with_key(key)).transpose()).transpose()
    }

    fn find_for_axis(&self, keys: &str, axis: usize) -> Result<Option<usize>, ReadError> {
        self.find(&keys.replace('*', ["x", "y", "z"][axis]))
    }

    fn named(&self, choice: &str) -> Result<Option<usize>, ReadError> {
        let exact = self.only((0..self.len()).filter(|&column| self.written[column] == choice))?;
        if exact.is_some() { Ok(exact) } else { self.only(self.with_key(&Name::new(choice).key)) }
    }

    fn chosen(&self, choice: &str) -> Result<usize, ReadError> {
        let place = choice.strip_prefix('c').and_then(|number| number.parse::<usize>().ok());
        let by_place = place.filter(|place| (1..=self.len()).contains(place));
        self.named(choice)?.or(by_place.map(|place| place - 1)).ok_or_else(|| {
            ReadError::wrong_call(format!("there is no column `{choice}`; {}", self.listing()))
        })
    }

    fn listing(&self) -> String {
        let mut names = self.written.join(", ");
        if let Some((end, _)) = names.char_indices().nth(300) {
            names.replace_range(end.., "...");
        }
        format!("the columns are {}", names.replace(char::is_control, "?"))
    }

    fn coordinate(&self, axis: usize) -> Result<Option<usize>, ReadError> {
        match self.find_for_axis(COORDINATE, axis)? {
            None if self.in_dump => self.find_for_axis(SCALED_COORDINATE, axis),
            column => Ok(column),
        }
    }

    pub fn starts_with_color(&self) -> bool {
        self.find(COLOR) == Ok(Some(0))
    }

    /// Whether these could be the names in a header: two coordinates are among them.
    pub fn has_coordinates(&self, options: &ReadOptions) -> bool {
        let named = |axis: usize| {
            let chosen = options.coordinates[axis].as_ref().map(|choice| self.named(choice));
            chosen.is_some_and(|it| it != Ok(None)) || self.coordinate(axis) != Ok(None)
        };
        (0..3).filter(|&axis| named(axis)).count() >= 2
    }
}

/// What the columns of one file are for.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    pub names: Names,
    pub numbers: ByField<Option<usize>>,
    pub colors: Option<usize>,
    pub labels: Option<usize>,
    /// The name of what the balls are coloured by.
    pub colored_by: Option<String>,
    /// Turns the size column into radii in the units of the coordinates.
    pub size_factor: f64,
    pub axes: Axes,
    /// Whether z is surely a length like x and y.
    pub is_3d: bool,
    pub purpose: Purpose,
    pub skip_bad_rows: bool,
}

impl Columns {
    /// `holds_text` says whether most of a column's first cells are not numbers.
    pub fn find(
        names: Names,
        request: Request,
        holds_text: impl Fn(usize) -> bool,
    ) -> Result<Self, ReadError> {
        let Request { options, purpose } = request;
        let mut columns = Self {
            numbers: ByField::default(),
            colors: None,
            labels: None,
            colored_by: None,
            size_factor: 1.0,
            axes: options.axes.unwrap_or_default(),
            is_3d: names.in_dump || options.axes.is_some(),
            purpose,
            skip_bad_rows: options.skip_bad_rows,
            names,
        };
        columns.find_coordinates(options)?;
        columns.find_size(options)?;
        columns.find_paint(options, holds_text)?;
        if purpose == Purpose::Start {
            columns.find_velocity()?;
        }
        if columns.names.in_dump && options.frame.is_some() {
            return Err(ReadError::wrong_call("a dump has its own frames; drop --frame-column"));
        } else if columns.names.in_dump {
            columns.numbers[Id] = columns.names.find("id")?;
        } else {
            let chosen = options.frame.as_ref().map(|choice| columns.names.chosen(choice));
            columns.numbers[Frame] =
                chosen.map_or_else(|| columns.names.find(FRAME), |it| it.map(Some))?;
        }
        Ok(columns)
    }

    fn find_coordinates(&mut self, options: &ReadOptions) -> Result<(), ReadError> {
        let depth = self.axes.order()[2];
        for (axis, field) in Field::COORDINATES.into_iter().enumerate() {
            self.numbers[field] = match &options.coordinates[axis] {
                Some(choice) => Some(self.names.chosen(choice)?),
                None if axis == depth && self.purpose == Purpose::Start && !self.is_3d => None,
                None => self.names.coordinate(axis)?,
            };
            if self.numbers[field].is_none() && axis != depth {
                let (letter, listing) = (["x", "y", "z"][axis], self.names.listing());
                let fix = match self.purpose {
                    Purpose::View => {
                        format!("name one so, or choose one as in --{letter} c{}", axis + 1)
                    }
                    Purpose::Start => "name one so in a header".into(),
                };
                return Err(ReadError::new(format!("no column is `{letter}`: {fix}; {listing}")));
            }
        }
        Ok(())
    }

    fn find_size(&mut self, options: &ReadOptions) -> Result<(), ReadError> {
        let names = &self.names;
        let radius = if self.channels()?.is_some() { "radius" } else { RADIUS };
        let size = match &options.size {
            Some(Size::Radii(choice)) => Some((names.chosen(choice)?, 1.0)),
            Some(Size::Diameters(choice)) => Some((names.chosen(choice)?, 0.5)),
            Some(Size::Radius(_)) => None,
            // A whole word outranks a letter: beside `diameter`, `r` may be a distance.
            None => [("radius", 1.0), ("diameter", 0.5), (radius, 1.0), (DIAMETER, 0.5)]
                .into_iter()
                .find_map(|(keys, factor)| {
                    Some(names.find(keys).transpose()?.map(|it| (it, factor)))
                })
                .transpose()?,
        };
        if let Some((column, factor)) = size {
            let metres = |column: Option<usize>| names.parsed[column?].metres;
            let units = metres(Some(column)).zip(metres(self.numbers[X]));
            self.size_factor = factor * units.map_or(1.0, |(size, position)| size / position);
            self.numbers[Radius] = Some(column);
        }
        Ok(())
    }

    fn find_velocity(&mut self) -> Result<(), ReadError> {
        for (axis, field) in Field::VELOCITY.into_iter().enumerate() {
            self.numbers[field] = self.names.find_for_axis(VELOCITY, axis)?;
        }
        Ok(())
    }

    fn channels(&self) -> Result<Option<[usize; 3]>, ReadError> {
        let [red, green, blue] = ["red r", "green g", "blue b"].map(|keys| self.names.find(keys));
        Ok(red.ok().flatten().zip(green?).zip(blue?).map(|((r, g), b)| [r, g, b]))
    }

    fn find_paint(
        &mut self,
        options: &ReadOptions,
        holds_text: impl Fn(usize) -> bool,
    ) -> Result<(), ReadError> {
        let by = match &options.paint {
            Some(Paint::Color(_)) => return Ok(()),
            Some(Paint::Colors(choice)) => {
                self.colors = Some(self.names.chosen(choice)?);
                return Ok(());
            }
            Some(Paint::By(choice)) => match self.names.chosen(choice) {
                Err(error) if choice.eq_ignore_ascii_case("speed") => {
                    self.find_velocity()?;
                    self.colored_by = Some(choice.clone());
                    return self.numbers[Vx].and(self.numbers[Vy]).map(drop).ok_or(error);
                }
                column => column?,
            },
            None => match self.names.find(COLOR)? {
                Some(column) if self.purpose == Purpose::View && !holds_text(column) => column,
                Some(column) => {
                    self.colors = Some(column);
                    return Ok(());
                }
                None => {
                    let channels = self.channels()?.into_iter().flatten();
                    channels.zip(Field::CHANNELS).for_each(|(at, it)| self.numbers[it] = Some(at));
                    return Ok(());
                }
            },
        };
        let is_category = CATEGORY.split(' ').any(|key| self.names.parsed[by].key == key);
        match options.color_scale {
            Some(ColorScale::Categories) => self.labels = Some(by),
            None if options.color_range.is_none() && (is_category || holds_text(by)) => {
                self.labels = Some(by);
            }
            _ => self.numbers[Value] = Some(by),
        }
        let written = &self.names.written[by];
        self.colored_by = Some(match &options.paint {
            // The file's capitals must not change the picture.
            Some(Paint::By(choice)) if choice.eq_ignore_ascii_case(written) => choice.clone(),
            _ => written.clone(),
        });
        Ok(())
    }

    /// The fields that the file has, with their columns.
    pub fn fields(&self) -> impl Iterator<Item = (Field, usize)> {
        Field::ALL.into_iter().filter_map(|field| Some((field, self.numbers[field]?)))
    }

    /// What a column may hold, or `None` if it is not read as numbers.
    pub fn rule(&self, column: usize) -> Option<Rule> {
        // The shortest digits of `f32::MAX` are a little above it.
        let most = if self.purpose == Purpose::Start { 3.402_823_5e38 } else { 1e100 };
        let depth = Field::COORDINATES[self.axes.order()[2]];
        let rule = |field| match field {
            Radius if self.purpose == Purpose::Start => Rule::new(f32::MIN_POSITIVE.into(), most),
            Radius => Rule::new(0.0, most),
            Red | Green | Blue => Rule::new(0.0, 255.0),
            _ => Rule {
                optional: field == Value || (field == depth && !self.is_3d),
                ..Rule::new(-most, most)
            },
        };
        // The fields with narrower rules come first.
        self.fields().find(|&(_, at)| at == column).map(|(field, _)| rule(field))
    }

    /// For each axis, whether the file gives fractions of the box.
    pub fn scaled_axes(&self) -> [bool; 3] {
        [0, 1, 2].map(|axis| {
            let column = self.numbers[Field::COORDINATES[axis]];
            let scaled = ["xs", "ys", "zs"][axis];
            column.is_some_and(|column| self.names.parsed[column].key.starts_with(scaled))
        })
    }

    /// Whether these are the columns that the sandbox writes, where y points down.
    pub fn are_the_sandboxs(&self) -> bool {
        let named = self.names.parsed.iter().filter(|name| !name.key.is_empty()).count();
        named == balls_csv::HEADER.len()
            && balls_csv::HEADER.iter().all(|key| self.names.with_key(key).count() == 1)
    }

    /// A column that may tell frames apart, when none does.
    pub fn unused_time(&self) -> Option<&str> {
        let time = self.names.find("time t").ok().flatten().filter(|&at| self.rule(at).is_none());
        time.map(|column| &*self.names.written[column])
    }

    /// An error that names the column.
    pub fn bad_value(&self, column: usize, problem: &str) -> ReadError {
        ReadError::new(format!("`{}` {problem}", self.names.written[column])).in_column(column)
    }
}

/// The numbers that a column may hold.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub range: RangeInclusive<f64>,
    /// Whether a value may be missing, which makes it NaN.
    optional: bool,
}

impl Rule {
    fn new(least: f64, most: f64) -> Self {
        Self { range: least..=most, optional: false }
    }

    /// What is wrong with `value`, if anything.
    #[inline]
    pub fn objection(&self, value: f64) -> Option<&'static str> {
        match value {
            _ if self.range.contains(&value) => None,
            _ if value.is_nan() => (!self.optional).then_some("which is not a number"),
            _ if value.is_infinite() => Some("which is not finite"),
            _ if value <= 0.0 && *self.range.start() >= 0.0 => Some("which is not positive"),
            _ => Some("which is out of range"),
        }
    }
}
