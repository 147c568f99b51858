/* Every algorithm includes this. It brings in the sums and the exceptions, whose own headers need the
 * device's tag first. */
#pragma once
#include_next <thrust/system/detail/generic/select_system.h>

#include <thrust/system/cuda/detail/sums.h>
#include <thrust/system/cuda/error.h>
