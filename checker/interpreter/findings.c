/* Turns offsets, linear thread indices and chains of calls back into the words of the user's source. */
#include "checker/interpreter/findings.h"

#include "checker/interpreter/waiting.h"
#include "ir/query.h"
#include "support/diagnostics.h"

#include <inttypes.h>

_Static_assert(DIAGNOSTIC_KIND_COUNT <= 64, "a site has one bit for each kind");

static const char *const verbs[ACCESS_KIND_COUNT] = {"reads", "writes", "atomically updates"};

/* ---- Names ---- */

static const char *index_name(Context *context, uint64_t linear, const uint32_t extent[3])
{
    uint32_t x = linear % extent[0], y = linear / extent[0] % extent[1], z = linear / extent[0] / extent[1];
    if (extent[2] > 1)
        return context_format(context, "(%u,%u,%u)", x, y, z);
    return extent[1] > 1 ? context_format(context, "(%u,%u)", x, y) : context_format(context, "%u", x);
}

const char *thread_name(const Machine *machine, uint32_t thread)
{
    return context_format(machine->context, "thread %s",
                          index_name(machine->context, thread, machine->launch->block));
}

const char *block_name(const Machine *machine, uint64_t block)
{
    return context_format(machine->context, "block %s",
                          index_name(machine->context, block, machine->launch->grid));
}

const char *thread_name_in(const Machine *machine, uint64_t block, uint32_t thread)
{
    return context_format(machine->context, "%s of %s", thread_name(machine, thread),
                          block_name(machine, block));
}

static const char *full_thread_name(const Machine *machine, uint32_t thread)
{
    return thread_name_in(machine, machine->block_number, thread);
}

static int64_t floor_quotient(int64_t dividend, int64_t divisor)
{
    return divisor ? dividend / divisor - (dividend % divisor < 0) : 0;
}

static const Field *field_holding(const Type *record, uint64_t offset, uint64_t size)
{
    for (size_t index = 0; index < record->fields.count; index++) {
        const Field *field = &record->fields.items[index];
        if (offset >= field->offset && offset + size <= field->offset + field->type->size)
            return field;
    }
    return NULL;
}

/* Appends the subscripts and members that lead to `size` bytes at `offset`, or to a part of type `wanted`. */
static void append_path(Context *context, Text *text, const Type *type, int64_t offset, uint64_t size,
                        const Type *wanted)
{
    while (type != wanted) {
        const Field *field = type->kind == TYPE_STRUCT ? field_holding(type, offset, size) : NULL;
        if (type->kind == TYPE_ARRAY || (type->kind == TYPE_VECTOR && size < type->size)) {
            int64_t index = floor_quotient(offset, type->element->size);
            if (type->kind == TYPE_VECTOR && type->count <= 4 && index >= 0 && index < 4)
                text_format(context, text, ".%c", "xyzw"[index]);
            else
                text_format(context, text, "[%" PRId64 "]", index);
            offset -= index * (int64_t)type->element->size;
            type = type->element;
        } else if (field && (size < type->size || wanted)) {
            text_format(context, text, ".%s", field->name);
            offset -= field->offset;
            type = field->type;
        } else {
            return;
        }
    }
}

static Text object_name(Context *context, const Object *object)
{
    Text text = {0};
    text_append(context, &text, variable_public_name(context, object->variable));
    return text;
}

const char *element_name(Context *context, const Object *object, int64_t offset, uint64_t size)
{
    Text text = object_name(context, object);
    append_path(context, &text, object->type, offset - object->named_offset, size, NULL);
    return text_string(&text);
}

static const char *array_name(Context *context, const Object *object, int64_t offset, const Type *array)
{
    Text text = object_name(context, object);
    append_path(context, &text, object->type, offset - object->named_offset, array->size, array);
    return text_string(&text);
}

static const char *counted(Context *context, uint64_t count, const char *noun)
{
    return context_format(context, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

/* ---- Saying each thing once ---- */

Name line_name(Context *context, const Site *site)
{
    Position position = span_position(context, site->span);
    return name_intern(context,
                       context_format(context, "%s:%u", position.path ? position.path : "", position.line));
}

bool claim_line(Machine *machine, Site *site, DiagnosticKind kind)
{
    Context *context = machine->context;
    if (site->reported >> kind & 1)
        return false;
    site->reported |= (uint64_t)1 << kind;
    Name key = name_intern(context, context_format(context, "%d %s", kind, line_name(context, site)));
    return map_add(context, &machine->reported_lines, key);
}

/* The expression's site, if its line has had no finding of this kind. */
static Site *claim_site(Machine *machine, const Expression *expression, DiagnosticKind kind)
{
    Site *site = machine_site(machine, expression);
    return claim_line(machine, site, kind) ? site : NULL;
}

void note_calls(Context *context, Diagnostic *diagnostic, const CallChain *chain)
{
    for (; chain->call; chain = chain->caller)
        if (chain->call->callee->span.file)
            diagnostic_note(context, diagnostic, chain->call->span, "in '%s', called here",
                            chain->call->callee->name);
}

Diagnostic *finding_report(Machine *machine, DiagnosticKind kind, const Site *site, uint32_t thread,
                           const char *predicate)
{
    Diagnostic *diagnostic =
        diagnose(machine->context, kind, site->span, "%s %s", full_thread_name(machine, thread), predicate);
    note_calls(machine->context, diagnostic, site->chain);
    return diagnostic;
}

void note_declaration(Context *context, Diagnostic *diagnostic, const Object *object)
{
    const Variable *variable = object->variable;
    if (object->is_unnamed && object->host_buffer->is_from_kernel)
        diagnostic_note(context, diagnostic, variable->span, "this pointer leads into %s from the heap",
                        counted(context, object->host_buffer->size, "byte"));
    else if (object->is_unnamed)
        diagnostic_note(
            context, diagnostic, variable->span,
            "this pointer leads into %s, of %s; buffers are numbered in the order that the program made them",
            variable->name, counted(context, object->host_buffer->size, "byte"));
    else
        diagnostic_note(context, diagnostic, variable->span, "'%s' is declared here", variable->name);
}

/* ---- Single accesses ---- */

static Site *claim_overrun(Machine *machine, const Expression *expression, const Object *object)
{
    if (machine->options->shared_only && !(object && object->space == SPACE_SHARED))
        return NULL;
    return claim_site(machine, expression, DIAGNOSTIC_OUT_OF_BOUNDS);
}

static const char *describe_overrun(Context *context, const Region *region, int64_t offset, uint64_t size)
{
    const Type *type = region->type;
    const char *array = array_name(context, region->object, region->start, type);
    offset -= region->start;
    if (offset > POINTER_BIAS / 2)
        return context_format(context, "far outside '%s'", array);
    const int64_t named = region->object->named_offset;
    if (named && type == region->object->type)
        return context_format(context, "'%s', but '%s' points to byte %" PRId64 " of a buffer that has %s",
                              element_name(context, region->object, offset, size), array, named,
                              counted(context, region->size, "byte"));
    if (type->kind != TYPE_ARRAY || size > type->element->size || type->element->size == 0)
        return context_format(context, "%s at offset %" PRId64 " of '%s', which has %s",
                              counted(context, size, "byte"), offset, array,
                              counted(context, region->size, "byte"));
    Text path = {0};
    append_path(context, &path, type, offset, size, NULL);
    const char *noun = type->element->kind == TYPE_ARRAY ? "row" : "element";
    return context_format(context, "'%s%s', but '%s' has %s", array, text_string(&path), array,
                          counted(context, region->size / type->element->size, noun));
}

static void finding_use_after_free(Machine *machine, const Access *access, uint32_t thread,
                                   const Object *object)
{
    Context *context = machine->context;
    const Site *site = claim_site(machine, access->expression, DIAGNOSTIC_USE_AFTER_FREE);
    if (!site)
        return;
    const char *element = element_name(context, object, pointer_offset(value_at(access->addresses, thread)),
                                       access->type->size);
    note_declaration(
        context,
        finding_report(machine, DIAGNOSTIC_USE_AFTER_FREE, site, thread,
                       context_format(context, "%s '%s' after %s has freed that buffer", verbs[access->kind],
                                      element,
                                      object->host_buffer->is_from_kernel ? "a kernel" : "the host")),
        object);
}

void finding_bad_release(Machine *machine, const Expression *call, bool was_freed, uint32_t thread)
{
    const DiagnosticKind kind = was_freed ? DIAGNOSTIC_USE_AFTER_FREE : DIAGNOSTIC_OUT_OF_BOUNDS;
    const Site *site = machine->options->sanitize ? claim_site(machine, call, kind) : NULL;
    if (site)
        finding_report(machine, kind, site, thread,
                       was_freed ? "frees memory that is already free"
                                 : "frees a pointer that no kernel's malloc() or new has returned");
}

static bool is_near_null(Word address)
{
    enum { NEAR_NULL = 1 << 20 };
    return address < NEAR_NULL || address == 2 * POINTER_BIAS - 1;
}

/* Only the first fault of a launch counts, as on a GPU. A worker's findings are made again in order. */
static void note_fault(const Machine *machine, kcc_fault fault)
{
    if (machine->launch->fault && !machine->worker && !*machine->launch->fault)
        *machine->launch->fault = fault;
}

static bool is_host_pointer(const Machine *machine, Word address)
{
    return machine->launch->fault && !is_near_null(address) &&
           address >> POINTER_OFFSET_BITS < POINTER_ADDRESS_REGIONS;
}

static const char *stray_pointer_advice(const Machine *machine, Word address)
{
    if (is_near_null(address))
        return machine->launch->fault ? "the pointer is null"
                                      : "the pointer is null, as that of an empty buffer is";
    if (is_host_pointer(machine, address))
        return "a kernel may reach only device, managed, pinned and registered memory; the host gets the "
               "address of "
               "a __device__ variable from cudaGetSymbolAddress()";
    if (address >> POINTER_OFFSET_BITS < POINTER_ADDRESS_REGIONS)
        return "a kernel may reach only the device's buffers; kcc_wrap() makes one of the host's own memory";
    return "the pointer is garbage, or leads into the shared or private memory of an earlier launch";
}

void finding_out_of_bounds(Machine *machine, const Access *access, uint32_t thread)
{
    Context *context = machine->context;
    Word address = value_at(access->addresses, thread);
    const Region *region = pointer_region(machine, address);
    if (region->object && region->object->host_buffer && region->object->host_buffer->is_freed) {
        finding_use_after_free(machine, access, thread, region->object);
        return;
    }
    bool was_reported = address - POINTER_REPORTED < POINTER_BIAS / 2;
    const Site *site = was_reported ? NULL : claim_overrun(machine, access->expression, region->object);
    if (!site)
        return;
    const char *target =
        region->object ? describe_overrun(context, region, pointer_offset(address), access->type->size)
        : is_host_pointer(machine, address) ? "memory through a host pointer or an invalid one"
                                            : "memory through a null or invalid pointer";
    if (!region->object)
        note_fault(machine, KCC_FAULT_ADDRESS);
    Diagnostic *diagnostic = finding_report(machine, DIAGNOSTIC_OUT_OF_BOUNDS, site, thread,
                                            context_format(context, "%s %s", verbs[access->kind], target));
    if (region->object)
        note_declaration(context, diagnostic, region->object);
    else if (machine->host_memory)
        diagnostic_note(context, diagnostic, NO_SPAN, "%s", stray_pointer_advice(machine, address));
}

void finding_bad_subscript(Machine *machine, const Expression *element, Word array, Word index,
                           uint32_t thread)
{
    Context *context = machine->context;
    const Object *object = pointer_region(machine, array)->object;
    const Site *site = claim_overrun(machine, element, object);
    if (!site)
        return;
    const Type *type = element->operands[0]->type;
    const char *name = array_name(context, object, pointer_offset(array), type);
    const char *noun = type->kind == TYPE_VECTOR           ? "lane"
                       : type->element->kind == TYPE_ARRAY ? "row"
                                                           : "element";
    Diagnostic *diagnostic =
        finding_report(machine, DIAGNOSTIC_OUT_OF_BOUNDS, site, thread,
                       context_format(context, "uses '%s[%" PRId64 "]', but '%s' has %s", name,
                                      (int64_t)index, name, counted(context, type->count, noun)));
    note_declaration(context, diagnostic, object);
}

void note_shared_offset(Context *context, Diagnostic *diagnostic, const Object *object, uint32_t align)
{
    if (object->space == SPACE_SHARED && object->origin % align != 0)
        diagnostic_note(context, diagnostic, object->variable->span,
                        "'%s' starts at byte %" PRIu64 " of shared memory; declare it with alignas(%u)",
                        object->variable->name, object->origin, align);
}

void finding_misaligned(Machine *machine, const Access *access, uint32_t thread)
{
    Context *context = machine->context;
    const Site *site = claim_site(machine, access->expression, DIAGNOSTIC_MISALIGNED);
    if (!site)
        return;
    Word address = value_at(access->addresses, thread);
    const Object *object = pointer_region(machine, address)->object;
    uint32_t align = access_align(access);
    /* A GPU may move a struct member by member, and may keep a private variable in registers. */
    if (access->type->kind != TYPE_STRUCT && object->space != SPACE_PRIVATE)
        note_fault(machine, KCC_FAULT_ALIGNMENT);
    Diagnostic *diagnostic = finding_report(
        machine, DIAGNOSTIC_MISALIGNED, site, thread,
        context_format(context, "%s a value of type '%s' at '%s', %s past a multiple of %u",
                       verbs[access->kind], type_spelling(context, access->type),
                       element_name(context, object, pointer_offset(address), access->type->size),
                       counted(context, pointer_to_number(machine, address) % align, "byte"), align));
    note_shared_offset(context, diagnostic, object, align);
}

void finding_overaligned(Machine *machine, const Access *access, const Object *object, uint32_t thread)
{
    Context *context = machine->context;
    const Variable *variable = object->variable;
    if (!map_add(context, &machine->reported_lines, variable))
        return;
    const Site *site = machine_site(machine, access->expression);
    Diagnostic *diagnostic =
        diagnose_warning(context, DIAGNOSTIC_MISALIGNED, site->span,
                         "%s %s '%s' as '%s', which needs an alignment of %u, but it is declared with %u",
                         full_thread_name(machine, thread), verbs[access->kind], variable->name,
                         type_spelling(context, access->type), access_align(access), variable->align);
    note_calls(context, diagnostic, site->chain);
    diagnostic_note(
        context, diagnostic, variable->span,
        "a GPU faults if it keeps '%s' in memory at such an address; declare it with an alignment of %u",
        variable->name, access_align(access));
}

void finding_unwritten(Machine *machine, const Expression *load, const Object *object, uint64_t offset,
                       uint64_t size, uint32_t thread)
{
    Context *context = machine->context;
    static const char *const writers[] = {
        [SPACE_PRIVATE] = "it", [SPACE_SHARED] = "any thread", [SPACE_GLOBAL] = "the host or any kernel"};
    const Site *site = claim_site(machine, load, DIAGNOSTIC_UNINITIALIZED_READ);
    if (!site)
        return;
    Diagnostic *diagnostic =
        finding_report(machine, DIAGNOSTIC_UNINITIALIZED_READ, site, thread,
                       context_format(context, "reads '%s' before %s has written it",
                                      element_name(context, object, offset, size), writers[object->space]));
    note_declaration(context, diagnostic, object);
}

void finding_unset_variable(Machine *machine, const Expression *load, uint32_t thread)
{
    const Variable *variable = expression_variable(load);
    Object object = {.variable = variable, .type = variable->type, .space = SPACE_PRIVATE};
    finding_unwritten(machine, load, &object, 0, variable->type->size, thread);
}

void finding_unset_value(Machine *machine, const Expression *use, const char *purpose, const Site *origin,
                         uint32_t thread)
{
    Context *context = machine->context;
    const Site *site = claim_site(machine, use, DIAGNOSTIC_UNINITIALIZED_READ);
    if (!site)
        return;
    Diagnostic *diagnostic = finding_report(machine, DIAGNOSTIC_UNINITIALIZED_READ, site, thread,
                                            context_format(context, "uses an unset value %s", purpose));
    if (!origin)
        return;
    diagnostic_note(
        context, diagnostic, origin->span, "the value comes from this %s",
        origin->expression->kind == EXPRESSION_LOAD ? "read, in a thread that had not written it"
        : origin->expression->builtin == BUILTIN_DEFINED_IF
            ? "shuffle, from outside the subgroup"
            : "shuffle, from a lane that is outside the mask, has exited or is past the block's end");
    note_calls(context, diagnostic, origin->chain);
    if (origin->expression->kind != EXPRESSION_LOAD)
        diagnostic_note(context, diagnostic, NO_SPAN,
                        "use it only where the source lane takes part; a ?: may choose with it, if the "
                        "result is dropped");
}

/* ---- Arithmetic ---- */

void finding_overflow(Machine *machine, const Expression *expression, int64_t left, int64_t right,
                      uint32_t thread)
{
    Context *context = machine->context;
    const Site *site = claim_site(machine, expression, DIAGNOSTIC_OVERFLOW);
    if (!site)
        return;
    const Type *type = type_lane(expression->type);
    const char *sum = expression->kind == EXPRESSION_UNARY
                          ? context_format(context, "-(%" PRId64 ")", right)
                          : context_format(context, "%" PRId64 " %s %" PRId64, left,
                                           operation_spelling(expression->operation), right);
    Diagnostic *diagnostic = finding_report(
        machine, DIAGNOSTIC_OVERFLOW, site, thread,
        context_format(context, "computes %s, which overflows '%s'", sum, type_spelling(context, type)));
    diagnostic_note(context, diagnostic, NO_SPAN,
                    "signed overflow is undefined; %suse an unsigned type if it is meant to wrap",
                    type->kind == TYPE_INT ? "widen an operand to 64 bits, or " : "");
}

/* ---- Promises ---- */

void finding_false_condition(Machine *machine, const Expression *call, uint32_t thread)
{
    Context *context = machine->context;
    bool is_assertion = call->builtin == BUILTIN_ASSERT;
    DiagnosticKind kind = is_assertion ? DIAGNOSTIC_ASSERTION : DIAGNOSTIC_BROKEN_ASSUMPTION;
    const Site *site = claim_site(machine, call, kind);
    if (!site)
        return;
    const char *text =
        is_assertion ? call->operands[1]->string : span_excerpt(context, call->operands[0]->span);
    finding_report(machine, kind, site, thread,
                   context_format(context, "%s '%s'",
                                  is_assertion ? "fails the assertion" : "breaks the assumption", text));
}

void finding_not_uniform(Machine *machine, const Expression *call, uint32_t thread, uint32_t other)
{
    const Site *site = claim_site(machine, call, DIAGNOSTIC_BROKEN_ASSUMPTION);
    if (site)
        finding_report(machine, DIAGNOSTIC_BROKEN_ASSUMPTION, site, thread,
                       context_format(machine->context, "gives assume_uniform() another value than %s does",
                                      thread_name(machine, other)));
}

/* ---- Findings that end the launch ---- */

static void note_departure(Machine *machine, Diagnostic *diagnostic, const Statement *statement,
                           uint32_t thread)
{
    if (!statement)
        return;
    static const char *const departures[] = {
        [STATEMENT_IF] = "took the other way",    [STATEMENT_LOOP] = "has left this loop",
        [STATEMENT_SWITCH] = "took another case", [STATEMENT_BREAK] = "left",
        [STATEMENT_CONTINUE] = "skipped ahead",   [STATEMENT_RETURN] = "returned"};
    diagnostic_note(machine->context, diagnostic, statement->span, "%s %s%s", thread_name(machine, thread),
                    departures[statement->kind], statement->kind == STATEMENT_LOOP ? "" : " here");
}

Diagnostic *report_absent_thread(Machine *machine, const Site *site, uint32_t present, uint32_t absent,
                                 const Statement *departure)
{
    const Builtin builtin = site->expression->builtin;
    Diagnostic *diagnostic = finding_report(
        machine, DIAGNOSTIC_BARRIER_DIVERGENCE, site, present,
        context_format(machine->context, "waits at this %s(), which %s does not reach with it",
                       builtin == BUILTIN_GRID_BARRIER ? "grid.sync" : builtin_row(builtin)->name,
                       thread_name(machine, absent)));
    note_departure(machine, diagnostic, departure, absent);
    return diagnostic;
}

void finding_divergence(Machine *machine, const Expression *call, uint32_t present, uint32_t absent)
{
    const Site *site = machine_site(machine, call);
    if (absent < machine->everyone.count)
        report_absent_thread(machine, site, present, absent, machine_departure(machine, absent));
    else
        finding_report(
            machine, DIAGNOSTIC_BARRIER_DIVERGENCE, site, present,
            context_format(
                machine->context,
                "calls %s() in a warp that is not whole: a block of %u threads is no multiple of %d",
                builtin_row(call->builtin)->name, machine->everyone.count, WARP_SIZE));
    machine_stop(machine);
}

void finding_absent_block(Machine *machine, const Site *site, uint64_t present, uint64_t absent)
{
    Diagnostic *diagnostic = diagnose(machine->context, DIAGNOSTIC_BARRIER_DIVERGENCE, site->span,
                                      "%s waits at this grid.sync(), but %s has ended",
                                      block_name(machine, launch_block_at(machine->launch, present)),
                                      block_name(machine, launch_block_at(machine->launch, absent)));
    note_calls(machine->context, diagnostic, site->chain);
    machine_stop(machine);
}

void finding_absent_lane(Machine *machine, const Site *site, uint32_t present, uint32_t absent,
                         const Statement *departure)
{
    Context *context = machine->context;
    const bool is_subgroup = site->expression->lane_rule == LANES_NAMED;
    Diagnostic *diagnostic = finding_report(
        machine, DIAGNOSTIC_BARRIER_DIVERGENCE, site, present,
        context_format(context,
                       "waits at this call for %s, which is in its %s but does not reach the call with it",
                       thread_name(machine, absent), is_subgroup ? "subgroup" : "mask"));
    note_departure(machine, diagnostic, departure, absent);
    if (!is_subgroup)
        diagnostic_note(context, diagnostic, NO_SPAN,
                        "a mask may name only the lanes that make this very call, or exit; a ballot before "
                        "the branch gives those");
    machine_stop(machine);
}

void finding_outside_mask(Machine *machine, const Expression *call, uint32_t thread, uint32_t mask)
{
    finding_report(machine, DIAGNOSTIC_BARRIER_DIVERGENCE, machine_site(machine, call), thread,
                   context_format(machine->context,
                                  "makes this call with the mask 0x%08x, which leaves out its own lane, %u",
                                  mask, thread % WARP_SIZE));
    machine_stop(machine);
}

void finding_other_mask(Machine *machine, const Expression *call, uint32_t thread, uint32_t mask,
                        uint32_t other, uint32_t other_mask)
{
    finding_report(
        machine, DIAGNOSTIC_BARRIER_DIVERGENCE, machine_site(machine, call), thread,
        context_format(machine->context,
                       "makes this call with the mask 0x%08x, but %s, which that names, has the mask 0x%08x",
                       mask, thread_name(machine, other), other_mask));
    machine_stop(machine);
}

void finding_step_limit(Machine *machine, const Statement *loop, uint32_t thread)
{
    Context *context = machine->context;
    const bool is_early = machine->steps <= machine->step_limit;
    Diagnostic *diagnostic =
        diagnose(context, DIAGNOSTIC_STEP_LIMIT, loop->span,
                 "%s is still in this loop after the block's %" PRIu64 " steps",
                 full_thread_name(machine, thread), is_early ? machine->steps : machine->step_limit);
    note_calls(context, diagnostic, machine->chain);
    if (is_early && machine->overruns > MOST_OVERRUNS)
        diagnostic_note(context, diagnostic, NO_SPAN,
                        "the block keeps reaching out of bounds, where a read gives zero");
    else if (waiting_has_run_out(machine))
        diagnostic_note(context, diagnostic, NO_SPAN,
                        "the blocks have waited for %" PRIu64 " steps in all; if the kernel does end, raise "
                        "the limit with KCC_MAX_STEPS=N",
                        machine->step_limit);
    else if (is_early)
        diagnostic_note(
            context, diagnostic, NO_SPAN,
            "the loop changes nothing, and what it may be waiting for does not run beside it here");
    else
        diagnostic_note(context, diagnostic, NO_SPAN, "if the kernel does end, raise the limit with %s=N",
                        machine->host_memory ? "KCC_MAX_STEPS" : "--max-steps");
    machine_stop(machine);
}

void finding_clock_exhausted(Machine *machine)
{
    diagnose(machine->context, DIAGNOSTIC_LIMIT, machine->launch->kernel->span,
             "the launch passes more barriers than the sanitizer can count; use a smaller grid");
    machine_stop(machine);
}
