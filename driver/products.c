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
#include "passes/metadata/dump.h"
#include "passes/metadata/pack.h"
#include "support/json.h"

#include <string.h>

bool compile_text(Module *module, Text *output)
{
    const Text metadata = metadata_pack(module);
    if (module->settings->target == TARGET_LLVM)
        cpu_emit_text(module, &metadata, output);
    else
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

bool compile_into_image(Module *module, kcc_image *image)
{
    if (module->settings->target == TARGET_LLVM) {
        const Text metadata = metadata_pack(module);
        image->cpu_metadata = (const unsigned char *)metadata.bytes;
        image->cpu_metadata_size = metadata.length;
        image->cpu_kernels[KCC_CPU_BASELINE] = cpu_compile(module);
    } else {
        Text source = {0};
        compile_text(module, &source);
        *(module->settings->target == TARGET_CUDA ? &image->cuda_source : &image->opencl_source) =
            source.bytes;
    }
    image->version = KCC_IMAGE_VERSION;
    Text parts[IMAGE_PARTS];
    image_parts(image, parts);
    image->fingerprint = metadata_fingerprint(&parts[0], &parts[1], &parts[2]);
    return !diagnostics_error_count(module->context);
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
        if (!module || !compile_into_image(module, image))
            return false;
    }
    return true;
}

static bool compile_gpu_source(Compilation *compilation, Target target, Text *source)
{
    if (!wants(compilation, target))
        return true;
    Module *module = compile_lowered_module(compilation, target);
    if (module && compile_text(module, source))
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
    ObjectContents contents = {.symbol = host_image_symbol(context, prefix)};
    Module *module = refuse_metal(compilation) ? NULL : compile_lowered_module(compilation, TARGET_LLVM);
    if (!module || !compile_gpu_source(compilation, TARGET_CUDA, &contents.cuda_source) ||
        !compile_gpu_source(compilation, TARGET_OPENCL, &contents.opencl_source))
        return false;
    contents.metadata = metadata_pack(module);
    if (header)
        host_emit_header(module, prefix, contents.symbol, header);
    if (!diagnostics_error_count(context))
        cpu_emit_object(module, &contents, object);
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
