/* JSON is always made from a block that has been read back, so it shows exactly what a launcher will see.
 *
 * Jansson's constructors give NULL when memory runs out, and json_pack() passes a NULL on. So only the
 * outermost result needs a test.
 */
#include "passes/metadata/dump.h"

#include <stdlib.h>
#include <string.h>

#include "ir/settings.h"
#include "ir/types.h"
#include "runtime/format/metadata.h"
#include "support/json.h"

enum { METAL_LENGTH_UNIT = 16 };

static json_t *append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *with_layout(json_t *object, uint32_t layout)
{
    return layout == METADATA_NONE ? object : with(object, "struct", json_integer(layout));
}

static json_t *hexadecimal(ByteRange range)
{
    char *digits = malloc(2 * range.size);
    if (!digits)
        return NULL;
    for (size_t index = 0; index < 2 * range.size; index++)
        digits[index] = "0123456789abcdef"[range.bytes[index / 2] >> (index % 2 ? 0 : 4) & 15];
    json_t *string = json_stringn(digits, 2 * range.size);
    free(digits);
    return string;
}

static json_t *struct_json(const StructRecord *record)
{
    json_t *fields = json_array();
    for (uint32_t index = 0; index < record->field_count; index++) {
        const FieldRecord *field = &record->fields[index];
        json_t *object = json_pack("{ss ss sI sI}", "name", field->name, "type", field->type, "offset",
                                   (json_int_t)field->offset, "bytes", (json_int_t)field->bytes);
        fields = append(fields, with_layout(object, field->layout));
    }
    return json_pack("{so sb sI sI so}", "name", *record->name ? json_string(record->name) : json_null(),
                     "union", record->flags & STRUCT_IS_UNION, "bytes", (json_int_t)record->bytes, "align",
                     (json_int_t)record->align, "fields", fields);
}

static json_t *parameter_json(const ParameterRecord *parameter)
{
    static const char *const kinds[] = {[PARAMETER_BUFFER] = "buffer",
                                        [PARAMETER_VALUE] = "value",
                                        [PARAMETER_SHARED] = "shared",
                                        [PARAMETER_COUNT] = "value"};
    static const char *const accesses[] = {"none", "read", "write", "read_write"};
    json_t *object = json_pack("{ss ss ss}", "name", parameter->name, "kind", kinds[parameter->kind], "type",
                               parameter->type);
    if (parameter->kind == PARAMETER_BUFFER)
        object = with(object, "access",
                      json_string(accesses[parameter->flags & (PARAMETER_IS_READ | PARAMETER_IS_WRITTEN)]));
    object = with(object, "index", json_integer(parameter->index));
    object = with(object,
                  parameter->kind == PARAMETER_BUFFER || parameter->kind == PARAMETER_SHARED ? "element_bytes"
                                                                                             : "bytes",
                  json_integer(parameter->bytes));
    object = with(object, "implicit", json_boolean(parameter->flags & PARAMETER_IS_IMPLICIT));
    if (parameter->kind == PARAMETER_SHARED || parameter->kind == PARAMETER_COUNT)
        object = with(object, "array", json_integer(parameter->array));
    if (parameter->variable_bytes)
        object = with(object, "bytes", json_integer(parameter->variable_bytes));
    if (parameter->initializer.size)
        object = with(object, "initializer", hexadecimal(parameter->initializer));
    return with_layout(object, parameter->layout);
}

static json_t *array_json(const ArrayRecord *array)
{
    bool is_static = !(array->flags & ARRAY_IS_DYNAMIC), is_bound = array->metal_binding != METADATA_NONE;
    uint64_t bytes = (uint64_t)array->count * array->element_bytes;
    json_t *object = json_pack("{ss ss}", "name", array->name, "type", array->type);
    object = with(object, "count", json_number_if(is_static, array->count));
    object = with(object, "bytes", json_number_if(is_static, bytes));
    object = with(object, "offset", json_number_if(is_static, array->offset));
    object = with(object, "align", json_integer(array->align));
    object = with(object, "element_bytes", json_integer(array->element_bytes));
    object = with(object, "dynamic", json_boolean(!is_static));
    if (array->formula.size)
        object = with(object, "formula", json_string(array->formula_text));
    object = with(object, "zero_init", json_boolean(array->flags & ARRAY_IS_ZEROED));
    object = with(object, "metal_binding", json_number_if(is_bound, array->metal_binding));
    return with(object, "metal_length",
                json_number_if(is_static && is_bound, align_up(bytes, METAL_LENGTH_UNIT)));
}

static json_t *kernel_json(const KernelRecord *kernel)
{
    json_t *parameters = json_array(), *arrays = json_array(),
           *block = kernel->block[0] ? json_array() : json_null();
    for (uint32_t index = 0; index < kernel->parameter_count; index++)
        if (kernel->parameters[index].index != METADATA_NONE)
            parameters = append(parameters, parameter_json(&kernel->parameters[index]));
    for (uint32_t index = 0; index < kernel->array_count; index++)
        arrays = append(arrays, array_json(&kernel->arrays[index]));
    for (int axis = 0; axis < 3 && kernel->block[0]; axis++)
        block = append(block, json_integer(kernel->block[axis]));

    json_t *object = json_pack("{ss ss}", "name", kernel->name, "entry", kernel->entry);
    object = with(object, "block", block);
    object = with(object, "max_threads", json_number_if(kernel->maximum_threads, kernel->maximum_threads));
    object = with(object, "uses_warps", json_boolean(kernel->flags & KERNEL_USES_WARPS));
    object = with(object, "barriers", json_integer(kernel->barriers));
    object = with(object, "params", parameters);
    return with(object, "shared",
                json_pack("{sI so}", "static_bytes", (json_int_t)kernel->static_bytes, "arrays", arrays));
}

static json_t *module_json(const Metadata *metadata)
{
    json_t *options = json_array(), *structs = json_array(), *kernels = json_array();
    for (const char *option = metadata->build_options; *option; option += strspn(option, " ")) {
        size_t length = strcspn(option, " ");
        options = append(options, json_stringn(option, length));
        option += length;
    }
    for (uint32_t index = 0; index < metadata->struct_count; index++)
        structs = append(structs, struct_json(&metadata->structs[index]));
    for (uint32_t index = 0; index < metadata->kernel_count; index++)
        kernels = append(kernels, kernel_json(&metadata->kernels[index]));

    json_t *object = json_pack("{sI ss}", "format", (json_int_t)metadata->format, "target", metadata->target);
    return with(with(with(object, "build_options", options), "structs", structs), "kernels", kernels);
}

bool metadata_is_present(const void *bytes, size_t size)
{
    const char *problem;
    Metadata *metadata = metadata_search(bytes, size, NULL, &problem);
    bool is_present = metadata || problem != metadata_absent;
    free(metadata);
    return is_present;
}

json_t *metadata_json(Context *context, const void *bytes, size_t size, const char *target,
                      const char **problem)
{
    bool is_text = size == 0 || !memchr(bytes, '\0', size);
    bool is_block =
        size >= METADATA_HEADER_BYTES && memcmp(bytes, METADATA_MAGIC, strlen(METADATA_MAGIC)) == 0;
    if (!target && !is_text && !is_block)
        target = target_name(TARGET_LLVM);
    Metadata *metadata = metadata_search(bytes, size, target, problem);
    if (!metadata)
        return NULL;
    json_t *json = module_json(metadata);
    free(metadata);
    *problem = "its metadata is not UTF-8, or too large for the memory there is";
    return json ? json_keep(context, json) : NULL;
}
