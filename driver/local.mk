libstages_la_SOURCES += \
	include/kcc/hosting.h \
	driver/analyses.h \
	driver/archive.c driver/archive.h \
	driver/binding.c driver/binding.h \
	driver/compilation.c driver/compilation.h \
	driver/entry_points.c \
	driver/interpret.c \
	driver/options.c driver/options.h \
	driver/pipeline.c \
	driver/products.c \
	driver/progress.c driver/progress.h \
	driver/replay.c driver/replay.h \
	driver/report.c \
	driver/results.c driver/results.h \
	driver/units.c \
	driver/verify.c \
	driver/checking/images.c \
	driver/checking/latest.c \
	driver/checking/launching.c \
	driver/checking/log.c driver/checking/log.h \
	driver/checking/sampling.c driver/checking/sampling.h \
	driver/checking/session.c driver/checking/session.h \
	driver/checking/whole_program.c \
	driver/values/elements.c driver/values/elements.h \
	driver/values/named_values.c driver/values/named_values.h \
	driver/values/npy.c driver/values/npy.h \
	driver/values/patterns.c driver/values/patterns.h

bin_PROGRAMS = kcc
kcc_LDADD = libstages.la libruntime.la
kcc_SOURCES = $(command_without_devices) driver/command/run_device.c
## The tests link this part again, with the evaluator of the CPU's IR in place of run_device.c.
command_without_devices = \
	driver/command/command.h \
	driver/command/command_line.c \
	driver/command/depfile.c \
	driver/command/devices.c \
	driver/command/emit.c \
	driver/command/guard_pages.c driver/command/guard_pages.h \
	driver/command/help.c \
	driver/command/main.c \
	driver/command/output.c \
	driver/command/run.c driver/command/run.h \
	driver/command/run_results.c
