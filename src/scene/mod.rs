//! Scenes: TOML files that describe a world, the options that override them, and saves.
//!
//! ```
//! use ballstorm::scene::{Overrides, Scene};
//!
//! let overrides = Overrides { balls: Some(500), ..Overrides::default() };
//! let world = Scene::find("sandbox")?.build(&overrides)?;
//! assert_eq!(world.len(), 500);
//! # Ok::<(), ballstorm::scene::SceneError>(())
//! ```

mod built_in;
mod error;
mod overrides;
mod parse;
mod save;

pub use built_in::{BUILT_IN, BuiltIn};
pub use error::SceneError;
pub use overrides::Overrides;
pub use save::{SaveError, SaveProblem, load_world, save_world};

use crate::sim::{MAX_BALLS, Setup, World};
use std::{fs::File, io, io::Read, path::Path};

/// The largest scene file, in bytes.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// A scene that has been read and checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    setup: Setup,
}

impl Scene {
    /// The built-in scene of this name, or else the scene in this file.
    ///
    /// # Errors
    /// If there is neither, or the file cannot be read or is wrong.
    pub fn find(name_or_path: &str) -> Result<Self, SceneError> {
        if let Some(scene) = BUILT_IN.iter().find(|s| s.name.eq_ignore_ascii_case(name_or_path)) {
            return Self::parse(scene.source, scene.name);
        }
        let path = Path::new(name_or_path);
        let is_bare_word = path.extension().is_none() && path.components().count() <= 1;
        if is_bare_word && !path.is_file() {
            return Err(SceneError::Unknown(name_or_path.into()));
        }
        Self::read(path)
    }

    /// The scene in the file at `path`. If it gives itself no name, it takes the file's.
    ///
    /// # Errors
    /// If the file cannot be read or is wrong.
    pub fn read(path: &Path) -> Result<Self, SceneError> {
        let read = || {
            let text = io::read_to_string(File::open(path)?.take(MAX_FILE_BYTES + 1))?;
            if text.len() as u64 > MAX_FILE_BYTES {
                let limit = MAX_FILE_BYTES >> 20;
                return Err(io::Error::other(format!("it is past the limit of {limit} MiB")));
            }
            Ok(text)
        };
        let text = read().map_err(|cause| SceneError::Read { path: path.into(), cause })?;
        let mut scene = Self::parse(&text, &path.display().to_string())?;
        if scene.setup.name.is_empty() {
            scene.setup.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        }
        Ok(scene)
    }

    /// The scene that `text` describes. Errors call it `file`.
    ///
    /// # Errors
    /// The first thing that is wrong, with its line and key.
    pub fn parse(text: &str, file: &str) -> Result<Self, SceneError> {
        parse::setup(text, file).map(|setup| Self { setup })
    }

    /// What the scene describes.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The scene's world at tick 0, changed by `overrides`.
    ///
    /// # Errors
    /// If an override is out of range, or the balls are too many or have no room.
    pub fn build(&self, overrides: &Overrides) -> Result<World, SceneError> {
        let setup = overrides.apply(self.setup.clone())?;
        let limit = overrides.ball_limit.unwrap_or(MAX_BALLS);
        Ok(World::with_start(setup, overrides.seed, overrides.start.clone(), limit)?)
    }
}
