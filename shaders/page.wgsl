// One page of balls as storage buffers, and the part of each that culling left showing.

@group(1) @binding(0) var<storage> positions: array<vec2<f32>>;
@group(1) @binding(1) var<storage> radii: array<f32>;
@group(1) @binding(2) var<storage> colors: array<u32>;

fn color_at(ball: u32) -> vec4<f32> {
    return unpack4x8unorm(colors[ball]);
}

fn shape_at(ball: u32, alpha: f32) -> Shape {
    return shape_of(positions[ball], radii[ball], alpha);
}

// A trim is how far each side of a footprint moves inward: a byte a side, in these steps.
fn trim_step(whole: Box) -> vec2<i32> {
    return ((whole.end - whole.first) >> vec2(8u)) + 1;
}

fn pack_insets(low: vec2<i32>, high: vec2<i32>) -> u32 {
    return u32(low.x | (low.y << 8u) | (high.x << 16u) | (high.y << 24u));
}

fn inset(whole: Box, insets: u32, step: vec2<i32>) -> Box {
    let sides = vec4<i32>((vec4(insets) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u));
    return Box(whole.first + sides.xy * step, whole.end - sides.zw * step);
}

fn trimmed(whole: Box, trim: u32) -> Box {
    return inset(whole, trim, trim_step(whole));
}

const GROUP_SIZE = 64u;
const SPREAD = 16u;

// Large dispatches are folded into rows, as one dimension holds only 65,535 groups.
fn thread_index(id: vec3<u32>, groups: vec3<u32>) -> u32 {
    return id.y * groups.x * GROUP_SIZE + id.x;
}

// The groups for at least `threads` threads, in `SPREAD` rows.
fn spread_dispatch(threads: u32) -> vec4<u32> {
    return vec4((threads + SPREAD * GROUP_SIZE - 1u) / (SPREAD * GROUP_SIZE), SPREAD, 1u, 0u);
}
