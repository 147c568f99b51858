/* #define (C99 6.10.3). A body is parsed once, into pieces in which parameters are already numbered.
 * Expanding the macro then needs no lookups and no checks of # and ##. */
#include "lexer/preprocessor.h"

typedef struct {
    Context *context;
    Macro *macro;
    TokenRange rest;
    Map parameters; /* name -> its Piece */
} DefineReader;

static bool refuse(const DefineReader *reader, const Token *token, const char *message)
{
    diagnose(reader->context, DIAGNOSTIC_PREPROCESSOR, token->span, "%s", message);
    return false;
}

static bool accept(DefineReader *reader, const char *text)
{
    bool is_there = range_has(reader->rest, 0, text);
    reader->rest = range_after(reader->rest, is_there);
    return is_there;
}

/* The next token, or the macro's name if the line has ended. */
static const Token *current_token(const DefineReader *reader)
{
    return reader->rest.count > 0 ? reader->rest.items : &reader->macro->name;
}

static bool read_parameter(DefineReader *reader)
{
    const Token *token = current_token(reader);
    Name name = token->text;
    if (range_has(reader->rest, 0, "..."))
        name = name_intern(reader->context, "__VA_ARGS__");
    else if (reader->rest.count > 0 && token->kind == TOKEN_IDENTIFIER)
        reader->rest = range_after(reader->rest, 1);
    else
        return refuse(reader, token, "expected the name of a macro parameter");
    if (map_get(&reader->parameters, name))
        return refuse(reader, token, "two parameters of the macro have this name");

    Piece *piece = NEW(reader->context, Piece);
    *piece = (Piece){.kind = PIECE_PARAMETER, .index = reader->macro->parameter_count++};
    map_put(reader->context, &reader->parameters, name, piece);
    reader->macro->is_variadic = accept(reader, "...");
    return true;
}

static bool read_parameters(DefineReader *reader)
{
    if (accept(reader, ")"))
        return true;
    do {
        if (!read_parameter(reader))
            return false;
    } while (!reader->macro->is_variadic && accept(reader, ","));
    return accept(reader, ")") ||
           refuse(reader, current_token(reader), "expected ')' after the macro's parameters");
}

static Piece read_piece(DefineReader *reader)
{
    const Token *first = current_token(reader);
    bool is_stringized =
        reader->macro->kind == MACRO_FUNCTION && reader->rest.count > 1 && accept(reader, "#");
    Token token = reader->rest.items[0];
    reader->rest = range_after(reader->rest, 1);

    const Piece *parameter = map_get(&reader->parameters, token.text);
    Piece piece = parameter ? *parameter : (Piece){.kind = PIECE_TOKEN};
    if (token_is(&token, "##"))
        piece.kind = PIECE_PASTE;
    else if (reader->macro->is_variadic && token_is(&token, "__VA_OPT__"))
        piece.kind = PIECE_OPTION;
    piece.token = token;
    piece.token.follows_space = first->follows_space;
    piece.is_stringized = is_stringized;
    return piece;
}

static bool check_piece(const DefineReader *reader, const Piece *piece)
{
    bool is_lone_hash = reader->macro->kind == MACRO_FUNCTION && token_is(&piece->token, "#");
    if (is_lone_hash ||
        (piece->is_stringized && piece->kind != PIECE_PARAMETER && piece->kind != PIECE_OPTION))
        return refuse(reader, &piece->token, "'#' must be followed by a parameter of the macro");
    return true;
}

/* Reads to the end of the line or, within __VA_OPT__, to its closing bracket. */
static bool read_pieces(DefineReader *reader, const Token *option)
{
    Macro *macro = reader->macro;
    size_t depth = 0;
    Piece last = {.kind = PIECE_PASTE};
    size_t first = macro->body.count;
    while (!(option && depth == 0 && accept(reader, ")"))) {
        if (reader->rest.count == 0 && option)
            return refuse(reader, option, "__VA_OPT__ has no closing ')'");
        if (reader->rest.count == 0)
            break;
        Piece piece = read_piece(reader);
        if (!check_piece(reader, &piece))
            return false;
        if (piece.kind == PIECE_PASTE && last.kind == PIECE_PASTE)
            return refuse(reader, &piece.token, "'##' needs a token on each side");
        depth += token_is(&piece.token, "(");
        depth -= token_is(&piece.token, ")");
        size_t position = macro->body.count;
        LIST_PUSH(reader->context, &macro->body, piece);
        if (piece.kind == PIECE_OPTION) {
            if (option || !accept(reader, "("))
                return refuse(reader, &piece.token, "__VA_OPT__ takes tokens in brackets, and does not nest");
            if (!read_pieces(reader, &piece.token))
                return false;
            macro->body.items[position].index = macro->body.count;
        }
        last = piece;
    }
    if (macro->body.count > first && last.kind == PIECE_PASTE)
        return refuse(reader, &last.token, "'##' needs a token on each side");
    return true;
}

static bool same_definition(const Macro *left, const Macro *right)
{
    if (left->kind != right->kind || left->definition.count != right->definition.count)
        return false;
    for (size_t index = 0; index < left->definition.count; index++)
        if (left->definition.items[index].text != right->definition.items[index].text)
            return false;
    return true;
}

static bool read_definition(Context *context, Macro *macro, TokenRange line)
{
    macro->name = line.items[0];
    macro->definition = range_after(line, 1);
    DefineReader reader = {.context = context, .macro = macro, .rest = macro->definition};
    if (line.count > 1 && !line.items[1].follows_space && accept(&reader, "(")) {
        macro->kind = MACRO_FUNCTION;
        if (!read_parameters(&reader))
            return false;
    }
    macro->body.capacity = reader.rest.count;
    macro->body.items = NEW_ARRAY(context, Piece, reader.rest.count);
    return read_pieces(&reader, NULL);
}

void define_macro(Preprocessor *preprocessor, TokenRange line)
{
    Context *context = preprocessor->context;
    Macro *macro = NEW(context, Macro);
    if (!read_definition(context, macro, line))
        return;

    /* A file may define its own M_PI, since its author could not know that kcc predefines one. */
    const Macro *previous = map_get(&preprocessor->macros, macro->name.text);
    if (previous && !previous->is_predefined && !same_definition(previous, macro)) {
        Diagnostic *warning = diagnose(context, DIAGNOSTIC_MACRO_REDEFINED, macro->name.span,
                                       "the macro '%s' is defined again, differently", macro->name.text);
        diagnostic_note(context, warning, previous->name.span, "the earlier definition is here");
    }
    map_put(context, &preprocessor->macros, macro->name.text, macro);
}

static void define_computed_macros(Preprocessor *preprocessor)
{
    static const char *const names[] = {
        [MACRO_FILE] = "__FILE__",
        [MACRO_LINE] = "__LINE__",
        [MACRO_COUNTER] = "__COUNTER__",
        [MACRO_HAS_INCLUDE] = "__has_include",
    };
    Context *context = preprocessor->context;
    for (MacroKind kind = MACRO_FILE; kind < COUNT_OF(names); kind++) {
        Macro *macro = NEW(context, Macro);
        *macro = (Macro){.name.text = name_intern(context, names[kind]), .kind = kind, .is_predefined = true};
        map_put(context, &preprocessor->macros, macro->name.text, macro);
    }
}

/* A source uses few of the hundreds of predefined macros, so only their names are read in advance. */
void predefine_macros(Preprocessor *preprocessor)
{
    Context *context = preprocessor->context;
    define_computed_macros(preprocessor);
    const char *text = preprocessor->options->predefined ? preprocessor->options->predefined : "";
    uint32_t file = source_add_file(context, "<built-in>", text, strlen(text), NO_SPAN);
    for (const char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
        Macro *macro = NEW(context, Macro);
        macro->name.text = name_intern_range(context, line, strcspn(line, " (\n"));
        macro->name.span = (Span){file, (uint32_t)(line - text), (uint32_t)(end - line), 0};
        macro->is_predefined = macro->is_unread = true;
        map_put(context, &preprocessor->macros, macro->name.text, macro);
    }
}

void read_predefined_macro(Context *context, Macro *macro)
{
    TokenList line = {0};
    tokenize_part(context, source_file(context, macro->name.span.file)->text, macro->name.span, &line);
    macro->is_unread = false;
    read_definition(context, macro, range_of(&line));
}
