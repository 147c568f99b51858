/* Which names have the functions and classes around a lambda declared?
 *
 * One walk runs from the start of the outermost of them to the position. It enters the brackets that are
 * still open there, and the headers of their statements, and steps over all others. A statement is a
 * declaration if it starts with a type and a name.
 */
#include "hosts/cuda/split/splitter.h"

#define NO_DECLARATION \
    "return delete new throw goto case default else do sizeof operator namespace using template"
#define INTEGER_WORDS "bool char short int long signed unsigned size_t int32_t uint32_t int64_t uint64_t uint"

/* Classes are found by their last name alone, so a hierarchy may seem to have no end. */
enum { MOST_CLASSES = 64 };

typedef struct {
    const HostText *host;
    size_t position, class_count;
    LocalList locals;
} Search;

static void add_local(Search *search, LocalKind kind, size_t name, size_t end)
{
    LIST_PUSH(search->host->context, &search->locals, (Local){.kind = kind, .name = name, .end = end});
}

static bool has_word(const HostText *host, Stretch stretch, const char *words)
{
    return find_word(host, stretch, words) < stretch.end;
}

/* Whether an initializer names nothing but constants. */
static bool is_constant(const Search *search, Stretch initializer)
{
    const HostText *host = search->host;
    for (size_t index = initializer.first; index < initializer.end; index++) {
        bool is_known = !is_name(host, index);
        for (size_t local = 0; local < search->locals.count; local++)
            if (token_at(host, search->locals.items[local].name)->text == token_at(host, index)->text)
                is_known = search->locals.items[local].kind == LOCAL_CONSTANT;
        if (!is_known)
            return false;
    }
    return initializer.first < initializer.end;
}

/* An integer constant travels as a template's argument, so that it is still a constant on the device. */
static LocalKind kind_of(const Search *search, Stretch specifiers, Stretch item, Declarator declarator,
                         LocalKind plain)
{
    const HostText *host = search->host;
    if (has_word(host, specifiers, "typedef"))
        return LOCAL_TYPE;
    if (plain == LOCAL_FIELD && has_word(host, specifiers, "static") &&
        !is_one_of(host, declarator.next, "["))
        plain = LOCAL_STATIC_FIELD;
    if (!has_word(host, specifiers, INTEGER_WORDS) || has_word(host, specifiers, "double <") ||
        declarator.name != item.first || !is_one_of(host, declarator.next, "= {"))
        return plain;
    return has_word(host, specifiers, "constexpr") ||
                   (has_word(host, specifiers, "const") &&
                    is_constant(search, (Stretch){declarator.next + 1, item.end}))
               ? LOCAL_CONSTANT
               : plain;
}

static void read_using(Search *search, Stretch statement)
{
    if (is_one_of(search->host, statement.first + 2, "=") &&
        !is_one_of(search->host, statement.first, "namespace"))
        add_local(search, LOCAL_TYPE, statement.first + 1, statement.end);
    else
        add_local(search, LOCAL_USING, statement.first, statement.end);
}

/* Reads the definition of a class or an enumeration whose specifiers end at `brace`. */
static void read_tag(Search *search, Stretch specifiers, size_t brace)
{
    const HostText *host = search->host;
    const size_t keyword = find_word(host, specifiers, "enum struct class union");
    const bool is_scoped = is_one_of(host, keyword + 1, "class struct");
    if (is_name(host, keyword + 1 + is_scoped))
        add_local(search, LOCAL_TYPE, keyword + 1 + is_scoped, brace);
    if (!is_one_of(host, keyword, "enum") || is_scoped)
        return;
    const StretchList items = split_list(host, (Stretch){brace + 1, host->edits[brace].partner});
    for (size_t index = 0; index < items.count; index++)
        add_local(search, LOCAL_ENUMERATOR, items.items[index].first, items.items[index].end);
}

/* Such a name starts an expression, as in `size * count`. */
static bool names_variable(const Search *search, size_t name)
{
    const HostText *host = search->host;
    for (size_t index = search->locals.count; index-- > 0;)
        if (token_at(host, search->locals.items[index].name)->text == token_at(host, name)->text)
            return search->locals.items[index].kind <= LOCAL_ENUMERATOR &&
                   is_one_of(host, name + 1, "* & && <");
    return false;
}

static void read_statement(Search *search, Stretch statement, LocalKind plain)
{
    const HostText *host = search->host;
    if (plain == LOCAL_VARIABLE
            ? is_one_of(host, statement.first, "using namespace")
            : is_one_of(host, statement.first, "using") && is_one_of(host, statement.first + 2, "="))
        read_using(search, statement);
    bool has_type;
    Stretch specifiers = {statement.first, pass_specifiers(host, statement.first, &has_type)};
    if (is_one_of(host, specifiers.end, "{ :") && has_word(host, specifiers, "enum struct class union")) {
        const size_t brace = find_word(host, (Stretch){specifiers.end, host->end}, "{ ;");
        read_tag(search, specifiers, brace);
        specifiers.end = skip_group(host, brace);
        has_type = true;
    }
    if (!has_type || is_one_of(host, statement.first, NO_DECLARATION) ||
        (plain == LOCAL_VARIABLE && names_variable(search, statement.first)))
        return;
    const size_t bindings = specifiers.end + is_one_of(host, specifiers.end, "& &&");
    if (is_one_of(host, specifiers.end - 1, "auto") && is_one_of(host, bindings, "["))
        for (size_t name = bindings + 1; name < host->edits[bindings].partner; name += 2)
            add_local(search, LOCAL_VARIABLE, name, statement.end);
    const StretchList items = split_list(host, (Stretch){specifiers.end, statement.end});
    for (const Stretch *item = items.items; item < items.items + items.count; item++) {
        const Declarator declarator = read_declarator(host, item->first);
        const char *followers = declarator.is_nested   ? ")"
                                : plain == LOCAL_FIELD ? "= ; , { ["
                                                       : "= ; , ) ( { [ :";
        if (declarator.next != declarator.qualified_name + 1 ||
            !is_one_of(host, declarator.next, followers) ||
            (declarator.is_nested && !is_one_of(host, declarator.next + 1, "( [")))
            return;
        const size_t end = find_word(host, *item, ":");
        add_local(search, kind_of(search, specifiers, *item, declarator, plain), declarator.name, end);
    }
}

static void read_template_header(Search *search, size_t keyword)
{
    const HostText *host = search->host;
    const StretchList items = template_parameters(host, keyword);
    for (const Stretch *item = items.items; item < items.items + items.count; item++) {
        const Declarator parameter = read_template_parameter(host, item->first);
        if (parameter.has_name && !is_one_of(host, item->first, "template"))
            add_local(search, is_type_parameter(host, item->first) ? LOCAL_TYPE : LOCAL_CONSTANT,
                      parameter.name, item->end);
    }
}

static bool is_open(const Search *search, size_t opener)
{
    return opener < search->position && search->host->edits[opener].partner > search->position;
}

static size_t skip_headers(const HostText *host, size_t index)
{
    while (is_one_of(host, index, "template"))
        index = skip_template_header(host, index);
    return index;
}

static void read_class_named(Search *search, size_t name);

static void read_bases(Search *search, size_t brace)
{
    const HostText *host = search->host;
    const size_t colon = find_word(host, (Stretch){declaration_start(host, brace), brace}, ":");
    const StretchList bases = split_list(host, (Stretch){colon + 1, brace});
    for (const Stretch *base = bases.items; base < bases.items + bases.count; base++) {
        size_t first = base->first;
        while (is_one_of(host, first, "public protected private virtual"))
            first++;
        /* A base that depends on a template's parameter is not searched for a plain name. */
        bool is_dependent = false;
        for (size_t index = first; index < base->end; index++)
            for (size_t local = 0; local < search->locals.count; local++)
                is_dependent |=
                    token_at(host, search->locals.items[local].name)->text == token_at(host, index)->text;
        if (!is_dependent)
            read_class_named(search, read_declarator(host, first).name);
    }
}

static void read_method(Search *search, Stretch member)
{
    const HostText *host = search->host;
    member.first = skip_headers(host, member.first);
    const Declarator declarator = read_parameter(host, member.first);
    if (declarator.has_name && is_one_of(host, declarator.next, "(") &&
        !has_word(host, (Stretch){member.first, declarator.next}, "friend typedef operator"))
        add_local(search, has_word(host, member, "static") ? LOCAL_STATIC_METHOD : LOCAL_METHOD,
                  declarator.name, declarator.next);
}

/* A class's members are visible in all of it. */
static void read_class(Search *search, size_t brace)
{
    const HostText *host = search->host;
    const size_t closer = host->edits[brace].partner;
    if (++search->class_count > MOST_CLASSES)
        return;
    read_bases(search, brace);
    const size_t own = search->locals.count;
    for (size_t first = brace + 1; first < closer;) {
        first += is_one_of(host, first, "public protected private") ? 2 : 0;
        size_t end = find_word(host, (Stretch){first, closer}, "; {");
        read_statement(search, (Stretch){first, end}, LOCAL_FIELD);
        read_method(search, (Stretch){first, end});
        first = skip_group(host, end);
    }
    const size_t keyword = find_word(
        host, (Stretch){skip_headers(host, declaration_start(host, brace)), brace}, "class struct union");
    for (size_t index = own; index < search->locals.count; index++)
        search->locals.items[index].owner = pass_attributes(host, keyword + 1);
}

/* For a base, or for a method that is defined outside its class. The class's name is at `name`. */
static void read_class_named(Search *search, size_t name)
{
    const HostText *host = search->host;
    for (size_t index = name; index-- > 0;)
        if (token_at(host, index)->text == token_at(host, name)->text &&
            is_one_of(host, index - 1, "class struct") && is_one_of(host, index + 1, "{ : final")) {
            const size_t brace = find_word(host, (Stretch){index, name}, "{");
            if (brace < name)
                read_class(search, brace);
            return;
        }
}

/* Just past the statement that starts at `index`. */
static size_t skip_statement(const HostText *host, size_t index)
{
    index = pass_attributes(host, index);
    while (is_one_of(host, index, "for while switch"))
        index = pass_attributes(host, skip_group(host, index + 1));
    if (is_one_of(host, index, "if")) {
        index = skip_statement(host, skip_group(host, index + 1 + is_one_of(host, index + 1, "constexpr")));
        return is_one_of(host, index, "else") ? skip_statement(host, index + 1) : index;
    }
    if (is_one_of(host, index, "try")) {
        for (index = skip_group(host, index + 1); is_one_of(host, index, "catch");)
            index = skip_group(host, skip_group(host, index + 1));
        return index;
    }
    if (is_one_of(host, index, "do"))
        index = skip_statement(host, index + 1);
    return skip_group(
        host, is_one_of(host, index, "{") ? index : find_word(host, (Stretch){index, host->end}, "; }"));
}

/* Reads the bracket at `opener`, which has closed, if its names are still in scope. */
static void read_header(Search *search, size_t opener)
{
    const HostText *host = search->host;
    const size_t closer = host->edits[opener].partner;
    if (is_one_of(host, opener - 1, "for if while switch constexpr")) {
        const size_t keyword = opener - 1 - is_one_of(host, opener - 1, "constexpr");
        if (skip_statement(host, keyword) < search->position)
            return;
        /* Both the first statement and the condition may declare. */
        const size_t semicolon = find_word(host, (Stretch){opener + 1, closer}, ";");
        read_statement(search, (Stretch){opener + 1, semicolon}, LOCAL_VARIABLE);
        if (semicolon < closer && !is_one_of(host, keyword, "for") &&
            has_word(host, (Stretch){semicolon, closer}, "="))
            read_statement(search, (Stretch){semicolon + 1, closer}, LOCAL_VARIABLE);
        return;
    }
    const size_t body = find_body(host, closer);
    if (!body || !is_open(search, body))
        return;
    const size_t qualifier = opener - (is_one_of(host, opener - 2, "~ operator") ? 3
                                       : is_one_of(host, opener - 3, "operator") ? 4
                                                                                 : 2);
    if (is_one_of(host, qualifier, "::")) {
        size_t name = qualifier - 1;
        while (is_one_of(host, qualifier - 1, ">") && name && !is_one_of(host, name + 1, "<"))
            name--;
        read_class_named(search, name);
    }
    const StretchList parameters = split_list(host, (Stretch){opener + 1, closer});
    for (const Stretch *item = parameters.items; item < parameters.items + parameters.count; item++) {
        const Declarator parameter = read_parameter(host, item->first);
        if (parameter.has_name)
            add_local(search, LOCAL_VARIABLE, parameter.name, item->end);
    }
}

/* The init-captures of a lambda that the position is in. */
static void read_captures(Search *search, size_t opener)
{
    const HostText *host = search->host;
    const size_t closer = host->edits[opener].partner, body = find_body(host, closer);
    const StretchList items =
        body && is_open(search, body) ? split_list(host, (Stretch){opener + 1, closer}) : (StretchList){0};
    for (const Stretch *item = items.items; item < items.items + items.count; item++) {
        const size_t name = item->first + is_one_of(host, item->first, "&");
        if (is_name(host, name) && name + 1 < item->end && is_one_of(host, name + 1, "= ( {"))
            add_local(search, LOCAL_VARIABLE, name, item->end);
    }
}

static bool opens_class(const HostText *host, size_t brace)
{
    const size_t index = skip_headers(host, declaration_start(host, brace));
    return is_one_of(host, index, "class struct union") && !has_word(host, (Stretch){index, brace}, "( =");
}

static void walk(Search *search, size_t first, bool has_statements)
{
    const HostText *host = search->host;
    bool has_conditional = false; /* After a `?`, a `:` ends no label. */
    for (size_t index = first; index < search->position; index = skip_group(host, index)) {
        has_conditional = is_one_of(host, index, "?") || (has_conditional && !is_one_of(host, index, ";"));
        if (has_statements && !has_conditional && (index == first || is_one_of(host, index - 1, "; } :")))
            read_statement(search, (Stretch){index, find_word(host, (Stretch){index, host->end}, "; }")},
                           LOCAL_VARIABLE);
        if (is_one_of(host, index, "template") && is_one_of(host, index + 1, "<")) {
            const size_t end =
                find_word(host, (Stretch){skip_angles(host, index + 1), search->position}, "; {");
            if (is_open(search, end))
                read_template_header(search, index);
        } else if (is_open(search, index)) {
            const bool is_brace = is_one_of(host, index, "{"),
                       is_class = is_brace && opens_class(host, index);
            if (is_class)
                read_class(search, index);
            walk(search, index + 1, is_brace ? !is_class : is_one_of(host, index - 1, "for"));
        } else if (is_one_of(host, index, "(")) {
            read_header(search, index);
        } else if (is_one_of(host, index, "[")) {
            read_captures(search, index);
        }
    }
}

LocalList find_locals(const Splitter *splitter, size_t position)
{
    Search search = {.host = &splitter->host, .position = position};
    size_t first = 0;
    for (size_t depth = 0; depth < splitter->braces.count && splitter->braces.items[depth].is_namespace;
         depth++)
        first = splitter->braces.items[depth].brace + 1;
    /* What precedes the last `;` outside brackets is in a namespace, where the device can see it too. */
    for (size_t index = first; index < position; index = skip_group(search.host, index))
        if (is_one_of(search.host, index, ";"))
            first = index + 1;
    walk(&search, first, false);
    return search.locals;
}
