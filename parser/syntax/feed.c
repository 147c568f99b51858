/* Feeds tokens to the grammar, after deciding what an LALR grammar cannot: which names are types, and which
 * role a bracket or a colon has. Usually the grammar can accept only one of the roles, so it is asked
 * which. */
#include "parser/syntax/feed.h"
#include "parser/syntax/ambiguity.h"
#include "parser/syntax/attributes.h"
#include "parser/syntax/grammar_actions.h"
#include "parser/syntax/keywords.h"
#include "parser/syntax/name_kinds.h"
#include "parser/syntax/paths.h"
#include "parser/syntax/phrases.h"
#include "parser/syntax/recover.h"
#include "parser/syntax/split.h"
#include "support/limits.h"

static int take(Parser *parser, int symbol)
{
    parser->run->next++;
    return symbol;
}

/* ---- Names ---- */

/* The type from `first` has been read. It may start an expression, as in `float(x)` or `pair{1, 2}`. */
static int feed_type(Parser *parser, uint32_t first, const Path *path, GRAMMAR_STYPE *value)
{
    const ParseRun *run = parser->run;
    int symbol = path ? T_TYPE_NAME : T_TYPE_WORD;
    int next = run->next < run->range.end ? symbol_at(parser, run->next) : T_END;
    if (!parser->rules->is_cplusplus || (next != '(' && next != '{') || !accepts(parser, T_CONSTRUCT) ||
        (accepts(parser, symbol) && !starts_construction(parser, first)))
        return symbol;
    TokenInterval range = {first, run->next};
    Specifiers specifiers = {0};
    value->T_CONSTRUCT = make_type_syntax(
        parser, range, path ? set_type_name(&specifiers, path) : add_word(parser, &specifiers, range));
    return T_CONSTRUCT;
}

/* Whether the name starts a constructor. In `a (*b)()` and `a (b);` it starts a member of the class's own
 * type instead. */
static bool starts_constructor(Parser *parser, const Path *path)
{
    const NameExtent *name = extent_of(path);
    uint32_t opener = skip_attributes(parser, name->end);
    if (symbol_at(parser, opener) != '(')
        return false;
    if (path->qualifier)
        return path->name == path->qualifier->name || (name->owner && path->name == name->owner->record);
    if (path->name != declaring_names(parser)->record)
        return false;
    int after = symbol_at(parser, skip_token(parser, opener));
    return after != '(' && after != '[' &&
           (!groups_declarator(parser, opener) || starts_name(parser, opener + 1));
}

static bool starts_guide(const Parser *parser, const Path *path)
{
    const NameExtent *name = extent_of(path);
    uint32_t after = skip_token(parser, name->end);
    return (name->meaning.class & NAME_IS_TYPE) && (name->meaning.class & NAME_IS_TEMPLATE) &&
           symbol_at(parser, name->end) == '(' && symbol_at(parser, after) == T_ARROW;
}

/* Constructors, destructors, conversions and deduction guides have no type before their names. */
static bool lacks_type(Parser *parser, const Path *path)
{
    if (!parser->rules->is_cplusplus || declaring_names(parser)->kind == NAMES_OF_BLOCK ||
        !accepts(parser, T_NO_TYPE))
        return false;
    if (path->name[0] == '(')
        return true;
    if (!starts_constructor(parser, path))
        return starts_guide(parser, path);
    ((Path *)path)->name = name_intern(parser->context, CONSTRUCTOR_NAME);
    ((Path *)path)->has_arguments = false;
    ((Path *)path)->arguments.count = 0;
    return true;
}

static bool is_type(Parser *parser, uint32_t first, const NameExtent *name)
{
    const ParseRun *run = parser->run;
    unsigned class = name->meaning.class;
    if ((class & NAME_KINDS) && !(class & NAME_IS_GUESSED))
        return class & NAME_IS_TYPE;
    if (stands_for_type(parser, first, name, run->range.end))
        return accepts(parser, T_STRUCT) ||
               (symbol_at(parser, name->end) == '{' && accepts(parser, T_CONSTRUCT));
    /* A declaration that starts like a call is the use of a macro from a missing header. */
    bool is_call =
        first == run->item && run->start == T_START_DECLARATION && symbol_at(parser, name->end) == '(';
    return !is_call && !accepts(parser, T_NAME);
}

static int feed_name(Parser *parser, GRAMMAR_STYPE *value)
{
    ParseRun *run = parser->run;
    uint32_t first = run->next;
    if (run->previous == '.' || run->previous == T_ARROW) {
        value->T_NAME = read_path(parser, USE_MEMBER);
        return T_NAME;
    }
    bool may_be_tag = run->previous == T_STRUCT || run->previous == T_ENUM || run->previous == T_ATTRIBUTES;
    if (may_be_tag && accepts(parser, T_TAG_NAME)) {
        value->T_TAG_NAME = read_path(parser, USE_TYPE);
        return T_TAG_NAME;
    }
    bool needs_type = run->previous == T_START_TYPE || run->previous == T_NAMESPACE;
    const Path *path = value->T_NAME = read_path(parser, needs_type ? USE_TYPE : USE_ANY);
    int next = run->next < run->range.end && !run->owes_angle ? symbol_at(parser, run->next) : T_END;
    if (next == ':' && run->next == first + 1 && accepts(parser, T_LABEL))
        return T_LABEL;
    if (next == T_SCOPE && symbol_at(parser, run->next + 1) == '*') {
        run->next += 2;
        return T_MEMBER_POINTER;
    }
    if (lacks_type(parser, path)) {
        run->special = path;
        return T_NO_TYPE;
    }
    return is_type(parser, first, extent_of(path)) ? feed_type(parser, first, path, value) : T_NAME;
}

static int feed_identifier(Parser *parser, GRAMMAR_STYPE *value)
{
    const ParseRun *run = parser->run;
    if (!parser->rules->is_cplusplus)
        return feed_name(parser, value);
    int next = symbol_at(parser, run->next + 1);
    if (run->previous == T_TAG_NAME && (next == '{' || next == ':') && spells(parser, run->next, "final"))
        return take(parser, 0);
    int symbol = read_trait(parser, value);
    return symbol ? symbol : feed_name(parser, value);
}

/* `typename` and `class` may introduce a template's parameter, or else the type of one. */
static bool introduces_parameter(const Parser *parser)
{
    const ParseRun *run = parser->run;
    uint32_t index = run->next + 1;
    index += symbol_at(parser, index) == T_ELLIPSIS;
    index += symbol_at(parser, index) == T_NAME;
    return run->start == T_START_TEMPLATE_PARAMETER &&
           (index >= run->range.end || symbol_at(parser, index) == '=') && accepts(parser, T_TYPENAME);
}

/* ---- Signs with several roles ---- */

static bool has_first_clause(const Parser *parser, uint32_t opener)
{
    uint32_t end = skip_token(parser, opener);
    for (uint32_t index = opener + 1; index < end; index = skip_token(parser, index))
        if (symbol_at(parser, index) == ';')
            return true;
    return false;
}

static int parenthesis_role(Parser *parser)
{
    const ParseRun *run = parser->run;
    uint32_t opener = run->next;
    if (run->previous != T_NAME && accepts(parser, T_GROUP))
        return !accepts(parser, '(') || groups_declarator(parser, opener) ? T_GROUP : '(';
    if (accepts(parser, T_DIRECT_PAREN)) {
        int after = symbol_at(parser, skip_token(parser, opener));
        bool is_function =
            after == '{' || after == T_QUALIFIER || declaring_names(parser)->kind == NAMES_OF_RECORD;
        return is_function || holds_parameters(parser, opener) ? '(' : T_DIRECT_PAREN;
    }
    bool follows_word = run->previous == T_IF || run->previous == T_SWITCH || run->previous == T_MODIFIER;
    return follows_word && parser->rules->is_cplusplus && has_first_clause(parser, opener) ? T_CLAUSE_PAREN
                                                                                           : '(';
}

static int feed_bracket(Parser *parser, GRAMMAR_STYPE *value)
{
    uint32_t opener = parser->run->next, end = skip_token(parser, opener);
    int after = symbol_at(parser, end);
    if (!parser->rules->is_cplusplus || end == opener + 1)
        return take(parser, '[');
    bool is_designator = after == '=' || after == '[' || after == '.';
    if ((!is_designator || starts_attribute(parser, end)) && accepts(parser, T_LAMBDA))
        return read_captures(parser, value);
    int symbol = read_bindings(parser, value);
    return symbol ? symbol : take(parser, '[');
}

/* Parsing a body is postponed if its class is still open, or if it starts with member initializers. */
static int feed_body(Parser *parser)
{
    ParseRun *run = parser->run;
    if (!parser->rules->is_cplusplus || !run->declares_function ||
        (!run->open_records && symbol_at(parser, run->next) == '{') || !accepts(parser, T_BODY))
        return 0;
    uint32_t end = find_body_end(parser, run->next, run->range.end);
    if (!end)
        return 0;
    run->next = end;
    return T_BODY;
}

static int feed_brace(Parser *parser)
{
    const ParseRun *run = parser->run;
    if (run->previous == '(' && accepts(parser, T_STATEMENTS))
        return T_STATEMENTS;
    if (run->previous != ')' && accepts(parser, T_TAG_BRACE))
        return take(parser, T_TAG_BRACE);
    if (parser->rules->is_cplusplus && !run->declares_function && accepts(parser, T_DIRECT_BRACE))
        return take(parser, T_DIRECT_BRACE);
    return feed_body(parser) ? T_BODY : take(parser, '{');
}

static int feed_colon(Parser *parser, GRAMMAR_STYPE *value)
{
    if (accepts(parser, T_ENUM_BASE) && read_enum_base(parser, value))
        return T_ENUM_BASE;
    if (parser->rules->is_cplusplus && accepts(parser, T_BASES))
        return read_bases(parser, value);
    if (parser->rules->is_cplusplus && accepts(parser, T_RANGE_COLON))
        return take(parser, T_RANGE_COLON);
    if (parser->scope->kind == NAMES_OF_RECORD && accepts(parser, T_PADDING_COLON))
        return take(parser, T_PADDING_COLON);
    return feed_body(parser) ? T_BODY : take(parser, ':');
}

static int feed_ellipsis(Parser *parser, GRAMMAR_STYPE *value)
{
    const ParseRun *run = parser->run;
    if (!parser->rules->is_cplusplus)
        return take(parser, parser->scope->kind == NAMES_OF_PARAMETERS ? T_ELLIPSIS : T_STRAY);
    if (read_fold(parser, value))
        return T_FOLD;
    bool is_parameter =
        parser->scope->kind == NAMES_OF_PARAMETERS || run->start == T_START_TEMPLATE_PARAMETER;
    bool is_named = run->next + 1 < run->range.end && symbol_at(parser, run->next + 1) == T_NAME;
    bool is_pack = is_parameter && accepts(parser, T_PACK) && (is_named || makes_pack(parser, run->next));
    return take(parser, is_pack ? T_PACK : T_ELLIPSIS);
}

static int feed_template(Parser *parser, GRAMMAR_STYPE *value)
{
    ParseRun *run = parser->run;
    if (run->previous == '.' || run->previous == T_ARROW)
        return take(parser, 0);
    if (symbol_at(parser, ++run->next) != '<')
        return T_TEMPLATE;
    value->T_TEMPLATE_HEADER = read_template_parameters(parser);
    return value->T_TEMPLATE_HEADER ? T_TEMPLATE_HEADER : T_STRAY;
}

static int feed_launch(Parser *parser)
{
    ParseRun *run = parser->run;
    for (uint32_t index = ++run->next; index + 1 < run->range.end && symbol_at(parser, index) != ';';
         index = skip_token(parser, index)) {
        if (symbol_at(parser, index) == T_SHIFT_RIGHT && symbol_at(parser, index + 1) == '>') {
            run->next = index + 2;
            return T_LAUNCH;
        }
    }
    return T_STRAY;
}

/* If an unsupported keyword starts an operand, only that operand is refused. */
static int feed_refusal(Parser *parser, int symbol, GRAMMAR_STYPE *value)
{
    static const char *const operands[] = {"asm",      "__asm",  "__asm__",      "throw",   "delete",
                                           "noexcept", "typeid", "dynamic_cast", "_Generic"};
    uint32_t index = parser->run->next;
    if (symbol == T_DELETE && symbol_at(parser, index + 1) == ';')
        return take(parser, symbol);
    if (symbol == T_DELETE && library_has_heap(parser->library) && accepts(parser, T_PHRASE))
        return read_delete(parser, value);
    if (symbol == T_NEW)
        return accepts(parser, T_NEW) ? read_new(parser, value) : take(parser, T_REFUSED);
    for (size_t row = 0; row < COUNT_OF(operands); row++)
        if (spells(parser, index, operands[row]) && accepts(parser, T_PHRASE))
            return read_refused_operand(parser, value);
    return take(parser, T_REFUSED);
}

/* ---- Tokens ---- */

/* Returns 0 for tokens that the grammar does not see. */
static int feed_symbol(Parser *parser, int symbol, GRAMMAR_STYPE *value)
{
    ParseRun *run = parser->run;
    uint32_t first = run->next;
    int next = symbol_at(parser, first + 1);
    bool is_cplusplus = parser->rules->is_cplusplus;
    switch (symbol) {
    case T_NAME:
        return feed_identifier(parser, value);
    case T_TYPENAME:
    case T_STRUCT:
        if (introduces_parameter(parser))
            return take(parser, T_TYPENAME);
        if (run->previous == T_ENUM) /* enum class */
            return take(parser, 0);
        return starts_name(parser, first) ? feed_name(parser, value) : take(parser, symbol);
    case T_SCOPE:
    case T_TYPEOF:
    case T_OPERATOR:
        if (symbol == T_SCOPE && (next == T_NEW || next == T_DELETE))
            return take(parser, 0);
        if (symbol == T_OPERATOR && next == T_STRING)
            return take(parser, T_STRAY);
        return starts_name(parser, first) ? feed_name(parser, value) : take(parser, symbol);
    case '~':
        return is_cplusplus && starts_name(parser, first + 1) && !accepts(parser, '~')
                   ? feed_name(parser, value)
                   : take(parser, symbol);
    case T_TYPE_WORD:
        run->next++;
        return feed_type(parser, first, NULL, value);
    case T_NUMBER:
        return take(parser, is_cplusplus && strchr(parser->tokens[first].text, '_') ? T_STRAY : symbol);
    case T_NOISE:
        run->is_for_host |= word_at(parser, first);
        return take(parser, 0);
    case T_STRING: /* extern "C" */
        return take(parser, run->previous == T_MODIFIER && is_cplusplus ? 0 : symbol);
    case T_MODIFIER:
        return take(parser,
                    run->previous == T_IF && word_at(parser, first) != WORD_CONSTEXPR ? T_STRAY : symbol);
    case T_SIZEOF:
        return is_cplusplus && read_pack_size(parser, value) ? T_PHRASE : take(parser, symbol);
    case T_NAMED_CAST:
        run->next++;
        return (value->T_NAMED_CAST = read_cast_type(parser)) ? symbol : T_STRAY;
    case T_TEMPLATE:
        return feed_template(parser, value);
    case T_SHIFT_LEFT:
        return is_cplusplus && next == '<' ? feed_launch(parser) : take(parser, symbol);
    case T_NEW:
    case T_DELETE:
    case T_NOEXCEPT:
    case T_REFUSED:
        return feed_refusal(parser, symbol, value);
    case T_ELLIPSIS:
        return feed_ellipsis(parser, value);
    case '(':
        return take(parser, parenthesis_role(parser));
    case '[':
        return feed_bracket(parser, value);
    case '{':
        return feed_brace(parser);
    case ':':
        return feed_colon(parser, value);
    default:
        return take(parser, symbol);
    }
}

static int feed_token(Parser *parser, GRAMMAR_STYPE *value)
{
    ParseRun *run = parser->run;
    const Lexeme *lexeme = &parser->lexemes[run->next];
    if (lexeme->problem) {
        value->T_BROKEN = lexeme->problem;
        run->next = lexeme->problem->skipped.end;
        return T_BROKEN;
    }
    if (lexeme->symbol == T_PRAGMA)
        return read_pragma(parser, value);
    if (starts_attribute(parser, run->next))
        return read_attributes(parser, value);
    if (symbol_at(parser, run->next + 1) == T_ELLIPSIS && parser->rules->is_cplusplus &&
        read_fold(parser, value))
        return T_FOLD;
    return feed_symbol(parser, lexeme->symbol, value);
}

static bool precedes_else(const Parser *parser)
{
    uint32_t index = parser->run->next;
    while (symbol_at(parser, index) == T_PRAGMA)
        index = skip_token(parser, index);
    return symbol_at(parser, index) == T_ELSE;
}

/* Returns a symbol that the preceding tokens have made due, or 0. */
static int feed_due_symbol(Parser *parser, GRAMMAR_STYPE *value)
{
    ParseRun *run = parser->run;
    if (run->special) {
        value->T_NAME = run->special;
        run->special = NULL;
        return T_NAME;
    }
    if (run->owes_angle) {
        run->owes_angle = false;
        return '>';
    }
    bool ends_head = (run->previous == ')' && declaring_names(parser)->kind == NAMES_OF_PARAMETERS) ||
                     (run->previous == T_LAMBDA && symbol_at(parser, run->next) != '(');
    if (ends_head && accepts(parser, T_TAIL))
        return read_function_tail(parser, value);
    if ((run->previous == ';' || run->previous == '}') && !precedes_else(parser) &&
        accepts(parser, T_NO_ELSE))
        return T_NO_ELSE;
    return 0;
}

static int next_symbol(Parser *parser, GRAMMAR_STYPE *value, TokenInterval *range)
{
    ParseRun *run = parser->run;
    if (!run->special)
        range->first = run->next - run->owes_angle;
    int symbol = feed_due_symbol(parser, value);
    while (!symbol) {
        *range = (TokenInterval){run->next, run->next};
        if (parser->lexemes[run->next].follows_semicolon && run->last_insertion != run->next) {
            run->last_insertion = run->next;
            return ';';
        }
        if (run->next >= run->range.end)
            return T_END;
        symbol = feed_token(parser, value);
    }
    range->end = run->next;
    return symbol;
}

static void remember_symbol(ParseRun *run, int symbol)
{
    if (symbol == T_TAIL || symbol == T_NO_ELSE)
        return;
    if (symbol == ';' || symbol == '{' || symbol == T_BODY || symbol == T_BROKEN)
        run->is_for_host = false;
    run->earlier = run->previous;
    run->previous = symbol;
}

static void release_state(void *state)
{
    grammar_pstate_delete(state);
}

static grammar_pstate *state_for_run(Parser *parser, const ParseRun *run)
{
    if (parser->run_depth > LIMIT_CALL_DEPTH)
        nesting_too_deep(parser, range_span(parser, run->range));
    if (parser->run_depth == parser->states.count) {
        grammar_pstate *state = grammar_pstate_new();
        if (!state)
            context_out_of_memory(parser->context);
        context_defer(parser->context, release_state, state);
        LIST_PUSH(parser->context, &parser->states, state);
    }
    return parser->states.items[parser->run_depth];
}

/* After a failure the scopes are left as they were at the error, for recover.c to look into. */
bool run_grammar(Parser *parser, int start, ParseRun *run)
{
    grammar_pstate *state = state_for_run(parser, run);
    ParseRun *outer = parser->run;
    parser->run = run;
    parser->run_depth++;
    run->start = start;
    run->next = run->item = run->last_insertion = run->range.first;

    GRAMMAR_STYPE value = {0};
    TokenInterval range = {run->next, run->next};
    int symbol = start, status;
    while ((status = grammar_push_parse(state, symbol, &value, &range, parser)) == YYPUSH_MORE) {
        remember_symbol(run, symbol);
        symbol = next_symbol(parser, &value, &range);
    }
    parser->run_depth--;
    parser->run = outer;
    return status == 0;
}

Syntax *parse_range(Parser *parser, int start, TokenInterval range)
{
    NameScope *scope = parser->scope;
    ParseRun run = {.range = range};
    Syntax *result =
        run_grammar(parser, start, &run) ? run.result : make_broken(parser, describe_error(parser, &run));
    parser->scope = scope;
    return result;
}

SyntaxList parse_list(Parser *parser, TokenInterval range)
{
    SyntaxList list = {0};
    while (range.first < range.end) {
        uint32_t comma = find_comma(parser, range);
        bool expands = comma > range.first + 1 && symbol_at(parser, comma - 1) == T_ELLIPSIS;
        Syntax *item = parse_range(parser, T_START_ARGUMENT, (TokenInterval){range.first, comma - expands});
        if (expands)
            item = make_node(parser, SYNTAX_EXPANSION, (TokenInterval){range.first, comma}, item, NULL);
        LIST_PUSH(parser->context, &list, item);
        range.first = comma + 1;
    }
    return list;
}
