libstages_la_SOURCES += \
	codegen/source/aliasing.c \
	codegen/source/calls.c \
	codegen/source/constants.c \
	codegen/source/cuda.c \
	codegen/source/expressions.c \
	codegen/source/functions.c \
	codegen/source/implicit.c \
	codegen/source/implicit.h \
	codegen/source/language.h \
	codegen/source/metal.c \
	codegen/source/metal_maths.c \
	codegen/source/namer.c \
	codegen/source/namer.h \
	codegen/source/opencl.c \
	codegen/source/lines.c \
	codegen/source/printer.h \
	codegen/source/reserved.c \
	codegen/source/source.c \
	codegen/source/source.h \
	codegen/source/statements.c \
	codegen/source/types.c \
	codegen/source/wrapping.c
