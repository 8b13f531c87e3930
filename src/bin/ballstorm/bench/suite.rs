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
}

const fn case(name: &'static str, balls: usize, radius: &'static str, ticks: u64) -> Case {
    Case { name, balls, radius, ticks }
}

/// In rising order of count.
const CASES: &[Case] = &[
    case("classic", 9, "9..24", 60),
    case("flying", 1_000, "9..24", 60),
    case("flying", 10_000, "9..24", 60),
    case("flying, r 50..200", 10_000, "50..200", 60),
    case("flying", 100_000, "9..24", 60),
    case("settled", 100_000, "9..24", 900),
    case("flying", 1_000_000, "9..24", 60),
    case("settled", 1_000_000, "9..24", 900),
    case("start, r 0.5..1", 1_000_000, "0.5..1", 0),
    case("flying", 10_000_000, "9..24", 60),
    case("settled", 10_000_000, "9..24", 900),
    case("start, r 1..3", 10_000_000, "1..3", 0),
];

/// After a frame this slow, ten times the balls would take minutes.
const TOO_SLOW_MS: f64 = 700.0;

pub fn run(bench: &mut Bench, options: &BenchOptions) -> anyhow::Result<()> {
    if !options.json {
        print(Measurement::HEADER)?;
    }
    let (mut results, mut most_balls) = (Vec::new(), ball_limit().get(options.scene.collide));
    for case in CASES {
        if case.balls > most_balls {
            note(format_args!(
                "note: left out {} balls, {}: too slow or too large here",
                case.balls, case.name
            ));
            continue;
        }
        let scene = SceneOptions {
            balls: Some(case.balls),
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
        if result.frame_ms.median > TOO_SLOW_MS || result.step_ms.median > TOO_SLOW_MS / 100.0 {
            most_balls = case.balls;
        }
        if !options.json {
            print(result.row())?;
        }
        results.push(result);
    }
    if options.json { print(serde_json::to_string_pretty(&results)?) } else { Ok(()) }
}
