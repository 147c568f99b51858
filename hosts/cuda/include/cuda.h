/* Many programs include the driver API's header and call nothing in it. kcc has no driver API. */
#ifndef KCC_CUDA_H
#define KCC_CUDA_H

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 12000

#endif
