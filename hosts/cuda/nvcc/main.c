/* The `kcc-nvcc` command from start to finish: read the words, compile each source, link, report, and exit.
 */
#include "hosts/cuda/nvcc/nvcc.h"

#include "config.h"
#include "support/render.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STATUS_SUCCESS, STATUS_FAILURE, STATUS_USAGE };

static const char help[] =
    "kcc-nvcc builds whole CUDA programs for the CPU. It needs no CUDA toolkit and no GPU.\n"
    "\n"
    "Usage:\n"
    "  kcc-nvcc [OPTION]... FILE... -o app     .cu, .c and .cpp files, objects and libraries\n"
    "  make NVCC=kcc-nvcc\n"
    "  cmake -B build -DCMAKE_CUDA_COMPILER=kcc-nvcc\n"
    "  KCC_DEVICE=sanitize ./app               look for races, overruns and misuse of the runtime\n"
    "\n"
    "It takes nvcc's options, in their long and short forms. The usual ones:\n"
    "  -c, -dc, -dlink, -lib, -shared, -run, -E, -M   what to make; a program by default\n"
    "  -o FILE, -x c|c++|cu, -std=c++17, -O2, -g      as in a C++ compiler\n"
    "  -D, -U, -I, -isystem, -include, -l, -L         likewise; each takes a list with commas\n"
    "  -MD or -MMD, -MF FILE, -MT TARGET, -MP         write a depfile\n"
    "  -rdc=true                  let kernels call device functions in other files\n"
    "  -arch=sm_90, -gencode ...  set __CUDA_ARCH__\n"
    "  -fmad=false                never fuse a*b+c in kernels\n"
    "  -G                         leave kernels unoptimised, with line information\n"
    "  -ccbin COMPILER            the host compiler; g++ by default\n"
    "  -Xcompiler, -Xlinker LIST  options for the host compiler and the linker\n"
    "  -w, -Werror all-warnings   silence warnings, or make them errors\n"
    "  -v, -dryrun                print the steps, or only print them\n"
    "  --print-toolkit            print the folder that stands in for the toolkit, for CUDA_HOME\n"
    "  --help, --version\n"
    "\n"
    "Options that only tune GPU code are accepted. Any other that cannot be honoured is named.\n"
    "Exit status: 0 success, 1 errors, 2 a wrong call.\n";

typedef struct {
    Build build;
    const char *const *words;
    StringList program; /* for -run */
    bool has_succeeded;
} Invocation;

/* Build systems tell nvcc by the end of the first line, and take the release from the second. */
static void print_version(void)
{
    printf("kcc-nvcc " PACKAGE_VERSION ", a stand-in for nvcc: NVIDIA (R) Cuda compiler driver\n"
           "Cuda compilation tools, release %d.%d, V%d.%d.0\n",
           CUDA_MAJOR, CUDA_MINOR, CUDA_MAJOR, CUDA_MINOR);
}

/* CMake finds the toolkit's folders in these lines. */
static void print_settings(const Build *build)
{
    Context *context = build->context;
    const char *includes = context_format(context, "-I%s", toolkit_path(build, "include"));
    print_step(build, context_format(context, "TOP=%s", build->toolkit));
    print_step(build,
               context_format(context, "NVVMIR_LIBRARY_DIR=%s", toolkit_path(build, "nvvm/libdevice")));
    print_step(build, context_format(context, "INCLUDES=%s", quote_for_shell(context, includes)));
    print_step(build, context_format(context, "LIBRARIES=%s", library_options(build)));
}

static void check_inputs(const Build *build)
{
    size_t files = 0, sources = 0;
    for (size_t i = 0; i < build->inputs.count; i++) {
        files += build->inputs.items[i].kind != INPUT_LINKER_OPTION;
        sources += build->inputs.items[i].kind < INPUT_LINKED;
    }
    /* A link may have nothing but -l. */
    if (build->goal < GOAL_OBJECTS ? !build->inputs.count : !files)
        FAIL(build, USAGE, "no input files; see kcc-nvcc --help");
    if (build->output && build->goal <= GOAL_OBJECTS &&
        is_among(file_extension(build->output), ".cu|.cuh|.c|.cc|.cpp|.cxx|.h|.hpp"))
        FAIL(build, USAGE, "-o names '%s', which looks like a source, and will not be overwritten",
             build->output);
    if (build->output && sources > 1 && (build->goal == GOAL_OBJECTS || build->goal == GOAL_HOST_TEXT))
        FAIL(build, USAGE, "-o names one file, but there are %zu sources to compile", sources);
}

/* The one file that all the inputs go into, or NULL. */
static const char *final_output(const Build *build)
{
    static const char *const defaults[] = {[GOAL_PROGRAM] = "a.out",
                                           [GOAL_RUN] = "a.out",
                                           [GOAL_ARCHIVE] = "a.a",
                                           [GOAL_DEVICE_LINK] = "a_dlink.o"};
    if (build->goal < GOAL_OBJECTS)
        return output_path(build, defaults[build->goal]);
    if (build->goal == GOAL_DEPENDENCIES && build->depfile)
        return build->depfile;
    return build->goal > GOAL_HOST_TEXT && build->output ? output_path(build, NULL) : NULL;
}

static void build_inputs(Invocation *invocation)
{
    Build *build = &invocation->build;
    print_settings(build);
    clean_search_variables(build);
    classify_inputs(build);
    check_inputs(build);
    const char *output = final_output(build);
    begin_output(build, output);
    Text printed = {0};
    for (size_t i = 0; i < build->inputs.count; i++) {
        Input *input = &build->inputs.items[i];
        const char *object = input->kind < INPUT_LINKED ? compile_input(build, input, &printed) : NULL;
        if (object && build->goal < GOAL_OBJECTS)
            *input = (Input){INPUT_LINKED, object};
    }
    if (build->goal <= GOAL_RUN)
        link_program(build, output);
    else if (build->goal == GOAL_ARCHIVE)
        make_archive(build, output);
    else if (build->goal == GOAL_DEVICE_LINK)
        link_device_code(build, output);
    else if (build->goal > GOAL_HOST_TEXT && !build->is_dry_run)
        write_file(build, output, &printed);
    finish_output(output);

    if (build->goal == GOAL_RUN && !build->is_dry_run) {
        APPEND(build, &invocation->program,
               context_format(build->context, "%s%s", strchr(output, '/') ? "" : "./", output));
        append_list(build->context, &invocation->program, &build->run_arguments);
        LIST_PUSH(build->context, &invocation->program, NULL);
    }
}

static void act(void *data)
{
    Invocation *invocation = data;
    Build *build = &invocation->build;
    find_toolkit(build);
    read_command_line(build, invocation->words);
    if (build->goal == GOAL_HELP)
        fputs(help, stdout);
    else if (build->goal == GOAL_VERSION)
        print_version();
    else if (build->goal == GOAL_TOOLKIT)
        puts(build->toolkit);
    else if (build->goal > GOAL_DEPENDENCIES)
        print_architectures(build->goal == GOAL_REAL_ARCHITECTURES ? "sm" : "compute");
    else
        build_inputs(invocation);
    invocation->has_succeeded = fflush(stdout) == 0;
}

static void report(void *data)
{
    Text text = {0};
    render_diagnostics_text(data, standard_error_is_colored(), &text);
    fputs(text_string(&text), stderr);
}

int main(int count, char **words)
{
    Context *context = context_create();
    if (!context || count < 1)
        return STATUS_FAILURE;
    remove_files_on_interrupt();
    Invocation invocation = {.build = {.context = context}, .words = (const char *const *)words + 1};
    context_run(context, act, &invocation);
    remove_files();
    context_guard(context, report, context);
    int status = invocation.has_succeeded                      ? STATUS_SUCCESS
                 : diagnostics_hold(context, DIAGNOSTIC_USAGE) ? STATUS_USAGE
                                                               : STATUS_FAILURE;
    if (invocation.has_succeeded && invocation.program.count) {
        execv(invocation.program.items[0], (char *const *)invocation.program.items);
        fprintf(stderr, "kcc: error: cannot run '%s': %s\n", invocation.program.items[0], strerror(errno));
        status = STATUS_FAILURE;
    }
    context_destroy(context);
    return status;
}
