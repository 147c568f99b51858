/* The implicit constructors, assignments and destructor of a class, C++17 [special]. Each applies its own
 * operation to every base and field. So whether it is deleted or trivial is found by checking those
 * operations tentatively. */
#include "parser/irgen/cleanups.h"
#include "parser/irgen/irgen.h"
#include "parser/irgen/places.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/access.h"
#include "parser/sema/access_control.h"
#include "parser/sema/classes.h"
#include "parser/sema/declarations.h"
#include "parser/sema/expressions.h"
#include "parser/sema/functions.h"
#include "parser/sema/initialization.h"
#include "parser/sema/lookup.h"
#include "parser/sema/operators.h"

SpecialMember classify_function(const Sema *sema, const Instance *instance)
{
    Name name = instance->symbol->name;
    if (!instance->object || instance->arguments)
        return SPECIAL_NONE;
    if (name == sema->names.destructor)
        return SPECIAL_DESTRUCTOR;
    const SourceType *first = instance->parameters.count ? instance->parameters.items[0]->type : NULL;
    bool takes_own = first && referent(first)->record == instance->object && instance->required <= 1;
    bool moves = takes_own && first->kind == SOURCE_RVALUE_REFERENCE;
    if (name == sema->names.constructor)
        return takes_own            ? SPECIAL_COPY_CONSTRUCTOR + moves
               : instance->required ? SPECIAL_NONE
                                    : SPECIAL_DEFAULT_CONSTRUCTOR;
    return name == sema->names.assignment && takes_own ? SPECIAL_COPY_ASSIGNMENT + moves : SPECIAL_NONE;
}

bool is_synthesized(const Instance *instance)
{
    return !instance->symbol->declarator || instance->symbol->declarator->is_defaulted;
}

/* Returns whether the class declares a function of this name at all. */
static bool note_declared(Sema *sema, Record *record, Name name)
{
    bool is_declared = false;
    for (Symbol *symbol = map_get(&record->members->names, name); symbol; symbol = symbol->next) {
        is_declared |= symbol->kind != SYMBOL_USING;
        if (symbol->kind == SYMBOL_BROKEN && name == sema->names.destructor)
            record->specials[SPECIAL_DESTRUCTOR] = symbol;
        if (symbol->kind != SYMBOL_FUNCTION || is_template(symbol))
            continue;
        Errors errors = begin_tentative(sema);
        const Instance *instance = plain_instance(sema, symbol);
        end_tentative(sema, errors);
        Symbol **slot =
            instance && instance->special != SPECIAL_NONE ? &record->specials[instance->special] : NULL;
        if (slot && (!*slot ||
                     (instance->parameters.count && is_const(referent(instance->parameters.items[0]->type)))))
            *slot = symbol;
    }
    return is_declared;
}

bool has_own_copy_assignment(Sema *sema, Record *record)
{
    note_declared(sema, record, sema->names.assignment);
    const Symbol *assignment = record->specials[SPECIAL_COPY_ASSIGNMENT];
    return assignment && !assignment->declarator->is_defaulted && !assignment->declarator->is_deleted;
}

/* An implicit copy takes a const reference unless some part cannot be copied from one. */
static const SourceType *source_type(Sema *sema, Record *record, SpecialMember special)
{
    if (special == SPECIAL_MOVE_CONSTRUCTOR || special == SPECIAL_MOVE_ASSIGNMENT)
        return reference_to(sema, record->type, SOURCE_RVALUE_REFERENCE);
    unsigned qualifiers = QUALIFIER_CONST;
    for (size_t index = 0; index < record->parts.count; index++) {
        Record *inner = innermost(record->parts.items[index]->type)->record;
        if (!inner || inner->is_plain)
            continue;
        declare_special_members(sema, inner);
        const SourceType *taken = inner->specials[special]->instance->parameters.items[0]->type;
        qualifiers &= is_reference(taken) ? taken->element->qualifiers : qualifiers;
    }
    return reference_to(sema, add_qualifiers(sema, record->type, qualifiers), SOURCE_LVALUE_REFERENCE);
}

static void declare_implicit(Sema *sema, Record *record, SpecialMember special, bool is_deleted)
{
    bool assigns = special == SPECIAL_COPY_ASSIGNMENT || special == SPECIAL_MOVE_ASSIGNMENT;
    Span span = record->symbol->span;
    Frame outer = enter_frame(sema, record->members);
    Symbol *symbol = new_symbol(sema, SYMBOL_FUNCTION,
                                assigns                         ? sema->names.assignment
                                : special == SPECIAL_DESTRUCTOR ? sema->names.destructor
                                                                : sema->names.constructor,
                                span);
    symbol->home = record->members;
    symbol->progress = RESOLVED;
    add_symbol(sema, record->members, symbol);
    record->specials[special] = symbol;

    open_block_scope(sema);
    Instance *instance = symbol->instance = NEW(sema->context, Instance);
    *instance = (Instance){.symbol = symbol,
                           .scope = sema->frame.scope,
                           .object = record,
                           .special = special,
                           .is_examined = is_deleted,
                           .is_deleted = is_deleted,
                           .result = assigns ? reference_to(sema, record->type, SOURCE_LVALUE_REFERENCE)
                                             : basic_type(sema, SOURCE_VOID)};
    declare_this(sema, record, 0, span);
    SourceTypeList types = {0};
    if (special != SPECIAL_DEFAULT_CONSTRUCTOR && special != SPECIAL_DESTRUCTOR) {
        Symbol *other = new_symbol(sema, SYMBOL_VARIABLE, intern(sema, "other"), span);
        other->progress = RESOLVED;
        other->is_automatic = true;
        LIST_PUSH(sema->context, &types, other->type = source_type(sema, record, special));
        LIST_PUSH(sema->context, &instance->parameters, other);
        instance->required = 1;
    }
    instance->type = intern_type(
        sema,
        (SourceType){.kind = SOURCE_FUNCTION, .element = instance->result, .list = list_type(sema, &types)});
    sema->frame = outer;
}

void declare_special_members(Sema *sema, Record *record)
{
    if (record->has_special_members || record->progress != RESOLVED || !sema->is_cplusplus)
        return;
    record->has_special_members = true;
    bool has_constructor = note_declared(sema, record, sema->names.constructor);
    note_declared(sema, record, sema->names.assignment);
    note_declared(sema, record, sema->names.destructor);
    Symbol *const *specials = record->specials;
    bool declares_move = specials[SPECIAL_MOVE_CONSTRUCTOR] || specials[SPECIAL_MOVE_ASSIGNMENT];
    bool gets_move = !declares_move && !specials[SPECIAL_COPY_CONSTRUCTOR] &&
                     !specials[SPECIAL_COPY_ASSIGNMENT] && !specials[SPECIAL_DESTRUCTOR];
    for (SpecialMember special = 0; special < SPECIAL_NONE; special++) {
        bool is_move = special == SPECIAL_MOVE_CONSTRUCTOR || special == SPECIAL_MOVE_ASSIGNMENT;
        bool is_copy = special == SPECIAL_COPY_CONSTRUCTOR || special == SPECIAL_COPY_ASSIGNMENT;
        if (!specials[special] &&
            (is_move ? gets_move : special != SPECIAL_DEFAULT_CONSTRUCTOR || !has_constructor))
            declare_implicit(sema, record, special, is_copy && declares_move);
    }
}

static void add_inherited(Sema *sema, const Symbol *alias, SymbolList *constructors)
{
    Frame outer = enter_frame(sema, alias->scope);
    const Symbol *named = find_path(sema, alias->declaration->target->qualifier, SEEK_SCOPE).symbol;
    sema->frame = outer;
    if (!named || !resolve_symbol(sema, (Symbol *)named) || !is_class(named->type))
        return;
    SymbolList inherited = constructors_of(sema, named->type->record);
    for (size_t index = 0; index < inherited.count; index++) {
        Symbol *symbol = inherited.items[index];
        SpecialMember special =
            symbol->kind == SYMBOL_FUNCTION && symbol->instance ? symbol->instance->special : SPECIAL_NONE;
        if (special != SPECIAL_COPY_CONSTRUCTOR && special != SPECIAL_MOVE_CONSTRUCTOR)
            LIST_PUSH(sema->context, constructors, symbol);
    }
}

SymbolList constructors_of(Sema *sema, Record *record)
{
    declare_special_members(sema, record);
    SymbolList constructors = {0};
    for (Symbol *symbol = map_get(&record->members->names, sema->names.constructor); symbol;
         symbol = symbol->next) {
        if (symbol->kind == SYMBOL_USING)
            add_inherited(sema, symbol, &constructors);
        else
            LIST_PUSH(sema->context, &constructors, symbol);
    }
    return constructors;
}

/* ---- What they do ---- */

static Node *assign_elements(Sema *sema, Node *target, Node *source)
{
    const SourceType *type = target->type;
    if (is_reference(type) || (is_const(type) && !is_class(innermost(type))))
        return REJECT(sema, TYPE, target->span, "'%s' cannot be assigned to", spell(sema, type));
    Syntax *assignment = implied_operator(sema, SYNTAX_ASSIGN, OPERATION_ADD, target->span);
    if (type->kind != SOURCE_ARRAY)
        return apply_operator(sema, assignment, target, source);
    Node *index = opaque_node(sema, basic_type(sema, SOURCE_INT), PRVALUE, NULL, target->span);
    Node *each =
        assign_elements(sema, select_element(sema, target, index), select_element(sema, source, index));
    if (each && each->kind == NODE_ASSIGN)
        return new_node(sema, NODE_ASSIGN, type, LVALUE, target->span, 2,
                        (Node *[]){target, wrap_node(sema, NODE_LOAD, type->bare, PRVALUE, source)});
    return repeat_node(sema, basic_type(sema, SOURCE_VOID), each, index, 0, type->count);
}

/* What the function does to one base or field. */
static Node *apply_to_part(Sema *sema, const Instance *instance, Symbol *part, Node *object, Node *other)
{
    if (instance->special == SPECIAL_DEFAULT_CONSTRUCTOR)
        return default_part(sema, part, object);
    Node *source = select_part(sema, other, part);
    if (instance->special >= SPECIAL_COPY_ASSIGNMENT)
        return assign_elements(sema, select_part(sema, object, part), source);
    if (!is_reference(part->type))
        return copy_object(sema, part->type, source, DIRECT_INITIALIZATION);
    if (part->type->kind == SOURCE_RVALUE_REFERENCE && instance->special == SPECIAL_COPY_CONSTRUCTOR)
        return REJECT(sema, TYPE, part->span, "an rvalue reference cannot be copied");
    return wrap_node(sema, NODE_LOAD, part->type, PRVALUE, source);
}

static bool is_unnamed_bit_field(const Symbol *part)
{
    return part->placement->is_bit_field && !part->declarator->path;
}

static bool is_provided(const Symbol *symbol)
{
    return symbol && (symbol->kind == SYMBOL_BROKEN ||
                      (!is_synthesized(symbol->instance) && !symbol->declarator->is_deleted));
}

static void examine_parts(Sema *sema, Instance *instance)
{
    Record *record = instance->object;
    Span span = instance->symbol->span;
    Frame outer = enter_frame(sema, instance->scope);
    sema->frame.is_unevaluated = true;
    Node *object = opaque_node(sema, record->type, LVALUE, NULL, span);
    Node *other =
        instance->parameters.count ? declval_node(sema, instance->parameters.items[0]->type, span) : NULL;
    const Symbol *initialized = record->is_union && !other ? default_union_member(record) : NULL;
    Errors errors = begin_substitution(sema);
    for (size_t index = 0; index < record->parts.count; index++) {
        Symbol *part = record->parts.items[index];
        if (is_unnamed_bit_field(part) || (initialized && part != initialized))
            continue;
        if (!other && part->declarator && part->declarator->initializer) {
            instance->is_trivial = false;
            continue;
        }
        const Node *node = apply_to_part(sema, instance, part, object, other);
        if (node && node->kind != NODE_NOTHING && node->kind != NODE_LOAD && node->kind != NODE_ASSIGN &&
            node->kind != NODE_ZERO) {
            instance->is_trivial = false;
            instance->is_deleted |= record->is_union && !initialized;
        }
    }
    instance->is_deleted |= !end_substitution(sema, errors);
    sema->frame = outer;
}

/* C++17 [class.dtor]: a union cannot know which member to destroy. */
static bool can_destroy_parts(Sema *sema, const Instance *instance)
{
    const Record *record = instance->object;
    bool can_destroy = true;
    Frame outer = enter_frame(sema, instance->scope);
    Errors errors = begin_substitution(sema);
    for (size_t index = 0; index < record->parts.count && can_destroy; index++) {
        const SourceType *type = innermost(record->parts.items[index]->type);
        Instance *destructor = is_class(type) ? destructor_of(sema, type->record) : NULL;
        if (!destructor)
            continue;
        examine_function(sema, destructor);
        can_destroy = !destructor->is_deleted && !(record->is_union && needs_destruction(sema, type)) &&
                      check_access(sema, destructor->symbol,
                                   index < record->base_count ? instance->object : type->record,
                                   instance->symbol->span);
    }
    can_destroy &= end_substitution(sema, errors);
    sema->frame = outer;
    return can_destroy;
}

void examine_function(Sema *sema, Instance *instance)
{
    if (instance->is_examined)
        return;
    instance->is_examined = true;
    instance->is_deleted = instance->symbol->declarator && instance->symbol->declarator->is_deleted;
    if (!is_synthesized(instance) || instance->special == SPECIAL_NONE)
        return;
    instance->is_trivial =
        instance->special != SPECIAL_DESTRUCTOR || !needs_destruction(sema, instance->object->type);
    if (instance->special == SPECIAL_DESTRUCTOR)
        instance->is_deleted = !can_destroy_parts(sema, instance);
    else if (!instance->object->is_plain)
        examine_parts(sema, instance);
}

void emit_synthesized_body(Sema *sema, Instance *instance)
{
    if (instance->special == SPECIAL_DEFAULT_CONSTRUCTOR || instance->special == SPECIAL_DESTRUCTOR)
        return;
    Record *record = instance->object;
    Span span = instance->symbol->span;
    Symbol *parameter = instance->parameters.items[0];
    Node *object = current_object(sema, span), *other = use_variable(sema, parameter, span);
    other = no_op_cast(sema, other, other->type, category_of(parameter->type));
    bool assigns = instance->special >= SPECIAL_COPY_ASSIGNMENT;
    if (record->is_union)
        emit_assignment(sema, lower_place(sema, object), lower_load(sema, other), span);
    for (size_t index = 0; index < record->parts.count && !record->is_union; index++) {
        Symbol *part = record->parts.items[index];
        Node *node = is_unnamed_bit_field(part) ? NULL : apply_to_part(sema, instance, part, object, other);
        if (assigns)
            emit_effect(sema, node);
        else
            emit_into_part(sema, node, lower_place(sema, object), part);
    }
    if (assigns)
        emit(sema, ir_statement(sema->module, STATEMENT_RETURN, span))->value =
            ir_read(sema->module, instance->self, span);
}

/* ---- What follows for objects ---- */

/* Device code cannot call a host destructor, but it need not call an empty one. */
static bool has_destructor_to_run(const Record *record)
{
    const Symbol *destructor = record->specials[SPECIAL_DESTRUCTOR];
    const Syntax *body = is_provided(destructor) ? destructor->declaration->body : NULL;
    return is_provided(destructor) && !(destructor->is_host && body && !body->list.count);
}

/* Every class that is passed or declared is asked whether it is passed indirectly and whether it needs
 * destruction, so the answers are cached. */
static void examine_class(Sema *sema, Record *record)
{
    if (record->is_examined)
        return;
    record->is_examined = true;
    declare_special_members(sema, record);
    record->needs_destruction = has_destructor_to_run(record);
    for (const Symbol *symbol = map_get(&record->members->names, sema->names.constructor); symbol;
         symbol = symbol->next) {
        SpecialMember special =
            symbol->kind == SYMBOL_FUNCTION && symbol->instance ? symbol->instance->special : SPECIAL_NONE;
        record->is_passed_indirectly |=
            (special == SPECIAL_COPY_CONSTRUCTOR || special == SPECIAL_MOVE_CONSTRUCTOR) &&
            !is_synthesized(symbol->instance);
    }
    /* [class.temporary]: a class that can be neither copied nor moved is passed indirectly too. */
    const Symbol *copier = record->specials[SPECIAL_COPY_CONSTRUCTOR];
    bool holds_rvalue_reference = false;
    for (size_t index = 0; index < record->parts.count; index++)
        holds_rvalue_reference |= record->parts.items[index]->type->kind == SOURCE_RVALUE_REFERENCE;
    record->is_passed_indirectly |= !record->specials[SPECIAL_MOVE_CONSTRUCTOR] && copier &&
                                    copier->instance &&
                                    (copier->instance->is_deleted || holds_rvalue_reference);
    for (size_t index = 0; index < record->parts.count; index++) {
        const SourceType *type = innermost(record->parts.items[index]->type);
        record->needs_destruction |= !record->is_union && needs_destruction(sema, type);
        record->is_passed_indirectly |= is_passed_indirectly(sema, type);
    }
    record->is_passed_indirectly |= record->needs_destruction;
}

static Record *examined_class(Sema *sema, const SourceType *type)
{
    Record *record = innermost(type)->record;
    if (!record || !sema->is_cplusplus || !complete_record(sema, record) || record->is_plain)
        return NULL;
    examine_class(sema, record);
    return record;
}

bool is_passed_indirectly(Sema *sema, const SourceType *type)
{
    const Record *record = examined_class(sema, type);
    return record && record->is_passed_indirectly;
}

bool needs_destruction(Sema *sema, const SourceType *type)
{
    const Record *record = examined_class(sema, type);
    return record && record->needs_destruction;
}

Instance *destructor_of(Sema *sema, Record *record)
{
    declare_special_members(sema, record);
    Symbol *destructor = record->specials[SPECIAL_DESTRUCTOR];
    if (destructor->kind != SYMBOL_BROKEN)
        return destructor->instance;
    report_problem(sema, destructor->declaration->problem);
    return NULL;
}
