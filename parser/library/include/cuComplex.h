/* <cuComplex.h>. A quotient is scaled first, so that the squares cannot overflow. */
using cuFloatComplex = float2;
__device__ cuFloatComplex make_cuFloatComplex(float x, float y) { return make_float2(x, y); }
__device__ float cuCrealf(cuFloatComplex a) { return a.x; }
__device__ float cuCimagf(cuFloatComplex a) { return a.y; }
__device__ float cuCabsf(cuFloatComplex a) { return hypot(a.x, a.y); }
__device__ cuFloatComplex cuConjf(cuFloatComplex a) { return make_float2(a.x, -a.y); }
__device__ cuFloatComplex cuCaddf(cuFloatComplex a, cuFloatComplex b)
{
    return make_float2(a.x + b.x, a.y + b.y);
}
__device__ cuFloatComplex cuCsubf(cuFloatComplex a, cuFloatComplex b)
{
    return make_float2(a.x - b.x, a.y - b.y);
}

__device__ cuFloatComplex cuCmulf(cuFloatComplex a, cuFloatComplex b)
{
    float x = a.x * b.x - a.y * b.y, y = a.x * b.y + a.y * b.x;
    return make_float2(x, y);
}

__device__ cuFloatComplex cuCfmaf(cuFloatComplex a, cuFloatComplex b, cuFloatComplex c)
{
    return cuCaddf(cuCmulf(a, b), c);
}

__device__ cuFloatComplex cuCdivf(cuFloatComplex a, cuFloatComplex b)
{
    float scale = 1 / (fabs(b.x) + fabs(b.y)), x = b.x * scale, y = b.y * scale;
    float size = x * x + y * y;
    cuFloatComplex product = cuCmulf(make_float2(a.x * scale, a.y * scale), make_float2(x, -y));
    return make_float2(product.x / size, product.y / size);
}

using cuDoubleComplex = double2;
__device__ cuDoubleComplex make_cuDoubleComplex(double x, double y) { return make_double2(x, y); }
__device__ double cuCreal(cuDoubleComplex a) { return a.x; }
__device__ double cuCimag(cuDoubleComplex a) { return a.y; }
__device__ double cuCabs(cuDoubleComplex a) { return hypot(a.x, a.y); }
__device__ cuDoubleComplex cuConj(cuDoubleComplex a) { return make_double2(a.x, -a.y); }
__device__ cuDoubleComplex cuCadd(cuDoubleComplex a, cuDoubleComplex b)
{
    return make_double2(a.x + b.x, a.y + b.y);
}
__device__ cuDoubleComplex cuCsub(cuDoubleComplex a, cuDoubleComplex b)
{
    return make_double2(a.x - b.x, a.y - b.y);
}

__device__ cuDoubleComplex cuCmul(cuDoubleComplex a, cuDoubleComplex b)
{
    double x = a.x * b.x - a.y * b.y, y = a.x * b.y + a.y * b.x;
    return make_double2(x, y);
}

__device__ cuDoubleComplex cuCfma(cuDoubleComplex a, cuDoubleComplex b, cuDoubleComplex c)
{
    return cuCadd(cuCmul(a, b), c);
}

__device__ cuDoubleComplex cuCdiv(cuDoubleComplex a, cuDoubleComplex b)
{
    double scale = 1 / (fabs(b.x) + fabs(b.y)), x = b.x * scale, y = b.y * scale;
    double size = x * x + y * y;
    cuDoubleComplex product = cuCmul(make_double2(a.x * scale, a.y * scale), make_double2(x, -y));
    return make_double2(product.x / size, product.y / size);
}

using cuComplex = float2;
__device__ cuFloatComplex make_cuComplex(float x, float y) { return make_float2(x, y); }
