/* Runs IR at compile time, for constexpr. Each variable is an object of bytes, and a pointer is an object's
 * number and an offset into it, so structs, arrays and references need no cases of their own. Whatever is
 * beyond this is simply not a constant. */
#include "parser/irgen/irgen.h"
#include "parser/sema/functions.h"

enum { CHUNK_BYTES = 4096, DEEPEST_CALL = 600, LARGEST_OBJECT = 1 << 24, OUTSIDE = 1 << 30 };

typedef enum { GOES_ON, BREAKS, CONTINUES, RETURNS, GIVES_UP } Completion;

typedef struct {
    const Variable *variable;
    unsigned char *bytes; /* NULL for a run-time variable, of which only the address can be used. */
} ConstantObject;

typedef struct StackChunk {
    struct StackChunk *next;
    size_t size, used;
    unsigned char *bytes;
} StackChunk;

typedef struct {
    Sema *sema;
    size_t *steps_left;
    FoldStatus status;
    /* Objects from outside the evaluation are numbered from OUTSIDE, and are read-only. */
    LIST_OF(ConstantObject) locals, outside;
    size_t frame, depth; /* Where the locals of the innermost call begin, and how many calls are active. */
    unsigned char *result;
    StackChunk *chunk;
} ConstantEvaluator;

typedef struct {
    StackChunk *chunk;
    size_t used, locals;
} StackMark;

static StackMark mark(const ConstantEvaluator *evaluator)
{
    return (StackMark){evaluator->chunk, evaluator->chunk->used, evaluator->locals.count};
}

static void release(ConstantEvaluator *evaluator, StackMark mark)
{
    evaluator->chunk = mark.chunk;
    evaluator->chunk->used = mark.used;
    evaluator->locals.count = mark.locals;
}

/* Returns zeroed memory from the evaluator's stack. */
static unsigned char *allocate(ConstantEvaluator *evaluator, uint64_t size)
{
    StackChunk *chunk = evaluator->chunk;
    if (chunk->used + size > chunk->size) {
        if (!chunk->next || chunk->next->size < size) {
            chunk->next = NEW(evaluator->sema->context, StackChunk);
            chunk->next->size = size > CHUNK_BYTES ? size : CHUNK_BYTES;
            chunk->next->bytes = context_allocate(evaluator->sema->context, chunk->next->size, 1);
        }
        chunk = evaluator->chunk = chunk->next;
        chunk->used = 0;
    }
    chunk->used += size;
    return memset(chunk->bytes + chunk->used - size, 0, size);
}

static bool take_steps(ConstantEvaluator *evaluator, uint64_t steps)
{
    *evaluator->steps_left -= steps < *evaluator->steps_left ? steps : *evaluator->steps_left;
    return *evaluator->steps_left;
}

static const Type *scalar_type(const Type *type)
{
    return type->kind == TYPE_POINTER ? type_scalar(TYPE_ULONG) : type;
}

static bool compute(ConstantEvaluator *evaluator, const Expression *expression, unsigned char *result);

static bool compute_scalar(ConstantEvaluator *evaluator, const Expression *expression, Scalar *value)
{
    unsigned char bytes[sizeof(Scalar)];
    if (!compute(evaluator, expression, bytes))
        return false;
    *value = scalar_load(scalar_type(expression->type), bytes);
    return true;
}

/* ---- Memory ---- */

static uint64_t address_of_variable(ConstantEvaluator *evaluator, const Variable *variable)
{
    for (size_t index = evaluator->locals.count; index-- > evaluator->frame;)
        if (evaluator->locals.items[index].variable == variable)
            return (uint64_t)(index + 1) << 32;
    size_t index = 0;
    while (index < evaluator->outside.count && evaluator->outside.items[index].variable != variable)
        index++;
    if (index == evaluator->outside.count)
        LIST_PUSH(evaluator->sema->context, &evaluator->outside, (ConstantObject){variable, NULL});
    return (uint64_t)(OUTSIDE + index) << 32;
}

/* A table, or a const variable of the function being compiled, gets its bytes when it is first read. */
static unsigned char *outside_bytes(ConstantEvaluator *evaluator, size_t index)
{
    const Variable *variable = evaluator->outside.items[index].variable;
    const Expression *known = variable->storage == STORAGE_CONSTANT
                                  ? variable->initializer
                                  : map_get(&evaluator->sema->known_values, variable);
    if (evaluator->outside.items[index].bytes || !known || variable->type->size > LARGEST_OBJECT ||
        !take_steps(evaluator, variable->type->size / 8) || evaluator->depth >= DEEPEST_CALL)
        return evaluator->outside.items[index].bytes;
    unsigned char *bytes = context_allocate(evaluator->sema->context, variable->type->size, 1);
    size_t frame = evaluator->frame;
    evaluator->frame = evaluator->locals.count;
    evaluator->depth++;
    bytes = compute(evaluator, known, bytes) ? bytes : NULL;
    evaluator->depth--;
    evaluator->frame = frame;
    return evaluator->outside.items[index].bytes = bytes;
}

/* NULL if the access leaves its object, or if the object does not allow it. */
static unsigned char *bytes_at(ConstantEvaluator *evaluator, uint64_t address, uint64_t size, bool writes)
{
    uint64_t number = address >> 32, offset = (uint32_t)address;
    const ConstantObject *object = NULL;
    if (number >= OUTSIDE && number - OUTSIDE < evaluator->outside.count && !writes &&
        outside_bytes(evaluator, number - OUTSIDE))
        object = &evaluator->outside.items[number - OUTSIDE];
    else if (number && number <= evaluator->locals.count)
        object = &evaluator->locals.items[number - 1];
    return object && offset + size <= object->variable->type->size ? object->bytes + offset : NULL;
}

static bool locate(ConstantEvaluator *evaluator, const Expression *place, uint64_t *address)
{
    Scalar value = {0};
    if (place->kind == EXPRESSION_VARIABLE) {
        *address = address_of_variable(evaluator, place->variable);
        return true;
    }
    if (place->kind == EXPRESSION_DEREFERENCE) {
        bool is_known = compute_scalar(evaluator, place->operands[0], &value);
        *address = is_known ? value.bits : 0;
        return is_known;
    }
    const Type *whole = place->operands[0]->type;
    if (!locate(evaluator, place->operands[0], address) ||
        (place->kind == EXPRESSION_ELEMENT &&
         (!compute_scalar(evaluator, place->operands[1], &value) || value.bits > whole->count)))
        return false;
    *address += place->kind == EXPRESSION_MEMBER ? whole->fields.items[place->member].offset
                                                 : value.bits * place->type->size;
    return true;
}

/* ---- Expressions ---- */

static Completion run_block(ConstantEvaluator *evaluator, const Block *block);

static bool call(ConstantEvaluator *evaluator, const Expression *expression, unsigned char *result)
{
    Sema *sema = evaluator->sema;
    Instance *callee = map_get(&sema->instances, expression->callee);
    if (!callee || !is_constexpr(sema, callee) || evaluator->depth >= DEEPEST_CALL ||
        !take_steps(evaluator, 1))
        return false;
    unsigned char **arguments =
        (unsigned char **)allocate(evaluator, (expression->operand_count + 1) * sizeof *arguments);
    arguments = (unsigned char **)align_up((uintptr_t)arguments,
                                           sizeof *arguments); /* NOLINT(performance-no-int-to-ptr) */
    for (size_t index = 0; index < expression->operand_count; index++)
        if (!compute(evaluator, expression->operands[index],
                     arguments[index] = allocate(evaluator, expression->operands[index]->type->size)))
            return false;
    check_body(sema, callee);
    if (callee->progress != RESOLVED || !repeat_failure(sema, callee->failure))
        return false;
    size_t frame = evaluator->frame;
    unsigned char *outer = evaluator->result;
    evaluator->frame = evaluator->locals.count;
    evaluator->result = result;
    evaluator->depth++;
    for (size_t index = 0; index < expression->operand_count; index++)
        LIST_PUSH(sema->context, &evaluator->locals,
                  (ConstantObject){expression->callee->parameters.items[index], arguments[index]});
    Completion outcome = run_block(evaluator, &expression->callee->body);
    evaluator->depth--;
    evaluator->frame = frame;
    evaluator->result = outer;
    return outcome == RETURNS || (outcome == GOES_ON && expression->type->kind == TYPE_VOID);
}

/* One lane of an operation, by the IR's own arithmetic. An address does not become a number, nor the reverse.
 */
static bool compute_lane(ConstantEvaluator *evaluator, const Expression *expression,
                         unsigned char *const *operands, unsigned lane, unsigned char *result)
{
    Expression scalar = *expression, constants[3], *parts[3];
    for (size_t index = 0; index < expression->operand_count; index++) {
        const Type *type = type_lane(expression->operands[index]->type);
        constants[index] =
            (Expression){.kind = EXPRESSION_CONSTANT,
                         .type = scalar_type(type),
                         .constant = scalar_load(scalar_type(type), operands[index] + lane * type->size)};
        parts[index] = &constants[index];
        bool crosses = (type->kind == TYPE_POINTER) != (expression->type->kind == TYPE_POINTER) &&
                       expression->type->kind != TYPE_BOOL;
        if (expression->kind == EXPRESSION_CONVERT && crosses && constants[index].constant.bits)
            return false;
    }
    scalar.operands = parts;
    scalar.type = scalar_type(type_lane(expression->type));
    Scalar value;
    /* The IR defines every shift, but in C++ a shift by the width or more is not a constant expression. */
    bool shifts_too_far =
        evaluator->sema->errors.is_substituting && scalar.kind == EXPRESSION_BINARY &&
        (scalar.operation == OPERATION_SHIFT_LEFT || scalar.operation == OPERATION_SHIFT_RIGHT) &&
        scalar.operand_count == 2 && constants[1].constant.bits >= 8 * (uint64_t)scalar.type->size;
    FoldStatus status = shifts_too_far ? FOLD_OUT_OF_RANGE : fold_expression(&scalar, NULL, &value);
    if (status == FOLD_OK)
        scalar_store(scalar.type, value, result + lane * scalar.type->size);
    evaluator->status = status == FOLD_OK ? evaluator->status : status;
    return status == FOLD_OK;
}

static bool compute_operation(ConstantEvaluator *evaluator, const Expression *expression,
                              unsigned char *result)
{
    unsigned char *operands[3];
    if (!expression->operand_count || expression->operand_count > COUNT_OF(operands))
        return false;
    for (size_t index = 0; index < expression->operand_count; index++)
        if (!compute(evaluator, expression->operands[index],
                     operands[index] = allocate(evaluator, expression->operands[index]->type->size)))
            return false;
    const Type *type = expression->type, *lane = type_lane(type);
    for (unsigned index = 0; index < type_lane_count(type); index++) {
        if (expression->kind == EXPRESSION_BITCAST || expression->kind == EXPRESSION_SPLAT ||
            expression->kind == EXPRESSION_SWIZZLE)
            memcpy(result + index * lane->size,
                   operands[0] + (expression->kind == EXPRESSION_SWIZZLE   ? expression->lanes[index]
                                  : expression->kind == EXPRESSION_BITCAST ? index
                                                                           : 0) *
                                     lane->size,
                   lane->size);
        else if (!compute_lane(evaluator, expression, operands, index, result))
            return false;
    }
    return true;
}

static bool compute_parts(ConstantEvaluator *evaluator, const Expression *expression, unsigned char *result)
{
    const Type *type = expression->type;
    memset(result, 0, type->size);
    for (size_t index = 0; index < expression->operand_count; index++) {
        uint64_t offset = type->kind == TYPE_STRUCT
                              ? type->fields.items[type->is_union ? expression->member : index].offset
                              : index * type->element->size;
        if (!compute(evaluator, expression->operands[index], result + offset))
            return false;
    }
    return true;
}

static bool compute_by_kind(ConstantEvaluator *evaluator, const Expression *expression, unsigned char *result)
{
    Expression *const *operands = expression->operands;
    Scalar value = {0}, other;
    switch (expression->kind) {
    case EXPRESSION_CONSTANT:
        value = expression->constant;
        break;
    case EXPRESSION_LOAD: {
        const unsigned char *bytes = locate(evaluator, operands[0], &value.bits)
                                         ? bytes_at(evaluator, value.bits, expression->type->size, false)
                                         : NULL;
        return bytes && take_steps(evaluator, expression->type->size / 64) &&
               memmove(result, bytes, expression->type->size);
    }
    case EXPRESSION_ADDRESS:
        if (!locate(evaluator, operands[0], &value.bits))
            return false;
        break;
    case EXPRESSION_OFFSET:
    case EXPRESSION_DISTANCE: {
        uint64_t size = operands[0]->type->element->size;
        if (!compute_scalar(evaluator, operands[0], &value) ||
            !compute_scalar(evaluator, operands[1], &other))
            return false;
        value.integer = expression->kind == EXPRESSION_OFFSET
                            ? (int64_t)(value.bits + other.bits * size)
                            : (int64_t)(value.bits - other.bits) / (int64_t)size;
        break;
    }
    case EXPRESSION_SELECT:
        return compute_scalar(evaluator, operands[0], &value) &&
               compute(evaluator, operands[value.bits ? 1 : 2], result);
    case EXPRESSION_COMPOSE:
        return compute_parts(evaluator, expression, result);
    case EXPRESSION_CALL:
        return call(evaluator, expression, result);
    case EXPRESSION_BUILTIN:
        if (expression->builtin == BUILTIN_ASSERT || expression->builtin == BUILTIN_ASSUME)
            return compute_scalar(evaluator, operands[0], &value) && value.bits;
        return !expression_is_action(expression) && compute_operation(evaluator, expression, result);
    default:
        if (expression->kind != EXPRESSION_BINARY || expression->operation < OPERATION_AND)
            return expression->operand_count && compute_operation(evaluator, expression, result);
        if (!compute_scalar(evaluator, operands[0], &value))
            return false;
        if (value.bits == (expression->operation == OPERATION_AND))
            return compute(evaluator, operands[1], result);
    }
    scalar_store(scalar_type(expression->type), value, result);
    return true;
}

static bool compute(ConstantEvaluator *evaluator, const Expression *expression, unsigned char *result)
{
    if (expression->type->size > LARGEST_OBJECT)
        return false;
    StackMark before = mark(evaluator);
    descend(evaluator->sema, expression->span);
    bool is_known = compute_by_kind(evaluator, expression, result);
    ascend(evaluator->sema);
    release(evaluator, before);
    return is_known;
}

/* ---- Statements ---- */

static Completion run_loop(ConstantEvaluator *evaluator, const Statement *loop)
{
    for (bool skips_test = loop->tests_last; take_steps(evaluator, 1); skips_test = false) {
        Scalar holds = {.bits = 1};
        if (loop->value && !skips_test && !compute_scalar(evaluator, loop->value, &holds))
            break;
        Completion outcome = holds.bits ? run_block(evaluator, &loop->body) : BREAKS;
        if (outcome != GOES_ON && outcome != CONTINUES)
            return outcome == BREAKS ? GOES_ON : outcome;
        if (run_block(evaluator, &loop->step) != GOES_ON)
            break;
    }
    return GIVES_UP;
}

static Completion run_switch(ConstantEvaluator *evaluator, const Statement *selection)
{
    Scalar value;
    if (!compute_scalar(evaluator, selection->value, &value))
        return GIVES_UP;
    size_t entry = selection->cases.count;
    for (size_t index = 0; index < selection->cases.count; index++) {
        const Case *option = &selection->cases.items[index];
        if (option->is_default && entry == selection->cases.count)
            entry = index;
        for (size_t label = 0; label < option->labels.count; label++)
            if (option->labels.items[label].bits == value.bits)
                entry = index;
    }
    Completion outcome = GOES_ON;
    for (; outcome == GOES_ON && entry < selection->cases.count; entry++)
        outcome = run_block(evaluator, &selection->cases.items[entry].body);
    return outcome == BREAKS ? GOES_ON : outcome;
}

static bool run_action(ConstantEvaluator *evaluator, const Statement *statement)
{
    const Type *type = statement->variable ? statement->variable->type : statement->value->type;
    if (type->size > LARGEST_OBJECT || !take_steps(evaluator, type->size / 64))
        return false;
    StackMark before = mark(evaluator);
    unsigned char *value = allocate(evaluator, type->size), *target = NULL;
    uint64_t address;
    if (statement->value && !compute(evaluator, statement->value, value))
        return false;
    if (statement->variable) {
        LIST_PUSH(evaluator->sema->context, &evaluator->locals, (ConstantObject){statement->variable, value});
        return true;
    }
    if (statement->target && locate(evaluator, statement->target, &address) &&
        (target = bytes_at(evaluator, address, type->size, true)))
        memcpy(target, value, type->size);
    release(evaluator, before);
    return target || !statement->target;
}

static Completion run_statement(ConstantEvaluator *evaluator, const Statement *statement)
{
    Scalar holds;
    switch (statement->kind) {
    case STATEMENT_BLOCK:
        return run_block(evaluator, &statement->body);
    case STATEMENT_IF:
        return compute_scalar(evaluator, statement->value, &holds)
                   ? run_block(evaluator, holds.bits ? &statement->body : &statement->otherwise)
                   : GIVES_UP;
    case STATEMENT_LOOP:
        return run_loop(evaluator, statement);
    case STATEMENT_SWITCH:
        return run_switch(evaluator, statement);
    case STATEMENT_BREAK:
        return BREAKS;
    case STATEMENT_CONTINUE:
        return CONTINUES;
    case STATEMENT_RETURN:
        return !statement->value || compute(evaluator, statement->value, evaluator->result) ? RETURNS
                                                                                            : GIVES_UP;
    default:
        return run_action(evaluator, statement) ? GOES_ON : GIVES_UP;
    }
}

static Completion run_statements(ConstantEvaluator *evaluator, const Block *block)
{
    Completion outcome = GOES_ON;
    for (size_t index = 0; outcome == GOES_ON && index < block->count; index++) {
        descend(evaluator->sema, block->items[index]->span);
        outcome = take_steps(evaluator, 1) ? run_statement(evaluator, block->items[index]) : GIVES_UP;
        ascend(evaluator->sema);
    }
    return outcome;
}

static Completion run_block(ConstantEvaluator *evaluator, const Block *block)
{
    StackMark before = mark(evaluator);
    Completion outcome = run_statements(evaluator, block);
    release(evaluator, before);
    return outcome;
}

/* ---- From bytes back to a constant ---- */

static bool is_zero(const unsigned char *bytes, uint64_t size)
{
    return !size || (!bytes[0] && !memcmp(bytes, bytes + 1, size - 1));
}

static Expression *constant_of(Sema *sema, const Type *type, const unsigned char *bytes, Span span);

/* Uses the first member whose value reproduces all the union's bytes. */
static Expression *union_constant(Sema *sema, const Type *type, const unsigned char *bytes, Span span)
{
    for (uint32_t member = 0; member < type->fields.count; member++) {
        Expression *part = constant_of(sema, type->fields.items[member].type, bytes, span);
        unsigned char *again = context_allocate(sema->context, type->size, 1);
        if (part)
            fold_initializer(part, again);
        if (!part || memcmp(again, bytes, type->size) != 0)
            continue;
        Expression *whole = ir_expression(sema->module, EXPRESSION_COMPOSE, type, span, 1, &part);
        whole->member = member;
        return whole;
    }
    return NULL;
}

/* NULL if the value holds an address, which has no meaning outside this evaluation. */
static Expression *constant_of(Sema *sema, const Type *type, const unsigned char *bytes, Span span)
{
    if (is_zero(bytes, type->size) || type->kind == TYPE_POINTER)
        return is_zero(bytes, type->size) ? ir_zero(sema->module, type, span) : NULL;
    if (type_is_scalar(type))
        return ir_constant(sema->module, type, scalar_load(type, bytes), span);
    if (type->is_union)
        return union_constant(sema, type, bytes, span);
    size_t count = type->kind == TYPE_STRUCT ? type->fields.count : type->count;
    while (type->kind == TYPE_ARRAY &&
           is_zero(bytes + (count - 1) * type->element->size, type->element->size))
        count--;
    Expression *whole = ir_expression(sema->module, EXPRESSION_COMPOSE, type, span, count, NULL);
    for (size_t index = 0; index < count; index++)
        if (!(whole->operands[index] =
                  constant_of(sema, type_part(type, index),
                              bytes + (type->kind == TYPE_STRUCT ? type->fields.items[index].offset
                                                                 : index * type->element->size),
                              span)))
            return NULL;
    return whole;
}

Expression *evaluate(Sema *sema, const Block *block, const Expression *value, size_t *steps_left,
                     FoldStatus *status)
{
    unsigned char first[512];
    ConstantEvaluator evaluator = {.sema = sema,
                                   .steps_left = steps_left,
                                   .status = FOLD_NOT_CONSTANT,
                                   .chunk = &(StackChunk){.size = sizeof first, .bytes = first}};
    unsigned char *bytes =
        value->type->size <= LARGEST_OBJECT ? allocate(&evaluator, value->type->size) : NULL;
    Expression *constant =
        bytes && run_statements(&evaluator, block) == GOES_ON && compute(&evaluator, value, bytes)
            ? constant_of(sema, value->type, bytes, value->span)
            : NULL;
    *status = constant ? FOLD_OK : evaluator.status;
    return constant;
}
