/* When destructors run: a temporary's at the end of its full expression, and a variable's wherever control
 * leaves its scope, C++17 [class.temporary] and [stmt.jump]. The objects that are alive form a list,
 * innermost first. */
#include "parser/irgen/cleanups.h"
#include "parser/irgen/irgen.h"
#include "parser/irgen/objects.h"
#include "parser/irgen/places.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/classes.h"
#include "parser/sema/functions.h"

Cleanup *schedule_cleanup(Sema *sema, const Cleanup **list, const Expression *place, const SourceType *type)
{
    if (!needs_destruction(sema, type))
        return NULL;
    Cleanup *cleanup = NEW(sema->context, Cleanup);
    *cleanup = (Cleanup){*list, place, type, NULL};
    *list = cleanup;
    return cleanup;
}

void emit_destruction(Sema *sema, const Expression *place, const SourceType *type)
{
    Module *module = sema->module;
    if (!needs_destruction(sema, type))
        return;
    if (type->kind == SOURCE_ARRAY) {
        Expression *index;
        Block *outer =
            redirect_statements(sema, &emit_index_loop(sema, 0, type->count, &index, place->span)->body);
        index = ir_binary(module, OPERATION_SUBTRACT,
                          ir_integer(module, index->type, (int64_t)type->count - 1, place->span), index);
        emit_destruction(sema, ir_element(module, copy(sema, place), index), type->element);
        redirect_statements(sema, outer);
        return;
    }
    Instance *destructor = destructor_of(sema, type->record);
    if (destructor && is_host_only(sema, destructor))
        report_host_function(sema, destructor->symbol, place->span);
    else if (destructor)
        emit_call(sema, destructor, (Expression *[]){take_address(sema, copy(sema, place))}, place->span);
}

void emit_cleanups(Sema *sema, const Cleanup *inner, const Cleanup *outer)
{
    for (; inner != outer; inner = inner->outer) {
        Block *block = sema->frame.block;
        if (inner->is_alive)
            redirect_statements(sema, &emit(sema, ir_if(sema->module, ir_read(sema->module, inner->is_alive,
                                                                              inner->place->span)))
                                           ->body);
        emit_destruction(sema, inner->place, inner->type);
        sema->frame.block = block;
    }
}

void leave_cleanups(Sema *sema, const Cleanup *outer)
{
    const Block *block = sema->frame.block;
    StatementKind last = block->count ? LIST_LAST(block)->kind : STATEMENT_BLOCK;
    if (last != STATEMENT_RETURN && last != STATEMENT_BREAK && last != STATEMENT_CONTINUE)
        emit_cleanups(sema, sema->frame.cleanups, outer);
    sema->frame.cleanups = outer;
}

/* The state of the enclosing full expression, saved while a nested one is lowered. */
typedef struct {
    Block *root;
    const Cleanup *temporaries;
    bool is_conditional;
} FullExpression;

static FullExpression begin_full_expression(Sema *sema)
{
    Frame *frame = &sema->frame;
    FullExpression outer = {frame->root, frame->temporaries, frame->is_conditional};
    frame->root = frame->block;
    frame->temporaries = NULL;
    frame->is_conditional = false;
    return outer;
}

static void end_full_expression(Sema *sema, FullExpression outer)
{
    emit_cleanups(sema, sema->frame.temporaries, NULL);
    sema->frame.root = outer.root;
    sema->frame.temporaries = outer.temporaries;
    sema->frame.is_conditional = outer.is_conditional;
}

Expression *emit_value(Sema *sema, const Node *node)
{
    FullExpression outer = begin_full_expression(sema);
    Expression *value = lower_value(sema, node);
    if (sema->frame.temporaries && value->kind != EXPRESSION_CONSTANT)
        value = spill_value(sema, "value", reclaim_temporary(sema, value));
    end_full_expression(sema, outer);
    return value;
}

void emit_effect(Sema *sema, const Node *node)
{
    FullExpression outer = begin_full_expression(sema);
    if (node)
        lower_effect(sema, node);
    end_full_expression(sema, outer);
}

void emit_into(Sema *sema, const Node *node, const Expression *place)
{
    FullExpression outer = begin_full_expression(sema);
    if (node)
        lower_into(sema, node, place);
    end_full_expression(sema, outer);
}

void emit_into_part(Sema *sema, const Node *node, const Expression *object, const Symbol *part)
{
    FullExpression outer = begin_full_expression(sema);
    if (node)
        lower_into_part(sema, node, object, part);
    end_full_expression(sema, outer);
}
