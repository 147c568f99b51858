/* `kernel<<<grid, block>>>(x)` becomes `(::__kcc::configure(FILE, LINE, grid, block), kernel(x))`. */
#include "hosts/cuda/split/splitter.h"

/* The `<` that matches the `>` or `>>` at `closer`, or 0. */
static size_t opening_angle(const HostText *host, size_t closer)
{
    long depth = 0;
    for (size_t index = closer; index && !is_one_of(host, index, "; ( [ {");
         index = host->edits[index].partner - 1) {
        depth += is_one_of(host, index, ">") + 2 * is_one_of(host, index, ">>") - is_one_of(host, index, "<");
        if (depth == 0)
            return index;
    }
    return 0;
}

static bool ends_operand(const HostText *host, size_t index)
{
    if (is_one_of(host, index, ")"))
        return !is_one_of(host, host->edits[index].partner - 1, "if for while switch constexpr") &&
               !is_one_of(host, index - 1, "void");
    return is_one_of(host, index, "] > >>") ||
           (is_name(host, index) && !is_one_of(host, index, "else do return"));
}

/* The start of the postfix expression that ends before `index`. */
static size_t callee_start(const HostText *host, size_t index)
{
    while (ends_operand(host, index - 1)) {
        const size_t opener = is_one_of(host, index - 1, "> >>") ? opening_angle(host, index - 1)
                                                                 : host->edits[index - 1].partner;
        if (!opener)
            break;
        index = opener;
        if (!is_name(host, index))
            continue;
        index -= is_one_of(host, index - 1, "template");
        if (!is_one_of(host, index - 1, ":: . ->"))
            break;
        index--;
    }
    return index;
}

/* The `(` that follows `>>>`, or 0. The closing marks may be spaced, or run on from a template's. */
static size_t find_arguments(const HostText *host, size_t opener)
{
    size_t marks = 0;
    for (size_t index = opener + 2; index < host->end && !is_one_of(host, index, "; ) }");
         index = skip_group(host, index)) {
        if (marks >= 3 && is_one_of(host, index, "("))
            return index;
        marks = is_one_of(host, index, "> >>") ? marks + strlen(token_at(host, index)->text) : 0;
    }
    return 0;
}

void rewrite_launch(Splitter *splitter, size_t opener)
{
    HostText *host = &splitter->host;
    const Stretch callee = {callee_start(host, opener), opener};
    const size_t arguments = find_arguments(host, opener);
    if (!arguments || callee.first == callee.end) {
        diagnose(splitter->context, DIAGNOSTIC_SYNTAX, token_at(host, opener)->span,
                 "a launch has the form kernel<<<grid, block>>>(arguments)");
        return;
    }
    size_t closer = arguments, marks = 0;
    while (marks < 3)
        marks += strlen(token_at(host, --closer)->text);
    drop_tokens(host, (Stretch){callee.first, opener + 2});
    drop_tokens(host, (Stretch){closer, arguments});
    insert_after(host, opener + 1, "(::__kcc::configure(%s, ", place_arguments(host, callee.first));
    insert_before(host, arguments, "%s), %s", marks > 3 ? ">" : "", spell_stretch(host, callee));
    insert_after(host, skip_group(host, arguments) - 1, ")");
}
