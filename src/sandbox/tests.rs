//! Undo, saves and memory, through the actions that keys stand for.

use super::action::{Action, Reply};
use super::game::Game;
use super::memory::{STORED_BYTES_A_BALL, running_bytes_a_ball};
use super::{BallLimit, FirstScene, Host, Memory, SaveFolder};
use crate::Vec2;
use crate::app::{Language, Ticking};
use crate::scene::{Overrides, Scene};
use crate::sim::Command;
use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};
use tempfile::TempDir;

const UNDO: Action = Action::Command(Command::Undo);
const RESTART: Action = Action::Command(Command::Restart);
const MORE: Action = Action::Command(Command::More);
const FEWER: Action = Action::Command(Command::Fewer);
const CLICK: Action = Action::Command(Command::Spawn(Vec2::splat(100.0)));

fn scene(name: &'static str) -> Action {
    Action::Scene { name, window: Vec2::new(920.0, 620.0) }
}

fn memory_for_10_000_balls() -> Memory {
    Memory::new(|| 10_000 * (running_bytes_a_ball(false) + STORED_BYTES_A_BALL))
}

fn game(balls: usize, memory: Memory) -> (Game, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let build = move |_, limit: BallLimit| {
        let ball_limit = Some(limit.passing);
        let overrides = Overrides { balls: Some(balls), ball_limit, ..Overrides::default() };
        Ok(Scene::find("sandbox")?.build(&overrides)?)
    };
    let first_scene = FirstScene { name: "sandbox".into(), build: Box::new(build) };
    let world = (first_scene.build)(glam::UVec2::ZERO, memory.ball_limit()).unwrap();
    let saves = Some(SaveFolder::new(folder.path().into()));
    (
        Game::new(world, Host { first_scene: Some(first_scene), memory, saves, ..Host::default() }),
        folder,
    )
}

/// Returns whether the user is told that undo was given up.
fn act(game: &mut Game, actions: &[Action]) -> bool {
    game.replies.clear();
    game.carry_out(actions.into(), Language::English);
    game.replies.iter().any(|reply| matches!(reply, Reply::UndoGivenUp))
}

fn was_told(game: &Game, words: &str) -> bool {
    game.replies.iter().any(|reply| matches!(reply, Reply::Notice(text) if text.contains(words)))
}

#[test]
fn undo_goes_back_through_removals_loads_and_scenes_in_order() {
    let (mut game, _folder) = game(1000, Memory::unlimited());
    act(&mut game, &[Action::Save]);
    let mut states = Vec::new();
    for action in [FEWER, scene("pair"), RESTART, Action::Load, FEWER, scene("single")] {
        game.tick();
        states.push((game.world.name().to_owned(), game.world.len()));
        act(&mut game, &[action]);
    }
    for state in states.into_iter().rev() {
        act(&mut game, &[UNDO]);
        assert_eq!((game.world.name().to_owned(), game.world.len()), state);
    }
    act(&mut game, &[UNDO]);
    assert!(was_told(&game, "Nothing to undo"));
}

#[test]
fn both_sides_of_an_undone_scene_come_back_bit_for_bit() {
    let (mut game, _folder) = game(300, Memory::unlimited());
    act(&mut game, &[Action::ToggleCollide, Action::ToggleSpeedColors]);
    game.tick();
    let first = game.world.state_hash();
    act(&mut game, &[scene("pair"), CLICK]);
    let second = game.world.state_hash();
    act(&mut game, &[UNDO]);
    assert_eq!((game.world.state_hash(), game.by_speed), (first, true));
    act(&mut game, &[Action::Redo]);
    assert_eq!((game.world.state_hash(), game.by_speed), (second, false));
}

#[test]
fn the_last_ten_saves_are_kept_and_opened_in_turn() {
    let (mut game, folder) = game(0, Memory::unlimited());
    let own_copy = folder.path().join("1.save");
    fs::write(&own_copy, "the user's").unwrap();
    for _ in 0..13 {
        act(&mut game, &[CLICK, Action::Save]);
    }
    for balls in (4..=12).rev().chain([13, 12]) {
        act(&mut game, &[Action::LoadEarlier]);
        assert_eq!(game.world.len(), balls);
    }
    act(&mut game, &[Action::Load]);
    assert_eq!(game.world.len(), 13);
    assert!(own_copy.exists());
}

#[test]
fn saves_that_fail_push_none_out_and_a_damaged_one_is_stepped_past() {
    let (mut game, folder) = game(0, Memory::unlimited());
    act(&mut game, &[CLICK, Action::Save, CLICK, Action::Save, CLICK, Action::Save]);
    let newest = folder.path().join("quick.save");
    let mut permissions = newest.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&newest, permissions).unwrap();
    act(&mut game, &[Action::Save; 12]);
    assert!(was_told(&game, "read-only"));

    let saves = game.host.saves.as_ref().unwrap().list();
    assert_eq!(saves.len(), 3);
    fs::write(&saves[1].path, "damaged").unwrap();
    act(&mut game, &[Action::LoadEarlier, Action::LoadEarlier]);
    assert_eq!(game.world.len(), 1);
}

#[test]
fn at_the_limit_older_undo_gives_way_and_the_last_step_stays() {
    for replace in [RESTART, Action::Load, scene("sandbox")] {
        let (mut game, _folder) = game(9900, memory_for_10_000_balls());
        assert!(!act(&mut game, &[Action::Save, RESTART]));
        game.tick();
        let before = game.world.balls().y.to_vec();
        assert!(act(&mut game, &[replace]), "{replace:?}");
        assert_eq!((game.world.len(), game.world.ticks()), (9900, 0));
        act(&mut game, &[UNDO]);
        assert!(game.world.balls().y == before && !game.world.can_undo(), "{replace:?}");
    }
}

#[test]
fn undo_gives_way_to_more_balls_but_not_to_a_refusal() {
    let (mut game, _folder) = game(10_000, memory_for_10_000_balls());
    assert!(!act(&mut game, &[RESTART, MORE, Action::ToggleCollide]));
    assert!(was_told(&game, "holds 10000 balls") && game.world.can_undo());
    assert!(act(&mut game, &[FEWER, MORE]));
    assert_eq!(game.world.len(), 10_000);
}

#[test]
fn memory_that_others_have_taken_since_the_start_is_not_counted_on() {
    static BYTES: AtomicUsize = AtomicUsize::new(usize::MAX);
    let (mut game, _folder) = game(1000, Memory::new(|| BYTES.load(Ordering::SeqCst)));
    BYTES.store(1000 * running_bytes_a_ball(false), Ordering::SeqCst);
    let before = game.world.state_hash();
    for action in [MORE, RESTART, scene("sandbox")] {
        act(&mut game, &[action]);
        assert!(was_told(&game, "limit") || was_told(&game, "not enough memory"), "{action:?}");
        assert_eq!(game.world.state_hash(), before);
    }
}

#[test]
fn the_retreat_from_a_full_gpu_keeps_no_copy() {
    let (mut game, _folder) = game(100, Memory::unlimited());
    let back_off = Action::BackOff { fitted: 100 };
    act(&mut game, &[MORE, back_off, back_off, MORE]);
    assert_eq!((game.world.len(), game.history.bytes(&game.world)), (100, 0));

    // Balls that were there before are not dropped for good.
    act(&mut game, &[FEWER, UNDO, Action::BackOff { fitted: 10 }]);
    assert_eq!((game.world.len(), game.history.bytes(&game.world)), (10, 90 * STORED_BYTES_A_BALL));
}
