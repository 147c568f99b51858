/* Thrust's own CUDA back end happens to include these too, and programs rely on it. */
#pragma once
#include_next <thrust/device_vector.h>

#include <thrust/copy.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/swap.h>
