/* cuBLASLt: descriptors that gather the arguments of a product, for which there is one algorithm. */
#include <stdlib.h>
#include <string.h>

#include "hosts/cuda/libraries/products.h"

/* These lie in the opaque structures. Each field has the size that its attribute is documented to have. */
typedef struct __attribute__((may_alias)) {
    int32_t type, order, batches;
    int64_t rows, columns, ld, stride;
} Layout;

typedef struct __attribute__((may_alias)) {
    int32_t compute, scale_type, pointer_mode, transa, transb, epilogue;
    int32_t bias_type; /* It is negative for the type of the result. */
    const void *bias, *auxiliary;
    int64_t bias_stride, auxiliary_ld, auxiliary_stride;
} Operation;

typedef struct __attribute__((may_alias)) {
    uint64_t workspace_size;
    uint32_t alignments[4];
} Preference;

_Static_assert(sizeof(Layout) <= sizeof(cublasLtMatrixLayoutOpaque_t) &&
                   sizeof(Operation) <= sizeof(cublasLtMatmulDescOpaque_t),
               "the descriptors must fit");

typedef struct {
    size_t offset, size;
} Field;

#define FIELD(Type, name) {offsetof(Type, name), sizeof(((Type *)NULL)->name)}

static const Field layout_fields[] = {
    [CUBLASLT_MATRIX_LAYOUT_TYPE] = FIELD(Layout, type),
    [CUBLASLT_MATRIX_LAYOUT_ORDER] = FIELD(Layout, order),
    [CUBLASLT_MATRIX_LAYOUT_ROWS] = FIELD(Layout, rows),
    [CUBLASLT_MATRIX_LAYOUT_COLS] = FIELD(Layout, columns),
    [CUBLASLT_MATRIX_LAYOUT_LD] = FIELD(Layout, ld),
    [CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT] = FIELD(Layout, batches),
    [CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET] = FIELD(Layout, stride),
};

static const Field operation_fields[] = {
    [CUBLASLT_MATMUL_DESC_COMPUTE_TYPE] = FIELD(Operation, compute),
    [CUBLASLT_MATMUL_DESC_SCALE_TYPE] = FIELD(Operation, scale_type),
    [CUBLASLT_MATMUL_DESC_POINTER_MODE] = FIELD(Operation, pointer_mode),
    [CUBLASLT_MATMUL_DESC_TRANSA] = FIELD(Operation, transa),
    [CUBLASLT_MATMUL_DESC_TRANSB] = FIELD(Operation, transb),
    [CUBLASLT_MATMUL_DESC_EPILOGUE] = FIELD(Operation, epilogue),
    [CUBLASLT_MATMUL_DESC_BIAS_POINTER] = FIELD(Operation, bias),
    [CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE] = FIELD(Operation, bias_stride),
    [CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE] = FIELD(Operation, bias_type),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER] = FIELD(Operation, auxiliary),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD] = FIELD(Operation, auxiliary_ld),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE] = FIELD(Operation, auxiliary_stride),
};

static const Field preference_fields[] = {
    [CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES] = FIELD(Preference, workspace_size),
    [CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES] = FIELD(Preference, alignments[0]),
    [CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES] = FIELD(Preference, alignments[1]),
    [CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES] = FIELD(Preference, alignments[2]),
    [CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES] = FIELD(Preference, alignments[3]),
};

/* ---- Descriptors ---- */

static cublasStatus_t set_field(const char *name, void *descriptor, Field field, const void *value,
                                size_t size)
{
    Call call = {.name = name};
    call_supports(&call, field.size, "this attribute");
    call_requires(&call, size == field.size, "the size of the attribute");
    if (!descriptor || !value)
        call_requires(&call, false, "a null pointer");
    else if (call_is_well(&call))
        memcpy((char *)descriptor + field.offset, value, size);
    return call.status;
}

#define DESCRIPTOR(Name, Attribute, fields)                                                                \
    cublasStatus_t cublasLt##Name##SetAttribute(cublasLt##Name##_t descriptor, Attribute attribute,        \
                                                const void *value, size_t size)                            \
    {                                                                                                      \
        const bool is_listed = (size_t)attribute < sizeof(fields) / sizeof(Field);                         \
        return set_field(__func__, descriptor, is_listed ? (fields)[attribute] : (Field){0}, value, size); \
    }                                                                                                      \
    cublasStatus_t cublasLt##Name##Destroy(cublasLt##Name##_t descriptor)                                  \
    {                                                                                                      \
        free(descriptor);                                                                                  \
        return CUBLAS_STATUS_SUCCESS;                                                                      \
    }

DESCRIPTOR(MatrixLayout, cublasLtMatrixLayoutAttribute_t, layout_fields)
DESCRIPTOR(MatmulDesc, cublasLtMatmulDescAttributes_t, operation_fields)
DESCRIPTOR(MatmulPreference, cublasLtMatmulPreferenceAttributes_t, preference_fields)

#define CREATE(descriptor, initialization)                                            \
    (!(descriptor)                                      ? CUBLAS_STATUS_INVALID_VALUE \
     : !(*(descriptor) = malloc(sizeof **(descriptor))) ? CUBLAS_STATUS_ALLOC_FAILED  \
                                                        : (initialization))

cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayout_t layout, cudaDataType type, uint64_t rows,
                                        uint64_t columns, int64_t ld)
{
    if (!layout)
        return CUBLAS_STATUS_INVALID_VALUE;
    *(Layout *)layout =
        (Layout){.type = type, .batches = 1, .rows = (int64_t)rows, .columns = (int64_t)columns, .ld = ld};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t ld)
{
    return CREATE(layout, cublasLtMatrixLayoutInit(*layout, type, rows, columns, ld));
}

cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDesc_t operation, cublasComputeType_t compute,
                                      cudaDataType scale_type)
{
    if (!operation)
        return CUBLAS_STATUS_INVALID_VALUE;
    *(Operation *)operation = (Operation){
        .compute = compute, .scale_type = scale_type, .epilogue = CUBLASLT_EPILOGUE_DEFAULT, .bias_type = -1};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *operation, cublasComputeType_t compute,
                                        cudaDataType scale_type)
{
    return CREATE(operation, cublasLtMatmulDescInit(*operation, compute, scale_type));
}

cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreference_t preference)
{
    if (!preference)
        return CUBLAS_STATUS_INVALID_VALUE;
    *(Preference *)preference = (Preference){0};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *preference)
{
    return CREATE(preference, cublasLtMatmulPreferenceInit(*preference));
}

/* ---- Handles, which programs may cast from cuBLAS's ---- */

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle)
{
    if (!handle)
        return CUBLAS_STATUS_INVALID_VALUE;
    cublasHandle_t created = NULL;
    const cublasStatus_t status = cublasCreate(&created);
    *handle = (cublasLtHandle_t)created;
    return status;
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle)
{
    return cublasDestroy((cublasHandle_t)handle);
}

size_t cublasLtGetVersion(void)
{
    return CUBLAS_VERSION;
}

/* ---- Products ---- */

/* The layouts are those of A, B, C and D. The operands' pointers are left for the caller to fill in. */
static bool describe(Call *call, cublasLtMatmulDesc_t descriptor, const cublasLtMatrixLayout_t layouts[4],
                     Product *product)
{
    if (!descriptor || !layouts[0] || !layouts[1] || !layouts[2] || !layouts[3])
        return call_requires(call, false, "a null descriptor");
    const Operation *operation = (const Operation *)descriptor;
    const Layout *a = (const Layout *)layouts[0], *d = (const Layout *)layouts[3];
    *product = (Product){
        .m = d->rows,
        .n = d->columns,
        .k = operation->transa == CUBLAS_OP_N ? a->columns : a->rows,
        .batches = d->batches,
        .a = {.name = "A", .operation = operation->transa},
        .b = {.name = "B", .operation = operation->transb},
        .c.name = "C",
        .d.name = "D",
        .compute = operation->compute,
        .epilogue = operation->epilogue,
        .bias = MATRIX("bias", operation->bias_type < 0 ? d->type : operation->bias_type, operation->bias, 0,
                       .stride = operation->bias_stride),
        .auxiliary = MATRIX("auxiliary", d->type, operation->auxiliary, operation->auxiliary_ld,
                            .stride = operation->auxiliary_stride),
    };
    Matrix *const matrices[] = {&product->a, &product->b, &product->c, &product->d};
    for (size_t index = 0; index < 4; index++) {
        const Layout *layout = (const Layout *)layouts[index];
        call_supports(call, layout->order == CUBLASLT_ORDER_COL, "an order other than CUBLASLT_ORDER_COL");
        call_supports(call, layout->batches == d->batches, "a batch count that differs among the matrices");
        matrices[index]->type = layout->type;
        matrices[index]->ld = layout->ld;
        matrices[index]->stride = layout->stride;
    }
    product_check(call, product);
    for (size_t index = 0; index < 4; index++) {
        const Layout *layout = (const Layout *)layouts[index];
        call_requires(call,
                      layout->rows == matrices[index]->rows && layout->columns == matrices[index]->columns,
                      "a matrix whose size does not match the others'");
    }
    call->context.pointer_mode = operation->pointer_mode;
    call_supports(call, (unsigned)operation->pointer_mode <= CUBLASLT_POINTER_MODE_DEVICE,
                  "this pointer mode");
    return call_supports(call, operation->scale_type == (int32_t)product->scale_type, "this scale type");
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[], int *found)
{
    Call call = CALL((cublasHandle_t)handle);
    if (!preference || !results || !found || wanted <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    *found = describe(&call, operation, (cublasLtMatrixLayout_t[]){a, b, c, d}, &(Product){0});
    results[0] = (cublasLtMatmulHeuristicResult_t){.state = call.status, .wavesCount = 1};
    return call.status;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, const void *alpha,
                              const void *a, cublasLtMatrixLayout_t a_layout, const void *b,
                              cublasLtMatrixLayout_t b_layout, const void *beta, const void *c,
                              cublasLtMatrixLayout_t c_layout, void *d, cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t *algorithm, void *workspace, size_t workspace_size,
                              cudaStream_t stream)
{
    (void)algorithm;
    Call call = CALL((cublasHandle_t)handle);
    call.context.stream = stream;
    call_requires(&call, workspace || !workspace_size, "a null workspace that has a size");
    Product product = {0};
    if (!describe(&call, operation, (cublasLtMatrixLayout_t[]){a_layout, b_layout, c_layout, d_layout},
                  &product))
        return call.status;
    product.a.data = a;
    product.b.data = b;
    product.c.data = c;
    product.d.data = d;
    return product_run(call, product, alpha, beta);
}
