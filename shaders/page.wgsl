// One page of balls as storage buffers. Follows ball.wgsl.

struct Appearance {
    radius: f32,
    color: u32,
}

@group(1) @binding(0) var<storage> positions: array<vec2<f32>>;
@group(1) @binding(1) var<storage> earlier_positions: array<vec2<f32>>;
@group(1) @binding(2) var<storage> appearances: array<Appearance>;
// The number of balls, in x.
@group(1) @binding(3) var<uniform> page_len: vec4<u32>;

fn color_at(ball: u32) -> vec4<f32> {
    return unpack4x8unorm(appearances[ball].color);
}

fn shape_at(ball: u32, alpha: f32) -> Shape {
    var position = positions[ball];
    if scene.progress < 1.0 {
        position = between(earlier_positions[ball], position);
    }
    return shape_of(position, appearances[ball].radius, alpha);
}
