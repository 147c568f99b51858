/* Which kernels are compiled, and under which names. */
#include <ctype.h>
#include <string.h>

#include "parser/irgen/irgen.h"
#include "parser/sema/functions.h"
#include "parser/sema/hosted.h"
#include "parser/sema/kernels.h"
#include "parser/sema/templates.h"

typedef struct {
    Instance *instance;
    Name name;
    Name renamed;             /* The NEW of --kernel=NEW=NAME, or NULL. */
    const BlockOption *block; /* The --block that belongs to its --kernel, or NULL. */
} Selection;

typedef LIST_OF(Selection) SelectionList;

static const char *argument_name(Sema *sema, const SourceType *argument)
{
    int64_t value = (int64_t)argument->count;
    const Instance *function = named_function(argument->kind == SOURCE_VALUE ? argument->element : argument);
    if (function || argument->kind == SOURCE_TEMPLATE)
        return function ? function->symbol->name : argument->symbol->name;
    if (argument->kind == SOURCE_VALUE)
        return context_format(sema->context, "%s%llu", value < 0 ? "minus" : "",
                              (unsigned long long)(value < 0 ? -argument->count : argument->count));
    Errors errors = begin_tentative(sema);
    const Type *type = lower_type(sema, referent(argument), NO_SPAN);
    end_tentative(sema, errors);
    return type->name ? type->name : type_spelling(sema->context, type);
}

/* `reduce<unsigned, 256>` is `reduce_uint_256`. */
static Name instance_name(Sema *sema, const Instance *instance)
{
    Text spelled = {0}, name = {0};
    text_append(sema->context, &spelled, instance->symbol->name);
    const SourceType *arguments = instance->arguments ? flatten_arguments(sema, instance->arguments) : NULL;
    for (size_t index = 0; arguments && index < arguments->count; index++)
        text_format(sema->context, &spelled, " %s", argument_name(sema, arguments->items[index]));
    for (const char *next = text_string(&spelled); *next; next++)
        if (isalnum((unsigned char)*next) || *next == '_' || isalnum((unsigned char)next[1]))
            text_append_bytes(sema->context, &name, isalnum((unsigned char)*next) ? next : "_", 1);
    return intern(sema, text_string(&name));
}

static bool is_defined_kernel(const Symbol *symbol)
{
    if (symbol->kind == SYMBOL_BROKEN)
        return true;
    return symbol->declaration->body;
}

static void advise_instantiation(Sema *sema, const Symbol *template, DiagnosticKind kind)
{
    Diagnostic *advice =
        report(sema, kind, template->span, "the kernel template '%s' has no instance that kcc can see%s",
               template->name, kind == DIAGNOSTIC_IGNORED ? ", so it is left out" : "");
    NOTE(sema, advice, NO_SPAN, "give its arguments, as in --kernel='%s<...>'", template->name);
}

/* The only instance of a template takes the template's name. */
static void add_instances(Sema *sema, Symbol *kernel, SelectionList *selections)
{
    if (kernel->kind == SYMBOL_BROKEN) {
        report_problem(sema, kernel->declaration->problem);
        return;
    }
    InstanceList instances = {0};
    if (kernel->template_info)
        instances = find_instances(sema, kernel);
    else
        LIST_PUSH(sema->context, &instances, plain_instance(sema, kernel));
    for (size_t index = 0; index < instances.count; index++)
        if (instances.items[index])
            LIST_PUSH(sema->context, selections,
                      (Selection){.instance = instances.items[index],
                                  .name = instances.count > 1 ? instance_name(sema, instances.items[index])
                                                              : kernel->name});
}

static void choose_all(Sema *sema, SelectionList *selections)
{
    SymbolList unused = {0};
    for (size_t index = 0; index < sema->kernels.count; index++) {
        Symbol *kernel = sema->kernels.items[index];
        size_t count = selections->count;
        if (!is_defined_kernel(kernel))
            continue;
        add_instances(sema, kernel, selections);
        if (selections->count == count && kernel->kind == SYMBOL_FUNCTION && is_template(kernel))
            LIST_PUSH(sema->context, &unused, kernel);
    }
    for (size_t index = 0; index < unused.count; index++)
        advise_instantiation(sema, unused.items[index],
                             selections->count ? DIAGNOSTIC_IGNORED : DIAGNOSTIC_NO_KERNEL);
    if (selections->count || diagnostics_error_count(sema->context))
        return;
    Diagnostic *error =
        report(sema, DIAGNOSTIC_NO_KERNEL, NO_SPAN, "there is no kernel in '%s'", sema->module->path);
    NOTE(sema, error, NO_SPAN, "a kernel is a function defined as '%s void name(...) { ... }'",
         sema->rules->kernel_keyword);
}

static void report_unknown_kernel(Sema *sema, Name name)
{
    Suggestion suggestion = {.word = name};
    Text names = {0};
    Map seen = {0};
    for (size_t index = 0; index < sema->kernels.count; index++) {
        const Symbol *kernel = sema->kernels.items[index];
        if (!is_defined_kernel(kernel) || !map_add(sema->context, &seen, kernel->name))
            continue;
        suggestion_offer(&suggestion, kernel->name);
        if (seen.count <= LIMIT_ERRORS)
            text_format(sema->context, &names, "%s%s", names.length ? ", " : "", kernel->name);
    }
    Diagnostic *error =
        report(sema, DIAGNOSTIC_NO_KERNEL, NO_SPAN, "there is no kernel named '%s'%s", name,
               suggestion.best ? context_format(sema->context, "; did you mean '%s'?", suggestion.best) : "");
    if (names.length)
        NOTE(sema, error, NO_SPAN, "the kernels are: %s", text_string(&names));
}

/* An instance may be asked for by the name that instance_name() gives it. */
static void choose_by_instance_name(Sema *sema, Symbol *kernel, Name name, SelectionList *selections)
{
    if (kernel->kind != SYMBOL_FUNCTION || !kernel->template_info ||
        strncmp(name, kernel->name, strlen(kernel->name)) != 0)
        return;
    InstanceList instances = find_instances(sema, kernel);
    for (size_t index = 0; index < instances.count; index++)
        if (instance_name(sema, instances.items[index]) == name)
            LIST_PUSH(sema->context, selections,
                      (Selection){.instance = instances.items[index], .name = name});
}

static void choose_path(Sema *sema, const Path *path, SelectionList *selections)
{
    size_t count = selections->count, failures = sema->errors.count;
    const Symbol *named = NULL;
    for (size_t index = 0; index < sema->kernels.count; index++) {
        Symbol *kernel = sema->kernels.items[index];
        if (!is_defined_kernel(kernel))
            continue;
        if (kernel->name != path->name) {
            choose_by_instance_name(sema, kernel, path->name, selections);
        } else if (!path->has_arguments || kernel->kind == SYMBOL_BROKEN) {
            add_instances(sema, kernel, selections);
            named = kernel;
        } else if (is_template(kernel) && selections->count == count) {
            const SourceType *arguments = check_template_arguments(sema, &path->arguments);
            Bindings bindings = open_bindings(sema, kernel, kernel->template_info->parameters);
            Instance *instance = arguments && give_arguments(sema, &bindings, arguments, path->span)
                                     ? instantiate_function(sema, &bindings, path->span)
                                     : NULL;
            if (instance)
                LIST_PUSH(sema->context, selections, (Selection){.instance = instance, .name = kernel->name});
        }
    }
    if (selections->count > count || sema->errors.count > failures || diagnostics_error_count(sema->context))
        return;
    if (named)
        advise_instantiation(sema, named, DIAGNOSTIC_NO_KERNEL);
    else
        report_unknown_kernel(sema, path->name);
}

static void choose_requested(Sema *sema, size_t position, SelectionList *selections)
{
    const char *request = sema->options->kernels.items[position];
    size_t length = 0, count = selections->count;
    while (isalnum((unsigned char)request[length]) || request[length] == '_')
        length++;
    bool renames = length && request[length] == '=' && !isdigit((unsigned char)request[0]);
    const char *wanted = renames ? request + length + 1 : request;
    const Syntax *syntax =
        sema->is_cplusplus && strpbrk(wanted, "<:") ? parse_option(sema->file, "--kernel", wanted) : NULL;
    choose_path(sema,
                syntax && syntax->kind == SYNTAX_NAME ? syntax->path : &(Path){.name = intern(sema, wanted)},
                selections);
    for (size_t index = count; index < selections->count; index++)
        selections->items[index].block = own_block_option(sema->options, position);
    if (renames && selections->count > count + 1)
        report(sema, DIAGNOSTIC_NO_KERNEL, NO_SPAN,
               "'%s' names several kernels, so they cannot share one new name", wanted);
    else if (renames && selections->count > count)
        LIST_LAST(selections).renamed = name_intern_range(sema->context, request, length);
}

/* Overloads and instances that would share a name are told apart. */
static Name unique_name(Sema *sema, const Selection *selection, Map *taken, const Map *repeated)
{
    Name name = selection->renamed                   ? selection->renamed
                : map_get(repeated, selection->name) ? instance_name(sema, selection->instance)
                                                     : selection->name;
    if (map_get(taken, name) && (selection->renamed || !sema->is_cplusplus) &&
        !diagnostics_error_count(sema->context))
        report(sema, DIAGNOSTIC_DECLARATION, selection->instance->symbol->span, "two kernels are named '%s'",
               name);
    Name stem = name;
    for (size_t number = 2; !map_add(sema->context, taken, name); number++)
        name = intern(sema, context_format(sema->context, "%s_%zu", stem, number));
    return name;
}

static void sort_by_source(SelectionList *selections)
{
    for (size_t index = 1; index < selections->count; index++) {
        Selection moved = selections->items[index];
        size_t slot = index;
        for (; slot && selections->items[slot - 1].instance->symbol->declaration->range.first >
                           moved.instance->symbol->declaration->range.first;
             slot--)
            selections->items[slot] = selections->items[slot - 1];
        selections->items[slot] = moved;
    }
}

static Name requested_name(const Selection *selection)
{
    return selection->renamed ? selection->renamed : selection->instance->symbol->name;
}

/* A kernel that is asked for twice under one name is compiled once. */
static SelectionList merge_repetitions(Sema *sema, const SelectionList *selections)
{
    SelectionList distinct = {0};
    Map chosen = {0};
    for (size_t index = 0; index < selections->count; index++) {
        Selection selection = selections->items[index], *same = NULL;
        selection.instance = find_definition(sema, selection.instance);
        const bool is_new = map_add(sema->context, &chosen, selection.instance);
        for (size_t earlier = 0; !is_new && earlier < distinct.count; earlier++)
            if (distinct.items[earlier].instance == selection.instance &&
                requested_name(&distinct.items[earlier]) == requested_name(&selection))
                same = &distinct.items[earlier];
        if (same)
            same->block = later_block_option(
                sema, same->block, selection.block,
                context_format(sema->context, "to compile '%s' for both, rename one with --kernel=NEW=NAME",
                               requested_name(same)));
        else
            LIST_PUSH(sema->context, &distinct, selection);
    }
    return distinct;
}

static SelectionList choose_hosted(Sema *sema)
{
    SelectionList selections = {0};
    for (size_t index = 0; index < sema->options->instances.count; index++) {
        Instance *instance = find_hosted_instance(sema, &sema->options->instances.items[index]);
        if (instance)
            LIST_PUSH(sema->context, &selections,
                      (Selection){.instance = instance, .name = hosted_kernel_name(sema, instance)});
    }
    return selections;
}

static SelectionList choose_by_options(Sema *sema)
{
    SelectionList selections = {0};
    check_block_options(sema);
    if (!sema->options->kernels.count)
        choose_all(sema, &selections);
    for (size_t index = 0; index < sema->options->kernels.count; index++)
        choose_requested(sema, index, &selections);
    sort_by_source(&selections);
    return merge_repetitions(sema, &selections);
}

FunctionList select_kernels(Sema *sema)
{
    const SelectionList distinct =
        sema->module->settings->is_unit ? choose_hosted(sema) : choose_by_options(sema);
    Map chosen = {0}, seen = {0}, repeated = {0}, taken = {0};
    for (size_t index = 0; index < distinct.count; index++) {
        Selection *selection = &distinct.items[index];
        /* A kernel that is asked for under two names is compiled twice. */
        if (!map_add(sema->context, &chosen, selection->instance))
            selection->instance = copy_instance(sema, selection->instance);
        if (!selection->renamed && !map_add(sema->context, &seen, selection->name))
            map_add(sema->context, &repeated, selection->name);
    }

    FunctionList kernels = {0};
    for (size_t index = 0; index < distinct.count; index++) {
        Instance *instance = use_function(sema, distinct.items[index].instance, NO_SPAN);
        need_function(sema, instance);
        instance->function->name = instance->function->entry =
            unique_name(sema, &distinct.items[index], &taken, &repeated);
        instance->function->source_name = instance->symbol->name;
        check_body(sema, instance);
        apply_block_option(sema, instance->function, distinct.items[index].block);
        LIST_PUSH(sema->context, &kernels, instance->function);
    }
    return kernels;
}
