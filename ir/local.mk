libstages_la_SOURCES += \
	ir/build.c \
	ir/build.h \
	ir/builtins.c \
	ir/builtins.def \
	ir/builtins.h \
	ir/capabilities.c \
	ir/capabilities.h \
	ir/copy.c \
	ir/fold.c \
	ir/fold.h \
	ir/forms.h \
	ir/ir.h \
	ir/print.c \
	ir/print.h \
	ir/query.c \
	ir/query.h \
	ir/reach.c \
	ir/settings.h \
	ir/types.c \
	ir/types.h \
	ir/validate.c \
	ir/validate.h \
	ir/validate_forms.c \
	ir/validate_order.c \
	ir/validator.h

unit_SOURCES += tests/unit/forms_test.c
