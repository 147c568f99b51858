/* Reads the two texts that units.h describes, as GCC and Clang each spell them. */
#include "hosts/cuda/units.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool unit_read(const char *text, size_t size, UnitRecord *record)
{
    char *next;
    if (strtoul(text + strlen(UNIT_MAGIC), &next, 10) != UNIT_VERSION)
        return false;
    record->id = strtoull(next, &next, 16);
    if (next[0] != ' ' || !next[1])
        return false;
    record->is_relocatable = next[1] == 'r';
    record->unit.size = strtoull(next + 2, &next, 10);
    record->unit.archive = (const unsigned char *)next + 1;
    return *next == ':' && record->unit.size < size - (size_t)(next - text);
}

static void erase(char *start, const char *end)
{
    memmove(start, end, strlen(end) + 1);
}

/* Rewrites the parts of a type's name that no source can spell. */
static void make_readable(char *text)
{
    /* No replacement is longer than what it replaces. GCC prints a negative `char` as 32 bits, in octal. */
    static const char *const replacements[][2] = {{"{anonymous}::", ""},
                                                  {"(anonymous namespace)::", ""},
                                                  {"<unnamed>::", ""},
                                                  {"__cxx11::", ""},
                                                  {"__kcc::cast_to<", "("},
                                                  {", __kcc::end_of_cast>*, ", ")"},
                                                  {", __kcc::end_of_cast> *, ", ")"},
                                                  {"__kcc::no_cast*, ", ""},
                                                  {"__kcc::no_cast *, ", ""},
                                                  {"'\\377777776", "'\\2"},
                                                  {"'\\377777777", "'\\3"}};
    for (size_t index = 0; index < sizeof replacements / sizeof *replacements; index++) {
        const char *old = replacements[index][0], *new = replacements[index][1];
        for (char *found; (found = strstr(text, old));) {
            const char *end = found + strlen(old);
            for (const char *next = new; *next; next++)
                *found++ = *next;
            erase(found, end);
        }
    }
    /* A closure's name may hold others, so the innermost goes first. What stays is `__kcc::end_of_closure`.
     */
    for (char *end = text; (end = strstr(end, "__kcc::end_of_closure>"));) {
        char *start = end;
        while (start > text && strncmp(start, "__kcc::closure<", strlen("__kcc::closure<")) != 0)
            start--;
        char *closer = strchr(end, '>');
        erase(closer, closer + 1);
        erase(start, end);
        end = start;
    }
}

/* Reads from just past KERNEL_TAG_PREFIX. `storage` has room for the text and one more terminator. */
static bool read_tag(const char *tag, char *storage, KernelDescription *description)
{
    char *next;
    kcc_instance *instance = &description->instance;
    description->unit_id = strtoull(tag, &next, 16);
    size_t *const numbers[] = {&instance->definition, &instance->definition_count};
    for (size_t index = 0; index < 2 && *next == '_'; index++)
        *numbers[index] = strtoul(next + 1, &next, 10);
    const char *end = strrchr(next, '>');
    if (*next++ != '_' || !end)
        return false;
    while (end[-1] == ' ')
        end--;
    const size_t length = strcspn(next, "<> ");
    instance->name = memcpy(storage, next, length);
    char *arguments = memcpy(storage + length + 1, next + length, (size_t)(end - next) - length);
    make_readable(arguments);
    instance->arguments = arguments;
    return true;
}

KernelDescription *description_read(const char *text)
{
    const char *list = strstr(text, "__kcc::arguments<"),
               *tag = list ? strstr(list, KERNEL_TAG_PREFIX) : NULL;
    if (!tag)
        return NULL;
    const size_t most_numbers = (size_t)(tag - list);
    KernelDescription *description =
        calloc(1, sizeof *description + most_numbers * sizeof(size_t) + strlen(tag));
    if (!description)
        return NULL;
    size_t count = 0;
    for (const char *next = list; *next && *next != '>';)
        if (isdigit((unsigned char)*next))
            description->layout[count++] = strtoul(next, (char **)&next, 10);
        else
            next++;
    description->parameter_count = count / 2;
    if (read_tag(tag + strlen(KERNEL_TAG_PREFIX), (char *)&description->layout[most_numbers], description))
        return description;
    free(description);
    return NULL;
}

const kcc_parameter_info *description_mismatch(const KernelDescription *description,
                                               const kcc_kernel_info *kernel)
{
    const size_t count = description->parameter_count;
    for (size_t index = 0; index < kernel->parameter_count && !kernel->parameters[index].is_variable;
         index++) {
        const kcc_parameter_info *parameter = &kernel->parameters[index];
        if (index >= count || parameter->size != description->layout[index] ||
            parameter->align != description->layout[count + index])
            return parameter;
    }
    return NULL;
}
