// Finds the balls that show, front to back in rounds. cull.rs gives the method.
// Follows ball.wgsl and page.wgsl.

// A block is 32x32 pixels, so each of its rows is one word of `closed`.
const BLOCK = 32;
// The optical depth at which a pixel closes, as a fixed-point number.
const CLOSING_DEPTH = 0x100000u;
// Threads that share a large ball.
const LARGE_LANES = 512u;

struct Round {
    // Balls first..end of the page.
    first: u32,
    end: u32,
    number: u32,
    // Threads that share an ordinary ball.
    lanes: u32,
}

struct Queue {
    ordinary: atomic<u32>,
    large: atomic<u32>,
}

// Which balls show: a bit each, under two levels of counts that give a ball's rank without a scan.
struct Tally {
    draw: vec4<u32>,
    queues: array<Queue, 256>,
    per_65536: array<atomic<u32>, 256>,
    per_1024: array<atomic<u32>, 16384>,
    shown: array<atomic<u32>>,
}

@group(2) @binding(0) var<storage, read_write> tally: Tally;
@group(2) @binding(1) var<storage, read_write> trims: array<u32>;
// During a round, its survivors in any order, with large ones from the far end. Afterwards, all
// survivors in paint order.
@group(2) @binding(2) var<storage, read_write> survivors: array<u32>;

@group(3) @binding(0) var<uniform> turn: Round;
// For each block, the insets of the box around its open pixels; then a bit for each closed pixel.
@group(3) @binding(1) var<storage, read_write> mask: array<atomic<u32>>;
@group(3) @binding(2) var<storage, read_write> depth: array<atomic<u32>>;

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

fn open_box(block: vec2<i32>) -> Box {
    let whole = Box(block * BLOCK, block * BLOCK + BLOCK);
    return inset(whole, atomicLoad(&mask[block_index(block)]), vec2(1));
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

// The box around the open pixels that a ball touches.
fn showing_part(shape: Shape, whole: Box) -> Box {
    let reach = reach_of(shape);
    let first = whole.first >> vec2(5u);
    let last = (whole.end - 1) >> vec2(5u);
    // Reading every row of a large ball would take one thread too long, so its blocks stand in.
    let by_blocks = any(last - first > vec2(7));
    var part = NOTHING;
    var block = first;
    while block.y <= last.y {
        let box = intersect(open_box(block), whole);
        let nearest = clamp(shape.center, vec2<f32>(box.first) + 0.5, vec2<f32>(box.end) - 0.5);
        let gap = nearest - shape.center;
        if !is_empty(box) && dot(gap, gap) < reach * reach {
            if by_blocks {
                part = Box(min(part.first, box.first), max(part.end, box.end));
            } else {
                for (var y = box.first.y; y < box.end.y; y++) {
                    let open = ~atomicLoad(&mask[row_index(block.x, y)]);
                    part = include_row(part, open & span_bits(chord(shape.center, reach, y), block.x), block.x, y);
                }
            }
        }
        block = select(vec2(block.x + 1, block.y), vec2(first.x, block.y + 1), block.x == last.x);
    }
    return intersect(part, whole);
}

@compute @workgroup_size(GROUP_SIZE)
fn test(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let ball = turn.first + thread_index(id, groups);
    if ball >= turn.end {
        return;
    }
    let shape = shape_at(ball, 1.0);
    let whole = footprint(shape);
    if is_empty(whole) {
        return;
    }
    let part = showing_part(shape, whole);
    if is_empty(part) {
        return;
    }
    let step = trim_step(whole);
    trims[ball] = pack_insets((part.first - whole.first) / step, (whole.end - part.end) / step);
    atomicOr(&tally.shown[ball >> 5u], 1u << (ball & 31u));
    atomicAdd(&tally.per_1024[ball >> 10u], 1u);
    atomicAdd(&tally.per_65536[ball >> 16u], 1u);

    let size = part.end - part.first;
    if u32(size.x * size.y) <= 2048u * turn.lanes {
        survivors[atomicAdd(&tally.queues[turn.number].ordinary, 1u)] = ball;
    } else {
        survivors[arrayLength(&survivors) - 1u - atomicAdd(&tally.queues[turn.number].large, 1u)] = ball;
    }
}

// One thread's share of a survivor: every `stride`th row of `box`.
struct Rows {
    shape: Shape,
    box: Box,
    stride: i32,
}

fn ordinary_jobs() -> u32 {
    return atomicLoad(&tally.queues[turn.number].ordinary) * turn.lanes;
}

fn job_count() -> u32 {
    // Leaving out large balls past this many is safe: it can only keep more.
    return ordinary_jobs() + min(atomicLoad(&tally.queues[turn.number].large), 4096u) * LARGE_LANES;
}

fn rows_of(job: u32, ordinary: u32) -> Rows {
    let large = job >= ordinary;
    let lanes = select(turn.lanes, LARGE_LANES, large);
    let nth = select(job, job - ordinary, large);
    let slot = nth >> firstTrailingBit(lanes);
    let ball = survivors[select(slot, arrayLength(&survivors) - 1u - slot, large)];
    let shape = shape_at(ball, color_at(ball).a);
    var box = trimmed(footprint(shape), trims[ball]);
    box.first.y += i32(nth & (lanes - 1u));
    return Rows(shape, box, i32(lanes));
}

// Closes the pixels that survivors' opaque bodies cover whole, a word at a time.
@compute @workgroup_size(GROUP_SIZE)
fn close_bodies(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let ordinary = ordinary_jobs();
    let jobs = job_count();
    for (var job = id.x; job < jobs; job += groups.x * GROUP_SIZE) {
        let rows = rows_of(job, ordinary);
        let solid = select(0.0, rows.shape.body_edge - 1.0, rows.shape.body_alpha > 1.0 - OPAQUE_BELOW);
        for (var y = rows.box.first.y; y < rows.box.end.y; y += rows.stride) {
            let span = chord(rows.shape.center, solid, y);
            let end = min(span.y, rows.box.end.x);
            for (var word = max(span.x, rows.box.first.x) >> 5u; word * BLOCK < end; word++) {
                atomicOr(&mask[row_index(word, y)], span_bits(span, word));
            }
        }
    }
}

// Adds survivors' glow, edges and translucent bodies to the depth of each pixel still open.
@compute @workgroup_size(GROUP_SIZE)
fn deepen(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let ordinary = ordinary_jobs();
    let jobs = job_count();
    for (var job = id.x; job < jobs; job += groups.x * GROUP_SIZE) {
        let rows = rows_of(job, ordinary);
        for (var y = rows.box.first.y; y < rows.box.end.y; y += rows.stride) {
            let span = chord(rows.shape.center, reach_of(rows.shape), y);
            let end = min(span.y, rows.box.end.x);
            for (var word = max(span.x, rows.box.first.x) >> 5u; word * BLOCK < end; word++) {
                deepen_row(rows.shape, span_bits(span, word), word, y);
            }
        }
    }
}

fn deepen_row(shape: Shape, touched: u32, word: i32, y: i32) {
    let row = row_index(word, y);
    var closing = 0u;
    for (var bits = touched & ~atomicLoad(&mask[row]); bits != 0u; bits &= bits - 1u) {
        let bit = firstTrailingBit(bits);
        let x = word * BLOCK + i32(bit);
        let share = ink(shape, distance(vec2(f32(x), f32(y)) + 0.5, shape.center));
        // The first terms of -ln(1 - opacity): never too much, so no pixel closes early.
        let opacity = share.x + share.y;
        let added = opacity * (1.0 + opacity * (0.5 + opacity * (1.0 / 3.0 + opacity * 0.25)));
        let units = u32(added * (f32(CLOSING_DEPTH) / -log(OPAQUE_BELOW)));
        let total = atomicAdd(&depth[y * i32(scene.target_px.x) + x], units) + units;
        closing |= u32(total >= CLOSING_DEPTH) << bit;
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
        tally.draw = vec4(4u, shown_in_first_65536s(256u), 0u, 0u);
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
