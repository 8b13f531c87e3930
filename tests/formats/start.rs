//! Starting balls for the sandbox.

use crate::*;
use ballstorm::{
    Color, Columns,
    formats::{Note, read_start, write_balls_csv},
    sim::Start,
};

fn start_from(text: &str) -> Result<Start, ReadError> {
    read_start(&Scratch::new(text).path, 10).map(|(start, _)| start)
}

#[test]
fn our_csv_reads_back_bit_for_bit() {
    let scattered = (0..40_000_u32).map(|n| f32::from_bits(n.wrapping_mul(0x9e37_79b9)));
    let x: Vec<f32> =
        scattered.chain([7.038531e-26, -0.0, f32::MIN]).filter(|it| it.is_finite()).collect();
    let y: Vec<f32> = x.iter().rev().copied().collect();
    let radius: Vec<f32> = x.iter().map(|it| it.abs().clamp(1e-3, 1e5)).collect();
    let color: &[Color] = bytemuck::cast_slice(&x);
    let file = Scratch::new("");
    write_balls_csv(&file.path, Columns { x: &x, y: &y, radius: &radius, color }, &y, &x).unwrap();
    let (start, _) = read_start(&file.path, x.len()).unwrap();
    let read = [start.x, start.y, start.radius.unwrap(), start.vx.unwrap(), start.vy.unwrap()];
    for (read, written) in read.iter().zip([&x, &y, &radius, &y, &x]) {
        assert!(bytemuck::cast_slice::<_, u32>(read) == bytemuck::cast_slice::<_, u32>(written));
    }
    assert!(start.color.unwrap() == color);
}

#[test]
fn what_a_file_lacks_is_left_to_the_sandbox() {
    let start = start_from("Y;X;VY\n1,5;2;-3\n").unwrap();
    assert_eq!(
        start,
        Start { x: vec![2.0], y: vec![1.5], vy: Some(vec![-3.0]), ..Start::default() }
    );
    assert_eq!(start_from("x,y,r,vx,vy,color\n").unwrap(), Start::default());
}

#[test]
fn values_that_the_sandbox_cannot_use_get_their_place() {
    for (text, column) in [("x,y,r\n1,2,0\n", 3), ("x,y\n1e39,2\n", 1), ("x,y,color\n1,2,3\n", 3)] {
        let error = start_from(text).unwrap_err();
        assert_eq!((error.line, error.column), (Some(2), Some(column)), "{error}");
    }
}

#[test]
fn a_trajectory_starts_from_its_first_frame_with_balls_and_says_so() {
    let (start, notes) = read_start(&fixture("pour.dump.gz"), 60).unwrap();
    assert_eq!((start.x.len(), notes), (12, vec![Note::OneFrameOfMany { taken: 1, frames: 6 }]));
}
