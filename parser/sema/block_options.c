/* --block: which of the options is meant for which kernel.
 *
 * Each --kernel starts a group of options, and those before the first make a group too. Within a group the
 * last --block counts. If only one group has a --block, or all give one size, it is for every kernel.
 * Otherwise each is for the --kernel of its group, and the one before the first --kernel is the default.
 */
#include <string.h>

#include "parser/sema/kernels.h"

static const BlockOption *block_of_group(const ParseOptions *options, size_t kernels_before)
{
    for (size_t index = options->blocks.count; index-- > 0;)
        if (options->blocks.items[index].kernels_before == kernels_before)
            return &options->blocks.items[index];
    return NULL;
}

static bool are_same_size(const BlockOption *left, const BlockOption *right)
{
    return memcmp(left->size, right->size, sizeof left->size) == 0;
}

static bool is_per_kernel(const ParseOptions *options)
{
    bool sizes_differ = false;
    for (size_t index = 1; index < options->blocks.count; index++)
        sizes_differ |= !are_same_size(&options->blocks.items[0], &options->blocks.items[index]);
    return sizes_differ &&
           options->blocks.items[0].kernels_before != LIST_LAST(&options->blocks).kernels_before;
}

const BlockOption *own_block_option(const ParseOptions *options, size_t request)
{
    return is_per_kernel(options) ? block_of_group(options, request + 1) : NULL;
}

static const BlockOption *default_block_option(const ParseOptions *options)
{
    if (is_per_kernel(options))
        return block_of_group(options, 0);
    return options->blocks.count ? &LIST_LAST(&options->blocks) : NULL;
}

const BlockOption *later_block_option(Sema *sema, const BlockOption *left, const BlockOption *right,
                                      const char *advice)
{
    if (!left || !right)
        return left ? left : right;
    const BlockOption *earlier = left < right ? left : right, *later = left < right ? right : left;
    if (!are_same_size(earlier, later))
        report(sema, DIAGNOSTIC_IGNORED, NO_SPAN, "--block=%s is overridden by --block=%s; %s", earlier->text,
               later->text, advice);
    return later;
}

void check_block_options(Sema *sema)
{
    const ParseOptions *options = sema->options;
    if (options->kernels.count < 2)
        return;
    for (size_t index = 0; index < options->blocks.count; index++) {
        const BlockOption *block = &options->blocks.items[index];
        later_block_option(sema, block, block_of_group(options, block->kernels_before),
                           "to give each kernel its own, put each --block after its --kernel");
    }
    /* The user may have written each --block before its kernel. */
    const BlockOption *leading = is_per_kernel(options) ? block_of_group(options, 0) : NULL;
    if (leading && !block_of_group(options, options->kernels.count))
        report(
            sema, DIAGNOSTIC_SUSPICIOUS, NO_SPAN,
            "--kernel=%s takes the default, --block=%s, since --block=%s belongs to the --kernel before it; "
            "put each --block after its --kernel",
            LIST_LAST(&options->kernels), leading->text, LIST_LAST(&options->blocks).text);
}

void apply_block_option(Sema *sema, Function *kernel, const BlockOption *own)
{
    const BlockOption *option = own ? own : default_block_option(sema->options);
    if (!option && sema->options->blocks.count && !kernel->block[0])
        report(sema, DIAGNOSTIC_SUSPICIOUS, NO_SPAN,
               "'%s' gets no block size, since each --block belongs to the --kernel before it; "
               "give it one, or put a default before the first --kernel",
               kernel->name);
    if (!option)
        return;
    const uint32_t *given = option->size;
    /* A whole program's runtime refuses such a launch itself, as CUDA does. */
    if (sema->module->settings->is_unit && kernel->maximum_threads &&
        (uint64_t)given[0] * given[1] * given[2] > kernel->maximum_threads)
        return;
    if (kernel->block[0] && memcmp(kernel->block, given, sizeof kernel->block) != 0)
        report(sema, DIAGNOSTIC_BLOCK_SIZE, kernel->span,
               "'%s' declares a block of %u,%u,%u, but --block gives %u,%u,%u", kernel->name,
               kernel->block[0], kernel->block[1], kernel->block[2], given[0], given[1], given[2]);
    memcpy(kernel->block, given, sizeof kernel->block);
    if (kernel->maximum_threads && kernel_thread_count(kernel) > kernel->maximum_threads)
        report(sema, DIAGNOSTIC_BLOCK_SIZE, kernel->span,
               "the launch bounds of '%s' allow %u threads, but --block gives %u", kernel->name,
               kernel->maximum_threads, kernel_thread_count(kernel));
}
