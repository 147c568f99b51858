/* What the grammar's actions call to build the tree, and to tell name_kinds.c what has been declared. */
#include "parser/syntax/grammar_actions.h"
#include "parser/syntax/attributes.h"
#include "parser/syntax/keywords.h"
#include "parser/syntax/name_kinds.h"
#include "parser/syntax/paths.h"
#include "parser/syntax/recover.h"
#include "support/limits.h"

_Noreturn void nesting_too_deep(Parser *parser, Span span)
{
    diagnose_fatal(parser->context, DIAGNOSTIC_LIMIT, span,
                   "this is nested too deeply: the limit is %d levels of brackets or operators, and %d of "
                   "statements or 'else if'",
                   LIMIT_TREE_DEPTH, LIMIT_NESTING);
}

static void adopt(Parser *parser, Syntax *node, const Syntax *child)
{
    if (child && child->depth >= node->depth)
        node->depth = child->depth + 1;
    if (node->depth > LIMIT_TREE_DEPTH)
        nesting_too_deep(parser, node->span);
}

Syntax *make_node(Parser *parser, SyntaxKind kind, TokenInterval range, Syntax *first, Syntax *second)
{
    Syntax *node = NEW(parser->context, Syntax);
    *node = (Syntax){.kind = kind, .span = range_span(parser, range), .first = first, .second = second};
    node->position = parser->origin + range.first;
    node->token = &parser->tokens[range.first];
    if (kind == SYNTAX_BOOLEAN)
        node->is_true = word_at(parser, range.first);
    adopt(parser, node, first);
    adopt(parser, node, second);
    return node;
}

Syntax *make_operator(Parser *parser, SyntaxKind kind, TokenInterval range, TokenInterval sign, Syntax *first,
                      Syntax *second)
{
    Syntax *node = make_node(parser, kind, range, first, second);
    node->token = &parser->tokens[sign.first];
    node->operation = word_at(parser, sign.first);
    return node;
}

Syntax *make_named(Parser *parser, SyntaxKind kind, TokenInterval range, const Path *path, Syntax *first)
{
    Syntax *node = make_node(parser, kind, range, first, NULL);
    node->path = path;
    return node;
}

Syntax *make_holder(Parser *parser, SyntaxKind kind, TokenInterval range, const Declaration *declaration)
{
    Syntax *node = make_node(parser, kind, range, NULL, NULL);
    node->declaration = declaration;
    return node;
}

Syntax *make_broken(Parser *parser, const Problem *problem)
{
    Syntax *node = NEW(parser->context, Syntax);
    *node = (Syntax){.kind = SYNTAX_BROKEN, .span = problem->span, .problem = problem};
    node->position = parser->origin + problem->skipped.first;
    return node;
}

Syntax *set_later_parts(Parser *parser, Syntax *node, Syntax *third, Syntax *fourth)
{
    node->third = third;
    node->fourth = fourth;
    adopt(parser, node, third);
    adopt(parser, node, fourth);
    return node;
}

Syntax *add_item(Parser *parser, Syntax *node, Syntax *item)
{
    LIST_PUSH(parser->context, &node->list, item);
    adopt(parser, node, item);
    return node;
}

Syntax *finish_list(Parser *parser, Syntax *node, SyntaxKind kind, TokenInterval range, Syntax *first)
{
    node->kind = kind;
    node->span = range_span(parser, range);
    node->position = parser->origin + range.first;
    node->token = &parser->tokens[range.end - 1];
    node->first = first;
    adopt(parser, node, first);
    return node;
}

Syntax *add_block_item(Parser *parser, Syntax *block, Syntax *statement)
{
    add_item(parser, block, statement);
    if (statement->kind != SYNTAX_DECLARATION || statement->declaration->kind != DECLARATION_USING)
        return block;
    DeclarationList all = {0};
    append_declaration(parser, &all, (Declaration *)statement->declaration);
    for (size_t index = 1; index < all.count; index++) {
        Syntax *copy = NEW(parser->context, Syntax);
        *copy = *statement;
        copy->declaration = all.items[index];
        add_item(parser, block, copy);
    }
    return block;
}

static Syntax *start_block_at(Parser *parser, const Syntax *place)
{
    uint32_t first = place->position - parser->origin;
    Syntax *block = make_node(parser, SYNTAX_BLOCK, (TokenInterval){first, first + 1}, NULL, NULL);
    block->span = place->span;
    return block;
}

Syntax *as_block(Parser *parser, Syntax *statement)
{
    if (statement->kind == SYNTAX_BLOCK)
        return statement;
    return add_block_item(parser, start_block_at(parser, statement), statement);
}

Syntax *make_condition(Parser *parser, TokenInterval range, const Declaration *declaration)
{
    const char *fault = NULL;
    if (!parser->rules->is_cplusplus)
        fault = "expected an expression, found a declaration";
    else if (declaration->declarators.count != 1 || !declaration->declarators.items[0]->initializer)
        fault = "a declaration in a condition needs one name and its initializer";
    if (fault)
        return make_broken(parser, make_problem(parser, DIAGNOSTIC_SYNTAX, range.first, range, fault));
    return make_holder(parser, SYNTAX_DECLARATION, range, declaration);
}

Syntax *finish_selection(Parser *parser, Syntax *node, Syntax *condition, Syntax *body, Syntax *otherwise)
{
    node->first = condition;
    node->second = body;
    adopt(parser, node, condition);
    adopt(parser, node, body);
    return set_later_parts(parser, node, otherwise, node->fourth);
}

Syntax *hoist_clause(Parser *parser, Syntax *selection)
{
    Syntax *clause = selection->fourth;
    if (!clause)
        return selection;
    selection->fourth = NULL;
    return add_item(parser, add_item(parser, start_block_at(parser, selection), clause), selection);
}

void note_address_taken(Parser *parser, const Syntax *operand)
{
    while (operand->kind == SYNTAX_PARENTHESES || operand->kind == SYNTAX_MEMBER ||
           operand->kind == SYNTAX_INDEX)
        operand = operand->first;
    if (operand->kind == SYNTAX_NAME)
        map_add(parser->context, &parser->file->addressed_names, operand->path->name);
}

Specifiers *add_word(Parser *parser, Specifiers *specifiers, TokenInterval word)
{
    unsigned bit = word_at(parser, word.first);
    if (bit == WORD_LONG && (specifiers->words & WORD_LONG))
        bit = WORD_LONG_LONG;
    if (specifiers->words & bit & WORDS_OF_TYPE)
        bit = WORD_REPEATED_TYPE;
    specifiers->words |= bit;
    return specifiers;
}

void append_attributes(Parser *parser, AttributeList *list, const AttributeList *more)
{
    for (size_t index = 0; index < more->count; index++)
        LIST_PUSH(parser->context, list, more->items[index]);
}

/* Attributes after a struct's body are the struct's. */
Specifiers *add_attributes(Parser *parser, Specifiers *specifiers, const AttributeList *attributes)
{
    bool follows_body = specifiers->tag && specifiers->tag->has_body;
    append_attributes(parser, follows_body ? &specifiers->tag->attributes : &specifiers->attributes,
                      attributes);
    return specifiers;
}

/* A `decltype(...)` comes as a path, since `::` might have followed it. */
Specifiers *set_type_name(Specifiers *specifiers, const Path *path)
{
    if (!path->type) {
        specifiers->path = path;
        return specifiers;
    }
    const Specifiers *inner = &path->type->declaration->specifiers;
    specifiers->words |= inner->words;
    specifiers->type_of = inner->type_of;
    specifiers->keeps_reference = inner->keeps_reference;
    return specifiers;
}

Syntax *make_type_syntax(Parser *parser, TokenInterval range, const Specifiers *specifiers)
{
    Declaration *type = make_declaration(parser, DECLARATION_ORDINARY, range, specifiers,
                                         make_declarator(parser, NULL, range));
    type->specifiers.span = type->span;
    return make_holder(parser, SYNTAX_TYPE, range, type);
}

Tag *make_tag(Parser *parser, TokenInterval head, const Specifiers *attributes, const Path *path)
{
    Tag *tag = NEW(parser->context, Tag);
    *tag = (Tag){.kind = word_at(parser, head.first),
                 .span = path ? path->span : parser->tokens[head.first].span,
                 .path = path,
                 .packing = packing_at(parser, head.first),
                 .is_scoped = symbol_at(parser, head.first + 1) == T_STRUCT,
                 .attributes = attributes->attributes};
    int next = symbol_at(parser, head.end + spells(parser, head.end, "final"));
    if (path && parser->rules->is_cplusplus)
        declare_tag_name(parser, tag, next == '{' || next == ':' || symbol_at(parser, head.end) == ';',
                         head.first && spells(parser, head.first - 1, "friend"));
    return tag;
}

Tag *add_enumerator(Parser *parser, Tag *tag, Syntax *enumerator)
{
    LIST_PUSH(parser->context, &tag->enumerators, enumerator);
    declare_enumerator_name(parser, tag, enumerator->path->name);
    return tag;
}

Tag *open_record(Parser *parser, Tag *tag, const Tag *bases, TokenInterval head)
{
    tag->has_body = true;
    if (bases) {
        tag->bases = bases->bases;
        tag->members = bases->members;
    }
    open_tag_names(parser, tag);
    parser->scope->access = spells(parser, head.first, "class") ? ACCESS_PRIVATE : ACCESS_PUBLIC;
    for (size_t index = 0; index < tag->bases.count; index++)
        if (tag->bases.items[index].access == ACCESS_UNSTATED)
            tag->bases.items[index].access = parser->scope->access;
    parser->run->item = head.end;
    parser->run->open_records++;
    return tag;
}

Tag *add_tag_member(Parser *parser, Tag *tag, Declaration *member)
{
    size_t first = tag->members.count;
    if (member)
        append_declaration(parser, &tag->members, member);
    for (size_t index = first; index < tag->members.count; index++)
        tag->members.items[index]->access = parser->scope->access;
    return tag;
}

/* A method's body sees all the members of its class and of the classes around that one ([class.mem]). */
static void read_postponed_bodies(Parser *parser)
{
    ParseRun *run = parser->run;
    NameScope *scope = parser->scope;
    for (size_t index = 0; index < run->bodies.count; index++) {
        const PostponedBody *body = &run->bodies.items[index];
        parser->scope = body->scope;
        Syntax *result = parse_with_repairs(parser, T_START_BODY, body->range);
        body->function->body = result->kind == SYNTAX_BROKEN ? as_block(parser, result) : result->first;
        body->function->member_initializers = result->list;
    }
    run->bodies.count = 0;
    parser->scope = scope;
}

void close_record(Parser *parser)
{
    close_names(parser);
    if (!--parser->run->open_records)
        read_postponed_bodies(parser);
}

void postpone_body(Parser *parser, Declaration *function, TokenInterval range)
{
    LIST_PUSH(parser->context, &parser->run->bodies, (PostponedBody){function, parser->scope, range});
    if (!parser->run->open_records)
        read_postponed_bodies(parser);
}

Declarator *make_declarator(Parser *parser, const Path *path, TokenInterval range)
{
    Declarator *declarator = NEW(parser->context, Declarator);
    declarator->path = path;
    declarator->span = range_span(parser, range);
    return declarator;
}

Declarator *name_declarator(Parser *parser, const Path *path, TokenInterval range)
{
    parser->run->declares_function = false;
    enter_owner(parser, path);
    return make_declarator(parser, path, range);
}

Declarator *make_piece(Parser *parser, TokenInterval range, Derivation derivation)
{
    Declarator *piece = make_declarator(parser, NULL, range);
    derivation.span = piece->span;
    piece->derivations.items = NEW(parser->context, Derivation);
    piece->derivations.items[0] = derivation;
    piece->derivations.count = piece->derivations.capacity = 1;
    return piece;
}

Declarator *derive(Parser *parser, Declarator *declarator, const Declarator *piece)
{
    if (declarator->derivations.count >= LIMIT_CALL_DEPTH)
        nesting_too_deep(parser, piece->span);
    if (declarator->derivations.count)
        LIST_PUSH(parser->context, &declarator->derivations, piece->derivations.items[0]);
    else
        declarator->derivations = piece->derivations;
    append_attributes(parser, &declarator->attributes, &piece->attributes);
    parser->run->declares_function = declarator_function(declarator);
    return declarator;
}

Declaration *make_declaration(Parser *parser, DeclarationKind kind, TokenInterval range,
                              const Specifiers *specifiers, Declarator *declarator)
{
    Declaration *declaration = NEW(parser->context, Declaration);
    declaration->kind = kind;
    declaration->span = range_span(parser, range);
    if (specifiers)
        declaration->specifiers = *specifiers;
    if (declarator)
        LIST_PUSH(parser->context, &declaration->declarators, declarator);
    return declaration;
}

static Meaning meaning_of_alias(const Parser *parser, const Specifiers *specifiers)
{
    Meaning meaning = specifiers->path ? meaning_of(specifiers->path) : (Meaning){0};
    if (specifiers->tag)
        meaning.members = map_get(&parser->scopes, specifiers->tag);
    meaning.class = NAME_IS_TYPE | (meaning.class & NAME_IS_DEPENDENT);
    return meaning;
}

Declaration *add_declarator(Parser *parser, Declaration *declaration, Declarator *declarator)
{
    unsigned *words = &declaration->specifiers.words;
    bool is_function = declarator_function(declarator);
    if (parser->is_device_default && is_function && !declaration->declarators.count &&
        !parser->run->is_for_host && !(*words & (WORD_KERNEL | WORD_TYPEDEF)))
        *words |= WORD_ON_DEVICE;
    LIST_PUSH(parser->context, &declaration->declarators, declarator);

    /* In C, a struct's fields hide nothing. */
    const Path *path = declarator->path;
    if (path->qualifier || path->is_absolute || declaration->kind == DECLARATION_GUIDE ||
        (!parser->rules->is_cplusplus && parser->scope->kind == NAMES_OF_RECORD))
        return declaration;
    if (*words & WORD_FRIEND)
        declare_friend_name(parser, path->name);
    else if (*words & WORD_TYPEDEF)
        declare_name(parser, path->name, meaning_of_alias(parser, &declaration->specifiers));
    else
        declare_name(parser, path->name,
                     (Meaning){.class = NAME_IS_VALUE | (is_function ? 0 : NAME_IS_DATA)});
    return declaration;
}

Declaration *add_padding(Parser *parser, Declaration *declaration, TokenInterval colon, Syntax *width)
{
    LIST_PUSH(parser->context, &declaration->declarators, make_declarator(parser, NULL, colon));
    LIST_LAST(&declaration->declarators)->bit_width = width;
    return declaration;
}

Declaration *declare_without_type(Parser *parser, TokenInterval range, Specifiers *specifiers,
                                  Declarator *declarator)
{
    DeclarationKind kind = declarator->path->name[0] == '(' ? DECLARATION_ORDINARY : DECLARATION_GUIDE;
    specifiers->span = declarator->span;
    return add_declarator(parser, make_declaration(parser, kind, range, specifiers, NULL), declarator);
}

/* The grammar comes to the innermost header first. */
Declaration *add_template_header(Parser *parser, Declaration *declaration, const DeclarationList *header)
{
    close_names(parser);
    if (!declaration)
        return NULL;
    if (declaration->template_headers.count >= LIMIT_CALL_DEPTH)
        nesting_too_deep(parser, declaration->span);
    LIST_PUSH(parser->context, &declaration->template_headers, *header);
    DeclarationList *headers = declaration->template_headers.items;
    memmove(headers + 1, headers, (declaration->template_headers.count - 1) * sizeof *headers);
    headers[0] = *header;
    return declaration;
}

/* `using name = type` is a typedef. */
Declaration *make_alias(Parser *parser, TokenInterval range, const Path *name, const Syntax *type)
{
    Declaration *alias =
        make_declaration(parser, DECLARATION_ORDINARY, range, &type->declaration->specifiers, NULL);
    Declarator *declarator = type->declaration->declarators.items[0];
    declarator->path = name;
    declarator->span = name->span;
    alias->specifiers.words |= WORD_TYPEDEF;
    return add_declarator(parser, alias, declarator);
}

Declaration *make_using(Parser *parser, TokenInterval range, const Path *target)
{
    Declaration *declaration = make_declaration(parser, DECLARATION_USING, range, NULL, NULL);
    declaration->target = target;
    const NameScope *owner = extent_of(target)->owner;
    if (parser->scope->kind == NAMES_OF_RECORD && target->qualifier &&
        (target->name == target->qualifier->name || (owner && target->name == owner->record))) {
        ((Path *)target)->name = name_intern(parser->context, CONSTRUCTOR_NAME);
        return declaration;
    }
    Meaning meaning = meaning_of(target);
    if (!(meaning.class & NAME_KINDS) && (meaning.class & NAME_IS_DEPENDENT))
        meaning.class |= NAME_IS_VALUE;
    if (meaning.class & NAME_KINDS)
        declare_name(parser, target->name, meaning);
    return declaration;
}

void append_declaration(Parser *parser, DeclarationList *list, Declaration *declaration)
{
    LIST_PUSH(parser->context, list, declaration);
    if (declaration->kind != DECLARATION_USING)
        return;
    for (size_t index = 0; index < declaration->members.count; index++)
        LIST_PUSH(parser->context, list, declaration->members.items[index]);
    declaration->members.count = 0;
}

static void declare_parameters(Parser *parser, const Declarator *declarator)
{
    const Derivation *function = declarator_function(declarator);
    for (size_t index = 0; function && index < function->parameters.count; index++)
        declare_parameter_name(parser, function->parameters.items[index]);
}

void open_function(Parser *parser, const Declaration *declaration)
{
    open_names(parser, NAMES_OF_BLOCK);
    declare_parameters(parser, LIST_LAST(&declaration->declarators));
}

/* read_captures() has opened the lambda's scope. */
Syntax *open_lambda(Parser *parser, Syntax *lambda, Declarator *signature)
{
    uint32_t first = lambda->position - parser->origin;
    TokenInterval place = {first, first + 1};
    unsigned *words = &signature->derivations.items[0].words;
    *words = *words & WORD_MUTABLE ? 0 : WORD_CONST;
    signature->path = make_path(parser, name_intern(parser->context, "operator()"), first);
    signature->span = lambda->span;
    Specifiers specifiers = {.span = lambda->span, .words = WORD_AUTO | WORD_ON_DEVICE | WORD_CONSTEXPR};
    lambda->second =
        make_holder(parser, SYNTAX_DECLARATION, place,
                    make_declaration(parser, DECLARATION_ORDINARY, place, &specifiers, signature));
    declare_parameters(parser, signature);
    return lambda;
}

Syntax *finish_lambda(Parser *parser, Syntax *lambda, TokenInterval range, Syntax *body)
{
    ((Declaration *)lambda->second->declaration)->body = lambda->first = body;
    lambda->span = range_span(parser, range);
    adopt(parser, lambda, body);
    return lambda;
}
