/* libFuzzer's entry for every parser that kcc has. $FUZZ_TARGET picks one; tests/fuzz/run builds and runs
 * them.
 *
 * A finding is a crash, a leak, a hang, or an internal error: whatever source the front end accepts must stay
 * valid IR all the way to emitted text.
 */
#include "driver/compilation.h"
#include "driver/values/npy.h"
#include "driver/values/patterns.h"
#include "passes/metadata/dump.h"
#include "runtime/format/checksum.h"
#include "runtime/format/metadata.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

typedef struct {
    Compilation compilation;
    Text input; /* a terminated copy */
} Trial;

static void compile(Trial *trial, const char *name)
{
    Compilation *compilation = &trial->compilation;
    const size_t length = trial->input.length;
    compilation->settings.repair_barriers = length / 3 % 2;
    compilation->settings.double_as_float = length / 6 % 2;
    compilation_set_source(compilation, name, trial->input.bytes, length);
    Module *module = compile_lowered_module(compilation, (Target)(TARGET_CUDA + length % 3));
    if (module)
        compile_text(module, &(Text){0});
}

static void fuzz_preprocessor(void *data)
{
    Trial *trial = data;
    compilation_set_source(&trial->compilation, trial->input.length % 2 ? "input.k" : "input.cu",
                           trial->input.bytes, trial->input.length);
    compile_preprocess_only(&trial->compilation, &(Text){0});
}

static void fuzz_k(void *trial)
{
    compile(trial, "input.k");
}

static void fuzz_opencl(void *trial)
{
    compile(trial, "input.cl");
}

static void fuzz_cuda(void *trial)
{
    compile(trial, "input.cu");
}

/* The input as it is, and again with its length and checksum mended, so that mutations reach the records. */
static void fuzz_metadata(void *data)
{
    const Trial *trial = data;
    const Text *input = &trial->input;
    const char *problem;
    metadata_json(trial->compilation.context, input->bytes, input->length, NULL, &problem);
    if (input->length < METADATA_HEADER_BYTES)
        return;
    const uint32_t words[] = {(uint32_t)input->length, checksum_crc32(input->bytes + METADATA_HEADER_BYTES,
                                                                      input->length - METADATA_HEADER_BYTES)};
    memcpy(input->bytes + METADATA_LENGTH_AT, words, sizeof words);
    metadata_json(trial->compilation.context, input->bytes, input->length, NULL, &problem);
}

static const Type *element_type(Context *context, size_t choice)
{
    TypeTable types = {.context = context};
    Type *record = type_open_struct(&types, "record", false, NO_SPAN);
    type_add_field(&types, record, "tag", type_scalar(TYPE_CHAR), 0, NO_SPAN);
    type_add_field(&types, record, "pair", type_array(&types, type_scalar(TYPE_DOUBLE), 2), 0, NO_SPAN);
    type_close_struct(record, 0);
    const Type *const choices[] = {type_scalar(TYPE_FLOAT),
                                   type_scalar(TYPE_LONG),
                                   type_scalar(TYPE_BOOL),
                                   type_scalar(TYPE_HALF),
                                   type_vector(&types, type_scalar(TYPE_FLOAT), 3),
                                   record};
    return choices[choice % COUNT_OF(choices)];
}

static void fuzz_npy(void *data)
{
    const Trial *trial = data;
    Context *context = trial->compilation.context;
    Elements elements = elements_of_type(context, element_type(context, trial->input.length));
    npy_read(context, "input.npy", &trial->input, &elements);
    npy_write(context, &elements, &(Text){0});
}

static void fuzz_values(void *data)
{
    Trial *trial = data;
    Context *context = trial->compilation.context;
    /* A long buffer is only slow. */
    const char *colon = strchr(trial->input.bytes, ':');
    const unsigned long long count = colon ? strtoull(colon + 1, NULL, 10) : 0;
    if (count > 1000 && count <= 1ULL << 40)
        return;
    const Pattern pattern =
        pattern_read(context, "name", trial->input.bytes, element_type(context, trial->input.length));
    const Elements elements = pattern_expand(context, "name", &pattern);
    npy_write(context, &elements, &(Text){0});
}

static void (*target)(void *trial);

int LLVMFuzzerInitialize(const int *count, char ***words)
{
    static const struct {
        const char *name;
        void (*run)(void *trial);
    } targets[] = {
        {"preprocessor", fuzz_preprocessor}, {"k", fuzz_k},     {"opencl", fuzz_opencl}, {"cuda", fuzz_cuda},
        {"metadata", fuzz_metadata},         {"npy", fuzz_npy}, {"values", fuzz_values}};
    const char *name = getenv("FUZZ_TARGET");
    for (size_t i = 0; name && i < COUNT_OF(targets); i++)
        if (strcmp(name, targets[i].name) == 0)
            target = targets[i].run;
    if (!target) {
        fprintf(stderr, "%s: FUZZ_TARGET names no target\n", *count ? **words : "fuzz");
        exit(EXIT_FAILURE);
    }
    return setenv("KCC_VALIDATE_IR", "1", true);
}

static void run_target(void *data)
{
    Trial *trial = data;
    const Text original = trial->input;
    trial->input = (Text){context_copy_text(trial->compilation.context, original.bytes, original.length),
                          original.length, 0};
    target(trial);
}

static void render(void *data)
{
    const Trial *trial = data;
    Context *context = trial->compilation.context;
    Text text = {0};
    render_diagnostics_text(context, false, &text);
    render_diagnostics_json(context, &(Text){0});
    if (diagnostics_hold(context, DIAGNOSTIC_INTERNAL)) {
        fputs(text_string(&text), stderr);
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Context *context = context_create();
    Trial trial = {.input = {(char *)bytes, size, 0}};
    compilation_start(&trial.compilation, context);
    context_run(context, run_target, &trial);
    context_guard(context, render, &trial);
    context_destroy(context);
    return 0;
}
