/* kcc-nvcc: takes nvcc's command line, and drives the host compiler and the splitter.
 *
 * A step that fails has reported why, or its tool has, and abandons the work.
 */
#ifndef KCC_HOSTS_CUDA_NVCC_NVCC_H
#define KCC_HOSTS_CUDA_NVCC_NVCC_H

#include "support/diagnostics.h"
#include "support/list.h"
#include "support/text.h"

/* The release of CUDA that we stand in for, and compute capabilities as in sm_75. The device's is the one
 * that the runtime reports. */
enum { CUDA_MAJOR = 12, CUDA_MINOR = 0, DEFAULT_ARCHITECTURE = 75, DEVICE_ARCHITECTURE = 80 };

/* What the command is to make. Of several that are asked for, the one that comes later here wins. */
typedef enum {
    GOAL_PROGRAM,
    GOAL_RUN,
    GOAL_ARCHIVE,
    GOAL_DEVICE_LINK,
    GOAL_OBJECTS,
    GOAL_HOST_TEXT,
    GOAL_PREPROCESSED,
    GOAL_DEPENDENCIES,
    GOAL_VIRTUAL_ARCHITECTURES,
    GOAL_REAL_ARCHITECTURES,
    GOAL_TOOLKIT,
    GOAL_VERSION,
    GOAL_HELP,
} Goal;

typedef enum { INPUT_CUDA, INPUT_C, INPUT_CPLUSPLUS, INPUT_LINKED, INPUT_LINKER_OPTION } InputKind;

typedef struct {
    InputKind kind;
    const char *text;
} Input;

/* An option of the preprocessor, such as -I, which both halves of a file get. */
typedef struct {
    const char *flag, *value;
} PreprocessorOption;

typedef struct {
    Context *context;
    const char *toolkit; /* the folder that holds our bin, include and lib64 */
    Goal goal;
    LIST_OF(Input) inputs; /* Files and linker options, in the order of the command line. */
    LIST_OF(PreprocessorOption) preprocessor_options;
    StringList host_options, device_options, archiver_options, run_arguments;
    LIST_OF(int) architectures; /* ascending */

    /* The values of options, or NULL. */
    const char *output, *output_folder, *language, *standard, *host_compiler, *archiver, *runtime;
    const char *keep_folder, *depfile, *depfile_target;

    bool is_relocatable, is_shared, is_partial_link, forbids_contraction, debugs_device;
    bool writes_depfile, omits_system_headers, has_phony_targets;
    bool is_verbose, is_dry_run, keeps_files;
} Build;

#define APPEND(build, list, ...) \
    append_words((build)->context, list, (const char *const[]){__VA_ARGS__, NULL})
#define FAIL(build, kind, ...) diagnose_fatal((build)->context, DIAGNOSTIC_##kind, NO_SPAN, __VA_ARGS__)

/* words.c */

/* `choices` is written as "a|b|c". */
bool is_among(const char *value, const char *choices);
const char *file_name(const char *path);
/* With its dot, or "". */
const char *file_extension(const char *path);
const char *with_extension(Context *context, const char *path, const char *extension);
/* `words` ends with NULL. */
void append_words(Context *context, StringList *list, const char *const *words);
void append_list(Context *context, StringList *list, const StringList *more);
StringList split_at_commas(Context *context, const char *text);
StringList split_as_shell(Context *context, const char *text);
const char *quote_for_shell(Context *context, const char *word);

/* options.c */

void read_command_line(Build *build, const char *const *words);
/* Tells the sources from the other files, all of which start as INPUT_LINKED. */
void classify_inputs(Build *build);

/* architectures.c */

/* Takes the value of -arch, or the "arch" of -gencode. */
void add_architecture(Build *build, const char *name);
void add_code_specification(Build *build, const char *specification);
/* The one that the device half is compiled for. */
int chosen_architecture(const Build *build);
/* The value of __CUDA_ARCH_LIST__. */
const char *architecture_list(const Build *build);
void print_architectures(const char *prefix);

/* toolkit.c */

void find_toolkit(Build *build);
/* Moves the folders of NVIDIA's headers from variables such as CPATH to the end of the search. */
void clean_search_variables(Build *build);
const char *toolkit_path(const Build *build, const char *name);
/* Whether the folder holds the headers of NVIDIA's toolkit, or ours. */
bool is_toolkit_include_folder(const Build *build, const char *folder);
/* Whether it holds NVIDIA's, or is the folder of its Thrust and CUB. */
bool is_foreign_include_folder(const Build *build, const char *folder);
void refuse_foreign_headers(const Build *build, const char *source, const StringList *headers);
/* Our library, if the path names its namesake in another toolkit. Otherwise the path. */
const char *redirect_library(const Build *build, const char *path);

/* files.c */

void remove_files_on_interrupt(void);
const char *temporary_file(const Build *build, const char *source, const char *extension);
/* Announces a file that is about to be written. It is removed unless finish_output() follows; the calls nest.
 */
void begin_output(const Build *build, const char *path);
void finish_output(const char *path);
/* Removes the temporary files and the unfinished outputs. */
void remove_files(void);
/* Whether it is something like /dev/null or a pipe, which can be neither read back nor removed. */
bool is_special_file(const char *path);
Text read_file(const Build *build, const char *path);
/* NULL or "-" is standard output. */
void write_file(const Build *build, const char *path, const Text *contents);
/* -o, or else `name`, under -odir. */
const char *output_path(const Build *build, const char *name);

/* tools.c */

/* The host compiler and the options that it gets in every step. */
StringList host_command(const Build *build);
/* These two print only under -v or -dryrun. */
void print_step(const Build *build, const char *step);
void print_command(const Build *build, const StringList *command);
void run_tool(const Build *build, StringList *command);
/* Stops the tool that is running, if any. A signal handler may call this. */
void stop_tool(int signal_number);

/* depfile.c */

/* The files that the host compiler's depfile names. */
StringList read_dependencies(const Build *build, const char *path);
void append_rule(const Build *build, Text *text, const char *target, const StringList *files);

/* host_macros.c */

/* The -U and -D options that give kcc's preprocessor those macros. */
StringList host_macro_options(const Build *build, const char *source);

/* compile.c */

/* Takes a source as far as the goal asks. Returns its object, if it has one. What -E or -M prints is appended
 * to `printed`. */
const char *compile_input(const Build *build, const Input *input, Text *printed);

/* link.c: the sources among the inputs have been replaced by their objects. */

/* The linker options that name our folder of libraries. */
const char *library_options(const Build *build);
void link_program(const Build *build, const char *output);
void link_device_code(const Build *build, const char *output);
void make_archive(const Build *build, const char *output);

#endif
