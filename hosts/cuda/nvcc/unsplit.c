/* Stands in until hosts/cuda/split is there: host code builds, with the execution spaces blanked out. */
#include "hosts/cuda/split/split.h"

#include <string.h>

__attribute__((weak)) bool split_source(Context *context, const CudaSource *source, Text *host_text)
{
    static const char *const words[] = {"__global__", "__device__", "__host__", "__constant__",
                                        "__managed__"};
    text_append(context, host_text, text_string(&source->preprocessed));
    for (size_t i = 0; i < COUNT_OF(words); i++)
        for (char *at = host_text->bytes; (at = strstr(at, words[i]));)
            memset(at, ' ', strlen(words[i]));
    return true;
}

__attribute__((weak)) bool check_object(Context *context, const Text *object)
{
    return context && object;
}

__attribute__((weak)) bool check_linked_program(Context *context, const Text *program)
{
    return context && program;
}
