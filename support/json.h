/* Helpers for Jansson: they tie values to the context, make valid strings of any bytes, and print a value. */
#ifndef KCC_SUPPORT_JSON_H
#define KCC_SUPPORT_JSON_H

#include "support/text.h"

#include <jansson.h>

/* A new reference. Bytes that are not UTF-8, as in some paths, are read as Windows-1252. NULL gives null. */
json_t *json_from_text(Context *context, const char *text);

/* A new reference: the number, or null. */
static inline json_t *json_number_if(bool is_known, uint64_t number)
{
    return is_known ? json_integer((json_int_t)number) : json_null();
}

/* Gives the reference to the context, and returns the value. NULL means that Jansson ran out of memory. */
json_t *json_keep(Context *context, json_t *value);

/* Appends the value, indented and ending in a newline. */
void json_append_text(Context *context, const json_t *value, Text *output);

#endif
