/* Address spaces: where does each pointer point?
 *
 * constraints.c leaves each helper with some regions that only its callers can decide. This half starts at
 * the kernels and writes the spaces into the types, making one clone of a helper for each choice of those
 * regions and one variant of a struct for each choice of spaces in its fields. A pointer that nothing
 * constrains, such as one that is only ever null, points into global memory. One that is left with several
 * spaces gets a mixed type, for mixed.c to lower.
 *
 * Needs:  IR in which SPACE_UNKNOWN matches any space.
 * Gives:  IR in which every pointer has its space.
 * Misses: an address that travels as an integer through memory or into a helper. It is taken to be global,
 *         and refused if the module casts any other address to an integer and back. Where a union or a copy
 *         of bytes does that, OpenCL and Metal get a warning, the prover gives up, and no volatile load
 * counts as uniform. A global pointer that a helper overwrites through a `void *` goes unnoticed.
 */
#include "ir/build.h"
#include "ir/query.h"
#include "passes/passes.h"
#include "passes/spaces/spaces.h"
#include "support/limits.h"
#include "support/text.h"

#include <string.h>

typedef LIST_OF(const Type *) TypeList;

typedef struct {
    Inference inference;
    Map variants;      /* struct -> TypeList */
    Map clones;        /* helper -> Map from a name for its regions' spaces to the clone */
    Map mixed_structs; /* the variants that hold a mixed pointer */
    Map refused;       /* The regions already reported as unsupported on this target. */
    size_t function_count;
    /* A pointer that is made from bytes of unknown origin, and a place where those of a pointer into
     * `exposed_space`, which is not global, can be read. */
    const Expression *opaque_cast, *exposed_address;
    AddressSpace exposed_space;
    bool reads_integer, makes_integer; /* some such pointer, and some such place, is a plain cast */
    /* An access through a pointer that nothing gives a space. That pointer is null, unless its bytes were
     * written as another type, as those of some pointer may have been if `views_unconstrained_pointer`. */
    const Expression *unconstrained_access;
    bool views_unconstrained_pointer;
} Specializer;

/* One function under one choice of spaces. */
typedef struct {
    Specializer *specializer;
    Inference *inference;
    Context *context;
    Map resolved;   /* region -> SpaceSet; the caller gives those of the open regions */
    Map successors; /* variable -> the variable that replaces it after a move to another space */
} Specialization;

static const SpaceSet *region_spaces(Specialization *instance, PointerShape *region)
{
    region = shape_find(region);
    SpaceSet *spaces = map_get(&instance->resolved, region);
    if (!spaces) {
        spaces = NEW(instance->context, SpaceSet);
        *spaces = shape_spaces(instance->context, region, &instance->resolved);
        map_put(instance->context, &instance->resolved, region, spaces);
    }
    return spaces;
}

/* The `space` of a pointer type. */
static AddressSpace space_of_set(const SpaceSet *spaces)
{
    const unsigned bits = spaces->bits;
    return !bits ? SPACE_GLOBAL : bits & (bits - 1) ? (AddressSpace)(SPACE_MIXED | bits) : first_space(bits);
}

static const SpaceSet *pointer_spaces(Specialization *instance, const Expression *original)
{
    PointerShape *pointer = map_get(&instance->inference->shapes, original);
    return region_spaces(instance, shape_follow(instance->context, pointer, EDGE_REGION));
}

static void note_origins(Context *context, Diagnostic *diagnostic, const SpaceSet *spaces, unsigned wanted)
{
    for (unsigned bits = spaces->bits & wanted; bits; bits &= bits - 1)
        note_origin(context, diagnostic, first_space(bits), spaces->origins[first_space(bits)]);
}

/* ---- Types ---- */

static const Type *resolve_type(Specialization *instance, const Type *type, PointerShape *shape);

static bool have_same_fields(const Type *left, const Type *right)
{
    for (size_t i = 0; i < left->fields.count; i++)
        if (left->fields.items[i].type != right->fields.items[i].type)
            return false;
    return true;
}

static bool holds_mixed(const Specialization *instance, const Type *type)
{
    type = type_innermost(type);
    return type_is_mixed(type) || map_get(&instance->specializer->mixed_structs, type);
}

/* The bytes of a mixed pointer in memory are not its address, so they cannot be read as another type. */
static void refuse_bytes(Context *context, Span span)
{
    diagnose(context, DIAGNOSTIC_UNSUPPORTED, span,
             "a pointer that reaches several address spaces cannot be viewed as another type in memory");
}

static void note_mixed_fields(Specialization *instance, const Type *variant)
{
    bool has_mixed = false, has_plain = false;
    for (size_t i = 0; i < variant->fields.count; i++) {
        has_mixed |= holds_mixed(instance, variant->fields.items[i].type);
        has_plain |= !type_contains(variant->fields.items[i].type, TYPE_POINTER);
    }
    if (has_mixed)
        map_add(instance->context, &instance->specializer->mixed_structs, variant);
    if (has_mixed && has_plain && variant->is_union)
        refuse_bytes(instance->context, variant->span);
}

static const Type *resolve_struct(Specialization *instance, const Type *type, PointerShape *shape)
{
    Context *context = instance->context;
    TypeList *variants = map_get(&instance->specializer->variants, type);
    if (!variants) {
        variants = NEW(context, TypeList);
        map_put(context, &instance->specializer->variants, type, variants);
    }
    bool is_monomorphic = type_pointer_count(instance->inference, type) == POINTER_COUNT_LIMIT;
    if (is_monomorphic && variants->count)
        return variants->items[0];

    Type *variant = NEW(context, Type);
    *variant = *type;
    variant->fields.items = NEW_ARRAY(context, Field, type->fields.count);
    variant->fields.capacity = type->fields.count;
    memcpy(variant->fields.items, type->fields.items, type->fields.count * sizeof(Field));
    if (is_monomorphic)
        LIST_PUSH(context, variants, variant); /* It is listed now, since its fields may lead back to it. */
    for (size_t i = 0; i < type->fields.count; i++) {
        Field *field = &variant->fields.items[i];
        if (type_pointer_count(instance->inference, field->type))
            field->type =
                resolve_type(instance, field->type, shape_follow(context, shape, (int64_t)field->offset));
    }
    note_mixed_fields(instance, variant);
    for (size_t i = 0; i < variants->count; i++)
        if (have_same_fields(variants->items[i], variant))
            return variants->items[i];
    LIST_PUSH(context, variants, variant);
    return variant;
}

static const Type *resolve_type(Specialization *instance, const Type *type, PointerShape *shape)
{
    Context *context = instance->context;
    TypeTable *types = &instance->inference->module->types;
    if (!type_pointer_count(instance->inference, type))
        return type;
    if (type->kind == TYPE_STRUCT)
        return resolve_struct(instance, type, shape);
    if (type->kind == TYPE_ARRAY)
        return type_array(types, resolve_type(instance, type->element, shape), type->count);
    const Type *element = resolve_type(instance, type->element, shape_follow(context, shape, EDGE_TARGET));
    const SpaceSet *spaces = region_spaces(instance, shape_follow(context, shape, EDGE_REGION));
    return type_pointer(types, element, space_of_set(spaces), type->qualifiers);
}

static void retype_variable(Specialization *instance, const Variable *original, Variable *variable)
{
    variable->type = resolve_type(instance, original->type, map_get(&instance->inference->shapes, original));
}

/* Among a variable and its successors, the first that has the place's type, or else the last. */
static Variable *variable_for_place(const Specialization *instance, const Expression *place)
{
    Variable *variable = place->variable, *next;
    while (variable->type != place->type && (next = map_get(&instance->successors, variable)))
        variable = next;
    return variable;
}

/* ---- Code. `original` has the shapes; its copy, which may be the same node, gets the types. ---- */

static Function *specialize(Specializer *specializer, Function *function, const Map *bindings, Name key);

static Function *specialize_callee(Specialization *instance, const Expression *call)
{
    Context *context = instance->context;
    const CallSite *site = map_get(&instance->inference->calls, call);
    Map bindings = {0};
    Text key = {0};
    for (size_t i = 0; i < site->open.count; i++) {
        const SpaceSet *spaces = region_spaces(instance, site->given.items[i]);
        map_put(context, &bindings, site->open.items[i], spaces);
        /* With mixing, a pointer with no space differs from a global one: it adds no space to its
         * destination. */
        text_format(context, &key, "%u ",
                    instance->inference->allows_mixing ? spaces->bits : (unsigned)space_of_set(spaces));
    }
    return specialize(instance->specializer, call->callee, &bindings,
                      name_intern(context, text_string(&key)));
}

static void check_atomic(Specialization *instance, const Expression *atomic)
{
    const SpaceSet *spaces = pointer_spaces(instance, atomic->operands[0]);
    const unsigned wrong = spaces->bits & ~(space_bit(SPACE_SHARED) | space_bit(SPACE_GLOBAL));
    if (!wrong)
        return;
    Diagnostic *diagnostic =
        diagnose(instance->context, DIAGNOSTIC_ADDRESS_SPACE, atomic->span,
                 "an atomic operation needs shared or global memory, but this %s %s memory",
                 wrong == spaces->bits ? "is" : "can be", address_space_name(first_space(wrong)));
    note_origins(instance->context, diagnostic, spaces, wrong);
}

/* In memory a mixed pointer is an integer, which needs addresses with spare bits. */
static void check_mixed_in_memory(Specialization *instance, PointerShape *region, Span span)
{
    Context *context = instance->context;
    const Target target = instance->inference->module->settings->target;
    const SpaceSet *spaces = region_spaces(instance, region);
    if (target == TARGET_LLVM || target == TARGET_CUDA || !(space_of_set(spaces) & SPACE_MIXED) ||
        !map_add(context, &instance->specializer->refused, shape_find(region)))
        return;
    Diagnostic *diagnostic = diagnose(
        context, DIAGNOSTIC_ADDRESS_SPACE, span,
        "a pointer here can point into both %s and %s memory, and %s cannot keep such a pointer in memory",
        address_space_name(first_space(spaces->bits)),
        address_space_name(first_space(spaces->bits & (spaces->bits - 1))),
        target == TARGET_METAL ? "Metal" : "OpenCL");
    note_origins(context, diagnostic, spaces, spaces->bits);
    diagnostic_note(context, diagnostic, NO_SPAN,
                    "hold it in a variable whose address is not taken, or use one pointer for each space");
}

static void check_stored(Specialization *instance, const Expression *original)
{
    PointerShape *region = map_get(&instance->inference->destinations, original);
    if (region)
        check_mixed_in_memory(instance, region, original->span);
}

static void refuse_integer(Context *context, Span span, const SpaceSet *spaces)
{
    Diagnostic *diagnostic = diagnose(context, DIAGNOSTIC_ADDRESS_SPACE, span,
                                      "cannot tell which memory this integer points into");
    note_origins(context, diagnostic, spaces, spaces->bits);
}

/* Looks in a value of this type for a pointer that is global, or for one that is not. Returns its space, or
 * SPACE_UNKNOWN if there is none. */
static AddressSpace held_space(const Type *type, bool is_global)
{
    type = type_innermost(type);
    if (type->kind == TYPE_POINTER && (type->space == SPACE_GLOBAL) == is_global)
        return type_is_mixed(type) ? first_space(type->space) : type->space;
    AddressSpace space = SPACE_UNKNOWN;
    for (size_t i = 0; type->kind == TYPE_STRUCT && type_contains(type, TYPE_POINTER) &&
                       i < type->fields.count && space == SPACE_UNKNOWN;
         i++)
        space = held_space(type->fields.items[i].type, is_global);
    return space;
}

static bool holds_unconstrained_pointer(Specialization *instance, const Type *type, PointerShape *shape)
{
    Context *context = instance->context;
    type = type_innermost(type);
    if (type->kind == TYPE_POINTER)
        return !region_spaces(instance, shape_follow(context, shape, EDGE_REGION))->bits;
    for (size_t i = 0; type->kind == TYPE_STRUCT && i < type->fields.count; i++) {
        const Field *field = &type->fields.items[i];
        if (type_contains(field->type, TYPE_POINTER) &&
            holds_unconstrained_pointer(instance, field->type,
                                        shape_follow(context, shape, (int64_t)field->offset)))
            return true;
    }
    return false;
}

/* Notes that a value of the type `holder`, with this shape, is seen as one that has no pointers. */
static void expose(Specialization *instance, const Expression *site, const Type *holder, PointerShape *shape)
{
    Specializer *specializer = instance->specializer;
    const AddressSpace space = held_space(holder, false);
    specializer->views_unconstrained_pointer |= holds_unconstrained_pointer(instance, holder, shape);
    if (space != SPACE_UNKNOWN) {
        specializer->exposed_address = site;
        specializer->exposed_space = space;
    }
}

/* Whether `*(int **)&number` or the like reads a pointer from what was written as something else. */
static bool views_as_global_pointer(const Type *from, const Type *to)
{
    const Type *element = type_innermost(from->element);
    return from->space != SPACE_GLOBAL && type_is_integer(element) &&
           (from->space == SPACE_PRIVATE || element->size == sizeof(uint64_t)) &&
           held_space(to->element, true) != SPACE_UNKNOWN;
}

static void note_integer_read(Specializer *specializer, const Expression *pointer)
{
    specializer->opaque_cast = pointer;
    specializer->reads_integer = true;
}

static void finish_conversion(Specialization *instance, const Expression *original, Expression *conversion)
{
    const Type *from = conversion->operands[0]->type, *to = conversion->type;
    if (map_get(&instance->inference->opaque_casts, original) && to->space == SPACE_GLOBAL)
        note_integer_read(instance->specializer, conversion);
    if (from->kind != TYPE_POINTER) {
        if (type_is_mixed(to))
            refuse_integer(instance->context, conversion->span, pointer_spaces(instance, original));
        return;
    }
    PointerShape *shape = map_get(&instance->inference->shapes, original->operands[0]);
    instance->specializer->makes_integer |= type_is_integer(to) && from->space != SPACE_GLOBAL;
    if (type_is_integer(to) && from->space != SPACE_GLOBAL)
        expose(instance, conversion, from, shape);
    else if (to->kind == TYPE_POINTER && !type_contains(to->element, TYPE_POINTER) &&
             type_contains(from->element, TYPE_POINTER))
        expose(instance, conversion, from->element, shape_follow(instance->context, shape, EDGE_TARGET));
    else if (to->kind == TYPE_POINTER && views_as_global_pointer(from, to))
        instance->specializer->opaque_cast = conversion;
    if (to->kind == TYPE_POINTER && holds_mixed(instance, from->element) &&
        to->element->kind != TYPE_STRUCT && !type_contains(to->element, TYPE_POINTER))
        refuse_bytes(instance->context, conversion->span);
    if (from == to)
        *conversion = *conversion->operands[0];
}

static void convert_to_space(Module *module, Expression *pointer, AddressSpace space)
{
    const Type *type = type_pointer(&module->types, pointer->type->element, space, pointer->type->qualifiers);
    if (type == pointer->type || pointer->kind == EXPRESSION_CONSTANT) {
        pointer->type = type;
        return;
    }
    Expression *operand = NEW(module->context, Expression);
    *operand = *pointer;
    *pointer = *ir_expression(module, EXPRESSION_CONVERT, type, operand->span, 1, &operand);
}

/* Gives a pointer the spaces of the region that it flows into. */
static void widen(Specialization *instance, const Expression *original, Expression *pointer,
                  PointerShape *destination)
{
    Module *module = instance->inference->module;
    const SpaceSet *from = pointer_spaces(instance, original), *to = region_spaces(instance, destination);
    if (from->bits & ~to->bits) {
        const AddressSpace fixed = first_space(to->bits), other = first_space(from->bits & ~to->bits);
        report_conflict(instance->context, pointer->span, fixed, to->origins[fixed], other,
                        from->origins[other]);
    }
    if (!from->bits && to->bits && !(to->bits & space_bit(SPACE_GLOBAL)))
        convert_to_space(module, pointer, first_space(to->bits));
    convert_to_space(module, pointer, space_of_set(to));
}

/* A union makes a pointer from an integer as a cast does, and it too is taken to be global. */
static bool may_read_an_integer(const Expression *load)
{
    const Expression *member = load->kind == EXPRESSION_LOAD ? load->operands[0] : NULL;
    if (!member || member->kind != EXPRESSION_MEMBER || load->type->kind != TYPE_POINTER ||
        load->type->space != SPACE_GLOBAL)
        return false;
    const Type *whole = member->operands[0]->type;
    for (size_t i = 0; whole->is_union && i < whole->fields.count; i++)
        if (type_is_integer(whole->fields.items[i].type) &&
            whole->fields.items[i].type->size == load->type->size)
            return true;
    return false;
}

static void retype_expression(Specialization *instance, const Expression *original, Expression *expression)
{
    for (uint32_t i = 0; i < original->operand_count; i++)
        retype_expression(instance, original->operands[i], expression->operands[i]);
    expression->type =
        resolve_type(instance, original->type, map_get(&instance->inference->shapes, original));
    if (original->kind == EXPRESSION_VARIABLE)
        expression->variable = variable_for_place(instance, expression);
    else if (original->kind == EXPRESSION_CALL)
        expression->callee = specialize_callee(instance, original);
    else if (original->kind == EXPRESSION_CONVERT)
        finish_conversion(instance, original, expression);
    else if (original->kind == EXPRESSION_DEREFERENCE &&
             !pointer_spaces(instance, original->operands[0])->bits)
        instance->specializer->unconstrained_access = expression;
    else if (may_read_an_integer(expression))
        note_integer_read(instance->specializer, expression);
    else if (expression_has_effect(original, EFFECT_ATOMIC))
        check_atomic(instance, original);
    else if (original->kind == EXPRESSION_ADDRESS && type_is_mixed(expression->type->element))
        check_mixed_in_memory(instance,
                              shape_follow(instance->context,
                                           map_get(&instance->inference->shapes, original->operands[0]),
                                           EDGE_REGION),
                              original->span);
    else if (original->kind == EXPRESSION_COMPOSE)
        for (uint32_t i = 0; i < original->operand_count; i++)
            check_stored(instance, original->operands[i]);
    if (original->kind == EXPRESSION_MEMBER && expression->operands[0]->type->is_union &&
        !type_contains(expression->type, TYPE_POINTER))
        expose(instance, expression, expression->operands[0]->type,
               map_get(&instance->inference->shapes, original->operands[0]));
    PointerShape *destination = map_get(&instance->inference->destinations, original);
    if (destination)
        widen(instance, original, expression, destination);
}

/* Whether the store writes a global pointer as an integer or bytes, as `memcpy(&p, &number, 8)` does. */
static bool overwrites_global_pointer(Specialization *instance, const Statement *original,
                                      const Statement *store)
{
    PointerShape *shape = map_get(&instance->inference->shapes, original->target);
    const Type *type = store->target->type;
    return store->target->kind == EXPRESSION_DEREFERENCE && type_is_integer(type) &&
           store->value->kind != EXPRESSION_CONSTANT &&
           (place_space(store->target) == SPACE_PRIVATE ||
            (place_space(store->target) == SPACE_SHARED && type->size == sizeof(uint64_t))) &&
           shape_is_pointer(shape) &&
           space_of_set(region_spaces(instance, shape_follow(instance->context, shape, EDGE_REGION))) ==
               SPACE_GLOBAL;
}

static void finish_store(Specialization *instance, const Statement *original, Statement *store)
{
    Context *context = instance->context;
    const Expression *target = store->target;
    const SpaceSet *spaces =
        region_spaces(instance, map_get(&instance->inference->regions, original->target));
    if (spaces->bits & space_bit(SPACE_CONSTANT))
        note_origins(
            context,
            diagnose(context, DIAGNOSTIC_ADDRESS_SPACE, target->span, "constant memory cannot be written"),
            spaces, space_bit(SPACE_CONSTANT));
    if (overwrites_global_pointer(instance, original, store))
        instance->specializer->opaque_cast = target;
    if (target->kind != EXPRESSION_VARIABLE || !variable_is_private(target->variable))
        check_stored(instance, original->value);
    if (target->kind != EXPRESSION_VARIABLE || target->variable->type == target->type)
        return;
    Module *module = instance->inference->module;
    Variable *successor =
        ir_variable(module, target->variable->name, target->type, STORAGE_LOCAL, target->span);
    successor->source_name = target->variable->source_name;
    map_put(instance->context, &instance->successors, target->variable, successor);
    *store = *ir_declare(module, successor, store->value);
}

static void retype_block(Specialization *instance, const Block *originals, const Block *block)
{
    for (size_t i = 0; i < block->count; i++) {
        Statement *original = originals->items[i], *statement = block->items[i];
        if (original->variable)
            retype_variable(instance, original->variable, statement->variable);
        if (original->value)
            retype_expression(instance, original->value, statement->value);
        if (original->target) {
            retype_expression(instance, original->target, statement->target);
            finish_store(instance, original, statement);
        }
        const Block *inner;
        for (size_t index = 0; (inner = statement_block(original, index)); index++)
            retype_block(instance, inner, statement_block(statement, index));
    }
}

static Specialization new_instance(Specializer *specializer, const Map *bindings)
{
    return (Specialization){
        specializer, &specializer->inference, specializer->inference.context, *bindings, {0}};
}

/* A function with no open regions has an empty `key`, and is rewritten in place. */
static Function *specialize(Specializer *specializer, Function *function, const Map *bindings, Name key)
{
    Specialization instance = new_instance(specializer, bindings);
    Context *context = instance.context;
    Map *clones = map_get(&specializer->clones, function);
    if (!clones) {
        clones = NEW(context, Map);
        map_put(context, &specializer->clones, function, clones);
    }
    Function *clone = map_get(clones, key);
    if (clone)
        return clone;
    if (++specializer->function_count > LIMIT_FUNCTIONS)
        diagnose_fatal(context, DIAGNOSTIC_LIMIT, function->span,
                       "cloning helpers for their address spaces makes more than %d functions",
                       LIMIT_FUNCTIONS);
    clone = *key ? ir_copy_function(instance.inference->module, function) : function;
    map_put(context, clones, key, clone);

    PointerShape *signature = map_get(&instance.inference->shapes, function);
    clone->result =
        resolve_type(&instance, function->result, shape_follow(context, signature, SIGNATURE_RESULT));
    for (size_t i = 0; i < function->parameters.count; i++)
        if (variable_is_private(function->parameters.items[i]))
            retype_variable(&instance, function->parameters.items[i], clone->parameters.items[i]);
    retype_block(&instance, &function->body, &clone->body);
    return clone;
}

static void check_opaque_casts(const Specializer *specializer, FunctionList kernels)
{
    const Expression *cast = specializer->opaque_cast;
    if (!cast && specializer->views_unconstrained_pointer)
        cast = specializer->unconstrained_access;
    if (!cast || !specializer->exposed_address)
        return;
    const bool is_refused = specializer->reads_integer && specializer->makes_integer;
    for (size_t i = 0; i < kernels.count; i++)
        kernels.items[i]->doubtful_pointer = cast->span;
    const Target target = specializer->inference.module->settings->target;
    if (!is_refused && (target == TARGET_LLVM || target == TARGET_CUDA))
        return;
    Context *context = specializer->inference.context;
    const Expression *address = specializer->exposed_address;
    Diagnostic *diagnostic = (is_refused ? diagnose : diagnose_warning)(
        context, DIAGNOSTIC_ADDRESS_SPACE, cast->span, "cannot tell which memory this integer points into%s",
        is_refused ? "" : ", so it is taken to be global");
    diagnostic_note(context, diagnostic, address->span, "an address in %s memory becomes an integer here",
                    address_space_name(specializer->exposed_space));
    diagnostic_note(context, diagnostic, NO_SPAN, "pass a pointer instead, or name the space in the cast");
}

typedef struct {
    Module *module;
    Map copies; /* parameter -> the variable that takes its place */
    Block declarations;
} Shadowing;

static void shadow_if_assigned(Statement *statement, void *data)
{
    Shadowing *shadowing = data;
    Module *module = shadowing->module;
    Variable *parameter = statement_variable(statement);
    if (!parameter || parameter->storage != STORAGE_PARAMETER || parameter->type->kind != TYPE_POINTER ||
        map_get(&shadowing->copies, parameter))
        return;
    const Type *type =
        type_pointer(&module->types, parameter->type->element, SPACE_UNKNOWN, parameter->type->qualifiers);
    Variable *copy = ir_variable(module, parameter->name, type, STORAGE_LOCAL, parameter->span);
    copy->source_name = parameter->source_name;
    map_put(module->context, &shadowing->copies, parameter, copy);
    ir_append(module, &shadowing->declarations,
              ir_declare(module, copy, ir_read(module, parameter, parameter->span)));
}

/* A kernel's pointer parameter has the space of its buffer, so one that is assigned needs a copy to mix. */
static void shadow_assigned_parameters(Module *module, Function *kernel)
{
    Shadowing shadowing = {.module = module};
    visit_block(&kernel->body, &(Visitor){.statement = shadow_if_assigned, .data = &shadowing});
    if (!shadowing.declarations.count)
        return;
    const Block body = ir_copy_block(module, &kernel->body, &shadowing.copies);
    kernel->body = shadowing.declarations;
    ir_append_block(module, &kernel->body, &body);
}

void infer_address_spaces(Module *module)
{
    Context *context = module->context;
    Specializer specializer = {.inference = {.module = module, .context = context}};
    size_t errors = diagnostics_error_count(context);
    const FunctionList kernels = module_kernels(module);
    find_shapes(&specializer.inference);
    if (specializer.inference.needs_mixing) {
        for (size_t i = 0; i < kernels.count; i++)
            shadow_assigned_parameters(module, kernels.items[i]);
        specializer.inference = (Inference){.module = module, .context = context, .allows_mixing = true};
        find_shapes(&specializer.inference);
    }
    if (diagnostics_error_count(context) > errors)
        return;

    const Map no_bindings = {0};
    Specialization file_scope = new_instance(&specializer, &no_bindings);
    for (size_t i = 0; i < module->variables.count; i++) {
        Variable *variable = module->variables.items[i];
        if (variable->initializer && type_pointer_count(&specializer.inference, variable->type))
            retype_expression(&file_scope, variable->initializer, variable->initializer);
        retype_variable(&file_scope, variable, variable);
    }
    for (size_t i = 0; i < kernels.count; i++)
        specialize(&specializer, kernels.items[i], &no_bindings, name_intern(context, ""));
    check_opaque_casts(&specializer, kernels);
    module_collect_functions(module);
    if (specializer.inference.allows_mixing && diagnostics_error_count(context) == errors) {
        lower_mixed_pointers(module);
        check_expansion(module);
    }
}
