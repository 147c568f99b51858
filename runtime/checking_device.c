/* The devices `sanitize` and `profile`, which interpret kernels. The compiler library does the work, through
 * the contract in runtime/format/checker.h. It is opened when the first such device is, so that other
 * programs never load a compiler.
 *
 * Buffers are host memory, as on the CPU. One lock orders all calls into the library.
 */
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/device.h"
#include "runtime/format/checker.h"
#include "runtime/process.h"

/* Null unless the program was linked with the compiler library, whose copy then serves. */
#pragma weak kcc_internal_checker

/* A freed buffer or a closed device. They are listed so that no leak checker takes them for the program's
 * fault. */
typedef struct Retired {
    struct Retired *next;
    const void *handle;
} Retired;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const Checker *checker;
static struct CheckSession *session;
static Retired *retired;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

static void watch_forks(void)
{
    pthread_atfork(take_lock, drop_lock, drop_lock);
}

/* Makes the diagnostics of a failed call the thread's message. */
static kcc_status pass_on(kcc_status status)
{
    if (status == KCC_OK)
        return status;
    return status == KCC_ERROR_MEMORY ? runtime_out_of_memory()
                                      : runtime_fail_at_length(status, checker->diagnostics());
}

static void retire(const void *handle)
{
    Retired *entry = malloc(sizeof *entry);
    if (entry) {
        *entry = (Retired){retired, handle};
        retired = entry;
    }
}

/* ---- The device ---- */

/* The two libraries are installed side by side, in a folder that the loader may know only as the program's
 * run path. */
static kcc_status import_checker(const Checker *(**entry)(void))
{
    static const Import imports[] = {{CHECKER_SYMBOL, 0}, {NULL, 0}};
    Dl_info self;
    char beside[PATH_MAX];
    if (!dladdr(&lock, &self))
        return runtime_fail(
            KCC_ERROR_NO_DEVICE,
            "a static program cannot load kcc's compiler library: link it with -Wl,-u," CHECKER_SYMBOL
            " and the package kcc-compiler");
    const char *slash = strrchr(self.dli_fname, '/');
    if (slash) {
        snprintf(beside, sizeof beside, "%.*s/" CHECKER_LIBRARY, (int)(slash - self.dli_fname),
                 self.dli_fname);
        if (process_import(beside, imports, entry) == KCC_OK)
            return KCC_OK;
    }
    const kcc_status status = process_import(CHECKER_LIBRARY, imports, entry);
    return status == KCC_OK
               ? status
               : runtime_fail_within(status,
                                     "it needs kcc's compiler library, " CHECKER_LIBRARY
                                     ", which must be installed beside the runtime or on LD_LIBRARY_PATH");
}

static kcc_status start_session(void)
{
    const Checker *(*entry)(void) = kcc_internal_checker;
    if (!entry)
        TRY(import_checker(&entry));
    checker = entry();
    if (checker->version != CHECKER_VERSION)
        return runtime_fail(KCC_ERROR_NO_DEVICE,
                            "kcc's compiler library is of another release than its runtime");
    return pass_on(checker->start(&session));
}

static kcc_status probe_device(kcc_device *device, unsigned index)
{
    (void)index;
    snprintf(device->description, sizeof device->description, "kcc's interpreter");
    device->info.compute_units = 1;
    device_set_host_limits(device);
    return KCC_OK;
}

static kcc_status open_device(kcc_device *device)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)device;
    pthread_once(&once, watch_forks);
    take_lock();
    const kcc_status status = session ? KCC_OK : start_session();
    drop_lock();
    return status;
}

static kcc_status wait_for_nothing(kcc_device *device)
{
    (void)device;
    return KCC_OK;
}

static void close_device(kcc_device *device)
{
    take_lock();
    retire(device);
    drop_lock();
}

/* ---- Buffers ---- */

static kcc_status add_buffer(kcc_buffer *buffer)
{
    if (buffer->is_borrowed && buffer->device->stands_in_for_gpu)
        return runtime_fail(KCC_ERROR_ARGUMENT,
                            "KCC_DEVICE=%s stands in for the GPU that the program asked for, and cannot "
                            "borrow that GPU's memory",
                            buffer->device->name);
    take_lock();
    buffer->handle = checker->add_buffer(session, &buffer->memory, buffer->size,
                                         buffer->device->backend == &sanitize_backend, buffer->watch);
    drop_lock();
    return buffer->handle ? KCC_OK : runtime_out_of_memory();
}

/* Needs the lock. */
static kcc_status use_buffer(const kcc_buffer *buffer, BufferUse use, size_t offset, size_t size)
{
    return pass_on(checker->use_buffer(session, buffer->handle, use, offset, size));
}

static bool retire_buffer(kcc_buffer *buffer)
{
    take_lock();
    const bool was_live = !buffer->is_retired;
    if (buffer->handle)
        use_buffer(buffer, BUFFER_USE_FREE, 0, 0);
    if (was_live)
        retire(buffer);
    buffer->is_retired = true;
    drop_lock();
    return was_live;
}

static kcc_status write_buffer(const kcc_buffer *buffer, size_t offset, const void *source, size_t size)
{
    take_lock();
    kcc_status status = use_buffer(buffer, BUFFER_USE_WRITE, offset, size);
    if (status == KCC_OK)
        status = cpu_backend.write(buffer, offset, source, size);
    drop_lock();
    return status;
}

static kcc_status read_buffer(const kcc_buffer *buffer, size_t offset, void *destination, size_t size)
{
    take_lock();
    kcc_status status = use_buffer(buffer, BUFFER_USE_READ, offset, size);
    if (status == KCC_OK)
        status = cpu_backend.read(buffer, offset, destination, size);
    drop_lock();
    return status;
}

static kcc_status fill_buffer(const kcc_buffer *buffer, const void *pattern, size_t pattern_size)
{
    take_lock();
    kcc_status status = use_buffer(buffer, BUFFER_USE_WRITE, 0, buffer->size);
    if (status == KCC_OK)
        status = cpu_backend.fill(buffer, pattern, pattern_size);
    drop_lock();
    return status;
}

/* ---- Kernels ---- */

static kcc_status compile_sources(const kcc_image *image, ByteRange *metadata, void **handle)
{
    if (!image_has_sources(image))
        return runtime_fail(
            KCC_ERROR_IMAGE,
            "the object does not carry its sources, which this device needs: rebuild it with 'kcc -c -g'");
    struct CheckedImage *checked = NULL;
    take_lock();
    const kcc_status status = checker->load(session, image, &checked, metadata);
    drop_lock();
    *handle = checked;
    return pass_on(status);
}

static kcc_status build_nothing(kcc_device *device, LoadedImage *loaded)
{
    (void)device;
    (void)loaded;
    return KCC_OK;
}

static void discard_image(kcc_device *device, LoadedImage *loaded)
{
    (void)device;
    take_lock();
    checker->unload(session, loaded->handle);
    drop_lock();
}

/* The plan holds the address of a buffer's `memory`, or that of the `data` of an argument that is a pointer.
 */
static CheckedArgument checked_argument(const LaunchPlan *plan, uint32_t index)
{
    const char *value = plan->values[index];
    if (plan->kernel->record->parameters[index].kind != PARAMETER_BUFFER)
        return (CheckedArgument){.value = value};
    if ((uintptr_t)value - (uintptr_t)plan->request->arguments <
        plan->request->argument_count * sizeof(kcc_argument))
        return (CheckedArgument){.value = *(const void *const *)value};
    return (CheckedArgument){.buffer = ((const kcc_buffer *)(value - offsetof(kcc_buffer, memory)))->handle};
}

static kcc_status launch_kernel(kcc_device *device, const LaunchPlan *plan)
{
    const KernelRecord *kernel = plan->kernel->record;
    CheckedArgument *arguments = calloc(kernel->parameter_count + 1, sizeof *arguments);
    if (!arguments)
        return runtime_out_of_memory();
    for (uint32_t index = 0; index < kernel->parameter_count; index++)
        arguments[index] = checked_argument(plan, index);
    const CheckedLaunch launch = {.image = plan->loaded->handle,
                                  .kernel = (size_t)(kernel - plan->loaded->metadata->kernels),
                                  .grid = plan->grid,
                                  .block = plan->block,
                                  .shared_counts = plan->counts,
                                  .arguments = arguments,
                                  .request = plan->request,
                                  .profile = device->backend == &profile_backend};
    take_lock();
    const uint64_t start = clock_nanoseconds();
    const kcc_status status = pass_on(checker->launch(session, &launch));
    if (plan->milliseconds)
        *plan->milliseconds = (double)(clock_nanoseconds() - start) / 1e6;
    drop_lock();
    free(arguments);
    return status;
}

/* ---- Whole programs ---- */

void kcc_begin_program(void)
{
    take_lock();
    checker->begin_program(session);
    drop_lock();
}

void kcc_log_finding(const kcc_host_finding *finding)
{
    take_lock();
    checker->report(session, finding);
    drop_lock();
}

bool kcc_end_program(void)
{
    take_lock();
    const bool has_errors = checker->end_program(session);
    drop_lock();
    return has_errors;
}

#define CHECKING_BACKEND(device_name)    \
    {.name = (device_name),              \
     .target = "llvm",                   \
     .device_bytes = sizeof(kcc_device), \
     .interprets = true,                 \
     .is_in_process = true,              \
     .probe = probe_device,              \
     .open = open_device,                \
     .close = close_device,              \
     .wait = wait_for_nothing,           \
     .allocate = add_buffer,             \
     .borrow = add_buffer,               \
     .retire = retire_buffer,            \
     .write = write_buffer,              \
     .read = read_buffer,                \
     .fill = fill_buffer,                \
     .payload = compile_sources,         \
     .build = build_nothing,             \
     .discard = discard_image,           \
     .launch = launch_kernel}

const DeviceBackend sanitize_backend = CHECKING_BACKEND("sanitize"),
                    profile_backend = CHECKING_BACKEND("profile");
