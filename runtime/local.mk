## What the compiler shares with the runtime. Each library has its own private copy.
runtime_common = \
	runtime/format/checker.h \
	runtime/format/checksum.h \
	runtime/format/image.h \
	runtime/format/kernel_printf.c runtime/format/kernel_printf.h \
	runtime/format/metadata.c runtime/format/metadata.h \
	runtime/format/metadata_search.c \
	runtime/format/size_formula.c runtime/format/size_formula.h

libstages_la_SOURCES += $(runtime_common)

libruntime_la_SOURCES += $(runtime_common) \
	runtime/buffer.c \
	runtime/cache.c runtime/cache.h \
	runtime/checking_device.c \
	runtime/cpu_device.c \
	runtime/cpu_run.c runtime/cpu_run.h \
	runtime/cuda_api.h \
	runtime/cuda_device.c \
	runtime/device.c runtime/device.h \
	runtime/error.c runtime/error.h \
	runtime/launch.c \
	runtime/loaded_image.c \
	runtime/nvrtc.c runtime/nvrtc.h \
	runtime/opencl_api.h \
	runtime/opencl_device.c \
	runtime/memory_faults.c runtime/memory_faults.h \
	runtime/oversubscription.c runtime/oversubscription.h \
	runtime/process.c runtime/process.h \
	runtime/resident_blocks.c runtime/resident_blocks.h \
	runtime/workers.c runtime/workers.h
libruntime_la_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
## Libtool hands -fopenmp on to whatever links this library.
libruntime_la_LDFLAGS = $(OPENMP_CFLAGS)
libruntime_la_LIBADD = -ldl

unit_SOURCES += tests/unit/oversubscription_test.c
