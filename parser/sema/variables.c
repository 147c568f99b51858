/* Variables: which storage a declaration means, and what its initializer may be there. */
#include "parser/sema/variables.h"
#include "parser/irgen/cleanups.h"
#include "parser/irgen/irgen.h"
#include "parser/irgen/objects.h"
#include "parser/irgen/places.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/attributes.h"
#include "parser/sema/classes.h"
#include "parser/sema/constants.h"
#include "parser/sema/declarations.h"
#include "parser/sema/declarators.h"
#include "parser/sema/deduction.h"
#include "parser/sema/expressions.h"
#include "parser/sema/function_pointers.h"
#include "parser/sema/hosted.h"
#include "parser/sema/initialization.h"
#include "parser/sema/linking.h"
#include "parser/sema/lookup.h"
#include "parser/sema/templates.h"

void show_to_debugger(const Sema *sema, Variable *variable, const Symbol *symbol)
{
    if (!is_in_header(sema, symbol->span))
        variable->source_name = symbol->name;
    for (const Scope *scope = symbol->scope; scope && !variable->braces.file; scope = scope->parent)
        variable->braces = scope->braces;
}

static Variable *new_variable(Sema *sema, Symbol *symbol, Storage storage)
{
    const SourceType *type = symbol->type;
    const Record *record = innermost(type)->record;
    Variable *variable =
        ir_variable(sema->module, symbol->name, lower_type(sema, type, symbol->span), storage, symbol->span);
    variable->qualifiers =
        record && record->has_mutable ? type->qualifiers & ~(unsigned)QUALIFIER_CONST : type->qualifiers;
    uint32_t align =
        symbol->declaration ? declared_alignment(sema, symbol->declaration, symbol->declarator) : 0;
    align = type->align > align ? type->align : align;
    variable->align = align > variable->align ? align : variable->align;
    if (symbol->declarator)
        show_to_debugger(sema, variable, symbol);
    return symbol->variable = variable;
}

/* ---- The type ---- */

/* `auto x(value)` and `auto x{value}` hold their value in a list. */
static Node *deducing_value(Sema *sema, const Syntax *initializer, const Syntax **syntax)
{
    *syntax = initializer;
    if (form_of(initializer) == COPY_INITIALIZATION)
        return check_expression(sema, initializer);
    NodeList values = {0};
    if (!check_list(sema, &initializer->list, &values))
        return NULL;
    if (values.count != 1)
        return REJECT(sema, TYPE, initializer->span, "'auto' takes its type from one value");
    *syntax = initializer->list.items[0];
    return values.items[0];
}

static bool has_fixed_target(const Symbol *pointer)
{
    return is_const(pointer->type) ||
           (!has_word(pointer, WORD_STATIC | WORD_EXTERN) && keeps_its_target(pointer, pointer->owner));
}

/* Sets the symbol's type, and its `node` if the initializer had to be checked to find the type. A shared
 * variable is also defined at once. */
static void resolve_type(Sema *sema, Symbol *symbol)
{
    const Specifiers *specifiers = &symbol->declaration->specifiers;
    const Declarator *declarator = symbol->declarator;
    const Syntax *initializer = declarator->initializer, *syntax = NULL;
    if (declarator->bit_width) {
        report(sema, DIAGNOSTIC_SYNTAX, declarator->bit_width->span, "expected ';' after '%s', found ':'",
               symbol->name);
        return;
    }
    if (has_word(symbol, WORD_KERNEL))
        report(sema, DIAGNOSTIC_DECLARATION, symbol->span, "only a function can be a kernel");
    Symbol *template = deduced_template(sema, specifiers->path);
    const SourceType *type = NULL;
    if (has_placeholder(specifiers) && (initializer || symbol->node)) {
        symbol->node = symbol->node ? symbol->node : deducing_value(sema, initializer, &syntax);
        type = deduce_placeholder(sema, specifiers, declarator, 0, syntax, symbol->node);
    } else if (template) {
        type = qualify(sema, deduce_class(sema, template, initializer, symbol->span), specifiers->words,
                       specifiers->span);
    } else if ((type = resolve_leading_specifiers(sema, symbol))) {
        if (declares_shared(symbol, type)) {
            define_shared(sema, symbol, type);
            return;
        }
        /* In host code, an array whose size kcc cannot evaluate becomes a pointer, since only its element
         * type matters. */
        bool decays =
            sema->is_in_host_code && declarator->derivations.count && declarator->derivations.items[0].size;
        const SourceType *base = type;
        if (!(type = apply_declarator(sema, base, declarator, 0)) && decays &&
            (type = apply_declarator(sema, base, declarator, 1)))
            type = pointer_to(sema, type);
    }
    check_attributes(sema, symbol->declaration, declarator, 1U << ATTRIBUTE_ALIGNED);
    if (type && type->kind == SOURCE_FUNCTION)
        type = REJECT(sema, UNSUPPORTED, symbol->span,
                      "declaring a function through a typedef is not supported");
    symbol->type =
        type && has_word(symbol, WORD_CONSTEXPR) ? add_qualifiers(sema, type, QUALIFIER_CONST) : type;
    if (is_function_pointer(sema, type) && !has_fixed_target(symbol))
        symbol->type = forget_functions(sema, symbol->type);
}

/* Gives an array of unknown size its size. */
static Node *initial_value(Sema *sema, Symbol *symbol)
{
    const Syntax *initializer = symbol->declarator ? symbol->declarator->initializer : NULL;
    const SourceType *type = symbol->type;
    Node *source = symbol->node, *value;
    symbol->node = NULL;
    if (!is_unsized(type) && !require_complete(sema, type, symbol->span))
        return NULL;
    InitializationForm form = initializer ? form_of(initializer) : COPY_INITIALIZATION;
    if (source)
        value = source->type && source->type->kind == SOURCE_ARRAY && type->kind == SOURCE_ARRAY
                    ? copy_object(sema, type, source, form)
                    : initialize(sema, type, source, form);
    else if (initializer)
        value = check_initializer(sema, type, initializer);
    else if (is_reference(type))
        value =
            REJECT(sema, DECLARATION, symbol->span, "the reference '%s' needs an initializer", symbol->name);
    else
        value =
            require_complete(sema, type, symbol->span) ? default_initialize(sema, type, symbol->span) : NULL;
    if (is_function_pointer(sema, type) && has_fixed_target(symbol))
        value = known_target(sema, value);
    if (value && named_function(value->type))
        symbol->type = add_qualifiers(sema, value->type, type->qualifiers);
    if (value && is_unsized(type))
        symbol->type = array_type(sema, type->element, value->type->count);
    return value;
}

/* ---- Automatic variables ---- */

static void remember_value(Sema *sema, const Symbol *symbol, const Expression *value)
{
    const Record *record = symbol->type->record;
    if ((symbol->variable->qualifiers != QUALIFIER_CONST && !is_reference(symbol->type) &&
         !(record && record->is_empty)) ||
        expression_is_action(value))
        return;
    Scalar folded;
    if (fold(sema, value, &folded) == FOLD_OK)
        value = ir_constant(sema->module, value->type, folded, value->span);
    map_put(sema->context, &sema->known_values, symbol->variable, value);
}

/* A const integer is a constant if its initializer can be run at compile time. */
static void declare_with_value(Sema *sema, Symbol *symbol, const Node *node)
{
    Block effects = {0}, *outer = redirect_statements(sema, &effects);
    const Cleanup *cleanups = sema->frame.cleanups;
    Expression *value = emit_value(sema, node);
    FoldStatus status;
    bool may_be_constant = sema->is_cplusplus && effects.count && cleanups == sema->frame.cleanups &&
                           is_const(symbol->type) &&
                           (is_integer(symbol->type) || symbol->type->kind == SOURCE_ENUM);
    Expression *constant =
        may_be_constant ? evaluate(sema, &effects, value, &sema->folding_steps, &status) : NULL;
    redirect_statements(sema, outer);
    if (!constant)
        ir_append_block(sema->module, outer, &effects);
    value = constant ? constant : fit_value(sema, reclaim_temporary(sema, value), symbol->variable->type);
    remember_value(sema, symbol, value);
    emit(sema, ir_declare(sema->module, symbol->variable, value));
}

/* The named return value optimization, where GCC and nvcc make it. */
static bool is_returned(Sema *sema, const Symbol *symbol)
{
    const Instance *owner = symbol->owner;
    return owner->result_address && owner->returned_name == symbol->name && symbol->scope == owner->scope &&
           symbol->type->bare == owner->result->bare && !(symbol->type->qualifiers & QUALIFIER_VOLATILE) &&
           !symbol->type->align &&
           !(symbol->declarator && declared_alignment(sema, symbol->declaration, symbol->declarator));
}

static void define_automatic(Sema *sema, Symbol *symbol)
{
    symbol->is_automatic = true;
    Node *value = initial_value(sema, symbol);
    if (!value) {
        symbol->type =
            is_unsized(symbol->type) ||
                    (innermost(symbol->type)->record && innermost(symbol->type)->record->failure) ||
                    symbol->type->kind == SOURCE_VOID
                ? NULL
                : symbol->type;
        if (symbol->type)
            new_variable(sema, symbol, STORAGE_LOCAL);
        return;
    }
    extend_lifetimes(value);
    if (is_returned(sema, symbol)) {
        symbol->variable = symbol->owner->result_address;
        symbol->is_indirect = true;
        show_to_debugger(sema, symbol->variable, symbol);
        emit_into(sema, value, symbol_place(sema, symbol, symbol->span));
        return;
    }
    Variable *variable = new_variable(sema, symbol, STORAGE_LOCAL);
    const Record *record = symbol->type->record;
    Expression *constant =
        has_word(symbol, WORD_CONSTEXPR) && !symbol->is_used ? to_constant(sema, value, NULL) : NULL;
    if (constant || (value->kind == NODE_NOTHING && record && record->is_empty))
        value = opaque_node(sema, symbol->type->bare, PRVALUE,
                            constant ? constant : ir_zero(sema->module, variable->type, symbol->span),
                            symbol->span);
    /* A variable is in scope in its own initializer, and must then be declared before it is computed. */
    if (symbol->is_used && (is_arithmetic(symbol->type) ||
                            (value->kind == NODE_LOAD && value->operands[0]->kind == NODE_VARIABLE)))
        report(sema, DIAGNOSTIC_SUSPICIOUS, symbol->span, "'%s' is used in its own initializer",
               symbol->name);
    if (symbol->is_used)
        build_in_order(value)->needs_place = true;
    if (needs_place(sema, value)) {
        declare_storage(sema, sema->frame.block, variable, symbol->type);
        emit_into(sema, value, ir_place(sema->module, variable, symbol->span));
    } else {
        declare_with_value(sema, symbol, value);
    }
    schedule_cleanup(sema, &sema->frame.cleanups, ir_place(sema->module, variable, symbol->span),
                     symbol->type);
}

Symbol *declare_hidden(Sema *sema, const char *hint, const SourceType *type, Node *source)
{
    Symbol *symbol = new_symbol(sema, SYMBOL_VARIABLE, intern(sema, hint), source ? source->span : NO_SPAN);
    symbol->progress = RESOLVED;
    symbol->node = source;
    if (source && (symbol->type = type))
        define_automatic(sema, symbol);
    return symbol;
}

/* C++17 [basic.link]: in a block, `extern` names a variable of the namespace. */
static bool names_outer_variable(Sema *sema, const Symbol *symbol)
{
    Symbol *outer = map_get(&enclosing_namespace(symbol->scope)->names, symbol->name);
    if (!sema->is_cplusplus || !has_word(symbol, WORD_EXTERN) || !outer || outer->kind != SYMBOL_VARIABLE)
        return false;
    if (outer->position > symbol->position)
        report(
            sema, DIAGNOSTIC_UNSUPPORTED, symbol->span,
            "an extern variable in a function is supported only if it is declared before the function too");
    else
        map_put(sema->context, &symbol->scope->names, symbol->name, outer);
    return true;
}

Symbol *declare_local(Sema *sema, const Declaration *declaration, const Declarator *declarator, Node *source)
{
    Symbol *symbol = symbol_for(sema, SYMBOL_VARIABLE, declarator->path, declaration);
    symbol->declarator = declarator;
    symbol->progress = RESOLVED;
    symbol->node = source;
    resolve_type(sema, symbol);
    add_symbol(sema, sema->frame.scope, symbol);
    const SourceType *type = symbol->type;
    if (!type || symbol->variable || names_outer_variable(sema, symbol))
        return symbol;
    bool is_constant = has_word(symbol, WORD_CONSTEXPR) && (is_arithmetic(type) || type->kind == SOURCE_ENUM);
    if (has_word(symbol, WORD_STATIC | WORD_EXTERN | WORD_IN_CONSTANT | WORD_ON_DEVICE) ||
        type->space == SPACE_CONSTANT || type->space == SPACE_GLOBAL || is_constant)
        static_variable(sema, symbol, symbol->span);
    else
        define_automatic(sema, symbol);
    return symbol;
}

/* ---- Tables, and variables that the host fills ---- */

void resolve_variable(Sema *sema, Symbol *symbol)
{
    if (symbol->template_info && !choose_specialization(sema, symbol))
        return;
    const SymbolList *outside = symbol->is_static && !symbol->template_info
                                    ? out_of_line_definitions(sema, symbol->scope->record, symbol->name)
                                    : NULL;
    const Symbol *definition = outside && outside->count ? outside->items[0] : NULL;
    if (definition && definition->kind == SYMBOL_BROKEN && !symbol->declarator->initializer) {
        report_problem(sema, definition->declaration->problem);
        return;
    }
    if (definition && definition->kind == SYMBOL_VARIABLE &&
        (definition->declarator->initializer || !symbol->declarator->initializer)) {
        symbol->scope = definition->scope;
        symbol->written_in = definition->written_in;
        symbol->declaration = definition->declaration;
        symbol->declarator = definition->declarator;
    }
    sema->frame.scope = symbol->scope;
    resolve_type(sema, symbol);
    if (symbol->type && is_unsized(symbol->type) && symbol->declarator->initializer && !symbol->variable) {
        symbol->node = initial_value(sema, symbol);
        symbol->is_initialized = true;
    }
}

static void refuse_mutable(Sema *sema, const Symbol *symbol)
{
    if (symbol->scope->kind == SCOPE_BLOCK)
        report(sema, DIAGNOSTIC_UNSUPPORTED, symbol->span,
               "static and extern variables in a function are not supported, unless they are const");
    else if (sema->is_cplusplus)
        report(sema, DIAGNOSTIC_DECLARATION, symbol->span,
               "'%s' is a host variable, which a kernel cannot use", symbol->name);
    else
        report(
            sema, DIAGNOSTIC_DECLARATION, symbol->span,
            "'%s' is at file scope, so it must be 'constant'%s; pass data that changes as a kernel parameter",
            symbol->name, sema->rules->has_shared_extensions ? " or 'shared'" : "");
}

/* Returns false after an error. */
static bool choose_storage(Sema *sema, const Symbol *symbol, Storage *storage)
{
    const SourceType *type = symbol->type;
    const Record *record = innermost(type)->record;
    bool has_value = symbol->declarator->initializer;
    bool is_fixed = ((is_const(type) && !(record && record->has_mutable)) || type->space == SPACE_CONSTANT ||
                     is_reference(type));
    const bool is_unit = sema->module->settings->is_unit;
    bool is_on_device =
        has_word(symbol, WORD_IN_CONSTANT | WORD_ON_DEVICE) ||
        (is_unit && !is_fixed && symbol->scope->kind == SCOPE_BLOCK && has_word(symbol, WORD_STATIC)) ||
        (sema->options->is_device_default && sema->is_cplusplus && !is_fixed &&
         symbol->scope->kind != SCOPE_BLOCK);
    bool is_filled = has_value ? !is_fixed && (is_unit || !has_word(symbol, WORD_IN_CONSTANT) ||
                                               map_get(&sema->file->host_names, symbol->name))
                               : !has_word(symbol, WORD_CONSTEXPR);
    *storage = is_on_device && is_filled ? STORAGE_HOST : STORAGE_CONSTANT;
    if (!is_on_device && type->space == SPACE_GLOBAL)
        report(sema, DIAGNOSTIC_ADDRESS_SPACE, symbol->span,
               "a variable cannot be in global memory; pass a buffer as a kernel parameter");
    else if (!is_on_device && !is_fixed)
        refuse_mutable(sema, symbol);
    else if (*storage == STORAGE_CONSTANT && !has_value &&
             (!record || !sema->is_cplusplus || has_word(symbol, WORD_EXTERN)))
        report(sema, symbol->is_static ? DIAGNOSTIC_UNSUPPORTED : DIAGNOSTIC_DECLARATION, symbol->span,
               "the table '%s' needs an initializer", symbol->name);
    else
        return true;
    return false;
}

static bool is_fixed_address(const Node *node)
{
    switch (node->kind) {
    case NODE_VARIABLE:
        return !node->symbol->is_automatic;
    case NODE_LOAD:
        return node->operands[0]->kind == NODE_VARIABLE &&
               (is_const(node->operands[0]->type) || is_reference(node->type)) &&
               is_fixed_address(node->operands[0]);
    case NODE_OFFSET:
    case NODE_ELEMENT:
        return node->operands[1]->kind == NODE_CONSTANT && is_fixed_address(node->operands[0]);
    case NODE_ADDRESS:
    case NODE_DECAY:
    case NODE_CONVERT:
    case NODE_NO_OP_CAST:
    case NODE_FIELD:
    case NODE_DEREFERENCE:
    case NODE_BASE_POINTER:
        return is_fixed_address(node->operands[0]);
    default:
        return node->kind == NODE_STRING;
    }
}

static void define_static(Sema *sema, Symbol *symbol)
{
    Storage storage;
    if (link_variable(sema, symbol) || !choose_storage(sema, symbol, &storage))
        return;
    Expression *constant = NULL;
    bool is_default = sema->options->is_device_default &&
                      !has_word(symbol, WORD_EXTERN | WORD_ON_DEVICE | WORD_IN_CONSTANT);
    if (storage == STORAGE_CONSTANT || is_default ||
        (symbol->declarator->initializer && !has_host_shadow(sema, symbol))) {
        Node *value = symbol->is_initialized ? symbol->node : initial_value(sema, symbol);
        symbol->node = NULL;
        /* A table cannot hold an address, so each use computes this one again. */
        if (value && storage == STORAGE_CONSTANT &&
            (is_reference(symbol->type) || symbol->type->kind == SOURCE_POINTER) && is_fixed_address(value)) {
            symbol->node = value;
            return;
        }
        if (value && is_reference(symbol->type))
            value = REJECT(sema, UNSUPPORTED, symbol->span,
                           "a reference outside a function is supported only to a variable");
        /* C++ would run such an initializer before the kernel, or keep an address in the table. */
        if (value && sema->is_cplusplus && !(constant = to_constant(sema, value, NULL)) &&
            (!has_word(symbol, WORD_CONSTEXPR) ||
             type_contains(lower_type(sema, symbol->type, symbol->span), TYPE_POINTER)))
            value = REJECT(sema, UNSUPPORTED, value->span,
                           "the initializer of a table must be a constant expression, with no address in it");
        if (!constant && !(constant = to_constant(sema, value, "the initializer of a table")))
            return;
    }
    if (!require_complete(sema, symbol->type, symbol->span))
        return;
    Variable *variable = new_variable(sema, symbol, storage);
    if (storage == STORAGE_CONSTANT || has_word(symbol, WORD_IN_CONSTANT))
        variable->qualifiers |= QUALIFIER_CONST;
    if (constant && constant->type->kind == TYPE_INT && symbol->scope == sema->file_scope)
        constant->enumerator = symbol->name;
    variable->initializer = constant;
    variable->unit = sema->unit;
    if (storage == STORAGE_HOST && sema->module->settings->is_unit)
        variable->linkage_name = variable_linkage_name(sema, symbol);
    LIST_PUSH(sema->context, &sema->variables, variable);
}

Variable *static_variable(Sema *sema, Symbol *symbol, Span use)
{
    if (!symbol->has_static_value && !symbol->variable) {
        symbol->has_static_value = true;
        SuspendedAnalysis outer = begin_definition(sema, symbol->scope, symbol->span);
        sema->frame.instance = symbol->owner;
        define_static(sema, symbol);
        symbol->value_failure = end_definition(sema, &outer);
    } else if (!symbol->variable && !symbol->node && !symbol->value_failure) {
        report(sema, sema->is_cplusplus ? DIAGNOSTIC_UNSUPPORTED : DIAGNOSTIC_DECLARATION, use,
               "'%s' is used in its own definition", symbol->name);
    }
    repeat_failure(sema, symbol->value_failure);
    return symbol->variable;
}

void refuse_start_up_code(Sema *sema, Symbol *symbol)
{
    const Path *path = symbol->declarator->path;
    if (path->qualifier) {
        Frame outer = enter_frame(sema, symbol->scope);
        symbol = find_path(sema, path, SEEK_ANY).symbol;
        sema->frame = outer;
    }
    if (!symbol || symbol->kind != SYMBOL_VARIABLE ||
        (has_word(symbol, WORD_EXTERN) && !symbol->declarator->initializer) || !resolve_symbol(sema, symbol))
        return;
    if (needs_destruction(sema, symbol->type))
        report(sema, DIAGNOSTIC_UNSUPPORTED, symbol->span,
               "a variable outside a function cannot have a destructor");
    else if (symbol->declarator->initializer || innermost(symbol->type)->record)
        static_variable(sema, symbol, symbol->span);
}
