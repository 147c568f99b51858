/* What each dialect has without declaring it: macros, type names, constants and functions.
 *
 * The type checker asks here for any name that the user has not declared. A call comes with its arguments
 * already checked and leaves as IR, built from the few builtins of ir/builtins.def.
 */
#ifndef KCC_PARSER_LIBRARY_LIBRARY_H
#define KCC_PARSER_LIBRARY_LIBRARY_H

#include "ir/ir.h"
#include "lexer/preprocess.h"
#include "parser/dialect.h"

typedef struct Library Library;

typedef struct {
    /* A pure value: arrays have decayed and a string literal is an EXPRESSION_STRING. It is not promoted. */
    Expression *value;
    /* It is a `double` made only of unsuffixed literals in .k, which takes the floating type of the other
     * operands. */
    bool is_flexible;
    bool was_struct; /* It came from a conversion function, and C++ allows no second one. */
    bool is_known;   /* It is the integer `known`, perhaps by way of const variables. */
    int64_t known;
} LibraryArgument;

/* C++ tells `long long` from `long` and `signed char` from `char`, where the IR has one type for each pair.
 */
typedef enum {
    SPELLING_PLAIN,
    SPELLING_LONG_LONG,
    SPELLING_SIGNED_CHAR,
    SPELLING_OF_ARGUMENTS, /* as the operands, or what they point to, have it */
} LibrarySpelling;

typedef struct {
    Name name;
    Span span;
    const LibraryArgument *arguments;
    size_t argument_count;
    Block *block; /* Receives the call's side effects and temporaries. */
} LibraryCall;

Library *library_create(Module *module, Dialect dialect);
/* Makes assert() do nothing, for a source that defines NDEBUG. */
void library_drop_assertions(Library *library);

/* Whether the source belongs to a whole CUDA program, where kernels have a heap. */
bool library_has_heap(const Library *library);

/* The dialect's and the target's macros, for PreprocessOptions. */
const char *library_macros(Context *context, Dialect dialect, const Settings *settings);
HeaderNeed library_header_need(Dialect dialect, const char *name, bool is_angled);

/* `uint`, `size_t`, `float4` and so on; NULL for any other name. */
const Type *library_type(Library *library, Name name);
/* `laneIdx`, `warpSize` and so on, as a fresh expression; NULL for any other name. */
Expression *library_value(Library *library, Name name, Span span);
/* Whether the name is `threadIdx`, `blockDim` or another coordinate, and which. */
bool library_coordinate(const Library *library, Name name, Coordinate *coordinate);

/* Which of those types CUDA means by a type's name, by its lanes or by a function's result. */
LibrarySpelling library_spelling(Name name);

bool library_has_function(Library *library, Name name);
/* Sets `result` to a pure value, or to NULL for a void function. Returns false after reporting an error. */
bool library_call(Library *library, const LibraryCall *call, Expression **result);

typedef struct {
    Name attribute;
    Span span;
    int64_t size; /* 0 if the attribute gives no number */
} SubgroupRequest;

void library_require_subgroups(Library *library, const Function *kernel, SubgroupRequest request);
/* Gives the kernel's subgroups their size. All that it calls must be lowered, and free of recursion. */
void library_size_subgroups(Library *library, const Function *kernel);
/* The shared variable of the work-group functions, or NULL if none was called. */
Variable *library_scratch(const Library *library);

/* For a name that kcc knows and refuses (an image, a texture, malloc, CUDA's spelling in a .k file), the
 * whole message that says so; else NULL. */
const char *library_refusal(const Library *library, Name name);
/* Offers every name of the library as a spelling suggestion. */
void library_suggest(const Library *library, Suggestion *suggestion);

#endif
