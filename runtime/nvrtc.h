/* NVRTC, which turns emitted CUDA into code that the driver loads. */
#ifndef KCC_RUNTIME_NVRTC_H
#define KCC_RUNTIME_NVRTC_H

#include <kcc/runtime.h>

/* Opens the newest NVRTC that the driver supports. Versions are 1000 * major + 10 * minor. Call it once. */
kcc_status nvrtc_start(int driver_version, int *version);

/* The newest architecture (90 for sm_90) that NVRTC knows and such a device runs, or 0. */
int nvrtc_architecture_for(int device_architecture);

/* Gives machine code if NVRTC knows the device, else PTX, in memory for free(). */
kcc_status nvrtc_compile(const char *source, const char *options, int device_architecture, void **binary,
                         size_t *size);

#endif
