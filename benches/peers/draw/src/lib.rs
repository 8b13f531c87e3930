//! What the Rust peers share: their arguments, the starting balls and the classic rules.

use std::error::Error;
use std::time::Duration;

pub const BACKGROUND: [u8; 4] = [16, 18, 28, 255];
pub const GRID: [u8; 4] = [255, 255, 255, 12];
pub const OUTLINE: [u8; 4] = [255, 255, 255, 70];
pub const PANEL: [u8; 4] = [10, 12, 20, 190];

pub struct Ball {
    pub x: f32,
    pub y: f32,
    pub radius: f32,
    vx: f32,
    vy: f32,
    rgb: [u8; 3],
}

/// `START.csv WIDTH HEIGHT FRAMES OUT.png`, as the `run` script passes them.
pub struct Job {
    pub balls: Vec<Ball>,
    pub width: u32,
    pub height: u32,
    pub frames: usize,
    pub png: String,
}

impl Ball {
    fn from_row(row: &str) -> Option<Self> {
        let (numbers, color) = row.split_once(",#")?;
        let numbers: Vec<f32> =
            numbers.split(',').map(|n| n.parse().ok()).collect::<Option<_>>()?;
        let [x, y, radius, vx, vy] = numbers.try_into().ok()?;
        let [_, rgb @ ..] = u32::from_str_radix(color, 16).ok()?.to_be_bytes();
        Some(Self { x, y, radius, vx, vy, rgb })
    }

    pub fn color(&self, alpha: u8) -> [u8; 4] {
        [self.rgb[0], self.rgb[1], self.rgb[2], alpha]
    }

    /// Glow and outline shrink with a ball under 9 px.
    pub fn shrink(&self) -> f32 {
        (self.radius / 9.0).min(1.0)
    }
}

impl Job {
    pub fn from_arguments() -> Result<Self, Box<dyn Error>> {
        let arguments: Vec<String> = std::env::args().skip(1).collect();
        let [csv, width, height, frames, png] = &arguments[..] else {
            return Err("usage: START.csv WIDTH HEIGHT FRAMES OUT.png".into());
        };
        let balls: Option<_> =
            std::fs::read_to_string(csv)?.lines().skip(1).map(Ball::from_row).collect();
        let balls = balls.ok_or("expected the CSV that `ballstorm render` writes")?;
        Ok(Self {
            balls,
            width: width.parse()?,
            height: height.parse()?,
            frames: frames.parse()?,
            png: png.clone(),
        })
    }

    pub fn tick(&mut self) {
        let (width, height) = (self.width as f32, self.height as f32);
        for Ball { x, y, radius, vx, vy, .. } in &mut self.balls {
            *vy += 1.0;
            (*x, *y) = (*x + *vx, *y + *vy);
            if *x < *radius || *x > width - *radius {
                (*x, *vx) = (x.clamp(*radius, width - *radius), -*vx);
            }
            if *y < *radius {
                (*y, *vy) = (*radius, -*vy);
            } else if *y > height - *radius {
                let hop = (-*vy * 9.0 / 10.0).trunc();
                (*y, *vy) = (height - *radius, if hop == 0.0 { -4.0 } else { hop });
            }
        }
    }
}

/// Prints the median in milliseconds, which is all that `run` reads.
pub fn report(mut times: Vec<Duration>) {
    times.sort();
    println!("{:.3}", times[times.len() / 2].as_secs_f64() * 1e3);
}
