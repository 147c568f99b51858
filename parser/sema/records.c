/* The bodies of structs, unions and classes. A record exists from its first mention, and is completed when
 * its size or its members are first needed. That is also when a class template is instantiated. */
#include "parser/irgen/irgen.h"
#include "parser/sema/attributes.h"
#include "parser/sema/classes.h"
#include "parser/sema/constants.h"
#include "parser/sema/declarations.h"
#include "parser/sema/declarators.h"
#include "parser/sema/lookup.h"
#include "parser/sema/mentions.h"
#include "parser/sema/packs.h"
#include "parser/sema/templates.h"

Record *new_record(Sema *sema, Symbol *symbol, bool is_union)
{
    Record *record = NEW(sema->context, Record);
    if (!symbol->type)
        symbol->type = intern_type(sema, (SourceType){.kind = SOURCE_RECORD, .symbol = symbol});
    ((SourceType *)symbol->type)->record = record;
    *record =
        (Record){.type = symbol->type,
                 .symbol = symbol,
                 .members = new_scope(sema, symbol->scope, SCOPE_CLASS),
                 .is_union = is_union,
                 .is_aggregate = true,
                 .is_pod = true,
                 .is_plain = true,
                 .lowered = type_open_struct(&sema->module->types, symbol->name, is_union, symbol->span)};
    record->members->record = record;
    record->members->is_pattern = false;
    return record;
}

static Symbol *add_part(Sema *sema, Record *record, Name name, Span span, const SourceType *type)
{
    Symbol *part = new_symbol(sema, SYMBOL_FIELD, name, span);
    part->progress = RESOLVED;
    part->scope = record->members;
    part->type = type;
    part->record = record;
    part->placement = NEW(sema->context, FieldLayout);
    const Type *lowered = lower_type(sema, type, span);
    part->placement->align = type->align > lowered->align ? type->align : lowered->align;
    LIST_PUSH(sema->context, &record->parts, part);

    /* Later stages walk types as trees, so structs that each hold the previous one twice would take
     * exponential time without a limit. */
    const Record *inner = innermost(type)->record;
    record->weight += 1 + (inner ? inner->weight : 0);
    if (inner && inner->depth >= record->depth)
        record->depth = inner->depth + 1;
    if (record->depth > (sema->is_cplusplus && inner && inner->is_empty ? LIMIT_NESTING : LIMIT_CALL_DEPTH) ||
        record->weight > LIMIT_INLINED_NODES)
        diagnose_fatal(sema->context, DIAGNOSTIC_LIMIT, user_span(sema, span),
                       "structs are nested too deeply here");
    if (inner) {
        record->is_plain &= inner->is_plain;
        record->is_pod &= inner->is_pod;
        record->has_mutable |= inner->has_mutable;
        record->has_bit_fields |= inner->has_bit_fields;
    }
    return part;
}

Symbol *add_field(Sema *sema, Record *record, Name name, Span span, const SourceType *type)
{
    record->is_plain &= !sema->is_cplusplus || (!is_reference(type) && !is_const(type));
    record->is_pod &= !is_reference(type);
    return add_part(sema, record, name, span, type);
}

Record *library_record(Sema *sema, Symbol *symbol, const SourceType *lane, const Type *lowered)
{
    symbol->scope = sema->file_scope;
    symbol->progress = RESOLVED;
    Record *record = new_record(sema, symbol, false);
    record->lowered = (Type *)lowered;
    record->data_size = lowered->size;
    record->progress = RESOLVED;
    map_put(sema->context, &record->members->tags, symbol->name, symbol);
    if (lowered->kind == TYPE_STRUCT)
        map_put(sema->context, &sema->predefined_types, lowered, record->type);
    for (uint32_t index = 0; index < (lowered->kind == TYPE_STRUCT ? lowered->fields.count : lowered->count);
         index++) {
        Symbol *field =
            add_field(sema, record, name_intern_range(sema->context, &"xyzw"[index], 1), NO_SPAN, lane);
        field->placement->index = index;
        field->placement->offset = 8 * index * type_part(lowered, 0)->size;
        add_symbol(sema, record->members, field);
    }
    return record;
}

static void expose_parts(Sema *sema, Scope *scope, const Record *record)
{
    for (size_t index = record->base_count; index < record->parts.count; index++) {
        Symbol *field = record->parts.items[index];
        if (field->type->record && field->type->record->holder == field)
            expose_parts(sema, scope, field->type->record);
        else if (field->declarator && field->declarator->path)
            add_symbol(sema, scope, field);
    }
}

void expose_fields(Sema *sema, Scope *scope, Symbol *holder)
{
    holder->type->record->holder = holder;
    expose_parts(sema, scope, holder->type->record);
}

static Name numbered(Sema *sema, const char *hint, const Record *record)
{
    return intern(sema, context_format(sema->context, "%s_%zu", hint, record->parts.count));
}

static bool has_attribute(const AttributeList *attributes, AttributeKind kind)
{
    for (size_t index = 0; index < attributes->count; index++)
        if (attributes->items[index].kind == kind)
            return true;
    return false;
}

/* As GCC has it: `packed` lowers the type's alignment, `aligned` raises that, and #pragma pack bounds both.
 */
static void align_part(Sema *sema, Record *record, Symbol *part)
{
    const Tag *tag = record->symbol->tag;
    FieldLayout *placement = part->placement;
    const Record *inner = innermost(part->type)->record;
    bool is_packed =
        (has_attribute(&tag->attributes, ATTRIBUTE_PACKED) && !placement->is_base &&
         (!inner || inner->is_pod)) ||
        (part->declarator && find_attribute(part->declaration, part->declarator, ATTRIBUTE_PACKED));
    uint32_t requested = part->declarator ? declared_alignment(sema, part->declaration, part->declarator) : 0;
    placement->is_packed = is_packed || tag->packing;
    placement->align = is_packed ? 1 : placement->align;
    placement->align = requested > placement->align ? requested : placement->align;
    if (tag->packing && tag->packing < placement->align)
        placement->align = (uint32_t)tag->packing;
}

static void define_width(Sema *sema, Record *record, Symbol *field)
{
    const Syntax *syntax = field->declarator->bit_width;
    int64_t width = 0;
    if (!is_integer(field->type) && field->type->kind != SOURCE_ENUM) {
        report(sema, DIAGNOSTIC_TYPE, field->span, "a bit-field must be an integer, not '%s'",
               spell(sema, field->type));
        return;
    }
    if (!check_integer_constant(sema, syntax, "a bit-field's width", &width))
        return;
    int64_t widest = 8 * (int64_t)lower_type(sema, field->type, field->span)->size;
    if (width < (field->declarator->path != NULL) || width > widest) {
        report(sema, width > widest && sema->is_cplusplus ? DIAGNOSTIC_UNSUPPORTED : DIAGNOSTIC_DECLARATION,
               syntax->span, "a bit-field of '%s' has from 1 to %lld bits", spell(sema, field->type),
               (long long)widest);
        return;
    }
    field->placement->is_bit_field = record->has_bit_fields = record->is_irregular = true;
    field->placement->width = (uint32_t)width;
}

static void define_field(Sema *sema, Record *record, const Declaration *declaration,
                         const Declarator *declarator)
{
    if (declarator->bindings.count || (!declarator->path && !declarator->bit_width)) {
        report(sema, DIAGNOSTIC_DECLARATION, declarator->span, "a field needs one name");
        return;
    }
    check_attributes(sema, declaration, declarator, 1U << ATTRIBUTE_ALIGNED | 1U << ATTRIBUTE_PACKED);
    const SourceType *type = resolve_declarator(sema, declaration, declarator);
    if (type && sema->is_cplusplus && (is_unsized(type) || type->kind == SOURCE_FUNCTION))
        type = REJECT(sema, UNSUPPORTED, declarator->span, "%s are not supported",
                      is_unsized(type) ? "flexible array members" : "methods declared through a typedef");
    if (!type || !require_complete(sema, type, declarator->span))
        return;
    if (type->space != SPACE_UNKNOWN)
        report(sema, DIAGNOSTIC_ADDRESS_SPACE, declarator->span,
               "a field cannot have an address space of its own");
    if (declarator->initializer && !sema->is_cplusplus)
        report(sema, DIAGNOSTIC_DECLARATION, declarator->initializer->span,
               "a field cannot have an initializer");
    Symbol *field =
        add_field(sema, record, declarator->path ? declarator->path->name : numbered(sema, "unnamed", record),
                  declarator->span, type);
    field->declaration = declaration;
    field->declarator = declarator;
    field->access = declaration->access;
    align_part(sema, record, field);
    if (declarator->bit_width)
        define_width(sema, record, field);
    record->has_mutable |= has_word(field, WORD_MUTABLE);
    record->is_aggregate &= field->access == ACCESS_PUBLIC || !declarator->path;
    record->is_plain &= !declarator->initializer;
    record->is_pod &= !declarator->initializer && field->access == ACCESS_PUBLIC;
    if (declarator->path)
        add_symbol(sema, record->members, field);
}

static void define_anonymous(Sema *sema, Record *record, const Declaration *member)
{
    const Tag *tag = member->specifiers.tag;
    const SourceType *type = resolve_specifiers(sema, &member->specifiers);
    if (!type || !require_complete(sema, type, tag->span))
        return;
    Symbol *holder = add_field(sema, record, numbered(sema, "anonymous", record), tag->span, type);
    holder->access = member->access;
    record->is_aggregate &= holder->access == ACCESS_PUBLIC;
    record->is_pod &= holder->access == ACCESS_PUBLIC;
    align_part(sema, record, holder);
    expose_fields(sema, record->members, holder);
}

/* A class that is a friend is known by its type or, if it is a template or not yet declared, by its name. */
static void befriend_class(Sema *sema, Record *record, const Declaration *member)
{
    const Path *path = member->specifiers.tag ? member->specifiers.tag->path : member->specifiers.path;
    if (!path)
        return;
    Symbol *friend = symbol_for(sema, SYMBOL_TYPE, path, member);
    Errors errors = begin_tentative(sema);
    friend->type = member->template_headers.count ? NULL : resolve_specifiers(sema, &member->specifiers);
    const Symbol *named = friend->type ? NULL : find_name(sema, path, SEEK_TYPE).symbol;
    friend->members = named && named->scope ? enclosing_namespace(named->scope) : NULL;
    end_tentative(sema, errors);
    LIST_PUSH(sema->context, &record->friends, friend);
}

/* Records how a method affects whether the class is an aggregate (C++17 [dcl.init.aggr]), and whether it is
 * POD by the C++03 rule that layout follows. */
static void note_method(Sema *sema, Record *record, const Symbol *method)
{
    bool is_constructor = method->name == sema->names.constructor;
    if (!is_constructor && method->name != sema->names.destructor && method->name != sema->names.assignment)
        return;
    bool is_provided =
        !method->declarator || (!method->declarator->is_defaulted && !method->declarator->is_deleted);
    record->is_plain = false;
    record->is_aggregate &= !is_constructor || (!is_provided && !has_word(method, WORD_EXPLICIT));
    record->is_pod &= !is_provided || method->name == sema->names.assignment;
}

static void define_member(Sema *sema, Record *record, const Declaration *member)
{
    /* A method that does not parse matters only to its callers. */
    if (member->kind == DECLARATION_BROKEN && (!member->is_function || !sema->is_cplusplus ||
                                               member->problem->span.offset == member->span.offset)) {
        report_problem(sema, member->problem);
        return;
    }
    if (member->kind != DECLARATION_ORDINARY) {
        declare(sema, member);
        const Path *path = member->path ? member->path : member->target;
        Name name = !path ? NULL : path->name == record->symbol->name ? sema->names.constructor : path->name;
        note_method(sema, record, &(Symbol){.name = name});
        if (member->kind == DECLARATION_BROKEN && path && name != path->name)
            add_symbol(sema, record->members,
                       symbol_for(sema, SYMBOL_BROKEN, &(Path){.name = name, .span = path->span}, member));
        return;
    }
    const Tag *tag = member->specifiers.tag;
    unsigned words = member->specifiers.words;
    if ((words & WORD_FRIEND) && !member->declarators.count) {
        befriend_class(sema, record, member);
        return;
    }
    declare_specifiers(sema, member);
    if (!member->declarators.count && tag && !tag->path && tag->kind != TAG_ENUM)
        define_anonymous(sema, record, member);
    for (size_t index = 0; index < member->declarators.count; index++) {
        const Declarator *declarator = member->declarators.items[index];
        const Symbol *declared = NULL;
        if (!declarator_function(declarator) && !(words & (WORD_STATIC | WORD_TYPEDEF)))
            define_field(sema, record, member, declarator);
        else if (!sema->is_cplusplus)
            report(sema, DIAGNOSTIC_DECLARATION, declarator->span, "a struct can hold only fields");
        else if ((declared = declare_one(sema, member, declarator)) && !(words & WORD_FRIEND))
            note_method(sema, record, declared);
    }
}

static void add_base(Sema *sema, Record *record, const Syntax *syntax, AccessSpecifier access)
{
    const SourceType *type = resolve_type_name(sema, syntax);
    if (type && (!is_class(type) || !sema->is_cplusplus))
        type = REJECT(sema, TYPE, syntax->span, "'%s' cannot be a base class", spell(sema, type));
    if (!type || !require_complete(sema, type, syntax->span))
        return;
    Symbol *base = add_part(sema, record, numbered(sema, "base", record), syntax->span, type->bare);
    base->access = access;
    base->placement->is_base = true;
    base->placement->is_dependent_base = was_dependent(sema, syntax);
    align_part(sema, record, base);
    record->is_aggregate &= access == ACCESS_PUBLIC;
    record->is_pod = false;
    record->base_count++;
}

static void add_bases(Sema *sema, Record *record, const Tag *tag)
{
    for (size_t index = 0; index < tag->bases.count; index++) {
        const BaseSpecifier *base = &tag->bases.items[index];
        if (base->type->kind != SYNTAX_EXPANSION) {
            add_base(sema, record, base->type, base->access);
            continue;
        }
        for (Expander expander = expand_syntax(sema, base->type->first); next_element(sema, &expander);)
            add_base(sema, record, base->type->first, base->access);
    }
}

static void read_body(Sema *sema, Record *record)
{
    Symbol *symbol = record->symbol;
    const Tag *tag = symbol->tag;
    record->members->parent = symbol->scope;
    record->lowered->span = symbol->span;
    record->lowered->is_union = record->is_union = tag->kind == TAG_UNION;
    add_bases(sema, record, tag);
    sema->frame.scope = record->members;
    if (sema->is_cplusplus && tag->path)
        map_put(sema->context, &record->members->tags, symbol->name, symbol);
    for (size_t index = 0; index < tag->members.count; index++)
        define_member(sema, record, tag->members.items[index]);
    if (!tag->members.count && sema->rules->is_strict)
        report(sema, DIAGNOSTIC_DECLARATION, symbol->span, "a struct needs at least one field");
    uint32_t align = requested_alignment(sema, &tag->attributes);
    if (!align && symbol->declarator && !tag->path)
        align = requested_alignment(sema, &symbol->declarator->attributes);
    record->is_pod &= !has_own_copy_assignment(sema, record);
    lay_out(sema, record, align);
}

/* Finds the text of the body: in a specialization, or outside the enclosing class. */
static bool find_body(Sema *sema, Symbol *symbol)
{
    if (symbol->template_info)
        return choose_specialization(sema, symbol) && symbol->tag->has_body;
    const SymbolList *outside = symbol->scope->record && symbol->name
                                    ? out_of_line_definitions(sema, symbol->scope->record, symbol->name)
                                    : NULL;
    if (outside && outside->count && outside->items[0]->kind == SYMBOL_TYPE && outside->items[0]->tag) {
        symbol->tag = outside->items[0]->tag;
        symbol->scope = outside->items[0]->scope;
    }
    return symbol->tag->has_body;
}

bool complete_record(Sema *sema, Record *record)
{
    if (record->progress == UNRESOLVED) {
        SuspendedAnalysis outer = begin_definition(sema, record->symbol->scope, record->symbol->span);
        record->progress = RESOLVING;
        bool has_body = find_body(sema, record->symbol);
        sema->frame.scope = record->symbol->scope;
        if (has_body)
            read_body(sema, record);
        record->failure = end_definition(sema, &outer);
        record->progress = has_body || record->failure ? RESOLVED : UNRESOLVED;
    }
    return repeat_failure(sema, record->failure) && record->progress == RESOLVED;
}

bool require_complete(Sema *sema, const SourceType *type, Span span)
{
    const SourceType *inner = innermost(type);
    if (inner->kind != SOURCE_VOID && inner->kind != SOURCE_FUNCTION && !is_unsized(type) &&
        (!inner->record || complete_record(sema, inner->record)))
        return true;
    if (inner->record && inner->record->failure)
        return false;
    Diagnostic *error =
        report(sema, DIAGNOSTIC_TYPE, span, "the size of '%s' is not known", spell(sema, type));
    if (type->record)
        NOTE(sema, error, type->record->symbol->span, "it is declared here, but not yet defined");
    return false;
}

size_t find_base(Sema *sema, Record *derived, const Record *base, SymbolList *way)
{
    if (derived == base)
        return 1;
    size_t ways = 0;
    for (size_t index = 0; index < derived->base_count; index++) {
        Symbol *part = derived->parts.items[index];
        SymbolList *open = ways ? NULL : way;
        if (open)
            LIST_PUSH(sema->context, open, part);
        size_t more = find_base(sema, part->type->record, base, open);
        if (open && !more)
            open->count--;
        ways += more;
    }
    return ways;
}

bool is_defined_later(const Sema *sema, const Record *record)
{
    const Symbol *symbol = record->symbol;
    TokenOrder use = sema->frame.position;
    if (symbol->template_info || !symbol->tag || !symbol->tag->path || use < symbol->position ||
        use >= symbol->tag->path->position || enclosing_namespace(symbol->scope) != symbol->scope)
        return false;
    /* A template may be instantiated as late as the end of the file. */
    for (const Scope *scope = sema->frame.scope; scope; scope = scope->parent)
        if (scope->is_instance || scope->is_pattern)
            return false;
    return true;
}

bool is_base_of(Sema *sema, const SourceType *base, const SourceType *derived)
{
    if (!base->record || !derived->record || base->record == derived->record || !sema->is_cplusplus ||
        is_defined_later(sema, derived->record))
        return false;
    if (derived->record->progress == UNRESOLVED) {
        Errors errors = begin_tentative(sema);
        complete_record(sema, derived->record);
        end_tentative(sema, errors);
    }
    return find_base(sema, derived->record, base->record, NULL);
}

const SourceType *initializer_list_element(Sema *sema, const SourceType *type)
{
    const TemplateInfo *template_info = type->kind == SOURCE_RECORD ? type->symbol->template_info : NULL;
    const Symbol *template = template_info                         ? template_info->template
                             : type->kind == SOURCE_SPECIALIZATION ? type->element->symbol
                                                                   : NULL;
    if (!template || !is_in_header(sema, template->span) || strcmp(template->name, "initializer_list") != 0)
        return NULL;
    return (template_info ? template_info->arguments : type->list)->items[0];
}
