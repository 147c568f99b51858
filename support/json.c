/* When an allocation fails, Jansson's constructors return NULL and pass it on, so only the outermost value is
 * tested. */
#include "support/json.h"

#include "support/characters.h"

#include <string.h>

json_t *json_from_text(Context *context, const char *text)
{
    return text ? json_string(as_valid_utf8(context, text, strlen(text))) : json_null();
}

static void release(void *value)
{
    json_decref(value);
}

json_t *json_keep(Context *context, json_t *value)
{
    if (!value)
        context_out_of_memory(context);
    context_defer(context, release, value);
    return value;
}

void json_append_text(Context *context, const json_t *value, Text *output)
{
    const size_t flags = JSON_INDENT(2) | JSON_REAL_PRECISION(10);
    const size_t length = json_dumpb(value, NULL, 0, flags);
    char *bytes = NEW_ARRAY(context, char, length);
    if (!length || json_dumpb(value, bytes, length, flags) != length)
        context_out_of_memory(context);
    text_append_bytes(context, output, bytes, length);
    text_append(context, output, "\n");
}
