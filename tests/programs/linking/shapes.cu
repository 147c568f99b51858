#include "shapes.cuh"

#define SCALE 3
static __device__ int scale() { return SCALE; }
static __device__ int calls = 100;
__device__ int own_scale() { return scale() + ++calls; }

namespace shapes {
__device__ Point::Point(float x, float y) : x(x), y(y) {}
__device__ float Point::norm() const { return sqrtf(x * x + y * y); }
__device__ Point &Point::operator+=(const Point &other) { return *this = Point(x + other.x, y + other.y); }
__device__ Point::operator int() const { return (int)(x + y); }
__device__ int Point::dimensions() { return 2; }
__device__ Point operator*(Point point, float factor) { return Point(point.x * factor, point.y * factor); }
__device__ int code(Turn turn) { return (int)turn; }
__device__ int code(float4 lanes) { return (int)lanes.w; }
__device__ int code(dim3 sizes) { return sizes.y; }
__device__ Counted::Counted(const Counted &other) : copies(other.copies) { ++*copies; }
__device__ Counted pass_on(Counted counted) { return counted; }
} // namespace shapes

template <class T> __device__ T Box<T>::twice() const { return value + value; }
template struct Box<int>;
template <class T, int N> __device__ T power(T base)
{
    T result = 1;
    for (int step = 0; step < N; step++)
        result *= base;
    return result;
}
template __device__ int power<int, 3>(int);
template <> __device__ int width<double>() { return 8; }

extern "C" __device__ int from_c(int value) { return value + weights[1]; }
__device__ int total(Span span) { return span.count ? span.items[0] + total(tail(span)) : 0; }
__device__ int is_even(int value) { return value == 0 || is_odd(value - 1); }
__device__ int apply(int (*function)(int), int value) { return function(value); }

__device__ int block_total(int value)
{
    __shared__ int sum;
    extern __shared__ int staged[];
    if (threadIdx.x == 0)
        sum = 0;
    __syncthreads();
    atomicAdd(&sum, value + staged[31 - threadIdx.x]);
    __syncthreads();
    return sum;
}
