/* The front end from top to bottom: tokens become syntax, declarations become symbols, and then the selected
 * kernels are checked and lowered, with all that they reach. */
#include "parser/parser.h"

#include "parser/sema/constants.h"
#include "parser/sema/declarations.h"
#include "parser/sema/function_pointers.h"
#include "parser/sema/functions.h"
#include "parser/sema/kernels.h"
#include "parser/sema/linking.h"
#include "parser/sema/variables.h"
#include "parser/syntax/appendix.h"

/* Syntax errors come first, and bodies are checked as they are needed, but the user expects diagnostics in
 * source order. */
static void sort_diagnostics(Context *context, size_t first)
{
    Diagnostic **list = context_diagnostics(context)->list.items;
    for (size_t index = first + 1; index < context_diagnostics(context)->list.count; index++) {
        Diagnostic *moved = list[index];
        Span site = span_site(context, moved->span);
        size_t slot = index;
        for (; slot > first; slot--) {
            Span before = span_site(context, list[slot - 1]->span);
            if (before.file != site.file || before.offset <= site.offset)
                break;
            list[slot] = list[slot - 1];
        }
        list[slot] = moved;
    }
}

typedef struct {
    Context *context;
    Map used, exposed; /* An exposed variable is one that is written, or whose address is taken. */
} GlobalUses;

static void note_store(Statement *statement, void *data)
{
    GlobalUses *uses = data;
    if (statement->target && place_variable(statement->target))
        map_add(uses->context, &uses->exposed, place_variable(statement->target));
}

static void note_use(Expression *expression, void *data)
{
    GlobalUses *uses = data;
    if ((expression->kind == EXPRESSION_VARIABLE || expression->kind == EXPRESSION_COUNT) &&
        !variable_is_private(expression->variable))
        map_add(uses->context, &uses->used, expression->variable);
    if (expression->kind == EXPRESSION_ADDRESS && place_variable(expression->operands[0]))
        map_add(uses->context, &uses->exposed, place_variable(expression->operands[0]));
}

/* Lists what the kernels reach. A `__device__` variable that nobody changes is a table. */
static void fill_module(Sema *sema, const FunctionList *kernels)
{
    Module *module = sema->module;
    merge_external_arrays(sema, kernels);
    module->functions = *kernels;
    module_collect_functions(module);

    GlobalUses uses = {.context = sema->context};
    visit_module(module, &(Visitor){.statement = note_store, .expression = note_use, .data = &uses});
    for (size_t index = 0; index < kernels->count; index++)
        for (size_t parameter = 0; parameter < kernels->items[index]->parameters.count; parameter++)
            map_add(sema->context, &uses.used, kernels->items[index]->parameters.items[parameter]);
    if (library_scratch(sema->library))
        LIST_PUSH(sema->context, &sema->variables, library_scratch(sema->library));
    for (size_t index = 0; index < sema->variables.count; index++) {
        Variable *variable = sema->variables.items[index];
        if (variable->storage == STORAGE_HOST && variable->initializer && !variable->linkage_name &&
            !map_get(&uses.exposed, variable) && !map_get(&sema->file->host_names, variable->name))
            variable->storage = STORAGE_CONSTANT;
        if (map_get(&uses.used, variable))
            LIST_PUSH(sema->context, &module->variables, variable);
    }
}

static Sema *new_sema(Module *module, Linker *linker, const UnitSource *source)
{
    const ParseOptions *options = source->options;
    const Preprocessed *input = &source->input;
    Sema *sema = NEW(module->context, Sema);
    *sema = (Sema){.module = module,
                   .context = module->context,
                   .options = options,
                   .linker = linker,
                   .unit = (uint32_t)linker->units.count,
                   .rules = dialect_rules(options->dialect),
                   .is_cplusplus = dialect_rules(options->dialect)->is_cplusplus,
                   .input = input,
                   .library = library_create(module, options->dialect),
                   .folding_steps = LIMIT_FOLDING_STEPS,
                   .evaluation_steps = LIMIT_EVALUATION_STEPS};
    sema->names.constructor = intern(sema, CONSTRUCTOR_NAME);
    sema->names.destructor = intern(sema, DESTRUCTOR_NAME);
    sema->names.conversion = intern(sema, CONVERSION_NAME);
    sema->names.assignment = intern(sema, "operator=");
    sema->names.call = intern(sema, "operator()");
    sema->names.self = intern(sema, sema->is_cplusplus ? "this" : "(this)");
    sema->file_scope = new_scope(sema, NULL, SCOPE_NAMESPACE);
    enter_frame(sema, sema->file_scope);
    if (input->defines_ndebug)
        library_drop_assertions(sema->library);
    return sema;
}

/* The host compiler's instances may name types of the library that the source itself spells otherwise. */
static Headers choose_headers(const Sema *sema, const TokenList *source)
{
    Text arguments = {0};
    for (size_t index = 0; index < sema->options->instances.count; index++)
        text_append(sema->context, &arguments, sema->options->instances.items[index].arguments);
    const TokenList tokens =
        arguments.length ? with_appendix(sema->context, source, arguments.bytes) : *source;
    return library_headers(sema->context, &tokens);
}

static void read_syntax(Sema *sema)
{
    const char *appendix = sema->options->appendix;
    const TokenList tokens =
        appendix ? with_appendix(sema->context, &sema->input->tokens, appendix) : sema->input->tokens;
    SyntaxFile *file = open_syntax_file(sema->context, sema->options->dialect, sema->library,
                                        sema->options->is_device_default);
    if (sema->is_cplusplus)
        sema->headers = choose_headers(sema, &tokens);
    for (size_t index = 0; index < sema->headers.texts.count; index++)
        parse_tokens(file, &sema->headers.texts.items[index]);
    parse_tokens(file, &tokens);
    sema->file = file;
}

static void declare_file(Sema *sema)
{
    for (size_t index = 0; index < sema->file->errors.count; index++)
        report_problem(sema, sema->file->errors.items[index]);
    for (size_t index = 0; index < sema->file->declarations.count; index++)
        declare(sema, sema->file->declarations.items[index]);
    /* The host compiler has checked a unit's assertions, and knows the host's types. */
    for (size_t index = 0; !sema->module->settings->is_unit && index < sema->assertions.count; index++) {
        Frame outer = enter_frame(sema, sema->assertions.items[index]->scope);
        check_static_assert(sema, sema->assertions.items[index]->declaration);
        sema->frame = outer;
    }
    for (size_t index = 0; index < sema->globals.count; index++)
        refuse_start_up_code(sema, sema->globals.items[index]);
}

static Sema *add_unit(Module *module, Linker *linker, const UnitSource *source)
{
    Sema *sema = new_sema(module, linker, source);
    LIST_PUSH(module->context, &linker->units, sema);
    read_syntax(sema);
    declare_file(sema);
    return sema;
}

static void read_next_unit(Linker *linker)
{
    Module *module = linker->units.items[0]->module;
    const kcc_unit unit = linker->options->linked_units.items[linker->units.count - 1];
    add_unit(module, linker, linker->options->read_unit(module->context, unit));
}

void parse_module(Module *module, const Preprocessed *input, const ParseOptions *options)
{
    Context *context = module->context;
    size_t earlier_diagnostics = context_diagnostics(context)->list.count;
    Linker linker = {.options = options, .read_next_unit = read_next_unit};
    const UnitSource source = {*input, options};
    Sema *sema = add_unit(module, &linker, &source);
    if (options->lists_function_tables) {
        module->variables = find_function_tables(sema);
        return;
    }
    FunctionList kernels = select_kernels(sema);
    link_units(&linker);
    check_call_graph(sema);
    report_unfitted_assumptions(sema, &kernels);
    const bool is_lowered = !diagnostics_error_count(context);
    for (size_t index = 0; is_lowered && index < kernels.count; index++)
        library_size_subgroups(sema->library, kernels.items[index]);
    sort_diagnostics(context, earlier_diagnostics);
    if (!diagnostics_error_count(context))
        fill_module(sema, &kernels);
}
