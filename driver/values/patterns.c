/* Reads, prints and expands patterns. A number is taken only if its type holds it. */
#include "driver/values/patterns.h"

#include "driver/options.h"
#include "ir/fold.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const pattern_names[] = {
    [PATTERN_ZEROS] = "zeros", [PATTERN_IOTA] = "iota", [PATTERN_RANDOM] = "random"};

/* ---- Reading ---- */

static bool read_real(const char *text, const Type *type, Scalar *value)
{
    char *end;
    errno = 0;
    const double real = type->kind == TYPE_FLOAT ? strtof(text, &end) : strtod(text, &end);
    *value = scalar_normalize(type, (Scalar){.real = real});
    const bool overflows = isinf(value->real) && (errno == ERANGE || !isinf(real));
    return end != text && (!*end || strcmp(end, "f") == 0) && !overflows;
}

static bool read_integer(const char *text, const Type *type, Scalar *value)
{
    if (type->kind == TYPE_BOOL && (strcmp(text, "true") == 0 || strcmp(text, "false") == 0))
        text = *text == 't' ? "1" : "0";
    const bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    char *end;
    errno = 0;
    /* A leading zero does not mean octal here. */
    const uint64_t magnitude = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    value->bits = is_negative ? -magnitude : magnitude;
    const bool keeps_sign = !magnitude || is_negative == (type_is_signed(type) && value->integer < 0);
    return isdigit((unsigned char)*text) && !*end && !errno && keeps_sign &&
           scalar_normalize(type, *value).bits == value->bits;
}

Scalar number_read(Context *context, Name name, const char *text, const Type *type)
{
    Scalar value;
    if (!(type_is_floating(type) ? read_real(text, type, &value) : read_integer(text, type, &value)))
        diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN, "'%s' needs a number that fits '%s', not '%s'",
                       name, type_spelling(context, type), text);
    return value;
}

static void read_list(Context *context, Name name, const char *text, Elements *elements)
{
    uint64_t count = 1;
    for (const char *comma = text; (comma = strchr(comma, ',')); comma++)
        count++;
    if (count % elements->leaves.count)
        diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN,
                       "an element of '%s' takes %zu numbers, so %" PRIu64 " will not do", name,
                       elements->leaves.count, count);
    elements_allocate(context, elements, count / elements->leaves.count);
    for (uint64_t i = 0; i < count; i++) {
        text += strspn(text, " ");
        const size_t length = strcspn(text, ",");
        const Type *type = number_leaf(elements, i)->type;
        scalar_store(type, number_read(context, name, context_copy_text(context, text, length), type),
                     number_bytes(elements, i));
        text += length + 1;
    }
}

static bool starts_with_number(const char *text)
{
    char *end;
    strtod(text, &end);
    return end != text || strncmp(text, "true", 4) == 0 || strncmp(text, "false", 5) == 0;
}

Pattern pattern_read(Context *context, Name name, const char *text, const Type *type)
{
    enum { MOST_ELEMENTS_LOG2 = 40 };
    const char *colon = strchr(text, ':');
    const char *head = colon ? context_copy_text(context, text, (size_t)(colon - text)) : text;
    Pattern pattern = {.listed = elements_of_type(context, type)};
    if (colon)
        pattern.count = option_number(context, context_format(context, "%s=%s:N", name, head), colon + 1, 0,
                                      1ULL << MOST_ELEMENTS_LOG2);
    for (pattern.kind = PATTERN_ZEROS; colon && pattern.kind < COUNT_OF(pattern_names); pattern.kind++)
        if (strcmp(head, pattern_names[pattern.kind]) == 0)
            return pattern;
    if (!starts_with_number(head))
        diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN,
                       "'%s' takes numbers, LIST:N, zeros:N, iota:N, random:N or FILE.npy, not '%s'", name,
                       text);
    pattern.kind = PATTERN_LIST;
    read_list(context, name, head, &pattern.listed);
    if (!colon)
        pattern.count = pattern.listed.count;
    if (pattern.listed.count > pattern.count)
        diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN,
                       "'%s' lists %" PRIu64 " elements, but is to have only %" PRIu64, name,
                       pattern.listed.count, pattern.count);
    return pattern;
}

/* ---- Printing ---- */

const char *number_text(Context *context, const Elements *elements, uint64_t index)
{
    enum { MOST_DIGITS = 17 };
    const Type *type = number_leaf(elements, index)->type;
    const Scalar value = number_at(elements, index);
    if (!type_is_floating(type))
        return context_format(context, type_is_signed(type) ? "%" PRId64 : "%" PRIu64, value.bits);
    if (isnan(value.real))
        return "nan";
    char text[48];
    /* With fewer digits than the whole part has, %g would turn to an exponent. */
    const double magnitude = fabs(value.real);
    for (int digits = magnitude >= 1 && magnitude < 1e15 ? (int)log10(magnitude) + 1 : 1;
         digits <= MOST_DIGITS; digits++) {
        Scalar again;
        snprintf(text, sizeof text, "%.*g", digits, value.real);
        if (read_real(text, type, &again) && again.bits == value.bits)
            break;
    }
    return context_copy_string(context, text);
}

const char *pattern_text(Context *context, const Pattern *pattern)
{
    if (pattern->kind != PATTERN_LIST)
        return context_format(context, "%s:%" PRIu64, pattern_names[pattern->kind], pattern->count);
    Text text = {0};
    for (uint64_t i = 0; i < number_count(&pattern->listed); i++)
        text_format(context, &text, "%s%s", i ? "," : "", number_text(context, &pattern->listed, i));
    if (pattern->count > pattern->listed.count)
        text_format(context, &text, ":%" PRIu64, pattern->count);
    return text_string(&text);
}

/* ---- Expanding ---- */

static void fill_from_list(const Elements *elements, const Elements *listed)
{
    const uint64_t stride = elements->stride;
    memcpy(elements->bytes, listed->bytes, listed->count * stride);
    for (uint64_t i = listed->count; i < elements->count; i++)
        memcpy(elements->bytes + i * stride, listed->bytes + (listed->count - 1) * stride, stride);
}

static void fill_with_iota(const Elements *elements)
{
    for (uint64_t i = 0; i < number_count(elements); i++) {
        const Type *type = number_leaf(elements, i)->type;
        Scalar value;
        fold_conversion(type_scalar(TYPE_ULONG), type, (Scalar){.bits = i}, &value);
        scalar_store(type, value, number_bytes(elements, i));
    }
}

/* SplitMix64, seeded by the name: the same on every run, and different for each buffer. */
static void fill_at_random(const Elements *elements, const char *name)
{
    uint64_t state = 0;
    for (; *name; name++)
        state = (state + (unsigned char)*name) * 0x100000001b3U;
    for (uint64_t i = 0; i < number_count(elements); i++) {
        uint64_t bits = state += 0x9e3779b97f4a7c15U;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
        const Type *type = number_leaf(elements, i)->type;
        Scalar value = {.bits = bits >> (type->kind == TYPE_BOOL ? 63 : type->kind == TYPE_CHAR ? 57 : 56)};
        if (type_is_floating(type))
            value.real =
                type->kind == TYPE_HALF ? (double)(bits >> 53) * 0x1p-11 : (double)(bits >> 40) * 0x1p-24;
        scalar_store(type, value, number_bytes(elements, i));
    }
}

Elements pattern_expand(Context *context, Name name, const Pattern *pattern)
{
    Elements elements = pattern->listed;
    elements_allocate(context, &elements, pattern->count);
    if (pattern->kind == PATTERN_LIST)
        fill_from_list(&elements, &pattern->listed);
    else if (pattern->kind == PATTERN_IOTA)
        fill_with_iota(&elements);
    else if (pattern->kind == PATTERN_RANDOM)
        fill_at_random(&elements, name);
    return elements;
}
