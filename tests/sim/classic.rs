//! The classic rules, and the two small classics.

use crate::*;
use ballstorm::{Color, UVec2};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

/// The classic rules in integers, written from their description.
fn integer_tick([x, y, vx, vy, r]: &mut [i32; 5], gravity: i32) {
    *vy += gravity;
    (*x, *y) = (*x + *vx, *y + *vy);
    if *x - *r < 0 || *x + *r > 920 {
        (*x, *vx) = ((*x).clamp(*r, 920 - *r), -*vx);
    }
    if *y - *r < 0 {
        (*y, *vy) = (*r, -*vy);
    }
    if *y + *r > 620 {
        (*y, *vy) = (620 - *r, -*vy * 9 / 10);
        if *vy == 0 {
            *vy = -(gravity + 3);
        }
    }
}

#[test]
fn whole_numbers_follow_integer_arithmetic() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for gravity in [0, 1, 8] {
        let ranges = [0..=920, 0..=620, -7..=7, -40..=40, 9..=24];
        let mut exact: Vec<_> =
            (0..1000).map(|_| ranges.clone().map(|range| random.random_range(range))).collect();
        let as_ball = |state: &[i32; 5]| {
            let [x, y, vx, vy, r] = state.map(|value| value as f32);
            ball((x, y), (vx, vy), r)
        };
        let setup = Setup { gravity: gravity as f32, ..Setup::classic(0) };
        let mut world = world_of(setup, &exact.iter().map(as_ball).collect::<Vec<_>>());
        for tick in 0..=600 {
            assert!(exact.iter().map(as_ball).eq(balls_of(&world)), "g = {gravity}, tick {tick}");
            world.tick();
            exact.iter_mut().for_each(|state| integer_tick(state, gravity));
        }
    }
}

#[test]
fn new_balls_cover_their_ranges() {
    let world = sandbox(200_000);
    let (balls, velocity) = (world.balls(), world.velocity());
    let green: Vec<_> = balls.color.iter().map(|color| f32::from(color.g)).collect();
    let columns = [
        (balls.x, 60.0, 860.0),
        (balls.y, 60.0, 310.0),
        (balls.radius, 9.0, 24.0),
        (velocity.x, -7.0, 7.0),
        (velocity.y, -10.0, -2.0),
        (&green, 90.0, 255.0),
    ];
    for (values, low, high) in columns {
        let least = values.iter().copied().fold(f32::MAX, f32::min);
        let most = values.iter().copied().fold(f32::MIN, f32::max);
        assert!((low..low + 0.1).contains(&least) && (high - 0.1..=high).contains(&most));
    }
    assert!(velocity.x.iter().all(|vx| vx.abs() >= 0.5));
    assert!((pile::mean(balls.radius.iter().copied()) - 16.5).abs() < 0.05);
    assert_eq!(scene("sandbox", Overrides::default()).len(), 9);
}

#[test]
fn a_ball_that_does_not_fit_is_centred_and_still() {
    let setup = Setup { window: UVec2::new(30, 30), ..Setup::classic(0) };
    let mut world = world_of(setup, &[ball((3.0, 4.0), (5.0, 6.0), 20.0)]);
    world.tick();
    assert_eq!(balls_of(&world), [ball((15.0, 15.0), (0.0, 0.0), 20.0)]);
}

#[test]
fn every_ball_of_an_odd_count_moves() {
    for count in [0, 1, 65_537, (1 << 24) + 1] {
        let mut world = sandbox(count);
        let before = world.balls().x.to_vec();
        world.tick();
        assert_eq!(world.len(), count);
        assert!(before.iter().zip(world.balls().x).all(|(before, after)| before != after));
    }
}

/// The share of the balls in each quarter of the height, from the top.
fn quarters(world: &World) -> [f32; 4] {
    let mut shares = [0.0; 4];
    for y in world.balls().y {
        shares[(4.0 * y / world.size().y) as usize] += 1.0 / world.len() as f32;
    }
    shares
}

#[test]
fn the_automatic_throw_keeps_a_crowd_spread_at_any_gravity_and_size() {
    for (gravity, size) in
        [(1.0, (920, 620)), (8.0, (920, 620)), (0.25, (920, 620)), (1.0, (3840, 2160))]
    {
        let overrides = Overrides {
            balls: Some(20_000),
            gravity: Some(gravity),
            size: Some(size.into()),
            ..Overrides::default()
        };
        let mut world = scene("sandbox", overrides);
        apply(&mut world, [Command::SetAutoThrow(true)]);
        for ticks in [60, 540, 3000] {
            run(&mut world, ticks);
            let [top, upper, lower, bottom] = quarters(&world);
            let spread = top > 0.002 && upper > 0.05 && lower > 0.1 && bottom < 0.6;
            assert!(
                spread,
                "g = {gravity}, {size:?}, tick {}: {:?}",
                world.ticks(),
                quarters(&world)
            );
        }
    }
}

#[test]
fn the_automatic_throw_leaves_a_thousand_balls_alone() {
    let (mut plain, mut thrown) = (sandbox(1000), sandbox(1000));
    apply(&mut thrown, [Command::SetAutoThrow(true)]);
    run(&mut plain, 900);
    run(&mut thrown, 900);
    assert_eq!(balls_of(&plain), balls_of(&thrown));
    assert!(quarters(&plain)[3] > 0.99);

    apply(&mut plain, [Command::Throw]);
    run(&mut plain, 25);
    assert!(quarters(&plain).iter().all(|&share| share > 0.08), "{:?}", quarters(&plain));
}

#[test]
fn single_follows_its_rules_and_comes_to_rest_on_the_floor() {
    let mut world = scene("single", Overrides::default());
    assert_eq!((world.size(), world.tick_rate()), (Vec2::new(640.0, 480.0), 100.0));
    assert_eq!((world.look().background, world.balls().color), (Color::BLACK, &[Color::WHITE][..]));
    let (mut at, mut speed) = (Vec2::new(320.0, 460.0), Vec2::new(5.0, -10.0));
    for _ in 0..2000 {
        speed.y += 0.5;
        at += speed;
        if !(20.0..=620.0).contains(&at.x) {
            (at.x, speed.x) = (at.x.clamp(20.0, 620.0), speed.x * -0.8);
        }
        if at.y > 460.0 {
            (at.y, speed.y) = (460.0, speed.y * -0.8);
        }
        world.tick();
        assert_eq!(balls_of(&world)[0].position, at, "tick {}", world.ticks());
    }
    assert_eq!((world.balls().y[0], world.velocity().y[0]), (460.0, 0.0));

    let mut high = world_of(world.setup().clone(), &[ball((320.0, 460.0), (0.0, -40.0), 20.0)]);
    run(&mut high, 40);
    assert!(high.balls().y[0] < -500.0, "there is no ceiling");
}

#[test]
fn pair_swaps_velocities_and_leaves_no_overlap() {
    let mut world = scene("pair", Overrides::default());
    assert_eq!(world.balls().color, [Color::rgb(255, 0, 0), Color::rgb(0, 255, 0)]);
    run(&mut world, 32);
    let before = [ball((260.0, 260.0), (5.0, 5.0), 50.0), ball((340.0, 340.0), (-5.0, -5.0), 50.0)];
    assert_eq!(balls_of(&world), before);
    world.tick();
    for (now, other) in balls_of(&world).iter().zip(before.iter().rev()) {
        assert!(now.velocity.abs_diff_eq(other.velocity, 1e-4), "{now:?}");
    }
    let first = energy(&world);
    for _ in 0..20_000 {
        let balls = balls_of(&world);
        assert!(balls[0].position.distance(balls[1].position) > 99.99, "tick {}", world.ticks());
        assert_inside(&world);
        world.tick();
    }
    assert!((energy(&world) / first - 1.0).abs() < 1e-4);
}
