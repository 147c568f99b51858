/* The conversions that C makes by itself, and that the printer therefore leaves out. */
#ifndef KCC_CODEGEN_SOURCE_IMPLICIT_H
#define KCC_CODEGEN_SOURCE_IMPLICIT_H

#include "codegen/source/printer.h"

/* Which of an operator's two operands may be printed bare. */
typedef struct {
    bool left, right;
} Bareness;

bool is_number_type(const Type *type);
/* A conversion that is just a cast, to a number. */
bool is_plain_conversion(const Expression *expression);
/* An operand of an operator, without its conversion if the usual arithmetic conversions can make it. */
const Expression *bare_operand(const Expression *operand);
/* Whether the bare operand brings the operator's type with it. */
bool gives_type(const Expression *operand);
void print_operand(Printer *printer, const Expression *operand, bool is_bare, Precedence needed);
Bareness choose_bare(const Expression *left, const Expression *right);
void print_index(Printer *printer, const Expression *index, Precedence needed);

#endif
