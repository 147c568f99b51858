/* The first half of address-space inference: which pointers must point into the same space?
 *
 * Each function is read once, callees first, and every flow of a pointer unifies two shapes, as in
 * Steensgaard's analysis. A call works on a fresh copy of its callee's signature, as in ML's type inference,
 * so one helper serves many spaces and its result can follow its arguments.
 *
 * If spaces conflict, the module is read again with mixing allowed. Then a pointer's region only becomes a
 * source of its destination's, so `p = c ? near : far` mixes `p` and leaves the other two alone. What they
 * point to is still unified, as are the fields of a struct that is copied, since both sides need one layout.
 */
#include "ir/query.h"
#include "passes/spaces/spaces.h"

typedef struct {
    Inference *inference;
    Context *context;
    PointerShape *signature;
    Map current;         /* variable -> its shape since it last moved to another space */
    Map homes;           /* variable -> the block that declares it, unless its address has been taken */
    Map integer_sources; /* variable -> ExpressionList of all that is assigned to it */
    ExpressionList integer_casts;
    bool has_met_pun; /* while tracing the latest of those */
} ConstraintReader;

unsigned type_pointer_count(Inference *inference, const Type *type)
{
    type = type_innermost(type);
    if (type->kind == TYPE_POINTER)
        return 1 + type_pointer_count(inference, type->element);
    if (type->kind != TYPE_STRUCT)
        return 0;
    unsigned *pointers = map_get(&inference->pointer_counts, type);
    if (pointers)
        return *pointers;
    pointers = NEW(inference->context, unsigned);
    *pointers = POINTER_COUNT_LIMIT;
    map_put(inference->context, &inference->pointer_counts, type, pointers);
    unsigned sum = 0;
    for (size_t i = 0; i < type->fields.count && sum < POINTER_COUNT_LIMIT; i++)
        sum += type_pointer_count(inference, type->fields.items[i].type);
    *pointers = sum < POINTER_COUNT_LIMIT ? sum : POINTER_COUNT_LIMIT;
    return *pointers;
}

void note_origin(Context *context, Diagnostic *diagnostic, AddressSpace space, Span origin)
{
    diagnostic_note(context, diagnostic, origin, "the pointer into %s memory comes from here",
                    address_space_name(space));
}

void report_conflict(Context *context, Span span, AddressSpace fixed, Span fixed_origin, AddressSpace other,
                     Span other_origin)
{
    Diagnostic *diagnostic = diagnose(context, DIAGNOSTIC_ADDRESS_SPACE, span,
                                      "a pointer here can point into both %s and %s memory",
                                      address_space_name(fixed), address_space_name(other));
    note_origin(context, diagnostic, fixed, fixed_origin);
    note_origin(context, diagnostic, other, other_origin);
    diagnostic_note(context, diagnostic, NO_SPAN,
                    "a pointer keeps to one space if its type names the space, or if it lies in a buffer or "
                    "in a copy of a kernel's struct parameter");
}

static void unify(Inference *inference, PointerShape *left, PointerShape *right, Span span)
{
    const PointerShape *conflict[2];
    if (shape_unify(inference->context, left, right, conflict))
        return;
    inference->needs_mixing = true;
    if (inference->allows_mixing)
        report_conflict(inference->context, span, conflict[0]->space, conflict[0]->origin, conflict[1]->space,
                        conflict[1]->origin);
}

/* Adds the spaces that `type` spells out. Other pointers get `fallback`, which may be SPACE_UNKNOWN. */
static void constrain(Inference *inference, PointerShape *shape, const Type *type, AddressSpace fallback,
                      Span span)
{
    Context *context = inference->context;
    type = type_innermost(type);
    unsigned pointers = type_pointer_count(inference, type);
    if (pointers == 0)
        return;
    if (type->kind == TYPE_POINTER) {
        AddressSpace space = type->space == SPACE_UNKNOWN ? fallback : type->space;
        unify(inference, shape_follow(context, shape, EDGE_REGION), shape_region(context, space, span), span);
        constrain(inference, shape_follow(context, shape, EDGE_TARGET), type->element, fallback, span);
        return;
    }
    if (pointers == POINTER_COUNT_LIMIT) {
        PointerShape *common = map_get(&inference->monomorphic_structs, type);
        if (common) {
            unify(inference, common, shape, span);
            return;
        }
        shape_pin(context, shape);
        map_put(context, &inference->monomorphic_structs, type, shape);
    }
    for (size_t i = 0; i < type->fields.count; i++) {
        const Field *field = &type->fields.items[i];
        if (type_pointer_count(inference, field->type))
            constrain(inference, shape_follow(context, shape, (int64_t)field->offset), field->type, fallback,
                      span);
    }
}

static PointerShape *new_shape(Inference *inference, const Type *type, AddressSpace fallback, Span span)
{
    PointerShape *shape = NEW(inference->context, PointerShape);
    constrain(inference, shape, type, fallback, span);
    return shape;
}

static PointerShape *shape_of(const ConstraintReader *reader, const void *node)
{
    return map_get(&reader->inference->shapes, node);
}

static PointerShape *variable_shape(ConstraintReader *reader, const Variable *variable)
{
    PointerShape *shape = map_get(&reader->current, variable);
    if (!shape)
        shape = shape_of(reader, variable);
    if (!shape) {
        shape = new_shape(reader->inference, variable->type, SPACE_UNKNOWN, variable->span);
        if (!variable_is_private(variable))
            shape_pin(reader->context, shape);
        map_put(reader->context, &reader->inference->shapes, variable, shape);
    }
    return shape;
}

static bool may_mix(const ConstraintReader *reader, const Expression *value)
{
    return reader->inference->allows_mixing && value->type->kind == TYPE_POINTER;
}

static void flow(ConstraintReader *reader, PointerShape *destination, const Expression *value)
{
    Context *context = reader->context;
    PointerShape *shape = shape_of(reader, value);
    if (may_mix(reader, value)) {
        PointerShape *region = shape_follow(context, destination, EDGE_REGION);
        shape_add_source(context, region, shape_follow(context, shape, EDGE_REGION));
        map_put(context, &reader->inference->destinations, value, region);
        unify(reader->inference, shape_follow(context, destination, EDGE_TARGET),
              shape_follow(context, shape, EDGE_TARGET), value->span);
    } else if (type_pointer_count(reader->inference, value->type)) {
        unify(reader->inference, destination, shape, value->span);
    }
}

/* A shape that both values flow into. */
static PointerShape *join(ConstraintReader *reader, const Expression *left, const Expression *right,
                          Span span)
{
    if (!may_mix(reader, left)) {
        unify(reader->inference, shape_of(reader, left), shape_of(reader, right), span);
        return shape_of(reader, left);
    }
    PointerShape *joined = NEW(reader->context, PointerShape);
    flow(reader, joined, left);
    flow(reader, joined, right);
    return joined;
}

/* ---- Expressions ---- */

static void read_place(ConstraintReader *reader, const Expression *place)
{
    Context *context = reader->context;
    PointerShape *shape, *region;
    if (place->kind == EXPRESSION_VARIABLE) {
        shape = variable_shape(reader, place->variable);
        region = shape_region(context, variable_space(place->variable), place->span);
    } else if (place->kind == EXPRESSION_DEREFERENCE) {
        shape = shape_follow(context, shape_of(reader, place->operands[0]), EDGE_TARGET);
        region = shape_follow(context, shape_of(reader, place->operands[0]), EDGE_REGION);
    } else {
        const Expression *whole = place->operands[0];
        uint64_t offset =
            place->kind == EXPRESSION_MEMBER ? whole->type->fields.items[place->member].offset : 0;
        shape = shape_follow(context, shape_of(reader, whole), (int64_t)offset);
        region = map_get(&reader->inference->regions, whole);
    }
    map_put(context, &reader->inference->shapes, place, shape);
    map_put(context, &reader->inference->regions, place, region);
}

static PointerShape *read_call(ConstraintReader *reader, const Expression *call)
{
    Context *context = reader->context;
    CallSite *site = NEW(context, CallSite);
    map_put(context, &reader->inference->calls, call, site);
    PointerShape *signature =
        shape_instantiate(context, shape_of(reader, call->callee), &site->open, &site->given);
    for (uint32_t i = 0; i < call->operand_count; i++)
        flow(reader, shape_follow(context, signature, SIGNATURE_PARAMETERS + i), call->operands[i]);
    return shape_follow(context, signature, SIGNATURE_RESULT);
}

static PointerShape *read_address(ConstraintReader *reader, const Expression *address)
{
    const Expression *place = address->operands[0];
    if (place->kind == EXPRESSION_VARIABLE)
        map_put(reader->context, &reader->homes, place->variable, NULL);
    return shape_pointer(reader->context, map_get(&reader->inference->regions, place),
                         shape_of(reader, place));
}

static PointerShape *read_composition(ConstraintReader *reader, const Expression *composition)
{
    const Type *type = composition->type;
    PointerShape *shape = new_shape(reader->inference, type, SPACE_UNKNOWN, composition->span);
    for (uint32_t i = 0; i < composition->operand_count; i++) {
        uint64_t offset = type->kind == TYPE_STRUCT && !type->is_union ? type->fields.items[i].offset : 0;
        flow(reader, shape_follow(reader->context, shape, (int64_t)offset), composition->operands[i]);
    }
    return shape;
}

/* The shape of a value that holds a pointer. */
static PointerShape *read_value(ConstraintReader *reader, Expression *value)
{
    switch (value->kind) {
    case EXPRESSION_ADDRESS:
        return read_address(reader, value);
    case EXPRESSION_COMPOSE:
        return read_composition(reader, value);
    case EXPRESSION_SELECT:
        return join(reader, value->operands[1], value->operands[2], value->span);
    case EXPRESSION_CONVERT:
        if (value->operands[0]->type->kind == TYPE_POINTER) {
            constrain(reader->inference, shape_of(reader, value->operands[0]), value->type, SPACE_UNKNOWN,
                      value->span);
            return shape_of(reader, value->operands[0]);
        }
        LIST_PUSH(reader->context, &reader->integer_casts, value);
        break;
    case EXPRESSION_BUILTIN:
        if (value->builtin == BUILTIN_ALLOCATE)
            break;
        return shape_of(reader, value->operands[0]);
    case EXPRESSION_LOAD:
    case EXPRESSION_OFFSET:
        return shape_of(reader, value->operands[0]);
    default:
        break;
    }
    return new_shape(reader->inference, value->type, SPACE_UNKNOWN, value->span);
}

static void read_expression(Expression *expression, void *data)
{
    ConstraintReader *reader = data;
    Map *shapes = &reader->inference->shapes;
    if (expression_is_place(expression))
        read_place(reader, expression);
    else if (expression->kind == EXPRESSION_CALL)
        map_put(reader->context, shapes, expression, read_call(reader, expression));
    else if (type_pointer_count(reader->inference, expression->type))
        map_put(reader->context, shapes, expression, read_value(reader, expression));
    else if ((expression->kind == EXPRESSION_BINARY || expression->kind == EXPRESSION_DISTANCE) &&
             expression->operands[0]->type->kind == TYPE_POINTER)
        join(reader, expression->operands[0], expression->operands[1], expression->span);
}

static void read_tree(ConstraintReader *reader, Expression *expression)
{
    if (expression)
        visit_expression(expression, &(Visitor){.expression = read_expression, .data = reader});
}

/* ---- Pointers made from integers ---- */

static bool is_low_mask(const Expression *expression)
{
    return expression->kind == EXPRESSION_CONSTANT && expression->constant.bits <= UINT16_MAX;
}

/* Whether the place is an integer's view of a pointer in a private variable, as `both.number` and
 * `*(size_t *)&p` are. A variable to which integers are assigned too may hold any address. */
static bool is_punned_pointer(const ConstraintReader *reader, const Expression *place)
{
    const Expression *viewed = place;
    if (place->kind == EXPRESSION_DEREFERENCE) {
        for (viewed = place->operands[0]; viewed->kind == EXPRESSION_CONVERT;)
            viewed = viewed->operands[0];
        if (viewed->kind != EXPRESSION_ADDRESS || viewed->type->element->kind != TYPE_POINTER)
            return false;
        viewed = viewed->operands[0];
    } else if (place->kind != EXPRESSION_MEMBER || !place->operands[0]->type->is_union) {
        return false;
    }
    const Variable *variable = place_variable(viewed);
    return variable && variable_is_private(variable) && !map_get(&reader->integer_sources, variable) &&
           shape_is_pointer(shape_of(reader, place));
}

/* Collects the pointers whose addresses `integer` is computed from. The difference of two addresses does not
 * count, nor do the low bits of one. `seen` holds the variables already followed. */
static void trace_integer(ConstraintReader *reader, const Expression *integer, ShapeList *found, Map *seen)
{
    if (integer->type->kind == TYPE_POINTER) {
        LIST_PUSH(reader->context, found, shape_of(reader, integer));
        return;
    }
    if (!type_is_integer(integer->type) || integer->type->size != sizeof(uint64_t) ||
        integer->kind == EXPRESSION_DISTANCE || seen->count > POINTER_COUNT_LIMIT)
        return;
    if (integer->kind == EXPRESSION_LOAD) {
        if (is_punned_pointer(reader, integer->operands[0])) {
            LIST_PUSH(reader->context, found, shape_of(reader, integer->operands[0]));
            reader->has_met_pun = true;
        }
        const Variable *variable = place_variable(integer->operands[0]);
        const ExpressionList *sources = variable ? map_get(&reader->integer_sources, variable) : NULL;
        if (sources && map_add(reader->context, seen, variable))
            for (size_t i = 0; i < sources->count; i++)
                trace_integer(reader, sources->items[i], found, seen);
        return;
    }
    uint32_t count = integer->operand_count;
    if (integer->kind == EXPRESSION_BINARY) {
        ShapeList subtracted = {0};
        if (integer->operation == OPERATION_SUBTRACT) {
            trace_integer(reader, integer->operands[1], &subtracted, seen);
            count = 1;
        }
        if (subtracted.count || integer->operation == OPERATION_REMAINDER ||
            (integer->operation == OPERATION_BIT_AND && is_low_mask(integer->operands[1])))
            return;
    }
    for (uint32_t i = 0; i < count; i++)
        if (integer->kind == EXPRESSION_CONVERT || integer->operands[i]->type->kind != TYPE_POINTER)
            trace_integer(reader, integer->operands[i], found, seen);
}

static void resolve_integer_cast(ConstraintReader *reader, const Expression *cast)
{
    ShapeList found = {0};
    Map seen = {0};
    reader->has_met_pun = false;
    trace_integer(reader, cast->operands[0], &found, &seen);
    for (size_t i = 0; i < found.count; i++)
        unify(reader->inference, shape_of(reader, cast), found.items[i], cast->span);
    if (cast->type->space != SPACE_UNKNOWN)
        return;
    if (!found.count)
        constrain(reader->inference, shape_of(reader, cast), cast->type, SPACE_GLOBAL, cast->span);
    /* Another function may have written the punned pointer as an integer, and left its space open. */
    if (!found.count || reader->has_met_pun)
        map_add(reader->context, &reader->inference->opaque_casts, cast);
}

static void record_integer_source(ConstraintReader *reader, const Variable *variable, Expression *value)
{
    if (!variable || !type_is_integer(value->type) || value->type->size != sizeof(uint64_t))
        return;
    ExpressionList *sources = map_get(&reader->integer_sources, variable);
    if (!sources) {
        sources = NEW(reader->context, ExpressionList);
        map_put(reader->context, &reader->integer_sources, variable, sources);
    }
    LIST_PUSH(reader->context, sources, value);
}

/* ---- Statements ---- */

static unsigned spaces_so_far(const ConstraintReader *reader, const Expression *pointer)
{
    PointerShape *region = shape_follow(reader->context, shape_of(reader, pointer), EDGE_REGION);
    return shape_spaces(reader->context, region, &(Map){0}).bits;
}

/* Whether a store moves a pointer variable to another space, so that it can be split into two variables. The
 * store must be in the block that declares the variable, so that no later use can see the old value. */
static bool moves_to_another_space(ConstraintReader *reader, const Statement *store, const Block *block)
{
    const Expression *target = store->target;
    if (target->kind != EXPRESSION_VARIABLE || target->type->kind != TYPE_POINTER ||
        target->type->space != SPACE_UNKNOWN || map_get(&reader->homes, target->variable) != block)
        return false;
    const unsigned before = spaces_so_far(reader, target), after = spaces_so_far(reader, store->value);
    return before && after && before != after;
}

static void read_store(ConstraintReader *reader, const Statement *store, const Block *block)
{
    if (moves_to_another_space(reader, store, block)) {
        map_put(reader->context, &reader->current, store->target->variable,
                NEW(reader->context, PointerShape));
        read_place(reader, store->target);
    }
    flow(reader, shape_of(reader, store->target), store->value);
    record_integer_source(reader, place_variable(store->target), store->value);
}

static void read_block(ConstraintReader *reader, const Block *block)
{
    for (size_t i = 0; i < block->count; i++) {
        Statement *statement = block->items[i];
        read_tree(reader, statement->target);
        read_tree(reader, statement->value);
        if (statement->kind == STATEMENT_DECLARE) {
            PointerShape *shape = variable_shape(reader, statement->variable);
            map_put(reader->context, &reader->homes, statement->variable, block);
            if (statement->value) {
                flow(reader, shape, statement->value);
                record_integer_source(reader, statement->variable, statement->value);
            }
        } else if (statement->kind == STATEMENT_STORE) {
            read_store(reader, statement, block);
        } else if (statement->kind == STATEMENT_RETURN && statement->value) {
            flow(reader, shape_follow(reader->context, reader->signature, SIGNATURE_RESULT),
                 statement->value);
        }
        const Block *inner;
        for (size_t index = 0; (inner = statement_block(statement, index)); index++)
            read_block(reader, inner);
    }
}

static void read_function(Inference *inference, const Function *function)
{
    Context *context = inference->context;
    ConstraintReader reader = {
        .inference = inference, .context = context, .signature = NEW(context, PointerShape)};
    map_put(context, &inference->shapes, function, reader.signature);
    constrain(inference, shape_follow(context, reader.signature, SIGNATURE_RESULT), function->result,
              SPACE_UNKNOWN, function->span);
    for (size_t i = 0; i < function->parameters.count; i++) {
        const Variable *parameter = function->parameters.items[i];
        PointerShape *shape = variable_shape(&reader, parameter);
        /* Whatever pointers the host passes, at any depth, are addresses of its buffers. */
        if (function->is_kernel && variable_is_private(parameter))
            constrain(inference, shape, parameter->type, SPACE_GLOBAL, parameter->span);
        LIST_PUSH(context, &reader.signature->edges, (ShapeEdge){SIGNATURE_PARAMETERS + (int64_t)i, shape});
        map_put(context, &reader.homes, parameter, &function->body);
    }
    read_block(&reader, &function->body);
    for (size_t i = 0; i < reader.integer_casts.count; i++)
        resolve_integer_cast(&reader, reader.integer_casts.items[i]);
}

void find_shapes(Inference *inference)
{
    const Module *module = inference->module;
    ConstraintReader reader = {.inference = inference, .context = inference->context};
    for (size_t i = 0; i < module->variables.count; i++) {
        const Variable *variable = module->variables.items[i];
        PointerShape *shape = variable_shape(&reader, variable);
        if (variable->initializer && type_pointer_count(inference, variable->type)) {
            read_tree(&reader, variable->initializer);
            flow(&reader, shape, variable->initializer);
        }
    }
    for (size_t i = 0; i < module->functions.count; i++)
        read_function(inference, module->functions.items[i]);
}
