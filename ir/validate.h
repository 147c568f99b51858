/* Checks the rules of ir.h, and those of each form in forms.h that the module has. A breach is kcc's own
 * fault: it is reported as an internal error, and the work is abandoned. */
#ifndef KCC_IR_VALIDATE_H
#define KCC_IR_VALIDATE_H

#include "ir/ir.h"

/* `stage` names what ran last, for the message. */
void ir_validate(const Module *module, const char *stage);

#endif
