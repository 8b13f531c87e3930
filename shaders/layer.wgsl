// Lays a layer of balls over another picture. Follows blending.wgsl and blend.wgsl.

// Whether `tiles` holds balls in front of the layer's.
override HAS_TILES: bool;
// Whether `layer` is the one that quads are blended into, and not plain colours.
override RESOLVES: bool;
// The `WRITTEN_GREY` of that layer.
override READ_GREY: f32;

@group(0) @binding(1) var<uniform> blending: vec4<u32>;
@group(0) @binding(2) var layer: texture_2d<f32>;
@group(0) @binding(3) var tiles: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4<f32>,
    // Not the built-in position, as the host's viewport may start anywhere.
    @location(0) pixel: vec2<f32>,
}

fn corner_at(pixel: vec2<f32>) -> Corner {
    return Corner(vec4((pixel / surface.target_px - 0.5) * vec2(2.0, -2.0), 0.0, 1.0), pixel);
}

@vertex
fn cover_all(@builtin(vertex_index) vertex: u32) -> Corner {
    return corner_at(2.0 * vec2(f32(vertex & 1u), f32(vertex >> 1u)) * surface.target_px);
}

@vertex
fn cover_patch(@builtin(vertex_index) vertex: u32, @location(0) first: vec2<u32>, @location(1) end: vec2<u32>) -> Corner {
    return corner_at(vec2<f32>(select(first, end, vec2((vertex & 1u) != 0u, vertex >= 2u))));
}

// Coverage past the whole pixel is scaled back, which keeps the mean colour. Light hides nothing.
fn resolve(sums: vec4<f32>) -> vec4<f32> {
    let light = vec4(min(sums.rgb, vec3(1.0)), 0.0);
    return select(sums / max(sums.a, 1.0), light, blending.x == LIGHT);
}

@fragment
fn paint(at: Corner) -> @location(0) vec4<f32> {
    var ink = textureLoad(layer, vec2<i32>(at.pixel), 0);
    if RESOLVES {
        ink = select(ink, vec4(ink.rgb + READ_GREY * (1.0 - ink.a), 1.0 - ink.a), blending.x == OVER);
    }
    if HAS_TILES {
        let front = textureLoad(tiles, vec2<i32>(at.pixel), 0);
        ink = front + ink * select(1.0, 1.0 - front.a, blending.x == OVER);
    }
    if RESOLVES {
        ink = resolve(ink);
    }
    return less_grey(for_target(ink));
}
