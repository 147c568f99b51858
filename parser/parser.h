/* The front end's interface: tokens in, IR out. No later stage knows the syntax tree or the dialect. */
#ifndef KCC_PARSER_PARSER_H
#define KCC_PARSER_PARSER_H

#include "ir/ir.h"
#include "lexer/preprocess.h"
#include "parser/dialect.h"

#include <kcc/hosting.h>

typedef struct {
    const char *text; /* as the user wrote it */
    uint32_t size[3];
    size_t kernels_before; /* the number of --kernel options that precede it */
} BlockOption;

typedef struct ParseOptions ParseOptions;

typedef struct {
    Preprocessed input;
    const ParseOptions *options;
} UnitSource;

struct ParseOptions {
    Dialect dialect;
    StringList kernels;     /* each --kernel: NAME, NEW=NAME or NEW=NAME<ARGUMENTS>; none selects all */
    StringList assumptions; /* each --assume, which becomes an assume() at the start of the kernels it fits */
    LIST_OF(BlockOption) blocks; /* each --block; sema/block_options.c matches them with the kernels */
    bool is_device_default;      /* --default-device: in CUDA, a function with no marker is device code */

    /* For a unit of a whole program. */
    LIST_OF(kcc_instance) instances; /* These stand in for `kernels`. */
    const char *appendix;            /* Text that follows the source, with no macro expanded. */
    uint64_t fingerprint;            /* It tells apart units, even those that are made from one path. */
    /* The units that may define what this one only declares, and a way to preprocess one of them. */
    LIST_OF(kcc_unit) linked_units;
    const UnitSource *(*read_unit)(Context *context, kcc_unit unit);
    bool *supplies;          /* As in kcc_unit_request. */
    bool lacks_linked_units; /* They are not known yet, so no missing definition is an error. */
    bool checks_duplicates;  /* Read them all, to see that no function is defined twice. */
    /* The module is to list only the variables whose initializers hold pointers to functions. */
    bool lists_function_tables;
};

/* Fills the module with the selected kernels and what they reach. The IR is valid only if no error was
 * reported. Pointers whose address space the source does not give have SPACE_UNKNOWN. */
void parse_module(Module *module, const Preprocessed *input, const ParseOptions *options);
#endif
