cudart_sources += \
	hosts/cuda/units.c hosts/cuda/units.h \
	hosts/cuda/runtime/kernels.c hosts/cuda/runtime/kernels.h \
	hosts/cuda/runtime/registry.c hosts/cuda/runtime/registry.h \
	hosts/cuda/runtime/variables.c
