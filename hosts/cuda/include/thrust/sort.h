/* Thrust's own CUDA back end happens to include these too, and programs rely on it. */
#pragma once
#include_next <thrust/sort.h>

#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/sequence.h>
#include <thrust/transform_reduce.h>
