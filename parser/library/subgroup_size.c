/* The size of a kernel's subgroups. Bodies are built once, over a variable that stands in for the size. Here
 * each kernel gets its own size instead, and its own copies of the helpers that depend on that. What depends
 * only on the size is folded, so subgroups of 32 have a constant full mask. */
#include "ir/fold.h"
#include "ir/query.h"
#include "parser/library/groups.h"

Expression *subgroup_size(const PendingCall *call)
{
    Library *library = call->library;
    if (!library->subgroup_size)
        library->subgroup_size =
            ir_variable(call->module, "subgroup_size", type_scalar(TYPE_UINT), STORAGE_HOST, NO_SPAN);
    return ir_read(call->module, library->subgroup_size, call->span);
}

typedef struct {
    Library *library;
    uint32_t size;
    Map folded; /* The constants that came from the size. */
} Specializer;

static bool depends_on_size(const Library *library, const Function *function)
{
    const VariableList variables = reachable_variables(library->module->context, function);
    for (size_t index = 0; index < variables.count; index++)
        if (variables.items[index] == library->subgroup_size)
            return true;
    return false;
}

static void specialize(Expression *expression, void *data);

static Function *helper_for_size(Specializer *specializer, Function *helper)
{
    Library *library = specializer->library;
    Map *copies = &library->sized_helpers[__builtin_ctz(specializer->size)];
    Function *copy = map_get(copies, helper);
    if (copy)
        return copy;
    copy = depends_on_size(library, helper) ? ir_copy_function(library->module, helper) : helper;
    map_put(library->module->context, copies, helper, copy);
    if (copy != helper)
        visit_block(&copy->body, &(Visitor){.expression = specialize, .data = specializer});
    return copy;
}

static void specialize(Expression *expression, void *data)
{
    Specializer *specializer = data;
    Module *module = specializer->library->module;
    const Variable *variable = expression_variable(expression);
    Scalar value = {.bits = specializer->size};
    bool is_constant = variable && variable == specializer->library->subgroup_size;
    if (expression->kind == EXPRESSION_CALL)
        expression->callee = helper_for_size(specializer, expression->callee);
    if (expression->kind == EXPRESSION_SELECT && map_get(&specializer->folded, expression->operands[0]))
        *expression = *expression->operands[expression->operands[0]->constant.bits ? 1 : 2];
    for (size_t index = 0; index < expression->operand_count && !is_constant; index++)
        is_constant = map_get(&specializer->folded, expression->operands[index]) &&
                      type_is_scalar(expression->type) &&
                      fold_expression(expression, NULL, &value) == FOLD_OK;
    if (is_constant) {
        *expression = *ir_constant(module, expression->type, value, expression->span);
        map_add(module->context, &specializer->folded, expression);
    }
}

void fix_subgroup_size(Library *library, const Block *block, uint32_t size)
{
    visit_block(block, &(Visitor){.expression = specialize, .data = &(Specializer){library, size, {0}}});
}

void library_require_subgroups(Library *library, const Function *kernel, SubgroupRequest request)
{
    SubgroupRequest *kept = NEW(library->module->context, SubgroupRequest);
    *kept = request;
    map_put(library->module->context, &library->subgroup_requests, kernel, kept);
}

void library_size_subgroups(Library *library, const Function *kernel)
{
    Context *context = library->module->context;
    const SubgroupRequest *request = map_get(&library->subgroup_requests, kernel);
    const int64_t size = request ? request->size : WARP_SIZE;
    const bool has_subgroups = library->subgroup_size && depends_on_size(library, kernel);
    if (request && (size < 1 || size > WARP_SIZE || size & (size - 1)))
        diagnose(context, has_subgroups ? DIAGNOSTIC_UNSUPPORTED : DIAGNOSTIC_IGNORED, request->span,
                 "this '%s' %s: a subgroup has %d work-items, or the smaller power of two that "
                 "'intel_reqd_sub_group_size' asks for",
                 request->attribute, has_subgroups ? "is not supported" : "is ignored", WARP_SIZE);
    else if (has_subgroups)
        fix_subgroup_size(library, &kernel->body, (uint32_t)size);
}
