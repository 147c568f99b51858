cudart_sources += hosts/cuda/runtime/kernels.h
