//! What a recycling emitter takes back.

use crate::*;
use ballstorm::formats::{load_world, save_world};

/// Two emitters of balls that stay where they are put. Only the one of radius 2 recycles.
const SCENE: &str = "version = 1\ngravity = 0
    [[balls]]\ncount = 3\nradius = 5\nvx = 0\nvy = 0
    [[emitters]]\ncount = 6\nrate = 1\nradius = 2\nvx = 0\nvy = 0\nrecycle = true
    [[emitters]]\ncount = 4\nrate = 1\nradius = 3\nvx = 0\nvy = 0";

fn build(start: Option<Start>) -> World {
    Scene::parse(SCENE, "emitters")
        .unwrap()
        .build(&Overrides { start, ..Overrides::default() })
        .unwrap()
}

/// Over six ticks each ball of the recycling emitter is replaced once, in turn, and no other is.
#[track_caller]
fn assert_recycles_only_its_own(world: &mut World) {
    let mut replaced = Vec::new();
    for _ in 0..6 {
        let before = balls_of(world);
        world.tick();
        let changed = |&nth: &usize| balls_of(world)[nth].position != before[nth].position;
        replaced.extend(
            (0..world.len()).filter(changed).inspect(|&nth| assert_eq!(before[nth].radius, 2.0)),
        );
    }
    replaced.sort();
    replaced.dedup();
    assert_eq!(replaced.len(), 6);
}

#[test]
fn an_emitter_takes_back_neither_given_balls_nor_those_of_others() {
    let given = start_of(&[ball((50.0, 500.0), (0.0, 0.0), 7.0); 20]);
    for start in [None, Some(given)] {
        let mut world = build(start);
        run(&mut world, 3);
        // A ball by hand lands among the emitted ones. It is like them, so it is told by its place.
        apply(&mut world, [Command::Spawn(Vec2::new(900.0, 600.0))]);
        let by_hand = world.len() - 1;
        run(&mut world, 10);
        assert_recycles_only_its_own(&mut world);
        assert_eq!(balls_of(&world)[by_hand].position, Vec2::new(900.0, 600.0));
    }
}

#[test]
fn it_knows_its_own_after_an_undo_and_after_a_load() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), build(None));
    run(&mut world, 14);
    for removal in [Command::Fewer, Command::Clear, Command::Restart] {
        apply(&mut world, [removal, Command::Undo]);
        assert_recycles_only_its_own(&mut world);
    }
    save_world(folder.path().join("save"), &world).unwrap();
    assert_recycles_only_its_own(&mut load_world(folder.path().join("save"), MAX_BALLS).unwrap());
}
