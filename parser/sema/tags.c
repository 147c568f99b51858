/* The names of structs, unions and enums, and the enums themselves. */
#include "parser/sema/classes.h"
#include "parser/sema/constants.h"
#include "parser/sema/conversions.h"
#include "parser/sema/declarations.h"
#include "parser/sema/declarators.h"
#include "parser/sema/expressions.h"
#include "parser/sema/lookup.h"

/* In C, what a struct's body declares belongs to the scope around the struct. */
static Scope *tag_scope(const Sema *sema)
{
    Scope *scope = sema->frame.scope;
    while (scope->record && !sema->is_cplusplus)
        scope = scope->parent;
    return scope;
}

static void declare_enumerators(Sema *sema, Symbol *enumeration)
{
    const Tag *tag = enumeration->tag;
    enumeration->members = new_scope(sema, enumeration->scope, SCOPE_OTHER);
    for (size_t index = 0; index < tag->enumerators.count; index++) {
        Symbol *symbol = symbol_for(sema, SYMBOL_ENUMERATOR, tag->enumerators.items[index]->path, NULL);
        symbol->enumeration = enumeration;
        map_put(sema->context, &enumeration->members->names, symbol->name, symbol);
        if (!tag->is_scoped)
            add_symbol(sema, enumeration->scope, symbol);
    }
}

static Symbol *add_tag(Sema *sema, const Tag *tag, Name name)
{
    Scope *scope = sema->frame.scope;
    Symbol *symbol = tag->path ? map_get(&scope->tags, name) : NULL;
    if (symbol &&
        (symbol->tag->kind != tag->kind || (symbol->tag->has_body && tag->has_body &&
                                            (tag->kind != TAG_ENUM || symbol->tag->enumerators.count)))) {
        if (resolves_at_once(sema) || !sema->is_cplusplus)
            NOTE(sema, report(sema, DIAGNOSTIC_DECLARATION, tag->span, "redefinition of '%s'", name),
                 symbol->span, "the earlier definition is here");
        symbol = NULL;
    }
    if (symbol && !tag->has_body) {
        symbol->position = tag->path->position < symbol->position ? tag->path->position : symbol->position;
        return symbol;
    }
    if (!symbol) {
        symbol = new_symbol(sema, SYMBOL_TYPE, name, tag->span);
        symbol->position = tag->path ? tag->path->position : 0;
    }
    if (tag->path)
        map_put(sema->context, &scope->tags, name, symbol);
    symbol->tag = tag;
    symbol->span = tag->span;
    if (tag->kind == TAG_ENUM) {
        symbol->progress = UNRESOLVED;
        declare_enumerators(sema, symbol);
    }
    return symbol;
}

Symbol *declare_tag(Sema *sema, const Tag *tag, Name fallback_name)
{
    Scope *outer = sema->frame.scope, *scope = tag_scope(sema);
    Symbol *symbol = map_get(&scope->definitions, tag);
    if (symbol)
        return symbol;
    sema->frame.scope = scope;
    symbol = add_tag(sema, tag, tag->path ? tag->path->name : fallback_name);
    sema->frame.scope = outer;
    map_put(sema->context, &scope->definitions, tag, symbol);
    return symbol;
}

/* C++17 [basic.scope.pdecl]: a class that is first named inside a declaration belongs to the namespace or the
 * block. */
static Symbol *declare_in_passing(Sema *sema, const Tag *tag)
{
    Scope *outer = sema->frame.scope, *scope = outer;
    while (sema->is_cplusplus && (scope->record || scope->kind == SCOPE_OTHER || scope->function))
        scope = scope->parent;
    sema->frame.scope = scope;
    Symbol *symbol = declare_tag(sema, tag, NULL);
    sema->frame.scope = outer;
    return symbol;
}

const SourceType *resolve_tag(Sema *sema, const Tag *tag)
{
    Symbol *symbol = NULL;
    if (tag->has_body && !(tag->path && (tag->path->qualifier || tag->path->has_arguments))) {
        symbol = declare_tag(sema, tag, NULL);
    } else {
        LookupResult found = sema->is_cplusplus
                                 ? find_path(sema, tag->path, SEEK_TAG)
                                 : find_unqualified(sema, tag->path->name, UINT32_MAX, SEEK_TAG);
        const SourceType *known =
            found.symbol || !sema->is_cplusplus ? NULL : predefined_type(sema, tag->path->name);
        if (found.has_failed || known)
            return known;
        if (!found.symbol && (tag->path->qualifier || map_get(&sema->unparsed_names, tag->path->name))) {
            report_undeclared(sema, tag->path, EXPECTING_TYPE);
            return NULL;
        }
        if (found.symbol && found.symbol->kind != SYMBOL_TYPE && found.symbol->kind != SYMBOL_ARGUMENT)
            return REJECT(sema, TYPE, tag->span, "'%s' is not a type", tag->path->name);
        symbol = found.symbol ? found.symbol : declare_in_passing(sema, tag);
    }
    return resolve_symbol(sema, symbol) ? symbol->type : NULL;
}

/* ---- Enums ---- */

typedef struct {
    int64_t least;
    uint64_t greatest;
} Bounds;

static void widen(Bounds *bounds, Scalar value, bool is_unsigned)
{
    if (!is_unsigned && value.integer < 0)
        bounds->least = value.integer < bounds->least ? value.integer : bounds->least;
    else
        bounds->greatest = value.bits > bounds->greatest ? value.bits : bounds->greatest;
}

/* The first of int, unsigned, long and unsigned long that holds all the values. */
static const SourceType *holding_type(Sema *sema, Bounds bounds)
{
    return basic_type(sema, bounds.least >= INT32_MIN && bounds.greatest <= INT32_MAX ? SOURCE_INT
                            : !bounds.least && bounds.greatest <= UINT32_MAX          ? SOURCE_UNSIGNED
                            : bounds.greatest <= INT64_MAX                            ? SOURCE_LONG
                                                                                      : SOURCE_UNSIGNED_LONG);
}

static bool is_unsigned(const Sema *sema, const SourceType *type)
{
    return !type_is_signed(type_scalar(scalar_kind(sema, type->kind)));
}

static const SourceType *stated_type(Sema *sema, const Tag *tag)
{
    const SourceType *stated = tag->underlying ? resolve_type_name(sema, tag->underlying) : NULL;
    if (stated && !is_integer(stated))
        stated = REJECT(sema, TYPE, tag->underlying->span, "an enum's type must be an integer type");
    return stated ? stated->bare : tag->is_scoped ? basic_type(sema, SOURCE_INT) : NULL;
}

/* C++17 [dcl.enum]: until the closing brace, an enumerator has the type of its value. In C it is an int if it
 * fits. */
static void define_enumerator(Sema *sema, Symbol *constant, const Syntax *written, const Symbol *previous,
                              const SourceType *stated)
{
    const SourceType *type = previous ? previous->type : basic_type(sema, SOURCE_INT);
    Scalar value = {.bits = previous ? previous->value.bits + 1 : 0};
    Node *node = written ? to_builtin(sema, check_unevaluated(sema, written)) : NULL;
    if (node && integer_constant(sema, node, "an enumerator's value", &value.integer))
        type = node->type->kind == SOURCE_ENUM ? node->type->symbol->underlying : node->type->bare;
    Bounds own = {0};
    widen(&own, value, is_unsigned(sema, type) && (sema->is_cplusplus || type->kind != SOURCE_UNSIGNED_LONG));
    if (!sema->is_cplusplus ||
        scalar_normalize(type_scalar(scalar_kind(sema, type->kind)), value).bits != value.bits)
        type = holding_type(sema, own);
    constant->type = stated ? stated : type;
    constant->value = scalar_normalize(type_scalar(scalar_kind(sema, constant->type->kind)), value);
}

static const SourceType *packed_type(Sema *sema, const Tag *tag, Bounds bounds)
{
    for (size_t index = 0; index < tag->attributes.count; index++) {
        if (tag->attributes.items[index].kind != ATTRIBUTE_PACKED)
            continue;
        for (int bits = 8; bits <= 16; bits *= 2)
            if (bounds.least >= -(1 << (bits - 1)) && bounds.greatest < 1U << (bits - (bounds.least < 0)))
                return basic_type(sema, (bits == 8 ? SOURCE_SIGNED_CHAR : SOURCE_SHORT) + !bounds.least);
    }
    return holding_type(sema, bounds);
}

static Symbol *enumerator_at(const Symbol *enumeration, size_t index)
{
    return map_get(&enumeration->members->names, enumeration->tag->enumerators.items[index]->path->name);
}

static void define_enum(Sema *sema, Symbol *symbol)
{
    const Tag *tag = symbol->tag;
    const SourceType *stated = stated_type(sema, tag);
    if (!tag->has_body && !sema->is_cplusplus)
        report(sema, DIAGNOSTIC_UNDECLARED, tag->span, "'enum %s' is not defined", symbol->name);
    symbol->underlying = stated ? stated : basic_type(sema, SOURCE_INT);
    symbol->type = sema->is_cplusplus ? intern_type(sema, (SourceType){.kind = SOURCE_ENUM, .symbol = symbol})
                                      : symbol->underlying;
    sema->frame.scope = symbol->members;
    Bounds bounds = {0};
    for (size_t index = 0; index < tag->enumerators.count; index++) {
        Symbol *constant = enumerator_at(symbol, index);
        /* In `a = a + 1`, the second is an outer name. */
        TokenOrder position = constant->position;
        constant->position = UINT32_MAX;
        define_enumerator(sema, constant, tag->enumerators.items[index]->first,
                          index ? enumerator_at(symbol, index - 1) : NULL, stated);
        constant->position = position;
        widen(&bounds, constant->value, is_unsigned(sema, constant->type));
    }
    symbol->underlying = stated ? stated : packed_type(sema, tag, bounds);
    if (!sema->is_cplusplus)
        symbol->type = symbol->underlying;
    for (size_t index = 0; sema->is_cplusplus && index < tag->enumerators.count; index++)
        enumerator_at(symbol, index)->type = symbol->type;
}

/* GCC's choice where none is stated: unsigned, unless a value is negative. */
const SourceType *underlying_type(Sema *sema, const SourceType *type)
{
    const Symbol *symbol = type->symbol;
    bool keeps_sign =
        symbol->tag->underlying || symbol->tag->is_scoped || is_unsigned(sema, symbol->underlying);
    for (size_t index = 0; index < symbol->tag->enumerators.count; index++)
        keeps_sign |= enumerator_at(symbol, index)->value.integer < 0;
    return keeps_sign ? symbol->underlying : basic_type(sema, symbol->underlying->kind + 1);
}

/* An enum that its class only declares may be defined out of line, further down. */
static void adopt_enum_definition(Sema *sema, Symbol *symbol)
{
    const SymbolList *outside = out_of_line_definitions(sema, symbol->scope->record, symbol->name);
    if (!outside->count || !outside->items[0]->tag)
        return;
    symbol->tag = outside->items[0]->tag;
    declare_enumerators(sema, symbol);
    symbol->members->parent = outside->items[0]->scope;
}

void define_tag(Sema *sema, Symbol *symbol)
{
    if (symbol->tag->kind != TAG_ENUM) {
        new_record(sema, symbol, symbol->tag->kind == TAG_UNION);
        return;
    }
    if (symbol->scope->record && !symbol->tag->enumerators.count && symbol->name)
        adopt_enum_definition(sema, symbol);
    define_enum(sema, symbol);
}
