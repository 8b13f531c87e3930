//! Arrays that NumPy wrote.

use crate::*;
use ballstorm::formats::{Legend, Note, Size};

/// What `numpy.save` writes for `float64` rows.
fn array<const WIDTH: usize>(rows: &[[f64; WIDTH]]) -> Vec<u8> {
    let mut bytes = header("'<f8'", &format!("({}, {WIDTH})", rows.len()));
    bytes.extend(rows.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
    bytes
}

fn header(dtype: &str, shape: &str) -> Vec<u8> {
    let text = format!("{{'descr': {dtype}, 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(text.len() as u16).to_le_bytes()[..], text.as_bytes()].concat()
}

#[test]
fn every_type_and_order_gives_the_same_frames() {
    for name in ["frames", "frames-fortran", "frames-big-endian-f4", "frames-records"] {
        let data = open_fixture(&format!("{name}.npy"), &ReadOptions::default());
        assert_eq!(balls(&data), three_frames(), "{name}");
        let is_guess = name != "frames-records";
        assert_eq!(data.notes(), Vec::from_iter(is_guess.then_some(Note::ThirdColumnIsRadius)));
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
                assert_eq!(data.notes(), [Note::CutOff { frames }, Note::ThirdColumnIsRadius]);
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

#[test]
fn arrays_saved_one_after_another_are_frames() {
    let bytes = fs::read(fixture("frames-appended.npy")).unwrap();
    assert_eq!(balls(&read(&bytes)), three_frames());
    let each = bytes.len() / 3;
    // The second is in Fortran order, so only the third can be cut and leave its elders whole.
    for length in 2 * each + 1..bytes.len() {
        let data = read(&bytes[..length]);
        assert_eq!(balls(&data), three_frames()[..2], "{length}");
        assert_eq!(data.notes()[0], Note::CutOff { frames: 2 });
    }
    let growing = [array::<2>(&[]), array(&[[1.0, 2.0]]), array(&[[1.0, 2.0], [3.0, 4.0]])];
    assert_eq!(frame_sizes(&read(growing.concat())), [0, 1, 2]);
    let with_more = [array(&[[1.0, 2.0]]), array(&[[1.0; 5]])].concat();
    assert!(refusal(with_more, &ReadOptions::default()).starts_with("after the first array"));
}

#[test]
fn a_third_column_that_cannot_be_radii_is_z() {
    let mut rows: Vec<[f64; 3]> = (0..30_000).map(|n| [n.into(), (n % 7).into(), 5.0]).collect();
    let positive = array(&rows);
    assert!(read(&positive).notes()[0].to_string().contains("ReadOptions::axes xy"));
    rows[29_999][2] = -1.0;
    let flat = array(&[[0.0, 0.0, 0.0], [3.0, 4.0, 0.0]]);
    let with_axes = ReadOptions { axes: "xy".parse().ok(), ..Default::default() };
    for bytes in [array(&rows), [positive, array(&rows)].concat(), flat] {
        let wanted = read_with(&bytes, &with_axes).unwrap();
        for memory_budget in [0, usize::MAX] {
            let file = Scratch::new(&bytes);
            let data = file.open(&ReadOptions { memory_budget, ..Default::default() }).unwrap();
            assert!(balls(&data) == balls(&wanted) && data.world_size() == wanted.world_size());
            assert_eq!(data.notes(), []);
            assert_eq!(data.values(&data.frame(0).unwrap(), 0).unwrap()[2].0, "z");
        }
    }
}

#[test]
fn a_third_column_that_an_option_names_is_not_the_radius_too() {
    let bytes = array(&[[0.0, 0.0, 7.0], [30.0, 0.0, 9.0]]);
    let radii = |options: ReadOptions| {
        let data = read_with(&bytes, &options).unwrap();
        assert_eq!(data.notes(), []);
        balls(&data).concat().iter().map(|ball| ball[2]).collect::<Vec<_>>()
    };
    assert_eq!(radii(by("c3")), [1.0, 1.0]);
    assert_eq!(radii(by("z")), [1.0, 1.0]);
    assert_eq!(radii(choosing("c1", "c3")), [1.0, 1.0]);
    assert_eq!(radii(ReadOptions { frame: Some("c3".into()), ..Default::default() }), [1.0, 1.0]);
    assert_eq!(radii(by("radius")), [7.0, 9.0]);
    let as_radii = ReadOptions { size: Some(Size::Radii("c3".into())), ..by("c3") };
    assert!(refusal(array(&[[0.0, 0.0, -7.0]]), &as_radii).contains("not positive"));
    assert_eq!(radii(as_radii), [7.0, 9.0]);
}

#[test]
fn fields_that_are_not_used_may_be_of_any_type() {
    let data = open_fixture("records-mixed.npy", &by("species"));
    assert_eq!(balls(&data), three_frames()[..1]);
    let Some(Legend::Categories { entries, .. }) = data.legend() else { panic!("not categories") };
    assert_eq!(entries.iter().map(|it| &it.0).collect::<Vec<_>>(), ["Ar", "砂"]);
    let problem = refusal(fs::read(fixture("records-mixed.npy")).unwrap(), &by("wave"));
    assert!(problem.contains("`wave` has the type '<c16'"), "{problem}");
}

#[test]
fn a_header_that_would_take_for_ever_is_refused() {
    let nested = |open: &str, close: &str| open.repeat(40) + &close.repeat(40);
    for dtype in [nested("[", "]"), nested("(", ",)"), nested("[']]', ", "]")] {
        assert!(refusal(header(&dtype, "(2, 2)"), &ReadOptions::default()).contains("too deeply"));
    }
    let endless = b"\x93NUMPY\x02\x00\xff\xff\xff\xff{";
    assert!(refusal(endless, &ReadOptions::default()).contains("over 64 KiB"));
}
