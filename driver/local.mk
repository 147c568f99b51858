libstages_la_SOURCES += \
	driver/compilation.c driver/compilation.h \
	driver/library.c \
	driver/options.c driver/options.h \
	driver/pipeline.c \
	driver/products.c

bin_PROGRAMS = kcc
kcc_LDADD = libstages.la libruntime.la
kcc_SOURCES = $(command_without_devices) driver/command/run_device.c
## The tests link this part again, with the evaluator of thread programs for a device.
command_without_devices = \
	driver/command/arguments.c \
	driver/command/command.h \
	driver/command/command_line.c \
	driver/command/depfile.c \
	driver/command/devices.c \
	driver/command/elements.c driver/command/elements.h \
	driver/command/emit.c \
	driver/command/fence.c driver/command/fence.h \
	driver/command/help.c \
	driver/command/main.c \
	driver/command/npy.c driver/command/npy.h \
	driver/command/output.c \
	driver/command/replay.c driver/command/replay.h \
	driver/command/report.c \
	driver/command/results.c \
	driver/command/run.c driver/command/run.h \
	driver/command/values.c driver/command/values.h \
	driver/command/verify.c
