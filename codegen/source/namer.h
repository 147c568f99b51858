/* Names in the output. Each thing keeps the name that the user gave it unless the target reserves that, in
 * which case it gains `_k`, or something else in scope has it, in which case it gains a number. */
#ifndef KCC_CODEGEN_SOURCE_NAMER_H
#define KCC_CODEGEN_SOURCE_NAMER_H

#include "codegen/source/language.h"

typedef struct Namer Namer;

Namer *namer_create(Context *context, const Language *language);
/* Sets each kernel's `entry`. */
void namer_name_kernels(Namer *namer, Module *module);
/* Names the helpers and tables of a module whose kernels have their entries. */
void namer_name_module(Namer *namer, const Module *module);

/* The name of a Function or of a Variable that is in scope. */
Name namer_find(const Namer *namer, const void *thing);
Name namer_type(Namer *namer, const Type *type);
/* `key` identifies the enumerator by its name and its value together. */
Name namer_enumerator(Namer *namer, Name key, Name wanted);
Name namer_field(Namer *namer, const Type *type, size_t index);

/* A function is entered, then its variables are declared in the order of the output. No local hides another,
 * so a lowering may move code into an inner scope. */
void namer_enter_function(Namer *namer, const Function *function);
Name namer_declare(Namer *namer, const Variable *variable);
/* For a local with linkage: one name is shared only by variables with the same `signature`. */
Name namer_declare_external(Namer *namer, const Variable *variable, const char *signature);
/* A name for a variable that the printer adds and the IR does not have. It lasts until the scope ends. */
Name namer_invent(Namer *namer, const char *hint);
size_t namer_open_scope(const Namer *namer);
void namer_close_scope(Namer *namer, size_t scope);

#endif
