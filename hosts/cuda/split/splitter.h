/* The state of one split, and its rewrites. Each rewrite has a file, which shows what it writes. */
#ifndef KCC_HOSTS_CUDA_SPLIT_SPLITTER_H
#define KCC_HOSTS_CUDA_SPLIT_SPLITTER_H

#include "hosts/cuda/split/outline.h"
#include "hosts/cuda/split/split.h"

#include <kcc/hosting.h>

/* An open brace around the current token. */
typedef struct {
    size_t brace;
    bool is_namespace; /* Also set for `extern "C" {`. */
    bool is_unnamed;
    Stretch name; /* Such as `a::b`; empty if there is none. */
} OpenBrace;

/* A declaration that has one of SPACE_MARKERS among its specifiers. */
typedef struct {
    size_t first;
    size_t header;      /* Its last `template`, or `specifiers` if it has none. */
    Stretch specifiers; /* From the end of the template headers to the declared name. */
    size_t declarators; /* Where the first declarator starts. */
    Declarator declarator;
    size_t parameters; /* A function's `(`, or 0 for a variable. */
    size_t body;       /* A function's `{`, or 0. */
} MarkedDeclaration;

/* The definition that an `extern` variable gets if the file has none. */
typedef struct {
    Name name;
    size_t semicolon;
    const char *definition;
} StandIn;

typedef struct {
    Context *context;
    HostText host;
    const CudaSource *source;
    uint64_t id;
    LIST_OF(OpenBrace) braces;
    bool uses_thrust;
    Map shadows;     /* The unqualified names of the variables whose shadows may be out of date. */
    Stretch functor; /* The latest outermost body that Thrust may call. */

    LIST_OF(MarkedDeclaration) kernels; /* The definitions. */
    Map declared_external; /* The qualified names of the variables that were declared `extern`. */
    Map defined_variables;
    LIST_OF(StandIn) stand_ins;
    Text appendix; /* For the device's half. */
    size_t lambda_index, lambda_count;
} Splitter;

/* split.c */
bool has_specifier(const Splitter *splitter, const MarkedDeclaration *declaration, const char *words);

/* device_half.c. Prints the diagnostics, and ties the program to the context. Returns whether all went well.
 */
bool report_device_half(Context *context, kcc_status status, kcc_program *program);

/* stubs.c. It runs last, once the definitions of each name can be counted. */
void write_stubs(Splitter *splitter);

/* launches.c. `opener` is the `<<` of `<<<`. */
void rewrite_launch(Splitter *splitter, size_t opener);

/* device_functions.c */
/* Whether the host compiler gets the body, at `brace`, of a function or a lambda that is only `__device__`.
 */
bool keeps_device_body(const Splitter *splitter, size_t brace);
/* Statements that keep the host compiler from warning of the parameters at `opener`, once the body is gone.
 */
const char *parameter_uses(const HostText *host, size_t opener);
void rewrite_device_function(Splitter *splitter, const MarkedDeclaration *function);

/* variables.c */
void rewrite_variables(Splitter *splitter, const MarkedDeclaration *declaration);
/* Runs once all the definitions have been seen. */
void write_stand_ins(Splitter *splitter);
/* Makes the name at `use` stand for the variable's device memory while Thrust is at work. */
void rewrite_variable_use(Splitter *splitter, size_t use);
/* Has that done in the body at `brace`. */
void note_functor(Splitter *splitter, size_t brace);

/* lambdas.c. `marker` follows the captures. */
void rewrite_lambda(Splitter *splitter, size_t marker);

/* locals.c */
/* The objects come first, and then the other values. */
typedef enum {
    LOCAL_VARIABLE,
    LOCAL_FIELD,
    LOCAL_STATIC_FIELD,
    LOCAL_CONSTANT,
    LOCAL_ENUMERATOR,
    LOCAL_TYPE,
    LOCAL_METHOD,
    LOCAL_STATIC_METHOD,
    LOCAL_USING
} LocalKind;

typedef struct {
    LocalKind kind;
    size_t name, end; /* For LOCAL_USING, the whole statement; else the declarator, with its initializer. */
    size_t owner;     /* For a member, the name of its class. */
} Local;

typedef LIST_OF(Local) LocalList;

/* What the functions and classes around `position` have declared so far, outermost first. */
LocalList find_locals(const Splitter *splitter, size_t position);

#endif
