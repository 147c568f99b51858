AC_INIT([kcc], [1.0.0])
AC_CONFIG_SRCDIR([ir/ir.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([pic-only])
AC_CHECK_TOOL([OBJCOPY], [objcopy])

# KCC_MISSING(what, Debian package, [way round])
AC_DEFUN([KCC_MISSING], [AC_MSG_ERROR([$1 is missing: install the package $2$3])])

AC_CHECK_PROG([FLEX], [flex], [flex])
AS_IF([test -z "$FLEX"], [KCC_MISSING([flex], [flex])])
AC_CHECK_PROG([BISON], [bison], [bison])
AS_IF([test -z "$BISON"], [KCC_MISSING([bison], [bison])])

m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg.m4 is missing: install the package pkg-config])])
AC_PATH_TOOL([PKG_CONFIG], [pkg-config])
AS_IF([test -z "$PKG_CONFIG"], [KCC_MISSING([pkg-config], [pkg-config])])
PKG_PROG_PKG_CONFIG
PKG_CHECK_MODULES([JANSSON], [jansson], [], [KCC_MISSING([Jansson], [libjansson-dev])])

AC_OPENMP
AS_IF([test "$ac_cv_prog_c_openmp" = unsupported], [KCC_MISSING([OpenMP], [libgomp1 (or libomp-dev for clang)])])

# LLVM and Z3 are opened at run time by the commands that need them, so only their headers are used here.
AC_ARG_WITH([llvm],
  [AS_HELP_STRING([--with-llvm=LLVM-CONFIG], [the LLVM (16 to 22) for the CPU target; --without-llvm builds none])],
  [], [with_llvm=yes])
AS_IF([test "$with_llvm" != no], [
  AS_IF([test "$with_llvm" = yes],
    [AC_PATH_PROGS([LLVM_CONFIG], [llvm-config-19 llvm-config-20 llvm-config-21 llvm-config-22 llvm-config-18 llvm-config-17 llvm-config-16 llvm-config])],
    [LLVM_CONFIG=$with_llvm])
  llvm_major=`"$LLVM_CONFIG" --version 2>/dev/null | cut -d. -f1`
  llvm_headers=`"$LLVM_CONFIG" --includedir 2>/dev/null`
  AS_IF([test "${llvm_major:-0}" -lt 16 || test ! -f "$llvm_headers/llvm-c/Core.h"],
    [KCC_MISSING([LLVM 16 or later], [llvm-19-dev], [, or configure --without-llvm])])
  AC_SUBST([LLVM_CPPFLAGS], ["-isystem $llvm_headers"])
  AC_DEFINE([HAVE_LLVM], [1], [Whether the CPU back end is built.])
  AC_DEFINE_UNQUOTED([LLVM_MAJOR], [$llvm_major], [The version of LLVM to try first.])
  AC_DEFINE_UNQUOTED([LLVM_LIBRARY_DIRECTORY], ["`"$LLVM_CONFIG" --libdir`"], [Where its library is.])
])
AM_CONDITIONAL([WITH_LLVM], [test "$with_llvm" != no])

AC_ARG_WITH([z3], [AS_HELP_STRING([--without-z3], [build without the prover of `kcc verify'])], [], [with_z3=yes])
AS_IF([test "$with_z3" != no], [
  AC_CHECK_HEADER([z3.h], [], [KCC_MISSING([Z3], [libz3-dev], [, or configure --without-z3])])
  AC_DEFINE([HAVE_Z3], [1], [Whether the prover is built.])
])
AM_CONDITIONAL([WITH_Z3], [test "$with_z3" != no])

AC_ARG_WITH([cblas], [AS_HELP_STRING([--without-cblas], [build kcc-nvcc without cuBLAS])], [], [with_cblas=check])
have_cblas=no
AS_IF([test "$with_cblas" != no], [
  PKG_CHECK_MODULES([CBLAS], [openblas], [have_cblas=yes], [
    AS_IF([test "$with_cblas" = yes], [KCC_MISSING([OpenBLAS], [libopenblas-dev])])
    AC_MSG_WARN([OpenBLAS is missing, so CUDA programs will have no cuBLAS: install the package libopenblas-dev])])
])
AS_IF([test "$have_cblas" = yes], [AC_DEFINE([HAVE_CBLAS], [1], [Whether cuBLAS is built.])])
AM_CONDITIONAL([WITH_CBLAS], [test "$have_cblas" = yes])

# Only `make check' needs these, and it fails if they are absent.
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes],
  [have_check=no; AC_MSG_WARN([Check is missing: install the package check to run the tests])])
AM_CONDITIONAL([WITH_CHECK], [test "$have_check" = yes])
AC_ARG_VAR([PYTHON], [a Python with pytest and NumPy, for the tests])
AC_PATH_PROGS_FEATURE_CHECK([PYTHON], [python3],
  ["$ac_path_PYTHON" -c 'import pytest, numpy' 2>/dev/null && ac_cv_path_PYTHON=$ac_path_PYTHON ac_path_PYTHON_found=:],
  [AC_MSG_WARN([pytest or NumPy is missing: install the packages python3-pytest and python3-numpy to run the tests])])
PYTHON=$ac_cv_path_PYTHON

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
