"""Random CUDA kernels with masks, partial warps and asynchronous copies, and an oracle for their results."""
