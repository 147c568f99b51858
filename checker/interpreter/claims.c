/* The lines lie in an array, with a hash table of their numbers that is at most a quarter full. */
#include "checker/interpreter/claims.h"

#include "checker/interpreter/parallel.h"

enum { FIRST_CAPACITY = 64, BUCKETS_PER_LINE = 4 };

typedef struct {
    const unsigned char *start;
    uint32_t bucket;
    LineClaim claim;
} ClaimedLine;

typedef struct Claims {
    Ledger *ledger;
    ClaimedLine *lines;
    uint32_t count, capacity, most_lines;
    uint32_t *buckets; /* a line's number plus 1, or 0 */
    Word *places;      /* by thread */
} Claims;

/* ---- The table ---- */

static inline uint32_t find_bucket(const Claims *claims, const unsigned char *start)
{
    const uint32_t mask = claims->capacity * BUCKETS_PER_LINE - 1;
    const uint64_t hash = (uintptr_t)start / LINE_BYTES * 0x9e3779b97f4a7c15U;
    uint32_t bucket = (uint32_t)(hash >> __builtin_clzll(mask));
    while (claims->buckets[bucket] && claims->lines[claims->buckets[bucket] - 1].start != start)
        bucket = (bucket + 1) & mask;
    return bucket;
}

static void file_line(Claims *claims, uint32_t number)
{
    ClaimedLine *line = &claims->lines[number];
    line->bucket = find_bucket(claims, line->start);
    claims->buckets[line->bucket] = number + 1;
}

static void set_capacity(Context *context, Claims *claims, uint32_t capacity)
{
    ClaimedLine *lines = NEW_ARRAY(context, ClaimedLine, capacity);
    claims->buckets = NEW_ARRAY(context, uint32_t, (size_t)capacity *BUCKETS_PER_LINE);
    if (claims->count)
        memcpy(lines, claims->lines, claims->count * sizeof *lines);
    claims->lines = lines;
    claims->capacity = capacity;
    for (uint32_t number = 0; number < claims->count; number++)
        file_line(claims, number);
}

void claims_start(Machine *machine, Ledger *ledger, uint32_t most_lines)
{
    Claims *claims = NEW(machine->context, Claims);
    *claims = (Claims){.ledger = ledger,
                       .most_lines = most_lines,
                       .places = NEW_ARRAY(machine->context, Word, machine->everyone.count)};
    set_capacity(machine->context, claims, FIRST_CAPACITY);
    machine->claims = claims;
}

/* `offset` is that of the line in the object's range. */
__attribute__((noinline)) static uint32_t add_line(Machine *machine, Object *object, uint64_t offset)
{
    Claims *claims = machine->claims;
    if (claims->count == claims->most_lines && machine->worker)
        worker_give_up(machine);
    else if (claims->count == claims->most_lines)
        claims_enter(machine);
    if (claims->count == claims->capacity)
        set_capacity(machine->context, claims, 2 * claims->capacity);
    if (!object->ledger_range)
        object->ledger_range = ledger_range(claims->ledger, machine, object);
    claims->lines[claims->count] =
        (ClaimedLine){.start = object->bytes - object->shadow_offset + offset,
                      .claim = ledger_line(machine->context, object->ledger_range, offset)};
    file_line(claims, claims->count);
    return claims->count++;
}

bool claims_enter(Machine *machine)
{
    Claims *claims = machine->claims;
    bool is_alone = true;
    for (uint32_t number = 0; number < claims->count; number++) {
        is_alone &= ledger_enter(&claims->lines[number].claim);
        claims->buckets[claims->lines[number].bucket] = 0;
    }
    claims->count = 0;
    return is_alone;
}

bool claims_are_allowed(const Machine *machine)
{
    for (uint32_t number = 0; number < machine->claims->count; number++)
        if (!ledger_allows(&machine->claims->lines[number].claim))
            return false;
    return true;
}

uint64_t claims_extent(const Machine *machine)
{
    return (uint64_t)machine->claims->capacity * LINE_BYTES;
}

/* ---- Batches ---- */

static inline void claim_bytes(Machine *machine, const Batch *batch, LineClaim *claim, uint64_t bytes)
{
    const AccessKind kind = batch->access->kind;
    if (!machine->worker) {
        claim->touched[kind] |= bytes;
        return;
    }
    /* These bytes do not yet hold what the block's atomics have made of them. */
    if (!batch->is_deferred && claim->deferred & bytes)
        worker_give_up(machine);
    if (kind != ACCESS_READ) {
        if (!claim->is_saved)
            ledger_save(machine->context, claim);
        *(batch->is_deferred ? &claim->deferred : &claim->exclusive) |= bytes;
    }
    claim->touched[kind] |= bytes;
}

uint64_t claims_piece_size(const Batch *batch)
{
    const uint64_t bits =
        batch->address_bits | batch->object->shadow_offset | batch->access->type->size | LINE_BYTES;
    return bits & -bits;
}

Value claims_places(Machine *machine, const Batch *batch, uint64_t start)
{
    Claims *claims = machine->claims;
    Object *object = batch->object;
    const Threads threads = threads_computing(batch->threads, batch->addresses.spread);
    const Word *addresses = batch->addresses.words, base = batch->base - object->shadow_offset - start;
    const uint64_t piece = UINT64_MAX >> (LINE_BYTES - claims_piece_size(batch));
    Word *places = claims->places;
    for (uint32_t next = 0; next < threads.count;) {
        const uint64_t line = (addresses[threads.ids[next]] - base) / LINE_BYTES * LINE_BYTES;
        const uint32_t known =
            claims->buckets[find_bucket(claims, object->bytes - object->shadow_offset + line)];
        const Word number = known ? known - 1 : add_line(machine, object, line);
        uint64_t bytes = 0;
        for (; next < threads.count; next++) {
            const uint64_t byte = addresses[threads.ids[next]] - base - line;
            if (byte >= LINE_BYTES)
                break;
            bytes |= piece << byte;
            places[threads.ids[next]] = number * LINE_BYTES + byte;
        }
        claim_bytes(machine, batch, &claims->lines[number].claim, bytes);
    }
    return (Value){places, batch->addresses.spread, false};
}

void claims_note(Machine *machine, Batch *batch)
{
    const Object *object = batch->object;
    if (object->space == SPACE_PRIVATE || object->space == SPACE_SHARED)
        return;
    const bool is_read_only =
        !object->shadow && (machine->options->sanitize || object->space == SPACE_CONSTANT);
    if (machine->worker) {
        worker_admit(machine, batch, is_read_only);
        if (is_read_only && !machine->options->touch)
            return;
    }
    for (uint64_t start = 0; start < batch->access->type->size; start += claims_piece_size(batch))
        batch->places = claims_places(machine, batch, start);
}
