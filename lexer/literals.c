/* What numbers, characters and strings mean (C99 6.4.4 and 6.4.5). */
#include "lexer/preprocess.h"
#include "support/characters.h"
#include "support/diagnostics.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

static bool refuse(Context *context, const Token *token, const char *problem)
{
    enum { SHOWN = 40 };
    const char *quote = token->kind == TOKEN_NUMBER ? "'" : "";
    diagnose(context, DIAGNOSTIC_SYNTAX, token->span, "%s%.*s%s%s %s", quote, SHOWN, token->text,
             strlen(token->text) > SHOWN ? "..." : "", quote, problem);
    return false;
}

/* 16 for a character that is no digit. */
static unsigned digit_value(char character)
{
    char lower = (char)(character | 0x20);
    if (character >= '0' && character <= '9')
        return (unsigned)(character - '0');
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : 16;
}

/* ---- Numbers ---- */

static bool accept_letter(const char **next, char lower)
{
    bool is_there = (**next | 0x20) == lower;
    *next += is_there;
    return is_there;
}

/* Reports the suffixes that are valid C++ or GNU C, but mean nothing here. */
static bool is_unsupported_suffix(Context *context, const Token *token, const char *suffix)
{
    const char *mark = strpbrk(suffix, "ijIJ");
    const char *kind = NULL;
    if (*suffix == '_')
        kind = "user-defined literals";
    else if (mark && suffix + strspn(suffix, "uUlLfF") == mark &&
             mark[1 + strspn(mark + 1, "uUlLfF")] == '\0')
        kind = "imaginary numbers";
    if (kind)
        diagnose(context, DIAGNOSTIC_UNSUPPORTED, token->span, "%s are not supported", kind);
    return kind != NULL;
}

static bool read_integer(Context *context, const Token *token, const char *digits, unsigned base,
                         NumberLiteral *number)
{
    const char *next = digits;
    for (; digit_value(*next) < base; next++)
        if (__builtin_mul_overflow(number->integer, base, &number->integer) ||
            __builtin_add_overflow(number->integer, digit_value(*next), &number->integer))
            return refuse(context, token, "does not fit in 64 bits");
    if (base == 8 && digit_value(*next) < 10)
        return refuse(context, token, "starts with 0, so it is octal and cannot hold an 8 or a 9");
    if (next == digits)
        return refuse(context, token, "has no digits");
    if (is_unsupported_suffix(context, token, next))
        return false;
    if (base == 10 && (next[0] | 0x20) == 'f' && next[1] == '\0')
        return refuse(context, token, "needs a decimal point before its 'f'");

    number->has_unsigned_suffix = accept_letter(&next, 'u');
    if (accept_letter(&next, 'l')) {
        number->long_suffixes = 1 + (next[0] == next[-1]);
        next += number->long_suffixes - 1;
        number->has_unsigned_suffix = number->has_unsigned_suffix || accept_letter(&next, 'u');
    }
    return *next == '\0' || refuse(context, token, "has a suffix that no integer has");
}

static bool read_real(Context *context, const Token *token, const char *text, NumberLiteral *number)
{
    /* The program that holds the compiler may have chosen a locale with a decimal comma. */
    locale_t locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!locale)
        context_out_of_memory(context);
    char *end = NULL;
    number->real = strtod_l(text, &end, locale);
    const char *suffix = end;
    number->has_float_suffix = accept_letter(&suffix, 'f');
    if (number->has_float_suffix)
        number->real = strtof_l(text, NULL, locale);
    else if (accept_letter(&suffix, 'l'))
        number->long_suffixes = 1;
    else
        number->has_half_suffix = accept_letter(&suffix, 'h');
    freelocale(locale);

    if (is_unsupported_suffix(context, token, end))
        return false;
    if (number->is_hexadecimal && !strpbrk(text, "pP"))
        return refuse(context, token, "is hexadecimal and floating, so it needs an exponent such as p0");
    if (*suffix != '\0')
        return refuse(context, token, "is not a valid floating number");
    if (isinf(number->real))
        diagnose(context, DIAGNOSTIC_CONVERSION, token->span,
                 "this number is too large, and becomes infinity");
    return true;
}

static const char *without_separators(Context *context, const char *text)
{
    if (!strchr(text, '\''))
        return text;
    char *copy = NEW_ARRAY(context, char, strlen(text) + 1);
    for (char *next = copy; *text != '\0'; text++)
        if (*text != '\'')
            *next++ = *text;
    return copy;
}

bool literal_number(Context *context, const Token *token, NumberLiteral *number)
{
    const char *text = without_separators(context, token->text);
    char marker = text[0] == '0' ? (char)(text[1] | 0x20) : '\0';
    *number = (NumberLiteral){.is_hexadecimal = marker == 'x'};
    if (marker == 'b')
        return read_integer(context, token, text + 2, 2, number);
    number->is_floating = strcspn(text, number->is_hexadecimal ? ".pP" : ".eE") < strcspn(text, "_");
    number->is_decimal = !number->is_hexadecimal && (number->is_floating || text[0] != '0');
    if (number->is_floating)
        return read_real(context, token, text, number);
    if (number->is_hexadecimal)
        return read_integer(context, token, text + 2, 16, number);
    return read_integer(context, token, text, number->is_decimal ? 10 : 8, number);
}

/* ---- Characters and strings ---- */

/* Returns how many digits were read. The value stops growing once it is too large for any character, so it
 * cannot wrap. */
static size_t read_digits(const char **next, unsigned base, size_t most, uint64_t *value)
{
    size_t count = 0;
    for (*value = 0; count < most && digit_value(**next) < base; count++, ++*next)
        if (*value <= UINT32_MAX)
            *value = *value * base + digit_value(**next);
    return count;
}

/* `next` is past the backslash. */
static bool read_escape(Context *context, const Token *token, const char **next, uint64_t *code)
{
    static const char letters[] = "abefnrtv\\'\"?", meanings[] = "\a\b\033\f\n\r\t\v\\'\"?";
    char letter = **next;
    uint64_t value = 0;
    if (read_digits(next, 8, 3, &value) == 0) {
        ++*next;
        if (letter == 'u' || letter == 'U') {
            size_t wanted = letter == 'u' ? 4 : 8;
            if (read_digits(next, 16, wanted, &value) != wanted || value > 0x10FFFF ||
                value >> 11 == 0xD800 >> 11)
                return refuse(context, token, "holds a \\u escape that names no character");
            *code = value;
            return true;
        }
        const char *known = strchr(letters, letter);
        value = (unsigned char)(known ? meanings[known - letters] : letter);
        if (letter == 'x' && read_digits(next, 16, SIZE_MAX, &value) == 0)
            return refuse(context, token, "holds a \\x with no digits after it");
        if (letter != 'x' && !known)
            diagnose(context, DIAGNOSTIC_SUSPICIOUS, token->span, "a backslash here starts no known escape");
    }
    *code = value;
    return true;
}

static bool append_escape(Context *context, const Token *token, const char **next, Text *bytes)
{
    bool is_universal = **next == 'u' || **next == 'U';
    uint64_t value = 0;
    if (!read_escape(context, token, next, &value))
        return false;
    if (is_universal) {
        text_append_character(context, bytes, (uint32_t)value);
        return true;
    }
    if (value > UINT8_MAX)
        return refuse(context, token, "holds an escape that does not fit in a byte");
    text_repeat(context, bytes, (char)value, 1);
    return true;
}

static bool is_wide(const Token *token)
{
    return strchr("LuU", token->text[0]) && token->text[1] != '8';
}

static bool read_quoted(Context *context, const Token *token, Text *bytes)
{
    const char *quote = strpbrk(token->text, "\"'");
    const char *end = quote + strlen(quote) - 1;
    if (is_wide(token)) {
        diagnose(context, DIAGNOSTIC_UNSUPPORTED, token->span, "wide strings are not supported");
        return false;
    }
    if (quote > token->text && quote[-1] == 'R') {
        const char *open = strchr(quote, '(');
        text_append_bytes(context, bytes, open + 1, (size_t)(end - open - 1 - (open - quote)));
        return true;
    }
    for (const char *next = quote + 1; next < end;) {
        if (*next++ != '\\')
            text_append_bytes(context, bytes, next - 1, 1);
        else if (!append_escape(context, token, &next, bytes))
            return false;
    }
    return true;
}

/* `wchar_t` has 32 bits and a sign, as on Linux. */
static bool read_wide_character(Context *context, const Token *token, int64_t *value)
{
    const char *next = token->text + strlen("L'"), *end = next + strlen(next) - 1;
    uint64_t code = 0;
    if (*next == '\\') {
        next++;
        if (!read_escape(context, token, &next, &code))
            return false;
    } else {
        uint32_t written = 0;
        next += character_read(next, strlen(next), &written);
        code = written;
    }
    if (next != end)
        return refuse(context, token, "must hold exactly one character; a string takes double quotes");
    if (code > (token->text[0] == 'u' ? UINT16_MAX : UINT32_MAX))
        return refuse(context, token, "holds a character that does not fit in its type");
    *value = token->text[0] == 'L' ? (int32_t)code : (int64_t)code;
    return true;
}

bool literal_character(Context *context, const Token *token, int64_t *value)
{
    if (is_wide(token))
        return read_wide_character(context, token, value);
    Text bytes = {0};
    if (!read_quoted(context, token, &bytes))
        return false;
    if (bytes.length != 1) {
        diagnose(context, bytes.length ? DIAGNOSTIC_UNSUPPORTED : DIAGNOSTIC_SYNTAX, token->span,
                 "%.40s must hold exactly one byte; a string takes double quotes", token->text);
        return false;
    }
    unsigned char byte = (unsigned char)bytes.bytes[0];
    *value = byte <= INT8_MAX ? byte : byte - 256;
    return true;
}

bool literal_string(Context *context, const Token *token, Text *bytes)
{
    return read_quoted(context, token, bytes);
}
