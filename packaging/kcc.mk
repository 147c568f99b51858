# kcc's rules for GNU make. NAME.k gives NAME.o and NAME.h, which are remade when a file that it includes
# changes. KCCFLAGS adds options. The target kcc-clean removes all that these rules made.
#
# To compile sort.k a second time, write small.k with the one line `#include "sort.k"`, and
#
#   small.o small.h: KCCFLAGS += --block=64

KCC ?= $(shell pkg-config --variable=kcc kcc)
KCC_CFLAGS ?= $(shell pkg-config --cflags kcc)
KCC_LIBS ?= $(shell pkg-config --libs kcc)

kcc_default_goal := $(.DEFAULT_GOAL)
kcc_depfiles = $(wildcard .kcc-deps/*.d)
kcc_stems = $(subst @,/,$(basename $(notdir $(kcc_depfiles))))

%.o %.h: %.k
	@mkdir -p .kcc-deps $(*D)
	$(KCC) $(AM_KCCFLAGS) $(KCCFLAGS) -c $< -o $*.o --header=$*.h -MD -MP -MT '$*.o $*.h' -MF .kcc-deps/$(subst /,@,$*).d

.PHONY: kcc-clean
kcc-clean:
	rm -rf $(kcc_stems:=.o) $(kcc_stems:=.h) .kcc-deps

-include $(kcc_depfiles)
.DEFAULT_GOAL := $(kcc_default_goal)
