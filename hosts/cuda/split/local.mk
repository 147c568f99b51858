nvcc_sources += hosts/cuda/split/split.h
