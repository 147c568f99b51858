libstages_la_SOURCES += \
	passes/spaces/constraints.c \
	passes/spaces/mixed.c \
	passes/spaces/reads.c \
	passes/spaces/reads.h \
	passes/spaces/shape.c \
	passes/spaces/shape.h \
	passes/spaces/spaces.h \
	passes/spaces/specialize.c \
	passes/spaces/pointer_values.c
