#pragma once
#include <thrust/system/cuda/detail/par.h>

#include_next <thrust/execution_policy.h>
