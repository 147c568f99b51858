/* #define (C99 6.10.3). A body is taken apart once, into pieces that know their parameter, so that a use of
 * the macro looks nothing up and meets no malformed operator. */
#include "lexer/preprocessor.h"

typedef struct {
    Context *context;
    Macro *macro;
    TokenRange rest;
    Map parameters; /* name -> its Piece */
} Definition;

static bool refuse(const Definition *definition, const Token *token, const char *message)
{
    diagnose(definition->context, DIAGNOSTIC_PREPROCESSOR, token->span, "%s", message);
    return false;
}

static bool accept(Definition *definition, const char *text)
{
    bool is_there = range_has(definition->rest, 0, text);
    definition->rest = range_after(definition->rest, is_there);
    return is_there;
}

/* The token at which reading stands, or the macro's name at the end of the line. */
static const Token *current_token(const Definition *definition)
{
    return definition->rest.count > 0 ? definition->rest.items : &definition->macro->name;
}

static bool read_parameter(Definition *definition)
{
    const Token *token = current_token(definition);
    Name name = token->text;
    if (range_has(definition->rest, 0, "..."))
        name = name_intern(definition->context, "__VA_ARGS__");
    else if (definition->rest.count > 0 && token->kind == TOKEN_IDENTIFIER)
        definition->rest = range_after(definition->rest, 1);
    else
        return refuse(definition, token, "expected the name of a macro parameter");
    if (map_get(&definition->parameters, name))
        return refuse(definition, token, "two parameters of the macro have this name");

    Piece *piece = NEW(definition->context, Piece);
    *piece = (Piece){.kind = PIECE_PARAMETER, .index = definition->macro->parameter_count++};
    map_put(definition->context, &definition->parameters, name, piece);
    definition->macro->is_variadic = accept(definition, "...");
    return true;
}

static bool read_parameters(Definition *definition)
{
    if (accept(definition, ")"))
        return true;
    do {
        if (!read_parameter(definition))
            return false;
    } while (!definition->macro->is_variadic && accept(definition, ","));
    return accept(definition, ")") ||
           refuse(definition, current_token(definition), "expected ')' after the macro's parameters");
}

static Piece read_piece(Definition *definition)
{
    const Token *first = current_token(definition);
    bool is_stringized =
        definition->macro->kind == MACRO_FUNCTION && definition->rest.count > 1 && accept(definition, "#");
    Token token = definition->rest.items[0];
    definition->rest = range_after(definition->rest, 1);

    const Piece *parameter = map_get(&definition->parameters, token.text);
    Piece piece = parameter ? *parameter : (Piece){.kind = PIECE_TOKEN};
    if (token_is(&token, "##"))
        piece.kind = PIECE_PASTE;
    else if (definition->macro->is_variadic && token_is(&token, "__VA_OPT__"))
        piece.kind = PIECE_OPTION;
    piece.token = token;
    piece.token.follows_space = first->follows_space;
    piece.is_stringized = is_stringized;
    return piece;
}

static bool check_piece(const Definition *definition, const Piece *piece)
{
    bool is_lone_hash = definition->macro->kind == MACRO_FUNCTION && token_is(&piece->token, "#");
    if (is_lone_hash ||
        (piece->is_stringized && piece->kind != PIECE_PARAMETER && piece->kind != PIECE_OPTION))
        return refuse(definition, &piece->token, "'#' must be followed by a parameter of the macro");
    return true;
}

/* Reads to the end of the line or, within __VA_OPT__, to its closing bracket. */
static bool read_pieces(Definition *definition, const Token *option)
{
    Macro *macro = definition->macro;
    size_t depth = 0;
    Piece last = {.kind = PIECE_PASTE};
    size_t first = macro->body.count;
    while (!(option && depth == 0 && accept(definition, ")"))) {
        if (definition->rest.count == 0 && option)
            return refuse(definition, option, "__VA_OPT__ has no closing ')'");
        if (definition->rest.count == 0)
            break;
        Piece piece = read_piece(definition);
        if (!check_piece(definition, &piece))
            return false;
        if (piece.kind == PIECE_PASTE && last.kind == PIECE_PASTE)
            return refuse(definition, &piece.token, "'##' needs a token on each side");
        depth += token_is(&piece.token, "(");
        depth -= token_is(&piece.token, ")");
        size_t position = macro->body.count;
        LIST_PUSH(definition->context, &macro->body, piece);
        if (piece.kind == PIECE_OPTION) {
            if (option || !accept(definition, "("))
                return refuse(definition, &piece.token,
                              "__VA_OPT__ takes tokens in brackets, and does not nest");
            if (!read_pieces(definition, &piece.token))
                return false;
            macro->body.items[position].index = macro->body.count;
        }
        last = piece;
    }
    if (macro->body.count > first && last.kind == PIECE_PASTE)
        return refuse(definition, &last.token, "'##' needs a token on each side");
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
    Definition definition = {.context = context, .macro = macro, .rest = macro->definition};
    if (line.count > 1 && !line.items[1].follows_space && accept(&definition, "(")) {
        macro->kind = MACRO_FUNCTION;
        if (!read_parameters(&definition))
            return false;
    }
    macro->body.capacity = definition.rest.count;
    macro->body.items = NEW_ARRAY(context, Piece, definition.rest.count);
    return read_pieces(&definition, NULL);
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
