/* The files that a compilation has looked at, each found and read once.
 *
 * So every target of an object is compiled from the same text, and the whole of it can be archived and
 * compiled again on a machine that has none of the files.
 */
#ifndef KCC_LEXER_FILES_H
#define KCC_LEXER_FILES_H

#include "support/list.h"
#include "support/map.h"
#include "support/names.h"
#include "support/text.h"

typedef struct {
    StringList paths; /* Every path by which the file was reached. */
    bool is_regular, was_read;
    Text bytes;
} FoundFile;

/* A zeroed set is empty. */
typedef struct {
    LIST_OF(FoundFile *) list;
    Map by_path, by_inode;
    bool is_closed; /* It came from an archive, so the disk is never looked at. */
} FileSet;

/* NULL if there is nothing at that path, or only a folder. */
FoundFile *files_find(Context *context, FileSet *files, const char *path);
/* Fills in the bytes of a file that was found. Returns 0 or an errno value; EFBIG if it is too large. */
int files_read(Context *context, FoundFile *file, const char *path);

FoundFile *files_add(Context *context, FileSet *files);
void files_add_path(Context *context, FileSet *files, FoundFile *file, const char *path);

#endif
