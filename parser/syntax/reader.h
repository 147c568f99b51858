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
    int symbol; /* The grammar's symbol, or T_NOISE for a word that has no effect. */
    unsigned value; /* A SpecifierWord, an Operation, an AccessSpecifier or some kind, as the symbol needs. */
    unsigned dialects;
    const char *refusal; /* The message for a construct that is refused in some or all of its forms. */
} Keyword;

#define ASSEMBLY_REFUSAL "inline assembly (such as PTX) is not supported"

/* What the parser knows of a token. */
typedef struct {
    const Keyword *keyword;
    int symbol;
    uint32_t partner; /* The index of the matching bracket, or the token's own index. */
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
    uint32_t outer_item; /* The run's `item` when the scope opened. */
    uint32_t search; /* The number of the latest search that visited this scope. */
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
    const Path *special; /* The name to feed after T_NO_TYPE. */
    bool owes_angle; /* The second half of a `>>` has yet to be fed. */
    bool declares_function; /* The latest declarator declares a function. */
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
    TokenOrder origin; /* The position of the first token. */
    NameScope *scope, *file_scope;
    Map member_meanings; /* What each name means in any class, for guessing when the class is unknown. */
    Map scopes; /* The scope of each Tag's members, and the scope around each DECLARATION_HOST. */
    uint32_t searches; /* The number of searches so far. */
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

/* keywords.c */
void load_tokens(Parser *parser, const TokenList *tokens);
/* The keyword of this dialect that is spelled most like `word`, or NULL if none is close. */
const char *closest_keyword(const Parser *parser, const char *word);
bool is_cplusplus_keyword(const char *word);
bool spells(const Parser *parser, uint32_t index, const char *text);
unsigned word_at(const Parser *parser, uint32_t index);
/* The token after this one, or after the whole bracket that this one opens. */
uint32_t skip_token(const Parser *parser, uint32_t index);
Span range_span(const Parser *parser, TokenInterval range);

/* grammar.y */
/* Whether the grammar could take this symbol next. */
bool accepts(const Parser *parser, int symbol);

/* name_kinds.c */
void open_names(Parser *parser, NameScopeKind kind);
void close_names(Parser *parser);
/* `name` may be NULL. */
void open_namespace_names(Parser *parser, Name name, bool is_inline);
void open_tag_names(Parser *parser, const Tag *tag);
/* The names of `a` are in scope from `a::b` in a declarator to the end of the initializer or body that
 * follows it. */
void enter_owner(Parser *parser, const Path *path);
void leave_owner(Parser *parser);
/* The scope that a declaration at this place adds to. */
NameScope *declaring_names(const Parser *parser);
void declare_name(Parser *parser, Name name, Meaning meaning);
void declare_friend_name(Parser *parser, Name name);
void declare_parameter_name(Parser *parser, const Declaration *parameter);
void declare_enumerator_name(Parser *parser, const Tag *tag, Name name);
/* `is_alone`: this is a definition or `struct a;`, not a mention. */
void declare_tag_name(Parser *parser, const Tag *tag, bool is_alone, bool is_friend);
void use_anonymous_names(Parser *parser, const Tag *tag);
/* Makes the names of `other`, which may be NULL, visible in the current scope. */
void use_names(Parser *parser, NameScope *other);
/* `kinds` says which of NAME_KINDS count. */
Meaning find_meaning(Parser *parser, Name name, unsigned kinds);
Meaning find_member_name(Parser *parser, Meaning qualifier, Name name, unsigned kinds);
Meaning guess_member(const Parser *parser, Name name);

/* paths.c. Nothing at or after `end` is read. */
bool starts_name(const Parser *parser, uint32_t index);
NameExtent scan_name(Parser *parser, uint32_t index, uint32_t end, NameUse use);
/* Bounds the recursion of looking ahead. The caller lowers `scan_depth` again. */
void begin_scan(Parser *parser, uint32_t index);
/* Reads the name that comes next in the run. */
const Path *read_path(Parser *parser, NameUse use);
Path *make_path(Parser *parser, Name name, uint32_t index);
/* These two are for the paths that read_path() gives. */
Meaning meaning_of(const Path *path);
const NameExtent *extent_of(const Path *path);
/* The function name that `operator` and the punctuator after it make, or NULL for a conversion. */
Name scan_operator_name(const Parser *parser, uint32_t keyword, uint32_t *after);
/* Steps over a whole name, a bracket or a token. */
uint32_t skip_operand(Parser *parser, uint32_t index, uint32_t end);
/* The index of the `>` or `>>` that closes the `<` at `opener`, or 0. */
uint32_t find_closing_angle(Parser *parser, uint32_t opener, uint32_t end);
/* The first comma outside brackets of every kind, or the range's end. */
uint32_t find_comma(Parser *parser, TokenInterval range);
/* These two read the list in angle brackets that comes next in the run, and give NULL if it is not closed. */
Syntax *read_cast_type(Parser *parser);
DeclarationList *read_template_parameters(Parser *parser);

/* ambiguity.c. Each skip_ function returns the index after the construct that it names, or 0 if none starts
 * at `index`. */
bool stands_for_type(Parser *parser, uint32_t index, const NameExtent *name, uint32_t end);
/* With USE_TYPE, any name serves as the type. */
uint32_t skip_specifiers(Parser *parser, uint32_t index, uint32_t end, NameUse use);
uint32_t skip_pointers(Parser *parser, uint32_t index, uint32_t end);
uint32_t skip_type(Parser *parser, uint32_t index, uint32_t end, NameUse use);
/* Skips one qualifier, exception specification or attribute after a function's parameters. */
uint32_t skip_function_word(const Parser *parser, uint32_t index);
/* These two classify a `(` in a declarator: the first before the declared name, the second after it. */
bool groups_declarator(Parser *parser, uint32_t opener);
bool holds_parameters(Parser *parser, uint32_t opener);
/* Whether the type from `first` up to the run's next token starts an expression, at a place where a
 * declaration could start too. */
bool starts_construction(Parser *parser, uint32_t first);
/* Whether a `...` with no name after it declares a pack. */
bool makes_pack(Parser *parser, uint32_t ellipsis);

/* phrases.c. Each starts at the run's next token, and returns the symbol for what it has read. */
int read_function_tail(Parser *parser, GRAMMAR_STYPE *value);
int read_captures(Parser *parser, GRAMMAR_STYPE *value);
int read_bases(Parser *parser, GRAMMAR_STYPE *value);
int read_new(Parser *parser, GRAMMAR_STYPE *value);
int read_refused_operand(Parser *parser, GRAMMAR_STYPE *value);
/* These return 0, and read nothing, if the tokens are something else. */
int read_bindings(Parser *parser, GRAMMAR_STYPE *value);
int read_enum_base(Parser *parser, GRAMMAR_STYPE *value);
int read_pack_size(Parser *parser, GRAMMAR_STYPE *value);
int read_fold(Parser *parser, GRAMMAR_STYPE *value);
int read_trait(Parser *parser, GRAMMAR_STYPE *value);
Syntax *make_trait(Parser *parser, uint32_t name);

/* attributes.c. Each read_ function returns a symbol, or 0 if the grammar need not see what was read. */
bool starts_attribute(const Parser *parser, uint32_t index);
uint32_t skip_attributes(const Parser *parser, uint32_t index);
int read_attributes(Parser *parser, GRAMMAR_STYPE *value);
int read_pragma(Parser *parser, GRAMMAR_STYPE *value);
void find_packings(Parser *parser);
uint64_t packing_at(const Parser *parser, uint32_t index);
/* Handles a pragma that may stand anywhere. */
void note_pragma(Parser *parser, uint32_t first);

/* feed.c */
bool run_grammar(Parser *parser, int start, ParseRun *run);
/* Never NULL: a BROKEN node if the range does not parse. */
Syntax *parse_range(Parser *parser, int start, TokenInterval range);
/* Parses each comma-separated part of the range, as a type or an expression, or an expansion of one. */
SyntaxList parse_list(Parser *parser, TokenInterval range);

/* recover.c */
Problem *describe_error(Parser *parser, const ParseRun *run);
/* As parse_range(), but repairs the tokens after each error and parses them again. */
Syntax *parse_with_repairs(Parser *parser, int start, TokenInterval range);
/* Records a problem at the token `at`, because of which the range is skipped. */
Problem *make_problem(Parser *parser, DiagnosticKind kind, uint32_t at, TokenInterval skipped,
                      const char *message);
Declaration *broken_declaration(Parser *parser, const Problem *problem);

/* split.c */
/* The declared name and the specifier words, as far as tokens alone can tell. */
void guess_declaration(Parser *parser, TokenInterval range, Declaration *declaration);
/* The end of the function's body that starts with the `{` or `:` at `first`; 0 if it has none. */
uint32_t find_body_end(const Parser *parser, uint32_t first, uint32_t end);
/* Whether the parameters at `opener` are bare names, with their declarations after the bracket. */
bool starts_old_definition(Parser *parser, uint32_t opener);

/* grammar_actions.c */
_Noreturn void nesting_too_deep(Parser *parser, Span span);
Syntax *make_node(Parser *parser, SyntaxKind kind, TokenInterval range, Syntax *first, Syntax *second);
Syntax *make_operator(Parser *parser, SyntaxKind kind, TokenInterval range, TokenInterval sign, Syntax *first,
                      Syntax *second);
Syntax *make_named(Parser *parser, SyntaxKind kind, TokenInterval range, const Path *path, Syntax *first);
Syntax *make_holder(Parser *parser, SyntaxKind kind, TokenInterval range, const Declaration *declaration);
Syntax *make_broken(Parser *parser, const Problem *problem);
Syntax *set_later_parts(Parser *parser, Syntax *node, Syntax *third, Syntax *fourth);
Syntax *add_item(Parser *parser, Syntax *node, Syntax *item);
Syntax *finish_list(Parser *parser, Syntax *node, SyntaxKind kind, TokenInterval range, Syntax *first);
void note_address_taken(Parser *parser, const Syntax *operand);
Specifiers *add_word(Parser *parser, Specifiers *specifiers, TokenInterval word);
Specifiers *add_attributes(Parser *parser, Specifiers *specifiers, const AttributeList *attributes);
void append_attributes(Parser *parser, AttributeList *list, const AttributeList *more);
Specifiers *set_type_name(Specifiers *specifiers, const Path *path);
Syntax *make_type_syntax(Parser *parser, TokenInterval range, const Specifiers *specifiers);
Syntax *add_block_item(Parser *parser, Syntax *block, Syntax *statement);
Syntax *as_block(Parser *parser, Syntax *statement);
Syntax *make_condition(Parser *parser, TokenInterval range, const Declaration *declaration);
Syntax *finish_selection(Parser *parser, Syntax *node, Syntax *condition, Syntax *body, Syntax *otherwise);
Syntax *hoist_clause(Parser *parser, Syntax *selection);
Tag *make_tag(Parser *parser, TokenInterval head, const Specifiers *attributes, const Path *path);
Tag *add_enumerator(Parser *parser, Tag *tag, Syntax *enumerator);
/* `bases` is NULL, or holds them as read_bases() gives them. */
Tag *open_record(Parser *parser, Tag *tag, const Tag *bases, TokenInterval head);
Tag *add_tag_member(Parser *parser, Tag *tag, Declaration *member);
void close_record(Parser *parser);
void postpone_body(Parser *parser, Declaration *function, TokenInterval range);
Declarator *make_declarator(Parser *parser, const Path *path, TokenInterval range);
Declarator *name_declarator(Parser *parser, const Path *path, TokenInterval range);
Declarator *make_piece(Parser *parser, TokenInterval range, Derivation derivation);
Declarator *derive(Parser *parser, Declarator *declarator, const Declarator *piece);
Declaration *make_declaration(Parser *parser, DeclarationKind kind, TokenInterval range,
                              const Specifiers *specifiers, Declarator *declarator);
Declaration *add_declarator(Parser *parser, Declaration *declaration, Declarator *declarator);
Declaration *add_padding(Parser *parser, Declaration *declaration, TokenInterval colon, Syntax *width);
Declaration *declare_without_type(Parser *parser, TokenInterval range, Specifiers *specifiers,
                                  Declarator *declarator);
Declaration *add_template_header(Parser *parser, Declaration *declaration, const DeclarationList *header);
Declaration *make_alias(Parser *parser, TokenInterval range, const Path *name, const Syntax *type);
Declaration *make_using(Parser *parser, TokenInterval range, const Path *target);
void append_declaration(Parser *parser, DeclarationList *list, Declaration *declaration);
void open_function(Parser *parser, const Declaration *declaration);
Syntax *open_lambda(Parser *parser, Syntax *lambda, Declarator *signature);
Syntax *finish_lambda(Parser *parser, Syntax *lambda, TokenInterval range, Syntax *body);

#endif
