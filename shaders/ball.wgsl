// The look of one ball, in physical pixels. Drawing, culling and tiling all start from this file,
// so they cannot disagree about which pixels a ball touches or how much it hides. look.rs has the
// same formulas for the CPU.

struct Scene {
    target_px: vec2<f32>,
    // pixel = (position - eye) * px_per_unit + eye_px. Subtracting first keeps deep zooms exact.
    eye: vec2<f32>,
    px_per_unit: vec2<f32>,
    eye_px: vec2<f32>,
    outline_color: vec4<f32>,
    px_per_radius: f32,
    min_radius_px: f32,
    // Glow and outline grow from nothing at this radius, by this share for each pixel of radius.
    plain_below_px: f32,
    detail_per_px: f32,
    glow_px: f32,
    glow_alpha: f32,
    outline_px: f32,
    blending: u32,
    // How far balls are from their earlier positions to their latest, and the step that is a jump.
    progress: f32,
    longest_step: f32,
}
@group(0) @binding(0) var<uniform> scene: Scene;

// Each edge is the distance from the centre at which that disc's cover has faded to zero.
struct Shape {
    center: vec2<f32>,
    body_edge: f32,
    glow_edge: f32,
    half_outline: f32,
    body_alpha: f32,
    glow_alpha: f32,
    outline_alpha: f32,
}

// Pixels first..end.
struct Box {
    first: vec2<i32>,
    end: vec2<i32>,
}

// Smaller discs are drawn this large, and fainter: the total ink of this one barely changes as it
// crosses the pixel grid, so it does not twinkle.
const SMALLEST_DISC = 0.8;

// A faded edge adds pi/12 of ink, which only matters under two pixels.
fn ink_gain(radius: f32) -> f32 {
    let drawn = max(radius, SMALLEST_DISC);
    return select(radius * radius / (drawn * drawn + saturate(2.0 - radius) / 12.0), 1.0, radius >= 2.0);
}

fn between(earlier: vec2<f32>, latest: vec2<f32>) -> vec2<f32> {
    let step = latest - earlier;
    // No `&&`: lavapipe compiles a shader anew for each draw if it branches on a uniform.
    let glides = (scene.progress < 1.0) & (dot(step, step) <= scene.longest_step * scene.longest_step);
    return select(latest, earlier + step * scene.progress, glides);
}

fn shape_of(position: vec2<f32>, radius: f32, alpha: f32) -> Shape {
    // Comparing bits, as shaders may assume that no NaN exists. Negative radii fail too.
    let bits = vec3(bitcast<vec2<u32>>(position) & vec2(0x7fffffffu), bitcast<u32>(radius));
    let valid = all(bits < vec3(0x7f800000u));
    let center = (position - scene.eye) * scene.px_per_unit + scene.eye_px;
    let r = select(0.0, max(radius * scene.px_per_radius, scene.min_radius_px), valid);
    let detail = saturate((r - scene.plain_below_px) * scene.detail_per_px);
    let glow_fade = select(1.0, detail, scene.blending == COVERAGE);
    let body = max(r, SMALLEST_DISC);
    let glow = r + scene.glow_px * detail;
    return Shape(
        select(vec2(-1e9), center, r > 0.0),
        body + 0.5,
        max(glow, SMALLEST_DISC) + 0.5,
        0.5 * scene.outline_px * detail,
        alpha * ink_gain(r),
        alpha * ink_gain(glow) * scene.glow_alpha * glow_fade,
        alpha * scene.outline_color.a * r / body,
    );
}

fn reach_of(shape: Shape) -> f32 {
    return max(shape.glow_edge, shape.body_edge + shape.half_outline);
}

// The pixels of the target whose centres may lie within reach.
fn footprint(shape: Shape) -> Box {
    let reach = reach_of(shape);
    let first = clamp(ceil(shape.center - reach - 0.5), vec2(0.0), scene.target_px);
    let end = clamp(floor(shape.center + reach + 0.5), vec2(0.0), scene.target_px);
    return Box(vec2<i32>(first), vec2<i32>(end));
}

// A box in 16 bits a coordinate.
fn pack_box(box: Box) -> vec2<u32> {
    return vec2<u32>(box.first) | (vec2<u32>(box.end) << vec2(16u));
}

fn unpack_box(packed: vec2<u32>) -> Box {
    return Box(vec2<i32>(packed & vec2(0xffffu)), vec2<i32>(packed >> vec2(16u)));
}

fn is_empty(box: Box) -> bool {
    return any(box.end <= box.first);
}

// How much of the ball's colour (x) and of the outline's (y) a pixel takes. They sum to its opacity.
fn ink(shape: Shape, distance: f32) -> vec2<f32> {
    let inside = shape.body_edge - distance;
    let glow = shape.glow_alpha * saturate(shape.glow_edge - distance);
    let body = shape.body_alpha * saturate(inside);
    let ring = saturate(inside + shape.half_outline) - saturate(inside - shape.half_outline);
    let outline = shape.outline_alpha * ring;
    return vec2((body + glow * (1.0 - body)) * (1.0 - outline), outline);
}

// Glow, body and outline as one premultiplied colour.
fn shade(shape: Shape, color: vec3<f32>, distance: f32) -> vec4<f32> {
    let share = ink(shape, distance);
    return vec4(color * share.x + scene.outline_color.rgb * share.y, share.x + share.y);
}

// A pixel that passes less light than this hides what is behind: it is half an 8-bit step.
const OPAQUE_BELOW = 0.002;
