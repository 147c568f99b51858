libstages_la_SOURCES += \
	parser/check/access.c \
	parser/check/assignments.c \
	parser/check/attributes.c \
	parser/check/calls.c \
	parser/check/checker.c \
	parser/check/checker.h \
	parser/check/classes.c \
	parser/check/closures.c \
	parser/check/constants.c \
	parser/check/conversions.c \
	parser/check/declarations.c \
	parser/check/deduction.c \
	parser/check/evaluate.c \
	parser/check/expressions.c \
	parser/check/faults.c \
	parser/check/functions.c \
	parser/check/graph.c \
	parser/check/initializers.c \
	parser/check/kernels.c \
	parser/check/launches.c \
	parser/check/logic.c \
	parser/check/operators.c \
	parser/check/overloads.c \
	parser/check/parameters.c \
	parser/check/prelude.c \
	parser/check/records.c \
	parser/check/sequence.c \
	parser/check/shared.c \
	parser/check/statements.c \
	parser/check/switches.c \
	parser/check/symbols.c \
	parser/check/templates.c \
	parser/check/templates.h \
	parser/check/types.c \
	parser/check/variables.c \
	parser/check/warnings.c \
	parser/dialect.c \
	parser/dialect.h \
	parser/lower/jumps.c \
	parser/lower/jumps.h \
	parser/parser.h \
	parser/syntax/actions.c \
	parser/syntax/ambiguity.c \
	parser/syntax/attributes.c \
	parser/syntax/feed.c \
	parser/syntax/keywords.c \
	parser/syntax/names.c \
	parser/syntax/paths.c \
	parser/syntax/phrases.c \
	parser/syntax/reader.h \
	parser/syntax/recover.c \
	parser/syntax/split.c \
	parser/syntax/syntax.h
nodist_libstages_la_SOURCES += parser/syntax/grammar.c parser/syntax/grammar.h
EXTRA_DIST += parser/syntax/grammar.y
CLEANFILES += parser/syntax/grammar.c parser/syntax/grammar.h

parser/syntax/grammar.c: $(srcdir)/parser/syntax/grammar.y
	$(AM_V_GEN)$(MKDIR_P) parser/syntax && $(BISON) -Wall -d -o $@ $(srcdir)/parser/syntax/grammar.y

## One run of bison writes both files.
parser/syntax/grammar.h: parser/syntax/grammar.c
	@test -f $@ || { rm -f parser/syntax/grammar.c && $(MAKE) $(AM_MAKEFLAGS) parser/syntax/grammar.c; }

## BUILT_SOURCES would not cover `make kcc`.
parser/syntax/actions.lo parser/syntax/ambiguity.lo parser/syntax/attributes.lo parser/syntax/feed.lo \
	parser/syntax/keywords.lo parser/syntax/names.lo parser/syntax/paths.lo parser/syntax/phrases.lo \
	parser/syntax/recover.lo parser/syntax/split.lo: parser/syntax/grammar.h
