libstages_la_SOURCES += checker/prover/clock.c checker/prover/prover.h
if WITH_Z3
libstages_la_SOURCES += \
	checker/prover/absence.c \
	checker/prover/assumptions.c \
	checker/prover/attempt.h \
	checker/prover/bits.c \
	checker/prover/bounds.c \
	checker/prover/contents.c \
	checker/prover/contents.h \
	checker/prover/copies.c \
	checker/prover/copy_races.c \
	checker/prover/coverage.c \
	checker/prover/coverage.h \
	checker/prover/encoding.h \
	checker/prover/expressions.c \
	checker/prover/induction.c \
	checker/prover/induction.h \
	checker/prover/integers.c \
	checker/prover/invariants.c \
	checker/prover/symbolic_launch.c \
	checker/prover/loops.c \
	checker/prover/masks.c \
	checker/prover/executor.h \
	checker/prover/symbolic_memory.c \
	checker/prover/pipelines.c \
	checker/prover/prover.c \
	checker/prover/races.c \
	checker/prover/ranges.c \
	checker/prover/relevance.c \
	checker/prover/solver.c \
	checker/prover/solver.h \
	checker/prover/symbolic_state.c \
	checker/prover/statements.c \
	checker/prover/term.c \
	checker/prover/term.h \
	checker/prover/warps.c \
	checker/prover/witness.c \
	checker/prover/z3.c \
	checker/prover/z3.h
else
libstages_la_SOURCES += checker/prover/absent.c
endif
