//! From TOML text to a checked setup, with the line and key of whatever is wrong.
//!
//! Serde knows where an error is but not its key, and the range checks know the key but not the
//! place. A list of all keys with their places gives each the half that it lacks.

use super::SceneError;
use crate::sim::Setup;
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(super) fn setup(text: &str, file: &str) -> Result<Setup, SceneError> {
    let wrong = |offset: usize, key: Option<&str>, problem: String| SceneError::Wrong {
        file: file.into(),
        line: 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count(),
        key: key.map(String::from),
        problem,
    };
    let table = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        wrong(offset, key_on_line(text, offset), error.message().into())
    })?;
    let mut places = Vec::new();
    list_table(table.get_ref(), "", &mut places);

    // The version comes first: a newer file may well have keys that are unknown here.
    let version = table.get_ref().get("version").ok_or_else(|| {
        let problem = format!("is missing: start the file with `version = {}`", Setup::VERSION);
        wrong(0, Some("version"), problem)
    })?;
    let number = version.get_ref().as_integer().and_then(|number| number.as_str().parse().ok());
    if let Some(newer) = number.filter(|&number: &u64| number > Setup::VERSION.into()) {
        let problem = format!("{newer} is newer than this program reads: update Ballstorm");
        return Err(wrong(version.span().start, Some("version"), problem));
    }

    let setup: Setup = toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let named = places.iter().find(|place| place.name_at == Some(offset));
        let innermost = || places.iter().rfind(|place| place.bytes.contains(&offset));
        wrong(offset, named.or_else(innermost).map(|place| &*place.key), error.message().into())
    })?;
    setup.check().map_err(|invalid| {
        // A key that is missing is reported at the table that lacks it.
        let table = invalid.key.rsplit_once('.').map_or("", |(table, _)| table);
        let find = |key: &str| places.iter().find(|place| place.key == key);
        let offset = find(&invalid.key).or(find(table)).map_or(0, |place| place.bytes.start);
        wrong(offset, Some(&invalid.key), invalid.problem)
    })?;
    Ok(setup)
}

/// A key's path, and the bytes that the key and its value take.
struct Place {
    key: String,
    /// Where its name starts. A table in an array has none.
    name_at: Option<usize>,
    bytes: Range<usize>,
}

/// Lists the keys in `table`, each before those inside it.
fn list_table(table: &DeTable<'_>, prefix: &str, places: &mut Vec<Place>) {
    for (name, value) in table {
        let key = format!("{prefix}{}", name.get_ref());
        let start = name.span().start.min(value.span().start);
        places.push(Place {
            key: key.clone(),
            name_at: Some(name.span().start),
            bytes: start..value.span().end,
        });
        list_inside(value, &key, places);
    }
}

fn list_inside(value: &Spanned<DeValue<'_>>, key: &str, places: &mut Vec<Place>) {
    match value.get_ref() {
        DeValue::Table(table) => list_table(table, &format!("{key}."), places),
        DeValue::Array(items) => {
            for (index, item) in
                items.iter().enumerate().filter(|(_, item)| item.get_ref().is_table())
            {
                let key = format!("{key}[{index}]");
                places.push(Place { key: key.clone(), name_at: None, bytes: item.span() });
                list_inside(item, &key, places);
            }
        }
        _ => {}
    }
}

/// The key that starts the line at `offset`, for text that is not TOML and so has no list of keys.
fn key_on_line(text: &str, offset: usize) -> Option<&str> {
    let start = text.get(..offset)?.rfind('\n').map_or(0, |newline| newline + 1);
    let (key, _) = text[start..].lines().next()?.split_once('=')?;
    Some(key.trim()).filter(|key| !key.is_empty())
}
