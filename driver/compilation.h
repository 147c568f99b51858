/* A compilation: one source and the options that govern it, and the things that can be made from it.
 *
 * The `kcc` command and <kcc/compiler.h> are both thin layers over these calls. Each reports through the
 * context's diagnostics, and returns NULL or false if there was an error.
 */
#ifndef KCC_DRIVER_COMPILATION_H
#define KCC_DRIVER_COMPILATION_H

#include "parser/parser.h"
#include "runtime/format/image.h"
#include "support/render.h"

/* One word of the compilation's options, as the user gave it. An option and its value may be two words. */
typedef struct {
    const char *text;
    const char *option; /* the name of the option that it belongs to */
} OptionWord;

typedef struct {
    Context *context;
    LIST_OF(OptionWord) words;
    Settings settings;
    PreprocessOptions source;
    ParseOptions parse;
    bool has_target, has_dialect; /* Whether -target and -x were given. */
    DiagnosticFormat diagnostic_format;
    const char *dump_after; /* --dump-ir: a pass's name, or "all" */
    Text dump;
    StringList dependencies; /* every file read so far, once each */
    Map dependencies_seen;
} Compilation;

void compilation_start(Compilation *compilation, Context *context);
/* `text` may be NULL, to read `path`, or standard input for "-". */
bool compilation_set_source(Compilation *compilation, const char *path, const char *text, size_t length);

/* ---- pipeline.c ---- */

bool compile_preprocess_only(Compilation *compilation, Text *output);
/* Runs the front end alone. After an error the result may be NULL, or invalid. */
Module *compile_front_end(Compilation *compilation, Target target);
/* Runs the stages that all targets share. The result is what the interpreter and the prover take. */
Module *compile_module(Compilation *compilation, Target target);
/* The same, except that a barrier which may diverge is only a warning: the sanitizer can show it diverging,
 * or show that a launch avoids it. */
Module *compile_module_to_sanitize(Compilation *compilation, Target target);
/* Runs the target's own stages, which prepare the module for its back end. */
bool compile_lower(Compilation *compilation, Module *module);
/* compile_module(), then compile_lower(). */
Module *compile_lowered_module(Compilation *compilation, Target target);
/* Runs the last stages of a source target, which prepare a lowered module for source_emit(). Pack the
 * metadata first. */
bool compile_for_printer(Module *module);
/* The name of each stage that --dump-ir can follow; NULL past the last. */
const char *compile_stage_name(size_t index);

/* ---- products.c. A module passed to these has been lowered, and is used up. ---- */

bool compile_text(Module *module, Text *output);
/* Adds the module's code to an image in memory, which starts zeroed. */
bool compile_into_image(Module *module, kcc_image *image);
/* An image's parts are the CPU's metadata, the CUDA source and the OpenCL source. Any of them that is not
 * empty contains a metadata block. */
enum { IMAGE_PARTS = 3 };
void image_parts(const kcc_image *image, Text parts[IMAGE_PARTS]);
/* An image for every device, or for the one that -target names. */
bool compile_image(Compilation *compilation, kcc_image *image);
/* Makes an image with no code from a module that is ready for the interpreter. */
void image_to_interpret(const Compilation *compilation, Module *module, kcc_image *image);
/* An image with no code, which only the devices that interpret can launch. Its barriers may diverge. */
bool compile_image_to_sanitize(Compilation *compilation, kcc_image *image);
/* An object for every device, or for the CPU and the one that -target names. Under -g it holds its sources
 * too. `header` may be NULL. */
bool compile_object(Compilation *compilation, const char *prefix, Text *object, Text *header);
/* The JSON of a metadata block, or of anything that carries one. `label` names the bytes in an error. */
bool compile_metadata_json(Context *context, const Text *bytes, const char *target, const char *label,
                           Text *output);

#endif
