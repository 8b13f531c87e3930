// `Blending` in style.rs.
const OVER = 0u;
const COVERAGE = 1u;
const LIGHT = 2u;

// Floats are finest near zero, and each blend rounds. So while balls are laid over each other, a
// 16-bit layer holds colours less this grey, and in place of alpha the light that still passes.
override WRITTEN_GREY: f32 = 0.0;

fn less_grey(ink: vec4<f32>) -> vec4<f32> {
    return vec4(ink.rgb - WRITTEN_GREY * ink.a, ink.a);
}

