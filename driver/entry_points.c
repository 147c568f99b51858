/* The functions of <kcc/compiler.h> that take a source. Each reads its options, leaves its results in a new
 * kcc_program, and derives its status from the diagnostics. */
#include "driver/analyses.h"
#include "driver/options.h"
#include "driver/results.h"

typedef enum { CALL_COMPILE, CALL_EMIT, CALL_VERIFY, CALL_REPORT } LibraryCallKind;

typedef struct {
    LibraryCallKind kind;
    const char *name, *source;
    size_t length;
    const char *const *options;

    kcc_program *program;
    Compilation compilation;
    AnalysisOptions analysis;
    bool is_only_to_sanitize, is_undecided;
} LibraryRequest;

/* Options that only one function takes. The id of each is that function's LibraryCallKind. */
static const Option call_options[] = {
    {"--sanitize", FORM_FLAG, CALL_COMPILE, 0},
    {"--timeout", FORM_EQUALS, CALL_VERIFY, 0},
    {"--registers", FORM_EQUALS, CALL_REPORT, 0},
};

static void apply_call_option(LibraryRequest *request, const Option *option, const char *value)
{
    if (option->id != (int)request->kind)
        diagnose_fatal(request->program->context, DIAGNOSTIC_USAGE, NO_SPAN, "%s has no meaning in this call",
                       option->name);
    if (option->id == CALL_COMPILE)
        request->is_only_to_sanitize = true;
    else if (option->id == CALL_VERIFY)
        analysis_set_timeout(&request->analysis, value);
    else
        analysis_set_registers(&request->analysis, value);
}

static void read_options(LibraryRequest *request)
{
    Context *context = request->program->context;
    OptionReader reader = {.context = context, .words = request->options};
    while (reader.words && reader.words[reader.count])
        reader.count++;
    while (reader.next < reader.count) {
        const char *value;
        const Option *option = option_take(&reader, call_options, COUNT_OF(call_options), &value);
        if (option)
            apply_call_option(request, option, value);
        else if (request->kind >= CALL_VERIFY && is_assignment(reader.words[reader.next]))
            assignments_add(&request->analysis.assignments, reader.words[reader.next++]);
        else if (!option_take_for_compilation(&reader, &request->compilation))
            option_refuse(&reader, call_options, COUNT_OF(call_options));
    }
    if (!request->name)
        diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN, "the source needs a name");
    if (request->kind == CALL_EMIT && !request->compilation.has_target)
        diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN, "kcc_emit() needs a -target");
}

static bool keep_metadata(LibraryRequest *request, const Text *carrier)
{
    return compile_metadata_json(request->program->context, carrier, NULL, request->name,
                                 &request->program->metadata);
}

static void make_image(LibraryRequest *request)
{
    kcc_image image = {0};
    if (!(request->is_only_to_sanitize ? compile_image_to_sanitize : compile_image)(&request->compilation,
                                                                                    &image))
        return;
    Text parts[IMAGE_PARTS];
    image_parts(&image, parts);
    if (keep_metadata(request, parts[0].length ? &parts[0] : parts[1].length ? &parts[1] : &parts[2]))
        request->program->image = image;
}

static void make_text(LibraryRequest *request)
{
    Text text = {0};
    Module *module = compile_lowered_module(&request->compilation, request->compilation.settings.target);
    if (module && compile_text(module, &text) && keep_metadata(request, &text))
        request->program->text = text;
}

static void perform_request(void *data)
{
    LibraryRequest *request = data;
    Compilation *compilation = &request->compilation;
    read_options(request);
    if (!compilation_set_source(compilation, request->name, request->source, request->length))
        return;
    if (request->kind == CALL_COMPILE)
        make_image(request);
    else if (request->kind == CALL_EMIT)
        make_text(request);
    else if (request->kind == CALL_VERIFY)
        request->is_undecided = verify_kernels(compilation, &request->analysis, &request->program->text);
    else
        report_kernels(compilation, &request->analysis, &request->program->text);
}

static kcc_status status_of(const LibraryRequest *request)
{
    const kcc_program *program = request->program;
    if (diagnostics_hold(program->context, DIAGNOSTIC_USAGE))
        return KCC_ERROR_ARGUMENT;
    if (diagnostics_hold(program->context, DIAGNOSTIC_RACE) ||
        diagnostics_hold(program->context, DIAGNOSTIC_OUT_OF_BOUNDS))
        return KCC_ERROR_FINDING;
    /* This comes before the count of errors, since -Werror makes an undecided access an error. */
    if (request->is_undecided)
        return KCC_ERROR_UNDECIDED;
    return diagnostics_error_count(program->context) ? KCC_ERROR_BUILD : KCC_OK;
}

static kcc_status run_library_call(LibraryCallKind kind, const char *name, const char *source, size_t length,
                                   const char *const *options, kcc_program **result)
{
    if (!result)
        return KCC_ERROR_ARGUMENT;
    kcc_program *program = *result = program_create();
    if (!program)
        return KCC_ERROR_MEMORY;
    LibraryRequest request = {
        .kind = kind,
        .name = name,
        .source = source,
        .length = length,
        .options = options,
        .program = program,
        .analysis = {.assignments = {.context = program->context}, .command_name = "kcc"}};
    compilation_start(&request.compilation, program->context);
    context_run(program->context, perform_request, &request);
    *result = program_finish(program, request.compilation.diagnostic_format);
    return *result ? status_of(&request) : KCC_ERROR_MEMORY;
}

kcc_status kcc_compile(const char *name, const char *source, size_t length, const char *const *options,
                       kcc_program **program)
{
    return run_library_call(CALL_COMPILE, name, source, length, options, program);
}

kcc_status kcc_emit(const char *name, const char *source, size_t length, const char *const *options,
                    kcc_program **program)
{
    return run_library_call(CALL_EMIT, name, source, length, options, program);
}

kcc_status kcc_verify(const char *name, const char *source, size_t length, const char *const *options,
                      kcc_program **program)
{
    return run_library_call(CALL_VERIFY, name, source, length, options, program);
}

kcc_status kcc_report(const char *name, const char *source, size_t length, const char *const *options,
                      kcc_program **program)
{
    return run_library_call(CALL_REPORT, name, source, length, options, program);
}
