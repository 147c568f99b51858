/* Objects, the pointers into them, and checked loads and stores.
 *
 * A pointer is one word: the number of a region, then an offset from the start of that region's object. So it
 * keeps its bounds through arithmetic, casts and memory, and can never reach a neighbouring array.
 */
#ifndef KCC_CHECKER_INTERPRETER_MEMORY_H
#define KCC_CHECKER_INTERPRETER_MEMORY_H

#include "checker/interpreter/machine.h"
#include "ir/query.h"

/* The top bits stay clear, as on real machines: a packed pointer is shifted into them
 * (passes/spaces/mixed.c). */
enum { POINTER_OFFSET_BITS = 41, POINTER_REGION_BITS = 20 };
/* Numbers up to this name no region. They cover the null pointer and every real address, which has 48 bits.
 */
enum { POINTER_ADDRESS_REGIONS = 1 << (48 - POINTER_OFFSET_BITS) };
#define POINTER_BIAS ((int64_t)1 << (POINTER_OFFSET_BITS - 1))
/* The address of a place whose fault has been reported. It is neither real nor in a region. */
#define POINTER_REPORTED (((Word)POINTER_ADDRESS_REGIONS << POINTER_OFFSET_BITS) + POINTER_BIAS)

static inline int64_t pointer_offset(Word pointer)
{
    return (int64_t)(pointer & (2 * POINTER_BIAS - 1)) - POINTER_BIAS;
}
/* A move that is too far to represent ends far outside the same region. */
static inline Word pointer_move(Word pointer, Word bytes)
{
    Word moved = pointer + bytes;
    return (moved ^ pointer) >> POINTER_OFFSET_BITS ? pointer | (2 * POINTER_BIAS - 1) : moved;
}
/* Its object is NULL for a pointer to nothing. */
static inline const Region *pointer_region(const Machine *machine, Word pointer)
{
    Word number = (pointer >> POINTER_OFFSET_BITS) - machine->first_region;
    return &machine->regions.items[number < machine->regions.count ? number : 0];
}

/* The number that a kernel sees for a pointer: equal for equal addresses, and aligned as they are. */
Word pointer_to_number(const Machine *machine, Word pointer);
Word pointer_from_number(const Machine *machine, Word number);
/* Confines a pointer to the array of type `array` that it points at. */
Word pointer_narrow(Machine *machine, Word pointer, const Type *array);

/* Numbers the regions from a base that differs from launch to launch, so that a pointer which an earlier
 * launch left in a buffer, into its shared or private memory, leads nowhere. */
void memory_start(Machine *machine);
/* Returns the pointer to the first byte of the region's object. */
Word memory_add_region(Machine *machine, Region region);
/* Whether a region may still be spent on narrowing a pointer. */
bool memory_has_spare_regions(const Machine *machine);
/* The type of the buffer that a pointer of this type leads into. */
const Type *buffer_type(Context *context, const Type *pointer);
bool points_to_const(const Type *type);
/* Completes an object from its variable, type, space and size, and perhaps its origin and bytes. */
Object *memory_add_object(Machine *machine, Object description);

typedef struct {
    AccessKind kind;
    const Expression *expression; /* where it is written in the source */
    const Type *type;
    Value addresses;
    uint32_t packing; /* as place_packing() gives it */
} Access;

/* What the addresses must be a multiple of. */
static inline uint32_t access_align(const Access *access)
{
    return packing_within(access->packing, access->type->align);
}

/* Those threads of an access whose addresses are in bounds of one object. */
typedef struct {
    const Access *access;
    Object *object;
    Threads threads;
    Value addresses;
    Word base;          /* the address of the object's first byte */
    Word address_bits;  /* the union of the addresses' bits */
    const bool *is_new; /* by thread, for a write: whether it changed the memory */
    /* Only a worker's accesses to buffers have these; see claims.h and parallel.h. */
    Value places;
    bool is_deferred;
} Batch;

static inline uint64_t batch_offset(const Batch *batch, uint32_t thread)
{
    return value_at(batch->addresses, thread) - batch->base;
}

/* A faulty access is reported and left out; a load then gives zero. Arrays, structs and vectors are packed.
 * A load that `is_copy` may take in unwritten bytes, as long as they are not all that it takes. */
Value memory_load(Machine *machine, const Access *access, bool is_copy, Word *room, Threads threads);
void memory_store(Machine *machine, const Access *access, Value value, Threads threads);
/* One step of memcpy(). Unwritten bytes are no fault where the source or the target has padding. */
void memory_copy(Machine *machine, const Access *from, const Access *to, Threads threads);
/* Carries out `access->expression`, an atomic builtin, one thread after another. */
Value memory_update(Machine *machine, const Access *access, Value first, Value second, Threads threads);

typedef struct {
    Builtin builtin;
    bool is_real_sum;
    uint64_t size;
    Width width;
} AtomicUpdate;

AtomicUpdate memory_describe_update(const Expression *call);
/* For one place that is known to be sound. Returns what it held. */
Word memory_update_place(const AtomicUpdate *update, unsigned char *place, Word first, Word second);

#endif
