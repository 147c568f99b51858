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

/* The first error in a piece of work that is done only once. It is repeated at each later use of the work. */
struct Failure {
    DiagnosticKind kind;
    Span span;
    const char *message; /* NULL if the user has been told */
};

/* Where `break` or `continue` leads. */
typedef struct {
    bool exists;
    const Cleanup *cleanups;
} Exit;

/* Where the analysis is. Resolving a symbol or checking another body sets the frame aside for a while. */
typedef struct {
    Scope *scope;
    TokenOrder position; /* of the expression being checked */
    Span user_span;      /* where an error in the text of a header is reported */
    Instance *instance;
    bool is_unevaluated;

    Block *block;               /* receives the statements */
    Block *root;                /* the block in which the full expression began */
    const Cleanup *cleanups;    /* what leaving the function from here would destroy */
    const Cleanup *temporaries; /* what the end of the full expression destroys */
    bool is_conditional;        /* in a part of the full expression that may be skipped */
    bool is_in_expression;      /* in a statement expression, which no jump may leave */
    unsigned loop_depth;
    Exit break_exit, continue_exit;
    Labels *labels;
} Frame;

/* Whether errors are heard, and which have happened. */
typedef struct {
    bool is_quiet;        /* they are counted but not reported, while something is only being tried */
    bool is_substituting; /* in the immediate context of a template's substitution, C++17 [temp.deduct] */
    size_t count;
    const Failure *first;
    const Failure *hard; /* one that is kcc's own limit, so it tells nothing about the program */
} Errors;

struct Sema {
    Module *module;
    Context *context;
    const ParseOptions *options;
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
    bool allows_narrowing; /* while braces are ranked as an argument, which is before narrowing counts */

    struct {
        Name constructor, destructor, conversion, assignment, call, self;
    } names;
    Map types; /* by their hash */
    const SourceType *basic_types[SOURCE_NULL + 1];
    Map predefined_types; /* by name, and by the IR's struct */

    Map reported_names;  /* an undeclared name -> the instance in which it was last reported */
    Map lost_names;      /* name -> the Problem of some text that held it and did not parse */
    Map outside_members; /* a member's name -> the SymbolList of its definitions outside a class */
    Map c_functions;     /* SymbolLists of those declared `extern "C"`, by name */
    Map instances;       /* Function -> Instance */
    Map known_values;    /* const Variable -> its initializer */
    Map assigned;        /* the parameters that have been assigned to so far */
    Map addressed;       /* the private variables whose address has been taken so far */
    Map fitted_assumptions, library_wrappers, string_tables;

    SymbolList kernels; /* every declaration of one, in source order */
    SymbolList instantiations, host_functions, assertions;
    SymbolList globals;           /* under --default-device, the variables outside functions */
    InstanceList functions;       /* every instance that has a Function */
    InstanceList needed;          /* those that a kernel reaches; in .k, all */
    VariableList variables;       /* those that a module lists */
    VariableList external_arrays; /* CUDA's extern __shared__ */

    /* Work that has a limit. */
    size_t expression_count, filler_count, template_count, folding_steps, evaluation_steps, host_walks;
};

Diagnostic *report(Sema *sema, DiagnosticKind kind, Span span, const char *format, ...) PRINTF_LIKE(4);
/* Reports, and gives NULL. */
#define REJECT(sema, kind, ...) (report(sema, DIAGNOSTIC_##kind, __VA_ARGS__), NULL)
#define NOTE(sema, ...) diagnostic_note((sema)->context, __VA_ARGS__)
void report_problem(Sema *sema, const Problem *problem);
/* Counts an error that the user has been told of by other means. */
void count_error(Sema *sema);
/* Returns whether there was none. */
bool repeat_failure(Sema *sema, const Failure *failure);

/* Between these, errors are neither reported nor kept. The second returns whether there was none. */
Errors begin_attempt(Sema *sema);
bool end_attempt(Sema *sema, Errors outer);
/* An attempt whose failure decides what the program means. So one that is kcc's own limit is reported. */
Errors begin_substitution(Sema *sema);
bool end_substitution(Sema *sema, Errors outer);

/* Work that is done once, for whoever needs it first, in a frame of its own. */
typedef struct {
    Frame frame;
    Errors errors;
} Definition;
Definition begin_definition(Sema *sema, Scope *scope, Span span);
const Failure *end_definition(Sema *sema, const Definition *outer);

/* Moves to a scope outside any function, and returns the frame to put back. */
Frame enter_frame(Sema *sema, Scope *scope);
/* Each call that may recurse without bound stands between these. */
void descend(Sema *sema, Span span);
void ascend(Sema *sema);
Name intern(const Sema *sema, const char *text);
bool is_in_header(const Sema *sema, Span span);
/* The span itself, or for one in a header the user's text that led there. */
Span user_span(const Sema *sema, Span span);
/* Whether the current scope's declarations are resolved as they are met. */
bool resolves_at_once(const Sema *sema);

#endif
