/* What the back ends make of a module: text, an image in memory, or an object with its header.
 *
 * An image or an object serves several targets. The source is compiled once for each, since its
 * preprocessor can tell them apart.
 */
#include "driver/compilation.h"

#include "codegen/cpu/cpu.h"
#include "codegen/host/header.h"
#include "codegen/source/source.h"
#include "config.h"
#include "driver/archive.h"
#include "passes/metadata/dump.h"
#include "passes/metadata/pack.h"
#include "runtime/format/checksum.h"
#include "support/json.h"

#include <string.h>

bool compile_text(Module *module, Text *output)
{
    const Text metadata = metadata_pack(module);
    if (module->settings->target == TARGET_LLVM)
        cpu_emit_text(module, &metadata, output);
    else if (compile_for_printer(module))
        source_emit(module, &metadata, output);
    return !diagnostics_error_count(module->context);
}

void image_parts(const kcc_image *image, Text parts[IMAGE_PARTS])
{
    parts[0] = (Text){.bytes = (char *)image->cpu_metadata, .length = image->cpu_metadata_size};
    parts[1] = (Text){.bytes = (char *)image->cuda_source,
                      .length = image->cuda_source ? strlen(image->cuda_source) : 0};
    parts[2] = (Text){.bytes = (char *)image->opencl_source,
                      .length = image->opencl_source ? strlen(image->opencl_source) : 0};
}

/* Sets the fingerprint and the version, once the image's parts are in place. */
static void seal_image(kcc_image *image)
{
    Text parts[IMAGE_PARTS];
    image_parts(image, parts);
    uint64_t hash = CHECKSUM_FNV_START;
    for (size_t index = 0; index < IMAGE_PARTS; index++)
        hash = checksum_fnv(hash, parts[index].bytes, parts[index].length);
    image->fingerprint = checksum_fnv(hash, image->source_archive, image->source_archive_size);
    image->version = image->source_archive ? KCC_IMAGE_VERSION_WITH_SOURCES : KCC_IMAGE_FIRST_VERSION;
}

static void add_cpu_metadata(Module *module, kcc_image *image)
{
    const Text metadata = metadata_pack(module);
    image->cpu_metadata = (const unsigned char *)metadata.bytes;
    image->cpu_metadata_size = metadata.length;
}

static void add_sources(const Compilation *compilation, kcc_image *image)
{
    const Text archive = archive_pack(compilation);
    image->source_archive = (const unsigned char *)archive.bytes;
    image->source_archive_size = archive.length;
}

static bool add_code(Module *module, kcc_image *image)
{
    if (module->settings->target == TARGET_LLVM) {
        add_cpu_metadata(module, image);
        image->cpu_kernels[KCC_CPU_BASELINE] = cpu_compile(module);
    } else {
        Text source = {0};
        compile_text(module, &source);
        *(module->settings->target == TARGET_CUDA ? &image->cuda_source : &image->opencl_source) =
            source.bytes;
    }
    return !diagnostics_error_count(module->context);
}

bool compile_into_image(Module *module, kcc_image *image)
{
    const bool is_done = add_code(module, image);
    seal_image(image);
    return is_done;
}

static bool wants(const Compilation *compilation, Target target)
{
    return !compilation->has_target || compilation->settings.target == target;
}

static bool refuse_metal(const Compilation *compilation)
{
    if (compilation->settings.target != TARGET_METAL)
        return false;
    diagnose(compilation->context, DIAGNOSTIC_USAGE, NO_SPAN,
             "the runtime has no Metal device: emit Metal as source");
    return true;
}

bool compile_image(Compilation *compilation, kcc_image *image)
{
#ifdef HAVE_LLVM
    const Target first = TARGET_LLVM;
#else
    const Target first = compilation->has_target ? TARGET_LLVM : TARGET_CUDA;
#endif
    if (refuse_metal(compilation))
        return false;
    for (Target target = first; target <= TARGET_OPENCL; target++) {
        if (!wants(compilation, target))
            continue;
        Module *module = compile_lowered_module(compilation, target);
        if (!module || !add_code(module, image))
            return false;
    }
    add_sources(compilation, image);
    seal_image(image);
    return true;
}

void image_to_interpret(const Compilation *compilation, Module *module, kcc_image *image)
{
    add_cpu_metadata(module, image);
    add_sources(compilation, image);
    seal_image(image);
}

bool compile_image_to_sanitize(Compilation *compilation, kcc_image *image)
{
    Module *module = compile_module_to_sanitize(compilation, TARGET_LLVM);
    if (module)
        image_to_interpret(compilation, module, image);
    return module;
}

static bool compile_gpu_source(Compilation *compilation, Target target, kcc_image *image)
{
    if (!wants(compilation, target))
        return true;
    Module *module = compile_lowered_module(compilation, target);
    if (module && add_code(module, image))
        return true;
    diagnostic_note(compilation->context, LIST_LAST(&context_diagnostics(compilation->context)->list),
                    NO_SPAN,
                    "this is in the object's %s code; -target=llvm builds an object for the CPU alone",
                    target_name(target));
    return false;
}

bool compile_object(Compilation *compilation, const char *prefix, Text *object, Text *header)
{
    Context *context = compilation->context;
    const char *symbol = host_image_symbol(context, prefix);
    kcc_image image = {0};
    Module *module = refuse_metal(compilation) ? NULL : compile_lowered_module(compilation, TARGET_LLVM);
    if (!module || !compile_gpu_source(compilation, TARGET_CUDA, &image) ||
        !compile_gpu_source(compilation, TARGET_OPENCL, &image))
        return false;
    add_cpu_metadata(module, &image);
    if (compilation->settings.line_information)
        add_sources(compilation, &image);
    seal_image(&image);
    if (header)
        host_emit_header(module, prefix, symbol, header);
    if (!diagnostics_error_count(context))
        cpu_emit_object(module, symbol, &image, object);
    return !diagnostics_error_count(context);
}

bool compile_metadata_json(Context *context, const Text *bytes, const char *target, const char *label,
                           Text *output)
{
    const char *problem = NULL;
    const json_t *metadata = metadata_json(context, bytes->bytes, bytes->length, target, &problem);
    if (metadata)
        json_append_text(context, metadata, output);
    else
        diagnose(context, DIAGNOSTIC_FILE_ACCESS, NO_SPAN, "cannot use '%s': %s", label, problem);
    return metadata != NULL;
}
