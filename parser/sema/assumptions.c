/* --assume: a promise from the command line becomes an assume() at the start of each kernel that it fits. */
#include "parser/irgen/cleanups.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/conversions.h"
#include "parser/sema/expressions.h"
#include "parser/sema/kernels.h"

static Node *check_assumption(Sema *sema, const char *text)
{
    return to_condition(sema, check_expression(sema, parse_option(sema->file, "--assume", text)));
}

/* An assumption fits a kernel in whose scope it is a valid condition. */
void emit_assumptions(Sema *sema)
{
    const StringList *assumptions = &sema->options->assumptions;
    for (size_t index = 0; index < assumptions->count; index++) {
        Errors errors = begin_tentative(sema);
        const Node *node = check_assumption(sema, assumptions->items[index]);
        if (!end_tentative(sema, errors) || !node)
            continue;
        map_add(sema->context, &sema->fitted_assumptions, assumptions->items[index]);
        Expression *condition = emit_value(sema, node);
        emit(sema, ir_evaluate(sema->module, ir_builtin(sema->module, BUILTIN_ASSUME, type_scalar(TYPE_VOID),
                                                        condition->span, 1, &condition)));
    }
}

void report_unfitted_assumptions(Sema *sema, const FunctionList *kernels)
{
    const StringList *assumptions = &sema->options->assumptions;
    for (size_t index = 0; kernels->count && index < assumptions->count; index++) {
        if (map_get(&sema->fitted_assumptions, assumptions->items[index]))
            continue;
        const Instance *kernel = map_get(&sema->instances, kernels->items[0]);
        Frame outer = enter_frame(sema, kernel->scope);
        if (check_assumption(sema, assumptions->items[index]))
            report(sema, DIAGNOSTIC_UNDECLARED, NO_SPAN,
                   "--assume='%s' can mention only a kernel's parameters", assumptions->items[index]);
        sema->frame = outer;
    }
}
