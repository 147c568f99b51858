/* cuRAND's device API. Host code gets the text that kernels get, so that Thrust's functors can call it. */
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <curand.h>
#include <math.h>

#include <curand_generators.h>
/* This needs the generators. */
#include <curand_distributions.h>

#endif
