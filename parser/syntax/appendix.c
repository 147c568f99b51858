/* The appendix gives a class to each extended lambda, which is one that host code marks `__device__`.
 *
 * kcc-nvcc has seen the lambda only as the host's preprocessor left it. So where the class needs the lambda's
 * text, the appendix says `__kcc_lambda_text(INDEX, COUNT)`, and gets the device's own tokens for it, from
 * the end of its captures to the end of its body.
 */
#include "parser/syntax/appendix.h"

#include "support/diagnostics.h"

#include <stdlib.h>

typedef LIST_OF(const Token *) Lambdas;

static Lambdas find_extended_lambdas(Context *context, const TokenList *source)
{
    Lambdas lambdas = {0};
    for (size_t index = 0; index + 1 < source->count; index++)
        if (starts_extended_lambda(source->items, index))
            LIST_PUSH(context, &lambdas, &source->items[index]);
    return lambdas;
}

static void copy_lambda(Context *context, const Token *token, TokenList *tokens)
{
    for (size_t depth = 0; token->kind != TOKEN_END; token++) {
        LIST_PUSH(context, tokens, *token);
        depth += token_is(token, "(") || token_is(token, "{");
        depth -= token_is(token, ")") || token_is(token, "}");
        if (!depth && token_is(token, "}"))
            return;
    }
}

TokenList with_appendix(Context *context, const TokenList *source, const char *appendix)
{
    enum { INDEX_AT = 2, COUNT_AT = 4, LAST_AT = 5 };
    const TokenList added = tokenize_text(context, "<kcc-nvcc>", appendix);
    const Lambdas lambdas = find_extended_lambdas(context, source);
    TokenList tokens = {0};
    for (size_t index = 0; index + 1 < source->count; index++)
        LIST_PUSH(context, &tokens, source->items[index]);
    for (size_t index = 0; index < added.count; index++) {
        const Token *token = &added.items[index];
        if (!token_is(token, "__kcc_lambda_text") || index + LAST_AT >= added.count) {
            LIST_PUSH(context, &tokens, *token);
            continue;
        }
        const size_t wanted = strtoul(token[INDEX_AT].text, NULL, 10);
        if (strtoul(token[COUNT_AT].text, NULL, 10) != lambdas.count || wanted >= lambdas.count)
            diagnose_fatal(context, DIAGNOSTIC_UNSUPPORTED, lambdas.count ? lambdas.items[0]->span : NO_SPAN,
                           "the host sees %s '__device__' lambdas in this file, and the device %zu; "
                           "none may depend on __CUDA_ARCH__",
                           token[COUNT_AT].text, lambdas.count);
        copy_lambda(context, lambdas.items[wanted], &tokens);
        index += LAST_AT;
    }
    return tokens;
}
