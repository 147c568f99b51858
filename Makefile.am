## One Makefile, with a fragment in each folder. A fragment adds to the variables that start empty here.

ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(builddir) -I$(srcdir) -I$(srcdir)/include $(JANSSON_CFLAGS) $(LLVM_CPPFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wvla \
	$(WERROR) -fvisibility=hidden -ffp-contract=off -pthread
## All code is position-independent, so one compilation serves the shared and the static libraries.
AM_LIBTOOLFLAGS = --tag=disable-static

## Every stage of the compiler, which both the command and the installed library are made of.
noinst_LTLIBRARIES = libstages.la
libstages_la_SOURCES =
nodist_libstages_la_SOURCES =
libstages_la_LIBADD = $(JANSSON_LIBS) -ldl -lm

## The runtime, likewise.
noinst_LTLIBRARIES += libruntime.la
libruntime_la_SOURCES =

BUILT_SOURCES =
CLEANFILES =
EXTRA_PROGRAMS =
unit_SOURCES =
EXTRA_DIST = README.md CONTRIBUTING.md bootstrap bench docs samples

include support/local.mk
include ir/local.mk
include lexer/local.mk
include parser/local.mk
include parser/library/local.mk
include passes/local.mk
include passes/uniformity/local.mk
include passes/spaces/local.mk
include passes/lower/local.mk
include passes/metadata/local.mk
include codegen/source/local.mk
include codegen/cpu/local.mk
include codegen/host/local.mk
include checker/local.mk
include checker/interpreter/local.mk
include checker/prover/local.mk
include runtime/local.mk
include driver/local.mk
include hosts/cuda/local.mk
include packaging/local.mk
include tests/local.mk
