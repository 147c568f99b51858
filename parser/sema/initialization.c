/* Initialization, C++17 [dcl.init]: of variables, and so also of parameters, results and temporaries. A
 * prvalue of a class is not yet an object but a recipe for one, so no copy is made when it initializes
 * another. */
#include "parser/sema/initialization.h"
#include "parser/sema/access.h"
#include "parser/sema/access_control.h"
#include "parser/sema/calls.h"
#include "parser/sema/classes.h"
#include "parser/sema/conversions.h"
#include "parser/sema/expressions.h"
#include "parser/sema/overloads.h"

/* ---- References, [dcl.init.ref] ---- */

static Node *bind_directly(Sema *sema, const SourceType *type, Node *object)
{
    if (object && object->type->kind == SOURCE_FUNCTION)
        return known_function(sema, object, derived_type(sema, type->kind, object->type));
    return wrap_node(sema, NODE_ADDRESS, type, PRVALUE,
                     to_base(sema, materialize(sema, object), type->element));
}

static Node *refuse_binding(Sema *sema, const SourceType *type, const Node *source)
{
    const char *what = lacks_address(source) ? "a bit-field of "
                       : source->category == LVALUE
                           ? (type->kind == SOURCE_RVALUE_REFERENCE ? "an lvalue of " : "")
                           : "a temporary of ";
    return REJECT(sema, TYPE, source->span, "%s reference to '%s' cannot bind to %s'%s'",
                  type->kind == SOURCE_RVALUE_REFERENCE ? "an rvalue" : "a", spell(sema, type->element), what,
                  spell(sema, source->type));
}

static Node *bind_reference(Sema *sema, const SourceType *type, Node *source, InitializationForm form)
{
    const SourceType *target = type->element;
    if (source->kind == NODE_OVERLOADS && target->kind == SOURCE_FUNCTION)
        return bind_directly(
            sema, type,
            dereference(sema, convert_standard(sema, source, pointer_to(sema, target)), source->span));
    if (source->kind == NODE_OVERLOADS)
        return bind_directly(sema, type, initialize(sema, target, source, COPY_INITIALIZATION));
    if (is_reference_related(sema, target, source->type)) {
        if (implicit_conversion(sema, source, type, false).rank == RANK_NONE ||
            (lacks_address(source) && !binds_rvalues(type)))
            return refuse_binding(sema, type, source);
        return bind_directly(sema, type, lacks_address(source) ? to_value(sema, source) : source);
    }
    OverloadChoice choice = is_class(source->type)
                                ? choose_user_conversion(sema, source, type, form == DIRECT_INITIALIZATION)
                                : (OverloadChoice){0};
    if (choice.best)
        return bind_directly(sema, type, apply_user_conversion(sema, choice, source, target));
    if (!binds_rvalues(type))
        return refuse_binding(sema, type, source);
    return bind_directly(sema, type, initialize(sema, target, source, COPY_INITIALIZATION));
}

static void extend_object(Node *node)
{
    switch (node->kind) {
    case NODE_TEMPORARY:
        node->is_extended = true;
        extend_lifetimes(node->operands[0]);
        break;
    case NODE_CONDITIONAL:
        extend_object(node->operands[1]);
        extend_object(node->operands[2]);
        break;
    case NODE_COMMA:
        extend_object(node->operands[node->count - 1]);
        break;
    case NODE_DEREFERENCE:
        /* A cast to a reference type names the same object. */
        for (Node *pointer = node; node->is_explicit && pointer;) {
            pointer = pointer->operands[0];
            if (pointer->kind == NODE_ADDRESS)
                extend_object(pointer->operands[0]);
            if (pointer->kind != NODE_BASE_POINTER && pointer->kind != NODE_CONVERT &&
                pointer->kind != NODE_NO_OP_CAST)
                break;
        }
        break;
    case NODE_FIELD:
    case NODE_ELEMENT:
    case NODE_NO_OP_CAST:
        extend_object(node->operands[0]);
        break;
    default:
        break;
    }
}

void extend_lifetimes(Node *node)
{
    if (!node)
        return;
    if (node->category == PRVALUE && node->kind == NODE_NO_OP_CAST)
        extend_lifetimes(node->operands[0]);
    if ((node->kind == NODE_ADDRESS && is_reference(node->type)) ||
        (node->kind == NODE_DECAY && node->is_extended))
        extend_object(node->operands[0]);
    for (size_t index = 0;
         index < node->count && (node->kind == NODE_AGGREGATE || node->kind == NODE_IN_PLACE ||
                                 node->kind == NODE_SAVE || node->kind == NODE_REPEAT);
         index++)
        extend_lifetimes(node->operands[index]);
}

/* ---- Classes ---- */

/* [class.inhctor.init]: the base gets the arguments, and the rest is as for a defaulted default constructor.
 */
static Node *construct_inherited(Sema *sema, Record *record, Instance *constructor, const NodeList *arguments,
                                 Span span)
{
    Node *object = opaque_node(sema, record->type, LVALUE, NULL, span);
    Node *whole = new_node(sema, NODE_AGGREGATE, record->type, PRVALUE, span, record->parts.count, NULL);
    whole->needs_place = whole->is_constructor = true;
    bool has_run_code = false;
    for (size_t index = 0; index < record->parts.count; index++) {
        Symbol *part = record->parts.items[index];
        bool inherits =
            part->placement->is_base && find_base(sema, part->type->record, constructor->object, NULL);
        /* The arguments must be evaluated before the earlier base is constructed, which this tree cannot
         * express. */
        if (inherits && arguments->count && has_run_code)
            return REJECT(sema, UNSUPPORTED, span,
                          "an inherited constructor is not supported after another base's constructor");
        if (!(whole->operands[index] = inherits ? construct(sema, part->type, constructor, arguments, span)
                                                : default_part(sema, part, object)))
            return NULL;
        has_run_code |= whole->operands[index]->kind == NODE_CONSTRUCT &&
                        !is_synthesized(whole->operands[index]->instance);
    }
    Node *node = new_node(sema, NODE_IN_PLACE, record->type, PRVALUE, span, 2, (Node *[]){whole, object});
    node->needs_place = true;
    return node;
}

Node *construct(Sema *sema, const SourceType *type, Instance *constructor, const NodeList *arguments,
                Span span)
{
    if (!constructor || !check_access(sema, constructor->symbol, constructor->object, span))
        return NULL;
    if (constructor->object != type->record)
        return construct_inherited(sema, type->record, constructor, arguments, span);
    Node *node = call_instance(sema, constructor, NULL, arguments, span);
    if (!node)
        return NULL;
    bool copies =
        constructor->special == SPECIAL_COPY_CONSTRUCTOR || constructor->special == SPECIAL_MOVE_CONSTRUCTOR;
    Node *source = copies ? node->operands[0]->operands[0] : NULL;
    /* What a conversion function returns initializes the object itself (CWG 2327). */
    bool is_temporary = source && source->kind == NODE_TEMPORARY && arguments->count;
    if (is_temporary && source->operands[0]->kind == NODE_CALL &&
        source->operands[0] != arguments->items[0] &&
        source->operands[0]->instance->symbol->name == sema->names.conversion &&
        source != arguments->items[0])
        return no_op_cast(sema, source->operands[0], type->bare, PRVALUE);
    /* The same holds for a braced list in parentheses, as in g++ and clang. */
    if (is_temporary && arguments->items[0]->kind == NODE_BRACES)
        return no_op_cast(sema, source->operands[0], type->bare, PRVALUE);
    if (constructor->is_trivial)
        return source ? wrap_node(sema, NODE_LOAD, type->bare, PRVALUE, source)
                      : leaf_node(sema, NODE_NOTHING, type->bare, PRVALUE, span);
    node->kind = NODE_CONSTRUCT;
    node->type = type->bare;
    node->needs_place = true;
    return node;
}

/* [over.match.ctor] */
static Node *construct_from(Sema *sema, const SourceType *type, const Call *call)
{
    Record *record = type->record;
    Node *only =
        call->arguments.count == 1 && is_typed(call->arguments.items[0]) ? call->arguments.items[0] : NULL;
    if (only && only->category == PRVALUE && only->type->record == record)
        return no_op_cast(sema, only, type->bare, PRVALUE);
    if (only && record->is_plain && is_reference_related(sema, type, only->type))
        return wrap_node(sema, NODE_LOAD, type->bare, PRVALUE, to_base(sema, materialize(sema, only), type));
    SymbolList constructors = constructors_of(sema, record);
    OverloadChoice choice = try_overloads(sema, &constructors, call);
    /* [over.match.copy]: where the parameter is the class itself, an explicit conversion function may give
     * it. */
    OverloadChoice conversion =
        !choice.best && only && !call->skips_explicit
            ? choose_user_conversion(sema, only, reference_to(sema, type->bare, SOURCE_RVALUE_REFERENCE),
                                     true)
            : (OverloadChoice){0};
    if (conversion.best)
        return initialize(sema, type, apply_user_conversion(sema, conversion, only, type),
                          DIRECT_INITIALIZATION);
    /* CUDA's half2 has constructors, and C++20 lets any aggregate take its values in parentheses. */
    if (!choice.best && record->is_aggregate && call->arguments.count && !call->skips_explicit &&
        !sema->errors.is_substituting)
        return initialize_aggregate(sema, type,
                                    new_node(sema, NODE_BRACES, NULL, PRVALUE, call->span,
                                             call->arguments.count, call->arguments.items));
    return construct(sema, type, require_choice(sema, choice, &constructors, call), &call->arguments,
                     call->span);
}

static Node *initialize_class(Sema *sema, const SourceType *type, Node *source, InitializationForm form)
{
    if (!require_complete(sema, type, source->span))
        return NULL;
    if (!sema->is_cplusplus)
        return is_typed(source) && source->type->bare == type->bare ? to_value(sema, source)
                                                                    : convert_standard(sema, source, type);
    if (form == DIRECT_INITIALIZATION || (is_typed(source) && is_reference_related(sema, type, source->type)))
        return construct_from(sema, type,
                              &(Call){.span = source->span,
                                      .arguments = {&source, 1, 1},
                                      .skips_explicit = form == COPY_INITIALIZATION});
    OverloadChoice choice = choose_user_conversion(sema, source, type->bare, false);
    if (!choice.best)
        return is_typed(source) && source->type->kind == SOURCE_VOID
                   ? to_value(sema, source)
                   : refuse_conversion(sema, source, type->bare);
    Node *converted = apply_user_conversion(sema, choice, source, type);
    return converted ? construct_from(sema, type,
                                      &(Call){.span = source->span,
                                              .arguments = {&converted, 1, 1},
                                              .forbids_user_conversion = true})
                     : NULL;
}

Node *initialize(Sema *sema, const SourceType *type, Node *source, InitializationForm form)
{
    if (!source || !type)
        return NULL;
    if (source->kind == NODE_DESIGNATED)
        return REJECT(sema, TYPE, source->span, "only an aggregate's initializer can have designators");
    if (source->kind == NODE_BRACES)
        return initialize_by_list(sema, type, source, form);
    if (is_reference(type))
        return bind_reference(sema, type, source, form);
    if (type->kind == SOURCE_ARRAY)
        return takes_string(type, source) ? initialize_by_string(sema, type, source)
               : is_typed(source) && source->category == PRVALUE && source->type->bare == type->bare
                   ? source
                   : REJECT(sema, TYPE, source->span, "an array's initializer is a list in braces");
    if (is_class(type))
        return initialize_class(sema, type, source, form);
    if (is_typed(source) && is_class(source->type) && sema->is_cplusplus) {
        OverloadChoice choice =
            choose_user_conversion(sema, source, type->bare, form == DIRECT_INITIALIZATION);
        /* CUDA's half is a class, whose constructor takes a float. */
        if (!choice.best && type->kind == SOURCE_HALF && form == DIRECT_INITIALIZATION)
            return convert_standard(
                sema, initialize(sema, basic_type(sema, SOURCE_FLOAT), source, COPY_INITIALIZATION), type);
        source = choice.best ? apply_user_conversion(sema, choice, source, type)
                             : refuse_conversion(sema, source, type->bare);
    }
    if (source && is_typed(source) && source->type->kind == SOURCE_NULL && type->kind == SOURCE_BOOL &&
        form == DIRECT_INITIALIZATION)
        return convert_number(sema, to_value(sema, source), type);
    return convert_standard(sema, source, type);
}

Node *initialize_from(Sema *sema, const SourceType *type, const NodeList *arguments, Span span)
{
    if (!arguments->count)
        return value_initialize(sema, type, span);
    if (is_class(type) && sema->is_cplusplus)
        return require_complete(sema, type, span)
                   ? construct_from(sema, type, &(Call){.span = span, .arguments = *arguments})
                   : NULL;
    if (arguments->count == 1)
        return initialize(sema, type, arguments->items[0], DIRECT_INITIALIZATION);
    return REJECT(sema, TYPE, LIST_LAST(arguments)->span, "too many initializers for '%s'",
                  spell(sema, type));
}

InitializationForm form_of(const Syntax *initializer)
{
    return initializer->kind == SYNTAX_ARGUMENTS ||
                   (initializer->kind == SYNTAX_BRACES && initializer->is_true)
               ? DIRECT_INITIALIZATION
               : COPY_INITIALIZATION;
}

Node *check_initializer(Sema *sema, const SourceType *type, const Syntax *initializer)
{
    if (initializer->kind != SYNTAX_ARGUMENTS)
        return initialize(sema, type, check_expression(sema, initializer), form_of(initializer));
    NodeList arguments = {0};
    return check_list(sema, &initializer->list, &arguments)
               ? initialize_from(sema, type, &arguments, initializer->span)
               : NULL;
}

/* Initializes every element by `each`. If that does nothing, or only zeroes, the array needs no loop. */
static Node *for_each_element(Sema *sema, const SourceType *type, Node *each)
{
    if (each && (each->kind == NODE_NOTHING || each->kind == NODE_ZERO))
        return leaf_node(sema, each->kind, type->bare, PRVALUE, each->span);
    return each ? repeat_node(sema, type->bare, each,
                              opaque_node(sema, basic_type(sema, SOURCE_INT), PRVALUE, NULL, each->span), 0,
                              type->count)
                : NULL;
}

static Instance *default_constructor(Sema *sema, Record *record, Span span)
{
    SymbolList constructors = constructors_of(sema, record);
    return choose_overload(sema, &constructors, &(Call){.span = span});
}

Node *default_initialize(Sema *sema, const SourceType *type, Span span)
{
    if (type->kind == SOURCE_ARRAY)
        return for_each_element(sema, type, default_initialize(sema, type->element, span));
    if (is_reference(type) || (is_const(type) && !is_class(type) && sema->errors.is_substituting))
        return REJECT(sema, DECLARATION, span, "'%s' needs an initializer", spell(sema, type));
    if (!is_class(type) || (require_complete(sema, type, span) && type->record->is_plain))
        return leaf_node(sema, NODE_NOTHING, type->bare, PRVALUE, span);
    return type->record->failure
               ? NULL
               : construct(sema, type, default_constructor(sema, type->record, span), &(NodeList){0}, span);
}

/* Unless the default constructor is the user's own, the object is zeroed first. */
Node *value_initialize(Sema *sema, const SourceType *type, Span span)
{
    if (is_reference(type))
        return default_initialize(sema, type, span);
    if (type->kind != SOURCE_VOID && !require_complete(sema, type, span))
        return NULL;
    if (type->kind == SOURCE_ARRAY)
        return for_each_element(sema, type, value_initialize(sema, type->element, span));
    Node *node = is_class(type) ? default_initialize(sema, type, span)
                                : leaf_node(sema, NODE_ZERO, type->bare, PRVALUE, span);
    if (node && node->kind == NODE_NOTHING)
        node->kind = NODE_ZERO;
    if (node && node->kind == NODE_CONSTRUCT)
        node->is_zeroed = is_synthesized(node->instance);
    return node;
}

Node *copy_object(Sema *sema, const SourceType *type, Node *source, InitializationForm form)
{
    if (type->kind != SOURCE_ARRAY)
        return initialize(sema, type, source, form);
    if (source->category == PRVALUE)
        return source;
    Node *index = opaque_node(sema, basic_type(sema, SOURCE_INT), PRVALUE, NULL, source->span);
    Node *each = copy_object(sema, type->element, select_element(sema, source, index), form);
    return each && each->kind == NODE_LOAD ? wrap_node(sema, NODE_LOAD, type->bare, PRVALUE, source)
                                           : repeat_node(sema, type->bare, each, index, 0, type->count);
}
