//! The colour of each row, fixed for the whole trajectory.

use super::{
    ReadOptions,
    field::Field,
    roles::ColorSource,
    rows::{Extent, Rows, Span},
};
use crate::Color;
use std::{
    collections::{HashMap, HashSet},
    ops::RangeInclusive,
};

const PLAIN: Color = Color::rgb(102, 187, 255);
const MISSING: Color = Color::rgb(128, 128, 128);

/// What the colours mean, when balls are coloured by a column.
#[derive(Clone, Debug, PartialEq)]
pub enum Legend {
    /// [`Color::viridis`] runs over a range of values.
    Viridis {
        /// The column's name.
        title: String,
        /// The values at purple and at yellow.
        range: RangeInclusive<f64>,
    },
    /// Each distinct value has a colour.
    Categories {
        /// The column's name.
        title: String,
        /// In natural order.
        entries: Vec<(String, Color)>,
    },
}

pub(super) struct Coloring {
    pub legend: Option<Legend>,
    plain: Color,
    range: Span,
    viridis: Vec<Color>,
    categories: HashMap<String, Color>,
    /// Takes red, green and blue columns to 0..=255.
    channel_factor: f64,
}

impl Coloring {
    pub fn new(
        options: &ReadOptions,
        source: ColorSource,
        labels: HashSet<String>,
        extent: &Extent,
    ) -> Self {
        let mut labels = Vec::from_iter(labels);
        labels.sort_by(|a, b| {
            let number = |label: &str| label.parse().unwrap_or(f64::INFINITY);
            number(a).total_cmp(&number(b)).then_with(|| natord::compare(a, b)).then(a.cmp(b))
        });
        let entries: Vec<_> = labels.into_iter().zip((0..).map(category_color)).collect();
        let range =
            options.color_range.as_ref().map_or(extent.value, |it| Span(*it.start(), *it.end()));
        let categories = entries.iter().cloned().collect();
        let plain = if let ColorSource::Fixed(color) = source { color } else { PLAIN };
        let legend = match source {
            ColorSource::Values { title } | ColorSource::Speed { title } if range.0 <= range.1 => {
                Some(Legend::Viridis { title, range: range.0..=range.1 })
            }
            // With no value at all, the legend is just its title.
            ColorSource::Values { title }
            | ColorSource::Speed { title }
            | ColorSource::Labels { title, .. } => Some(Legend::Categories { title, entries }),
            ColorSource::ChannelsOrNone | ColorSource::Fixed(_) | ColorSource::Colors(_) => None,
        };
        Self {
            legend,
            plain,
            range,
            viridis: (0..=255).map(|step| Color::viridis(step as f32 / 255.0)).collect(),
            categories,
            channel_factor: if extent.bright { 1.0 } else { 255.0 },
        }
    }

    /// The colours of a block's labels.
    pub fn palette(&self, rows: &Rows) -> Vec<Color> {
        rows.labels.iter().map(|label| *self.categories.get(label).unwrap_or(&MISSING)).collect()
    }

    #[inline]
    pub fn color(&self, rows: &Rows, row: usize, palette: &[Color]) -> Color {
        if let Some(&color) = rows.colors.get(row) {
            color
        } else if let Some(&value) = rows.numbers[Field::Value].get(row) {
            match palette {
                _ if value.is_nan() => MISSING,
                [] if self.range.length() == 0.0 => self.viridis[128],
                [] => {
                    let step = ((value - self.range.0) / self.range.length() * 255.0 + 0.5) as u8;
                    self.viridis[usize::from(step)]
                }
                _ => palette[value as usize],
            }
        } else if rows.numbers[Field::Red].is_empty() {
            self.plain
        } else {
            let channel = |field| (rows.numbers[field][row] * self.channel_factor + 0.5) as u8;
            Color::rgb(channel(Field::Red), channel(Field::Green), channel(Field::Blue))
        }
    }
}

/// Tableau's ten colours, then hues a golden angle apart.
fn category_color(index: usize) -> Color {
    let hue = || colorous::SINEBOW.eval_continuous((index as f64 * 0.381_966).fract());
    let colorous::Color { r, g, b } = colorous::TABLEAU10.get(index).copied().unwrap_or_else(hue);
    Color::rgb(r, g, b)
}
