//! Saves.

use crate::*;
use ballstorm::formats::{SaveProblem, load_world, save_world};
use ballstorm::scene::BUILT_IN;
use std::{fs, path::Path};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/save-v1.ballstorm");

fn load_bytes(folder: &Path, bytes: &[u8]) -> Result<World, SaveProblem> {
    let path = folder.join("changed");
    fs::write(&path, bytes).unwrap();
    let loaded = load_world(&path, 1000).map_err(|error| error.problem);
    // Writing over a file would make some file systems wait for the disk.
    fs::remove_file(path).unwrap();
    loaded
}

#[test]
fn a_save_resumes_bit_for_bit_and_can_restart() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save");
    let start = Start {
        x: vec![50.0, 90.5],
        y: vec![70.0, 70.0],
        vy: Some(vec![1.0, 2.0]),
        ..Start::default()
    };
    let built_in = BUILT_IN
        .iter()
        .map(|each| scene(each.name, Overrides { seed: u64::MAX, ..Overrides::default() }));
    let given = scene("sandbox", Overrides { start: Some(start), ..Overrides::default() });
    for mut world in built_in.chain([sandbox(0), sandbox(5000), colliding(4000), given]) {
        let resize = Command::Resize(Vec2::new(700.5, 500.0));
        apply(&mut world, [Command::SetAutoThrow(true), Command::GravityNotches(1), resize]);
        run(&mut world, 30);
        save_world(&path, &world).unwrap();
        let mut loaded = load_world(&path, MAX_BALLS).unwrap();
        assert_eq!((loaded.setup(), loaded.obstacles()), (world.setup(), world.obstacles()));
        for command in [Command::Spawn(Vec2::splat(100.0)), Command::Restart] {
            for each in [&mut world, &mut loaded] {
                apply(each, [command]);
                run(each, 30);
            }
            assert_eq!(loaded.state_hash(), world.state_hash(), "{}", world.name());
        }
    }
}

#[test]
fn a_scene_of_many_pages_is_saved_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save");
    let text =
        "version = 1\n[[balls]]\n".to_owned() + &"[[pegs]]\nat = [5, 5]\nradius = 1\n".repeat(4000);
    let world = Scene::parse(&text, "text").unwrap().build(&Overrides::default()).unwrap();
    save_world(&path, &world).unwrap();
    let loaded = load_world(&path, MAX_BALLS).unwrap();
    assert_eq!((loaded.setup(), loaded.state_hash()), (world.setup(), world.state_hash()));
}

#[test]
fn the_version_1_fixture_opens() {
    let mut world = load_world(FIXTURE, MAX_BALLS).unwrap();
    assert_eq!(world.setup(), Scene::find(scene_files::FIXTURE).unwrap().setup());
    assert_eq!((world.ticks(), world.len(), world.gravity()), (20, 12, 0.3125));
    assert_eq!(balls_of(&world)[1], ball((280.00027, 122.67063), (-1.0, 6.2500105), 7.0));
    apply(&mut world, [Command::Restart]);
    assert_eq!(
        balls_of(&world),
        [ball((30.0, 40.0), (1.0, 2.0), 5.0), ball((300.0, 60.0), (-1.0, 0.0), 7.0)]
    );
}

#[test]
fn a_cut_off_damaged_newer_or_foreign_file_is_refused() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), fs::read(FIXTURE).unwrap());
    let load = |bytes: &[u8]| load_bytes(folder.path(), bytes);
    for at in 0..whole.len() {
        assert!(matches!(load(&whole[..at]), Err(SaveProblem::CutOff)), "cut at {at}");
        let mut damaged = whole.clone();
        damaged[at] ^= 1 << (at % 8);
        assert!(load(&damaged).is_err(), "byte {at}");
    }
    let mut newer = whole.clone();
    newer[16] = 2;
    assert!(matches!(load(&newer), Err(SaveProblem::Newer(2))));
    assert!(matches!(load(&[&whole[..], b"\n"].concat()), Err(SaveProblem::Damaged(_))));
    assert!(matches!(load(b"x,y\n1,2\n"), Err(SaveProblem::NotASave)));
    let message = load_world(FIXTURE, 11).unwrap_err().to_string();
    assert!(
        message.contains("save-v1.ballstorm") && message.contains("at most 11 balls"),
        "{message}"
    );
    assert!(matches!(load_world("no/such", 1).unwrap_err().problem, SaveProblem::Read(_)));
}

#[test]
fn wrong_contents_under_a_right_checksum_are_refused_or_run() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), fs::read(FIXTURE).unwrap());
    let (end, mut refused) = (whole.len() - 4, 0);
    for (at, byte) in (28..end).flat_map(|at| [b'9', 0x58, 0xff].map(|byte| (at, byte))) {
        let mut bytes = whole[..end].to_vec();
        bytes[at] = byte;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        match load_bytes(folder.path(), &bytes) {
            Err(_) => refused += 1,
            Ok(mut world) => {
                world.tick();
                assert!(balls_of(&world).iter().all(|ball| ball.position.is_finite()), "byte {at}");
            }
        }
    }
    assert!(refused > 1000);
}

#[test]
fn a_reader_never_sees_half_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let (path, worlds) = (folder.path().join("save"), [sandbox(100_000), sandbox(50_000)]);
    save_world(&path, &worlds[0]).unwrap();
    // What a reader finds at any moment is what a kill at that moment would leave.
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| {
            worlds.iter().cycle().take(10).try_for_each(|world| save_world(&path, world))
        });
        while !writer.is_finished() {
            let found = load_world(&path, MAX_BALLS).unwrap().state_hash();
            assert!(worlds.iter().any(|world| world.state_hash() == found));
        }
        writer.join().unwrap().unwrap();
    });
}
