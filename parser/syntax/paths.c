/* Qualified names, and the angle brackets in them.
 *
 * One walk over a name serves both to look ahead and to build its Path, so the two cannot disagree. Each
 * part is looked up on the way, since that decides whether a `<` after it opens arguments.
 */
#include <stdio.h>

#include "parser/syntax/ambiguity.h"
#include "parser/syntax/feed.h"
#include "parser/syntax/grammar_actions.h"
#include "parser/syntax/keywords.h"
#include "parser/syntax/name_kinds.h"
#include "parser/syntax/paths.h"
#include "parser/syntax/phrases.h"
#include "parser/syntax/recover.h"
#include "support/limits.h"

/* In tokens. It keeps the search for a closing angle from making parsing quadratic. */
enum { LONGEST_ARGUMENT_LIST = 4096 };

typedef struct {
    Path path;
    NameExtent extent;
} ClassifiedPath;

/* Where an item of a list in angle brackets ends. */
typedef struct {
    uint32_t index; /* The index of the `,`, `>` or `>>`, or 0 if there is none. */
    bool is_shared; /* The first half of that `>>` belongs to the item. */
    bool has_logic; /* An `&&`, `||` or `?` came before it. */
} Stop;

Path *make_path(Parser *parser, Name name, uint32_t index)
{
    ClassifiedPath *made = NEW(parser->context, ClassifiedPath);
    made->path = (Path){.name = name, .span = parser->tokens[index].span, .position = parser->origin + index};
    return &made->path;
}

const NameExtent *extent_of(const Path *path)
{
    return &((const ClassifiedPath *)path)->extent;
}

Meaning meaning_of(const Path *path)
{
    return extent_of(path)->meaning;
}

bool starts_name(const Parser *parser, uint32_t index)
{
    int symbol = symbol_at(parser, index), next = symbol_at(parser, index + 1);
    switch (symbol) {
    case T_NAME:
    case T_OPERATOR:
        return true;
    case T_TYPEOF:
        return next == '(' && skip_token(parser, index + 1) > index + 2;
    case T_SCOPE:
        return parser->rules->is_cplusplus && (next == T_NAME || next == T_OPERATOR || next == T_TEMPLATE);
    case T_TYPENAME:
        return next != T_TYPENAME && starts_name(parser, index + 1);
    default:
        return false;
    }
}

static NameUse use_after(const Parser *parser, uint32_t index)
{
    int before = index ? symbol_at(parser, index - 1) : ';';
    return before == '.' || before == T_ARROW ? USE_MEMBER : USE_ANY;
}

uint32_t skip_operand(Parser *parser, uint32_t index, uint32_t end)
{
    int symbol = symbol_at(parser, index);
    bool has_angles = (symbol == T_NAMED_CAST || symbol == T_TEMPLATE) && symbol_at(parser, index + 1) == '<';
    uint32_t closer = has_angles ? find_closing_angle(parser, index + 1, end) : 0;
    if (closer)
        return closer + 1;
    if (starts_name(parser, index) || (symbol == T_TEMPLATE && use_after(parser, index) == USE_MEMBER))
        return scan_name(parser, index, end, use_after(parser, index)).end;
    return skip_token(parser, index);
}

/* Nested scans share the step budget of the outermost one. */
void begin_scan(Parser *parser, uint32_t index)
{
    if (!parser->scan_depth++)
        parser->scan_steps = 0;
    if (parser->scan_depth > LIMIT_NESTING)
        nesting_too_deep(parser, range_span(parser, (TokenInterval){index, index}));
}

/* ---- Angle brackets ---- */

static Stop find_stop(Parser *parser, uint32_t index, uint32_t end, bool stops_at_comma, unsigned *classes)
{
    Stop stop = {0};
    begin_scan(parser, index);
    while (index < end && parser->scan_steps++ < LONGEST_ARGUMENT_LIST) {
        int symbol = symbol_at(parser, index), next = symbol_at(parser, index + 1);
        if (symbol == ';' || symbol == ')' || symbol == ']' || symbol == '}' ||
            (symbol == T_SHIFT_LEFT && next == '<'))
            break;
        if (symbol == '>' || symbol == T_SHIFT_RIGHT || (symbol == ',' && stops_at_comma)) {
            stop.index = index;
            break;
        }
        stop.has_logic |= symbol == T_AND || symbol == T_OR || symbol == '?';
        if (!starts_name(parser, index)) {
            index = skip_operand(parser, index, end);
            continue;
        }
        NameExtent name = scan_name(parser, index, end, use_after(parser, index));
        *classes |= name.meaning.class;
        index = name.end;
        if (name.leaves_angle) {
            stop.index = index - 1;
            stop.is_shared = true;
            break;
        }
    }
    parser->scan_depth--;
    return stop;
}

/* Looks ahead to the end of a template's header, in which a parameter may itself be a template. */
static uint32_t find_header_end(Parser *parser, uint32_t opener, uint32_t end)
{
    NameScope *outer = parser->scope;
    Stop stop = {.index = opener};
    do {
        unsigned classes = 0;
        uint32_t first = stop.index + 1;
        stop = find_stop(parser, first, end, true, &classes);
        if (symbol_at(parser, first) != T_TEMPLATE)
            continue;
        uint32_t name = first;
        while (name + 1 < stop.index && symbol_at(parser, name + 1) != '=')
            name++;
        if (parser->scope == outer)
            open_names(parser, NAMES_OF_PARAMETERS);
        declare_name(parser, parser->tokens[name].text, (Meaning){.class = NAME_IS_TYPE | NAME_IS_TEMPLATE});
    } while (stop.index && symbol_at(parser, stop.index) == ',');
    parser->scope = outer;
    return stop.index;
}

uint32_t find_closing_angle(Parser *parser, uint32_t opener, uint32_t end)
{
    if (symbol_at(parser, opener - 1) == T_TEMPLATE)
        return find_header_end(parser, opener, end);
    unsigned classes = 0;
    return find_stop(parser, opener + 1, end, false, &classes).index;
}

uint32_t find_comma(Parser *parser, TokenInterval range)
{
    uint32_t index = range.first;
    while (index < range.end && symbol_at(parser, index) != ',')
        index =
            parser->rules->is_cplusplus ? skip_operand(parser, index, range.end) : skip_token(parser, index);
    return index < range.end ? index : range.end;
}

Syntax *read_cast_type(Parser *parser)
{
    ParseRun *run = parser->run;
    unsigned classes = 0;
    uint32_t first = run->next + 1;
    Stop stop = find_stop(parser, first, run->range.end, false, &classes);
    if (symbol_at(parser, run->next) != '<' || !stop.index)
        return NULL;
    run->next = stop.index + 1;
    return parse_range(parser, T_START_TYPE, (TokenInterval){first, stop.index + stop.is_shared});
}

/* Each parameter is declared before the end of the next is sought. */
DeclarationList *read_template_parameters(Parser *parser)
{
    ParseRun *run = parser->run;
    DeclarationList *parameters = NEW(parser->context, DeclarationList);
    open_names(parser, NAMES_OF_TEMPLATE);
    for (uint32_t first = run->next + 1;;) {
        unsigned classes = 0;
        Stop stop = find_stop(parser, first, run->range.end, true, &classes);
        if (!stop.index)
            return NULL;
        bool is_last = symbol_at(parser, stop.index) != ',';
        if (stop.index > first || parameters->count || !is_last) {
            TokenInterval part = {first, stop.index + stop.is_shared};
            const Syntax *parsed = parse_range(parser, T_START_TEMPLATE_PARAMETER, part);
            Declaration *parameter = parsed->kind == SYNTAX_BROKEN
                                         ? broken_declaration(parser, parsed->problem)
                                         : (Declaration *)parsed->declaration;
            declare_parameter_name(parser, parameter);
            LIST_PUSH(parser->context, parameters, parameter);
        }
        first = stop.index + 1;
        if (is_last) {
            run->next = first;
            return parameters;
        }
    }
}

/* A type cannot be an operand of a comparison, so a `<` before one opens arguments. */
static bool precedes_type(Parser *parser, uint32_t opener)
{
    int symbol = symbol_at(parser, opener + 1), next = symbol_at(parser, opener + 2);
    if (symbol == '>' || symbol == T_SHIFT_RIGHT || symbol == T_QUALIFIER)
        return true;
    if (next == '(' || next == '{' || next == T_SCOPE || next == '<')
        return false;
    unsigned class =
        symbol == T_NAME ? find_meaning(parser, parser->tokens[opener + 1].text, NAME_KINDS).class : 0;
    return symbol == T_TYPE_WORD || (class & (NAME_IS_TYPE | NAME_IS_GUESSED)) == NAME_IS_TYPE;
}

typedef enum { ANGLE_COMPARES, ANGLE_OPENS, ANGLE_OPENS_IF_USED } AngleRole;

/* The role of the `<` after the name at `index` ([temp.names]). If the name's declaration is not visible, the
 * `<` opens arguments only if what follows the list could follow nothing but a template-id. */
static AngleRole angle_role(Parser *parser, uint32_t index, unsigned class, Meaning qualifier, NameUse use)
{
    Name name = parser->tokens[index].text;
    int before = index ? symbol_at(parser, index - 1) : ';';
    bool is_known = (class & NAME_KINDS) && !(class & NAME_IS_GUESSED);
    if (before == T_TEMPLATE || use == USE_TYPE || (is_known && (class & NAME_IS_TEMPLATE)) ||
        precedes_type(parser, index + 1))
        return ANGLE_OPENS;
    if (is_known)
        return class & (NAME_IS_DATA | NAME_IS_DEPENDENT) || !library_has_function(parser->library, name)
                   ? ANGLE_COMPARES
                   : ANGLE_OPENS_IF_USED;
    if (class & NAME_IS_TEMPLATE)
        return use == USE_MEMBER || (class & NAME_IS_DATA) ? ANGLE_OPENS_IF_USED : ANGLE_OPENS;
    if (use == USE_MEMBER || (qualifier.class & (NAME_IS_DEPENDENT | NAME_IS_TYPE)) ||
        library_value(parser->library, name, NO_SPAN))
        return ANGLE_COMPARES;
    if (before == T_SCOPE || before == ';' || before == '{' || before == '}' || before == T_QUALIFIER ||
        before == T_MODIFIER || library_refusal(parser->library, name) ||
        library_has_function(parser->library, name))
        return ANGLE_OPENS;
    return ANGLE_OPENS_IF_USED;
}

/* ---- Names ---- */

static const char *sign_text(const Parser *parser, uint32_t index)
{
    static const char *const alternatives[][2] = {
        {"and", "&&"},    {"or", "||"},    {"not", "!"},         {"xor", "^"},    {"bitand", "&"},
        {"bitor", "|"},   {"compl", "~"},  {"and_eq", "&="},     {"or_eq", "|="}, {"xor_eq", "^="},
        {"not_eq", "!="}, {"new", " new"}, {"delete", " delete"}};
    for (size_t row = 0; row < COUNT_OF(alternatives); row++)
        if (spells(parser, index, alternatives[row][0]))
            return alternatives[row][1];
    bool is_sign = parser->tokens[index].kind == TOKEN_PUNCTUATOR && symbol_at(parser, index) != T_SCOPE;
    return is_sign || symbol_at(parser, index) == T_STRING ? parser->tokens[index].text : NULL;
}

Name scan_operator_name(const Parser *parser, uint32_t keyword, uint32_t *after)
{
    const char *sign = sign_text(parser, keyword + 1), *rest = "";
    if (!sign)
        return NULL;
    int symbol = symbol_at(parser, keyword + 1), next = symbol_at(parser, keyword + 2);
    *after = keyword + 2;
    if ((symbol == '(' && next == ')') || (symbol == '[' && next == ']') ||
        (symbol == T_ARROW && next == '*')) {
        rest = parser->tokens[(*after)++].text;
    } else if ((symbol == T_NEW || symbol == T_DELETE) && next == '[' &&
               symbol_at(parser, keyword + 3) == ']') {
        rest = "[]";
        *after += 2;
    }
    char text[32];
    snprintf(text, sizeof text, "operator%s%s", sign, rest);
    return name_intern(parser->context, text);
}

typedef struct {
    NameExtent name;
    uint32_t end;
    NameUse use;
    Meaning qualifier;
    Path *path; /* The part that is being built, or NULL while looking ahead. */
} PathWalk;

/* Whether what follows these angles shows them to be a list of arguments. */
static bool is_used_as_template(const Parser *parser, unsigned class, Stop stop)
{
    int after = symbol_at(parser, stop.index + 1);
    if (after == T_SCOPE || after == '=')
        return true;
    if (after == ';' || after == ')')
        return class & NAME_IS_TEMPLATE;
    /* `a.x < b && c > (d)` compares if `x` may be a variable. */
    bool may_be_data = (class & NAME_IS_DATA) || !(class & NAME_IS_TEMPLATE);
    return after == '(' && (!stop.has_logic || !may_be_data || symbol_at(parser, stop.index + 2) == ')');
}

static void walk_arguments(Parser *parser, PathWalk *walk, AngleRole role)
{
    uint32_t first = walk->name.end + 1;
    unsigned classes = 0;
    Stop stop = role == ANGLE_COMPARES ? (Stop){0} : find_stop(parser, first, walk->end, false, &classes);
    bool leaves_angle = symbol_at(parser, stop.index) == T_SHIFT_RIGHT && !stop.is_shared;
    if (!stop.index)
        return;
    if (role == ANGLE_OPENS_IF_USED &&
        (leaves_angle || !is_used_as_template(parser, walk->name.meaning.class, stop)))
        return;
    walk->name.end = stop.index + 1;
    walk->name.leaves_angle = leaves_angle;
    walk->name.meaning.class |= classes & (NAME_IS_DEPENDENT | NAME_IS_PACK);
    if (walk->path) {
        walk->path->has_arguments = true;
        walk->path->arguments = parse_list(parser, (TokenInterval){first, stop.index + stop.is_shared});
    }
}

static void walk_operator(Parser *parser, PathWalk *walk)
{
    uint32_t first = walk->name.last + 1;
    Name name = scan_operator_name(parser, walk->name.last, &walk->name.end);
    walk->name.meaning.class = NAME_IS_VALUE;
    if (!name) {
        uint32_t type_end = skip_specifiers(parser, first, walk->end, USE_TYPE);
        walk->name.end = type_end ? skip_pointers(parser, type_end, walk->end) : first;
    } else if (symbol_at(parser, walk->name.end) == '<') {
        walk_arguments(parser, walk, ANGLE_OPENS);
    }
    if (!walk->path)
        return;
    walk->path->name = name ? name : name_intern(parser->context, CONVERSION_NAME);
    if (!name)
        LIST_PUSH(parser->context, &walk->path->arguments,
                  parse_range(parser, T_START_TYPE, (TokenInterval){first, walk->name.end}));
}

/* `decltype(...)`, `typeof(...)` or `__underlying_type(...)`. */
static void walk_computed_type(Parser *parser, PathWalk *walk)
{
    uint32_t keyword = walk->name.last;
    walk->name.end = skip_token(parser, keyword + 1);
    walk->name.meaning.class = NAME_IS_TYPE;
    if (!walk->path)
        return;
    TokenInterval inside = {keyword + 2, walk->name.end - 1};
    Specifiers specifiers = {.keeps_reference = word_at(parser, keyword)};
    if (symbol_at(parser, keyword) == T_NAME)
        specifiers.type_of = make_trait(parser, keyword);
    else if (specifiers.keeps_reference && inside.end == inside.first + 1 &&
             spells(parser, inside.first, "auto"))
        specifiers.words = WORD_AUTO;
    else
        specifiers.type_of =
            parse_range(parser, specifiers.keeps_reference ? T_START_EXPRESSION : T_START_ARGUMENT, inside);
    walk->path->name = name_intern(parser->context, "decltype");
    walk->path->type = make_type_syntax(parser, (TokenInterval){keyword, walk->name.end}, &specifiers);
}

static Meaning look_up_part(Parser *parser, const PathWalk *walk, unsigned kinds)
{
    Name name = parser->tokens[walk->name.last].text;
    if (walk->name.is_qualified)
        return find_member_name(parser, walk->qualifier, name, kinds);
    if (walk->use != USE_MEMBER || kinds != NAME_KINDS)
        return find_meaning(parser, name, kinds);
    Meaning member = guess_member(parser, name);
    if (!name[1]) /* perhaps a lane of one of the library's vectors */
        member.class |= NAME_IS_DATA;
    if (symbol_at(parser, walk->name.last + 1) == '<') /* as in `a.base<1>::f()` */
        member.class |= find_meaning(parser, name, NAME_IS_TYPE).class & NAME_IS_TEMPLATE;
    return member;
}

static void walk_identifier(Parser *parser, PathWalk *walk)
{
    uint32_t index = walk->name.last;
    int next = parser->rules->is_cplusplus ? symbol_at(parser, index + 1) : T_END;
    bool is_scope = next == T_SCOPE || walk->use == USE_TYPE;
    Meaning meaning = look_up_part(parser, walk, is_scope ? NAME_IS_TYPE | NAME_IS_NAMESPACE : NAME_KINDS);
    if (next == '(' && meaning.class == NAME_IS_GUESSED && spells(parser, index, "__underlying_type") &&
        skip_token(parser, index + 1) > index + 2) {
        walk_computed_type(parser, walk);
        return;
    }
    walk->name.meaning = meaning;
    if (next == '<')
        walk_arguments(parser, walk, angle_role(parser, index, meaning.class, walk->qualifier, walk->use));
}

static void walk_part(Parser *parser, PathWalk *walk, uint32_t index)
{
    walk->name.last = index;
    walk->name.end = index + 1;
    walk->name.meaning = (Meaning){0};
    switch (symbol_at(parser, index)) {
    case T_OPERATOR:
        walk_operator(parser, walk);
        break;
    case T_TYPEOF:
        walk_computed_type(parser, walk);
        break;
    case '~':
        if (symbol_at(parser, index + 1) == T_TYPEOF && starts_name(parser, index + 1)) {
            walk->name.end = skip_token(parser, index + 2);
        } else if (symbol_at(parser, index + 1) == T_NAME) {
            uint32_t closer =
                symbol_at(parser, index + 2) == '<' ? find_closing_angle(parser, index + 2, walk->end) : 0;
            walk->name.end = closer ? closer + 1 : index + 2;
        }
        walk->name.meaning.class = NAME_IS_VALUE;
        if (walk->path)
            walk->path->name = name_intern(parser->context, DESTRUCTOR_NAME);
        break;
    default:
        walk_identifier(parser, walk);
    }
}

/* Where the next part starts, or 0. */
static uint32_t find_next_part(const Parser *parser, const PathWalk *walk)
{
    uint32_t scope = walk->name.end;
    if (!parser->rules->is_cplusplus || walk->name.leaves_angle || symbol_at(parser, scope) != T_SCOPE)
        return 0;
    uint32_t index = scope + 1 + (symbol_at(parser, scope + 1) == T_TEMPLATE);
    int symbol = symbol_at(parser, index);
    return index < walk->end && (symbol == T_NAME || symbol == T_OPERATOR || symbol == '~') ? index : 0;
}

static PathWalk walk_name(Parser *parser, uint32_t index, uint32_t end, NameUse use, bool builds)
{
    begin_scan(parser, index);
    int prefix = symbol_at(parser, index);
    index += (prefix == T_TYPENAME || prefix == T_TEMPLATE) && index + 1 < end;
    PathWalk walk = {.end = end, .use = prefix == T_TYPENAME ? USE_TYPE : use};
    uint32_t start = index;
    bool is_absolute = symbol_at(parser, index) == T_SCOPE && index + 1 < end;
    if (is_absolute) {
        walk.name.is_qualified = true;
        walk.qualifier = (Meaning){NAME_IS_NAMESPACE, parser->file_scope};
        index += 1 + (symbol_at(parser, index + 1) == T_TEMPLATE && index + 2 < end);
    }
    for (int parts = 0;; parts++) {
        if (parts > LIMIT_CALL_DEPTH)
            nesting_too_deep(parser, parser->tokens[index].span);
        if (builds) {
            const Path *qualifier = walk.path;
            walk.path = make_path(parser, parser->tokens[index].text, index);
            walk.path->qualifier = qualifier;
            walk.path->is_absolute = is_absolute && !qualifier;
        }
        /* The nested runs that parse a Path's arguments start scans of their own. */
        parser->scan_depth -= builds;
        walk_part(parser, &walk, index);
        parser->scan_depth += builds;
        walk.name.meaning.class |= walk.qualifier.class & NAME_IS_PACK;
        if (walk.name.end > end)
            walk.name.end = end > index ? end : index + 1;
        if (builds)
            walk.path->span = range_span(parser, (TokenInterval){start, walk.name.end});
        if (!(index = find_next_part(parser, &walk)))
            break;
        walk.name.is_qualified = true;
        walk.qualifier = walk.name.meaning;
        walk.name.owner = walk.qualifier.members;
    }
    if (prefix == T_TYPENAME)
        walk.name.meaning.class =
            (walk.name.meaning.class & ~(unsigned)(NAME_KINDS | NAME_IS_GUESSED)) | NAME_IS_TYPE;
    parser->scan_depth--;
    return walk;
}

NameExtent scan_name(Parser *parser, uint32_t index, uint32_t end, NameUse use)
{
    return walk_name(parser, index, end, use, false).name;
}

const Path *read_path(Parser *parser, NameUse use)
{
    ParseRun *run = parser->run;
    PathWalk walk = walk_name(parser, run->next, run->range.end, use, true);
    ((ClassifiedPath *)walk.path)->extent = walk.name;
    run->next = walk.name.end;
    /* At the end of the range, the second half closes the list that the range is in. */
    run->owes_angle = walk.name.leaves_angle && run->next < run->range.end;
    return walk.path;
}
