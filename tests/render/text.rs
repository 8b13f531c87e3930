//! The embedded font, and fallback to others.

use crate::GPU;
use ballstorm::Color;
use ballstorm::render::{RenderError, TextRenderer, TextStyle};
use ballstorm::target::Offscreen;
use std::path::Path;

const STYLE: TextStyle = TextStyle::new(20.0, Color::WHITE);
/// Installed by `scripts/test`.
#[cfg(target_os = "linux")]
const CYRILLIC_FONT: &str = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";

fn renderer() -> TextRenderer {
    TextRenderer::new(&GPU.device, &GPU.queue, Offscreen::FORMAT)
}

fn sources(folder: &Path) -> String {
    let read = |path: std::path::PathBuf| {
        if path.is_dir() { sources(&path) } else { std::fs::read_to_string(path).unwrap() }
    };
    std::fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap().path())).collect()
}

#[test]
fn the_embedded_font_has_every_character_of_the_hud() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let words = ["app", "bin", "sandbox"].map(|folder| sources(&src.join(folder))).concat();
    let characters: std::collections::BTreeSet<char> =
        words.chars().filter(|c| !c.is_control()).collect();
    assert!(characters.contains(&'球') && characters.len() > 200);
    let mut text = renderer();
    for character in characters {
        text.measure(character, STYLE);
        assert!(!text.needed_system_fonts(), "`{character}` is missing: run scripts/subset-font");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn other_characters_come_from_a_supplied_font_or_else_the_system() {
    let mut supplied = renderer();
    supplied.add_font(std::fs::read(CYRILLIC_FONT).expect("run scripts/test")).unwrap();
    supplied.measure("Щж", STYLE);
    assert!(!supplied.needed_system_fonts());

    let mut bare = renderer();
    let [wide, narrow] = ["Щ", "г"].map(|letter| bare.measure(letter, STYLE).x);
    assert!(bare.needed_system_fonts() && wide > narrow, "{wide} and {narrow}");
}

#[test]
fn long_text_wraps_and_a_broken_font_is_refused() {
    let mut text = renderer();
    let size = text.measure("球".repeat(10), STYLE.wrapped(105.0));
    assert_eq!(size.to_array(), [100.0, 2.0 * STYLE.line_height()]);
    assert_eq!(text.add_font(b"no font".to_vec()), Err(RenderError::NotAFont));
}

#[test]
fn a_new_font_replaces_the_boxes_of_text_that_was_shaped_without_it() {
    // The fixture has only this private-use character, three ems wide.
    const BOXED: char = '\u{10fffd}';
    let mut text = renderer();
    let as_a_box = text.measure(BOXED, STYLE).x;
    text.add_font(include_bytes!("../fixtures/one-glyph.ttf").to_vec()).unwrap();
    assert_eq!(text.measure(BOXED, STYLE).x, 3.0 * STYLE.size, "a box is {as_a_box} wide");
}
