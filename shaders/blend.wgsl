// Turns a premultiplied gamma-space colour into what the host's pass must blend.

override SRGB_TARGET: bool;

struct Surface {
    backdrop: vec4<f32>,
    target_px: vec2<f32>,
    px_per_point: f32,
}
@group(0) @binding(0) var<uniform> surface: Surface;

fn linear(gamma: vec3<f32>) -> vec3<f32> {
    return select(pow((gamma + 0.055) / 1.055, vec3(2.4)), gamma / 12.92, gamma <= vec3(0.04045));
}

// An sRGB target blends in linear light, where faint ink comes out far too strong. This picks the
// linear colour and alpha that give the gamma-space result over the backdrop, and come close over
// anything else.
fn for_target(ink: vec4<f32>) -> vec4<f32> {
    if !SRGB_TARGET {
        return ink;
    }
    let clear = saturate(1.0 - ink.a);
    let backdrop = linear(surface.backdrop.rgb);
    let wanted = linear(ink.rgb + clear * surface.backdrop.rgb);
    let slope = dot(linear(ink.rgb + clear) - linear(ink.rgb), vec3(1.0 / 3.0));
    // The target cannot take a negative colour, which caps how much may pass.
    let caps = select(vec3(1.0), wanted / max(backdrop, vec3(1e-6)), backdrop > vec3(1e-6));
    let passed = min(slope, min(caps.r, min(caps.g, caps.b)));
    return vec4(wanted - passed * backdrop, 1.0 - passed);
}
