/* Reads and writes elements of every type, and finds the parts of matrices. */
#include "hosts/cuda/libraries/matrices.h"

#include <math.h>

typedef union {
    float value;
    uint32_t bits;
} Float;

cudaDataType working_type(cudaDataType type)
{
    return type == CUDA_R_8I ? CUDA_R_64F : element_size(type) == 2 ? CUDA_R_32F : type;
}

cudaDataType real_type(cudaDataType type)
{
    return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

static float from_half(uint16_t bits)
{
    const uint32_t size = bits & 0x7fffU;
    Float result = {.bits = (size << 13) + ((size >= 0x7c00 ? 255U - 31 : 127U - 15) << 23)};
    if (size < 0x400)
        result.value = (float)size * 0x1p-24F;
    result.bits |= (bits & 0x8000U) << 16;
    return result.value;
}

static float from_bfloat(uint16_t bits)
{
    return (Float){.bits = (uint32_t)bits << 16}.value;
}

/* Drops the low bits, rounding to nearest and ties to even. */
static uint32_t round_off(uint32_t bits, int count)
{
    return (bits + (1U << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

static uint16_t to_half(float value)
{
    const Float size = {fabsf(value)};
    if (isnan(value))
        return 0x7fff;
    return (signbit(value) ? 0x8000 : 0) |
           (size.value >= 0x1p16F   ? 0x7c00
            : size.value < 0x1p-14F ? (uint32_t)rintf(size.value * 0x1p24F)
                                    : round_off(size.bits - ((127U - 15) << 23), 13));
}

static uint16_t to_bfloat(float value)
{
    return isnan(value) ? 0x7fff : round_off((Float){value}.bits, 16);
}

Number load_number(cudaDataType type, const void *address)
{
    switch (type) {
    case CUDA_R_8I:
        return *(const int8_t *)address;
    case CUDA_R_32I:
        return *(const int32_t *)address;
    case CUDA_R_16F:
        return from_half(*(const uint16_t *)address);
    case CUDA_R_16BF:
        return from_bfloat(*(const uint16_t *)address);
    case CUDA_R_32F:
        return *(const float *)address;
    case CUDA_R_64F:
        return *(const double *)address;
    case CUDA_C_32F:
        return *(const float complex *)address;
    default:
        return *(const double complex *)address;
    }
}

void store_number(cudaDataType type, void *address, Number value)
{
    switch (type) {
    case CUDA_R_32I:
        *(int32_t *)address = (int32_t)creal(value);
        break;
    case CUDA_R_64I:
        *(int64_t *)address = (int64_t)creal(value);
        break;
    case CUDA_R_16F:
        *(uint16_t *)address = to_half((float)creal(value));
        break;
    case CUDA_R_16BF:
        *(uint16_t *)address = to_bfloat((float)creal(value));
        break;
    case CUDA_R_32F:
        *(float *)address = (float)creal(value);
        break;
    case CUDA_R_64F:
        *(double *)address = creal(value);
        break;
    case CUDA_C_32F:
        *(float complex *)address = (float complex)value;
        break;
    default:
        *(double complex *)address = value;
    }
}

Number get_element(const Matrix *matrix, int64_t row, int64_t column)
{
    if (matrix->operation == CUBLAS_OP_N)
        return load_number(matrix->type, address_of(matrix, row, column));
    const int64_t stored_row = column, stored_column = row;
    const Number value = load_number(matrix->type, address_of(matrix, stored_row, stored_column));
    return matrix->operation == CUBLAS_OP_C ? conj(value) : value;
}

void set_element(const Matrix *matrix, int64_t row, int64_t column, Number value)
{
    store_number(matrix->type, address_of(matrix, row, column), value);
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

Matrix block_of(const Matrix *matrix, int64_t row, int64_t column, int64_t rows, int64_t columns)
{
    const bool is_turned = matrix->operation != CUBLAS_OP_N;
    const int64_t top = is_turned ? column : row, left = is_turned ? row : column;
    Matrix block = *matrix;
    block.rows = least(is_turned ? columns : rows, matrix->rows - top);
    block.columns = least(is_turned ? rows : columns, matrix->columns - left);
    block.data = address_of(matrix, top, matrix->ld < 0 ? left + block.columns - 1 : left);
    return block;
}

Matrix column_of(const Matrix *matrix, int64_t row, int64_t column)
{
    return MATRIX(matrix->name, matrix->type, address_of(matrix, row, column), 1, .rows = 1,
                  .columns = matrix->rows - row);
}

Matrix batch_item(const Matrix *batch, int64_t index)
{
    Matrix item = *batch;
    item.is_list = false;
    item.data = batch->is_list
                    ? ((const void *const *)batch->data)[index]
                    : (const char *)batch->data + index * batch->stride * element_size(batch->type);
    return item;
}

Matrix widened(const Matrix *matrix, void *scratch)
{
    Matrix wide = *matrix;
    wide.type = working_type(matrix->type);
    if (wide.type == matrix->type)
        return wide;
    wide.data = scratch;
    wide.ld = wide.rows;
    const int64_t runs = matrix->ld == matrix->rows ? 1 : wide.columns,
                  length = wide.rows * wide.columns / runs;
    for (int64_t column = 0; column < runs; column++) {
        const void *from = address_of(matrix, 0, column);
        void *to = address_of(&wide, 0, column);
        if (matrix->type == CUDA_R_8I)
            for (int64_t row = 0; row < length; row++)
                ((double *)to)[row] = ((const int8_t *)from)[row];
        else if (matrix->type == CUDA_R_16F)
            for (int64_t row = 0; row < length; row++)
                ((float *)to)[row] = from_half(((const uint16_t *)from)[row]);
        else
            for (int64_t row = 0; row < length; row++)
                ((float *)to)[row] = from_bfloat(((const uint16_t *)from)[row]);
    }
    return wide;
}
