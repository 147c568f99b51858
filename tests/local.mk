## `make check` runs the unit tests, then every test_*.py under tests/. PYTEST_FLAGS picks among the latter.

EXTRA_DIST += tests pytest.ini
unit_SOURCES += tests/unit/main.c tests/unit/unit.h tests/unit/ir_test.c tests/unit/support_test.c
unit_SOURCES += tests/unit/range_test.c
unit_CPPFLAGS = $(AM_CPPFLAGS) $(CHECK_CFLAGS)
unit_LDADD = libstages.la libruntime.la $(CHECK_LIBS)

check_PROGRAMS =
if WITH_CHECK
check_PROGRAMS += unit
endif

if WITH_LLVM
check_PROGRAMS += kcc-stages
endif
kcc_stages_LDADD = $(kcc_LDADD)
kcc_stages_SOURCES = $(command_without_devices) \
	tests/cpu/evaluator/control.c \
	tests/cpu/evaluator/evaluator.h \
	tests/cpu/evaluator/memory.c \
	tests/cpu/evaluator/operations.c \
	tests/cpu/evaluator/stages.c

check-local: $(check_PROGRAMS)
	@test -x unit || { echo "Check is missing: install the package check, and configure again" >&2; exit 1; }
	@test -n "$(PYTHON)" || { echo "install the packages python3-pytest and python3-numpy, and configure again" >&2; exit 1; }
	./unit
	KCC_BUILD='$(abs_builddir)' PYTHONDONTWRITEBYTECODE=1 $(PYTHON) -m pytest $(PYTEST_FLAGS) \
		$$($(PYTHON) -c 'import xdist' 2>/dev/null && echo --numprocesses=auto) '$(abs_srcdir)/tests'

clean-local: clean-toolkit
	rm -rf test-cache

dist-hook:
	find '$(distdir)' -name __pycache__ -prune -exec rm -rf {} +

## Only tests/fuzz/run builds this, since it needs clang's libFuzzer.
EXTRA_PROGRAMS += fuzz
fuzz_SOURCES = tests/fuzz/fuzz.c
fuzz_LDFLAGS = -Wc,-fsanitize=fuzzer
fuzz_LDADD = libstages.la
