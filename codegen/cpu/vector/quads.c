/* Groups of four words, such as float4s. Each lane's group is one 128-bit access, wherever it lies, and four
 * such are transposed by shuffles that stay within 128 bits, which every vector unit does quickly.
 *
 * Precondition of load-quads: the load is not volatile, each lane has a multiple of four scalars of four
 * bytes, and the gang has at least four lanes. The caller gives every lane, idle or not, an address that can
 * be read.
 *
 * Precondition of store-quads: the same, and every lane is active.
 */
#include "codegen/cpu/vector/emitter.h"

enum { QUAD = 4, QUAD_BYTES = 16 };

bool moves_quads(const Emitter *emitter, const GangAccess *access)
{
    return access->count % QUAD == 0 && access->type->size * QUAD == QUAD_BYTES &&
           emitter->gang.lanes >= QUAD && !access->is_volatile;
}

/* The same shuffle of each quad. In `pattern`, 4 to 7 name the second vector's words. */
static LLVMValueRef shuffle_quads(Code *code, LLVMValueRef first, LLVMValueRef second, const int64_t *pattern)
{
    unsigned lanes = code_lanes(code, first);
    int64_t sources[WIDEST_GANG];
    for (unsigned lane = 0; lane < lanes; lane++)
        sources[lane] =
            lane - lane % QUAD + pattern[lane % QUAD] % QUAD + pattern[lane % QUAD] / QUAD * lanes;
    return put_shuffle_of_two(code, first, second, sources, lanes);
}

static void transpose(Code *code, const LLVMValueRef *rows, LLVMValueRef *columns)
{
    static const int64_t words[2][QUAD] = {{0, 4, 1, 5}, {2, 6, 3, 7}},
                         pairs[2][QUAD] = {{0, 1, 4, 5}, {2, 3, 6, 7}};
    for (unsigned half = 0; half < 2; half++) {
        LLVMValueRef upper = shuffle_quads(code, rows[0], rows[1], words[half]);
        LLVMValueRef lower = shuffle_quads(code, rows[2], rows[3], words[half]);
        for (unsigned pair = 0; pair < 2; pair++)
            columns[2 * half + pair] = shuffle_quads(code, upper, lower, pairs[pair]);
    }
}

void load_quads(Emitter *emitter, const GangAccess *access, const LLVMValueRef *addresses,
                LLVMValueRef *components)
{
    Code *code = emitter->code;
    count_rewrite(emitter->program, REWRITE_LOAD_QUADS);
    LLVMTypeRef type = code_vector(code, code_type(code, access->type), QUAD);
    for (unsigned group = 0; group < access->count / QUAD; group++) {
        LLVMValueRef rows[QUAD], quads[WIDEST_GANG / QUAD];
        for (unsigned row = 0; row < QUAD; row++) {
            for (unsigned lane = row; lane < emitter->gang.lanes; lane += QUAD)
                quads[lane / QUAD] =
                    put_load(code, type, put_pointer(code, addresses[lane], group * QUAD_BYTES));
            rows[row] = put_concatenation(code, quads, emitter->gang.lanes / QUAD);
        }
        transpose(code, rows, components + group * QUAD);
    }
}

void store_quads(Emitter *emitter, const GangAccess *access, const LLVMValueRef *addresses,
                 const LLVMValueRef *components)
{
    Code *code = emitter->code;
    count_rewrite(emitter->program, REWRITE_STORE_QUADS);
    LLVMValueRef rows[MAXIMUM_LANES];
    for (unsigned first = 0; first < access->count; first += QUAD)
        transpose(code, components + first, rows + first);
    for (unsigned lane = 0; lane < emitter->gang.lanes; lane++)
        for (unsigned group = 0; group < access->count / QUAD; group++)
            put_store(code, put_slice(code, rows[group * QUAD + lane % QUAD], lane - lane % QUAD, QUAD),
                      put_pointer(code, addresses[lane], group * QUAD_BYTES));
}
