/* The names of types that need no declaration. Vector names are read, not listed: a lane type and a count. */
#include "parser/library/catalog.h"

typedef struct {
    const char *name;
    TypeKind kind;
    unsigned dialects;
} TypeName;

/* Where one name starts another, the longer comes first. */
static const TypeName lane_names[] = {
    {"longlong", TYPE_LONG, IN_CUDA}, {"ulonglong", TYPE_ULONG, IN_CUDA}, {"char", TYPE_CHAR, IN_ALL},
    {"uchar", TYPE_UCHAR, IN_ALL},    {"short", TYPE_SHORT, IN_ALL},      {"ushort", TYPE_USHORT, IN_ALL},
    {"int", TYPE_INT, IN_ALL},        {"uint", TYPE_UINT, IN_ALL},        {"long", TYPE_LONG, IN_ALL},
    {"ulong", TYPE_ULONG, IN_ALL},    {"half", TYPE_HALF, IN_ALL},        {"__half", TYPE_HALF, IN_CUDA},
    {"float", TYPE_FLOAT, IN_ALL},    {"double", TYPE_DOUBLE, IN_ALL},
};

static const TypeName aliases[] = {
    {"size_t", TYPE_ULONG, IN_ALL},
    {"ptrdiff_t", TYPE_LONG, IN_ALL},
    {"intptr_t", TYPE_LONG, IN_ALL},
    {"uintptr_t", TYPE_ULONG, IN_ALL},
    {"int8_t", TYPE_CHAR, IN_K | IN_CUDA},
    {"uint8_t", TYPE_UCHAR, IN_K | IN_CUDA},
    {"int16_t", TYPE_SHORT, IN_K | IN_CUDA},
    {"uint16_t", TYPE_USHORT, IN_K | IN_CUDA},
    {"int32_t", TYPE_INT, IN_K | IN_CUDA},
    {"uint32_t", TYPE_UINT, IN_K | IN_CUDA},
    {"int64_t", TYPE_LONG, IN_K | IN_CUDA},
    {"uint64_t", TYPE_ULONG, IN_K | IN_CUDA},
    {"intmax_t", TYPE_LONG, IN_K | IN_CUDA},
    {"uintmax_t", TYPE_ULONG, IN_K | IN_CUDA},
    {"ssize_t", TYPE_LONG, IN_CUDA},
    {"clock_t", TYPE_LONG, IN_CUDA},
    {"u_char", TYPE_UCHAR, IN_CUDA},
    {"u_short", TYPE_USHORT, IN_CUDA},
    {"u_int", TYPE_UINT, IN_CUDA},
    {"u_long", TYPE_ULONG, IN_CUDA},
    {"int_least8_t", TYPE_CHAR, IN_CUDA},
    {"uint_least8_t", TYPE_UCHAR, IN_CUDA},
    {"int_least16_t", TYPE_SHORT, IN_CUDA},
    {"uint_least16_t", TYPE_USHORT, IN_CUDA},
    {"int_least32_t", TYPE_INT, IN_CUDA},
    {"uint_least32_t", TYPE_UINT, IN_CUDA},
    {"int_least64_t", TYPE_LONG, IN_CUDA},
    {"uint_least64_t", TYPE_ULONG, IN_CUDA},
    {"int_fast8_t", TYPE_CHAR, IN_CUDA},
    {"uint_fast8_t", TYPE_UCHAR, IN_CUDA},
    {"int_fast16_t", TYPE_LONG, IN_CUDA},
    {"uint_fast16_t", TYPE_ULONG, IN_CUDA},
    {"int_fast32_t", TYPE_LONG, IN_CUDA},
    {"uint_fast32_t", TYPE_ULONG, IN_CUDA},
    {"int_fast64_t", TYPE_LONG, IN_CUDA},
    {"uint_fast64_t", TYPE_ULONG, IN_CUDA},
    {"event_t", TYPE_UINT, IN_OPENCL},
    {"cl_mem_fence_flags", TYPE_UINT, IN_OPENCL},
    {"memory_order", TYPE_INT, IN_OPENCL},
    {"memory_scope", TYPE_INT, IN_OPENCL},
    {"atomic_int", TYPE_INT, IN_OPENCL},
    {"atomic_uint", TYPE_UINT, IN_OPENCL},
    {"atomic_long", TYPE_LONG, IN_OPENCL},
    {"atomic_ulong", TYPE_ULONG, IN_OPENCL},
    {"atomic_float", TYPE_FLOAT, IN_OPENCL},
    {"atomic_flag", TYPE_INT, IN_OPENCL},
    {"atomic_size_t", TYPE_ULONG, IN_OPENCL},
    {"atomic_ptrdiff_t", TYPE_LONG, IN_OPENCL},
    {"atomic_intptr_t", TYPE_LONG, IN_OPENCL},
    {"atomic_uintptr_t", TYPE_ULONG, IN_OPENCL},
};

static bool is_known(const Library *library, const TypeName *row)
{
    return row->dialects & 1U << library->dialect;
}

static const Type *read_lane_type(const Library *library, const char **text)
{
    for (const TypeName *row = lane_names; row < lane_names + COUNT_OF(lane_names); row++)
        if (is_known(library, row) && skip_prefix(text, row->name))
            return row->kind == TYPE_DOUBLE ? library->double_type : type_scalar(row->kind);
    return NULL;
}

unsigned read_lanes(const char **text)
{
    if (skip_prefix(text, "16"))
        return 16;
    return **text != '\0' && strchr("2348", **text) ? (unsigned)(*(*text)++ - '0') : 1;
}

const Type *type_with_lanes(Library *library, const Type *lane, unsigned lanes)
{
    return lanes > 1 ? type_vector(&library->module->types, lane, lanes) : lane;
}

const Type *read_numeric_type(Library *library, const char **text)
{
    const Type *lane = read_lane_type(library, text);
    return lane ? type_with_lanes(library, lane, read_lanes(text)) : NULL;
}

/* CUDA's vectors are structs. Those laid out like the IR's vectors become such; the rest stay structs. */
static const Type *cuda_vector(Library *library, Name name, const Type *lane, unsigned lanes)
{
    enum { WIDEST_ALIGNMENT = 16 };
    static const char *const field_names[] = {"x", "y", "z", "w"};
    bool is_even = lanes % 2 == 0;
    if (is_even && lane->size * lanes <= WIDEST_ALIGNMENT)
        return type_with_lanes(library, lane, lanes);
    TypeTable *table = &library->module->types;
    Type *record = type_open_struct(table, name, false, NO_SPAN);
    for (unsigned index = 0; index < lanes; index++)
        type_add_field(table, record, name_intern(table->context, field_names[index]), lane, 0, NO_SPAN);
    type_close_struct(record, is_even ? WIDEST_ALIGNMENT : 0);
    return record;
}

static const Type *find_type(Library *library, Name name)
{
    for (const TypeName *row = aliases; row < aliases + COUNT_OF(aliases); row++)
        if (is_known(library, row) && strcmp(name, row->name) == 0)
            return type_scalar(row->kind);
    if (library->dialect == DIALECT_OPENCL && strcmp(name, "atomic_double") == 0)
        return library->double_type;
    const char *rest = name;
    if (library->dialect != DIALECT_CUDA) {
        const Type *type = read_numeric_type(library, &rest);
        return *rest == '\0' ? type : NULL;
    }
    const Type *lane = read_lane_type(library, &rest);
    if (!lane || rest[0] == '\0')
        return strstr(name, "longlong") ? NULL : lane;
    bool has_width = rest[1] == '\0' && strchr(lane->kind == TYPE_HALF ? "2" : "1234", rest[0]);
    return has_width ? cuda_vector(library, name, lane, (unsigned)(rest[0] - '0')) : NULL;
}

const Type *library_type(Library *library, Name name)
{
    const Type *type = map_get(&library->types, name);
    if (!type && (type = find_type(library, name)))
        map_put(library->module->context, &library->types, name, type);
    return type;
}

LibrarySpelling library_spelling(Name name)
{
    if (matches_any("int8_t int_least8_t int_fast8_t char[1-4] make_char[1-4]", name))
        return SPELLING_SIGNED_CHAR;
    if (matches_any("*longlong[1-4] *_as_longlong ll* ull* *2ll_r? *2ull_r? __brevll __*mul64hi clock64",
                    name))
        return SPELLING_LONG_LONG;
    if (matches_any("min max abs atomic* __shfl* __ld*", name))
        return SPELLING_OF_ARGUMENTS;
    return SPELLING_PLAIN;
}

void suggest_types(const Library *library, Suggestion *suggestion)
{
    for (const TypeName *row = aliases; row < aliases + COUNT_OF(aliases); row++)
        if (is_known(library, row))
            suggestion_offer(suggestion, row->name);
    for (const TypeName *row = lane_names; row < lane_names + COUNT_OF(lane_names); row++) {
        if (!is_known(library, row))
            continue;
        suggestion_offer(suggestion, row->name);
        for (unsigned lanes = 2; lanes <= 4; lanes++)
            suggestion_offer(suggestion, context_format(library->module->context, "%s%u", row->name, lanes));
    }
}
