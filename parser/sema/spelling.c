/* Types in messages. C's are spelled as a .k file has them, and C++'s as C++ does. */
#include "parser/irgen/irgen.h"

/* Types of templates can double in length at each level. */
enum { LONGEST_SPELLING = 200 };

static void append_type(Sema *sema, Text *text, const SourceType *type);

static void append_list(Sema *sema, Text *text, const SourceType *list, const char *brackets)
{
    text_append_bytes(sema->context, text, brackets, 1);
    for (size_t index = 0; index < list->count && text->length < LONGEST_SPELLING; index++) {
        text_append(sema->context, text, index ? ", " : "");
        append_type(sema, text, list->items[index]);
    }
    text_append(sema->context, text, brackets + 1);
}

static void append_derived(Sema *sema, Text *text, const SourceType *type)
{
    static const char *const signs[] = {[SOURCE_POINTER] = "*",
                                        [SOURCE_LVALUE_REFERENCE] = "&",
                                        [SOURCE_RVALUE_REFERENCE] = "&&",
                                        [SOURCE_MEMBER_POINTER] = "::*",
                                        [SOURCE_EXPANSION] = "..."};
    append_type(sema, text, type->element);
    text_format(sema->context, text, "%s%s%s", type->element->kind == SOURCE_POINTER ? "" : " ",
                signs[type->kind], is_const(type) ? "const" : "");
}

static void append_type(Sema *sema, Text *text, const SourceType *type)
{
    Context *context = sema->context;
    if (type->kind != SOURCE_POINTER && type->kind != SOURCE_ARRAY)
        text_format(context, text, "%s%s", is_const(type) ? "const " : "",
                    type->qualifiers & QUALIFIER_VOLATILE ? "volatile " : "");
    switch (type->kind) {
    case SOURCE_ENUM:
    case SOURCE_RECORD:
    case SOURCE_TEMPLATE:
        text_append(context, text, type->symbol->name ? type->symbol->name : "(unnamed)");
        if (type->kind == SOURCE_RECORD && type->symbol->template_info &&
            type->symbol->template_info->arguments)
            append_list(sema, text, type->symbol->template_info->arguments, "<>");
        break;
    case SOURCE_VECTOR:
        text_append(context, text, type_spelling(context, lower_type(sema, type, NO_SPAN)));
        break;
    case SOURCE_ARRAY:
        append_type(sema, text, innermost(type));
        for (; type->kind == SOURCE_ARRAY; type = type->element)
            text_append(context, text,
                        type->count ? context_format(context, "[%llu]", (unsigned long long)type->count)
                                    : "[]");
        break;
    case SOURCE_FUNCTION:
    case SOURCE_SPECIALIZATION:
        append_type(sema, text, type->element);
        append_list(sema, text, type->list, type->kind == SOURCE_FUNCTION ? "()" : "<>");
        break;
    case SOURCE_VALUE:
        text_format(context, text, "%lld", (long long)type->count);
        break;
    case SOURCE_LIST:
        append_list(sema, text, type, "{}");
        break;
    case SOURCE_PARAMETER:
    case SOURCE_NON_DEDUCED:
        text_append(context, text, "auto");
        break;
    default:
        if (type->element)
            append_derived(sema, text, type);
        else
            text_append(context, text, basic_name(type->kind));
    }
}

const char *spell(Sema *sema, const SourceType *type)
{
    if (!sema->is_cplusplus && type->kind != SOURCE_FLEXIBLE && type->kind != SOURCE_FUNCTION)
        return type_spelling(sema->context, lower_type(sema, type, NO_SPAN));
    Text text = {0};
    append_type(sema, &text, type);
    return text_string(&text);
}
