libstages_la_SOURCES += \
	checker/interpreter/actions.c \
	checker/interpreter/arithmetic.c \
	checker/interpreter/arithmetic.h \
	checker/interpreter/expressions.c \
	checker/interpreter/findings.c \
	checker/interpreter/findings.h \
	checker/interpreter/functions.c \
	checker/interpreter/host_memory.c \
	checker/interpreter/host_memory.h \
	checker/interpreter/interpreter.c \
	checker/interpreter/interpreter.h \
	checker/interpreter/machine.h \
	checker/interpreter/memory.c \
	checker/interpreter/memory.h \
	checker/interpreter/origins.c \
	checker/interpreter/origins.h \
	checker/interpreter/printing.c \
	checker/interpreter/profile.c \
	checker/interpreter/profile.h \
	checker/interpreter/profile_output.c \
	checker/interpreter/shadow.c \
	checker/interpreter/shadow.h \
	checker/interpreter/statements.c \
	checker/interpreter/traffic.c \
	checker/interpreter/traffic.h \
	checker/interpreter/value.c \
	checker/interpreter/value.h
