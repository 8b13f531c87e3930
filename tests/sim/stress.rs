//! Cases that break solvers: none may give a NaN, an escape, a tunnel or an explosion.

use crate::pile::Quality;
use crate::*;
use ballstorm::sim::{Group, Hand, RadiusRange, Segments, Span, Tool};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

fn run_inside(world: &mut World, ticks: u64) {
    for _ in 0..ticks {
        world.tick();
        assert_inside(world);
    }
}

#[test]
fn balls_given_on_one_spot_part_quietly() {
    for count in [2, 10_000] {
        let setup = Setup { collide: true, gravity: 0.0, ..Setup::classic(0) };
        let mut world = world_of(setup, &vec![ball((400.0, 300.0), (0.0, 0.0), 10.0); count]);
        run_inside(&mut world, 30);
        assert!(Quality::of_world(&world).worst_overlap < 0.05, "{count}");
        assert!(top_speed(&world) < 0.01, "{count}");
    }
}

#[test]
fn balls_clicked_onto_one_spot_part_without_an_explosion() {
    for count in [2, 2000] {
        let overrides = Overrides {
            balls: Some(0),
            radius: "3".parse().ok(),
            collide: true,
            gravity: Some(0.1),
            ..Overrides::default()
        };
        let mut world = scene("sandbox", overrides);
        apply(&mut world, vec![Command::Spawn(Vec2::new(400.0, 500.0)); count]);
        for _ in 0..30 {
            run_inside(&mut world, 10);
            assert!(top_speed(&world) < 25.0, "{count}: {}", top_speed(&world));
        }
        let quality = Quality::of_world(&world);
        assert!(quality.worst_overlap < 0.2, "{count}: {quality:?}");
    }
}

#[test]
fn radii_of_a_hundred_to_one_settle() {
    let some = |count, min, max| Group { count, radius: Span::new(min, max), ..Group::default() };
    let crowds = [vec![some(1000, 1.0, 100.0)], vec![some(3000, 1.0, 1.0), some(1, 100.0, 100.0)]];
    for balls in crowds {
        let mut world = World::new(Setup { collide: true, balls, ..Setup::default() }, 0).unwrap();
        let first = energy(&world);
        run_inside(&mut world, 1000);
        let settled = energy(&world);
        run_inside(&mut world, 200);
        let quality = Quality::of_world(&world);
        let fall_in_a_tick = world.gravity();
        assert!(settled < first && (energy(&world) / settled - 1.0).abs() < 0.005, "{quality:?}");
        assert!(quality.mean_speed < 0.2 * fall_in_a_tick, "{quality:?}");
        assert!(quality.mean_overlap < 0.05, "{quality:?}");
    }
}

#[test]
fn small_balls_stay_out_of_a_huge_one() {
    let small = Group {
        count: 4000,
        radius: Span::only(2.0),
        vx: Some(Span::new(-1.0, 1.0)),
        vy: Some(Span::only(0.0)),
        ..Group::default()
    };
    let huge =
        Group { count: 1, radius: Span::only(200.0), y: Some(Span::only(420.0)), ..small.clone() };
    let setup =
        Setup { collide: true, gravity: 0.05, balls: vec![small, huge], ..Setup::default() };
    let mut world = World::new(setup, 0).unwrap();
    for _ in 0..10 {
        run_inside(&mut world, 40);
        let balls = balls_of(&world);
        let nearest = balls[..4000].iter().map(|ball| ball.position.distance(balls[4000].position));
        let nearest = nearest.fold(f32::MAX, f32::min);
        assert!(nearest > 201.5, "tick {}: {nearest}", world.ticks());
    }
}

#[test]
fn gravity_of_eight_loses_no_ball_and_adds_no_energy() {
    for (count, radius) in [(300, "9..24"), (5000, "2")] {
        let radius = radius.parse::<RadiusRange>().ok();
        let overrides = Overrides {
            balls: Some(count),
            radius,
            gravity: Some(8.0),
            collide: true,
            ..Overrides::default()
        };
        let mut world = scene("sandbox", overrides);
        let first = energy(&world);
        run_inside(&mut world, 200);
        assert_eq!(world.gravity(), 8.0);
        assert!(energy(&world) < 0.6 * first, "{count}: {}", energy(&world) / first);
    }
}

#[test]
fn nothing_gets_through_a_thin_obstacle() {
    // A diamond of lines with no thickness, whose corners are wedges.
    let (middle, half) = (Vec2::new(460.0, 310.0), Vec2::new(400.0, 200.0));
    let corners = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y, Vec2::X].map(|way| middle + way * half);
    let diamond = Segments { points: corners.into(), radius: 0.0, copies: 1, step: Vec2::ZERO };
    let spot = Group {
        count: 1500,
        radius: Span::new(0.5, 6.0),
        x: Some(Span::only(middle.x)),
        y: Some(Span::only(middle.y)),
        ..Group::default()
    };
    for (collide, restitution) in [(true, 0.2), (true, 1.0), (false, 0.9)] {
        let (balls, segments) = (vec![spot.clone()], vec![diamond.clone()]);
        let setup = Setup {
            collide,
            restitution,
            gravity: 8.0,
            lighten: false,
            balls,
            segments,
            ..Setup::default()
        };
        let mut world = World::new(setup, 0).unwrap();
        for tick in 0..100 {
            if tick % 10 == 0 {
                let at = middle + Vec2::from_angle(tick as f32) * 100.0;
                apply(&mut world, [Command::Blast { at, reach: 500.0 }]);
            }
            world.tick();
            for ball in balls_of(&world) {
                let inside = ((ball.position - middle) / half).abs().element_sum() < 1.0;
                assert!(inside && ball.velocity.is_finite(), "tick {tick}: {ball:?}");
            }
        }
    }
}

#[test]
fn obstacles_on_one_spot_count_once_and_a_thicket_of_them_is_refused() {
    let build = |obstacles: &str| {
        let text = format!("version = 1\ncollide = true\n[[balls]]\ncount = 200\n{obstacles}");
        let mut world = Scene::parse(&text, "test").unwrap().build(&Overrides::default())?;
        run_inside(&mut world, 30);
        Ok::<_, Box<dyn std::error::Error>>(balls_of(&world))
    };
    let peg = "[[pegs]]\nat = [400, 300]\nradius = 100";
    assert_eq!(build(&format!("{peg}\ncolumns = 1000\nrows = 100")).unwrap(), build(peg).unwrap());
    let lines = "[[segments]]\npoints = [[0, 0], [920, 620]]\nradius = 1\ncopies = 100000";
    let refusal = build(&format!("{lines}\nstep = [0.001, 0]")).unwrap_err().to_string();
    assert!(refusal.contains("`segments` lie so close"), "{refusal}");
}

#[test]
fn a_pile_survives_repeated_blasts_and_calms_down() {
    let mut world = colliding(1500);
    let at = world.size() * Vec2::new(0.5, 0.9);
    for _ in 0..60 {
        apply(&mut world, [Command::Blast { at, reach: at.y / 3.0 }]);
        run_inside(&mut world, 3);
    }
    run_inside(&mut world, 1200);
    let quality = Quality::of_world(&world);
    assert!(quality.mean_speed < 0.1 && quality.p99_overlap < 0.14, "{quality:?}");
}

#[test]
fn a_window_can_be_shrunk_onto_a_pile() {
    let dragged: Vec<_> =
        (0..=45).rev().map(|step| Vec2::new(20.0, 13.0) * step as f32 + 1.0).collect();
    for sizes in [dragged, vec![Vec2::new(400.0, 620.0)], vec![Vec2::new(920.0, 1.0)]] {
        let mut world = colliding(200);
        run(&mut world, 300);
        for size in sizes {
            apply(&mut world, [Command::Resize(size)]);
            assert_inside(&world);
            run_inside(&mut world, 2);
            assert!(top_speed(&world) < 40.0, "{size}: {}", top_speed(&world));
        }
        run_inside(&mut world, 100);
        assert!(Quality::of_world(&world).p99_overlap < 0.14);
        apply(&mut world, [Command::Resize(Vec2::new(920.0, 620.0))]);
        assert!(world.follows_window());
    }
}

#[test]
fn extreme_values_and_random_commands_keep_every_number_finite() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    for _ in 0..150 {
        let mut pick = |values: &[f32]| *values.choose(&mut random).unwrap();
        let (one, other) = (pick(&[0.001, 2.0, 30.0, 1e6]), pick(&[0.001, 2.0, 30.0]));
        let overrides = Overrides {
            balls: Some(pick(&[0.0, 1.0, 3.0, 70.0]) as usize),
            radius: RadiusRange::new(one.min(other), one.max(other)).ok(),
            size: Some(Vec2::new(pick(&[1.0, 900.0, 1e7]), pick(&[1.0, 600.0, 1e7])).as_uvec2()),
            gravity: Some(pick(&[0.0, 1e-30, 1.0, 1000.0])),
            restitution: Some(pick(&[0.0, 0.99, 1.0])),
            friction: Some(pick(&[0.0, 10.0])),
            ball_limit: Some(300),
            ..Overrides::default()
        };
        let name = ballstorm::scene::BUILT_IN.choose(&mut random).unwrap().name;
        let mut world = scene(name, overrides.clone());
        for _ in 0..8 {
            use Command::*;
            let at = world.size() * Vec2::new(random.random_range(-0.5..1.5), random.random());
            let reach = *[0.0, 50.0, 1e9].choose(&mut random).unwrap();
            let hand = |tool| Hand(Some(self::Hand { tool, at, reach }));
            let commands = [
                Spawn(at),
                Clear,
                Restart,
                Undo,
                Throw,
                More,
                Fewer,
                GravityNotches(9),
                Resize(at.abs()),
                SetCollide(true),
                SetCollide(false),
                hand(Tool::Pour),
                hand(Tool::Grab),
                Blast { at, reach },
            ];
            let (command, before) = (*commands.choose(&mut random).unwrap(), world.state_hash());
            assert!(world.apply(command).is_ok() || world.state_hash() == before);
            world.tick();
            let finite = |ball: &Ball| ball.position.is_finite() && ball.velocity.is_finite();
            assert!(balls_of(&world).iter().all(finite), "{name}, {command:?}, {overrides:?}");
        }
    }
}
