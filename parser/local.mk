libstages_la_SOURCES += \
	parser/dialect.c \
	parser/dialect.h \
	parser/irgen/bit_fields.c \
	parser/irgen/choices.c \
	parser/irgen/cleanups.c \
	parser/irgen/cleanups.h \
	parser/irgen/evaluate.c \
	parser/irgen/inlining.c \
	parser/irgen/invocations.c \
	parser/irgen/irgen.h \
	parser/irgen/jump_lowering.c \
	parser/irgen/jump_opening.c \
	parser/irgen/jump_ordering.c \
	parser/irgen/jumps.c \
	parser/irgen/jumps.h \
	parser/irgen/objects.c \
	parser/irgen/objects.h \
	parser/irgen/places.c \
	parser/irgen/places.h \
	parser/irgen/representation.c \
	parser/irgen/sequence.c \
	parser/irgen/sequence.h \
	parser/irgen/stores.c \
	parser/irgen/structurer.h \
	parser/irgen/values.c \
	parser/parser.c \
	parser/parser.h \
	parser/sema/access.c \
	parser/sema/access.h \
	parser/sema/access_control.c \
	parser/sema/access_control.h \
	parser/sema/aggregates.c \
	parser/sema/arithmetic.c \
	parser/sema/assignments.c \
	parser/sema/associated.c \
	parser/sema/assumptions.c \
	parser/sema/attributes.c \
	parser/sema/attributes.h \
	parser/sema/bindings.c \
	parser/sema/block_options.c \
	parser/sema/bodies.c \
	parser/sema/calls.c \
	parser/sema/calls.h \
	parser/sema/casts.c \
	parser/sema/classes.h \
	parser/sema/conditional.c \
	parser/sema/constants.c \
	parser/sema/constants.h \
	parser/sema/constructors.c \
	parser/sema/conversions.c \
	parser/sema/conversions.h \
	parser/sema/declarations.c \
	parser/sema/declarations.h \
	parser/sema/declarators.c \
	parser/sema/declarators.h \
	parser/sema/deduction.c \
	parser/sema/deduction.h \
	parser/sema/exits.c \
	parser/sema/expressions.c \
	parser/sema/expressions.h \
	parser/sema/faults.c \
	parser/sema/functions.c \
	parser/sema/functions.h \
	parser/sema/graph.c \
	parser/sema/guides.c \
	parser/sema/initialization.c \
	parser/sema/initialization.h \
	parser/sema/instances.c \
	parser/sema/kernels.c \
	parser/sema/kernels.h \
	parser/sema/lambdas.c \
	parser/sema/lanes.c \
	parser/sema/launches.c \
	parser/sema/layout.c \
	parser/sema/library_calls.c \
	parser/sema/lists.c \
	parser/sema/literals.c \
	parser/sema/lookup.c \
	parser/sema/lookup.h \
	parser/sema/loops.c \
	parser/sema/mentions.c \
	parser/sema/mentions.h \
	parser/sema/names.c \
	parser/sema/node.c \
	parser/sema/node.h \
	parser/sema/operators.c \
	parser/sema/operators.h \
	parser/sema/ordering.c \
	parser/sema/out_of_line.c \
	parser/sema/overloads.c \
	parser/sema/overloads.h \
	parser/sema/packs.c \
	parser/sema/packs.h \
	parser/sema/parameters.c \
	parser/sema/ranking.c \
	parser/sema/records.c \
	parser/sema/scopes.c \
	parser/sema/sema.c \
	parser/sema/sema.h \
	parser/sema/shared.c \
	parser/sema/size_operators.c \
	parser/sema/special_members.c \
	parser/sema/spelling.c \
	parser/sema/statements.c \
	parser/sema/statements.h \
	parser/sema/switches.c \
	parser/sema/symbols.h \
	parser/sema/tags.c \
	parser/sema/template_arguments.c \
	parser/sema/templates.h \
	parser/sema/traits.c \
	parser/sema/types.c \
	parser/sema/types.h \
	parser/sema/undeclared.c \
	parser/sema/user_conversions.c \
	parser/sema/variables.c \
	parser/sema/variables.h \
	parser/sema/warnings.c \
	parser/sema/warnings.h \
	parser/syntax/ambiguity.c \
	parser/syntax/ambiguity.h \
	parser/syntax/attributes.c \
	parser/syntax/attributes.h \
	parser/syntax/feed.c \
	parser/syntax/feed.h \
	parser/syntax/grammar_actions.c \
	parser/syntax/grammar_actions.h \
	parser/syntax/keywords.c \
	parser/syntax/keywords.h \
	parser/syntax/name_kinds.c \
	parser/syntax/name_kinds.h \
	parser/syntax/paths.c \
	parser/syntax/paths.h \
	parser/syntax/phrases.c \
	parser/syntax/phrases.h \
	parser/syntax/reader.h \
	parser/syntax/recover.c \
	parser/syntax/recover.h \
	parser/syntax/split.c \
	parser/syntax/split.h \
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
parser/syntax/grammar_actions.lo parser/syntax/ambiguity.lo parser/syntax/attributes.lo parser/syntax/feed.lo \
	parser/syntax/keywords.lo parser/syntax/name_kinds.lo parser/syntax/paths.lo parser/syntax/phrases.lo \
	parser/syntax/recover.lo parser/syntax/split.lo: parser/syntax/grammar.h
