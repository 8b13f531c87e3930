//! The scenes that `bench` runs when it is given none.

use super::measure::ball_limit;
use super::report::Measurement;
use super::{Bench, BenchOptions};
use crate::failure::{note, print};
use crate::scene_options::SceneOptions;
use ballstorm::UVec2;
use std::time::Duration;

struct Case {
    name: &'static str,
    balls: usize,
    radius: &'static str,
    ticks: u64,
    collide: bool,
}

const fn flying(balls: usize) -> Case {
    Case { name: "flying", balls, radius: "9..24", ticks: 60, collide: false }
}

const fn settled(balls: usize) -> Case {
    Case { name: "settled", ticks: 900, ..flying(balls) }
}

/// So small that none is hidden.
const fn all_showing(balls: usize) -> Case {
    Case { name: "all showing", radius: "0.25..0.5", ticks: 0, ..flying(balls) }
}

/// Their ticks are slow, so few are run first.
const fn colliding(balls: usize) -> Case {
    Case { name: "colliding", ticks: 10, collide: true, ..flying(balls) }
}

/// In rising order of count.
const CASES: &[Case] = &[
    Case { name: "classic", ..flying(9) },
    flying(1_000),
    flying(10_000),
    Case { name: "flying, r 50..200", radius: "50..200", ..flying(10_000) },
    colliding(10_000),
    flying(100_000),
    settled(100_000),
    colliding(100_000),
    flying(1_000_000),
    settled(1_000_000),
    all_showing(1_000_000),
    colliding(1_000_000),
    flying(10_000_000),
    settled(10_000_000),
    Case { name: "start, r 1..3", radius: "1..3", ticks: 0, ..flying(10_000_000) },
    all_showing(10_000_000),
];

/// After a frame this slow, ten times the balls would take minutes,
const TOO_SLOW_MS: f64 = 700.0;
/// and so they would after starting ticks that took this long in all.
const TOO_SLOW_START_MS: f64 = 6_000.0;

pub fn run(bench: &mut Bench, options: &BenchOptions) -> anyhow::Result<()> {
    if !options.json {
        print(Measurement::HEADER)?;
    }
    let (mut results, mut most_balls) = (Vec::new(), ball_limit());
    for case in CASES {
        let collide = case.collide || options.scene.collide;
        if case.balls > most_balls.get(collide) {
            note(format_args!(
                "note: left out {} balls, {}: too slow or too large here",
                case.balls, case.name
            ));
            continue;
        }
        let scene = SceneOptions {
            balls: Some(case.balls),
            collide,
            radius: Some(options.scene.radius.map_or_else(|| case.radius.parse(), Ok)?),
            size: options.scene.size.or(Some(UVec2::new(1920, 1080))),
            ..options.scene.clone()
        };
        // Few enough frames that a flying crowd is still flying at the end.
        let length = options.length(Duration::from_secs(2), 60);
        let result = bench.measure(
            case.name.into(),
            scene.build(ball_limit())?,
            options.ticks.unwrap_or(case.ticks),
            length,
        )?;
        let start_ms = result.step_ms.median * result.ticks as f64;
        if result.frame_ms.median > TOO_SLOW_MS || start_ms > TOO_SLOW_START_MS {
            let limit = if collide { &mut most_balls.colliding } else { &mut most_balls.passing };
            *limit = case.balls;
        }
        if !options.json {
            print(result.row())?;
        }
        results.push(result);
    }
    if options.json { print(serde_json::to_string_pretty(&results)?) } else { Ok(()) }
}
