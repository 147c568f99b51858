/* The types of literals, C99 6.4.4 and C++17 [lex.literal]. The lexer gives their values. */
#include "parser/sema/expressions.h"

/* The first type that holds the value. Only a suffix or another base makes it unsigned. */
static SourceKind integer_kind(const NumberLiteral *number)
{
    bool may_be_unsigned = number->has_unsigned_suffix || !number->is_decimal;
    if (!number->long_suffixes && !number->has_unsigned_suffix && number->integer <= INT32_MAX)
        return SOURCE_INT;
    if (!number->long_suffixes && may_be_unsigned && number->integer <= UINT32_MAX)
        return SOURCE_UNSIGNED;
    return (number->long_suffixes > 1 ? SOURCE_LONG_LONG : SOURCE_LONG) +
           (number->has_unsigned_suffix || number->integer > INT64_MAX);
}

static Node *check_number(Sema *sema, const Syntax *syntax)
{
    NumberLiteral number;
    if (!literal_number(sema->context, syntax->token, &number))
        return NULL;
    if (!number.is_floating) {
        Node *node = constant_node(sema, basic_type(sema, integer_kind(&number)),
                                   (Scalar){.bits = number.integer}, syntax->span);
        node->is_hexadecimal = number.is_hexadecimal;
        node->is_null_constant = !number.integer;
        return node;
    }
    SourceKind kind = number.has_float_suffix  ? SOURCE_FLOAT
                      : number.has_half_suffix ? SOURCE_HALF
                      : number.long_suffixes   ? (sema->is_cplusplus ? SOURCE_LONG_DOUBLE : SOURCE_DOUBLE)
                      : sema->rules->has_flexible_literals ? SOURCE_FLEXIBLE
                                                           : SOURCE_DOUBLE;
    return constant_node(
        sema, basic_type(sema, kind),
        scalar_normalize(type_scalar(scalar_kind(sema, kind)), (Scalar){.real = number.real}), syntax->span);
}

static SourceKind character_kind(const char *text)
{
    return text[0] == 'L'                     ? SOURCE_WIDE_CHAR
           : text[0] == 'U'                   ? SOURCE_CHAR32
           : text[0] == 'u' && text[1] != '8' ? SOURCE_CHAR16
                                              : SOURCE_CHAR;
}

static Node *check_character(Sema *sema, const Syntax *syntax)
{
    int64_t value;
    if (!literal_character(sema->context, syntax->token, &value))
        return NULL;
    SourceKind kind = character_kind(syntax->token->text);
    return integer_node(
        sema, !sema->is_cplusplus || (kind == SOURCE_CHAR && value != (int8_t)value) ? SOURCE_INT : kind,
        value, syntax->span);
}

Node *string_node(Sema *sema, const char *bytes, size_t length, Span span)
{
    const SourceType *character = with_qualifiers(sema, basic_type(sema, SOURCE_CHAR), QUALIFIER_CONST,
                                                  sema->is_cplusplus ? SPACE_UNKNOWN : SPACE_CONSTANT);
    Node *node = leaf_node(sema, NODE_STRING, array_type(sema, character, length + 1), LVALUE, span);
    node->expression = ir_string(sema->module, bytes, length, span);
    return node;
}

static Node *check_string(Sema *sema, const Syntax *syntax)
{
    Text bytes = {0};
    for (size_t index = 0; index <= syntax->list.count; index++) {
        const Token *token = index ? syntax->list.items[index - 1]->token : syntax->token;
        if (character_kind(token->text) != SOURCE_CHAR)
            return REJECT(sema, UNSUPPORTED, token->span, "wide strings are not supported");
        if (!literal_string(sema->context, token, &bytes))
            return NULL;
    }
    return string_node(sema, text_string(&bytes), bytes.length, syntax->span);
}

Node *check_literal(Sema *sema, const Syntax *syntax)
{
    if (syntax->kind == SYNTAX_BOOLEAN)
        return integer_node(sema, SOURCE_BOOL, syntax->is_true, syntax->span);
    if (syntax->kind == SYNTAX_NULL)
        return leaf_node(sema, NODE_ZERO,
                         sema->is_cplusplus ? basic_type(sema, SOURCE_NULL)
                                            : pointer_to(sema, basic_type(sema, SOURCE_VOID)),
                         PRVALUE, syntax->span);
    size_t errors = sema->errors.count;
    Node *node = (syntax->kind == SYNTAX_NUMBER   ? check_number
                  : syntax->kind == SYNTAX_STRING ? check_string
                                                  : check_character)(sema, syntax);
    if (!node && sema->errors.count == errors)
        count_error(sema);
    return node;
}
