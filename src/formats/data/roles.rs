//! Finds what each column is for, by the user's choice or by its name.
//!
//! Options go first, and a column that one has taken gets no second role by its name. `Paint::By`
//! takes none: it only shows a column, and balls coloured by `radius` keep their sizes.

use super::{
    Axes, ColorScale, Paint, ReadOptions, Size, coordinates,
    field::{ByField, Field, Rule},
    names::{Dialect, Name, Names, Search, is_digits, spell},
    sample::Sample,
};
use crate::Color;
use crate::formats::{ReadError, balls_csv, read_error::excerpt};

// Keys are parted by spaces, the likeliest first.

/// Each with the factor that gives a radius. Beside `diameter`, `r` may be a distance.
const SIZES: [(&str, f64); 4] =
    [("radius", 1.0), ("diameter", 0.5), ("r radii 半径", 1.0), ("diam d 直径", 0.5)];
const COLOR: &str = "color colour 颜色";
const FRAME: &str = "frame frameid frameno framenumber frameindex timestep step 帧";
const TIME: &str = "time t";
/// The first is the empty name.
const ROW_NAME: &str = " unnamed0 index id pointid particleidentifier";
const SCALED: [&str; 3] = ["xs xsu", "ys ysu", "zs zsu"];
/// Patterns for [`spell`].
const VELOCITY: &str = "v* vel* *vel velocity* *velocity vel# velocity#";
const CHANNELS: &str = "red/green/blue r/g/b colorr/colorg/colorb colourr/colourg/colourb \
                        colorred/colorgreen/colorblue color# colors# rgb#";
/// These are categories whatever they hold.
const CATEGORY: &str = "type kind species element group class category label phase state typelabel";
/// These are categories if they hold whole numbers. They may end a name, as in `seurat_clusters`.
const GROUPING: &str = "type types kind species group class category label labels cluster clusters \
                        clusterid leiden louvain kmeans dbscan hdbscan community snn ident batch \
                        particle track trackid matid celltype particletype structuretype";
/// These and numbers may follow a word of [`GROUPING`], as in `leiden_res_0.5`.
const GROUPING_SUFFIX: [&str; 5] = ["id", "no", "number", "index", "res"];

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

impl Request<'_> {
    fn is_3d(self, names: &Names) -> bool {
        names.dialect == Dialect::Lammps || self.options.axes.is_some()
    }

    pub fn wants_depth(self, names: &Names) -> bool {
        self.purpose == Purpose::View || self.is_3d(names)
    }
}

/// Where the balls' colours come from.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum ColorSource {
    /// The fields of red, green and blue, if the file has them.
    ChannelsOrNone,
    Fixed(Color),
    /// This column holds colours.
    Colors(usize),
    /// [`Field::Value`], on a ramp.
    Values {
        title: String,
    },
    /// The length of the velocity, on a ramp.
    Speed {
        title: String,
    },
    /// Each distinct cell of `column` is a category.
    Labels {
        column: usize,
        title: String,
    },
}

/// What the columns of one file are for.
#[derive(Clone, Debug)]
pub(super) struct Roles {
    pub names: Names,
    pub numbers: ByField<Option<usize>>,
    pub color: ColorSource,
    /// Turns the size column into radii in the units of the coordinates.
    pub size_factor: f64,
    /// Whether the size column may yet turn out to be z, and so may be negative.
    pub size_is_guess: bool,
    pub axes: Axes,
    /// Whether z is surely a length like x and y.
    pub is_3d: bool,
    pub purpose: Purpose,
    pub skip_bad_rows: bool,
}

impl Roles {
    pub fn find(names: Names, sample: &Sample, request: Request) -> Result<Self, ReadError> {
        let Request { options, purpose } = request;
        let search = &mut Search { names: &names, sample, taken: Vec::new() };
        let mut numbers = ByField::default();

        let chosen_size = match &options.size {
            Some(Size::Radii(choice)) => Some((search.take(choice, "Size::Radii")?, 1.0)),
            Some(Size::Diameters(choice)) => Some((search.take(choice, "Size::Diameters")?, 0.5)),
            Some(Size::Radius(_)) | None => None,
        };
        let chosen_frame = options.frame.as_ref().map(|it| search.take(it, "ReadOptions::frame"));
        let chosen_frame = chosen_frame.transpose()?;

        let coordinates = coordinates::find(search, request)?;
        numbers.set(Field::COORDINATES, coordinates);
        match (names.dialect, chosen_frame) {
            (Dialect::Lammps, Some(_)) => {
                let problem = "a dump has its own frames; drop ReadOptions::frame";
                return Err(ReadError::wrong_call(problem));
            }
            (Dialect::Lammps, None) => numbers[Field::Id] = names.with_key("id").next(),
            (Dialect::Common, Some(column)) => numbers[Field::Frame] = Some(column),
            (Dialect::Common, None) => {
                numbers[Field::Frame] = search.find(FRAME, "ReadOptions::frame")?;
            }
        }

        // Before the size, because `r` may be red.
        let channels = find_vector(search, CHANNELS, 3)?.unwrap_or_default();
        search.taken.extend(channels.iter().flatten());
        let size = if options.size.is_some() { chosen_size } else { find_size(search)? };
        numbers[Field::Radius] = size.map(|(column, _)| column);
        let metres = |field| names.all[numbers[field]?].metres;
        let units = metres(Field::Radius).zip(metres(Field::X));
        let size_factor = size.map_or(1.0, |(_, factor)| factor)
            * units.map_or(1.0, |(size, position)| size / position);

        let color = find_color(search, request, &mut numbers)?;
        if color == ColorSource::ChannelsOrNone {
            numbers.set(Field::CHANNELS, channels);
        }
        if purpose == Purpose::Start {
            numbers.set(Field::VELOCITY, find_velocity(search)?);
        }
        Ok(Self {
            numbers,
            color,
            size_factor,
            size_is_guess: false,
            axes: options.axes.unwrap_or_default(),
            is_3d: request.is_3d(&names),
            purpose,
            skip_bad_rows: options.skip_bad_rows,
            names,
        })
    }

    /// The fields that the file has, with their columns.
    pub fn fields(&self) -> impl Iterator<Item = (Field, usize)> {
        Field::ALL.into_iter().filter_map(|field| Some((field, self.numbers[field]?)))
    }

    /// The column that holds colours.
    pub fn colors(&self) -> Option<usize> {
        if let ColorSource::Colors(column) = self.color { Some(column) } else { None }
    }

    /// The column that holds categories.
    pub fn labels(&self) -> Option<usize> {
        if let ColorSource::Labels { column, .. } = self.color { Some(column) } else { None }
    }

    /// What a column may hold, or `None` if it is not read as numbers.
    pub fn rule(&self, column: usize) -> Option<Rule> {
        let fields = self.fields().filter(|&(_, at)| at == column);
        fields.map(|(field, _)| self.rule_for(field)).reduce(Rule::and)
    }

    fn rule_for(&self, field: Field) -> Rule {
        use Field::*;
        let (least_radius, most) = match self.purpose {
            // The shortest digits of `f32::MAX` are a little above it.
            Purpose::Start => (f32::MIN_POSITIVE.into(), 3.402_823_5e38),
            Purpose::View => (0.0, 1e100),
        };
        let depth = Field::COORDINATES[self.axes.order()[2]];
        match field {
            Radius if !self.size_is_guess => Rule::required(least_radius..=most),
            Red | Green | Blue => Rule::required(0.0..=255.0),
            Value => Rule::optional(-most..=most),
            Vx | Vy | Vz if self.purpose == Purpose::View => Rule::optional(-most..=most),
            _ if field == depth && !self.is_3d => Rule::optional(-most..=most),
            _ => Rule::required(-most..=most),
        }
    }

    /// For each axis, whether a dump gives fractions of the box.
    pub fn scaled_axes(&self) -> [bool; 3] {
        Field::COORDINATES.map(|field| {
            let name = self.numbers[field].map(|column| &self.names.all[column]);
            name.is_some_and(|name| name.is_one_of(SCALED[field as usize]))
        })
    }

    /// Whether these are the columns that the sandbox writes, where y points down.
    pub fn are_the_sandboxs(&self) -> bool {
        let named = self.names.all.iter().filter(|name| !name.key.is_empty()).count();
        named == balls_csv::HEADER.len()
            && balls_csv::HEADER.iter().all(|key| self.names.with_key(key).count() == 1)
    }

    pub fn starts_with_color(&self) -> bool {
        self.names.all[0].is_one_of(COLOR) || self.colors() == Some(0)
    }

    /// A column that may tell frames apart, when none does.
    pub fn unused_time(&self) -> Option<String> {
        let mut times = TIME.split(' ').flat_map(|key| self.names.with_key(key));
        let column = times.next().filter(|&column| self.rule(column).is_none())?;
        Some(excerpt(&self.names.all[column].written))
    }

    /// An error that names the column.
    pub fn bad_value(&self, column: usize, problem: &str) -> ReadError {
        let name = excerpt(&self.names.all[column].written);
        ReadError::new(format!("`{name}` {problem}")).in_column(column)
    }
}

/// Whether a name says that its column is no coordinate.
pub(super) fn has_other_role(name: &Name) -> bool {
    let sizes = SIZES.iter().map(|(keys, _)| *keys);
    let mut all = sizes.chain([COLOR, FRAME, TIME, ROW_NAME, CATEGORY]);
    all.any(|keys| name.is_one_of(keys)) || is_grouping(name)
}

fn is_grouping(name: &Name) -> bool {
    let is_suffix = |word: &str| is_digits(word) || GROUPING_SUFFIX.contains(&word);
    let last_word = name.words.iter().rfind(|word| !is_suffix(word));
    last_word.is_some_and(|word| GROUPING.split(' ').any(|known| known == word))
}

fn find_size(search: &Search) -> Result<Option<(usize, f64)>, ReadError> {
    for (keys, factor) in SIZES {
        if let Some(column) = search.find(keys, "Size::Radii")? {
            return Ok(Some((column, factor)));
        }
    }
    Ok(None)
}

/// The free columns of the first of `patterns` that has a key for each of its first `needed` axes.
fn find_vector(
    search: &Search,
    patterns: &str,
    needed: usize,
) -> Result<Option<[Option<usize>; 3]>, ReadError> {
    let is_there = |key: &String| search.names.with_key(key).any(|it| !search.taken.contains(&it));
    let mut spellings = patterns.split(' ').flat_map(spell);
    let Some(keys) = spellings.find(|keys| keys[..needed].iter().all(is_there)) else {
        return Ok(None);
    };
    let [x, y, z] = keys.map(|key| search.find(&key, "Paint::By"));
    Ok(Some([x?, y?, z?]))
}

/// With no pair that is spelled alike, each lettered component counts by itself.
fn find_velocity(search: &Search) -> Result<[Option<usize>; 3], ReadError> {
    if let Some(velocity) = find_vector(search, VELOCITY, 2)? {
        return Ok(velocity);
    }
    let [x, y, z] =
        ["x", "y", "z"].map(|axis| search.find(&VELOCITY.replace('*', axis), "Paint::By"));
    Ok([x?, y?, z?])
}

/// Also sets the fields that the colours are worked out from.
fn find_color(
    search: &Search,
    Request { options, purpose }: Request,
    numbers: &mut ByField<Option<usize>>,
) -> Result<ColorSource, ReadError> {
    let Search { names, sample, .. } = search;
    let column = match &options.paint {
        Some(Paint::Color(color)) => return Ok(ColorSource::Fixed(*color)),
        Some(Paint::Colors(choice)) => {
            return match (search.chosen(choice, "Paint::Colors"), choice.parse()) {
                (Ok(column), _) if sample.holds_text(column) => Ok(ColorSource::Colors(column)),
                (_, Ok(color)) => Ok(ColorSource::Fixed(color)),
                (column, Err(_)) => column.map(ColorSource::Colors),
            };
        }
        Some(Paint::By(choice)) => match search.chosen(choice, "Paint::By") {
            Err(error) if choice.eq_ignore_ascii_case("speed") => {
                // Velocities count even where they are on show, as in a plot of phase space.
                let velocity = find_velocity(&Search { taken: Vec::new(), ..*search })?;
                let [Some(_), Some(_), _] = velocity else { return Err(error) };
                numbers.set(Field::VELOCITY, velocity);
                return Ok(ColorSource::Speed { title: choice.clone() });
            }
            column => column?,
        },
        None => match search.find(COLOR, "Paint::Colors")? {
            Some(column) if purpose == Purpose::View && !sample.holds_text(column) => column,
            Some(column) => return Ok(ColorSource::Colors(column)),
            None => return Ok(ColorSource::ChannelsOrNone),
        },
    };
    let name = &names.all[column];
    let title = match &options.paint {
        // The file's capitals must not change the picture, and an alias stands as it was typed.
        Some(Paint::By(choice)) if names.is_written(column, choice) => choice.clone(),
        _ => name.written.clone(),
    };
    let looks_like_categories = name.is_one_of(CATEGORY)
        || sample.holds_text(column)
        || (is_grouping(name) && !sample.holds_fractions(column));
    let is_categories = match options.color_scale {
        Some(scale) => scale == ColorScale::Categories,
        None => looks_like_categories && options.color_range.is_none(),
    };
    if is_categories {
        return Ok(ColorSource::Labels { column, title });
    }
    numbers[Field::Value] = Some(column);
    Ok(ColorSource::Values { title })
}
