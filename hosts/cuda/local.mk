## Whole CUDA programs: kcc-nvcc, and the headers and libraries that stand in for NVIDIA's toolkit.

## The folders' fragments add to these. Headers keep their path below hosts/cuda/include.
nvcc_sources =
cuda_headers =
cudart_sources =
cublas_sources =
curand_sources =

include hosts/cuda/nvcc/local.mk
include hosts/cuda/split/local.mk
include hosts/cuda/include/local.mk
include hosts/cuda/runtime/local.mk
include hosts/cuda/libraries/local.mk
