/* The lanes of vectors: selecting some by name, and making a vector from parts. */
#include <ctype.h>

#include "parser/sema/access.h"
#include "parser/sema/conversions.h"
#include "parser/sema/initialization.h"

/* `.lo`, `.hi`, `.even` and `.odd` see three lanes as four. The fourth then repeats the first of the half. */
static unsigned parse_half(Name name, unsigned width, uint8_t *lanes)
{
    static const char *const names[] = {"lo", "hi", "even", "odd"};
    unsigned count = (width + 1) / 2;
    for (unsigned which = 0; which < COUNT_OF(names); which++) {
        if (strcmp(name, names[which]) != 0)
            continue;
        for (unsigned index = 0; index < count; index++) {
            unsigned lane = which < 2 ? which * count + index : 2 * index + which - 2;
            lanes[index] = (uint8_t)(lane < width ? lane : lanes[0]);
        }
        return count;
    }
    return 0;
}

/* Returns how many lanes the name selects, or 0. */
static unsigned parse_letters(Name name, unsigned width, uint8_t *lanes)
{
    const char *alphabet = strchr("rgba", name[0]) ? "rgba" : "xyzw";
    if (tolower(name[0]) == 's') {
        alphabet = "0123456789abcdef";
        name++;
    }
    unsigned count = 0;
    for (; name[count]; count++) {
        const char *found = strchr(alphabet, alphabet[0] == '0' ? tolower(name[count]) : name[count]);
        if (!found || found - alphabet >= width || count == MAXIMUM_LANES)
            return 0;
        lanes[count] = (uint8_t)(found - alphabet);
    }
    return count <= 4 || count == 8 || count == MAXIMUM_LANES ? count : 0;
}

static bool are_distinct(const uint8_t *lanes, unsigned count)
{
    unsigned seen = 0;
    for (unsigned index = 0; index < count; index++)
        seen |= 1U << lanes[index];
    return (unsigned)__builtin_popcount(seen) == count;
}

/* The result is an lvalue if the vector is one, and no lane is named twice. */
Node *select_lanes(Sema *sema, Node *vector, const Path *name)
{
    uint8_t *lanes = NEW_ARRAY(sema->context, uint8_t, MAXIMUM_LANES);
    unsigned width = (unsigned)vector->type->count, count = parse_half(name->name, width, lanes);
    bool is_writable = count || are_distinct(lanes, count = parse_letters(name->name, width, lanes));
    if (!count)
        return REJECT(sema, UNDECLARED, name->span, "'%s' has no lanes named '%s'",
                      spell(sema, vector->type->bare), name->name);
    Category category = vector->category == LVALUE && is_writable ? LVALUE : PRVALUE;
    if (vector->kind == NODE_LANES) {
        for (unsigned index = 0; index < count; index++)
            lanes[index] = vector->lanes[lanes[index]];
        vector = vector->operands[0];
    }
    if (count == 1 && category == LVALUE)
        return select_element(sema, vector, integer_node(sema, SOURCE_INT, lanes[0], name->span));
    const SourceType *type =
        count == 1 ? vector->type->element : vector_type(sema, vector->type->element, count);
    Node *node = wrap_node(sema, NODE_LANES,
                           category == LVALUE
                               ? with_qualifiers(sema, type, vector->type->qualifiers, vector->type->space)
                               : type,
                           category, vector);
    node->lanes = lanes;
    return node;
}

/* In braces, lanes that are left out are zero. */
Node *compose_vector(Sema *sema, const SourceType *type, const NodeList *parts, Span span, bool may_be_short)
{
    if (parts->count == 1 && is_typed(parts->items[0]) && parts->items[0]->type->bare == type)
        return to_value(sema, parts->items[0]);
    Node *node = new_node(sema, NODE_VECTOR, type, PRVALUE, span, parts->count, NULL);
    size_t lanes = 0;
    for (size_t index = 0; index < parts->count; index++) {
        Node *part = parts->items[index];
        bool is_vector =
            is_typed(part) && part->type->kind == SOURCE_VECTOR && part->type->element == type->element;
        if (!(node->operands[index] =
                  initialize(sema, is_vector ? part->type->bare : type->element, part, COPY_INITIALIZATION)))
            return NULL;
        lanes += is_vector ? part->type->count : 1;
    }
    if (lanes == type->count || (may_be_short && lanes < type->count))
        return node;
    return REJECT(sema, TYPE, span, "'%s' has %u lanes, but %zu are given", spell(sema, type),
                  (unsigned)type->count, lanes);
}
