/* Structured bindings, C++17 [dcl.struct.bind]. One hidden variable holds the whole. Each name is a part of
 * it, or for a class that acts as a tuple, a reference to what `get` returns. */
#include "parser/sema/calls.h"
#include "parser/sema/classes.h"
#include "parser/sema/constants.h"
#include "parser/sema/declarations.h"
#include "parser/sema/declarators.h"
#include "parser/sema/expressions.h"
#include "parser/sema/initialization.h"
#include "parser/sema/lookup.h"
#include "parser/sema/templates.h"
#include "parser/sema/variables.h"

/* The class, among this one and its bases, that has the fields. */
static const Record *field_owner(const Record *record)
{
    for (size_t index = 0; record->parts.count == record->base_count && index < record->base_count; index++)
        if (!record->parts.items[index]->type->record->is_empty)
            return field_owner(record->parts.items[index]->type->record);
    return record;
}

static SymbolList named_fields(Sema *sema, const Record *record)
{
    SymbolList fields = {0};
    record = field_owner(record);
    for (size_t index = record->base_count; index < record->parts.count && !record->is_union; index++)
        if (map_get(&record->members->names, record->parts.items[index]->name))
            LIST_PUSH(sema->context, &fields, record->parts.items[index]);
    return fields;
}

/* A member of std::`name`<arguments>, or NULL if that is not a complete class. */
static Symbol *standard_member(Sema *sema, const char *name, const SourceTypeList *arguments,
                               const char *member, Span span)
{
    Symbol *template = find_standard(sema, name);
    const Symbol *instance = template && template->kind == SYMBOL_TEMPLATE
                                 ? instantiate_template(sema, template, list_type(sema, arguments), span)
                                 : NULL;
    if (!instance || !instance->type || !is_class(instance->type) ||
        !complete_record(sema, instance->type->record))
        return NULL;
    return find_member(sema, instance->type->record, intern(sema, member), span, SEEK_ANY).symbol;
}

static bool takes_an_index(const SymbolList *functions)
{
    for (size_t index = 0; index < functions->count; index++) {
        const DeclarationList *parameters =
            is_template(functions->items[index]) ? functions->items[index]->template_info->parameters : NULL;
        if (parameters && parameters->count && parameters->items[0]->kind == DECLARATION_ORDINARY)
            return true;
    }
    return false;
}

static void bind_tuple_element(Sema *sema, Symbol *binding, Symbol *whole, uint64_t index)
{
    const SourceType *type = referent(whole->type),
                     *position = value_argument(sema, basic_type(sema, SOURCE_UNSIGNED_LONG),
                                                (Scalar){.bits = index});
    const SourceType *arguments = list_type(sema, &(SourceTypeList){&position, 1, 1});
    Symbol *element = standard_member(sema, "tuple_element",
                                      &(SourceTypeList){(const SourceType *[]){position, type}, 2, 2}, "type",
                                      binding->span);
    if (!element || !resolve_symbol(sema, element)) {
        report(sema, DIAGNOSTIC_TYPE, binding->span, "'%s' has no std::tuple_element for this name",
               spell(sema, type));
        return;
    }
    Node *object = no_op_cast(sema, use_variable(sema, whole, binding->span), type,
                              whole->type->kind == SOURCE_LVALUE_REFERENCE ? LVALUE : XVALUE);
    LookupResult get = find_member(sema, type->record, intern(sema, "get"), binding->span, SEEK_ANY);
    get.arguments = arguments;
    Node *value =
        takes_an_index(&get.functions)
            ? call_node(sema, use_found(sema, &get, object, binding->span), &(NodeList){0}, binding->span)
            : call_associated(sema, "get", arguments, object);
    if (!value)
        return;
    const Symbol *reference = declare_hidden(
        sema, binding->name,
        reference_to(sema, element->type,
                     value->category == LVALUE ? SOURCE_LVALUE_REFERENCE : SOURCE_RVALUE_REFERENCE),
        value);
    binding->kind = SYMBOL_VARIABLE;
    binding->is_automatic = true;
    binding->type = reference->type;
    binding->variable = reference->variable;
    if (binding->variable)
        show_to_debugger(sema, binding->variable, binding);
    binding->binding_type = element->type;
}

static void bind_part(Sema *sema, Symbol *binding, Symbol *whole, const SymbolList *fields, uint64_t index)
{
    const SourceType *type = referent(whole->type);
    binding->whole = whole;
    binding->element = index;
    binding->part = is_class(type) ? fields->items[index] : NULL;
    binding->type = !binding->part
                        ? type->element
                        : add_qualifiers(sema, binding->part->type,
                                         has_word(binding->part, WORD_MUTABLE) ? 0 : type->qualifiers);
}

static Symbol *declare_whole(Sema *sema, const Declaration *declaration, const Declarator *declarator,
                             Node *source)
{
    Declarator *hidden = NEW(sema->context, Declarator);
    Path *path = NEW(sema->context, Path);
    *path = (Path){.name = intern(sema, "whole"), .span = declarator->span};
    *hidden = *declarator;
    hidden->path = path;
    hidden->bindings.count = 0;
    const Syntax *initializer = declarator->initializer;
    if (!source && initializer)
        source = check_expression(sema, form_of(initializer) == DIRECT_INITIALIZATION &&
                                                initializer->list.count == 1
                                            ? initializer->list.items[0]
                                            : initializer);
    if (!source)
        return NULL;
    if (is_typed(source) && source->type->kind == SOURCE_ARRAY && !declarator->derivations.count) {
        const SourceType *type = qualify(sema, source->type, declaration->specifiers.words, path->span);
        InitializationForm form = initializer ? form_of(initializer) : COPY_INITIALIZATION;
        return declare_hidden(sema, path->name, type, type ? copy_object(sema, type, source, form) : NULL);
    }
    open_block_scope(sema);
    Symbol *whole = declare_local(sema, declaration, hidden, source);
    close_scope(sema);
    if (whole->variable)
        whole->variable->source_name = NULL;
    return whole;
}

void declare_bindings(Sema *sema, const Declaration *declaration, const Declarator *declarator, Node *source)
{
    Symbol *whole = NULL;
    if (sema->frame.scope->kind == SCOPE_BLOCK && (declarator->initializer || source))
        whole = declare_whole(sema, declaration, declarator, source);
    else if (sema->frame.scope->kind == SCOPE_BLOCK)
        report(sema, DIAGNOSTIC_DECLARATION, declarator->span, "a structured binding needs an initializer");
    const SourceType *type = whole && whole->type ? referent(whole->type) : NULL;
    Symbol *size =
        type && is_class(type) && require_complete(sema, type, declarator->span)
            ? standard_member(sema, "tuple_size", &(SourceTypeList){&type, 1, 1}, "value", declarator->span)
            : NULL;
    SymbolList fields = type && is_class(type) && !size ? named_fields(sema, type->record) : (SymbolList){0};
    int64_t count = type && type->kind == SOURCE_ARRAY ? (int64_t)type->count : (int64_t)fields.count;
    if (size &&
        !integer_constant(sema, use_found(sema, &(LookupResult){.symbol = size}, NULL, declarator->span),
                          "a tuple's size", &count))
        type = NULL;
    if (type && (size_t)count != declarator->bindings.count)
        type = REJECT(sema, TYPE, declarator->span, "'%s' does not have %zu plain parts to bind",
                      spell(sema, type), declarator->bindings.count);
    for (size_t index = 0; index < declarator->bindings.count; index++) {
        Symbol *binding = symbol_for(sema, SYMBOL_BINDING, declarator->bindings.items[index], declaration);
        binding->progress = RESOLVED;
        if (sema->frame.scope->kind != SCOPE_BLOCK) {
            Failure *failure = NEW(sema->context, Failure);
            *failure = (Failure){DIAGNOSTIC_UNSUPPORTED, declarator->span,
                                 "a structured binding outside a function is not supported"};
            binding->failure = failure;
        } else if (type && size) {
            bind_tuple_element(sema, binding, whole, index);
        } else if (type) {
            bind_part(sema, binding, whole, &fields, index);
        }
        add_symbol(sema, sema->frame.scope, binding);
    }
}
