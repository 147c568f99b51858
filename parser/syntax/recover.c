/* Syntax errors: what to say, and how to go on.
 *
 * The grammar has no error rules. After an error the tokens are repaired, and the declaration is parsed again
 * from its start. In order of preference: a name becomes a type, a missing semicolon is supplied, or the
 * innermost statement or member becomes one BROKEN token. */
#include "parser/syntax/recover.h"
#include "parser/syntax/attributes.h"
#include "parser/syntax/feed.h"
#include "parser/syntax/grammar_actions.h"
#include "parser/syntax/keywords.h"
#include "parser/syntax/name_kinds.h"
#include "parser/syntax/paths.h"
#include "parser/syntax/split.h"

/* The total number of tokens that may be parsed again after repairs. Beyond it, a declaration with an error
 * is skipped. */
enum { REREAD_BUDGET = 1 << 20 };

static bool expects(const ParseRun *run, int symbol)
{
    for (size_t index = 0; index < run->expected_count; index++)
        if (run->expected[index] == symbol)
            return true;
    return false;
}

static bool is_undeclared(Parser *parser, uint32_t index)
{
    int before = index ? symbol_at(parser, index - 1) : ';';
    return symbol_at(parser, index) == T_NAME && before != '.' && before != T_ARROW &&
           !(find_meaning(parser, parser->tokens[index].text, NAME_KINDS).class & NAME_KINDS);
}

static Problem unsupported(const Parser *parser, uint32_t index, const char *message)
{
    return (Problem){.kind = DIAGNOSTIC_UNSUPPORTED, .span = parser->tokens[index].span, .message = message};
}

/* These are plain names in C++17, so they count only where a statement that holds one does not parse. */
static const char *refuse_name(Parser *parser, uint32_t index)
{
    static const char *const later_words[][2] = {
        {"concept", "concepts are not supported"},     {"requires", "concepts are not supported"},
        {"co_await", "coroutines are not supported"},  {"co_yield", "coroutines are not supported"},
        {"co_return", "coroutines are not supported"}, {"consteval", "'consteval' is not supported"},
        {"constinit", "'constinit' is not supported"}, {"export", "modules are not supported"}};
    static const char *const builtin_prefixes[] = {"__builtin_", "__is_", "__has_"};
    Name name = parser->tokens[index].text;
    int next = symbol_at(parser, index + 1);
    if (!strcmp(name, "asm") && (next == '(' || next == T_QUALIFIER))
        return ASSEMBLY_REFUSAL;
    if (!strcmp(name, "va_arg") && next == '(')
        return "'va_arg' is not supported";
    for (size_t row = 0; parser->rules->is_cplusplus && row < COUNT_OF(later_words); row++)
        if (!strcmp(name, later_words[row][0]))
            return later_words[row][1];
    for (size_t row = 0; next == '(' && row < COUNT_OF(builtin_prefixes); row++)
        if (!strncmp(name, builtin_prefixes[row], strlen(builtin_prefixes[row])) &&
            !library_has_function(parser->library, name))
            return context_format(parser->context, "'%s' is not supported", name);
    return library_refusal(parser->library, name);
}

static const char *missing_in_cplusplus(const Parser *parser, const ParseRun *run)
{
    const Token *token = &parser->tokens[run->unexpected.first];
    int symbol = symbol_at(parser, run->unexpected.first),
        next = symbol_at(parser, run->unexpected.first + 1);
    bool follows_literal = run->previous == T_STRING || run->previous == T_CHARACTER;
    if ((symbol == T_NUMBER && strchr(token->text, '_')) || (symbol == T_OPERATOR && next == T_STRING) ||
        (run->unexpected.first > 1 && symbol_at(parser, run->unexpected.first - 2) == T_OPERATOR &&
         symbol_at(parser, run->unexpected.first - 1) == T_STRING) ||
        (symbol == T_NAME && follows_literal && !token->follows_space))
        return "user-defined literals are not supported";
    if ((symbol == '*' && (run->previous == '.' || run->previous == T_ARROW)) ||
        (symbol == T_ELLIPSIS && (next == '.' || next == T_ARROW)))
        return "the operators '.*' and '->*' are not supported";
    if (symbol == '>' && !token->follows_space && spells(parser, run->unexpected.first - 1, "<="))
        return "the operator '<=>' is not supported";
    if (symbol == '<' && run->previous == T_LAMBDA)
        return "a lambda's template parameters are not supported; use 'auto' parameters";
    if (symbol == T_ENUM && run->previous == T_USING)
        return "'using enum' is not supported";
    if (symbol == '(' && run->previous == T_MODIFIER && spells(parser, run->unexpected.first - 1, "explicit"))
        return "a condition after 'explicit' is not supported";
    return NULL;
}

/* The C++ and the extensions that the grammar lacks, recognised by the token at which it fails. */
static const char *missing_feature(Parser *parser, const ParseRun *run)
{
    uint32_t at = run->unexpected.first;
    int symbol = symbol_at(parser, at);
    if (symbol == ':' && run->previous == '?')
        return "GNU's '?:' is not supported; repeat the condition before the ':'";
    if (symbol == T_ELLIPSIS && symbol_at(parser, run->item) == T_CASE)
        return "a range of cases is not supported; list them";
    if (symbol == T_ELLIPSIS && expects(run, ']'))
        return "a range of designators is not supported; list them";
    if (symbol == ':' && run->previous == T_NAME && (run->earlier == '{' || run->earlier == ',') &&
        expects(run, '}'))
        return "GNU's 'member: value' is not supported; write '.member = value'";
    if ((symbol == '*' && run->previous == T_GOTO) ||
        (symbol == T_AND && run->expects_expression && symbol_at(parser, at + 1) == T_NAME &&
         (run->previous == '{' || is_undeclared(parser, at + 1))))
        return "computed 'goto' and the addresses of labels are not supported";
    if (symbol == '{' && run->previous == ')' && run->declares_function && expects(run, ';') &&
        !is_undeclared(parser, run->item) && parser->scope->kind == NAMES_OF_BLOCK &&
        parser->lexemes[run->range.end - 1].partner < run->item)
        return "a function inside a function is not supported";
    if (starts_attribute(parser, at))
        return "this attribute is not supported in this place";
    return parser->rules->is_cplusplus ? missing_in_cplusplus(parser, run) : NULL;
}

static bool find_refusal(Parser *parser, const ParseRun *run, Problem *problem)
{
    uint32_t at = run->unexpected.first;
    for (uint32_t index = run->item; index <= at && index < run->range.end; index++) {
        const char *message = NULL;
        if (index == at && parser->lexemes[index].keyword)
            message = parser->lexemes[index].keyword->refusal;
        else if (is_undeclared(parser, index))
            message = refuse_name(parser, index);
        else if (symbol_at(parser, index) == '(' && starts_old_definition(parser, index) &&
                 declaring_names(parser)->kind != NAMES_OF_BLOCK)
            message = "old-style (K&R) definitions are not supported; give each parameter its type";
        if (message) {
            *problem = unsupported(parser, index, message);
            return true;
        }
    }
    const char *feature = missing_feature(parser, run);
    if (feature)
        *problem = unsupported(parser, at, feature);
    return feature;
}

/* A statement or declaration that starts with an unknown name was perhaps meant to start with a keyword. */
static bool find_misspelling(Parser *parser, const ParseRun *run, Problem *problem)
{
    const Token *token = &parser->tokens[run->item];
    if (run->item >= run->range.end || !is_undeclared(parser, run->item) ||
        library_has_function(parser->library, token->text))
        return false;
    const char *meant = closest_keyword(parser, token->text);
    int next = symbol_at(parser, run->item + 1);
    if (is_cplusplus_keyword(token->text) && (next == T_NAME || next == '<')) {
        *problem = unsupported(parser, run->item,
                               context_format(parser->context,
                                              "'%s' is C++, which kcc reads only in CUDA files (-x cuda)",
                                              token->text));
        return true;
    }
    if (!meant ||
        (run->unexpected.first > run->item + 1 &&
         run->unexpected.first != skip_token(parser, run->item + 1)) ||
        next == '[')
        return false;
    *problem = (Problem){.kind = DIAGNOSTIC_SYNTAX, .span = token->span, .fix = meant};
    problem->message =
        context_format(parser->context, "unknown word '%s'; did you mean '%s'?", token->text, meant);
    return true;
}

/* The innermost bracket that is still open at the error. */
static bool find_opener(const Parser *parser, const ParseRun *run, int bracket, uint32_t *opener)
{
    for (uint32_t index = run->unexpected.first; index-- > run->range.first;) {
        *opener = index;
        if (symbol_at(parser, index) == bracket)
            return true;
        if (parser->lexemes[index].partner < index)
            index = parser->lexemes[index].partner;
    }
    return false;
}

static bool lacks_semicolon(const Parser *parser, const ParseRun *run)
{
    uint32_t at = run->unexpected.first;
    if (!expects(run, ';') || run->expects_expression || at == run->range.first)
        return false;
    return at >= run->range.end || symbol_at(parser, at) == '}' ||
           (parser->tokens[at].starts_line && symbol_at(parser, at) != '{');
}

static Problem missing_symbol(Parser *parser, const ParseRun *run, int symbol)
{
    uint32_t at = run->unexpected.first, opener = 0;
    const char *text = symbol == T_WHILE       ? "while"
                       : symbol == T_TAG_BRACE ? "{"
                                               : context_format(parser->context, "%c", symbol);
    Problem problem = {.kind = DIAGNOSTIC_SYNTAX,
                       .message = context_format(parser->context, "expected '%s'", text)};
    problem.span = span_end(span_site(parser->context, parser->tokens[at ? at - 1 : 0].span));
    if (at < run->range.end && !parser->tokens[at].starts_line)
        problem.message =
            context_format(parser->context, "%s before '%s'", problem.message, parser->tokens[at].text);
    bool closes = symbol == ')' || symbol == ']' || symbol == '}';
    if (closes || symbol == ';')
        problem.fix = text;
    int bracket = symbol == ')' ? '(' : symbol == ']' ? '[' : '{';
    if (closes && find_opener(parser, run, bracket, &opener))
        problem.note = (Note){parser->tokens[opener].span,
                              context_format(parser->context, "to match this '%c'", bracket)};
    return problem;
}

/* A kernel cannot start inside a block, so the block before it was never closed. */
static bool runs_into_function(const Parser *parser, const ParseRun *run)
{
    return symbol_at(parser, run->unexpected.first) == '{' && run->previous == ')' &&
           parser->scope->kind == NAMES_OF_BLOCK && expects(run, ';') && run->item > run->range.first &&
           run->range.end == parser->token_count && symbol_at(parser, run->item) != T_NAME;
}

static Problem explain(Parser *parser, const ParseRun *run)
{
    uint32_t at = run->unexpected.first;
    bool at_end = at >= run->range.end;
    const Token *token = &parser->tokens[at_end && at ? at - 1 : at];
    int symbol = at_end ? T_END : symbol_at(parser, at);
    Problem problem = {.kind = DIAGNOSTIC_SYNTAX, .span = token->span};
    if (!at_end && token->kind == TOKEN_OTHER)
        problem.stray = token;
    if (problem.stray || find_refusal(parser, run, &problem) || find_misspelling(parser, run, &problem))
        return problem;
    if (at_end && expects(run, '}'))
        return missing_symbol(parser, run, '}');
    if (lacks_semicolon(parser, run) && !expects(run, ')'))
        return missing_symbol(parser, run, ';');

    const char *wanted = NULL;
    if (runs_into_function(parser, run)) {
        ParseRun before = *run;
        before.unexpected.first = run->item;
        return missing_symbol(parser, &before, '}');
    }
    if (symbol == T_ELSE || symbol == T_CASE || symbol == T_DEFAULT)
        wanted = run->expects_expression ? "a statement" : NULL;
    else if (run->expects_expression)
        wanted = run->previous == ';' || run->previous == '{' || run->previous == '}' ? "a statement"
                                                                                      : "an expression";
    else if (run->expects_type)
        wanted = at == run->item ? "a declaration" : "a type";
    else if (run->expects_name && !expects(run, ')'))
        wanted = "a name";
    if (!wanted && run->expected_count)
        return missing_symbol(parser, run, run->expected[0]);

    const char *found = at_end ? "the end" : context_format(parser->context, "'%s'", token->text);
    problem.message = wanted ? context_format(parser->context, "expected %s, found %s", wanted, found)
                             : context_format(parser->context, "unexpected %s", at_end ? "end" : found);
    if (!at_end && run->expects_name && !run->expects_expression && token->kind == TOKEN_IDENTIFIER &&
        parser->lexemes[at].keyword)
        problem.note.message = context_format(parser->context, "'%s' is a keyword", token->text);
    return problem;
}

Problem *make_problem(Parser *parser, DiagnosticKind kind, uint32_t at, TokenInterval skipped,
                      const char *message)
{
    Problem *problem = NEW(parser->context, Problem);
    *problem = (Problem){.kind = kind,
                         .span = parser->tokens[at].span,
                         .message = message,
                         .tokens = parser->tokens,
                         .skipped = skipped};
    return problem;
}

Problem *describe_error(Parser *parser, const ParseRun *run)
{
    Problem *problem = NEW(parser->context, Problem);
    *problem = explain(parser, run);
    problem->tokens = parser->tokens;
    problem->skipped = run->range;
    return problem;
}

/* An undeclared name where a declaration starts, before what can only be a declarator. */
static bool force_type(Parser *parser, const ParseRun *run)
{
    for (uint32_t index = run->item; index <= run->unexpected.first && index < run->range.end; index++) {
        int before = index > run->item ? symbol_at(parser, index - 1) : '(';
        if (!is_undeclared(parser, index) || parser->lexemes[index].is_forced_type ||
            (before != '(' && before != ',' && before != T_QUALIFIER && before != T_MODIFIER))
            continue;
        uint32_t next = index + 1;
        while (symbol_at(parser, next) == T_SCOPE && symbol_at(parser, next + 1) == T_NAME)
            next += 2;
        uint32_t closer =
            symbol_at(parser, next) == '<' ? find_closing_angle(parser, next, run->range.end) : 0;
        next = closer ? closer + 1 : next;
        int after = symbol_at(parser, next), later = symbol_at(parser, next + 1);
        bool is_pointer = (after == '*' || after == '&') && (later == ')' || later == T_QUALIFIER || closer ||
                                                             parser->scope->kind != NAMES_OF_BLOCK ||
                                                             before == T_QUALIFIER || index == run->item);
        if (is_pointer || (closer && after == T_NAME) ||
            (after == T_QUALIFIER && !library_refusal(parser->library, parser->tokens[index].text))) {
            parser->lexemes[index].is_forced_type = true;
            return true;
        }
    }
    return false;
}

/* The end of the statement that starts at `run->item` and holds the error. */
static uint32_t end_of_item(const Parser *parser, const ParseRun *run)
{
    uint32_t index = run->item;
    while (index < run->range.end &&
           (symbol_at(parser, index) != '}' || parser->lexemes[index].partner == index)) {
        int symbol = symbol_at(parser, index);
        /* In host code the block after a broken header is kept, for the launches that it may hold. */
        if (symbol == '{' && parser->is_reading_host && index > run->unexpected.first)
            break;
        index = skip_token(parser, index);
        int next = symbol_at(parser, index);
        if (index <= run->unexpected.first || next == T_ELSE)
            continue;
        bool goes_on = next == ';' || next == ',' || next == T_WHILE || next == ')' || next == '.' ||
                       (next == '[' && !parser->tokens[index].starts_line) ||
                       (next == '{' && declaring_names(parser)->kind != NAMES_OF_BLOCK);
        if (symbol == ';' || (symbol == '{' && !goes_on))
            break;
    }
    return index;
}

/* Repairs the tokens so that another run gets further. If the whole range must be skipped, returns false with
 * the reason in `lost`. */
static bool repair_error(Parser *parser, const ParseRun *run, Problem **lost)
{
    if (force_type(parser, run))
        return true;
    Problem *problem = *lost = describe_error(parser, run);
    Lexeme *unexpected = &parser->lexemes[run->unexpected.first];
    if (problem->fix && problem->fix[0] == ';' && lacks_semicolon(parser, run) &&
        !unexpected->follows_semicolon && !parser->rules->is_cplusplus) {
        unexpected->follows_semicolon = true;
        LIST_PUSH(parser->context, &parser->file->errors, problem);
        return true;
    }
    uint32_t end = end_of_item(parser, run);
    if (run->item == run->range.first || end <= run->item || end >= run->range.end ||
        parser->lexemes[run->item].problem)
        return false;
    problem->skipped = (TokenInterval){run->item, end};
    parser->lexemes[run->item].problem = problem;
    if (problem->kind == DIAGNOSTIC_SYNTAX && !parser->rules->is_cplusplus)
        LIST_PUSH(parser->context, &parser->file->errors, problem);
    return true;
}

Syntax *parse_with_repairs(Parser *parser, int start, TokenInterval range)
{
    NameScope *scope = parser->scope;
    for (;;) {
        ParseRun run = {.range = range};
        if (run_grammar(parser, start, &run))
            return run.result;
        parser->tokens_read_again += run.next - range.first;
        Problem *problem = NULL;
        bool is_mended = parser->tokens_read_again < REREAD_BUDGET && repair_error(parser, &run, &problem);
        if (!is_mended && !problem)
            problem = describe_error(parser, &run);
        parser->scope = scope;
        if (!is_mended)
            return make_broken(parser, problem);
    }
}

Declaration *broken_declaration(Parser *parser, const Problem *problem)
{
    Declaration *declaration = make_declaration(parser, DECLARATION_BROKEN, problem->skipped, NULL, NULL);
    declaration->problem = problem;
    guess_declaration(parser, problem->skipped, declaration);
    return declaration;
}
