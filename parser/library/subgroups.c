/* The subgroup functions of Khronos's and Intel's extensions, over the IR's warp operations. Reductions and
 * scans are in collectives.c, and sub_group_barrier in opencl_ordering.c.
 *
 * A function that the whole subgroup must reach names the subgroup's lanes. One that need not be reached by
 * all acts on the lanes present, which may include those of the warp's other subgroups. */
#include "parser/library/groups.h"

/* Beside these there are `subgroup`, which is the size, and `thread` and `threads`, the thread's number in
 * its block and the block's count. The tests for 32 keep the usual case simple. */
static const char *const quantities[][2] = {
    {"member", "subgroup == 32 ? lane : lane % subgroup"},
    {"leader", "subgroup == 32 ? 0 : lane / subgroup * subgroup"}, /* the lane of member 0 */
    {"members", "subgroup == 32 ? 0xffffffff : 0xffffffff >> (32 - subgroup) << leader"},
    {"population", "min(subgroup, threads - thread / subgroup * subgroup)"}, /* the last may be short */
    {"widest", "min(subgroup, threads)"},
    {"ballot_bits", "0xffffffff >> (32 - widest)"},
};

Expression *group_quantity(const PendingCall *call, const char *name)
{
    if (strcmp(name, "subgroup") == 0)
        return subgroup_size(call);
    if (strcmp(name, "thread") == 0)
        return ir_thread_number(call->module, NULL, call->span);
    if (strcmp(name, "threads") == 0)
        return ir_thread_total(call->module, NULL, call->span);
    for (size_t index = 0; index < COUNT_OF(quantities); index++)
        if (strcmp(name, quantities[index][0]) == 0)
            return expand_formula(
                call, (LibraryFormula){quantities[index][1], type_scalar(TYPE_UINT), false, 0, NULL});
    return NULL;
}

void name_subgroup(PendingCall *call)
{
    call->lane_rule = LANES_NAMED;
    call->mask = group_quantity(call, "members");
}

/* A row's `quantity` says which work-items must reach the call. */
enum { SOME, ALL };

static void choose_lanes(PendingCall *call)
{
    call->lane_rule = LANES_PRESENT;
    if (call->callee->row.quantity == ALL)
        name_subgroup(call);
}

void promote_truth(PendingCall *call)
{
    if (call->generic->kind != TYPE_BOOL)
        return;
    call->generic = call->result = type_scalar(TYPE_INT);
    for (size_t index = 0; index < call->count; index++)
        if (call->operands[index]->type->kind == TYPE_BOOL)
            call->operands[index] = ir_convert(call->module, call->operands[index], call->generic);
}

bool check_cluster_size(PendingCall *call, size_t index)
{
    const int64_t size = call->arguments[index].is_known ? call->arguments[index].known : 0;
    if (size >= 1 && size <= WARP_SIZE && !(size & (size - 1)))
        return true;
    diagnose(call->module->context, DIAGNOSTIC_TYPE, call->arguments[index].value->span,
             "the cluster size of '%s' must be a constant power of two, at most %d", call->name, WARP_SIZE);
    call->has_failed = true;
    return false;
}

/* ---- Queries, votes and ballots ---- */

/* A `_` in the signature is a ballot. That is a uint4, but the formula sees and gives only its first lane. */
static Expression *build_formula(PendingCall *call)
{
    const Row *row = &call->callee->row;
    const Type *word = type_scalar(TYPE_UINT), *ballot = type_with_lanes(call->library, word, 4);
    choose_lanes(call);
    if (row->signature[2] == '_') {
        if (call->operands[0]->type != ballot)
            return refuse_argument(call, 0, "of type 'uint4'");
        call->operands[0] = ir_lane(call->module, call->operands[0], 0);
    }
    if (row->signature[0] != '_')
        return expand_formula(call, formula_for(call, row->formula));
    call->result = word;
    Expression *bits = expand_formula(call, formula_for(call, row->formula));
    return FORMULA(call, ballot, "R(a, 0, 0, 0)", bits);
}

/* ---- Shuffles ---- */

static Expression *shuffle_scalar(const PendingCall *call, Builtin shuffle, Expression *value,
                                  Expression *selector)
{
    Module *module = call->module;
    const Type *type = value->type, *bits = type->kind == TYPE_HALF ? type_scalar(TYPE_USHORT) : type;
    value = ir_convert(module, ir_bitcast(module, value, bits), promoted_type(call->library, bits));
    value = emit_builtin(call, shuffle, 2, (Expression *[]){value, selector});
    return ir_bitcast(module, ir_convert(module, value, bits), type);
}

Expression *shuffle_value(const PendingCall *call, Builtin shuffle, Expression *value, Expression *selector)
{
    if (value->type->kind != TYPE_VECTOR)
        return shuffle_scalar(call, shuffle, value, selector);
    value = reusable(call, "value", value);
    selector = reusable(call, "source", selector);
    Expression *vector =
        ir_expression(call->module, EXPRESSION_COMPOSE, value->type, call->span, value->type->count, NULL);
    for (unsigned lane = 0; lane < vector->operand_count; lane++)
        vector->operands[lane] = shuffle_scalar(
            call, shuffle, ir_lane(call->module, copy_of(call, value), lane), copy_of(call, selector));
    return vector;
}

/* The row's formula gives the second operand of its builtin. */
static Expression *selector_of(PendingCall *call)
{
    promote_truth(call);
    choose_lanes(call);
    LibraryFormula formula = formula_for(call, call->callee->row.formula);
    formula.result = type_scalar(TYPE_UINT);
    return expand_formula(call, formula);
}

static Expression *build_shuffle(PendingCall *call)
{
    if (call->count == 3 && !check_cluster_size(call, 2))
        return NULL;
    Expression *selector = selector_of(call);
    return shuffle_value(call, call->callee->row.builtin, call->operands[0], selector);
}

/* The second operand says where to read, which may be outside the subgroup. */
static Expression *build_open_shuffle(PendingCall *call)
{
    const Builtin builtin = call->callee->row.builtin;
    const Expression *selector = call->operands[1] = reusable(call, "source", call->operands[1]);
    Expression *operands[] = {build_shuffle(call), copy_of(call, selector)};
    const char *is_inside = builtin == BUILTIN_WARP_SHUFFLE_UP     ? "a <= member"
                            : builtin == BUILTIN_WARP_SHUFFLE_DOWN ? "a < subgroup - member"
                                                                   : "a < subgroup";
    operands[1] = FORMULA(call, type_scalar(TYPE_BOOL), is_inside, operands[1]);
    return emit_builtin(call, BUILTIN_DEFINED_IF, COUNT_OF(operands), operands);
}

/* Intel's relative shuffles lay two values end to end. The row's formula gives the index into that. */
static Expression *build_paired_shuffle(PendingCall *call)
{
    Expression *index = reusable(call, "index", selector_of(call)), *values[2];
    Expression *source =
        FORMULA(call, index->type, "leader + (a < widest ? a : a - widest)", copy_of(call, index));
    source = reusable(call, "source", source);
    for (size_t side = 0; side < COUNT_OF(values); side++)
        values[side] = shuffle_value(call, BUILTIN_WARP_SHUFFLE, call->operands[side], copy_of(call, source));
    return FORMULA(call, call->result, "c < widest ? a : b", values[0], values[1], index);
}

/* ---- Intel's block reads and writes ---- */

/* Each lane of the vector is a row of consecutive elements, one for each work-item. */
static Expression *build_block_access(PendingCall *call)
{
    Module *module = call->module;
    const Type *element = call->callee->source, *pointer = call->operands[0]->type;
    const Type *type = type_with_lanes(call->library, element, call->callee->lanes),
               *word = type_scalar(TYPE_UINT);
    const bool writes = call->count == 2;
    if (pointer->element != element ||
        (writes && (pointer->qualifiers & QUALIFIER_CONST || pointer->space == SPACE_CONSTANT)))
        return refuse_argument(call, 0,
                               context_format(module->context, "a pointer to %s'%s'",
                                              writes ? "a writable " : "",
                                              type_spelling(module->context, element)));
    if (writes && call->operands[1]->type != type && !type_is_scalar(call->operands[1]->type))
        return refuse_argument(
            call, 1, context_format(module->context, "of type '%s'", type_spelling(module->context, type)));
    Expression *value =
        writes ? reusable(call, "value", ir_convert(module, call->operands[1], type))
               : ir_expression(module, EXPRESSION_COMPOSE, type, call->span, call->callee->lanes, NULL);
    const Expression *first =
        reusable(call, "column", ir_offset(module, call->operands[0], group_quantity(call, "member")));
    for (unsigned lane = 0; lane < call->callee->lanes; lane++) {
        Expression *offset = FORMULA(call, word, "a * widest", ir_integer(module, word, lane, call->span));
        Expression *place = ir_dereference(module, ir_offset(module, copy_of(call, first), offset));
        if (writes)
            ir_append(module, call->block,
                      ir_store(module, place, ir_lane(module, copy_of(call, value), lane)));
        else
            value->operands[lane] = ir_load(module, place);
    }
    return writes ? NULL : type == element ? value->operands[0] : value;
}

bool spell_block_access(Library *library, const char *name, Callee *callee)
{
    (void)library;
    const bool reads = skip_prefix(&name, "intel_sub_group_block_read");
    if (!reads && !skip_prefix(&name, "intel_sub_group_block_write"))
        return false;
    callee->row = (Row){.signature = reads ? "_(p)" : "v(p_)", .build = build_block_access};
    callee->source = type_scalar(skip_prefix(&name, "_uc")   ? TYPE_UCHAR
                                 : skip_prefix(&name, "_us") ? TYPE_USHORT
                                 : skip_prefix(&name, "_ul") ? TYPE_ULONG
                                                             : TYPE_UINT);
    if (callee->source->kind == TYPE_UINT)
        skip_prefix(&name, "_ui");
    callee->lanes = read_lanes(&name);
    return *name == '\0' && callee->lanes != 3;
}

/* A lane is kept below 32, since only then does the uniformity analysis see a broadcast. */
#define MEMBER_B "subgroup == 32 ? b % 32 : leader + b % subgroup"
#define FIRST_PRESENT "present = warp_ballot(1) & members; first = 31 - clz(present & -present) & 31; "

// clang-format off
static const Row rows[] = {
    {"get_sub_group_size",          "u()", .formula = "population"},
    {"get_max_sub_group_size",      "u()", .formula = "widest"},
    {"get_num_sub_groups",          "u()", .formula = "(threads + (subgroup - 1)) / subgroup"},
    {"get_enqueued_num_sub_groups", "u()", .formula = "(threads + (subgroup - 1)) / subgroup"},
    {"get_sub_group_id",            "u()", .formula = "thread / subgroup"},
    {"get_sub_group_local_id",      "u()", .formula = "member"},

    {"sub_group_all",                   "i(i)", "warp_all(a)", .build = build_formula, .quantity = ALL},
    {"sub_group_any",                   "i(i)", "warp_any(a)", .build = build_formula, .quantity = ALL},
    {"sub_group_elect",                 "i()",  FIRST_PRESENT "lane == first", .build = build_formula},
    {"sub_group_non_uniform_all",       "i(i)", "(warp_ballot(!a) & members) == 0", .build = build_formula},
    {"sub_group_non_uniform_any",       "i(i)", "(warp_ballot(a) & members) != 0", .build = build_formula},
    {"sub_group_non_uniform_all_equal", "i(S)", FIRST_PRESENT "(warp_ballot(warp_shuffle(a, first) != a) & members) == 0",
                                                .build = build_formula},

    {"sub_group_ballot",                "_(i)",  "(warp_ballot(a) & members) >> leader", .build = build_formula},
    {"sub_group_inverse_ballot",        "i(_)",  "a >> member & 1", .build = build_formula},
    {"sub_group_ballot_bit_extract",    "i(_u)", "a >> b & 1", .build = build_formula},
    {"sub_group_ballot_bit_count",      "u(_)",  "popcount(a & ballot_bits)", .build = build_formula},
    {"sub_group_ballot_inclusive_scan", "u(_)",  "popcount(a << (31 - member))", .build = build_formula},
    {"sub_group_ballot_exclusive_scan", "u(_)",  "popcount(a & ~(0xffffffff << member))", .build = build_formula},
    {"sub_group_ballot_find_lsb",       "u(_)",  "31 - clz(a & -a & ballot_bits)", .build = build_formula},
    {"sub_group_ballot_find_msb",       "u(_)",  "31 - clz(a & ballot_bits)", .build = build_formula},
    {"get_sub_group_eq_mask",           "_()",   "uint(1) << member", .build = build_formula},
    {"get_sub_group_ge_mask",           "_()",   "0xffffffff << member & ballot_bits", .build = build_formula},
    {"get_sub_group_gt_mask",           "_()",   "0xfffffffe << member & ballot_bits", .build = build_formula},
    {"get_sub_group_le_mask",           "_()",   "~(0xfffffffe << member)", .build = build_formula},
    {"get_sub_group_lt_mask",           "_()",   "~(0xffffffff << member)", .build = build_formula},

    {"sub_group_broadcast",             "A(Au)",  MEMBER_B, .build = build_open_shuffle, .builtin = BUILTIN_WARP_SHUFFLE, .quantity = ALL},
    {"intel_sub_group_broadcast",       "A(Au)",  MEMBER_B, .build = build_open_shuffle, .builtin = BUILTIN_WARP_SHUFFLE, .quantity = ALL},
    {"sub_group_non_uniform_broadcast", "A(Au)",  MEMBER_B, .build = build_open_shuffle, .builtin = BUILTIN_WARP_SHUFFLE},
    {"sub_group_broadcast_first",       "A(A)",   FIRST_PRESENT "first", .build = build_shuffle, .builtin = BUILTIN_WARP_SHUFFLE},
    {"sub_group_shuffle",               "A(Au)",  MEMBER_B, .build = build_open_shuffle, .builtin = BUILTIN_WARP_SHUFFLE},
    {"sub_group_shuffle_xor",           "A(Au)",  "b", .build = build_open_shuffle, .builtin = BUILTIN_WARP_SHUFFLE_XOR},
    {"sub_group_shuffle_up",            "A(Au)",  "b", .build = build_open_shuffle, .builtin = BUILTIN_WARP_SHUFFLE_UP},
    {"sub_group_shuffle_down",          "A(Au)",  "b", .build = build_open_shuffle, .builtin = BUILTIN_WARP_SHUFFLE_DOWN},
    {"sub_group_rotate",                "A(Ai)",  "leader + (member + widest + b % int(widest)) % widest",
                                                  .build = build_shuffle, .builtin = BUILTIN_WARP_SHUFFLE},
    {"sub_group_clustered_rotate",      "A(Aiu)", "lane & -c | lane + b & c - 1",
                                                  .build = build_shuffle, .builtin = BUILTIN_WARP_SHUFFLE},
    {"intel_sub_group_shuffle",         "A(Au)",  MEMBER_B, .build = build_open_shuffle, .builtin = BUILTIN_WARP_SHUFFLE},
    {"intel_sub_group_shuffle_xor",     "A(Au)",  "b", .build = build_open_shuffle, .builtin = BUILTIN_WARP_SHUFFLE_XOR},
    {"intel_sub_group_shuffle_down",    "A(AAu)", "member + c", .build = build_paired_shuffle},
    {"intel_sub_group_shuffle_up",      "A(AAu)", "member + widest - c", .build = build_paired_shuffle},
};
// clang-format on

const FunctionTable subgroup_functions = {rows, COUNT_OF(rows)};
