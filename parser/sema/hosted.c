/* The two halves of a CUDA file are read by different compilers, and must agree on which kernel and which
 * variable they mean. A kernel is known by its name and by its place among the definitions of that name, so
 * no overload is resolved twice. A variable is known by its qualified name. */
#include "parser/sema/hosted.h"

#include "parser/sema/counterparts.h"
#include "parser/sema/functions.h"
#include "parser/sema/templates.h"

#include <string.h>

static Symbol *find_hosted_definition(Sema *sema, const kcc_instance *wanted)
{
    const Name name = intern(sema, wanted->name);
    SymbolList definitions = {0};
    const Symbol *broken = NULL;
    for (size_t index = 0; index < sema->kernels.count; index++) {
        Symbol *kernel = sema->kernels.items[index];
        if (kernel->name == name && kernel->kind == SYMBOL_BROKEN)
            broken = kernel;
        else if (kernel->name == name && kernel->declaration->body)
            LIST_PUSH(sema->context, &definitions, kernel);
    }
    if (definitions.count == wanted->definition_count && wanted->definition < definitions.count)
        return definitions.items[wanted->definition];
    if (broken)
        report_problem(sema, broken->declaration->problem);
    else
        report(sema, DIAGNOSTIC_NO_KERNEL, definitions.count ? definitions.items[0]->span : NO_SPAN,
               "the host sees %zu definitions of the kernel '%s', and the device %zu; only a kernel's body "
               "may depend on __CUDA_ARCH__",
               wanted->definition_count, name, definitions.count);
    return NULL;
}

static const SourceType *hosted_arguments(Sema *sema, const kcc_instance *wanted, Span span)
{
    const char *text = context_format(sema->context, "%s%s", wanted->name, wanted->arguments);
    const Syntax *syntax = parse_option(sema->file, "<the host compiler's instance>", text);
    if (syntax && syntax->kind == SYNTAX_NAME)
        return check_template_arguments(sema, &syntax->path->arguments);
    return REJECT(sema, UNSUPPORTED, span, "device code cannot name all the arguments of '%s'", text);
}

Instance *find_hosted_instance(Sema *sema, const kcc_instance *wanted)
{
    Symbol *kernel = find_hosted_definition(sema, wanted);
    if (!kernel || !is_template(kernel))
        return kernel ? plain_instance(sema, kernel) : NULL;
    const size_t earlier = context_diagnostics(sema->context)->list.count;
    const SourceType *arguments = hosted_arguments(sema, wanted, kernel->span);
    if (!arguments && context_diagnostics(sema->context)->list.count > earlier)
        NOTE(sema, LIST_LAST(&context_diagnostics(sema->context)->list), kernel->span,
             "host code makes this instance of '%s'", kernel->name);
    Bindings bindings = open_bindings(sema, kernel, kernel->template_info->parameters);
    return arguments && give_arguments(sema, &bindings, arguments, kernel->span)
               ? instantiate_function(sema, &bindings, kernel->span)
               : NULL;
}

/* A variable that is marked only where __CUDA_ARCH__ is defined has none. */
bool has_host_shadow(Sema *sema, const Symbol *variable)
{
    const char *appendix = sema->options->appendix;
    return appendix && variable->scope->kind == SCOPE_NAMESPACE && !variable->template_info &&
           strstr(appendix,
                  context_format(sema->context, KCC_SHADOW_NOTE, variable_linkage_name(sema, variable)));
}

/* As on the host, an unnamed namespace adds nothing to a name. */
static Name namespace_name(const Scope *scope)
{
    for (const Symbol *symbol = scope->parent ? scope->parent->first_symbol : NULL; symbol;
         symbol = symbol->later)
        if (symbol->kind == SYMBOL_NAMESPACE && symbol->members == scope)
            return strcmp(symbol->name, "(unnamed)") != 0 ? symbol->name : NULL;
    return NULL;
}

static void append_qualifier(Sema *sema, const Scope *scope, Text *text)
{
    if (!scope)
        return;
    append_qualifier(sema, scope->parent, text);
    if (scope->kind == SCOPE_NAMESPACE && namespace_name(scope))
        text_format(sema->context, text, "%s::", namespace_name(scope));
    else if (scope->record)
        text_format(sema->context, text, "%s::", spell(sema, scope->record->type));
}

static void append_arguments(Sema *sema, const SourceType *arguments, Text *text)
{
    arguments = arguments ? flatten_arguments(sema, arguments) : NULL;
    for (size_t index = 0; arguments && index < arguments->count; index++)
        text_format(sema->context, text, "%s%s%s", index ? ", " : "<", spell(sema, arguments->items[index]),
                    index + 1 == arguments->count ? ">" : "");
}

Name hosted_kernel_name(Sema *sema, const Instance *kernel)
{
    Text text = {0};
    text_append(sema->context, &text, kernel->symbol->name);
    append_arguments(sema, kernel->arguments, &text);
    return intern(sema, text.bytes);
}

/* A lambda or a local class differs in each instance of the functions around it. */
static void append_function(Sema *sema, const Instance *function, Text *text)
{
    const Record *object = function->object;
    const Instance *outer = !object           ? NULL
                            : object->closure ? object->closure->enclosing
                                              : object->symbol->owner;
    if (outer)
        append_function(sema, outer, text);
    text_append(sema->context, text, function->symbol->name);
    append_arguments(sema, function->arguments, text);
}

const char *variable_linkage_name(Sema *sema, const Symbol *variable)
{
    Text text = {0};
    append_qualifier(sema, variable->scope, &text);
    if (variable->owner) {
        append_function(sema, variable->owner, &text);
        text_format(sema->context, &text, "#%u::", span_site(sema->context, variable->span).offset);
    }
    text_append(sema->context, &text, variable->name);
    append_arguments(sema, variable->template_info ? variable->template_info->arguments : NULL, &text);
    return text_string(&text);
}

const char *function_linkage_name(Sema *sema, const Instance *function)
{
    if (is_explicit_specialization(function->symbol) && function->symbol->template_info->specialized)
        function = function->symbol->template_info->specialized;
    Text text = {0};
    if (has_internal_linkage(function->symbol))
        text_format(sema->context, &text, "%llx#%u::", (unsigned long long)sema->options->fingerprint,
                    span_site(sema->context, function->symbol->span).offset);
    append_qualifier(sema, function->symbol->home, &text);
    text_append(sema->context, &text, function->symbol->name);
    append_arguments(sema, function->arguments, &text);
    return text_string(&text);
}
