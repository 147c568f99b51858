libstages_la_SOURCES += \
	passes/lower/arithmetic.c \
	passes/lower/control_flow.c \
	passes/lower/copies.c \
	passes/lower/helpers.c \
	passes/lower/helpers.h \
	passes/lower/host_variables.c \
	passes/lower/index_casts.c \
	passes/lower/initializers.c \
	passes/lower/kernel_arguments.c \
	passes/lower/lifting.c \
	passes/lower/lifting.h \
	passes/lower/lower.h \
	passes/lower/masks.c \
	passes/lower/memory_model.c \
	passes/lower/packed_fields.c \
	passes/lower/padded_vectors.c \
	passes/lower/refusals.c \
	passes/lower/restrict.c \
	passes/lower/shared_variables.c \
	passes/lower/temporaries.c \
	passes/lower/usage.c \
	passes/lower/usage.h \
	passes/lower/vectors.c \
	passes/lower/votes.c \
	passes/lower/warps.c
