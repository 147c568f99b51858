/* Options, as rows of a table. Those that govern a compilation are read here, for the command and the
 * library alike; the command has a second table of its own. A wrong option abandons the work. */
#ifndef KCC_DRIVER_OPTIONS_H
#define KCC_DRIVER_OPTIONS_H

#include "driver/compilation.h"

typedef enum {
    FORM_FLAG,     /* -g */
    FORM_JOINED,   /* -DNAME or -D NAME */
    FORM_EQUALS,   /* --block=8 or --block 8 */
    FORM_OPTIONAL, /* --dump-ir or --dump-ir=PASS */
    FORM_SUFFIX,   /* -O or -O2 */
} OptionForm;

typedef struct {
    const char *name;
    OptionForm form;
    int id;
    unsigned uses; /* for the command's own table */
} Option;

typedef struct {
    Context *context;
    const char *const *words;
    size_t count, next;
} OptionReader;

/* If the next word is in the table, consumes it with its value, which is "" where there is none. */
const Option *option_take(OptionReader *reader, const Option *table, size_t count, const char **value);
/* If the next word is an option of the compilation, consumes and applies it. */
bool option_take_for_compilation(OptionReader *reader, Compilation *compilation);
/* Applies words that must all be options of the compilation. */
void options_apply(Compilation *compilation, const StringList *words);
/* Refuses the next word, suggesting from the compilation's table and from `more`. */
_Noreturn void option_refuse(const OptionReader *reader, const Option *more, size_t count);

uint64_t option_number(Context *context, const char *option, const char *value, uint64_t least,
                       uint64_t most);
double option_real(Context *context, const char *option, const char *value, double least);
/* X[,Y[,Z]], each from 1 to `most`. */
void option_dimensions(Context *context, const char *option, const char *value, uint64_t most,
                       uint32_t dimensions[3]);
/* The reverse. */
const char *dimensions_text(Context *context, const uint32_t sizes[3]);

#endif
