/* Finds metadata blocks in whatever kcc emitted: as raw bytes in an object, or as base64 comments in text.
 *
 * A kernel's own strings may look like the start of a block. So an invalid candidate is skipped, and its
 * fault is reported only if no valid block follows.
 */
#include <stdlib.h>
#include <string.h>

#include "runtime/format/metadata.h"

/* Each candidate may cost a checksum of the rest of the input, so their number is limited. A real object has
 * three blocks. */
enum { MOST_FAULTS = 16 };

const char metadata_absent[] = "it holds no kcc metadata";

typedef struct {
    const char *start, *end;
    const char *target;
    const char *fault;
    unsigned fault_count;
    bool saw_other_target;
} Search;

static const char *find(const Search *search, const char *from, const char *text)
{
    return search->fault_count < MOST_FAULTS ? memmem(from, search->end - from, text, strlen(text)) : NULL;
}

static void note_fault(Search *search, const char *problem)
{
    if (search->fault_count++ == 0)
        search->fault = problem;
}

static Metadata *try_block(Search *search, const void *block, size_t size)
{
    const char *problem;
    Metadata *metadata = metadata_read(block, size, &problem);
    if (!metadata) {
        note_fault(search, problem);
    } else if (search->target && strcmp(metadata->target, search->target) != 0) {
        search->saw_other_target = true;
        free(metadata);
        return NULL;
    }
    return metadata;
}

/* If a metadata comment starts at `line`, gives what follows its marker. */
static const char *comment_body(const Search *search, const char *line)
{
    static const char *const openings[] = {"//" METADATA_MARKER, ";" METADATA_MARKER};
    for (size_t index = 0; index < sizeof openings / sizeof openings[0]; index++) {
        size_t length = strlen(openings[index]);
        if ((size_t)(search->end - line) >= length && memcmp(line, openings[index], length) == 0)
            return line + length;
    }
    return NULL;
}

/* In an object, a source's first line follows the end of another string. */
static const char *find_comment(const Search *search, const char *from)
{
    for (const char *marker; (marker = find(search, from, METADATA_MARKER)); from = marker + 1) {
        const char *line = marker;
        while (line > search->start && marker - line < 2 && (line[-1] == '/' || line[-1] == ';'))
            line--;
        if (comment_body(search, line) && (line == search->start || line[-1] == '\n' || line[-1] == '\0'))
            return line;
    }
    return NULL;
}

/* Decodes the run of comments at `*line` and steps past it. With no `output`, only measures. */
static size_t decode_comments(const Search *search, const char **line, unsigned char *output)
{
    static const char digits[] = METADATA_BASE64;
    size_t size = 0;
    unsigned bits = 0, bit_count = 0;
    for (const char *next; (next = comment_body(search, *line)); *line = next + (next < search->end)) {
        for (; next < search->end && *next != '\n' && *next != '\0'; next++) {
            const char *digit = strchr(digits, *next);
            if (!digit)
                continue;
            bits = bits << 6 | (unsigned)(digit - digits);
            bit_count += 6;
            if (bit_count >= 8) {
                bit_count -= 8;
                if (output)
                    output[size] = (unsigned char)(bits >> bit_count);
                size++;
            }
        }
    }
    return size;
}

static Metadata *search_comments(Search *search)
{
    Metadata *metadata = NULL;
    for (const char *line = search->start; !metadata && (line = find_comment(search, line));) {
        const char *first = line;
        unsigned char *block = malloc(decode_comments(search, &line, NULL) + 1);
        if (block)
            metadata = try_block(search, block, decode_comments(search, &first, block));
        else
            note_fault(search, metadata_out_of_memory);
        free(block);
    }
    return metadata;
}

static Metadata *search_blocks(Search *search)
{
    Metadata *metadata = NULL;
    for (const char *at = search->start; !metadata && (at = find(search, at, METADATA_MAGIC)); at++)
        metadata = try_block(search, at, search->end - at);
    return metadata;
}

Metadata *metadata_search(const void *bytes, size_t size, const char *target, const char **problem)
{
    *problem = metadata_absent;
    if (size == 0)
        return NULL;
    Search search = {.start = bytes, .end = (const char *)bytes + size, .target = target};
    Metadata *metadata = search_blocks(&search);
    if (!metadata)
        metadata = search_comments(&search);
    if (search.fault)
        *problem = search.fault;
    else if (search.saw_other_target)
        *problem = "it holds no metadata for that target";
    return metadata;
}
