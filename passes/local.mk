libstages_la_SOURCES += \
	passes/expansion.c \
	passes/footprint.c \
	passes/full_masks.c \
	passes/packing.c \
	passes/passes.h \
	passes/shared_limits.c \
	passes/zeroing.c
