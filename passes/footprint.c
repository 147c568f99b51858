/* Footprint: which shared variables does each kernel reach, and where does each one lie?
 *
 * Sorting by decreasing alignment leaves padding only after a variable that was given more alignment than
 * its size. No sum can overflow: a variable has at most LIMIT_TYPE_BYTES, and a file far fewer than 2^32 of
 * them.
 *
 * Needs:  the call graph.
 * Gives:  each kernel's `footprint`, with Metal's threadgroup indices assigned.
 */
#include "ir/query.h"
#include "passes/passes.h"
#include "support/diagnostics.h"

#include <stdlib.h>

enum { DYNAMIC_ALIGNMENT = 16 };

static int compare_slots(const void *left, const void *right)
{
    const SharedSlot *first = left, *second = right;
    if (variable_is_dynamic(first->variable) != variable_is_dynamic(second->variable))
        return variable_is_dynamic(first->variable) ? 1 : -1;
    if (first->align != second->align)
        return first->align < second->align ? 1 : -1;
    return (first->variable->serial > second->variable->serial) -
           (first->variable->serial < second->variable->serial);
}

static const void *binding_key(int binding)
{
    return (const void *)((uintptr_t)binding + 1);
}

/* The slots are still in declaration order. */
static void assign_bindings(Context *context, const Function *kernel, Footprint *footprint)
{
    Map holders = {0};
    for (size_t i = 0; i < footprint->slots.count; i++) {
        const Variable *variable = footprint->slots.items[i].variable;
        if (variable->metal_binding == NO_BINDING)
            continue;
        const Variable *holder = map_get(&holders, binding_key(variable->metal_binding));
        if (holder) {
            Diagnostic *error = diagnose(context, DIAGNOSTIC_DECLARATION, variable->span,
                                         "'%s' and '%s' both have binding %d in kernel '%s'", holder->name,
                                         variable->name, variable->metal_binding, kernel->name);
            diagnostic_note(context, error, holder->span, "'%s' is declared here", holder->name);
        }
        map_put(context, &holders, binding_key(variable->metal_binding), variable);
    }
    int next = 0;
    for (size_t i = 0; i < footprint->slots.count; i++) {
        SharedSlot *slot = &footprint->slots.items[i];
        if (slot->metal_binding != NO_BINDING || !variable_is_dynamic(slot->variable))
            continue;
        while (map_get(&holders, binding_key(next)))
            next++;
        slot->metal_binding = next++;
    }
}

static Footprint lay_out(Context *context, const Function *kernel)
{
    const VariableList variables = reachable_variables(context, kernel);
    Footprint footprint = {0};
    for (size_t i = 0; i < variables.count; i++) {
        Variable *variable = variables.items[i];
        const uint32_t least = variable_is_dynamic(variable) ? DYNAMIC_ALIGNMENT : variable->type->align;
        if (variable->storage == STORAGE_SHARED)
            LIST_PUSH(context, &footprint.slots,
                      (SharedSlot){variable, 0, variable->align > least ? variable->align : least,
                                   variable->metal_binding});
    }
    if (!footprint.slots.count)
        return footprint;
    assign_bindings(context, kernel, &footprint);
    qsort(footprint.slots.items, footprint.slots.count, sizeof(SharedSlot), compare_slots);
    for (size_t i = 0; i < footprint.slots.count && !variable_is_dynamic(footprint.slots.items[i].variable);
         i++) {
        SharedSlot *slot = &footprint.slots.items[i];
        slot->offset = align_up(footprint.static_bytes, slot->align);
        footprint.static_bytes = slot->offset + slot->variable->type->size;
    }
    return footprint;
}

void compute_footprints(Module *module)
{
    const FunctionList kernels = module_kernels(module);
    for (size_t i = 0; i < kernels.count; i++)
        kernels.items[i]->footprint = lay_out(module->context, kernels.items[i]);
}
