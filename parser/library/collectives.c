/* OpenCL C's reductions and scans, over a subgroup or a work-group, and the other work-group functions.
 *
 * Within a subgroup, values are combined by shuffles at doubling distances. A shuffle from a lane that takes
 * no part gives an unset value, so each step selects such a value away, and never branches on it. The code
 * stands at the call, so that findings name the user's line.
 *
 * A work-group first scans each warp, and passes the warps' totals through shared scratch. These functions
 * promise no ordering of the user's memory. So their barriers fence nothing, and the scratch is accessed
 * atomically, which needs no fence; every back end makes the barriers full ones. */
#include "ir/query.h"
#include "parser/library/groups.h"
#include "support/limits.h"

typedef enum { OVER_NON_UNIFORM, OVER_CLUSTER, OVER_SUBGROUP, OVER_WORK_GROUP } Extent;
typedef enum { REDUCE, INCLUSIVE, EXCLUSIVE } Shape;

typedef struct {
    const char *name, *formula;
    const char *identity, *floating_identity; /* The second is NULL if it takes only integers. */
    bool wraps, is_logical;
} Combiner;

/* Every extent has the first three. */
enum { BASIC_COMBINERS = 3 };
// clang-format off
static const Combiner combiners[] = {
    {"add",         "a + b",     "0",       "0",         .wraps = true},
    {"min",         "min(a, b)", "highest", "infinity",  .wraps = false},
    {"max",         "max(a, b)", "lowest",  "-infinity", .wraps = false},
    {"mul",         "a * b",     "1",       "1",         .wraps = true},
    {"and",         "a & b",     "-1",      .is_logical = false},
    {"or",          "a | b",     "0",       .is_logical = false},
    {"xor",         "a ^ b",     "0",       .is_logical = false},
    {"logical_and", "a & b",     "1",       .is_logical = true},
    {"logical_or",  "a | b",     "0",       .is_logical = true},
    {"logical_xor", "a ^ b",     "0",       .is_logical = true},
};
// clang-format on

typedef struct {
    Extent extent;
    Shape shape;
    const Combiner *combiner;
    Expression *total; /* A read of the thread's running total, in the type that the work is done in. */
} Collective;

static bool read_collective(const char *name, Collective *collective)
{
    static const char *const extents[] = {"sub_group_non_uniform_", "sub_group_clustered_", "sub_group_",
                                          "work_group_"};
    static const char *const shapes[] = {"reduce_", "scan_inclusive_", "scan_exclusive_"};
    const bool is_intels = skip_prefix(&name, "intel_");
    size_t extent = 0, shape = 0;
    while (extent < COUNT_OF(extents) && !skip_prefix(&name, extents[extent]))
        extent++;
    while (shape < COUNT_OF(shapes) && !skip_prefix(&name, shapes[shape]))
        shape++;
    if (extent == COUNT_OF(extents) || shape == COUNT_OF(shapes) || (is_intels && extent != OVER_SUBGROUP) ||
        (extent == OVER_CLUSTER && shape != REDUCE))
        return false;
    *collective = (Collective){.extent = (Extent)extent, .shape = (Shape)shape};
    for (size_t index = 0; index < (extent == OVER_SUBGROUP ? BASIC_COMBINERS : COUNT_OF(combiners)); index++)
        if (strcmp(name, combiners[index].name) == 0)
            collective->combiner = &combiners[index];
    return collective->combiner != NULL;
}

/* ---- Pieces ---- */

static Expression *word(const PendingCall *call, const char *formula)
{
    return expand_formula(call, (LibraryFormula){formula, type_scalar(TYPE_UINT), false, 0, NULL});
}

static Expression *identity(const PendingCall *call, const Collective *collective)
{
    const Combiner *combiner = collective->combiner;
    const char *text = type_is_floating(call->result) ? combiner->floating_identity : combiner->identity;
    return ir_convert(call->module,
                      expand_formula(call, (LibraryFormula){text, call->result, false, 0, NULL}),
                      collective->total->type);
}

static Expression *combine(const PendingCall *call, const Collective *collective, Expression *left,
                           Expression *right)
{
    return FORMULA(call, left->type, collective->combiner->formula, left, right);
}

static void assign(const PendingCall *call, const Expression *read, Expression *value)
{
    ir_append(call->module, call->block, ir_assign(call->module, expression_variable(read), value));
}

/* Appends a loop whose counter goes from `first` to below `end`, by the formula `next`. Returns a read of the
 * counter, and makes `inner` a call within the loop. */
static Expression *open_loop(const PendingCall *call, const char *name, Expression *first, Expression *end,
                             const char *next, PendingCall *inner)
{
    Module *module = call->module;
    Block *scope = &ir_append(module, call->block, ir_statement(module, STATEMENT_BLOCK, call->span))->body;
    Expression *counter = ir_spill(module, scope, name, first);
    Statement *loop = ir_append(module, scope, ir_statement(module, STATEMENT_LOOP, call->span));
    loop->value = ir_binary(module, OPERATION_LESS, copy_of(call, counter), end);
    *inner = *call;
    inner->block = &loop->step;
    assign(inner, counter, FORMULA(call, counter->type, next, copy_of(call, counter)));
    inner->block = &loop->body;
    return counter;
}

static Expression *open_doubling(const PendingCall *call, PendingCall *inner)
{
    return open_loop(call, "distance", word(call, "1"), subgroup_size(call), "a * 2", inner);
}

static Expression *total_of(const PendingCall *call, const Collective *collective, Builtin shuffle,
                            Expression *selector)
{
    return shuffle_value(call, shuffle, copy_of(call, collective->total), selector);
}

/* Adds `other` to the total where `counts` holds. */
static void take_in(const PendingCall *call, const Collective *collective, Expression *other,
                    Expression *counts)
{
    Expression *joined = combine(call, collective, other, copy_of(call, collective->total));
    assign(call, collective->total,
           ir_select(call->module, counts, joined, copy_of(call, collective->total)));
}

/* ---- Subgroups ---- */

/* Leaves in each total the values of the members up to this one or, going down, from this one on. */
static void sweep(const PendingCall *call, const Collective *collective, Builtin shuffle)
{
    Expression *reach = reusable(
        call, "reach", word(call, shuffle == BUILTIN_WARP_SHUFFLE_UP ? "member" : "population - 1 - member"));
    PendingCall inner;
    Expression *distance = open_doubling(call, &inner);
    take_in(&inner, collective, total_of(&inner, collective, shuffle, copy_of(call, distance)),
            ir_binary(call->module, OPERATION_LESS_EQUAL, distance, reach));
}

static Expression *scan_result(const PendingCall *call, const Collective *collective)
{
    if (collective->shape != EXCLUSIVE)
        return copy_of(call, collective->total);
    Expression *before = total_of(call, collective, BUILTIN_WARP_SHUFFLE_UP, word(call, "1"));
    return FORMULA(call, before->type, "member > 0 ? a : b", before, identity(call, collective));
}

static Expression *over_subgroup(PendingCall *call, const Collective *collective)
{
    name_subgroup(call);
    sweep(call, collective,
          collective->shape == REDUCE ? BUILTIN_WARP_SHUFFLE_DOWN : BUILTIN_WARP_SHUFFLE_UP);
    return collective->shape == REDUCE
               ? total_of(call, collective, BUILTIN_WARP_SHUFFLE, word(call, "leader"))
               : scan_result(call, collective);
}

/* The last of the lanes, or the caller's own if there is none. */
static Expression *last_of(const PendingCall *call, const Expression *lanes)
{
    return FORMULA(call, lanes->type, "a != 0 ? 31 - clz(a) : lane", copy_of(call, lanes));
}

/* Any lanes may be present, so this scan jumps pointers. `missing` holds the earlier lanes that a total still
 * lacks; the last of them supplies its own total, and then what that lacks. */
static Expression *over_present(PendingCall *call, const Collective *collective)
{
    Module *module = call->module;
    call->lane_rule = LANES_PRESENT;
    Expression *peers = word(call, "warp_ballot(1) & members");
    const Type *type = peers->type;
    if (collective->extent == OVER_CLUSTER)
        peers = FORMULA(call, type, "a & 0xffffffff >> (32 - b) << (lane & -b)", peers, call->operands[1]);
    call->lane_rule = LANES_NAMED;
    call->mask = peers = ir_spill(module, call->block, "peers", peers);
    const Expression *earlier = FORMULA(call, type, "a & ~(0xffffffff << lane)", copy_of(call, peers));
    const Expression *missing = ir_spill(module, call->block, "missing", copy_of(call, earlier));

    PendingCall inner;
    open_doubling(call, &inner);
    Expression *source = ir_spill(module, inner.block, "source", last_of(call, missing));
    take_in(&inner, collective, total_of(&inner, collective, BUILTIN_WARP_SHUFFLE, copy_of(call, source)),
            FORMULA(call, type_scalar(TYPE_BOOL), "a != 0", copy_of(call, missing)));
    assign(&inner, missing, shuffle_value(&inner, BUILTIN_WARP_SHUFFLE, copy_of(call, missing), source));

    if (collective->shape == INCLUSIVE)
        return copy_of(call, collective->total);
    if (collective->shape == REDUCE)
        return total_of(call, collective, BUILTIN_WARP_SHUFFLE,
                        FORMULA(call, type, "31 - clz(a) & 31", copy_of(call, peers)));
    Expression *before = total_of(call, collective, BUILTIN_WARP_SHUFFLE, last_of(call, earlier));
    return FORMULA(call, before->type, "c != 0 ? a : b", before, identity(call, collective),
                   copy_of(call, earlier));
}

/* ---- Work-groups ---- */

enum { MOST_WARPS = LIMIT_BLOCK_THREADS / WARP_SIZE, WORDS_PER_SLOT = 2 };

/* Not every target has 64-bit atomics, so a value is passed as one word or two. `value` is NULL for a load.
 */
static Expression *access_word(const PendingCall *call, const Expression *slot, bool is_high,
                               Expression *value)
{
    Module *module = call->module;
    Library *library = call->library;
    if (!library->scratch) {
        const Type *words = type_array(&module->types, slot->type, (uint64_t)MOST_WARPS * WORDS_PER_SLOT);
        library->scratch = ir_variable(module, "work_group_scratch", words, STORAGE_SHARED, call->span);
        library->scratch->is_temporary = true;
    }
    Expression *index = copy_of(call, slot);
    if (is_high)
        index =
            ir_binary(module, OPERATION_ADD, index, ir_integer(module, slot->type, MOST_WARPS, call->span));
    Expression *operands[] = {
        ir_address(module, ir_element(module, ir_place(module, library->scratch, call->span), index)), value};
    Expression *atomic = ir_builtin(module, value ? BUILTIN_ATOMIC_EXCHANGE : BUILTIN_ATOMIC_LOAD, slot->type,
                                    call->span, value ? 2 : 1, operands);
    atomic->memory.scope = MEMORY_SCOPE_BLOCK;
    if (!value)
        return ir_spill(module, call->block, "word", atomic);
    ir_append(module, call->block, ir_evaluate(module, atomic));
    return NULL;
}

static void store_slot(const PendingCall *call, Expression *condition, const Expression *slot,
                       const Expression *value)
{
    PendingCall inner = *call;
    inner.block = &ir_append(call->module, call->block, ir_if(call->module, condition))->body;
    access_word(&inner, slot, false, FORMULA(call, slot->type, "bits(a)", copy_of(call, value)));
    if (value->type->size > slot->type->size)
        access_word(&inner, slot, true, FORMULA(call, slot->type, "bits(a) >> 32", copy_of(call, value)));
}

static Expression *load_slot(const PendingCall *call, const Expression *slot, const Type *type)
{
    Expression *low = access_word(call, slot, false, NULL);
    if (type->size <= slot->type->size)
        return FORMULA(call, type, "from_bits(a)", low);
    Expression *high = access_word(call, slot, true, NULL);
    return FORMULA(call, type, "from_bits(ulong(b) << 32 | a)", low, high);
}

static void meet(const PendingCall *call)
{
    emit_ordering(call, BUILTIN_BARRIER, (MemorySemantics){.fenced = 0});
}

/* The analyses take what an atomic gives to vary, so they are told that this does not. */
static Expression *agreed(const PendingCall *call, Expression *value)
{
    return ir_spill(call->module, call->block, "result",
                    emit_builtin(call, BUILTIN_ASSUME_UNIFORM, 1, &value));
}

static Expression *over_work_group(const PendingCall *outer, const Collective *collective)
{
    Block statements = {0};
    PendingCall call = *outer, inner;
    call.block = &statements;
    name_subgroup(&call);
    sweep(&call, collective, BUILTIN_WARP_SHUFFLE_UP);
    const Type *type = collective->total->type;
    const Expression *warp = reusable(&call, "warp", word(&call, "thread / subgroup"));
    store_slot(&call, FORMULA(&call, type_scalar(TYPE_BOOL), "member + a == population", word(&call, "1")),
               warp, collective->total);
    meet(&call);
    Expression *carry = ir_spill(call.module, call.block, "carry", identity(&call, collective));
    Expression *end = collective->shape == REDUCE ? word(&call, "(threads + 31) / 32") : copy_of(&call, warp);
    const Expression *slot = open_loop(&call, "slot", word(&call, "0"), end, "a + 1", &inner);
    assign(&inner, carry, combine(&inner, collective, copy_of(&call, carry), load_slot(&inner, slot, type)));
    meet(&call);
    Expression *result = collective->shape == REDUCE
                             ? agreed(&call, carry)
                             : ir_spill(call.module, call.block, "result",
                                        combine(&call, collective, carry, scan_result(&call, collective)));
    /* This works by whole warps, whatever the kernel's subgroups are. */
    fix_subgroup_size(call.library, &statements, WARP_SIZE);
    ir_append_block(call.module, outer->block, &statements);
    return result;
}

static bool check_scalar(PendingCall *call)
{
    promote_truth(call);
    if (call->generic->kind == TYPE_VECTOR)
        refuse_argument(call, 0, "a single number");
    return !call->has_failed;
}

static Expression *build_broadcast(PendingCall *call)
{
    Module *module = call->module;
    if (!check_scalar(call))
        return NULL;
    Expression *sender = call->operands[call->count - 1];
    for (size_t axis = call->count - 2; axis-- > 0;)
        sender = FORMULA(call, sender->type, "a * b + c", sender,
                         ir_coordinate(module, COORDINATE_BLOCK_SIZE, (unsigned)axis, call->span),
                         call->operands[axis + 1]);
    const Expression *slot = word(call, "0"), *value = reusable(call, "value", call->operands[0]);
    store_slot(call, FORMULA(call, type_scalar(TYPE_BOOL), "thread == a", sender), slot, value);
    meet(call);
    Expression *result = load_slot(call, slot, call->result);
    meet(call);
    return agreed(call, result);
}

static Expression *build_vote(PendingCall *call)
{
    PendingCall inner = *call;
    inner.memory = &(MemorySemantics){.fenced = 0};
    return expand_formula(&inner, formula_for(call, call->callee->row.formula));
}

/* ---- The family ---- */

static Expression *build_collective(PendingCall *call)
{
    Collective collective;
    if (!read_collective(call->name, &collective) || !check_scalar(call) ||
        (collective.extent == OVER_CLUSTER && !check_cluster_size(call, 1)))
        return NULL;
    const Type *type = promoted_type(call->library, call->result);
    if (collective.combiner->wraps && type_is_integer(type))
        type = integers_like(call->library, type, false);
    collective.total =
        ir_spill(call->module, call->block, "total",
                 FORMULA(call, type, collective.combiner->is_logical ? "a != 0" : "a", call->operands[0]));
    Expression *result = collective.extent == OVER_WORK_GROUP ? over_work_group(call, &collective)
                         : collective.extent == OVER_SUBGROUP ? over_subgroup(call, &collective)
                                                              : over_present(call, &collective);
    return ir_convert(call->module, result, call->result);
}

bool spell_collective(Library *library, const char *name, Callee *callee)
{
    Collective collective;
    if (!read_collective(name, &collective))
        return false;
    const int letter = collective.combiner->is_logical          ? 'i'
                       : collective.combiner->floating_identity ? 'A'
                                                                : 'I';
    callee->row = (Row){.signature = context_format(library->module->context, "%c(%c%s)", letter, letter,
                                                    collective.extent == OVER_CLUSTER ? "u" : ""),
                        .build = build_collective};
    return true;
}

// clang-format off
static const Row rows[] = {
    {"work_group_all",       "i(i)",      "barrier_all(a)", .build = build_vote},
    {"work_group_any",       "i(i)",      "barrier_any(a)", .build = build_vote},
    {"work_group_broadcast", "A(Am|mm)",  .build = build_broadcast},
};
// clang-format on

const FunctionTable work_group_functions = {rows, COUNT_OF(rows)};
