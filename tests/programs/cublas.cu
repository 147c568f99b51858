// cuBLAS against plain loops. The elements are small integers, so nearly every result is exact. Each buffer
// is as short as the call allows, and its gaps are never written, so the sanitizer sees any access that is
// declared wrongly.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <initializer_list>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) || (printf("line %d: %s\n", __LINE__, #condition), exit(2), false))
#define OK(call) CHECK((call) == CUBLAS_STATUS_SUCCESS)
#define EACH(index, count) for (int index = 0; index < (count); index++)

typedef __complex__ double Number;
static const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T, H = CUBLAS_OP_C;
static cublasHandle_t handle;

template <class E> Number number(E element)
{
    return (double)(float)element;
}
Number number(double element)
{
    return element;
}
Number number(cuComplex element)
{
    return Number{element.x, element.y};
}
Number number(cuDoubleComplex element)
{
    return Number{element.x, element.y};
}
template <class E> E element(Number value)
{
    return (E)(float)__real__ value;
}
template <> cuComplex element(Number value)
{
    return make_cuComplex(__real__ value, __imag__ value);
}
template <> cuDoubleComplex element(Number value)
{
    return make_cuDoubleComplex(__real__ value, __imag__ value);
}
static double size(Number value)
{
    return fabs(__real__ value) + fabs(__imag__ value);
}

// The sizes are those after the operation. A vector is one row, whose `gap` is its increment less one.
template <class E> struct Matrix {
    int rows, columns, ld;
    cublasOperation_t operation;
    E *host, *device;

    Matrix(int m, int n, int gap = 0, cublasOperation_t op = N, bool is_written = true)
        : rows(op == N ? m : n), columns(op == N ? n : m), ld(rows + gap), operation(op)
    {
        host = new E[rows * columns];
        EACH(index, rows * columns)
        host[index] = element<E>(Number{rand() % 7 - 3.0, rand() % 5 - 2.0});
        cudaMalloc(&device, (ld * (columns - 1) + rows) * sizeof(E));
        if (is_written)
            send();
    }
    ~Matrix()
    {
        cudaFree(device), delete[] host;
    }
    void send()
    {
        OK(cublasSetMatrix(rows, columns, sizeof(E), host, rows, device, ld));
    }

    Number operator()(int row, int column) const
    {
        const Number value = number(host[operation == N ? row + column * rows : column + row * rows]);
        return operation == H ? ~value : value;
    }

    template <class Expected> bool holds(Expected expected, double tolerance = 0) const
    {
        E *result = new E[rows * columns];
        OK(cublasGetMatrix(rows, columns, sizeof(E), device, ld, result, rows));
        int wrong = 0;
        EACH(column, columns)
        EACH(row, rows)
        wrong += !(size(number(result[row + column * rows]) - number(element<E>(expected(row, column)))) <=
                   tolerance);
        delete[] result;
        return wrong == 0;
    }
};
#define HOLDS(matrix, value, ...) \
    CHECK(matrix.holds([&](int i, int j) -> Number { return value; }, ##__VA_ARGS__))

template <class E> Number product(const Matrix<E> &a, const Matrix<E> &b, int k, int row, int column)
{
    Number sum = 0;
    EACH(step, k)
    sum += a(row, step) * b(step, column);
    return sum;
}

static void vectors()
{
    const int n = 20000;
    const float two = 2, zero = 0;
    Matrix<float> x(1, n, 1), y(1, n, 2), copy(1, n, 0, N, false);
    x.host[9000] = -9, x.host[17000] = 9, x.send();
    double dot = 0, sum = 0, squares = 0;
    EACH(j, n)
    dot += x.host[j] * y.host[n - 1 - j], sum += fabs(x.host[j]), squares += x.host[j] * x.host[j];
    float result;
    int index, first_zero = 0;
    while (x.host[first_zero] != 0)
        first_zero++;
    CHECK(!cublasSdot(handle, n, x.device, 2, y.device, -3, &result) && result == dot);
    CHECK(!cublasSasum(handle, n, x.device, 2, &result) && result == sum);
    CHECK(!cublasSnrm2_64(handle, n, x.device, 2, &result) && fabs(result - sqrt(squares)) < 1e-3);
    CHECK(!cublasIsamax(handle, n, x.device, 2, &index) && index == 9001);
    CHECK(!cublasIsamin(handle, n, x.device, 2, &index) && index == first_zero + 1);
    CHECK(!cublasIsamax(handle, 0, x.device, 2, &index) && index == 0);
    CHECK(!cublasSnrm2(handle, n, x.device, -2, &result) && result == 0);
    OK(cublasScopy(handle, n, x.device, -2, copy.device, 1));
    HOLDS(copy, x(0, n - 1 - j));
    OK(cublasSaxpy_v2(handle, n, &two, x.device, 2, y.device, 3));
    OK(cublasSscal(handle, n, &two, y.device, 3));
    OK(cublasSswap(handle, n, x.device, 2, y.device, 3));
    OK(cublasSrot(handle, n, x.device, 2, y.device, 3, &zero, &two));
    HOLDS(x, 2 * x(0, j));
    HOLDS(y, -4 * (2 * x(0, j) + y(0, j)));
    x.host[0] = NAN, x.send();
    OK(cublasSscal(handle, 1, &zero, x.device, 1));
    CHECK(!cublasGetVector(1, sizeof result, x.device, 1, &result, 1) && result != result);

    Matrix<cuComplex> u(1, 1), v(1, 1);
    cuComplex inner;
    CHECK(!cublasCdotc(handle, 1, u.device, 1, v.device, 1, &inner) && number(inner) == ~u(0, 0) * v(0, 0));
    OK(cublasCsscal(handle, 1, &two, u.device, 1));
    HOLDS(u, 2 * u(0, 0));

    // Scalars and results on the device, and 16-bit elements.
    Matrix<__half> a(1, 9), b(9, 1), out(1, 1, 0, N, false);
    Matrix<float> alpha(1, 1);
    OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    OK(cublasDotEx(handle, 9, a.device, CUDA_R_16F, 1, b.device, CUDA_R_16F, 1, out.device, CUDA_R_16F,
                   CUDA_R_32F));
    HOLDS(out, product(a, b, 9, 0, 0));
    OK(cublasAxpyEx(handle, 9, alpha.device, CUDA_R_32F, a.device, CUDA_R_16F, -1, b.device, CUDA_R_16F, 1,
                    CUDA_R_32F));
    HOLDS(b, b(i, 0) + alpha(0, 0) * a(0, 8 - i));
    OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
}

// Every half, rounded after a product that reaches subnormals, ties and infinities.
static void rounding()
{
    Matrix<unsigned short> x(1, 1 << 16);
    EACH(j, 1 << 16)
    x.host[j] = j;
    x.send();
    const float factor = 1.5;
    OK(cublasScalEx(handle, 1 << 16, &factor, CUDA_R_32F, x.device, CUDA_R_16F, 1, CUDA_R_32F));
    HOLDS(x, __half_as_ushort(__float2half(factor * __half2float(__ushort_as_half(j)))));
}

static void matrices()
{
    typedef cuDoubleComplex Z;
    const int m = 530, n = 7;
    const Z alpha = {2, 1}, beta = {-1, 3}, zero = {};
    for (cublasOperation_t op : {N, T, H}) {
        Matrix<Z> a(m, n, 2, op), x(n, 1), y(1, m, 1), fresh(m, 1, 0, N, false), b(m, n, 1),
            c(m, n, 3, N, false);
        OK(cublasZgemv(handle, op, a.rows, a.columns, &alpha, a.device, a.ld, x.device, 1, &beta, y.device,
                       -2));
        HOLDS(y, number(alpha) * product(a, x, n, m - 1 - j, 0) + number(beta) * y(0, j));
        OK(cublasZgemv(handle, op, a.rows, a.columns, &alpha, a.device, a.ld, x.device, 1, &zero,
                       fresh.device, 1));
        HOLDS(fresh, number(alpha) * product(a, x, n, i, 0));
        OK(cublasZgeam(handle, op, N, m, n, &alpha, a.device, a.ld, &zero, NULL, m, c.device, c.ld));
        HOLDS(c, number(alpha) * a(i, j));
        OK(cublasZgeam(handle, op, N, m, n, &alpha, a.device, a.ld, &beta, b.device, b.ld, b.device, b.ld));
        HOLDS(b, number(alpha) * a(i, j) + number(beta) * b(i, j));
    }
    Matrix<Z> a(n, m, 1), x(1, n), y(1, m, 1), c(n, m, 0, N, false);
    OK(cublasZdgmm(handle, CUBLAS_SIDE_RIGHT, n, m, a.device, a.ld, y.device, 2, c.device, c.ld));
    HOLDS(c, a(i, j) * y(0, j));
    OK(cublasZgeam(handle, N, N, n, m, &alpha, c.device, c.ld, &beta, a.device, a.ld, c.device, c.ld));
    HOLDS(c, (number(alpha) * y(0, j) + number(beta)) * a(i, j));
    OK(cublasZgerc(handle, n, m, &alpha, x.device, 1, y.device, 2, a.device, a.ld));
    HOLDS(a, a(i, j) + number(alpha) * x(0, i) * ~y(0, j));
}

template <class In, class Out, class Scale, class Compute>
void products(cudaDataType in, cudaDataType out, Compute compute)
{
    // Each size in turn is more than a tile.
    const int sizes[][3] = {{260, 4, 8}, {4, 260, 4}, {8, 4, 516}, {4, 8, 12}};
    EACH(turn, 4)
    {
        const int m = sizes[turn][0], n = sizes[turn][1], k = sizes[turn][2];
        const Scale alpha = element<Scale>(2), beta = element<Scale>(turn % 2 * 3);
        Matrix<In> a(m, k, 4, turn & 2 ? H : N), b(k, n, 8, turn % 3 ? T : N);
        Matrix<Out> c(m, n, 1, N, turn % 2);
        OK(cublasGemmEx(handle, a.operation, b.operation, m, n, k, &alpha, a.device, in, a.ld, b.device, in,
                        b.ld, &beta, c.device, out, c.ld, compute, CUBLAS_GEMM_DEFAULT));
        HOLDS(c, 2 * product(a, b, k, i, j) + number(beta) * c(i, j));
    }
}

static void batches()
{
    const float one = 1, zero = 0, two = 2;
    Matrix<float> a(3, 4 * 2), b(4, 5), c(3, 5 * 2, 0, N, false);
    const auto part = [&](int i, int j, int item) {
        Number sum = 0;
        EACH(step, 4)
        sum += a(i, 4 * item + step) * b(step, j % 5);
        return sum;
    };
    OK(cublasSgemmStridedBatched(handle, N, N, 3, 5, 4, &one, a.device, 3, 12, b.device, 4, 0, &zero,
                                 c.device, 3, 15, 2));
    HOLDS(c, part(i, j, j / 5));
    float *pointers[] = {a.device + 12, a.device, b.device, b.device, c.device, c.device + 15}, **list;
    cudaMalloc(&list, sizeof pointers);
    cudaMemcpy(list, pointers, sizeof pointers, cudaMemcpyHostToDevice);
    OK(cublasSgemmBatched(handle, N, N, 3, 5, 4, &one, list, 3, list + 2, 4, &zero, list + 4, 3, 2));
    OK(cublasSgemm(handle, N, N, 3, 10, 4, &zero, NULL, 3, NULL, 4, &two, c.device, 3));
    OK(cublasSgemm(handle, N, N, 3, 10, 0, &one, NULL, 3, NULL, 1, &two, c.device, 3));
    HOLDS(c, 4 * part(i, j, 1 - j / 5));
    cudaFree(list);
}

static void solvers()
{
    const int n = 6;
    Matrix<double> a(n, n, 1), x(n, 2), b(n, 2), inverse(n, n, 0, N, false);
    Matrix<int> pivots(n, 1, 0, N, false), infos(1, 1, 0, N, false);
    EACH(i, n)
    a.host[i + (i + 2) % n * n] = 20;
    const auto pose = [&](cublasOperation_t op) {
        a.operation = op;
        EACH(index, 2 * n)
        b.host[index] = __real__ product(a, x, n, index % n, index / n);
        a.operation = N, a.send(), b.send();
    };
    double *pointers[] = {a.device, b.device, inverse.device}, **list;
    cudaMalloc(&list, sizeof pointers);
    cudaMemcpy(list, pointers, sizeof pointers, cudaMemcpyHostToDevice);
    int info = 1;
    for (cublasOperation_t op : {T, N}) {
        pose(op);
        OK(cublasDgetrfBatched(handle, n, list, a.ld, pivots.device, infos.device, 1));
        CHECK(!cublasDgetrsBatched(handle, op, n, 2, list, a.ld, pivots.device, list + 1, n, &info, 1) &&
              info == 0);
        HOLDS(b, x(i, j), 1e-12);
        HOLDS(infos, 0);
    }
    OK(cublasDgetriBatched(handle, n, list, a.ld, pivots.device, list + 2, n, infos.device, 1));
    OK(cublasGetMatrix(n, n, sizeof(double), inverse.device, n, inverse.host, n));
    EACH(index, n * n)
    CHECK(size(product(a, inverse, n, index % n, index / n) - (index % n == index / n)) < 1e-12);
    pose(N);
    OK(cublasDgelsBatched(handle, N, n, n, 2, list, a.ld, list + 1, n, &info, NULL, 1));
    HOLDS(b, x(i, j), 1e-12);
    cudaMemset2D(a.device, a.ld * sizeof(double), 0, n * sizeof(double), n);
    OK(cublasDgetrfBatched(handle, n, list, a.ld, NULL, infos.device, 1));
    HOLDS(infos, 1);
    cudaFree(list);

    // Of this triangle only the element under the diagonal is written.
    Matrix<double> lower(2, 2, 0, N, false), wide(2, 300);
    const double five = 5, two = 2;
    OK(cublasSetVector(1, sizeof five, &five, 1, lower.device + 1, 1));
    OK(cublasDtrsm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, N, CUBLAS_DIAG_UNIT, 2, 300, &two,
                   lower.device, 2, wide.device, 2));
    HOLDS(wide, 2 * (wide(i, j) - 5 * i * wide(0, j)));
}

static Number gelu(Number value)
{
    const double x = __real__ value;
    return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
}

static void epilogues()
{
    const int m = 260, n = 3, k = 2;
    const float half = 0.5, one = 1;
    Matrix<float> a(m, k, 0, T), b(k, n), c(m, n, 2), bias(m, 1), d(m, n, 1, N, false),
        before(m, n, 4, N, false);
    cublasLtMatrixLayoutOpaque_t layouts[4];
    const Matrix<float> *const operands[] = {&a, &b, &c, &d};
    EACH(index, 4)
    OK(cublasLtMatrixLayoutInit(&layouts[index], CUDA_R_32F, operands[index]->rows, operands[index]->columns,
                                operands[index]->ld));
    cublasLtMatmulDesc_t operation;
    OK(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F_FAST_TF32, CUDA_R_32F));
#define SET(attribute, value) \
    cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_##attribute, &value, sizeof value)
    const int64_t ld = before.ld;
    OK(SET(TRANSA, T));
    OK(SET(BIAS_POINTER, bias.device));
    OK(SET(EPILOGUE_AUX_POINTER, before.device));
    OK(SET(EPILOGUE_AUX_LD, ld));
    CHECK(SET(EPILOGUE_AUX_LD, before.ld) == CUBLAS_STATUS_INVALID_VALUE);
    const auto multiply = [&](cublasLtEpilogue_t epilogue) {
        OK(SET(EPILOGUE, epilogue));
        return cublasLtMatmul((cublasLtHandle_t)handle, operation, &half, a.device, &layouts[0], b.device,
                              &layouts[1], &one, c.device, &layouts[2], d.device, &layouts[3], NULL, NULL, 0,
                              0);
    };
    const auto plain = [&](int i, int j) { return product(a, b, k, i, j) / 2 + c(i, j); };
    const auto biased = [&](int i, int j) { return plain(i, j) + bias(i, 0); };
    OK(multiply(CUBLASLT_EPILOGUE_DEFAULT));
    HOLDS(d, plain(i, j));
    OK(multiply(CUBLASLT_EPILOGUE_RELU_BIAS));
    HOLDS(d, fmax(__real__ biased(i, j), 0));
    OK(multiply(CUBLASLT_EPILOGUE_GELU_AUX_BIAS));
    HOLDS(before, biased(i, j));
    HOLDS(d, gelu(biased(i, j)), 1e-5);
    OK(multiply(CUBLASLT_EPILOGUE_DGELU));
    HOLDS(d, plain(i, j) * (gelu(biased(i, j) + 1e-6) - gelu(biased(i, j) - 1e-6)) / 2e-6, 1e-5);
    CHECK(multiply(CUBLASLT_EPILOGUE_BGRADB) == CUBLAS_STATUS_NOT_SUPPORTED);
    layouts[1] = layouts[2];
    CHECK(multiply(CUBLASLT_EPILOGUE_DEFAULT) == CUBLAS_STATUS_INVALID_VALUE);
    OK(cublasLtMatmulDescDestroy(operation));
}

static void statuses()
{
    const float one = 1;
    Matrix<float> a(4, 4);
    float *p = a.device;
    CHECK(cublasSgemm(NULL, N, N, 4, 4, 4, &one, p, 4, p, 4, &one, p, 4) == CUBLAS_STATUS_NOT_INITIALIZED);
    CHECK(cublasSgemm(handle, N, N, 4, 4, 4, &one, p, 4, p, 3, &one, p, 4) == CUBLAS_STATUS_INVALID_VALUE);
    CHECK(cublasSgemm(handle, N, N, -1, 4, 4, &one, p, 4, p, 4, &one, p, 4) == CUBLAS_STATUS_INVALID_VALUE);
    CHECK(cublasSgemv(handle, N, 4, 4, &one, p, 4, p, 0, &one, p, 1) == CUBLAS_STATUS_INVALID_VALUE);
    CHECK(cublasSgeam(handle, T, N, 4, 4, &one, p, 4, &one, p, 4, p, 4) == CUBLAS_STATUS_INVALID_VALUE);
    CHECK(cublasSetVector(4, 4, a.host, 0, p, 1) == CUBLAS_STATUS_INVALID_VALUE);
    CHECK(cublasSgemmEx(handle, N, N, 4, 4, 4, &one, p, CUDA_R_16F, 4, p, CUDA_R_32F, 4, &one, p, CUDA_R_32F,
                        4) == CUBLAS_STATUS_NOT_SUPPORTED);
    OK(cublasSgemm(handle, N, N, 0, 4, 4, &one, NULL, 1, NULL, 4, &one, NULL, 1));
    HOLDS(a, a(i, j));
    CHECK(!strcmp(cublasGetStatusName(CUBLAS_STATUS_NOT_SUPPORTED), "CUBLAS_STATUS_NOT_SUPPORTED"));
}

static void misuse(const char *how)
{
    const float one = 1;
    Matrix<float> a(4, 4), c(4, 4, 0, N, strcmp(how, "unwritten"));
    const float *b = strcmp(how, "host") ? a.device + !strcmp(how, "short") : a.host;
    puts(cublasGetStatusName(cublasSgemm(handle, N, N, 4, 4, 4, &one, a.device, 4, b, 4, &one, c.device, 4)));
}

int main(int count, char **arguments)
{
    OK(cublasCreate(&handle));
    if (count > 1) {
        misuse(arguments[1]);
    } else {
        vectors(), rounding(), matrices(), batches(), solvers(), epilogues(), statuses();
        products<float, float, float>(CUDA_R_32F, CUDA_R_32F, CUDA_R_32F);
        products<cuComplex, cuComplex, cuComplex>(CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F);
        products<__half, __half, __half>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
        products<__nv_bfloat16, __nv_bfloat16, float>(CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
        products<signed char, int, int>(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
        puts("passed");
    }
    OK(cublasDestroy(handle));
}
