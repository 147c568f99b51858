/* A kernel's printf, on the host. */
#ifndef KCC_RUNTIME_FORMAT_KERNEL_PRINTF_H
#define KCC_RUNTIME_FORMAT_KERNEL_PRINTF_H

#include <stdint.h>
#include <stdio.h>

/* The compiler has checked the format. Each value is an integer extended to 64 bits, a double's bits or a
 * string's address. The output of one call is never mixed with another thread's. */
void print_values(FILE *stream, const char *format, const uint64_t *values);

#endif
