/* Creates the IR function for an instance, and checks its body. A call only creates the Function. The body is
 * checked later, once a kernel is known to reach it, so a long chain of calls does not deepen the compiler's
 * stack. It is checked earlier only if a constant or a type depends on it. */
#include "parser/irgen/irgen.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/calls.h"
#include "parser/sema/classes.h"
#include "parser/sema/functions.h"
#include "parser/sema/kernels.h"
#include "parser/sema/linking.h"
#include "parser/sema/statements.h"
#include "parser/sema/warnings.h"

/* Operators and constructors get names that every target can spell. */
static const char *function_name(Sema *sema, const Instance *instance)
{
    static const struct {
        char sign;
        const char *word;
    } words[] = {{'+', "plus"},   {'-', "minus"}, {'*', "times"}, {'/', "divide"},
                 {'%', "modulo"}, {'=', "equal"}, {'<', "less"},  {'>', "greater"},
                 {'!', "not"},    {'&', "and"},   {'|', "or"},    {'^', "xor"},
                 {'~', "invert"}, {'[', "index"}, {'(', "call"},  {',', "comma"}};
    Name name = instance->symbol->name;
    if (is_in_header(sema, instance->symbol->span))
        name += strspn(name, "_");
    Text text = {0};
    if (instance->object && instance->object->symbol->name)
        text_format(sema->context, &text, "%s_", instance->object->symbol->name);
    if (name[0] == '(')
        text_append_bytes(sema->context, &text, name + 1, strlen(name) - 2);
    size_t length = strcspn(name, "+-*/%=<>!&|^~[(,");
    text_append_bytes(sema->context, &text, name, length);
    for (const char *sign = name + length; length && *sign; sign++)
        for (size_t index = 0; index < COUNT_OF(words); index++)
            if (words[index].sign == *sign)
                text_format(sema->context, &text, "_%s", words[index].word);
    return text_string(&text);
}

static Variable *add_parameter(Sema *sema, Instance *instance, const char *name, const SourceType *type,
                               Span span)
{
    Variable *variable =
        ir_variable(sema->module, name, lower_type(sema, type, span), STORAGE_PARAMETER, span);
    LIST_PUSH(sema->context, &instance->function->parameters, variable);
    return variable;
}

void define_result(Sema *sema, Instance *instance)
{
    const SourceType *result = instance->result;
    Span span = instance->symbol->span;
    if (is_class(result) && !require_complete(sema, result, span))
        return;
    if (is_passed_indirectly(sema, result))
        instance->result_address =
            add_parameter(sema, instance, "result", pointer_to(sema, result->bare), span);
    else
        instance->function->result = lower_type(sema, result, span);
}

static void create_function(Sema *sema, Instance *instance)
{
    const Symbol *symbol = instance->symbol;
    if (sema->functions.count >= LIMIT_FUNCTIONS)
        diagnose_fatal(sema->context, DIAGNOSTIC_LIMIT, user_span(sema, symbol->span),
                       "too many functions: the limit is %d", LIMIT_FUNCTIONS);
    instance->function =
        ir_function(sema->module, function_name(sema, instance), type_scalar(TYPE_VOID), symbol->span);
    instance->function->is_kernel = instance->is_kernel;
    map_put(sema->context, &sema->instances, instance->function, instance);
    LIST_PUSH(sema->context, &sema->functions, instance);
    if (instance->object)
        add_parameter(sema, instance, "self",
                      pointer_to(sema, add_qualifiers(sema, instance->object->type,
                                                      instance->type->flags & QUALIFIERS_CV)),
                      symbol->span);
    for (size_t index = 0; index < instance->parameters.count; index++) {
        Symbol *parameter = instance->parameters.items[index];
        parameter->is_indirect = require_complete(sema, parameter->type, parameter->span) &&
                                 !instance->is_kernel && is_passed_indirectly(sema, parameter->type);
        add_parameter(sema, instance, "unused",
                      parameter->is_indirect ? pointer_to(sema, parameter->type->bare) : parameter->type,
                      parameter->span);
    }
    if (instance->result)
        define_result(sema, instance);
}

Instance *use_function(Sema *sema, Instance *instance, Span use)
{
    instance = find_definition(sema, instance);
    if (instance->function)
        return instance;
    const Instance *caller = sema->frame.instance;
    instance->first_use = user_span(sema, use);
    instance->depth = caller && (instance->arguments || instance->object) ? caller->depth + 1 : 0;
    if (instance->depth > LIMIT_NESTING)
        diagnose_fatal(sema->context, DIAGNOSTIC_LIMIT, instance->first_use,
                       "templates are nested too deeply: the limit is %d", LIMIT_NESTING);
    SuspendedAnalysis outer = begin_definition(sema, instance->scope, use);
    create_function(sema, instance);
    repeat_failure(sema, instance->failure = end_definition(sema, &outer));
    return instance;
}

/* ---- Variables that no statement needs ---- */

typedef struct {
    Sema *sema;
    Map used;
    bool has_candidates;
} LocalUses;

/* Whether a declaration can be dropped if it is unused: a const that served only in array sizes and the like,
 * or an empty object. */
static bool is_droppable(Sema *sema, const Statement *statement)
{
    const Expression *known =
        statement->kind == STATEMENT_DECLARE ? map_get(&sema->known_values, statement->variable) : NULL;
    return known &&
           (known->kind == EXPRESSION_CONSTANT || (known->kind == EXPRESSION_COMPOSE && sema->is_cplusplus));
}

static void note_candidate(Statement *statement, void *data)
{
    LocalUses *uses = data;
    uses->has_candidates |= is_droppable(uses->sema, statement);
}

static void note_use(Expression *expression, void *data)
{
    LocalUses *uses = data;
    if (expression->kind == EXPRESSION_VARIABLE && map_get(&uses->sema->known_values, expression->variable))
        map_add(uses->sema->context, &uses->used, expression->variable);
}

static void drop_if_unused(Statement *statement, Block *output, void *data)
{
    LocalUses *uses = data;
    if (!is_droppable(uses->sema, statement) || map_get(&uses->used, statement->variable))
        ir_append(uses->sema->module, output, statement);
}

static void drop_unused_constants(Sema *sema, Block *body)
{
    LocalUses uses = {.sema = sema};
    visit_block(body, &(Visitor){note_candidate, note_use, &uses});
    if (uses.has_candidates)
        rewrite_block(sema->module, body, drop_if_unused, &uses);
}

/* ---- Bodies ---- */

static void emit_body(Sema *sema, Instance *instance, const Syntax *body)
{
    bool copies = is_synthesized(instance) && instance->parameters.count;
    define_parameters(sema, instance);
    begin_exits(sema, body);
    if (instance->is_kernel)
        emit_assumptions(sema);
    if (instance->symbol->name == sema->names.constructor && !copies)
        emit_member_initializers(sema, instance);
    if (instance->symbol->name == sema->names.destructor)
        schedule_member_destructors(sema, instance);
    if (body)
        check_statements(sema, &body->list, body->span);
    else if (instance->wrapped)
        emit_library_wrapper(sema, instance);
    else if (instance->special == SPECIAL_NONE || !instance->object)
        report(sema, DIAGNOSTIC_UNSUPPORTED, instance->symbol->span,
               "'= default' is supported only for constructors, assignments and destructors");
    else
        emit_synthesized_body(sema, instance);
    finish_exits(sema);
}

void check_body(Sema *sema, Instance *instance)
{
    const Symbol *symbol = instance->symbol;
    const Syntax *body = symbol->declaration ? symbol->declaration->body : NULL;
    Function *function = instance->function;
    if (instance->progress != UNRESOLVED || instance->failure || instance->is_dispatcher ||
        (!body && !is_synthesized(instance)))
        return;
    instance->progress = RESOLVING;
    size_t known = sema->known_values.count;
    SuspendedAnalysis outer = begin_definition(sema, instance->scope, symbol->span);
    sema->frame.instance = instance;
    sema->frame.user_span = instance->first_use;
    sema->frame.block = sema->frame.root = &function->body;
    emit_body(sema, instance, body);
    check_depth(sema, function);
    if (!sema->errors.count && sema->rules->is_strict)
        find_constant_faults(sema, &function->body);
    if (!sema->errors.count && body)
        warn_of_missing_return(sema, function, body->token->span);
    if (sema->known_values.count != known)
        drop_unused_constants(sema, &function->body);
    instance->writes_no_memory = !block_writes_memory(sema, &function->body);
    instance->failure = end_definition(sema, &outer);
    instance->progress = RESOLVED;
}

void need_function(Sema *sema, Instance *instance)
{
    if (!instance->is_needed)
        LIST_PUSH(sema->context, &sema->needed, instance);
    instance->is_needed = true;
}

static void need_callee(Expression *expression, void *data)
{
    Sema *sema = data;
    Instance *callee =
        expression->kind == EXPRESSION_CALL ? map_get(&sema->instances, expression->callee) : NULL;
    if (callee)
        need_function(sema, callee);
}

/* A friend is defined once its class is complete, which may be after the first call. A copy of the definition
 * then takes over the Function that the calls have. */
static Instance *late_definition(Sema *sema, Instance *instance)
{
    Instance *definition = instance->progress == UNRESOLVED && !instance->failure && sema->is_cplusplus &&
                                   instance->symbol->declaration && !instance->symbol->declaration->body
                               ? find_definition(sema, instance)
                               : instance;
    Instance *copy = definition != instance ? copy_instance(sema, definition) : NULL;
    if (!copy)
        return instance;
    copy->function = instance->function;
    copy->result_address = instance->result_address;
    copy->first_use = instance->first_use;
    copy->depth = instance->depth;
    copy->is_needed = true;
    for (size_t index = 0; index < copy->parameters.count; index++)
        copy->parameters.items[index]->is_indirect = instance->parameters.items[index]->is_indirect;
    map_put(sema->context, &sema->instances, copy->function, copy);
    return copy;
}

void check_needed_bodies(Sema *sema)
{
    while (sema->checked_count < sema->needed.count) {
        const size_t index = sema->checked_count++;
        Instance *instance = late_definition(sema, sema->needed.items[index]);
        sema->needed.items[index] = instance;
        check_body(sema, instance);
        repeat_failure(sema, instance->failure);
        visit_block(&instance->function->body, &(Visitor){.expression = need_callee, .data = sema});
        if (instance->progress == RESOLVED || instance->failure || instance->is_dispatcher)
            continue;
        if (instance->broken_definition) {
            report_problem(sema, instance->broken_definition->declaration->problem);
            continue;
        }
        if (link_function(sema, instance))
            continue;
        Diagnostic *error =
            report(sema, DIAGNOSTIC_UNDECLARED, instance->first_use, "'%s' is declared, but never defined",
                   instance->symbol->name[0] == '(' ? instance->function->name : instance->symbol->name);
        NOTE(sema, error, instance->symbol->span, "it is declared here");
    }
}
