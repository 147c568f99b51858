#include "shapes.cuh"

__device__ int hits = 5;
__device__ Span saved;
__constant__ int weights[3] = {10, 20, 30};
__device__ const int primes[4] = {2, 3, 5, 7};

__device__ Span tail(Span span) { return {span.items + 1, span.count - 1}; }
__device__ int is_odd(int value) { return value != 0 && is_even(value - 1); }
__device__ int negate(int value) { return -value; }
__device__ int cube(int value) { return power<int, 3>(value); }
