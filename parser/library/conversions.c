/* Conversions with a rounding mode or saturation, reinterpretations of bits, and CUDA's makers of vectors.
 *
 * The IR converts only as C does: towards zero into integers, to nearest into floating types. The other
 * modes are built on that. Going to an integer, the value is rounded first. Going to a floating type, the
 * nearest value is moved one step, by its bits, if it lies on the wrong side.
 */
#include "parser/library/catalog.h"

Rounding read_rounding(const char **text, Dialect dialect)
{
    static const char *const suffixes[][2] = {
        [ROUND_NEAREST] = {"_rte", "_rn"},
        [ROUND_TO_ZERO] = {"_rtz", "_rz"},
        [ROUND_UP] = {"_rtp", "_ru"},
        [ROUND_DOWN] = {"_rtn", "_rd"},
    };
    for (Rounding rounding = ROUND_NEAREST; rounding <= ROUND_DOWN; rounding++)
        if (skip_prefix(text, suffixes[rounding][dialect == DIALECT_CUDA]))
            return rounding;
    return ROUND_DEFAULT;
}

/* ---- Values ---- */

static uint64_t highest_value(const Type *type)
{
    return UINT64_MAX >> (64 - type->size * 8 + type_is_signed(type));
}

static Expression *saturate_integer(const PendingCall *call, Expression *value, const Type *target)
{
    const Type *type = value->type, *source = type_lane(type);
    if (type_is_signed(source) && (!type_is_signed(target) || target->size < source->size)) {
        int64_t lowest = type_is_signed(target) ? -(int64_t)highest_value(target) - 1 : 0;
        value = emit_builtin(call, BUILTIN_MAX, 2,
                             (Expression *[]){value, ir_integer(call->module, type, lowest, call->span)});
    }
    if (highest_value(target) < highest_value(source)) {
        Expression *highest = ir_integer(call->module, type, (int64_t)highest_value(target), call->span);
        value = emit_builtin(call, BUILTIN_MIN, 2, (Expression *[]){value, highest});
    }
    return value;
}

static Expression *real_to_integer(const PendingCall *call, Expression *value, const Type *type,
                                   Rounding rounding, bool saturates)
{
    static const Builtin rounders[] = {
        [ROUND_NEAREST] = BUILTIN_RINT, [ROUND_UP] = BUILTIN_CEIL, [ROUND_DOWN] = BUILTIN_FLOOR};
    value = ir_convert(call->module, value, promoted_type(call->library, value->type));
    if (rounding != ROUND_DEFAULT && rounding != ROUND_TO_ZERO)
        value = emit_builtin(call, rounders[rounding], 1, &value);
    if (!saturates)
        return ir_convert(call->module, value, type);
    return apply_formula(
        call, (LibraryFormula){"isnan(a) ? 0 : a >= T(highest) ? highest : a <= T(lowest) ? lowest : R(a)",
                               type, true, 1, &value});
}

static Expression *to_real(const PendingCall *call, Expression *value, const Type *type, Rounding rounding)
{
    static const char *const steps[] = {
        [ROUND_TO_ZERO] = "bits(near) - (a < 0 ? under : over)",
        [ROUND_UP] = "a < 0 ? bits(near) - under : bits(near) + under",
        [ROUND_DOWN] = "a < 0 ? bits(near) + over : bits(near) - over",
    };
    const Type *source = type_lane(value->type), *target = type_lane(type);
    bool is_exact = source->size < target->size || source == target;
    if (is_exact || rounding == ROUND_DEFAULT || rounding == ROUND_NEAREST)
        return ir_convert(call->module, value, type);
    if (type_is_integer(source) && target->kind == TYPE_HALF)
        return to_real(call, to_real(call, value, promoted_type(call->library, type), rounding), type,
                       rounding);
    const char *sides = type_is_floating(source)
                            ? "under = T(near) < a; over = T(near) > a"
                            : "under = near < beyond && T(near) < a; over = near >= beyond || T(near) > a";
    Context *context = call->module->context;
    Name text = name_intern(
        context, context_format(context, "near = R(a); %s; from_bits(%s)", sides, steps[rounding]));
    return apply_formula(call, (LibraryFormula){text, type, true, 1, &value});
}

Expression *convert_value(const PendingCall *call, Expression *value, const Type *type, Rounding rounding,
                          bool saturates)
{
    const Type *source = type_lane(value->type);
    if (type_is_floating(type_lane(type)))
        return to_real(call, value, type, rounding);
    if (type_is_floating(source))
        return real_to_integer(call, value, type, rounding, saturates);
    if (saturates && source->kind != TYPE_BOOL)
        value = saturate_integer(call, value, type_lane(type));
    return ir_convert(call->module, value, type);
}

/* ---- convert_T and as_T ---- */

/* The argument, as the type that the function's name gives it or else as it is. NULL after an error. */
static Expression *source_value(PendingCall *call)
{
    const Callee *callee = call->callee;
    const LibraryArgument *argument = &call->arguments[0];
    if (!type_is_scalar(callee->source ? argument->value->type : type_lane(argument->value->type)))
        return refuse_argument(call, 0, "a number");
    if (callee->source && callee->source->kind == TYPE_HALF && argument->was_struct &&
        argument->value->type != callee->source)
        return refuse_argument(call, 0, "of type 'half'");
    if (callee->source)
        return ir_convert(call->module, argument->value, callee->source);
    return callee->target->kind == TYPE_DOUBLE ? argument->value
                                               : default_typed_value(call->module, argument);
}

static Expression *build_conversion(PendingCall *call)
{
    const Callee *callee = call->callee;
    Expression *value = source_value(call);
    if (!value)
        return NULL;
    unsigned lanes = type_lane_count(callee->target);
    if (type_lane_count(value->type) != lanes)
        return refuse_argument(
            call, 0,
            lanes == 1 ? "a scalar" : context_format(call->module->context, "a vector of %u lanes", lanes));
    return convert_value(call, value, callee->target, callee->rounding, callee->saturates);
}

/* The first `count` lanes of a vector, with the last repeated where it has too few. */
static Expression *resized(const PendingCall *call, Expression *vector, unsigned count)
{
    unsigned present = type_lane_count(vector->type);
    Expression *swizzle =
        ir_expression(call->module, EXPRESSION_SWIZZLE,
                      type_with_lanes(call->library, vector->type->element, count), call->span, 1, &vector);
    for (unsigned lane = 0; lane < count; lane++)
        swizzle->lanes[lane] = (uint8_t)(lane < present ? lane : present - 1);
    return swizzle;
}

static Expression *build_reinterpretation(PendingCall *call)
{
    Context *context = call->module->context;
    const Type *target = call->callee->target;
    Expression *value = source_value(call);
    if (!value)
        return NULL;
    if (value->type->size != target->size || value->type->kind == TYPE_BOOL)
        return refuse_argument(
            call, 0, context_format(context, "a number or vector of %u bytes", (unsigned)target->size));

    /* The padding of a three-lane vector is given a value, so that no back end need think about it. */
    unsigned from_lanes = type_lane_count(value->type), to_lanes = type_lane_count(target);
    if (from_lanes == 3 && to_lanes != 3)
        value = resized(call, value, 4);
    if (from_lanes != 3 && to_lanes == 3)
        return resized(
            call, ir_bitcast(call->module, value, type_with_lanes(call->library, target->element, 4)), 3);
    return ir_bitcast(call->module, value, target);
}

static const Row conversion_row = {.signature = "_(_)", .build = build_conversion};
static const Row reinterpretation_row = {.signature = "_(_)", .build = build_reinterpretation};

bool spell_conversion(Library *library, const char *name, Callee *callee)
{
    bool names_double = strstr(name, "double");
    bool converts = skip_prefix(&name, "convert_");
    if (!converts && !skip_prefix(&name, "as_"))
        return false;
    callee->row = converts ? conversion_row : reinterpretation_row;
    callee->row.needs_double = !converts && names_double;
    callee->target = read_numeric_type(library, &name);
    if (callee->target && converts) {
        callee->saturates = type_is_integer(type_lane(callee->target)) && skip_prefix(&name, "_sat");
        callee->rounding = read_rounding(&name, library->dialect);
    }
    return callee->target && *name == '\0';
}

/* ---- CUDA's __float2int_rn, __float_as_int and make_float4 ---- */

static const Type *read_cuda_type(const Library *library, const char **text)
{
    static const struct {
        const char *name;
        TypeKind kind;
    } names[] = {
        {"half", TYPE_HALF},     {"float", TYPE_FLOAT}, {"short", TYPE_SHORT},
        {"ushort", TYPE_USHORT}, {"int", TYPE_INT},     {"uint", TYPE_UINT},
        {"ll", TYPE_LONG},       {"ull", TYPE_ULONG},   {"longlong", TYPE_LONG},
    };
    for (size_t index = 0; index < COUNT_OF(names); index++)
        if (skip_prefix(text, names[index].name))
            return type_scalar(names[index].kind);
    return skip_prefix(text, "double") ? library->double_type : NULL;
}

bool spell_cuda_conversion(Library *library, const char *name, Callee *callee)
{
    bool names_double = strstr(name, "double");
    if (!skip_prefix(&name, "__") || !(callee->source = read_cuda_type(library, &name)))
        return false;
    bool converts = skip_prefix(&name, "2");
    if ((!converts && !skip_prefix(&name, "_as_")) || !(callee->target = read_cuda_type(library, &name)))
        return false;
    callee->row = converts ? conversion_row : reinterpretation_row;
    callee->row.needs_double = !converts && names_double;
    callee->saturates = true;
    callee->rounding = converts ? read_rounding(&name, DIALECT_CUDA) : ROUND_DEFAULT;
    return *name == '\0' && (type_is_floating(callee->source) || type_is_floating(callee->target));
}

static Expression *build_vector(PendingCall *call)
{
    const Type *type = call->callee->target;
    const Type *lane = type->kind == TYPE_VECTOR ? type->element : type->fields.items[0].type;
    Expression *vector = ir_expression(call->module, EXPRESSION_COMPOSE, type, call->span, call->count, NULL);
    for (size_t index = 0; index < call->count; index++) {
        if (!type_is_scalar(call->operands[index]->type))
            return refuse_argument(call, index, "a number");
        vector->operands[index] = ir_convert(call->module, call->operands[index], lane);
    }
    return vector;
}

bool spell_cuda_maker(Library *library, const char *name, Callee *callee)
{
    static const char *const signatures[] = {"_(_)", "_(__)", "_(___)", "_(____)"};
    if (!skip_prefix(&name, "make_"))
        return false;
    const Type *type = callee->target = library_type(library, name_intern(library->module->context, name));
    if (!type || type_is_scalar(type))
        return false;
    size_t lanes = type->kind == TYPE_VECTOR ? type->count : type->fields.count;
    callee->row = (Row){.signature = signatures[lanes - 1], .build = build_vector};
    return true;
}
