//! Reading particle data on one core and on all, and writing the sandbox's CSV and film frames.
//!
//! `csv-crate` is the `csv` crate with the same number parser and no checks: the usual fast reader.

use ballstorm::{
    Color, Columns, Picture, UVec2,
    formats::{Film, FilmSettings, ReadOptions, Trajectory, write_balls_csv},
};
use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use std::{fs, path::Path, time::Duration};

const ROWS: usize = 500_000;

/// A name, a header, and the text of a row from its number and three values.
type Sample = (&'static str, &'static str, fn(usize, [f64; 3]) -> String);

const SAMPLES: [Sample; 8] = [
    ("pandas", "x,y,r\n", |_, [x, y, r]| format!("{x},{y},{r}\n")),
    ("short", "x,y,r\n", |_, [x, y, r]| format!("{x:.2},{y:.2},{r:.1}\n")),
    ("sandbox", "x,y,r,vx,vy,color\n", |n, values| {
        let [x, y, r] = values.map(|value| value as f32);
        format!("{x},{y},{r},{},{},#{:06x}\n", y / 99.0, -x / 99.0, n * 7919 % (1 << 24))
    }),
    ("decimal-commas", "x;y;r\r\n", |_, [x, y, r]| {
        format!("{x:.4};{y:.4};{r:.4}\r\n").replace('.', ",")
    }),
    ("quoted", "x,y,r\n", |_, [x, y, r]| format!("\"{x:.4}\",\"{y:.4}\",\"{r:.4}\"\n")),
    ("tracks", "# id frame x y r\n", |n, [x, y, r]| {
        format!("{}\t{}\t{x:.4}\t{y:.4}\t{r:.2}\n", n / 500, n % 500)
    }),
    ("tiny-frames", "frame,x,y,r\n", |n, [x, y, r]| format!("{},{x:.4},{y:.4},{r:.4}\n", n / 3)),
    ("lammps", "", |n, [x, y, r]| {
        let items = "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n10000\nITEM: BOX BOUNDS pp pp pp\n\
                     0 1\n0 1\n0 1\nITEM: ATOMS id type radius x y vx vy\n";
        let (items, id) = (if n % 10_000 == 0 { items } else { "" }, n % 10_000);
        format!("{items}{id} 1 {r:.5} {x:.3} {y:.3} {:.5} {:.5}\n", y / 99.0, -x / 99.0)
    }),
];

fn read_with_csv_crate(path: &Path) -> [Vec<f64>; 3] {
    let mut reader = csv::Reader::from_path(path).unwrap();
    let (mut columns, mut record) = (<[Vec<f64>; 3]>::default(), csv::ByteRecord::new());
    while reader.read_byte_record(&mut record).unwrap() {
        for (column, cell) in columns.iter_mut().zip(&record) {
            column.push(fast_float2::parse(cell).unwrap());
        }
    }
    columns
}

fn read(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data");
    let one_core = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut group = criterion.benchmark_group("read");
    group.sampling_mode(SamplingMode::Flat);
    for (name, header, row) in SAMPLES {
        let mut values = || [1920.0, 1080.0, 3.0].map(|most| random.random_range(0.5..most));
        let text = header.to_owned() + &(0..ROWS).map(|n| row(n, values())).collect::<String>();
        fs::write(&path, &text).unwrap();
        group.throughput(Throughput::BytesDecimal(text.len() as u64));
        let open = || Trajectory::open(&[&path], &ReadOptions::default()).unwrap();
        // Inside the pool, its one thread does the reading too.
        group.bench_function(format!("{name}/one-core"), |b| b.iter(|| one_core.install(open)));
        group.bench_function(format!("{name}/all-cores"), |b| b.iter(open));
        if header == "x,y,r\n" {
            group.bench_function(format!("{name}/csv-crate"), |b| {
                b.iter(|| read_with_csv_crate(&path))
            });
        }
    }
}

fn write(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut group = criterion.benchmark_group("write");
    group.sampling_mode(SamplingMode::Flat);

    let numbers: Vec<f32> = (0..ROWS).map(|_| random.random_range(0.0..1920.0)).collect();
    let color: Vec<Color> = (0..ROWS).map(|_| Color::viridis(random.random())).collect();
    let balls = Columns { x: &numbers, y: &numbers, radius: &numbers, color: &color };
    let path = folder.path().join("balls.csv");
    group.throughput(Throughput::Elements(ROWS as u64));
    group.bench_function("csv", |b| {
        b.iter(|| write_balls_csv(&path, balls, &numbers, &numbers).unwrap())
    });

    // Tiles of 24 pixels that slide, so that every frame differs all over.
    let size = UVec2::new(1280, 720);
    let frames = [0, 1, 2, 3, 4, 5, 6, 7].map(|frame| {
        let tile = |at: u32| (at % size.x + 5 * frame) / 24 + (at / size.x + 3 * frame) / 24 * 100;
        let pixels = (0..size.element_product()).map(|at| color[tile(at) as usize]).collect();
        Picture { size, pixels }
    });
    group.throughput(Throughput::Elements(frames.len() as u64));
    for name in ["%d.png", "film.gif"] {
        let settings = FilmSettings { size, fps: 50.0, first_frame: 0 };
        group.bench_function(name, |b| {
            b.iter(|| {
                let mut film = Film::create(&folder.path().join(name), settings).unwrap();
                frames.iter().for_each(|frame| film.push(frame.clone()).unwrap());
                film.finish().unwrap();
            });
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(800));
    targets = read, write
}
criterion_main!(benches);
