//! The search for the most balls that hold 60 fps.

use super::measure::ball_limit;
use super::report::Measurement;
use super::{Bench, BenchOptions, DEFAULT_TICKS};
use crate::failure::print;
use crate::scene_options::SceneOptions;
use ballstorm::scene::SceneError;
use ballstorm::sim::SimError;
use serde::Serialize;
use std::time::{Duration, Instant};

const FRAME_MS: f64 = 1000.0 / 60.0;
/// Leaves time for the last try within the minute.
const TIME_LIMIT: Duration = Duration::from_secs(40);

#[derive(Serialize)]
struct Outcome {
    max_balls: usize,
    /// Whether time, memory or the scene ended the search before any limit of speed did.
    lower_bound: bool,
    /// Of the largest count that held, or else of the smallest that did not.
    #[serde(flatten)]
    measurement: Option<Measurement>,
}

/// The next count to try, or `None` once the answer is known to 3%.
fn next_try(holds: usize, fails: Option<usize>, limit: usize) -> Option<usize> {
    let next = match fails {
        None => (holds * 4).max(256).min(limit),
        Some(fails) if fails as f64 <= holds as f64 * 1.03 => return None,
        Some(fails) => (holds as f64 * fails as f64).sqrt().max(1.0) as usize,
    };
    (next > holds && fails.is_none_or(|fails| next < fails)).then_some(next)
}

pub fn run(bench: &mut Bench, options: &BenchOptions) -> anyhow::Result<()> {
    let (started, limit) = (Instant::now(), ball_limit().get(options.scene.collide));
    let (mut outcome, mut fails) =
        (Outcome { max_balls: 0, lower_bound: true, measurement: None }, None);
    if !options.json {
        print(Measurement::HEADER)?;
    }
    while let Some(balls) =
        next_try(outcome.max_balls, fails, limit).filter(|_| started.elapsed() < TIME_LIMIT)
    {
        let scene = SceneOptions { balls: Some(balls), ..options.scene.clone() };
        let world = match scene.build(ball_limit()) {
            Err(error) if has_no_room(&error) => {
                fails = Some(balls);
                continue;
            }
            built => built?,
        };
        let (name, length) =
            (world.name().to_owned(), options.length(Duration::from_millis(700), 30));
        let result = bench.measure(name, world, options.ticks.unwrap_or(DEFAULT_TICKS), length)?;
        if !options.json {
            print(result.row())?;
        }
        if result.frame_ms.median <= FRAME_MS {
            // Emitters may give only a part of the count in the ticks that are run.
            let all_appeared = result.balls == balls;
            (outcome.max_balls, outcome.measurement) = (result.balls, Some(result));
            if !all_appeared {
                break;
            }
        } else {
            fails = Some(balls);
            if outcome.max_balls == 0 {
                outcome.measurement = Some(result);
            }
        }
    }
    outcome.lower_bound = fails.is_none() || next_try(outcome.max_balls, fails, limit).is_some();
    if options.json {
        return print(serde_json::to_string_pretty(&outcome)?);
    }
    let bound = if outcome.lower_bound { "at least " } else { "" };
    print(format_args!("\nMost balls at 60 fps: {bound}{}", outcome.max_balls))
}

fn has_no_room(error: &anyhow::Error) -> bool {
    matches!(
        error.downcast_ref(),
        Some(SceneError::Sim(SimError::WorldTooSmall { .. } | SimError::TooManyBalls { .. }))
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_ends_within_three_percent_in_few_tries() {
        for truth in [0, 1, 255, 70_000, 31_000_000, 200_000_000] {
            let (mut holds, mut fails, mut tries) = (0, None, 0);
            while let Some(balls) = next_try(holds, fails, 100_000_000) {
                if balls <= truth {
                    holds = balls
                } else {
                    fails = Some(balls)
                }
                tries += 1;
            }
            let reachable = truth.min(100_000_000);
            assert!(
                holds <= reachable && holds as f64 >= reachable as f64 / 1.03,
                "{truth}: {holds}"
            );
            assert!(tries <= 20, "{truth}: {tries} tries");
        }
    }
}
