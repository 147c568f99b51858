/* NVRTC comes with the CUDA toolkit and not with the driver, so it is looked for where toolkits are put. */
#include "runtime/nvrtc.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/error.h"
#include "runtime/process.h"

enum { OLDEST_MAJOR = 11, MOST_ARCHITECTURES = 256, MOST_OPTIONS = 32 };

/* clang-format off */
#define NVRTC_FUNCTIONS(F) \
    F(int, Version, (int *major, int *minor)) \
    F(const char *, GetErrorString, (int error)) \
    F(int, GetNumSupportedArchs, (int *count)) \
    F(int, GetSupportedArchs, (int *architectures)) \
    F(int, CreateProgram, (void **program, const char *source, const char *name, int header_count, \
                           const char *const *headers, const char *const *header_names)) \
    F(int, CompileProgram, (void *program, int option_count, const char *const *options)) \
    F(int, GetProgramLogSize, (void *program, size_t *size)) \
    F(int, GetProgramLog, (void *program, char *log)) \
    F(int, GetCUBINSize, (void *program, size_t *size)) \
    F(int, GetCUBIN, (void *program, char *binary)) \
    F(int, GetPTXSize, (void *program, size_t *size)) \
    F(int, GetPTX, (void *program, char *text)) \
    F(int, DestroyProgram, (void **program))
/* clang-format on */

typedef struct {
    NVRTC_FUNCTIONS(IMPORTED_FUNCTION)
} NvrtcApi;

/* Set once, by nvrtc_start(). */
static NvrtcApi nvrtc;

/* `folder` ends with a slash, or is empty for the loader's own search. */
static bool import_from(const char *folder, int major)
{
#define IMPORT(result, name, parameters) {"nvrtc" #name, offsetof(NvrtcApi, name)},
    static const Import imports[] = {NVRTC_FUNCTIONS(IMPORT){NULL, 0}};
#undef IMPORT
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%slibnvrtc.so.%d%s", folder, major, major == OLDEST_MAJOR ? ".2" : "");
    if (process_import(path, imports, &nvrtc) != KCC_OK)
        return false;
    /* NVRTC opens its builtins library by name alone. Outside the library path, that works only if it is
     * already loaded. */
    int minor;
    nvrtc.Version(&major, &minor);
    snprintf(path, sizeof path, "%slibnvrtc-builtins.so.%d.%d", folder, major, minor);
    process_import(path, &(Import){NULL, 0}, NULL);
    return true;
}

static bool import_from_toolkit(const char *toolkit, int major)
{
    static const char *const folders[] = {"lib64", "lib"}; /* NVIDIA's layout, and that of conda and pip */
    for (size_t index = 0; toolkit && *toolkit && index < sizeof folders / sizeof folders[0]; index++) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/%s/", toolkit, folders[index]);
        if (import_from(folder, major))
            return true;
    }
    return false;
}

static bool import_major(int major)
{
    return import_from("", major) || import_from_toolkit(secure_getenv("CUDA_HOME"), major) ||
           import_from_toolkit(secure_getenv("CUDA_PATH"), major) ||
           import_from_toolkit("/usr/local/cuda", major);
}

kcc_status nvrtc_start(int driver_version, int *version)
{
    for (int major = driver_version / 1000, minor; major >= OLDEST_MAJOR; major--) {
        if (import_major(major)) {
            nvrtc.Version(&major, &minor);
            *version = 1000 * major + 10 * minor;
            return KCC_OK;
        }
    }
    return runtime_fail(KCC_ERROR_NO_DEVICE,
                        "there is a driver but no NVRTC (libnvrtc.so.%d or older): install the CUDA toolkit, "
                        "or set CUDA_HOME",
                        driver_version / 1000);
}

int nvrtc_architecture_for(int device_architecture)
{
    int count = 0, known[MOST_ARCHITECTURES], best = 0;
    if (nvrtc.GetNumSupportedArchs(&count) != 0 || count > MOST_ARCHITECTURES ||
        nvrtc.GetSupportedArchs(known) != 0)
        return 0;
    for (int index = 0; index < count; index++)
        if (known[index] > best && known[index] <= device_architecture)
            best = known[index];
    return best;
}

static kcc_status check(int error)
{
    return error == 0 ? KCC_OK
                      : runtime_fail(KCC_ERROR_BUILD, "NVRTC failed (%s)", nvrtc.GetErrorString(error));
}

static kcc_status fetch(void *program, int (*get_size)(void *, size_t *), int (*get)(void *, char *),
                        void **bytes, size_t *size)
{
    if (get_size(program, size) == 0 && (*bytes = malloc(*size))) {
        if (get(program, *bytes) == 0)
            return KCC_OK;
        free(*bytes);
    }
    *bytes = NULL;
    return runtime_out_of_memory();
}

static kcc_status compile(void *program, char *options)
{
    const char *words[MOST_OPTIONS];
    int count = 0;
    for (char *rest = options; count < MOST_OPTIONS && (words[count] = strtok_r(rest, " ", &rest));)
        count++;
    if (check(nvrtc.CompileProgram(program, count, words)) == KCC_OK)
        return KCC_OK;
    void *log;
    size_t size;
    TRY(fetch(program, nvrtc.GetProgramLogSize, nvrtc.GetProgramLog, &log, &size));
    runtime_fail_further(KCC_ERROR_BUILD, "\n%s", (const char *)log);
    free(log);
    return KCC_ERROR_BUILD;
}

kcc_status nvrtc_compile(const char *source, const char *options, int device_architecture, void **binary,
                         size_t *size)
{
    int architecture = nvrtc_architecture_for(device_architecture);
    bool is_exact = architecture == device_architecture;
    char all_options[1024];
    /* NVRTC 11 reads C++03 unless told otherwise. */
    snprintf(all_options, sizeof all_options, "--std=c++17 --gpu-architecture=%s_%d %s",
             is_exact ? "sm" : "compute", architecture, options);

    void *program;
    TRY(check(nvrtc.CreateProgram(&program, source, "kernels.cu", 0, NULL, NULL)));
    kcc_status status = compile(program, all_options);
    if (status == KCC_OK)
        status = is_exact ? fetch(program, nvrtc.GetCUBINSize, nvrtc.GetCUBIN, binary, size)
                          : fetch(program, nvrtc.GetPTXSize, nvrtc.GetPTX, binary, size);
    nvrtc.DestroyProgram(&program);
    return status;
}
