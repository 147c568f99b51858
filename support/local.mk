libstages_la_SOURCES += \
	support/characters.c \
	support/characters.h \
	support/context.c \
	support/context.h \
	support/diagnostics.c \
	support/diagnostics.def \
	support/diagnostics.h \
	support/json.c \
	support/json.h \
	support/limits.h \
	support/list.c \
	support/list.h \
	support/map.c \
	support/map.h \
	support/names.c \
	support/names.h \
	support/range.c \
	support/range.h \
	support/render.c \
	support/render.h \
	support/render_json.c \
	support/render_text.c \
	support/spans.c \
	support/spans.h \
	support/text.c \
	support/text.h \
	support/threads.h
