//! Commands and tools.

use crate::*;
use ballstorm::sim::Command::*;
use ballstorm::sim::{Hand, SimError, Tool};

const MIDDLE: Vec2 = Vec2::new(460.0, 310.0);

#[test]
fn undo_brings_back_what_was_removed_and_keeps_what_was_added() {
    for remove in [Clear, Fewer, Restart] {
        let mut world = sandbox(250);
        run(&mut world, 30);
        let (before, colors) = (balls_of(&world), world.balls().color.to_vec());
        assert!(!world.can_undo());
        apply(&mut world, [remove, Spawn(MIDDLE), Undo]);
        assert_eq!(balls_of(&world)[..250], before, "{remove:?}");
        assert_eq!(world.balls().color[..250], colors);
        assert_eq!((world.len(), balls_of(&world)[250].position), (251, MIDDLE));
        assert!(!world.can_undo());
    }
}

#[test]
fn undo_goes_back_step_by_step_and_skips_steps_that_removed_nothing() {
    let mut world = sandbox(1000);
    let before = balls_of(&world);
    apply(&mut world, [Fewer, Fewer, Restart, Clear, Clear, Fewer]);
    for count in [1000, 10, 100, 1000, 1000] {
        apply(&mut world, [Undo]);
        assert_eq!(world.len(), count);
    }
    assert_eq!(balls_of(&world), before);
}

#[test]
fn undo_restores_a_grown_world() {
    let mut world = colliding(3000);
    run(&mut world, 100);
    let before = (balls_of(&world), world.size(), world.gravity());
    apply(&mut world, [Clear]);
    assert!(world.follows_window());
    apply(&mut world, [Undo]);
    assert!((balls_of(&world), world.size(), world.gravity()) == before);
}

#[test]
fn the_undo_history_is_bounded() {
    let mut world = sandbox(500_000);
    apply(&mut world, [Restart; 12]);
    let steps = std::iter::from_fn(|| world.can_undo().then(|| world.apply(Undo))).count();
    assert_eq!(steps, 4);
}

#[test]
fn restart_gives_the_first_state_again() {
    for name in ["sandbox", "pile", "galton"] {
        let mut world = scene(name, Overrides { balls: Some(500), ..Overrides::default() });
        let first = world.state_hash();
        run(&mut world, 20);
        apply(&mut world, [More, Restart]);
        assert_eq!(world.state_hash(), first, "{name}");
    }
}

#[test]
fn a_refused_command_changes_nothing() {
    let mut world = sandbox(9);
    apply(&mut world, [SetBallLimit(900), More, More]);
    let before = (world.state_hash(), world.roster());
    assert_eq!(world.apply(More), Err(SimError::TooManyBalls { wanted: 9000, limit: 900 }));
    let bad_hand = Hand(Some(Hand { tool: Tool::Grab, at: MIDDLE, reach: f32::NAN }));
    let blast = Blast { at: MIDDLE, reach: -1.0 };
    for command in
        [Spawn(MIDDLE), Spawn(Vec2::NAN), Resize(Vec2::INFINITY), Resize(-MIDDLE), bad_hand, blast]
    {
        assert!(world.apply(command).is_err(), "{command:?}");
    }
    assert_eq!((world.state_hash(), world.roster()), before);

    let given = |collide| Overrides {
        balls: Some(200),
        world: Some(Vec2::splat(600.0)),
        collide,
        ..Overrides::default()
    };
    let mut world = scene("sandbox", given(true));
    let before = world.state_hash();
    assert!(matches!(world.apply(More), Err(SimError::WorldTooSmall { balls: 2000, .. })));
    assert_eq!(world.state_hash(), before);
    apply(&mut world, [SetCollide(false), More]);
    assert!(world.apply(SetCollide(true)).is_err() && !world.collides());
}

#[test]
fn the_roster_changes_with_the_balls_and_not_with_ticks() {
    let mut world = sandbox(2000);
    for command in [Spawn(MIDDLE), More, Fewer, Clear, Undo, Restart] {
        let before = world.roster();
        apply(&mut world, [SetAutoThrow(true), Throw, GravityNotches(1)]);
        run(&mut world, 2);
        assert_eq!(world.roster(), before);
        apply(&mut world, [command]);
        assert_ne!(world.roster(), before, "{command:?}");
    }
    assert_ne!(sandbox(9).roster(), sandbox(9).roster());
}

#[test]
fn a_notch_is_one_under_the_classic_rules_and_else_a_quarter() {
    let turned = |world: &mut World, notches| {
        apply(world, [GravityNotches(notches)]);
        world.gravity()
    };
    let mut world = sandbox(9);
    assert_eq!(
        [1, i32::MAX, -1, i32::MIN, 1].map(|n| turned(&mut world, n)),
        [2.0, 8.0, 7.0, 0.0, 1.0]
    );
    assert_eq!(turned(&mut colliding(9), 1), 1.25);
    assert_eq!(turned(&mut scene("single", Overrides::default()), -1), 0.375);
    let mut world = scene("galton", Overrides::default());
    assert_eq!([-1; 4].map(|n| turned(&mut world, n))[3], 0.0);
    assert!(turned(&mut scene("gas", Overrides::default()), 1) > 0.0);
}

#[test]
fn walls_follow_the_window_at_once_but_not_to_nothing() {
    let mut world = sandbox(500);
    let before = world.state_hash();
    apply(&mut world, [Resize(Vec2::ZERO)]);
    assert_eq!(world.state_hash(), before);
    apply(&mut world, [Resize(Vec2::new(200.0, 100.0))]);
    assert_eq!(world.size(), Vec2::new(200.0, 100.0));
    assert_inside(&world);
    apply(&mut world, [Resize(Vec2::ONE), More, Throw]);
    run(&mut world, 3);
    assert!(balls_of(&world).iter().all(|ball| ball.position == Vec2::splat(0.5)));

    let mut fixed = scene("gas", Overrides::default());
    let before = fixed.state_hash();
    apply(&mut fixed, [Resize(MIDDLE)]);
    assert_eq!((fixed.state_hash(), fixed.follows_window()), (before, false));
}

#[test]
fn pouring_adds_balls_at_the_hand_until_it_lets_go() {
    for mut world in [sandbox(0), colliding(0)] {
        apply(&mut world, [Hand(Some(Hand { tool: Tool::Pour, at: MIDDLE, reach: 60.0 }))]);
        world.tick();
        assert!(balls_of(&world)[0].position.distance(MIDDLE) < 60.0);
        run(&mut world, 119);
        let poured = world.len();
        assert!(poured > 30, "{poured}");
        assert!(!world.collides() || pile::Quality::of_world(&world).worst_overlap < 0.2);
        apply(&mut world, [Hand(None)]);
        run(&mut world, 10);
        assert_eq!(world.len(), poured);
    }
}

#[test]
fn a_grab_lifts_balls_and_throws_them() {
    for mut world in [sandbox(100), colliding(100)] {
        run(&mut world, 900);
        let mut at = Vec2::new(300.0, 580.0);
        for step in [Vec2::new(0.0, -6.0); 60]
            .into_iter()
            .chain([Vec2::ZERO; 60])
            .chain([Vec2::new(12.0, 0.0); 10])
        {
            at += step;
            apply(&mut world, [Hand(Some(Hand { tool: Tool::Grab, at, reach: 80.0 }))]);
            world.tick();
        }
        apply(&mut world, [Hand(None)]);
        world.tick();
        let held: Vec<_> = balls_of(&world)
            .into_iter()
            .filter(|ball| ball.position.distance(at) < 120.0)
            .collect();
        assert!(held.len() >= 8, "{}", held.len());
        assert!((pile::mean(held.iter().map(|ball| ball.velocity.x)) - 12.0).abs() < 2.0);
    }
}

#[test]
fn a_blast_drives_near_balls_outward_and_leaves_far_ones() {
    let places = [(480.0, 310.0), (460.0, 260.0), (460.0, 310.0), (800.0, 310.0)];
    let mut world = world_of(Setup::classic(0), &places.map(|at| ball(at, (0.0, 0.0), 9.0)));
    apply(&mut world, [Blast { at: MIDDLE, reach: 100.0 }]);
    let ways: Vec<_> =
        balls_of(&world).iter().map(|ball| ball.velocity.normalize_or_zero().round()).collect();
    assert_eq!(ways, [Vec2::X, Vec2::NEG_Y, Vec2::NEG_Y, Vec2::ZERO]);
}

#[test]
fn faster_balls_get_brighter_colours() {
    let balls = [0.0, 8.0, 16.0, 1000.0].map(|speed| ball((100.0, 100.0), (0.0, speed), 9.0));
    let mut colors = vec![ballstorm::Color::BLACK; 99];
    world_of(Setup::classic(0), &balls).speed_colors(&mut colors);
    let brightness: Vec<_> = colors.iter().map(|c| u32::from(c.r) + 2 * u32::from(c.g)).collect();
    assert!(brightness.len() == 4 && brightness.is_sorted_by(|a, b| a < b), "{colors:?}");
}

#[test]
fn an_emitter_keeps_its_rate_and_then_stops_or_recycles() {
    for recycle in [false, true] {
        let text = format!(
            "version = 1\n[[emitters]]\ncount = 30\nrate = 0.25\nrecycle = {recycle}\ny = 50"
        );
        let mut world = Scene::parse(&text, "text").unwrap().build(&Overrides::default()).unwrap();
        run(&mut world, 100);
        assert_eq!(world.len(), 25);
        run(&mut world, 900);
        assert_eq!(world.len(), 30);
        assert_eq!(world.balls().y.iter().any(|&y| y < 100.0), recycle);
    }
}
