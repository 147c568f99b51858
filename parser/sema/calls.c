/* Calls, C++17 [expr.call]: finding the function that is meant, and initializing its parameters. */
#include "parser/sema/calls.h"
#include "parser/sema/access.h"
#include "parser/sema/access_control.h"
#include "parser/sema/classes.h"
#include "parser/sema/conversions.h"
#include "parser/sema/declarators.h"
#include "parser/sema/expressions.h"
#include "parser/sema/function_pointers.h"
#include "parser/sema/functions.h"
#include "parser/sema/initialization.h"
#include "parser/sema/lookup.h"
#include "parser/sema/overloads.h"
#include "parser/sema/templates.h"

/* A default argument is checked where the function is declared, anew for each call. */
static Node *default_argument(Sema *sema, const Instance *instance, size_t index)
{
    Frame outer = sema->frame;
    sema->frame.scope = instance->scope;
    Node *value = check_expression(sema, instance->parameters.items[index]->declarator->initializer);
    sema->frame = outer;
    return value;
}

static bool has_right_count(Sema *sema, const Instance *instance, const NodeList *arguments, Span span)
{
    size_t given = arguments->count, wanted = instance->parameters.count;
    if ((given <= wanted || (instance->type->flags & IS_VARIADIC)) &&
        has_enough_arguments(sema, instance, given))
        return true;
    Name name = instance->symbol->name == sema->names.constructor ? instance->object->symbol->name
                                                                  : instance->symbol->name;
    Diagnostic *error = report(sema, DIAGNOSTIC_TYPE, given > wanted ? arguments->items[wanted]->span : span,
                               "'%s' takes %zu argument%s, but %zu %s given", name, wanted,
                               wanted == 1 ? "" : "s", given, given == 1 ? "is" : "are");
    NOTE(sema, error, instance->symbol->span, "'%s' is declared here", name);
    return false;
}

static Node *object_address(Sema *sema, const Instance *method, Node *object, Span span)
{
    if (!object || !is_reference_related(sema, method->object->type, object->type))
        return REJECT(sema, TYPE, span, "the method '%s' needs an object", method->symbol->name);
    if (is_const(object->type) && !(method->type->flags & QUALIFIER_CONST))
        return REJECT(sema, TYPE, span, "'%s' is not a const method, but its object is const",
                      method->symbol->name);
    return address_of(sema, to_member_base(sema, materialize(sema, object), method->object));
}

static Node *pass_argument(Sema *sema, const Instance *instance, size_t index, Node *argument)
{
    /* There is no va_list, so an argument for `...` is evaluated and then dropped. */
    if (index >= instance->parameters.count)
        return wrap_node(sema, NODE_CONVERT, basic_type(sema, SOURCE_VOID), PRVALUE,
                         sema->frame.is_unevaluated && is_typed(argument) && is_class(argument->type)
                             ? argument
                             : to_value(sema, argument));
    const Symbol *parameter = instance->parameters.items[index];
    Diagnostics *diagnostics = context_diagnostics(sema->context);
    size_t reported = diagnostics->list.count;
    Node *value = initialize(sema, parameter->type->bare, argument, COPY_INITIALIZATION);
    if (diagnostics->list.count > reported && parameter->declaration && !is_in_header(sema, parameter->span))
        NOTE(sema, LIST_LAST(&diagnostics->list), parameter->declaration->span, "for this parameter of '%s'",
             instance->symbol->name);
    return value && is_passed_indirectly(sema, value->type) ? address_of(sema, value) : value;
}

static Instance *callable_copy(Sema *sema, Instance *kernel, Span span)
{
    if (!sema->rules->has_kernel_calls) {
        Diagnostic *error =
            report(sema, DIAGNOSTIC_UNSUPPORTED, span,
                   "the kernel '%s' cannot be called; move its body into a helper", kernel->symbol->name);
        NOTE(sema, error, kernel->symbol->span, "'%s' is declared here", kernel->symbol->name);
        return NULL;
    }
    kernel = find_definition(sema, kernel);
    if (!kernel->helper_copy && (kernel->helper_copy = copy_instance(sema, kernel)))
        kernel->helper_copy->is_kernel = false;
    return kernel->helper_copy;
}

/* A function that takes function pointers is specialized for each combination of targets, so the pointers
 * disappear. */
static Instance *variant_for(Sema *sema, Instance *instance, Node **arguments)
{
    SourceTypeList types = {0};
    bool knows_target = false;
    for (size_t index = 0; index < instance->parameters.count; index++) {
        const Instance *definition =
            known_target(sema, arguments[index]) != arguments[index] ? find_definition(sema, instance) : NULL;
        if (definition && keeps_its_target(definition->parameters.items[index], definition))
            arguments[index] = known_target(sema, arguments[index]);
        const SourceType *type = instance->parameters.items[index]->type;
        const bool is_known = named_function(arguments[index]->type) && !named_function(type);
        LIST_PUSH(sema->context, &types, is_known ? arguments[index]->type : type);
        knows_target |= is_known;
    }
    if (!knows_target)
        return instance;
    instance = find_definition(sema, instance);
    Instance *variant = map_get(&instance->variants, list_type(sema, &types));
    if (variant || !(variant = copy_instance(sema, instance)))
        return variant;
    for (size_t index = 0; index < variant->parameters.count; index++)
        if (named_function(arguments[index]->type))
            variant->parameters.items[index]->type = arguments[index]->type;
    map_put(sema->context, &instance->variants, list_type(sema, &types), variant);
    return variant;
}

static bool is_callable(Sema *sema, Instance *instance, Span span)
{
    examine_function(sema, instance);
    const Symbol *symbol = instance->symbol;
    if (instance->is_deleted ||
        (instance->arguments && find_definition(sema, instance)->symbol->declarator->is_deleted)) {
        Name name =
            symbol->name == sema->names.constructor
                ? context_format(sema->context, "constructor of '%s'", spell(sema, instance->object->type))
                : context_format(sema->context, "'%s'", symbol->name);
        NOTE(sema, report(sema, DIAGNOSTIC_TYPE, span, "this %s is deleted", name), symbol->span,
             "it is declared here");
        return false;
    }
    if (sema->frame.is_unevaluated || !is_host_only(sema, instance))
        return true;
    report_host_function(sema, symbol, span);
    return false;
}

Node *call_instance(Sema *sema, Instance *instance, Node *object, const NodeList *arguments, Span span)
{
    if (instance && instance->is_kernel)
        instance = callable_copy(sema, instance, span);
    if (!instance || !has_right_count(sema, instance, arguments, span) || !is_callable(sema, instance, span))
        return NULL;
    size_t first = instance->object && instance->symbol->name != sema->names.constructor;
    size_t count =
        arguments->count > instance->parameters.count ? arguments->count : instance->parameters.count;
    Node *call = new_node(sema, NODE_CALL, NULL, PRVALUE, span, first + count, NULL);
    TokenOrder position = sema->frame.position;
    bool is_valid = !first || (call->operands[0] = object_address(sema, instance, object, span));
    for (size_t index = 0; index < count; index++) {
        sema->frame.position = index < arguments->count ? sema->frame.position : position;
        Node *argument = index < arguments->count
                             ? arguments->items[index]
                             : default_argument(sema, declaration_with_default(sema, instance, index), index);
        is_valid &= (call->operands[first + index] = pass_argument(sema, instance, index, argument)) != NULL;
    }
    if (!is_valid ||
        !(call->instance = count ? variant_for(sema, instance, call->operands + first) : instance) ||
        !(call->type = result_type(sema, call->instance, span)))
        return NULL;
    if (instance->is_trivial && first && count) {
        Node *target = call->operands[0]->operands[0];
        return new_node(sema, NODE_ASSIGN, target->type, LVALUE, span, 2,
                        (Node *[]){target, wrap_node(sema, NODE_LOAD, instance->object->type, PRVALUE,
                                                     call->operands[1]->operands[0])});
    }
    if (is_reference(call->type))
        return dereference(sema, call, span);
    if (is_class(call->type) && !sema->frame.is_unevaluated && !require_complete(sema, call->type, span))
        return NULL;
    call->needs_place = is_class(call->type) && call->type->record->progress == RESOLVED &&
                        is_passed_indirectly(sema, call->type);
    return call;
}

static Node *call_found(Sema *sema, const LookupResult *found, Node *object, const NodeList *arguments,
                        Span span)
{
    Call call = {.span = span,
                 .object = object,
                 .arguments = *arguments,
                 .template_arguments = found->arguments,
                 .owner = found->owner};
    if (found->library)
        return found->functions.count ? call_with_library(sema, found, &call)
                                      : call_library(sema, found->library, arguments, span);
    if (!object && found->owner && (call.object = current_object(sema, span)) &&
        !is_reference_related(sema, found->owner->type, call.object->type))
        call.object = NULL;
    Instance *instance = choose_overload(sema, &found->functions, &call);
    if (!instance || !check_access(sema, instance->symbol, found->naming, span) ||
        (object && instance->object &&
         !check_object_access(sema, instance->symbol, found->naming, object->type->record, span)))
        return NULL;
    Node *self = instance->object && call.object && found->naming
                     ? to_base(sema, materialize(sema, call.object), found->naming->type)
                     : call.object;
    if (call.object && !self)
        return NULL;
    Node *node = call_instance(sema, instance, self, arguments, span);
    return instance->object ? node : after_object(sema, object, node);
}

/* A call through an unknown function pointer is accepted where only its type is needed. */
static Node *call_unknown(Sema *sema, const SourceType *function, const NodeList *arguments, Span span)
{
    for (size_t index = 0; index < arguments->count && index < function->list->count; index++)
        if (!initialize(sema, function->list->items[index], arguments->items[index], COPY_INITIALIZATION))
            return NULL;
    return arguments->count == function->list->count
               ? declval_node(sema, function->element, span)
               : REJECT(sema, TYPE, span, "this call has the wrong number of arguments");
}

/* [over.call.object]: whether the object converts to a pointer to a function that takes these arguments. */
static bool has_viable_surrogate(Sema *sema, const Node *object, const NodeList *arguments)
{
    SourceTypeList types = converted_types(sema, object);
    for (size_t index = 0; index < types.count; index++) {
        const SourceType *function = types.items[index]->element;
        if (types.items[index]->kind != SOURCE_POINTER || function->kind != SOURCE_FUNCTION)
            continue;
        size_t count = function->list->count;
        bool fits =
            arguments->count == count || (arguments->count > count && (function->flags & IS_VARIADIC));
        for (size_t place = 0; fits && place < count; place++)
            fits =
                implicit_conversion(sema, arguments->items[place], function->list->items[place], true).rank !=
                RANK_NONE;
        if (fits)
            return true;
    }
    return false;
}

/* A surrogate call function never beats a viable operator(), but it may make the call ambiguous, which SFINAE
 * can detect. */
static bool depends_on_surrogate(Sema *sema, const LookupResult *found, Node *object,
                                 const NodeList *arguments, Span span)
{
    if (!has_viable_surrogate(sema, object, arguments))
        return false;
    Call call = {.span = span, .object = object, .arguments = *arguments, .owner = found->owner};
    OverloadChoice choice = try_overloads(sema, &found->functions, &call);
    return !choice.best || (sema->errors.is_substituting && !choice.is_exact);
}

Node *call_node(Sema *sema, Node *callee, const NodeList *arguments, Span span)
{
    if (!callee)
        return NULL;
    if (callee->kind == NODE_OVERLOADS)
        return call_found(sema, callee->found, callee->count ? callee->operands[0] : NULL, arguments, span);
    if (!is_typed(callee))
        return to_value(sema, callee);
    const SourceType *type = callee->type, *function = type->kind == SOURCE_POINTER ? type->element : type;
    if (named_function(type)) {
        Node *node = call_instance(sema, named_function(type), NULL, arguments, span);
        return callee->kind == NODE_ZERO || callee->kind == NODE_VARIABLE ? node
                                                                          : sequence_node(sema, callee, node);
    }
    if (function->kind == SOURCE_FUNCTION && sema->frame.is_unevaluated)
        return call_unknown(sema, function, arguments, span);
    if (is_function_pointer(sema, type))
        return call_through_pointer(sema, callee, arguments, span);
    if (is_class(type) && !require_complete(sema, type, span))
        return NULL;
    LookupResult found = is_class(type) && sema->is_cplusplus
                             ? find_member(sema, type->record, sema->names.call, span, SEEK_ANY)
                             : (LookupResult){0};
    if (is_class(type) && !found.has_failed && depends_on_surrogate(sema, &found, callee, arguments, span))
        return REJECT(sema, UNSUPPORTED, span,
                      "a call through a conversion to a function pointer is not supported");
    if (found.functions.count || found.has_failed)
        return found.has_failed ? NULL : call_found(sema, &found, callee, arguments, span);
    if (function->kind == SOURCE_FUNCTION ||
        (is_class(type) && !sema->errors.is_substituting && conversion_functions(sema, type->record).count))
        return REJECT(sema, UNSUPPORTED, span, "function pointers are not supported");
    return REJECT(sema, TYPE, callee->span, "'%s' is not a function: its type is '%s'",
                  span_excerpt(sema->context, callee->span), spell(sema, type->bare));
}

Node *call_associated(Sema *sema, const char *name, const SourceType *template_arguments, Node *argument)
{
    LookupResult found = {.arguments = template_arguments};
    NodeList arguments = {&argument, 1, 1};
    add_associated_functions(sema, intern(sema, name), &arguments, NULL, &found.functions);
    if (!found.functions.count)
        return REJECT(sema, TYPE, argument->span, "there is no '%s' for '%s'", name,
                      spell(sema, argument->type));
    return call_found(sema, &found, NULL, &arguments, argument->span);
}

/* [basic.lookup.argdep]: there is no argument-dependent lookup if ordinary lookup finds a method, or a
 * prototype in a block. */
static bool searches_arguments(const Sema *sema, const LookupResult *found, const Path *path)
{
    for (size_t index = 0; index < found->functions.count; index++)
        if (found->functions.items[index]->scope->kind == SCOPE_BLOCK)
            return false;
    return sema->is_cplusplus && !path->qualifier && !path->is_absolute && !found->owner;
}

Node *check_named_call(Sema *sema, const Syntax *call, const Path *path, const SyntaxList *list)
{
    LookupResult found = find_path(sema, path, SEEK_ANY);
    if (found.has_failed)
        return NULL;
    if (found.symbol ? found.symbol->kind == SYMBOL_TYPE || found.symbol->kind == SYMBOL_TEMPLATE ||
                           is_type_argument(found.symbol)
                     : sema->is_cplusplus && predefined_type(sema, path->name))
        return check_construction(sema, &(Syntax){.kind = SYNTAX_NAME, .span = path->span, .path = path},
                                  &(Syntax){.kind = SYNTAX_ARGUMENTS, .span = call->span, .list = *list},
                                  call->span);
    bool is_object = found.symbol && !found.functions.count;
    bool is_in_library = !is_object && sees_library(sema, &found, path);
    found.library = is_in_library ? path : NULL;
    if (!found.symbol && !is_in_library && library_refusal(sema->library, path->name)) {
        report_undeclared(sema, path, EXPECTING_FUNCTION);
        return NULL;
    }
    Node *callee = is_object ? use_found(sema, &found, NULL, path->span) : NULL;
    NodeList arguments;
    bool are_valid = check_list(sema, list, &arguments);
    sema->frame.position = path->position;
    if (is_object)
        return are_valid ? call_node(sema, callee, &arguments, call->span) : NULL;
    if (are_valid && searches_arguments(sema, &found, path))
        add_associated_functions(sema, path->name, &arguments, call, &found.functions);
    if (!found.functions.count && !found.library && (are_valid || !sema->is_cplusplus))
        report_undeclared(sema, path, EXPECTING_FUNCTION);
    if (!are_valid || (!found.functions.count && !found.library))
        return NULL;
    if (!found.symbol && path->has_arguments && found.functions.count &&
        !(found.arguments = check_template_arguments(sema, &path->arguments)))
        return NULL;
    return call_found(sema, &found, NULL, &arguments, call->span);
}

static Node *call_destructor(Sema *sema, const Syntax *member, Span span)
{
    Node *object = materialize(sema, check_object(sema, member));
    const SourceType *named = member->path->qualifier ? type_of_path(sema, member->path->qualifier) : NULL;
    object = named ? to_base(sema, object, named) : object;
    Instance *destructor = object && is_class(object->type) && require_complete(sema, object->type, span)
                               ? destructor_of(sema, object->type->record)
                               : NULL;
    if (destructor && (!is_callable(sema, destructor, span) ||
                       !check_access(sema, destructor->symbol, destructor->object, span)))
        return NULL;
    return wrap_node(sema, NODE_DESTROY, basic_type(sema, SOURCE_VOID), PRVALUE, object);
}

Node *check_call(Sema *sema, const Syntax *syntax)
{
    const Syntax *callee = sema->is_cplusplus ? syntax->first : without_parentheses(syntax->first);
    if (callee->kind == SYNTAX_NAME)
        return check_named_call(sema, syntax, callee->path, &syntax->list);
    if ((callee->kind == SYNTAX_MEMBER || callee->kind == SYNTAX_ARROW) &&
        callee->path->name == sema->names.destructor)
        return call_destructor(sema, callee, syntax->span);
    Node *function = check_expression(sema, callee);
    NodeList arguments;
    return function && check_list(sema, &syntax->list, &arguments)
               ? call_node(sema, function, &arguments, syntax->span)
               : NULL;
}
