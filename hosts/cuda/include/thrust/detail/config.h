/* The system's Thrust, with a CUDA back end of ours that runs on the host.
 *
 * The files in this folder come before Thrust's own on the include path. Most add something and then include
 * the file that they hide, while those in system/cuda take the place of Thrust's. The back end has its own
 * tag and policies, and its memory comes from cudaMalloc(), but most algorithms are Thrust's sequential ones.
 */
#pragma once

/* Thrust must not take the host compiler for nvcc. */
#pragma push_macro("__CUDACC__")
#pragma push_macro("__NVCC__")
#undef __CUDACC__
#undef __NVCC__
#include_next <thrust/detail/config.h>
#pragma pop_macro("__NVCC__")
#pragma pop_macro("__CUDACC__")

/* Thrust looks here for the back end's algorithms. A program that chose another back end keeps it. */
#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA
#undef __THRUST_DEVICE_SYSTEM_ROOT
// clang-format off
#define __THRUST_DEVICE_SYSTEM_ROOT thrust/system/cpp
// clang-format on
#endif
