//! A tick of colliding balls: the reference pile at several sizes, and awkward crowds.

#[path = "../tests/sim/pile.rs"]
mod pile;

use ballstorm::Vec2;
use ballstorm::sim::{Group, Setup, Span, World};
use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use std::{cell::LazyCell, time::Duration};

fn after(ticks: usize, mut world: World) -> World {
    (0..ticks).for_each(|_| world.tick());
    world
}

/// `copies` of `world`, side by side. This saves forming a pile of a million. If `shuffled`, the
/// paint order has nothing to do with the balls' places, as after long stirring.
fn side_by_side(world: &World, copies: usize, shuffled: bool) -> World {
    let (balls, size) = (pile::balls_of(world), world.size());
    let copy = |copy: usize| {
        let shift = Vec2::X * size.x * copy as f32;
        balls.iter().map(move |&ball| pile::Ball { position: ball.position + shift, ..ball })
    };
    let mut balls: Vec<_> = (0..copies).flat_map(copy).collect();
    if shuffled {
        balls.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));
    }
    let setup = Setup { world: Some(size.with_x(size.x * copies as f32)), ..world.setup().clone() };
    pile::world_of(setup, &balls)
}

fn piles(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("pile");
    group.sampling_mode(SamplingMode::Flat);
    let formed = LazyCell::new(|| after(600, pile::world()));
    for (copies, shuffled) in [(1, false), (20, false), (1, true), (20, true)] {
        let count = copies * pile::BALLS;
        let mut world = LazyCell::new(|| side_by_side(&formed, copies, shuffled));
        group.throughput(Throughput::Elements(count as u64));
        group.bench_function(
            BenchmarkId::new(if shuffled { "shuffled" } else { "in order" }, count),
            |b| {
                let world = &mut *world;
                b.iter(|| world.tick());
            },
        );
    }
}

fn crowds(criterion: &mut Criterion) {
    let some = |count, min, max| Group { count, radius: Span::new(min, max), ..Group::default() };
    let setup = |balls| Setup { collide: true, balls, ..Setup::default() };
    let within = |side, balls| Setup { world: Some(Vec2::splat(side)), ..setup(balls) };
    let slow = Some(Span::new(-1.0, 1.0));
    let gas = vec![Group { vx: slow, vy: slow, ..some(10_000, 4.0, 4.0) }];
    let cases = [
        ("9 classic balls", setup(vec![some(9, 9.0, 24.0)])),
        ("1,000 classic balls", setup(vec![some(1_000, 9.0, 24.0)])),
        ("100,000 classic balls", setup(vec![some(100_000, 9.0, 24.0)])),
        ("10,000 in a gas", Setup { gravity: 0.0, restitution: 1.0, ..within(1500.0, gas) }),
        ("20,000 of radius 1 to 100", setup(vec![some(20_000, 1.0, 100.0)])),
        ("20,000 of radius 2", within(1200.0, vec![some(20_000, 2.0, 2.0)])),
        (
            "the same and one of 200",
            within(1200.0, vec![some(20_000, 2.0, 2.0), some(1, 200.0, 200.0)]),
        ),
        ("100 in a world 100,000 wide", within(100_000.0, vec![some(100, 9.0, 24.0)])),
    ];
    let mut group = criterion.benchmark_group("crowd");
    group.sampling_mode(SamplingMode::Flat);
    for (name, setup) in cases {
        group.throughput(Throughput::Elements(setup.starting_count() as u64));
        let mut world = LazyCell::new(|| after(300, World::new(setup, 0).expect("a valid setup")));
        group.bench_function(name, |b| {
            let world = &mut *world;
            b.iter(|| world.tick());
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1500));
    targets = piles, crowds
}
criterion_main!(benches);
