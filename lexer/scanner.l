/* The preprocessing tokens of C and C++.
 *
 * A backslash may join two lines anywhere, even inside a token. So the rules run over a copy of the text
 * with those splices cut out, and a list of the cuts leads from the copy back to the source.
 */

%top{
#include "lexer/scanner.h"
#include "support/diagnostics.h"

/* Flex always emits its own handler of fatal errors, which YY_FATAL_ERROR replaces. */
#pragma GCC diagnostic ignored "-Wunused-function"
}

%option reentrant prefix="kcc_scan_" extra-type="Scanner *" 8bit never-interactive batch warn nodefault
%option noyywrap nounput noinput nounistd noyyalloc noyyrealloc noyyfree

%{
typedef struct {
    size_t position; /* in the copy */
    size_t removed;  /* bytes cut out up to there */
} Splice;

struct Scanner {
    Context *context;
    yyscan_t flex;
    uint32_t file;
    bool is_cplusplus;
    char *copy;
    const char *source;
    LIST_OF(Splice) splices;
    size_t start, end;    /* of the latest token, in the copy */
    const char *spelling; /* of that token, where it differs from the text */
    size_t line_end;
    bool starts_line, follows_space;
};

#define YY_DECL static TokenKind scan(Scanner *scanner, yyscan_t yyscanner)
#define YY_FATAL_ERROR(message) \
    diagnose_fatal(yyget_extra(yyscanner)->context, DIAGNOSTIC_INTERNAL, NO_SPAN, "%s", message)
#define YY_INPUT(buffer, result, size) ((result) = 0)
#define YY_USER_ACTION                                 \
    if (YY_START == INITIAL || YY_START == CPLUSPLUS)  \
        scanner->start = scanner->end;                 \
    scanner->end = (size_t)(yytext - scanner->copy) + (size_t)yyleng;
#define RESUME() BEGIN(scanner->is_cplusplus ? CPLUSPLUS : INITIAL)
#define DIGRAPH(plain) (scanner->spelling = (plain), TOKEN_PUNCTUATOR)

/* Whether `closing`, of the form )delimiter", matches the opening of the raw string being scanned. */
static bool closes_raw_string(const Scanner *scanner, const char *closing, size_t length)
{
    const char *delimiter = strchr(scanner->copy + scanner->start, '"') + 1;
    return strncmp(delimiter, closing + 1, length - 2) == 0 && delimiter[length - 2] == '(';
}
%}

%s CPLUSPLUS
%x COMMENT RAW_STRING

/* Beside ASCII's: the end-of-file mark of DOS, the no-break space of Latin-1, and Unicode's no-break,
 * typographic and zero-width spaces. */
SPACE      [ \t\f\v\x1A\xA0]|\xC2\xA0|\xE2\x80[\x80-\x8B\xAF]|\xE2\x81[\x9F\xA0]|\xE3\x80\x80|\xEF\xBB\xBF
TRAIL      [\x80-\xBF]
MULTIBYTE  [\xC2-\xDF]{TRAIL}|[\xE0-\xEF]{TRAIL}{2}|[\xF0-\xF4]{TRAIL}{3}
NUMBER     [0-9A-Za-z_.]|[eEpP][+-]
PREFIX     L|u8|u|U
STRING     {PREFIX}?\"([^"\\\n]|\\.)*
CHARACTER  {PREFIX}?'([^'\\\n]|\\.)*
DELIMITER  [^ ()\\\t\n"]{0,16}

%%

{SPACE}+|"//".*                     scanner->follows_space = true;
\n                                  {
                                        if (!scanner->starts_line)
                                            scanner->line_end = scanner->end;
                                        scanner->starts_line = scanner->follows_space = true;
                                    }

"/*"                                BEGIN(COMMENT);
<COMMENT>[^*]+|"*"                  ;
<COMMENT>"*/"                       { scanner->follows_space = true; RESUME(); }
<COMMENT><<EOF>>                    { scanner->end = scanner->start + 2; RESUME(); return TOKEN_OTHER; }

<CPLUSPLUS>{PREFIX}?R\"{DELIMITER}\( BEGIN(RAW_STRING);
<RAW_STRING>[^)]+|")"               ;
<RAW_STRING>\){DELIMITER}\"         {
                                        if (closes_raw_string(scanner, yytext, (size_t)yyleng)) {
                                            RESUME();
                                            return TOKEN_STRING;
                                        }
                                    }
<RAW_STRING><<EOF>>                 { RESUME(); return TOKEN_OTHER; }

[A-Za-z_][0-9A-Za-z_]*              return TOKEN_IDENTIFIER;
\.?[0-9]{NUMBER}*                   return TOKEN_NUMBER;
<CPLUSPLUS>\.?[0-9]('?{NUMBER})*    return TOKEN_NUMBER;
{STRING}\"                          return TOKEN_STRING;
{CHARACTER}'                        return TOKEN_CHARACTER;
{STRING}|{CHARACTER}                return TOKEN_OTHER;

[][(){}.~?:;,#]|[-+*/%&|^!=<>]=?    |
"->"|"++"|"--"|"&&"|"||"|"##"|"::"  |
"<<"=?|">>"=?|"..."                 return TOKEN_PUNCTUATOR;
<CPLUSPLUS>"<"/"::"                 return TOKEN_PUNCTUATOR;
"<:"                                return DIGRAPH("[");
":>"                                return DIGRAPH("]");
"<%"                                return DIGRAPH("{");
"%>"                                return DIGRAPH("}");
"%:"                                return DIGRAPH("#");
"%:%:"                              return DIGRAPH("##");

{MULTIBYTE}|.                       return TOKEN_OTHER;
<<EOF>>                             {
                                        scanner->start = scanner->end;
                                        scanner->starts_line = true;
                                        return TOKEN_END;
                                    }

%%

void *yyalloc(yy_size_t size, yyscan_t yyscanner)
{
    return context_allocate(yyget_extra(yyscanner)->context, 1, size);
}

/* Flex grows only buffers that it owns and its stack of buffers, and neither is in use. */
void *yyrealloc(void *memory, yy_size_t size, yyscan_t yyscanner)
{
    (void)memory;
    (void)size;
    YY_FATAL_ERROR("the scanner tried to grow its buffer");
}

void yyfree(void *memory, yyscan_t yyscanner)
{
    (void)memory;
    (void)yyscanner;
}

/* The length of the splice at a backslash, or 0. Blanks that an editor left after the backslash count too. */
static size_t splice_length(const char *backslash, const char *end)
{
    const char *next = backslash + 1;
    while (next < end && *next != '\n') {
        if (end - next >= 2 && memcmp(next, "\xC2\xA0", 2) == 0)
            next++;
        else if (*next != ' ' && *next != '\t' && *next != '\xA0')
            return 0;
        next++;
    }
    return (size_t)(next - backslash) + (next < end);
}

/* Returns the length of the copy. */
static size_t copy_without_splices(Scanner *scanner, const char *text, size_t length)
{
    size_t copied = 0;
    for (size_t index = 0; index < length;) {
        size_t cut = text[index] == '\\' ? splice_length(text + index, text + length) : 0;
        if (cut == 0) {
            scanner->copy[copied++] = text[index++];
        } else {
            index += cut;
            LIST_PUSH(scanner->context, &scanner->splices, (Splice){copied, index - copied});
        }
    }
    return copied;
}

static uint32_t source_offset(const Scanner *scanner, size_t position)
{
    size_t low = 0, high = scanner->splices.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (scanner->splices.items[middle].position <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)(position + (low > 0 ? scanner->splices.items[low - 1].removed : 0));
}

Scanner *scanner_create(Context *context, uint32_t file, const char *text, size_t length, bool is_cplusplus)
{
    enum { TERMINATORS = 2 }; /* flex scans in place a buffer that ends in two NULs */
    Scanner *scanner = NEW(context, Scanner);
    *scanner = (Scanner){.context = context, .file = file, .is_cplusplus = is_cplusplus, .starts_line = true};
    scanner->source = text;
    scanner->copy = NEW_ARRAY(context, char, length + TERMINATORS);
    yylex_init_extra(scanner, &scanner->flex);
    yy_scan_buffer(scanner->copy, copy_without_splices(scanner, text, length) + TERMINATORS, scanner->flex);
    struct yyguts_t *yyg = scanner->flex; /* the name that BEGIN expects */
    RESUME();
    return scanner;
}

Token scanner_next(Scanner *scanner)
{
    scanner->spelling = NULL;
    Token token = {.kind = scan(scanner, scanner->flex)};
    size_t length = scanner->end - scanner->start;
    token.text = scanner->spelling ? name_intern(scanner->context, scanner->spelling)
                                   : name_intern_range(scanner->context, scanner->copy + scanner->start, length);
    token.span = (Span){.file = scanner->file, .offset = source_offset(scanner, scanner->start)};
    if (length > 0)
        token.span.length = source_offset(scanner, scanner->end - 1) + 1 - token.span.offset;
    /* C++17 [lex.pptoken]: a raw string keeps its splices. */
    const char *quote = token.kind == TOKEN_STRING ? strchr(token.text, '"') : NULL;
    if (quote && quote > token.text && quote[-1] == 'R')
        token.text = name_intern_range(scanner->context, scanner->source + token.span.offset, token.span.length);
    token.starts_line = scanner->starts_line;
    token.follows_space = scanner->follows_space;
    scanner->starts_line = scanner->follows_space = false;
    return token;
}

uint32_t scanner_line_end(const Scanner *scanner)
{
    return scanner->line_end > 0 ? source_offset(scanner, scanner->line_end - 1) + 1 : 0;
}
