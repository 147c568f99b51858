/* Packing: which pointers may lead into a packed field?
 *
 * A place that names a packed field shows its own alignment. A pointer to it does not: it has the
 * ordinary type, be it a decayed array, a reference or `this`. So each pointer variable, parameter and result
 * gets the worst misalignment of all the pointers that flow into it. The analysis is insensitive to flow and
 * to context, and iterates to a fixed point. All the pointers that are kept in other memory, or as integers,
 * count as one.
 *
 * An atomic cannot be split into smaller accesses. It is refused where packing may have moved its
 * target, and accepted where every offset and size on the way is a multiple of the alignment that the field
 * would have without packing.
 *
 * Needs:  address spaces, so that helpers have been cloned.
 * Gives:  `packing` on each DEREFERENCE.
 * Misses: a pointer into a packed field that the host made.
 */
#include "ir/query.h"
#include "passes/passes.h"
#include "support/diagnostics.h"

typedef struct {
    uint32_t packing; /* The alignment that packing leaves, as place_packing() gives it. */
    /* The target may be misaligned even if the outermost struct has its unpacked alignment. */
    bool is_moved;
} Misalignment;

typedef struct {
    Module *module;
    const Function *function;
    Map misalignments; /* A variable, or a function for its result -> Misalignment */
    Misalignment in_memory;
    bool has_changed, has_packed_atomic;
} PackingAnalysis;

static Misalignment worse(Misalignment left, Misalignment right)
{
    return (Misalignment){packing_within(left.packing, right.packing), left.is_moved || right.is_moved};
}

static void merge(PackingAnalysis *packing, Misalignment *misalignment, Misalignment incoming)
{
    const Misalignment merged = worse(*misalignment, incoming);
    packing->has_changed |=
        merged.packing != misalignment->packing || merged.is_moved != misalignment->is_moved;
    *misalignment = merged;
}

static Misalignment *misalignment_of(PackingAnalysis *packing, const void *owner)
{
    Misalignment *misalignment = map_get(&packing->misalignments, owner);
    if (!misalignment) {
        misalignment = NEW(packing->module->context, Misalignment);
        map_put(packing->module->context, &packing->misalignments, owner, misalignment);
    }
    return misalignment;
}

static Misalignment *contents_misalignment(PackingAnalysis *packing, const Expression *place)
{
    return place->kind == EXPRESSION_VARIABLE ? misalignment_of(packing, place->variable)
                                              : &packing->in_memory;
}

static Misalignment pointer_misalignment(PackingAnalysis *packing, const Expression *pointer);

static Misalignment place_misalignment(PackingAnalysis *packing, const Expression *place)
{
    if (place->kind == EXPRESSION_VARIABLE)
        return (Misalignment){0};
    const Expression *whole = place->operands[0];
    if (place->kind == EXPRESSION_DEREFERENCE)
        return pointer_misalignment(packing, whole);
    const Misalignment outer = place_misalignment(packing, whole);
    if (place->kind == EXPRESSION_ELEMENT)
        return outer;
    const Field *field = &whole->type->fields.items[place->member];
    const bool is_moved = (field->offset | whole->type->size) % type_unpacked_align(field->type) != 0;
    return worse(outer, (Misalignment){field_packing(field), is_moved});
}

/* A cast may reach a packed struct's first field, or its base class. */
static Misalignment cast_misalignment(PackingAnalysis *packing, const Expression *operand)
{
    if (operand->type->kind != TYPE_POINTER)
        return packing->in_memory;
    const Type *element = operand->type->element;
    const uint32_t unpacked = type_unpacked_align(element);
    const Misalignment own = {unpacked > element->align ? element->align : 0, element->size % unpacked != 0};
    return worse(pointer_misalignment(packing, operand), own);
}

static Misalignment pointer_misalignment(PackingAnalysis *packing, const Expression *pointer)
{
    switch (pointer->kind) {
    case EXPRESSION_ADDRESS:
        return place_misalignment(packing, pointer->operands[0]);
    case EXPRESSION_LOAD:
        return *contents_misalignment(packing, pointer->operands[0]);
    case EXPRESSION_CALL:
        return *misalignment_of(packing, pointer->callee);
    case EXPRESSION_CONVERT:
        return cast_misalignment(packing, pointer->operands[0]);
    case EXPRESSION_SELECT:
        return worse(pointer_misalignment(packing, pointer->operands[1]),
                     pointer_misalignment(packing, pointer->operands[2]));
    case EXPRESSION_OFFSET:
    case EXPRESSION_BUILTIN:
        return pointer_misalignment(packing, pointer->operands[0]);
    default:
        return (Misalignment){0};
    }
}

/* ---- Flows ---- */

static bool is_pointer(const Expression *value)
{
    return value && value->type->kind == TYPE_POINTER;
}

static void follow_statement(Statement *statement, void *data)
{
    PackingAnalysis *packing = data;
    if (!is_pointer(statement->value) || statement->kind == STATEMENT_EVALUATE)
        return;
    Misalignment *misalignment = statement->target     ? contents_misalignment(packing, statement->target)
                                 : statement->variable ? misalignment_of(packing, statement->variable)
                                                       : misalignment_of(packing, packing->function);
    merge(packing, misalignment, pointer_misalignment(packing, statement->value));
}

static void follow_expression(Expression *expression, void *data)
{
    PackingAnalysis *packing = data;
    for (size_t index = 0; index < expression->operand_count; index++) {
        const Expression *operand = expression->operands[index];
        if (!is_pointer(operand))
            continue;
        if (expression->kind == EXPRESSION_CALL) {
            merge(packing, misalignment_of(packing, expression->callee->parameters.items[index]),
                  pointer_misalignment(packing, operand));
        } else if (expression->kind == EXPRESSION_COMPOSE ||
                   (expression->kind == EXPRESSION_CONVERT && expression->type->kind == TYPE_ULONG)) {
            merge(packing, &packing->in_memory, pointer_misalignment(packing, operand));
        } else if (expression->kind == EXPRESSION_ADDRESS) {
            /* The pointer may now be read or replaced through that address. */
            merge(packing, &packing->in_memory, *contents_misalignment(packing, operand));
            merge(packing, contents_misalignment(packing, operand), packing->in_memory);
        }
    }
}

/* ---- Results ---- */

static void check_atomic(PackingAnalysis *packing, const Expression *atomic)
{
    const Misalignment misalignment = pointer_misalignment(packing, atomic->operands[0]);
    if (!misalignment.packing || misalignment.packing >= atomic->type->align)
        return;
    packing->has_packed_atomic = true;
    if (!misalignment.is_moved)
        return;
    Context *context = packing->module->context;
    Diagnostic *error =
        diagnose(context, DIAGNOSTIC_UNSUPPORTED, atomic->span,
                 "an atomic on what may be a misaligned field of a packed struct is not supported");
    diagnostic_note(context, error, NO_SPAN, "give the field its alignment back, with alignas(%u)",
                    atomic->type->align);
}

static void mark(Expression *expression, void *data)
{
    if (expression->kind == EXPRESSION_DEREFERENCE) {
        const uint32_t found = pointer_misalignment(data, expression->operands[0]).packing;
        expression->packing = found < expression->type->align ? found : 0;
    } else if (expression_has_effect(expression, EFFECT_ATOMIC)) {
        check_atomic(data, expression);
    }
}

void infer_packing(Module *module)
{
    if (!module->types.has_packed_struct)
        return;
    PackingAnalysis packing = {.module = module};
    do {
        packing.has_changed = false;
        /* Callers go first, since most pointers flow from them to their callees. */
        for (size_t index = module->functions.count; index-- > 0;) {
            packing.function = module->functions.items[index];
            visit_block(&packing.function->body, &(Visitor){follow_statement, follow_expression, &packing});
        }
    } while (packing.has_changed);
    visit_module(module, &(Visitor){.expression = mark, .data = &packing});

    /* Buffers are aligned enough already. A shared variable must be given its unpacked alignment. */
    for (size_t index = 0; packing.has_packed_atomic && index < module->variables.count; index++) {
        Variable *variable = module->variables.items[index];
        if (variable->storage == STORAGE_SHARED && variable->align < type_unpacked_align(variable->type))
            variable->align = type_unpacked_align(variable->type);
    }
}
