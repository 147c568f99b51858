/* The limits of the one device that programs see. Those of a launch are an H100's. */
#ifndef KCC_HOSTS_CUDA_RUNTIME_DEVICES_H
#define KCC_HOSTS_CUDA_RUNTIME_DEVICES_H

enum {
    WARP_THREADS = 32,
    MOST_BLOCK_THREADS = 1024,
    MOST_BLOCK_DEPTH = 64,
    MOST_GRID_HEIGHT = 65535, /* and depth */
    DEFAULT_SHARED_BYTES = 48 << 10,
    MOST_SHARED_BYTES = 227 << 10,
    RESERVED_SHARED_BYTES = 1 << 10, /* for each block */
    MULTIPROCESSOR_SHARED_BYTES = MOST_SHARED_BYTES + RESERVED_SHARED_BYTES,
    MULTIPROCESSOR_THREADS = 2048,
    MULTIPROCESSOR_BLOCKS =
        16, /* few, since each block of a cooperative launch needs a thread of the system */
    CAPABILITY = 80,
};

int multiprocessor_count(void);

#endif
