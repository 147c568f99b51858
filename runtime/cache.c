/* An entry is one file, named by a hash of its key. It holds the binary, then the whole key, then the
 * binary's checksum, so neither a collision nor damage can pass for a hit. It is written under a private name
 * and renamed, so that readers and other writers see all of it or none. */
#include "runtime/cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/format/checksum.h"

enum { KEY_PARTS = 3 };

typedef struct {
    char path[PATH_MAX];
    char *key; /* the parts, each with its terminator */
    size_t key_size;
} CacheSlot;

static bool find_directory(char path[PATH_MAX])
{
    const char *own = secure_getenv("KCC_CACHE_DIR"), *shared = secure_getenv("XDG_CACHE_HOME"),
               *home = secure_getenv("HOME");
    int length = 0;
    if (own)
        length = snprintf(path, PATH_MAX, "%s", own);
    else if (shared && *shared == '/')
        length = snprintf(path, PATH_MAX, "%s/kcc", shared);
    else if (home && *home)
        length = snprintf(path, PATH_MAX, "%s/.cache/kcc", home);
    return length > 0 && length < PATH_MAX - NAME_MAX;
}

bool cache_is_enabled(void)
{
    char path[PATH_MAX];
    return find_directory(path);
}

static bool find_slot(const CacheKey *key, CacheSlot *slot)
{
    const char *parts[KEY_PARTS] = {key->compiler, key->options, key->source};
    slot->key_size = 0;
    for (int index = 0; index < KEY_PARTS; index++)
        slot->key_size += strlen(parts[index]) + 1;
    if (!find_directory(slot->path) || !(slot->key = malloc(slot->key_size)))
        return false;
    char *end = slot->key;
    for (int index = 0; index < KEY_PARTS; index++)
        end = stpcpy(end, parts[index]) + 1;
    snprintf(slot->path + strlen(slot->path), NAME_MAX, "/%016" PRIx64,
             checksum_fnv(CHECKSUM_FNV_START, slot->key, slot->key_size));
    return true;
}

static char *read_file(const char *path, size_t *size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    struct stat status;
    char *bytes = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? malloc(status.st_size + 1) : NULL;
    ssize_t length = bytes ? read(file, bytes, status.st_size) : 0;
    close(file);
    *size = length > 0 ? (size_t)length : 0;
    return bytes;
}

static bool is_hit(const CacheSlot *slot, const char *entry, size_t entry_size, size_t *size)
{
    uint64_t checksum;
    if (entry_size <= slot->key_size + sizeof checksum)
        return false;
    *size = entry_size - slot->key_size - sizeof checksum;
    memcpy(&checksum, entry + entry_size - sizeof checksum, sizeof checksum);
    return memcmp(entry + *size, slot->key, slot->key_size) == 0 &&
           checksum == checksum_fnv(CHECKSUM_FNV_START, entry, *size);
}

void *cache_fetch(const CacheKey *key, size_t *size)
{
    CacheSlot slot;
    if (!find_slot(key, &slot))
        return NULL;
    size_t entry_size;
    char *entry = read_file(slot.path, &entry_size);
    if (entry && !is_hit(&slot, entry, entry_size, size)) {
        free(entry);
        entry = NULL;
    }
    free(slot.key);
    return entry;
}

static void make_parents(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static bool write_all(int file, const void *bytes, size_t size)
{
    return write(file, bytes, size) == (ssize_t)size;
}

void cache_store(const CacheKey *key, const void *binary, size_t size)
{
    CacheSlot slot;
    if (!find_slot(key, &slot))
        return;
    make_parents(slot.path);
    char draft[PATH_MAX + sizeof ".XXXXXX"];
    snprintf(draft, sizeof draft, "%s.XXXXXX", slot.path);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file >= 0) {
        uint64_t checksum = checksum_fnv(CHECKSUM_FNV_START, binary, size);
        bool is_whole = write_all(file, binary, size) && write_all(file, slot.key, slot.key_size) &&
                        write_all(file, &checksum, sizeof checksum);
        if (close(file) != 0 || !is_whole || rename(draft, slot.path) != 0)
            unlink(draft);
    }
    free(slot.key);
}
