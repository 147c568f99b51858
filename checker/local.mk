libstages_la_SOURCES += \
	checker/group_copies.c checker/group_copies.h checker/host_buffers.c checker/host_buffers.h \
	checker/launch_description.c checker/launch_description.h
