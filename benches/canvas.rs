//! Whole frames of the canvas at 1280×720, until the GPU has finished: `cargo bench --bench canvas`.

use ballstorm::app::{App, Canvas, CircleSet, Headless, Options, Shell};
use ballstorm::render::{Image, Shape, Style, TextStyle, Update};
use ballstorm::{Circle, Color, Picture, UVec2, Vec2};
use criterion::{Criterion, criterion_group, criterion_main};
use std::time::Duration;

const SIZE: UVec2 = UVec2::new(1280, 720);

struct Drawing<F>(F);

impl<F: FnMut(&mut Canvas)> App for Drawing<F> {
    fn tick(&mut self, _: u32, _: &mut Shell) {}

    fn draw(&mut self, canvas: &mut Canvas) {
        self.0(canvas);
    }
}

fn image(size: UVec2, color: Color) -> Image {
    Image::new(Picture { size, pixels: vec![color; size.element_product() as usize] }).unwrap()
}

/// Spread evenly, in no order.
fn places(count: usize) -> impl Iterator<Item = Vec2> {
    let stride = Vec2::new(0.754_877_7, 0.569_840_3).as_dvec2();
    (0..count).map(move |nth| (stride * nth as f64).fract().as_vec2() * SIZE.as_vec2())
}

fn frames(criterion: &mut Criterion) {
    let mut headless = Headless::new(&Options { size: SIZE, ..Options::default() }).unwrap().bare();
    let mut time = |name: &str, draw: &dyn Fn(&mut Canvas)| {
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| {
                headless.draw(&mut Drawing(draw)).unwrap();
                headless.gpu().wait().unwrap();
            });
        });
    };

    time("nothing", &|_| {});
    let icons: Vec<_> = (0..50)
        .map(|hue| image(UVec2::splat(16), Color::hsv(7.0 * hue as f32, 1.0, 1.0)))
        .collect();
    for count in [10_000, 100_000] {
        time(&format!("{count} sprites"), &|canvas| {
            for (icon, at) in icons.iter().cycle().zip(places(count)) {
                canvas.sprite(icon.at(at).turned(at.x));
            }
        });
        time(&format!("{count} lines"), &|canvas| {
            places(count)
                .for_each(|at| canvas.shape(Shape::line(at, at + 14.0, 1.0, Color::WHITE)));
        });
    }
    for count in [1_000, 10_000] {
        time(&format!("{count} labels"), &|canvas| {
            for (number, at) in places(count).enumerate() {
                canvas.text(number, at, TextStyle::new(12.0, Color::WHITE));
            }
        });
    }
    let backdrop = image(SIZE, Color::NIGHT);
    time("a backdrop", &|canvas| canvas.sprite(backdrop.at(SIZE.as_vec2() / 2.0)));

    time("a stretched backdrop", &|canvas| {
        canvas.sprite(icons[0].at(SIZE.as_vec2() / 2.0).sized(SIZE.as_vec2()))
    });

    let dot = |position| Circle { position, radius: 2.5, color: Color::WHITE };
    let (dots, mut set): (Vec<_>, _) = (places(1_000).map(dot).collect(), CircleSet::new());
    set.trail_seconds = 1.0;
    time("1000 trails", &|canvas| {
        canvas.circle_set(&set, &Style::FLAT, Update::Moved((&dots).into()))
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    targets = frames
}
criterion_main!(benches);
