//! Arrays that NumPy wrote.

use crate::*;
use ballstorm::formats::Note;

#[test]
fn every_type_and_order_gives_the_same_frames() {
    for name in ["frames", "frames-fortran", "frames-big-endian-f4", "frames-records"] {
        let data = open_fixture(&format!("{name}.npy"), &ReadOptions::default());
        assert_eq!(balls(&data), three_frames(), "{name}");
        assert_eq!(data.notes(), []);
        let values = data.values(&data.frame(2).unwrap(), 1).unwrap();
        assert_eq!(values.iter().map(|it| &it.1).collect::<Vec<_>>(), ["12", "1", "1.5"]);
    }
}

#[test]
fn two_columns_are_points_with_a_fitted_radius() {
    for name in ["points-i2.npy", "points-transposed.npy", "points-savetxt.txt"] {
        let points = [[0.0, 0.0, 1.0], [10.0, 3.0, 1.0], [20.0, 6.0, 1.0], [30.0, 9.0, 1.0]];
        assert_eq!(balls(&open_fixture(name, &ReadOptions::default())), [points], "{name}");
    }
}

#[test]
fn an_array_cut_at_any_byte_keeps_its_whole_frames_or_is_refused() {
    let bytes = fs::read(fixture("frames.npy")).unwrap();
    let frame_bytes = 4 * 3 * 8;
    for length in 0..bytes.len() {
        let frames = length.saturating_sub(bytes.len() - 3 * frame_bytes) / frame_bytes;
        match read_with(&bytes[..length], &ReadOptions::default()) {
            Ok(data) => {
                assert_eq!(balls(&data), three_frames()[..frames], "{length}");
                assert_eq!(data.notes(), [Note::CutOff { frames }]);
            }
            Err(error) => assert_eq!(frames, 0, "{length}: {error}"),
        }
    }
}

#[test]
fn a_wrong_shape_or_value_is_named() {
    let error = Trajectory::open(&[fixture("wrong-shape.npy")], &ReadOptions::default());
    assert!(error.err().unwrap().problem.contains("shape (3, 4)"));

    let mut bytes = fs::read(fixture("frames.npy")).unwrap();
    let last_y = bytes.len() - 16;
    bytes[last_y..][..8].copy_from_slice(&f64::NAN.to_le_bytes());
    let error = read_with(&bytes, &ReadOptions::default()).err().unwrap();
    assert!(error.problem.starts_with("`y` at [2, 3] is NaN"), "{error}");
    let skipping = ReadOptions { skip_bad_rows: true, ..Default::default() };
    assert_eq!(balls(&read_with(&bytes, &skipping).unwrap())[2], three_frames()[2][..3]);
}
