/* Writes and reads the records that archive.h describes. Later releases must read today's objects, so the
 * format may change only by gaining new kinds of record. */
#include "driver/archive.h"

#include "driver/options.h"
#include "runtime/format/checksum.h"

#include <stdlib.h>
#include <string.h>

enum {
    RECORD_OPTION = 'o',
    RECORD_NAME = 'n',
    RECORD_SOURCE = 's',
    RECORD_FILE = 'f',
    RECORD_PATH = 'p',
    RECORD_APPENDIX = 'a',
    RECORD_INSTANCE = 'k',
    RECORD_UNIT = 'u'
};

static void put_record(Context *context, Text *archive, char letter, const char *bytes, size_t length)
{
    text_format(context, archive, "%c%zu:", letter, length);
    text_append_bytes(context, archive, bytes, length);
}

static void put_string(Context *context, Text *archive, char letter, const char *string)
{
    put_record(context, archive, letter, string, strlen(string));
}

Text archive_pack(const Compilation *compilation)
{
    Context *context = compilation->context;
    const FileSet *files = compilation->source.files;
    Text archive = {0};
    for (size_t i = 0; i < compilation->words.count; i++)
        put_string(context, &archive, RECORD_OPTION, compilation->words.items[i].text);
    put_string(context, &archive, RECORD_NAME, compilation->source.path);
    put_record(context, &archive, RECORD_SOURCE, compilation->source.text, compilation->source.length);
    for (size_t i = 0; i < files->list.count; i++) {
        const FoundFile *file = files->list.items[i];
        put_record(context, &archive, RECORD_FILE, text_string(&file->bytes), file->bytes.length);
        for (size_t path = 0; path < file->paths.count; path++)
            put_string(context, &archive, RECORD_PATH, file->paths.items[path]);
    }
    if (compilation->settings.is_unit)
        put_string(context, &archive, RECORD_APPENDIX, compilation->parse.appendix);
    for (size_t i = 0; i < compilation->parse.instances.count; i++) {
        const kcc_instance *instance = &compilation->parse.instances.items[i];
        put_string(context, &archive, RECORD_INSTANCE,
                   context_format(context, "%zu %zu %s %s", instance->definition, instance->definition_count,
                                  instance->name, instance->arguments));
    }
    for (size_t i = 0; i < compilation->parse.linked_units.count; i++) {
        const kcc_unit *unit = &compilation->parse.linked_units.items[i];
        put_record(context, &archive, RECORD_UNIT, (const char *)unit->archive, unit->size);
    }
    return archive;
}

static _Noreturn void refuse_damage(Context *context)
{
    diagnose_fatal(context, DIAGNOSTIC_FILE_ACCESS, NO_SPAN, "the sources in the image are damaged");
}

/* Takes the record at `*next`, whose letter has been read. */
static Text take_record(Context *context, const unsigned char **next, const unsigned char *end)
{
    size_t length = 0;
    for (; *next < end && **next >= '0' && **next <= '9' && length <= (size_t)(end - *next); ++*next)
        length = 10 * length + (size_t)(**next - '0');
    if (*next == end || **next != ':' || length >= (size_t)(end - *next))
        refuse_damage(context);
    ++*next;
    const Text record = {context_copy_text(context, (const char *)*next, length), length, 0};
    *next += length;
    return record;
}

static kcc_instance read_instance(Context *context, char *text)
{
    kcc_instance instance = {.definition = strtoul(text, &text, 10)};
    instance.definition_count = strtoul(text, &text, 10);
    const char *gap = *text ? strchr(text + 1, ' ') : NULL;
    if (!gap)
        refuse_damage(context);
    instance.name = context_copy_text(context, text + 1, (size_t)(gap - text - 1));
    instance.arguments = gap + 1;
    return instance;
}

void archive_unpack(Compilation *compilation, const unsigned char *bytes, size_t size)
{
    Context *context = compilation->context;
    FileSet *files = compilation->source.files = NEW(context, FileSet);
    files->is_closed = true;
    StringList words = {0};
    Text name = {0}, source = {0};
    for (const unsigned char *next = bytes, *end = bytes + size; next < end;) {
        const unsigned char letter = *next++;
        const Text record = take_record(context, &next, end);
        if (letter == RECORD_OPTION || letter == RECORD_NAME || letter == RECORD_SOURCE)
            compilation->parse.fingerprint =
                checksum_fnv(compilation->parse.fingerprint, record.bytes, record.length);
        if (letter == RECORD_OPTION)
            LIST_PUSH(context, &words, record.bytes);
        else if (letter == RECORD_NAME)
            name = record;
        else if (letter == RECORD_SOURCE)
            source = record;
        else if (letter == RECORD_FILE)
            *files_add(context, files) = (FoundFile){.is_regular = true, .was_read = true, .bytes = record};
        else if (letter == RECORD_PATH && files->list.count)
            files_add_path(context, files, LIST_LAST(&files->list), record.bytes);
        else if (letter == RECORD_APPENDIX)
            compilation->parse.appendix = record.bytes;
        else if (letter == RECORD_INSTANCE)
            LIST_PUSH(context, &compilation->parse.instances, read_instance(context, record.bytes));
        else if (letter == RECORD_UNIT)
            LIST_PUSH(context, &compilation->parse.linked_units,
                      (kcc_unit){(const unsigned char *)record.bytes, record.length});
        else
            refuse_damage(context);
    }
    compilation->settings.is_unit = compilation->parse.appendix;
    if (!name.bytes || !source.bytes)
        refuse_damage(context);
    options_apply(compilation, &words);
    if (!compilation_set_source(compilation, name.bytes, source.bytes, source.length))
        context_abandon(context);
}
