//! Fixed obstacles.

use super::Setup;
use glam::Vec2;

/// A fixed shape that balls bounce off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// A disc.
    Peg {
        /// Its centre.
        center: Vec2,
        /// Its radius.
        radius: f32,
    },
    /// A straight line with round ends.
    Segment {
        /// The centre of one end.
        from: Vec2,
        /// The centre of the other.
        to: Vec2,
        /// Half its thickness.
        radius: f32,
    },
}

impl Setup {
    /// Every peg and segment, in a world that has grown by `growth`.
    pub(super) fn obstacles(&self, growth: f32) -> Vec<Obstacle> {
        let mut all = Vec::new();
        for pegs in &self.pegs {
            for row in 0..pegs.rows {
                let shift = if pegs.stagger && row % 2 == 1 { 0.5 } else { 0.0 };
                all.extend((0..pegs.columns).map(|column| Obstacle::Peg {
                    center: (pegs.at + pegs.step * Vec2::new(column as f32 + shift, row as f32))
                        * growth,
                    radius: pegs.radius * growth,
                }));
            }
        }
        for chain in &self.segments {
            for copy in 0..chain.copies {
                let place = |point: Vec2| (point + chain.step * copy as f32) * growth;
                all.extend(chain.points.windows(2).map(|ends| Obstacle::Segment {
                    from: place(ends[0]),
                    to: place(ends[1]),
                    radius: chain.radius * growth,
                }));
            }
        }
        all
    }
}
