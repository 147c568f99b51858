/* Attributes in all their spellings, and pragmas. The grammar sees only those that mean something. */
#include <stdlib.h>
#include <string.h>

#include "parser/syntax/attributes.h"
#include "parser/syntax/feed.h"
#include "parser/syntax/keywords.h"
#include "parser/syntax/paths.h"

static const struct {
    const char *name; /* The name without its surrounding underscores. */
    AttributeKind kind;
} known_attributes[] = {
    {"block", ATTRIBUTE_BLOCK},
    {"reqd_work_group_size", ATTRIBUTE_BLOCK},
    {"launch_bounds", ATTRIBUTE_LAUNCH_BOUNDS},
    {"intel_reqd_sub_group_size", ATTRIBUTE_SUBGROUP_SIZE},
    {"qcom_reqd_sub_group_size", ATTRIBUTE_SUBGROUP_SIZE},
    {"binding", ATTRIBUTE_BINDING},
    {"aligned", ATTRIBUTE_ALIGNED},
    {"align", ATTRIBUTE_ALIGNED},
    {"alignas", ATTRIBUTE_ALIGNED},
    {"Alignas", ATTRIBUTE_ALIGNED},
    {"builtin_align", ATTRIBUTE_ALIGNED},
    {"packed", ATTRIBUTE_PACKED},
    {"ext_vector_type", ATTRIBUTE_VECTOR},
    {"vector_size", ATTRIBUTE_REFUSED},
    {"mode", ATTRIBUTE_REFUSED},
    {"cleanup", ATTRIBUTE_REFUSED},
    {"address_space", ATTRIBUTE_REFUSED},
    {"cluster_dims", ATTRIBUTE_REFUSED},
    {"no_unique_address", ATTRIBUTE_REFUSED},
    {"ms_struct", ATTRIBUTE_REFUSED},
    {"scalar_storage_order", ATTRIBUTE_REFUSED},
    {"alias", ATTRIBUTE_LINKER},
    {"constructor", ATTRIBUTE_LINKER},
    {"destructor", ATTRIBUTE_LINKER},
    {"ifunc", ATTRIBUTE_LINKER},
    {"opencl_unroll_hint", ATTRIBUTE_UNROLL},
    {"always_inline", ATTRIBUTE_HARMLESS},
    {"const", ATTRIBUTE_HARMLESS},
    {"convergent", ATTRIBUTE_HARMLESS},
    {"deprecated", ATTRIBUTE_HARMLESS},
    {"fallthrough", ATTRIBUTE_HARMLESS},
    {"likely", ATTRIBUTE_HARMLESS},
    {"maxnreg", ATTRIBUTE_HARMLESS},
    {"maybe_unused", ATTRIBUTE_HARMLESS},
    {"nodiscard", ATTRIBUTE_HARMLESS},
    {"noinline", ATTRIBUTE_HARMLESS},
    {"noreturn", ATTRIBUTE_HARMLESS},
    {"overloadable", ATTRIBUTE_HARMLESS},
    {"pure", ATTRIBUTE_HARMLESS},
    {"unlikely", ATTRIBUTE_HARMLESS},
    {"unused", ATTRIBUTE_HARMLESS},
    {"vec_type_hint", ATTRIBUTE_HARMLESS},
    {"work_group_size_hint", ATTRIBUTE_HARMLESS},
};

static AttributeKind attribute_kind(Parser *parser, const Token *token)
{
    const char *name = token->text + strspn(token->text, "_");
    Suggestion suggestion = {.word = name};
    for (size_t index = 0; index < COUNT_OF(known_attributes); index++) {
        size_t length = strlen(known_attributes[index].name);
        if (known_attributes[index].kind == ATTRIBUTE_SUBGROUP_SIZE &&
            parser->rules != dialect_rules(DIALECT_OPENCL))
            continue;
        if (!strncmp(name, known_attributes[index].name, length) &&
            (!name[length] || !strcmp(name + length, "__")))
            return known_attributes[index].kind;
        suggestion_offer(&suggestion, known_attributes[index].name);
    }
    if (!parser->rules->is_cplusplus) {
        Diagnostic *warning = diagnose(parser->context, DIAGNOSTIC_IGNORED, token->span,
                                       "unknown attribute '%s' is ignored", token->text);
        if (suggestion.best)
            diagnostic_note(parser->context, warning, NO_SPAN, "did you mean '%s'?", suggestion.best);
    }
    return ATTRIBUTE_HARMLESS;
}

/* The text between the brackets of `[[...]]` or `__attribute__((...))`; all of `alignas(...)`. */
static bool attribute_extent(const Parser *parser, uint32_t index, TokenInterval *inside, uint32_t *end)
{
    int symbol = symbol_at(parser, index);
    if (symbol != '[' && symbol != T_ATTRIBUTE_LIST && symbol != T_ATTRIBUTE_WORD)
        return false;
    uint32_t outer = symbol == '[' ? index : index + 1;
    int bracket = symbol == '[' ? '[' : '(';
    if (symbol_at(parser, outer) != bracket)
        return false;
    *end = skip_token(parser, outer);
    *inside =
        symbol == T_ATTRIBUTE_WORD ? (TokenInterval){index, *end} : (TokenInterval){outer + 2, *end - 2};
    if (symbol == T_ATTRIBUTE_WORD)
        return *end > outer + 1;
    return symbol_at(parser, outer + 1) == bracket && *end > outer + 3 &&
           skip_token(parser, outer + 1) == *end - 1;
}

bool starts_attribute(const Parser *parser, uint32_t index)
{
    TokenInterval inside;
    uint32_t end;
    return attribute_extent(parser, index, &inside, &end);
}

uint32_t skip_attributes(const Parser *parser, uint32_t index)
{
    TokenInterval inside;
    for (uint32_t end; attribute_extent(parser, index, &inside, &end);)
        index = end;
    return index;
}

static bool precedes_loop(const Parser *parser)
{
    int symbol = symbol_at(parser, parser->run->next);
    return symbol == T_FOR || symbol == T_WHILE || symbol == T_DO;
}

int read_attributes(Parser *parser, GRAMMAR_STYPE *value)
{
    TokenInterval rest = {0};
    attribute_extent(parser, parser->run->next, &rest, &parser->run->next);
    if (symbol_at(parser, rest.first) == T_USING) /* [[using gnu: packed]] */
        rest.first += 3;
    AttributeList *list = NEW(parser->context, AttributeList);
    for (; rest.first < rest.end; rest.first = find_comma(parser, rest) + 1) {
        uint32_t name = rest.first + (symbol_at(parser, rest.first + 1) == T_SCOPE ? 2 : 0);
        if (name >= rest.end || parser->tokens[name].kind != TOKEN_IDENTIFIER)
            continue;
        const Token *token = &parser->tokens[name];
        Attribute attribute = {
            .kind = attribute_kind(parser, token), .name = token->text, .span = token->span};
        if (attribute.kind == ATTRIBUTE_LINKER && (parser->is_device_default || !parser->rules->is_cplusplus))
            diagnose(parser->context, parser->is_device_default ? DIAGNOSTIC_UNSUPPORTED : DIAGNOSTIC_IGNORED,
                     token->span, "the attribute '%s' is not supported", token->text);
        if (attribute.kind == ATTRIBUTE_HARMLESS || attribute.kind == ATTRIBUTE_LINKER)
            continue;
        if (symbol_at(parser, name + 1) == '(')
            attribute.arguments =
                parse_list(parser, (TokenInterval){name + 2, skip_token(parser, name + 1) - 1});
        if (attribute.kind != ATTRIBUTE_UNROLL) {
            LIST_PUSH(parser->context, list, attribute);
        } else if (precedes_loop(parser)) {
            value->T_UNROLL = attribute.arguments.count ? attribute.arguments.items[0] : NULL;
            return T_UNROLL;
        }
    }
    value->T_ATTRIBUTES = list;
    return list->count ? T_ATTRIBUTES : 0;
}

/* Pack pragmas are processed before parsing, because the parser reads some tokens twice and others late or
 * never. */
void find_packings(Parser *parser)
{
    typedef struct {
        Name label;
        uint64_t bytes;
    } Saved;
    LIST_OF(Saved) saved = {0};
    uint64_t bytes = 0;
    parser->packings = (PackPragmaList){0};
    for (uint32_t first = 0; first < parser->token_count; first++) {
        if (parser->lexemes[first].symbol != T_PRAGMA || !spells(parser, first + 1, "pack"))
            continue;
        bool pushes = spells(parser, first + 3, "push"), pops = spells(parser, first + 3, "pop");
        bool has_label =
            (pushes || pops) && symbol_at(parser, first + 5) == T_NAME && symbol_at(parser, first + 4) == ',';
        Name label = has_label ? parser->tokens[first + 5].text : NULL;
        if (pushes)
            LIST_PUSH(parser->context, &saved, (Saved){label, bytes});
        while (pops && label && saved.count > 1 && LIST_LAST(&saved).label != label)
            saved.count--;
        if (pops && saved.count)
            bytes = saved.items[--saved.count].bytes;
        if (symbol_at(parser, first + 3) == ')')
            bytes = 0;
        for (uint32_t index = first, end = skip_token(parser, first); index < end; index++)
            if (symbol_at(parser, index) == T_NUMBER)
                bytes = strtoul(parser->tokens[index].text, NULL, 0);
        LIST_PUSH(parser->context, &parser->packings, (PackPragma){first, bytes});
    }
}

uint64_t packing_at(const Parser *parser, uint32_t index)
{
    size_t low = 0, high = parser->packings.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (parser->packings.items[middle].first < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? parser->packings.items[low - 1].bytes : 0;
}

void note_pragma(Parser *parser, uint32_t first)
{
    if (spells(parser, first + 2, "FP_CONTRACT") && spells(parser, first + 3, "OFF"))
        diagnose(parser->context, DIAGNOSTIC_IGNORED, parser->tokens[first + 2].span,
                 "this pragma is ignored; pass -ffp-contract=off instead");
}

int read_pragma(Parser *parser, GRAMMAR_STYPE *value)
{
    ParseRun *run = parser->run;
    note_pragma(parser, run->next);
    uint32_t name = run->next + 1;
    run->next = skip_token(parser, run->next);
    TokenInterval argument = {name + 1, run->next - 1};
    if (argument.first > argument.end || !spells(parser, name, "unroll"))
        return 0;
    if (!precedes_loop(parser)) {
        if (!parser->rules->is_cplusplus)
            diagnose(parser->context, DIAGNOSTIC_IGNORED, parser->tokens[name].span,
                     "'#pragma unroll' is ignored, because no loop follows it");
        return 0;
    }
    value->T_UNROLL = argument.first < argument.end ? parse_range(parser, T_START_ARGUMENT, argument) : NULL;
    return T_UNROLL;
}
