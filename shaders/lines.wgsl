// Lines, rings and panels: each is a turned box with round corners, filled or stroked.
// Follows blend.wgsl.

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) local_px: vec2<f32>,
    // Half width, half height, corner radius, half stroke (0 fills).
    @location(1) @interpolate(flat, either) measures_px: vec4<f32>,
    @location(2) @interpolate(flat, either) color: vec4<f32>,
}

@vertex
fn place(
    @builtin(vertex_index) vertex: u32,
    @location(0) center: vec2<f32>,
    @location(1) along: vec2<f32>,
    @location(2) measures: vec4<f32>,
    @location(3) color: vec4<f32>,
) -> Corner {
    let measures_px = measures * surface.px_per_point;
    let side = vec2(f32(vertex & 1u), f32(vertex >> 1u)) * 2.0 - 1.0;
    // Wide enough to hold whole pixels, or MSAA would fade the edge a second time.
    let local = side * (measures_px.xy + measures_px.w + 1.0);
    let pixel = center * surface.px_per_point + along * local.x + vec2(-along.y, along.x) * local.y;
    let clip = (pixel / surface.target_px - 0.5) * vec2(2.0, -2.0);
    return Corner(vec4(clip, 0.0, 1.0), local, measures_px, vec4(color.rgb, 1.0) * color.a);
}

@fragment
fn paint(at: Corner) -> @location(0) vec4<f32> {
    let corner = at.measures_px.z;
    let stroke = at.measures_px.w;
    let beyond = abs(at.local_px) - at.measures_px.xy + corner;
    let outside = length(max(beyond, vec2(0.0))) + min(max(beyond.x, beyond.y), 0.0) - corner;
    // Subtracting the far side's cover keeps the ink right when a shape is thinner than a pixel.
    let thickness = 2.0 * select(min(at.measures_px.x, at.measures_px.y), stroke, stroke > 0.0);
    let inside = 0.5 + stroke - outside;
    return for_target(at.color * (saturate(inside) - saturate(inside - thickness) * f32(stroke > 0.0 || thickness < 1.0)));
}
