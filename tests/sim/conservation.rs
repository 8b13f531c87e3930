//! Momentum where no outside force acts, and energy where hits are elastic.

use crate::*;
use ballstorm::sim::{Group, Pegs, Rules, Segments, Span};

/// Close-packed balls of radius 10 that just touch, from `corner` up and to the right.
fn packed(columns: usize, rows: usize, corner: Vec2, velocity: Vec2) -> Vec<Ball> {
    let place = |nth: usize| {
        let (column, row) = ((nth % columns) as f32, (nth / columns) as f32);
        corner + Vec2::new(20.0 * column + 10.0 * (row % 2.0), -17.3 * row)
    };
    (0..columns * rows).map(|nth| ball(place(nth).into(), velocity.into(), 10.0)).collect()
}

fn mean_velocity(world: &World) -> Vec2 {
    let velocity = world.velocity();
    Vec2::new(pile::mean(velocity.x.iter().copied()), pile::mean(velocity.y.iter().copied()))
}

fn colliding_in(width: f32, height: f32) -> Setup {
    Setup { world: Some(Vec2::new(width, height)), collide: true, ..Setup::default() }
}

#[test]
fn a_slab_keeps_its_speed_on_a_frictionless_floor() {
    for speed in [0.05, 3.0] {
        let slab = packed(100, 10, Vec2::new(14_000.0, 610.0), Vec2::X * speed);
        let mut world = world_of(colliding_in(30_000.0, 620.0), &slab);
        run(&mut world, 200);
        assert!((mean_velocity(&world).x / speed - 1.0).abs() < 0.01, "{}", mean_velocity(&world));
    }
}

#[test]
fn a_clump_falls_as_one_ball_does() {
    let clump = packed(10, 10, Vec2::new(400.0, 300.0), Vec2::X * 0.3);
    let mut world = world_of(Setup { friction: 0.5, ..colliding_in(3000.0, 3000.0) }, &clump);
    run(&mut world, 50);
    let error = (mean_velocity(&world) / Vec2::new(0.3, 50.0) - 1.0).abs();
    assert!(error.max_element() < 0.001, "{}", mean_velocity(&world));
}

#[test]
fn a_heavy_ball_that_ploughs_into_a_clump_shares_its_momentum() {
    let mut balls = packed(20, 20, Vec2::splat(5000.0), Vec2::ZERO);
    balls.push(ball((4800.0, 4850.0), (20.0, 1.0), 100.0));
    let setup = Setup { gravity: 0.0, friction: 0.4, restitution: 0.1, ..colliding_in(1e4, 1e4) };
    let momentum = |world: &World| -> Vec2 {
        balls_of(world).iter().map(|ball| ball.velocity * ball.radius * ball.radius).sum()
    };
    let mut world = world_of(setup, &balls);
    let first = momentum(&world);
    run(&mut world, 60);
    assert!(world.velocity().x[400] < 12.0, "it has hit them");
    assert!(momentum(&world).distance(first) < 0.001 * first.length(), "{}", momentum(&world));
}

#[test]
fn a_heap_with_friction_keeps_its_slope() {
    let grains = Group {
        count: 1500,
        radius: Span::new(1.6, 2.2),
        x: Some(Span::new(900.0, 1100.0)),
        y: Some(Span::new(250.0, 400.0)),
        vx: Some(Span::only(0.0)),
        vy: Some(Span::only(0.0)),
        ..Default::default()
    };
    let laws =
        Setup { gravity: 0.05, friction: 0.5, restitution: 0.1, ..colliding_in(2000.0, 400.0) };
    let mut world = World::new(Setup { balls: vec![grains], ..laws }, 0).unwrap();
    run(&mut world, 600);
    let formed = pile::Quality::of_world(&world);
    run(&mut world, 1500);
    let later = pile::Quality::of_world(&world);
    assert!(formed.height > 50.0 && later.height > 0.995 * formed.height, "{formed:?} {later:?}");
    assert!(later.mean_speed < 0.002, "{later:?}");
}

/// Worlds with restitution 1, each with a surface on which a ball of radius 10 rests at y = 500.
fn elastic_surfaces(gravity: f32) -> [Setup; 3] {
    let laws = Setup { gravity, restitution: 1.0, ..colliding_in(920.0, 620.0) };
    let points = vec![Vec2::new(100.0, 513.0), Vec2::new(800.0, 513.0)];
    let shelf = Segments { points, radius: 3.0, copies: 1, step: Vec2::ZERO };
    let at = Vec2::new(400.0, 550.0);
    let peg = Pegs { at, radius: 40.0, columns: 1, rows: 1, step: Vec2::ZERO, stagger: false };
    [
        Setup { world: Some(Vec2::new(920.0, 510.0)), ..laws.clone() },
        Setup { segments: vec![shelf], ..laws.clone() },
        Setup { pegs: vec![peg], ..laws },
    ]
}

#[test]
fn an_elastic_ball_keeps_its_height_over_a_thousand_bounces() {
    for (gravity, height) in [(1.0, 400.0), (1.0, 37.3), (8.0, 211.0), (0.3, 1.0)] {
        for (surface, setup) in elastic_surfaces(gravity).into_iter().enumerate() {
            for collide in [true, false] {
                let dropped = ball((400.0, 500.0 - height), (0.0, 0.0), 10.0);
                let mut world = world_of(Setup { collide, ..setup.clone() }, &[dropped]);
                run(&mut world, (2000.0 * (2.0 * height / gravity).sqrt()) as u64);
                let now = balls_of(&world)[0];
                let peak = 500.0 - now.position.y + now.velocity.length_squared() / (2.0 * gravity);
                assert!(
                    (peak / height - 1.0).abs() < 0.01,
                    "surface {surface}: {height} to {peak}"
                );
            }
        }
    }
}

#[test]
fn an_elastic_ball_at_rest_stays_at_rest() {
    for gravity in [0.05, 1.0, 8.0] {
        for setup in elastic_surfaces(gravity) {
            let resting = ball((400.0, 500.0), (0.0, 0.0), 10.0);
            let mut world = world_of(setup, &[resting]);
            for _ in 0..1000 {
                run(&mut world, 5);
                let now = balls_of(&world)[0];
                let is_still = now.position.distance(resting.position) < 0.01;
                assert!(is_still && now.velocity.length() < 0.25 * gravity, "g {gravity}: {now:?}");
            }
        }
    }
}

#[test]
fn an_elastic_tower_at_rest_stays_where_it_is() {
    let tower: Vec<_> =
        (0..5).map(|nth| ball((400.0, 500.0 - 20.0 * nth as f32), (0.0, 0.0), 10.0)).collect();
    let [floor, ..] = elastic_surfaces(1.0);
    let mut world = world_of(floor, &tower);
    for _ in 0..100 {
        run(&mut world, 50);
        for (now, began) in balls_of(&world).iter().zip(&tower) {
            assert!(now.position.distance(began.position) < 1.0, "{now:?}");
        }
    }
}

#[test]
fn elastic_balls_keep_their_energy_among_slopes_pegs_and_corners() {
    let points = vec![Vec2::new(0.0, 300.0), Vec2::new(400.0, 615.0), Vec2::new(920.0, 450.0)];
    let valley = Segments { points, radius: 2.0, copies: 1, step: Vec2::ZERO };
    let (at, step) = (Vec2::new(200.0, 250.0), Vec2::new(90.0, 70.0));
    let pegs = Pegs { at, radius: 12.0, columns: 7, rows: 3, step, stagger: true };
    let [_, shelf, _] = elastic_surfaces(1.0);
    let setup = Setup { segments: vec![valley], pegs: vec![pegs], ..shelf };
    for count in [1, 30] {
        let dropped = |nth: usize| {
            ball((40.0 + 28.0 * nth as f32, 50.0), (1.0, 0.0), 3.0 + (nth % 4 * 3) as f32)
        };
        let mut world = world_of(setup.clone(), &(0..count).map(dropped).collect::<Vec<_>>());
        let first = energy(&world);
        run(&mut world, 20_000);
        assert!(
            (energy(&world) / first - 1.0).abs() < 0.005,
            "{count}: {}",
            energy(&world) / first
        );
    }
}

#[test]
fn the_simple_rules_keep_elastic_energy_too() {
    let [floor, ..] = elastic_surfaces(1.0);
    let setup = Setup { rules: Rules::Simple, collide: false, ..floor };
    for height in [0.0, 37.3, 400.0] {
        let mut world = world_of(setup.clone(), &[ball((400.0, 500.0 - height), (0.0, 0.0), 10.0)]);
        run(&mut world, 60_000);
        let now = balls_of(&world)[0];
        let peak = 500.0 - now.position.y + now.velocity.length_squared() / 2.0;
        assert!((peak - height).abs() <= 0.01 * height, "{height} to {peak}");
    }
}
