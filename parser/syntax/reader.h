/* The parser's state. split.c cuts the file into declarations and runs the grammar on each. feed.c hands the
 * grammar its tokens, with the help of paths.c, phrases.c and ambiguity.c. grammar_actions.c builds the tree,
 * and tells name_kinds.c what is declared. After an error, recover.c repairs the tokens and the declaration
 * is parsed again. */
#ifndef KCC_PARSER_SYNTAX_READER_H
#define KCC_PARSER_SYNTAX_READER_H

#include "parser/syntax/syntax.h"

#include "parser/syntax/grammar.h"

typedef struct {
    const char *text;
    int symbol;     /* The grammar's symbol, or T_NOISE for a word that has no effect. */
    unsigned value; /* A SpecifierWord, an Operation, an AccessSpecifier or some kind, as the symbol needs. */
    unsigned dialects;
    const char *refusal; /* The message for a construct that is refused in some or all of its forms. */
} Keyword;

#define ASSEMBLY_REFUSAL "inline assembly (such as PTX) is not supported"

/* What the parser knows of a token. */
typedef struct {
    const Keyword *keyword;
    int symbol;
    uint32_t partner;    /* The index of the matching bracket, or the token's own index. */
    bool is_forced_type; /* Error recovery sets this field and the next two. */
    bool follows_semicolon;
    const Problem *problem; /* The error in the statement or member that starts here. */
} Lexeme;

typedef enum {
    NAME_IS_VALUE = 1 << 0, /* it hides a class of the same scope, except before `::` and after `struct` */
    NAME_IS_TYPE = 1 << 1,
    NAME_IS_NAMESPACE = 1 << 2,
    NAME_IS_TEMPLATE = 1 << 3,
    NAME_IS_DEPENDENT = 1 << 4, /* it depends on a template's parameter */
    NAME_IS_PACK = 1 << 5,
    NAME_IS_DATA = 1 << 6,    /* a value, but no function */
    NAME_IS_GUESSED = 1 << 7, /* its class is unknown, so this is what other classes mean by the name */
    NAME_KINDS = NAME_IS_VALUE | NAME_IS_TYPE | NAME_IS_NAMESPACE,
} NameClass;

typedef struct NameScope NameScope;

typedef struct {
    unsigned class;     /* NameClass bits, with none of NAME_KINDS if the parser cannot tell */
    NameScope *members; /* The members of a class, an enum or a namespace, if they are known. */
} Meaning;

typedef enum {
    NAMES_OF_NAMESPACE,
    NAMES_OF_TEMPLATE,
    NAMES_OF_RECORD,
    NAMES_OF_ENUM,
    NAMES_OF_PARAMETERS,
    NAMES_OF_BLOCK,
    NAMES_OF_OWNER, /* declares nothing, but brings the names of `a` into the declaration of `a::b` */
} NameScopeKind;

/* Another scope whose names are found in this one: a base, a used namespace or a specialization. */
typedef struct LinkedScope {
    NameScope *scope;
    bool needs_qualifier; /* Only qualified lookup searches it, as with a dependent base. */
    struct LinkedScope *next;
} LinkedScope;

struct NameScope {
    NameScope *parent;
    NameScope *owner; /* The scope that a NAMES_OF_OWNER brings in, or a specialization's primary template. */
    LinkedScope *linked_scopes;
    Name record;
    Map meanings;
    NameScopeKind kind;
    AccessSpecifier access; /* The access of the members that come next. */
    uint32_t outer_item;    /* The run's `item` when the scope opened. */
    uint32_t search;        /* The number of the latest search that visited this scope. */
};

/* The access of a base that states none, until its class supplies the default. */
#define ACCESS_UNSTATED ((AccessSpecifier)(ACCESS_PRIVATE + 1))

/* What the context of a name says about it. */
typedef enum { USE_ANY, USE_MEMBER, USE_TYPE } NameUse;

/* A whole name with its qualifiers and template arguments, or a `decltype(...)`. */
typedef struct {
    uint32_t last; /* where its last part starts */
    uint32_t end;
    Meaning meaning;
    NameScope *owner; /* The scope that its qualifier names. */
    bool is_qualified;
    bool leaves_angle; /* it ends in the first half of a `>>` */
} NameExtent;

typedef struct {
    Declaration *function;
    NameScope *scope;
    TokenInterval range;
} PostponedBody;

/* One run of the grammar over a range. Runs nest, for template arguments, attributes and bodies. */
typedef struct {
    TokenInterval range;
    int start; /* the symbol that says what the range holds */
    uint32_t next;
    uint32_t item;           /* where the innermost statement or member starts */
    int previous, earlier;   /* the last two symbols fed */
    const Path *special;     /* The name to feed after T_NO_TYPE. */
    bool owes_angle;         /* The second half of a `>>` has yet to be fed. */
    bool declares_function;  /* The latest declarator declares a function. */
    bool is_for_host;        /* the declaration so far has `__host__` */
    uint32_t last_insertion; /* the token before which a semicolon has been fed */
    uint32_t open_records;
    LIST_OF(PostponedBody) bodies;
    Syntax *result;
    TokenInterval unexpected; /* After an error, the tokens of the unexpected symbol. */
    int expected[9];
    /* If many symbols were expected, only closing brackets and separators are listed. */
    size_t expected_count;
    bool expects_expression, expects_name, expects_type;
} ParseRun;

/* A #pragma pack, and the alignment that it leaves in force. */
typedef struct {
    uint32_t first;
    uint64_t bytes;
} PackPragma;

typedef LIST_OF(PackPragma) PackPragmaList;

struct Parser {
    Context *context;
    Dialect dialect;
    const DialectRules *rules;
    Library *library;
    SyntaxFile *file;
    Map keywords;
    const Token *tokens;
    Lexeme *lexemes;
    uint32_t token_count; /* This does not count TOKEN_END. */
    TokenOrder origin;    /* The position of the first token. */
    NameScope *scope, *file_scope;
    Map member_meanings; /* What each name means in any class, for guessing when the class is unknown. */
    Map scopes;          /* The scope of each Tag's members, and the scope around each DECLARATION_HOST. */
    uint32_t searches;   /* The number of searches so far. */
    uint32_t scan_depth, scan_steps;
    ParseRun *run;
    size_t run_depth;
    LIST_OF(grammar_pstate *) states; /* Bison's state for each depth of nested runs. */
    size_t tokens_read_again;
    PackPragmaList packings;
    bool is_device_default, is_reading_host;
};

static inline int symbol_at(const Parser *parser, uint32_t index)
{
    return index < parser->token_count ? parser->lexemes[index].symbol : T_END;
}

#endif
