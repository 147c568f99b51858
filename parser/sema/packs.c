/* Pack expansions, C++17 [temp.variadic]. The pattern is read once for each element, in a scope where the
 * name of each pack in it means that element. */
#include "parser/sema/packs.h"
#include "parser/sema/expressions.h"
#include "parser/sema/lookup.h"
#include "parser/sema/mentions.h"
#include "parser/sema/operators.h"

typedef struct {
    Sema *sema;
    SymbolList packs;
} PackCollector;

static Symbol *named_pack(Sema *sema, const Path *path)
{
    Symbol *symbol =
        path->is_absolute ? NULL : find_unqualified(sema, path->name, path->position, SEEK_ANY).symbol;
    return !symbol ? NULL : symbol->kind == SYMBOL_PACK ? symbol : symbol->pack;
}

static void collect_pack(const Path *path, void *data)
{
    PackCollector *collector = data;
    Symbol *pack = named_pack(collector->sema, path);
    if (pack)
        LIST_PUSH(collector->sema->context, &collector->packs, pack);
}

static Expander expander_for(Sema *sema, const SymbolList *packs, Span span)
{
    Expander expander = {.packs = *packs,
                         .outer = sema->frame.scope,
                         .count = packs->count ? packs->items[0]->elements.count : 0,
                         .has_failed = !packs->count};
    for (size_t index = 0; index < packs->count; index++)
        expander.has_failed |= packs->items[index]->elements.count != expander.count;
    if (expander.has_failed) {
        report(sema, DIAGNOSTIC_TYPE, span,
               packs->count ? "the packs before this '...' differ in length"
                            : "there is no pack before this '...'");
        expander.count = 0;
    }
    return expander;
}

Expander expand_syntax(Sema *sema, const Syntax *pattern)
{
    PackCollector collector = {.sema = sema};
    visit_names(pattern, &(NameVisitor){collect_pack, &collector, true, false});
    return expander_for(sema, &collector.packs, pattern->span);
}

Expander expand_declaration(Sema *sema, const Declaration *pattern)
{
    PackCollector collector = {.sema = sema};
    visit_declared_names(pattern, &(NameVisitor){collect_pack, &collector, true, false});
    return expander_for(sema, &collector.packs, pattern->span);
}

bool declares_with_pack(Sema *sema, const Declaration *declaration)
{
    PackCollector collector = {.sema = sema};
    visit_declared_names(declaration, &(NameVisitor){collect_pack, &collector, true, false});
    return collector.packs.count;
}

bool next_element(Sema *sema, Expander *expander)
{
    sema->frame.scope = expander->outer;
    if (expander->next == expander->count)
        return false;
    sema->frame.scope = new_scope(sema, expander->outer, SCOPE_OTHER);
    expander->is_open_ended = false;
    for (size_t index = 0; index < expander->packs.count; index++) {
        Symbol *element = expander->packs.items[index]->elements.items[expander->next];
        map_put(sema->context, &sema->frame.scope->names, element->pack->name, element);
        expander->is_open_ended |= element->is_expansion;
    }
    expander->next++;
    return true;
}

Node *check_pack_size(Sema *sema, const Syntax *syntax)
{
    const Symbol *pack = named_pack(sema, syntax->path);
    return pack ? integer_node(sema, SOURCE_UNSIGNED_LONG, (int64_t)pack->elements.count, syntax->span)
                : REJECT(sema, TYPE, syntax->span, "'%s' is not a pack", syntax->path->name);
}

static bool has_pack(Sema *sema, const Syntax *syntax)
{
    PackCollector collector = {.sema = sema};
    visit_names(syntax, &(NameVisitor){collect_pack, &collector, true, false});
    return collector.packs.count;
}

static Node *empty_fold(Sema *sema, const Syntax *sign, Span span)
{
    if (sign->kind == SYNTAX_COMMA)
        return leaf_node(sema, NODE_ZERO, basic_type(sema, SOURCE_VOID), PRVALUE, span);
    if (sign->kind == SYNTAX_BINARY && sign->operation >= OPERATION_AND)
        return integer_node(sema, SOURCE_BOOL, sign->operation == OPERATION_AND, span);
    return REJECT(sema, TYPE, span, "a fold over an empty pack needs a first value");
}

/* C++17 [expr.prim.fold]: with the pack on the left of the dots, the operators group to the right. */
Node *check_fold(Sema *sema, const Syntax *syntax)
{
    bool groups_right = syntax->first && (!syntax->second || has_pack(sema, syntax->first));
    Syntax expansion = {.kind = SYNTAX_EXPANSION,
                        .span = syntax->span,
                        .first = groups_right ? syntax->first : syntax->second};
    Syntax *parts[] = {groups_right ? &expansion : syntax->first, groups_right ? syntax->second : &expansion};
    NodeList operands = {0};
    if (!check_list(sema, &(SyntaxList){parts + !parts[0], (parts[0] != NULL) + (parts[1] != NULL), 0},
                    &operands))
        return NULL;
    if (!operands.count)
        return empty_fold(sema, syntax->third, syntax->span);
    if (operands.count > LIMIT_TREE_DEPTH)
        return REJECT(sema, LIMIT, syntax->span, "this fold is too long: the limit is %d operands",
                      LIMIT_TREE_DEPTH);
    Node *result = groups_right ? LIST_LAST(&operands) : operands.items[0];
    for (size_t step = 1; step < operands.count; step++)
        result = groups_right
                     ? apply_operator(sema, syntax->third, operands.items[operands.count - 1 - step], result)
                     : apply_operator(sema, syntax->third, result, operands.items[step]);
    return result;
}
