//! Finds the columns of x, y and z.
//!
//! Columns that are spelled alike, such as `xu yu zu`, are a *family*. x and y come from the first
//! family that has both, or else from two families of one kind.

use super::{
    ReadOptions,
    names::{Name, Names, Search, is_digits, spell},
    roles::{Purpose, Request, has_other_role},
};
use crate::formats::ReadError;
use std::{
    collections::{BTreeMap, HashMap},
    sync::LazyLock,
};

/// What a coordinate measures.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Position,
    Center,
    /// Not put back into a periodic box.
    Unwrapped,
    Map,
    /// Belongs only with its own family.
    Component,
    /// Likewise. Its third component is no depth, unless the user chooses axes.
    Embedding,
}

/// Patterns for [`spell`], the likeliest first. After `~`, other words may come before the name.
const SPELLINGS: [(Kind, &str); 9] = [
    (Kind::Position, "* pos* *pos position* *position *coord coord* *coordinate"),
    (Kind::Center, "center* centre* *center *centre centroid* *centroid c*"),
    (Kind::Unwrapped, "*u"),
    (Kind::Position, "*s"),
    (Kind::Unwrapped, "*su"),
    (
        Kind::Position,
        "coords* coordinate* coordinates* point* points* loc* *loc location* *location",
    ),
    (
        Kind::Map,
        "longitude/latitude lon/lat long/lat lng/lat decimallongitude/decimallatitude \
         easting/northing 经度/纬度",
    ),
    (
        Kind::Component,
        "points# point# position# pos# coordinates# coords# coord# spatial# xspatial# spatial* \
         track*location track* edge*location edge* ~position* ~pos* ~center* ~centre* ~centroid* \
         ~longitude/latitude ~lon/lat ~lng/lat",
    ),
    (
        Kind::Embedding,
        "umap# ~umap# umap* *umap wnnumap# tsne# ~tsne# tsne* *tsne phate# ~phate# pacmap# \
         embedding# embedding* emb# ~drawgraphfa# mds# nmds# pc# pca# ~pca# pca* pcoa# dc# \
         ~diffmap# principalcomponent# component# comp# dimension# dim#",
    ),
];
/// How many words a name after `~` may have, as in `X_draw_graph_fa-1`.
const MOST_WORDS: usize = 4;
/// What pandas, polars, R, NumPy, MATLAB and this reader put before a nameless column's number.
const PLACEHOLDERS: [&str; 8] = ["", "column", "col", "v", "x", "f", "var", "c"];
const OPTIONS: [&str; 3] =
    ["ReadOptions::coordinates[0]", "ReadOptions::coordinates[1]", "ReadOptions::coordinates[2]"];

/// What a key may stand for.
struct Meaning {
    /// Counts the spellings, from the likeliest.
    family: usize,
    kind: Kind,
    axis: usize,
}

/// A key that may follow other words starts with `~`.
static MEANINGS: LazyLock<HashMap<String, Vec<Meaning>>> = LazyLock::new(|| {
    let mut meanings: HashMap<String, Vec<Meaning>> = HashMap::new();
    let mut family = 0;
    for (kind, patterns) in SPELLINGS {
        for pattern in patterns.split(' ') {
            let (lead, pattern) = pattern.split_at(usize::from(pattern.starts_with('~')));
            for keys in spell(pattern) {
                for (axis, key) in keys.iter().enumerate() {
                    let meaning = Meaning { family, kind, axis };
                    meanings.entry(format!("{lead}{key}")).or_default().push(meaning);
                }
                family += 1;
            }
        }
    }
    meanings
});

struct Family {
    kind: Kind,
    /// For each axis.
    columns: [Vec<usize>; 3],
}

impl Family {
    fn has(&self, axis: usize) -> bool {
        !self.columns[axis].is_empty()
    }

    /// Whether it has `axis`, and may give that to another family.
    fn lends(&self, axis: usize) -> bool {
        self.has(axis) && !matches!(self.kind, Kind::Component | Kind::Embedding)
    }
}

/// The families that a file has, the likeliest first.
fn families(names: &Names) -> Vec<Family> {
    let mut families = BTreeMap::new();
    for (column, Name { key, words, .. }) in names.all.iter().enumerate() {
        let endings = (1..words.len()).rev().take(MOST_WORDS);
        let endings = endings.map(|first| format!("~{}", words[first..].concat()));
        for key in [key.clone()].into_iter().chain(endings) {
            for &Meaning { family, kind, axis } in MEANINGS.get(&key).into_iter().flatten() {
                let new = Family { kind, columns: Default::default() };
                families.entry(family).or_insert(new).columns[axis].push(column);
            }
        }
    }
    families.into_values().collect()
}

/// Whether these could be the names in a header: two coordinates are among them.
pub(super) fn are_named(names: &Names, options: &ReadOptions) -> bool {
    let families = families(names);
    let is_named = |axis: usize| {
        let choice = options.coordinates[axis].as_ref();
        choice.is_some_and(|choice| !names.answering(choice).is_empty())
            || families.iter().any(|family| family.lends(axis))
    };
    (0..3).filter(|&axis| is_named(axis)).count() >= 2
        || families.iter().any(|family| family.has(0) && family.has(1))
}

/// The columns of x, y and z. Those of the two axes on show are always there.
///
/// The columns that `search` has taken can be on show too, but are no depth.
pub(super) fn find(search: &mut Search, request: Request) -> Result<[Option<usize>; 3], ReadError> {
    let options = request.options;
    let [right, up, depth] = options.axes.unwrap_or_default().order();
    let mut on_show = Search { taken: Vec::new(), ..*search };
    let mut columns = [None; 3];
    for (axis, choice) in options.coordinates.iter().enumerate() {
        columns[axis] = choice.as_ref().map(|it| on_show.take(it, OPTIONS[axis])).transpose()?;
    }
    search.taken.extend(&on_show.taken);

    let families = families(search.names);
    let chosen = [right, up].into_iter().find_map(|axis| Some((axis, columns[axis]?)));
    let home = families
        .iter()
        .filter(|it| [right, up].iter().all(|&axis| kin(&families, it, axis).is_some()))
        .filter(|it| chosen.is_none_or(|(axis, column)| it.columns[axis].contains(&column)))
        .min_by_key(|it| !(it.has(right) && it.has(up)));
    // Depth, and the partner of a column that the user chose, may be of any kind.
    let column_of = |search: &Search, home: Option<&Family>, axis: usize| {
        let any_kind = || families.iter().find(|it| it.lends(axis));
        let family = match home.and_then(|home| kin(&families, home, axis)) {
            None if axis == depth || chosen.is_some() => any_kind(),
            family => family,
        };
        family.map_or(Ok(None), |it| search.free(it.columns[axis].iter().copied(), OPTIONS[axis]))
    };
    for axis in [right, up] {
        if columns[axis].is_none() {
            columns[axis] = column_of(&on_show, home, axis)?;
        }
    }
    if columns[depth].is_none() && request.wants_depth(search.names) {
        let home = home.filter(|it| it.kind != Kind::Embedding || options.axes.is_some());
        columns[depth] = column_of(search, home, depth)?;
    }

    let missing: Vec<usize> = [right, up].into_iter().filter(|&it| columns[it].is_none()).collect();
    if !missing.is_empty() {
        let spare = spare_columns(search);
        match (&missing[..], &spare[..]) {
            ([0, 1], &[x, y]) if [x, y].iter().all(|&it| is_nameless(&search.names.all[it])) => {
                (columns[0], columns[1]) = (Some(x), Some(y));
            }
            _ => return Err(not_found(search, &missing, spare, request.purpose)),
        }
    }
    Ok(columns)
}

/// The family that gives `axis` to `home`: itself, or another of its kind.
fn kin<'a>(families: &'a [Family], home: &'a Family, axis: usize) -> Option<&'a Family> {
    let other = || families.iter().find(|it| it.kind == home.kind && it.lends(axis));
    if home.has(axis) { Some(home) } else { other() }
}

fn is_nameless(name: &Name) -> bool {
    PLACEHOLDERS.iter().any(|stem| name.key.strip_prefix(stem).is_some_and(is_digits))
}

/// The columns of numbers that are not known to be something else.
fn spare_columns(search: &Search) -> Vec<usize> {
    let Search { names, sample, taken } = search;
    let is_spare = |column: &usize| {
        let name = &names.all[*column];
        let is_row_number = sample.counts_rows(*column) && !is_nameless(name);
        !(taken.contains(column)
            || has_other_role(name)
            || is_row_number
            || sample.holds_text(*column))
    };
    (0..names.len()).filter(is_spare).collect()
}

/// Says which options to add, with the likeliest of the `spare` columns.
fn not_found(
    search: &Search,
    missing: &[usize],
    mut spare: Vec<usize>,
    purpose: Purpose,
) -> ReadError {
    let Search { names, sample, .. } = search;
    let ends_in_axis = |column: usize| {
        let last_word = names.all[column].words.last();
        last_word.is_some_and(|word| ["x", "y", "z", "0", "1", "2"].contains(&word.as_str()))
    };
    spare.sort_by_cached_key(|&it| (!ends_in_axis(it), sample.counts_rows(it)));
    spare.truncate(missing.len());
    spare.sort();
    let (mut letters, mut example) = (Vec::new(), Vec::new());
    for (nth, &axis) in missing.iter().enumerate() {
        let choice = spare.get(nth).map_or("COLUMN".into(), |&column| names.as_choice(column));
        letters.push(["x", "y", "z"][axis]);
        example.push(format!("{} {choice}", OPTIONS[axis]));
    }
    let fix = match purpose {
        Purpose::View => format!("choose as in {}", example.join(" ")),
        Purpose::Start => "name the columns x and y in a header".into(),
    };
    let (letters, listing) = (letters.join(" and "), names.listing());
    ReadError::new(format!("cannot tell where to find {letters}: {fix}; {listing}"))
}
