libstages_la_SOURCES += \
	checker/host_buffers.c checker/host_buffers.h checker/launch_description.c \
	checker/launch_description.h
