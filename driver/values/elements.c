/* Flattens a type into its leaves: the scalars in it, each with its offset. */
#include "driver/values/elements.h"

#include "support/diagnostics.h"

#include <inttypes.h>

enum { MOST_LEAVES = 1 << 20 };

static void add_leaves(Context *context, Elements *elements, const Type *type, uint64_t offset,
                       const char *name)
{
    if (type->kind == TYPE_STRUCT && type->fields.count) {
        for (size_t i = 0; i < (type->is_union ? 1 : type->fields.count); i++) {
            const Field *field = &type->fields.items[i];
            add_leaves(context, elements, field->type, offset + field->offset,
                       context_format(context, "%s.%s", name, field->name));
        }
    } else if ((type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR) && type->count) {
        for (uint64_t i = 0; i < type->count; i++)
            add_leaves(context, elements, type->element, offset + i * type->element->size,
                       context_format(context, "%s[%" PRIu64 "]", name, i));
    } else if (type->kind != TYPE_ARRAY) {
        if (elements->leaves.count == MOST_LEAVES)
            diagnose_fatal(context, DIAGNOSTIC_LIMIT, NO_SPAN,
                           "an element with more than %d numbers cannot be given on the command line",
                           MOST_LEAVES);
        const Type *scalar =
            type_is_scalar(type) ? type : type_scalar(type->kind == TYPE_POINTER ? TYPE_ULONG : TYPE_UCHAR);
        LIST_PUSH(context, &elements->leaves, (Leaf){scalar, offset, name});
    }
}

Elements elements_of_type(Context *context, const Type *type)
{
    Elements elements = {.stride = type->size ? type->size : 1};
    add_leaves(context, &elements, type, 0, "");
    if (!elements.leaves.count)
        add_leaves(context, &elements, type_scalar(TYPE_UCHAR), 0, "");
    return elements;
}

void elements_allocate(Context *context, Elements *elements, uint64_t count)
{
    elements->bytes = context_allocate(context, count, elements->stride);
    elements->count = count;
}

const Type *elements_only_type(const Elements *elements)
{
    for (size_t i = 1; i < elements->leaves.count; i++)
        if (elements->leaves.items[i].type != elements->leaves.items[0].type)
            return NULL;
    return elements->leaves.items[0].type;
}

bool elements_are_dense(const Elements *elements)
{
    const Type *type = elements_only_type(elements);
    return type && type->size * elements->leaves.count == elements->stride;
}
