/* The keywords and punctuators of each dialect, and the first pass over a file's tokens, which gives each
 * its grammar symbol and pairs the brackets. */
#include <string.h>

#include "parser/syntax/keywords.h"

enum { K = 1 << DIALECT_K, CL = 1 << DIALECT_OPENCL, CU = 1 << DIALECT_CUDA, ALL = K | CL | CU };

#define PLAIN(text, symbol, dialects) {text, symbol, 0, dialects, NULL}
#define VALUED(text, symbol, value, dialects) {text, symbol, value, dialects, NULL}
#define SIGN(text, symbol, operation) {text, symbol, OPERATION_##operation, ALL, NULL}
#define REFUSED(text, dialects, message) {text, T_REFUSED, 0, dialects, message}
#define PARTLY_REFUSED(text, symbol, message) {text, symbol, 0, CU, message}
#define COMPLEX "complex types are not supported"
#define THREAD_LOCAL "thread-local storage is not supported"
#define EXCEPTIONS "exceptions are not supported"

/* clang-format off */
static const Keyword keywords[] = {
    PLAIN("(", '(', ALL), PLAIN(")", ')', ALL), PLAIN("[", '[', ALL), PLAIN("]", ']', ALL),
    PLAIN("{", '{', ALL), PLAIN("}", '}', ALL), PLAIN(",", ',', ALL), PLAIN(";", ';', ALL),
    PLAIN("?", '?', ALL), PLAIN(":", ':', ALL), PLAIN("=", '=', ALL), PLAIN(".", '.', ALL),
    PLAIN("->", T_ARROW, ALL), PLAIN("...", T_ELLIPSIS, ALL), PLAIN("::", T_SCOPE, ALL),
    SIGN("+", '+', ADD),                   SIGN("+=", T_UPDATE, ADD),
    SIGN("-", '-', SUBTRACT),              SIGN("-=", T_UPDATE, SUBTRACT),
    SIGN("*", '*', MULTIPLY),              SIGN("*=", T_UPDATE, MULTIPLY),
    SIGN("/", '/', DIVIDE),                SIGN("/=", T_UPDATE, DIVIDE),
    SIGN("%", '%', REMAINDER),             SIGN("%=", T_UPDATE, REMAINDER),
    SIGN("&", '&', BIT_AND),               SIGN("&=", T_UPDATE, BIT_AND),
    SIGN("|", '|', BIT_OR),                SIGN("|=", T_UPDATE, BIT_OR),
    SIGN("^", '^', BIT_XOR),               SIGN("^=", T_UPDATE, BIT_XOR),
    SIGN("<<", T_SHIFT_LEFT, SHIFT_LEFT),  SIGN("<<=", T_UPDATE, SHIFT_LEFT),
    SIGN(">>", T_SHIFT_RIGHT, SHIFT_RIGHT), SIGN(">>=", T_UPDATE, SHIFT_RIGHT),
    SIGN("<", '<', LESS),                  SIGN("<=", T_ORDER, LESS_EQUAL),
    SIGN(">", '>', GREATER),               SIGN(">=", T_ORDER, GREATER_EQUAL),
    SIGN("==", T_EQUALITY, EQUAL),         SIGN("!=", T_EQUALITY, NOT_EQUAL),
    SIGN("&&", T_AND, AND),                SIGN("||", T_OR, OR),
    SIGN("++", T_STEP, ADD),               SIGN("--", T_STEP, SUBTRACT),
    SIGN("~", '~', COMPLEMENT),            SIGN("!", '!', NOT),
    VALUED("and", T_AND, OPERATION_AND, CU),   VALUED("or", T_OR, OPERATION_OR, CU),
    VALUED("not", '!', OPERATION_NOT, CU),     VALUED("xor", '^', OPERATION_BIT_XOR, CU),
    VALUED("bitand", '&', OPERATION_BIT_AND, CU),     VALUED("and_eq", T_UPDATE, OPERATION_BIT_AND, CU),
    VALUED("bitor", '|', OPERATION_BIT_OR, CU),       VALUED("or_eq", T_UPDATE, OPERATION_BIT_OR, CU),
    VALUED("compl", '~', OPERATION_COMPLEMENT, CU),   VALUED("xor_eq", T_UPDATE, OPERATION_BIT_XOR, CU),
    VALUED("not_eq", T_EQUALITY, OPERATION_NOT_EQUAL, CU),

    PLAIN("if", T_IF, ALL),           PLAIN("else", T_ELSE, ALL),       PLAIN("switch", T_SWITCH, ALL),
    PLAIN("case", T_CASE, ALL),       PLAIN("default", T_DEFAULT, ALL), PLAIN("while", T_WHILE, ALL),
    PLAIN("do", T_DO, ALL),           PLAIN("for", T_FOR, ALL),         PLAIN("break", T_BREAK, ALL),
    PLAIN("continue", T_CONTINUE, ALL), PLAIN("return", T_RETURN, ALL), PLAIN("goto", T_GOTO, ALL),

    VALUED("true", T_BOOLEAN, 1, ALL), VALUED("false", T_BOOLEAN, 0, ALL),
    PLAIN("nullptr", T_NULLPTR, CU),   PLAIN("this", T_THIS, CU),
    VALUED("sizeof", T_SIZEOF, SYNTAX_SIZEOF, ALL),        VALUED("vec_step", T_SIZEOF, SYNTAX_LANE_COUNT, CL),
    VALUED("alignof", T_SIZEOF, SYNTAX_ALIGNOF, K | CU),   VALUED("_Alignof", T_SIZEOF, SYNTAX_ALIGNOF, ALL),
    VALUED("__alignof__", T_SIZEOF, SYNTAX_ALIGNOF, ALL),  VALUED("__alignof", T_SIZEOF, SYNTAX_ALIGNOF, ALL),
    PLAIN("__builtin_offsetof", T_OFFSETOF, ALL),
    PLAIN("static_assert", T_STATIC_ASSERT, ALL), PLAIN("_Static_assert", T_STATIC_ASSERT, ALL),
    VALUED("static_cast", T_NAMED_CAST, CAST_STATIC, CU), VALUED("const_cast", T_NAMED_CAST, CAST_CONST, CU),
    VALUED("reinterpret_cast", T_NAMED_CAST, CAST_REINTERPRET, CU),

    VALUED("void", T_TYPE_WORD, WORD_VOID, ALL),     VALUED("char", T_TYPE_WORD, WORD_CHAR, ALL),
    VALUED("bool", T_TYPE_WORD, WORD_BOOL, ALL),     VALUED("_Bool", T_TYPE_WORD, WORD_BOOL, K | CL),
    VALUED("short", T_TYPE_WORD, WORD_SHORT, ALL),   VALUED("int", T_TYPE_WORD, WORD_INT, ALL),
    VALUED("long", T_TYPE_WORD, WORD_LONG, ALL),     VALUED("float", T_TYPE_WORD, WORD_FLOAT, ALL),
    VALUED("double", T_TYPE_WORD, WORD_DOUBLE, ALL), VALUED("auto", T_TYPE_WORD, WORD_AUTO, ALL),
    VALUED("signed", T_TYPE_WORD, WORD_SIGNED, ALL), VALUED("unsigned", T_TYPE_WORD, WORD_UNSIGNED, ALL),
    VALUED("struct", T_STRUCT, TAG_STRUCT, ALL),     VALUED("class", T_STRUCT, TAG_STRUCT, CU),
    VALUED("union", T_STRUCT, TAG_UNION, ALL),       VALUED("enum", T_ENUM, TAG_ENUM, ALL),
    PLAIN("__typeof__", T_TYPEOF, ALL), PLAIN("__typeof", T_TYPEOF, ALL), PLAIN("typeof", T_TYPEOF, CU),
    VALUED("decltype", T_TYPEOF, true, CU), VALUED("__decltype", T_TYPEOF, true, CU),
    VALUED("__signed__", T_TYPE_WORD, WORD_SIGNED, ALL),

    VALUED("const", T_QUALIFIER, WORD_CONST, ALL),          VALUED("__const", T_QUALIFIER, WORD_CONST, ALL),
    VALUED("volatile", T_QUALIFIER, WORD_VOLATILE, ALL),    VALUED("__volatile__", T_QUALIFIER, WORD_VOLATILE, ALL),
    VALUED("restrict", T_QUALIFIER, WORD_RESTRICT, K | CL), VALUED("__restrict", T_QUALIFIER, WORD_RESTRICT, ALL),
    VALUED("__restrict__", T_QUALIFIER, WORD_RESTRICT, ALL),
    VALUED("__const__", T_QUALIFIER, WORD_CONST, ALL),      VALUED("__volatile", T_QUALIFIER, WORD_VOLATILE, ALL),
    VALUED("shared", T_QUALIFIER, WORD_SHARED, K),
    VALUED("local", T_QUALIFIER, WORD_SHARED, CL),          VALUED("__local", T_QUALIFIER, WORD_SHARED, CL),
    VALUED("global", T_QUALIFIER, WORD_GLOBAL, K | CL),     VALUED("__global", T_QUALIFIER, WORD_GLOBAL, CL),
    VALUED("constant", T_QUALIFIER, WORD_CONSTANT, K | CL), VALUED("__constant", T_QUALIFIER, WORD_CONSTANT, CL),
    VALUED("private", T_QUALIFIER, WORD_PRIVATE, CL),       VALUED("__private", T_QUALIFIER, WORD_PRIVATE, CL),

    VALUED("typedef", T_MODIFIER, WORD_TYPEDEF, ALL),         VALUED("extern", T_MODIFIER, WORD_EXTERN, ALL),
    VALUED("static", T_MODIFIER, WORD_STATIC, ALL),           VALUED("constexpr", T_MODIFIER, WORD_CONSTEXPR, CU),
    VALUED("friend", T_MODIFIER, WORD_FRIEND, CU),            VALUED("explicit", T_MODIFIER, WORD_EXPLICIT, CU),
    VALUED("kernel", T_MODIFIER, WORD_KERNEL, K | CL),        VALUED("__kernel", T_MODIFIER, WORD_KERNEL, CL),
    VALUED("__global__", T_MODIFIER, WORD_KERNEL, CU),        VALUED("__device__", T_MODIFIER, WORD_ON_DEVICE, CU),
    VALUED("__managed__", T_MODIFIER, WORD_ON_DEVICE, CU),    VALUED("__shared__", T_MODIFIER, WORD_IN_SHARED, CU),
    VALUED("__constant__", T_MODIFIER, WORD_IN_CONSTANT, CU), VALUED("mutable", T_MODIFIER, WORD_MUTABLE, CU),
    PLAIN("inline", T_MODIFIER, ALL), PLAIN("__inline", T_MODIFIER, ALL), PLAIN("__inline__", T_MODIFIER, ALL),
    PLAIN("register", T_MODIFIER, ALL),
    VALUED("__host__", T_NOISE, true, CU), PLAIN("__forceinline__", T_NOISE, CU), PLAIN("__noinline__", T_NOISE, CU),
    PLAIN("__grid_constant__", T_NOISE, CU), PLAIN("__extension__", T_NOISE, ALL), PLAIN("_Noreturn", T_NOISE, ALL),
    PLAIN("read_only", T_NOISE, CL),   PLAIN("write_only", T_NOISE, CL),   PLAIN("read_write", T_NOISE, CL),
    PLAIN("__read_only", T_NOISE, CL), PLAIN("__write_only", T_NOISE, CL), PLAIN("__read_write", T_NOISE, CL),

    PLAIN("__attribute__", T_ATTRIBUTE_LIST, ALL), PLAIN("__attribute", T_ATTRIBUTE_LIST, ALL),
    PLAIN("alignas", T_ATTRIBUTE_WORD, K | CU),    PLAIN("_Alignas", T_ATTRIBUTE_WORD, ALL),
    PLAIN("__align__", T_ATTRIBUTE_WORD, CU),      PLAIN("__builtin_align__", T_ATTRIBUTE_WORD, CU),
    PLAIN("__launch_bounds__", T_ATTRIBUTE_WORD, CU), PLAIN("__maxnreg__", T_ATTRIBUTE_WORD, CU),
    PLAIN("__cluster_dims__", T_ATTRIBUTE_WORD, CU),

    PLAIN("template", T_TEMPLATE, CU), PLAIN("typename", T_TYPENAME, CU),   PLAIN("operator", T_OPERATOR, CU),
    PLAIN("using", T_USING, CU),       PLAIN("namespace", T_NAMESPACE, CU),
    VALUED("public", T_ACCESS, ACCESS_PUBLIC, CU), VALUED("protected", T_ACCESS, ACCESS_PROTECTED, CU),
    VALUED("private", T_ACCESS, ACCESS_PRIVATE, CU),

    PARTLY_REFUSED("new", T_NEW, "'new' is not supported: kernels have no heap"),
    PARTLY_REFUSED("delete", T_DELETE, "'delete' is not supported: kernels have no heap"),
    PARTLY_REFUSED("noexcept", T_NOEXCEPT, "the 'noexcept' operator is not supported"),
    PARTLY_REFUSED("throw", T_NOEXCEPT, EXCEPTIONS),
    REFUSED("asm", CU, ASSEMBLY_REFUSAL), REFUSED("__asm", ALL, ASSEMBLY_REFUSAL), REFUSED("__asm__", ALL, ASSEMBLY_REFUSAL),
    REFUSED("try", CU, EXCEPTIONS), REFUSED("catch", CU, EXCEPTIONS),
    REFUSED("virtual", CU, "virtual functions are not supported"),
    REFUSED("dynamic_cast", CU, "'dynamic_cast' is not supported"),
    REFUSED("typeid", CU, "'typeid' is not supported"),
    REFUSED("thread_local", CU, THREAD_LOCAL), REFUSED("_Thread_local", ALL, THREAD_LOCAL),
    REFUSED("__thread", ALL, THREAD_LOCAL),
    REFUSED("_Complex", ALL, COMPLEX), REFUSED("__complex__", ALL, COMPLEX), REFUSED("__complex", ALL, COMPLEX),
    REFUSED("__real__", ALL, COMPLEX), REFUSED("__imag__", ALL, COMPLEX),
    REFUSED("__real", ALL, COMPLEX),   REFUSED("__imag", ALL, COMPLEX),
    REFUSED("_Atomic", ALL, "'_Atomic' is not supported"),
    REFUSED("__label__", ALL, "local labels are not supported"),
    REFUSED("_Generic", ALL, "'_Generic' is not supported"),
    REFUSED("__int128", ALL, "128-bit integers are not supported"),
};
/* clang-format on */

static void load_keywords(Parser *parser)
{
    for (size_t index = 0; index < COUNT_OF(keywords); index++)
        if (keywords[index].dialects & (1U << parser->dialect))
            map_put(parser->context, &parser->keywords, name_intern(parser->context, keywords[index].text),
                    &keywords[index]);
}

const char *closest_keyword(const Parser *parser, const char *word)
{
    Suggestion suggestion = {.word = word};
    for (size_t index = 0; index < COUNT_OF(keywords); index++)
        if (keywords[index].dialects & (1U << parser->dialect))
            suggestion_offer(&suggestion, keywords[index].text);
    return suggestion.best;
}

bool is_cplusplus_keyword(const char *word)
{
    for (size_t index = 0; index < COUNT_OF(keywords); index++)
        if (keywords[index].dialects == CU && !strcmp(keywords[index].text, word))
            return true;
    return false;
}

static Lexeme describe_token(const Parser *parser, uint32_t index)
{
    static const int symbols[] = {[TOKEN_END] = T_END,
                                  [TOKEN_IDENTIFIER] = T_NAME,
                                  [TOKEN_NUMBER] = T_NUMBER,
                                  [TOKEN_CHARACTER] = T_CHARACTER,
                                  [TOKEN_STRING] = T_STRING,
                                  [TOKEN_PUNCTUATOR] = T_STRAY,
                                  [TOKEN_OTHER] = T_STRAY,
                                  [TOKEN_PRAGMA] = T_PRAGMA,
                                  [TOKEN_PRAGMA_END] = T_PRAGMA_END};
    const Token *token = &parser->tokens[index];
    bool is_word = token->kind == TOKEN_IDENTIFIER || token->kind == TOKEN_PUNCTUATOR;
    const Keyword *keyword = is_word ? map_get(&parser->keywords, token->text) : NULL;
    return (Lexeme){
        .keyword = keyword, .symbol = keyword ? keyword->symbol : symbols[token->kind], .partner = index};
}

/* A closing bracket abandons any weaker brackets that are still open inside it, and never crosses a stronger
 * one. Braces are the strongest, so a missing parenthesis does not disturb them. */
static void pair_brackets(Parser *parser)
{
    static const int openers[] = {'[', '(', '{', T_PRAGMA}, closers[] = {']', ')', '}', T_PRAGMA_END};
    typedef struct {
        uint32_t token;
        size_t strength;
    } Opener;
    LIST_OF(Opener) open = {0};
    for (uint32_t index = 0; index < parser->token_count; index++) {
        for (size_t strength = 0; strength < COUNT_OF(openers); strength++) {
            if (parser->lexemes[index].symbol == openers[strength])
                LIST_PUSH(parser->context, &open, (Opener){index, strength});
            if (parser->lexemes[index].symbol != closers[strength])
                continue;
            while (open.count && LIST_LAST(&open).strength < strength)
                open.count--;
            if (open.count && LIST_LAST(&open).strength == strength) {
                uint32_t opener = open.items[--open.count].token;
                parser->lexemes[opener].partner = index;
                parser->lexemes[index].partner = opener;
            }
        }
    }
}

void load_tokens(Parser *parser, const TokenList *tokens)
{
    if (!parser->keywords.count)
        load_keywords(parser);
    parser->origin += parser->token_count + 1;
    parser->tokens = tokens->items;
    parser->token_count = (uint32_t)tokens->count - 1;
    parser->lexemes = NEW_ARRAY(parser->context, Lexeme, tokens->count);
    for (uint32_t index = 0; index < tokens->count; index++)
        parser->lexemes[index] = describe_token(parser, index);
    pair_brackets(parser);
}

bool spells(const Parser *parser, uint32_t index, const char *text)
{
    return index < parser->token_count && token_is(&parser->tokens[index], text);
}

unsigned word_at(const Parser *parser, uint32_t index)
{
    const Keyword *keyword = parser->lexemes[index].keyword;
    return keyword ? keyword->value : 0;
}

uint32_t skip_token(const Parser *parser, uint32_t index)
{
    uint32_t partner = index < parser->token_count ? parser->lexemes[index].partner : index;
    return (partner > index ? partner : index) + 1;
}

Span range_span(const Parser *parser, TokenInterval range)
{
    Span first = parser->tokens[range.first < parser->token_count ? range.first : parser->token_count].span;
    if (range.end <= range.first + 1)
        return first;
    return span_join(parser->context, first, parser->tokens[range.end - 1].span);
}
