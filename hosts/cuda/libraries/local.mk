cuda_headers += \
	hosts/cuda/include/cublas_api.h \
	hosts/cuda/include/cublas_v2.h \
	hosts/cuda/include/cublasLt.h \
	hosts/cuda/include/curand.h \
	hosts/cuda/include/curand_distributions.h \
	hosts/cuda/include/curand_generators.h \
	hosts/cuda/include/curand_kernel.h

cublas_sources += \
	hosts/cuda/libraries/blas.c hosts/cuda/libraries/blas.h \
	hosts/cuda/libraries/calls.c hosts/cuda/libraries/calls.h \
	hosts/cuda/libraries/gemm.c \
	hosts/cuda/libraries/handles.c \
	hosts/cuda/libraries/level1.c \
	hosts/cuda/libraries/level2.c \
	hosts/cuda/libraries/lt.c \
	hosts/cuda/libraries/matrices.c hosts/cuda/libraries/matrices.h \
	hosts/cuda/libraries/products.c hosts/cuda/libraries/products.h \
	hosts/cuda/libraries/solvers.c

curand_sources += hosts/cuda/libraries/curand.c
