cudart_sources += \
	hosts/cuda/runtime/checking/activity.c hosts/cuda/runtime/checking/activity.h \
	hosts/cuda/runtime/checking/bytes.c hosts/cuda/runtime/checking/bytes.h \
	hosts/cuda/runtime/checking/checking.h \
	hosts/cuda/runtime/checking/faults.c \
	hosts/cuda/runtime/checking/findings.c hosts/cuda/runtime/checking/findings.h \
	hosts/cuda/runtime/checking/frees.c \
	hosts/cuda/runtime/checking/history.c hosts/cuda/runtime/checking/history.h \
	hosts/cuda/runtime/checking/launches.c \
	hosts/cuda/runtime/checking/order.c hosts/cuda/runtime/checking/order.h \
	hosts/cuda/runtime/checking/places.c hosts/cuda/runtime/checking/places.h \
	hosts/cuda/runtime/checking/session.c \
	hosts/cuda/runtime/checking/transfers.c \
	hosts/cuda/runtime/checking/watched.c hosts/cuda/runtime/checking/watched.h
