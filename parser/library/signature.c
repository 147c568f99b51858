/* Signatures: checking a call's arguments against a row's letters, and converting them.
 *
 * There is no overload resolution. The arguments under capital letters pick one type for the call, much as
 * the operands of `+` do, and the other letters follow from it.
 */
#include "ir/query.h"
#include "parser/library/catalog.h"

typedef struct {
    char letter;
    bool is_output;
} Parameter;

enum { MOST_PARAMETERS = 6 };

typedef struct {
    Parameter parameters[MOST_PARAMETERS];
    size_t required, count;
    bool is_variadic;
} Signature;

const Type *promoted_type(Library *library, const Type *type)
{
    if (type_lane(type)->kind == TYPE_HALF)
        return type_shaped_like(&library->module->types, type_scalar(TYPE_FLOAT), type);
    return type_is_scalar(type) && type->kind < TYPE_INT ? type_scalar(TYPE_INT) : type;
}

const Type *integers_like(Library *library, const Type *type, bool is_signed)
{
    return type_shaped_like(&library->module->types, type_integer(type_lane(type)->size, is_signed), type);
}

Expression *default_typed_value(Module *module, const LibraryArgument *argument)
{
    return argument->is_flexible ? ir_convert(module, argument->value, type_scalar(TYPE_FLOAT))
                                 : argument->value;
}

static Signature read_signature(const char *text)
{
    Signature signature = {.required = SIZE_MAX};
    for (const char *next = strchr(text, '(') + 1; *next != ')'; next++) {
        if (*next == '|')
            signature.required = signature.count;
        else if (*next == '.')
            signature.is_variadic = true;
        else if (*next == '*')
            signature.parameters[signature.count].is_output = true;
        else
            signature.parameters[signature.count++].letter = *next;
    }
    if (signature.required > signature.count)
        signature.required = signature.count;
    return signature;
}

static bool check_count(PendingCall *call, const Signature *signature)
{
    bool has_too_few = call->count < signature->required;
    if (!has_too_few && (call->count <= signature->count || signature->is_variadic))
        return true;
    size_t wanted = has_too_few ? signature->required : signature->count;
    bool is_exact = signature->required == signature->count && !signature->is_variadic;
    const char *bound = has_too_few ? "at least " : "at most ";
    diagnose(call->module->context, DIAGNOSTIC_TYPE, call->span, "'%s' takes %s%zu argument%s, not %zu",
             call->name, is_exact ? "" : bound, wanted, wanted == 1 ? "" : "s", call->count);
    call->has_failed = true;
    return false;
}

/* ---- The call's type ---- */

static bool is_generic(char letter)
{
    return strchr("FGHINSWTA", letter) != NULL;
}

static const char *describe_letter(char letter)
{
    switch (letter) {
    case 'F':
        return "a floating value";
    case 'G':
        return "a float or a vector of floats";
    case 'H':
        return "a half or a vector of halves";
    case 'I':
    case 'W':
    case 'C':
        return "an integer";
    case 'S':
        return "a single number";
    default:
        return "a number";
    }
}

/* Whether a value of this type may stand under the letter, after conversion if it is a scalar. */
static bool suits_letter(char letter, const Type *type)
{
    const Type *lane = type_lane(type);
    if (letter == 'T' && type->kind == TYPE_POINTER)
        return true;
    if (!type_is_scalar(lane) || (strchr("IWC", letter) && type_is_floating(lane)))
        return false;
    if (type == lane)
        return true;
    if (letter == 'G' || letter == 'H')
        return lane->kind == (letter == 'G' ? TYPE_FLOAT : TYPE_HALF);
    return letter == 'F' ? type_is_floating(lane) : letter != 'S' && letter != 'W';
}

/* The common type of two arguments. A vector wins; the scalar kinds are in the order of their ranks. */
static const Type *meet(Library *library, const Type *left, const Type *right)
{
    if (!left || left == right)
        return right;
    if (!type_is_scalar(left) || !type_is_scalar(right))
        return type_is_scalar(left) ? right : left;
    left = promoted_type(library, left);
    right = promoted_type(library, right);
    return left->kind > right->kind ? left : right;
}

/* The type that an argument contributes to the choice of the call's type. */
static const Type *offered_type(const PendingCall *call, size_t index, Parameter parameter)
{
    const LibraryArgument *argument = &call->arguments[index];
    const Type *type = argument->is_flexible ? type_scalar(TYPE_FLOAT) : argument->value->type;
    if (parameter.is_output && type->kind == TYPE_POINTER)
        return type->element;
    if (parameter.letter != 'F' || !type_is_scalar(type) || type_is_floating(type))
        return type;
    /* In C++ an integer counts as a double. Metal has none, so there pow(x, 2) keeps to float. */
    bool keeps_to_float = call->callee->row.builtin == BUILTIN_POW && index == 1 &&
                          call->module->settings->target == TARGET_METAL;
    return call->rules == DIALECT_CUDA && !keeps_to_float ? call->library->double_type
                                                          : type_scalar(TYPE_FLOAT);
}

/* The nearest type to `type` that the letter allows. */
static const Type *fit_letter(const PendingCall *call, char letter, const Type *type)
{
    if (type->kind == TYPE_VECTOR)
        return letter == 'F' || letter == 'N' ? promoted_type(call->library, type) : type;
    if (letter == 'G' || call->callee->is_float)
        return type_scalar(TYPE_FLOAT);
    if (letter == 'H')
        return type_scalar(TYPE_HALF);
    bool keeps_width = letter == 'I' || (letter == 'N' && call->rules == DIALECT_OPENCL);
    if (letter == 'T' || letter == 'A' || (keeps_width && type_is_integer(type)))
        return type;
    return promoted_type(call->library, type);
}

static const Type *atomic_type(PendingCall *call, char letter)
{
    const Type *pointer = call->arguments[0].value->type;
    const Type *element = pointer->kind == TYPE_POINTER ? pointer->element : type_scalar(TYPE_VOID);
    const bool is_short_swap = call->module->settings->is_unit && element->kind == TYPE_USHORT &&
                               call->callee->row.builtin == BUILTIN_ATOMIC_CAS;
    if (!type_is_scalar(element) || (element != promoted_type(call->library, element) && !is_short_swap) ||
        !suits_letter(letter, element))
        refuse_argument(call, 0,
                        letter == 'S' ? "a pointer to a 32-bit or 64-bit integer, a float or a double"
                                      : "a pointer to a 32-bit or 64-bit integer");
    else if (pointer->space == SPACE_PRIVATE || pointer->space == SPACE_CONSTANT)
        refuse_argument(call, 0, "a pointer into shared or global memory");
    else if (pointer->qualifiers & QUALIFIER_CONST)
        refuse_argument(call, 0, "a pointer to memory that may be written");
    return element;
}

static const Type *choose_type(PendingCall *call, const Signature *signature)
{
    if (signature->parameters[0].letter == 'P')
        return atomic_type(call, call->callee->row.signature[0]);
    const Type *chosen = NULL;
    char letter = '\0';
    for (size_t index = 0; index < signature->count && index < call->count; index++) {
        Parameter parameter = signature->parameters[index];
        if (!is_generic(parameter.letter))
            continue;
        letter = parameter.letter;
        const Type *offered = offered_type(call, index, parameter);
        if (!suits_letter(letter, offered))
            refuse_argument(call, index, describe_letter(letter));
        /* In C++ only one overload can take the pointer, and the other arguments convert. */
        if (parameter.is_output && call->rules == DIALECT_CUDA && type_is_floating(offered))
            return fit_letter(call, letter, offered);
        chosen = meet(call->library, chosen, offered);
    }
    return chosen ? fit_letter(call, letter, chosen) : type_scalar(TYPE_VOID);
}

/* ---- Conversions ---- */

static const Type *type_of_letter(const PendingCall *call, char letter)
{
    static const char letters[] = "vbiulmhf";
    static const TypeKind kinds[] = {TYPE_VOID, TYPE_BOOL,  TYPE_INT,  TYPE_UINT,
                                     TYPE_LONG, TYPE_ULONG, TYPE_HALF, TYPE_FLOAT};
    Library *library = call->library;
    const Type *generic = call->generic;
    switch (letter) {
    case 'd':
        return call->callee->is_float ? type_scalar(TYPE_FLOAT) : library->double_type;
    case 'y':
    case 'z':
        return type_with_lanes(library, type_scalar(letter == 'y' ? TYPE_HALF : TYPE_FLOAT), 2);
    case 'e':
        return type_lane(generic);
    case 'n':
        return type_with_lanes(library, type_scalar(TYPE_INT), type_lane_count(generic));
    case 'U':
        return integers_like(library, generic, false);
    case 'R':
        return generic->kind == TYPE_VECTOR ? integers_like(library, generic, true) : type_scalar(TYPE_INT);
    default:
        return strchr(letters, letter) ? type_scalar(kinds[strchr(letters, letter) - letters]) : generic;
    }
}

static bool is_convertible(const PendingCall *call, const Type *from, const Type *to)
{
    if (from->kind == TYPE_POINTER)
        return from == to || to->kind == TYPE_BOOL;
    if (from->kind == TYPE_VECTOR)
        return from == to || promoted_type(call->library, from) == to;
    return type_is_scalar(from) && type_is_scalar(type_lane(to)) &&
           !(to->kind == TYPE_VECTOR && type_is_floating(from) && !type_is_floating(to->element));
}

static Expression *match_output(PendingCall *call, size_t index, const Type *type)
{
    Context *context = call->module->context;
    Expression *value = call->arguments[index].value;
    const Type *pointer = value->type;
    if (pointer->kind == TYPE_POINTER && pointer->element == type &&
        !(pointer->qualifiers & QUALIFIER_CONST) && pointer->space != SPACE_CONSTANT)
        return value;
    return refuse_argument(
        call, index, context_format(context, "a pointer to a writable '%s'", type_spelling(context, type)));
}

static Expression *match_argument(PendingCall *call, size_t index, Parameter parameter)
{
    Context *context = call->module->context;
    Expression *value = call->arguments[index].value;
    const Type *from = value->type;
    if (parameter.letter == '_' || parameter.letter == 'P')
        return value;
    if (parameter.letter == 's')
        return value->kind == EXPRESSION_STRING ? value : refuse_argument(call, index, "a string literal");
    if (value->kind == EXPRESSION_STRING)
        return parameter.letter == 'b' ? ir_bool(call->module, true, value->span)
                                       : refuse_argument(call, index, "something other than a string");
    if (parameter.letter == 'p')
        return from->kind == TYPE_POINTER ? value : refuse_argument(call, index, "a pointer");
    if (parameter.letter == 'C')
        return suits_letter('C', from) && type_lane_count(from) == type_lane_count(call->generic)
                   ? value
                   : refuse_argument(call, index, "of an integer type, with as many lanes as the others");

    const Type *type = type_of_letter(call, parameter.letter);
    if (parameter.is_output)
        return match_output(call, index, type);
    bool is_second_conversion = call->arguments[index].was_struct && type->kind == TYPE_HALF && from != type;
    if (is_convertible(call, from, type) && !is_second_conversion)
        return ir_convert(call->module, value, type);
    return refuse_argument(call, index,
                           context_format(context, "of type '%s'", type_spelling(context, type)));
}

void match_signature(PendingCall *call)
{
    const Row *row = &call->callee->row;
    Signature signature = read_signature(row->signature);
    if (!check_count(call, &signature))
        return;
    call->generic = choose_type(call, &signature);
    if (call->generic->kind == TYPE_VECTOR && strchr("bil", row->signature[0]) && !row->build)
        refuse_argument(call, 0, describe_letter('S'));
    call->operands = NEW_ARRAY(call->module->context, Expression *, call->count);
    for (size_t index = 0; index < call->count && !call->has_failed; index++)
        call->operands[index] = match_argument(
            call, index, index < signature.count ? signature.parameters[index] : (Parameter){.letter = '_'});
    if (!call->has_failed)
        call->result = type_of_letter(call, row->signature[0]);
}
