//! Single hits against their closed forms.

use crate::*;
use ballstorm::sim::{Pegs, Segments};

fn weightless(restitution: f32) -> Setup {
    let world = Some(Vec2::splat(20_000.0));
    Setup { world, gravity: 0.0, collide: true, restitution, ..Setup::default() }
}

/// Sends a ball at one that rests, `miss` of their radii off centre, and checks both afterward.
fn check_hit(setup: &Setup, radii: [f32; 2], speed: f32, miss: f32) {
    let (reach, ticks) = (radii[0] + radii[1], 12);
    let (target, direction) = (Vec2::splat(10_000.0), Vec2::from_angle(0.4));
    let normal = direction.rotate(Vec2::new((1.0 - miss * miss).sqrt(), miss));
    let (velocity, hit_time) = (direction * speed, 4.37);
    let from = target - normal * reach - velocity * hit_time;
    let balls =
        [ball(from.into(), velocity.into(), radii[0]), ball(target.into(), (0.0, 0.0), radii[1])];
    let mut world = world_of(setup.clone(), &balls);
    run(&mut world, ticks);

    let push = (1.0 + setup.restitution) * velocity.dot(normal);
    let rub = velocity.dot(normal.perp()).clamp(-setup.friction * push, setup.friction * push);
    let change = normal * push + normal.perp() * rub;
    let share = radii[1].powi(2) / (radii[0].powi(2) + radii[1].powi(2));
    let changes = [-change * share, change * (1.0 - share)];
    for ((found, began), change) in balls_of(&world).iter().zip(balls).zip(changes) {
        let case = format!(
            "e {}, radii {radii:?}, speed {speed}, miss {miss}: {found:?}",
            setup.restitution
        );
        let position =
            began.position + began.velocity * ticks as f32 + change * (ticks as f32 - hit_time);
        assert!(found.velocity.distance(began.velocity + change) < 0.005 * speed, "{case}");
        assert!(found.position.distance(position) < 0.005 * speed * ticks as f32 + 0.01, "{case}");
    }
}

#[test]
fn a_hit_matches_the_closed_form() {
    for restitution in [0.0, 0.5, 1.0] {
        for radii in [[20.0, 20.0], [10.0, 30.0], [30.0, 10.0], [2.0, 2.0], [1.0, 100.0]] {
            for speed in [0.3, 5.0, 60.0] {
                for miss in [0.0, 0.3, -0.7, 0.95] {
                    check_hit(&weightless(restitution), radii, speed, miss);
                }
            }
        }
    }
}

#[test]
fn friction_in_a_hit_follows_coulomb() {
    for friction in [0.1, 2.0] {
        check_hit(&Setup { friction, ..weightless(0.5) }, [10.0, 20.0], 5.0, 0.6);
    }
}

#[test]
fn one_restitution_governs_walls_pegs_and_segments() {
    for restitution in [0.0, 0.5, 1.0] {
        let open = Setup { world: Some(Vec2::splat(400.0)), ..weightless(restitution) };
        let peg = Pegs {
            at: Vec2::new(300.0, 218.0),
            radius: 20.0,
            columns: 1,
            rows: 1,
            step: Vec2::ZERO,
            stagger: false,
        };
        let points = vec![Vec2::new(250.0, 150.0), Vec2::new(350.0, 250.0)];
        let slope = Segments { points, radius: 0.0, copies: 1, step: Vec2::ZERO };
        let walls = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|way| (open.clone(), way, 30, -way));
        let obstacles = [
            (Setup { pegs: vec![peg], ..open.clone() }, Vec2::X, 16, Vec2::new(-0.8, -0.6)),
            (
                Setup { segments: vec![slope], ..open.clone() },
                Vec2::X,
                16,
                Vec2::new(-1.0, 1.0).normalize(),
            ),
        ];
        for (setup, way, ticks, normal) in walls.into_iter().chain(obstacles) {
            let velocity = way * 7.3;
            let mut world = world_of(setup, &[ball((200.0, 200.0), velocity.into(), 10.0)]);
            run(&mut world, ticks);
            let expected = velocity - normal * velocity.dot(normal) * (1.0 + restitution);
            let found = balls_of(&world)[0].velocity;
            assert!(found.distance(expected) < 0.01, "e {restitution}, {normal}: {found}");
        }
    }
}

#[test]
fn a_dropped_ball_bounces_to_a_quarter_of_its_height_and_then_rests() {
    let setup = Setup { collide: true, ..Setup::classic(0) };
    let mut world = world_of(setup, &[ball((400.0, 200.0), (0.0, 0.0), 20.0)]);
    run(&mut world, 30);
    let heights = (0..25).map(|_| {
        world.tick();
        600.0 - world.balls().y[0]
    });
    let peak = heights.fold(0.0, f32::max);
    assert!((peak - 100.0).abs() < 1.0, "{peak}");
    run(&mut world, 200);
    assert_eq!(balls_of(&world), [ball((400.0, 600.0), (0.0, 0.0), 20.0)]);
}

#[test]
fn a_sliding_ball_stops_where_friction_says() {
    for (friction, distance) in [(0.0, 500.0), (0.1, 125.0)] {
        let setup = Setup { collide: true, friction, ..Setup::classic(0) };
        let mut world = world_of(setup, &[ball((100.0, 600.0), (5.0, 0.0), 20.0)]);
        run(&mut world, 100);
        assert!((world.balls().x[0] - 100.0 - distance).abs() < 1.0, "{:?}", balls_of(&world));
    }
}

#[test]
fn balls_that_slide_on_the_floor_bounce_at_any_speed_and_moment() {
    for (speed, lead) in [0.2, 4.0].into_iter().flat_map(|speed| (0..40).map(move |k| (speed, k))) {
        let from = 360.0 - speed * (2.0 + lead as f32 / 40.0);
        let balls =
            [ball((from, 600.0), (speed, 0.0), 20.0), ball((400.0, 600.0), (0.0, 0.0), 20.0)];
        let mut world = world_of(Setup { collide: true, ..Setup::classic(0) }, &balls);
        run(&mut world, 6);
        for (found, share) in balls_of(&world).iter().zip([0.25, 0.75]) {
            let error = found.velocity.distance(Vec2::X * speed * share);
            assert!(error < 0.005 * speed, "speed {speed}, lead {lead}: {found:?}");
        }
    }
}

#[test]
fn a_slow_ball_far_from_the_origin_still_moves() {
    let setup = Setup { world: Some(Vec2::splat(100_000.0)), ..weightless(0.5) };
    // The fast ball has each tick cut into many rounds.
    let balls = [
        ball((99_000.0, 99_000.0), (1.0 / 64.0, 0.0), 10.0),
        ball((50.0, 50.0), (150.0, 0.0), 10.0),
    ];
    let mut world = world_of(setup, &balls);
    run(&mut world, 640);
    assert_eq!(world.balls().x[0], 99_010.0);
}

#[test]
fn a_ball_at_a_wall_gives_a_hit_back_whenever_it_comes() {
    for from in [20.0, 20.05, 20.37] {
        let balls = [ball((from, 300.0), (-1.0, 0.0), 5.0), ball((5.0, 300.0), (0.0, 0.0), 5.0)];
        let mut world = world_of(weightless(0.9), &balls);
        run(&mut world, 30);
        // Three hits: 0.95 is passed on, the wall gives back 0.9 of it, and the two meet again.
        let expected = 0.95 * (0.95 * 0.9) - 0.05 * 0.05;
        assert!((world.velocity().x[0] - expected).abs() < 0.001, "{from}: {:?}", balls_of(&world));
    }
}
