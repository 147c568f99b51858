/* The constructors of the syntax tree. */
#ifndef KCC_PARSER_SYNTAX_GRAMMAR_ACTIONS_H
#define KCC_PARSER_SYNTAX_GRAMMAR_ACTIONS_H

#include "parser/syntax/reader.h"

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
