/* Reads a metadata block. One pass counts the records, so that one allocation can hold them beside a copy of
 * the block. A second decodes them, and a third checks their references to each other. */
#include "runtime/format/metadata.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/format/checksum.h"
#include "runtime/format/size_formula.h"

const char metadata_out_of_memory[] = "there is no memory for its metadata";
static const char malformed[] = "its metadata is malformed";
static const char too_new[] = "its metadata needs a newer kcc";

/* Reading past the end gives zeros and sets `is_malformed`, so a run of reads needs one test. */
typedef struct {
    ByteRange rest;
    bool is_malformed;
} Cursor;

typedef struct {
    Metadata *metadata;
    FieldRecord *next_field;
    ArrayRecord *next_array;
    ParameterRecord *next_parameter;
} MetadataReader;

static uint32_t word_at(const unsigned char *bytes)
{
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static ByteRange take(Cursor *cursor, uint64_t size)
{
    if (size > cursor->rest.size) {
        cursor->is_malformed = true;
        size = 0;
    }
    ByteRange taken = {cursor->rest.bytes, size};
    cursor->rest = (ByteRange){taken.bytes + size, cursor->rest.size - size};
    return taken;
}

/* Unsigned LEB128, of up to 63 bits. */
static uint64_t read_long(Cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 63 && cursor->rest.size; shift += 7) {
        unsigned char byte = *take(cursor, 1).bytes;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->is_malformed = true;
    return 0;
}

static uint32_t read_number(Cursor *cursor)
{
    uint64_t value = read_long(cursor);
    cursor->is_malformed |= value > UINT32_MAX;
    return (uint32_t)value;
}

static uint32_t read_optional(Cursor *cursor)
{
    return read_number(cursor) - 1;
}

static uint32_t read_alignment(Cursor *cursor)
{
    uint32_t align = read_number(cursor);
    cursor->is_malformed |= align == 0 || (align & (align - 1)) != 0;
    return align;
}

static ByteRange read_bytes(Cursor *cursor)
{
    return take(cursor, read_long(cursor));
}

static const char *read_string(Cursor *cursor)
{
    size_t length = strnlen((const char *)cursor->rest.bytes, cursor->rest.size);
    ByteRange string = take(cursor, length + 1);
    return string.size ? (const char *)string.bytes : "";
}

static void read_module(MetadataReader *reader, Cursor *cursor)
{
    reader->metadata->target = read_string(cursor);
    reader->metadata->build_options = read_string(cursor);
}

static void read_struct(MetadataReader *reader, Cursor *cursor)
{
    StructRecord *record = &reader->metadata->structs[reader->metadata->struct_count++];
    record->name = read_string(cursor);
    record->flags = read_number(cursor);
    record->bytes = read_number(cursor);
    record->align = read_alignment(cursor);
    record->fields = reader->next_field;
}

static void read_field(MetadataReader *reader, Cursor *cursor)
{
    FieldRecord *field = reader->next_field++;
    field->name = read_string(cursor);
    field->type = read_string(cursor);
    field->offset = read_number(cursor);
    field->bytes = read_number(cursor);
    field->layout = read_optional(cursor);

    uint32_t owner = reader->metadata->struct_count - 1;
    cursor->is_malformed |= field->layout != METADATA_NONE && field->layout >= owner;
    reader->metadata->structs[owner].field_count++;
}

static void read_kernel(MetadataReader *reader, Cursor *cursor)
{
    KernelRecord *kernel = &reader->metadata->kernels[reader->metadata->kernel_count++];
    kernel->name = read_string(cursor);
    kernel->entry = read_string(cursor);
    kernel->flags = read_number(cursor);
    for (int axis = 0; axis < 3; axis++)
        kernel->block[axis] = read_number(cursor);
    kernel->maximum_threads = read_number(cursor);
    kernel->barriers = read_number(cursor);
    kernel->static_bytes = read_long(cursor);
    kernel->arrays = reader->next_array;
    kernel->parameters = reader->next_parameter;
}

static void read_array(MetadataReader *reader, Cursor *cursor)
{
    ArrayRecord *array = reader->next_array++;
    array->name = read_string(cursor);
    array->type = read_string(cursor);
    array->flags = read_number(cursor);
    array->element_bytes = read_number(cursor);
    array->align = read_alignment(cursor);
    array->count = read_number(cursor);
    array->offset = read_number(cursor);
    array->metal_binding = read_optional(cursor);
    array->formula_text = read_string(cursor);
    array->formula = read_bytes(cursor);
    reader->metadata->kernels[reader->metadata->kernel_count - 1].array_count++;
}

static void read_parameter(MetadataReader *reader, Cursor *cursor)
{
    ParameterRecord *parameter = reader->next_parameter++;
    parameter->name = read_string(cursor);
    parameter->type = read_string(cursor);
    parameter->kind = read_number(cursor);
    parameter->flags = read_number(cursor);
    parameter->bytes = read_number(cursor);
    parameter->align = read_alignment(cursor);
    parameter->index = read_optional(cursor);
    parameter->array = read_optional(cursor);
    parameter->layout = read_optional(cursor);
    parameter->variable_bytes = read_number(cursor);
    parameter->initializer = read_bytes(cursor);
    reader->metadata->kernels[reader->metadata->kernel_count - 1].parameter_count++;
}

static const struct {
    void (*read)(MetadataReader *reader, Cursor *cursor);
    size_t size;
    RecordTag follows; /* the kind of record that must have come earlier */
} record_kinds[RECORD_TAG_END] = {
    [RECORD_MODULE] = {read_module, 0, RECORD_MODULE},
    [RECORD_STRUCT] = {read_struct, sizeof(StructRecord), RECORD_MODULE},
    [RECORD_FIELD] = {read_field, sizeof(FieldRecord), RECORD_STRUCT},
    [RECORD_KERNEL] = {read_kernel, sizeof(KernelRecord), RECORD_MODULE},
    [RECORD_ARRAY] = {read_array, sizeof(ArrayRecord), RECORD_KERNEL},
    [RECORD_PARAMETER] = {read_parameter, sizeof(ParameterRecord), RECORD_KERNEL},
};

static bool is_known(uint64_t tag)
{
    return tag >= RECORD_MODULE && tag < RECORD_TAG_END;
}

static const char *count_records(ByteRange records, size_t counts[RECORD_TAG_END])
{
    for (Cursor cursor = {records, false}; cursor.rest.size;) {
        uint64_t opening = read_long(&cursor), tag = opening / 2;
        read_bytes(&cursor);
        if (cursor.is_malformed)
            return malformed;
        if (is_known(tag)) {
            counts[tag]++;
            if (counts[record_kinds[tag].follows] == 0)
                return malformed;
        } else if (opening & RECORD_REQUIRED) {
            return too_new;
        }
    }
    return counts[RECORD_MODULE] == 1 ? NULL : malformed;
}

/* A later format may add to the end of a record, so bytes left over are no fault. */
static bool read_records(MetadataReader *reader, ByteRange records)
{
    for (Cursor cursor = {records, false}; cursor.rest.size;) {
        uint64_t tag = read_long(&cursor) / 2;
        Cursor record = {read_bytes(&cursor), false};
        if (is_known(tag))
            record_kinds[tag].read(reader, &record);
        if (record.is_malformed)
            return false;
    }
    return true;
}

static bool parameter_is_valid(const Metadata *metadata, const KernelRecord *kernel,
                               const ParameterRecord *parameter)
{
    if (parameter->layout != METADATA_NONE && parameter->layout >= metadata->struct_count)
        return false;
    if (parameter->kind == PARAMETER_BUFFER || parameter->kind == PARAMETER_VALUE)
        return true;
    if (parameter->kind == PARAMETER_COUNT && parameter->bytes != sizeof(uint32_t))
        return false;
    return parameter->kind <= PARAMETER_COUNT && parameter->array < kernel->array_count &&
           (kernel->arrays[parameter->array].flags & ARRAY_IS_DYNAMIC);
}

static bool array_is_valid(const KernelRecord *kernel, const ArrayRecord *array)
{
    if (array->flags & ARRAY_IS_DYNAMIC)
        return array->formula.size == 0 || formula_is_valid(kernel, array->formula);
    return array->offset + (uint64_t)array->count * array->element_bytes <= kernel->static_bytes;
}

static bool kernel_is_valid(const Metadata *metadata, const KernelRecord *kernel)
{
    for (uint32_t index = 0; index < kernel->parameter_count; index++)
        if (!parameter_is_valid(metadata, kernel, &kernel->parameters[index]))
            return false;
    for (uint32_t index = 0; index < kernel->array_count; index++)
        if (!array_is_valid(kernel, &kernel->arrays[index]))
            return false;
    return (kernel->block[0] && kernel->block[1] && kernel->block[2]) ||
           (kernel->block[0] | kernel->block[1] | kernel->block[2]) == 0;
}

static const char *read_header(const unsigned char *block, size_t size, ByteRange *records)
{
    if (size < METADATA_HEADER_BYTES || word_at(block + METADATA_LENGTH_AT) > size)
        return "its metadata is truncated";
    uint32_t format = word_at(block + METADATA_FORMAT_AT), length = word_at(block + METADATA_LENGTH_AT);
    if (memcmp(block, METADATA_MAGIC, strlen(METADATA_MAGIC)) != 0 || format == 0 ||
        length < METADATA_HEADER_BYTES)
        return "its metadata is damaged: the header is wrong";
    if (format > METADATA_FORMAT)
        return too_new;
    *records = (ByteRange){block + METADATA_HEADER_BYTES, length - METADATA_HEADER_BYTES};
    if (checksum_crc32(records->bytes, records->size) != word_at(block + METADATA_CHECKSUM_AT))
        return "its metadata is damaged: the checksum does not match";
    return NULL;
}

/* Makes room for the records, and points `records` at a copy of them that follows. */
static bool open_reader(MetadataReader *reader, const size_t counts[RECORD_TAG_END], ByteRange *records)
{
    size_t offsets[RECORD_TAG_END], end = sizeof(Metadata);
    for (int tag = RECORD_MODULE; tag < RECORD_TAG_END; tag++) {
        offsets[tag] = end;
        end += counts[tag] * record_kinds[tag].size;
    }
    char *memory = calloc(1, end + records->size);
    if (!memory)
        return false;
    records->bytes = memcpy(memory + end, records->bytes, records->size);
    reader->metadata = (Metadata *)memory;
    reader->metadata->structs = (StructRecord *)(memory + offsets[RECORD_STRUCT]);
    reader->metadata->kernels = (KernelRecord *)(memory + offsets[RECORD_KERNEL]);
    reader->next_field = (FieldRecord *)(memory + offsets[RECORD_FIELD]);
    reader->next_array = (ArrayRecord *)(memory + offsets[RECORD_ARRAY]);
    reader->next_parameter = (ParameterRecord *)(memory + offsets[RECORD_PARAMETER]);
    return true;
}

Metadata *metadata_read(const void *bytes, size_t size, const char **problem)
{
    ByteRange records;
    size_t counts[RECORD_TAG_END] = {0};
    if ((*problem = read_header(bytes, size, &records)) || (*problem = count_records(records, counts)))
        return NULL;

    MetadataReader reader;
    if (!open_reader(&reader, counts, &records)) {
        *problem = metadata_out_of_memory;
        return NULL;
    }
    Metadata *metadata = reader.metadata;
    metadata->format = word_at((const unsigned char *)bytes + METADATA_FORMAT_AT);
    bool is_valid = read_records(&reader, records);
    for (uint32_t index = 0; is_valid && index < metadata->kernel_count; index++)
        is_valid = kernel_is_valid(metadata, &metadata->kernels[index]);
    if (is_valid)
        return metadata;
    free(metadata);
    *problem = malformed;
    return NULL;
}
