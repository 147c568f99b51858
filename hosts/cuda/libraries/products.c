/* Matrix products, a tile of the result at a time.
 *
 * A plain product of a type that CBLAS has goes straight to it. Any other is summed into a scratch tile, from
 * widened blocks of the operands, and then finished element by element.
 */
#include "hosts/cuda/libraries/products.h"

#include <math.h>
#include <stdlib.h>

#include "hosts/cuda/libraries/blas.h"

/* ---- Checks ---- */

static const struct {
    cublasComputeType_t compute;
    cudaDataType scale, operands, result;
} combinations[] = {
    {CUBLAS_COMPUTE_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},
    {CUBLAS_COMPUTE_32I, CUDA_R_32I, CUDA_R_8I, CUDA_R_32I},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_8I, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_16F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
    {CUBLAS_COMPUTE_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {CUBLAS_COMPUTE_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
};

/* The variants only allow or forbid less precision. A data type is the older way to name a compute type. */
static cublasComputeType_t plain_compute_type(int compute)
{
    switch (compute) {
    case CUDA_R_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
        return CUBLAS_COMPUTE_16F;
    case CUDA_R_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
        return CUBLAS_COMPUTE_32I;
    case CUDA_R_32F:
    case CUDA_C_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
        return CUBLAS_COMPUTE_32F;
    case CUDA_R_64F:
    case CUDA_C_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
        return CUBLAS_COMPUTE_64F;
    default:
        return compute;
    }
}

/* The parts of an epilogue are bits of its value. */
enum { HAS_RELU = 2, HAS_BIAS = 4, HAS_GELU = 32, HAS_GELU_GRADIENT = 64, HAS_AUXILIARY = 128 };

static bool has_epilogue(const Product *product)
{
    return product->epilogue != CUBLASLT_EPILOGUE_DEFAULT;
}

static bool check_epilogue(Call *call, const Product *product)
{
    const unsigned activation = product->epilogue & ~(unsigned)HAS_BIAS;
    const bool is_known = product->epilogue == CUBLASLT_EPILOGUE_BIAS ||
                          product->epilogue == CUBLASLT_EPILOGUE_DGELU ||
                          activation == CUBLASLT_EPILOGUE_RELU || activation == CUBLASLT_EPILOGUE_GELU ||
                          activation == CUBLASLT_EPILOGUE_GELU_AUX;
    const cudaDataType type = product->d.type, bias_type = product->bias.type;
    call_supports(call, is_known && type == real_type(type) && type != CUDA_R_32I, "this epilogue");
    return call_supports(call, bias_type == type || bias_type == working_type(type), "this type of bias");
}

bool product_check(Call *call, Product *product)
{
    call_shapes(call, &product->a, product->m, product->k);
    call_shapes(call, &product->b, product->k, product->n);
    call_shapes(call, &product->c, product->m, product->n);
    call_shapes(call, &product->d, product->m, product->n);
    call_requires(call, product->batches >= 0, "a negative number of batches");
    bool is_listed = false;
    for (size_t index = 0; index < sizeof combinations / sizeof *combinations; index++)
        if (combinations[index].compute == plain_compute_type(product->compute) &&
            combinations[index].operands == product->a.type &&
            combinations[index].result == product->d.type) {
            product->scale_type = combinations[index].scale;
            is_listed = product->b.type == product->a.type && product->c.type == product->d.type;
        }
    call_supports(call, is_listed, "this combination of types");
    call_supports(call,
                  product->scale_type != CUDA_R_32I || (product->a.ld % 4 == 0 && product->b.ld % 4 == 0),
                  "a leading dimension of 8-bit integers that is not a multiple of 4");
    return has_epilogue(product) ? check_epilogue(call, product) : call_is_well(call);
}

/* ---- Tiles ---- */

enum { DEPTH = 512 };

typedef struct {
    Product product;
    Number alpha, beta;
    int64_t side, tiles_down, tiles_across;
} ProductJob;

typedef struct {
    Matrix a, b, c, d, bias, auxiliary;
} Tile;

/* GELU, or its slope, in the approximation by tanh that cuBLASLt uses. */
static double gelu(double x, bool wants_slope)
{
    const double scale = sqrt(2 / M_PI), cubic = 0.044715;
    const double gate = 1 / (1 + exp(-2 * scale * (x + cubic * x * x * x)));
    return wants_slope ? gate + 2 * x * gate * (1 - gate) * scale * (1 + 3 * cubic * x * x) : x * gate;
}

static double apply_epilogue(unsigned epilogue, const Tile *tile, int64_t row, int64_t column, double value)
{
    if (epilogue & HAS_GELU_GRADIENT)
        return value * gelu(creal(get_element(&tile->auxiliary, row, column)), true);
    if (epilogue & HAS_BIAS)
        value += creal(get_element(&tile->bias, row, 0));
    if (epilogue & HAS_AUXILIARY)
        set_element(&tile->auxiliary, row, column, value);
    return epilogue & HAS_GELU ? gelu(value, false) : epilogue & HAS_RELU && value < 0 ? 0 : value;
}

static uint32_t wrapped(Number integer)
{
    return (uint32_t)(int64_t)creal(integer);
}

static void finish_tile(const ProductJob *job, const Tile *tile, const Matrix *sums)
{
    for (int64_t column = 0; column < sums->columns; column++)
        for (int64_t row = 0; row < sums->rows; row++) {
            const Number sum = get_element(sums, row, column),
                         old = job->beta != 0 ? get_element(&tile->c, row, column) : 0;
            Number value = job->alpha * sum + job->beta * old;
            if (tile->d.type == CUDA_R_32I)
                value = (int32_t)(wrapped(job->alpha) * wrapped(sum) + wrapped(job->beta) * wrapped(old));
            else if (has_epilogue(&job->product))
                value = apply_epilogue(job->product.epilogue, tile, row, column, creal(value));
            set_element(&tile->d, row, column, value);
        }
}

static bool run_through_scratch(const ProductJob *job, const Tile *tile)
{
    const cudaDataType type = working_type(tile->a.type);
    const int64_t rows = tile->d.rows, columns = tile->d.columns, size = element_size(type),
                  k = job->product.k;
    const int64_t depth = k < DEPTH ? k : DEPTH;
    char *scratch = calloc(rows * columns + (rows + columns) * depth, size);
    if (!scratch)
        return false;
    const Matrix sums = MATRIX("sums", type, scratch, rows, .rows = rows, .columns = columns);
    char *a_scratch = scratch + rows * columns * size, *b_scratch = a_scratch + rows * depth * size;
    for (int64_t done = 0; done < k; done += depth) {
        const Matrix a = block_of(&tile->a, 0, done, rows, depth), wide_a = widened(&a, a_scratch);
        const Matrix b = block_of(&tile->b, done, 0, depth, columns), wide_b = widened(&b, b_scratch);
        blas_gemm(1, &wide_a, &wide_b, 1, &sums);
    }
    finish_tile(job, tile, &sums);
    free(scratch);
    return true;
}

/* An operand that is not used has no size, and may have no memory. */
static Matrix part_of(const Matrix *batch, int64_t item, int64_t row, int64_t column, int64_t rows,
                      int64_t columns)
{
    if (!batch->rows || !batch->columns)
        return *batch;
    const Matrix matrix = batch_item(batch, item);
    return block_of(&matrix, row, column, rows, columns);
}

static bool run_tile(const void *data, int64_t index)
{
    const ProductJob *job = data;
    const Product *product = &job->product;
    const int64_t side = job->side, item = index / job->tiles_down / job->tiles_across;
    const int64_t row = index % job->tiles_down * side,
                  column = index / job->tiles_down % job->tiles_across * side;
    const Tile tile = {
        part_of(&product->a, item, row, 0, side, product->k),
        part_of(&product->b, item, 0, column, product->k, side),
        part_of(&product->c, item, row, column, side, side),
        part_of(&product->d, item, row, column, side, side),
        part_of(&product->bias, item, row, 0, side, 1),
        part_of(&product->auxiliary, item, row, column, side, side),
    };
    const bool is_in_place = job->beta == 0 || (tile.c.data == tile.d.data && tile.c.ld == tile.d.ld);
    if (!is_in_place || product->k == 0 || has_epilogue(product) || working_type(tile.a.type) != tile.a.type)
        return run_through_scratch(job, &tile);
    blas_gemm(job->alpha, &tile.a, &tile.b, job->beta, &tile.d);
    return true;
}

cublasStatus_t product_run(Call call, Product product, const void *alpha, const void *beta)
{
    product_check(&call, &product);
    if (product.epilogue & HAS_BIAS &&
        call_requires(&call, product.bias.data, "a null pointer to the bias")) {
        product.bias.ld = product.d.ld;
        call_shapes(&call, &product.bias, product.m, 1);
    }
    if (product.epilogue & HAS_AUXILIARY &&
        call_requires(&call, product.auxiliary.data, "a null auxiliary pointer"))
        call_shapes(&call, &product.auxiliary, product.m, product.n);
    if (!product.m || !product.n || !product.batches ||
        !call_begin_scaled(&call, product.scale_type, 2, alpha, beta))
        return call_finish(&call);

    if (call.alpha == 0)
        product.k = product.a.rows = product.b.rows = 0;
    if (call.beta == 0)
        product.c.rows = 0;
    call_touches(&call, &product.a, product.batches, READS);
    call_touches(&call, &product.b, product.batches, READS);
    call_touches(&call, &product.c, product.batches, READS);
    call_touches(&call, &product.bias, product.batches, READS);
    call_touches(&call, &product.auxiliary, product.batches,
                 product.epilogue & HAS_GELU_GRADIENT ? READS : WRITES);
    if (!call_touches(&call, &product.d, product.batches, WRITES))
        return call_finish(&call);

    /* Larger tiles waste less on packing their operands, if there are enough of them to share. */
    const double elements = (double)product.m * (double)product.n * (double)product.batches;
    const int64_t side = elements >= 16 * 512 * 512 ? 512 : 256;
    const ProductJob job = {
        product, call.alpha, call.beta, side, pieces_of(product.m, side), pieces_of(product.n, side)};
    call_runs(&call, run_tile, &job, job.tiles_down * job.tiles_across * product.batches,
              elements * (1 + (double)product.k / 16));
    return call_finish(&call);
}
