/* The metadata block, and its reader. docs/metadata.md specifies the bytes; passes/metadata/ writes them.
 *
 * The reader validates everything, so a launch can use the indices, sizes and strings without checking them.
 */
#ifndef KCC_RUNTIME_FORMAT_METADATA_H
#define KCC_RUNTIME_FORMAT_METADATA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define METADATA_MAGIC "\211KCCMETA"
/* In text, the block is base64 on comment lines that start with this. */
#define METADATA_MARKER " kcc-metadata: "
#define METADATA_BASE64 "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

/* The header is the magic, then three 32-bit words. The length covers the header; the checksum does not. */
enum {
    METADATA_FORMAT = 1,
    METADATA_FORMAT_AT = 8,
    METADATA_LENGTH_AT = 12,
    METADATA_CHECKSUM_AT = 16,
    METADATA_HEADER_BYTES = 20,
};

/* A record opens with twice its tag, plus RECORD_REQUIRED. Fields belong to the struct before them; arrays
 * and parameters to the kernel before them. */
typedef enum {
    RECORD_MODULE = 1,
    RECORD_STRUCT,
    RECORD_FIELD,
    RECORD_KERNEL,
    RECORD_ARRAY,
    RECORD_PARAMETER,
    RECORD_TAG_END
} RecordTag;
enum { RECORD_REQUIRED = 1 };

/* An absent index. An optional index is stored plus one, so this is stored as 0. */
#define METADATA_NONE UINT32_MAX

typedef enum { PARAMETER_BUFFER, PARAMETER_VALUE, PARAMETER_SHARED, PARAMETER_COUNT } ParameterKind;
enum { PARAMETER_IS_READ = 1, PARAMETER_IS_WRITTEN = 2, PARAMETER_IS_IMPLICIT = 4 };
enum { ARRAY_IS_DYNAMIC = 1, ARRAY_IS_ZEROED = 2 };
enum { KERNEL_USES_WARPS = 1 };
enum { STRUCT_IS_UNION = 1 };

typedef struct {
    const unsigned char *bytes;
    size_t size;
} ByteRange;

typedef struct {
    const char *name, *type;
    uint32_t offset, bytes;
    uint32_t layout; /* the index of its struct, or METADATA_NONE */
} FieldRecord;

typedef struct {
    const char *name;
    uint32_t flags, bytes, align;
    const FieldRecord *fields;
    uint32_t field_count;
} StructRecord;

/* A shared variable. A scalar is an array of one. */
typedef struct {
    const char *name, *type;
    uint32_t flags, element_bytes, align;
    uint32_t count, offset; /* only for a static array */
    uint32_t metal_binding;
    const char *formula_text;
    ByteRange formula; /* as runtime/format/size_formula.h encodes it; empty if there is none */
} ArrayRecord;

typedef struct {
    const char *name, *type;
    uint32_t kind, flags;
    uint32_t bytes, align; /* of a value, or of a buffer's element */
    uint32_t index;        /* where the emitted code takes it, or METADATA_NONE */
    /* For PARAMETER_SHARED and PARAMETER_COUNT, the index of the array in the kernel. */
    uint32_t array;
    uint32_t layout;
    uint32_t variable_bytes; /* The size of the variable that an implicit buffer stands for. */
    ByteRange initializer;   /* That variable's initial bytes. */
} ParameterRecord;

typedef struct {
    const char *name, *entry;
    uint32_t flags, block[3], maximum_threads, barriers;
    uint64_t static_bytes;
    const ArrayRecord *arrays;
    const ParameterRecord *parameters;
    uint32_t array_count, parameter_count;
} KernelRecord;

typedef struct {
    uint32_t format;
    const char *target;
    const char *build_options; /* separated by spaces */
    StructRecord *structs;
    KernelRecord *kernels;
    uint32_t struct_count, kernel_count;
} Metadata;

/* Each of these two gives one allocation, for free(), that does not point into the input. Or it returns NULL
 * and sets `problem` to a phrase such as "its metadata is truncated". */

/* Reads the block at the start of `bytes`. */
Metadata *metadata_read(const void *bytes, size_t size, const char **problem);
/* Reads the first valid block for `target`, or for any if that is NULL, that lies anywhere in `bytes`. */
Metadata *metadata_search(const void *bytes, size_t size, const char *target, const char **problem);

extern const char metadata_absent[], metadata_out_of_memory[];

#endif
