/* The device functions that only whole CUDA programs have, because only the CPU and the interpreter can carry
 * them out. Any other source finds their names in refused_names.c. */
#include "parser/library/catalog.h"

static Expression *build_grid_barrier(PendingCall *call)
{
    const char *condition = "grid.sync() needs a cooperative launch";
    Expression *operands[] = {emit_builtin(call, BUILTIN_IS_COOPERATIVE, 0, NULL),
                              ir_string(call->module, condition, strlen(condition), call->span)};
    emit_builtin(call, BUILTIN_ASSERT, COUNT_OF(operands), operands);
    return emit_builtin(call, BUILTIN_GRID_BARRIER, 0, NULL);
}

static Expression *build_allocation(PendingCall *call)
{
    return emit_builtin(call, BUILTIN_ALLOCATE, 1, call->operands);
}

static const Row rows[] = {
    {"malloc", "_(l)", .build = build_allocation},
    {"free", "v(p)", .builtin = BUILTIN_RELEASE},
    {"__kcc_allocate", "_(l)", .build = build_allocation},
    {"__kcc_release", "v(p)", .builtin = BUILTIN_RELEASE},
    {"clock", "l()", .builtin = BUILTIN_CLOCK},
    {"clock64", "l()", .builtin = BUILTIN_CLOCK},
    {"__kcc_is_cooperative", "b()", .builtin = BUILTIN_IS_COOPERATIVE},
    {"__kcc_sync_grid", "v()", .build = build_grid_barrier},
};

bool library_has_heap(const Library *library)
{
    return library->module->settings->is_unit;
}

bool spell_unit_function(Library *library, const char *name, Callee *callee)
{
    for (size_t index = 0; library->module->settings->is_unit && index < COUNT_OF(rows); index++) {
        if (strcmp(rows[index].name, name) == 0) {
            callee->row = rows[index];
            return true;
        }
    }
    return false;
}
