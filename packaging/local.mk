## The installed libraries, and what other projects' builds need in order to find them.

lib_LTLIBRARIES = libkcc.la libkcc-compiler.la
pkginclude_HEADERS = include/kcc/runtime.h include/kcc/compiler.h

## Libtool's CURRENT:REVISION:AGE. The soname is CURRENT - AGE, and a release that only adds keeps it.
library_flags = -version-info 1:0:0 -no-undefined -Wl,-z,nodelete

libkcc_la_SOURCES =
libkcc_la_LIBADD = libruntime.la
libkcc_la_LDFLAGS = $(library_flags)
libkcc_la_LIBTOOLFLAGS =

libkcc_compiler_la_SOURCES =
libkcc_compiler_la_LIBADD = libstages.la
libkcc_compiler_la_LDFLAGS = $(library_flags)
libkcc_compiler_la_LIBTOOLFLAGS =

dist_man_MANS = packaging/kcc.1 packaging/kcc-nvcc.1
dist_pkgdata_DATA = packaging/kcc.mk
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = packaging/bash-completion/kcc

## An archive cannot hide symbols. So each becomes one object, in which the hidden ones are made local.
install-exec-hook:
	@set -e; for library in libkcc libkcc-compiler; do \
	  archive="$(DESTDIR)$(libdir)/$$library.a"; \
	  test -f ".libs/$$library.a" || continue; \
	  $(CC) -r -nostdlib -o "$$archive.o" -Wl,--whole-archive ".libs/$$library.a" -Wl,--no-whole-archive; \
	  $(OBJCOPY) --localize-hidden "$$archive.o"; \
	  rm -f "$$archive"; $(AR) crs "$$archive" "$$archive.o"; rm -f "$$archive.o"; chmod 644 "$$archive"; \
	done

## These name the folders of the installation, which `make install' may still change. So they are filled in then.
templates = \
	packaging/kcc.pc.in:$(libdir)/pkgconfig \
	packaging/kcc-compiler.pc.in:$(libdir)/pkgconfig \
	packaging/kcc-config.cmake.in:$(libdir)/cmake/kcc \
	packaging/kcc-config-version.cmake.in:$(libdir)/cmake/kcc \
	m4/kcc.m4.in:$(datadir)/aclocal
EXTRA_DIST += packaging/kcc.pc.in packaging/kcc-compiler.pc.in packaging/kcc-config.cmake.in \
	packaging/kcc-config-version.cmake.in m4/kcc.m4.in

## Programs get a run path unless the loader looks in libdir anyway. With no shared libraries, what is
## otherwise private to static links is needed by every link. GCC's OpenMP is named, since clang's -fopenmp means another.
install-data-local: libkcc.la
	@set -e; . ./libkcc.la; \
	case "$(libdir)" in /usr/lib*|/lib*) rpath= ;; *) rpath='-Wl,-rpath,$${libdir}' ;; esac; \
	if $(NM) .libs/libruntime.a | grep -q GOMP_; then openmp=-lgomp; else openmp='$(OPENMP_CFLAGS)'; fi; \
	if test -n "$$dlname"; then public='s/ @static_only@.*//'; else public='s/ @static_only@//'; fi; \
	for template in $(templates); do \
	  source="$${template%%:*}"; folder="$(DESTDIR)$${template#*:}"; file="$$folder/`basename $$source .in`"; \
	  echo " install $$file"; $(MKDIR_P) "$$folder"; \
	  $(SED) -e 's|@[p]refix@|$(prefix)|g; s|@[b]indir@|$(bindir)|g; s|@[l]ibdir@|$(libdir)|g' \
	    -e 's|@[i]ncludedir@|$(includedir)|g; s|@[p]kgdatadir@|$(pkgdatadir)|g; s|@[V]ERSION@|$(VERSION)|g' \
	    -e "s|@runtime_needs@|$$openmp -pthread -ldl|g" -e 's|@compiler_needs@|$(strip $(JANSSON_LIBS)) -pthread -ldl|g' \
	    -e "s|@rpath@|$$rpath|g; $$public" "$(srcdir)/$$source" >"$$file"; \
	  chmod 644 "$$file"; \
	done

uninstall-local: uninstall-toolkit
	for template in $(templates); do rm -f "$(DESTDIR)$${template#*:}/`basename $${template%%:*} .in`"; done
