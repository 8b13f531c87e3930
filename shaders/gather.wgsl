// Copies circles from the caller's buffers into a page, and keeps a sample of them for the plan.
// Follows dispatch.wgsl. Values are moved as bits.

// Where a batch's first value lies in a buffer, and how far apart the values are, in words.
struct Field {
    start: u32,
    @size(12) stride: u32,
}

struct Batch {
    position: Field,
    radius: Field,
    color: Field,
    first_in_page: u32,
    first_of_all: u32,
    len: u32,
    // One circle is sampled from each stretch of 2 to this power.
    stretch_bits: u32,
}

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage> given_positions: array<u32>;
@group(0) @binding(2) var<storage> given_radii: array<u32>;
@group(0) @binding(3) var<storage> given_colors: array<u32>;
@group(0) @binding(4) var<storage, read_write> positions: array<vec2<u32>>;
@group(0) @binding(5) var<storage, read_write> appearances: array<vec2<u32>>;
@group(0) @binding(6) var<storage, read_write> sampled: array<vec4<u32>>;

fn word_of(field: Field, nth: u32) -> u32 {
    return field.start + nth * field.stride;
}

@compute @workgroup_size(GROUP_SIZE)
fn gather(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let nth = thread_index(id, groups);
    if nth >= batch.len {
        return;
    }
    let x = word_of(batch.position, nth);
    let position = vec2(given_positions[x], given_positions[x + 1u]);
    let appearance = vec2(given_radii[word_of(batch.radius, nth)], given_colors[word_of(batch.color, nth)]);
    positions[batch.first_in_page + nth] = position;
    appearances[batch.first_in_page + nth] = appearance;

    // An uneven place within each stretch avoids lining up with a lattice's rows.
    let index = batch.first_of_all + nth;
    let stretch = index >> batch.stretch_bits;
    let place = (stretch * 2654435761u) >> 8u;
    if ((index ^ place) & ((1u << batch.stretch_bits) - 1u)) == 0u {
        sampled[stretch] = vec4(position, appearance);
    }
}
