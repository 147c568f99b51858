/* What attributes mean: alignments, and the sizes of block and subgroup that a kernel allows. */
#include "parser/sema/attributes.h"
#include "parser/irgen/irgen.h"
#include "parser/sema/classes.h"
#include "parser/sema/constants.h"
#include "parser/sema/declarators.h"
#include "parser/sema/packs.h"

enum { DEFAULT_ALIGNMENT = 16, LARGEST_ALIGNMENT = 4096 };

const Attribute *find_attribute(const Declaration *declaration, const Declarator *declarator,
                                AttributeKind kind)
{
    const AttributeList *lists[] = {&declaration->specifiers.attributes, &declarator->attributes};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t index = 0; index < lists[list]->count; index++)
            if (lists[list]->items[index].kind == kind)
                return &lists[list]->items[index];
    return NULL;
}

void check_attributes(Sema *sema, const Declaration *declaration, const Declarator *declarator,
                      unsigned allowed)
{
    for (AttributeKind kind = 0; kind <= ATTRIBUTE_REFUSED; kind++) {
        const Attribute *attribute =
            allowed & (1U << kind) ? NULL : find_attribute(declaration, declarator, kind);
        if (!attribute)
            continue;
        if (kind > ATTRIBUTE_PACKED)
            report(sema, DIAGNOSTIC_UNSUPPORTED, attribute->span, "the attribute '%s' is not supported here",
                   attribute->name);
        else
            report(sema, sema->rules->is_strict ? DIAGNOSTIC_DECLARATION : DIAGNOSTIC_IGNORED,
                   attribute->span, "'%s' applies only to %s", attribute->name,
                   kind == ATTRIBUTE_BINDING   ? "shared variables"
                   : kind == ATTRIBUTE_ALIGNED ? "variables, fields and structs"
                   : kind == ATTRIBUTE_PACKED  ? "fields and structs"
                                               : "kernels");
    }
}

static uint32_t alignment_of(Sema *sema, const Attribute *attribute)
{
    if (!attribute->arguments.count)
        return DEFAULT_ALIGNMENT;
    const Syntax *argument = attribute->arguments.items[0];
    if (argument->kind == SYNTAX_EXPANSION) {
        uint32_t largest = 0;
        Attribute each = {.arguments = {(Syntax **)&argument->first, 1, 1}};
        for (Expander expander = expand_syntax(sema, argument->first); next_element(sema, &expander);) {
            uint32_t align = alignment_of(sema, &each);
            largest = align > largest ? align : largest;
        }
        return largest;
    }
    if (argument->kind == SYNTAX_TYPE) {
        const SourceType *type = resolve_type_name(sema, argument);
        return type && require_complete(sema, referent(type), argument->span)
                   ? lower_type(sema, referent(type), argument->span)->align
                   : 0;
    }
    int64_t align = 0;
    if (!check_integer_constant(sema, argument, "an alignment", &align))
        return 0;
    if (align >= 0 && align <= LARGEST_ALIGNMENT && !(align & (align - 1)))
        return (uint32_t)align;
    report(sema, DIAGNOSTIC_DECLARATION, argument->span, "an alignment must be a power of two, at most %d",
           LARGEST_ALIGNMENT);
    return 0;
}

uint32_t requested_alignment(Sema *sema, const AttributeList *attributes)
{
    uint32_t largest = 0;
    for (size_t index = 0; index < attributes->count; index++) {
        const Attribute *attribute = &attributes->items[index];
        uint32_t align = attribute->kind == ATTRIBUTE_ALIGNED ? alignment_of(sema, attribute) : 0;
        largest = align > largest ? align : largest;
    }
    return largest;
}

uint32_t declared_alignment(Sema *sema, const Declaration *declaration, const Declarator *declarator)
{
    uint32_t before = requested_alignment(sema, &declaration->specifiers.attributes);
    uint32_t after = requested_alignment(sema, &declarator->attributes);
    return before > after ? before : after;
}

static void read_block_size(Sema *sema, const Attribute *attribute, Function *kernel)
{
    int64_t sizes[3] = {1, 1, 1}, total = 1;
    if (attribute->arguments.count < 1 || attribute->arguments.count > COUNT_OF(sizes)) {
        report(sema, DIAGNOSTIC_BLOCK_SIZE, attribute->span, "'%s' takes one to three sizes",
               attribute->name);
        return;
    }
    for (size_t axis = 0; axis < attribute->arguments.count; axis++) {
        const Syntax *size = attribute->arguments.items[axis];
        if (!check_integer_constant(sema, size, "a block size", &sizes[axis]))
            return;
        if (sizes[axis] < 1 || sizes[axis] > LIMIT_BLOCK_THREADS ||
            (total *= sizes[axis]) > LIMIT_BLOCK_THREADS) {
            report(sema, DIAGNOSTIC_BLOCK_SIZE, size->span, "a block has from 1 to %d threads",
                   LIMIT_BLOCK_THREADS);
            return;
        }
    }
    for (size_t axis = 0; axis < COUNT_OF(sizes); axis++)
        kernel->block[axis] = (uint32_t)sizes[axis];
}

/* Qualcomm's attribute takes a string, which stands for 64 work-items or more. */
static void read_subgroup_size(Sema *sema, const Attribute *attribute, const Function *kernel)
{
    SubgroupRequest request = {attribute->name, attribute->span, 0};
    if (attribute->arguments.count != 1 || attribute->arguments.items[0]->kind == SYNTAX_STRING ||
        check_integer_constant(sema, attribute->arguments.items[0], "a subgroup size", &request.size))
        library_require_subgroups(sema->library, kernel, request);
}

void apply_kernel_attributes(Sema *sema, const Symbol *symbol, Function *kernel)
{
    const Attribute *block = find_attribute(symbol->declaration, symbol->declarator, ATTRIBUTE_BLOCK);
    const Attribute *bounds =
        find_attribute(symbol->declaration, symbol->declarator, ATTRIBUTE_LAUNCH_BOUNDS);
    const Attribute *subgroup =
        find_attribute(symbol->declaration, symbol->declarator, ATTRIBUTE_SUBGROUP_SIZE);
    int64_t threads = 0;
    if (subgroup)
        read_subgroup_size(sema, subgroup, kernel);
    if (block)
        read_block_size(sema, block, kernel);
    if (bounds && bounds->arguments.count &&
        check_integer_constant(sema, bounds->arguments.items[0], "a launch bound", &threads) && threads > 0)
        kernel->maximum_threads = threads < LIMIT_BLOCK_THREADS ? (uint32_t)threads : LIMIT_BLOCK_THREADS;
}
