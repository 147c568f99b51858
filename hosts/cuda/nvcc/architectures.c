/* -arch and -gencode. No GPU code is made, so all that they decide is the value of __CUDA_ARCH__. */
#include "hosts/cuda/nvcc/nvcc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int known[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90};

static void add_number(Build *build, int number)
{
    size_t place = 0;
    while (place < build->architectures.count && build->architectures.items[place] < number)
        place++;
    if (place < build->architectures.count && build->architectures.items[place] == number)
        return;
    LIST_PUSH(build->context, &build->architectures, number);
    int *items = build->architectures.items;
    memmove(items + place + 1, items + place, (build->architectures.count - 1 - place) * sizeof *items);
    items[place] = number;
}

void add_architecture(Build *build, const char *name)
{
    if (strcmp(name, "native") == 0) {
        add_number(build, DEVICE_ARCHITECTURE);
    } else if (strcmp(name, "all") == 0 || strcmp(name, "all-major") == 0) {
        for (size_t i = 0; i < COUNT_OF(known); i++)
            if (strcmp(name, "all") == 0 || known[i] % 10 == 0)
                add_number(build, known[i]);
    } else {
        char *end = NULL;
        const bool has_prefix =
            starts_with(name, "sm_") || starts_with(name, "compute_") || starts_with(name, "lto_");
        const long number = has_prefix ? strtol(strchr(name, '_') + 1, &end, 10) : 0;
        if (number < 10 || number > 999 || (*end && strcmp(end, "a") != 0 && strcmp(end, "f") != 0))
            FAIL(build, USAGE, "'%s' is not a GPU architecture, such as sm_90, compute_80 or native", name);
        add_number(build, (int)number);
    }
}

void add_code_specification(Build *build, const char *specification)
{
    const char *name = strstr(specification, "arch=");
    if (!name)
        FAIL(build, USAGE, "-gencode takes arch=NAME,code=NAME, not '%s'", specification);
    name += strlen("arch=");
    name += strspn(name, "\\\"");
    add_architecture(build, context_copy_text(build->context, name, strcspn(name, ",\\\" ")));
}

/* A GPU runs the newest code that it can, and host code that has asked for its capability counts on that. */
int chosen_architecture(const Build *build)
{
    int chosen = DEFAULT_ARCHITECTURE;
    for (size_t i = 0; i < build->architectures.count; i++)
        if (i == 0 || build->architectures.items[i] <= DEVICE_ARCHITECTURE)
            chosen = build->architectures.items[i];
    return chosen;
}

const char *architecture_list(const Build *build)
{
    Text text = {0};
    for (size_t i = 0; i < build->architectures.count; i++)
        text_format(build->context, &text, "%s%d0", i ? "," : "", build->architectures.items[i]);
    return text.length ? text_string(&text) : context_format(build->context, "%d0", DEFAULT_ARCHITECTURE);
}

void print_architectures(const char *prefix)
{
    for (size_t i = 0; i < COUNT_OF(known); i++)
        printf("%s_%d\n", prefix, known[i]);
}
