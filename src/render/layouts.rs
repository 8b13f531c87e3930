//! Checks that each record shared with a shader has the layout that the shader gives it.

use super::layer::{self, SurfaceUniform};
use super::source::Appearance;
use super::style::SceneUniform;
use super::{cull, gather, plan, tiles};
use std::mem::offset_of;
use wgpu::naga::{self, TypeInner};

fn members(source: &str, name: &str) -> Vec<(String, usize)> {
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let (_, found) =
        module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).expect(name);
    let TypeInner::Struct { members, .. } = &found.inner else { panic!("{name} is no struct") };
    members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize)).collect()
}

macro_rules! offsets {
    ($record:ty: $($field:ident),+) => {
        [$((stringify!($field).to_owned(), offset_of!($record, $field))),+]
    };
}

#[test]
fn uniforms_match_their_shaders() {
    let scene = offsets!(SceneUniform: target_px, eye, px_per_unit, eye_px, outline_color, px_per_radius,
        min_radius_px, plain_below_px, detail_per_px, glow_px, glow_alpha, outline_px, blending,
        progress, longest_step);
    assert_eq!(members(cull::SOURCE, "Scene"), scene);
    assert_eq!(
        members(layer::SOURCE, "Surface"),
        offsets!(SurfaceUniform: backdrop, target_px, px_per_point)
    );
    assert_eq!(
        members(cull::SOURCE, "Round"),
        offsets!(cull::Round: first, end, number, lanes, page)
    );
    assert_eq!(size_of::<cull::Round>(), 256);
    let batch = offsets!(gather::Batch: position, radius, color, first_in_page, first_of_all, len,
        stretch_bits);
    assert_eq!(members(gather::SOURCE, "Batch"), batch);
    assert_eq!(members(cull::SOURCE, "Appearance"), offsets!(Appearance: radius, color));
}

#[test]
fn storage_buffers_have_the_heads_that_are_allocated() {
    let tally = members(cull::SOURCE, "Tally");
    assert_eq!(tally[0], ("draw".into(), 0));
    assert_eq!(tally[1], ("dispatch".into(), cull::TALLY_DISPATCH as usize));
    assert_eq!(tally[3].1 - tally[2].1, 8 * plan::MOST_ROUNDS);
    assert_eq!(tally[5], ("shown".into(), cull::TALLY_HEAD));
    assert_eq!(members(cull::SOURCE, "Sizes")[1].1, cull::SURVIVOR_COUNTS);
    assert_eq!(members(tiles::SOURCE, "Bins")[1].1, tiles::BINS_KEPT);
    assert_eq!(members(tiles::SOURCE, "Bins")[5], ("tiles".into(), tiles::BINS_HEAD));
    assert_eq!(members(tiles::SOURCE, "Tile")[2], ("busy".into(), tiles::TILE_BYTES - 4));
    let orders = offsets!(tiles::Orders: paint, draw_survivors, draw_batch, draw_rest);
    assert_eq!(members(tiles::SOURCE, "Orders"), orders);
}
