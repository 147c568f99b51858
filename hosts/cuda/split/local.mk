nvcc_sources += \
	hosts/cuda/units.c hosts/cuda/units.h \
	hosts/cuda/split/device_functions.c \
	hosts/cuda/split/device_half.c \
	hosts/cuda/split/host_text.c \
	hosts/cuda/split/host_text.h \
	hosts/cuda/split/lambdas.c \
	hosts/cuda/split/launches.c \
	hosts/cuda/split/locals.c \
	hosts/cuda/split/outline.c \
	hosts/cuda/split/outline.h \
	hosts/cuda/split/split.c \
	hosts/cuda/split/split.h \
	hosts/cuda/split/splitter.h \
	hosts/cuda/split/stubs.c \
	hosts/cuda/split/variables.c
