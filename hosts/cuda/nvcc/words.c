/* Words and file names, and nvcc's ways of packing several words into one. */
#include "hosts/cuda/nvcc/nvcc.h"

#include <ctype.h>
#include <string.h>

bool is_among(const char *value, const char *choices)
{
    for (const char *choice = choices;; choice++) {
        const size_t length = strcspn(choice, "|");
        if (length == strlen(value) && strncmp(choice, value, length) == 0)
            return true;
        choice += length;
        if (!*choice)
            return false;
    }
}

const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *file_extension(const char *path)
{
    const char *dot = strrchr(file_name(path), '.');
    return dot ? dot : "";
}

const char *with_extension(Context *context, const char *path, const char *extension)
{
    return context_format(context, "%.*s%s", (int)(strlen(path) - strlen(file_extension(path))), path,
                          extension);
}

void append_words(Context *context, StringList *list, const char *const *words)
{
    for (; *words; words++)
        LIST_PUSH(context, list, *words);
}

void append_list(Context *context, StringList *list, const StringList *more)
{
    for (size_t i = 0; i < more->count; i++)
        LIST_PUSH(context, list, more->items[i]);
}

/* A comma does not separate inside double quotes, which stay, or after a backslash, which goes. */
StringList split_at_commas(Context *context, const char *text)
{
    StringList items = {0};
    Text item = {0};
    bool is_quoted = false;
    for (;; text++) {
        if (!*text || (*text == ',' && !is_quoted)) {
            if (item.length)
                LIST_PUSH(context, &items, text_string(&item));
            if (!*text)
                return items;
            item = (Text){0};
            continue;
        }
        if (*text == '\\' && text[1] && strchr(",\"\\", text[1]))
            text++;
        else if (*text == '"')
            is_quoted = !is_quoted;
        text_append_bytes(context, &item, text, 1);
    }
}

/* Only a shell's quoting applies. Nothing is expanded, and nothing is run. */
StringList split_as_shell(Context *context, const char *text)
{
    StringList words = {0};
    for (;;) {
        while (isspace((unsigned char)*text))
            text++;
        if (!*text)
            return words;
        Text word = {0};
        char quote = '\0';
        for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (quote ? *text == quote : *text == '"' || *text == '\'') {
                quote = (char)(quote ? '\0' : *text);
                continue;
            }
            if (*text == '\\' && text[1] && (!quote || (quote == '"' && strchr("\"\\$`", text[1]))))
                text++;
            text_append_bytes(context, &word, text, 1);
        }
        if (word.length)
            LIST_PUSH(context, &words, text_string(&word));
    }
}

/* In double quotes, which are the ones that CMake understands in the output of -v. */
const char *quote_for_shell(Context *context, const char *word)
{
    if (*word && !strpbrk(word, " \t\n\"'\\$`;&|<>()*?[]{}#~!"))
        return word;
    Text text = {0};
    text_append(context, &text, "\"");
    for (; *word; word++)
        text_format(context, &text, "%s%c", strchr("\"\\$`", *word) ? "\\" : "", *word);
    text_append(context, &text, "\"");
    return text_string(&text);
}
