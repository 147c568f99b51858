/* Builders of the structs that describe pitched memory. */
#ifndef __DRIVER_FUNCTIONS_H__
#define __DRIVER_FUNCTIONS_H__

#include <driver_types.h>

static __inline__ struct cudaPitchedPtr make_cudaPitchedPtr(void *start, size_t pitch, size_t width,
                                                            size_t height)
{
    struct cudaPitchedPtr pointer = {start, pitch, width, height};
    return pointer;
}

static __inline__ struct cudaPos make_cudaPos(size_t x, size_t y, size_t z)
{
    struct cudaPos position = {x, y, z};
    return position;
}

static __inline__ struct cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth)
{
    struct cudaExtent extent = {width, height, depth};
    return extent;
}

#endif
