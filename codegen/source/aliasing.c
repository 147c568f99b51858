/* Type punning.
 *
 * kcc lets memory be read through a pointer to any suitably aligned type, whereas Clang, which most OpenCL
 * and all Metal compilers are, assumes that an int and a float never overlap. So the types that casts pun to
 * are marked may_alias: at the cast alone if it is dereferenced on the spot, and otherwise in every pointer
 * to them.
 *
 * Bytes and vectors overlap anything. A cast to or from them is harmless, unless two different types are
 * reached through such casts.
 */
#include "codegen/source/printer.h"
#include "ir/query.h"

typedef struct {
    Context *context;
    Aliasing result;
    unsigned untyped_casts_to,
        untyped_casts_from;    /* the kinds that are cast from, and to, bytes or vectors */
    int escaping[TYPE_VECTOR]; /* for each kind, the casts to it that are not dereferenced at once */
} CastSearch;

static const unsigned typed_kinds =
    ON_WORDS | ON_LONGS | ON_HALF | ON_REALS | 1 << TYPE_SHORT | 1 << TYPE_USHORT;

/* Types that differ only in sign may overlap, so the signed one stands for both. */
static unsigned kinds_of(const Type *memory)
{
    const Type *type = type_innermost(memory);
    unsigned kinds = (type->kind == TYPE_STRUCT ? type->kinds_inside : 1U << type->kind) & typed_kinds;
    unsigned unsigned_kinds = kinds & (ON_INTEGERS & ~ON_SIGNED);
    return (kinds & ~unsigned_kinds) | unsigned_kinds >> 1;
}

bool aliasing_has(unsigned kinds, const Type *type)
{
    return kinds >> (type->kind - (type_is_integer(type) && !type_is_signed(type))) & 1;
}

static bool is_pointer_cast(const Expression *expression)
{
    return expression->kind == EXPRESSION_CONVERT && expression->type->kind == TYPE_POINTER &&
           expression->type->element != expression->operands[0]->type->element;
}

static void count_cast(CastSearch *search, const Type *pointer, int change)
{
    unsigned kinds = kinds_of(pointer->element);
    for (TypeKind kind = 0; kind < TYPE_VECTOR; kind++)
        if (kinds >> kind & 1)
            search->escaping[kind] += change;
}

/* The kinds in the memory that a cast's operand points to. A packed field's bytes still hold the field. */
static unsigned kinds_behind(const Expression *pointer)
{
    if (pointer->kind == EXPRESSION_ADDRESS && pointer->operands[0]->kind == EXPRESSION_FIELD_BYTES) {
        const Expression *bytes = pointer->operands[0];
        return kinds_of(type_part(bytes->operands[0]->type, bytes->member));
    }
    return pointer->type->kind == TYPE_POINTER ? kinds_of(pointer->type->element) : 0;
}

static void note_cast(CastSearch *search, const Expression *cast)
{
    const Type *from = cast->operands[0]->type, *to = cast->type, *target = type_innermost(to->element);
    unsigned source_kinds = kinds_behind(cast->operands[0]), target_kinds = kinds_of(to->element);
    if (to->space == SPACE_SHARED &&
        (from->kind != TYPE_POINTER || to->element->align > from->element->align))
        search->result.raises_shared_alignment = true;
    if (target->kind == TYPE_STRUCT)
        map_add(search->context, &search->result.structs, target);
    if (!source_kinds)
        search->untyped_casts_to |= target_kinds;
    else if (!target_kinds)
        search->untyped_casts_from |= source_kinds;
    else if (source_kinds != target_kinds || (target_kinds & (target_kinds - 1)))
        search->result.casts_to |= target_kinds;
    count_cast(search, to, 1);
}

static void note_expression(Expression *expression, void *data)
{
    CastSearch *search = data;
    if (is_pointer_cast(expression)) {
        note_cast(search, expression);
    } else if (expression->kind == EXPRESSION_DEREFERENCE || expression->kind == EXPRESSION_ADDRESS) {
        /* Taking the address again undoes the dereference. */
        const Expression *root =
            expression->kind == EXPRESSION_ADDRESS ? place_root(expression->operands[0]) : expression;
        if (root->kind != EXPRESSION_DEREFERENCE)
            return;
        const Expression *pointer = root->operands[0];
        while (pointer->kind == EXPRESSION_OFFSET)
            pointer = pointer->operands[0];
        if (is_pointer_cast(pointer))
            count_cast(search, pointer->type, root == expression ? -1 : 1);
    }
}

Aliasing find_aliasing(const Module *module, const Language *language)
{
    CastSearch search = {.context = module->context};
    if (!language->has_strict_aliasing)
        return search.result;
    visit_module(module, &(Visitor){.expression = note_expression, .data = &search});
    unsigned untyped = search.untyped_casts_to | search.untyped_casts_from;
    if (untyped & (untyped - 1))
        search.result.casts_to |= search.untyped_casts_to;
    for (TypeKind kind = 0; kind < TYPE_VECTOR; kind++)
        if (search.escaping[kind] > 0)
            search.result.pointers_to |= search.result.casts_to & 1U << kind;
    return search.result;
}
