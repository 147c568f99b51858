/* Lambdas, C++17 [expr.prim.lambda]. The closure is a class with an operator() and a field for each capture.
 *
 * The body is checked where it stands, and a variable is captured when the body is first lowered to use it. A
 * generic lambda's body must wait for its arguments, so there every variable that the body names is captured.
 */
#include "parser/irgen/irgen.h"
#include "parser/sema/access.h"
#include "parser/sema/classes.h"
#include "parser/sema/declarations.h"
#include "parser/sema/declarators.h"
#include "parser/sema/deduction.h"
#include "parser/sema/expressions.h"
#include "parser/sema/functions.h"
#include "parser/sema/initialization.h"
#include "parser/sema/lookup.h"
#include "parser/sema/mentions.h"
#include "parser/sema/packs.h"
#include "parser/sema/templates.h"

static CaptureKind capture_kind(const Sema *sema, const Closure *closure, const Symbol *variable)
{
    const Syntax *named = map_get(&closure->modes, variable);
    if (named)
        return named->capture;
    return variable->name == sema->names.self && closure->lambda->capture ? CAPTURE_BY_REFERENCE
                                                                          : closure->lambda->capture;
}

const SourceType *captured_type(Sema *sema, const Instance *user, const Symbol *variable)
{
    const Closure *closure = user && user->object && variable->is_automatic && variable->owner != user
                                 ? user->object->closure
                                 : NULL;
    if (!closure)
        return referent(variable->type);
    if (capture_kind(sema, closure, variable) != CAPTURE_BY_COPY)
        return captured_type(sema, closure->enclosing, variable);
    const SourceType *type = referent(variable->type);
    if (closure->is_mutable)
        return type;
    return variable->name == sema->names.self
               ? pointer_to(sema, add_qualifiers(sema, type->element, QUALIFIER_CONST))
               : add_qualifiers(sema, type, QUALIFIER_CONST);
}

static Symbol *add_capture(Sema *sema, Record *record, Capture capture, const SourceType *type)
{
    Closure *closure = record->closure;
    const Symbol *variable = capture.variable;
    Name name = variable->name == sema->names.self ? intern(sema, "object") : variable->name;
    for (size_t index = 0; index < closure->captures.count; index++)
        if (closure->captures.items[index].field->name == name)
            name = intern(sema, context_format(sema->context, "%s_%zu", name, closure->captures.count));
    Symbol *field = capture.field = add_field(sema, record, name, variable->span, type);
    field->placement->index = (uint32_t)record->lowered->fields.count;
    if (!type_add_field(&sema->module->types, record->lowered, name, lower_type(sema, type, variable->span),
                        field->placement->align, variable->span))
        diagnose_fatal(sema->context, DIAGNOSTIC_LIMIT, closure->lambda->span,
                       "this lambda is too large: the limit is %d bytes", LIMIT_TYPE_BYTES);
    field->placement->offset = 8 * LIST_LAST(&record->lowered->fields).offset;
    LIST_PUSH(sema->context, &closure->captures, capture);
    return field;
}

Symbol *capture_variable(Sema *sema, Record *record, Symbol *variable, bool is_only_read, Span span)
{
    const Closure *closure = record->closure;
    CaptureKind kind = capture_kind(sema, closure, variable);
    for (size_t index = 0; index < closure->captures.count; index++)
        if (closure->captures.items[index].variable == variable &&
            (is_only_read || !closure->captures.items[index].is_value))
            return closure->captures.items[index].field;
    if (!kind || record->progress == RESOLVED)
        return NULL;
    Frame outer = sema->frame;
    sema->frame.instance = closure->enclosing;
    sema->frame.is_unevaluated = false;
    Node *source = use_variable(sema, variable, span);
    bool is_this = variable->name == sema->names.self;
    /* A const variable that is only read is captured by copy even under `&`. The meaning is the same, and the
     * analyses can still follow its value. */
    bool is_value = kind == CAPTURE_BY_REFERENCE && is_only_read &&
                    variable->type->qualifiers == QUALIFIER_CONST && !is_class(innermost(variable->type));
    source = is_this && kind == CAPTURE_BY_COPY ? dereference(sema, source, span) : source;
    const SourceType *type =
        kind == CAPTURE_BY_COPY || !source
            ? canonical_type(sema, is_this ? variable->type->element : referent(variable->type))
        : is_this || is_value ? canonical_type(sema, source->type)
                              : reference_to(sema, source->type, SOURCE_LVALUE_REFERENCE);
    Node *initializer = source ? copy_object(sema, type, source, DIRECT_INITIALIZATION) : NULL;
    sema->frame = outer;
    return add_capture(sema, record,
                       (Capture){.variable = variable, .initializer = initializer, .is_value = is_value},
                       type);
}

/* An init-capture acts as a variable declared with `auto` just outside the lambda. */
static void declare_init_capture(Sema *sema, Record *record, const Syntax *syntax, Scope *scope)
{
    const Syntax *initializer = syntax->first;
    bool is_direct = form_of(initializer) == DIRECT_INITIALIZATION && initializer->list.count == 1;
    Node *source = check_expression(sema, is_direct ? initializer->list.items[0] : initializer);
    Derivation reference = {.kind = DERIVE_REFERENCE, .span = syntax->span, .reference = REFERENCE_LVALUE};
    Declarator declarator = {.span = syntax->span,
                             .derivations = {&reference, syntax->capture == CAPTURE_BY_REFERENCE, 0}};
    Symbol *variable = symbol_for(sema, SYMBOL_VARIABLE, syntax->path, NULL);
    variable->progress = RESOLVED;
    variable->is_automatic = true;
    variable->type = deduce_placeholder(sema, &(Specifiers){.span = syntax->span, .words = WORD_AUTO},
                                        &declarator, 0, NULL, source);
    map_put(sema->context, &scope->names, variable->name, variable);
    map_put(sema->context, &record->closure->modes, variable, syntax);
    if (variable->type && require_complete(sema, variable->type, syntax->span))
        add_capture(sema, record,
                    (Capture){.variable = variable,
                              .initializer = initialize(sema, variable->type, source, form_of(initializer))},
                    variable->type);
}

/* The variable that must be captured for this name to be used, or NULL. */
static Symbol *variable_behind(Sema *sema, Symbol *symbol)
{
    if (symbol && symbol->kind == SYMBOL_FIELD) {
        const Record *owner = symbol->record;
        while (owner->holder && owner->holder->kind == SYMBOL_FIELD)
            owner = owner->holder->record;
        symbol = owner->holder ? owner->holder : find_unqualified(sema, sema->names.self, 0, SEEK_ANY).symbol;
    } else if (symbol && symbol->kind == SYMBOL_FUNCTION && takes_object(sema, symbol)) {
        symbol = find_unqualified(sema, sema->names.self, 0, SEEK_ANY).symbol;
    } else if (symbol && symbol->kind == SYMBOL_BINDING) {
        symbol = symbol->whole;
    }
    return symbol && symbol->kind == SYMBOL_VARIABLE && symbol->is_automatic && symbol->type &&
                   symbol->type->kind != SOURCE_FUNCTION
               ? symbol
               : NULL;
}

static void read_capture(Sema *sema, Record *record, const Syntax *syntax, Scope *scope)
{
    if (syntax->kind == SYNTAX_EXPANSION) {
        for (Expander expander = expand_syntax(sema, syntax->first); next_element(sema, &expander);)
            read_capture(sema, record, syntax->first, scope);
    } else if (syntax->first) {
        declare_init_capture(sema, record, syntax, scope);
    } else {
        Symbol *named = find_unqualified(sema, syntax->path->name, syntax->path->position, SEEK_ANY).symbol,
               *variable = variable_behind(sema, named);
        if (!named)
            report_undeclared(sema, syntax->path, EXPECTING_VALUE);
        if (!variable)
            return;
        map_put(sema->context, &record->closure->modes, variable, syntax);
        if (syntax->capture == CAPTURE_BY_COPY || variable->name == sema->names.self)
            capture_variable(sema, record, variable, false, syntax->span);
    }
}

/* ---- Generic lambdas ---- */

typedef struct {
    Sema *sema;
    Record *record;
    const DeclarationList *parameters;
    const Syntax *body;
} Scan;

/* A name in a generic lambda's body may turn out not to be a use, so a variable that the enclosing lambdas
 * cannot capture is skipped. */
static bool can_capture(Sema *sema, const Record *record, const Symbol *variable)
{
    const Instance *enclosing = record->closure->enclosing;
    if (!capture_kind(sema, record->closure, variable))
        return false;
    if (variable->owner == enclosing)
        return true;
    const Record *outer =
        enclosing && enclosing->object && enclosing->object->closure ? enclosing->object : NULL;
    for (size_t index = 0; outer && index < outer->closure->captures.count; index++)
        if (outer->closure->captures.items[index].variable == variable)
            return true;
    return outer && outer->progress != RESOLVED && can_capture(sema, outer, variable);
}

static void capture_symbol(const Scan *scan, Symbol *symbol, Span span)
{
    for (size_t index = 0; symbol && symbol->kind == SYMBOL_PACK && index < symbol->elements.count; index++)
        capture_symbol(scan, symbol->elements.items[index], span);
    Symbol *variable = variable_behind(scan->sema, symbol);
    if (variable && can_capture(scan->sema, scan->record, variable))
        capture_variable(scan->sema, scan->record, variable, false, span);
}

static bool introduces(const Declarator *declarator, Name name)
{
    for (size_t index = 0; index < declarator->bindings.count; index++)
        if (declarator->bindings.items[index]->name == name)
            return true;
    return declarator->path && declarator->path->name == name;
}

static bool declares(const Syntax *syntax, Name name)
{
    if (!syntax)
        return false;
    bool does = syntax->kind == SYNTAX_CAPTURE && syntax->first && syntax->path->name == name;
    const Declaration *declaration = syntax->kind == SYNTAX_DECLARATION ? syntax->declaration : NULL;
    for (size_t index = 0; declaration && index < declaration->declarators.count; index++)
        does |= introduces(declaration->declarators.items[index], name) ||
                declares(declaration->declarators.items[index]->initializer, name);
    const Derivation *signature = syntax->kind == SYNTAX_LAMBDA
                                      ? declarator_function(syntax->second->declaration->declarators.items[0])
                                      : NULL;
    for (size_t index = 0; signature && index < signature->parameters.count; index++)
        does |= introduces(signature->parameters.items[index]->declarators.items[0], name);
    for (size_t index = 0; index < syntax->list.count; index++)
        does |= declares(syntax->list.items[index], name);
    return does || declares(syntax->first, name) || declares(syntax->second, name) ||
           declares(syntax->third, name) || declares(syntax->fourth, name);
}

static void capture_name(const Path *path, void *data)
{
    const Scan *scan = data;
    for (size_t index = 0; index < scan->parameters->count; index++) {
        const Path *own = scan->parameters->items[index]->declarators.items[0]->path;
        if (own && own->name == path->name)
            return;
    }
    Errors errors = begin_tentative(scan->sema);
    Symbol *symbol = find_unqualified(scan->sema, path->name, path->position, SEEK_ANY).symbol;
    end_tentative(scan->sema, errors);
    const Symbol *variable = variable_behind(scan->sema, symbol);
    if (variable && declares(scan->body, path->name) &&
        is_passed_indirectly(scan->sema, referent(variable->type)) &&
        capture_kind(scan->sema, scan->record->closure, variable) == CAPTURE_BY_COPY)
        report(scan->sema, DIAGNOSTIC_UNSUPPORTED, path->span,
               "a generic lambda that copies variables cannot declare '%s' again; rename one of the two",
               path->name);
    capture_symbol(scan, symbol, path->span);
}

/* Each `auto` among the parameters becomes the name of a template parameter. */
static const Declaration *as_template_declaration(Sema *sema, const Declaration *written)
{
    Context *context = sema->context;
    const Derivation *signature = declarator_function(written->declarators.items[0]);
    DeclarationList parameters = {0}, invented = {0};
    for (size_t index = 0; index < signature->parameters.count; index++) {
        Declaration *parameter = signature->parameters.items[index];
        if (has_placeholder(&parameter->specifiers)) {
            Path *name = NEW(context, Path);
            Declarator *declarator = NEW(context, Declarator);
            Declaration *type = NEW(context, Declaration), *copy = NEW(context, Declaration);
            *name = (Path){.name = intern(sema, context_format(context, "auto %zu", index)),
                           .span = parameter->span};
            *declarator =
                (Declarator){.path = name, .span = name->span, .is_pack = is_pack_parameter(parameter)};
            *type = (Declaration){.kind = DECLARATION_TYPE_PARAMETER, .span = name->span};
            LIST_PUSH(context, &type->declarators, declarator);
            LIST_PUSH(context, &invented, type);
            *copy = *parameter;
            copy->specifiers.words &= ~(unsigned)WORD_AUTO;
            copy->specifiers.path = name;
            parameter = copy;
        }
        LIST_PUSH(context, &parameters, parameter);
    }
    if (!invented.count)
        return written;
    Declaration *template_info = NEW(context, Declaration);
    Declarator *declarator = NEW(context, Declarator);
    *declarator = *written->declarators.items[0];
    declarator->derivations.items = NEW(context, Derivation);
    declarator->derivations.items[0] = *signature;
    declarator->derivations.items[0].parameters = parameters;
    *template_info =
        (Declaration){.span = written->span, .specifiers = written->specifiers, .body = written->body};
    LIST_PUSH(context, &template_info->declarators, declarator);
    LIST_PUSH(context, &template_info->template_headers, invented);
    return template_info;
}

static Node *close_closure(Sema *sema, Record *record, Span span)
{
    const Closure *closure = record->closure;
    record->is_empty = !closure->captures.count;
    record->is_aggregate = false;
    if (record->is_empty)
        type_add_field(&sema->module->types, record->lowered, intern(sema, "unused"), type_scalar(TYPE_CHAR),
                       0, span);
    type_close_struct(record->lowered, 0);
    record->data_size = record->lowered->size;
    record->progress = RESOLVED;
    Node *node = new_node(sema, NODE_AGGREGATE, record->type, PRVALUE, span, closure->captures.count, NULL);
    for (size_t index = 0; index < node->count; index++) {
        if (!(node->operands[index] = closure->captures.items[index].initializer))
            return NULL;
        node->needs_place |= node->operands[index]->needs_place;
    }
    return node;
}

Node *check_lambda(Sema *sema, const Syntax *lambda)
{
    if (sema->is_in_host_code && !sema->frame.instance)
        return REJECT(sema, UNSUPPORTED, lambda->span, "a lambda in host code is not supported");
    const Declaration *function = as_template_declaration(sema, lambda->second->declaration);
    const Derivation *signature = declarator_function(function->declarators.items[0]);
    size_t errors = sema->errors.count;
    Symbol *symbol = new_symbol(sema, SYMBOL_TYPE, intern(sema, "lambda"), lambda->span);
    symbol->progress = RESOLVED;
    Scope *outer = sema->frame.scope, *scope = symbol->scope = new_scope(sema, outer, SCOPE_OTHER);
    Record *record = new_record(sema, symbol, false);
    record->progress = RESOLVING;
    record->closure = NEW(sema->context, Closure);
    *record->closure = (Closure){
        .lambda = lambda, .enclosing = sema->frame.instance, .is_mutable = !(signature->words & WORD_CONST)};
    for (size_t index = 0; index < lambda->list.count; index++)
        read_capture(sema, record, lambda->list.items[index], scope);

    /* The body sees the names around the lambda, and not the closure's members. */
    sema->frame.scope = record->members;
    Symbol *call = declare_one(sema, function, function->declarators.items[0]);
    sema->frame.scope = call->scope = scope;
    Instance *instance = is_template(call) ? NULL : plain_instance(sema, call);
    if (is_template(call))
        visit_names(lambda->first,
                    &(NameVisitor){capture_name, &(Scan){sema, record, &signature->parameters, lambda->first},
                                   false, true});
    if (instance) {
        check_body(sema, use_function(sema, instance, lambda->span));
        repeat_failure(sema, instance->failure);
    }
    sema->frame.scope = outer;
    Node *node = close_closure(sema, record, lambda->span);
    return sema->errors.count == errors ? node : NULL;
}
