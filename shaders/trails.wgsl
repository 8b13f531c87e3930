// Lays this frame's circles over the faded picture of earlier frames.

// Filtering is slow on a software driver, and is needed only while the camera moves.
override VIEW_CHANGED: bool;

struct Fade {
    // From a pixel of this frame to the same world point in the earlier picture.
    scale: vec2<f32>,
    shift_px: vec2<f32>,
    kept: f32,
}

@group(0) @binding(0) var<uniform> fade: Fade;
@group(0) @binding(1) var fresh: texture_2d<f32>;
@group(0) @binding(2) var earlier: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

@vertex
fn cover(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4<f32> {
    return vec4(4.0 * vec2(f32(vertex & 1u), f32(vertex >> 1u)) - 1.0, 0.0, 1.0);
}

fn strength(ink: vec4<f32>) -> f32 {
    return max(max(ink.r, ink.g), max(ink.b, ink.a));
}

fn earlier_at(pixel: vec2<f32>) -> vec4<f32> {
    if !VIEW_CHANGED {
        return textureLoad(earlier, vec2<i32>(pixel), 0);
    }
    let uv = (pixel * fade.scale + fade.shift_px) / vec2<f32>(textureDimensions(earlier));
    let was_in_view = all(uv == saturate(uv));
    return textureSampleLevel(earlier, bilinear, uv, 0.0) * f32(was_in_view);
}

@fragment
fn paint(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    let now = textureLoad(fresh, vec2<i32>(at.xy), 0);
    let trail = earlier_at(at.xy) * fade.kept;
    // The trail adds only what is stronger than the circle there. Plain blending would pile up the
    // glow and soft edge of a circle that stands still.
    return now + trail * saturate(1.0 - strength(now) / max(strength(trail), 1e-4));
}
