/* Semantic analysis: gives syntax its meaning, by the rules of C or of C++17, and drives irgen/.
 *
 * A declaration first becomes an unresolved Symbol, and gets its type when it is needed: at once in .k and in
 * blocks, at its first use otherwise. A function's body is checked once for each Instance, statement by
 * statement. Each full expression becomes a typed tree (node.h), and only then IR.
 *
 * This header has the state that all the parts share, and the ways in which they report errors.
 */
#ifndef KCC_PARSER_SEMA_SEMA_H
#define KCC_PARSER_SEMA_SEMA_H

#include "ir/build.h"
#include "ir/fold.h"
#include "ir/query.h"
#include "parser/library/headers.h"
#include "parser/parser.h"
#include "parser/sema/node.h"
#include "support/limits.h"

typedef struct Cleanup Cleanup;
typedef struct Labels Labels;
typedef struct Linker Linker;

/* The first error in a piece of work that is done only once. It is repeated at each later use of the work. */
struct Failure {
    DiagnosticKind kind;
    Span span;
    const char *message; /* NULL if the error has been reported. */
};

/* Where `break` or `continue` leads. */
typedef struct {
    bool exists;
    const Cleanup *cleanups;
} JumpTarget;

/* The current position of the analysis. It is saved and restored around resolving a symbol or checking
 * another body. */
typedef struct {
    Scope *scope;
    TokenOrder position; /* The position of the expression that is being checked. */
    Span user_span;      /* Where to report an error that lies in a built-in header. */
    Instance *instance;
    bool is_unevaluated;

    Block *block;               /* Receives the statements that are emitted. */
    Block *root;                /* The block in which the full expression began. */
    const Cleanup *cleanups;    /* The objects to destroy on leaving the function from here. */
    const Cleanup *temporaries; /* The objects to destroy at the end of the full expression. */
    bool is_conditional;        /* This part of the full expression may be skipped. */
    bool is_in_expression;      /* This is inside a statement expression, which no jump may leave. */
    unsigned loop_depth;
    JumpTarget break_exit, continue_exit;
    Labels *labels;
} Frame;

/* Whether errors are being reported, and which have happened. */
typedef struct {
    bool is_quiet; /* During tentative analysis, errors are counted but not reported. */
    /* This is the immediate context of a template's substitution, C++17 [temp.deduct]. */
    bool is_substituting;
    size_t count;
    const Failure *first;
    /* A failure that comes from a limitation of kcc, and so must not count as a substitution failure. */
    const Failure *hard;
} Errors;

struct Sema {
    Module *module;
    Context *context;
    const ParseOptions *options;
    Linker *linker;
    uint32_t unit; /* Its number among the linker's units. */
    const DialectRules *rules;
    bool is_cplusplus;
    const Preprocessed *input;
    Library *library;
    Headers headers;
    const SyntaxFile *file;
    Scope *file_scope;
    Frame frame;
    Errors errors;
    unsigned depth;
    bool is_in_host_code;
    /* Set while a braced argument is ranked, since narrowing does not affect ranking. */
    bool allows_narrowing;

    struct {
        Name constructor, destructor, conversion, assignment, call, self;
    } names;
    Map types; /* The interned types, by their hash. */
    const SourceType *basic_types[SOURCE_NULL + 1];
    Map predefined_types; /* Keyed both by name and by the IR's type. */

    Map reported_names;      /* an undeclared name -> the instance in which it was last reported */
    Map unparsed_names;      /* a name -> the Problem of some unparsed text that contains it */
    Map out_of_line_members; /* a member's name -> the SymbolList of its definitions outside a class */
    Map c_functions;         /* a name -> the SymbolList of its `extern "C"` declarations */
    Map instances;           /* Function -> Instance */
    Map known_values;        /* const Variable -> its initializer */
    Map assigned;            /* the parameters that have been assigned to so far */
    Map addressed;           /* the private variables whose address has been taken so far */
    Map fitted_assumptions;  /* each --assume that is valid in some kernel */
    Map library_wrappers;    /* the Instances that wrap_library_function() has made */
    Map string_tables;       /* a string literal -> the constant array that holds its bytes */

    SymbolList kernels; /* Every declaration of a kernel, in source order. */
    SymbolList instantiations, host_functions, assertions;
    SymbolList globals;           /* Under --default-device, the variables outside functions. */
    InstanceList functions;       /* Every instance that has a Function. */
    InstanceList needed;          /* The instances that a kernel reaches; in .k, all of them. */
    size_t checked_count;         /* How many of those have had their bodies checked. */
    VariableList variables;       /* The variables that may go into the module's list. */
    VariableList external_arrays; /* CUDA's `extern __shared__` arrays. */
    /* The functions that a pointer may hold, and those that call through a pointer. */
    InstanceList addressed_functions, dispatchers;

    /* Counters and budgets for the kinds of work that have a limit. */
    size_t expression_count, filler_count, template_count, folding_steps, evaluation_steps, host_walks;
};

Diagnostic *report(Sema *sema, DiagnosticKind kind, Span span, const char *format, ...) PRINTF_LIKE(4);
/* Reports an error, and evaluates to NULL. */
#define REJECT(sema, kind, ...) (report(sema, DIAGNOSTIC_##kind, __VA_ARGS__), NULL)
#define NOTE(sema, ...) diagnostic_note((sema)->context, __VA_ARGS__)
void report_problem(Sema *sema, const Problem *problem);
/* Counts an error that has been reported by other means. */
void count_error(Sema *sema);
/* Reports the failure again, if there is one. Returns true if there is none. */
bool repeat_failure(Sema *sema, const Failure *failure);

/* Tentative analysis: between these two calls, errors are neither reported nor kept. The second returns true
 * if there were none. */
Errors begin_tentative(Sema *sema);
bool end_tentative(Sema *sema, Errors outer);
/* Tentative analysis for SFINAE. Its failure decides what the program means, so a failure that comes from a
 * limitation of kcc is reported. */
Errors begin_substitution(Sema *sema);
bool end_substitution(Sema *sema, Errors outer);

/* A definition is resolved once, when it is first needed, in a frame of its own. This is the state to return
 * to afterwards. */
typedef struct {
    Frame frame;
    Errors errors;
} SuspendedAnalysis;
SuspendedAnalysis begin_definition(Sema *sema, Scope *scope, Span span);
const Failure *end_definition(Sema *sema, const SuspendedAnalysis *outer);

/* Moves to a scope outside any function, and returns the frame to put back. */
Frame enter_frame(Sema *sema, Scope *scope);
/* These two surround each call that may recurse without bound, and enforce the limit on depth. */
void descend(Sema *sema, Span span);
void ascend(Sema *sema);
Name intern(const Sema *sema, const char *text);
bool is_in_header(const Sema *sema, Span span);
/* The span itself or, if it lies in a built-in header, the user's text that led there. */
Span user_span(const Sema *sema, Span span);
/* Whether the current scope's declarations are resolved as they are met. */
bool resolves_at_once(const Sema *sema);

#endif
