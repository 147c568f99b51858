/* The library's entry points: finding what a name means in a dialect, and turning a call into IR.
 *
 * Nothing is set up in advance, since a kernel uses a handful of the thousands of names. A name is looked up
 * when it is first met, and remembered. */
#include "ir/fold.h"
#include "ir/query.h"
#include "parser/library/groups.h"

/* Earlier tables win. In a table of mathematics, `name` also stands for `namef`, except in OpenCL C. */
static const struct {
    const FunctionTable *table;
    unsigned dialects;
    bool is_mathematics;
} tables[] = {
    {&k_functions, IN_K, false},
    {&opencl_functions, IN_OPENCL, false},
    {&cuda_functions, IN_CUDA, false},
    {&cuda_mathematics, IN_CUDA, true},
    {&c_functions, IN_K | IN_CUDA, false},
    {&c_mathematics, IN_K | IN_CUDA, true},
    {&shared_mathematics, IN_ALL, true},
    {&compiler_functions, IN_ALL, false},
    {&opencl_ordering, IN_OPENCL, false},
    {&subgroup_functions, IN_OPENCL, false},
    {&work_group_functions, IN_OPENCL, false},
    {&cuda_memory_functions, IN_CUDA, false},
    {&cuda_packed_functions, IN_CUDA, false},
};

static const struct {
    bool (*spell)(Library *library, const char *name, Callee *callee);
    unsigned dialects;
} families[] = {
    {spell_conversion, IN_K | IN_OPENCL}, {spell_vector_access, IN_OPENCL},
    {spell_collective, IN_OPENCL},        {spell_block_access, IN_OPENCL},
    {spell_explicit_atomic, IN_OPENCL},   {spell_cuda_conversion, IN_CUDA},
    {spell_cuda_maker, IN_CUDA},          {spell_unit_function, IN_CUDA},
};

Library *library_create(Module *module, Dialect dialect)
{
    Library *library = NEW(module->context, Library);
    library->module = module;
    library->dialect = dialect;
    library->double_type = type_scalar(module->settings->double_as_float ? TYPE_FLOAT : TYPE_DOUBLE);
    return library;
}

void library_drop_assertions(Library *library)
{
    library->drops_assertions = true;
}

Variable *library_scratch(const Library *library)
{
    return library->scratch;
}

/* ---- Values ---- */

static bool has_coordinate(Dialect dialect, Coordinate coordinate)
{
    return dialect == DIALECT_K || (dialect == DIALECT_CUDA && coordinate < COORDINATE_GLOBAL);
}

bool library_coordinate(const Library *library, Name name, Coordinate *coordinate)
{
    for (Coordinate candidate = COORDINATE_THREAD; candidate < COORDINATE_LANE; candidate++) {
        if (has_coordinate(library->dialect, candidate) && strcmp(name, coordinate_name(candidate)) == 0) {
            *coordinate = candidate;
            return true;
        }
    }
    return false;
}

Expression *library_value(Library *library, Name name, Span span)
{
    if (library->dialect == DIALECT_K && strcmp(name, coordinate_name(COORDINATE_LANE)) == 0)
        return ir_coordinate(library->module, COORDINATE_LANE, 0, span);
    if (library->dialect == DIALECT_CUDA && strcmp(name, "warpSize") == 0)
        return ir_integer(library->module, type_scalar(TYPE_INT), WARP_SIZE, span);
    if (library->dialect == DIALECT_CUDA && strcmp(name, "__kcc_is_unit") == 0)
        return ir_bool(library->module, library->module->settings->is_unit, span);
    return library->dialect == DIALECT_OPENCL ? opencl_enumerator(library->module, name, span) : NULL;
}

/* ---- Finding functions ---- */

/* The rows of the IR that every dialect has under the same name. */
static bool is_mathematics(Builtin builtin)
{
    return builtin >= BUILTIN_SQRT && builtin <= BUILTIN_SIGNBIT;
}

static bool has_builtin(Dialect dialect, Builtin builtin)
{
    return builtin_row(builtin)->name && (dialect == DIALECT_K || is_mathematics(builtin));
}

static bool find_builtin(Dialect dialect, const char *name, Callee *callee)
{
    for (Builtin builtin = 0; builtin < BUILTIN_TOTAL; builtin++) {
        const BuiltinRow *row = builtin_row(builtin);
        if (has_builtin(dialect, builtin) && strcmp(row->name, name) == 0) {
            callee->row = (Row){.name = row->name, .signature = row->signature, .builtin = builtin};
            if (builtin >= BUILTIN_FAST_EXP)
                callee->row.signature = strlen(row->signature) == strlen("F(F)") ? "G(G)" : "G(GG)";
            return true;
        }
    }
    return false;
}

static bool find_row(Dialect dialect, const char *name, bool mathematics_only, Callee *callee)
{
    for (size_t index = 0; index < COUNT_OF(tables); index++) {
        if (!(tables[index].dialects & 1U << dialect) || (mathematics_only && !tables[index].is_mathematics))
            continue;
        const FunctionTable *table = tables[index].table;
        for (const Row *row = table->rows; row < table->rows + table->count; row++) {
            if (strcmp(row->name, name) == 0) {
                callee->row = *row;
                return true;
            }
        }
    }
    return find_builtin(dialect, name, callee) && (!mathematics_only || is_mathematics(callee->row.builtin));
}

/* Finds the row whose name is `name` less `suffix`. */
static bool find_stem(const Library *library, const char *name, const char *suffix, bool mathematics_only,
                      Callee *callee)
{
    size_t length = strlen(name), cut = strlen(suffix);
    return length > cut && strcmp(name + length - cut, suffix) == 0 &&
           find_row(library->dialect, context_copy_text(library->module->context, name, length - cut),
                    mathematics_only, callee);
}

/* The other names of a row: `atom_add` for `atomic_add`, `atomicAdd_block` for `atomicAdd`, `sqrtf`. */
static bool find_variant(const Library *library, const char *name, Callee *callee)
{
    if (library->dialect == DIALECT_OPENCL)
        return skip_prefix(&name, "atom_") &&
               find_row(DIALECT_OPENCL, context_format(library->module->context, "atomic_%s", name), false,
                        callee);
    if (library->dialect == DIALECT_CUDA && strncmp(name, "atomic", strlen("atomic")) == 0) {
        static const MemorySemantics within_block = {.fenced = FENCES_BOTH, .scope = MEMORY_SCOPE_BLOCK};
        if (find_stem(library, name, "_block", false, callee))
            callee->memory = &within_block;
        return callee->memory || find_stem(library, name, "_system", false, callee);
    }
    callee->is_float = true;
    return find_stem(library, name, "f", true, callee);
}

static bool find_in_families(Library *library, const char *name, Callee *callee)
{
    for (size_t index = 0; index < COUNT_OF(families); index++) {
        *callee = (Callee){0};
        if (families[index].dialects & 1U << library->dialect && families[index].spell(library, name, callee))
            return true;
    }
    return false;
}

static const Callee *find_callee(Library *library, Name name)
{
    Callee *callee = map_get(&library->callees, name);
    if (!callee) {
        callee = NEW(library->module->context, Callee);
        if (!find_row(library->dialect, name, false, callee) && !find_variant(library, name, callee) &&
            !find_in_families(library, name, callee))
            *callee = (Callee){0};
        map_put(library->module->context, &library->callees, name, callee);
    }
    return callee->row.signature ? callee : NULL;
}

bool library_has_function(Library *library, Name name)
{
    return find_callee(library, name) != NULL;
}

void library_suggest(const Library *library, Suggestion *suggestion)
{
    for (size_t index = 0; index < COUNT_OF(tables); index++)
        for (size_t row = 0;
             tables[index].dialects & 1U << library->dialect && row < tables[index].table->count; row++)
            suggestion_offer(suggestion, tables[index].table->rows[row].name);
    for (Builtin builtin = 0; builtin < BUILTIN_TOTAL; builtin++)
        if (has_builtin(library->dialect, builtin))
            suggestion_offer(suggestion, builtin_row(builtin)->name);
    for (Coordinate coordinate = COORDINATE_THREAD; coordinate <= COORDINATE_LANE; coordinate++)
        if (has_coordinate(library->dialect, coordinate))
            suggestion_offer(suggestion, coordinate_name(coordinate));
    suggest_types(library, suggestion);
}

/* ---- What the builders share ---- */

Expression *refuse_argument(PendingCall *call, size_t index, const char *wanted)
{
    Context *context = call->module->context;
    const Expression *value = default_typed_value(call->module, &call->arguments[index]);
    if (!call->has_failed)
        diagnose(context, value->kind == EXPRESSION_STRING ? DIAGNOSTIC_UNSUPPORTED : DIAGNOSTIC_TYPE,
                 value->span, "argument %zu of '%s' must be %s, not '%s'", index + 1, call->name, wanted,
                 type_spelling(context, value->type));
    call->has_failed = true;
    return NULL;
}

bool constant_value(const Expression *value, int64_t *number)
{
    Scalar scalar;
    if (!type_is_integer(value->type) || fold_expression(value, NULL, &scalar) != FOLD_OK)
        return false;
    *number = scalar.integer;
    return true;
}

static bool is_cheap(const Expression *expression, unsigned depth)
{
    enum { DEEPEST = 4 };
    if (depth > DEEPEST)
        return false;
    switch (expression->kind) {
    case EXPRESSION_CONSTANT:
    case EXPRESSION_COORDINATE:
        return true;
    case EXPRESSION_VARIABLE:
        return variable_is_private(expression->variable) &&
               !(expression->variable->qualifiers & QUALIFIER_VOLATILE);
    case EXPRESSION_ELEMENT:
        return expression->operands[1]->kind == EXPRESSION_CONSTANT &&
               is_cheap(expression->operands[0], depth + 1);
    case EXPRESSION_LOAD:
    case EXPRESSION_ADDRESS:
    case EXPRESSION_MEMBER:
    case EXPRESSION_SPLAT:
        return is_cheap(expression->operands[0], depth + 1);
    default:
        return false;
    }
}

Expression *reusable(const PendingCall *call, const char *hint, Expression *value)
{
    if (value->kind == EXPRESSION_SPLAT)
        return ir_convert(call->module, reusable(call, hint, value->operands[0]), value->type);
    return is_cheap(value, 0) ? value : ir_spill(call->module, call->block, hint, value);
}

Expression *copy_of(const PendingCall *call, const Expression *value)
{
    return ir_copy_expression(call->module, value, NULL);
}

static const Type *builtin_result(Module *module, const char *signature, Expression *const *operands)
{
    switch (signature[0]) {
    case 'v':
        return type_scalar(TYPE_VOID);
    case 'b':
        return type_scalar(TYPE_BOOL);
    case 'i':
        return type_scalar(TYPE_INT);
    case 'u':
        return type_scalar(TYPE_UINT);
    case 'e':
        return type_lane(operands[0]->type);
    case 'p':
        return type_pointer(&module->types, type_scalar(TYPE_VOID), SPACE_GLOBAL, 0);
    case 'l':
        return type_scalar(TYPE_LONG);
    case 'n':
        return type_shaped_like(&module->types, type_scalar(TYPE_INT), operands[0]->type);
    default:
        return signature[2] == 'P' ? operands[0]->type->element : operands[0]->type;
    }
}

Expression *emit_builtin(const PendingCall *call, Builtin builtin, size_t count, Expression *const *operands)
{
    Module *module = call->module;
    const BuiltinRow *row = builtin_row(builtin);
    const Type *type = builtin_result(module, row->signature, operands);
    Expression *value = ir_builtin(module, builtin, type, call->span, count, operands);
    if (row->effect == EFFECT_PURE)
        return value;
    if (row->effect == EFFECT_WARP)
        ir_for_lanes(module, value, call->lane_rule, call->mask ? copy_of(call, call->mask) : NULL);
    if (call->memory)
        value->memory = *call->memory;
    if (type->kind != TYPE_VOID)
        return ir_spill(module, call->block, row->effect == EFFECT_ATOMIC ? "old" : "result", value);
    ir_append(module, call->block, ir_evaluate(module, value));
    return NULL;
}

/* ---- Calls ---- */

static Expression *build_call(PendingCall *call)
{
    const Row *row = &call->callee->row;
    if (row->needs_double && call->module->settings->double_as_float) {
        diagnose(call->module->context, DIAGNOSTIC_UNSUPPORTED, call->span,
                 "'%s' works on the bits of a double, which -fdouble=float takes away", call->name);
        call->has_failed = true;
        return NULL;
    }
    match_signature(call);
    if (call->has_failed)
        return NULL;
    if (call->callee->memory)
        call->memory = call->callee->memory;
    if (row->build)
        return row->build(call);
    if (row->formula)
        return apply_formula(call, formula_for(call, row->formula));
    Expression *value = emit_builtin(call, row->builtin, call->count, call->operands);
    return value ? ir_convert(call->module, value, call->result) : NULL;
}

Expression *call_by_name(const PendingCall *outer, Name name, size_t count, const LibraryArgument *arguments)
{
    Callee builtin = {0};
    PendingCall call = *outer;
    call.rules = DIALECT_K;
    call.callee = find_builtin(DIALECT_K, name, &builtin) ? &builtin : find_callee(outer->library, name);
    call.name = name;
    call.count = count;
    call.arguments = arguments;
    Expression *value = call.callee ? build_call(&call) : NULL;
    if (!call.callee || call.has_failed)
        diagnose_fatal(outer->module->context, DIAGNOSTIC_INTERNAL, outer->span, "'%s' cannot call '%s'",
                       outer->name, name);
    return value;
}

/* OpenCL C's functions of halves are computed in float. Their results are narrowed to halves, and their masks
 * to 16 bits. */
static Expression *narrowed_for_halves(const PendingCall *call, Expression *value)
{
    const Type *half = type_shaped_like(&call->module->types, type_scalar(TYPE_HALF), call->generic);
    bool has_half = false;
    for (size_t index = 0; index < call->count; index++) {
        if (call->arguments[index].value->type == call->generic)
            return value;
        has_half |= call->arguments[index].value->type == half;
    }
    char letter = call->callee->row.signature[0];
    if (!has_half || type_lane(call->generic)->kind != TYPE_FLOAT)
        return value;
    if (letter == 'R' && half->kind == TYPE_VECTOR)
        return ir_convert(call->module, value, integers_like(call->library, half, true));
    return strchr("FNe", letter) ? ir_convert(call->module, value, letter == 'e' ? type_lane(half) : half)
                                 : value;
}

bool library_call(Library *library, const LibraryCall *request, Expression **result)
{
    PendingCall call = {
        .library = library,
        .module = library->module,
        .rules = library->dialect,
        .callee = find_callee(library, request->name),
        .name = request->name,
        .span = request->span,
        .block = request->block,
        .count = request->argument_count,
        .arguments = request->arguments,
    };
    *result = build_call(&call);
    if (*result && library->dialect == DIALECT_OPENCL)
        *result = narrowed_for_halves(&call, *result);
    if (*result)
        (*result)->span = request->span;
    return !call.has_failed;
}
