/* Declaration or expression? Whatever can be a declaration is one ([stmt.ambig], [dcl.ambig.res]).
 *
 * The two differ only after a type and a `(`. These functions look ahead from there, as far as a declarator
 * could go, and build nothing. They skip the contents of any bracket that cannot be part of a declarator. */
#include "parser/syntax/ambiguity.h"
#include "parser/syntax/attributes.h"
#include "parser/syntax/feed.h"
#include "parser/syntax/keywords.h"
#include "parser/syntax/name_kinds.h"
#include "parser/syntax/paths.h"

typedef enum { FORM_NAMED = 1, FORM_ABSTRACT = 2 } DeclaratorForm;

static int symbol_before(const Parser *parser, uint32_t index, uint32_t end)
{
    return index < end ? symbol_at(parser, index) : T_END;
}

static bool opens_condition(const Parser *parser, uint32_t opener)
{
    int before = opener ? symbol_at(parser, opener - 1) : ';';
    return before == T_IF || before == T_WHILE || before == T_SWITCH || before == T_FOR ||
           before == T_MODIFIER;
}

/* An undeclared name is taken for a type where no value could stand, so that sema/ can name it. */
static bool looks_like_type(const Parser *parser, uint32_t index, const NameExtent *name, uint32_t end)
{
    int before = index ? symbol_at(parser, index - 1) : ';', next = symbol_before(parser, name->end, end);
    int later = symbol_before(parser, name->end + 1, end), last = symbol_before(parser, name->end + 2, end);
    bool is_cplusplus = parser->rules->is_cplusplus;
    if (next == T_NAME)
        return !parser->tokens[name->end].starts_line || name->is_qualified;
    if (next == '{' || next == T_QUALIFIER)
        return is_cplusplus;
    if (next == ')')
        return is_cplusplus && before == '(' && !opens_condition(parser, index - 1) &&
               (later == T_NAME || later == T_NUMBER);
    if (next != '*' && next != '&' && next != T_AND)
        return false;
    if (later == ')' || later == ',' || later == T_QUALIFIER || later == T_END)
        return is_cplusplus;
    bool starts_statement = before == ';' || before == '{' || before == '}' || before == ':';
    return starts_statement && later == T_NAME && !(name->meaning.class & NAME_IS_DEPENDENT) &&
           (last == '=' || (last == ';' && next == '*' && before != ':'));
}

bool stands_for_type(Parser *parser, uint32_t index, const NameExtent *name, uint32_t end)
{
    unsigned class = name->meaning.class;
    if (symbol_before(parser, name->end, end) == T_SCOPE && !name->leaves_angle)
        return false;
    if (parser->lexemes[index].is_forced_type || (class & NAME_IS_TYPE))
        return true;
    return (!(class & NAME_KINDS) || (class & NAME_IS_GUESSED)) && looks_like_type(parser, index, name, end);
}

static uint32_t skip_tag(Parser *parser, uint32_t index, uint32_t end)
{
    index = skip_attributes(parser, index + 1 + (symbol_at(parser, index + 1) == T_STRUCT));
    return starts_name(parser, index) ? scan_name(parser, index, end, USE_TYPE).end : index;
}

uint32_t skip_specifiers(Parser *parser, uint32_t index, uint32_t end, NameUse use)
{
    bool has_type = false;
    while ((index = skip_attributes(parser, index)) < end) {
        int symbol = symbol_at(parser, index);
        if (symbol == T_TYPE_WORD || symbol == T_QUALIFIER || symbol == T_MODIFIER || symbol == T_NOISE) {
            has_type |= symbol == T_TYPE_WORD;
            index++;
        } else if (!has_type && (symbol == T_STRUCT || symbol == T_ENUM)) {
            has_type = true;
            index = skip_tag(parser, index, end);
        } else if (!has_type && starts_name(parser, index)) {
            NameExtent name = scan_name(parser, index, end, use);
            if (use != USE_TYPE && !stands_for_type(parser, index, &name, end))
                return 0;
            has_type = true;
            index = name.end;
        } else {
            break;
        }
    }
    return has_type ? index : 0;
}

uint32_t skip_pointers(Parser *parser, uint32_t index, uint32_t end)
{
    for (bool has_pointer = false; (index = skip_attributes(parser, index)) < end; has_pointer = true) {
        int symbol = symbol_at(parser, index);
        if (symbol == '*' || symbol == '&' || symbol == T_AND || (symbol == T_QUALIFIER && has_pointer)) {
            index++;
            continue;
        }
        uint32_t scope = starts_name(parser, index) ? scan_name(parser, index, end, USE_ANY).end : index;
        if (scope == index || symbol_at(parser, scope) != T_SCOPE || symbol_at(parser, scope + 1) != '*')
            break;
        index = scope + 2;
    }
    return index;
}

uint32_t skip_function_word(const Parser *parser, uint32_t index)
{
    int symbol = symbol_at(parser, index);
    if (symbol == T_NOEXCEPT)
        return symbol_at(parser, index + 1) == '(' ? skip_token(parser, index + 1) : index + 1;
    if (starts_attribute(parser, index))
        return skip_attributes(parser, index);
    if (symbol == T_QUALIFIER || symbol == T_NOISE)
        return index + 1;
    bool is_word =
        symbol == '&' || symbol == T_AND ||
        (symbol == T_NAME && (spells(parser, index, "override") || spells(parser, index, "final")));
    return is_word && parser->rules->is_cplusplus ? index + 1 : 0;
}

bool groups_declarator(Parser *parser, uint32_t opener)
{
    uint32_t first = skip_attributes(parser, opener + 1), end = skip_token(parser, opener);
    int symbol = symbol_at(parser, first), next = symbol_at(parser, first + 1);
    if (symbol == '(' || symbol == '[' || symbol == '*' || symbol == '&' || symbol == T_AND)
        return true;
    if (!starts_name(parser, first))
        return symbol == T_ELLIPSIS && next == T_NAME;
    NameExtent name = scan_name(parser, first, end, USE_ANY);
    return !stands_for_type(parser, first, &name, end);
}

static uint32_t skip_suffixes(Parser *parser, uint32_t index, uint32_t end)
{
    while ((index = skip_attributes(parser, index)) < end) {
        int symbol = symbol_at(parser, index);
        if (symbol != '[' && (symbol != '(' || !holds_parameters(parser, index)))
            break;
        index = skip_token(parser, index);
        if (symbol == '[')
            continue;
        for (uint32_t after; index < end && (after = skip_function_word(parser, index));)
            index = after;
        uint32_t result_end =
            symbol_before(parser, index, end) == T_ARROW ? skip_type(parser, index + 1, end, USE_ANY) : 0;
        if (result_end)
            return result_end;
    }
    return index;
}

/* `forms` holds the DeclaratorForms that may stand here. */
static uint32_t skip_declarator(Parser *parser, uint32_t index, uint32_t end, unsigned forms)
{
    begin_scan(parser, index);
    parser->scan_steps = 0;
    index = skip_pointers(parser, index, end);
    if (symbol_before(parser, index, end) == T_ELLIPSIS && symbol_before(parser, index + 1, end) == T_NAME)
        index++;
    int symbol = symbol_before(parser, index, end);
    if (symbol == '(' && (forms == FORM_NAMED || groups_declarator(parser, index))) {
        uint32_t closer = skip_token(parser, index) - 1;
        index =
            closer > index && skip_declarator(parser, index + 1, closer, forms) == closer ? closer + 1 : 0;
    } else if (symbol == T_NAME && (forms & FORM_NAMED)) {
        index++;
    } else if (!(forms & FORM_ABSTRACT)) {
        index = 0;
    }
    index = index ? skip_suffixes(parser, index, end) : 0;
    parser->scan_depth--;
    return index;
}

uint32_t skip_type(Parser *parser, uint32_t index, uint32_t end, NameUse use)
{
    index = skip_specifiers(parser, index, end, use);
    return index ? skip_declarator(parser, index, end, FORM_ABSTRACT) : 0;
}

typedef enum {
    READS_AS_EXPRESSION,
    READS_AS_EITHER,
    READS_AS_UNKNOWN_NAME,
    READS_AS_PARAMETER
} Interpretation;

static Interpretation read_undeclared(Parser *parser, TokenInterval range)
{
    NameExtent name = scan_name(parser, range.first, range.end, USE_ANY);
    int next = symbol_before(parser, name.end, range.end);
    if ((name.meaning.class & (NAME_KINDS | NAME_IS_DEPENDENT)) ||
        library_value(parser->library, parser->tokens[range.first].text, NO_SPAN))
        return READS_AS_EXPRESSION;
    bool is_pointer = next == '*' || next == '&' || next == T_AND;
    if (next == T_QUALIFIER || next == T_NAME ||
        (is_pointer && declaring_names(parser)->kind != NAMES_OF_BLOCK))
        return READS_AS_PARAMETER;
    return READS_AS_UNKNOWN_NAME;
}

static Interpretation read_as_parameter(Parser *parser, TokenInterval range)
{
    int symbol = symbol_at(parser, range.first);
    if (symbol == T_ELLIPSIS || symbol == T_QUALIFIER || symbol == T_MODIFIER || symbol == T_STRUCT ||
        symbol == T_ENUM || starts_attribute(parser, range.first))
        return READS_AS_PARAMETER;
    uint32_t index = skip_specifiers(parser, range.first, range.end, USE_ANY);
    if (!index)
        return starts_name(parser, range.first) ? read_undeclared(parser, range) : READS_AS_EXPRESSION;
    int next = symbol_before(parser, index, range.end);
    if (next != '(')
        return next == '{' ? READS_AS_EXPRESSION : READS_AS_PARAMETER;
    index = skip_declarator(parser, index, range.end, FORM_NAMED | FORM_ABSTRACT);
    bool is_whole = index && (index >= range.end || symbol_at(parser, index) == '=');
    return is_whole ? READS_AS_EITHER : READS_AS_EXPRESSION;
}

bool holds_parameters(Parser *parser, uint32_t opener)
{
    TokenInterval rest = {opener + 1, skip_token(parser, opener) - 1};
    if (rest.end == opener)
        return true;
    bool has_unknown_name = false;
    while (rest.first < rest.end) {
        uint32_t comma = find_comma(parser, rest);
        Interpretation reading = read_as_parameter(parser, (TokenInterval){rest.first, comma});
        if (reading == READS_AS_EXPRESSION || reading == READS_AS_PARAMETER)
            return reading == READS_AS_PARAMETER;
        has_unknown_name |= reading == READS_AS_UNKNOWN_NAME;
        rest.first = comma + 1;
    }
    return !has_unknown_name;
}

/* A condition's declarator needs an initializer, which may not be in parentheses. */
static bool continues_declaration(Parser *parser, uint32_t index, uint32_t end)
{
    bool is_condition = !accepts(parser, T_STATIC_ASSERT);
    for (;; index++) {
        index = skip_declarator(parser, index, end, FORM_NAMED);
        int next = index ? symbol_before(parser, index, end) : T_END;
        if (next == '=' || next == '{' || is_condition)
            return next == '=' || next == '{';
        if (next == '(')
            next = symbol_before(parser, index = skip_token(parser, index), end);
        if (next != ',')
            return next == ';' || next == ':';
    }
}

bool starts_construction(Parser *parser, uint32_t first)
{
    const ParseRun *run = parser->run;
    uint32_t end = run->range.end;
    if (symbol_at(parser, run->next) == '{')
        return true;
    if (run->previous == T_START_ARGUMENT)
        return skip_declarator(parser, run->next, end, FORM_ABSTRACT) != end;
    if (run->previous != '(' || opens_condition(parser, first - 1))
        return !continues_declaration(parser, run->next, end);
    /* Nothing can be cast to a function's type, so `(T())` holds a value. */
    if (run->earlier != T_SIZEOF && !groups_declarator(parser, run->next))
        return true;
    uint32_t after = skip_declarator(parser, run->next, end, FORM_ABSTRACT);
    return !after || symbol_at(parser, after) != ')';
}

/* `f(T...)` has a pack only if `T` is one. Otherwise the dots are C's ([dcl.fct]). */
bool makes_pack(Parser *parser, uint32_t ellipsis)
{
    const ParseRun *run = parser->run;
    int depth = 0;
    for (uint32_t index = ellipsis; index-- > run->range.first;) {
        int symbol = symbol_at(parser, index);
        depth += symbol == ')' || symbol == '>' ? 1 : symbol == T_SHIFT_RIGHT ? 2 : 0;
        depth -= symbol == '(' || symbol == '<';
        if (depth < 0 || (symbol == ',' && !depth))
            return false;
        if (spells(parser, index, "auto") ||
            (symbol == T_NAME &&
             (find_meaning(parser, parser->tokens[index].text, NAME_KINDS).class & NAME_IS_PACK)))
            return true;
    }
    return run->start == T_START_TEMPLATE_PARAMETER;
}
