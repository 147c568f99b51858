/* Phrases that are read ahead and reach the grammar as one token, because an LALR grammar could not tell
 * where they end. The types and expressions inside them get runs of their own. */
#include "parser/syntax/phrases.h"
#include "parser/syntax/ambiguity.h"
#include "parser/syntax/attributes.h"
#include "parser/syntax/feed.h"
#include "parser/syntax/grammar_actions.h"
#include "parser/syntax/keywords.h"
#include "parser/syntax/name_kinds.h"
#include "parser/syntax/paths.h"
#include "parser/syntax/recover.h"

static Syntax *refuse(Parser *parser, DiagnosticKind kind, TokenInterval range, const char *message)
{
    return make_broken(parser, make_problem(parser, kind, range.first, range, message));
}

static int give_phrase(Parser *parser, GRAMMAR_STYPE *value, Syntax *phrase, uint32_t end)
{
    parser->run->next = end;
    value->T_PHRASE = phrase;
    return T_PHRASE;
}

/* ---- Declarations ---- */

/* Of the modifiers, these two can follow a lambda's parameters. */
static bool is_lambda_word(const Parser *parser, uint32_t index)
{
    unsigned word = word_at(parser, index);
    return symbol_at(parser, index) == T_MODIFIER && (word == WORD_MUTABLE || word == WORD_CONSTEXPR);
}

static void read_function_words(Parser *parser, Declarator *piece)
{
    ParseRun *run = parser->run;
    Derivation *function = piece->derivations.items;
    while (run->next < run->range.end) {
        uint32_t index = run->next;
        uint32_t after = is_lambda_word(parser, index) ? index + 1 : skip_function_word(parser, index);
        int symbol = symbol_at(parser, index);
        GRAMMAR_STYPE value;
        if (!after)
            return;
        if (!starts_attribute(parser, index))
            run->next = after;
        else if (read_attributes(parser, &value) == T_ATTRIBUTES)
            append_attributes(parser, &piece->attributes, value.T_ATTRIBUTES);
        if (symbol == T_QUALIFIER || symbol == T_MODIFIER)
            function->words |= word_at(parser, index);
        function->has_exception_specification |= symbol == T_NOEXCEPT;
        if (symbol == '&' || symbol == T_AND)
            function->reference = symbol == '&' ? REFERENCE_LVALUE : REFERENCE_RVALUE;
    }
}

int read_function_tail(Parser *parser, GRAMMAR_STYPE *value)
{
    ParseRun *run = parser->run;
    Declarator *piece =
        make_piece(parser, (TokenInterval){run->next - 1, run->next}, (Derivation){.kind = DERIVE_FUNCTION});
    read_function_words(parser, piece);
    uint32_t first = run->next + 1;
    bool has_result = parser->rules->is_cplusplus && symbol_at(parser, run->next) == T_ARROW;
    uint32_t end = has_result ? skip_type(parser, first, run->range.end, USE_TYPE) : 0;
    if (end) {
        piece->derivations.items[0].trailing_result =
            parse_range(parser, T_START_TYPE, (TokenInterval){first, end});
        run->next = end;
        read_function_words(parser, piece);
    }
    value->T_TAIL = piece;
    return T_TAIL;
}

static bool follows_auto(const Parser *parser, uint32_t index)
{
    while (index-- > parser->run->range.first) {
        int symbol = symbol_at(parser, index);
        if (symbol != '&' && symbol != T_AND && symbol != T_QUALIFIER && symbol != T_MODIFIER)
            return spells(parser, index, "auto");
    }
    return false;
}

int read_bindings(Parser *parser, GRAMMAR_STYPE *value)
{
    ParseRun *run = parser->run;
    TokenInterval range = {run->next, skip_token(parser, run->next)};
    if (!follows_auto(parser, range.first) || range.end < range.first + 3)
        return 0;
    Declarator *declarator = make_declarator(parser, NULL, range);
    for (uint32_t index = range.first + 1; index < range.end; index += 2) {
        if (symbol_at(parser, index) != T_NAME ||
            (index + 2 != range.end && symbol_at(parser, index + 1) != ','))
            return 0;
        const Path *name = make_path(parser, parser->tokens[index].text, index);
        declare_name(parser, name->name, (Meaning){.class = NAME_IS_VALUE | NAME_IS_DATA});
        LIST_PUSH(parser->context, &declarator->bindings, name);
    }
    declarator->path = declarator->bindings.items[0];
    run->next = range.end;
    run->declares_function = false;
    value->T_BINDINGS = declarator;
    return T_BINDINGS;
}

static void refuse_virtual_base(Parser *parser, Tag *holder, uint32_t index)
{
    TokenInterval word = {index, index + 1};
    const Problem *problem =
        make_problem(parser, DIAGNOSTIC_UNSUPPORTED, index, word, "virtual base classes are not supported");
    LIST_PUSH(parser->context, &holder->members, broken_declaration(parser, problem));
}

int read_bases(Parser *parser, GRAMMAR_STYPE *value)
{
    ParseRun *run = parser->run;
    Tag *holder = value->T_BASES = NEW(parser->context, Tag);
    do {
        BaseSpecifier base = {.access = ACCESS_UNSTATED};
        for (run->next = skip_attributes(parser, run->next + 1); !starts_name(parser, run->next);
             run->next++) {
            if (symbol_at(parser, run->next) == T_ACCESS)
                base.access = word_at(parser, run->next);
            else if (spells(parser, run->next, "virtual"))
                refuse_virtual_base(parser, holder, run->next);
            else
                return T_STRAY;
        }
        uint32_t first = run->next;
        const Path *path = read_path(parser, USE_TYPE);
        base.type = path->type
                        ? path->type
                        : make_named(parser, SYNTAX_NAME, (TokenInterval){first, run->next}, path, NULL);
        if (symbol_at(parser, run->next) == T_ELLIPSIS)
            base.type =
                make_node(parser, SYNTAX_EXPANSION, (TokenInterval){first, ++run->next}, base.type, NULL);
        LIST_PUSH(parser->context, &holder->bases, base);
    } while (symbol_at(parser, run->next) == ',');
    return T_BASES;
}

/* Reads an enum's underlying type. In `enum e : 3` the colon starts a bit-field's width instead. */
int read_enum_base(Parser *parser, GRAMMAR_STYPE *value)
{
    ParseRun *run = parser->run;
    uint32_t first = run->next + 1, end = skip_specifiers(parser, first, run->range.end, USE_TYPE);
    if (!end || (symbol_at(parser, end) != '{' && !skip_specifiers(parser, first, run->range.end, USE_ANY)))
        return 0;
    value->T_ENUM_BASE = parse_range(parser, T_START_TYPE, (TokenInterval){first, end});
    run->next = end;
    return T_ENUM_BASE;
}

/* ---- Expressions ---- */

static Syntax *read_capture_initializer(Parser *parser, TokenInterval range)
{
    if (symbol_at(parser, range.first) != '(') {
        bool is_copy = symbol_at(parser, range.first) == '=';
        Syntax *value =
            parse_range(parser, T_START_EXPRESSION, (TokenInterval){range.first + is_copy, range.end});
        value->is_true |= !is_copy;
        return value;
    }
    bool expands = symbol_at(parser, range.end - 2) == T_ELLIPSIS;
    Syntax *value =
        parse_range(parser, T_START_EXPRESSION, (TokenInterval){range.first + 1, range.end - 1 - expands});
    if (expands)
        value = make_node(parser, SYNTAX_EXPANSION, range, value, NULL);
    return add_item(parser, make_node(parser, SYNTAX_ARGUMENTS, range, NULL, NULL), value);
}

/* NULL if the range is no capture. */
static Syntax *read_capture(Parser *parser, TokenInterval range)
{
    int sign = symbol_at(parser, range.first);
    uint32_t name = range.first + (sign == '&' || sign == '*');
    int symbol = symbol_at(parser, name), next = name + 1 < range.end ? symbol_at(parser, name + 1) : T_END;
    if (symbol == T_THIS ? sign == '&' || next != T_END : symbol != T_NAME || sign == '*')
        return NULL;
    Syntax *initializer = NULL;
    if (next == '=' || ((next == '(' || next == '{') && skip_token(parser, name + 1) == range.end))
        initializer = read_capture_initializer(parser, (TokenInterval){name + 1, range.end});
    else if (next != T_END && (next != T_ELLIPSIS || name + 2 != range.end))
        return NULL;
    Syntax *capture = make_named(parser, SYNTAX_CAPTURE, range,
                                 make_path(parser, parser->tokens[name].text, name), initializer);
    capture->capture = sign == '&' || sign == T_THIS ? CAPTURE_BY_REFERENCE : CAPTURE_BY_COPY;
    return next == T_ELLIPSIS ? make_node(parser, SYNTAX_EXPANSION, range, capture, NULL) : capture;
}

/* Opens the lambda's scope, which the grammar closes. */
int read_captures(Parser *parser, GRAMMAR_STYPE *value)
{
    ParseRun *run = parser->run;
    uint32_t end = skip_token(parser, run->next);
    Syntax *lambda = make_node(parser, SYNTAX_LAMBDA, (TokenInterval){run->next, end}, NULL, NULL);
    TokenInterval rest = {run->next + 1, end - 1};
    for (run->next = end; rest.first < rest.end;) {
        TokenInterval part = {rest.first, find_comma(parser, rest)};
        int sign = part.end == part.first + 1 ? symbol_at(parser, part.first) : T_END;
        rest.first = part.end + 1;
        if (sign == '&' || sign == '=') {
            lambda->capture = sign == '&' ? CAPTURE_BY_REFERENCE : CAPTURE_BY_COPY;
            continue;
        }
        Syntax *capture = read_capture(parser, part);
        if (!capture)
            return T_STRAY;
        add_item(parser, lambda, capture);
    }
    open_names(parser, NAMES_OF_BLOCK);
    for (size_t index = 0; index < lambda->list.count; index++) {
        const Syntax *capture = lambda->list.items[index];
        if (capture->kind == SYNTAX_CAPTURE && capture->first)
            declare_name(parser, capture->path->name, (Meaning){.class = NAME_IS_VALUE | NAME_IS_DATA});
    }
    for (;; run->next++) { /* CUDA's `[] __device__ (int a)` */
        run->next = skip_attributes(parser, run->next);
        int symbol = symbol_at(parser, run->next);
        if (symbol != T_NOISE && (symbol != T_MODIFIER || is_lambda_word(parser, run->next)))
            break;
    }
    value->T_LAMBDA = lambda;
    return T_LAMBDA;
}

/* Where the expression that the next token starts must end. */
static uint32_t end_of_expression(Parser *parser)
{
    const ParseRun *run = parser->run;
    uint32_t end = run->next + 1;
    for (int questions = 0; end < run->range.end; end = skip_operand(parser, end, run->range.end)) {
        int symbol = symbol_at(parser, end);
        questions += (symbol == '?') - (symbol == ':');
        if (questions < 0 || symbol == ',' || symbol == ';' || symbol == ')' || symbol == ']' ||
            symbol == '}')
            break;
    }
    return end;
}

/* The refused operand extends over the rest of the expression, which will never be checked. */
int read_refused_operand(Parser *parser, GRAMMAR_STYPE *value)
{
    const uint32_t first = parser->run->next, end = end_of_expression(parser);
    const char *message = parser->lexemes[first].keyword->refusal;
    return give_phrase(parser, value,
                       refuse(parser, DIAGNOSTIC_UNSUPPORTED, (TokenInterval){first, end}, message), end);
}

/* The expression up to `end` is a call of a function of <new>. `type` may be NULL. */
static int give_heap_call(Parser *parser, GRAMMAR_STYPE *value, const char *name, Syntax *type,
                          TokenInterval argument, uint32_t end)
{
    const TokenInterval range = {parser->run->next, end};
    Path *path = make_path(parser, name_intern(parser->context, name), range.first);
    path->is_absolute = true;
    path->has_arguments = type;
    if (type)
        LIST_PUSH(parser->context, &path->arguments, type);
    Syntax *call =
        make_node(parser, SYNTAX_CALL, range, make_named(parser, SYNTAX_NAME, range, path, NULL), NULL);
    return give_phrase(parser, value,
                       add_item(parser, call, parse_range(parser, T_START_EXPRESSION, argument)), end);
}

int read_delete(Parser *parser, GRAMMAR_STYPE *value)
{
    const uint32_t first = parser->run->next, end = end_of_expression(parser);
    const bool is_array = symbol_at(parser, first + 1) == '[' && symbol_at(parser, first + 2) == ']';
    const TokenInterval operand = {first + (is_array ? 3 : 1), end};
    if (operand.first >= operand.end)
        return read_refused_operand(parser, value);
    return give_heap_call(parser, value, is_array ? "__delete_array" : "__delete_object", NULL, operand, end);
}

static int read_array_new(Parser *parser, GRAMMAR_STYPE *value, TokenInterval type)
{
    const uint32_t after = skip_token(parser, type.end);
    const int next = symbol_at(parser, after);
    const bool has_initializer = next == '(' || next == '{';
    const uint32_t end = has_initializer ? skip_token(parser, after) : after;
    if (next != '[' && end <= after + 2 && type.end + 2 < after)
        return give_heap_call(parser, value, has_initializer ? "__new_value_array" : "__new_default_array",
                              parse_range(parser, T_START_TYPE, type),
                              (TokenInterval){type.end + 1, after - 1}, end);
    const TokenInterval whole = {parser->run->next, end_of_expression(parser)};
    return give_phrase(parser, value,
                       refuse(parser, DIAGNOSTIC_UNSUPPORTED, whole,
                              "'new' of an array is supported only with one size, and no list of values"),
                       whole.end);
}

static int read_allocating_new(Parser *parser, GRAMMAR_STYPE *value)
{
    ParseRun *run = parser->run;
    const uint32_t specifiers = skip_specifiers(parser, run->next + 1, run->range.end, USE_TYPE);
    if (!specifiers)
        return read_refused_operand(parser, value);
    const TokenInterval type = {run->next + 1, skip_pointers(parser, specifiers, run->range.end)};
    if (symbol_at(parser, type.end) == '[')
        return read_array_new(parser, value, type);
    value->T_NEW = make_node(parser, SYNTAX_NEW, (TokenInterval){run->next, type.end},
                             parse_range(parser, T_START_TYPE, type), NULL);
    run->next = type.end;
    return T_NEW;
}

int read_new(Parser *parser, GRAMMAR_STYPE *value)
{
    ParseRun *run = parser->run;
    if (symbol_at(parser, run->next + 1) != '(' && library_has_heap(parser->library))
        return read_allocating_new(parser, value);
    uint32_t first = run->next, after = skip_token(parser, first + 1);
    TokenInterval place = {first + 2, after - 1}, type = {after, 0};
    if (symbol_at(parser, first + 1) != '(' || place.first >= place.end ||
        skip_type(parser, place.first, place.end, USE_ANY) == place.end)
        return read_refused_operand(parser, value);
    uint32_t end = skip_token(parser, after);
    if (symbol_at(parser, after) == '(')
        type = (TokenInterval){after + 1, end - 1};
    else if ((end = skip_specifiers(parser, after, run->range.end, USE_TYPE)))
        type.end = end = skip_pointers(parser, end, run->range.end);
    if (type.first >= type.end || find_comma(parser, place) != place.end || symbol_at(parser, end) == '[') {
        read_refused_operand(parser, value);
        value->T_PHRASE = refuse(parser, DIAGNOSTIC_UNSUPPORTED, (TokenInterval){first, run->next},
                                 "placement 'new' is supported only for one object at one address");
        return T_PHRASE;
    }
    Syntax *address = parse_range(parser, T_START_EXPRESSION, place);
    Syntax *node = make_node(parser, SYNTAX_NEW, (TokenInterval){first, end},
                             parse_range(parser, T_START_TYPE, type), NULL);
    value->T_NEW = set_later_parts(parser, node, address, NULL);
    run->next = end;
    return T_NEW;
}

int read_pack_size(Parser *parser, GRAMMAR_STYPE *value)
{
    uint32_t first = parser->run->next, name = first + 3;
    if (symbol_at(parser, first + 1) != T_ELLIPSIS || symbol_at(parser, first + 2) != '(' ||
        symbol_at(parser, name) != T_NAME || symbol_at(parser, name + 1) != ')')
        return 0;
    const Path *path = make_path(parser, parser->tokens[name].text, name);
    return give_phrase(parser, value,
                       make_named(parser, SYNTAX_PACK_SIZE, (TokenInterval){first, name + 2}, path, NULL),
                       name + 2);
}

/* SYNTAX_BROKEN for a token that no fold can have. */
static SyntaxKind fold_kind(int symbol)
{
    static const int binary[] = {'+', '-', '*',   '/',  '%',     '^',        '&',          '|',
                                 '<', '>', T_AND, T_OR, T_ORDER, T_EQUALITY, T_SHIFT_LEFT, T_SHIFT_RIGHT};
    for (size_t index = 0; index < COUNT_OF(binary); index++)
        if (symbol == binary[index])
            return SYNTAX_BINARY;
    return symbol == '='        ? SYNTAX_ASSIGN
           : symbol == T_UPDATE ? SYNTAX_UPDATE
           : symbol == ','      ? SYNTAX_COMMA
                                : SYNTAX_BROKEN;
}

int read_fold(Parser *parser, GRAMMAR_STYPE *value)
{
    ParseRun *run = parser->run;
    bool is_left = symbol_at(parser, run->next) == T_ELLIPSIS;
    TokenInterval sign = {run->next + is_left, run->next + is_left + 1};
    SyntaxKind kind = fold_kind(symbol_at(parser, sign.first));
    if (kind == SYNTAX_BROKEN || is_left != (run->previous == '(') || !accepts(parser, T_FOLD))
        return 0;
    uint32_t end = run->next + 2;
    if (!is_left && symbol_at(parser, end) != ')') {
        if (symbol_at(parser, end) != symbol_at(parser, sign.first) ||
            word_at(parser, end) != word_at(parser, sign.first))
            return 0;
        end++;
    }
    value->T_FOLD = make_operator(parser, kind, sign, sign, NULL, NULL);
    run->next = end;
    return T_FOLD;
}

Syntax *make_trait(Parser *parser, uint32_t name)
{
    uint32_t end = skip_token(parser, name + 1);
    Syntax *trait = make_node(parser, SYNTAX_TRAIT, (TokenInterval){name, end}, NULL, NULL);
    for (TokenInterval rest = {name + 2, end - 1}; rest.first < rest.end;) {
        TokenInterval part = {rest.first, find_comma(parser, rest)};
        bool expands = part.end > part.first + 1 && symbol_at(parser, part.end - 1) == T_ELLIPSIS;
        Syntax *type = parse_range(parser, T_START_TYPE, (TokenInterval){part.first, part.end - expands});
        add_item(parser, trait, expands ? make_node(parser, SYNTAX_EXPANSION, part, type, NULL) : type);
        rest.first = part.end + 1;
    }
    return trait;
}

int read_trait(Parser *parser, GRAMMAR_STYPE *value)
{
    static const char *const traits[] = {"__is_class",
                                         "__is_union",
                                         "__is_enum",
                                         "__is_empty",
                                         "__is_aggregate",
                                         "__is_base_of",
                                         "__is_same",
                                         "__is_trivial",
                                         "__is_trivially_copyable",
                                         "__is_standard_layout",
                                         "__is_constructible",
                                         "__is_assignable",
                                         "__is_trivially_constructible",
                                         "__is_trivially_assignable",
                                         "__has_trivial_destructor"};
    uint32_t first = parser->run->next, end = skip_token(parser, first + 1);
    Name name = parser->tokens[first].text;
    if (name[0] != '_' || symbol_at(parser, first + 1) != '(' || end == first + 2)
        return 0;
    for (size_t index = 0; index < COUNT_OF(traits); index++)
        if (!strcmp(name, traits[index]) && !(find_meaning(parser, name, NAME_KINDS).class & NAME_KINDS))
            return give_phrase(parser, value, make_trait(parser, first), end);
    return 0;
}
