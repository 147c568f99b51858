/* Compiles an image's sources as far as the interpreter needs. */
#include "driver/checking/session.h"

#include "checker/interpreter/guesses.h"
#include "driver/archive.h"
#include "driver/results.h"
#include "ir/fold.h"
#include "ir/query.h"
#include "passes/metadata/pack.h"

typedef struct {
    CheckSession *session;
    const kcc_image *image;
    kcc_program *program;
    CheckedImage *loaded;
    bool is_done;
} Loading;

static void compile_sources(Loading *loading)
{
    Context *context = loading->program->context;
    Compilation *compilation = NEW(context, Compilation);
    compilation_start(compilation, context);
    archive_unpack(compilation, loading->image->source_archive, loading->image->source_archive_size);

    /* The build has shown the warnings, and under -Werror a later release's new ones must not refuse the
     * image. */
    Diagnostics *diagnostics = context_diagnostics(context);
    const bool was_silent = diagnostics->silence_warnings;
    diagnostics->silence_warnings = true;
    /* The target chooses the macros. An image with no CPU code may not have compiled with the CPU's. */
    const Target target = loading->image->cpu_metadata  ? TARGET_LLVM
                          : loading->image->cuda_source ? TARGET_CUDA
                                                        : TARGET_OPENCL;
    Module *module = compile_module_to_sanitize(compilation, target);
    diagnostics->silence_warnings = was_silent;
    if (!module)
        return;
    /* It is launched as CPU code is, with no parameters added by a lowering. */
    Settings *settings = NEW(context, Settings);
    *settings = *module->settings;
    settings->target = TARGET_LLVM;
    module->settings = settings;
    if (settings->is_unit)
        mark_guesses(module);

    CheckedImage *loaded = NEW(context, CheckedImage);
    *loaded =
        (CheckedImage){loading->program, module, module_kernels(module), metadata_pack(module), {0}, {0}};
    loading->loaded = loaded;
}

/* A kernel may leave a pointer to a constant table for a later launch, so each table gets a lasting address.
 */
static void place_tables(void *data)
{
    const Loading *loading = data;
    CheckedImage *loaded = loading->loaded;
    Context *context = loading->program->context;
    for (size_t kernel = 0; kernel < loaded->kernels.count; kernel++) {
        const VariableList variables = reachable_variables(context, loaded->kernels.items[kernel]);
        for (size_t i = 0; i < variables.count; i++) {
            const Variable *table = variables.items[i];
            if (table->storage == STORAGE_SHARED || !table->type->size ||
                map_get(&loaded->table_buffers, table))
                continue;
            HostBuffer *buffer = host_buffer_allocate(&loading->session->buffers, table->type->size, false);
            if (!buffer)
                context_out_of_memory(context);
            LIST_PUSH(context, &loaded->tables, buffer);
            map_put(context, &loaded->table_buffers, table, buffer);
            if (table->initializer)
                fold_initializer(table->initializer, buffer->bytes);
        }
    }
}

static void load_image(void *data)
{
    Loading *loading = data;
    compile_sources(loading);
    Context *const contexts[] = {loading->program->context, loading->session->buffers.context};
    loading->is_done = loading->loaded && contexts_guard(contexts, COUNT_OF(contexts), place_tables, loading);
}

kcc_status session_load(CheckSession *session, const kcc_image *image, CheckedImage **loaded,
                        ByteRange *metadata)
{
    Loading loading = {session, image, program_create(), NULL, false};
    if (!loading.program)
        return KCC_ERROR_MEMORY;
    context_run(loading.program->context, load_image, &loading);
    if (!loading.loaded)
        return results_keep(program_finish(loading.program, FORMAT_TEXT), KCC_ERROR_BUILD);
    if (!loading.is_done) {
        session_unload(session, loading.loaded);
        return KCC_ERROR_MEMORY;
    }
    *loaded = loading.loaded;
    *metadata =
        (ByteRange){(const unsigned char *)loading.loaded->metadata.bytes, loading.loaded->metadata.length};
    return KCC_OK;
}

void session_unload(CheckSession *session, CheckedImage *loaded)
{
    /* The summary and the profiles at the end refer to its kernels. */
    if (session->is_whole_program)
        return;
    for (size_t i = 0; i < loaded->tables.count; i++)
        host_buffer_free(&session->buffers, loaded->tables.items[i]);
    kcc_program_free(loaded->program);
}
