/* The host compiler cannot read what a `__device__` function says, so its body becomes one that stops the
 * program. The declaration stays, since host code may name it as a template's argument. */
#include "hosts/cuda/split/splitter.h"

/* What no host header can stand in for. */
#define ONLY_ON_A_GPU                                                                                        \
    "threadIdx blockIdx blockDim gridDim __shared__ __syncthreads __syncwarp asm __asm__ __asm "             \
    "cooperative_groups "                                                                                    \
    "thread_block thread_group __activemask __ballot_sync __any_sync __all_sync __shfl_sync __shfl_up_sync " \
    "__shfl_down_sync __shfl_xor_sync cub nvcuda"

/* Thrust's CPU back end calls device functions on the host. */
bool keeps_device_body(const Splitter *splitter, size_t brace)
{
    const HostText *host = &splitter->host;
    for (size_t index = brace; splitter->uses_thrust && index < host->edits[brace].partner; index++)
        if (is_one_of(host, index, ONLY_ON_A_GPU))
            return false;
    return splitter->uses_thrust;
}

const char *parameter_uses(const HostText *host, size_t opener)
{
    const StretchList parameters = split_list(host, (Stretch){opener + 1, host->edits[opener].partner});
    Text uses = {0};
    for (size_t index = 0; index < parameters.count; index++) {
        const Declarator parameter = read_parameter(host, parameters.items[index].first);
        if (parameter.has_name)
            text_format(host->context, &uses, parameter.is_pack ? "(void)sizeof...(%s); " : "(void)%s; ",
                        token_at(host, parameter.name)->text);
    }
    return text_string(&uses);
}

/* The initializer of another file's variable may take the address of such a function. */
static bool is_exported(const Splitter *splitter, const MarkedDeclaration *function)
{
    for (size_t depth = 0; depth < splitter->braces.count; depth++)
        if (!splitter->braces.items[depth].is_namespace)
            return false;
    return splitter->source->is_relocatable && function->header == function->specifiers.first &&
           !has_specifier(splitter, function, "static");
}

void rewrite_device_function(Splitter *splitter, const MarkedDeclaration *function)
{
    HostText *host = &splitter->host;
    /* A constant expression on the host may need the body. */
    if (has_specifier(splitter, function, "constexpr consteval"))
        return;
    /* An inline function costs nothing unless it is used, and two files may each have their own. */
    if (!has_specifier(splitter, function, "inline __inline__ __inline"))
        insert_after(host,
                     find_word(host, function->specifiers, "__device__") < function->declarators
                         ? find_word(host, function->specifiers, "__device__")
                         : function->declarators - 1,
                     is_exported(splitter, function) ? " __attribute__((used)) inline " : " inline ");
    /* The host runs the empty constructor of a device variable too. */
    const size_t closer = host->edits[function->body].partner;
    const bool is_empty = closer == function->body + 1;
    if (!is_empty && keeps_device_body(splitter, function->body))
        return;
    drop_tokens(host, (Stretch){function->body + 1, closer + 1});
    insert_after(host, function->body, "%s", parameter_uses(host, function->parameters));
    if (!is_empty)
        insert_after(host, function->body, "::__kcc::device_only(%s); ",
                     place_arguments(host, function->declarator.name));
    insert_after(host, function->body, "}");
}
