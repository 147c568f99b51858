/* Names, as far as parsing needs them: is this one a type, and does a `<` after it open arguments?
 *
 * The scopes are C++'s, but nothing is instantiated. So a template's specializations count as one class, and
 * the members of a type that only sema/ can work out are guessed from those of every other class.
 */
#include "parser/syntax/name_kinds.h"
#include "parser/syntax/paths.h"
#include "support/limits.h"

static NameScope *make_scope(Parser *parser, NameScopeKind kind)
{
    NameScope *scope = NEW(parser->context, NameScope);
    scope->kind = kind;
    return scope;
}

static void enter_scope(Parser *parser, NameScope *scope)
{
    scope->parent = parser->scope;
    scope->outer_item = parser->run ? parser->run->item : 0;
    parser->scope = scope;
}

void open_names(Parser *parser, NameScopeKind kind)
{
    enter_scope(parser, make_scope(parser, kind));
}

void close_names(Parser *parser)
{
    leave_owner(parser);
    const NameScope *scope = parser->scope;
    parser->run->item = scope->outer_item;
    parser->scope = scope->parent;
    if (scope->kind == NAMES_OF_RECORD || scope->kind == NAMES_OF_ENUM)
        leave_owner(parser);
}

/* A class that is not yet defined has no parent, and no names to bring. */
void enter_owner(Parser *parser, const Path *path)
{
    NameScope *owner = extent_of(path)->owner;
    if (owner && owner->parent) {
        open_names(parser, NAMES_OF_OWNER);
        parser->scope->owner = owner;
    }
}

void leave_owner(Parser *parser)
{
    while (parser->scope->kind == NAMES_OF_OWNER)
        parser->scope = parser->scope->parent;
}

/* ---- Lookup ---- */

static Meaning meaning_in(const Map *meanings, Name name)
{
    const Meaning *meaning = meanings->count ? map_get(meanings, name) : NULL;
    return meaning ? *meaning : (Meaning){0};
}

static Meaning search_relatives(Parser *parser, NameScope *scope, Name name, unsigned kinds,
                                bool is_qualified, int depth)
{
    if (scope->search == parser->searches || depth > LIMIT_NESTING)
        return (Meaning){0};
    scope->search = parser->searches;
    Meaning meaning = meaning_in(&scope->meanings, name);
    for (const LinkedScope *relative = scope->linked_scopes; relative && !(meaning.class & kinds);
         relative = relative->next)
        if (is_qualified || !relative->needs_qualifier)
            meaning = search_relatives(parser, relative->scope, name, kinds, true, depth + 1);
    if (!(meaning.class & kinds))
        return (Meaning){0};
    if (meaning.class & kinds & NAME_IS_VALUE)
        meaning.class &= ~(unsigned)NAME_IS_TYPE;
    else
        meaning.class &= ~(unsigned)NAME_IS_VALUE;
    return meaning;
}

static Meaning search_scope(Parser *parser, NameScope *scope, Name name, unsigned kinds, bool is_qualified)
{
    if (!scope->meanings.count && !scope->linked_scopes)
        return (Meaning){0};
    parser->searches++;
    return search_relatives(parser, scope, name, kinds, is_qualified, 0);
}

/* A definition outside its class names the template's parameters anew, so the class's own do not count. */
static Meaning search_owner(Parser *parser, const NameScope *entry, Name name, unsigned kinds)
{
    Meaning meaning = {0};
    for (NameScope *header = entry->parent; header->kind == NAMES_OF_TEMPLATE && !meaning.class;
         header = header->parent)
        meaning = search_scope(parser, header, name, kinds, false);
    for (NameScope *scope = entry->owner; scope->parent && !meaning.class;
         scope = scope->kind == NAMES_OF_OWNER ? scope->owner : scope->parent)
        if (scope->kind != NAMES_OF_TEMPLATE)
            meaning = search_scope(parser, scope, name, kinds, true);
    return meaning;
}

Meaning guess_member(const Parser *parser, Name name)
{
    Meaning meaning = meaning_in(&parser->member_meanings, name);
    if ((meaning.class & NAME_IS_VALUE) && (meaning.class & NAME_IS_TYPE))
        meaning.class &= ~(unsigned)NAME_KINDS;
    meaning.class = (meaning.class & ~(unsigned)NAME_IS_DEPENDENT) | NAME_IS_GUESSED;
    return meaning;
}

/* An undeclared name may be a member of a base that the parser cannot see into, so its kind is guessed. If it
 * is not, sema/ reports it. */
static Meaning find_undeclared(const Parser *parser, Name name)
{
    if (library_type(parser->library, name))
        return (Meaning){.class = NAME_IS_TYPE};
    Meaning guess = guess_member(parser, name);
    guess.class &= ~(unsigned)NAME_IS_VALUE;
    return guess;
}

Meaning find_meaning(Parser *parser, Name name, unsigned kinds)
{
    for (NameScope *scope = parser->scope; scope; scope = scope->parent) {
        Meaning meaning = scope->kind == NAMES_OF_OWNER ? search_owner(parser, scope, name, kinds)
                                                        : search_scope(parser, scope, name, kinds, false);
        if (meaning.class)
            return meaning;
    }
    return find_undeclared(parser, name);
}

/* Whether the name of this class stands for the current instantiation here ([temp.dep.type]). */
static bool is_inside(const Parser *parser, const NameScope *members)
{
    for (const NameScope *scope = parser->scope; scope && members;
         scope = scope->kind == NAMES_OF_OWNER ? scope->owner : scope->parent)
        if (scope == members || scope->owner == members)
            return true;
    return false;
}

/* Only sema/ can choose among a template's specializations, so only what they agree on is known. */
static Meaning compare_specializations(Parser *parser, const NameScope *primary, Name name, Meaning meaning)
{
    for (const LinkedScope *relative = primary->linked_scopes; relative; relative = relative->next) {
        if (relative->scope->owner != primary)
            continue;
        Meaning other = meaning_in(&relative->scope->meanings, name);
        if (other.class && !(other.class & meaning.class & NAME_KINDS))
            return guess_member(parser, name);
        if (other.class && other.members != meaning.members)
            meaning.members = NULL;
    }
    return meaning;
}

Meaning find_member_name(Parser *parser, Meaning qualifier, Name name, unsigned kinds)
{
    Meaning meaning = {0};
    if (qualifier.members)
        meaning = search_scope(parser, qualifier.members, name, kinds, true);
    if (meaning.class && is_inside(parser, qualifier.members))
        return meaning;
    if (qualifier.class & NAME_IS_DEPENDENT) {
        /* Only `typename` makes it a type ([temp.res]). */
        meaning.class = (meaning.class & ~(unsigned)NAME_IS_TYPE) | NAME_IS_DEPENDENT;
        return meaning;
    }
    meaning.class &= ~(unsigned)NAME_IS_DEPENDENT;
    if (meaning.class)
        return kinds == NAME_KINDS ? compare_specializations(parser, qualifier.members, name, meaning)
                                   : meaning;
    if (qualifier.class & NAME_IS_TYPE)
        return guess_member(parser, name);
    /* A namespace from a header that is not read, such as `std`, may repeat many names of the file's
     * scope. */
    meaning = search_scope(parser, parser->file_scope, name, kinds, true);
    return meaning.class ? meaning : find_undeclared(parser, name);
}

/* ---- Declaring ---- */

NameScope *declaring_names(const Parser *parser)
{
    NameScope *scope = parser->scope;
    while (scope->kind == NAMES_OF_TEMPLATE || scope->kind == NAMES_OF_OWNER)
        scope = scope->parent;
    return scope;
}

static NameScope *scope_around_records(NameScope *scope)
{
    while (scope->kind != NAMES_OF_NAMESPACE && scope->kind != NAMES_OF_BLOCK)
        scope = scope->parent;
    return scope;
}

/* `kept` says which bits of an earlier meaning stay. */
static void put_meaning(Parser *parser, Map *meanings, Name name, Meaning meaning, unsigned kept)
{
    Meaning *entry = map_get(meanings, name);
    if (!entry) {
        entry = NEW(parser->context, Meaning);
        map_put(parser->context, meanings, name, entry);
    }
    entry->class = meaning.class | (entry->class & kept);
    if (meaning.members)
        entry->members = meaning.members;
}

static void declare_in(Parser *parser, NameScope *scope, Name name, Meaning meaning, unsigned kept)
{
    put_meaning(parser, &scope->meanings, name, meaning, kept | NAME_IS_TEMPLATE);
    if (scope->kind == NAMES_OF_RECORD || scope->kind == NAMES_OF_ENUM)
        put_meaning(parser, &parser->member_meanings, name, meaning, ~0U);
}

/* What follows a template's header is a template. */
static unsigned template_bit(const Parser *parser)
{
    return parser->scope->kind == NAMES_OF_TEMPLATE ? NAME_IS_TEMPLATE : 0;
}

void declare_name(Parser *parser, Name name, Meaning meaning)
{
    meaning.class |= template_bit(parser);
    declare_in(parser, declaring_names(parser), name, meaning,
               meaning.class & NAME_IS_VALUE ? NAME_IS_TYPE : 0);
}

void declare_friend_name(Parser *parser, Name name)
{
    if (template_bit(parser))
        declare_in(parser, scope_around_records(parser->scope), name,
                   (Meaning){.class = NAME_IS_VALUE | NAME_IS_TEMPLATE}, NAME_IS_TYPE);
}

/* Declares a parameter of a function or of a template. */
void declare_parameter_name(Parser *parser, const Declaration *parameter)
{
    const Declarator *declarator = parameter->declarators.count ? parameter->declarators.items[0] : NULL;
    if (!declarator || !declarator->path)
        return;
    unsigned class = parameter->kind == DECLARATION_TYPE_PARAMETER ? NAME_IS_TYPE : NAME_IS_VALUE;
    class |= parser->scope->kind == NAMES_OF_TEMPLATE ? NAME_IS_DEPENDENT : 0;
    class |= parameter->template_headers.count ? NAME_IS_TEMPLATE : 0;
    class |= declarator->is_pack ? NAME_IS_PACK : 0;
    declare_in(parser, parser->scope, declarator->path->name, (Meaning){.class = class}, 0);
}

void declare_enumerator_name(Parser *parser, const Tag *tag, Name name)
{
    Meaning meaning = {.class = NAME_IS_VALUE | NAME_IS_DATA};
    NameScope *outer = parser->scope->parent;
    declare_in(parser, parser->scope, name, meaning, 0);
    while (outer->kind == NAMES_OF_TEMPLATE || outer->kind == NAMES_OF_OWNER)
        outer = outer->parent;
    if (!tag->is_scoped)
        declare_in(parser, parser->rules->is_cplusplus ? outer : scope_around_records(outer), name, meaning,
                   NAME_IS_TYPE);
}

static void add_relative(Parser *parser, NameScope *scope, NameScope *other, bool needs_qualifier)
{
    if (!other)
        return;
    LinkedScope *relative = NEW(parser->context, LinkedScope);
    *relative = (LinkedScope){other, needs_qualifier, scope->linked_scopes};
    scope->linked_scopes = relative;
}

void use_names(Parser *parser, NameScope *other)
{
    add_relative(parser, parser->scope, other, false);
}

void use_anonymous_names(Parser *parser, const Tag *tag)
{
    if (tag && !tag->path && parser->rules->is_cplusplus)
        use_names(parser, map_get(&parser->scopes, tag));
}

/* A mention of an unknown class, or a friend, declares it outside all classes ([basic.scope.pdecl]). */
void declare_tag_name(Parser *parser, const Tag *tag, bool is_alone, bool is_friend)
{
    const Path *path = tag->path;
    NameScope *scope = declaring_names(parser);
    Meaning meaning = meaning_of(path);
    bool is_known = (meaning.class & NAME_IS_TYPE) && !(meaning.class & NAME_IS_GUESSED);
    bool is_local = is_alone && !is_friend;
    if (!extent_of(path)->is_qualified && !path->has_arguments && (is_local || !is_known)) {
        scope = is_local ? scope : scope_around_records(scope);
        meaning = meaning_in(&scope->meanings, path->name);
        meaning.class = NAME_IS_TYPE | (is_alone ? template_bit(parser) : 0);
        if (!meaning.members)
            meaning.members = make_scope(parser, NAMES_OF_RECORD);
        declare_in(parser, scope, path->name, meaning, NAME_IS_VALUE);
    }
    if (meaning.members)
        map_put(parser->context, &parser->scopes, tag, meaning.members);
}

void open_tag_names(Parser *parser, const Tag *tag)
{
    NameScope *first = map_get(&parser->scopes, tag), *scope = first;
    if (!first || first->parent || first == parser->file_scope || tag->path->has_arguments) {
        scope = make_scope(parser, NAMES_OF_RECORD);
        scope->owner = first;
        if (first)
            add_relative(parser, first, scope, true);
        else
            map_put(parser->context, &parser->scopes, tag, scope);
    }
    bool is_template = template_bit(parser);
    if (tag->path)
        enter_owner(parser, tag->path);
    enter_scope(parser, scope);
    scope->kind = tag->kind == TAG_ENUM ? NAMES_OF_ENUM : NAMES_OF_RECORD;
    for (size_t index = 0; index < tag->bases.count; index++) {
        const Syntax *base = tag->bases.items[index].type;
        Meaning meaning = base->kind == SYNTAX_NAME ? meaning_of(base->path) : (Meaning){0};
        add_relative(parser, scope, meaning.members, meaning.class & NAME_IS_DEPENDENT);
    }
    if (!tag->path || tag->kind == TAG_ENUM || !parser->rules->is_cplusplus)
        return;
    scope->record = tag->path->name;
    Meaning injected = {NAME_IS_TYPE | (is_template ? NAME_IS_TEMPLATE : 0), first ? first : scope};
    put_meaning(parser, &scope->meanings, scope->record, injected, 0);
}

void open_namespace_names(Parser *parser, Name name, bool is_inline)
{
    Name key = name ? name : name_intern(parser->context, "(unnamed)");
    NameScope *scope = meaning_in(&parser->scope->meanings, key).members;
    if (!scope || scope->kind != NAMES_OF_NAMESPACE || scope->parent != parser->scope) {
        scope = make_scope(parser, NAMES_OF_NAMESPACE);
        declare_name(parser, key, (Meaning){NAME_IS_NAMESPACE, scope});
        if (is_inline || !name)
            use_names(parser, scope);
    }
    enter_scope(parser, scope);
}
