/* Calls of helpers and builtins, and the recipes for what a target cannot write as a plain call or
 * operator. */
#include <string.h>

#include "codegen/source/printer.h"
#include "ir/query.h"
#include "support/diagnostics.h"

/* ---- Choosing a recipe ---- */

enum { NO_RECIPE = -1 };

static int operation_of(const Expression *expression, bool no_contraction)
{
    switch (expression->kind) {
    case EXPRESSION_BUILTIN:
        return (int)expression->builtin;
    case EXPRESSION_CONVERT:
        return expression->type->kind == TYPE_VECTOR || expression->type->kind == TYPE_HALF ||
                       expression->operands[0]->type->kind == TYPE_HALF
                   ? RECIPE_CONVERT
                   : NO_RECIPE;
    case EXPRESSION_BITCAST:
        return RECIPE_BITCAST;
    case EXPRESSION_SELECT:
        return RECIPE_SELECT;
    case EXPRESSION_COORDINATE:
        return expression->coordinate == COORDINATE_LANE ? RECIPE_LANE : NO_RECIPE;
    case EXPRESSION_BINARY:
        if (expression->operation == OPERATION_MULTIPLY)
            return no_contraction ? RECIPE_UNFUSED_MULTIPLY : NO_RECIPE;
        return expression->operation == OPERATION_DIVIDE      ? RECIPE_DIVIDE
               : expression->operation == OPERATION_REMAINDER ? RECIPE_REMAINDER
                                                              : NO_RECIPE;
    default:
        return NO_RECIPE;
    }
}

static const Type *operand_type(const Expression *expression)
{
    bool is_like_result = expression->operand_count == 0 || expression->kind == EXPRESSION_BINARY ||
                          expression_has_effect(expression, EFFECT_ATOMIC);
    return is_like_result ? expression->type : expression->operands[0]->type;
}

static bool is_among(unsigned kinds, const Type *type)
{
    return kinds == ON_ANY || (kinds >> type_lane(type)->kind & 1);
}

/* The recipe for an expression, or NULL. */
static const Recipe *find_recipe(const Language *language, const Expression *expression, bool no_contraction)
{
    int operation = operation_of(expression, no_contraction);
    if (operation == NO_RECIPE)
        return NULL;
    const Type *operand = operand_type(expression);
    bool has_vector = operand->kind == TYPE_VECTOR || expression->type->kind == TYPE_VECTOR;
    /* An operator on a vector that is a struct has an overload. */
    if (expression->kind == EXPRESSION_BINARY && is_struct_vector(&language->can, operand))
        return NULL;
    for (const Recipe *recipe = language->recipes; recipe->call; recipe++)
        if (recipe->operation == operation && is_among(recipe->operand_types, operand) &&
            is_among(recipe->result_types, expression->type) && !(has_vector && recipe->is_scalar_only) &&
            (!recipe->applies || recipe->applies(expression)))
            return recipe;
    return NULL;
}

bool language_can_spell(const Capabilities *target, const Expression *expression)
{
    const Language *language = (const Language *)target;
    if (find_recipe(language, expression, false) || expression_is_builtin(expression, BUILTIN_CLAMP))
        return true;
    return expression->kind == EXPRESSION_BUILTIN &&
           builtin_row(expression->builtin)->spellings[language->target];
}

const Recipe *recipe_for(const SourcePrinter *printer, const Expression *expression)
{
    return find_recipe(printer->language, expression, printer->module->settings->no_contraction);
}

/* ---- Arguments ---- */

static void print_argument(SourcePrinter *printer, const Expression *call, size_t index)
{
    const Expression *argument = call->operands[index];
    /* Builtins are overloaded, so their operands keep their types; but an atomic's pointer settles the
     * choice. */
    if (call->kind == EXPRESSION_CALL ||
        (call->kind == EXPRESSION_BINARY && call->type->kind != TYPE_VECTOR) ||
        (index > 0 && argument->kind == EXPRESSION_CONSTANT && expression_has_effect(call, EFFECT_ATOMIC)))
        print_converted(printer, argument);
    else if (expression_is_builtin(call, BUILTIN_PRINTF))
        print_promoted(printer, argument);
    else
        print_expression(printer, argument, PRECEDENCE_ANY);
}

static void print_arguments_from(SourcePrinter *printer, const Expression *call, size_t first)
{
    for (size_t index = first; index < call->operand_count; index++) {
        if (index > 0)
            put(printer, ", ");
        print_argument(printer, call, index);
    }
    put(printer, ")");
}

static void print_arguments(SourcePrinter *printer, const Expression *call)
{
    put(printer, "(");
    print_arguments_from(printer, call, 0);
}

/* ---- Following a recipe ---- */

static const char *placeholder_text(SourcePrinter *printer, char letter, const Expression *expression)
{
    switch (letter) {
    case 'T':
        return type_text(printer, operand_type(expression));
    case 'R':
        return type_text(printer, expression->type);
    case 'N':
        return type_word(printer, operand_type(expression));
    case 'M':
        return type_word(printer, expression->type);
    case 'L': {
        static const char *const least[] = {
            [1] = "CHAR_MIN", [2] = "SHRT_MIN", [4] = "INT_MIN", [8] = "LONG_MIN"};
        return least[type_lane(expression->type)->size];
    }
    case 'S':
        return printer->language->spaces[expression->operands[0]->type->space];
    default:
        return address_space_name(expression->operands[0]->type->space);
    }
}

static void print_mask(SourcePrinter *printer, const Expression *call)
{
    if (warp_mask_may_be_partial(call))
        print_expression(printer, warp_mask(call), PRECEDENCE_ANY);
    else
        put(printer, "0xffffffff");
}

/* Returns whether the pattern named an operand. */
static bool expand(SourcePrinter *printer, const char *pattern, const Expression *expression)
{
    bool has_operands = false;
    for (const char *mark; (mark = strchr(pattern, '$')); pattern = mark + 2) {
        text_append_bytes(printer->context, printer->output, pattern, (size_t)(mark - pattern));
        if (mark[1] == 'K') {
            print_mask(printer, expression);
            continue;
        }
        if (mark[1] > '9') {
            put(printer, placeholder_text(printer, mark[1], expression));
            continue;
        }
        const Expression *operand = expression->operands[mark[1] - '0'];
        bool follows_operator = mark > pattern && (mark[-1] == ')' || mark[-1] == '-');
        print_expression(printer, operand, follows_operator ? PRECEDENCE_UNARY : PRECEDENCE_ANY);
        has_operands = true;
    }
    put(printer, pattern);
    return has_operands;
}

static void require_support(SourcePrinter *printer, const SupportCode *support, const Expression *expression)
{
    if (!support)
        return;
    require_support(printer, support->needs, expression);
    Text *output = printer->output, expanded = {0};
    printer->output = &expanded;
    put(printer, "\n");
    expand(printer, support->text, expression);
    printer->output = output;
    write_once(printer, &printer->support, text_string(&expanded));
}

void print_recipe(SourcePrinter *printer, const Recipe *recipe, const Expression *expression,
                  bool is_converted, Precedence needed)
{
    require_support(printer, recipe->support, expression);
    bool needs_cast = recipe->needs_cast && !is_converted;
    bool is_open = open_bracket(printer, needs_cast ? PRECEDENCE_UNARY : PRECEDENCE_POSTFIX, needed);
    if (needs_cast)
        put_format(printer, "(%s)", type_text(printer, expression->type));
    bool is_whole = expand(printer, recipe->call, expression);
    if (!is_whole && !strchr(recipe->call, '('))
        print_arguments(printer, expression);
    close_bracket(printer, is_open);
}

/* ---- Plain calls ---- */

/* The IR marks a 64-bit integer with one `l`, which is not the suffix of every target's. */
static void print_format(SourcePrinter *printer, const Expression *format)
{
    Text text = {0};
    bool is_in_conversion = false;
    for (size_t index = 0; index < format->string_length; index++) {
        char character = format->string[index];
        if (is_in_conversion && character == 'l' && strchr("diouxX", format->string[index + 1]))
            text_append(printer->context, &text, printer->language->long_suffix);
        else
            text_append_bytes(printer->context, &text, &character, 1);
        is_in_conversion =
            is_in_conversion ? strchr("-+ #.*0123456789hl", character) != NULL : character == '%';
    }
    text_append_quoted(printer->context, printer->output, text_string(&text), text.length);
}

void print_builtin(SourcePrinter *printer, const Expression *call)
{
    const Language *language = printer->language;
    const char *spelling = builtin_row(call->builtin)->spellings[language->target];
    if (!spelling)
        diagnose_fatal(printer->context, DIAGNOSTIC_INTERNAL, call->span, "a builtin was not lowered");
    put(printer, spelling);
    bool is_maths = call->builtin >= BUILTIN_SQRT && call->builtin <= BUILTIN_TGAMMA;
    if (language->suffixes_float_maths && is_maths && call->operands[0]->type->kind == TYPE_FLOAT)
        put(printer, "f");
    put(printer, "(");
    if (call->builtin == BUILTIN_PRINTF)
        print_format(printer, call->operands[0]);
    print_arguments_from(printer, call, call->builtin == BUILTIN_PRINTF);
}

void print_call(SourcePrinter *printer, const Expression *call)
{
    put(printer, namer_find(printer->namer, call->callee));
    print_arguments(printer, call);
}
