/* The grammar of all three dialects: C, with those parts of C++ that feed.c does not resolve first.
 *
 * A qualified name with its template arguments arrives as one token, and so do a template's header and a list
 * of attributes. A type that starts an expression is T_CONSTRUCT. A punctuator with several roles has a token
 * for each. Keywords that a dialect lacks are plain names. Actions build syntax and declare names. There are
 * no error rules: see recover.c. */
%require "3.6"
%define api.prefix {grammar_}
%define api.pure full
%define api.push-pull push
%define api.location.type {TokenInterval}
%define api.value.type union
%define api.token.prefix {T_}
%define parse.error custom
%define parse.lac full
%locations
%expect 0
%parse-param {Parser *parser}

%code requires {
#include "parser/syntax/syntax.h"
}

%code {
#include "parser/syntax/feed.h"
#include "parser/syntax/grammar_actions.h"
#include "parser/syntax/keywords.h"
#include "parser/syntax/name_kinds.h"
#include "parser/syntax/paths.h"
#include "parser/syntax/recover.h"
#include "support/limits.h"

#define YYMAXDEPTH (8 * LIMIT_TREE_DEPTH)
#define YYLLOC_DEFAULT(result, parts, count)                                      \
    ((result).first = (count) ? YYRHSLOC(parts, 1).first : YYRHSLOC(parts, 0).end, \
     (result).end = YYRHSLOC(parts, count).end)

#define NODE(kind, range, first, second) make_node(parser, SYNTAX_##kind, range, first, second)
#define OPERATOR(kind, range, sign, first, second) make_operator(parser, SYNTAX_##kind, range, sign, first, second)
#define DECLARATION(kind, range, specifiers, declarator) \
    make_declaration(parser, DECLARATION_##kind, range, specifiers, declarator)
#define HOLD(range, declaration) make_holder(parser, SYNTAX_DECLARATION, range, declaration)

static void grammar_error(const TokenInterval *where, Parser *parser, const char *message);
}

%token END 0
%token START_DECLARATION START_BODY START_ARGUMENT START_EXPRESSION START_TYPE START_TEMPLATE_PARAMETER
%token <const Path *> NAME TYPE_NAME TAG_NAME LABEL MEMBER_POINTER
%token <Syntax *> CONSTRUCT NAMED_CAST LAMBDA UNROLL NEW ENUM_BASE
%token <Syntax *> PHRASE /* an operand that has been read ahead */
%token <Syntax *> FOLD   /* the `...` with the operators beside it */
%token <AttributeList *> ATTRIBUTES
%token <DeclarationList *> TEMPLATE_HEADER
%token <const Problem *> BROKEN
%token <Declarator *> BINDINGS /* the `[a, b]` after `auto` */
%token <Declarator *> TAIL     /* all that qualifies a function after its parameters, which may be nothing */
%token <Tag *> BASES
%token NUMBER CHARACTER STRING BOOLEAN NULLPTR THIS
%token TYPE_WORD QUALIFIER MODIFIER STRUCT ENUM TYPENAME ACCESS
%token IF ELSE SWITCH CASE DEFAULT WHILE DO FOR BREAK CONTINUE RETURN GOTO
%token SIZEOF OFFSETOF STATIC_ASSERT USING NAMESPACE TEMPLATE DELETE
%token ARROW STEP UPDATE SHIFT_LEFT SHIFT_RIGHT ORDER EQUALITY AND OR ELLIPSIS
%token GROUP         /* the `(` of `int (*a)[2]` */
%token DIRECT_PAREN  /* the `(` of `int a(1)` */
%token CLAUSE_PAREN  /* the `(` of `if (int a = b; a)` */
%token DIRECT_BRACE  /* the `{` of `int a{1}` */
%token TAG_BRACE     /* the `{` of `struct a {` */
%token RANGE_COLON   /* the `:` of `for (int a : list)` */
%token PADDING_COLON /* the `:` of `int : 3` */
%token PACK          /* the `...` of `T... a` */
%token LAUNCH        /* all of <<<...>>> */
%token BODY          /* a function's member initializers and block, to be read once its class is complete */
%token STATEMENTS    /* between the brackets of `({` */
%token NO_TYPE       /* before the name of a constructor or its kin */
%token NO_ELSE       /* after an `if` that has none, so that its scope ends before the next name is read */
/* These never reach the grammar. */
%token SCOPE OPERATOR TYPEOF NOEXCEPT ATTRIBUTE_WORD ATTRIBUTE_LIST PRAGMA PRAGMA_END REFUSED STRAY NOISE

%nterm <Syntax *> primary postfix unary cast binary conditional assignment expression optional_expression
%nterm <Syntax *> strings arguments optional_arguments type_name argument element direct_initializer
%nterm <Syntax *> initializer braces initializers initializer_list designated designators designator
%nterm <Syntax *> statement substatement inner_statement block items item label labels clause condition optional_condition
%nterm <Syntax *> if_word if_head switch_word switch_head selection member_initializers member_initializer
%nterm <Syntax *> enumerator enumerator_value lambda_head
%nterm <Specifiers *> specifiers prefix optional_prefix worded named qualifiers tag_attributes
%nterm <Tag *> tag record_name record_head members enum_name based_enum enum_head enum_start enumerators
%nterm <const Path *> any_name
%nterm <Declarator *> declarator direct_declarator type_parameter bindings pointer suffix function_suffix
%nterm <Declarator *> abstract optional_abstract direct_abstract parameter_declarator
%nterm <Derivation> parameters parameter_list
%nterm <Declaration *> declaration declared initialized continued external function_head member parameter
%nterm <Declaration *> template_parameter used_names used_name

%left OR
%left AND
%left '|'
%left '^'
%left '&'
%left EQUALITY
%left '<' '>' ORDER
%left SHIFT_LEFT SHIFT_RIGHT
%left '+' '-'
%left '*' '/' '%'

%%

start
    : START_DECLARATION external { parser->run->result = HOLD(@2, $2); (void)yynerrs; }
    | START_BODY block { parser->run->result = NODE(BLOCK, @2, $2, NULL); }
    | START_BODY ':' member_initializers block { parser->run->result = finish_list(parser, $3, SYNTAX_BLOCK, @4, $4); }
    | START_ARGUMENT argument { parser->run->result = $2; }
    | START_EXPRESSION expression { parser->run->result = $2; }
    | START_EXPRESSION braces { parser->run->result = $2; }
    | START_TYPE type_name { parser->run->result = $2; }
    | START_TEMPLATE_PARAMETER template_parameter { parser->run->result = HOLD(@2, $2); }
    ;

argument: assignment | type_name ;

any_name: NAME | TYPE_NAME ;

/* ---- Expressions ---- */

primary
    : NAME { $$ = make_named(parser, SYNTAX_NAME, @$, $1, NULL); }
    | NUMBER { $$ = NODE(NUMBER, @$, NULL, NULL); }
    | CHARACTER { $$ = NODE(CHARACTER, @$, NULL, NULL); }
    | BOOLEAN { $$ = NODE(BOOLEAN, @$, NULL, NULL); }
    | NULLPTR { $$ = NODE(NULL, @$, NULL, NULL); }
    | THIS { $$ = NODE(THIS, @$, NULL, NULL); }
    | strings
    | '(' expression ')' { $$ = NODE(PARENTHESES, @$, $2, NULL); }
    | '(' STATEMENTS block ')' { $$ = NODE(STATEMENTS, @$, $3, NULL); }
    | '(' type_name ')' braces { $$ = NODE(CONSTRUCTION, @$, $2, $4); }
    | '(' expression FOLD optional_expression ')' { $$ = set_later_parts(parser, NODE(FOLD, @$, $2, $4), $3, NULL); }
    | '(' FOLD cast ')' { $$ = set_later_parts(parser, NODE(FOLD, @$, NULL, $3), $2, NULL); }
    | CONSTRUCT direct_initializer { $$ = NODE(CONSTRUCTION, @$, $1, $2); }
    | NAMED_CAST '(' expression ')' { $$ = NODE(CAST, @$, $1, $3); $$->cast = word_at(parser, @1.first); }
    | PHRASE
    | lambda_head block { close_names(parser); $$ = finish_lambda(parser, $1, @$, $2); }
    | OFFSETOF '(' type_name ',' postfix ')' { $$ = NODE(OFFSETOF, @$, $3, $5); }
    ;

lambda_head
    : LAMBDA function_suffix { $$ = open_lambda(parser, $1, $2); }
    | LAMBDA TAIL { $$ = open_lambda(parser, $1, $2); }
    ;

strings
    : STRING { $$ = NODE(STRING, @$, NULL, NULL); }
    | strings STRING { $$ = add_item(parser, $1, NODE(STRING, @2, NULL, NULL)); }
    ;

postfix
    : primary
    | postfix '[' expression ']' { $$ = NODE(INDEX, @$, $1, $3); }
    | postfix '[' braces ']' { $$ = NODE(INDEX, @$, $1, $3); }
    | postfix '(' optional_arguments ')' { $$ = finish_list(parser, $3, SYNTAX_CALL, @$, $1); }
    | postfix '.' NAME { $$ = make_named(parser, SYNTAX_MEMBER, @$, $3, $1); }
    | postfix ARROW NAME { $$ = make_named(parser, SYNTAX_ARROW, @$, $3, $1); }
    | postfix LAUNCH { $$ = NODE(LAUNCH, @$, $1, NULL); }
    | postfix STEP { $$ = OPERATOR(POSTFIX, @$, @2, $1, NULL); }
    ;

optional_arguments: %empty { $$ = NODE(ARGUMENTS, @$, NULL, NULL); } | arguments ;

arguments
    : element { $$ = add_item(parser, NODE(ARGUMENTS, @$, NULL, NULL), $1); }
    | arguments ',' element { $$ = add_item(parser, $1, $3); }
    ;

unary
    : postfix
    | NEW
    | NEW direct_initializer { $$ = set_later_parts(parser, NODE(NEW, @$, $1->first, $2), $1->third, NULL); }
    | STEP unary { $$ = OPERATOR(PREFIX, @$, @1, $2, NULL); }
    | '&' cast { $$ = NODE(ADDRESS, @$, $2, NULL); note_address_taken(parser, $2); }
    | '*' cast { $$ = NODE(DEREFERENCE, @$, $2, NULL); }
    | '-' cast { $$ = NODE(UNARY, @$, $2, NULL); $$->operation = OPERATION_NEGATE; }
    | '+' cast { $$ = OPERATOR(UNARY, @$, @1, $2, NULL); }
    | '~' cast { $$ = OPERATOR(UNARY, @$, @1, $2, NULL); }
    | '!' cast { $$ = OPERATOR(UNARY, @$, @1, $2, NULL); }
    | SIZEOF unary { $$ = make_node(parser, word_at(parser, @1.first), @$, $2, NULL); }
    | SIZEOF '(' type_name ')' { $$ = make_node(parser, word_at(parser, @1.first), @$, $3, NULL); }
    ;

cast: unary | '(' type_name ')' cast { $$ = NODE(CAST, @$, $2, $4); } ;

binary
    : cast
    | binary '*' binary { $$ = OPERATOR(BINARY, @$, @2, $1, $3); }
    | binary '/' binary { $$ = OPERATOR(BINARY, @$, @2, $1, $3); }
    | binary '%' binary { $$ = OPERATOR(BINARY, @$, @2, $1, $3); }
    | binary '+' binary { $$ = OPERATOR(BINARY, @$, @2, $1, $3); }
    | binary '-' binary { $$ = OPERATOR(BINARY, @$, @2, $1, $3); }
    | binary SHIFT_LEFT binary { $$ = OPERATOR(BINARY, @$, @2, $1, $3); }
    | binary SHIFT_RIGHT binary { $$ = OPERATOR(BINARY, @$, @2, $1, $3); }
    | binary '<' binary { $$ = OPERATOR(BINARY, @$, @2, $1, $3); }
    | binary '>' binary { $$ = OPERATOR(BINARY, @$, @2, $1, $3); $$->operation = OPERATION_GREATER; }
    | binary ORDER binary { $$ = OPERATOR(BINARY, @$, @2, $1, $3); }
    | binary EQUALITY binary { $$ = OPERATOR(BINARY, @$, @2, $1, $3); }
    | binary '&' binary { $$ = OPERATOR(BINARY, @$, @2, $1, $3); }
    | binary '^' binary { $$ = OPERATOR(BINARY, @$, @2, $1, $3); }
    | binary '|' binary { $$ = OPERATOR(BINARY, @$, @2, $1, $3); }
    | binary AND binary { $$ = OPERATOR(BINARY, @$, @2, $1, $3); }
    | binary OR binary { $$ = OPERATOR(BINARY, @$, @2, $1, $3); }
    ;

/* As in C++, the last arm may be an assignment. C gives that text no meaning. */
conditional
    : binary
    | binary '?' expression ':' assignment
        { $$ = set_later_parts(parser, OPERATOR(CONDITIONAL, @$, @2, $1, $3), $5, NULL); }
    ;

assignment
    : conditional
    | binary '=' initializer { $$ = OPERATOR(ASSIGN, @$, @2, $1, $3); }
    | binary UPDATE initializer { $$ = OPERATOR(UPDATE, @$, @2, $1, $3); }
    ;

expression
    : assignment
    | expression ',' assignment
        {
            $$ = $1->kind == SYNTAX_COMMA ? $1 : add_item(parser, NODE(COMMA, @$, NULL, NULL), $1);
            finish_list(parser, add_item(parser, $$, $3), SYNTAX_COMMA, @$, NULL);
        }
    ;

optional_expression: %empty { $$ = NULL; } | expression ;

/* ---- Initializers ---- */

initializer: assignment | braces ;

braces: '{' initializers '}' { $$ = finish_list(parser, $2, SYNTAX_BRACES, @$, NULL); } ;

element: initializer | initializer ELLIPSIS { $$ = NODE(EXPANSION, @$, $1, NULL); } ;

direct_initializer: braces { $1->is_true = true; $$ = $1; } | '(' optional_arguments ')' { $$ = $2; } ;

initializers: %empty { $$ = NODE(BRACES, @$, NULL, NULL); } | initializer_list | initializer_list ',' ;

initializer_list
    : designated { $$ = add_item(parser, NODE(BRACES, @$, NULL, NULL), $1); }
    | initializer_list ',' designated { $$ = add_item(parser, $1, $3); }
    ;

designated
    : element
    | designators '=' initializer { $$ = finish_list(parser, $1, SYNTAX_DESIGNATED, @$, $3); }
    ;

designators
    : designator { $$ = add_item(parser, NODE(DESIGNATED, @$, NULL, NULL), $1); }
    | designators designator { $$ = add_item(parser, $1, $2); }
    ;

designator
    : '.' NAME { $$ = make_named(parser, SYNTAX_FIELD_DESIGNATOR, @$, $2, NULL); }
    | '[' conditional ']' { $$ = $2; }
    ;

/* ---- Specifiers. Once a type is given, a type's name can only be the name that is being declared. ---- */

specifiers: worded { $1->span = range_span(parser, @1); $$ = $1; } | named { $1->span = range_span(parser, @1); $$ = $1; } ;

optional_prefix: %empty { $$ = NEW(parser->context, Specifiers); } | prefix ;

prefix
    : optional_prefix QUALIFIER { $$ = add_word(parser, $1, @2); }
    | optional_prefix MODIFIER { $$ = add_word(parser, $1, @2); }
    | optional_prefix ATTRIBUTES { $$ = add_attributes(parser, $1, $2); }
    ;

worded
    : optional_prefix TYPE_WORD { $$ = add_word(parser, $1, @2); }
    | worded TYPE_WORD { $$ = add_word(parser, $1, @2); }
    | worded QUALIFIER { $$ = add_word(parser, $1, @2); }
    | worded MODIFIER { $$ = add_word(parser, $1, @2); }
    | worded ATTRIBUTES { $$ = add_attributes(parser, $1, $2); }
    ;

named
    : optional_prefix TYPE_NAME { $$ = set_type_name($1, $2); }
    | optional_prefix tag { $1->tag = $2; $$ = $1; }
    | named QUALIFIER { $$ = add_word(parser, $1, @2); }
    | named MODIFIER { $$ = add_word(parser, $1, @2); }
    | named ATTRIBUTES { $$ = add_attributes(parser, $1, $2); }
    ;

tag
    : record_name
    | members '}' { close_record(parser); $$ = $1; }
    | enum_name
    | based_enum
    | enum_start '}' { close_names(parser); $$ = $1; }
    | enumerators '}' { close_names(parser); $$ = $1; }
    | enumerators ',' '}' { close_names(parser); $$ = $1; }
    ;

tag_attributes
    : %empty { $$ = NEW(parser->context, Specifiers); }
    | tag_attributes ATTRIBUTES { $$ = add_attributes(parser, $1, $2); }
    ;

record_name: STRUCT tag_attributes TAG_NAME { $$ = make_tag(parser, @$, $2, $3); } ;

record_head: record_name | STRUCT tag_attributes { $$ = make_tag(parser, @1, $2, NULL); } ;

members
    : record_head TAG_BRACE { $$ = open_record(parser, $1, NULL, @$); }
    | record_head BASES TAG_BRACE { $$ = open_record(parser, $1, $2, @$); }
    | members member { $$ = add_tag_member(parser, $1, $2); parser->run->item = @2.end; }
    ;

member
    : external
    | ACCESS ':' { parser->scope->access = word_at(parser, @1.first); $$ = NULL; }
    | BROKEN { $$ = broken_declaration(parser, $1); }
    ;

enum_name: ENUM tag_attributes TAG_NAME { $$ = make_tag(parser, @$, $2, $3); } ;

based_enum
    : enum_name ENUM_BASE { $$ = $1; $$->underlying = $2; }
    | ENUM tag_attributes ENUM_BASE { $$ = make_tag(parser, @1, $2, NULL); $$->underlying = $3; }
    ;

enum_head: enum_name | based_enum | ENUM tag_attributes { $$ = make_tag(parser, @1, $2, NULL); } ;

enum_start: enum_head TAG_BRACE { $$ = $1; $$->has_body = true; open_tag_names(parser, $1); } ;

enumerators
    : enum_start enumerator { $$ = add_enumerator(parser, $1, $2); }
    | enumerators ',' enumerator { $$ = add_enumerator(parser, $1, $3); }
    ;

enumerator: any_name enumerator_value { $$ = make_named(parser, SYNTAX_NAME, @1, $1, $2); } ;

enumerator_value: %empty { $$ = NULL; } | '=' conditional { $$ = $2; } ;

/* ---- Declarators. A pointer or a suffix is a declarator of one derivation, until it joins the rest. ---- */

qualifiers
    : %empty { $$ = NEW(parser->context, Specifiers); }
    | qualifiers QUALIFIER { $$ = add_word(parser, $1, @2); }
    ;

pointer
    : '*' { $$ = make_piece(parser, @1, (Derivation){.kind = DERIVE_POINTER}); }
    | '&' { $$ = make_piece(parser, @1, (Derivation){.kind = DERIVE_REFERENCE, .reference = REFERENCE_LVALUE}); }
    | AND { $$ = make_piece(parser, @1, (Derivation){.kind = DERIVE_REFERENCE, .reference = REFERENCE_RVALUE}); }
    | MEMBER_POINTER { $$ = make_piece(parser, @1, (Derivation){.kind = DERIVE_MEMBER_POINTER, .owner = $1}); }
    | pointer QUALIFIER { $$ = $1; $$->derivations.items[0].words |= word_at(parser, @2.first); }
    | pointer ATTRIBUTES { $$ = $1; append_attributes(parser, &$$->attributes, $2); }
    ;

suffix
    : '[' qualifiers optional_expression ']'
        { $$ = make_piece(parser, @$, (Derivation){.kind = DERIVE_ARRAY, .words = $2->words, .size = $3}); }
    | function_suffix
    ;

function_suffix
    : parameters_start parameters ')' TAIL
        {
            close_names(parser);
            $$ = $4;
            Derivation *function = $$->derivations.items;
            function->span = range_span(parser, @1);
            function->parameters = $2.parameters;
            function->is_variadic = $2.is_variadic;
        }
    ;

parameters_start: '(' { open_names(parser, NAMES_OF_PARAMETERS); } ;

parameters
    : %empty { $$ = (Derivation){0}; }
    | ELLIPSIS { $$ = (Derivation){.is_variadic = true}; }
    | parameter_list
    | parameter_list ELLIPSIS { $$ = $1; $$.is_variadic = true; }
    | parameter_list ',' ELLIPSIS { $$ = $1; $$.is_variadic = true; }
    ;

parameter_list
    : parameter { $$ = (Derivation){0}; LIST_PUSH(parser->context, &$$.parameters, $1); declare_parameter_name(parser, $1); }
    | parameter_list ',' parameter { $$ = $1; LIST_PUSH(parser->context, &$$.parameters, $3); declare_parameter_name(parser, $3); }
    ;

parameter
    : specifiers parameter_declarator { $$ = DECLARATION(ORDINARY, @$, $1, $2); }
    | specifiers parameter_declarator '=' initializer { $2->initializer = $4; $$ = DECLARATION(ORDINARY, @$, $1, $2); }
    ;

parameter_declarator: declarator | optional_abstract ;

declarator: direct_declarator | pointer declarator { $$ = derive(parser, $2, $1); } ;

direct_declarator
    : any_name { $$ = name_declarator(parser, $1, @1); }
    | PACK any_name { $$ = name_declarator(parser, $2, @2); $$->is_pack = true; }
    | GROUP declarator ')' { $$ = $2; }
    | GROUP ATTRIBUTES declarator ')' { $$ = $3; append_attributes(parser, &$$->attributes, $2); }
    | direct_declarator suffix { $$ = derive(parser, $1, $2); }
    | direct_declarator ATTRIBUTES { $$ = $1; append_attributes(parser, &$$->attributes, $2); }
    ;

optional_abstract: %empty { $$ = make_declarator(parser, NULL, @$); } | abstract ;

abstract: direct_abstract | pointer optional_abstract { $$ = derive(parser, $2, $1); } ;

direct_abstract
    : suffix
    | PACK { $$ = make_declarator(parser, NULL, @$); $$->is_pack = true; }
    | GROUP abstract ')' { $$ = $2; }
    | direct_abstract suffix { $$ = derive(parser, $1, $2); }
    ;

type_name
    : specifiers optional_abstract { $$ = make_holder(parser, SYNTAX_TYPE, @$, DECLARATION(ORDINARY, @$, $1, $2)); }
    ;

/* ---- Declarations. A name is in scope from the end of its declarator. ---- */

declared
    : specifiers declarator { $$ = add_declarator(parser, DECLARATION(ORDINARY, @$, $1, NULL), $2); }
    | specifiers bindings { $$ = add_declarator(parser, DECLARATION(ORDINARY, @$, $1, NULL), $2); }
    | optional_prefix NO_TYPE declarator { $$ = declare_without_type(parser, @$, $1, $3); }
    | continued declarator { $$ = add_declarator(parser, $1, $2); }
    | continued ATTRIBUTES declarator
        { append_attributes(parser, &$3->attributes, $2); $$ = add_declarator(parser, $1, $3); }
    ;

continued: initialized ',' { leave_owner(parser); $$ = $1; } ;

bindings: BINDINGS | pointer BINDINGS { $$ = derive(parser, $2, $1); } ;

initialized
    : declared
    | declared '=' initializer { LIST_LAST(&$1->declarators)->initializer = $3; $$ = $1; }
    | declared DIRECT_BRACE initializers '}'
        {
            $3->is_true = true;
            LIST_LAST(&$1->declarators)->initializer = finish_list(parser, $3, SYNTAX_BRACES, (TokenInterval){@2.first, @4.end}, NULL);
            $$ = $1;
        }
    | declared DIRECT_PAREN arguments ')' { LIST_LAST(&$1->declarators)->initializer = $3; $$ = $1; }
    | declared ':' conditional { LIST_LAST(&$1->declarators)->bit_width = $3; $$ = $1; }
    | specifiers PADDING_COLON conditional { $$ = add_padding(parser, DECLARATION(ORDINARY, @$, $1, NULL), @2, $3); }
    | continued PADDING_COLON conditional { $$ = add_padding(parser, $1, @2, $3); }
    ;

declaration
    : initialized ';' { leave_owner(parser); $$ = $1; }
    | specifiers ';' { $$ = DECLARATION(ORDINARY, @1, $1, NULL); use_anonymous_names(parser, $1->tag); }
    | STATIC_ASSERT '(' arguments ')' ';' { $$ = DECLARATION(STATIC_ASSERT, @$, NULL, NULL); $$->body = $3; }
    | USING any_name '=' type_name ';' { $$ = make_alias(parser, @$, $2, $4); }
    | USING used_names ';' { $$ = $2; }
    | USING NAMESPACE any_name ';'
        { $$ = DECLARATION(USING_NAMESPACE, @$, NULL, NULL); $$->target = $3; use_names(parser, meaning_of($3).members); }
    | NAMESPACE any_name '=' any_name ';'
        {
            $$ = DECLARATION(NAMESPACE_ALIAS, @$, NULL, NULL);
            $$->path = $2;
            $$->target = $4;
            declare_name(parser, $2->name, (Meaning){NAME_IS_NAMESPACE, meaning_of($4).members});
        }
    ;

/* The later names are kept in the first one's `members`, until append_declaration() moves them beside it. */
used_names: used_name | used_names ',' used_name { $$ = $1; LIST_PUSH(parser->context, &$$->members, $3); } ;

used_name
    : any_name { $$ = make_using(parser, @$, $1); }
    | any_name ELLIPSIS { $$ = make_using(parser, @$, $1); $$->is_pack = true; }
    ;

external
    : declaration
    | ';' { $$ = NULL; }
    | function_head block { $$ = $1; $$->body = $2; close_names(parser); leave_owner(parser); }
    | function_head BODY { $$ = $1; postpone_body(parser, $1, @2); close_names(parser); leave_owner(parser); }
    | declared '=' DEFAULT ';' { LIST_LAST(&$1->declarators)->is_defaulted = true; $$ = $1; leave_owner(parser); }
    | declared '=' DELETE ';' { LIST_LAST(&$1->declarators)->is_deleted = true; $$ = $1; leave_owner(parser); }
    | TEMPLATE initialized ';' { $$ = $2; $$->kind = DECLARATION_INSTANTIATION; leave_owner(parser); }
    | TEMPLATE specifiers ';' { $$ = DECLARATION(INSTANTIATION, @2, $2, NULL); }
    | TEMPLATE_HEADER external { $$ = add_template_header(parser, $2, $1); }
    ;

function_head: declared { open_function(parser, $1); $$ = $1; } ;

member_initializers
    : member_initializer { $$ = add_item(parser, NODE(COMMA, @$, NULL, NULL), $1); }
    | member_initializers ',' member_initializer { $$ = add_item(parser, $1, $3); }
    ;

member_initializer
    : any_name direct_initializer { $$ = make_named(parser, SYNTAX_FIELD_DESIGNATOR, @$, $1, $2); }
    | any_name direct_initializer ELLIPSIS
        { $$ = NODE(EXPANSION, @$, make_named(parser, SYNTAX_FIELD_DESIGNATOR, @$, $1, $2), NULL); }
    ;

template_parameter
    : parameter
    | TYPENAME type_parameter { $$ = DECLARATION(TYPE_PARAMETER, @$, NULL, $2); }
    | TYPENAME PACK type_parameter { $3->is_pack = true; $$ = DECLARATION(TYPE_PARAMETER, @$, NULL, $3); }
    | TYPENAME type_parameter '=' type_name { $2->initializer = $4; $$ = DECLARATION(TYPE_PARAMETER, @$, NULL, $2); }
    | TEMPLATE_HEADER template_parameter { $$ = add_template_header(parser, $2, $1); }
    ;

type_parameter: %empty { $$ = make_declarator(parser, NULL, @$); } | any_name { $$ = make_declarator(parser, $1, @$); } ;

/* ---- Statements. Labels are items of a block, so a run of them does not nest. ---- */

block: items '}' { close_names(parser); $$ = finish_list(parser, $1, SYNTAX_BLOCK, @$, NULL); } ;

items
    : '{' { open_names(parser, NAMES_OF_BLOCK); parser->run->item = @1.end; $$ = NODE(BLOCK, @$, NULL, NULL); }
    | items item { parser->run->item = @2.end; $$ = add_block_item(parser, $1, $2); }
    ;

item: statement | label | BROKEN { $$ = make_broken(parser, $1); } ;

label
    : CASE conditional ':' { $$ = NODE(CASE, @$, $2, NULL); }
    | DEFAULT ':' { $$ = NODE(CASE, @$, NULL, NULL); }
    | LABEL ':' { $$ = make_named(parser, SYNTAX_LABEL, @1, $1, NULL); }
    ;

labels
    : label { $$ = add_item(parser, NODE(BLOCK, @$, NULL, NULL), $1); }
    | labels label { $$ = add_item(parser, $1, $2); }
    ;

substatement: statement | labels statement { $$ = add_block_item(parser, $1, $2); } ;

/* The scope of this statement ends before the `else` or the `while` that follows. That of any other
 * substatement ends with its parent. */
inner_statement: inner_start substatement { close_names(parser); $$ = $2; @$ = @2; } ;

inner_start: %empty { open_names(parser, NAMES_OF_BLOCK); } ;

statement
    : block
    | clause
    | selection { close_names(parser); $$ = hoist_clause(parser, $1); }
    | while_head condition ')' substatement { close_names(parser); $$ = NODE(WHILE, @1, $2, $4); }
    | DO inner_statement WHILE '(' expression ')' ';' { $$ = NODE(DO, @1, $5, $2); }
    | for_head clause optional_condition ';' optional_expression ')' substatement
        { close_names(parser); $$ = set_later_parts(parser, NODE(FOR, @1, $3, $7), $5, $2); }
    | for_head declared RANGE_COLON initializer ')' substatement
        { close_names(parser); $$ = set_later_parts(parser, NODE(FOR_EACH, @1, $4, $6), NULL, HOLD(@2, $2)); }
    | UNROLL statement { $$ = NODE(UNROLL, @1, $1, $2); }
    | GOTO any_name ';' { $$ = make_named(parser, SYNTAX_GOTO, @1, $2, NULL); }
    | BREAK ';' { $$ = NODE(BREAK, @1, NULL, NULL); }
    | CONTINUE ';' { $$ = NODE(CONTINUE, @1, NULL, NULL); }
    | RETURN optional_expression ';' { $$ = NODE(RETURN, @1, $2, NULL); }
    | RETURN braces ';' { $$ = NODE(RETURN, @1, $2, NULL); }
    ;

/* An init-statement is kept in `fourth` until hoist_clause() moves it out. */
selection
    : if_head condition ')' inner_statement NO_ELSE { $$ = finish_selection(parser, $1, $2, $4, NULL); }
    | if_head condition ')' inner_statement ELSE substatement { $$ = finish_selection(parser, $1, $2, $4, $6); }
    | switch_head condition ')' substatement { $$ = finish_selection(parser, $1, $2, as_block(parser, $4), NULL); }
    ;

if_word
    : IF { open_names(parser, NAMES_OF_BLOCK); $$ = NODE(IF, @1, NULL, NULL); }
    | if_word MODIFIER { $$ = $1; $$->kind = SYNTAX_STATIC_IF; }
    ;

if_head: if_word '(' | if_word CLAUSE_PAREN clause { $$ = $1; $$->fourth = $3; } ;

switch_word: SWITCH { open_names(parser, NAMES_OF_BLOCK); $$ = NODE(SWITCH, @1, NULL, NULL); } ;

switch_head: switch_word '(' | switch_word CLAUSE_PAREN clause { $$ = $1; $$->fourth = $3; } ;

while_head: WHILE '(' { open_names(parser, NAMES_OF_BLOCK); @$ = @1; } ;

for_head: FOR '(' { open_names(parser, NAMES_OF_BLOCK); @$ = @1; } ;

clause: optional_expression ';' { $$ = NODE(EXPRESSION, @$, $1, NULL); } | declaration { $$ = HOLD(@$, $1); } ;

condition: expression | initialized { $$ = make_condition(parser, @$, $1); } ;

optional_condition: %empty { $$ = NULL; } | condition ;

%%

/* Bison's own list of expected tokens would try every one of them, which is too slow to ask at each bracket. */
bool accepts(const Parser *parser, int symbol)
{
    grammar_pstate *state = parser->states.items[parser->run_depth - 1];
    int status = yy_lac(state->yyesa, &state->yyes, &state->yyes_capacity, state->yyssp, YYTRANSLATE(symbol));
    if (status == YYENOMEM)
        context_out_of_memory(parser->context);
    return status == 0;
}

/* Records where the parse failed and what would have served. recover.c puts it into words. */
static int yyreport_syntax_error(const yypcontext_t *state, Parser *parser)
{
    static const int separators[] = {';', ')', ']', ':', '}', '(', '{', T_TAG_BRACE, T_WHILE};
    yysymbol_kind_t expected[YYNTOKENS];
    bool is_expected[YYNTOKENS] = {false};
    int count = yypcontext_expected_tokens(state, expected, YYNTOKENS);
    for (int index = 0; index < count; index++)
        is_expected[expected[index]] = true;

    ParseRun *run = parser->run;
    run->unexpected = *yypcontext_location(state);
    run->expects_expression = is_expected[YYSYMBOL_NUMBER];
    run->expects_name = is_expected[YYSYMBOL_NAME] || is_expected[YYSYMBOL_TAG_NAME];
    run->expects_type = is_expected[YYSYMBOL_STRUCT];
    for (size_t index = 0; index < COUNT_OF(separators); index++)
        if (is_expected[YYTRANSLATE(separators[index])])
            run->expected[run->expected_count++] = separators[index];
    return 0;
}

/* With custom messages, bison calls this only when its stack is full. */
static void grammar_error(const TokenInterval *where, Parser *parser, const char *message)
{
    (void)message;
    nesting_too_deep(parser, range_span(parser, *where));
}
