//! What can be wrong with a scene.

use super::BUILT_IN;
use crate::sim::SimError;
use std::{io, path::PathBuf};

/// Why a scene was not read or its world not built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The name is neither a built-in scene nor a file.
    #[error("there is no scene `{0}`: choose one of {all}, or give a .toml file", all = names())]
    Unknown(String),
    /// The file could not be read.
    #[error("cannot read the scene {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system reported.
        cause: io::Error,
    },
    /// Something in the file is wrong.
    #[error("{file}:{line}: {}{problem}", label(key.as_deref()))]
    Wrong {
        /// The file's name.
        file: String,
        /// The line, counted from 1.
        line: usize,
        /// A path such as `balls[0].radius`, unless the line has no key.
        key: Option<String>,
        /// What is wrong, and what would be right.
        problem: String,
    },
    /// Both a count and a list of starting balls were given.
    #[error("the starting balls are given one by one, so their number cannot be set as well")]
    CountAndStart,
    /// The scene and its overrides make no world.
    #[error(transparent)]
    Sim(#[from] SimError),
}

impl SceneError {
    /// Whether the caller asked for something impossible, as opposed to a file being at fault.
    pub fn is_wrong_call(&self) -> bool {
        !matches!(self, Self::Read { .. } | Self::Wrong { .. })
    }
}

fn label(key: Option<&str>) -> String {
    key.map(|key| format!("`{key}`: ")).unwrap_or_default()
}

fn names() -> String {
    BUILT_IN.iter().map(|scene| scene.name).collect::<Vec<_>>().join(", ")
}
