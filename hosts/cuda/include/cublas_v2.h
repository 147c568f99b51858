/* cuBLAS. Each call that has a name with `_v2` has the plain name too, so there is nothing to rename here. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#include <cublas_api.h>

#endif
