/* Enough of CUDA and OpenCL C for g++ to compile a case of tests/cases/cxx, and to run its kernel a thread at
 * a time. It includes nothing, so a case sees only the headers that it asks for. */

#define __device__
#define __global__

static struct {
    unsigned x, y, z;
} threadIdx;

#ifdef IS_OPENCL
#define kernel
#define global
#define get_global_id(dimension) threadIdx.x
typedef unsigned char uchar;
typedef unsigned int uint;
#endif
