// How compute shaders number their threads.

const GROUP_SIZE = 64u;
const SPREAD = 16u;

// Large dispatches are folded into rows, as one dimension holds only 65,535 groups.
fn thread_index(id: vec3<u32>, groups: vec3<u32>) -> u32 {
    return id.y * groups.x * GROUP_SIZE + id.x;
}

// The groups for at least `threads` threads, in `SPREAD` rows.
fn spread_dispatch(threads: u32) -> vec4<u32> {
    return vec4((threads + SPREAD * GROUP_SIZE - 1u) / (SPREAD * GROUP_SIZE), SPREAD, 1u, 0u);
}
