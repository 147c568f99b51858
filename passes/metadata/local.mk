libstages_la_SOURCES += \
	passes/metadata/buffer_access.c \
	passes/metadata/pack_formula.c passes/metadata/pack_formula.h \
	passes/metadata/dump.c passes/metadata/dump.h \
	passes/metadata/layouts.c passes/metadata/layouts.h \
	passes/metadata/pack.c passes/metadata/pack.h
unit_SOURCES += tests/unit/metadata_test.c
