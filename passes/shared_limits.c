/* Shared limits: does each kernel's static shared memory fit the target, the architecture and the user's cap?
 *
 * Needs:  footprints.
 * Gives:  an error for the tightest limit that is exceeded, with a note for each array.
 * Misses: dynamic arrays, whose sizes the runtime checks at each launch.
 */
#include "ir/query.h"
#include "passes/occupancy/architectures.h"
#include "passes/passes.h"
#include "support/diagnostics.h"
#include "support/limits.h"

#include <inttypes.h>

enum {
    CUDA_STATIC_BYTES = 48 << 10,
    METAL_BYTES = 32 << 10,
    OPENCL_PROMISED_BYTES = 32 << 10,
    MOST_ARRAYS_LISTED = 16
};

typedef struct {
    uint64_t bytes;
    const char *owner;
    const char *advice; /* A note to add to the error, or NULL. */
} SharedLimit;

static void tighten(SharedLimit *limit, SharedLimit other)
{
    if (other.bytes < limit->bytes)
        *limit = other;
}

static SharedLimit tightest_limit(const Settings *settings, const Architecture *architecture)
{
    SharedLimit limit = {LIMIT_TYPE_BYTES, "kcc", NULL};
    if (settings->target == TARGET_CUDA)
        limit = (SharedLimit){
            CUDA_STATIC_BYTES, "CUDA",
            "only a dynamic array, such as 'shared float a[];', can take a CUDA kernel above this"};
    else if (settings->target == TARGET_METAL)
        limit = (SharedLimit){METAL_BYTES, "Metal", NULL};
    if (architecture)
        tighten(&limit, (SharedLimit){architecture_static_limit(architecture), architecture->name, NULL});
    if (settings->has_max_shared)
        tighten(&limit, (SharedLimit){settings->max_shared, "--max-shared", NULL});
    return limit;
}

static void list_arrays(Context *context, Diagnostic *diagnostic, const Footprint *footprint)
{
    uint64_t padding = footprint->static_bytes;
    size_t count = 0;
    for (; count < footprint->slots.count && !variable_is_dynamic(footprint->slots.items[count].variable);
         count++) {
        const Variable *variable = footprint->slots.items[count].variable;
        padding -= variable->type->size;
        if (count < MOST_ARRAYS_LISTED)
            diagnostic_note(context, diagnostic, variable->span, "'%s' (%s) takes %" PRIu64 " bytes",
                            variable_public_name(context, variable), type_spelling(context, variable->type),
                            variable->type->size);
    }
    if (count > MOST_ARRAYS_LISTED)
        diagnostic_note(context, diagnostic, NO_SPAN, "and %zu more", count - MOST_ARRAYS_LISTED);
    if (padding)
        diagnostic_note(context, diagnostic, NO_SPAN, "alignment adds %" PRIu64 " bytes of padding", padding);
}

static void check_kernel(const Module *module, const Function *kernel, const Architecture *architecture)
{
    Context *context = module->context;
    const SharedLimit limit = tightest_limit(module->settings, architecture);
    const uint64_t bytes = kernel->footprint.static_bytes;
    if (bytes > limit.bytes) {
        Diagnostic *error =
            diagnose(context, DIAGNOSTIC_SHARED_LIMIT, kernel->span,
                     "kernel '%s' needs %" PRIu64 " bytes of static shared memory, but %s allows %" PRIu64,
                     kernel->name, bytes, limit.owner, limit.bytes);
        list_arrays(context, error, &kernel->footprint);
        if (limit.advice)
            diagnostic_note(context, error, NO_SPAN, "%s", limit.advice);
    } else if (module->settings->target == TARGET_OPENCL && !architecture && bytes > OPENCL_PROMISED_BYTES) {
        Diagnostic *warning = diagnose_warning(
            context, DIAGNOSTIC_SHARED_LIMIT, kernel->span,
            "kernel '%s' needs %" PRIu64 " bytes of static shared memory, but OpenCL devices promise only %d",
            kernel->name, bytes, OPENCL_PROMISED_BYTES);
        list_arrays(context, warning, &kernel->footprint);
        diagnostic_note(context, warning, NO_SPAN,
                        "name the device with --arch to check against its own limit");
    }
    if (architecture && architecture->threads_per_block &&
        kernel_thread_count(kernel) > architecture->threads_per_block)
        diagnose(context, DIAGNOSTIC_BLOCK_SIZE, kernel->span,
                 "kernel '%s' has blocks of %u threads, but %s allows %u", kernel->name,
                 kernel_thread_count(kernel), architecture->name, architecture->threads_per_block);
}

void check_shared_limits(Module *module)
{
    const char *name = module->settings->architecture;
    const FunctionList kernels = module_kernels(module);
    for (size_t i = 0; i < kernels.count; i++)
        check_kernel(module, kernels.items[i], name ? architecture_find(name) : NULL);
}
