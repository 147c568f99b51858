/* Cuts a file into declarations by its brackets and semicolons alone, and parses each by itself. So an error
 * never spreads, and CUDA's host functions are skipped without being parsed. */
#include "parser/syntax/split.h"
#include "parser/syntax/attributes.h"
#include "parser/syntax/feed.h"
#include "parser/syntax/grammar_actions.h"
#include "parser/syntax/keywords.h"
#include "parser/syntax/name_kinds.h"
#include "parser/syntax/paths.h"
#include "parser/syntax/recover.h"
#include "support/limits.h"

/* Steps over one token, one bracket, one name, one attribute or one template header. */
static uint32_t skip_unit(Parser *parser, uint32_t index, uint32_t end)
{
    int symbol = symbol_at(parser, index), next = symbol_at(parser, index + 1);
    if (starts_attribute(parser, index))
        return skip_attributes(parser, index);
    if ((symbol == T_TYPEOF || symbol == T_NOEXCEPT) && next == '(')
        return skip_token(parser, index + 1);
    return parser->rules->is_cplusplus ? skip_operand(parser, index, end) : skip_token(parser, index);
}

uint32_t find_body_end(const Parser *parser, uint32_t first, uint32_t end)
{
    for (uint32_t index = first; index < end; index = skip_token(parser, index)) {
        int symbol = symbol_at(parser, index), before = symbol_at(parser, index - 1);
        bool is_decltype =
            before == ')' && symbol_at(parser, parser->lexemes[index - 1].partner - 1) == T_TYPEOF;
        bool follows_initializer = (before == ')' && !is_decltype) || before == '}' || before == T_ELLIPSIS;
        if (symbol == ';' || symbol == '}')
            break;
        if (symbol == '{' && (index == first || follows_initializer))
            return parser->lexemes[index].partner > index ? skip_token(parser, index) : 0;
    }
    return 0;
}

bool starts_old_definition(Parser *parser, uint32_t opener)
{
    uint32_t end = skip_token(parser, opener);
    if (!opener || symbol_at(parser, opener - 1) != T_NAME || end < opener + 3)
        return false;
    for (uint32_t index = opener + 1; index < end; index += 2)
        if (symbol_at(parser, index) != T_NAME || (index + 2 != end && symbol_at(parser, index + 1) != ','))
            return false;
    /* The declaration that follows names one of the parameters. */
    bool is_named = false;
    for (uint32_t index = end; symbol_at(parser, index) != ';'; index++) {
        int symbol = symbol_at(parser, index);
        if (symbol == '{' || symbol == '}' || symbol == '=' || symbol == ':' || symbol == T_ARROW ||
            symbol == T_END || (index == end && (symbol == ',' || symbol == '(' || symbol == T_NOEXCEPT)))
            return false;
        for (uint32_t name = opener + 1; name < end && name < opener + LIMIT_CALL_DEPTH; name += 2)
            is_named |= parser->tokens[name].text == parser->tokens[index].text &&
                        !(find_meaning(parser, parser->tokens[name].text, NAME_KINDS).class & NAME_IS_TYPE);
    }
    return is_named;
}

/* As in `int (*p)()`, where no function is declared. */
static bool groups_pointer(const Parser *parser, uint32_t opener)
{
    int first = symbol_at(parser, opener + 1);
    return (first == '*' || first == '&') && symbol_at(parser, opener + 3) == ')';
}

/* Where the declaration that starts at `first` ends. Tells whether it is a function with a body. */
static uint32_t find_declaration_end(Parser *parser, uint32_t first, uint32_t end, bool *has_body)
{
    bool has_parameters = false, is_variable = false, has_result = false, is_old = false, in_bases = false;
    *has_body = false;
    for (uint32_t index = first; index < end; index = skip_unit(parser, index, end)) {
        int symbol = symbol_at(parser, index);
        if ((symbol == ';' && !is_old) || symbol == '}')
            return index + 1;
        if (symbol == '{' && parser->lexemes[index].partner == index)
            return end;
        uint32_t body_end = (symbol == '{' || symbol == ':') && has_parameters && !is_variable
                                ? find_body_end(parser, index, end)
                                : 0;
        if (body_end) {
            *has_body = true;
            return body_end;
        }
        in_bases = symbol == ':' || (in_bases && symbol != '{');
        if (symbol == '(' && !has_parameters && !is_variable && !in_bases) {
            has_parameters = true;
            is_variable = groups_pointer(parser, index);
            is_old = starts_old_definition(parser, index);
        }
        has_result |= symbol == T_ARROW;
        if ((symbol == T_STRUCT || symbol == T_ENUM || symbol == ',') && !has_result && !is_old)
            has_parameters = false;
        is_variable |= symbol == '=';
    }
    return end;
}

/* Guesses the declared name. Template arguments in its qualifier are left out. */
static const Path *guess_name(Parser *parser, uint32_t first, uint32_t end)
{
    uint32_t last = scan_name(parser, first, end, USE_ANY).last, after;
    Path *path = make_path(parser, parser->tokens[last].text, last);
    for (uint32_t index = first; index < last; index++) {
        if (symbol_at(parser, index) != T_NAME)
            continue;
        Path *qualifier = make_path(parser, parser->tokens[index].text, index);
        qualifier->qualifier = path->qualifier;
        qualifier->is_absolute = index == first + 1 && symbol_at(parser, first) == T_SCOPE;
        path->qualifier = qualifier;
        uint32_t closer =
            symbol_at(parser, index + 1) == '<' ? find_closing_angle(parser, index + 1, end) : 0;
        index = closer ? closer : index;
    }
    Name record = path->qualifier ? path->qualifier->name : declaring_names(parser)->record;
    if (symbol_at(parser, last) == T_OPERATOR) {
        Name name = scan_operator_name(parser, last, &after);
        path->name = name ? name : name_intern(parser->context, CONVERSION_NAME);
    } else if (symbol_at(parser, last) == '~' || (last && symbol_at(parser, last - 1) == '~')) {
        path->name = name_intern(parser->context, DESTRUCTOR_NAME);
    } else if (path->name == record && symbol_at(parser, last + 1) == '(') {
        path->name = name_intern(parser->context, CONSTRUCTOR_NAME);
    }
    return path;
}

void guess_declaration(Parser *parser, TokenInterval range, Declaration *declaration)
{
    uint32_t name = range.end;
    bool is_virtual = false, follows_name = false;
    for (uint32_t index = range.first; index < range.end;) {
        int symbol = symbol_at(parser, index), next = symbol_at(parser, index + 1);
        if (symbol == '(' && (next == '*' || next == '&')) {
            index++;
            continue;
        }
        bool ends_name = symbol == '=' || symbol == '(' || symbol == ')' ||
                         (symbol == '[' && !starts_attribute(parser, index)) ||
                         ((symbol == '{' || symbol == ':') && follows_name);
        declaration->is_function = symbol == '(' && !is_virtual;
        is_virtual |= spells(parser, index, "virtual");
        if (symbol == T_TEMPLATE && !declaration->template_headers.count)
            LIST_PUSH(parser->context, &declaration->template_headers, (DeclarationList){0});
        if (ends_name && (symbol == '(' || symbol == ')' || !(declaration->specifiers.words & WORD_TYPEDEF)))
            break;
        if (symbol == T_MODIFIER)
            declaration->specifiers.words |= word_at(parser, index);
        follows_name = symbol != T_TYPEOF && starts_name(parser, index);
        name = follows_name ? index : name;
        index = skip_unit(parser, index, range.end);
    }
    if (name < range.end)
        declaration->path = guess_name(parser, name, range.end);
}

static Declaration *parse_declaration(Parser *parser, TokenInterval range)
{
    const Syntax *result = parse_with_repairs(parser, T_START_DECLARATION, range);
    return result->kind == SYNTAX_BROKEN ? broken_declaration(parser, result->problem)
                                         : (Declaration *)result->declaration;
}

static bool is_marked_for_host(Parser *parser, TokenInterval range)
{
    for (uint32_t index = range.first; index < range.end; index = skip_token(parser, index))
        if (symbol_at(parser, index) == T_NOISE && word_at(parser, index))
            return true;
    return false;
}

/* Returns NULL for anything but a function that only the host runs. */
static Declaration *skip_host_function(Parser *parser, TokenInterval range)
{
    if (parser->is_device_default && !is_marked_for_host(parser, range))
        return NULL;
    Declaration guess = {.kind = DECLARATION_HOST, .span = range_span(parser, range)};
    guess_declaration(parser, range, &guess);
    if (guess.specifiers.words & (WORD_KERNEL | WORD_ON_DEVICE | WORD_CONSTEXPR))
        return NULL;
    Declaration *host = NEW(parser->context, Declaration);
    *host = guess;
    for (uint32_t index = range.first; index < range.end; index++)
        if (symbol_at(parser, index) == T_NAME)
            map_add(parser->context, &parser->file->host_names, parser->tokens[index].text);
    if (host->path && !host->path->qualifier && host->template_headers.count)
        declare_name(parser, host->path->name, (Meaning){.class = NAME_IS_VALUE | NAME_IS_TEMPLATE});
    map_put(parser->context, &parser->scopes, host, parser->scope);
    return host;
}

/* A struct's definition that lacks its semicolon would swallow the next declaration. */
static uint32_t cut_after_struct(const Parser *parser, TokenInterval range)
{
    for (uint32_t index = range.first; index < range.end; index = skip_token(parser, index)) {
        uint32_t after = skip_token(parser, index);
        int next = symbol_at(parser, after);
        if (symbol_at(parser, index) == '{' && after < range.end && parser->tokens[after].starts_line &&
            (next == T_MODIFIER || next == T_TYPE_WORD || next == T_STRUCT || next == T_ENUM ||
             next == T_TEMPLATE))
            return after;
    }
    return range.end;
}

/* Such a declaration swallows the rest of the file. */
static bool has_unclosed_brace(const Parser *parser, TokenInterval range)
{
    for (uint32_t index = range.first; index < range.end; index = skip_token(parser, index))
        if (symbol_at(parser, index) == '{' && parser->lexemes[index].partner == index)
            return true;
    return false;
}

static void parse_declarations(Parser *parser, TokenInterval range, DeclarationList *list, int depth);

/* `name` is the index of the name, or of some other token if the namespace has none. */
static DeclarationList *add_namespace(Parser *parser, DeclarationList *list, uint32_t name, bool is_inline)
{
    Declaration *space =
        make_declaration(parser, DECLARATION_NAMESPACE, (TokenInterval){name, name + 1}, NULL, NULL);
    space->is_inline = is_inline;
    if (symbol_at(parser, name) == T_NAME)
        space->path = make_path(parser, parser->tokens[name].text, name);
    LIST_PUSH(parser->context, list, space);
    open_namespace_names(parser, space->path ? space->path->name : NULL, is_inline);
    return &space->members;
}

static void give_c_linkage(DeclarationList *list, size_t first)
{
    for (size_t index = first; index < list->count; index++) {
        list->items[index]->has_c_linkage = true;
        give_c_linkage(&list->items[index]->members, 0);
    }
}

static bool is_extern_c(const Parser *parser, uint32_t first)
{
    return spells(parser, first, "extern") && symbol_at(parser, first + 1) == T_STRING &&
           !strcmp(parser->tokens[first + 1].text, "\"C\"");
}

/* `namespace a::b {`, `namespace {` or `extern "C" {`. Returns the end, or 0 if none starts at `first`. */
static uint32_t parse_group(Parser *parser, uint32_t first, DeclarationList *list, int depth)
{
    uint32_t keyword = first + (symbol_at(parser, first) == T_MODIFIER);
    if (keyword > first && symbol_at(parser, keyword) == T_STRING &&
        symbol_at(parser, keyword + 1) == T_NAMESPACE)
        return parse_group(parser, keyword + 1, list, depth);
    bool is_namespace = symbol_at(parser, keyword) == T_NAMESPACE;
    if (!is_namespace && (keyword == first || symbol_at(parser, keyword) != T_STRING))
        return 0;
    uint32_t names = skip_attributes(parser, keyword + 1), names_end = names;
    while (is_namespace && (symbol_at(parser, names_end) == T_NAME ||
                            symbol_at(parser, names_end) == T_SCOPE || spells(parser, names_end, "inline")))
        names_end++;
    uint32_t brace = skip_attributes(parser, names_end), end = skip_token(parser, brace);
    if (symbol_at(parser, brace) != '{' || end == brace + 1)
        return 0;
    NameScope *outer = parser->scope;
    if (is_namespace && names == names_end)
        list = add_namespace(parser, list, keyword, keyword > first);
    for (uint32_t index = names; index < names_end && depth <= LIMIT_CALL_DEPTH; index++) {
        if (symbol_at(parser, index) == T_NAME) {
            list = add_namespace(parser, list, index, keyword > first || spells(parser, index - 1, "inline"));
            depth++;
        }
    }
    if (depth > LIMIT_CALL_DEPTH)
        nesting_too_deep(parser, parser->tokens[brace].span);
    size_t count = list->count;
    parse_declarations(parser, (TokenInterval){brace + 1, end - 1}, list, depth + 1);
    if (is_extern_c(parser, first))
        give_c_linkage(list, count);
    parser->scope = outer;
    return end;
}

static void parse_declarations(Parser *parser, TokenInterval range, DeclarationList *list, int depth)
{
    bool is_cplusplus = parser->rules->is_cplusplus;
    for (uint32_t first = range.first, end; first < range.end; first = end) {
        end = skip_token(parser, first);
        if (symbol_at(parser, first) == T_PRAGMA)
            note_pragma(parser, first);
        if (symbol_at(parser, first) == T_PRAGMA ||
            (is_cplusplus && (end = parse_group(parser, first, list, depth))))
            continue;
        bool has_body;
        uint32_t whole_end = find_declaration_end(parser, first, range.end, &has_body);
        end = cut_after_struct(parser, (TokenInterval){first, whole_end});
        if (spells(parser, first, "extern") && symbol_at(parser, first + 1) == T_TEMPLATE)
            continue;
        Declaration *declaration = is_cplusplus && has_body && end == whole_end
                                       ? skip_host_function(parser, (TokenInterval){first, end})
                                       : NULL;
        if (!declaration)
            declaration = parse_declaration(parser, (TokenInterval){first, end});
        if (declaration && declaration->problem && declaration->problem->kind == DIAGNOSTIC_SYNTAX &&
            (!is_cplusplus || has_unclosed_brace(parser, (TokenInterval){first, end})))
            LIST_PUSH(parser->context, &parser->file->errors, declaration->problem);
        if (declaration) {
            declaration->range = (TokenInterval){first, end};
            declaration->has_c_linkage = is_extern_c(parser, first);
            append_declaration(parser, list, declaration);
        }
    }
}

SyntaxFile *open_syntax_file(Context *context, Dialect dialect, Library *library, bool is_device_default)
{
    SyntaxFile *file = NEW(context, SyntaxFile);
    file->parser = NEW(context, Parser);
    *file->parser = (Parser){.context = context,
                             .dialect = dialect,
                             .rules = dialect_rules(dialect),
                             .library = library,
                             .file = file,
                             .is_device_default = is_device_default && dialect_rules(dialect)->is_cplusplus};
    open_names(file->parser, NAMES_OF_NAMESPACE);
    file->parser->file_scope = file->parser->scope;
    static const char *const character_types[] = {"wchar_t", "char16_t", "char32_t"};
    for (size_t index = 0; file->parser->rules->is_cplusplus && index < COUNT_OF(character_types); index++)
        declare_name(file->parser, name_intern(context, character_types[index]),
                     (Meaning){.class = NAME_IS_TYPE});
    return file;
}

void parse_tokens(SyntaxFile *file, const TokenList *tokens)
{
    load_tokens(file->parser, tokens);
    find_packings(file->parser);
    parse_declarations(file->parser, (TokenInterval){0, file->parser->token_count}, &file->declarations, 0);
}

const Declaration *parse_host_function(const SyntaxFile *file, const Declaration *host)
{
    file->parser->is_reading_host = true;
    file->parser->scope = map_get(&file->parser->scopes, host);
    Declaration *function = parse_declaration(file->parser, host->range);
    file->parser->scope = file->parser->file_scope;
    if (!function || !function->body || function->kind != DECLARATION_ORDINARY ||
        !declarator_function(LIST_LAST(&function->declarators)))
        return NULL;
    function->range = host->range;
    return function;
}

bool mentions_name(const SyntaxFile *file, const Declaration *declaration, Name name)
{
    for (uint32_t index = declaration->range.first; index < declaration->range.end; index++)
        if (file->parser->tokens[index].text == name)
            return true;
    return false;
}

Syntax *parse_option(const SyntaxFile *file, const char *label, const char *text)
{
    Parser parser = *file->parser;
    TokenList tokens = tokenize_text(parser.context, label, text);
    load_tokens(&parser, &tokens);
    Syntax *syntax = parse_range(&parser, T_START_ARGUMENT, (TokenInterval){0, parser.token_count});
    /* Restores the file's tokens. The rest of the parser's state is kept, because the scopes are shared. */
    parser.tokens = file->parser->tokens;
    parser.lexemes = file->parser->lexemes;
    parser.token_count = file->parser->token_count;
    parser.origin = file->parser->origin;
    *file->parser = parser;
    return syntax;
}
