/* Statements, which are checked and emitted one by one. */
#ifndef KCC_PARSER_SEMA_STATEMENTS_H
#define KCC_PARSER_SEMA_STATEMENTS_H

#include "parser/sema/sema.h"

/* statements.c */
void check_statement(Sema *sema, const Syntax *syntax);
/* Checks the statements of the current scope, whose text is `braces`. */
void check_statements(Sema *sema, const SyntaxList *statements, Span braces);
/* Between open_statement() and close_statement(), statements go to `block`, and what they declare ends with
 * it. */
typedef struct {
    Block *block;
    const Cleanup *cleanups;
} StatementScope;
StatementScope open_statement(Sema *sema, Block *block);
void close_statement(Sema *sema, StatementScope outer);
/* Returns the body of a new BLOCK. */
Block *emit_block(Sema *sema, Span span);
/* Checks the statement in a scope of its own, and emits it into `block`. */
void check_into(Sema *sema, Block *block, const Syntax *syntax);
/* Checks the condition of an `if`, a `switch` or a loop. A declaration is emitted, and then stands for its
 * variable. */
Node *check_selector(Sema *sema, const Syntax *syntax);
/* Checks and lowers a condition. The result is never NULL, even after an error. */
Expression *check_condition(Sema *sema, const Syntax *syntax);
Node *check_statement_expression(Sema *sema, const Syntax *syntax);

/* loops.c and switches.c */
void check_loop(Sema *sema, const Syntax *syntax);
void check_switch(Sema *sema, const Syntax *syntax);

/* exits.c */
void check_jump(Sema *sema, const Syntax *syntax);
void check_label(Sema *sema, const Syntax *syntax);
void check_goto(Sema *sema, const Syntax *syntax);
void check_return(Sema *sema, const Syntax *syntax);
/* These two are called before and after checking a function's body. */
void begin_exits(Sema *sema, const Syntax *body);
void finish_exits(Sema *sema);

#endif
