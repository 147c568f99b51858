/* From a source to an object.
 *
 * C and C++ go straight to the host compiler. It preprocesses a CUDA file, which is split, and compiles the
 * host's half. Only then is it known which kernels there are, and their errors are reported last.
 */
#include "hosts/cuda/nvcc/nvcc.h"
#include "hosts/cuda/split/split.h"

#include <kcc/hosting.h>
#include <string.h>

static bool has_host_option(const Build *build, const char *prefix)
{
    for (size_t i = 0; i < build->host_options.count; i++)
        if (starts_with(build->host_options.items[i], prefix))
            return true;
    return false;
}

static bool names_folder(const PreprocessorOption *option)
{
    return option->flag[1] == 'I' || (option->flag[1] == 'i' && strcmp(option->flag, "-include") != 0);
}

/* ---- The host's half ---- */

static StringList compiler_command(const Build *build, const Input *input)
{
    StringList command = host_command(build);
    if (build->standard && input->kind != INPUT_C)
        APPEND(build, &command, context_format(build->context, "-std=%s", build->standard));
    return command;
}

/* `depfile` gets every header, the system's too. */
static StringList preprocessor_command(const Build *build, const Input *input, const char *depfile)
{
    Context *context = build->context;
    StringList command = compiler_command(build, input);
    APPEND(build, &command, "-D__NVCC__", "-D__NVCC_DIAG_PRAGMA_SUPPORT__", "-D__CUDACC_VER_BUILD__=0",
           context_format(context, "-D__CUDACC_VER_MAJOR__=%d", CUDA_MAJOR),
           context_format(context, "-D__CUDACC_VER_MINOR__=%d", CUDA_MINOR),
           context_format(context, "-D__CUDA_API_VER_MAJOR__=%d", CUDA_MAJOR),
           context_format(context, "-D__CUDA_API_VER_MINOR__=%d", CUDA_MINOR),
           context_format(context, "-D__CUDA_ARCH_LIST__=%s", architecture_list(build)));
    APPEND(build, &command, "-isystem", toolkit_path(build, "include"));
    if (input->kind == INPUT_CUDA)
        APPEND(build, &command, "-D__CUDACC__", "-include", "cuda_runtime.h");
    if (input->kind == INPUT_CUDA && build->is_relocatable)
        APPEND(build, &command, "-D__CUDACC_RDC__");
    for (size_t i = 0; i < build->preprocessor_options.count; i++) {
        const PreprocessorOption *option = &build->preprocessor_options.items[i];
        const bool is_last_resort = names_folder(option) && is_foreign_include_folder(build, option->value);
        APPEND(build, &command, is_last_resort ? "-idirafter" : option->flag, option->value);
    }
    APPEND(build, &command, "-MT", "object", "-MF", depfile, "-x", input->kind == INPUT_C ? "c" : "c++",
           input->text);
    return command;
}

/* ---- The device's half ---- */

static const char *cplusplus_version(const char *standard)
{
    static const char *const versions[][2] = {
        {"98", "199711L"}, {"03", "199711L"}, {"0x", "201103L"}, {"11", "201103L"}, {"1y", "201402L"},
        {"14", "201402L"}, {"2a", "202002L"}, {"20", "202002L"}, {"2b", "202302L"}, {"23", "202302L"},
    };
    const char *year = standard ? strstr(standard, "++") : NULL;
    for (size_t i = 0; year && i < COUNT_OF(versions); i++)
        if (strcmp(year + 2, versions[i][0]) == 0)
            return versions[i][1];
    return "201703L";
}

static void define_for_device(const Build *build, StringList *options, const char *name, const char *value)
{
    APPEND(build, options, "-U", name, "-D", context_format(build->context, "%s=%s", name, value));
}

/* kcc has one list of folders, so it gets them in the order that the host compiler searches them. */
static void add_device_folders(const Build *build, StringList *options)
{
    static const char *const order[] = {"-iquote", "-I", "-isystem", "-idirafter"};
    for (size_t rank = 0; rank < COUNT_OF(order); rank++) {
        for (size_t i = 0; i < build->preprocessor_options.count; i++) {
            const PreprocessorOption *option = &build->preprocessor_options.items[i];
            if (strcmp(option->flag, order[rank]) == 0 && !is_toolkit_include_folder(build, option->value) &&
                !is_foreign_include_folder(build, option->value))
                APPEND(build, options, "-I", option->value);
        }
    }
}

static StringList device_options(const Build *build)
{
    StringList options = {0};
    APPEND(build, &options, "-x", "cuda");
    define_for_device(build, &options, "__CUDA_ARCH__",
                      context_format(build->context, "%d0", chosen_architecture(build)));
    define_for_device(build, &options, "__CUDA_ARCH_LIST__", architecture_list(build));
    define_for_device(build, &options, "__cplusplus", cplusplus_version(build->standard));
    if (has_host_option(build, "-fopenmp"))
        define_for_device(build, &options, "_OPENMP", "201511");
    if (build->is_relocatable)
        define_for_device(build, &options, "__CUDACC_RDC__", "1");
    for (size_t i = 0; i < build->preprocessor_options.count; i++) {
        const PreprocessorOption *option = &build->preprocessor_options.items[i];
        if (!names_folder(option))
            APPEND(build, &options, option->flag, option->value);
    }
    add_device_folders(build, &options);
    if (build->forbids_contraction)
        APPEND(build, &options, "-ffp-contract=off");
    if (build->debugs_device)
        APPEND(build, &options, "-g", "-O0");
    append_list(build->context, &options, &build->device_options);
    return options;
}

/* All that kcc_pack_unit() gets, ending with NULL. */
static const char *const *unit_options(const Build *build, const Input *input)
{
    StringList options = host_macro_options(build, input->text);
    const StringList own = device_options(build);
    append_list(build->context, &options, &own);
    LIST_PUSH(build->context, &options, NULL);
    return options.items;
}

/* A header that is included only where __CUDA_ARCH__ is defined is one that the host compiler never saw. */
static void add_device_headers(const Build *build, const Input *input, StringList *files)
{
    Context *context = build->context;
    Map listed = {0};
    for (size_t i = 0; i < files->count; i++)
        map_add(context, &listed, name_intern(context, files->items[i]));
    kcc_program *program;
    kcc_pack_unit(input->text, "", unit_options(build, input), &program);
    const char *file;
    for (size_t i = 0; program && (file = kcc_program_file(program, i)); i++)
        if (map_add(context, &listed, name_intern(context, file)))
            APPEND(build, files, context_copy_string(context, file));
    kcc_program_free(program);
}

static Text split(const Build *build, const Input *input, const char *preprocessed)
{
    StringList options = device_options(build), step = {0};
    /* CMake takes its default architecture from this line. */
    APPEND(build, &step, "split", "-arch",
           context_format(build->context, "compute_%d", chosen_architecture(build)), input->text);
    append_list(build->context, &step, &options);
    print_command(build, &step);
    Text host_text = {0};
    if (build->is_dry_run)
        return host_text;
    const CudaSource source = {.path = input->text,
                               .preprocessed = read_file(build, preprocessed),
                               .device_options = unit_options(build, input),
                               .is_relocatable = build->is_relocatable};
    if (!split_source(build->context, &source, &host_text))
        context_abandon(build->context);
    return host_text;
}

/* ---- The steps ---- */

/* Runs a command from preprocessor_command(), and returns the source and the headers that it read. */
static StringList run_preprocessor(const Build *build, const Input *input, const char *mode,
                                   const char *output)
{
    const char *depfile = temporary_file(build, input->text, ".d");
    StringList command = preprocessor_command(build, input, depfile), files = {0};
    APPEND(build, &command, "-MD", mode, "-o", output);
    /* Under -g3 the definitions of macros would stay in the text. */
    if (strcmp(mode, "-E") == 0)
        APPEND(build, &command, "-g0");
    run_tool(build, &command);
    if (!build->is_dry_run)
        files = read_dependencies(build, depfile);
    refuse_foreign_headers(build, input->text, &files);
    return files;
}

static StringList user_headers(const Build *build, const Input *input)
{
    const char *depfile = temporary_file(build, input->text, ".d");
    StringList command = preprocessor_command(build, input, depfile);
    APPEND(build, &command, "-MM");
    run_tool(build, &command);
    return build->is_dry_run ? (StringList){0} : read_dependencies(build, depfile);
}

static void compile_host_text(const Build *build, const Input *input, const Text *host_text,
                              const char *object)
{
    const char *name = file_name(input->text);
    const char *path = build->keeps_files
                           ? context_format(build->context, "%s/%s.cpp.ii",
                                            build->keep_folder ? build->keep_folder : ".", name)
                           : temporary_file(build, name, ".cpp.ii");
    const char *written = is_special_file(object) ? temporary_file(build, name, ".o") : object;
    if (!build->is_dry_run)
        write_file(build, path, host_text);
    /* The kernels are found in the object's data, which link-time optimisation would leave unwritten. */
    StringList command = compiler_command(build, input);
    APPEND(build, &command, "-fno-lto", "-c", "-x", "c++-cpp-output", path, "-o", written);
    run_tool(build, &command);
    if (build->is_dry_run)
        return;
    const Text bytes = read_file(build, written);
    if (!check_host_object(build->context, &bytes))
        context_abandon(build->context);
    if (written != object)
        write_file(build, object, &bytes);
}

static const char *output_of(const Build *build, const Input *input)
{
    const char *name = file_name(input->text);
    if (build->goal == GOAL_HOST_TEXT)
        return output_path(build, context_format(build->context, "%s.cpp.ii", name));
    if (build->goal == GOAL_OBJECTS)
        return output_path(build, with_extension(build->context, name, ".o"));
    return build->goal < GOAL_OBJECTS ? temporary_file(build, name, ".o") : NULL;
}

static void write_dependencies(const Build *build, const Input *input, StringList files, Text *printed)
{
    Context *context = build->context;
    if (build->omits_system_headers)
        files = user_headers(build, input);
    if (input->kind == INPUT_CUDA && !build->is_dry_run)
        add_device_headers(build, input, &files);
    /* With -M or -E, -o names what is printed. */
    Build naming = *build;
    if (build->goal > GOAL_HOST_TEXT)
        naming.output = NULL;
    const char *target = output_path(&naming, with_extension(context, file_name(input->text), ".o"));
    if (build->goal == GOAL_DEPENDENCIES) {
        append_rule(build, printed, target, &files);
    } else if (!build->is_dry_run) {
        const char *path = build->depfile ? build->depfile : with_extension(context, target, ".d");
        Text rule = {0};
        append_rule(build, &rule, target, &files);
        begin_output(build, path);
        write_file(build, path, &rule);
        finish_output(path);
    }
}

const char *compile_input(const Build *build, const Input *input, Text *printed)
{
    const char *output = output_of(build, input);
    const bool is_direct = input->kind != INPUT_CUDA && build->goal <= GOAL_OBJECTS;
    begin_output(build, output);
    const char *preprocessed = is_direct ? NULL : temporary_file(build, input->text, ".ii");
    const StringList files =
        run_preprocessor(build, input, is_direct ? "-c" : "-E", is_direct ? output : preprocessed);
    if (build->goal == GOAL_PREPROCESSED && !build->is_dry_run) {
        const Text text = read_file(build, preprocessed);
        text_append_bytes(build->context, printed, text.bytes, text.length);
    } else if (build->goal == GOAL_HOST_TEXT) {
        if (input->kind != INPUT_CUDA)
            FAIL(build, USAGE, "-cuda takes only CUDA files, and '%s' is not one", input->text);
        const Text host_text = split(build, input, preprocessed);
        if (!build->is_dry_run)
            write_file(build, output, &host_text);
    } else if (build->goal <= GOAL_OBJECTS && !is_direct) {
        const Text host_text = split(build, input, preprocessed);
        compile_host_text(build, input, &host_text, output);
    }
    if (build->writes_depfile || build->goal == GOAL_DEPENDENCIES)
        write_dependencies(build, input, files, printed);
    finish_output(output);
    return output;
}
