/* cuBLAS's operands. One description serves every element type, so each routine is written once. */
#ifndef KCC_HOSTS_CUDA_LIBRARIES_MATRICES_H
#define KCC_HOSTS_CUDA_LIBRARIES_MATRICES_H

#include <complex.h>
#include <cublas_api.h>
#include <stdbool.h>

/* It holds an element of any type exactly. */
typedef double complex Number;

/* The element type of each letter in a routine's name. */
#define TYPE_H CUDA_R_16F
#define TYPE_S CUDA_R_32F
#define TYPE_D CUDA_R_64F
#define TYPE_C CUDA_C_32F
#define TYPE_Z CUDA_C_64F

/* A matrix stored by columns, or a batch of them. A vector is one row, whose `ld` is its increment and may be
 * zero or negative. */
typedef struct {
    const char *name;
    cudaDataType type;
    const void *data;
    int64_t ld;
    cublasOperation_t operation;
    int64_t stride;        /* The elements from one matrix of a batch to the next. */
    bool is_list;          /* `data` is an array of pointers instead, one for each matrix of the batch. */
    int64_t rows, columns; /* As stored, before the operation. */
} Matrix;

#define MATRIX(label, element_type, pointer, ...) \
    ((Matrix){.name = (label), .type = (element_type), .data = (pointer), .ld = __VA_ARGS__})
#define VECTOR(label, element_type, pointer, increment) \
    MATRIX(label, element_type, pointer, increment, .rows = 1)

static inline int64_t element_size(cudaDataType type)
{
    return type == CUDA_R_8I                                                ? 1
           : type == CUDA_R_16F || type == CUDA_R_16BF                      ? 2
           : type == CUDA_R_64F || type == CUDA_C_32F || type == CUDA_R_64I ? 8
           : type == CUDA_C_64F                                             ? 16
                                                                            : 4;
}

static inline void *address_of(const Matrix *matrix, int64_t row, int64_t column)
{
    /* A vector with a negative increment starts at the far end of its memory. */
    const int64_t place = matrix->ld < 0 ? column + 1 - matrix->columns : column;
    return (char *)matrix->data + (row + place * matrix->ld) * element_size(matrix->type);
}

/* The type in which CBLAS computes with such elements. A double holds any sum of products of bytes exactly.
 */
cudaDataType working_type(cudaDataType type);
cudaDataType real_type(cudaDataType type);

Number load_number(cudaDataType type, const void *address);
void store_number(cudaDataType type, void *address, Number value);

/* Rows and columns here are counted after the operation. */
Number get_element(const Matrix *matrix, int64_t row, int64_t column);
void set_element(const Matrix *matrix, int64_t row, int64_t column, Number value);
/* It is cut short at the edges. */
Matrix block_of(const Matrix *matrix, int64_t row, int64_t column, int64_t rows, int64_t columns);
/* The stored column from `row` down, as a vector. */
Matrix column_of(const Matrix *matrix, int64_t row, int64_t column);
Matrix batch_item(const Matrix *batch, int64_t index);

/* The matrix itself if CBLAS has its type, and otherwise a copy in `scratch`, in the working type. */
Matrix widened(const Matrix *matrix, void *scratch);

#endif
