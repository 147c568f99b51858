/* printf. The format is checked against the arguments and rewritten into the one form that every target
 * takes: `l` for 64 bits, no `*`, no vectors and no %p. Each argument is converted to what its conversion
 * reads, so a mismatch prints a wrong number at worst, and the same one everywhere. */
#include "parser/library/catalog.h"
#include "support/text.h"

typedef struct {
    const char *start, *end; /* From the % to just past the letter. */
    int layout_length;       /* The length of the % with its flags, width and precision. */
    unsigned lanes;
    const char *length; /* "", "hh", "h" or "l" */
    char letter;
} Specifier;

typedef struct {
    PendingCall *call;
    Context *context;
    Text format;
    ExpressionList operands;
    size_t next_argument;
} FormatRewriter;

static const char *read_length(const char **text)
{
    static const char *const lengths[][2] = {{"hh", "hh"}, {"hl", ""}, {"h", "h"}, {"ll", "l"}, {"l", "l"},
                                             {"z", "l"},   {"j", "l"}, {"t", "l"}, {"L", ""}};
    for (size_t index = 0; index < COUNT_OF(lengths); index++)
        if (skip_prefix(text, lengths[index][0]))
            return lengths[index][1];
    return "";
}

static Specifier read_specifier(const char *start, Dialect dialect)
{
    const char *next = start + 1;
    next += strspn(next, "-+ #0");
    next += strspn(next, "0123456789");
    if (skip_prefix(&next, "."))
        next += strspn(next, "0123456789");
    Specifier specifier = {.start = start, .layout_length = (int)(next - start), .lanes = 1};
    if (dialect == DIALECT_OPENCL && skip_prefix(&next, "v"))
        specifier.lanes = read_lanes(&next);
    specifier.length = read_length(&next);
    specifier.letter = *next;
    specifier.end = next + (*next != '\0');
    return specifier;
}

static const char *spelling(const FormatRewriter *rewriter, const Specifier *specifier)
{
    return context_copy_text(rewriter->context, specifier->start,
                             (size_t)(specifier->end - specifier->start));
}

static void report_mismatch(FormatRewriter *rewriter, const Specifier *specifier, const Expression *value,
                            const char *wanted, bool is_error)
{
    DiagnosticKind error = value->type->kind == TYPE_POINTER ? DIAGNOSTIC_UNSUPPORTED : DIAGNOSTIC_TYPE;
    diagnose(rewriter->context, is_error ? error : DIAGNOSTIC_CONVERSION, value->span,
             "'%s' prints %s, but this has type '%s'", spelling(rewriter, specifier), wanted,
             type_spelling(rewriter->context, value->type));
    rewriter->call->has_failed |= is_error;
}

/* The type that the conversion reads. Other compilers only warn of a number of the wrong kind, so that is an
 * error in .k alone. */
static const Type *check_number(FormatRewriter *rewriter, const Specifier *specifier, const Expression *value)
{
    PendingCall *call = rewriter->call;
    const Type *lane = type_lane(value->type);
    bool wants_real = strchr("aAeEfFgG", specifier->letter),
         is_wide = specifier->length[0] == 'l' && specifier->letter != 'c';
    const char *wanted = wants_real ? "a floating number" : "an integer";
    if (!type_is_scalar(lane) || type_lane_count(value->type) != specifier->lanes)
        report_mismatch(rewriter, specifier, value, specifier->lanes > 1 ? "a vector of that width" : wanted,
                        true);
    else if (wants_real != type_is_floating(lane))
        report_mismatch(rewriter, specifier, value, wanted, call->rules == DIALECT_K);
    else if (!wants_real && !is_wide && lane->size == 8)
        report_mismatch(rewriter, specifier, value, "only 32 bits", false);
    if (wants_real)
        return lane->kind == TYPE_DOUBLE ? lane : type_scalar(TYPE_FLOAT);
    return type_integer(is_wide ? 8 : 4, strchr("dic", specifier->letter));
}

static void print_numbers(FormatRewriter *rewriter, const Specifier *specifier, Expression *value)
{
    PendingCall *call = rewriter->call;
    const Type *type = check_number(rewriter, specifier, value);
    if (call->has_failed)
        return;
    const char *length = type_is_floating(type) || specifier->letter == 'c' ? "" : specifier->length;
    if (specifier->lanes > 1)
        value = reusable(call, "value", value);
    for (unsigned lane = 0; lane < specifier->lanes; lane++) {
        text_format(rewriter->context, &rewriter->format, "%s%.*s%s%c", lane > 0 ? "," : "",
                    specifier->layout_length, specifier->start, length, specifier->letter);
        LIST_PUSH(rewriter->context, &rewriter->operands,
                  ir_convert(call->module, ir_lane(call->module, copy_of(call, value), lane), type));
    }
}

static void print_argument(FormatRewriter *rewriter, const Specifier *specifier)
{
    PendingCall *call = rewriter->call;
    Expression *value = default_typed_value(call->module, &call->arguments[rewriter->next_argument++]);
    bool is_string = value->kind == EXPRESSION_STRING;
    if (specifier->letter == 's' && is_string) {
        text_format(rewriter->context, &rewriter->format, "%.*ss", specifier->layout_length,
                    specifier->start);
        LIST_PUSH(rewriter->context, &rewriter->operands, value);
    } else if (specifier->letter == 'p' && value->type->kind == TYPE_POINTER && !is_string) {
        text_append(rewriter->context, &rewriter->format, "0x%lx");
        LIST_PUSH(rewriter->context, &rewriter->operands,
                  ir_convert(call->module, value, type_scalar(TYPE_ULONG)));
    } else if (specifier->letter == 's' || specifier->letter == 'p') {
        report_mismatch(rewriter, specifier, value,
                        specifier->letter == 's' ? "only a string literal" : "a pointer", true);
    } else {
        print_numbers(rewriter, specifier, value);
    }
}

static void print_specifier(FormatRewriter *rewriter, const Specifier *specifier)
{
    PendingCall *call = rewriter->call;
    const char *problem = NULL;
    if (specifier->letter == '%')
        text_append(rewriter->context, &rewriter->format, "%%");
    else if (specifier->letter == '*')
        problem = "is not supported: write the width or precision in the format";
    else if (specifier->letter == '\0' || !strchr("diouxXcaAeEfFgGsp", specifier->letter))
        problem = "is not a conversion of printf";
    else if (rewriter->next_argument == call->count)
        problem = "has no argument to print";
    else
        print_argument(rewriter, specifier);
    if (problem) {
        diagnose(rewriter->context, specifier->letter == '*' ? DIAGNOSTIC_UNSUPPORTED : DIAGNOSTIC_TYPE,
                 call->operands[0]->span, "'%s' %s", spelling(rewriter, specifier), problem);
        call->has_failed = true;
    }
}

Expression *build_printf(PendingCall *call)
{
    Context *context = call->module->context;
    FormatRewriter rewriter = {.call = call, .context = context, .next_argument = 1};
    LIST_PUSH(context, &rewriter.operands, NULL);
    for (const char *next = call->operands[0]->string; *next != '\0' && !call->has_failed;) {
        if (*next != '%') {
            text_append_bytes(context, &rewriter.format, next++, 1);
            continue;
        }
        Specifier specifier = read_specifier(next, call->rules);
        print_specifier(&rewriter, &specifier);
        next = specifier.end;
    }
    if (call->has_failed)
        return NULL;
    if (rewriter.next_argument < call->count)
        diagnose(context, DIAGNOSTIC_SUSPICIOUS, call->operands[rewriter.next_argument]->span,
                 "the format does not print this argument");
    rewriter.operands.items[0] = ir_string(call->module, text_string(&rewriter.format),
                                           rewriter.format.length, call->operands[0]->span);
    emit_builtin(call, BUILTIN_PRINTF, rewriter.operands.count, rewriter.operands.items);
    /* OpenCL C returns 0 for success, and CUDA the number of arguments. */
    if (call->rules == DIALECT_K)
        return NULL;
    return ir_integer(call->module, call->result,
                      call->rules == DIALECT_CUDA ? (int64_t)rewriter.next_argument - 1 : 0, call->span);
}
