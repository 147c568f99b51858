nvcc_sources += \
	hosts/cuda/nvcc/architectures.c \
	hosts/cuda/nvcc/compile.c \
	hosts/cuda/nvcc/depfile.c \
	hosts/cuda/nvcc/files.c \
	hosts/cuda/nvcc/host_macros.c \
	hosts/cuda/nvcc/link.c \
	hosts/cuda/nvcc/main.c \
	hosts/cuda/nvcc/nvcc.h \
	hosts/cuda/nvcc/options.c hosts/cuda/nvcc/options.def \
	hosts/cuda/nvcc/toolkit.c \
	hosts/cuda/nvcc/tools.c \
	hosts/cuda/nvcc/words.c
