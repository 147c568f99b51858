/* Expressions that access memory: indexing, members, `*` and `&`. */
#include "parser/sema/access.h"
#include "parser/sema/access_control.h"
#include "parser/sema/calls.h"
#include "parser/sema/classes.h"
#include "parser/sema/conversions.h"
#include "parser/sema/declarations.h"
#include "parser/sema/expressions.h"
#include "parser/sema/function_pointers.h"
#include "parser/sema/functions.h"
#include "parser/sema/lookup.h"
#include "parser/sema/operators.h"

static Node *to_index(Sema *sema, Node *index)
{
    index = to_default_type(sema, to_builtin(sema, index));
    if (index && !is_integral(index->type))
        return REJECT(sema, TYPE, index->span, "an index must be an integer, not '%s'",
                      spell(sema, index->type));
    return promote(sema, index);
}

Node *offset_pointer(Sema *sema, Node *pointer, Node *index, Operation operation)
{
    if (!(index = to_index(sema, index)) || !pointer)
        return NULL;
    if (pointer->type->element->kind == SOURCE_VOID && sema->is_cplusplus && !sema->errors.is_substituting)
        return REJECT(sema, UNSUPPORTED, pointer->span, "arithmetic on a pointer to void is not supported");
    if (!require_complete(sema, pointer->type->element, pointer->span))
        return NULL;
    Node *node = new_node(sema, NODE_OFFSET, pointer->type->bare, PRVALUE, pointer->span, 2,
                          (Node *[]){pointer, index});
    node->operation = operation;
    return node;
}

Node *dereference(Sema *sema, Node *pointer, Span span)
{
    if (!(pointer = to_default_type(sema, pointer)))
        return NULL;
    const SourceType *type = pointer->type;
    if (type->kind != SOURCE_POINTER && !is_reference(type))
        return REJECT(sema, TYPE, span, "'%s' is not a pointer", spell(sema, type));
    if (type->element->kind == SOURCE_VOID)
        return REJECT(sema, TYPE, span, "a pointer to void must be cast before it is read or written");
    /* The function would only become this pointer again. */
    if (is_function_pointer(sema, type) && !named_function(type) && !sema->frame.is_unevaluated)
        return pointer;
    if (type->element->kind == SOURCE_FUNCTION)
        return known_function(sema, pointer, type->element);
    return new_node(sema, NODE_DEREFERENCE, type->element,
                    type->kind == SOURCE_RVALUE_REFERENCE ? XVALUE : LVALUE, span, 1, &pointer);
}

Node *select_element(Sema *sema, Node *array, Node *index)
{
    if (!(array = materialize(sema, array)))
        return NULL;
    return new_node(sema, NODE_ELEMENT,
                    with_qualifiers(sema, array->type->element, array->type->qualifiers, array->type->space),
                    array->category, array->span, 2, (Node *[]){array, index});
}

Node *builtin_index(Sema *sema, const Syntax *syntax, Node *base, Node *index)
{
    if (!(base = discard(sema, base)) || !(index = discard(sema, index)))
        return NULL;
    if (base->kind == NODE_CONSTANT && is_integral(base->type) && index->type->kind == SOURCE_ARRAY)
        return builtin_index(sema, syntax, index, base);
    if (is_integral(base->type) &&
        (index->type->kind == SOURCE_POINTER || index->type->kind == SOURCE_ARRAY)) {
        Node *sum = offset_pointer(sema, to_value(sema, index), base, OPERATION_ADD);
        if (sum)
            sum->is_right_first = true;
        return dereference(sema, sum, syntax->span);
    }
    if (base->type->kind == SOURCE_POINTER)
        return dereference(sema, offset_pointer(sema, to_value(sema, base), index, OPERATION_ADD),
                           syntax->span);
    if ((base->type->kind != SOURCE_ARRAY && base->type->kind != SOURCE_VECTOR) ||
        (is_class(base->type) && sema->errors.is_substituting))
        return REJECT(sema, TYPE, base->span,
                      "'%s' is not an array, a pointer or a vector, and cannot be indexed",
                      spell(sema, base->type->bare));
    if (base->kind == NODE_LANES)
        base = to_value(sema, base);
    return require_complete(sema, base->type->element, base->span)
               ? select_element(sema, base, to_index(sema, index))
               : NULL;
}

/* ---- Members ---- */

Node *select_part(Sema *sema, Node *object, Symbol *part)
{
    if (!(object = materialize(sema, object)))
        return NULL;
    unsigned inherited =
        object->type->qualifiers & (has_word(part, WORD_MUTABLE) ? QUALIFIER_VOLATILE : QUALIFIERS_CV);
    Node *node =
        wrap_node(sema, NODE_FIELD,
                  with_qualifiers(sema, part->type, part->type->qualifiers | inherited, object->type->space),
                  object->category, object);
    node->symbol = part;
    return node;
}

Node *select_field(Sema *sema, Node *object, Symbol *field)
{
    const Record *owner = field->record;
    if (object && object->type->record != owner)
        object = owner->holder ? select_field(sema, object, owner->holder)
                               : to_member_base(sema, materialize(sema, object), owner);
    if (object && object->type->record != owner)
        return REJECT(sema, TYPE, object->span, "'%s' is not a member of '%s'", field->name,
                      spell(sema, object->type));
    Node *node = select_part(sema, object, field);
    if (!node || !is_reference(field->type))
        return node;
    node = dereference(sema, wrap_node(sema, NODE_LOAD, field->type, PRVALUE, node), node->span);
    node->category = LVALUE;
    return node;
}

/* C++17 [basic.lookup.classref]: the first name of `object.Base::member` is looked up in the class, and then
 * in the enclosing scopes. */
static LookupResult find_qualified_member(Sema *sema, Record *record, const Path *name)
{
    const Path *first = name;
    while (first->qualifier)
        first = first->qualifier;
    Symbol *own = first->is_absolute || first->type
                      ? NULL
                      : find_member(sema, record, first->name, first->span, SEEK_SCOPE).symbol;
    Scope *outer = sema->frame.scope;
    if (own && own->kind == SYMBOL_TYPE && resolve_symbol(sema, own)) {
        Symbol *visible = NEW(sema->context, Symbol);
        *visible = *own;
        visible->position = 0;
        sema->frame.scope = new_scope(sema, outer, SCOPE_OTHER);
        map_put(sema->context, &sema->frame.scope->names, first->name, visible);
    }
    LookupResult found = find_name(sema, name, SEEK_ANY);
    sema->frame.scope = outer;
    return found;
}

static bool has_lanes_named(const Sema *sema, const Node *object, const Path *name)
{
    if (object->type->kind != SOURCE_VECTOR || name->qualifier ||
        !strncmp(name->name, "operator", strlen("operator")))
        return false;
    return !is_class(object->type) || object->kind == NODE_LANES ||
           (!map_get(&object->type->record->members->names, name->name) && !sema->errors.is_substituting);
}

Node *select_member(Sema *sema, Node *object, const Path *name, Span span)
{
    if (!(object = discard(sema, object)))
        return NULL;
    const SourceType *type = object->type;
    if (has_lanes_named(sema, object, name))
        return select_lanes(sema, object, name);
    if (!is_class(type)) {
        const SourceType *inner = type->kind == SOURCE_POINTER ? type->element : type;
        return REJECT(
            sema, TYPE, name->span, "'%s' has no members%s", spell(sema, type->bare),
            inner->kind == SOURCE_RECORD || inner->kind == SOURCE_VECTOR ? "; for a pointer, use '->'" : "");
    }
    Record *record = type->record;
    if (!(record->progress == RESOLVING && sema->frame.is_unevaluated) &&
        !require_complete(sema, type, object->span))
        return NULL;
    LookupResult found = name->qualifier ? find_qualified_member(sema, record, name)
                                         : find_member(sema, record, name->name, name->span, SEEK_ANY);
    if (found.symbol && found.symbol->kind == SYMBOL_BROKEN && found.functions.count <= 1) {
        report_problem(sema, found.symbol->declaration->problem);
        return NULL;
    }
    if (!found.symbol && !found.has_failed)
        report_no_member(sema, record, name);
    if (!found.symbol ||
        (!found.functions.count && !check_access(sema, found.symbol, found.naming, name->span)))
        return NULL;
    if (found.symbol->kind == SYMBOL_FIELD &&
        !check_object_access(sema, found.symbol, found.naming, record, name->span))
        return NULL;
    found = apply_arguments(sema, found, name);
    return found.has_failed ? NULL : use_found(sema, &found, object, span);
}

Node *check_object(Sema *sema, const Syntax *member)
{
    Node *object = discard(sema, check_expression(sema, member->first));
    if (member->kind == SYNTAX_MEMBER)
        return object;
    for (int steps = 0;
         object && (object->type->kind == SOURCE_RECORD || object->type->kind == SOURCE_VECTOR); steps++) {
        LookupResult arrow =
            sema->is_cplusplus && is_class(object->type) &&
                    require_complete(sema, object->type, object->span) && steps < LIMIT_CALL_DEPTH
                ? find_member(sema, object->type->record, intern(sema, "operator->"), member->span, SEEK_ANY)
                : (LookupResult){0};
        if (!arrow.symbol)
            return REJECT(sema, TYPE, member->first->span, "'%s' is not a pointer; use '.'",
                          spell(sema, object->type->bare));
        object = call_node(sema, use_found(sema, &arrow, object, member->span), &(NodeList){0}, member->span);
    }
    return dereference(sema, object, member->first->span);
}

Node *check_member(Sema *sema, const Syntax *syntax)
{
    const Syntax *base = without_parentheses(syntax->first);
    Coordinate coordinate;
    if (syntax->kind != SYNTAX_MEMBER || base->kind != SYNTAX_NAME ||
        !library_coordinate(sema->library, base->path->name, &coordinate) ||
        find_name(sema, base->path, SEEK_ANY).symbol)
        return select_member(sema, check_object(sema, syntax), syntax->path, syntax->span);
    Name axis = syntax->path->name;
    if (axis[0] < 'x' || axis[0] > 'z' || axis[1])
        return REJECT(sema, UNDECLARED, syntax->path->span, "'%s' has only '.x', '.y' and '.z'",
                      base->path->name);
    return opaque_node(sema, basic_type(sema, SOURCE_UNSIGNED), PRVALUE,
                       ir_coordinate(sema->module, coordinate, (unsigned)(axis[0] - 'x'), syntax->span),
                       syntax->span);
}

/* ---- Addresses ---- */

Node *address_of(Sema *sema, Node *object)
{
    return object ? wrap_node(sema, NODE_ADDRESS, pointer_to(sema, object->type), PRVALUE,
                              materialize(sema, object))
                  : NULL;
}

/* Whether the operand of `&` is a member named through its class. */
static bool names_member(Sema *sema, const Syntax *operand)
{
    const Symbol *symbol = operand->kind == SYNTAX_NAME && operand->path->qualifier
                               ? find_name(sema, operand->path, SEEK_ANY).symbol
                               : NULL;
    return symbol &&
           (symbol->kind == SYMBOL_FIELD || (symbol->kind == SYMBOL_FUNCTION && takes_object(sema, symbol)));
}

Node *check_address(Sema *sema, const Syntax *syntax)
{
    if (names_member(sema, syntax->first))
        return REJECT(sema, UNSUPPORTED, syntax->span, "pointers to members are not supported");
    return apply_operator(sema, syntax, check_expression(sema, syntax->first), NULL);
}

Node *builtin_address(Sema *sema, const Syntax *syntax, Node *operand)
{
    if (operand->kind == NODE_OVERLOADS) {
        operand->is_explicit = true;
        return operand;
    }
    if (!is_typed(operand) || operand->type->kind == SOURCE_FUNCTION ||
        (is_unsized(operand->type) && operand->kind == NODE_VARIABLE))
        return to_value(sema, operand);
    bool is_literal =
        without_parentheses(syntax->first)->kind == SYNTAX_CONSTRUCTION && !sema->errors.is_substituting;
    if (bit_field_of(operand))
        return REJECT(sema, TYPE, syntax->span, "a bit-field has no address");
    if (lacks_address(operand) || (operand->category != LVALUE && !is_literal &&
                                   (operand->category == PRVALUE || sema->errors.is_substituting)))
        return REJECT(sema, TYPE, syntax->span,
                      "this is a value, not a place in memory, so it has no address");
    /* Under `&`, an index may be one past the end. */
    operand->is_explicit |= operand->kind == NODE_ELEMENT;
    return address_of(sema, operand);
}
