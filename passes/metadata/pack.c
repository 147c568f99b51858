/* Writes the block that runtime/format/metadata.c reads, record for record.
 *
 * This is where a target's calling convention is written down for hosts: which parameters the emitted entry
 * takes, and at which index.
 */
#include "passes/metadata/pack.h"

#include <string.h>

#include "ir/fold.h"
#include "ir/query.h"
#include "passes/metadata/layouts.h"
#include "passes/metadata/pack_formula.h"
#include "runtime/format/checksum.h"
#include "runtime/format/metadata.h"

enum { DIGITS_PER_LINE = 80 };

typedef struct {
    Context *context;
    const Module *module;
    Text block, record;
    Map indices;  /* The index of each struct written so far, and of each of the kernel's arrays. */
    Map barriers; /* The number of barriers in each function, with its calls expanded. */
} MetadataPacker;

/* ---- Encoding ---- */

static void append_number(Context *context, Text *text, uint64_t value)
{
    do {
        text_repeat(context, text, (char)((value & 0x7f) | (value >= 0x80 ? 0x80 : 0)), 1);
        value >>= 7;
    } while (value);
}

static void append_bytes(Context *context, Text *text, const Text *bytes)
{
    append_number(context, text, bytes->length);
    text_append_bytes(context, text, text_string(bytes), bytes->length);
}

static void put_number(MetadataPacker *packer, uint64_t value)
{
    append_number(packer->context, &packer->record, value);
}

static void put_optional(MetadataPacker *packer, uint32_t index)
{
    put_number(packer, (uint32_t)(index + 1));
}

static void put_string(MetadataPacker *packer, const char *string)
{
    text_append_bytes(packer->context, &packer->record, string, strlen(string) + 1);
}

static void put_type(MetadataPacker *packer, const Type *type)
{
    put_string(packer, type_spelling(packer->context, type));
}

static void end_record(MetadataPacker *packer, RecordTag tag)
{
    append_number(packer->context, &packer->block, 2 * tag + RECORD_REQUIRED);
    append_bytes(packer->context, &packer->block, &packer->record);
    packer->record.length = 0;
}

static void set_word(Text *block, size_t offset, uint32_t value)
{
    for (int index = 0; index < 4; index++)
        block->bytes[offset + index] = (char)(value >> 8 * index);
}

static void remember(MetadataPacker *packer, Map *map, const void *key, uint32_t number)
{
    uint32_t *box = NEW(packer->context, uint32_t);
    *box = number;
    map_put(packer->context, map, key, box);
}

static uint32_t index_of(const MetadataPacker *packer, const void *key)
{
    const uint32_t *box = map_get(&packer->indices, key);
    return box ? *box : METADATA_NONE;
}

/* ---- The module and its structs ---- */

static const char *build_options(const Settings *settings)
{
    static const char *const options[TARGET_COUNT][2] = {
        [TARGET_LLVM] = {"", ""},
        [TARGET_CUDA] = {"", "--fmad=false"},
        [TARGET_OPENCL] = {"-cl-fp32-correctly-rounded-divide-sqrt",
                           "-cl-fp32-correctly-rounded-divide-sqrt"},
        [TARGET_METAL] = {"-fno-fast-math", "-fno-fast-math -ffp-contract=off"},
    };
    return options[settings->target][settings->no_contraction];
}

static void pack_struct(MetadataPacker *packer, const Type *type)
{
    put_string(packer, type->name ? type->name : "");
    put_number(packer, type->is_union ? STRUCT_IS_UNION : 0);
    put_number(packer, type->size);
    put_number(packer, type->align ? type->align : 1);
    end_record(packer, RECORD_STRUCT);
    for (size_t index = 0; index < type->fields.count; index++) {
        const Field *field = &type->fields.items[index];
        put_string(packer, field->name);
        put_type(packer, field->type);
        put_number(packer, field->offset);
        put_number(packer, field->type->size);
        put_optional(packer, index_of(packer, type_innermost(field->type)));
        end_record(packer, RECORD_FIELD);
    }
}

static void pack_structs(MetadataPacker *packer)
{
    LayoutList layouts = parameter_layouts(packer->module);
    uint32_t count = 0;
    for (size_t index = 0; index < layouts.count; index++) {
        if (layouts.items[index]->kind == TYPE_STRUCT) {
            pack_struct(packer, layouts.items[index]);
            remember(packer, &packer->indices, layouts.items[index], count++);
        }
    }
}

/* ---- Kernels ---- */

typedef struct {
    const Map *callees;
    uint32_t count;
} BarrierTally;

static void tally_barriers(Expression *expression, void *data)
{
    BarrierTally *tally = data;
    if (expression->kind == EXPRESSION_CALL)
        tally->count += *(const uint32_t *)map_get(tally->callees, expression->callee);
    else
        tally->count += expression_has_effect(expression, EFFECT_BARRIER);
}

static uint32_t count_barriers(MetadataPacker *packer, const Function *function)
{
    BarrierTally tally = {.callees = &packer->barriers};
    visit_block(&function->body, &(Visitor){.expression = tally_barriers, .data = &tally});
    remember(packer, &packer->barriers, function, tally.count);
    return tally.count;
}

static bool is_parameter(const Function *kernel, const Variable *variable)
{
    for (size_t index = 0; index < kernel->parameters.count; index++)
        if (kernel->parameters.items[index] == variable)
            return true;
    return false;
}

/* Lists the kernel's own parameters, then in OpenCL its other dynamic arrays, and then the counts. */
static VariableList listed_parameters(MetadataPacker *packer, const Function *kernel)
{
    VariableList listed = {0};
    size_t next = 0;
    for (; next < kernel->parameters.count && kernel->parameters.items[next]->implicit != IMPLICIT_COUNT;
         next++)
        LIST_PUSH(packer->context, &listed, kernel->parameters.items[next]);
    for (size_t index = 0; index < kernel->footprint.slots.count; index++) {
        Variable *array = kernel->footprint.slots.items[index].variable;
        if (packer->module->settings->target == TARGET_OPENCL && variable_is_dynamic(array) &&
            !is_parameter(kernel, array))
            LIST_PUSH(packer->context, &listed, array);
    }
    for (; next < kernel->parameters.count; next++)
        LIST_PUSH(packer->context, &listed, kernel->parameters.items[next]);
    return listed;
}

static void pack_array(MetadataPacker *packer, const SharedSlot *slot, const VariableList *parameters)
{
    const Variable *variable = slot->variable;
    bool is_dynamic = variable_is_dynamic(variable);
    const Type *element = is_dynamic ? variable->type->element : type_innermost(variable->type);
    PackedFormula formula = {0};
    if (variable->formula)
        formula = formula_pack(packer->context, variable->formula, parameters);

    put_string(packer, variable_public_name(packer->context, variable));
    put_type(packer, element);
    put_number(packer, (is_dynamic ? ARRAY_IS_DYNAMIC : 0) | (variable->is_zeroed ? ARRAY_IS_ZEROED : 0));
    put_number(packer, element->size);
    put_number(packer, slot->align);
    put_number(packer, is_dynamic || !element->size ? 0 : variable->type->size / element->size);
    put_number(packer, is_dynamic ? 0 : slot->offset);
    put_optional(packer, (uint32_t)slot->metal_binding);
    put_string(packer, text_string(&formula.text));
    append_bytes(packer->context, &packer->record, &formula.code);
    end_record(packer, RECORD_ARRAY);
}

static ParameterKind parameter_kind(const Variable *parameter)
{
    if (parameter->storage == STORAGE_SHARED)
        return PARAMETER_SHARED;
    if (parameter->implicit == IMPLICIT_COUNT)
        return PARAMETER_COUNT;
    return parameter->type->kind == TYPE_POINTER ? PARAMETER_BUFFER : PARAMETER_VALUE;
}

/* CUDA drops a shared parameter, and Metal numbers it apart from the rest. */
static uint32_t assign_index(MetadataPacker *packer, const Function *kernel, const Variable *parameter,
                             uint32_t *next)
{
    Target target = packer->module->settings->target;
    if (parameter->storage == STORAGE_SHARED && target == TARGET_CUDA)
        return METADATA_NONE;
    if (parameter->storage == STORAGE_SHARED && target == TARGET_METAL)
        return (uint32_t)kernel->footprint.slots.items[index_of(packer, parameter)].metal_binding;
    return (*next)++;
}

static void put_host_variable(MetadataPacker *packer, const Variable *variable)
{
    Text initializer = {0};
    if (variable && variable->initializer) {
        text_repeat(packer->context, &initializer, 0, variable->type->size);
        fold_initializer(variable->initializer, (unsigned char *)initializer.bytes);
    }
    put_number(packer, variable ? variable->type->size : 0);
    append_bytes(packer->context, &packer->record, &initializer);
}

static void pack_parameter(MetadataPacker *packer, const Variable *parameter, unsigned flags, uint32_t index)
{
    ParameterKind kind = parameter_kind(parameter);
    const Type *payload = parameter_payload(parameter);
    put_string(packer, variable_public_name(packer->context, parameter));
    put_type(packer, payload);
    put_number(packer, kind);
    put_number(packer, flags);
    put_number(packer, payload->size);
    put_number(packer, payload->align ? payload->align : 1);
    put_optional(packer, index);
    put_optional(packer, index_of(packer, kind == PARAMETER_COUNT ? parameter->subject : parameter));
    put_optional(packer, index_of(packer, type_innermost(payload)));
    put_host_variable(packer, parameter->implicit == IMPLICIT_HOST_VARIABLE ? parameter->subject : NULL);
    end_record(packer, RECORD_PARAMETER);
}

static void pack_parameters(MetadataPacker *packer, const Function *kernel, const VariableList *listed)
{
    const BufferAccess *accesses = infer_buffer_access(packer->module, kernel);
    uint32_t next_index = 0;
    for (size_t place = 0; place < listed->count; place++) {
        const Variable *parameter = listed->items[place];
        bool is_own = place < kernel->parameters.count && kernel->parameters.items[place] == parameter;
        unsigned flags = !is_own || parameter->implicit ? PARAMETER_IS_IMPLICIT : 0;
        if (is_own)
            flags |= (accesses[place].is_read ? PARAMETER_IS_READ : 0) |
                     (accesses[place].is_written ? PARAMETER_IS_WRITTEN : 0);
        pack_parameter(packer, parameter, flags, assign_index(packer, kernel, parameter, &next_index));
    }
}

static void pack_kernel(MetadataPacker *packer, const Function *kernel, uint32_t barriers)
{
    put_string(packer, kernel->name);
    put_string(packer, kernel->entry ? kernel->entry : kernel->name);
    put_number(packer, kernel->needs_whole_warps ? KERNEL_USES_WARPS : 0);
    for (int axis = 0; axis < 3; axis++)
        put_number(packer, kernel->block[axis]);
    put_number(packer, kernel->maximum_threads);
    put_number(packer, barriers);
    put_number(packer, kernel->footprint.static_bytes);
    end_record(packer, RECORD_KERNEL);

    VariableList parameters = listed_parameters(packer, kernel);
    for (size_t index = 0; index < kernel->footprint.slots.count; index++) {
        const SharedSlot *slot = &kernel->footprint.slots.items[index];
        pack_array(packer, slot, &parameters);
        remember(packer, &packer->indices, slot->variable, index);
    }
    pack_parameters(packer, kernel, &parameters);
}

Text metadata_pack(const Module *module)
{
    MetadataPacker packer = {.context = module->context, .module = module};
    Text *block = &packer.block;
    text_append(module->context, block, METADATA_MAGIC);
    text_repeat(module->context, block, 0, METADATA_HEADER_BYTES - block->length);

    put_string(&packer, target_name(module->settings->target));
    put_string(&packer, build_options(module->settings));
    end_record(&packer, RECORD_MODULE);
    pack_structs(&packer);
    for (size_t index = 0; index < module->functions.count; index++) {
        const Function *function = module->functions.items[index];
        uint32_t barriers = count_barriers(&packer, function);
        if (function->is_kernel)
            pack_kernel(&packer, function, barriers);
    }

    set_word(block, METADATA_FORMAT_AT, METADATA_FORMAT);
    set_word(block, METADATA_LENGTH_AT, block->length);
    set_word(block, METADATA_CHECKSUM_AT,
             checksum_crc32(block->bytes + METADATA_HEADER_BYTES, block->length - METADATA_HEADER_BYTES));
    return *block;
}

/* ---- Embedding the block in text ---- */

static char base64_digit(const Text *block, size_t position)
{
    const unsigned char *bytes = (const unsigned char *)block->bytes;
    size_t first = position * 6 / 8;
    if (first >= block->length)
        return '=';
    unsigned pair = bytes[first] << 8 | (first + 1 < block->length ? bytes[first + 1] : 0);
    return METADATA_BASE64[pair >> (10 - position * 6 % 8) & 63];
}

void metadata_append_comment(Context *context, const Text *block, const char *comment, Text *output)
{
    size_t digit_count = (block->length + 2) / 3 * 4;
    for (size_t position = 0; position < digit_count;) {
        char line[DIGITS_PER_LINE + 1] = {0};
        for (size_t column = 0; column < DIGITS_PER_LINE && position < digit_count; column++)
            line[column] = base64_digit(block, position++);
        text_format(context, output, "%s" METADATA_MARKER "%s\n", comment, line);
    }
}
