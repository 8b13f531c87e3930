//! The scenes inside the program.

/// A scene that needs no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltIn {
    /// The name that [`Scene::find`](super::Scene::find) takes.
    pub name: &'static str,
    /// One line about it.
    pub summary: &'static str,
    /// Its TOML text, to start a scene of one's own from.
    pub source: &'static str,
}

macro_rules! built_in {
    ($($name:literal: $summary:literal,)*) => {
        &[$(BuiltIn {
            name: $name,
            summary: $summary,
            source: include_str!(concat!("../../scenes/", $name, ".toml")),
        }),*]
    };
}

/// The built-in scenes, in the order of their number keys.
pub const BUILT_IN: &[BuiltIn] = built_in! {
    "sandbox": "The classic rules: balls pass through each other and never lie still",
    "single": "One white ball bounces to rest",
    "pair": "Two elastic balls with no gravity",
    "gas": "Hot clouds burst into a cold elastic gas",
    "pile": "A column of mixed grains collapses and comes to rest",
    "galton": "Balls fall through pegs into a bell curve",
    "hourglass": "Striped sand runs through a narrow neck",
};
