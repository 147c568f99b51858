/* What CUDA requires of the arguments of an asynchronous copy. Generated code copies byte by byte if it must,
 * and so works without any of this; NVIDIA's own does not. */
#include "checker/interpreter/copies.h"
#include "checker/interpreter/findings.h"

#include <inttypes.h>

enum { TARGET, SOURCE, SIZE, DETAIL, OPERAND_COUNT };

/* One thread's operands. */
typedef struct {
    Machine *machine;
    Site *site;
    uint32_t thread;
    Word words[OPERAND_COUNT];
} CopyCall;

static Diagnostic *report(const CopyCall *call, DiagnosticKind kind, const char *predicate)
{
    return finding_report(call->machine, kind, call->site, call->thread, predicate);
}

static bool is_first(const CopyCall *call, DiagnosticKind kind)
{
    return claim_line(call->machine, call->site, kind);
}

static const Object *object_at(const CopyCall *call, unsigned side)
{
    return pointer_region(call->machine, call->words[side])->object;
}

static const char *side_name(const CopyCall *call, unsigned side)
{
    Context *context = call->machine->context;
    const Object *object = object_at(call, side);
    return context_format(context, "%s '%s'", side == TARGET ? "to" : "from",
                          element_name(context, object, pointer_offset(call->words[side]), 1));
}

static void check_alignment(const CopyCall *call, unsigned side, Word alignment)
{
    Context *context = call->machine->context;
    const Object *object = object_at(call, side);
    const Word excess = pointer_to_number(call->machine, call->words[side]) % alignment;
    if (!object || !excess || !is_first(call, DIAGNOSTIC_MISALIGNED))
        return;
    Diagnostic *diagnostic =
        report(call, DIAGNOSTIC_MISALIGNED,
               context_format(context, "starts a copy %s, %" PRIu64 " byte%s past a multiple of %" PRIu64,
                              side_name(call, side), excess, excess == 1 ? "" : "s", alignment));
    note_shared_offset(context, diagnostic, object, (uint32_t)alignment);
}

/* A constant table may be a `__device__ const` array, which CUDA keeps in global memory. */
static void check_space(const CopyCall *call, unsigned side)
{
    const Object *object = object_at(call, side);
    if (object && (object->space == SPACE_PRIVATE || (object->space == SPACE_SHARED) != (side == TARGET)) &&
        is_first(call, DIAGNOSTIC_ADDRESS_SPACE))
        report(call, DIAGNOSTIC_ADDRESS_SPACE,
               context_format(call->machine->context,
                              "starts a copy %s, but this call copies only from global to shared memory",
                              side_name(call, side)));
}

static void check_primitive(const CopyCall *call)
{
    Context *context = call->machine->context;
    const Word size = call->words[SIZE], zeros = call->words[DETAIL];
    if (zeros > size) {
        report(
            call, DIAGNOSTIC_OUT_OF_BOUNDS,
            context_format(context, "fills %" PRIu64 " bytes with zeros in a copy of %" PRIu64, zeros, size));
        machine_stop(call->machine);
    }
    const bool is_legal = size == 4 || size == 8 || size == 16;
    if (!is_legal && is_first(call, DIAGNOSTIC_MISALIGNED))
        report(call, DIAGNOSTIC_MISALIGNED,
               context_format(context,
                              "starts a copy of size %" PRIu64 ", but this call copies only 4, 8 or 16 bytes",
                              size));
    /* A copy of nothing but zeros does not touch its source. */
    for (unsigned side = TARGET; side <= (zeros < size ? SOURCE : TARGET); side++) {
        check_space(call, side);
        if (is_legal)
            check_alignment(call, side, size);
    }
}

static void check_aligned_size(const CopyCall *call)
{
    const Word size = call->words[SIZE], alignment = call->words[DETAIL];
    if (size % alignment != 0 && is_first(call, DIAGNOSTIC_MISALIGNED))
        report(call, DIAGNOSTIC_MISALIGNED,
               context_format(call->machine->context,
                              "starts a copy of size %" PRIu64
                              ", which is no multiple of its alignment, %" PRIu64,
                              size, alignment));
    for (unsigned side = TARGET; size > 0 && side <= SOURCE; side++)
        check_alignment(call, side, alignment);
}

/* `present` says which threads are at the call. Each is held against the first of its group, and only that
 * one looks for the others. */
static void check_group(const CopyCall *call, const Value *values, const bool *present)
{
    Machine *machine = call->machine;
    const uint32_t mask = (uint32_t)call->words[DETAIL], warp = call->thread / WARP_SIZE * WARP_SIZE;
    const uint32_t first = mask ? warp + (uint32_t)__builtin_ctz(mask) : 0;
    const uint32_t end =
        mask && warp + WARP_SIZE < machine->everyone.count ? warp + WARP_SIZE : machine->everyone.count;
    for (uint32_t other = first; other < (call->thread == first ? end : first + 1); other++) {
        if (mask && !(mask >> other % WARP_SIZE & 1))
            continue;
        if (!present[other])
            finding_partial_group_copy(machine, call->site->expression, call->thread, other);
        for (unsigned index = 0; index < OPERAND_COUNT; index++)
            if (!copy_arguments_agree(machine, call->site->expression->operands[index], values[index],
                                      call->thread, other))
                finding_unequal_group_copy(machine, call->site->expression,
                                           call->thread > other ? call->thread : other, first);
    }
}

bool copy_arguments_agree(const Machine *machine, const Expression *argument, Value value, uint32_t thread,
                          uint32_t other)
{
    const Word own = value_at(value, thread), others = value_at(value, other);
    return own == others || (argument->type->kind == TYPE_POINTER &&
                             pointer_to_number(machine, own) == pointer_to_number(machine, others));
}

void copy_arguments_check(Machine *machine, const Expression *expression, Threads threads)
{
    Value values[OPERAND_COUNT];
    for (unsigned index = 0; index < OPERAND_COUNT; index++)
        values[index] = machine_evaluate(machine, expression->operands[index], threads);
    bool *present = memset(scratch_take(&machine->scratch, sizeof *present), false, machine->everyone.count);
    FOR_THREADS (thread, threads)
        present[thread] = true;
    CopyCall call = {.machine = machine, .site = machine_site(machine, expression)};
    FOR_THREADS (thread, threads) {
        call.thread = thread;
        for (unsigned index = 0; index < OPERAND_COUNT; index++)
            call.words[index] = value_at(values[index], thread);
        for (unsigned side = TARGET; side <= SOURCE; side++)
            if (expression->operands[side]->type->kind != TYPE_POINTER)
                call.words[side] = pointer_from_number(machine, call.words[side]);
        if (expression->builtin == BUILTIN_COPY_IS_COLLECTIVE)
            check_group(&call, values, present);
        else if (machine->options->sanitize)
            (expression->builtin == BUILTIN_COPY_IS_PRIMITIVE ? check_primitive : check_aligned_size)(&call);
    }
}
