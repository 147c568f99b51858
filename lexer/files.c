/* A file is known by its device and inode, so #pragma once and include guards hold under any path. */
#include "lexer/files.h"

#include "support/limits.h"

#include <sys/stat.h>

FoundFile *files_add(Context *context, FileSet *files)
{
    return LIST_PUSH(context, &files->list, NEW(context, FoundFile));
}

void files_add_path(Context *context, FileSet *files, FoundFile *file, const char *path)
{
    const Name name = name_intern(context, path);
    LIST_PUSH(context, &file->paths, name);
    map_put(context, &files->by_path, name, file);
}

FoundFile *files_find(Context *context, FileSet *files, const char *path)
{
    FoundFile *file = map_get(&files->by_path, name_intern(context, path));
    struct stat status;
    if (file || files->is_closed || stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return file;
    const Name inode = name_intern(
        context, context_format(context, "%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino));
    file = map_get(&files->by_inode, inode);
    if (!file) {
        file = files_add(context, files);
        file->is_regular = S_ISREG(status.st_mode);
        map_put(context, &files->by_inode, inode, file);
    }
    files_add_path(context, files, file, path);
    return file;
}

int files_read(Context *context, FoundFile *file, const char *path)
{
    if (file->was_read)
        return 0;
    file->bytes = (Text){0};
    const int error = text_read_file(context, &file->bytes, path, LIMIT_FILE_BYTES);
    file->was_read = !error;
    return error;
}
