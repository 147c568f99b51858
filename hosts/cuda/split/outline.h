/* The parts of a C++ declaration, as far as its tokens alone can tell them. Where a guess is wrong, the host
 * compiler refuses the text that was made from it. */
#ifndef KCC_HOSTS_CUDA_SPLIT_OUTLINE_H
#define KCC_HOSTS_CUDA_SPLIT_OUTLINE_H

#include "hosts/cuda/split/host_text.h"

#define SPACE_MARKERS "__global__ __device__ __host__ __shared__ __constant__ __managed__"

typedef LIST_OF(Stretch) StretchList;

/* Each of these steps over what starts at `index`, and returns `index` if it is something else. */
size_t pass_attributes(const HostText *host, size_t index);
size_t skip_angles(const HostText *host, size_t index);
/* Such as `::a::template b<int>::c`. */
size_t skip_name(const HostText *host, size_t index);
/* With its `requires` clause. */
size_t skip_template_header(const HostText *host, size_t keyword);
size_t pass_specifiers(const HostText *host, size_t index, bool *has_type);

/* Cuts at the commas that are outside brackets and template arguments. */
StretchList split_list(const HostText *host, Stretch list);

/* The first token of the declaration that `index` is a specifier of. */
size_t declaration_start(const HostText *host, size_t index);
/* The `{` of the function or lambda whose parameters end at `closer`, or 0 if it is only declared. */
size_t find_body(const HostText *host, size_t closer);

typedef struct {
    size_t name;           /* Its last identifier, or else the token before which a name would stand. */
    size_t qualified_name; /* The first token of the name with its qualifier. */
    size_t next;           /* Just past the name and its template arguments. */
    bool has_name, is_pack, is_nested;
} Declarator;

/* `index` is past the specifiers. `is_nested` tells that the name is in brackets, as in `(*name)[4]`. */
Declarator read_declarator(const HostText *host, size_t index);
/* The same, from the start of a function's parameter or of a template's. */
Declarator read_parameter(const HostText *host, size_t index);
Declarator read_template_parameter(const HostText *host, size_t index);
/* Whether the bracket after a declared name holds values, as in `Point origin(1, 2)`, and not parameters. */
bool holds_initializer(const HostText *host, size_t opener);
/* The parameters of the template header that starts at `keyword`. */
StretchList template_parameters(const HostText *host, size_t keyword);
/* Whether the template's parameter takes a type, rather than a value or a template. */
bool is_type_parameter(const HostText *host, size_t index);

#endif
