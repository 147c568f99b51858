/* The conversions that C makes by itself, and that the printer therefore leaves out. An operand that is
 * printed without its conversion is called *bare*. */
#ifndef KCC_CODEGEN_SOURCE_IMPLICIT_H
#define KCC_CODEGEN_SOURCE_IMPLICIT_H

#include "codegen/source/printer.h"

/* Which of an operator's two operands may be printed bare. */
typedef struct {
    bool left, right;
} BareOperands;

bool is_number_type(const Type *type);
/* Whether this converts one number to another, and so is written as a plain cast. */
bool is_plain_conversion(const Expression *expression);
/* An operand of an operator, without its conversion if the usual arithmetic conversions can make it. */
const Expression *bare_operand(const Expression *operand);
/* Whether the bare operand, once promoted, already has the operator's type. */
bool gives_type(const Expression *operand);
void print_operand(SourcePrinter *printer, const Expression *operand, bool is_bare, Precedence needed);
BareOperands choose_bare(const Expression *left, const Expression *right);
void print_index(SourcePrinter *printer, const Expression *index, Precedence needed);

#endif
