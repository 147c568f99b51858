/* Mixed pointers, which reach more than one address space, become a tag and a pointer for each space.
 *
 * Every access through one is a branch on the tag, with an ordinary access in each arm, so no later stage
 * knows of them. A variable, parameter or result is a struct of those parts, which every target can hold and
 * every analysis can follow. In memory the pointer must keep its eight bytes, so there it is *packed* into an
 * integer: the address, shifted left, above the tag. A zeroed value of either form is the null pointer.
 *
 * Needs:  types from specialize.c, with a CONVERT wherever a pointer flows into a type with other spaces.
 * Gives:  IR in which every pointer has one space.
 * Misses: the analyses cannot follow a packed pointer, so they assume the worst of it.
 */
#include "ir/build.h"
#include "ir/query.h"
#include "passes/spaces/spaces.h"

enum { TAG_BITS = 2 };

typedef struct {
    Module *module;
    Context *context;
    const Function *function;
    Map addressed; /* The variables whose address is taken. */
    Map records;   /* mixed pointer type -> its struct */
    Map patched;   /* structs whose fields have their stored types */
} MixedLowering;

/* A mixed pointer taken apart. The expressions read only private variables, and are copied for each use. */
typedef struct {
    const Type *type;
    Expression *tag;
    Expression *pointers[SPACE_COUNT]; /* NULL for a space that this value cannot point into. */
} PointerParts;

static Expression *lower(MixedLowering *lowering, Expression *expression, Block *output);
static Expression *lower_call(MixedLowering *lowering, Expression *call, Block *output);
static Expression *lower_choice(MixedLowering *lowering, Expression *choice, Block *output);
static PointerParts take_apart(MixedLowering *lowering, Expression *pointer, Block *output);

/* ---- Types ---- */

static bool reaches(const Type *pointer, AddressSpace space)
{
    return pointer->space & space_bit(space);
}

/* The type as memory holds it. A struct with pointers is a variant that specialize.c made, so it can be
 * changed in place. */
static const Type *stored_type(MixedLowering *lowering, const Type *type)
{
    TypeTable *types = &lowering->module->types;
    if (type_is_mixed(type))
        return type_scalar(TYPE_ULONG);
    if (!type_contains(type, TYPE_POINTER))
        return type;
    if (type->kind == TYPE_POINTER)
        return type_pointer(types, stored_type(lowering, type->element), type->space, type->qualifiers);
    if (type->kind == TYPE_ARRAY)
        return type_array(types, stored_type(lowering, type->element), type->count);
    if (map_add(lowering->context, &lowering->patched, type))
        for (size_t i = 0; i < type->fields.count; i++)
            type->fields.items[i].type = stored_type(lowering, type->fields.items[i].type);
    return type;
}

static const Type *part_type(MixedLowering *lowering, const Type *mixed, AddressSpace space)
{
    return type_pointer(&lowering->module->types, stored_type(lowering, mixed->element), space,
                        mixed->qualifiers);
}

/* Types that differ only in qualifiers must have one struct, since the IR lets them stand for each other. So
 * the fields point to void. */
static const Type *record_type(MixedLowering *lowering, const Type *mixed)
{
    TypeTable *types = &lowering->module->types;
    Context *context = lowering->context;
    const Type *key = type_pointer(types, type_scalar(TYPE_VOID), mixed->space, 0);
    Type *record = map_get(&lowering->records, key);
    if (record)
        return record;
    record = type_open_struct(types, name_intern(context, "mixed_pointer"), false, NO_SPAN);
    type_add_field(types, record, name_intern(context, "space"), type_scalar(TYPE_INT), 0, NO_SPAN);
    for (AddressSpace space = SPACE_PRIVATE; space <= SPACE_CONSTANT; space++)
        if (reaches(mixed, space))
            type_add_field(types, record,
                           name_intern(context, context_format(context, "in_%s", address_space_name(space))),
                           part_type(lowering, key, space), 0, NO_SPAN);
    type_close_struct(record, 0);
    map_put(context, &lowering->records, key, record);
    return record;
}

static const Type *value_type(MixedLowering *lowering, const Type *type)
{
    return type_is_mixed(type) ? record_type(lowering, type) : stored_type(lowering, type);
}

static void lower_variable(MixedLowering *lowering, Variable *variable)
{
    if (type_is_mixed(variable->type))
        variable->qualifiers &= ~(unsigned)QUALIFIER_RESTRICT;
    const bool is_in_memory = !variable_is_private(variable) || map_get(&lowering->addressed, variable);
    variable->type = (is_in_memory ? stored_type : value_type)(lowering, variable->type);
}

/* ---- Parts ---- */

static Expression *copy(const MixedLowering *lowering, const Expression *expression)
{
    return ir_copy_expression(lowering->module, expression, NULL);
}

/* Evaluates `value` once, here. */
static Expression *evaluate_once(const MixedLowering *lowering, Expression *value, Block *output)
{
    return value->kind == EXPRESSION_CONSTANT ? value : ir_spill(lowering->module, output, "part", value);
}

static Expression *tag_of(const MixedLowering *lowering, AddressSpace space, Span span)
{
    return ir_integer(lowering->module, type_scalar(TYPE_INT), space - SPACE_PRIVATE, span);
}

static Expression *part(MixedLowering *lowering, const PointerParts *parts, AddressSpace space)
{
    return parts->pointers[space]
               ? copy(lowering, parts->pointers[space])
               : ir_zero(lowering->module, part_type(lowering, parts->type, space), parts->tag->span);
}

static Expression *points_into(const MixedLowering *lowering, const PointerParts *parts, AddressSpace space)
{
    return ir_binary(lowering->module, OPERATION_EQUAL, copy(lowering, parts->tag),
                     tag_of(lowering, space, parts->tag->span));
}

/* Selects the arm that the tag names. A null pointer may have any tag, so the first arm serves for every
 * space that has none. */
static Expression *select_by_tag(const MixedLowering *lowering, const PointerParts *parts,
                                 Expression *const *arms)
{
    Expression *result = NULL;
    for (AddressSpace space = SPACE_PRIVATE; space <= SPACE_CONSTANT; space++)
        if (arms[space])
            result =
                result ? ir_select(lowering->module, points_into(lowering, parts, space), arms[space], result)
                       : arms[space];
    return result;
}

/* Runs `statement` with the part that the tag names in `slot`. */
static void branch_on_tag(MixedLowering *lowering, const PointerParts *parts, Expression **slot,
                          const Statement *statement, Block *output)
{
    Module *module = lowering->module;
    Statement *result = NULL;
    for (AddressSpace space = SPACE_PRIVATE; space <= SPACE_CONSTANT; space++) {
        if (!parts->pointers[space])
            continue;
        *slot = parts->pointers[space];
        Statement *arm = ir_copy_statement(module, statement, &(Map){0});
        if (result) {
            Statement *branch = ir_if(module, points_into(lowering, parts, space));
            ir_append(module, &branch->body, arm);
            ir_append(module, &branch->otherwise, result);
            arm = branch;
        }
        result = arm;
    }
    ir_append(module, output, result);
}

static Expression *value_by_tag(MixedLowering *lowering, const PointerParts *parts, Expression **slot,
                                Expression *value, Block *output)
{
    Module *module = lowering->module;
    Variable *result = ir_temporary(module, "value", value->type, value->span);
    ir_append(module, output, ir_declare(module, result, NULL));
    branch_on_tag(lowering, parts, slot, ir_assign(module, result, value), output);
    return ir_read(module, result, value->span);
}

/* Converts a mixed pointer to bool or to ulong. */
static Expression *convert_parts(MixedLowering *lowering, const PointerParts *parts, TypeKind kind)
{
    Expression *arms[SPACE_COUNT] = {0};
    for (AddressSpace space = SPACE_PRIVATE; space <= SPACE_CONSTANT; space++)
        if (parts->pointers[space])
            arms[space] = ir_convert(lowering->module, part(lowering, parts, space), type_scalar(kind));
    return select_by_tag(lowering, parts, arms);
}

static Expression *with_constant(Module *module, Operation operation, Expression *value, int64_t constant)
{
    return ir_binary(module, operation, value, ir_integer(module, value->type, constant, value->span));
}

/* `type` is the struct, or ulong for the packed form. */
static Expression *put_together(MixedLowering *lowering, const PointerParts *parts, const Type *type)
{
    Module *module = lowering->module;
    if (type->kind != TYPE_STRUCT) {
        Expression *address = convert_parts(lowering, parts, TYPE_ULONG);
        return ir_binary(module, OPERATION_BIT_OR,
                         with_constant(module, OPERATION_SHIFT_LEFT, address, TAG_BITS),
                         ir_convert(module, copy(lowering, parts->tag), type));
    }
    Expression *fields[SPACE_COUNT] = {copy(lowering, parts->tag)};
    size_t count = 1;
    for (AddressSpace space = SPACE_PRIVATE; space <= SPACE_CONSTANT; space++)
        if (reaches(parts->type, space)) {
            fields[count] = ir_convert(module, part(lowering, parts, space), type_part(type, count));
            count++;
        }
    return ir_expression(module, EXPRESSION_COMPOSE, type, parts->tag->span, count, fields);
}

/* The reverse of put_together(). */
static PointerParts read_parts(MixedLowering *lowering, Expression *value, const Type *type, Block *output)
{
    Module *module = lowering->module;
    const bool is_packed = value->type->kind != TYPE_STRUCT;
    if (is_packed || !expression_variable(value))
        value = ir_spill(module, output, "pointer", value);
    PointerParts parts = {.type = type};
    uint32_t field = 0;
    parts.tag = is_packed
                    ? ir_convert(module, with_constant(module, OPERATION_BIT_AND, value, (1 << TAG_BITS) - 1),
                                 type_scalar(TYPE_INT))
                    : ir_load(module, ir_member(module, value->operands[0], field++));
    for (AddressSpace space = SPACE_PRIVATE; space <= SPACE_CONSTANT; space++) {
        if (!reaches(type, space))
            continue;
        Expression *pointer;
        if (is_packed) {
            /* The shift is signed, since some machines extend an address by its sign. */
            Expression *bits = ir_convert(module, value, type_scalar(TYPE_LONG));
            pointer =
                ir_convert(module, with_constant(module, OPERATION_SHIFT_RIGHT, bits, TAG_BITS), value->type);
        } else {
            pointer = ir_load(module, ir_member(module, value->operands[0], field++));
        }
        parts.pointers[space] = ir_convert(module, pointer, part_type(lowering, type, space));
    }
    return parts;
}

/* ---- Expressions. What must be evaluated first is appended to `output`. ---- */

/* Lowers a value for a destination whose lowered type is `type`. */
static Expression *lower_as(MixedLowering *lowering, Expression *value, const Type *type, Block *output)
{
    if (!type_is_mixed(value->type))
        return lower(lowering, value, output);
    if (value->kind == EXPRESSION_CONSTANT)
        return ir_zero(lowering->module, type, value->span);
    if (type->kind == TYPE_STRUCT && value->kind == EXPRESSION_CALL)
        return lower_call(lowering, value, output);
    if (type->kind == TYPE_STRUCT && value->kind == EXPRESSION_SELECT)
        return lower_choice(lowering, value, output);
    const PointerParts parts = take_apart(lowering, value, output);
    return put_together(lowering, &parts, type);
}

/* If the place is reached through a mixed pointer, fills in `parts` and returns the operand that holds the
 * pointer. Otherwise returns NULL. */
static Expression **lower_place(MixedLowering *lowering, Expression *place, PointerParts *parts,
                                Block *output)
{
    Expression **operands = place->operands;
    if (place->kind == EXPRESSION_VARIABLE) {
        place->type = place->variable->type;
        return NULL;
    }
    place->type = stored_type(lowering, place->type);
    if (place->kind == EXPRESSION_DEREFERENCE) {
        if (type_is_mixed(operands[0]->type)) {
            *parts = take_apart(lowering, operands[0], output);
            return operands;
        }
        operands[0] = lower(lowering, operands[0], output);
        return NULL;
    }
    Expression **slot = lower_place(lowering, operands[0], parts, output);
    if (place->kind == EXPRESSION_ELEMENT) {
        Expression *index = lower(lowering, operands[1], output);
        operands[1] = slot ? evaluate_once(lowering, index, output) : index;
    }
    return slot;
}

static Expression *lower_load(MixedLowering *lowering, Expression *load, Block *output)
{
    PointerParts parts;
    Expression **slot = lower_place(lowering, load->operands[0], &parts, output);
    load->type = load->operands[0]->type;
    return slot ? value_by_tag(lowering, &parts, slot, load, output) : load;
}

static Expression *lower_call(MixedLowering *lowering, Expression *call, Block *output)
{
    for (uint32_t i = 0; i < call->operand_count; i++)
        call->operands[i] =
            lower_as(lowering, call->operands[i], call->callee->parameters.items[i]->type, output);
    call->type = call->callee->result;
    return call;
}

/* Lowers a SELECT, AND or OR. If an arm needs statements, it becomes an IF, so that they run only with that
 * arm. */
static Expression *lower_choice(MixedLowering *lowering, Expression *choice, Block *output)
{
    Module *module = lowering->module;
    Expression **operands = choice->operands;
    Block needs[3] = {0};
    choice->type = value_type(lowering, choice->type);
    operands[0] = lower(lowering, operands[0], output);
    for (uint32_t i = 1; i < choice->operand_count; i++)
        operands[i] = lower_as(lowering, operands[i], choice->type, &needs[i]);
    if (!needs[1].count && !needs[2].count)
        return choice;

    const bool is_select = choice->kind == EXPRESSION_SELECT;
    const bool is_or = !is_select && choice->operation == OPERATION_OR;
    Variable *result = ir_temporary(module, "chosen", choice->type, choice->span);
    ir_append(module, output, ir_declare(module, result, NULL));
    ir_append(module, &needs[1], ir_assign(module, result, operands[1]));
    ir_append(module, &needs[2],
              ir_assign(module, result, is_select ? operands[2] : ir_bool(module, is_or, choice->span)));
    Statement *branch = ir_append(module, output, ir_if(module, operands[0]));
    branch->body = needs[is_or ? 2 : 1];
    branch->otherwise = needs[is_or ? 1 : 2];
    return ir_read(module, result, choice->span);
}

/* Lowers a comparison or a distance. Pointers with different tags are equal only if both are null. */
static Expression *relate_pointers(MixedLowering *lowering, const Expression *relation, Block *output)
{
    Module *module = lowering->module;
    const PointerParts left = take_apart(lowering, relation->operands[0], output);
    const PointerParts right = take_apart(lowering, relation->operands[1], output);
    Expression *arms[SPACE_COUNT] = {0};
    for (AddressSpace space = SPACE_PRIVATE; space <= SPACE_CONSTANT; space++) {
        if (!reaches(left.type, space))
            continue;
        arms[space] =
            ir_expression(module, relation->kind, relation->type, relation->span, 2,
                          (Expression *[]){part(lowering, &left, space), part(lowering, &right, space)});
        arms[space]->operation = relation->operation;
    }
    Expression *within = select_by_tag(lowering, &left, arms), *apart;
    if (relation->kind == EXPRESSION_DISTANCE)
        return within;
    if (relation->operation >= OPERATION_LESS) {
        apart = ir_binary(module, relation->operation, copy(lowering, left.tag), copy(lowering, right.tag));
    } else {
        apart = ir_binary(module, OPERATION_OR, convert_parts(lowering, &left, TYPE_BOOL),
                          convert_parts(lowering, &right, TYPE_BOOL));
        if (relation->operation == OPERATION_EQUAL)
            apart = ir_unary(module, OPERATION_NOT, apart);
    }
    Expression *same =
        ir_binary(module, OPERATION_EQUAL, copy(lowering, left.tag), copy(lowering, right.tag));
    return ir_select(module, same, within, apart);
}

/* Lowers an operation whose first operand is a mixed pointer, and whose result is not. */
static Expression *lower_use(MixedLowering *lowering, Expression *use, Block *output)
{
    if (use->kind == EXPRESSION_BINARY || use->kind == EXPRESSION_DISTANCE)
        return relate_pointers(lowering, use, output);
    const PointerParts parts = take_apart(lowering, use->operands[0], output);
    if (use->kind == EXPRESSION_CONVERT)
        return convert_parts(lowering, &parts, use->type->kind);
    for (uint32_t i = 1; i < use->operand_count; i++) /* Only an atomic has further operands. */
        use->operands[i] = evaluate_once(lowering, lower(lowering, use->operands[i], output), output);
    return value_by_tag(lowering, &parts, use->operands, use, output);
}

/* A pointer that nothing gave a space is typed as global, yet may flow into another space. It is null, unless
 * it was copied as bytes. */
static Expression *move_to_space(const MixedLowering *lowering, Expression *pointer, const Type *type,
                                 Block *output)
{
    Module *module = lowering->module;
    pointer = evaluate_once(lowering, pointer, output);
    Expression *number = ir_convert(module, copy(lowering, pointer), type_scalar(TYPE_ULONG));
    return ir_select(module, ir_convert(module, pointer, type_scalar(TYPE_BOOL)),
                     ir_convert(module, number, type), ir_zero(module, type, pointer->span));
}

/* Lowers any value that is not a mixed pointer. */
static Expression *lower(MixedLowering *lowering, Expression *expression, Block *output)
{
    Expression **operands = expression->operands;
    const ExpressionKind kind = expression->kind;
    if (kind == EXPRESSION_LOAD)
        return lower_load(lowering, expression, output);
    if (kind == EXPRESSION_CALL)
        return lower_call(lowering, expression, output);
    if (kind == EXPRESSION_SELECT || (kind == EXPRESSION_BINARY && expression->operation >= OPERATION_AND))
        return lower_choice(lowering, expression, output);
    expression->type = stored_type(lowering, expression->type);
    if (kind == EXPRESSION_ADDRESS) {
        lower_place(lowering, operands[0], &(PointerParts){0}, output);
        return expression;
    }
    if (kind == EXPRESSION_BUILTIN && builtin_describes_copy(expression->builtin))
        for (uint32_t i = 0; i < expression->operand_count; i++)
            if (type_is_mixed(operands[i]->type))
                operands[i] = ir_convert(lowering->module, operands[i], type_scalar(TYPE_ULONG));
    if (kind != EXPRESSION_COMPOSE && expression->operand_count && type_is_mixed(operands[0]->type))
        return lower_use(lowering, expression, output);
    for (uint32_t i = 0; i < expression->operand_count; i++)
        operands[i] = lower_as(lowering, operands[i], type_scalar(TYPE_ULONG), output);
    if (kind == EXPRESSION_CONVERT && expression->type->kind == TYPE_POINTER &&
        operands[0]->type->kind == TYPE_POINTER && expression->type->space != operands[0]->type->space)
        return move_to_space(lowering, operands[0], expression->type, output);
    return expression;
}

static PointerParts single_part(const MixedLowering *lowering, Expression *pointer, const Type *type)
{
    PointerParts parts = {.type = type, .tag = tag_of(lowering, pointer->type->space, pointer->span)};
    parts.pointers[pointer->type->space] = pointer;
    return parts;
}

/* Applies an ADDRESS, OFFSET, CONVERT or assume_uniform() to each part in turn. */
static PointerParts derive_parts(MixedLowering *lowering, Expression *pointer, Block *output)
{
    Expression **slot = pointer->operands;
    PointerParts parts = {0};
    if (pointer->kind == EXPRESSION_ADDRESS)
        slot = lower_place(lowering, pointer->operands[0], &parts, output);
    else if (type_is_mixed((*slot)->type))
        parts = take_apart(lowering, *slot, output);
    else
        parts = single_part(lowering, evaluate_once(lowering, lower(lowering, *slot, output), output), NULL);
    if (pointer->kind == EXPRESSION_OFFSET)
        pointer->operands[1] = evaluate_once(lowering, lower(lowering, pointer->operands[1], output), output);
    if (pointer->kind == EXPRESSION_BUILTIN)
        parts.tag =
            ir_builtin(lowering->module, pointer->builtin, parts.tag->type, pointer->span, 1, &parts.tag);
    parts.type = pointer->type;
    for (AddressSpace space = SPACE_PRIVATE; space <= SPACE_CONSTANT; space++) {
        if (!parts.pointers[space])
            continue;
        *slot = parts.pointers[space];
        pointer->type = part_type(lowering, parts.type, space);
        if (pointer->kind != EXPRESSION_CONVERT || pointer->type != (*slot)->type)
            parts.pointers[space] = copy(lowering, pointer);
    }
    return parts;
}

static PointerParts take_apart(MixedLowering *lowering, Expression *pointer, Block *output)
{
    const Type *type = pointer->type;
    switch (pointer->kind) {
    case EXPRESSION_CONSTANT:
        pointer->type = part_type(lowering, type, first_space(type->space));
        return single_part(lowering, pointer, type);
    case EXPRESSION_LOAD:
        return read_parts(lowering, lower_load(lowering, pointer, output), type, output);
    case EXPRESSION_CALL:
        return read_parts(lowering, lower_call(lowering, pointer, output), type, output);
    case EXPRESSION_SELECT:
        return read_parts(lowering, lower_choice(lowering, pointer, output), type, output);
    default:
        return derive_parts(lowering, pointer, output);
    }
}

/* ---- Statements ---- */

static void lower_test(MixedLowering *lowering, Statement *loop, Block *output)
{
    Module *module = lowering->module;
    Block needs = {0};
    Expression *test = loop->value = lower(lowering, loop->value, &needs);
    if (!needs.count)
        return;
    if (loop->tests_last) {
        Variable *goes_on = ir_temporary(module, "goes_on", test->type, test->span);
        ir_append(module, output, ir_declare(module, goes_on, ir_bool(module, true, test->span)));
        ir_append_block(module, &loop->step, &needs);
        ir_append(module, &loop->step, ir_assign(module, goes_on, test));
        loop->value = ir_read(module, goes_on, test->span);
    } else {
        Statement *ends = ir_append(module, &needs, ir_if(module, ir_unary(module, OPERATION_NOT, test)));
        ir_append(module, &ends->body, ir_statement(module, STATEMENT_BREAK, test->span));
        ir_append_block(module, &needs, &loop->body);
        loop->body = needs;
        loop->value = NULL;
    }
}

static void lower_store(MixedLowering *lowering, Statement *store, Block *output)
{
    PointerParts parts;
    Expression **slot = lower_place(lowering, store->target, &parts, output);
    store->value = lower_as(lowering, store->value, store->target->type, output);
    if (slot) {
        store->value = evaluate_once(lowering, store->value, output);
        branch_on_tag(lowering, &parts, slot, store, output);
    } else {
        ir_append(lowering->module, output, store);
    }
}

static void lower_declaration(MixedLowering *lowering, Statement *declaration, Block *output)
{
    Module *module = lowering->module;
    Variable *variable = declaration->variable;
    Block needs = {0};
    lower_variable(lowering, variable);
    if (declaration->value)
        declaration->value = lower_as(lowering, declaration->value, variable->type, &needs);
    if (needs.count) {
        /* The value may mention the variable, so that is declared before anything is evaluated. */
        variable->qualifiers &= ~(unsigned)QUALIFIER_CONST;
        ir_append(module, &needs, ir_assign(module, variable, declaration->value));
        declaration->value = NULL;
    }
    ir_append(module, output, declaration);
    ir_append_block(module, output, &needs);
}

static void lower_statement(Statement *statement, Block *output, void *data)
{
    MixedLowering *lowering = data;
    Expression *value = statement->value;
    if (statement->kind == STATEMENT_STORE) {
        lower_store(lowering, statement, output);
        return;
    }
    if (statement->kind == STATEMENT_DECLARE) {
        lower_declaration(lowering, statement, output);
        return;
    }
    if (value && statement->kind == STATEMENT_LOOP)
        lower_test(lowering, statement, output);
    else if (value && value->kind == EXPRESSION_CALL)
        lower_call(lowering, value, output);
    else if (value)
        statement->value = lower_as(lowering, value, lowering->function->result, output);
    if (statement->kind != STATEMENT_EVALUATE || expression_is_action(statement->value))
        ir_append(lowering->module, output, statement);
}

static void note_addressed(Expression *expression, void *data)
{
    MixedLowering *lowering = data;
    if (expression->kind == EXPRESSION_ADDRESS && expression->operands[0]->kind == EXPRESSION_VARIABLE)
        map_add(lowering->context, &lowering->addressed, expression->operands[0]->variable);
}

void lower_mixed_pointers(Module *module)
{
    MixedLowering lowering = {.module = module, .context = module->context};
    visit_module(module, &(Visitor){.expression = note_addressed, .data = &lowering});
    for (size_t i = 0; i < module->variables.count; i++) {
        Variable *variable = module->variables.items[i];
        lower_variable(&lowering, variable);
        if (variable->initializer)
            variable->initializer = lower_as(&lowering, variable->initializer, variable->type, &(Block){0});
    }
    for (size_t i = 0; i < module->functions.count; i++) {
        Function *function = module->functions.items[i];
        lowering.function = function;
        function->result = value_type(&lowering, function->result);
        for (size_t index = 0; index < function->parameters.count; index++)
            lower_variable(&lowering, function->parameters.items[index]);
        rewrite_block(module, &function->body, lower_statement, &lowering);
    }
}
