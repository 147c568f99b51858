/* A template's arguments: from their syntax to the scope that binds its parameters, C++17 [temp.arg]. */
#include "parser/sema/constants.h"
#include "parser/sema/declarations.h"
#include "parser/sema/declarators.h"
#include "parser/sema/deduction.h"
#include "parser/sema/expressions.h"
#include "parser/sema/function_pointers.h"
#include "parser/sema/initialization.h"
#include "parser/sema/lookup.h"
#include "parser/sema/mentions.h"
#include "parser/sema/packs.h"
#include "parser/sema/templates.h"

bool is_pack_parameter(const Declaration *parameter)
{
    return parameter->declarators.count && parameter->declarators.items[0]->is_pack;
}

bool is_type_argument(const Symbol *argument)
{
    return argument->kind == SYMBOL_ARGUMENT && argument->declaration->kind == DECLARATION_TYPE_PARAMETER;
}

bool is_value_argument(const Symbol *argument)
{
    return argument->kind == SYMBOL_ARGUMENT && !is_type_argument(argument);
}

static const SourceType *template_argument(Sema *sema, Symbol *template)
{
    return intern_type(sema, (SourceType){.kind = SOURCE_TEMPLATE, .symbol = template});
}

/* An argument that is not an integer is converted later, once its parameter's type is known. */
static const SourceType *argument_of(Sema *sema, Node *node)
{
    Scalar value;
    if (!node)
        return NULL;
    if (!is_typed(node) || (!is_integer(node->type) && node->type->kind != SOURCE_ENUM) ||
        (node->category == LVALUE && !is_const(node->type)))
        return intern_type(sema, (SourceType){.kind = SOURCE_VALUE, .node = node});
    return integer_constant(sema, node, "a template's argument", &value.integer)
               ? value_argument(sema, node->type->bare, value)
               : NULL;
}

/* The parser cannot always tell what a bare name is. */
const Path *bare_name(const Syntax *syntax)
{
    if (syntax->kind != SYNTAX_TYPE)
        return syntax->kind == SYNTAX_NAME ? syntax->path : NULL;
    const Declaration *declaration = syntax->declaration;
    return declaration->specifiers.words || declaration->declarators.items[0]->derivations.count
               ? NULL
               : declaration->specifiers.path;
}

static const SourceType *check_argument(Sema *sema, const Syntax *syntax)
{
    const Path *path = bare_name(syntax);
    LookupResult found = path ? find_path(sema, path, SEEK_ANY) : (LookupResult){0};
    Symbol *symbol = found.symbol;
    if (found.has_failed)
        return NULL;
    if (symbol && symbol->kind == SYMBOL_TEMPLATE)
        return template_argument(sema, symbol);
    if (symbol && symbol->kind == SYMBOL_TYPE && symbol->template_info && !path->has_arguments)
        symbol->template_info->was_named_bare = true;
    if (symbol && (symbol->kind == SYMBOL_TYPE || symbol->kind == SYMBOL_ARGUMENT))
        return resolve_symbol(sema, symbol) ? canonical_type(sema, symbol->type) : NULL;
    if (!symbol && (syntax->kind == SYNTAX_TYPE || (path && predefined_type(sema, path->name)))) {
        const SourceType *type = resolve_type_name(sema, syntax);
        return type ? canonical_type(sema, type) : NULL;
    }
    if (is_unknown_yet(sema, syntax))
        return derived_type(sema, SOURCE_NON_DEDUCED, NULL);
    bool was_unevaluated = sema->frame.is_unevaluated;
    sema->frame.is_unevaluated = true;
    Node *node = symbol ? use_found(sema, &found, NULL, syntax->span) : check_expression(sema, syntax);
    sema->frame.is_unevaluated = was_unevaluated;
    return argument_of(sema, node);
}

const SourceType *check_template_arguments(Sema *sema, const SyntaxList *list)
{
    SourceTypeList arguments = {0};
    bool is_valid = true;
    for (size_t index = 0; index < list->count && is_valid; index++) {
        const Syntax *syntax = list->items[index];
        descend(sema, syntax->span);
        if (syntax->kind == SYNTAX_EXPANSION) {
            Expander expander = expand_syntax(sema, syntax->first);
            while (next_element(sema, &expander)) {
                const SourceType *argument = is_valid ? check_argument(sema, syntax->first) : NULL;
                is_valid = argument;
                LIST_PUSH(sema->context, &arguments,
                          argument && expander.is_open_ended ? derived_type(sema, SOURCE_EXPANSION, argument)
                                                             : argument);
            }
            is_valid &= !expander.has_failed;
        } else {
            LIST_PUSH(sema->context, &arguments, check_argument(sema, syntax));
            is_valid = LIST_LAST(&arguments);
        }
        ascend(sema);
    }
    return is_valid ? list_type(sema, &arguments) : NULL;
}

Bindings open_bindings(Sema *sema, const Symbol *template, const DeclarationList *parameters)
{
    return (Bindings){.template = template,
                      .parameters = parameters,
                      .slots = NEW_ARRAY(sema->context, const SourceType *, parameters->count)};
}

bool give_arguments(Sema *sema, Bindings *bindings, const SourceType *list, Span use)
{
    for (size_t index = 0; list && index < list->count; index++) {
        if (index == bindings->parameters->count) {
            report(sema, DIAGNOSTIC_TYPE, use, "too many template arguments for '%s'",
                   bindings->template->name);
            return false;
        }
        if (is_pack_parameter(bindings->parameters->items[index])) {
            bindings->given_elements = list_type(
                sema, &(SourceTypeList){(const SourceType **)list->items + index, list->count - index, 0});
            break;
        }
        bindings->slots[bindings->given++] = list->items[index];
    }
    return true;
}

static const SourceType *value_parameter_type(Sema *sema, const Declaration *parameter, Node *value)
{
    const Declarator *declarator = parameter->declarators.items[0];
    const SourceType *type =
        has_placeholder(&parameter->specifiers) && value
            ? deduce_placeholder(sema, &parameter->specifiers, declarator, 0, NULL, value)
        : has_placeholder(&parameter->specifiers) ? derived_type(sema, SOURCE_NON_DEDUCED, NULL)
                                                  : resolve_declarator(sema, parameter, declarator);
    return type ? decayed_type(sema, type) : NULL;
}

/* C++17 [temp.arg.nontype]. A deduced value must have the parameter's very type, unless it is an array's
 * size. */
static const SourceType *convert_value(Sema *sema, const Declaration *parameter, const SourceType *argument,
                                       bool is_deduced, Span use)
{
    if (argument->is_dependent)
        return argument;
    if (argument->kind != SOURCE_VALUE)
        return REJECT(sema, TYPE, use, "expected a value as the template's argument, found '%s'",
                      spell(sema, argument));
    if (parameter->specifiers.keeps_reference)
        return REJECT(sema, UNSUPPORTED, use,
                      "a template's parameter cannot be 'decltype(auto)'; write 'auto'");
    const SourceType *given = argument->element ? argument->element : basic_type(sema, SOURCE_UNSIGNED_LONG);
    Node *node = argument->node          ? argument->node
                 : named_function(given) ? leaf_node(sema, NODE_ZERO, given, PRVALUE, use)
                                         : constant_node(sema, given, (Scalar){.bits = argument->count}, use);
    const SourceType *type = value_parameter_type(sema, parameter, node);
    if (!type || type->is_dependent || type == argument->element)
        return type ? argument : NULL;
    if (is_deduced && argument->element && forget_functions(sema, argument->element) != type)
        return REJECT(sema, TYPE, use, "the deduced argument is '%s', but the parameter is '%s'",
                      spell(sema, given), spell(sema, type));
    if (!(node = known_target(sema, initialize_item(sema, type, node, COPY_INITIALIZATION))))
        return NULL;
    bool is_zero = node->kind == NODE_ZERO || (node->kind == NODE_CONSTANT && !node->value.bits);
    if (named_function(node->type) ||
        (is_zero && !is_class(type) && (is_integer(type) || !is_arithmetic(type))))
        return value_argument(sema, node->type, (Scalar){0});
    if (!is_integer(type) && type->kind != SOURCE_ENUM)
        return REJECT(sema, UNSUPPORTED, use,
                      "a template's argument must be a type, an integer or a function");
    Scalar value;
    return integer_constant(sema, node, "a template's argument", &value.integer)
               ? value_argument(sema, type, value)
               : NULL;
}

static const Syntax *written_default(const DeclarationList *parameters, size_t index)
{
    return index < parameters->count && parameters->items[index]->declarators.count
               ? parameters->items[index]->declarators.items[0]->initializer
               : NULL;
}

static bool has_default(const Symbol *template, size_t index)
{
    for (const Symbol *other = template; other; other = other->next)
        if (other->kind == SYMBOL_TEMPLATE && written_default(other->template_info->parameters, index))
            return true;
    return false;
}

static bool are_of_one_kind(const Declaration *left, const Declaration *right)
{
    return left->kind == DECLARATION_BROKEN || right->kind == DECLARATION_BROKEN ||
           (left->kind == right->kind && !left->template_headers.count == !right->template_headers.count);
}

/* C++17 [temp.arg.template]: the template must accept the arguments that the template template parameter
 * describes. */
static bool takes_arguments_of(const Symbol *template, const DeclarationList *promised)
{
    const DeclarationList *own = template->template_info->parameters;
    bool has_pack = own->count && is_pack_parameter(LIST_LAST(own));
    bool promises_pack = promised->count && is_pack_parameter(LIST_LAST(promised));
    if (!own->count || (!has_pack && promised->count - promises_pack > own->count))
        return !own->count;
    for (size_t index = 0; index < own->count; index++) {
        bool is_promised = index < promised->count - promises_pack;
        if (!is_promised && (is_pack_parameter(own->items[index]) || has_default(template, index)))
            continue;
        if ((!is_promised && !promises_pack) ||
            !are_of_one_kind(own->items[index], is_promised ? promised->items[index] : LIST_LAST(promised)))
            return false;
    }
    return true;
}

static const SourceType *convert_argument(Sema *sema, const Declaration *parameter,
                                          const SourceType *argument, bool is_deduced, Span use)
{
    if (parameter->kind != DECLARATION_TYPE_PARAMETER)
        return convert_value(sema, parameter, argument, is_deduced, use);
    if (!parameter->template_headers.count)
        return argument->kind != SOURCE_VALUE && argument->kind != SOURCE_TEMPLATE
                   ? argument
                   : REJECT(sema, TYPE, use, "expected a type as the template's argument");
    Symbol *injected = argument->kind == SOURCE_RECORD ? as_template(argument->symbol) : NULL;
    if (injected && (argument->symbol->template_info->was_named_bare || !sema->errors.is_substituting))
        argument = template_argument(sema, injected);
    if (argument->kind == SOURCE_TEMPLATE && sema->errors.is_substituting &&
        !takes_arguments_of(argument->symbol, &LIST_LAST(&parameter->template_headers)))
        return REJECT(sema, TYPE, use, "the template '%s' has other parameters", argument->symbol->name);
    return argument->kind == SOURCE_TEMPLATE || argument->is_dependent
               ? argument
               : REJECT(sema, TYPE, use, "expected the name of a template");
}

static Symbol *argument_symbol(Sema *sema, const Declaration *parameter, SymbolKind kind,
                               const SourceType *argument)
{
    const Declarator *declarator = parameter->declarators.items[0];
    Symbol *symbol = new_symbol(sema, kind, declarator->path->name, declarator->span);
    symbol->declaration = parameter;
    symbol->progress = RESOLVED;
    symbol->is_expansion = argument->kind == SOURCE_EXPANSION;
    symbol->type = symbol->is_expansion ? argument->element : argument;
    return symbol;
}

static void declare_argument(Sema *sema, const Declaration *parameter, const SourceType *argument)
{
    Scope *scope = sema->frame.scope;
    scope->is_pattern |= argument->is_dependent;
    if (!parameter->declarators.items[0]->path)
        return;
    bool is_pack = is_pack_parameter(parameter);
    Symbol *symbol = argument_symbol(sema, parameter, is_pack ? SYMBOL_PACK : SYMBOL_ARGUMENT, argument);
    for (size_t index = 0; is_pack && index < argument->count; index++) {
        LIST_PUSH(sema->context, &symbol->elements,
                  argument_symbol(sema, parameter, SYMBOL_ARGUMENT, argument->items[index]));
        LIST_LAST(&symbol->elements)->pack = symbol;
    }
    map_put(sema->context, &scope->names, symbol->name, symbol);
}

/* A default may stand on any declaration of the template, where the parameters before it have other names. */
static const SourceType *default_argument(Sema *sema, const Bindings *bindings, size_t index, Span use)
{
    const Symbol *template = bindings->template;
    const DeclarationList *parameters = bindings->parameters;
    if (written_default(parameters, index))
        return check_argument(sema, written_default(parameters, index));
    for (const Symbol *other = template->kind == SYMBOL_TEMPLATE ? template->next : NULL; other;
         other = other->next) {
        if (other->kind != SYMBOL_TEMPLATE || !written_default(other->template_info->parameters, index))
            continue;
        Frame outer = enter_frame(sema, new_scope(sema, other->scope, SCOPE_OTHER));
        for (size_t earlier = 0; earlier < index; earlier++)
            declare_argument(sema, other->template_info->parameters->items[earlier],
                             bindings->slots[earlier]);
        const SourceType *argument =
            check_argument(sema, written_default(other->template_info->parameters, index));
        sema->frame = outer;
        return argument;
    }
    NOTE(sema,
         report(sema, DIAGNOSTIC_TYPE, use,
                "template argument %zu of '%s' is not given, and cannot be deduced", index + 1,
                template->name),
         parameters->items[index]->span, "the parameter is declared here");
    return NULL;
}

static bool is_alias_of_parameter(Sema *sema, const Bindings *bindings, const Declaration *value,
                                  size_t index)
{
    Errors errors = begin_tentative(sema);
    Bindings pattern =
        pattern_bindings(sema, bindings->template, bindings->parameters, bindings->template->scope);
    const SourceType *type = NULL;
    if (pattern.scope) {
        Frame outer = enter_frame(sema, pattern.scope);
        type = resolve_specifiers(sema, &value->specifiers);
        sema->frame = outer;
    }
    return end_tentative(sema, errors) && type && type->bare == pattern.slots[index];
}

/* C++17 [temp.deduct.type]: in `template <class T, T Value>`, the value that is deduced gives T as well. */
static const SourceType *type_of_deduced_value(Sema *sema, const Bindings *bindings, size_t index)
{
    const Declaration *parameter = bindings->parameters->items[index];
    const Path *name = parameter->declarators.items[0]->path;
    for (size_t later = index + 1; name && later < bindings->parameters->count; later++) {
        const Declaration *other = bindings->parameters->items[later];
        const SourceType *value = bindings->slots[later];
        if (value && value->kind == SOURCE_LIST)
            value = value->count ? value->items[0] : NULL;
        const Path *type = other->specifiers.path;
        if (value && value->kind == SOURCE_VALUE && type && !other->declarators.items[0]->derivations.count &&
            ((type->name == name->name && !type->qualifier) ||
             (type->arguments.count && is_alias_of_parameter(sema, bindings, other, index))))
            return value->element ? value->element : basic_type(sema, SOURCE_UNSIGNED_LONG);
    }
    return NULL;
}

static const SourceType *close_slot(Sema *sema, const Bindings *bindings, size_t index, Span use)
{
    const Declaration *parameter = bindings->parameters->items[index];
    const SourceType *argument = bindings->slots[index],
                     *given = index == bindings->given ? bindings->given_elements : NULL;
    bool is_deduced = argument && index >= bindings->given;
    if (parameter->kind == DECLARATION_BROKEN) {
        report_problem(sema, parameter->problem);
        return NULL;
    }
    if (!is_pack_parameter(parameter)) {
        argument = argument ? argument : type_of_deduced_value(sema, bindings, index);
        argument = argument ? argument : default_argument(sema, bindings, index, use);
        return argument ? convert_argument(sema, parameter, argument, is_deduced, use) : NULL;
    }
    argument = argument ? argument : given;
    if (argument && parameter->kind != DECLARATION_TYPE_PARAMETER && declares_with_pack(sema, parameter))
        return REJECT(sema, UNSUPPORTED, use, "a template's parameters cannot take their types from a pack");
    SourceTypeList elements = {0};
    for (size_t element = 0; argument && element < argument->count; element++) {
        LIST_PUSH(sema->context, &elements,
                  convert_argument(sema, parameter, argument->items[element], is_deduced && !given, use));
        if (!LIST_LAST(&elements))
            return NULL;
    }
    return list_type(sema, &elements);
}

bool close_bindings(Sema *sema, Bindings *bindings, Scope *outer, Span use)
{
    size_t count = bindings->parameters->count, index = 0;
    Scope *scope = new_scope(sema, outer, SCOPE_OTHER);
    scope->is_instance = true;
    Frame frame = enter_frame(sema, scope);
    descend(sema, use);
    for (; index < count && (bindings->slots[index] = close_slot(sema, bindings, index, use)); index++)
        declare_argument(sema, bindings->parameters->items[index], bindings->slots[index]);
    ascend(sema);
    sema->frame = frame;
    if (index < count)
        return false;
    bindings->scope = scope;
    bindings->arguments = list_type(sema, &(SourceTypeList){bindings->slots, count, count});
    return true;
}

Bindings pattern_bindings(Sema *sema, const Symbol *template, const DeclarationList *parameters, Scope *outer)
{
    Bindings bindings = open_bindings(sema, template, parameters);
    for (size_t index = 0; index < parameters->count; index++) {
        bool is_pack = is_pack_parameter(parameters->items[index]);
        const SourceType *itself = intern_type(
            sema, (SourceType){.kind = SOURCE_PARAMETER, .count = index, .flags = is_pack ? IS_PACK : 0});
        itself = is_pack ? derived_type(sema, SOURCE_EXPANSION, itself) : itself;
        bindings.slots[index] = is_pack ? list_type(sema, &(SourceTypeList){&itself, 1, 1}) : itself;
    }
    close_bindings(sema, &bindings, outer, template->span);
    return bindings;
}

const SourceType *flatten_arguments(Sema *sema, const SourceType *arguments)
{
    SourceTypeList flat = {0};
    for (size_t index = 0; index < arguments->count; index++) {
        const SourceType *argument = arguments->items[index];
        for (size_t element = 0; element < (argument->kind == SOURCE_LIST ? argument->count : 1); element++)
            LIST_PUSH(sema->context, &flat,
                      argument->kind == SOURCE_LIST ? argument->items[element] : argument);
    }
    return list_type(sema, &flat);
}
