/* Patterns: short descriptions of a buffer's contents, such as `iota:1000` or `1,2:8`.
 *
 * The user writes them as the VALUE of NAME=VALUE, and the replay of a witness builds them as data and prints
 * them for the user. Text that does not fit its type is a usage error, and abandons the work.
 */
#ifndef KCC_DRIVER_VALUES_PATTERNS_H
#define KCC_DRIVER_VALUES_PATTERNS_H

#include "driver/values/elements.h"

typedef enum { PATTERN_LIST, PATTERN_ZEROS, PATTERN_IOTA, PATTERN_RANDOM } PatternKind;

typedef struct {
    PatternKind kind;
    Elements
        /* Describes the element type. For a list it also holds the elements, the last of which is repeated up
         * to `count`. */
        listed;
    uint64_t count;
} Pattern;

/* `name` is that of the parameter, for messages. */
Pattern pattern_read(Context *context, Name name, const char *text, const Type *type);
/* The text that pattern_read() turns back into the same elements. */
const char *pattern_text(Context *context, const Pattern *pattern);
/* `name` seeds the random numbers. */
Elements pattern_expand(Context *context, Name name, const Pattern *pattern);

/* One number of a scalar type. */
Scalar number_read(Context *context, Name name, const char *text, const Type *type);
/* The shortest text that reads back as the same value. */
const char *number_text(Context *context, const Elements *elements, uint64_t index);

#endif
