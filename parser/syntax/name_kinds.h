/* The parser's own scopes, which tell whether a name is a type, a template, a namespace or a value. */
#ifndef KCC_PARSER_SYNTAX_NAME_KINDS_H
#define KCC_PARSER_SYNTAX_NAME_KINDS_H

#include "parser/syntax/reader.h"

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

#endif
