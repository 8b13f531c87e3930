//! The same state at every thread count and vector width.

use crate::*;
use ballstorm::sim::{Hand, RadiusRange, Tool, VectorLevel};

fn hash_after_play(name: &str, overrides: &Overrides, threads: usize, level: VectorLevel) -> u64 {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| {
        let mut world = scene(name, overrides.clone());
        world.set_vector_level(level);
        let (at, reach) = (world.size() * Vec2::new(0.5, 0.2), world.size().y / 10.0);
        let hand = |tool| Command::Hand(Some(Hand { tool, at, reach }));
        let play = [
            Command::SetAutoThrow(true),
            Command::Blast { at, reach },
            hand(Tool::Pour),
            hand(Tool::Grab),
            Command::Throw,
        ];
        for command in play {
            apply(&mut world, [command]);
            run(&mut world, 8);
        }
        world.state_hash()
    })
}

#[test]
fn threads_and_vector_width_change_nothing() {
    let count = |balls| Overrides { balls: Some(balls), seed: 3, ..Overrides::default() };
    let mixed = RadiusRange::new(0.5, 200.0).ok();
    let cases = [
        ("sandbox", count(300_001)),
        (
            "sandbox",
            Overrides { collide: true, radius: mixed, friction: Some(0.3), ..count(9_001) },
        ),
        ("pile", count(12_000)),
        ("gas", count(4_000)),
        ("hourglass", count(4_000)),
    ];
    let levels = VectorLevel::available();
    for (name, overrides) in cases {
        let expected = hash_after_play(name, &overrides, 1, levels[0]);
        for (&level, threads) in levels.iter().cycle().zip([2, 3, 7, 16]) {
            let found = hash_after_play(name, &overrides, threads, level);
            assert_eq!(found, expected, "{name} on {threads} threads with {}", level.name());
        }
    }
}

#[test]
fn the_seed_decides_the_balls() {
    let hash = |seed| scene("sandbox", Overrides { seed, ..Overrides::default() }).state_hash();
    assert_eq!(hash(1), hash(1));
    assert_ne!(hash(1), hash(2));
}

#[test]
fn a_clone_runs_like_its_original() {
    let mut world = colliding(500);
    run(&mut world, 50);
    let mut clone = world.clone();
    run(&mut world, 50);
    run(&mut clone, 50);
    assert_eq!(world.state_hash(), clone.state_hash());
}
