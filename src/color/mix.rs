//! Colours by hue, and colours made of two others. All of it is in gamma space, as drawing is.

use super::Color;
use glam::{Vec3, Vec4};

/// The degrees of hue between a primary colour and the secondary one next to it.
const SECTOR: f32 = 60.0;

impl Color {
    /// An opaque colour from a hue in degrees (0 is red, 120 green, 240 blue, and it wraps round),
    /// and a saturation and value from 0 to 1.
    pub fn hsv(hue: f32, saturation: f32, value: f32) -> Self {
        let channel = |its_hue: f32| {
            let degrees_away = ((hue - its_hue + 180.0).rem_euclid(360.0) - 180.0).abs();
            let lack = (degrees_away / SECTOR - 1.0).clamp(0.0, 1.0);
            value.clamp(0.0, 1.0) * (1.0 - saturation.clamp(0.0, 1.0) * lack)
        };
        Self::from_unit(Vec3::from([0.0, 120.0, 240.0].map(channel)).extend(1.0))
    }

    /// Hue, saturation and value, as [`hsv`](Self::hsv) takes them. A grey has hue 0.
    pub fn to_hsv(self) -> [f32; 3] {
        let rgb = self.to_unit().truncate();
        let (value, chroma) = (rgb.max_element(), rgb.max_element() - rgb.min_element());
        if chroma == 0.0 {
            return [0.0, 0.0, value];
        }
        let strongest = rgb.max_position();
        let (next, previous) = (rgb[(strongest + 1) % 3], rgb[(strongest + 2) % 3]);
        let sectors = 2.0 * strongest as f32 + (next - previous) / chroma;
        [(sectors * SECTOR).rem_euclid(360.0), chroma / value, value]
    }

    /// The colour `share` of the way, from 0 to 1, to `other`. A clear colour adds no hue of its own.
    pub fn mix(self, other: Self, share: f32) -> Self {
        Self::from_premultiplied(
            self.premultiplied().lerp(other.premultiplied(), share.clamp(0.0, 1.0)),
        )
    }

    /// What is seen when this colour is painted over `below`.
    pub fn over(self, below: Self) -> Self {
        let above = self.premultiplied();
        Self::from_premultiplied(above + below.premultiplied() * (1.0 - above.w))
    }

    fn from_unit(channels: Vec4) -> Self {
        let [r, g, b, a] = channels.to_array().map(|channel| (channel * 255.0).round() as u8);
        Self { r, g, b, a }
    }

    fn premultiplied(self) -> Vec4 {
        let channels = self.to_unit();
        channels.with_w(1.0) * channels.w
    }

    fn from_premultiplied(channels: Vec4) -> Self {
        if channels.w == 0.0 {
            return Self::default();
        }
        Self::from_unit((channels / channels.w).with_w(channels.w))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hues_have_their_usual_colours_and_read_back() {
        assert_eq!(Color::hsv(0.0, 1.0, 1.0), Color::rgb(255, 0, 0));
        assert_eq!(Color::hsv(-150.0, 0.5, 0.8), Color::rgb(102, 153, 204));
        assert_eq!(Color::hsv(420.0, 9.0, 9.0), Color::rgb(255, 255, 0));
        for packed in (0..1u32 << 24).step_by(257) {
            let [_, r, g, b] = packed.to_be_bytes();
            let [hue, saturation, value] = Color::rgb(r, g, b).to_hsv();
            assert_eq!(Color::hsv(hue, saturation, value), Color::rgb(r, g, b));
        }
    }

    #[test]
    fn mixing_and_painting_over_mind_opacity() {
        let (red, blue) = (Color::rgb(250, 0, 0), Color::rgb(0, 0, 250));
        assert_eq!(red.mix(blue, 0.2), Color::rgb(200, 0, 50));
        assert_eq!(red.mix(blue.with_alpha(0), 0.8), red.with_alpha(51));
        assert_eq!(red.with_alpha(51).over(blue), Color::rgb(50, 0, 200));
        assert_eq!(red.with_alpha(0).over(blue.with_alpha(0)), Color::default());
    }
}
