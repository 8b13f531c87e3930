// Paints balls without quads, one thread for each 4x4 tile. tiles.rs gives the method.
// Follows ball.wgsl, page.wgsl and dispatch.wgsl. Loops test at the end for the reason that
// cull.wgsl gives.

const TILE = 4;
// A longer list or a larger ball would keep one thread busy for too long. Mesa's software driver
// ends a thread's loops after 65,535 turns in all, and sorting this many takes up to 57,000.
const LONGEST_SORTED_LIST = 3072u;
// Sums need no order, and take at most two turns a ball.
const LONGEST_SUMMED_LIST = 30000u;
const MOST_TILES_A_BALL = 4096;
const SHORT_LIST = 20u;
// `MOST_QUADS_A_DRAW` in quads.rs.
const MOST_QUADS_A_DRAW = 65536u;

struct Tile {
    start: u32,
    // Where its list ends so far. Until `reserve`, how long it will be.
    end: atomic<u32>,
    // Not about this tile: these words list the tiles that have balls, as x | y << 16. Those with
    // long lists come from the far end, so that threads side by side have like work.
    busy: u32,
}

struct Bins {
    // The one word that is not cleared between pages.
    any_page_overflowed: u32,
    // Set once the lists have their places.
    filling: u32,
    used: atomic<u32>,
    overflowed: atomic<u32>,
    // The number of busy tiles with short lists, and with long ones.
    busy: array<atomic<u32>, 2>,
    tiles: array<Tile>,
}

// Indirect arguments. After an overflow only the draws do anything, and otherwise only `paint`.
struct Orders {
    paint: vec4<u32>,
    // All survivors; or, if nothing was culled, each full batch of balls, and then the rest.
    draw_survivors: vec4<u32>,
    draw_batch: vec4<u32>,
    draw_rest: vec4<u32>,
}

// In x, whether only the survivors of culling are painted.
@group(2) @binding(0) var<uniform> culled: vec4<u32>;
@group(2) @binding(1) var<storage, read_write> bins: Bins;
@group(2) @binding(2) var<storage, read_write> lists: array<u32>;
// Takes the place of `lists` in `decide`.
@group(2) @binding(2) var<storage, read_write> orders: Orders;
@group(2) @binding(3) var layer: texture_storage_2d<rgba16float, write>;

@group(3) @binding(0) var<storage> survivor_draw: vec4<u32>;
@group(3) @binding(1) var<storage> showing: array<vec2<u32>>;
@group(3) @binding(2) var<storage> survivors: array<u32>;

fn tile_grid() -> vec2<i32> {
    return (vec2<i32>(scene.target_px) + TILE - 1) >> vec2(2u);
}

fn ball_count() -> u32 {
    return select(page_len.x, survivor_draw.y, culled.x != 0u);
}

// Software drivers give each core one run of groups, and heavy work gathers at the ends of a list.
// So consecutive groups go to different rows of the dispatch.
fn spread_index(id: vec3<u32>) -> u32 {
    return (id.x / GROUP_SIZE * SPREAD + id.y) * GROUP_SIZE + id.x % GROUP_SIZE;
}

fn nth_ball(id: vec3<u32>, groups: vec3<u32>) -> u32 {
    return select(thread_index(id, groups), spread_index(id), culled.x != 0u);
}

struct Entry {
    ball: u32,
    tiles: Box,
}

fn entry_at(nth: u32) -> Entry {
    var ball = nth;
    var box: Box;
    if culled.x != 0u {
        ball = survivors[nth];
        box = unpack_box(showing[ball]);
    } else {
        box = footprint(shape_at(ball, 1.0));
    }
    let first = box.first >> vec2(2u);
    return Entry(ball, Box(first, select((box.end + TILE - 1) >> vec2(2u), first, is_empty(box))));
}

fn next_tile(tile: vec2<i32>, tiles: Box) -> vec2<i32> {
    return select(vec2(tile.x + 1, tile.y), vec2(tiles.first.x, tile.y + 1), tile.x + 1 == tiles.end.x);
}

fn index_of(tile: vec2<i32>) -> i32 {
    return tile.y * tile_grid().x + tile.x;
}

// Runs twice: to count each tile's balls, and then to list them. Two pipelines might round a
// footprint differently, and overrun a list.
@compute @workgroup_size(GROUP_SIZE)
fn bin(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let nth = nth_ball(id, groups);
    let filling = bins.filling != 0u;
    if nth >= ball_count() || (filling && atomicLoad(&bins.overflowed) != 0u) {
        return;
    }
    let entry = entry_at(nth);
    let size = entry.tiles.end - entry.tiles.first;
    if size.x * size.y > MOST_TILES_A_BALL {
        atomicStore(&bins.overflowed, 1u);
        return;
    }
    if is_empty(entry.tiles) {
        return;
    }
    var tile = entry.tiles.first;
    loop {
        let slot = atomicAdd(&bins.tiles[index_of(tile)].end, 1u);
        if filling {
            lists[slot] = entry.ball;
        }
        continuing {
            tile = next_tile(tile, entry.tiles);
            break if tile.y >= entry.tiles.end.y;
        }
    }
}

@compute @workgroup_size(8, 8)
fn reserve(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = vec2<i32>(id.xy);
    if any(tile >= tile_grid()) {
        return;
    }
    let length = atomicLoad(&bins.tiles[index_of(tile)].end);
    if length == 0u {
        return;
    }
    let start = atomicAdd(&bins.used, length);
    bins.tiles[index_of(tile)].start = start;
    atomicStore(&bins.tiles[index_of(tile)].end, start);
    let longest = select(LONGEST_SUMMED_LIST, LONGEST_SORTED_LIST, scene.blending == OVER);
    if length > longest || start + length > arrayLength(&lists) {
        atomicStore(&bins.overflowed, 1u);
    }
    let long = length > SHORT_LIST;
    let slot = atomicAdd(&bins.busy[u32(long)], 1u);
    bins.tiles[select(slot, arrayLength(&bins.tiles) - 1u - slot, long)].busy = id.x | (id.y << 16u);
}

fn busy_count() -> u32 {
    return atomicLoad(&bins.busy[0]) + atomicLoad(&bins.busy[1]);
}

@compute @workgroup_size(1)
fn decide() {
    let quads = atomicLoad(&bins.overflowed);
    orders = Orders(
        spread_dispatch((1u - quads) * busy_count()),
        vec4(4u, quads * ball_count(), 0u, 0u),
        vec4(4u, quads * MOST_QUADS_A_DRAW, 0u, 0u),
        vec4(4u, quads * (ball_count() % MOST_QUADS_A_DRAW), 0u, 0u),
    );
    bins.any_page_overflowed |= quads;
    bins.filling = 1u;
}

// Puts `ball` into the hole at `node` of the max-heap lists[start..start + length], which must not
// be empty.
fn sift_down(start: u32, length: u32, node: u32, ball: u32) {
    var hole = node;
    // Variables, set in the body: naga may evaluate a `let` again in `continuing`, after the store.
    var sinks = true;
    loop {
        let child = 2u * hole + 1u;
        let left = lists[start + min(child, length - 1u)];
        let right = lists[start + min(child + 1u, length - 1u)];
        sinks = child < length && ball < max(left, right);
        lists[start + hole] = select(ball, max(left, right), sinks);
        hole = child + u32(right > left);
        continuing {
            break if !sinks;
        }
    }
}

// 1 if balls hide those behind them, and 0 if they add up.
fn hiding() -> f32 {
    return f32(scene.blending == OVER);
}

// A row is four premultiplied pixels. Adds a ball under them, given the offset to the first.
fn under(row: mat4x4<f32>, shape: Shape, color: vec3<f32>, offset: vec2<f32>) -> mat4x4<f32> {
    let across = offset.x + vec4(0.0, 1.0, 2.0, 3.0);
    let distances = sqrt(across * across + offset.y * offset.y);
    return row + mat4x4(
        shade(shape, color, distances.x) * (1.0 - hiding() * row[0].a),
        shade(shape, color, distances.y) * (1.0 - hiding() * row[1].a),
        shade(shape, color, distances.z) * (1.0 - hiding() * row[2].a),
        shade(shape, color, distances.w) * (1.0 - hiding() * row[3].a),
    );
}

fn least_alpha(row: mat4x4<f32>) -> f32 {
    return min(min(row[0].a, row[1].a), min(row[2].a, row[3].a));
}

// The layer is rounded up to whole tiles, so every store lands inside it.
fn store(row: mat4x4<f32>, first: vec2<i32>) {
    textureStore(layer, first, row[0]);
    textureStore(layer, first + vec2(1, 0), row[1]);
    textureStore(layer, first + vec2(2, 0), row[2]);
    textureStore(layer, first + vec2(3, 0), row[3]);
}

@compute @workgroup_size(GROUP_SIZE)
fn paint(@builtin(global_invocation_id) id: vec3<u32>) {
    let nth = spread_index(id);
    if nth >= busy_count() {
        return;
    }
    let short = atomicLoad(&bins.busy[0]);
    let place = bins.tiles[select(nth, arrayLength(&bins.tiles) - 1u - (nth - short), nth >= short)].busy;
    let tile = vec2<i32>(vec2(place & 0xffffu, place >> 16u));
    let start = bins.tiles[index_of(tile)].start;
    var length = atomicLoad(&bins.tiles[index_of(tile)].end) - start;
    let sorts = scene.blending == OVER;
    for (var node = select(0u, length / 2u, sorts); node > 0u; node--) {
        sift_down(start, length, node - 1u, lists[start + node - 1u]);
    }

    // Four variables, not an array: indexing in a loop would push them out of registers.
    var row0 = mat4x4<f32>();
    var row1 = mat4x4<f32>();
    var row2 = mat4x4<f32>();
    var row3 = mat4x4<f32>();
    let corner = tile * TILE;
    loop {
        let ball = lists[start + select(length - 1u, 0u, sorts)];
        let color = color_at(ball);
        let shape = shape_at(ball, color.a);
        let offset = vec2<f32>(corner) + 0.5 - shape.center;
        row0 = under(row0, shape, color.rgb, offset);
        row1 = under(row1, shape, color.rgb, offset + vec2(0.0, 1.0));
        row2 = under(row2, shape, color.rgb, offset + vec2(0.0, 2.0));
        row3 = under(row3, shape, color.rgb, offset + vec2(0.0, 3.0));
        let least = min(min(least_alpha(row0), least_alpha(row1)), min(least_alpha(row2), least_alpha(row3)));
        length = select(length - 1u, 0u, hiding() * least > 1.0 - OPAQUE_BELOW);
        if sorts && length > 0u {
            sift_down(start, length, 0u, lists[start + length]);
        }
        continuing {
            break if length == 0u;
        }
    }
    store(row0, corner);
    store(row1, corner + vec2(0, 1));
    store(row2, corner + vec2(0, 2));
    store(row3, corner + vec2(0, 3));
}
