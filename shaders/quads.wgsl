// The circle shader: one instanced quad a ball. Follows ball.wgsl and page.wgsl.

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) offset_px: vec2<f32>,
    @location(1) @interpolate(flat, either) edges: vec3<f32>,
    @location(2) @interpolate(flat, either) alphas: vec3<f32>,
    @location(3) @interpolate(flat, either) color: vec3<f32>,
}

// Quads lie on whole pixels, so the rasteriser's rounding cannot shift the ball.
fn corner_of(vertex: u32, box: Box, shape: Shape, color: vec3<f32>) -> Corner {
    let pixel = vec2<f32>(select(box.first, box.end, vec2((vertex & 1u) != 0u, vertex >= 2u)));
    return Corner(
        vec4((pixel / scene.target_px - 0.5) * vec2(2.0, -2.0), 0.0, 1.0),
        pixel - shape.center,
        vec3(shape.body_edge, shape.glow_edge, shape.half_outline),
        vec3(shape.body_alpha, shape.glow_alpha, shape.outline_alpha),
        color,
    );
}

@vertex
fn every_ball(
    @builtin(vertex_index) vertex: u32,
    @location(0) position: vec2<f32>,
    @location(1) earlier: vec2<f32>,
    @location(2) radius: f32,
    @location(3) color: vec4<f32>,
) -> Corner {
    let shape = shape_of(between(earlier, position), radius, color.a);
    return corner_of(vertex, footprint(shape), shape, color.rgb);
}

@group(2) @binding(1) var<storage> showing: array<vec2<u32>>;
@group(2) @binding(2) var<storage> survivors: array<u32>;

@vertex
fn shown_ball(@builtin(vertex_index) vertex: u32, @builtin(instance_index) nth: u32) -> Corner {
    let ball = survivors[nth];
    let color = color_at(ball);
    return corner_of(vertex, unpack_box(showing[ball]), shape_at(ball, color.a), color.rgb);
}

@fragment
fn paint(at: Corner) -> @location(0) vec4<f32> {
    let shape = Shape(vec2(0.0), at.edges.x, at.edges.y, at.edges.z, at.alphas.x, at.alphas.y, at.alphas.z);
    return less_grey(shade(shape, at.color, length(at.offset_px)));
}
