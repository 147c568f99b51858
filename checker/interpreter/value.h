/* What an expression gives for all the threads of a block at once.
 *
 * A scalar or a pointer is a column with one word for each thread, and a vector is one column for each lane.
 * A word holds an integer extended by its own sign, or the bits of a floating number. A value that is known
 * to be the same everywhere is computed once, as thread 0's.
 *
 * Arrays and structs are *packed*: each thread has the bytes that memory would hold, then as many flags,
 * which are set for bytes that were never written. A vector is packed while it is only being copied.
 */
#ifndef KCC_CHECKER_INTERPRETER_VALUE_H
#define KCC_CHECKER_INTERPRETER_VALUE_H

#include "ir/ir.h"

#include <string.h>

typedef uint64_t Word;

/* A set of threads, as linear indices in ascending order. */
typedef struct {
    const uint16_t *ids;
    uint32_t count;
} Threads;

#define FOR_THREADS(thread, threads)                                                                     \
    for (uint32_t next_ = 0, thread; next_ < (threads).count && ((thread) = (threads).ids[next_], true); \
         next_++)

#define FOR_LANES(lane, lanes)                                                                     \
    for (uint32_t left_ = (lanes), lane; left_ && ((lane) = (uint32_t)__builtin_ctz(left_), true); \
         left_ &= left_ - 1)

#define UNIFORM 0U
#define VARYING UINT32_MAX

typedef struct {
    Word *words;
    uint32_t spread; /* UNIFORM or VARYING: a mask for thread indices */
    bool is_packed;
} Value;

static inline Word value_at(Value value, uint32_t thread)
{
    return value.words[thread & value.spread];
}
static inline unsigned char *value_bytes(Value value, uint64_t size, uint32_t thread)
{
    return (unsigned char *)value.words + (thread & value.spread) * size * 2;
}
static inline Value value_for_all(Word *room, Word word)
{
    room[0] = word;
    return (Value){room, UNIFORM, false};
}
/* The threads that must compute a value with this spread. */
static inline Threads threads_computing(Threads threads, uint32_t spread)
{
    static const uint16_t first = 0;
    return spread == UNIFORM ? (Threads){&first, 1} : threads;
}

static inline float word_float(Word word)
{
    return (union {
               uint32_t bits;
               float real;
           }){.bits = (uint32_t)word}
        .real;
}
static inline Word float_word(float real)
{
    return (union {
               float real;
               uint32_t bits;
           }){.real = real}
        .bits;
}
static inline double word_double(Word word)
{
    return (Scalar){.bits = word}.real;
}
static inline Word double_word(double real)
{
    return (Scalar){.real = real}.bits;
}

/* The masks with which word_wrap() truncates a word to a type's width, and then extends it by the type's
 * sign. */
typedef struct {
    Word mask, sign;
} Width;

static inline Width width_of(const Type *type)
{
    Word top = (Word)1 << (type->size * 8 - 1);
    return (Width){type->kind == TYPE_BOOL ? 1 : top | (top - 1), type_is_signed(type) ? top : 0};
}
static inline Word word_wrap(Word word, Width width)
{
    return ((word & width.mask) ^ width.sign) - width.sign;
}

/* Copies of a fixed size compile to one move; memcpy with a variable size would be a call. */
static inline Word word_read(const unsigned char *bytes, uint64_t size)
{
    Word word = 0;
    if (size == 4)
        memcpy(&word, bytes, 4);
    else if (size == 8)
        memcpy(&word, bytes, 8);
    else if (size == 2)
        memcpy(&word, bytes, 2);
    else
        word = *bytes;
    return word;
}
static inline void word_write(unsigned char *bytes, uint64_t size, Word word)
{
    if (size == 4)
        memcpy(bytes, &word, 4);
    else if (size == 8)
        memcpy(bytes, &word, 8);
    else if (size == 2)
        memcpy(bytes, &word, 2);
    else
        *bytes = (unsigned char)word;
}

/* A stack allocator for temporary values and thread lists. To free everything taken since some point, restore
 * the value that `used` had then. */
typedef struct {
    void *memory;
    uint64_t size;
} ScratchSlot;

typedef struct {
    Context *context;
    uint32_t thread_count;
    LIST_OF(ScratchSlot) slots;
    size_t used;
} Scratch;

void *scratch_grow(Scratch *scratch, uint64_t size);

static inline void *scratch_take(Scratch *scratch, uint64_t bytes_per_thread)
{
    uint64_t size = bytes_per_thread * scratch->thread_count;
    if (scratch->used == scratch->slots.count || scratch->slots.items[scratch->used].size < size)
        return scratch_grow(scratch, size);
    return scratch->slots.items[scratch->used++].memory;
}
/* Takes room for one value of the type, packed or not. */
static inline Word *scratch_take_value(Scratch *scratch, const Type *type)
{
    return scratch_take(scratch, type_lane_count(type) * sizeof(Word) + type->size * 2);
}
static inline Value value_lane(const Scratch *scratch, Value vector, unsigned lane)
{
    return (Value){vector.words + (size_t)lane * scratch->thread_count, vector.spread, false};
}

/* The threads for which a bool is `wanted`, listed in scratch if they are only some of them. */
Threads threads_where(Scratch *scratch, Threads threads, Value condition, bool wanted);
/* The lowest thread that is not among them. */
static inline uint32_t threads_first_absent(Threads threads)
{
    uint32_t absent = 0;
    while (absent < threads.count && threads.ids[absent] == absent)
        absent++;
    return absent;
}
/* Zeroes a varying value that is packed or has one lane. */
void value_clear(const Type *type, Value value, Threads threads);
/* These write the given threads' part of `target`, which is varying unless `source` is uniform too. */
void value_copy(const Scratch *scratch, const Type *type, Value source, Value target, Threads threads);
/* Stores `source` at `offset` within `target`, a packed value of `whole` bytes. */
void value_pack(const Scratch *scratch, const Type *type, Value source, Value target, uint64_t whole,
                uint64_t offset, Threads threads);
Value value_unpack(const Scratch *scratch, const Type *type, Value packed, Word *room, Threads threads);

#endif
