// The error names where each space comes from.
// flags: -target=opencl
kernel void origins(float *out,         // note: pointer into global memory comes from here
                    int which) {
    shared float tile[8];
    float *near = tile;                 // note: pointer into shared memory comes from here
    float *far = out;
    float *both[2] = {near, far};       // error: both shared and global memory, and OpenCL cannot keep
    *both[which] = 1;
    *(which ? near : far) = 1;
}
