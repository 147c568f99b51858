// What main.cu uses, and shapes.cu and tables.cu define.
#pragma once

struct Span {
    const int *items;
    int count;
};

namespace shapes {
struct Point {
    float x, y;
    __device__ Point(float x, float y);
    __device__ float norm() const;
    __device__ Point &operator+=(const Point &other);
    __device__ operator int() const;
    static __device__ int dimensions();
};
__device__ Point operator*(Point point, float factor);

enum class Turn { left = 1, right };
__device__ int code(Turn turn);
__device__ int code(float4 lanes);
__device__ int code(dim3 sizes);

struct Counted {
    int *copies;
    __device__ Counted(int *copies) : copies(copies) {}
    __device__ Counted(const Counted &other);
};
__device__ Counted pass_on(Counted counted);
} // namespace shapes

template <class T> struct Box {
    T value;
    __device__ T twice() const;
};
template <class T, int N> __device__ T power(T base);
template <class T> __device__ int width() { return 0; }
template <> __device__ int width<double>();

extern "C" __device__ int from_c(int value);
__device__ int total(Span span);
__device__ Span tail(Span span);
__device__ int own_scale();
__device__ int block_total(int value);
__device__ int is_even(int value);
__device__ int is_odd(int value);
__device__ int negate(int value);
__device__ int apply(int (*function)(int), int value);
__device__ int cube(int value);

extern __device__ int hits;
extern __device__ Span saved;
extern __constant__ int weights[];
extern __device__ const int primes[4];
