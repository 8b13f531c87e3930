//! Scene files and the options that override them.

use crate::*;
use ballstorm::scene::{BUILT_IN, SceneError};
use ballstorm::sim::{Obstacle, RadiusRange};
use ballstorm::{Color, UVec2};

pub const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/scene-v1.toml");

#[test]
fn the_version_1_fixture_opens() {
    let world = scene(FIXTURE, Overrides::default());
    assert_eq!((world.name(), world.len()), ("every key", 41));
    assert_eq!(
        (world.size(), world.window_size()),
        (Vec2::new(400.0, 300.0), UVec2::new(800, 600))
    );
    assert_eq!((world.gravity(), world.tick_rate(), world.collides()), (0.25, 50.0, true));
    assert_eq!(world.look().background, Color::rgb(1, 2, 3));
    assert_eq!(balls_of(&world)[40], ball((350.0, 50.0), (-1.0, 0.0), 20.0));
    assert_eq!(world.obstacles().len(), 10);
    assert_eq!(
        world.obstacles()[3],
        Obstacle::Peg { center: Vec2::new(120.0, 180.0), radius: 4.0 }
    );
}

#[test]
fn a_wrong_file_gets_its_line_and_key() {
    let cases = [
        ("gravty = 1", 2, "gravty", "unknown field"),
        ("gravity = \"low\"", 2, "gravity", "invalid type"),
        ("gravity = -1", 2, "gravity", "from 0 to 1000, not -1"),
        ("gravity = nan", 2, "gravity", "not NaN"),
        ("gravity = 0,5", 2, "gravity", ""),
        ("gravity = 1\ngravity = 2", 3, "gravity", "duplicate"),
        ("rules = \"fast\"", 2, "rules", "`classic`"),
        ("world = [0, 100]", 2, "world", "not 0"),
        ("[look]\n\nbackground = \"reddish\"", 4, "look.background", "#rrggbb"),
        ("[look]\nglow = true", 3, "look.glow", "unknown field"),
        ("[[ball]]\ncount = 1", 2, "ball", "`balls`"),
        ("[[balls]]\n[[balls]]\nradius = [5, 2]", 4, "balls[1].radius", "write [2, 5]"),
        ("[[balls]]\nradius = \"2..5\"", 3, "balls[0].radius", "[min, max]"),
        ("[[balls]]\ncount = -3", 3, "balls[0].count", "-3"),
        ("[[balls]]\ncount = 99999999999", 3, "balls[0].count", "1000000000"),
        ("[[balls]]\ncolors = [\n\"#ffffff\",\n\"#ff\"]", 3, "balls[0].colors", "#ff`"),
        ("[[balls]]\nrate = 2", 3, "balls[0].rate", "[[emitters]]"),
        ("\n[[emitters]]\ncount = 2", 3, "emitters[0].rate", "missing"),
        ("[[pegs]]\nat = [1, 1]", 2, "pegs[0]", "`radius`"),
        ("[[pegs]]\nat = [1, 1]\nradius = 1\nrows = 9999\ncolumns = 9999", 2, "pegs[0]", "100000"),
        ("[[segments]]\nradius = 1\npoints = [[1, 1]]", 4, "segments[0].points", "two points"),
    ];
    for (text, line, key, cause) in cases {
        let error = Scene::parse(&format!("version = 1\n{text}\n"), "my.toml").unwrap_err();
        let message = error.to_string();
        assert!(message.starts_with(&format!("my.toml:{line}: `{key}`")), "{text}: {message}");
        assert!(message.contains(cause) && !error.is_wrong_call(), "{text}: {message}");
    }
    for (text, cause) in
        [("", "version = 1"), ("hue = 3\nversion = 2", "newer"), ("version = 0", "not 0")]
    {
        let message = Scene::parse(text, "my.toml").unwrap_err().to_string();
        assert!(message.contains("`version`") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_scene() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("我的 scene.toml");
    for built_in in BUILT_IN {
        std::fs::write(&path, format!("\u{feff}{}", built_in.source.replace('\n', "\r\n")))
            .unwrap();
        assert_eq!(Scene::read(&path).unwrap(), Scene::find(built_in.name).unwrap());
    }
    std::fs::write(&path, "version = 1").unwrap();
    assert_eq!(Scene::read(&path).unwrap().setup().name, "我的 scene");
    std::fs::write(&path, b"\xff\xfev\0e\0").unwrap();
    assert!(Scene::read(&path).unwrap_err().to_string().contains("UTF-8"));
}

#[test]
fn an_unknown_name_lists_the_scenes_and_a_missing_file_says_so() {
    let error = Scene::find("galtn").unwrap_err();
    assert!(error.is_wrong_call() && error.to_string().contains("galton, hourglass"));
    let error = Scene::find("no/such.toml").unwrap_err();
    assert!(!error.is_wrong_call() && error.to_string().contains("no/such.toml"));
}

#[test]
fn impossible_options_are_wrong_calls_that_name_the_cause() {
    let none = Overrides::default;
    let start = |ball| Some(start_of(&[ball]));
    let cases = [
        (Overrides { balls: Some(usize::MAX), ..none() }, "limit on this machine is 1000000000"),
        (Overrides { balls: Some(101), ball_limit: Some(100), ..none() }, "is 100"),
        (Overrides { gravity: Some(f32::NAN), ..none() }, "`gravity`"),
        (Overrides { gravity: Some(-1.0), ..none() }, "`gravity`"),
        (Overrides { restitution: Some(1.5), ..none() }, "`restitution`"),
        (Overrides { friction: Some(-0.1), ..none() }, "`friction`"),
        (Overrides { size: Some(UVec2::ZERO), ..none() }, "`window`"),
        (Overrides { world: Some(Vec2::INFINITY), ..none() }, "`world`"),
        (
            Overrides { start: start(ball((1.0, f32::NAN), (0.0, 0.0), 1.0)), ..none() },
            "`y` of ball 1",
        ),
        (Overrides { start: start(ball((1.0, 1.0), (0.0, 0.0), -1.0)), ..none() }, "`r` of ball 1"),
        (
            Overrides { start: Some(Start { x: vec![1.0], ..Start::default() }), ..none() },
            "0 values",
        ),
        (Overrides { start: Some(Start::default()), balls: Some(5), ..none() }, "their number"),
    ];
    for (overrides, cause) in cases {
        let error = Scene::find("sandbox").unwrap().build(&overrides).unwrap_err();
        assert!(error.is_wrong_call() && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_given_world_that_is_too_small_is_refused_with_a_size_that_works() {
    let within = |world| Overrides {
        balls: Some(2000),
        world: Some(world),
        collide: true,
        ..Overrides::default()
    };
    let error =
        Scene::find("sandbox").unwrap().build(&within(Vec2::new(920.0, 620.0))).unwrap_err();
    let SceneError::Sim(ballstorm::sim::SimError::WorldTooSmall { needed, .. }) = error else {
        panic!("{error}");
    };
    let mut world = scene("sandbox", within(needed));
    run(&mut world, 100);
    assert_eq!(world.size(), needed);
    assert!(pile::Quality::of_world(&world).p99_overlap < 0.2);
}

#[test]
fn given_balls_are_kept_and_what_they_lack_is_drawn() {
    let start = Start { x: vec![-50.0, 0.1], y: vec![1e4, 0.3], ..Start::default() };
    let world = scene(
        "sandbox",
        Overrides {
            start: Some(start.clone()),
            radius: "3..4".parse().ok(),
            ..Overrides::default()
        },
    );
    assert_eq!((world.balls().x, world.balls().y), (&*start.x, &*start.y));
    assert!(
        balls_of(&world).iter().all(|b| b.velocity == Vec2::ZERO && (3.0..4.0).contains(&b.radius))
    );
}

#[test]
fn radius_ranges_parse_or_say_why_not() {
    assert_eq!("0.5..1".parse(), RadiusRange::new(0.5, 1.0));
    assert_eq!(" 2 ".parse(), RadiusRange::new(2.0, 2.0));
    let bad = [
        ("5..2", "write 2..5"),
        ("-1..2", "not -1"),
        ("0", "not 0"),
        ("nan", "not NaN"),
        ("1..inf", "not inf"),
        ("1-2", "MIN..MAX"),
        ("1...5", "MIN..MAX"),
        ("..", "MIN..MAX"),
    ];
    for (text, cause) in bad {
        assert!(text.parse::<RadiusRange>().unwrap_err().to_string().contains(cause), "{text}");
    }
}
