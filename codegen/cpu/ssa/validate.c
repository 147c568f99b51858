/* Checks the structure and types of a thread program, in one walk that tracks which values are in scope.
 *
 * Whether the facts on its nodes are true depends on values, so tests/cpu/evaluator/ checks those as it runs.
 */
#include "codegen/cpu/ssa/validate.h"

#include "codegen/cpu/ssa/print.h"
#include "ir/query.h"
#include "support/diagnostics.h"

typedef enum { NOT_YET_SEEN, IN_SCOPE, OUT_OF_SCOPE } Visibility;

typedef struct {
    const ThreadProgram *program;
    const char *stage;
    bool is_cut;
    Visibility *visibility; /* indexed by serial */
    const SsaNode *region;  /* the region that the walk is in, or NULL */
} ProgramValidator;

static _Noreturn void refuse(const ProgramValidator *validator, const SsaNode *node, const char *rule)
{
    Context *context = validator->program->context;
    diagnose_fatal(context, DIAGNOSTIC_INTERNAL, node->span,
                   "invalid thread program after %s: expected %s in %s", validator->stage, rule,
                   node_text(context, node));
}

#define REQUIRE(condition) ((condition) ? (void)0 : refuse(validator, node, #condition))

static bool is_visible(const ProgramValidator *validator, const SsaNode *node)
{
    return node_is_leaf(node) || validator->visibility[node->serial] == IN_SCOPE;
}

/* Whether the operands from `first` on all have this type. */
static bool operands_are(const SsaNode *node, size_t first, const Type *type)
{
    for (size_t index = first; index < node->operands.count; index++)
        if (node_operand(node, index)->type != type)
            return false;
    return true;
}

static bool takes(const SsaNode *node, size_t count, TypeKind first)
{
    return node->operands.count == count && node_operand(node, 0)->type->kind == first;
}

static void check_binary(const ProgramValidator *validator, const SsaNode *node)
{
    REQUIRE(node->operands.count == 2 && operands_are(node, 1, node_operand(node, 0)->type));
    const Type *type = node_operand(node, 0)->type;
    if (operation_is_comparison(node->operation))
        REQUIRE(node->type->kind == TYPE_BOOL);
    else if (node->operation >= OPERATION_AND)
        REQUIRE(node->type == type && type->kind == TYPE_BOOL);
    else
        REQUIRE(node->type == type &&
                (type_is_integer(type) || (type_is_floating(type) && node->operation <= OPERATION_DIVIDE)));
}

static void check_types(const ProgramValidator *validator, const SsaNode *node)
{
    const SsaNode *first = node->operands.count ? node_operand(node, 0) : node;
    REQUIRE(node->type->kind == TYPE_VOID || type_is_scalar(node->type));
    switch (node->opcode) {
    case OP_NEGATE:
    case OP_MULTIPLY_ADD:
        REQUIRE(type_is_floating(node->type) && operands_are(node, 0, node->type));
        REQUIRE(node->operands.count == (node->opcode == OP_NEGATE ? 1 : 3));
        break;
    case OP_NOT:
    case OP_IF:
    case OP_LEAVE:
    case OP_VOTE:
        REQUIRE(takes(node, 1, TYPE_BOOL));
        break;
    case OP_BINARY:
        check_binary(validator, node);
        break;
    case OP_CONVERT:
        REQUIRE(node->operands.count == 1 && node->type->kind != TYPE_BOOL);
        break;
    case OP_BITCAST:
        REQUIRE(node->operands.count == 1 && first->type->size == node->type->size);
        break;
    case OP_SELECT:
        REQUIRE(takes(node, 3, TYPE_BOOL) && operands_are(node, 1, node->type));
        break;
    case OP_LOAD:
        REQUIRE(takes(node, 1, TYPE_ULONG) && node->count >= 1 && node->count <= MAXIMUM_LANES);
        break;
    case OP_STORE:
        REQUIRE(node->count >= 1 && node->count <= MAXIMUM_LANES && takes(node, 1 + node->count, TYPE_ULONG));
        REQUIRE(operands_are(node, 1, node_operand(node, 1)->type));
        break;
    case OP_COMPONENT:
        REQUIRE(first->opcode == OP_LOAD && node->index < first->count && first->type == node->type);
        break;
    case OP_RESTORE:
    case OP_SAVE:
        REQUIRE(first->type == node->cell->type);
        break;
    default:
        break;
    }
}

static bool is_join(const SsaNode *node)
{
    return node->opcode == OP_MERGE || node->opcode == OP_CARRIED || node->opcode == OP_RESULT;
}

/* Checks that this kind of node may be here, which differs once the program has been cut into regions. */
static void check_position(const ProgramValidator *validator, const SsaNode *node)
{
    const SsaNode *parent = node->parent;
    REQUIRE(!node_is_leaf(node) && !is_join(node));
    if (node->opcode == OP_LEAVE)
        REQUIRE(parent && parent->opcode == OP_LOOP && node->index < parent->leaves.count &&
                parent->leaves.items[node->index] == node);
    if (node->opcode == OP_REGION || node->opcode == OP_RESTORE || node->opcode == OP_SAVE)
        REQUIRE(validator->is_cut);
    if (!validator->is_cut)
        return;
    const bool is_block_level = node->holds_barrier || node->opcode == OP_REGION;
    REQUIRE(is_block_level == !validator->region);
    if (node->opcode == OP_SAVE || node->opcode == OP_RESTORE)
        REQUIRE(parent == validator->region);
}

static void define(const ProgramValidator *validator, const SsaNode *node, const SsaNode *parent)
{
    REQUIRE(node->serial < validator->program->node_count &&
            validator->visibility[node->serial] == NOT_YET_SEEN);
    REQUIRE(node->parent == parent);
    validator->visibility[node->serial] = IN_SCOPE;
}

static void close_scope(const ProgramValidator *validator, const SsaNodeList *nodes)
{
    for (size_t index = 0; index < nodes->count; index++) {
        const SsaNode *node = nodes->items[index];
        validator->visibility[node->serial] = OUT_OF_SCOPE;
        if (node_is_compound(node))
            close_scope(validator, &node->results);
    }
}

/* Each of the joins must be able to see its operand number `edge` from here. */
static void check_edge(const ProgramValidator *validator, const SsaNodeList *joins, size_t edge)
{
    for (size_t index = 0; index < joins->count; index++) {
        const SsaNode *node = joins->items[index];
        REQUIRE(edge < node->operands.count && is_visible(validator, node_operand(node, edge)));
    }
}

static void define_joins(const ProgramValidator *validator, const SsaNodeList *joins, const SsaNode *parent,
                         Opcode opcode, size_t edges)
{
    for (size_t index = 0; index < joins->count; index++) {
        const SsaNode *node = joins->items[index];
        REQUIRE(node->opcode == opcode && node->operands.count == edges && operands_are(node, 0, node->type));
        define(validator, node, parent);
    }
}

static void check_sequence(ProgramValidator *validator, const SsaNodeList *nodes, const SsaNode *parent);

static void check_region(ProgramValidator *validator, const SsaNode *region)
{
    for (size_t index = 0; index < region->imports.count; index++) {
        const SsaNode *node = region->imports.items[index];
        REQUIRE(node_is_pure(node) || node->opcode == OP_RESTORE);
        /* The uniform imports are made before the loop over gangs, and so before the others. */
        for (size_t operand = 0; operand < node->operands.count; operand++)
            REQUIRE(node->axes || !node_operand(node, operand)->axes);
    }
    for (size_t index = 0; index < region->body.count; index++) {
        const SsaNode *node = region->body.items[index];
        REQUIRE(node->opcode != OP_RESTORE);
    }
    validator->region = region;
    check_sequence(validator, &region->imports, region);
    check_sequence(validator, &region->body, region);
    close_scope(validator, &region->imports);
    close_scope(validator, &region->body);
    validator->region = NULL;
}

static void check_branch(ProgramValidator *validator, const SsaNode *branch)
{
    const SsaNodeList *arms[] = {&branch->body, &branch->otherwise};
    for (size_t arm = 0; arm < COUNT_OF(arms); arm++) {
        check_sequence(validator, arms[arm], branch);
        check_edge(validator, &branch->results, arm);
        close_scope(validator, arms[arm]);
    }
    define_joins(validator, &branch->results, branch, OP_MERGE, COUNT_OF(arms));
}

static void check_loop(ProgramValidator *validator, const SsaNode *node)
{
    check_edge(validator, &node->carried, 0);
    define_joins(validator, &node->carried, node, OP_CARRIED, 2);
    check_sequence(validator, &node->body, node);
    check_edge(validator, &node->carried, 1);
    for (size_t index = 0; index < node->leaves.count; index++)
        REQUIRE(is_visible(validator, node->leaves.items[index]));
    close_scope(validator, &node->carried);
    close_scope(validator, &node->body);
    define_joins(validator, &node->results, node, OP_RESULT, node->leaves.count);
}

static void check_operands(const ProgramValidator *validator, const SsaNode *node)
{
    for (size_t index = 0; index < node->operands.count; index++) {
        const SsaNode *operand = node_operand(node, index);
        if (validator->is_cut && node->holds_barrier)
            REQUIRE(operand->opcode == OP_RESTORE && operand->cell->is_uniform);
        else
            REQUIRE(is_visible(validator, operand) && operand->type->kind != TYPE_VOID);
    }
}

static void check_sequence(ProgramValidator *validator, const SsaNodeList *nodes, const SsaNode *parent)
{
    for (size_t index = 0; index < nodes->count; index++) {
        const SsaNode *node = nodes->items[index];
        check_operands(validator, node);
        define(validator, node, parent);
        check_position(validator, node);
        check_types(validator, node);
        if (node->opcode == OP_LEAVE)
            check_edge(validator, &parent->results, node->index);
        else if (node->opcode == OP_REGION)
            check_region(validator, node);
        else if (node->opcode == OP_IF)
            check_branch(validator, node);
        else if (node->opcode == OP_LOOP)
            check_loop(validator, node);
    }
}

void validate_program(const ThreadProgram *program, const char *stage, bool is_cut)
{
    ProgramValidator validator = {.program = program,
                                  .stage = stage,
                                  .is_cut = is_cut,
                                  .visibility = NEW_ARRAY(program->context, Visibility, program->node_count)};
    check_sequence(&validator, &program->body, NULL);
}
