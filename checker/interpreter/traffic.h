/* What one warp's request costs the memory of an NVIDIA GPU. */
#ifndef KCC_CHECKER_INTERPRETER_TRAFFIC_H
#define KCC_CHECKER_INTERPRETER_TRAFFIC_H

#include "ir/ir.h"

enum { BANK_BYTES = 4, BANK_COUNT = 32, SECTOR_BYTES = 32, WIDEST_REQUEST = 16 };

typedef struct {
    uint64_t addresses[WARP_SIZE]; /* by lane */
    uint32_t lanes;                /* a bit for each active lane */
    uint32_t width;                /* in bytes: a power of two, up to WIDEST_REQUEST */
    bool is_load;
} Request;

/* The cost of a request and its lowest possible cost: in sectors for global memory, in passes over the banks
 * for shared memory. */
typedef struct {
    uint64_t actual, least;
} Cost;

Cost request_sectors(const Request *request);
Cost request_passes(const Request *request);

#endif
