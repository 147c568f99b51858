/* What runs before a constructor's body and after a destructor's, C++17 [class.base.init] and [class.dtor].
 */
#include "parser/irgen/cleanups.h"
#include "parser/irgen/objects.h"
#include "parser/irgen/places.h"
#include "parser/sema/access.h"
#include "parser/sema/classes.h"
#include "parser/sema/declarations.h"
#include "parser/sema/expressions.h"
#include "parser/sema/functions.h"
#include "parser/sema/initialization.h"
#include "parser/sema/lookup.h"
#include "parser/sema/packs.h"

/* The object of the class in which the field's name is visible. For a field of an anonymous member, that is
 * the enclosing class. */
static Node *naming_object(Node *object, const Record **record)
{
    while ((*record)->holder && (*record)->holder->kind == SYMBOL_FIELD && object->kind == NODE_FIELD) {
        *record = (*record)->holder->record;
        object = object->operands[0];
    }
    return object;
}

Node *default_member_initializer(Sema *sema, const Symbol *field, Node *object, bool *uses_object)
{
    const Record *record = field->record;
    object = naming_object(object, &record);
    Scope *outer = sema->frame.scope;
    TokenOrder position = sema->frame.position;
    bool was_substituting = sema->errors.is_substituting;
    sema->errors.is_substituting = false;
    sema->frame.scope = new_scope(sema, field->record->members, SCOPE_OTHER);
    Symbol *self = declare_this(sema, record, 0, field->span);
    self->node = address_of(sema, no_op_cast(sema, object, record->type, LVALUE));
    descend(sema, field->span);
    Node *value = check_initializer(sema, field->type, field->declarator->initializer);
    ascend(sema);
    sema->frame.scope = outer;
    sema->frame.position = position;
    sema->errors.is_substituting = was_substituting;
    *uses_object |= self->is_used;
    return self->is_used ? build_in_order(value) : value;
}

static bool has_default(const Symbol *field)
{
    const Record *inner = field->type->record;
    return (field->declarator && field->declarator->initializer) ||
           (inner && inner->holder == field && default_union_member(inner));
}

Symbol *default_union_member(const Record *record)
{
    for (size_t index = 0; index < record->parts.count; index++)
        if (has_default(record->parts.items[index]))
            return record->parts.items[index];
    return NULL;
}

Node *default_part(Sema *sema, Symbol *part, Node *object)
{
    if (part->declarator && part->declarator->initializer)
        return default_member_initializer(sema, part, object, &(bool){false});
    return default_initialize(sema, part->type, part->span);
}

/* A member initializer, with the scope that binds the packs in it. */
typedef struct {
    const Syntax *syntax;
    Scope *scope;
} Written;

typedef struct {
    Sema *sema;
    Record *record;
    Map written; /* The initializer of each base or field. A delegating one is under the record. */
    Map reached; /* The anonymous members that contain an initialized field. */
} Initializers;

static const void *initialized_part(Initializers *initializers, const Path *path)
{
    Sema *sema = initializers->sema;
    Record *record = initializers->record;
    const Symbol *field = path->qualifier || path->type ? NULL : map_get(&record->members->names, path->name);
    if (field && field->kind == SYMBOL_FIELD) {
        for (const Symbol *inner = field; inner->record != record; inner = inner->record->holder)
            map_add(sema->context, &initializers->reached, inner->record->holder);
        return field;
    }
    /* A parameter does not hide the name of a base. */
    Symbol *named = find_path(sema, path, SEEK_TYPE).symbol;
    const SourceType *type =
        named ? (named->kind != SYMBOL_TEMPLATE && resolve_symbol(sema, named) ? named->type : NULL)
              : predefined_type(sema, path->name);
    if (type && type->record == record)
        return record;
    for (size_t index = 0; index < record->base_count; index++) {
        const Record *base = record->parts.items[index]->type->record;
        if (type ? base == type->record : base->symbol->name == path->name)
            return record->parts.items[index];
    }
    return REJECT(sema, UNDECLARED, path->span, "'%s' is neither a field nor a base of '%s'", path->name,
                  spell(sema, record->type));
}

static void note_initializer(Initializers *initializers, const Syntax *syntax)
{
    Sema *sema = initializers->sema;
    if (syntax->kind == SYNTAX_BROKEN) {
        report_problem(sema, syntax->problem);
    } else if (syntax->kind == SYNTAX_EXPANSION) {
        for (Expander expander = expand_syntax(sema, syntax->first); next_element(sema, &expander);)
            note_initializer(initializers, syntax->first);
    } else {
        const void *part = initialized_part(initializers, syntax->path);
        Written *written = NEW(sema->context, Written);
        *written = (Written){syntax->first, sema->frame.scope};
        if (part)
            map_put(sema->context, &initializers->written, part, written);
    }
}

static Node *check_written(Sema *sema, const Written *written, const SourceType *type)
{
    Scope *outer = sema->frame.scope;
    sema->frame.scope = written->scope;
    Node *value = check_initializer(sema, type, written->syntax);
    sema->frame.scope = outer;
    if (value && is_reference(type) && value->kind == NODE_ADDRESS &&
        value->operands[0]->kind == NODE_TEMPORARY)
        return REJECT(sema, UNSUPPORTED, value->span, "a constructor cannot bind a member to a temporary");
    return build_in_order(value);
}

static bool is_named(const Initializers *initializers, const Symbol *part)
{
    return map_get(&initializers->written, part) || map_get(&initializers->reached, part);
}

static void initialize_parts(Initializers *initializers, Node *object)
{
    Sema *sema = initializers->sema;
    const Record *record = object->type->record;
    const Symbol *active = record->is_union ? default_union_member(record) : NULL;
    for (size_t index = 0; record->is_union && index < record->parts.count; index++)
        active = is_named(initializers, record->parts.items[index]) ? record->parts.items[index] : active;
    for (size_t index = 0; index < record->parts.count; index++) {
        Symbol *part = record->parts.items[index];
        const Written *written = map_get(&initializers->written, part);
        if (record->is_union && part != active)
            continue;
        if (part->type->record && part->type->record->holder == part)
            initialize_parts(initializers, select_part(sema, object, part));
        else
            emit_into_part(
                sema, written ? check_written(sema, written, part->type) : default_part(sema, part, object),
                lower_place(sema, object), part);
    }
}

void emit_member_initializers(Sema *sema, const Instance *constructor)
{
    Initializers initializers = {.sema = sema, .record = constructor->object};
    const Declaration *declaration = constructor->symbol->declaration;
    for (size_t index = 0; declaration && index < declaration->member_initializers.count; index++)
        note_initializer(&initializers, declaration->member_initializers.items[index]);
    Node *object = current_object(sema, constructor->symbol->span);
    const Written *delegation = map_get(&initializers.written, constructor->object);
    if (delegation)
        emit_into(sema, check_written(sema, delegation, object->type), lower_place(sema, object));
    else
        initialize_parts(&initializers, object);
}

void schedule_member_destructors(Sema *sema, const Instance *destructor)
{
    const Record *record = destructor->object;
    for (size_t index = 0; index < record->parts.count && !record->is_union; index++) {
        const Symbol *part = record->parts.items[index];
        if (needs_destruction(sema, part->type))
            schedule_cleanup(sema, &sema->frame.cleanups,
                             part_place(sema, lower_place(sema, current_object(sema, part->span)), part),
                             part->type);
    }
}
