//! The look, painted ball by ball in `f64` with nothing left out.

use ballstorm::glam::{DVec2, DVec3, DVec4};
use ballstorm::render::{Blending, RadiusUnit, Style, View};
use ballstorm::{Circle, Color, Picture, UVec2};

pub struct Reference {
    size: UVec2,
    pixels: Vec<DVec3>,
}

/// In 8-bit steps.
#[derive(Debug)]
pub struct Deviation {
    pub mean: f64,
    pub worst: f64,
}

fn channels(color: Color) -> DVec3 {
    DVec3::new(color.r.into(), color.g.into(), color.b.into())
}

fn cover(radius: f64, distance: f64) -> f64 {
    (radius + 0.5 - distance).clamp(0.0, 1.0)
}

fn disc(radius: f64, distance: f64) -> f64 {
    let drawn = radius.max(0.8);
    cover(drawn, distance) * radius * radius
        / (drawn * drawn + (2.0 - radius).clamp(0.0, 1.0) / 12.0)
}

/// A circle in physical pixels.
struct Ball {
    center: DVec2,
    radius: f64,
    color: DVec3,
    alpha: f64,
    glow_radius: f64,
    glow_alpha: f64,
    outline_width: f64,
    outline_color: Color,
}

impl Ball {
    fn new(circle: &Circle, view: &View, style: &Style) -> Self {
        let (camera, scale) = (view.camera, f64::from(view.scale_factor));
        let axes = DVec2::new(1.0, if camera.y_up { -1.0 } else { 1.0 }) * camera.zoom * scale;
        let zoom = if style.radius_unit == RadiusUnit::World { camera.zoom } else { 1.0 };
        let radius = (f64::from(circle.radius) * zoom).max(style.min_radius.into());
        let (detail, glow_fade) = if style.blending == Blending::Coverage {
            let detail = ((radius - 4.0) / 5.0).clamp(0.0, 1.0);
            (detail, detail)
        } else {
            ((radius / 9.0).min(1.0), 1.0)
        };
        let (glow_width, glow_alpha) = style.glow.map_or((0.0, 0), |it| (it.width, it.alpha));
        Self {
            center: (circle.position.as_dvec2() - camera.center) * axes
                + view.size_px.as_dvec2() / 2.0,
            radius: radius * scale,
            color: channels(circle.color),
            alpha: f64::from(circle.color.a) / 255.0,
            glow_radius: (radius + f64::from(glow_width) * detail) * scale,
            glow_alpha: f64::from(glow_alpha) / 255.0 * glow_fade,
            outline_width: style.outline.map_or(0.0, |it| it.width.into()) * detail * scale,
            outline_color: style.outline.map_or(Color::BLACK, |it| it.color),
        }
    }

    /// Glow, then body, then outline, over nothing.
    fn ink(&self, distance: f64) -> DVec4 {
        let (body, half) = (self.radius.max(0.8), self.outline_width / 2.0);
        let ring =
            (cover(body + half, distance) - cover(body - half, distance)) * self.radius / body;
        let parts = [
            (self.color, self.glow_alpha * disc(self.glow_radius, distance)),
            (self.color, disc(self.radius, distance)),
            (channels(self.outline_color), f64::from(self.outline_color.a) / 255.0 * ring),
        ];
        let over = |below: DVec4, (color, share): (DVec3, f64)| {
            below.lerp(color.extend(1.0), self.alpha * share)
        };
        parts.into_iter().fold(DVec4::ZERO, over)
    }
}

impl Reference {
    pub fn over(backdrop: &Picture) -> Self {
        Self {
            size: backdrop.size,
            pixels: backdrop.pixels.iter().copied().map(channels).collect(),
        }
    }

    pub fn blank(size: UVec2) -> Self {
        Self::over(&Picture { size, pixels: vec![Color::NIGHT; size.element_product() as usize] })
    }

    /// Paints in the classic style, at `scale` physical pixels for each logical one.
    pub fn paint(self, circles: &[Circle], scale: f64) -> Self {
        let view = View::new(self.size, scale as f32);
        self.paint_in(circles, &view, &Style::CLASSIC)
    }

    pub fn paint_in(mut self, circles: &[Circle], view: &View, style: &Style) -> Self {
        // Premultiplied colours, with the coverage in w.
        let mut layer = vec![DVec4::ZERO; self.pixels.len()];
        for circle in circles {
            let ball = Ball::new(circle, view, style);
            let reach = ball.glow_radius.max(ball.radius + ball.outline_width) + 2.0;
            let first = (ball.center - reach).as_uvec2();
            let end = (ball.center + reach + 1.0).as_uvec2().min(self.size);
            for y in first.y..end.y {
                for x in first.x..end.x {
                    let ink = ball.ink(ball.center.distance(DVec2::new(x.into(), y.into()) + 0.5));
                    let hidden = if style.blending == Blending::Over { ink.w } else { 0.0 };
                    let pixel = &mut layer[(y * self.size.x + x) as usize];
                    *pixel = ink + *pixel * (1.0 - hidden);
                }
            }
        }
        for (pixel, sums) in self.pixels.iter_mut().zip(layer) {
            *pixel = if style.blending == Blending::Light {
                (*pixel + sums.truncate()).min(DVec3::splat(255.0))
            } else {
                let ink = sums / sums.w.max(1.0);
                ink.truncate() + *pixel * (1.0 - ink.w)
            };
        }
        self
    }

    /// How far `picture` is off, wherever `counts` says so.
    pub fn deviation_where(&self, picture: &Picture, counts: impl Fn(UVec2) -> bool) -> Deviation {
        assert_eq!(picture.size, self.size);
        let place = |index: u32| UVec2::new(index % self.size.x, index / self.size.x);
        let pairs = (0..)
            .zip(self.pixels.iter().zip(&picture.pixels))
            .filter(|(index, _)| counts(place(*index)));
        let gaps: Vec<_> =
            pairs.flat_map(|(_, (exact, &got))| (exact - channels(got)).abs().to_array()).collect();
        Deviation {
            mean: gaps.iter().sum::<f64>() / gaps.len() as f64,
            worst: gaps.into_iter().fold(0.0, f64::max),
        }
    }

    #[track_caller]
    pub fn assert_matches(&self, picture: &Picture, what: &str) {
        self.deviation_where(picture, |_| true).assert_small(what);
    }
}

impl Deviation {
    #[track_caller]
    pub fn assert_small(&self, what: &str) {
        println!("{what}: mean {:.3}, worst {:.2}", self.mean, self.worst);
        assert!(self.mean <= 0.5 && self.worst <= 6.0, "{what}: {self:?}");
    }
}
