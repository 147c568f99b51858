/* The validator's checks of ir/forms.h. Each rejected module has a twin that differs only in its form, or in
 * one node, and is accepted. */
#include "tests/unit/unit.h"

#include "codegen/source/source.h"
#include "ir/build.h"
#include "ir/validate.h"
#include "passes/lower/helpers.h"
#include "support/diagnostics.h"

#include <string.h>

#define INT type_scalar(TYPE_INT)
#define FLOAT type_scalar(TYPE_FLOAT)

/* A module with a helper that writes shared memory, and a kernel `k(int i, int j)` for the test to fill. */
typedef struct {
    Module *module;
    Function *writer, *kernel;
    Variable *i, *j, *cell;
} Sample;

static Expression *number(const Sample *sample, int value)
{
    return ir_integer(sample->module, INT, value, NO_SPAN);
}

static Sample sample_for(Target target)
{
    static const Settings settings = {0};
    Module *module = ir_module(unit_context(), &settings, "test");
    module->capabilities = source_capabilities(target);
    Sample sample = {.module = module,
                     .writer = ir_function(module, "writer", INT, NO_SPAN),
                     .kernel = ir_function(module, "k", type_scalar(TYPE_VOID), NO_SPAN),
                     .cell = ir_variable(module, "cell", INT, STORAGE_SHARED, NO_SPAN)};
    sample.kernel->is_kernel = true;
    sample.i = add_parameter(module, sample.kernel, "i", INT);
    sample.j = add_parameter(module, sample.kernel, "j", INT);
    ir_append(module, &sample.writer->body, ir_assign(module, sample.cell, number(&sample, 1)));
    LIST_PUSH(module->context, &module->variables, sample.cell);
    LIST_PUSH(module->context, &module->functions, sample.writer);
    LIST_PUSH(module->context, &module->functions, sample.kernel);
    return sample;
}

static void validate(void *module)
{
    ir_validate(module, "test");
}

/* The validator's complaint about the module in this form, or "". */
static const char *complaint(const Sample *sample, unsigned form)
{
    Module *module = sample->module;
    module->form = form;
    return context_guard(module->context, validate, module)
               ? ""
               : LIST_LAST(&context_diagnostics(module->context)->list)->message;
}

#define ACCEPTED(form) ck_assert_str_eq(complaint(&sample, form), "")
#define REJECTED(form, rule) \
    ck_assert_msg(strstr(complaint(&sample, form), rule), "got '%s'", complaint(&sample, form))

/* Makes the kernel's body the declaration of one variable with this value. */
static Variable *compute(const Sample *sample, Expression *value)
{
    sample->kernel->body = (Block){0};
    return add_local(sample->module, &sample->kernel->body, "result", value->type, value);
}

static Expression *node(const Sample *sample, ExpressionKind kind, const Type *type, Expression *operand)
{
    return ir_expression(sample->module, kind, type, NO_SPAN, operand != NULL, &operand);
}

static Expression *get(const Sample *sample, Variable *variable)
{
    return value_of(sample->module, variable);
}

static Expression *sum(const Sample *sample, Expression *left, Expression *right)
{
    return ir_binary(sample->module, OPERATION_ADD, left, right);
}

static Expression *step(const Sample *sample, Variable *variable)
{
    Expression *result =
        node(sample, EXPRESSION_POST_STEP, variable->type, ir_place(sample->module, variable, NO_SPAN));
    result->operation = OPERATION_ADD;
    return result;
}

static Expression *call_writer(const Sample *sample)
{
    return ir_call(sample->module, sample->writer, NO_SPAN, NULL);
}

START_TEST(a_step_needs_its_form_and_a_private_variable_to_itself)
{
    const Sample sample = sample_for(TARGET_CUDA);
    compute(&sample, sum(&sample, step(&sample, sample.i), get(&sample, sample.j)));
    ACCEPTED(FORM_NESTED_EFFECTS);
    REJECTED(0, "the form NESTED_EFFECTS");
    compute(&sample, sum(&sample, get(&sample, sample.i), step(&sample, sample.i)));
    REJECTED(FORM_NESTED_EFFECTS, "unsequenced step");
    compute(&sample, step(&sample, sample.cell));
    REJECTED(FORM_NESTED_EFFECTS, "variable_is_private");
    compute(&sample, ir_unary(sample.module, OPERATION_ADD, get(&sample, sample.i)));
    REJECTED(FORM_NESTED_EFFECTS, "EXPRESSION_UNARY");
    sample.kernel->body.items[0] = ir_assign(sample.module, sample.i, step(&sample, sample.i));
    REJECTED(FORM_NESTED_EFFECTS, "unsequenced step");
}
END_TEST

START_TEST(a_nested_action_must_not_depend_on_the_order_of_operands)
{
    const Sample sample = sample_for(TARGET_CUDA);
    compute(&sample, sum(&sample, call_writer(&sample), get(&sample, sample.i)));
    ACCEPTED(FORM_NESTED_EFFECTS);
    REJECTED(0, "a statement of its own");
    compute(&sample, sum(&sample, call_writer(&sample), get(&sample, sample.cell)));
    REJECTED(FORM_NESTED_EFFECTS, "unsequenced write");
    compute(&sample, sum(&sample, call_writer(&sample), call_writer(&sample)));
    REJECTED(FORM_NESTED_EFFECTS, "unsequenced write");
    Expression *test = ir_convert(sample.module, call_writer(&sample), type_scalar(TYPE_BOOL));
    compute(&sample, ir_select(sample.module, test, get(&sample, sample.cell), call_writer(&sample)));
    ACCEPTED(FORM_NESTED_EFFECTS);
}
END_TEST

START_TEST(the_place_of_a_copied_array_has_no_effects)
{
    const Sample sample = sample_for(TARGET_CUDA);
    Module *module = sample.module;
    const Type *row = type_array(&module->types, INT, 2);
    Variable *rows =
        add_parameter(module, sample.kernel, "rows", type_pointer(&module->types, row, SPACE_GLOBAL, 0));
    Expression *place =
        ir_dereference(module, ir_offset(module, get(&sample, rows), step(&sample, sample.i)));
    compute(&sample, ir_load(module, ir_element(module, place, number(&sample, 0))));
    ACCEPTED(FORM_NESTED_EFFECTS);
    compute(&sample, ir_load(module, place));
    REJECTED(FORM_NESTED_EFFECTS, "an array that is copied");
    sample.kernel->body.items[0] = ir_store(module, place, ir_zero(module, row, NO_SPAN));
    REJECTED(FORM_NESTED_EFFECTS, "an array that is copied");
}
END_TEST

START_TEST(a_scalar_operand_of_a_vector_operator_needs_its_node)
{
    const Sample sample = sample_for(TARGET_OPENCL);
    const Type *int4 = type_vector(&sample.module->types, INT, 4);
    Expression *vector = ir_zero(sample.module, int4, NO_SPAN),
               *scalar = node(&sample, EXPRESSION_IMPLICIT_SPLAT, int4, number(&sample, 1));
    compute(&sample, sum(&sample, scalar, vector));
    ACCEPTED(FORM_NATIVE_VECTORS);
    REJECTED(0, "the form NATIVE_VECTORS");
    compute(&sample, ir_binary(sample.module, OPERATION_SHIFT_LEFT, scalar, vector));
    REJECTED(FORM_NATIVE_VECTORS, "beside a vector operand");
    compute(&sample, scalar);
    REJECTED(FORM_NATIVE_VECTORS, "beside a vector operand");
    compute(&sample, sum(&sample, vector, number(&sample, 1)));
    REJECTED(FORM_NATIVE_VECTORS, "type to be");
}
END_TEST

START_TEST(only_a_harmless_conversion_may_be_implicit)
{
    const Sample sample = sample_for(TARGET_OPENCL);
    const Type *uint = type_scalar(TYPE_UINT), *ulong = type_scalar(TYPE_ULONG);
    compute(&sample, node(&sample, EXPRESSION_IMPLICIT_CONVERT, uint,
                          node(&sample, EXPRESSION_WIDE_COORDINATE, ulong, NULL)));
    ACCEPTED(FORM_NATIVE_ARITHMETIC);
    REJECTED(0, "the form NATIVE_ARITHMETIC");
    compute(&sample, node(&sample, EXPRESSION_IMPLICIT_CONVERT, ulong, get(&sample, sample.i)));
    REJECTED(FORM_NATIVE_ARITHMETIC, "an implicit conversion only");
    compute(&sample, node(&sample, EXPRESSION_COORDINATE, ulong, NULL));
    REJECTED(FORM_NATIVE_ARITHMETIC, "TYPE_UINT");
    compute(&sample, node(&sample, EXPRESSION_COORDINATE, uint, NULL));
    ACCEPTED(0);
    REJECTED(FORM_NATIVE_ARITHMETIC, "no thread index that the target lacks");
    REJECTED(FORM_NO_COORDINATES, "no thread index but a parameter");
}
END_TEST

START_TEST(a_packed_field_is_reached_only_as_bytes)
{
    const Sample sample = sample_for(TARGET_CUDA);
    Module *module = sample.module;
    Type *packed = type_open_struct(&module->types, "packed", false, NO_SPAN);
    type_add_field(&module->types, packed, "field", INT, 1, NO_SPAN);
    type_close_struct(packed, 0);
    Variable *table = ir_variable(module, "table", packed, STORAGE_CONSTANT, NO_SPAN);
    LIST_PUSH(module->context, &module->variables, table);

    compute(&sample, ir_load(module, ir_member(module, ir_place(module, table, NO_SPAN), 0)));
    ACCEPTED(0);
    REJECTED(FORM_NO_PACKED_PLACES, "no packed place");
    const Type *bytes = type_array(&module->types, type_scalar(TYPE_UCHAR), sizeof(int32_t));
    compute(&sample, ir_address(module, node(&sample, EXPRESSION_FIELD_BYTES, bytes,
                                             ir_place(module, table, NO_SPAN))));
    ACCEPTED(FORM_NO_PACKED_PLACES);
    REJECTED(0, "the form NO_PACKED_PLACES");

    table->initializer = node(&sample, EXPRESSION_COMPOSE, packed, number(&sample, 1));
    REJECTED(FORM_NO_PACKED_PLACES, "a packed field to be given as bytes");
    table->initializer = node(&sample, EXPRESSION_COMPOSE, packed, ir_bytes(module, number(&sample, 1)));
    ACCEPTED(FORM_NO_PACKED_PLACES);
    compute(&sample, ir_bytes(module, number(&sample, 1)));
    REJECTED(FORM_NO_PACKED_PLACES, "bytes only in a table");
}
END_TEST

START_TEST(a_builtin_that_was_lowered_stays_away)
{
    static const struct {
        Builtin builtin;
        TypeKind result, operand;
        size_t operand_count;
        IrForm form;
        const char *rule;
    } cases[] = {
        {BUILTIN_COPY_WAIT, TYPE_VOID, TYPE_UINT, 1, FORM_STRONG_MEMORY, "no asynchronous copy"},
        {BUILTIN_ASSUME, TYPE_VOID, TYPE_BOOL, 1, FORM_SUPPORTED, "no builtin that the target lacks"},
        {BUILTIN_SQRT, TYPE_DOUBLE, TYPE_DOUBLE, 1, FORM_SUPPORTED, "no double"},
        {BUILTIN_WARP_SUM, TYPE_FLOAT, TYPE_FLOAT, 1, FORM_NATIVE_WARPS, "no warp operation"},
        {BUILTIN_BARRIER_ANY, TYPE_BOOL, TYPE_BOOL, 1, FORM_NO_BLOCK_VOTES, "no barrier with a result"},
        {BUILTIN_ASSUME_UNIFORM, TYPE_INT, TYPE_INT, 1, FORM_NATIVE_VECTORS, "no assume_uniform"},
        {BUILTIN_CLAMP, TYPE_INT, TYPE_INT, 3, FORM_NATIVE_ARITHMETIC, "no clamp"},
        {BUILTIN_MIN, TYPE_SHORT, TYPE_SHORT, 2, FORM_NATIVE_ARITHMETIC, "narrower than int"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Sample sample = sample_for(TARGET_METAL);
        Expression *call = ir_builtin(sample.module, cases[i].builtin, type_scalar(cases[i].result), NO_SPAN,
                                      cases[i].operand_count, NULL);
        for (size_t operand = 0; operand < call->operand_count; operand++)
            call->operands[operand] = ir_zero(sample.module, type_scalar(cases[i].operand), NO_SPAN);
        compute(&sample, call);
        ACCEPTED(0);
        REJECTED(cases[i].form, cases[i].rule);
    }
}
END_TEST

START_TEST(only_a_target_with_masks_keeps_them)
{
    const Sample sample = sample_for(TARGET_METAL);
    Expression *call =
        ir_builtin(sample.module, BUILTIN_WARP_BARRIER, type_scalar(TYPE_VOID), NO_SPAN, 0, NULL);
    compute(&sample, ir_for_lanes(sample.module, call, LANES_LIVING, NULL));
    ACCEPTED(0);
    REJECTED(FORM_NATIVE_MASKS, "no warp mask");
}
END_TEST

START_TEST(shared_memory_keeps_the_shape_that_its_stages_gave_it)
{
    const Sample sample = sample_for(TARGET_CUDA);
    Module *module = sample.module;
    REJECTED(FORM_SHARED_IN_KERNELS, "no shared variable in a helper");
    REJECTED(FORM_NO_VALUE_PARAMETERS, "no value parameter");
    Variable *array =
        ir_variable(module, "array", type_array(&module->types, INT, 0), STORAGE_SHARED, NO_SPAN);
    LIST_PUSH(module->context, &module->variables, array);
    compute(&sample, ir_count(module, array, NO_SPAN));
    REJECTED(FORM_FOOTPRINTS, "a slot for each shared variable");
    REJECTED(FORM_COUNTS_AVAILABLE, "a formula or a parameter");
    REJECTED(FORM_NO_COUNTS, "no count");
    LIST_PUSH(module->context, &sample.kernel->footprint.slots, (SharedSlot){.variable = array});
    sample.i->subject = array;
    ACCEPTED(FORM_FOOTPRINTS | FORM_COUNTS_AVAILABLE | FORM_ONE_DYNAMIC_ARRAY);
    LIST_PUSH(module->context, &sample.kernel->footprint.slots, (SharedSlot){.variable = array});
    REJECTED(FORM_FOOTPRINTS | FORM_ONE_DYNAMIC_ARRAY, "at most one dynamic array");
}
END_TEST

START_TEST(control_flow_stays_as_c_can_write_it)
{
    const Sample sample = sample_for(TARGET_CUDA);
    Module *module = sample.module;
    Statement *loop = ir_append(module, &sample.kernel->body, ir_statement(module, STATEMENT_LOOP, NO_SPAN));
    ir_append(module, &loop->body, ir_statement(module, STATEMENT_BREAK, NO_SPAN));
    ir_append(module, &loop->step, ir_assign(module, sample.i, number(&sample, 0)));
    ACCEPTED(FORM_C_CONTROL_FLOW);
    add_local(module, &loop->step, "local", INT, NULL);
    REJECTED(FORM_C_CONTROL_FLOW, "a loop that C can write");
    loop->step = (Block){0};
    add_local(module, &loop->body, "local", INT, NULL);
    ACCEPTED(0);
    REJECTED(FORM_C_CONTROL_FLOW, "no code after a jump");
}
END_TEST

START_TEST(aggregates_and_constants_stay_lowered)
{
    const Sample sample = sample_for(TARGET_CUDA);
    Module *module = sample.module;
    const Type *float3 = type_vector(&module->types, FLOAT, 3),
               *array = type_array(&module->types, float3, 2);
    Variable *local =
        compute(&sample, node(&sample, EXPRESSION_COMPOSE, array, ir_zero(module, float3, NO_SPAN)));
    local->qualifiers = QUALIFIER_CONST;
    ACCEPTED(FORM_NATIVE_COPIES | FORM_INITIALIZED_CONSTANTS);
    REJECTED(FORM_NO_PADDED_CONSTANTS, "no vector of three lanes");
    ir_append(module, &sample.kernel->body, ir_assign(module, local, ir_zero(module, array, NO_SPAN)));
    ACCEPTED(0);
    REJECTED(FORM_NATIVE_COPIES, "no copy that the target cannot make whole");
    REJECTED(FORM_INITIALIZED_CONSTANTS, "a const variable");

    Expression *vector = ir_element(module, ir_place(module, local, NO_SPAN), number(&sample, 0));
    sample.kernel->body.items[1] =
        ir_store(module, ir_element(module, vector, get(&sample, sample.i)), ir_zero(module, FLOAT, NO_SPAN));
    ACCEPTED(0);
    REJECTED(FORM_NATIVE_VECTORS, "a constant index in range");
}
END_TEST

UNIT_TESTS("forms", a_step_needs_its_form_and_a_private_variable_to_itself,
           a_nested_action_must_not_depend_on_the_order_of_operands,
           the_place_of_a_copied_array_has_no_effects, a_scalar_operand_of_a_vector_operator_needs_its_node,
           only_a_harmless_conversion_may_be_implicit, a_packed_field_is_reached_only_as_bytes,
           a_builtin_that_was_lowered_stays_away, shared_memory_keeps_the_shape_that_its_stages_gave_it,
           only_a_target_with_masks_keeps_them, control_flow_stays_as_c_can_write_it,
           aggregates_and_constants_stay_lowered)
