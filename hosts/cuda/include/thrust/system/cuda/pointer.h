#include <thrust/system/cuda/memory_resource.h>
