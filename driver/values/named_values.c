/* Keeps track of which assignments have been used, so that a misspelt name is an error. */
#include "driver/values/named_values.h"

#include "driver/options.h"
#include "driver/values/npy.h"
#include "driver/values/patterns.h"
#include "support/limits.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* A name may have a dot, as a helper's array does in "helper.array". */
bool is_assignment(const char *word)
{
    const char *end = word;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '.' || (unsigned char)*end >= 0x80)
        end++;
    return end != word && *end == '=';
}

void assignments_add(Assignments *assignments, const char *word)
{
    Context *context = assignments->context;
    const size_t length = strcspn(word, "=");
    const Name name = name_intern_range(context, word, length);
    for (size_t i = 0; i < assignments->list.count; i++)
        if (assignments->list.items[i].name == name)
            diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN, "'%s' is given a value twice", name);
    LIST_PUSH(context, &assignments->list, (Assignment){name, word + length + 1, false});
}

const Assignment *assignments_find(Assignments *assignments, const char *name)
{
    for (size_t i = 0; i < assignments->list.count; i++) {
        Assignment *assignment = &assignments->list.items[i];
        if (strcmp(assignment->name, name) == 0) {
            assignment->is_used = true;
            return assignment;
        }
    }
    return NULL;
}

void assignments_refuse_unused(const Assignments *assignments, const StringList *names)
{
    for (size_t i = 0; i < assignments->list.count; i++) {
        if (assignments->list.items[i].is_used)
            continue;
        Text list = {0};
        for (size_t j = 0; j < names->count; j++)
            text_format(assignments->context, &list, "%s%s", j ? ", " : "; values can be given to ",
                        names->items[j]);
        diagnose_fatal(assignments->context, DIAGNOSTIC_USAGE, NO_SPAN, "nothing named '%s' takes a value%s",
                       assignments->list.items[i].name, text_string(&list));
    }
}

uint32_t assigned_count(Context *context, const Assignment *assignment)
{
    return (uint32_t)option_number(context,
                                   context_format(context, "the shared array '%s'", assignment->name),
                                   assignment->value, 0, LIMIT_TYPE_BYTES);
}

Elements assignments_read_file(Assignments *assignments, const char *path, const Type *type)
{
    Context *context = assignments->context;
    Elements elements = elements_of_type(context, type);
    Text file = {0};
    const int error = text_read_file(context, &file, path, SIZE_MAX / 4);
    if (error)
        diagnose_fatal(context, DIAGNOSTIC_FILE_ACCESS, NO_SPAN, "cannot read '%s': %s", path,
                       strerror(error));
    LIST_PUSH(context, &assignments->files_read, path);
    npy_read(context, path, &file, &elements);
    return elements;
}

Elements assigned_elements(Assignments *assignments, const Assignment *assignment, const Type *type)
{
    const char *extension = strrchr(assignment->value, '.');
    if (extension && strcasecmp(extension, ".npy") == 0)
        return assignments_read_file(assignments, assignment->value, type);
    const Pattern pattern = pattern_read(assignments->context, assignment->name, assignment->value, type);
    return pattern_expand(assignments->context, assignment->name, &pattern);
}

Elements assigned_value(Assignments *assignments, const Assignment *assignment, const Type *type)
{
    const Elements value = assigned_elements(assignments, assignment, type);
    if (value.count != 1)
        diagnose_fatal(assignments->context, DIAGNOSTIC_USAGE, NO_SPAN, "'%s' takes one '%s', not '%s'",
                       assignment->name, type_spelling(assignments->context, type), assignment->value);
    return value;
}
