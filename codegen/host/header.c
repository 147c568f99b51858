/* The header is C99 and C++17 at once. A launch function only gathers its typed arguments for
 * kcc_launch_kernel(), so the header holds no logic that a later runtime could disagree with.
 *
 * It is read after the host's own macros, and a kernel's `N` is often one of them. So every parameter's name
 * gains an underscore, which also keeps it clear of C++'s keywords.
 */
#include "codegen/host/header.h"

#include <inttypes.h>
#include <string.h>

#include "ir/query.h"
#include "passes/metadata/layouts.h"
#include "passes/metadata/pack.h"

#define IDENTIFIER_CHARACTERS "0123456789_ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

typedef struct {
    Context *context;
    const Module *module;
    const char *prefix, *symbol;
    Text *output;
    Map taken;      /* the names at file scope */
    Map type_names; /* of structs and vectors */
} Writer;

#define WRITE(writer, ...) text_format((writer)->context, (writer)->output, __VA_ARGS__)

/* ---- Names ---- */

static char *as_identifier(Context *context, const char *text, size_t length)
{
    char *identifier = context_copy_text(context, text, length);
    for (char *next = identifier; *(next += strspn(next, IDENTIFIER_CHARACTERS));)
        *next = '_';
    return identifier;
}

const char *host_prefix(Context *context, const char *path)
{
    const char *slash = strrchr(path, '/'), *base = slash ? slash + 1 : path, *dot = strrchr(base, '.');
    const char *prefix = as_identifier(context, base, dot ? (size_t)(dot - base) : strlen(base));
    return *prefix >= 'A' && *prefix != '_' ? prefix : context_format(context, "k%s", prefix);
}

const char *host_image_symbol(Context *context, const char *prefix)
{
    return context_format(context, "kcc_image_%s", prefix);
}

/* `stem` then `ending`, with a number between them if that is taken. */
static Name claim_name(Context *context, Map *taken, const char *stem, const char *ending)
{
    Name name = name_intern(context, context_format(context, "%s%s", stem, ending));
    for (size_t number = 2; !map_add(context, taken, name);
         number = number < taken->count ? taken->count : number + 1)
        name = name_intern(context, context_format(context, "%s%zu%s", stem, number, ending));
    return name;
}

static Name claim_prefixed(Writer *writer, const char *own)
{
    const char *stem = context_format(writer->context, "%s_%s", writer->prefix, own);
    return claim_name(writer->context, &writer->taken, as_identifier(writer->context, stem, strlen(stem)),
                      "");
}

static bool host_reserves(Context *context, const char *name)
{
    static const char words[] =
        " NULL alignas alignof and and_eq asm auto bitand bitor bool catch char16_t char32_t char8_t class "
        "co_await"
        " co_return co_yield compl concept const_cast consteval constexpr constinit decltype delete "
        "dynamic_cast errno"
        " explicit export false friend linux mutable namespace new noexcept not not_eq nullptr operator or "
        "or_eq"
        " private protected public reinterpret_cast requires restrict static_assert static_cast template this"
        " thread_local throw true try typeid typename typeof unix using virtual wchar_t xor xor_eq ";
    return strstr(words, context_format(context, " %s ", name)) != NULL;
}

/* ---- Types ---- */

static const char *type_name(const Writer *writer, const Type *type)
{
    /* A half is its bits, and a pointer is an address on the device. */
    static const char *const simple[] = {
        [TYPE_BOOL] = "bool",        [TYPE_CHAR] = "int8_t",     [TYPE_UCHAR] = "uint8_t",
        [TYPE_SHORT] = "int16_t",    [TYPE_USHORT] = "uint16_t", [TYPE_INT] = "int32_t",
        [TYPE_UINT] = "uint32_t",    [TYPE_LONG] = "int64_t",    [TYPE_ULONG] = "uint64_t",
        [TYPE_HALF] = "uint16_t",    [TYPE_FLOAT] = "float",     [TYPE_DOUBLE] = "double",
        [TYPE_POINTER] = "uint64_t",
    };
    return type->kind == TYPE_VECTOR || type->kind == TYPE_STRUCT ? map_get(&writer->type_names, type)
                                                                  : simple[type->kind];
}

/* Returns the fields' part of the layout's assertion. */
static const char *write_fields(Writer *writer, const Type *type, const char *name)
{
    Text offsets = {0};
    Map taken = {0};
    for (size_t index = 0; index < type->fields.count; index++) {
        const Field *field = &type->fields.items[index];
        Name member = claim_name(writer->context, &taken, field->name,
                                 host_reserves(writer->context, field->name) ? "_" : "");
        WRITE(writer, "    %s %s", type_name(writer, type_innermost(field->type)), member);
        for (const Type *array = field->type; array->kind == TYPE_ARRAY; array = array->element)
            WRITE(writer, "[%" PRIu64 "]", array->count);
        if (field->align != field->type->align)
            WRITE(writer, " __attribute__((%saligned(%u)))", field_is_packed(field) ? "packed, " : "",
                  field->align);
        WRITE(writer, ";\n");
        text_format(writer->context, &offsets, "\n    && offsetof(%s, %s) == %" PRIu64, name, member,
                    field->offset);
    }
    return text_string(&offsets);
}

static void write_lanes(Writer *writer, const Type *vector)
{
    WRITE(writer, "    %s ", type_name(writer, vector->element));
    if (vector->count <= 4)
        WRITE(writer, "%.*s;\n", (int)(3 * vector->count - 2), "x, y, z, w");
    else
        WRITE(writer, "s[%" PRIu64 "];\n", vector->count);
}

static bool needs_alignment(const Type *type)
{
    for (size_t index = 0; index < type->fields.count; index++)
        if (type->fields.items[index].align == type->align)
            return false;
    return true;
}

static void write_type(Writer *writer, const Type *type)
{
    Context *context = writer->context;
    const char *own = type->kind == TYPE_VECTOR ? type_spelling(context, type)
                      : type->name              ? type->name
                                                : "anonymous";
    Name name = claim_prefixed(writer, own);
    map_put(context, &writer->type_names, type, name);
    if (type->size == 0)
        return;

    WRITE(writer, "typedef %s ", type->is_union ? "union" : "struct");
    if (needs_alignment(type))
        WRITE(writer, "__attribute__((aligned(%u))) ", type->align);
    WRITE(writer, "%s {\n", name);
    const char *offsets = write_fields(writer, type, name);
    if (type->kind == TYPE_VECTOR)
        write_lanes(writer, type);
    WRITE(writer, "} %s;\n", name);
    WRITE(writer, "typedef char %s[(sizeof(%s) == %" PRIu64 "%s) ? 1 : -1];\n\n",
          claim_name(context, &writer->taken, name, "_has_the_kernels_layout"), name, type->size, offsets);
}

/* ---- Launch functions ---- */

/* The three parts of a launch function, built side by side. */
typedef struct {
    Text comment, signature, arguments;
    size_t count;
    Map taken;
} Wrapper;

static Name add_parameter(Writer *writer, Wrapper *wrapper, const char *type, const char *stem,
                          const char *ending)
{
    Name name = claim_name(writer->context, &wrapper->taken,
                           as_identifier(writer->context, stem, strlen(stem)), ending);
    text_format(writer->context, &wrapper->signature, ",\n    %s%s%s", type, strchr(type, '*') ? "" : " ",
                name);
    wrapper->count++;
    return name;
}

static void add_count(Writer *writer, Wrapper *wrapper, const Variable *array)
{
    Context *context = writer->context;
    const char *public_name = variable_public_name(context, array);
    Name name = add_parameter(writer, wrapper, "size_t", public_name, "_count_");
    text_format(context, &wrapper->comment, " *   %s: elements of shared %s, or KCC_ONE_PER_THREAD\n", name,
                type_spelling(context, array->type->element));
    text_append(context, &wrapper->arguments, "        {KCC_ARGUMENT_SHARED, ");
    text_append_quoted(context, &wrapper->arguments, public_name, strlen(public_name));
    text_format(context, &wrapper->arguments, ", %s},\n", name);
}

static void add_buffer(Writer *writer, Wrapper *wrapper, const Variable *parameter, BufferAccess access)
{
    static const char *const uses[2][2] = {{"unused", "written"}, {"read", "read and written"}};
    Context *context = writer->context;
    bool is_constant = (parameter->type->qualifiers & QUALIFIER_CONST) && !access.is_written;
    Name name = add_parameter(writer, wrapper, is_constant ? "const kcc_buffer *" : "kcc_buffer *",
                              parameter->name, "_");
    const Type *contents = parameter->implicit ? parameter->subject->type : parameter->type->element;
    text_format(context, &wrapper->comment, " *   %s: %s %s, %s\n", name,
                parameter->implicit ? "the variable, a" : "buffer of", type_spelling(context, contents),
                uses[access.is_read][access.is_written]);
    text_format(context, &wrapper->arguments, "        {KCC_ARGUMENT_BUFFER, %s, 0},\n", name);
}

static void add_value(Writer *writer, Wrapper *wrapper, const Variable *parameter)
{
    Name name = add_parameter(writer, wrapper, type_name(writer, parameter->type), parameter->name, "_");
    if (parameter->type->kind == TYPE_HALF)
        text_format(writer->context, &wrapper->comment, " *   %s: the bits of a half\n", name);
    text_format(writer->context, &wrapper->arguments, "        {KCC_ARGUMENT_VALUE, &%s, sizeof %s},\n", name,
                name);
}

static Wrapper gather_arguments(Writer *writer, const Function *kernel)
{
    Wrapper wrapper = {0};
    Map counted = {0};
    const BufferAccess *accesses = infer_buffer_access(writer->module, kernel);
    for (size_t index = 0; index < kernel->parameters.count; index++) {
        const Variable *parameter = kernel->parameters.items[index];
        map_add(writer->context, &counted, parameter);
        if (parameter->storage == STORAGE_SHARED)
            add_count(writer, &wrapper, parameter);
        else if (parameter->type->kind == TYPE_POINTER)
            add_buffer(writer, &wrapper, parameter, accesses[index]);
        else
            add_value(writer, &wrapper, parameter);
    }
    VariableList reached = reachable_variables(writer->context, kernel);
    for (size_t index = 0; index < reached.count; index++) {
        const Variable *variable = reached.items[index];
        if (variable_is_dynamic(variable) && !variable->formula &&
            map_add(writer->context, &counted, variable))
            add_count(writer, &wrapper, variable);
    }
    return wrapper;
}

/* These are macros so that #if can test them too. They begin with KCC_, because the host program is free to
 * use any other name, even one that begins with the header's prefix. */
static void write_block_size(Writer *writer, const Function *kernel, Name launcher)
{
    static const char *const stems[] = {"KCC_BLOCK_X_", "KCC_BLOCK_Y_", "KCC_BLOCK_Z_", "KCC_BLOCK_THREADS_"};
    const uint32_t values[] = {kernel->block[0], kernel->block[1], kernel->block[2],
                               kernel_thread_count(kernel)};
    for (size_t index = 0; index < COUNT_OF(stems); index++)
        WRITE(writer, "#define %s %u\n",
              claim_name(writer->context, &writer->taken,
                         context_format(writer->context, "%s%s", stems[index], launcher), ""),
              values[index]);
    WRITE(writer, "\n");
}

static void write_launcher(Writer *writer, const Function *kernel, Name name)
{
    Wrapper wrapper = gather_arguments(writer, kernel);
    if (kernel->block[0])
        write_block_size(writer, kernel, name);
    if (kernel->block[0])
        WRITE(writer, "/* Its block is %ux%ux%u, which the launch need not give.\n", kernel->block[0],
              kernel->block[1], kernel->block[2]);
    else
        WRITE(writer, "/* The launch must give a block size.\n");
    WRITE(writer, "%s */\nstatic inline kcc_status %s(\n    kcc_device *device, kcc_launch launch%s)\n{\n",
          text_string(&wrapper.comment), name, text_string(&wrapper.signature));
    if (wrapper.count)
        WRITE(writer, "    const kcc_argument arguments[] = {\n%s    };\n", text_string(&wrapper.arguments));
    WRITE(writer, "    return kcc_launch_kernel(device, &%s, ", writer->symbol);
    text_append_quoted(writer->context, writer->output, kernel->name, strlen(kernel->name));
    WRITE(writer, ", launch, %s, %zu);\n}\n\n", wrapper.count ? "arguments" : "NULL", wrapper.count);
}

void host_emit_header(const Module *module, const char *prefix, const char *symbol, Text *output)
{
    Context *context = module->context;
    Writer writer = {
        .context = context, .module = module, .prefix = prefix, .symbol = symbol, .output = output};
    WRITE(&writer,
          "/* Generated by kcc: a launch function for each kernel. Link with its object and with libkcc. */\n"
          "#ifndef KCC_HEADER_%s\n#define KCC_HEADER_%s\n\n#include <kcc/runtime.h>\n\n"
          "#ifdef __cplusplus\nextern \"C\" {\n#else\n#include <stdbool.h>\n#endif\n\nextern const kcc_image "
          "%s;\n\n",
          prefix, prefix, symbol);

    /* The kernels choose their names before the types do. */
    FunctionList kernels = module_kernels(module);
    Name *names = NEW_ARRAY(context, Name, kernels.count);
    for (size_t index = 0; index < kernels.count; index++)
        names[index] = claim_prefixed(&writer, kernels.items[index]->name);

    LayoutList layouts = parameter_layouts(module);
    /* GCC's -Wall objects to a vector in a packed field, and Clang to the name of that warning. */
    if (module->types.has_packed_struct)
        WRITE(&writer, "#pragma GCC diagnostic push\n#if !defined(__clang__) && __GNUC__ >= 8\n"
                       "#pragma GCC diagnostic ignored \"-Wpacked-not-aligned\"\n#endif\n\n");
    for (size_t index = 0; index < layouts.count; index++)
        write_type(&writer, layouts.items[index]);
    if (module->types.has_packed_struct)
        WRITE(&writer, "#pragma GCC diagnostic pop\n\n");
    for (size_t index = 0; index < kernels.count; index++)
        write_launcher(&writer, kernels.items[index], names[index]);
    WRITE(&writer, "#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
}
