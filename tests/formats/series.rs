//! Several files as one trajectory.

use crate::*;
use ballstorm::formats::{Note, list_files};

fn folder_with(files: &[(&str, String)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

fn open_all(files: &[(&str, String)]) -> Trajectory {
    Trajectory::open(&[folder_with(files).path().join("*")], &ReadOptions::default()).unwrap()
}

/// A step in which atom `id` is at (id, timestep).
fn step(timestep: u32, ids: &[u32]) -> String {
    let rows: Vec<String> = ids.iter().map(|id| format!("{id} {id} {timestep} 1")).collect();
    dump_step(timestep, "id x y radius", &rows.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn the_files_of_several_processors_make_whole_frames() {
    let whole = balls(&read(step(0, &[1, 2, 3]) + &step(10, &[1, 2, 3])));
    let [a0, b0, a10, b10] = [step(0, &[3, 1]), step(0, &[2]), step(10, &[]), step(10, &[2, 3, 1])];
    let named = |names: [&'static str; 4]| {
        names.into_iter().zip([&a0, &b0, &a10, &b10].map(String::clone)).collect()
    };
    for files in [
        named(["d.0.0", "d.0.1", "d.10.0", "d.10.1"]),
        named(["d.0.0", "d.1.0", "d.0.10", "d.1.10"]),
        vec![("d.0", a0.clone() + &a10), ("d.1", b0.clone() + &b10)],
    ] {
        let data = open_all(&files);
        assert_eq!((balls(&data), data.notes()), (whole.clone(), &[][..]));
        assert_eq!(data.step(1), Some(10.0));
    }
    let without_ids =
        |steps: [&String; 2]| steps.map(|it| it.replace("ATOMS id", "ATOMS q")).concat();
    let data = open_all(&[("0", without_ids([&a0, &a10])), ("1", without_ids([&b0, &b10]))]);
    assert_eq!(frame_sizes(&data), [3, 3]);
}

#[test]
fn a_step_that_lacks_a_processors_part_is_left_out() {
    let last = step(10, &[2]);
    for unfinished in [&last[..last.len() - 5], ""] {
        let data = open_all(&[
            ("d.0", step(0, &[1]) + &step(10, &[1])),
            ("d.1", step(0, &[2]) + unfinished),
        ]);
        assert_eq!(
            (frame_sizes(&data), data.notes()),
            (vec![2], &[Note::CutOff { frames: 1 }][..])
        );
    }
}

#[test]
fn a_step_that_is_repeated_with_the_same_atoms_is_a_frame_of_its_own() {
    let restarted =
        [("a", step(0, &[1, 2]) + &step(5, &[1, 2])), ("b", step(5, &[2, 1]) + &step(9, &[1, 2]))];
    assert_eq!(frame_sizes(&open_all(&restarted)), [2; 4]);
    let reset = [("0", step(0, &[1]).repeat(2)), ("1", step(0, &[2]).repeat(2))];
    assert_eq!(frame_sizes(&open_all(&reset)), [2; 2]);
    let snapshots = [("a", dump_step(0, "x y", &["1 1"])), ("b", dump_step(0, "x y", &["2 2"]))];
    assert_eq!(frame_sizes(&open_all(&snapshots)), [1; 2]);
}

#[test]
fn patterns_match_as_in_a_shell() {
    let names = [".DS_Store", "._d.9.0", "d.9.0", "d.10.0", "d.10.1", ".old/d.1", "run[1]/d.1"];
    let folder = folder_with(&names.map(|name| (name, String::new())));
    for (pattern, wanted) in [
        ("d.*.*", &["d.9.0", "d.10.0", "d.10.1"][..]),
        ("*.0", &["d.9.0", "d.10.0"]),
        ("./d.?.0", &["d.9.0"]),
        ("d.10.[1-3]", &["d.10.1"]),
        ("*/d.1", &["run[1]/d.1"]),
        ("run[1]/*", &["run[1]/d.1"]),
        (".D*", &[".DS_Store"]),
        (".old/*", &[".old/d.1"]),
    ] {
        let wanted: Vec<_> = wanted.iter().map(|name| folder.path().join(name)).collect();
        assert_eq!(list_files(&[folder.path().join(pattern)]).unwrap(), wanted, "{pattern}");
    }
    assert!(list_files(&[folder.path().join("*Store")]).unwrap_err().problem.contains("no file"));
}
