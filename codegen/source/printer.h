/* The one printer behind the three source targets.
 *
 * It runs after the lowerings, and only chooses how to spell the IR. Functions are printed first; what they
 * turn out to need (types, support code, a preamble) is put before them at the end.
 */
#ifndef KCC_CODEGEN_SOURCE_PRINTER_H
#define KCC_CODEGEN_SOURCE_PRINTER_H

#include "codegen/source/language.h"
#include "codegen/source/namer.h"
#include "passes/lower/usage.h"
#include "support/text.h"

enum { LINE_WIDTH = 100, INDENT_WIDTH = 4 };

/* C's levels of precedence, from the loosest to the tightest. */
typedef enum {
    PRECEDENCE_ANY,
    PRECEDENCE_SELECT,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_XOR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_EQUALITY,
    PRECEDENCE_RELATION,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_UNARY,
    PRECEDENCE_POSTFIX,
} Precedence;

/* What the module's pointer casts ask of a compiler that assumes that different types never overlap. */
typedef struct {
    unsigned casts_to; /* a bit for each scalar kind to which a cast puns other memory */
    /* The kinds among those for which the cast pointer escapes, so that every pointer to them needs
     * may_alias. */
    unsigned pointers_to;
    Map structs;                  /* the structs to which a cast puns other memory */
    bool raises_shared_alignment; /* a pointer into shared memory is cast to a type with a stricter alignment
                                   */
} Aliasing;

struct SourcePrinter {
    Context *context;
    const Module *module;
    TypeTable *types; /* the module's, to which the printer may add the types that it spells */
    const Language *language;
    Namer *namer;
    Aliasing aliasing;

    Text *output;
    unsigned depth;
    UsageTable usage; /* in the current function */
    const char *path; /* under -g, the file and line that the last #line has led to */
    uint32_t line;

    /* What the printed code needs before it. */
    Text enumerators, aliases, support;
    Map written; /* the pieces of text that those three already hold */
    LIST_OF(const Type *) structs;
    Map struct_names;
    Map unions_as_bytes; /* the unions that a table initialises byte by byte */
    bool uses_double, uses_infinity, uses_nan;
    bool has_infinity_or_nan_in_table;
    uint64_t table_bytes;
};

/* ---- lines.c ---- */

void put(SourcePrinter *printer, const char *text);
void put_format(SourcePrinter *printer, const char *format, ...) PRINTF_LIKE(2);
/* Ends the line and indents the next one. */
void new_line(SourcePrinter *printer);
/* Starts the line that holds code from `span`. */
void start_line(SourcePrinter *printer, Span span);
/* Opens a bracket if the precedence `own` is looser than `needed`, and returns whether it did. */
bool open_bracket(SourcePrinter *printer, Precedence own, Precedence needed);
void close_bracket(SourcePrinter *printer, bool is_open);
/* Appends `text` to a section unless it has been written before. */
void write_once(SourcePrinter *printer, Text *section, const char *text);

/* ---- wrapping.c ---- */

/* Puts finished code, with its long lines broken. */
void put_wrapped(SourcePrinter *printer, const char *text);

/* ---- types.c ---- */

/* Where an object lives and how it is qualified. SPACE_UNKNOWN writes no keyword. */
typedef struct {
    AddressSpace space;
    unsigned qualifiers;
    bool is_in_memory; /* its bytes can be read through a pointer, so its size must be the IR's */
    bool is_aliased;   /* its type needs may_alias */
} ObjectTraits;

/* `declarator` may be empty. */
const char *declaration_text(SourcePrinter *printer, const Type *type, const char *declarator,
                             ObjectTraits traits);
const char *type_text(SourcePrinter *printer, const Type *type);
/* The type as a cast writes it. A pointer gets may_alias if it may point to memory of another type. */
const char *cast_text(SourcePrinter *printer, const Type *type);
/* A scalar or vector type as one word. */
const char *type_word(SourcePrinter *printer, const Type *type);
/* The attribute for an alignment. It is empty unless `align` is stricter than the type's own. */
const char *alignment_text(SourcePrinter *printer, uint32_t align, uint32_t natural);
/* The declaration of a variable that has been given `name`. */
const char *variable_text(SourcePrinter *printer, const Variable *variable, const char *name);
const char *lane_name(const Type *vector, unsigned lane);
/* Whether the target has no type of its own for this vector. */
bool needs_vector_definition(SourcePrinter *printer, const Type *vector);
void print_struct_definitions(SourcePrinter *printer);

/* ---- aliasing.c ---- */

Aliasing find_aliasing(const Module *module, const Language *language);
bool aliasing_has(unsigned kinds, const Type *type);

/* ---- constants.c ---- */

/* With `is_converted`, C converts the constant where it stands, so it needs no suffix or cast. */
void print_constant(SourcePrinter *printer, const Expression *constant, bool is_converted, Precedence needed);
/* A constant that the text needs and the IR does not hold, such as the label of a case. */
const Expression *constant_for_text(SourcePrinter *printer, const Type *type, Scalar value, Name enumerator);
bool constant_fits_int(const Expression *constant);
void print_composite(SourcePrinter *printer, const Expression *value, Precedence needed);
void print_union_bytes(SourcePrinter *printer, const Expression *value);
void print_initializer(SourcePrinter *printer, const Expression *value, bool is_table);

/* ---- expressions.c and implicit.c ---- */

/* Prints text that has exactly the expression's type. */
void print_expression(SourcePrinter *printer, const Expression *expression, Precedence needed);
/* For use where C converts to the expression's type anyway: in an assignment, an argument or a `return`. */
void print_converted(SourcePrinter *printer, const Expression *expression);
/* For use where C only tests for zero. */
void print_condition(SourcePrinter *printer, const Expression *condition, Precedence needed);
/* For use where C promotes a narrow integer. */
void print_promoted(SourcePrinter *printer, const Expression *expression);
void print_assignment(SourcePrinter *printer, const Expression *target, const Expression *value);

/* ---- calls.c ---- */

const Recipe *recipe_for(const SourcePrinter *printer, const Expression *expression);
/* With `is_converted`, C converts the result where it stands, so any cast of the recipe's is left out. */
void print_recipe(SourcePrinter *printer, const Recipe *recipe, const Expression *expression,
                  bool is_converted, Precedence needed);
void print_builtin(SourcePrinter *printer, const Expression *call);
void print_call(SourcePrinter *printer, const Expression *call);

/* ---- statements.c and functions.c ---- */

void print_statements(SourcePrinter *printer, const Block *block);
void print_function(SourcePrinter *printer, const Function *function);
void print_table(SourcePrinter *printer, const Variable *table);
/* For the kernel hooks. Prints `opening(parameters)` and the brace that follows. */
void print_signature(SourcePrinter *printer, const char *opening, const StringList *parameters);
const char *parameter_text(SourcePrinter *printer, const Variable *parameter);
/* Declares a static shared variable inside the kernel. `keyword` is for a target whose spaces have none. */
void print_shared_variable(SourcePrinter *printer, const SharedSlot *slot, const char *keyword);
/* The slot of a shared variable that the kernel has. */
const SharedSlot *find_slot(const Function *kernel, const Variable *variable);

#endif
