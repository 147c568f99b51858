/* Loads and stores whose addresses are linear.
 *
 * The low bits of the lane number pick out a *chunk* of lanes whose scalars lie in one small window of
 * memory: a row of a tile, a broadcast, float4s, every other element. A chunk is one access of its window and
 * a shuffle. The high bits give each chunk's address. Here and in scatter.c and quads.c, only an access of a
 * buffer counts as volatile, since no other core sees shared or private memory.
 *
 * Precondition of load-window: the load is not volatile, its address is linear, and the steps within a chunk
 * are small constants that are whole numbers of scalars. The window reaches from the first scalar that the
 * chunk needs to the last, so it stays in the buffer if every lane is active.
 *
 * Precondition of store-window: the same, and the window is dense: each of its scalars belongs to just one
 * lane.
 *
 * Precondition of masked-window: either the window is dense and is accessed under the mask, or all lanes of
 * the chunk load from one address, and a chunk with no active lane loads from the scratch area instead.
 *
 * Precondition of guarded-window: the address's guard holds at run time. A gang that fails it gathers or
 * scatters.
 *
 * Precondition of use-margin: the memory is shared or private, some lane is active, and constant steps keep
 * every lane within MARGIN bytes of that one. No other core touches such memory, so idle lanes are read, and
 * are written back unchanged.
 *
 * Precondition of prefetch: none for the address, since a prefetch never faults. The access must be of a
 * buffer, because a cell has no node with an estimated stride.
 *
 * Precondition of bypass-cache: every lane is active, the windows are dense, and at run time each starts a
 * cache line. The function ends with a store fence, so that other cores see these stores once the launch is
 * over.
 */
#include "codegen/cpu/vector/emitter.h"

enum { PREFETCH_DISTANCE = 256 };
enum { SPARSEST_WINDOW = 4, MOST_SINGLE_LANES = 16, LARGEST_WINDOW = WIDEST_GANG * MAXIMUM_LANES };

typedef struct {
    unsigned bits, lanes;
    int64_t first;                  /* the window's start, in scalars from lane 0's address */
    unsigned extent;                /* in scalars */
    int64_t positions[WIDEST_GANG]; /* each lane's position in the window */
    bool is_dense;                  /* every scalar of the window belongs to just one lane */
    bool is_masked;                 /* idle lanes must not be touched */
} LaneChunk;

GangAccess describe_access(Emitter *emitter, const SsaNode *node, const Type *type, unsigned count)
{
    bool is_owned = node->space == SPACE_SHARED || node->space == SPACE_PRIVATE;
    return (GangAccess){node,     gang_operand(emitter, node, 0), type, count,
                        is_owned, node->is_volatile && !is_owned};
}

/* Returns false if the steps of these bits are not constant, or spread the lanes too thinly. */
static bool measure_chunk(const Emitter *emitter, const GangAccess *access, unsigned bits, LaneChunk *chunk)
{
    *chunk = (LaneChunk){.bits = bits, .lanes = 1U << bits, .extent = access->count};
    int64_t size = (int64_t)access->type->size, steps[MOST_GANG_BITS];
    int64_t most =
        (int64_t)chunk->lanes * (access->count > SPARSEST_WINDOW ? access->count : SPARSEST_WINDOW);
    for (unsigned bit = 0; bit < bits; bit++) {
        if (!linear_step(emitter, &access->address, bit, &steps[bit]) || steps[bit] % size ||
            steps[bit] / size > most || steps[bit] / size < -most)
            return false;
        steps[bit] /= size;
        chunk->first += steps[bit] < 0 ? steps[bit] : 0;
        chunk->extent += (unsigned)(steps[bit] < 0 ? -steps[bit] : steps[bit]);
    }
    if (chunk->extent > most)
        return false;
    bool is_taken[LARGEST_WINDOW] = {0};
    chunk->is_dense = chunk->extent == chunk->lanes * access->count;
    for (unsigned lane = 0; lane < chunk->lanes; lane++) {
        int64_t position = -chunk->first;
        for (unsigned bit = 0; bit < bits; bit++)
            position += lane >> bit & 1 ? steps[bit] : 0;
        chunk->positions[lane] = position;
        chunk->is_dense &= !is_taken[position] && position % access->count == 0;
        is_taken[position] = true;
    }
    return true;
}

static LaneChunk widest_chunk(const Emitter *emitter, const GangAccess *access)
{
    LaneChunk chunk;
    for (unsigned bits = emitter->gang.plan.bits; !measure_chunk(emitter, access, bits, &chunk);)
        bits--;
    return chunk;
}

/* Whether all lanes are within MARGIN bytes of each other, so that an idle lane's address is readable too. */
static bool stays_in_margin(const Emitter *emitter, const GangAccess *access)
{
    int64_t reach = (int64_t)(access->count * access->type->size), step;
    for (unsigned bit = 0; bit < MOST_GANG_BITS; bit++) {
        if (!linear_step(emitter, &access->address, bit, &step) || step > MARGIN || step < -MARGIN)
            return false;
        reach += step < 0 ? -step : step;
    }
    return access->is_owned && reach <= MARGIN;
}

static bool can_access(const Emitter *emitter, const GangAccess *access, const LaneChunk *chunk,
                       bool is_store)
{
    bool is_broadcast = chunk->extent == access->count;
    if (!chunk->is_masked)
        return chunk->is_dense || !is_store;
    return chunk->bits && ((chunk->is_dense && processor_can_mask(emitter->processor, access->type->size)) ||
                           (is_broadcast && !is_store));
}

static void count_chunks(const Emitter *emitter, const GangAccess *access, const LaneChunk *chunk,
                         bool is_store)
{
    count_rewrite(emitter->program, is_store ? REWRITE_STORE_WINDOW : REWRITE_LOAD_WINDOW);
    if (emitter->gang.mask)
        count_rewrite(emitter->program, chunk->is_masked ? REWRITE_MASKED_WINDOW : REWRITE_USE_MARGIN);
    if (access->address.guard)
        count_rewrite(emitter->program, REWRITE_GUARDED_WINDOW);
}

/* Prefers plain chunks, which are one run of memory or one address, and then the widest window that fits one
 * register. */
static bool plan_chunks(const Emitter *emitter, const GangAccess *access, bool is_store, LaneChunk *chunk)
{
    if (!value_is_linear(&access->address) || access->is_volatile)
        return false;
    bool is_masked = emitter->gang.mask && !stays_in_margin(emitter, access);
    unsigned gang_bits = emitter->gang.plan.bits, register_lanes = emitter->processor->registers.lanes;
    for (int is_plain = 1; is_plain >= 0; is_plain--) {
        for (unsigned bits = gang_bits + 1; bits-- > 0;) {
            if (!measure_chunk(emitter, access, bits, chunk))
                continue;
            chunk->is_masked = is_masked;
            bool fits = chunk->lanes <= register_lanes;
            bool is_wanted =
                is_plain
                    ? (bits >= 2 || bits == gang_bits) && (chunk->extent == access->count ||
                                                           (chunk->is_dense && (fits || access->count == 1)))
                    : fits && (emitter->gang.lanes >> bits <= MOST_SINGLE_LANES || access->count > 1);
            /* Without a general shuffle of two registers, float4s are best moved one by one. */
            if (moves_quads(emitter, access) && !(is_store ? emitter->gang.mask != NULL : is_masked) &&
                chunk->extent > access->count && emitter->processor->level < KCC_CPU_AVX512)
                continue;
            if (is_wanted && can_access(emitter, access, chunk, is_store)) {
                count_chunks(emitter, access, chunk, is_store);
                return true;
            }
        }
    }
    return false;
}

static LLVMValueRef window_address(Emitter *emitter, const GangAccess *access, const LaneChunk *chunk,
                                   unsigned lane)
{
    LLVMValueRef address = access->address.base;
    uint64_t offset = (uint64_t)access->address.bias + (uint64_t)chunk->first * access->type->size;
    for (unsigned bit = MOST_GANG_BITS; bit-- > chunk->bits;) {
        int64_t step;
        if (lane >> bit & 1 && linear_step(emitter, &access->address, bit, &step))
            offset += (uint64_t)step;
        else if (lane >> bit & 1)
            address = put_binary(emitter->code, LLVMAdd, address, access->address.steps[bit]);
    }
    return put_pointer(emitter->code, address, (int64_t)offset);
}

/* For a dense window: which lane's mask, or which lane of which component, goes with each of its scalars. */
static LLVMValueRef arrange(Emitter *emitter, const GangAccess *access, const LaneChunk *chunk,
                            LLVMValueRef vector, unsigned first_lane, unsigned component_distance)
{
    int64_t sources[LARGEST_WINDOW];
    for (unsigned lane = 0; lane < chunk->lanes; lane++)
        for (unsigned component = 0; component < access->count; component++)
            sources[chunk->positions[lane] + component] = first_lane + lane + component * component_distance;
    return put_shuffle(emitter->code, vector, sources, chunk->extent);
}

static LLVMValueRef window_mask(Emitter *emitter, const GangAccess *access, const LaneChunk *chunk,
                                unsigned lane)
{
    return mask_bits(emitter, arrange(emitter, access, chunk, emitter->gang.mask, lane, 0));
}

/* A tile touches one line in each of many rows, which is more streams than the processor follows by itself.
 * So each access also asks for what a block a little further along will want. */
static void prefetch_ahead(Emitter *emitter, const GangAccess *access)
{
    Code *code = emitter->code;
    if (!emitter->gang.plan.prefetches || access->is_owned || (emitter->gang.mask && emitter->copies))
        return;
    int32_t stride = node_operand(access->node, 0)->strides[ACROSS_BLOCKS];
    const LaneChunk run = widest_chunk(emitter, access);
    if (stride <= 0 || stride > PREFETCH_DISTANCE || !run.bits || !run.is_dense)
        return;
    count_rewrite(emitter->program, REWRITE_PREFETCH);
    enum { FOR_READING = 0, INTO_FIRST_LEVEL = 3, OF_DATA = 1 };
    LLVMValueRef operands[] = {NULL, code_integer(code, code->i32, FOR_READING),
                               code_integer(code, code->i32, INTO_FIRST_LEVEL),
                               code_integer(code, code->i32, OF_DATA)};
    for (unsigned lane = 0; lane < emitter->gang.lanes; lane += run.lanes) {
        for (uint64_t offset = 0; offset < run.extent * access->type->size; offset += CACHE_LINE) {
            operands[0] = put_pointer(code, window_address(emitter, access, &run, lane),
                                      (int64_t)offset + PREFETCH_DISTANCE);
            put_intrinsic(code, "llvm.prefetch", operands, COUNT_OF(operands));
        }
    }
}

/* ---- Loads ---- */

/* A window is read in pieces of a power of two, the last of which overlaps the one before. */
static unsigned piece_size(const Emitter *emitter, const GangAccess *access, const LaneChunk *chunk)
{
    unsigned piece = 1U << (31 - __builtin_clz(chunk->extent));
    unsigned most = emitter->processor->registers.lanes * 4 / (unsigned)access->type->size;
    return chunk->is_masked && chunk->is_dense      ? chunk->extent
           : piece == chunk->extent || piece < most ? piece
                                                    : most;
}

static LLVMValueRef load_window(Emitter *emitter, const GangAccess *access, const LaneChunk *chunk,
                                unsigned lane)
{
    Code *code = emitter->code;
    unsigned piece = piece_size(emitter, access, chunk), count = 0;
    LLVMTypeRef scalar = code_type(code, access->type), type = code_vector(code, scalar, piece);
    LLVMValueRef address = window_address(emitter, access, chunk, lane), pieces[LARGEST_WINDOW];
    if (chunk->is_masked && chunk->is_dense)
        return put_masked(code, type, address, window_mask(emitter, access, chunk, lane), NULL);
    if (chunk->is_masked && chunk->lanes < emitter->gang.lanes)
        address = put_select(code, mask_any(emitter, put_slice(code, emitter->gang.mask, lane, chunk->lanes)),
                             address, put_pointer(code, emitter->scratch, 0));
    if (chunk->extent == 1)
        return put_splat(code, put_load(code, scalar, address), chunk->lanes);
    for (unsigned start = 0; start < chunk->extent; start += piece) {
        unsigned from = start + piece <= chunk->extent ? start : chunk->extent - piece;
        pieces[count++] =
            put_load(code, type, put_pointer(code, address, (int64_t)(from * access->type->size)));
    }
    return put_concatenation(code, pieces, count);
}

static const LLVMValueRef *lane_addresses(Emitter *emitter, const GangAccess *access, const LaneChunk *chunk)
{
    LLVMValueRef *addresses = NEW_ARRAY(emitter->code->context, LLVMValueRef, emitter->gang.lanes);
    for (unsigned lane = 0; lane < emitter->gang.lanes; lane++)
        addresses[lane] = window_address(emitter, access, chunk, lane);
    return addresses;
}

static void load_chunks(Emitter *emitter, const GangAccess *access, const LaneChunk *chunk,
                        LLVMValueRef *results)
{
    Code *code = emitter->code;
    if (!chunk->bits && moves_quads(emitter, access)) {
        load_quads(emitter, access, lane_addresses(emitter, access, chunk), results);
        return;
    }
    unsigned piece = piece_size(emitter, access, chunk), count = emitter->gang.lanes / chunk->lanes;
    unsigned whole = chunk->extent / piece * piece;
    LLVMValueRef windows[WIDEST_GANG], parts[WIDEST_GANG];
    for (unsigned index = 0; index < count; index++)
        windows[index] = load_window(emitter, access, chunk, index * chunk->lanes);
    for (unsigned component = 0; component < access->count; component++) {
        int64_t sources[WIDEST_GANG];
        for (unsigned lane = 0; lane < chunk->lanes; lane++) {
            int64_t position = chunk->positions[lane] + component;
            sources[lane] = chunk->extent == 1 ? lane
                            : position < whole ? position
                                               : position + whole + piece - chunk->extent;
        }
        for (unsigned index = 0; index < count; index++)
            parts[index] = put_shuffle(code, windows[index], sources, chunk->lanes);
        results[component] = put_concatenation(code, parts, count);
    }
}

static void load_guarded(Emitter *emitter, const GangAccess *access, const LaneChunk *chunk,
                         LLVMValueRef *results)
{
    Code *code = emitter->code;
    LLVMBasicBlockRef linear = code_block(code, "linear"), scattered = code_block(code, "gather");
    LLVMBasicBlockRef join = code_block(code, "loaded");
    put_likely_branch(code, access->address.guard, linear, scattered);
    code_move_to(code, linear);
    load_chunks(emitter, access, chunk, results);
    put_jump(code, join);

    LLVMValueRef gathered[MAXIMUM_LANES];
    code_move_to(code, scattered);
    put_gather(emitter, access, gathered, false);
    scattered = code_here(code);
    put_jump(code, join);
    code_move_to(code, join);
    for (unsigned component = 0; component < access->count; component++) {
        results[component] = put_phi(code, results[component], linear);
        put_incoming(code, results[component], gathered[component], scattered);
    }
}

static LLVMValueRef component_address(Emitter *emitter, const GangAccess *access, unsigned component)
{
    return put_pointer(emitter->code, access->address.base,
                       (int64_t)((uint64_t)access->address.bias + component * access->type->size));
}

void emit_load(Emitter *emitter, const GangAccess *access, GangValue *results)
{
    Code *code = emitter->code;
    LLVMValueRef loaded[MAXIMUM_LANES];
    LaneChunk chunk;
    if (value_is_uniform(&access->address)) {
        for (unsigned component = 0; component < access->count; component++) {
            loaded[component] =
                put_load(code, code_type(code, access->type), component_address(emitter, access, component));
            code->llvm->SetVolatile(loaded[component], access->is_volatile);
        }
    } else if (!plan_chunks(emitter, access, false, &chunk)) {
        warn_of_scatter(emitter, access);
        put_gather(emitter, access, loaded, true);
    } else {
        if (!chunk.bits && !moves_quads(emitter, access))
            warn_of_scatter(emitter, access);
        prefetch_ahead(emitter, access);
        (access->address.guard ? load_guarded : load_chunks)(emitter, access, &chunk, loaded);
    }
    for (unsigned component = 0; component < access->count; component++)
        results[component] = value_from(emitter, access->type, loaded[component]);
}

/* ---- Stores ---- */

static void store_chunks(Emitter *emitter, const GangAccess *access, const LaneChunk *chunk,
                         const GangValue *values)
{
    Code *code = emitter->code;
    LLVMValueRef components[MAXIMUM_LANES];
    for (unsigned component = 0; component < access->count; component++)
        components[component] = vector_of(emitter, &values[component]);
    if (!chunk->bits && moves_quads(emitter, access) && !emitter->gang.mask) {
        store_quads(emitter, access, lane_addresses(emitter, access, chunk), components);
        return;
    }
    LLVMValueRef all = put_concatenation(code, components, access->count);
    for (unsigned lane = 0; lane < emitter->gang.lanes; lane += chunk->lanes) {
        LLVMValueRef address = window_address(emitter, access, chunk, lane);
        LLVMValueRef window = arrange(emitter, access, chunk, all, lane, emitter->gang.lanes);
        LLVMValueRef mask = emitter->gang.mask ? window_mask(emitter, access, chunk, lane) : NULL;
        LLVMTypeRef type = code_type_of(code, window);
        if (!mask)
            put_store(code, window, address);
        else if (chunk->is_masked || emitter->processor->level == KCC_CPU_AVX512)
            put_masked(code, type, address, mask, window);
        else
            put_store(code, put_select(code, mask, window, put_load(code, type, address)), address);
    }
}

/* ---- Stores that bypass the cache ---- */

static bool can_bypass_cache(const Emitter *emitter, const GangAccess *access, const LaneChunk *run)
{
    return IS_X86 && access->node && access->node->output && !emitter->gang.mask && run->is_dense &&
           run->extent * access->type->size % CACHE_LINE == 0;
}

/* Bypassing the cache for part of a line costs far more than an ordinary store, so each window must start on
 * a cache line. */
static LLVMValueRef should_bypass_cache(Emitter *emitter, const GangAccess *access, const LaneChunk *run)
{
    Code *code = emitter->code;
    LLVMValueRef outputs = launch_field(emitter, offsetof(kcc_cpu_launch, uncached_buffers), code->i64);
    LLVMValueRef obstacles = put_with(
        code, LLVMAnd,
        put_with(code, LLVMLShr, put_with(code, LLVMXor, outputs, -1), access->node->output->index), 1);
    for (unsigned lane = 0; lane < emitter->gang.lanes; lane += run->lanes) {
        LLVMValueRef address =
            put_cast(code, LLVMPtrToInt, window_address(emitter, access, run, lane), code->i64);
        obstacles = put_binary(code, LLVMOr, obstacles, address);
    }
    return put_compare_with(code, LLVMIntEQ, put_with(code, LLVMAnd, obstacles, CACHE_LINE - 1), 0);
}

static void store_linear(Emitter *emitter, const GangAccess *access, const LaneChunk *chunk,
                         const GangValue *values)
{
    Code *code = emitter->code;
    const LaneChunk run = widest_chunk(emitter, access);
    LLVMBasicBlockRef stored = NULL;
    if (can_bypass_cache(emitter, access, &run)) {
        count_rewrite(emitter->program, REWRITE_BYPASS_CACHE);
        LLVMBasicBlockRef uncached = code_block(code, "uncached"), cached = code_block(code, "cached");
        stored = code_block(code, "stored");
        put_branch(code, should_bypass_cache(emitter, access, &run), uncached, cached);
        code_move_to(code, uncached);
        LLVMValueRef components[MAXIMUM_LANES];
        for (unsigned component = 0; component < access->count; component++)
            components[component] = vector_of(emitter, &values[component]);
        LLVMValueRef all = put_concatenation(code, components, access->count);
        for (unsigned lane = 0; lane < emitter->gang.lanes; lane += run.lanes)
            put_uncached_store(code, arrange(emitter, access, &run, all, lane, emitter->gang.lanes),
                               window_address(emitter, access, &run, lane), CACHE_LINE);
        emitter->has_bypassed_cache = true;
        put_jump(code, stored);
        code_move_to(code, cached);
    }
    prefetch_ahead(emitter, access);
    store_chunks(emitter, access, chunk, values);
    if (stored) {
        put_jump(code, stored);
        code_move_to(code, stored);
    }
}

void emit_store(Emitter *emitter, const GangAccess *access, const GangValue *values)
{
    Code *code = emitter->code;
    LaneChunk chunk;
    if (value_is_uniform(&access->address)) {
        for (unsigned component = 0; component < access->count; component++)
            code->llvm->SetVolatile(put_store(code, scalar_of(emitter, &values[component]),
                                              component_address(emitter, access, component)),
                                    access->is_volatile);
        return;
    }
    bool is_chunked = plan_chunks(emitter, access, true, &chunk);
    if (!is_chunked || (!chunk.bits && !moves_quads(emitter, access)))
        warn_of_scatter(emitter, access);
    if (!is_chunked) {
        put_scatter(emitter, access, values, true);
    } else if (!access->address.guard) {
        store_linear(emitter, access, &chunk, values);
    } else {
        LLVMBasicBlockRef linear = code_block(code, "linear"), scattered = code_block(code, "scatter");
        LLVMBasicBlockRef join = code_block(code, "stored");
        put_likely_branch(code, access->address.guard, linear, scattered);
        code_move_to(code, linear);
        store_linear(emitter, access, &chunk, values);
        put_jump(code, join);
        code_move_to(code, scattered);
        put_scatter(emitter, access, values, false);
        put_jump(code, join);
        code_move_to(code, join);
    }
}
