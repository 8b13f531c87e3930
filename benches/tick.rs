//! The classic tick, beside the time of merely streaming its columns through memory.

use ballstorm::sim::{Command, Setup, World};
use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use std::{hint::black_box, time::Duration};

const CHUNK: usize = 16_384;

/// Reads five columns and writes four of them, as a tick does, with next to no arithmetic.
fn stream([x, y, vx, vy, radius]: &mut [Vec<f32>; 5], level: Level) {
    let [x, y, vx, vy] = [x, y, vx, vy].map(|column| column.par_chunks_mut(CHUNK));
    (x, y, vx, vy, radius.par_chunks(CHUNK)).into_par_iter().for_each(|(x, y, vx, vy, radius)| {
        dispatch!(level, _simd => for (place, speed) in [(x, vx), (y, vy)] {
            for ((place, speed), radius) in place.iter_mut().zip(speed).zip(radius) {
                (*place, *speed) = (*place + radius, *speed + radius);
            }
        });
    });
}

fn classic(count: usize) -> World {
    World::new(Setup::classic(count), 0).expect("the classic setup is valid")
}

fn ticks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tick");
    for count in [9, 1_000, 100_000, 1_000_000, 10_000_000] {
        group.throughput(Throughput::Elements(count as u64));
        let mut world = classic(count);
        group.bench_function(BenchmarkId::new("classic", count), |b| b.iter(|| world.tick()));
        if count >= 1_000_000 {
            world.apply(Command::SetAutoThrow(true)).expect("a switch cannot fail");
            group
                .bench_function(BenchmarkId::new("auto throw", count), |b| b.iter(|| world.tick()));
            let mut columns = std::array::from_fn(|_| vec![1.0; count]);
            group.bench_function(BenchmarkId::new("streaming alone", count), |b| {
                b.iter(|| stream(black_box(&mut columns), Level::new()));
            });
        }
    }
}

fn other_stages(criterion: &mut Criterion) {
    const COUNT: usize = 1_000_000;
    let mut group = criterion.benchmark_group("a million balls");
    group.throughput(Throughput::Elements(COUNT as u64));
    group.bench_function("spawn", |b| b.iter(|| classic(COUNT)));
    let (world, mut colors) = (classic(COUNT), Vec::new());
    group.bench_function("speed colours", |b| b.iter(|| world.speed_colors(&mut colors)));
    group.bench_function("state hash", |b| b.iter(|| world.state_hash()));
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    targets = ticks, other_stages
}
criterion_main!(benches);
