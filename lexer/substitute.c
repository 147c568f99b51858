/* Putting arguments into a macro's body, with the operators # and ## (C99 6.10.3.1 to 6.10.3.3).
 *
 * Each piece of the body gives an operand, a run of tokens that may be empty. ## joins the end of one operand
 * to the start of the next. Tokens of the body are stamped with this expansion. Those of an argument keep
 * their spans, so an error in one points at what the user wrote.
 */
#include "lexer/preprocessor.h"

typedef struct {
    Preprocessor *preprocessor;
    const Macro *macro;
    MacroArgument *arguments;
    Span use;
    uint32_t expansion;
} MacroSubstitution;

static TokenRange substitute_pieces(const MacroSubstitution *substitution, size_t first, size_t end);

static Token stamped(const MacroSubstitution *substitution, Token token)
{
    token.span.expansion = substitution->expansion;
    return token;
}

static void spend_on(const MacroSubstitution *substitution, const Token *token)
{
    preprocessor_spend(substitution->preprocessor, 1 + strlen(token->text) / BYTES_PER_TOKEN,
                       substitution->use);
}

static Token stringize(const MacroSubstitution *substitution, Token token, TokenRange operand)
{
    Context *context = substitution->preprocessor->context;
    Text text = {0};
    text_append(context, &text, "\"");
    for (size_t index = 0; index < operand.count; index++) {
        const Token *part = &operand.items[index];
        spend_on(substitution, part);
        if (index > 0 && part->follows_space)
            text_append(context, &text, " ");
        bool is_literal = part->kind == TOKEN_STRING || part->kind == TOKEN_CHARACTER;
        for (const char *next = part->text; *next != '\0'; next++) {
            if (*next == '"' || (*next == '\\' && is_literal))
                text_append(context, &text, "\\");
            text_append_bytes(context, &text, next, 1);
        }
    }
    text_append(context, &text, "\"");
    token.kind = TOKEN_STRING;
    token.text = name_intern(context, text_string(&text));
    return token;
}

/* Pastes `right` onto `left`. Returns false after reporting that the result is not a single token. */
static bool paste(const MacroSubstitution *substitution, Token *left, const Token *right, Span span)
{
    Context *context = substitution->preprocessor->context;
    const char *text = context_format(context, "%s%s", left->text, right->text);
    TokenRange scanned = scan_fragment(substitution->preprocessor, text, span);
    if (scanned.count != 1 || scanned.items[0].kind == TOKEN_OTHER || right->kind == TOKEN_OTHER) {
        diagnose(context, DIAGNOSTIC_PREPROCESSOR, span, "pasting '%s' and '%s' does not give one token",
                 left->text, right->text);
        return false;
    }
    bool follows_space = left->follows_space;
    *left = scanned.items[0];
    left->follows_space = follows_space;
    return true;
}

static TokenRange expanded_argument(const MacroSubstitution *substitution, size_t parameter)
{
    MacroArgument *argument = &substitution->arguments[parameter];
    if (!argument->is_expanded)
        argument->expanded = expand_range(substitution->preprocessor, argument->written);
    argument->is_expanded = true;
    return argument->expanded;
}

/* `own` is storage for an operand of one token. */
static TokenRange operand_of(const MacroSubstitution *substitution, size_t index, bool is_pasted, Token *own)
{
    const Macro *macro = substitution->macro;
    const Piece *piece = &macro->body.items[index];
    *own = stamped(substitution, piece->token);
    TokenRange operand = {0};
    if (piece->kind == PIECE_TOKEN)
        return (TokenRange){own, 1};
    if (piece->kind == PIECE_PARAMETER)
        operand = is_pasted || piece->is_stringized ? substitution->arguments[piece->index].written
                                                    : expanded_argument(substitution, piece->index);
    else if (expanded_argument(substitution, macro->parameter_count - 1).count > 0)
        operand = substitute_pieces(substitution, index + 1, piece->index);
    if (!piece->is_stringized)
        return operand;
    *own = stringize(substitution, *own, operand);
    return (TokenRange){own, 1};
}

/* GNU's `, ## __VA_ARGS__` pastes nothing: it drops the comma if there are no such arguments. */
static bool is_optional_comma(const Macro *macro, const Piece *left, const Piece *right)
{
    return macro->is_variadic && right->kind == PIECE_PARAMETER && !right->is_stringized &&
           right->index == macro->parameter_count - 1 && token_is(&left->token, ",");
}

static TokenRange substitute_pieces(const MacroSubstitution *substitution, size_t first, size_t end)
{
    Context *context = substitution->preprocessor->context;
    const Piece *pieces = substitution->macro->body.items;
    TokenList result = {NEW_ARRAY(context, Token, end - first), 0, end - first};
    const Piece *previous = NULL;
    size_t left_start = 0; /* where the left operand of a coming ## starts in the result */
    for (size_t index = first, next; index < end; previous = &pieces[index], index = next) {
        bool follows_paste = previous && pieces[index].kind == PIECE_PASTE;
        Span paste_span = stamped(substitution, pieces[index].token).span;
        index += follows_paste;
        const Piece *piece = &pieces[index];
        next = piece->kind == PIECE_OPTION ? piece->index : index + 1;
        bool precedes_paste = next < end && pieces[next].kind == PIECE_PASTE;
        Token own;
        TokenRange operand = operand_of(substitution, index, follows_paste || precedes_paste, &own);

        if (!follows_paste)
            left_start = result.count;
        else if (is_optional_comma(substitution->macro, previous, piece))
            result.count -= operand.count == 0;
        else if (result.count > left_start && operand.count > 0 &&
                 paste(substitution, &LIST_LAST(&result), operand.items, paste_span))
            operand = range_after(operand, 1);
        for (size_t position = 0; position < operand.count; position++) {
            spend_on(substitution, &operand.items[position]);
            LIST_PUSH(context, &result, operand.items[position]);
            if (position == 0 && !follows_paste)
                LIST_LAST(&result).follows_space = index > 0 && piece->token.follows_space;
        }
    }
    return range_of(&result);
}

TokenRange substitute_body(Preprocessor *preprocessor, const Macro *macro, MacroArgument *arguments, Span use)
{
    /* Each token counts against the expansion limit as it is made. This counts the pieces that make none. */
    preprocessor_spend(preprocessor, macro->kind == MACRO_FUNCTION ? macro->body.count : 1, use);
    MacroSubstitution substitution = {preprocessor, macro, arguments, use,
                                      source_add_expansion(preprocessor->context, macro->name.text, use)};
    return substitute_pieces(&substitution, 0, macro->body.count);
}
