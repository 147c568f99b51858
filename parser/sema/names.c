/* A name as an expression, C++17 [expr.prim.id]. */
#include "parser/sema/access.h"
#include "parser/sema/calls.h"
#include "parser/sema/classes.h"
#include "parser/sema/conversions.h"
#include "parser/sema/declarations.h"
#include "parser/sema/expressions.h"
#include "parser/sema/function_pointers.h"
#include "parser/sema/functions.h"
#include "parser/sema/lookup.h"
#include "parser/sema/overloads.h"
#include "parser/sema/templates.h"

Node *function_node(Sema *sema, Instance *instance, Span span)
{
    if (!result_type(sema, instance, span))
        return NULL;
    SourceType type = *instance->type;
    type.function = find_definition(sema, instance);
    return leaf_node(sema, NODE_ZERO, intern_type(sema, type), LVALUE, span);
}

Node *known_function(Sema *sema, Node *node, const SourceType *type)
{
    if (is_function_pointer(sema, type) && !named_function(type) && !sema->frame.is_unevaluated)
        return REJECT(sema, UNSUPPORTED, node->span,
                      "a reference must always be to one function; use a pointer");
    Node *function =
        leaf_node(sema, NODE_ZERO, type, type->kind == SOURCE_FUNCTION ? LVALUE : PRVALUE, node->span);
    const Node *inner = node->kind == NODE_LOAD ? node->operands[0] : node;
    return inner->kind == NODE_ZERO || inner->kind == NODE_VARIABLE ? function
                                                                    : sequence_node(sema, node, function);
}

Node *use_variable(Sema *sema, Symbol *symbol, Span span)
{
    if (!resolve_symbol(sema, symbol)) {
        count_error(sema);
        return NULL;
    }
    const SourceType *type = captured_type(sema, sema->frame.instance, symbol);
    if (symbol->is_automatic && !sema->is_cplusplus && !type->space)
        type = with_qualifiers(sema, type, type->qualifiers, SPACE_PRIVATE);
    symbol->is_used |= !sema->frame.is_unevaluated;
    Node *node =
        leaf_node(sema, NODE_VARIABLE, type, symbol->name == sema->names.self ? PRVALUE : LVALUE, span);
    node->symbol = symbol;
    return symbol->is_decayed              ? to_value(sema, node)
           : type->kind == SOURCE_FUNCTION ? known_function(sema, node, type)
                                           : node;
}

Node *current_object(Sema *sema, Span span)
{
    Symbol *self = find_unqualified(sema, sema->names.self, 0, SEEK_ANY).symbol;
    return self ? dereference(sema, use_variable(sema, self, span), span) : NULL;
}

static Node *use_field(Sema *sema, const LookupResult *found, Node *object, Span span)
{
    Symbol *field = found->symbol;
    const Record *owner = field->record;
    while (owner->holder && owner->holder->kind == SYMBOL_FIELD)
        owner = owner->holder->record;
    if (!object && owner->holder)
        object = use_variable(sema, owner->holder, span);
    else if (!object && (object = current_object(sema, span)) &&
             !is_reference_related(sema, owner->type, object->type))
        object = NULL;
    if (!object && sema->frame.is_unevaluated)
        object = opaque_node(sema, owner->type, LVALUE, NULL, span);
    if (!object)
        return REJECT(sema, UNDECLARED, span, "the field '%s' needs an object", field->name);
    return select_field(
        sema, found->naming ? to_base(sema, materialize(sema, object), found->naming->type) : object, field);
}

static Node *use_binding(Sema *sema, const Symbol *binding, Span span)
{
    if (!repeat_failure(sema, binding->failure) || !binding->type) {
        count_error(sema);
        return NULL;
    }
    Node *whole = use_variable(sema, binding->whole, span);
    return binding->part
               ? select_field(sema, whole, binding->part)
               : select_element(sema, whole, integer_node(sema, SOURCE_INT, (int64_t)binding->element, span));
}

static Node *use_constant(Sema *sema, Symbol *symbol, Span span)
{
    if (symbol->kind == SYMBOL_ARGUMENT ? symbol->type->kind != SOURCE_VALUE : !resolve_symbol(sema, symbol))
        return REJECT(sema, CONSTANT, span, "'%s' has no value yet", symbol->name);
    if (symbol->kind == SYMBOL_ARGUMENT) {
        const SourceType *type = symbol->type->element;
        return is_integer(type) || type->kind == SOURCE_ENUM
                   ? constant_node(sema, type, (Scalar){.bits = symbol->type->count}, span)
                   : leaf_node(sema, NODE_ZERO, referent(type), category_of(type), span);
    }
    Node *node = constant_node(sema, symbol->type, symbol->value, span);
    node->enumerator = symbol->name;
    return node;
}

static Node *use_symbol(Sema *sema, Symbol *symbol, Span span)
{
    if (symbol->kind == SYMBOL_VARIABLE)
        return use_variable(sema, symbol, span);
    if (symbol->kind == SYMBOL_BINDING)
        return use_binding(sema, symbol, span);
    if (symbol->kind == SYMBOL_ENUMERATOR || is_value_argument(symbol))
        return use_constant(sema, symbol, span);
    return REJECT(sema, TYPE, span,
                  symbol->kind == SYMBOL_PACK ? "the pack '%s' needs a '...' to expand it"
                                              : "'%s' is not a value",
                  symbol->name);
}

Node *after_object(Sema *sema, Node *object, Node *member)
{
    bool may_be_copied = object && object->kind == NODE_VARIABLE && object->symbol->is_automatic &&
                         object->symbol->owner != sema->frame.instance &&
                         is_passed_indirectly(sema, object->type);
    return object && (object->kind != NODE_VARIABLE || may_be_copied) ? sequence_node(sema, object, member)
                                                                      : member;
}

Node *use_found(Sema *sema, const LookupResult *found, Node *object, Span span)
{
    if (found->functions.count || found->library) {
        Node *node = new_node(sema, NODE_OVERLOADS, NULL, PRVALUE, span, object != NULL, &object);
        LookupResult *kept = NEW(sema->context, LookupResult);
        *kept = *found;
        node->found = kept;
        return node;
    }
    if (found->symbol->kind == SYMBOL_FIELD)
        return use_field(sema, found, object, span);
    return after_object(sema, object, use_symbol(sema, found->symbol, span));
}

static Node *whole_coordinate(Sema *sema, Coordinate coordinate, Span span)
{
    bool is_size = coordinate == COORDINATE_BLOCK_SIZE || coordinate == COORDINATE_GRID_SIZE;
    Symbol *sizes = is_size ? map_get(&sema->file_scope->tags, intern(sema, "dim3")) : NULL;
    const SourceType *type = sizes && is_in_header(sema, sizes->span) && resolve_symbol(sema, sizes)
                                 ? sizes->type
                                 : predefined_type(sema, intern(sema, "uint3"));
    Node *node = new_node(sema, NODE_AGGREGATE, type, PRVALUE, span, 3, NULL);
    for (unsigned axis = 0; axis < node->count; axis++)
        node->operands[axis] = opaque_node(sema, basic_type(sema, SOURCE_UNSIGNED), PRVALUE,
                                           ir_coordinate(sema->module, coordinate, axis, span), span);
    return require_complete(sema, type, span) ? node : NULL;
}

static Node *function_name(Sema *sema, Span span)
{
    const Instance *function = sema->frame.instance;
    Name name = !function                          ? ""
                : function->symbol->name[0] == '(' ? function->object->symbol->name
                                                   : function->symbol->name;
    name = function && function->symbol->name == sema->names.destructor
               ? context_format(sema->context, "~%s", name)
               : name;
    return string_node(sema, name, strlen(name), span);
}

Node *check_name(Sema *sema, const Path *path)
{
    LookupResult found = find_path(sema, path, SEEK_ANY);
    if (found.has_failed)
        return NULL;
    bool is_in_library = (!found.symbol || found.functions.count) && sees_library(sema, &found, path);
    found.library = is_in_library ? path : NULL;
    if (found.symbol || is_in_library)
        return use_found(sema, &found, NULL, path->span);
    Coordinate coordinate;
    if (library_coordinate(sema->library, path->name, &coordinate)) {
        if (sema->is_cplusplus)
            return whole_coordinate(sema, coordinate, path->span);
        Diagnostic *error =
            report(sema, DIAGNOSTIC_TYPE, path->span, "'%s' needs '.x', '.y' or '.z'", path->name);
        diagnostic_fix(error, span_end(path->span), ".x");
        return NULL;
    }
    Expression *value = library_value(sema->library, path->name, path->span);
    if (value)
        return opaque_node(sema, raise_type(sema, value->type), PRVALUE, value, path->span);
    if (!strcmp(path->name, "__func__") || !strcmp(path->name, "__FUNCTION__"))
        return function_name(sema, path->span);
    report_undeclared(sema, path, EXPECTING_VALUE);
    return NULL;
}
