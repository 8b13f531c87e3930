//! The look, painted ball by ball in `f64` with nothing left out.

use ballstorm::glam::{DVec2, DVec3};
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
    pub fn paint(mut self, circles: &[Circle], scale: f64) -> Self {
        for circle in circles {
            let (center, radius) =
                (circle.position.as_dvec2() * scale, f64::from(circle.radius) * scale);
            let detail = (f64::from(circle.radius) / 9.0).min(1.0) * scale;
            let (color, alpha) = (channels(circle.color), f64::from(circle.color.a) / 255.0);
            let reach = radius + 5.0 * detail + 2.0;
            let (first, end) =
                ((center - reach).as_uvec2(), (center + reach + 1.0).as_uvec2().min(self.size));
            for y in first.y..end.y {
                for x in first.x..end.x {
                    let distance = center.distance(DVec2::new(x.into(), y.into()) + 0.5);
                    let body = radius.max(0.8);
                    let ring =
                        cover(body + detail / 2.0, distance) - cover(body - detail / 2.0, distance);
                    let pixel = &mut self.pixels[(y * self.size.x + x) as usize];
                    *pixel = pixel
                        .lerp(color, alpha * 36.0 / 255.0 * disc(radius + 5.0 * detail, distance));
                    *pixel = pixel.lerp(color, alpha * disc(radius, distance));
                    *pixel = pixel
                        .lerp(DVec3::splat(255.0), alpha * 70.0 / 255.0 * ring * radius / body);
                }
            }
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
