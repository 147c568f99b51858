/* From specifiers and declarators to types. */
#include "parser/sema/declarators.h"
#include "parser/irgen/irgen.h"
#include "parser/sema/classes.h"
#include "parser/sema/constants.h"
#include "parser/sema/conversions.h"
#include "parser/sema/declarations.h"
#include "parser/sema/expressions.h"
#include "parser/sema/lookup.h"
#include "parser/sema/mentions.h"
#include "parser/sema/overloads.h"
#include "parser/sema/packs.h"
#include "parser/sema/templates.h"

bool has_placeholder(const Specifiers *specifiers)
{
    return (specifiers->words & WORDS_OF_TYPE) == WORD_AUTO;
}

static const SourceType *type_of_words(Sema *sema, const Specifiers *specifiers)
{
    enum { SIGN = WORD_SIGNED | WORD_UNSIGNED };
    static const struct {
        unsigned required, optional;
        SourceKind kind;
    } spellings[] = {
        {WORD_VOID, 0, SOURCE_VOID},
        {WORD_BOOL, 0, SOURCE_BOOL},
        {WORD_FLOAT, 0, SOURCE_FLOAT},
        {WORD_DOUBLE, 0, SOURCE_DOUBLE},
        {WORD_LONG | WORD_DOUBLE, 0, SOURCE_LONG_DOUBLE},
        {WORD_CHAR, 0, SOURCE_CHAR},
        {WORD_CHAR, SIGN, SOURCE_SIGNED_CHAR},
        {WORD_SHORT, SIGN | WORD_INT, SOURCE_SHORT},
        {WORD_LONG, SIGN | WORD_INT, SOURCE_LONG},
        {WORD_LONG | WORD_LONG_LONG, SIGN | WORD_INT, SOURCE_LONG_LONG},
        {0, SIGN | WORD_INT, SOURCE_INT},
    };
    unsigned words = specifiers->words & WORDS_OF_TYPE;
    if (words == WORD_AUTO)
        return REJECT(sema, DECLARATION, specifiers->span,
                      "'auto' needs an initializer to take its type from");
    words &= ~(unsigned)WORD_AUTO;
    if (words == (WORD_LONG | WORD_DOUBLE) && !sema->is_cplusplus)
        return REJECT(sema, UNSUPPORTED, specifiers->span, "'long double' is not supported");
    bool is_sound = !(specifiers->words & WORD_REPEATED_TYPE) && (words & SIGN) != SIGN;
    for (size_t index = 0; is_sound && index < COUNT_OF(spellings); index++)
        if ((words & ~spellings[index].optional) == spellings[index].required)
            return basic_type(sema, spellings[index].kind + ((words & WORD_UNSIGNED) != 0));
    return REJECT(sema, DECLARATION, specifiers->span, "these words do not make a type");
}

const SourceType *type_of_path(Sema *sema, const Path *path)
{
    LookupResult found = find_path(sema, path, SEEK_ANY);
    Symbol *symbol = found.symbol;
    if (symbol && (symbol->kind == SYMBOL_TYPE || is_type_argument(symbol)) &&
        !(symbol->type && symbol->type->kind == SOURCE_TEMPLATE))
        return resolve_symbol(sema, symbol) ? symbol->type : NULL;
    const SourceType *type = symbol || found.has_failed ? NULL : predefined_type(sema, path->name);
    if (symbol)
        NOTE(sema,
             report(sema, DIAGNOSTIC_TYPE, path->span,
                    as_template(symbol) ? "the template '%s' needs its arguments" : "'%s' is not a type",
                    path->name),
             symbol->span, "it is declared here");
    else if (!type && !found.has_failed)
        report_undeclared(sema, path, EXPECTING_TYPE);
    return type;
}

const SourceType *qualify(Sema *sema, const SourceType *type, unsigned words, Span span)
{
    static const struct {
        SpecifierWord word;
        AddressSpace space;
    } spaces[] = {{WORD_PRIVATE, SPACE_PRIVATE},
                  {WORD_SHARED, SPACE_SHARED},
                  {WORD_GLOBAL, SPACE_GLOBAL},
                  {WORD_CONSTANT, SPACE_CONSTANT}};
    if (!type)
        return NULL;
    AddressSpace space = type->space;
    for (size_t index = 0; index < COUNT_OF(spaces); index++) {
        if (!(words & spaces[index].word))
            continue;
        if (space != SPACE_UNKNOWN && space != spaces[index].space)
            report(sema, DIAGNOSTIC_ADDRESS_SPACE, span, "a type cannot be both %s and %s",
                   address_space_name(space), address_space_name(spaces[index].space));
        space = spaces[index].space;
    }
    return with_qualifiers(sema, type, type->qualifiers | (words & WORDS_OF_QUALIFIER), space);
}

/* The variable or the field that a name or a member access stands for, or NULL. */
static const Symbol *named_entity(Sema *sema, const Syntax *syntax, const Node *node)
{
    if (syntax->kind != SYNTAX_NAME && syntax->kind != SYNTAX_MEMBER && syntax->kind != SYNTAX_ARROW)
        return NULL;
    const Symbol *symbol =
        syntax->kind == SYNTAX_NAME ? find_path(sema, syntax->path, SEEK_ANY).symbol : NULL;
    if (symbol &&
        (symbol->kind == SYMBOL_VARIABLE || symbol->kind == SYMBOL_FIELD || symbol->kind == SYMBOL_BINDING))
        return symbol;
    node = node->kind == NODE_COMMA ? node->operands[node->count - 1] : node;
    node = node->kind == NODE_DEREFERENCE ? node->operands[0]->operands[0] : node;
    return node->kind == NODE_FIELD || node->kind == NODE_VARIABLE ? node->symbol : NULL;
}

/* Resolves a function name, or its address, under `decltype`. `noexcept` would be part of its type, but
 * SourceType cannot express that. */
static const Node *only_function(Sema *sema, const Node *name)
{
    Instance *only = select_function(sema, name->found, NULL);
    if (!only || only->object)
        return to_value(sema, (Node *)name);
    const Derivation *written =
        only->symbol->declarator ? declarator_function(only->symbol->declarator) : NULL;
    if (written && written->has_exception_specification)
        return REJECT(sema, UNSUPPORTED, name->span, "the type of a 'noexcept' function is not supported");
    Node *function = function_node(sema, only, name->span);
    return name->is_explicit ? to_value(sema, function) : function;
}

/* C++17 [dcl.type.simple]: a name's declared type, and for anything else a reference unless it is a prvalue.
 */
const SourceType *declared_type(Sema *sema, const Syntax *syntax, const Node *node)
{
    if (node && node->kind == NODE_OVERLOADS && sema->is_cplusplus)
        node = only_function(sema, node);
    if (!node || !is_typed(node))
        return node ? REJECT(sema, TYPE, syntax->span, "this has no one type") : NULL;
    const Symbol *entity = named_entity(sema, syntax, node);
    const SourceType *type = entity ? entity->type : node->type;
    if (entity && entity->kind == SYMBOL_VARIABLE && entity->binding_type)
        type = entity->binding_type;
    if (!entity && node->category != PRVALUE &&
        (syntax->kind != SYNTAX_NAME || type->kind != SOURCE_FUNCTION))
        type = reference_to(sema, type,
                            node->category == LVALUE ? SOURCE_LVALUE_REFERENCE : SOURCE_RVALUE_REFERENCE);
    return canonical_type(sema, type);
}

static const SourceType *type_of(Sema *sema, const Specifiers *specifiers)
{
    const Syntax *syntax = specifiers->type_of;
    if (syntax->kind == SYNTAX_TYPE)
        return resolve_type_name(sema, syntax);
    if (is_unknown_yet(sema, syntax))
        return derived_type(sema, SOURCE_NON_DEDUCED, NULL);
    if (syntax->kind == SYNTAX_TRAIT && token_is(syntax->token, "__underlying_type")) {
        const SourceType *type =
            syntax->list.count == 1 ? resolve_type_name(sema, syntax->list.items[0]) : NULL;
        return type && type->kind == SOURCE_ENUM ? underlying_type(sema, type)
                                                 : REJECT(sema, TYPE, syntax->span, "expected an enum");
    }
    Node *node = check_unevaluated(sema, syntax);
    if (specifiers->keeps_reference || !node || !is_typed(node))
        return declared_type(sema, syntax, node);
    return node->type->kind == SOURCE_FLEXIBLE ? basic_type(sema, SOURCE_FLOAT)
                                               : canonical_type(sema, node->type);
}

const SourceType *resolve_specifiers(Sema *sema, const Specifiers *specifiers)
{
    const SourceType *type = basic_type(sema, SOURCE_VOID); /* A constructor has no type specifier. */
    if (specifiers->path)
        type = type_of_path(sema, specifiers->path);
    else if (specifiers->tag)
        type = resolve_tag(sema, specifiers->tag);
    else if (specifiers->type_of)
        type = type_of(sema, specifiers);
    else if (specifiers->words & WORDS_OF_TYPE)
        type = type_of_words(sema, specifiers);
    return qualify(sema, type, specifiers->words, specifiers->span);
}

bool positive_size(Sema *sema, Node *size, int64_t *count)
{
    if (!integer_constant(sema, size, "an array's size", count))
        return false;
    if (!*count && sema->is_cplusplus && !sema->errors.is_substituting)
        report(sema, DIAGNOSTIC_UNSUPPORTED, size->span, "arrays of size 0 are not supported");
    else if (*count <= 0)
        report(sema, DIAGNOSTIC_DECLARATION, size->span, "an array's size must be positive, and this is %lld",
               (long long)*count);
    return *count > 0;
}

static bool array_size(Sema *sema, const Syntax *syntax, int64_t *count)
{
    Node *size = to_builtin(sema, check_unevaluated(sema, syntax));
    if (size && is_typed(size) && is_integer(size->type) && sema->frame.scope->kind == SCOPE_BLOCK &&
        !sema->errors.is_substituting && varies(sema, size)) {
        Diagnostic *error = report(sema, DIAGNOSTIC_UNSUPPORTED, syntax->span,
                                   "variable-length arrays are not supported: this size is not a constant");
        if (sema->rules->has_shared_extensions)
            NOTE(sema, error, NO_SPAN, "only the first dimension of a shared array may be chosen at launch");
        return false;
    }
    return positive_size(sema, size, count);
}

const SourceType *array_of(Sema *sema, const SourceType *element, uint64_t count, Span span)
{
    if (element->is_dependent ||
        (sema->is_cplusplus && (is_class(innermost(element)) || sema->errors.is_quiet) &&
         element->kind != SOURCE_VOID && !is_unsized(element) && element->kind != SOURCE_FUNCTION))
        return array_type(sema, element, count);
    if (!require_complete(sema, element, span))
        return NULL;
    const SourceType *array = array_type(sema, element, count);
    size_t errors = sema->errors.count;
    lower_type(sema, array, span);
    return sema->errors.count == errors ? array : NULL;
}

static const SourceType *derive_array(Sema *sema, const SourceType *element, const Derivation *derivation)
{
    int64_t count = 0;
    if (derivation->size && is_unknown_yet(sema, derivation->size)) {
        const SourceType *bound =
            check_template_arguments(sema, &(SyntaxList){(Syntax **)&derivation->size, 1, 1});
        return bound ? intern_type(sema, (SourceType){.kind = SOURCE_ARRAY,
                                                      .element = element,
                                                      .list = bound->items[0],
                                                      .qualifiers = element->qualifiers})
                     : NULL;
    }
    if (derivation->size && !array_size(sema, derivation->size, &count))
        return NULL;
    return array_of(sema, element, (uint64_t)count, derivation->span);
}

bool may_have_effects(const Syntax *syntax)
{
    for (size_t index = 0; syntax && index < syntax->list.count; index++)
        if (may_have_effects(syntax->list.items[index]))
            return true;
    return syntax && syntax->kind != SYNTAX_LAMBDA &&
           (syntax->kind == SYNTAX_ASSIGN || syntax->kind == SYNTAX_UPDATE || syntax->kind == SYNTAX_PREFIX ||
            syntax->kind == SYNTAX_POSTFIX || may_have_effects(syntax->first) ||
            may_have_effects(syntax->second) || may_have_effects(syntax->third));
}

/* C++17 [dcl.fct]: an array parameter is a pointer, whatever size it states, and so is a function. */
static const SourceType *parameter_type(Sema *sema, const Declaration *parameter)
{
    const Declarator *declarator = parameter->declarators.items[0];
    const Derivation *outermost = declarator->derivations.count ? declarator->derivations.items : NULL;
    bool is_array = outermost && outermost->kind == DERIVE_ARRAY && !sema->errors.is_substituting;
    const SourceType *type =
        apply_declarator(sema, resolve_specifiers(sema, &parameter->specifiers), declarator, is_array);
    if (!type)
        return NULL;
    if (declarator->initializer && !sema->is_cplusplus)
        report(sema, DIAGNOSTIC_UNSUPPORTED, declarator->initializer->span, "default arguments are C++");
    if (is_array && outermost->size && may_have_effects(outermost->size))
        report(sema, DIAGNOSTIC_UNSUPPORTED, outermost->size->span,
               "a side effect in the size of an array parameter is not supported");
    if (is_array)
        return qualify(sema, pointer_to(sema, type), outermost->words, declarator->span);
    if (type->kind == SOURCE_ARRAY || type->kind == SOURCE_FUNCTION)
        return decayed_type(sema, type);
    if (type->space != SPACE_UNKNOWN && type->space != SPACE_PRIVATE)
        report(sema, DIAGNOSTIC_ADDRESS_SPACE, parameter->span,
               "a parameter cannot itself be %s; it may be a pointer to %s memory",
               address_space_name(type->space), address_space_name(type->space));
    return (sema->is_cplusplus && type->kind != SOURCE_VOID) || require_complete(sema, type, parameter->span)
               ? type
               : NULL;
}

static Symbol *new_parameter(Sema *sema, const Declaration *declaration, SymbolKind kind)
{
    const Declarator *declarator = declaration->declarators.items[0];
    Symbol *symbol = symbol_for(
        sema, kind, declarator->path ? declarator->path : &(Path){.span = declaration->span}, declaration);
    symbol->declarator = declarator;
    symbol->progress = RESOLVED;
    symbol->is_automatic = true;
    symbol->owner = NULL;
    return symbol;
}

static bool resolve_pack(Sema *sema, const Declaration *declaration, Symbol *pack, SymbolList *parameters)
{
    bool is_valid = true;
    Expander expander = expand_declaration(sema, declaration);
    while (next_element(sema, &expander)) {
        Symbol *element = new_parameter(sema, declaration, SYMBOL_VARIABLE);
        element->pack = pack;
        element->is_expansion = expander.is_open_ended;
        is_valid &= (element->type = parameter_type(sema, declaration)) != NULL;
        LIST_PUSH(sema->context, &pack->elements, element);
        LIST_PUSH(sema->context, parameters, element);
    }
    return is_valid && !expander.has_failed;
}

static bool takes_nothing(Sema *sema, const DeclarationList *declarations)
{
    const Declaration *only = declarations->count == 1 ? declarations->items[0] : NULL;
    const Declarator *declarator = only ? only->declarators.items[0] : NULL;
    if (!only || declarator->derivations.count || declarator->path || declarator->is_pack)
        return false;
    const Path *path = only->specifiers.path;
    Symbol *alias =
        path && !path->qualifier ? find_unqualified(sema, path->name, path->position, SEEK_ANY).symbol : NULL;
    return only->specifiers.words == WORD_VOID ||
           (alias && alias->kind == SYMBOL_TYPE && resolve_symbol(sema, alias) &&
            alias->type->kind == SOURCE_VOID);
}

bool resolve_parameters(Sema *sema, const Derivation *function, SymbolList *parameters)
{
    bool is_valid = true;
    for (size_t index = 0; index < function->parameters.count && !takes_nothing(sema, &function->parameters);
         index++) {
        const Declaration *declaration = function->parameters.items[index];
        bool is_pack = declaration->declarators.items[0]->is_pack;
        Symbol *symbol = new_parameter(sema, declaration, is_pack ? SYMBOL_PACK : SYMBOL_VARIABLE);
        if (is_pack) {
            is_valid &= resolve_pack(sema, declaration, symbol, parameters);
        } else {
            is_valid &= (symbol->type = parameter_type(sema, declaration)) != NULL;
            LIST_PUSH(sema->context, parameters, symbol);
        }
        if (!is_valid && sema->errors.is_quiet)
            break;
        if (symbol->name)
            add_symbol(sema, sema->frame.scope, symbol);
    }
    return is_valid;
}

const SourceType *function_type(Sema *sema, const Derivation *function, const SymbolList *parameters,
                                const SourceType *result)
{
    if (result->kind == SOURCE_ARRAY || result->kind == SOURCE_FUNCTION)
        return REJECT(sema, DECLARATION, function->span, "a function cannot return %s",
                      result->kind == SOURCE_ARRAY ? "an array" : "a function");
    SourceTypeList types = {0};
    for (size_t index = 0; index < parameters->count; index++) {
        const SourceType *type = parameters->items[index]->type->bare;
        LIST_PUSH(sema->context, &types,
                  parameters->items[index]->is_expansion ? derived_type(sema, SOURCE_EXPANSION, type) : type);
    }
    unsigned flags = (function->words & QUALIFIERS_CV) | (function->is_variadic ? IS_VARIADIC : 0) |
                     (function->reference == REFERENCE_LVALUE   ? FOR_LVALUES
                      : function->reference == REFERENCE_RVALUE ? FOR_RVALUES
                                                                : 0);
    return intern_type(sema, (SourceType){.kind = SOURCE_FUNCTION,
                                          .element = result,
                                          .list = list_type(sema, &types),
                                          .flags = flags});
}

static const SourceType *derive_function(Sema *sema, const SourceType *result, const Derivation *derivation)
{
    if (!sema->is_cplusplus)
        return REJECT(sema, UNSUPPORTED, derivation->span, "function pointers are not supported");
    SymbolList parameters = {0};
    sema->frame.scope = new_scope(sema, sema->frame.scope, SCOPE_OTHER);
    bool is_valid = resolve_parameters(sema, derivation, &parameters);
    if (is_valid && derivation->trailing_result)
        result = resolve_type_name(sema, derivation->trailing_result);
    close_scope(sema);
    return is_valid && result ? function_type(sema, derivation, &parameters, result) : NULL;
}

static const SourceType *derive_member_pointer(Sema *sema, const SourceType *type,
                                               const Derivation *derivation)
{
    const SourceType *owner = type_of_path(sema, derivation->owner);
    if (owner && !is_class(owner) && !owner->is_dependent)
        return REJECT(sema, TYPE, derivation->span, "'%s' is not a class", spell(sema, owner));
    return owner ? qualify(sema,
                           intern_type(sema, (SourceType){.kind = SOURCE_MEMBER_POINTER,
                                                          .element = type,
                                                          .list = owner->bare}),
                           derivation->words, derivation->span)
                 : NULL;
}

static const SourceType *derive_type(Sema *sema, const SourceType *type, const Derivation *derivation)
{
    if (derivation->kind == DERIVE_FUNCTION)
        return derive_function(sema, type, derivation);
    if (sema->errors.is_substituting && type->kind == SOURCE_FUNCTION &&
        derivation->kind != DERIVE_MEMBER_POINTER &&
        type->flags & (QUALIFIERS_CV | FOR_LVALUES | FOR_RVALUES))
        return REJECT(sema, TYPE, derivation->span, "only a member function can have the type '%s'",
                      spell(sema, type));
    if (derivation->kind == DERIVE_REFERENCE) {
        if (!sema->is_cplusplus)
            return REJECT(sema, UNSUPPORTED, derivation->span, "references are C++; use a pointer");
        if (type->kind == SOURCE_VOID)
            return REJECT(sema, TYPE, derivation->span, "there are no references to void");
        return reference_to(sema, type,
                            derivation->reference == REFERENCE_RVALUE ? SOURCE_RVALUE_REFERENCE
                                                                      : SOURCE_LVALUE_REFERENCE);
    }
    if (is_reference(type))
        return REJECT(sema, TYPE, derivation->span,
                      "there are no pointers to references, nor arrays of them");
    if (derivation->kind == DERIVE_MEMBER_POINTER)
        return derive_member_pointer(sema, type, derivation);
    if (derivation->kind == DERIVE_POINTER)
        return qualify(sema, pointer_to(sema, type), derivation->words, derivation->span);
    return derive_array(sema, type, derivation);
}

const SourceType *apply_declarator(Sema *sema, const SourceType *base, const Declarator *declarator,
                                   size_t skipped)
{
    for (size_t index = declarator->derivations.count; base && index-- > skipped;) {
        base = derive_type(sema, base, &declarator->derivations.items[index]);
        if (base && base->depth > LIMIT_CALL_DEPTH)
            diagnose_fatal(sema->context, DIAGNOSTIC_LIMIT, declarator->span,
                           "this type is nested too deeply: the limit is %d levels", LIMIT_CALL_DEPTH);
    }
    return base;
}

const SourceType *resolve_declarator(Sema *sema, const Declaration *declaration, const Declarator *declarator)
{
    return apply_declarator(sema, resolve_specifiers(sema, &declaration->specifiers), declarator, 0);
}

const SourceType *resolve_type_name(Sema *sema, const Syntax *syntax)
{
    if (syntax->kind == SYNTAX_NAME)
        return type_of_path(sema, syntax->path);
    if (syntax->kind == SYNTAX_BROKEN) {
        report_problem(sema, syntax->problem);
        return NULL;
    }
    if (syntax->kind != SYNTAX_TYPE)
        return REJECT(sema, TYPE, syntax->span, "expected a type, found an expression");
    descend(sema, syntax->span);
    const SourceType *type =
        resolve_declarator(sema, syntax->declaration, syntax->declaration->declarators.items[0]);
    ascend(sema);
    return type;
}
