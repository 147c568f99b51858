libstages_la_SOURCES += \
	lexer/condition.c \
	lexer/decode.c \
	lexer/decode.h \
	lexer/define.c \
	lexer/directive.c \
	lexer/expand.c \
	lexer/files.c \
	lexer/files.h \
	lexer/include.c \
	lexer/literals.c \
	lexer/preprocess.c \
	lexer/preprocess.h \
	lexer/preprocessor.h \
	lexer/scanner.h \
	lexer/substitute.c \
	lexer/tokens.c
nodist_libstages_la_SOURCES += lexer/scanner.c
EXTRA_DIST += lexer/scanner.l
CLEANFILES += lexer/scanner.c

lexer/scanner.c: $(srcdir)/lexer/scanner.l
	$(AM_V_GEN)$(MKDIR_P) lexer && $(FLEX) -o $@ $(srcdir)/lexer/scanner.l
