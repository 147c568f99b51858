/* The arguments of a work-group's copy, which all its threads must give alike. They are what the statements
 * of the copy load from private variables that were declared before it. */
#ifndef KCC_CHECKER_GROUP_COPIES_H
#define KCC_CHECKER_GROUP_COPIES_H

#include "ir/ir.h"

/* Maps each GROUP_COPY_START that the kernel reaches to an ExpressionList of those loads. */
Map find_group_copy_arguments(Context *context, const Function *kernel);

#endif
