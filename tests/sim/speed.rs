//! A hit is the same at any speed up to 30 radii a tick, and among any number of other balls.

use crate::pile::Quality;
use crate::*;
use ballstorm::sim::Segments;

const RADIUS: f32 = 2.0;
const PACES: [f32; 5] = [0.4, 2.0, 5.0, 13.0, 30.0];

fn weightless(restitution: f32) -> Setup {
    let world = Some(Vec2::new(8000.0, 4000.0));
    Setup { world, gravity: 0.0, collide: true, restitution, ..Setup::default() }
}

/// `balls` after `ticks`, with `bystanders` more at rest far below them.
fn among(bystanders: usize, setup: &Setup, balls: &[Ball], ticks: u64) -> Vec<Ball> {
    let place = |nth: usize| (100.0 + 6.0 * (nth % 500) as f32, 3000.0 + 6.0 * (nth / 500) as f32);
    let far = (0..bystanders).map(|nth| ball(place(nth), (0.0, 0.0), RADIUS));
    let mut world = world_of(setup.clone(), &balls.iter().copied().chain(far).collect::<Vec<_>>());
    run(&mut world, ticks);
    balls_of(&world)[..balls.len()].to_vec()
}

/// The ticks in which a ball at `pace` covers at least `distance`.
fn ticks_for(distance: f32, pace: f32) -> u64 {
    (distance / (pace * RADIUS)).ceil() as u64
}

#[test]
fn a_chain_of_glancing_hits_matches_the_closed_form_among_any_number() {
    const MISS: f32 = 0.4;
    let turn = Vec2::new((1.0 - MISS * MISS).sqrt(), MISS);
    for (pace, restitution) in PACES.into_iter().flat_map(|pace| [(pace, 1.0), (pace, 0.5)]) {
        // Each ball is hit off centre by the one before, after that has gone a short way.
        let mut velocity = Vec2::X * pace * RADIUS;
        let mut balls = vec![ball((1000.0, 1000.0), velocity.into(), RADIUS)];
        let mut expected = Vec::new();
        for way in [17.0, 3.0, 7.5] {
            let (direction, from) = (velocity.normalize(), balls[balls.len() - 1].position);
            let normal = direction.rotate(turn);
            balls.push(ball(
                (from + direction * way + normal * 2.0 * RADIUS).into(),
                (0.0, 0.0),
                RADIUS,
            ));
            let passed_on = normal * velocity.dot(normal) * (1.0 + restitution) / 2.0;
            expected.push(velocity - passed_on);
            velocity = passed_on;
        }
        expected.push(velocity);

        for bystanders in [0, 2001, 30_000] {
            let found = among(bystanders, &weightless(restitution), &balls, ticks_for(45.0, pace));
            for (found, expected) in found.iter().zip(&expected) {
                let error = found.velocity.distance(*expected) / (pace * RADIUS);
                assert!(
                    error < 0.01,
                    "pace {pace}, e {restitution}, among {bystanders}: {found:?}"
                );
            }
        }
    }
}

#[test]
fn two_fast_balls_meet_head_on_in_a_crowd() {
    for pace in PACES {
        let speed = pace * RADIUS;
        let balls = [
            ball((1000.0, 1000.0), (speed, 0.0), RADIUS),
            ball((1047.0, 1000.0), (-speed, 0.0), RADIUS),
        ];
        let found = among(5000, &weightless(1.0), &balls, ticks_for(30.0, pace));
        assert!(found[0].velocity.distance(balls[1].velocity) < 0.001 * speed, "{pace}: {found:?}");
    }
}

#[test]
fn a_fast_ball_hits_what_lies_after_a_bounce_and_nothing_behind_the_wall() {
    let points = vec![Vec2::new(1010.0, 900.0), Vec2::new(1010.0, 1100.0)];
    let wall = Segments { points, radius: 0.0, copies: 1, step: Vec2::ZERO };
    let setup = Setup { segments: vec![wall], ..weightless(1.0) };
    for pace in PACES {
        let velocity = Vec2::new(0.8, 0.6) * pace * RADIUS;
        // It meets the wall at (1008, 1006).
        let balls = [
            ball((1000.0, 1000.0), velocity.into(), RADIUS),
            ball((1000.0, 1012.0), (0.0, 0.0), RADIUS),
            ball((1012.5, 1009.0), (0.0, 0.0), RADIUS),
        ];
        let found = among(5000, &setup, &balls, ticks_for(25.0, pace));
        let error = found[1].velocity.distance(velocity * Vec2::new(-1.0, 1.0));
        assert!(error < 0.01 * velocity.length(), "{pace}: {found:?}");
        assert_eq!(found[2], balls[2], "{pace}");
    }
}

#[test]
fn two_fast_crowds_do_not_pass_through_each_other() {
    let block = |left: f32, speed: f32| {
        let place =
            move |nth: usize| (left + 4.2 * (nth % 20) as f32, 2.0 + 4.2 * (nth / 20) as f32);
        (0..2000).map(move |nth| ball(place(nth), (speed, 0.0), RADIUS))
    };
    let balls: Vec<_> = block(1000.0, 30.0 * RADIUS).chain(block(1250.0, -30.0 * RADIUS)).collect();
    let found = among(0, &weightless(1.0), &balls, 4);
    let rightmost = found[..2000].iter().map(|ball| ball.position.x).fold(0.0, f32::max);
    let leftmost = found[2000..].iter().map(|ball| ball.position.x).fold(f32::MAX, f32::min);
    assert!(rightmost < leftmost, "{rightmost} is past {leftmost}");
}

#[test]
fn a_dense_fast_gas_hardly_overlaps() {
    let overrides = Overrides {
        balls: Some(30_000),
        radius: "2..2".parse().ok(),
        collide: true,
        gravity: Some(0.0),
        restitution: Some(1.0),
        ..Overrides::default()
    };
    let mut world = scene("sandbox", overrides);
    let first = energy(&world);
    for _ in 0..3 {
        run(&mut world, 15);
        let quality = Quality::of_world(&world);
        // Each pair is two balls.
        assert!(2 * quality.pairs_past_a_tenth < world.len() / 100, "{quality:?}");
    }
    assert!((energy(&world) / first - 1.0).abs() < 0.001);
}

#[test]
fn a_bullet_is_stopped_within_a_large_pile() {
    let place = |nth: usize| (2.0 + 4.0 * (nth % 2000) as f32, 3998.0 - 4.0 * (nth / 2000) as f32);
    let pile = (0..20_000).map(|nth| ball(place(nth), (0.0, 0.0), RADIUS));
    let bullet = ball((4002.0, 3900.0), (0.0, 30.0 * RADIUS), RADIUS);
    let setup = Setup { gravity: 0.02, ..weightless(0.5) };
    let found = among(0, &setup, &[bullet].into_iter().chain(pile).collect::<Vec<_>>(), 3);
    let is_in_the_upper_half = found[0].position.y < 3980.0;
    assert!(
        is_in_the_upper_half && found[0].velocity.length() < 0.2 * bullet.velocity.y,
        "{:?}",
        found[0]
    );
}

#[test]
fn small_balls_hit_each_other_among_far_larger_ones() {
    let bullet = ball((1000.0, 1000.0), (10.0, 0.0), 1.0);
    let target = ball((1025.0, 1000.0), (0.0, 0.0), 1.0);
    // Walls of small balls line its way, and come before the target in any search.
    let lining = (0..120).map(|nth| {
        let aside = 3.0 * (1 + nth % 6) as f32 * if nth % 12 < 6 { 1.0 } else { -1.0 };
        ball((1001.0 + 2.3 * (nth / 12) as f32, 1000.0 + aside), (0.0, 0.0), 1.0)
    });
    let place =
        |nth: usize| (200.0 + 250.0 * (nth % 200) as f32, 5000.0 + 250.0 * (nth / 200) as f32);
    let large = (0..20_000).map(|nth| ball(place(nth), (0.0, 0.0), 100.0));
    let balls: Vec<_> = [bullet, target].into_iter().chain(lining).chain(large).collect();
    let setup = Setup { world: Some(Vec2::new(60_000.0, 40_000.0)), ..weightless(1.0) };
    let found = among(0, &setup, &balls, 3);
    assert_eq!([found[0].velocity, found[1].velocity], [target.velocity, bullet.velocity]);
}
