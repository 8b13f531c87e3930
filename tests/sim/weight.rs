//! Heavy balls on light ones, and piles under strong gravity.

use crate::pile::Quality;
use crate::*;
use ballstorm::sim::Segments;

/// The deepest that any ball lies in `heavy`, in its own radii.
fn deepest_in(heavy: Ball, others: &[Ball]) -> f32 {
    let depth = |light: &Ball| {
        (heavy.radius - heavy.position.distance(light.position)) / light.radius + 1.0
    };
    others.iter().map(depth).fold(0.0, f32::max)
}

/// Drops a ball of `radius` from `height` above y = 600 onto `under`, and checks every tick.
#[track_caller]
fn drop_onto(setup: &Setup, under: &[Ball], radius: f32, height: f32) -> Ball {
    let heavy = ball((400.0, 600.0 - radius - height), (0.0, 0.0), radius);
    let mut world = world_of(setup.clone(), &[&[heavy], under].concat());
    for _ in 0..300 {
        world.tick();
        let balls = balls_of(&world);
        let depth = deepest_in(balls[0], &balls[1..]);
        assert!(depth < 0.25, "radius {radius} from {height}, tick {}: {depth}", world.ticks());
    }
    balls_of(&world)[0]
}

fn colliding_with(friction: f32) -> Setup {
    Setup { collide: true, friction, ..Setup::default() }
}

#[test]
fn a_light_ball_on_the_floor_bears_a_heavy_one() {
    for (light, heavy) in [(5.0, 20.0), (5.0, 50.0), (2.0, 20.0), (1.0, 100.0)] {
        for height in [0.0, 300.0] {
            let under = [ball((400.0, 620.0 - light), (0.0, 0.0), light)];
            let rested = drop_onto(&colliding_with(0.0), &under, heavy, height);
            assert!(rested.velocity.length() < 0.01, "{rested:?}");
        }
    }
}

#[test]
fn a_light_ball_off_centre_is_not_swallowed() {
    for (friction, aside) in [(0.0, 0.5), (0.0, 12.0), (0.8, 0.5), (0.8, 12.0)] {
        let under = [ball((400.0 + aside, 615.0), (0.0, 0.0), 5.0)];
        drop_onto(&colliding_with(friction), &under, 50.0, 200.0);
    }
}

#[test]
fn a_light_ball_is_not_swallowed_on_a_shelf_a_tower_a_bed_or_another_heavy_ball() {
    let light = |x: f32, y: f32| ball((x, y), (0.0, 0.0), 5.0);
    let points = vec![Vec2::new(0.0, 610.0), Vec2::new(920.0, 610.0)];
    let shelf = Segments { points, radius: 0.0, copies: 1, step: Vec2::ZERO };
    let setup = colliding_with(0.3);
    drop_onto(
        &Setup { segments: vec![shelf], ..setup.clone() },
        &[light(400.0, 605.0)],
        50.0,
        100.0,
    );
    drop_onto(&setup, &[light(400.0, 615.0), light(400.0, 605.0)], 50.0, 100.0);
    let bed =
        (0..184).map(|nth| light(5.0 + 10.0 * (nth % 92) as f32, 615.0 - 10.0 * (nth / 92) as f32));
    drop_onto(&setup, &bed.collect::<Vec<_>>(), 50.0, 100.0);
    drop_onto(&setup, &[ball((400.0, 570.0), (0.0, 0.0), 50.0), light(400.0, 515.0)], 50.0, 150.0);
}

#[test]
fn a_light_ball_bears_a_heavy_one_among_many_others() {
    let setup =
        Setup { world: Some(Vec2::new(100_000.0, 620.0)), lighten: false, ..colliding_with(0.0) };
    let row = (0..8000).map(|nth| ball((400.0 + 12.0 * nth as f32, 615.0), (0.0, 0.0), 5.0));
    drop_onto(&setup, &row.collect::<Vec<_>>(), 50.0, 100.0);
}

#[test]
fn a_large_pile_is_not_squeezed_by_strong_gravity() {
    let overrides = Overrides {
        balls: Some(20_000),
        gravity: Some(8.0),
        collide: true,
        ..Overrides::default()
    };
    let mut world = scene("sandbox", overrides);
    run(&mut world, 200);
    let quality = Quality::of_world(&world);
    assert!(quality.mean_overlap < 0.09, "{quality:?}");
}

#[test]
fn no_ball_of_a_tower_is_swallowed() {
    let towers: [&[f32]; 4] = [
        &[5.0, 14.0, 50.0],
        &[5.0, 10.0, 20.0, 50.0],
        &[5.0, 12.0, 30.0, 70.0],
        &[5.0, 5.0, 5.0, 5.0, 50.0],
    ];
    for radii in towers {
        let below = |nth: usize| 2.0 * radii[..nth].iter().sum::<f32>();
        let tower = (0..radii.len())
            .map(|nth| ball((450.0, 620.0 - below(nth) - radii[nth]), (0.0, 0.0), radii[nth]));
        let mut world = world_of(colliding_with(0.0), &tower.collect::<Vec<_>>());
        run(&mut world, 600);
        let balls = balls_of(&world);
        for nth in 1..balls.len() {
            assert!(deepest_in(balls[nth], &balls[..nth]) < 0.25, "{radii:?}: {balls:?}");
        }
    }
}

#[test]
fn a_heavy_ball_bounces_on_a_light_one_and_gains_no_height() {
    for restitution in [0.9, 0.999] {
        let balls = [ball((450.0, 160.0), (0.0, 0.0), 50.0), ball((450.0, 615.0), (0.0, 0.0), 5.0)];
        let mut world = world_of(Setup { restitution, ..colliding_with(0.0) }, &balls);
        let first = energy(&world);
        run(&mut world, 50);
        assert!(energy(&world) > 0.7 * first, "{restitution}: {}", energy(&world) / first);
        for _ in 0..50 {
            run(&mut world, 50);
            assert!(energy(&world) < 1.001 * first, "{restitution}: {}", energy(&world) / first);
        }
    }
}
