/* Out-of-line declarations, which have a qualified name. A member of a namespace is simply added to it. A
 * member of a class is filed under its own name until some class asks for it, since `box<T>::get` belongs to
 * every instance of `box`. */
#include "parser/sema/declarations.h"
#include "parser/sema/declarators.h"
#include "parser/sema/functions.h"
#include "parser/sema/lookup.h"
#include "parser/sema/templates.h"

static Scope *named_namespace(Sema *sema, const Path *path)
{
    if (!path->qualifier)
        return sema->file_scope;
    for (const Path *part = path->qualifier; part; part = part->qualifier)
        if (part->has_arguments)
            return NULL;
    Scope *outer = path->qualifier->qualifier || path->qualifier->is_absolute
                       ? named_namespace(sema, path->qualifier)
                       : sema->frame.scope;
    if (!outer)
        return NULL;
    Frame frame = enter_frame(sema, outer);
    const Symbol *owner =
        find_unqualified(sema, path->qualifier->name, path->qualifier->position, SEEK_SCOPE).symbol;
    sema->frame = frame;
    return owner && owner->kind == SYMBOL_NAMESPACE ? owner->members : NULL;
}

void declare_out_of_line(Sema *sema, Symbol *symbol, const Path *path)
{
    Scope *space = named_namespace(sema, path);
    symbol->written_in = sema->frame.scope;
    if (!space) {
        list_under(sema, &sema->out_of_line_members, symbol->name, symbol);
        return;
    }
    /* The function may belong to an inline namespace of the one that is named. */
    SymbolList declared = {0};
    if (symbol->kind == SYMBOL_FUNCTION && !map_get(&space->names, symbol->name))
        add_namespace_functions(sema, space, symbol->name, symbol->position, &declared);
    if (declared.count && declared.items[0]->scope->is_inline)
        space = declared.items[0]->scope;
    Frame outer = enter_frame(sema, symbol->scope = space);
    if (symbol->kind == SYMBOL_FUNCTION)
        declare_function(sema, symbol);
    else if (symbol->template_info)
        declare_template(sema, symbol, path);
    else if (symbol->kind == SYMBOL_TYPE && symbol->tag)
        declare_tag(sema, symbol->tag, NULL);
    else
        add_symbol(sema, space, symbol);
    sema->frame = outer;
}

const SourceType *resolve_leading_specifiers(Sema *sema, const Symbol *symbol)
{
    Scope *outer = sema->frame.scope;
    if (symbol->written_in) {
        sema->frame.scope = new_scope(sema, outer, SCOPE_OTHER);
        sema->frame.scope->written_in = symbol->written_in;
    }
    const SourceType *type = resolve_specifiers(sema, &symbol->declaration->specifiers);
    sema->frame.scope = outer;
    return type;
}

/* The walk along a qualifier, from its first class to its last. */
typedef struct {
    Sema *sema;
    const Symbol *outside;
    Scope *scope;                  /* Binds the template parameters so far, inside the class. */
    size_t headers;                /* How many template headers have been used. */
    bool is_member_specialization; /* The definition specializes the member for this instance alone. */
} Adoption;

static Record *enclosing_class(const Symbol *symbol)
{
    const Scope *scope = symbol->scope;
    while (scope->kind == SCOPE_OTHER)
        scope = scope->parent;
    return scope->record;
}

static bool match_arguments(Adoption *adoption, const Path *part, const TemplateInfo *template_info)
{
    Sema *sema = adoption->sema;
    const Declaration *declaration = adoption->outside->declaration;
    bool has_header = !is_explicit_specialization(template_info->chosen) &&
                      adoption->headers < declaration->template_headers.count;
    const DeclarationList *header =
        has_header ? &declaration->template_headers.items[adoption->headers++] : NULL;
    if (!header || !header->count) {
        adoption->is_member_specialization |= has_header;
        return complete_arguments(sema, template_info->template, part, adoption->outside->scope) ==
               template_info->arguments;
    }
    Scope *patterns = pattern_bindings(sema, adoption->outside, header, adoption->outside->scope).scope;
    if (!patterns ||
        complete_arguments(sema, template_info->template, part, patterns) !=
            specialization_pattern(sema, template_info->template, template_info->chosen) ||
        header->count != template_info->bound->count)
        return false;
    Bindings bindings = open_bindings(sema, adoption->outside, header);
    memcpy((void *)bindings.slots, (const void *)template_info->bound->items,
           header->count * sizeof *bindings.slots);
    if (!close_bindings(sema, &bindings, adoption->scope, part->span))
        return false;
    adoption->scope = bindings.scope;
    adoption->scope->is_class_header = true;
    return true;
}

static bool match_qualifier(Adoption *adoption, const Path *part, const Record *record)
{
    Sema *sema = adoption->sema;
    const Symbol *symbol = record->symbol;
    const TemplateInfo *template_info = symbol->template_info;
    Record *outer = enclosing_class(symbol);
    if (outer && part->qualifier && part->name == symbol->name) {
        if (!match_qualifier(adoption, part->qualifier, outer))
            return false;
    } else {
        Symbol *named = find_name(sema, part, SEEK_SCOPE).symbol;
        if (named && named->kind == SYMBOL_TYPE) {
            /* A typedef may name the instance, after a `template <>`. */
            bool is_member_specialization =
                template_info && !is_explicit_specialization(template_info->chosen);
            adoption->headers += is_member_specialization;
            adoption->is_member_specialization |= is_member_specialization;
            return resolve_symbol(sema, named) && named->type->record == record;
        }
        if (!named || !template_info || named != template_info->template)
            return false;
    }
    return template_info && template_info->template
               ? part->has_arguments && match_arguments(adoption, part, template_info)
               : !part->has_arguments;
}

static const Path *declared_path(const Symbol *symbol)
{
    return symbol->declarator            ? symbol->declarator->path
           : symbol->kind == SYMBOL_TYPE ? symbol->tag->path
                                         : symbol->declaration->path;
}

static void adopt(Sema *sema, Record *record, Symbol *outside, SymbolList *adopted)
{
    const Path *qualifier = declared_path(outside)->qualifier;
    if (outside->kind == SYMBOL_BROKEN && qualifier->name == record->symbol->name)
        LIST_PUSH(sema->context, adopted, outside);
    if (outside->kind == SYMBOL_BROKEN ||
        (outside->kind == SYMBOL_UNREAD &&
         (qualifier->name != record->symbol->name || !read_host_function(sema, outside))))
        return;
    Adoption adoption = {.sema = sema, .outside = outside, .scope = record->members};
    Frame outer = enter_frame(sema, outside->scope);
    Errors errors = begin_tentative(sema);
    bool matches = declared_path(outside)->qualifier &&
                   match_qualifier(&adoption, declared_path(outside)->qualifier, record);
    end_tentative(sema, errors);
    sema->frame = outer;
    if (!matches)
        return;
    Symbol *member = NEW(sema->context, Symbol);
    *member = *outside;
    member->scope = adoption.scope;
    member->template_info = NULL;
    if (adoption.headers < member->declaration->template_headers.count)
        take_template_header(sema, member);
    if (member->kind == SYMBOL_FUNCTION) {
        member->home = record->members;
        member->is_host = is_marked_host(sema, member);
    }
    LIST_PUSH(sema->context, adopted, member);
    if (adoption.is_member_specialization) {
        LIST_LAST(adopted) = adopted->items[0];
        adopted->items[0] = member;
        member->is_member_specialization = true;
    }
}

const SymbolList *out_of_line_definitions(Sema *sema, Record *record, Name name)
{
    static const SymbolList none = {0};
    const SymbolList *candidates = map_get(&sema->out_of_line_members, name);
    SymbolList *adopted = candidates ? map_get(&record->members->definitions, name) : NULL;
    if (!candidates || adopted)
        return adopted ? adopted : &none;
    map_put(sema->context, &record->members->definitions, name, adopted = NEW(sema->context, SymbolList));
    for (size_t index = 0; index < candidates->count; index++)
        adopt(sema, record, candidates->items[index], adopted);
    return adopted;
}
