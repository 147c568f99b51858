cudart_sources += \
	hosts/cuda/runtime/allocations.c hosts/cuda/runtime/allocations.h \
	hosts/cuda/runtime/capture.c hosts/cuda/runtime/capture.h \
	hosts/cuda/runtime/context.c hosts/cuda/runtime/context.h \
	hosts/cuda/runtime/copies.c \
	hosts/cuda/runtime/devices.c hosts/cuda/runtime/devices.h \
	hosts/cuda/runtime/graphs.c hosts/cuda/runtime/graphs.h \
	hosts/cuda/runtime/handles.c hosts/cuda/runtime/handles.h \
	hosts/cuda/runtime/heap.c hosts/cuda/runtime/heap.h \
	hosts/cuda/runtime/launches.c \
	hosts/cuda/runtime/memory.c \
	hosts/cuda/runtime/streams.c hosts/cuda/runtime/streams.h \
	hosts/cuda/runtime/work.c hosts/cuda/runtime/work.h \
	hosts/cuda/units.c hosts/cuda/units.h \
	hosts/cuda/runtime/kernels.c hosts/cuda/runtime/kernels.h \
	hosts/cuda/runtime/registry.c hosts/cuda/runtime/registry.h \
	hosts/cuda/runtime/variables.c
