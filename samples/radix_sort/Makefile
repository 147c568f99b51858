# PKG_CONFIG_PATH=PREFIX/lib/pkgconfig make check

include $(shell pkg-config --variable=makefile kcc)

# With -g the object carries its sources, which the sanitizer needs.
KCCFLAGS += -g
CPPFLAGS += $(KCC_CFLAGS)
LDLIBS += $(KCC_LIBS)

main: main.o radix_sort.o
main.o: radix_sort.h

check: main
	./main
	KCC_DEVICE=sanitize ./main

clean: kcc-clean
	rm -f main main.o

.PHONY: check clean
