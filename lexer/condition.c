/* The expression of an #if (C99 6.10.1), by precedence climbing over its expanded tokens.
 *
 * Every value has 64 bits and is signed or unsigned. An operand that is not evaluated is still parsed, but
 * may divide by zero. After the first error the rest of the line is dropped.
 */
#include "lexer/preprocessor.h"
#include "support/limits.h"

typedef struct {
    uint64_t bits;
    bool is_unsigned;
} ConditionValue;

typedef struct {
    Context *context;
    TokenRange rest;
    Span last; /* The span of the latest token. */
    bool is_cplusplus, has_failed;
    unsigned depth;
} Condition;

/* Each operator is identified by one character, which for most is its spelling. */
typedef struct {
    const char *spelling;
    char letter;
    int precedence;
} Operator;

enum { CHOICE_PRECEDENCE = 1, UNARY_PRECEDENCE = 12 };

static const Operator operators[] = {
    {",", ',', 0},  {"?", '?', CHOICE_PRECEDENCE},
    {"||", 'o', 2}, {"&&", 'a', 3},
    {"|", '|', 4},  {"^", '^', 5},
    {"&", '&', 6},  {"==", '=', 7},
    {"!=", '!', 7}, {"<", '<', 8},
    {">", '>', 8},  {"<=", 'l', 8},
    {">=", 'g', 8}, {"<<", 'L', 9},
    {">>", 'R', 9}, {"+", '+', 10},
    {"-", '-', 10}, {"*", '*', 11},
    {"/", '/', 11}, {"%", '%', 11},
};

static ConditionValue read_expression(Condition *condition, int precedence, bool is_live);

static ConditionValue stop(Condition *condition)
{
    condition->has_failed = true;
    condition->rest.count = 0;
    return (ConditionValue){0};
}

static ConditionValue fail(Condition *condition, Span span, const char *message)
{
    if (!condition->has_failed)
        diagnose(condition->context, DIAGNOSTIC_PREPROCESSOR, span, "%s", message);
    return stop(condition);
}

static ConditionValue fail_at_next(Condition *condition, const char *message)
{
    if (condition->rest.count == 0)
        return fail(condition, span_end(condition->last), message);
    if (condition->rest.items[0].kind != TOKEN_OTHER)
        return fail(condition, condition->rest.items[0].span, message);
    diagnose_stray_token(condition->context, condition->rest.items);
    return stop(condition);
}

static void advance(Condition *condition)
{
    condition->last = condition->rest.items[0].span;
    condition->rest = range_after(condition->rest, 1);
}

static bool is_next(const Condition *condition, const char *spelling)
{
    static const char *const words[][2] = {{"&&", "and"}, {"||", "or"}, {"!", "not"}};
    for (size_t index = 0; condition->is_cplusplus && index < COUNT_OF(words); index++)
        if (range_has(condition->rest, 0, words[index][1]))
            return strcmp(spelling, words[index][0]) == 0;
    return range_has(condition->rest, 0, spelling);
}

static bool accept(Condition *condition, const char *spelling)
{
    if (!is_next(condition, spelling))
        return false;
    advance(condition);
    return true;
}

static ConditionValue truth(bool holds)
{
    return (ConditionValue){.bits = holds};
}

static ConditionValue read_primary(Condition *condition)
{
    const Token *token = condition->rest.items;
    TokenKind kind = condition->rest.count > 0 ? token->kind : TOKEN_END;
    if (kind != TOKEN_IDENTIFIER && kind != TOKEN_CHARACTER && kind != TOKEN_NUMBER)
        return fail_at_next(condition, "expected a value in the condition");
    advance(condition);
    if (kind == TOKEN_IDENTIFIER) {
        if (is_next(condition, "("))
            return fail(
                condition, token->span,
                context_format(condition->context, "'%s' is not a macro with parameters", token->text));
        return truth(token_is(token, "true"));
    }
    if (kind == TOKEN_CHARACTER) {
        int64_t code = 0;
        bool is_unsigned = (token->text[0] | 0x20) == 'u' && token->text[1] != '8';
        return literal_character(condition->context, token, &code)
                   ? (ConditionValue){(uint64_t)code, is_unsigned}
                   : stop(condition);
    }
    NumberLiteral number;
    if (!literal_number(condition->context, token, &number))
        return stop(condition);
    if (number.is_floating)
        return fail(condition, token->span, "the preprocessor computes with integers only");
    return (ConditionValue){number.integer, number.has_unsigned_suffix || number.integer > INT64_MAX};
}

static ConditionValue read_operand(Condition *condition, bool is_live)
{
    if (accept(condition, "(")) {
        ConditionValue value = read_expression(condition, 0, is_live);
        return accept(condition, ")") ? value : fail_at_next(condition, "expected ')' in the condition");
    }
    if (accept(condition, "!"))
        return truth(read_expression(condition, UNARY_PRECEDENCE, is_live).bits == 0);
    if (accept(condition, "+"))
        return read_expression(condition, UNARY_PRECEDENCE, is_live);
    bool negates = accept(condition, "-");
    if (!negates && !accept(condition, "~"))
        return read_primary(condition);
    ConditionValue value = read_expression(condition, UNARY_PRECEDENCE, is_live);
    return (ConditionValue){~value.bits + negates, value.is_unsigned};
}

static bool is_less(ConditionValue left, ConditionValue right)
{
    return left.is_unsigned || right.is_unsigned ? left.bits < right.bits
                                                 : (int64_t)left.bits < (int64_t)right.bits;
}

static uint64_t divide(uint64_t left, uint64_t right, bool is_unsigned)
{
    if (right == 0)
        return 0;
    if (is_unsigned)
        return left / right;
    return (int64_t)right == -1 ? -left : (uint64_t)((int64_t)left / (int64_t)right);
}

static uint64_t shift_right(ConditionValue value, uint64_t count)
{
    uint64_t fill = is_less(value, truth(false)) ? UINT64_MAX : 0;
    return count >= 64 ? fill : ((value.bits ^ fill) >> count) ^ fill;
}

static ConditionValue apply(char letter, ConditionValue left, ConditionValue right)
{
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    uint64_t x = left.bits, y = right.bits;
    // clang-format off
    switch (letter) {
    case 'o': return truth(x || y);
    case 'a': return truth(x && y);
    case '=': return truth(x == y);
    case '!': return truth(x != y);
    case '<': return truth(is_less(left, right));
    case '>': return truth(is_less(right, left));
    case 'l': return truth(!is_less(right, left));
    case 'g': return truth(!is_less(left, right));
    case 'L': return (ConditionValue){y >= 64 ? 0 : x << y, left.is_unsigned};
    case 'R': return (ConditionValue){shift_right(left, y), left.is_unsigned};
    case '|': return (ConditionValue){x | y, is_unsigned};
    case '^': return (ConditionValue){x ^ y, is_unsigned};
    case '&': return (ConditionValue){x & y, is_unsigned};
    case '+': return (ConditionValue){x + y, is_unsigned};
    case '-': return (ConditionValue){x - y, is_unsigned};
    case '*': return (ConditionValue){x * y, is_unsigned};
    case '/': return (ConditionValue){divide(x, y, is_unsigned), is_unsigned};
    case '%': return (ConditionValue){x - divide(x, y, is_unsigned) * y, is_unsigned};
    default:  return right;
    }
    // clang-format on
}

static ConditionValue read_choice(Condition *condition, bool holds, bool is_live)
{
    ConditionValue first = read_expression(condition, 0, is_live && holds);
    if (!accept(condition, ":"))
        return fail_at_next(condition, "expected ':' in the condition");
    ConditionValue second = read_expression(condition, CHOICE_PRECEDENCE, is_live && !holds);
    return (ConditionValue){holds ? first.bits : second.bits, first.is_unsigned || second.is_unsigned};
}

static const Operator *accept_operator(Condition *condition, int precedence)
{
    for (size_t index = 0; index < COUNT_OF(operators); index++)
        if (operators[index].precedence >= precedence && accept(condition, operators[index].spelling))
            return &operators[index];
    return NULL;
}

/* Reads operators that bind at least as tightly as `precedence`. */
static ConditionValue read_expression(Condition *condition, int precedence, bool is_live)
{
    if (++condition->depth > LIMIT_NESTING)
        diagnose_fatal(condition->context, DIAGNOSTIC_LIMIT, condition->last,
                       "the condition is nested more than %d deep", LIMIT_NESTING);
    ConditionValue left = read_operand(condition, is_live);
    for (const Operator *row; (row = accept_operator(condition, precedence));) {
        if (row->letter == '?') {
            left = read_choice(condition, left.bits != 0, is_live);
            continue;
        }
        Span span = condition->last;
        bool is_decided = row->letter == (left.bits ? 'o' : 'a');
        ConditionValue right = read_expression(condition, row->precedence + 1, is_live && !is_decided);
        if (is_live && right.bits == 0 && strchr("/%", row->letter))
            fail(condition, span, "division by zero in the condition");
        left = apply(row->letter, left, right);
    }
    condition->depth--;
    return left;
}

bool evaluate_condition(Preprocessor *preprocessor, const Token *directive, TokenRange line)
{
    Context *context = preprocessor->context;
    size_t errors = diagnostics_error_count(context);
    Condition condition = {
        .context = context, .last = directive->span, .is_cplusplus = preprocessor->options->is_cplusplus};
    preprocessor->is_in_condition = true;
    condition.rest = expand_range(preprocessor, line);
    preprocessor->is_in_condition = false;
    if (diagnostics_error_count(context) > errors)
        return false;

    ConditionValue value = read_expression(&condition, 0, true);
    if (condition.rest.count > 0)
        fail_at_next(&condition, "expected an operator in the condition");
    return !condition.has_failed && value.bits != 0;
}
