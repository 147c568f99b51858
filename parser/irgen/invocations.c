/* Lowering of calls. A call has effects, so it becomes a statement. Its result goes into a temporary, which
 * the consumer may remove again with reclaim_temporary(). */
#include "parser/irgen/irgen.h"
#include "parser/irgen/places.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/constants.h"
#include "parser/sema/functions.h"
#include "parser/sema/warnings.h"

Expression *emit_call(Sema *sema, Instance *instance, Expression **arguments, Span span)
{
    instance = use_function(sema, instance, span);
    Function *function = instance->function;
    Expression *result = NULL;
    if (instance->progress == UNRESOLVED && !repeat_failure(sema, instance->failure))
        return NULL;
    for (size_t index = 0; index < function->parameters.count; index++)
        arguments[index] = fit_value(sema, arguments[index], function->parameters.items[index]->type);
    if (inline_call(sema, instance, arguments, span, &result))
        return result;
    Expression *action = ir_call(sema->module, function, span, arguments);
    if (function->result->kind == TYPE_VOID) {
        emit(sema, ir_evaluate(sema->module, action));
        return NULL;
    }
    if (is_constexpr(sema, instance) && type_is_scalar(function->result) && !sema->frame.is_unevaluated)
        result = evaluate(sema, &(Block){0}, action, &sema->folding_steps, &(FoldStatus){0});
    return result ? result : spill_value(sema, "result", action);
}

Expression *lower_call(Sema *sema, const Node *node, const Expression *place)
{
    bool constructs = node->kind == NODE_CONSTRUCT;
    Expression **slots = NEW_ARRAY(sema->context, Expression *, node->count + 2),
               **values = slots + constructs;
    if (node->is_right_first && node->count == 2) {
        values[1] = lower_value(sema, node->operands[1]);
        values[0] = lower_after(sema, &values[1], node->operands[0]);
    } else {
        lower_in_order(sema, node->operands, node->count, values);
    }
    if (place)
        slots[constructs ? 0 : (node->instance->object != NULL) + node->instance->parameters.count] =
            take_address(sema, copy(sema, place));
    return emit_call(sema, node->instance, slots, node->span);
}

/* The library reports its own errors, so the diagnostics of a tentative call are collected and thrown
 * away. */
bool ask_library(Sema *sema, const Node *call, Expression *const *values, Expression **result)
{
    LibraryArgument *arguments = NEW_ARRAY(sema->context, LibraryArgument, call->count);
    for (size_t index = 0; index < call->count; index++) {
        values[index]->span = user_span(sema, call->operands[index]->span);
        Scalar known = {0};
        const bool is_known =
            type_is_integer(values[index]->type) && fold(sema, values[index], &known) == FOLD_OK;
        arguments[index] =
            (LibraryArgument){values[index], call->operands[index]->type->kind == SOURCE_FLEXIBLE,
                              index < 8 && (call->converted_classes >> index & 1), is_known, known.integer};
    }
    LibraryCall request = {call->path->name, user_span(sema, call->span), arguments, call->count,
                           sema->frame.block};
    Diagnostics *diagnostics = context_diagnostics(sema->context), kept = *diagnostics;
    if (sema->errors.is_quiet)
        *diagnostics = (Diagnostics){0};
    bool is_valid = library_call(sema->library, &request, result);
    const Diagnostic *unheard =
        !is_valid && sema->errors.is_quiet && diagnostics->list.count ? LIST_LAST(&diagnostics->list) : NULL;
    if (sema->errors.is_quiet)
        *diagnostics = kept;
    if (unheard)
        report(sema, unheard->kind, unheard->span, "%s", unheard->message);
    else if (!is_valid)
        count_error(sema);
    return is_valid;
}

Expression *lower_library_call(Sema *sema, const Node *node)
{
    Expression **values = NEW_ARRAY(sema->context, Expression *, node->count), *result = NULL;
    size_t errors = sema->errors.count;
    lower_in_order(sema, node->operands, node->count, values);
    if (sema->errors.count != errors || !ask_library(sema, node, values, &result) || !result)
        return NULL;
    warn_of_library_call(sema, result);
    return result;
}
