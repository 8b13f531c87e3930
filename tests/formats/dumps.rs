//! Dumps that LAMMPS wrote.

use crate::*;
use ballstorm::formats::{Legend, Note, Paint};

fn assert_close(found: &Trajectory, wanted: &Trajectory) {
    let (found, wanted) = (balls(found), balls(wanted));
    assert!(found.iter().map(Vec::len).eq(wanted.iter().map(Vec::len)));
    for (found, wanted) in found.concat().iter().zip(wanted.concat()) {
        assert!((0..3).all(|at| (found[at] - wanted[at]).abs() < 1e-3), "{found:?} {wanted:?}");
    }
}

/// One column of a frame, in paint order.
fn column(data: &Trajectory, frame: usize, name: &str) -> Vec<f64> {
    let frame = data.frame(frame).unwrap();
    let value = |ball| data.values(&frame, ball).unwrap().into_iter().find(|it| it.0 == name);
    (0..frame.circles.len()).map(|ball| value(ball).unwrap().1.parse().unwrap()).collect()
}

#[test]
fn a_pour_starts_empty_grows_and_is_painted_by_id() {
    let pour = open_fixture("pour.dump", &ReadOptions::default());
    let frames = balls(&pour);
    assert_eq!([frames.len(), frames[0].len(), frames[5].len()], [6, 0, 60]);
    assert_eq!((pour.step(5), pour.notes()), (Some(15_000.0), &[][..]));
    assert_eq!(column(&pour, 5, "id"), (1..=60).map(f64::from).collect::<Vec<_>>());
    for (at, name) in ["x", "y", "radius"].into_iter().enumerate() {
        let written = column(&pour, 5, name);
        assert!(frames[5].iter().zip(written).all(|(ball, it)| (ball[at] - it).abs() < 1e-4));
    }
}

#[test]
fn gzip_diameters_and_one_file_a_step_give_the_same_pour() {
    let options = ReadOptions::default();
    for name in ["pour.dump.gz", "steps/pour.*.dump"] {
        assert_close(&open_fixture(name, &options), &open_fixture("pour.dump", &options));
    }
    let crlf = fs::read_to_string(fixture("pour.dump")).unwrap().replace('\n', "\r\n");
    assert_close(&read(crlf), &open_fixture("pour.dump", &options));
}

#[test]
fn scaled_coordinates_in_a_tilted_box_match_the_plain_ones_on_every_projection() {
    for axes in ["xy", "xz", "zy"] {
        let options = ReadOptions { axes: axes.parse().ok(), ..Default::default() };
        let open = |name| open_fixture(name, &options);
        assert_close(&open("tilted-scaled.dump"), &open("tilted.dump"));
        assert_close(&open("tilted-scaled-unwrapped.dump"), &open("tilted-unwrapped.dump"));
    }
}

#[test]
fn a_box_given_by_its_edges_scales_too() {
    let dump = "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS abc origin pp pp pp\n\
                4 2 0 10\n-2 4 0 20\n0 0 1 0\nITEM: ATOMS id radius xs ys zs\n1 1 0.5 0.25 0\n";
    assert_eq!(balls(&read(dump)), [[[11.5, 22.0, 1.0]]]);
}

#[test]
fn three_dimensions_are_painted_from_far_to_near() {
    for (axes, depth, toward_eye) in [("xy", "z", 1.0), ("xz", "y", -1.0), ("yz", "x", 1.0)] {
        let options = ReadOptions { axes: axes.parse().ok(), ..Default::default() };
        let depths = column(&open_fixture("tilted.dump", &options), 1, depth);
        assert!(depths.len() > 20 && depths.iter().map(|it| it * toward_eye).is_sorted(), "{axes}");
    }
}

#[test]
fn types_and_elements_are_categories() {
    for (file, column, labels) in
        [("tilted.dump", "type", ["1", "2"]), ("tilted-unwrapped.dump", "element", ["Ar", "Kr"])]
    {
        let options = ReadOptions { paint: Some(Paint::By(column.into())), ..Default::default() };
        let data = open_fixture(file, &options);
        let Some(Legend::Categories { entries, .. }) = data.legend() else { panic!("{file}") };
        assert_eq!(entries.iter().map(|it| &it.0).collect::<Vec<_>>(), labels);
        let frame = data.frame(0).unwrap();
        for (ball, circle) in frame.circles.iter().enumerate() {
            let label = data.values(&frame, ball).unwrap().remove(1).1;
            assert!(entries.contains(&(label, circle.color)));
        }
    }
}

#[test]
fn a_dump_cut_anywhere_in_its_last_frame_plays_the_rest_and_says_so() {
    let text = fs::read_to_string(fixture("pour.dump")).unwrap();
    let last_frame = text.rfind("ITEM: TIMESTEP").unwrap();
    let earlier = read(&text[..last_frame]);
    let last_value = text.trim_end().rfind(' ').unwrap();
    for length in (last_frame + 1..last_frame + 320).chain(last_value - 60..last_value) {
        let data = read(&text[..length]);
        assert_eq!(data.notes(), [Note::CutOff { frames: 5 }], "{length}");
        assert_eq!((balls(&data), data.world_size()), (balls(&earlier), earlier.world_size()));
    }
    assert_eq!(read(&text[..text.len() - 2]).notes(), [Note::MaybeCutOff]);

    let packed = fs::read(fixture("pour.dump.gz")).unwrap();
    assert_eq!(read(&packed[..packed.len() - 300]).notes(), [Note::CutOff { frames: 5 }]);
}

#[test]
fn a_step_file_that_is_still_empty_or_short_is_reported() {
    let step = fs::read(fixture("steps/pour.3000.dump")).unwrap();
    for length in [0, 3, 40, 300] {
        let first = Scratch::new(&step);
        fs::write(first.path.with_file_name("data.2"), &step[..length]).unwrap();
        let data = Trajectory::open(&[first.path.with_file_name("data*")], &Default::default());
        assert_eq!(data.unwrap().notes(), [Note::CutOff { frames: 1 }], "{length}");
    }
}

#[test]
fn faults_before_the_end_get_their_line() {
    let text = fs::read_to_string(fixture("pour.dump")).unwrap();
    let fault = |line: usize, replacement: &str| {
        let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
        lines[line - 1] = replacement;
        let error = read_with(lines.concat(), &ReadOptions::default()).err().unwrap();
        (error.line, error.column)
    };
    assert_eq!(fault(20, "2 1 0.5 -nan 1 0 0\n"), (Some(20), Some(4)));
    assert_eq!(fault(20, ""), (Some(13), None), "the count no longer fits");
    assert_eq!(fault(15, "0 wide\n"), (Some(15), None));
}
