// Lays the layer of balls over the host's picture. Follows blend.wgsl.

@group(0) @binding(1) var layer: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4<f32>,
    // Not the built-in position, as the host's viewport may start anywhere.
    @location(0) pixel: vec2<f32>,
}

@vertex
fn cover(@builtin(vertex_index) vertex: u32) -> Corner {
    let unit = 2.0 * vec2(f32(vertex & 1u), f32(vertex >> 1u));
    return Corner(vec4((unit - 0.5) * vec2(2.0, -2.0), 0.0, 1.0), unit * surface.target_px);
}

@fragment
fn paint(at: Corner) -> @location(0) vec4<f32> {
    return for_target(textureLoad(layer, vec2<i32>(at.pixel), 0));
}
