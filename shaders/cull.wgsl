// Finds the balls that show, front to back in rounds. cull.rs gives the method.
// Follows ball.wgsl, page.wgsl and dispatch.wgsl.
//
// Inner loops test their condition at the end and tolerate an empty range. Software drivers run
// the whole body once more after a test at the top has failed.

// A block is 32x32 pixels, so each of its rows is one word of `closed`.
const BLOCK = 32;
// The optical depth at which a pixel closes, as a fixed-point number.
const CLOSING_DEPTH = 0x100000u;
// Threads that share a large ball.
const LARGE_LANES = 512u;
// A ball is large if it shows more pixels than this for each thread of an ordinary one.
const PIXELS_A_LANE = 2048u;
// Leaving out a round's large balls past this many is safe: it can only keep more.
const MOST_LARGE_BALLS = 4096u;
const MOST_ROUNDS = 1024u;
const MOST_GROUPS = 65535u;

struct Round {
    // Balls first..end of the page.
    first: u32,
    end: u32,
    number: u32,
    // Threads that share an ordinary ball.
    lanes: u32,
    page: u32,
}

// Which balls show: a bit each, under two levels of counts that give a ball's rank without a scan.
struct Tally {
    draw: vec4<u32>,
    // Groups for a thread a survivor, in `SPREAD` rows.
    dispatch: vec4<u32>,
    // For each round, its ordinary and its large candidates.
    queues: array<atomic<u32>, 2 * MOST_ROUNDS>,
    per_65536: array<atomic<u32>, 256>,
    per_1024: array<atomic<u32>, 16384>,
    shown: array<atomic<u32>>,
}

struct Sizes {
    // For each round, the groups that `test` needs, then those that the row kernels need.
    dispatches: array<vec4<u32>, 2 * MOST_ROUNDS>,
    // For each page, its survivors. On GL, copying them from the tally would use up the one barrier
    // that its indirect draw needs.
    survivor_counts: array<u32>,
}

@group(2) @binding(0) var<storage, read_write> tally: Tally;
// The box around the open pixels that each candidate touches. It is stored, because `footprint`
// may round differently in each pipeline.
@group(2) @binding(1) var<storage, read_write> showing: array<vec2<u32>>;
// During a round, its candidates in any order, with large ones from the far end. Afterwards, all
// survivors in paint order.
@group(2) @binding(2) var<storage, read_write> survivors: array<u32>;

@group(3) @binding(0) var<uniform> turn: Round;
// For each block, the insets of the box around its open pixels; then a bit for each closed pixel.
@group(3) @binding(1) var<storage, read_write> mask: array<atomic<u32>>;
@group(3) @binding(2) var<storage, read_write> depth: array<atomic<u32>>;
// Takes the place of `depth` in `size_dispatches` and `list`.
@group(3) @binding(2) var<storage, read_write> sizes: Sizes;

fn block_grid() -> vec2<i32> {
    return (vec2<i32>(scene.target_px) + BLOCK - 1) >> vec2(5u);
}

fn block_index(block: vec2<i32>) -> i32 {
    return block.y * block_grid().x + block.x;
}

// The word for row `y` in column `word` of blocks. A block's rows are adjacent in memory.
fn row_index(word: i32, y: i32) -> i32 {
    let grid = block_grid();
    return grid.x * grid.y + block_index(vec2(word, y >> 5u)) * BLOCK + (y & 31);
}

// How far each side of a block moves inward, a byte a side.
fn pack_insets(low: vec2<i32>, high: vec2<i32>) -> u32 {
    return u32(low.x | (low.y << 8u) | (high.x << 16u) | (high.y << 24u));
}

fn open_box(block: vec2<i32>) -> Box {
    let packed = atomicLoad(&mask[block_index(block)]);
    let insets = vec4<i32>((vec4(packed) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u));
    return Box(block * BLOCK + insets.xy, block * BLOCK + BLOCK - insets.zw);
}

fn intersect(a: Box, b: Box) -> Box {
    return Box(max(a.first, b.first), min(a.end, b.end));
}

fn bits_below(count: i32) -> u32 {
    return select((1u << u32(max(count, 0))) - 1u, 0xffffffffu, count >= 32);
}

// The bits of columns span.x..span.y that lie in `word`.
fn span_bits(span: vec2<i32>, word: i32) -> u32 {
    return bits_below(span.y - word * BLOCK) & ~bits_below(span.x - word * BLOCK);
}

// The columns of row `y` whose centres lie within `radius` of `center`.
fn chord(center: vec2<f32>, radius: f32, y: i32) -> vec2<i32> {
    let rise = abs(f32(y) + 0.5 - center.y);
    let half = sqrt(max((radius - rise) * (radius + rise), 0.0));
    let span = vec2(ceil(center.x - half - 0.5), floor(center.x + half + 0.5));
    return select(vec2(0), vec2<i32>(clamp(span, vec2(0.0), scene.target_px.xx)), rise < radius);
}

// Grows `box` around the set bits of one row.
fn include_row(box: Box, bits: u32, word: i32, y: i32) -> Box {
    let first = vec2(word * BLOCK + i32(firstTrailingBit(bits)), y);
    let end = vec2(word * BLOCK + i32(firstLeadingBit(bits)), y) + 1;
    return Box(select(box.first, min(box.first, first), bits != 0u), select(box.end, max(box.end, end), bits != 0u));
}

const NOTHING = Box(vec2(0x7fffffff), vec2(0));

// Keeps as candidates the balls that reach into some block's open box.
@compute @workgroup_size(GROUP_SIZE)
fn sift(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let ball = turn.first + thread_index(id, groups);
    let shape = shape_at(min(ball, turn.end - 1u), 1.0);
    let whole = footprint(shape);
    if ball >= turn.end || is_empty(whole) {
        return;
    }
    let reach = reach_of(shape);
    let first = whole.first >> vec2(5u);
    let last = (whole.end - 1) >> vec2(5u);
    var part = NOTHING;
    var block = first;
    loop {
        let box = intersect(open_box(block), whole);
        let gap = min(max(shape.center, vec2<f32>(box.first) + 0.5), vec2<f32>(box.end) - 0.5) - shape.center;
        let touches = !is_empty(box) && dot(gap, gap) < reach * reach;
        part = Box(select(part.first, min(part.first, box.first), touches), select(part.end, max(part.end, box.end), touches));
        continuing {
            block = select(vec2(block.x + 1, block.y), vec2(first.x, block.y + 1), block.x == last.x);
            break if block.y > last.y;
        }
    }
    if is_empty(part) {
        return;
    }
    showing[ball] = pack_box(part);
    let size = part.end - part.first;
    let large = u32(size.x * size.y) > PIXELS_A_LANE * turn.lanes;
    let slot = atomicAdd(&tally.queues[2u * turn.number + u32(large)], 1u);
    survivors[select(slot, arrayLength(&survivors) - 1u - slot, large)] = ball;
}

fn ordinary_count() -> u32 {
    return atomicLoad(&tally.queues[2u * turn.number]);
}

fn large_count() -> u32 {
    return atomicLoad(&tally.queues[2u * turn.number + 1u]);
}

fn row_jobs() -> u32 {
    return ordinary_count() * turn.lanes + min(large_count(), MOST_LARGE_BALLS) * LARGE_LANES;
}

@compute @workgroup_size(1)
fn size_dispatches() {
    let groups = (vec2(ordinary_count() + large_count(), row_jobs()) + GROUP_SIZE - 1u) / GROUP_SIZE;
    let rows = (groups + MOST_GROUPS - 1u) / MOST_GROUPS;
    let width = min(groups, vec2(MOST_GROUPS));
    sizes.dispatches[2u * turn.number] = vec4(width.x, rows.x, 1u, 0u);
    sizes.dispatches[2u * turn.number + 1u] = vec4(width.y, rows.y, 1u, 0u);
}

// A thread's number in those dispatches. They have a second row only at full width, so this needs
// no `num_workgroups`, which DX12 may report as zero in an indirect dispatch.
fn sized_index(id: vec3<u32>) -> u32 {
    return id.y * MOST_GROUPS * GROUP_SIZE + id.x;
}

// The box around the open pixels within `box` that a ball touches.
fn showing_part(shape: Shape, box: Box) -> Box {
    let words = vec2(box.first.x, box.end.x - 1) >> vec2(5u);
    var part = NOTHING;
    var at = vec2(words.x, box.first.y);
    loop {
        let touched = span_bits(chord(shape.center, reach_of(shape), at.y), at.x);
        part = include_row(part, touched & ~atomicLoad(&mask[row_index(at.x, at.y)]), at.x, at.y);
        continuing {
            at = select(vec2(at.x + 1, at.y), vec2(words.x, at.y + 1), at.x == words.y);
            break if at.y >= box.end.y;
        }
    }
    return intersect(part, box);
}

// Checks each candidate against the pixels themselves, and records those that show.
@compute @workgroup_size(GROUP_SIZE)
fn test(@builtin(global_invocation_id) id: vec3<u32>) {
    let nth = sized_index(id);
    let ordinary = ordinary_count();
    if nth >= ordinary + large_count() {
        return;
    }
    let large = nth >= ordinary;
    let ball = survivors[select(nth, arrayLength(&survivors) - 1u - (nth - ordinary), large)];
    // Every row of a large ball would take one thread too long, and at first all pixels are open.
    if !large && turn.number > 0u {
        let part = showing_part(shape_at(ball, 1.0), unpack_box(showing[ball]));
        showing[ball] = select(pack_box(part), vec2(0u), is_empty(part));
        if is_empty(part) {
            return;
        }
    }
    atomicOr(&tally.shown[ball >> 5u], 1u << (ball & 31u));
    atomicAdd(&tally.per_1024[ball >> 10u], 1u);
    atomicAdd(&tally.per_65536[ball >> 16u], 1u);
}

// One thread's share of a candidate: every `stride`th row of `box`.
struct Rows {
    shape: Shape,
    box: Box,
    stride: i32,
}

fn rows_of(job: u32) -> Rows {
    let ordinary = ordinary_count() * turn.lanes;
    let large = job >= ordinary;
    let lanes = select(turn.lanes, LARGE_LANES, large);
    let nth = select(job, job - ordinary, large);
    let slot = nth >> firstTrailingBit(lanes);
    let ball = survivors[select(slot, arrayLength(&survivors) - 1u - slot, large)];
    let shape = shape_at(ball, color_at(ball).a);
    var box = unpack_box(showing[ball]);
    box.first.y += i32(nth & (lanes - 1u));
    return Rows(shape, box, i32(lanes));
}

// The word after `at` in a thread's rows.
fn next_word(rows: Rows, at: vec2<i32>) -> vec2<i32> {
    return select(vec2(at.x + 1, at.y), vec2(rows.box.first.x >> 5u, at.y + rows.stride), (at.x + 1) * BLOCK >= rows.box.end.x);
}

// Closes the pixels that survivors' opaque bodies cover whole, a word at a time.
@compute @workgroup_size(GROUP_SIZE)
fn close_bodies(@builtin(global_invocation_id) id: vec3<u32>) {
    let job = sized_index(id);
    if job >= row_jobs() {
        return;
    }
    let rows = rows_of(job);
    if is_empty(rows.box) || rows.shape.body_alpha <= 1.0 - OPAQUE_BELOW {
        return;
    }
    var at = vec2(rows.box.first.x >> 5u, rows.box.first.y);
    loop {
        let covered = span_bits(chord(rows.shape.center, rows.shape.body_edge - 1.0, at.y), at.x);
        if covered != 0u {
            atomicOr(&mask[row_index(at.x, at.y)], covered);
        }
        continuing {
            at = next_word(rows, at);
            break if at.y >= rows.box.end.y;
        }
    }
}

// Adds survivors' glow, edges and translucent bodies to the depth of each pixel still open.
@compute @workgroup_size(GROUP_SIZE)
fn deepen(@builtin(global_invocation_id) id: vec3<u32>) {
    let job = sized_index(id);
    if job >= row_jobs() {
        return;
    }
    let rows = rows_of(job);
    if is_empty(rows.box) {
        return;
    }
    var at = vec2(rows.box.first.x >> 5u, rows.box.first.y);
    loop {
        deepen_row(rows.shape, span_bits(chord(rows.shape.center, reach_of(rows.shape), at.y), at.x), at.x, at.y);
        continuing {
            at = next_word(rows, at);
            break if at.y >= rows.box.end.y;
        }
    }
}

fn deepen_row(shape: Shape, touched: u32, word: i32, y: i32) {
    let row = row_index(word, y);
    var bits = touched & ~atomicLoad(&mask[row]);
    if bits == 0u {
        return;
    }
    var closing = 0u;
    loop {
        let bit = firstTrailingBit(bits);
        let x = word * BLOCK + i32(bit);
        let share = ink(shape, distance(vec2(f32(x), f32(y)) + 0.5, shape.center));
        // The first terms of -ln(1 - opacity): never too much, so no pixel closes early.
        let opacity = share.x + share.y;
        let added = opacity * (1.0 + opacity * (0.5 + opacity * (1.0 / 3.0 + opacity * 0.25)));
        let units = u32(i32(added * (f32(CLOSING_DEPTH) / -log(OPAQUE_BELOW))));
        let total = atomicAdd(&depth[y * i32(scene.target_px.x) + x], units) + units;
        closing |= u32(total >= CLOSING_DEPTH) << bit;
        continuing {
            bits &= bits - 1u;
            break if bits == 0u;
        }
    }
    if closing != 0u {
        atomicOr(&mask[row], closing);
    }
}

// Shrinks each block's box around the pixels that are still open.
@compute @workgroup_size(GROUP_SIZE)
fn shrink_blocks(@builtin(global_invocation_id) id: vec3<u32>) {
    let grid = block_grid();
    let block = vec2(i32(id.x) % grid.x, i32(id.x) / grid.x);
    if block.y >= grid.y {
        return;
    }
    let before = intersect(open_box(block), Box(vec2(0), vec2<i32>(scene.target_px)));
    let columns = span_bits(vec2(before.first.x, before.end.x), block.x);
    var open = NOTHING;
    for (var y = before.first.y; y < before.end.y; y++) {
        open = include_row(open, columns & ~atomicLoad(&mask[row_index(block.x, y)]), block.x, y);
    }
    let corner = block * BLOCK;
    let low = min(open.first - corner, vec2(BLOCK));
    atomicStore(&mask[block_index(block)], pack_insets(low, min(corner + BLOCK - open.end, vec2(BLOCK))));
}

// Lists the survivors in paint order, 32 balls a thread.
@compute @workgroup_size(GROUP_SIZE)
fn list(@builtin(global_invocation_id) id: vec3<u32>) {
    let word = id.x;
    if word >= arrayLength(&tally.shown) {
        return;
    }
    var bits = atomicLoad(&tally.shown[word]);
    if word == 0u {
        let total = shown_in_first_65536s(256u);
        tally.draw = vec4(4u, total, 0u, 0u);
        tally.dispatch = spread_dispatch(total);
        sizes.survivor_counts[turn.page] = total;
    }
    if bits == 0u {
        return;
    }
    var rank = shown_in_first_65536s(word >> 11u);
    for (var i = (word >> 11u) << 6u; i < (word >> 5u); i++) {
        rank += atomicLoad(&tally.per_1024[i]);
    }
    for (var i = word & ~31u; i < word; i++) {
        rank += countOneBits(atomicLoad(&tally.shown[i]));
    }
    for (; bits != 0u; bits &= bits - 1u) {
        survivors[rank] = word * 32u + firstTrailingBit(bits);
        rank++;
    }
}

fn shown_in_first_65536s(count: u32) -> u32 {
    var sum = 0u;
    for (var i = 0u; i < count; i++) {
        sum += atomicLoad(&tally.per_65536[i]);
    }
    return sum;
}
