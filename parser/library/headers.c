/* Chooses what a CUDA source needs of the headers in include/, whether or not it includes them.
 *
 * Parsing them all would take many times longer than a small kernel does. So the unit is the piece: one
 * declaration, which embed.awk has indexed by its name. A piece is read if the source mentions that name, or
 * another piece that is read does. To read a needless piece only costs time, unless its name clashes with one
 * of the source's own.
 *
 * Whoever writes a header keeps to these rules:
 *   - It is plain C++, which is not preprocessed. Names are declared before use, in the order of local.mk.
 *   - A function of `std` is called as `std::name`, which tells it from members and locals of the same name.
 *   - Under a heading such as "With pair", "With a or b" or "With a and b", a piece is read only if those
 *     names are in use too. Every operator needs one, as does each overload of a name that is common.
 *   - In a class, each member after the comment "Read only if named:" is a piece of its own. Fields,
 *     constructors and operators, which are used without being named, come before it.
 *   - A function that synchronises threads returns only at its end, so that it can be expanded in place.
 */
#include "parser/library/headers.h"

#include "support/map.h"

/* The tables hold their names in place, so that loading the program has no pointers to adjust. */
enum { LONGEST_NAME = 39 };

typedef struct {
    const char *label, *text;
    uint32_t length;
    char space[LONGEST_NAME + 1];
    uint32_t opening, closing; /* The offsets of `namespace` and of its closing brace. */
} HeaderFile;

typedef struct {
    char names[2][LONGEST_NAME + 1];
    bool needs_both;
} Section;

typedef enum { DECLARES_FUNCTION, DECLARES_OPERATOR, DECLARES_MEMBER, DECLARES_OTHER } HeaderPieceKind;

typedef struct {
    uint32_t file, offset, length;
    uint32_t section; /* The heading that it stands under, or 0 if it needs no other name. */
    uint32_t head;    /* For a member, the piece that opens its class. */
    HeaderPieceKind kind;
} HeaderPiece;

typedef struct {
    char name[LONGEST_NAME + 1];
    uint32_t piece;
} IndexEntry;

#include "parser/library/embedded.inc"

/* The ways in which the source mentions a name. */
enum {
    AS_STANDARD = 1 << 0, /* after `std::` */
    AS_MEMBER = 1 << 1,
    AS_NAME = 1 << 2,
    AS_CALL = 1 << 3,
    /* This and the rest mean that the source declares the name outside any class or function. */
    AS_OWN_FUNCTION = 1 << 4,
    AS_OWN_TEMPLATE = 1 << 5, /* It declares a function template. */
    AS_OWN_OTHER = 1 << 6,
};

typedef struct {
    const IndexEntry *first, *end;
    unsigned ways;
    bool is_in_use; /* A piece of this name is read, or there is none and the source mentions the name. */
} NameState;

typedef struct {
    Context *context;
    Map words;
    LIST_OF(NameState *) mentioned;
    LIST_OF(const IndexEntry *) wanted;
    bool opens_standard; /* `std` stands alone, as in `using namespace std` */
    bool reads_standard;
    bool extends_cuda; /* The source has a `namespace cuda` of its own. */
    bool is_wanted[COUNT_OF(pieces)];
    /* The tokens of each piece that is read. Their spans have no file yet. */
    const TokenList *tokens[COUNT_OF(pieces)];
} HeaderSelection;

static NameState *find_word(HeaderSelection *selection, Name name)
{
    NameState *word = map_get(&selection->words, name);
    if (word)
        return word;
    const IndexEntry *low = entries, *high = entries + COUNT_OF(entries);
    while (low < high) {
        const IndexEntry *middle = low + (high - low) / 2;
        if (strcmp(middle->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < entries + COUNT_OF(entries) && strcmp(high->name, name) == 0)
        high++;
    word = NEW(selection->context, NameState);
    *word = (NameState){.first = low, .end = high};
    map_put(selection->context, &selection->words, name, word);
    return word;
}

static bool is_sign(const Token *token, const char *signs)
{
    return token->kind == TOKEN_PUNCTUATOR && token->text[1] == '\0' && strchr(signs, token->text[0]);
}

static bool follows_standard(const Token *token, size_t index)
{
    return index >= 2 && token_is(&token[-1], "::") && token_is(&token[-2], "std");
}

static bool names_member(const Token *token, size_t index)
{
    if (index >= 2 && token_is(&token[-1], "::"))
        return is_sign(&token[-2], ">");
    return index >= 1 && (is_sign(&token[-1], ".") || token_is(&token[-1], "->"));
}

static bool is_standard(const HeaderPiece *piece)
{
    return strcmp(header_files[piece->file].space, "std") == 0;
}

/* ---- What the source mentions ---- */

typedef struct {
    size_t braces; /* The open braces, other than those of namespaces. */
    size_t brackets;
    bool is_in_template;
} Nesting;

static void mention(HeaderSelection *selection, NameState *word, unsigned ways)
{
    if (ways && !word->ways)
        LIST_PUSH(selection->context, &selection->mentioned, word);
    word->ways |= ways;
}

static void imply(HeaderSelection *selection, const char *name, unsigned ways)
{
    mention(selection, find_word(selection, name_intern(selection->context, name)), ways);
}

static bool opens_namespace(const Token *brace, size_t index)
{
    for (size_t back = 1; back <= index; back++) {
        const Token *token = brace - back;
        if (token->kind == TOKEN_STRING || token_is(token, "namespace"))
            return true;
        if (token->kind != TOKEN_IDENTIFIER && !token_is(token, "::"))
            break;
    }
    return false;
}

static bool follows_auto(const Token *token, size_t index)
{
    for (; index > 0; index--, token--)
        if (!is_sign(&token[-1], "&") && !token_is(&token[-1], "&&") && !token_is(&token[-1], "const"))
            return token_is(&token[-1], "auto");
    return false;
}

/* Whether the brace may create a std::initializer_list without naming it: `f({`, `for (x : {` or `auto x =
 * {`. */
static bool opens_list(const Token *brace, size_t index, Nesting nesting)
{
    return index >= 2 && (is_sign(&brace[-1], nesting.brackets ? "(:" : "(") ||
                          (is_sign(&brace[-1], "=") && follows_auto(brace - 2, index - 2)));
}

static void read_sign(HeaderSelection *selection, const Token *token, size_t index, Nesting *nesting)
{
    switch (token->text[0]) {
    case '(':
        nesting->brackets++;
        break;
    case ')':
        nesting->brackets -= nesting->brackets > 0;
        break;
    case '{':
        if (opens_list(token, index, *nesting))
            imply(selection, "initializer_list", AS_STANDARD);
        nesting->braces += nesting->braces > 0 || !opens_namespace(token, index);
        break;
    case '}':
        nesting->braces -= nesting->braces > 0;
        nesting->is_in_template = false;
        break;
    case ';':
        nesting->is_in_template = false;
        break;
    case ':':
        /* A loop over a range. */
        if (nesting->brackets && token->text[1] == '\0') {
            imply(selection, "begin", AS_MEMBER);
            imply(selection, "end", AS_MEMBER);
        }
        break;
    case '[':
        /* A structured binding. */
        if (follows_auto(token, index)) {
            imply(selection, "tuple_size", AS_STANDARD);
            imply(selection, "tuple_element", AS_STANDARD);
            imply(selection, "get", AS_STANDARD);
        }
        break;
    }
}

static void read_allocation(HeaderSelection *selection, const Token *token)
{
    if (token_is(token, "new")) {
        imply(selection, "__new_default_array", AS_NAME);
        imply(selection, "__new_value_array", AS_NAME);
    } else if (token_is(token, "delete") && !is_sign(token + 1, ";")) {
        imply(selection, is_sign(token + 1, "[") ? "__delete_array" : "__delete_object", AS_NAME);
    }
}

static unsigned ways_of_declaring(const Token *token, size_t index, Nesting nesting)
{
    if (index == 0 || nesting.braces || nesting.brackets)
        return 0;
    const Token *before = token - 1, *after = token + 1;
    if (token_is(before, "struct") || token_is(before, "class"))
        return is_sign(after, "{:") ? AS_OWN_OTHER : 0;
    if (token_is(before, "const") || token_is(before, "volatile"))
        return 0;
    if (before->kind != TOKEN_IDENTIFIER && !is_sign(before, "*&>}") && !token_is(before, ">>"))
        return 0;
    if (is_sign(after, "("))
        return nesting.is_in_template ? AS_OWN_TEMPLATE : AS_OWN_FUNCTION;
    return is_sign(after, "[=;") ? AS_OWN_OTHER : 0;
}

static unsigned ways_of_mentioning(const Token *token, size_t index, Nesting nesting)
{
    if (follows_standard(token, index))
        return AS_STANDARD;
    if (names_member(token, index))
        return AS_MEMBER;
    return AS_NAME | (is_sign(token + 1, "(<") ? AS_CALL : 0) | ways_of_declaring(token, index, nesting);
}

static void read_source(HeaderSelection *selection, const TokenList *source)
{
    Name standard = name_intern(selection->context, "std"), cuda = name_intern(selection->context, "cuda"),
         template = name_intern(selection->context, "template");
    Nesting nesting = {0};
    for (size_t index = 0; index < source->count; index++) {
        const Token *token = &source->items[index];
        if (token->kind == TOKEN_PUNCTUATOR)
            read_sign(selection, token, index, &nesting);
        else if (token->kind != TOKEN_IDENTIFIER)
            continue;
        read_allocation(selection, token);
        nesting.is_in_template |= token->text == template;
        selection->opens_standard |= token->text == standard && !token_is(token + 1, "::");
        NameState *word = find_word(selection, token->text);
        if (token->text == cuda) {
            /* A source may give this name to something other than a namespace. */
            const bool follows_namespace = index > 0 && token_is(token - 1, "namespace");
            word->is_in_use |= token_is(token + 1, "::") || (follows_namespace && is_sign(token + 1, ";"));
            selection->extends_cuda |= follows_namespace && is_sign(token + 1, "{");
        } else if (word->first == word->end)
            word->is_in_use = true;
        else
            mention(selection, word,
                    token->kind == TOKEN_IDENTIFIER ? ways_of_mentioning(token, index, nesting) : AS_NAME);
    }
}

/* A name that the source declares for itself is left to it, unless the two can be overloads. A template such
 * as its own `clamp` cannot: the calls would be ambiguous, as they are not while <algorithm> is left out. */
static bool may_mean(const HeaderSelection *selection, unsigned ways, const HeaderPiece *piece)
{
    enum { AS_OWN = AS_OWN_FUNCTION | AS_OWN_TEMPLATE | AS_OWN_OTHER };
    bool is_function = piece->kind == DECLARES_FUNCTION;
    if (piece->kind == DECLARES_OPERATOR)
        return true;
    if (piece->kind == DECLARES_MEMBER)
        return ways & (AS_MEMBER | AS_NAME);
    if (selection->extends_cuda && ways & AS_OWN && strcmp(header_files[piece->file].space, "cuda") == 0)
        return false;
    if (!is_standard(piece))
        return ways & AS_NAME && (is_function || piece->section || !(ways & AS_OWN));
    if (ways & AS_STANDARD)
        return true;
    if (!is_function)
        return selection->opens_standard && ways & AS_NAME && !(ways & AS_OWN);
    /* An argument of a class of `std` finds its functions too. */
    return (selection->opens_standard || selection->reads_standard) && ways & AS_CALL &&
           !(ways & (AS_OWN_TEMPLATE | AS_OWN_OTHER));
}

/* ---- Reading pieces, and what they mention ---- */

static void want(HeaderSelection *selection, const IndexEntry *entry)
{
    if (!selection->is_wanted[entry->piece])
        LIST_PUSH(selection->context, &selection->wanted, entry);
    selection->is_wanted[entry->piece] = true;
}

static void want_mentioned(HeaderSelection *selection)
{
    for (size_t index = 0; index < selection->mentioned.count; index++) {
        const NameState *word = selection->mentioned.items[index];
        for (const IndexEntry *entry = word->first; entry < word->end; entry++)
            if (may_mean(selection, word->ways, &pieces[entry->piece]))
                want(selection, entry);
    }
}

static bool is_in_use(const HeaderSelection *selection, const char *name)
{
    const NameState *word = map_get(&selection->words, name_intern(selection->context, name));
    return word && word->is_in_use;
}

static bool has_company(const HeaderSelection *selection, const HeaderPiece *piece)
{
    if (piece->kind == DECLARES_MEMBER)
        return selection->tokens[piece->head] != NULL;
    if (!piece->section)
        return true;
    const Section *section = &sections[piece->section];
    int count = is_in_use(selection, section->names[0]) + is_in_use(selection, section->names[1]);
    return count > section->needs_both;
}

static bool refers_to(const HeaderPiece *from, const Token *token, size_t index, const HeaderPiece *piece)
{
    const char *space = header_files[piece->file].space;
    if (piece->kind == DECLARES_OPERATOR)
        return true;
    if (follows_standard(token, index))
        return is_standard(piece) && piece->kind != DECLARES_MEMBER;
    if (piece->kind == DECLARES_MEMBER)
        return true;
    if (names_member(token, index) || (piece->kind == DECLARES_FUNCTION && is_standard(piece)))
        return false;
    if (index >= 2 && token_is(&token[-1], "::") && token_is(&token[-2], space))
        return true;
    return *space == '\0' || strcmp(space, header_files[from->file].space) == 0;
}

static void read_piece(HeaderSelection *selection, const IndexEntry *entry)
{
    const HeaderPiece *piece = &pieces[entry->piece];
    TokenList *tokens = NEW(selection->context, TokenList);
    tokenize_part(selection->context, header_files[piece->file].text,
                  (Span){0, piece->offset, piece->length, 0}, tokens);
    selection->tokens[entry->piece] = tokens;
    selection->reads_standard |= is_standard(piece) && piece->kind == DECLARES_OTHER;
    find_word(selection, name_intern(selection->context, entry->name))->is_in_use = true;
    for (size_t index = 0; index < tokens->count; index++) {
        const Token *token = &tokens->items[index];
        const NameState *word = find_word(selection, token->text);
        for (const IndexEntry *other = word->first; other < word->end; other++)
            if (refers_to(piece, token, index, &pieces[other->piece]))
                want(selection, other);
    }
}

/* Returns whether any piece was read, which may be what another was waiting for. */
static bool read_wanted(HeaderSelection *selection)
{
    bool has_read = false;
    for (size_t index = 0; index < selection->wanted.count; index++) {
        const IndexEntry *entry = selection->wanted.items[index];
        if (!selection->tokens[entry->piece] && has_company(selection, &pieces[entry->piece])) {
            read_piece(selection, entry);
            has_read = true;
        }
    }
    return has_read;
}

/* ---- The result ---- */

/* The pieces from `first` to `end` are those of one file. Its namespace is declared even if they are not,
 * except for `cuda`, which many programs use as a name of their own. */
static void add_text(const HeaderSelection *selection, size_t first, size_t end, Headers *headers)
{
    Context *context = selection->context;
    const HeaderFile *header = &header_files[pieces[first].file];
    size_t count = 0;
    for (size_t index = first; index < end; index++)
        count += selection->tokens[index] ? selection->tokens[index]->count : 0;
    bool has_space = header->space[0] != '\0';
    bool is_first_of_space = first == 0 || strcmp(header[-1].space, header->space) != 0;
    bool is_always_declared = has_space && is_first_of_space && strcmp(header->space, "cuda") != 0;
    if (!count && !(is_always_declared && is_in_use(selection, header->space)))
        return;

    enum { SURROUNDING_TOKENS = 5 };
    uint32_t file = source_add_file(context, header->label, header->text, header->length, NO_SPAN);
    TokenList text = {NEW_ARRAY(context, Token, count + SURROUNDING_TOKENS), 0, count + SURROUNDING_TOKENS};
    if (has_space) {
        uint32_t length = (uint32_t)strcspn(header->text + header->opening, "{") + 1;
        tokenize_part(context, header->text, (Span){0, header->opening, length, 0}, &text);
    }
    for (size_t index = first; index < end; index++)
        for (size_t token = 0; selection->tokens[index] && token < selection->tokens[index]->count; token++)
            LIST_PUSH(context, &text, selection->tokens[index]->items[token]);
    if (has_space)
        tokenize_part(context, header->text, (Span){0, header->closing, 1, 0}, &text);
    LIST_PUSH(context, &text,
              (Token){.text = name_intern(context, ""), .span.offset = header->length, .starts_line = true});
    for (size_t index = 0; index < text.count; index++)
        text.items[index].span.file = file;

    if (!headers->texts.count)
        headers->first_file = file;
    headers->last_file = file;
    LIST_PUSH(context, &headers->texts, text);
}

Headers library_headers(Context *context, const TokenList *source)
{
    HeaderSelection *selection = NEW(context, HeaderSelection);
    selection->context = context;
    read_source(selection, source);
    do
        want_mentioned(selection);
    while (read_wanted(selection));

    Headers headers = {.first_file = 1, .last_file = 0};
    for (size_t first = 0, end = 0; first < COUNT_OF(pieces); first = end) {
        while (end < COUNT_OF(pieces) && pieces[end].file == pieces[first].file)
            end++;
        add_text(selection, first, end, &headers);
    }
    return headers;
}
