/* `break`, `continue`, `goto` and `return`. Each destroys the variables of the scopes that it leaves. */
#include "parser/irgen/cleanups.h"
#include "parser/irgen/irgen.h"
#include "parser/irgen/jumps.h"
#include "parser/irgen/places.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/deduction.h"
#include "parser/sema/expressions.h"
#include "parser/sema/functions.h"
#include "parser/sema/initialization.h"
#include "parser/sema/overloads.h"
#include "parser/sema/statements.h"

/* A label or a goto. The destructors that a goto runs can be emitted only once its label is known. */
typedef struct {
    const Path *name;
    Statement *mark;
    const Cleanup *cleanups;
    Block *destructors;
} LabelOrGoto;

struct Labels {
    Map labels; /* name -> LabelOrGoto */
    LIST_OF(LabelOrGoto) gotos;
    bool has_goto; /* Without a goto, labels emit nothing. */
};

static bool may_jump(Sema *sema, const Syntax *jump)
{
    if (sema->frame.is_in_expression)
        report(sema, DIAGNOSTIC_UNSUPPORTED, jump->span,
               "'%s' out of a statement expression is not supported",
               jump->kind == SYNTAX_GOTO || jump->kind == SYNTAX_LABEL ? "goto" : jump->token->text);
    return !sema->frame.is_in_expression;
}

void check_jump(Sema *sema, const Syntax *syntax)
{
    bool is_break = syntax->kind == SYNTAX_BREAK;
    JumpTarget exit = is_break ? sema->frame.break_exit : sema->frame.continue_exit;
    if (exit.exists) {
        emit_cleanups(sema, sema->frame.cleanups, exit.cleanups);
        emit(sema, ir_statement(sema->module, is_break ? STATEMENT_BREAK : STATEMENT_CONTINUE, syntax->span));
    } else if (may_jump(sema, syntax)) {
        report(sema, DIAGNOSTIC_SYNTAX, syntax->span,
               is_break ? "'break' is not inside a loop or a switch" : "'continue' is not inside a loop");
    }
}

static LabelOrGoto new_site(Sema *sema, const Syntax *syntax)
{
    Block *destructors =
        syntax->kind == SYNTAX_GOTO && sema->frame.cleanups ? emit_block(sema, syntax->span) : NULL;
    return (LabelOrGoto){syntax->path, emit(sema, ir_statement(sema->module, STATEMENT_BLOCK, syntax->span)),
                         sema->frame.cleanups, destructors};
}

void check_label(Sema *sema, const Syntax *syntax)
{
    const LabelOrGoto *earlier = map_get(&sema->frame.labels->labels, syntax->path->name);
    if (sema->frame.is_in_expression || !sema->frame.labels->has_goto)
        return;
    if (earlier) {
        NOTE(sema,
             report(sema, DIAGNOSTIC_DECLARATION, syntax->span, "redefinition of the label '%s'",
                    syntax->path->name),
             earlier->name->span, "the earlier one is here");
        return;
    }
    LabelOrGoto *label = NEW(sema->context, LabelOrGoto);
    *label = new_site(sema, syntax);
    map_put(sema->context, &sema->frame.labels->labels, syntax->path->name, label);
    /* A later goto may make a loop of what follows. */
    sema->frame.loop_depth++;
}

void check_goto(Sema *sema, const Syntax *syntax)
{
    if (may_jump(sema, syntax))
        LIST_PUSH(sema->context, &sema->frame.labels->gotos, new_site(sema, syntax));
}

static void resolve_gotos(Sema *sema)
{
    const Labels *labels = sema->frame.labels;
    JumpList jumps = {0};
    for (size_t index = 0; index < labels->gotos.count; index++) {
        const LabelOrGoto *site = &labels->gotos.items[index],
                          *label = map_get(&labels->labels, site->name->name);
        const Cleanup *kept = site->cleanups;
        while (label && kept && kept != label->cleanups)
            kept = kept->outer;
        if (!label || kept != label->cleanups) {
            report(sema, label ? DIAGNOSTIC_DECLARATION : DIAGNOSTIC_UNDECLARED, site->name->span,
                   label ? "the jump to '%s' passes a variable that has a destructor"
                         : "there is no label '%s' in this function",
                   site->name->name);
            continue;
        }
        Block *outer = redirect_statements(sema, site->destructors);
        emit_cleanups(sema, site->cleanups, kept);
        redirect_statements(sema, outer);
        LIST_PUSH(sema->context, &jumps, (Jump){site->mark, label->mark});
    }
    if (jumps.count && !sema->errors.count &&
        !structure_jumps(sema->module, sema->frame.instance->function, &jumps))
        count_error(sema);
}

/* ---- return ---- */

typedef struct {
    Name returned; /* The name that every `return` so far has returned. */
    bool returns_other, has_goto;
    size_t declarations;
} BodySummary;

/* With `counts`, the declarations of the returned name are counted. A lambda's statements are not entered. */
static void survey(const Syntax *syntax, BodySummary *found, bool counts)
{
    if (!syntax || syntax->kind < SYNTAX_EXPRESSION)
        return;
    found->has_goto |= syntax->kind == SYNTAX_GOTO;
    if (syntax->kind == SYNTAX_RETURN) {
        const Syntax *value = syntax->first;
        Name name = value && value->kind == SYNTAX_NAME && !value->path->qualifier ? value->path->name : NULL;
        found->returns_other |= !name || (found->returned && found->returned != name);
        found->returned = name;
    }
    for (size_t index = 0; counts && syntax->kind == SYNTAX_DECLARATION && syntax->declaration &&
                           index < syntax->declaration->declarators.count;
         index++) {
        const Declarator *declarator = syntax->declaration->declarators.items[index];
        found->declarations +=
            (declarator->path && declarator->path->name == found->returned) + 2 * declarator->bindings.count;
    }
    const Syntax *parts[] = {syntax->first, syntax->second, syntax->third, syntax->fourth};
    for (size_t index = 0; index < COUNT_OF(parts); index++)
        survey(parts[index], found, counts);
    for (size_t index = 0; index < syntax->list.count; index++)
        survey(syntax->list.items[index], found, counts);
}

void begin_exits(Sema *sema, const Syntax *body)
{
    Instance *instance = sema->frame.instance;
    BodySummary found = {0};
    survey(body, &found, false);
    sema->frame.labels = NEW(sema->context, Labels);
    sema->frame.labels->has_goto = found.has_goto;
    if (instance->result_address && !found.returns_other && !found.has_goto) {
        survey(body, &found, true);
        instance->returned_name = found.declarations == 1 ? found.returned : NULL;
    }
}

static void set_result(Sema *sema, Instance *instance, const SourceType *result)
{
    SourceType type = *instance->type;
    instance->result = type.element = is_class(result) ? result : result->bare;
    instance->type = intern_type(sema, type);
    define_result(sema, instance);
}

void finish_exits(Sema *sema)
{
    Instance *instance = sema->frame.instance;
    leave_cleanups(sema, NULL);
    if (!instance->result && !sema->errors.count)
        set_result(sema, instance, basic_type(sema, SOURCE_VOID));
    resolve_gotos(sema);
}

/* Whether the implicit move is used: it is if a constructor takes the rvalue, or if a conversion function
 * makes the result itself. */
static bool keeps_move(Sema *sema, Node *value, const SourceType *type, const Node *moved)
{
    const Instance *chosen = moved->kind == NODE_CONSTRUCT ? moved->instance : NULL;
    if (!is_reference_related(sema, type, value->type)) {
        OverloadChoice choice =
            choose_user_conversion(sema, no_op_cast(sema, value, value->type, XVALUE), type, false);
        chosen = choice.best ? choice.best->instance : chosen;
    }
    if (chosen && chosen->symbol->name == sema->names.conversion)
        return referent(chosen->result)->record == type->record;
    return !chosen || chosen->type->list->items[0]->kind != SOURCE_LVALUE_REFERENCE;
}

/* C++17 [class.copy.elision]: a local variable is first tried as an rvalue. */
static Node *initialize_result(Sema *sema, const Instance *instance, Node *value)
{
    const SourceType *type = instance->result;
    const Symbol *local = value->kind == NODE_VARIABLE && value->category == LVALUE ? value->symbol : NULL;
    if (sema->is_cplusplus && local && local->is_automatic && local->owner == instance &&
        !is_reference(local->type) && !(local->type->qualifiers & QUALIFIER_VOLATILE) && is_class(type) &&
        (!type->record->is_plain || (is_class(local->type) && local->type->record != type->record))) {
        Errors errors = begin_substitution(sema);
        Node *moved =
            initialize(sema, type, no_op_cast(sema, value, value->type, XVALUE), COPY_INITIALIZATION);
        bool takes_rvalue = moved && keeps_move(sema, value, type, moved);
        if (end_tentative(sema, errors) && takes_rvalue)
            return moved;
    }
    return initialize(sema, type, value, COPY_INITIALIZATION);
}

static Expression *emit_result(Sema *sema, Instance *instance, Node *value, Span span)
{
    if (value->kind == NODE_VARIABLE && instance->result_address &&
        value->symbol->variable == instance->result_address)
        return NULL;
    const Node *result = initialize_result(sema, instance, value);
    if (result && result->kind == NODE_ADDRESS && is_reference(result->type) &&
        result->operands[0]->kind == NODE_TEMPORARY)
        result = REJECT(sema, UNSUPPORTED, value->span,
                        "a reference to this value cannot be returned; return it by value");
    if (!result || instance->result_address) {
        emit_into(sema, result,
                  instance->result_address
                      ? follow_pointer(sema, ir_read(sema->module, instance->result_address, span))
                      : NULL);
        return NULL;
    }
    Expression *lowered = fit_value(sema, emit_value(sema, result), instance->function->result);
    return sema->frame.cleanups && lowered->kind != EXPRESSION_CONSTANT
               ? spill_value(sema, "result", reclaim_temporary(sema, lowered))
               : lowered;
}

void check_return(Sema *sema, const Syntax *syntax)
{
    Instance *instance = sema->frame.instance;
    const SourceType *none = basic_type(sema, SOURCE_VOID);
    Node *value = !may_jump(sema, syntax) ? NULL
                  : syntax->first         ? check_expression(sema, syntax->first)
                                          : leaf_node(sema, NODE_ZERO, none, PRVALUE, syntax->span);
    if (value && !instance->result) {
        WrittenResult written = written_result(sema, instance->symbol);
        const SourceType *deduced = value->type && value->type->kind == SOURCE_VOID
                                        ? none
                                        : deduce_placeholder(sema, written.specifiers, written.declarator,
                                                             written.skipped, syntax->first, value);
        if (deduced)
            set_result(sema, instance, deduced);
    }
    if (!value || !instance->result)
        return;
    Statement *statement = ir_statement(sema->module, STATEMENT_RETURN, syntax->span);
    if (instance->result->kind != SOURCE_VOID && !syntax->first)
        report(sema, DIAGNOSTIC_TYPE, syntax->span, "'%s' must return a value of type '%s'",
               instance->symbol->name, spell(sema, instance->result));
    else if (instance->result->kind != SOURCE_VOID)
        statement->value = emit_result(sema, instance, value, syntax->span);
    else if (is_typed(value) && value->type->kind == SOURCE_VOID)
        emit_effect(sema, value);
    else
        report(sema, DIAGNOSTIC_TYPE, value->span, "'%s' is %s, and cannot return a value",
               instance->symbol->name, instance->is_kernel ? "a kernel" : "void");
    emit_cleanups(sema, sema->frame.cleanups, NULL);
    emit(sema, statement);
}
