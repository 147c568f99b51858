/* The one printer behind the three source targets.
 *
 * It runs after the lowerings and only spells. Functions are printed first; what they turn out to need
 * (types, support code, a preamble) is put before them at the end.
 */
#ifndef KCC_CODEGEN_SOURCE_PRINTER_H
#define KCC_CODEGEN_SOURCE_PRINTER_H

#include "codegen/source/language.h"
#include "codegen/source/namer.h"
#include "passes/lower/usage.h"
#include "support/text.h"

enum { LINE_WIDTH = 100, INDENT_WIDTH = 4 };

/* C's, from the loosest. */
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
    unsigned casts_to; /* scalar kinds, a bit each, that a cast reads other memory as */
    unsigned
        pointers_to; /* of those, the ones whose pointers travel on, so that all such pointers are marked */
    Map structs;     /* the structs that a cast reads other memory as */
    bool tightens_shared; /* a pointer into shared memory is cast to a type with a stricter alignment */
} Aliasing;

struct Printer {
    Context *context;
    const Module *module;
    TypeTable *types; /* the module's, to which the printer may add the types that it spells */
    const Language *language;
    Namer *namer;
    Aliasing aliasing;

    Text *output;
    unsigned depth;
    UsageTable usage; /* in the current function */
    const char *path; /* under -g, where the consumer takes the next line to come from */
    uint32_t line;

    /* What the printed code needs before it. */
    Text enumerators, aliases, support;
    Map written; /* the pieces of those */
    LIST_OF(const Type *) structs;
    Map struct_names;
    Map unions_as_bytes; /* those that a table initialises byte by byte */
    bool uses_double, uses_infinity, uses_nan;
    bool has_infinity_or_nan_in_table;
    uint64_t table_bytes;
};

/* ---- output.c ---- */

void put(Printer *printer, const char *text);
void put_format(Printer *printer, const char *format, ...) PRINTF_LIKE(2);
/* Ends the line and indents the next one. */
void new_line(Printer *printer);
/* Starts the line that holds code from `span`. */
void start_line(Printer *printer, Span span);
/* Opens a bracket if something that binds as `own` stands where `needed` is needed; returns whether it did.
 */
bool open_bracket(Printer *printer, Precedence own, Precedence needed);
void close_bracket(Printer *printer, bool is_open);
/* Appends `text` to a section unless it has been written before. */
void write_once(Printer *printer, Text *section, const char *text);

/* ---- wrapping.c ---- */

/* Puts finished code, with its long lines broken. */
void put_wrapped(Printer *printer, const char *text);

/* ---- types.c ---- */

/* Where an object lives and how it is qualified. SPACE_UNKNOWN writes no keyword. */
typedef struct {
    AddressSpace space;
    unsigned qualifiers;
    bool is_in_memory; /* its bytes can be seen */
    bool is_aliased;
} Residence;

/* `declarator` may be empty. */
const char *declaration_text(Printer *printer, const Type *type, const char *declarator, Residence residence);
const char *type_text(Printer *printer, const Type *type);
/* For a cast to a pointer, which may read memory of another type. */
const char *cast_text(Printer *printer, const Type *type);
/* A scalar or vector type as one word. */
const char *type_word(Printer *printer, const Type *type);
/* Empty unless `align` is stricter than the type's own. */
const char *alignment_text(Printer *printer, uint32_t align, uint32_t natural);
/* The declaration of a variable that has been given `name`. */
const char *variable_text(Printer *printer, const Variable *variable, const char *name);
const char *lane_name(const Type *vector, unsigned lane);
/* Whether the target has no type of its own for this vector. */
bool is_own_vector(Printer *printer, const Type *vector);
void print_struct_definitions(Printer *printer);

/* ---- aliasing.c ---- */

Aliasing find_aliasing(const Module *module, const Language *language);
bool aliasing_has(unsigned kinds, const Type *type);

/* ---- constants.c ---- */

/* With `is_loose`, C converts the constant where it stands, so it needs no suffix or cast. */
void print_constant(Printer *printer, const Expression *constant, bool is_loose, Precedence needed);
/* A constant that the text needs and the IR does not hold, such as the label of a case. */
const Expression *constant_for_text(Printer *printer, const Type *type, Scalar value, Name enumerator);
bool constant_fits_int(const Expression *constant);
void print_composite(Printer *printer, const Expression *value, Precedence needed);
void print_union_bytes(Printer *printer, const Expression *value);
void print_initializer(Printer *printer, const Expression *value, bool is_table);

/* ---- expressions.c and implicit.c ---- */

/* Text with exactly the expression's type. */
void print_expression(Printer *printer, const Expression *expression, Precedence needed);
/* Where C converts to the expression's type anyway: in an assignment, an argument or a `return`. */
void print_converted(Printer *printer, const Expression *expression);
/* Where C only tests for zero. */
void print_condition(Printer *printer, const Expression *condition, Precedence needed);
/* Where C promotes a narrow integer. */
void print_promoted(Printer *printer, const Expression *expression);
void print_assignment(Printer *printer, const Expression *target, const Expression *value);

/* ---- calls.c ---- */

const Recipe *recipe_for(const Printer *printer, const Expression *expression);
/* With `is_loose`, the cast that the recipe may need is left out. */
void print_recipe(Printer *printer, const Recipe *recipe, const Expression *expression, bool is_loose,
                  Precedence needed);
void print_builtin(Printer *printer, const Expression *call);
void print_call(Printer *printer, const Expression *call);

/* ---- statements.c and functions.c ---- */

void print_statements(Printer *printer, const Block *block);
void print_function(Printer *printer, const Function *function);
void print_table(Printer *printer, const Variable *table);
/* For the kernel hooks. Prints `opening(parameters)` and the brace that follows. */
void print_signature(Printer *printer, const char *opening, const StringList *parameters);
const char *parameter_text(Printer *printer, const Variable *parameter);
/* Declares a static shared variable inside the kernel. `keyword` is for a target whose spaces have none. */
void print_shared_variable(Printer *printer, const SharedSlot *slot, const char *keyword);
/* The slot of a shared variable that the kernel has. */
const SharedSlot *find_slot(const Function *kernel, const Variable *variable);
/* The most threads that the kernel's blocks can have, or 0. */
uint32_t kernel_thread_bound(const Function *kernel);

#endif
