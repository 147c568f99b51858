/* The user's NAME=VALUE words, which give values to parameters and sizes to dynamic shared arrays. A value
 * that does not fit is a usage error, and abandons the work. */
#ifndef KCC_DRIVER_VALUES_NAMED_VALUES_H
#define KCC_DRIVER_VALUES_NAMED_VALUES_H

#include "driver/values/elements.h"

typedef struct {
    Name name;
    const char *value;
    bool is_used;
} Assignment;

typedef LIST_OF(Assignment) AssignmentList;

typedef struct {
    Context *context;
    AssignmentList list;
    StringList files_read; /* the .npy files, which no output may overwrite */
} Assignments;

/* Whether the word has the form NAME=VALUE. */
bool is_assignment(const char *word);
void assignments_add(Assignments *assignments, const char *word);
/* The assignment to `name`, now marked as used, or NULL. */
const Assignment *assignments_find(Assignments *assignments, const char *name);
/* Refuses the first assignment that nothing has asked for. `names` are those that could have been given. */
void assignments_refuse_unused(const Assignments *assignments, const StringList *names);

/* The element count of a dynamic shared array. */
uint32_t assigned_count(Context *context, const Assignment *assignment);
/* Elements of `type`, from a pattern or a .npy file. */
Elements assigned_elements(Assignments *assignments, const Assignment *assignment, const Type *type);
/* The same, for a parameter that takes exactly one. */
Elements assigned_value(Assignments *assignments, const Assignment *assignment, const Type *type);
Elements assignments_read_file(Assignments *assignments, const char *path, const Type *type);

#endif
