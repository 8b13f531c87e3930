//! Inputs of many blocks, most of which the memory budget does not hold; and damaged ones.

use crate::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};
use std::{cell::Cell, io::Write, ops::ControlFlow};

const FRAMES: usize = 7;
const BALLS: usize = 9000;

fn row(frame: usize, ball: usize) -> String {
    format!("{frame},{},{},0.5,\"ball\n{ball}\"\n", ball % 100, ball / 100 + frame)
}

fn in_frame_order() -> String {
    let rows = (0..FRAMES).flat_map(|frame| (0..BALLS).map(move |ball| row(frame, ball)));
    "frame,x,y,r,name\n".to_owned() + &rows.collect::<String>()
}

fn no_memory() -> ReadOptions {
    ReadOptions { memory_budget: 0, ..Default::default() }
}

#[test]
fn frames_are_the_same_from_memory_from_the_file_and_from_the_spool() {
    let text = in_frame_order();
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    let by_ball = (0..BALLS).flat_map(|ball| (0..FRAMES).map(move |frame| row(frame, ball)));
    let by_ball = "frame,x,y,r,name\n".to_owned() + &by_ball.collect::<String>();
    let ball = |frame, ball| [(ball % 100) as f64, (ball / 100 + frame) as f64, 0.5];
    let wanted: Vec<Vec<_>> =
        (0..FRAMES).map(|frame| (0..BALLS).map(|n| ball(frame, n)).collect()).collect();
    for content in [text.into_bytes(), packer.finish().unwrap(), by_ball.into_bytes()] {
        let file = Scratch::new(content);
        for options in [ReadOptions::default(), no_memory()] {
            let data = file.open(&options).unwrap();
            assert!(balls(&data) == wanted);
            assert_eq!(data.values(&data.frame(5).unwrap(), 8765).unwrap()[4].1, "ball\n8765");
        }
    }
}

#[test]
fn a_file_that_is_not_held_is_read_again_and_a_change_is_noticed() {
    let file = Scratch::new(in_frame_order());
    let data = file.open(&no_memory()).unwrap();
    fs::write(&file.path, "frame,x,y,r,name\n").unwrap();
    assert!(data.frame(3).err().unwrap().problem.contains("has changed"));
}

#[test]
fn values_are_read_once_however_often_they_are_asked_for() {
    let file = Scratch::new(in_frame_order());
    let data = file.open(&ReadOptions::default()).unwrap();
    let frame = data.frame(0).unwrap();
    let first = data.values(&frame, 7).unwrap();
    fs::remove_file(&file.path).unwrap();
    assert_eq!(data.values(&frame, 7).unwrap(), first);
    assert_eq!(data.values(&frame, 8).unwrap()[4].1, "ball\n8");
}

#[test]
fn the_first_of_several_faults_is_reported_with_its_line() {
    let text = in_frame_order().replace("\n4,17,10,", "\n4,17,?,").replace("\n6,0,6,", "\n6,!,6,");
    let error = read_with(text, &ReadOptions::default()).err().unwrap();
    assert_eq!((error.line, error.column), (Some(2 + 2 * (4 * BALLS as u64 + 617)), Some(3)));
}

#[test]
fn more_rows_than_may_be_held_at_once_are_refused() {
    let limit = |row_limit| ReadOptions { row_limit, ..Default::default() };
    let refusal = |text: &str, most| read_with(text, &limit(most)).err().map(|it| it.problem);
    let (ordered, shuffled) =
        ("frame,x,y\n0,1,1\n1,1,1\n1,2,2\n", "frame,x,y\n1,1,1\n0,1,1\n1,2,2\n");
    assert_eq!([refusal(ordered, 2), refusal(shuffled, 3)], [None, None]);
    assert!(refusal(ordered, 1).unwrap().contains("only 1 rows in one frame"));
    assert!(refusal(shuffled, 2).unwrap().contains("sort them by frame"));
}

#[test]
fn progress_reaches_the_size_of_the_file_and_can_stop_the_load() {
    let file = Scratch::new(in_frame_order());
    let (size, mut last) = (file.path.metadata().unwrap().len(), None);
    let loaded = Trajectory::open_with_progress(&[&file.path], &no_memory(), |progress| {
        last = Some((progress.done, progress.total));
        ControlFlow::Continue(())
    });
    assert_eq!((loaded.is_ok(), last), (true, Some((size, Some(size)))));
    let stop = |_| ControlFlow::Break(());
    assert!(Trajectory::open_with_progress(&[&file.path], &no_memory(), stop).is_err());
}

/// Opens a file and, unless it is refused, checks every frame and returns the number of balls.
fn sound_balls(bytes: &[u8], options: &ReadOptions) -> Option<usize> {
    let file = Scratch::new(bytes);
    let data = file.open(options).ok()?;
    for frame in (0..data.frame_count()).map(|frame| data.frame(frame).unwrap()) {
        assert!(frame.circles.iter().all(|it| it.position.is_finite() && it.radius.is_finite()));
        assert!(frame.circles.is_empty() || data.values(&frame, 0).is_ok());
    }
    Some(frame_sizes(&data).iter().sum())
}

#[test]
fn a_damaged_file_gives_an_error_or_finite_balls() {
    const CASES: u32 = 350;
    const HEAD_BYTES: usize = 130;
    // A checksum or a count catches most damage in the last two.
    for (name, least_opened) in [
        ("frames-pandas.csv", CASES / 4),
        ("frames-pandas-by-ball.csv", CASES / 4),
        ("frames-savetxt.txt", CASES / 4),
        ("frames.npy", CASES / 20),
        ("frames-appended.npy", CASES / 20),
        ("frames-fortran.npy", CASES / 20),
        ("frames-records.npy", CASES / 20),
        ("tilted-scaled.dump", CASES / 20),
        ("pour.dump.gz", 0),
    ] {
        let whole = fs::read(fixture(name)).unwrap();
        let all_balls = sound_balls(&whole, &no_memory()).expect(name);
        let (opened, refused) = (Cell::new(0), Cell::new(0));
        let edit = (any::<Index>(), select(b"\n\r\t ,;\"#.-09eI\0\xff"), any::<bool>());
        let cases = (prop::collection::vec(edit, 1..5), any::<bool>(), any::<bool>());
        let mut runner = TestRunner::new(ProptestConfig {
            cases: CASES,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        });
        let outcome = runner.run(&cases, |(edits, by_x, skip_bad_rows)| {
            let mut bytes = whole.clone();
            for (place, byte, in_head) in edits {
                bytes[place.index(if in_head { HEAD_BYTES } else { whole.len() })] = byte;
            }
            let paint = by_x.then(|| Paint::By("x".into()));
            let balls = sound_balls(&bytes, &ReadOptions { paint, skip_bad_rows, ..no_memory() });
            prop_assert!(balls.is_none_or(|balls| (1..=all_balls).contains(&balls)));
            if balls.is_some() { &opened } else { &refused }.update(|count| count + 1);
            Ok(())
        });
        outcome.expect(name);
        assert!(opened.get() >= least_opened && refused.get() > 0, "{name}: {opened:?} opened");
    }
}
