// Shapes, sprites and polygons. Each instance is a quad with four free corners, so that any mix of
// them is one draw. Follows blend.wgsl.

@group(1) @binding(0) var sheet: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;

// `Kind` in ink/mod.rs, which says what the measures of each are.
const SHAPE = 0u;
const FACET = 1u;
const SPRITE = 2u;
const LAYER = 3u;
// `Shading` there: what a pipeline is built for. The others have the numbers of their kinds.
const ALIGNED = 3u;
const ANY = 4u;
override SHADING: u32;
// `MARGIN_PX` there.
const MARGIN_PX = 1.0;

struct Corner {
    @builtin(position) clip: vec4<f32>,
    // From the middle, along the quad's own sides. For a facet, x is the cover.
    @location(0) local_px: vec2<f32>,
    @location(1) @interpolate(flat, either) half_size_px: vec2<f32>,
    @location(2) @interpolate(flat, either) measures: vec4<f32>,
    @location(3) @interpolate(flat, either) color: vec4<f32>,
    @location(4) @interpolate(flat, either) kind: u32,
}

@vertex
fn place(
    @builtin(vertex_index) vertex: u32,
    @location(0) top_corners: vec4<f32>,
    @location(1) bottom_corners: vec4<f32>,
    @location(2) measures: vec4<f32>,
    @location(3) color: vec4<f32>,
    @location(4) kind: u32,
) -> Corner {
    let is_far = vec2((vertex & 1u) == 1u, vertex >= 2u);
    let row = select(top_corners, bottom_corners, is_far.y);
    let pixel = select(row.xy, row.zw, is_far.x);
    let side = select(vec2(-1.0), vec2(1.0), is_far);

    var half_size_px = measures.xy;
    var local_px = side * (half_size_px + measures.w + MARGIN_PX);
    if kind == FACET {
        let covers = select(measures.xy, measures.zw, is_far.y);
        local_px = vec2(select(covers.x, covers.y, is_far.x));
    } else if kind != SHAPE {
        let width = distance(top_corners.xy, top_corners.zw);
        let height = distance(top_corners.xy, bottom_corners.xy);
        half_size_px = vec2(width, height) / 2.0 - MARGIN_PX;
        local_px = side * (half_size_px + MARGIN_PX);
    }
    let clip = (pixel / surface.target_px - 0.5) * vec2(2.0, -2.0);
    let premultiplied = vec4(color.rgb, 1.0) * color.a;
    return Corner(vec4(clip, 0.0, 1.0), local_px, half_size_px, measures, premultiplied, kind);
}

// A box with round corners, filled or stroked.
fn shape_cover(at: Corner) -> f32 {
    let corner = at.measures.z;
    let stroke = at.measures.w;
    let beyond = abs(at.local_px) - at.half_size_px + corner;
    let outside = length(max(beyond, vec2(0.0))) + min(max(beyond.x, beyond.y), 0.0) - corner;
    let inside = 0.5 + stroke - outside;
    let thickness = 2.0 * select(min(at.half_size_px.x, at.half_size_px.y), stroke, stroke > 0.0);
    // Subtracting the far side's cover keeps the ink right when a shape is thinner than a pixel.
    let has_far_side = stroke > 0.0 || thickness < 1.0;
    return saturate(inside) - saturate(inside - thickness) * f32(has_far_side);
}

fn image_color(at: Corner) -> vec4<f32> {
    let origin = at.measures.xy;
    let size = at.measures.zw;
    let texel = (at.local_px / at.half_size_px + 1.0) * size / 2.0;
    // Staying half a texel inside keeps the neighbours in the atlas out.
    let in_sheet = origin + clamp(texel, vec2(0.5), size - 0.5);
    let cover = saturate(min(at.half_size_px - abs(at.local_px) + 0.5, 2.0 * at.half_size_px));
    if SHADING == ALIGNED {
        return textureLoad(sheet, vec2<i32>(in_sheet), 0) * cover.x * cover.y;
    }
    let uv = in_sheet / vec2<f32>(textureDimensions(sheet));
    return textureSampleLevel(sheet, bilinear, uv, 0.0) * cover.x * cover.y;
}

@fragment
fn paint(at: Corner) -> @location(0) vec4<f32> {
    let kind = select(SHADING, at.kind, SHADING == ANY);
    var ink = vec4(saturate(at.local_px.x));
    if kind == SHAPE {
        ink = vec4(shape_cover(at));
    } else if kind != FACET {
        ink = image_color(at);
    }
    return select(for_target(at.color * ink), ink, SRGB_TARGET && at.kind == LAYER);
}
