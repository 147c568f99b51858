/* A .npy file is a magic string, a Python dictionary that gives the element type, the order and the shape,
 * and the raw data. The type is flattened into leaves, which are then matched one by one with the buffer's.
 */
#include "driver/values/npy.h"

#include "support/diagnostics.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC_LENGTH = sizeof magic - 1, MOST_DIMENSIONS = 64, MOST_NESTING = 32, MOST_FIELDS = 1 << 20 };

static const struct {
    const char *code, *name;
} dtypes[] = {
    [TYPE_BOOL] = {"b1", "bool"},    [TYPE_CHAR] = {"i1", "int8"},     [TYPE_UCHAR] = {"u1", "uint8"},
    [TYPE_SHORT] = {"i2", "int16"},  [TYPE_USHORT] = {"u2", "uint16"}, [TYPE_INT] = {"i4", "int32"},
    [TYPE_UINT] = {"u4", "uint32"},  [TYPE_LONG] = {"i8", "int64"},    [TYPE_ULONG] = {"u8", "uint64"},
    [TYPE_HALF] = {"f2", "float16"}, [TYPE_FLOAT] = {"f4", "float32"}, [TYPE_DOUBLE] = {"f8", "float64"},
};

typedef struct {
    Context *context;
    const char *path;
    const char *next, *end; /* within the header */
    Elements data;
    LIST_OF(bool) is_big_endian; /* for each leaf */
    bool is_fortran, has_shape;
} NpyReader;

static _Noreturn void refuse(const NpyReader *reader, const char *reason)
{
    diagnose_fatal(reader->context, DIAGNOSTIC_FILE_ACCESS, NO_SPAN, "cannot use '%s': %s", reader->path,
                   reason);
}

static void require(const NpyReader *reader, bool holds)
{
    if (!holds)
        refuse(reader, "its header is damaged");
}

static char peek(NpyReader *reader)
{
    while (reader->next < reader->end && isspace((unsigned char)*reader->next))
        reader->next++;
    return reader->next < reader->end ? *reader->next : '\0';
}

static bool take(NpyReader *reader, const char *word)
{
    const size_t length = strlen(word);
    if (!peek(reader) || (size_t)(reader->end - reader->next) < length ||
        memcmp(reader->next, word, length) != 0)
        return false;
    reader->next += length;
    return true;
}

/* Skips the comma after an item. Returns false if the closing bracket follows, and skips that too. */
static bool has_another(NpyReader *reader, const char *closing)
{
    take(reader, ",");
    return !take(reader, closing);
}

static const char *read_string(NpyReader *reader)
{
    const char quote = peek(reader);
    require(reader, quote == '\'' || quote == '"');
    const char *start = ++reader->next;
    while (reader->next < reader->end && *reader->next != quote)
        reader->next += *reader->next == '\\' && reader->next + 1 < reader->end ? 2 : 1;
    require(reader, reader->next < reader->end);
    return context_copy_text(reader->context, start, (size_t)(reader->next++ - start));
}

static uint64_t read_integer(NpyReader *reader)
{
    uint64_t value = 0;
    require(reader, isdigit((unsigned char)peek(reader)));
    for (; reader->next < reader->end && isdigit((unsigned char)*reader->next); reader->next++) {
        require(reader, value < UINT64_MAX / 16);
        value = value * 10 + (uint64_t)(*reader->next - '0');
    }
    take(reader, "L"); /* as Python 2 wrote it */
    return value;
}

/* Returns the product of the dimensions, and lists them in `shaped` if that is not NULL. */
static uint64_t read_shape(NpyReader *reader, Elements *shaped)
{
    uint64_t product = 1;
    require(reader, take(reader, "("));
    for (int rank = 1; has_another(reader, ")"); rank++) {
        const uint64_t dimension = read_integer(reader);
        require(reader, rank <= MOST_DIMENSIONS && !__builtin_mul_overflow(product, dimension, &product));
        if (shaped)
            LIST_PUSH(reader->context, &shaped->shape, dimension);
    }
    return product;
}

static void add_leaf(NpyReader *reader, const Type *type, uint64_t offset, bool is_big_endian)
{
    require(reader, reader->data.leaves.count < MOST_FIELDS);
    LIST_PUSH(reader->context, &reader->data.leaves, (Leaf){type, offset, ""});
    LIST_PUSH(reader->context, &reader->is_big_endian, is_big_endian);
}

static void read_plain_type(NpyReader *reader)
{
    const char *descriptor = read_string(reader),
               *code = descriptor + (*descriptor && strchr("<>|=", *descriptor));
    for (TypeKind kind = TYPE_BOOL; kind <= TYPE_DOUBLE; kind++) {
        if (strcmp(code, dtypes[kind].code) == 0) {
            add_leaf(reader, type_scalar(kind), reader->data.stride, *descriptor == '>');
            reader->data.stride += type_scalar(kind)->size;
            return;
        }
    }
    if (*code != 'V')
        refuse(reader, context_format(reader->context, "its element type is %s'%s', which no kernel has",
                                      *code == 'c' ? "the complex " : "", descriptor));
    NpyReader padding = {
        .context = reader->context, .path = reader->path, .next = code + 1, .end = code + strlen(code)};
    reader->data.stride += read_integer(&padding);
    require(reader, reader->data.stride <= UINT32_MAX);
}

/* Makes an array of the field that began with leaf `first`, at offset `start`. */
static void repeat_field(NpyReader *reader, size_t first, uint64_t start, uint64_t times)
{
    const size_t end = reader->data.leaves.count;
    const uint64_t size = reader->data.stride - start;
    require(reader, times > 0 && times <= MOST_FIELDS && start + size * times <= UINT32_MAX);
    for (uint64_t copy = 1; copy < times && end > first; copy++)
        for (size_t i = first; i < end; i++)
            add_leaf(reader, reader->data.leaves.items[i].type,
                     reader->data.leaves.items[i].offset + copy * size, reader->is_big_endian.items[i]);
    reader->data.stride = start + size * times;
}

/* A string such as '<f4', or a list of (name, type) and (name, type, shape). */
static void read_type(NpyReader *reader, int depth)
{
    if (!take(reader, "[")) {
        read_plain_type(reader);
        return;
    }
    while (has_another(reader, "]")) {
        const size_t first = reader->data.leaves.count;
        const uint64_t start = reader->data.stride;
        require(reader, depth < MOST_NESTING && take(reader, "("));
        read_string(reader);
        require(reader, take(reader, ","));
        read_type(reader, depth + 1);
        if (has_another(reader, ")")) {
            repeat_field(reader, first, start, read_shape(reader, NULL));
            require(reader, !has_another(reader, ")"));
        }
    }
}

static void read_header(NpyReader *reader)
{
    require(reader, take(reader, "{"));
    while (has_another(reader, "}")) {
        const char *key = read_string(reader);
        require(reader, take(reader, ":"));
        if (strcmp(key, "descr") == 0 && !reader->data.stride) {
            read_type(reader, 0);
        } else if (strcmp(key, "shape") == 0 && !reader->has_shape) {
            reader->data.count = read_shape(reader, &reader->data);
            reader->has_shape = true;
        } else {
            reader->is_fortran = take(reader, "True");
            require(reader,
                    strcmp(key, "fortran_order") == 0 && (reader->is_fortran || take(reader, "False")));
        }
    }
    require(reader, reader->has_shape && reader->data.leaves.count);
}

static void open_file(NpyReader *reader, const Text *file)
{
    const unsigned char *bytes = (const unsigned char *)file->bytes;
    if (file->length < MAGIC_LENGTH + 6 || memcmp(bytes, magic, MAGIC_LENGTH) != 0)
        refuse(reader, "it is not a .npy file");
    const unsigned version = bytes[MAGIC_LENGTH];
    if (version < 1 || version > 3)
        refuse(reader,
               context_format(reader->context, "it has .npy format %u, and kcc knows 1 to 3", version));
    const size_t length_bytes = version == 1 ? 2 : 4, start = MAGIC_LENGTH + 2 + length_bytes;
    uint32_t length = 0;
    memcpy(&length, bytes + MAGIC_LENGTH + 2, length_bytes);
    require(reader, length <= file->length - start);
    reader->next = file->bytes + start;
    reader->end = reader->next + length;
    read_header(reader);
    reader->data.bytes = (unsigned char *)file->bytes + start + length;
    if (reader->data.count > (file->length - start - length) / reader->data.stride)
        refuse(reader, "it is truncated");
}

static void reverse(unsigned char *bytes, size_t length)
{
    for (size_t i = 0; i < length / 2; i++) {
        const unsigned char byte = bytes[i];
        bytes[i] = bytes[length - 1 - i];
        bytes[length - 1 - i] = byte;
    }
}

static void make_little_endian(const NpyReader *reader)
{
    const Elements *data = &reader->data;
    for (size_t leaf = 0; leaf < data->leaves.count; leaf++)
        for (uint64_t i = leaf; reader->is_big_endian.items[leaf] && i < number_count(data);
             i += data->leaves.count)
            reverse(number_bytes(data, i), data->leaves.items[leaf].type->size);
}

/* In Fortran order the first index runs fastest. */
static void make_row_major(NpyReader *reader)
{
    Elements *data = &reader->data;
    const unsigned char *columns = data->bytes;
    elements_allocate(reader->context, data, data->count);
    for (uint64_t source = 0; source < data->count; source++) {
        uint64_t rest = source, destination = 0;
        for (size_t axis = 0; axis < data->shape.count; axis++) {
            destination = destination * data->shape.items[axis] + rest % data->shape.items[axis];
            rest /= data->shape.items[axis];
        }
        memcpy(data->bytes + destination * data->stride, columns + source * data->stride, data->stride);
    }
}

static void require_type(const NpyReader *reader, const Type *found, const Type *wanted)
{
    if (found != wanted)
        refuse(reader,
               context_format(reader->context,
                              "it holds %s, but the kernel has '%s' there; convert it with .astype(numpy.%s)",
                              dtypes[found->kind].name, type_spelling(reader->context, wanted),
                              dtypes[wanted->kind].name));
}

/* Rows as long as a padded element, such as four floats for a float3, include the padding. */
static bool includes_padding(const Elements *data, const Elements *elements)
{
    return data->leaves.count == 1 && data->shape.count > 1 && elements_only_type(elements) &&
           LIST_LAST(&data->shape) * data->stride == elements->stride;
}

void npy_read(Context *context, const char *path, const Text *file, Elements *elements)
{
    NpyReader reader = {.context = context, .path = path};
    const Elements *data = &reader.data;
    open_file(&reader, file);
    make_little_endian(&reader);
    if (reader.is_fortran)
        make_row_major(&reader);

    require_type(&reader, data->leaves.items[0].type, elements->leaves.items[0].type);
    const bool is_raw =
        elements_are_dense(data) && (elements_are_dense(elements) || includes_padding(data, elements));
    const uint64_t per_element =
        is_raw ? elements->stride / elements->leaves.items[0].type->size : elements->leaves.count;
    if (number_count(data) % per_element)
        refuse(&reader,
               context_format(context, "its %" PRIu64 " numbers do not make whole elements of %" PRIu64,
                              number_count(data), per_element));
    elements_allocate(context, elements, number_count(data) / per_element);
    if (data->leaves.count == 1 || !elements_only_type(elements))
        elements->shape =
            (__typeof__(elements->shape)){data->shape.items, data->shape.count, data->shape.count};
    if (is_raw) {
        memcpy(elements->bytes, data->bytes, elements->count * elements->stride);
        return;
    }
    for (uint64_t i = 0; i < number_count(data); i++) {
        require_type(&reader, number_leaf(data, i)->type, number_leaf(elements, i)->type);
        memcpy(number_bytes(elements, i), number_bytes(data, i), number_leaf(data, i)->type->size);
    }
}

static void describe_type(Context *context, const Type *type, Text *header)
{
    text_format(context, header, "'%c%s'", type->size == 1 ? '|' : '<', dtypes[type->kind].code);
}

static void describe_fields(Context *context, const Elements *elements, Text *header)
{
    uint64_t offset = 0;
    text_append(context, header, "[");
    for (size_t i = 0; i <= elements->leaves.count; i++) {
        const uint64_t next =
            i < elements->leaves.count ? elements->leaves.items[i].offset : elements->stride;
        if (next > offset)
            text_format(context, header, "('', '|V%" PRIu64 "'), ", next - offset);
        if (i < elements->leaves.count) {
            const Leaf *leaf = &elements->leaves.items[i];
            text_format(context, header, "('%s', ", leaf->name + (leaf->name[0] == '.'));
            describe_type(context, leaf->type, header);
            text_append(context, header, "), ");
            offset = next + leaf->type->size;
        }
    }
    text_append(context, header, "]");
}

/* Writes the shape of the file that the data came from, if that holds exactly `items`. Otherwise it writes
 * one row for each element. */
static void describe_shape(Context *context, const Elements *elements, uint64_t items, Text *header)
{
    uint64_t product = 1;
    for (size_t i = 0; i < elements->shape.count; i++)
        product *= elements->shape.items[i];
    if (elements->shape.count && product == items) {
        for (size_t i = 0; i < elements->shape.count; i++)
            text_format(context, header, "%" PRIu64 ", ", elements->shape.items[i]);
        return;
    }
    text_format(context, header, "%" PRIu64 ", ", elements->count);
    if (items != elements->count)
        text_format(context, header, "%zu", elements->leaves.count);
}

void npy_write(Context *context, const Elements *elements, Text *file)
{
    enum { HEADER_ALIGNMENT = 64 };
    const Type *type = elements_only_type(elements);
    Text header = {0};
    text_append(context, &header, "{'descr': ");
    if (type)
        describe_type(context, type, &header);
    else
        describe_fields(context, elements, &header);
    text_append(context, &header, ", 'fortran_order': False, 'shape': (");
    describe_shape(context, elements, type ? number_count(elements) : elements->count, &header);
    text_append(context, &header, "), }");

    /* Field names may be long, and in UTF-8, which takes format 3. */
    const size_t length_bytes = type ? 2 : 4, start = MAGIC_LENGTH + 2 + length_bytes;
    const uint32_t length = (uint32_t)(align_up(start + header.length + 1, HEADER_ALIGNMENT) - start);
    text_format(context, file, "%s%c", magic, type ? 1 : 3);
    text_repeat(context, file, '\0', 1);
    text_append_bytes(context, file, &length, length_bytes);
    text_format(context, file, "%-*s\n", (int)length - 1, text_string(&header));
    if (!type || elements_are_dense(elements))
        text_append_bytes(context, file, elements->bytes, elements->count * elements->stride);
    else
        for (uint64_t i = 0; i < number_count(elements); i++)
            text_append_bytes(context, file, number_bytes(elements, i), type->size);
}
