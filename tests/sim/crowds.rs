//! What many colliding balls do together.

use crate::pile::Quality;
use crate::*;
use ballstorm::scene::BUILT_IN;

#[test]
fn the_gas_keeps_its_energy_and_relaxes_to_maxwell() {
    let mut world = scene("gas", Overrides::default());
    assert_eq!(world.len(), 10_000);
    // The Kolmogorov-Smirnov distance from the 2D Maxwell distribution of the same energy.
    let distance = |world: &World| {
        let mut squares: Vec<_> =
            balls_of(world).iter().map(|b| b.velocity.length_squared()).collect();
        squares.sort_by(f32::total_cmp);
        let mean = pile::mean(squares.iter().copied());
        let gap = |(rank, square): (usize, &f32)| {
            (1.0 - (-square / mean).exp() - rank as f32 / 1e4).abs()
        };
        squares.iter().enumerate().map(gap).fold(0.0, f32::max)
    };
    assert!(distance(&world) > 0.3);
    let first = energy(&world);
    for _ in 0..36 {
        run(&mut world, 100);
        assert!((energy(&world) / first - 1.0).abs() < 0.001, "tick {}", world.ticks());
    }
    println!("energy drift {:e}, distance {}", energy(&world) / first - 1.0, distance(&world));
    assert!(distance(&world) < 0.02, "{}", distance(&world));
}

#[test]
fn elastic_balls_of_mixed_size_keep_their_energy_under_gravity() {
    let overrides = Overrides {
        balls: Some(150),
        collide: true,
        restitution: Some(1.0),
        ..Overrides::default()
    };
    let mut world = scene("sandbox", overrides);
    let first = energy(&world);
    run(&mut world, 1800);
    assert!((energy(&world) / first - 1.0).abs() < 0.02, "{}", energy(&world) / first);
}

#[test]
fn the_galton_board_gives_a_bell_curve() {
    let mut world = scene("galton", Overrides::default());
    run(&mut world, 3000);
    let landed: Vec<_> =
        balls_of(&world).into_iter().filter(|ball| ball.position.y > 570.0).collect();
    assert!(landed.len() > 2000, "{}", landed.len());
    let middle = pile::mean(landed.iter().map(|ball| ball.position.x));
    let moment =
        |power| pile::mean(landed.iter().map(|ball| (ball.position.x - middle).powi(power)));
    let deviation = moment(2).sqrt();
    let (skew, kurtosis) = (moment(3) / deviation.powi(3), moment(4) / deviation.powi(4));
    println!("middle {middle}, deviation {deviation}, skew {skew}, kurtosis {kurtosis}");
    assert!((middle - world.size().x / 2.0).abs() < 0.1 * deviation && deviation > 60.0);
    assert!(skew.abs() < 0.2 && (kurtosis - 3.0).abs() < 0.5);
}

#[test]
fn the_reference_pile_is_as_firm_as_box2d_and_comes_to_rest() {
    /// Measured by benches/peers/collide.
    const BOX2D_HEIGHT: f32 = 371.0;
    let mut world = pile::world();
    run(&mut world, 300);
    let quality = Quality::of_world(&world);
    assert!(quality.mean_overlap <= 0.035 && quality.p99_overlap <= 0.14, "{quality:?}");
    assert!((quality.height / BOX2D_HEIGHT - 1.0).abs() < 0.1, "{quality:?}");
    run(&mut world, 900);
    let quality = Quality::of_world(&world);
    println!("{quality:?}");
    assert!(quality.mean_speed < 0.01 && quality.escaped == 0, "{quality:?}");
}

#[test]
fn the_pile_scene_is_as_calm() {
    let mut world = scene("pile", Overrides::default());
    run(&mut world, 1200);
    let quality = Quality::of_world(&world);
    println!("{quality:?}");
    assert!(quality.mean_overlap <= 0.035 && quality.p99_overlap <= 0.14, "{quality:?}");
    assert!(quality.mean_speed < 0.01, "{quality:?}");
}

#[test]
fn the_hourglass_runs_out_holds_its_sand_and_is_turned_over() {
    let mut world = scene("hourglass", Overrides::default());
    let share_above = |world: &World| {
        assert!(
            world.balls().x.iter().all(|x| (417.0..963.0).contains(x)),
            "sand has left the glass"
        );
        pile::mean(world.balls().y.iter().map(|&y| f32::from(y < world.size().y / 2.0)))
    };
    let period = u64::from(world.setup().flip_every.unwrap());
    run(&mut world, period / 3);
    assert!((0.3..0.9).contains(&share_above(&world)));
    run(&mut world, period - period / 3);
    assert!(share_above(&world) < 0.01, "{}", share_above(&world));
    run(&mut world, 100);
    assert!(share_above(&world) > 0.95);
}

#[test]
fn a_crowd_that_cannot_fit_starts_apart_in_a_grown_world() {
    let (classic, mut world) = (sandbox(100_000), colliding(100_000));
    assert!(!world.follows_window() && world.size().x > 10.0 * classic.size().x);
    assert!(Quality::of_world(&world).worst_overlap < 0.15);
    assert_inside(&world);
    let first = energy(&world);
    run(&mut world, 20);
    assert!(energy(&world) <= first);
    assert!(world.balls().radius == classic.balls().radius, "paint order is kept");
    assert!(colliding(300).follows_window());
}

#[test]
fn balls_taken_from_a_grown_world_start_where_they_were() {
    let mut world = colliding(2000);
    run(&mut world, 200);
    let again = world_of(world.setup().clone(), &balls_of(&world));
    assert!(again.size() == world.size() && balls_of(&again) == balls_of(&world));
}

#[test]
fn a_settled_band_is_moved_apart_without_an_explosion_when_contact_is_turned_on() {
    let mut world = sandbox(5000);
    run(&mut world, 900);
    let (colors, speed) = (world.balls().color.to_vec(), top_speed(&world));
    apply(&mut world, [Command::SetCollide(true)]);
    assert!(Quality::of_world(&world).worst_overlap < 0.15);
    run(&mut world, 5);
    assert!(top_speed(&world) < 2.0 * speed);
    assert_eq!(world.balls().color, colors);

    apply(&mut world, [Command::SetCollide(false)]);
    assert!(world.follows_window() && world.is_classic() && world.gravity() == 1.0);
}

#[test]
fn every_scene_runs_at_other_counts_with_and_without_contact() {
    for built_in in BUILT_IN {
        for count in [0, 1, 50, 20_000] {
            let mut world =
                scene(built_in.name, Overrides { balls: Some(count), ..Overrides::default() });
            assert_eq!((world.name(), world.setup().final_count()), (built_in.name, count));
            for _ in 0..2 {
                run(&mut world, 5);
                assert_inside(&world);
                let toggle = Command::SetCollide(!world.collides());
                apply(&mut world, [toggle]);
            }
        }
    }
}
