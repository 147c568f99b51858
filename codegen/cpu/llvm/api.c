/* Finding libLLVM and its functions.
 *
 * The library is opened locally, since an OpenCL driver in the same process may bring another version, and it
 * is never unloaded, since LLVM does not survive that.
 */
#include "codegen/cpu/llvm/api.h"

#include "config.h"
#include "support/diagnostics.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_LLVM = 16, NEWEST_LLVM = 22, FIRST_LLVM_WITH_DEBUG_RECORDS = 19 };

#if defined(__x86_64__)
#define ARCHITECTURE "X86"
#elif defined(__aarch64__)
#define ARCHITECTURE "AArch64"
#elif defined(__powerpc64__)
#define ARCHITECTURE "PowerPC"
#elif defined(__riscv)
#define ARCHITECTURE "RISCV"
#else
#define ARCHITECTURE "Native"
#endif

static void close_library(void *library)
{
    dlclose(library);
}

static void *open_library(Context *context, const char *name)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (library)
        context_defer(context, close_library, library);
    return library;
}

static void *open_version(Context *context, const char *directory, int major)
{
    const char *names[] = {context_format(context, "%slibLLVM.so.%d.1", directory, major),
                           context_format(context, "%slibLLVM-%d.so.1", directory, major),
                           context_format(context, "%slibLLVM-%d.so", directory, major)};
    void *library = NULL;
    for (size_t index = 0; !library && index < COUNT_OF(names); index++)
        library = open_library(context, names[index]);
    return library;
}

static void *find_library(Context *context)
{
    const char *chosen = getenv("KCC_LLVM_LIBRARY");
    if (chosen && *chosen) {
        void *library = open_library(context, chosen);
        if (!library)
            diagnose(context, DIAGNOSTIC_UNSUPPORTED, NO_SPAN, "cannot load KCC_LLVM_LIBRARY: %s", dlerror());
        return library;
    }
    void *library = open_version(context, LLVM_LIBRARY_DIRECTORY "/", LLVM_MAJOR);
    const char *reason = library ? NULL : context_format(context, "%s", dlerror());
    for (int major = NEWEST_LLVM; !library && major >= OLDEST_LLVM; major--)
        library = open_version(context, "", major);
    if (library)
        return library;
    Diagnostic *error =
        diagnose(context, DIAGNOSTIC_UNSUPPORTED, NO_SPAN,
                 "the CPU target needs libLLVM %d to %d, and none could be loaded", OLDEST_LLVM, NEWEST_LLVM);
    diagnostic_note(context, error, NO_SPAN, "%s", reason);
    diagnostic_note(context, error, NO_SPAN,
                    "install the package libllvm%d, or name the library in KCC_LLVM_LIBRARY", LLVM_MAJOR);
    return NULL;
}

static bool resolve(Context *context, void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    if (!address)
        diagnose(context, DIAGNOSTIC_UNSUPPORTED, NO_SPAN,
                 "the LLVM library lacks %s; the CPU target needs LLVM %d to %d", name, OLDEST_LLVM,
                 NEWEST_LLVM);
    memcpy(function, (const void *)&address, sizeof address);
    return address;
}

static bool register_target(Context *context, void *library)
{
    static const char *const steps[] = {"TargetInfo", "Target", "TargetMC", "AsmPrinter"};
    void (*initializers[COUNT_OF(steps)])(void);
    for (size_t index = 0; index < COUNT_OF(steps); index++)
        if (!resolve(context, library,
                     context_format(context, "LLVMInitialize" ARCHITECTURE "%s", steps[index]),
                     (void *)&initializers[index]))
            return false;

    /* LLVM's registry of targets is the process's, and has no lock of its own. */
    static pthread_mutex_t registry = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&registry);
    for (size_t index = 0; index < COUNT_OF(steps); index++)
        initializers[index]();
    pthread_mutex_unlock(&registry);
    return true;
}

const Llvm *llvm_open(Context *context)
{
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
#define LLVM_FUNCTION(name) {"LLVM" #name, offsetof(Llvm, name)},
#include "codegen/cpu/llvm/api.def"
#undef LLVM_FUNCTION
    };
    void *library = find_library(context);
    if (!library)
        return NULL;
    Llvm *llvm = NEW(context, Llvm);
    for (size_t index = 0; index < COUNT_OF(functions); index++)
        if (!resolve(context, library, functions[index].name, (char *)llvm + functions[index].offset))
            return NULL;
    llvm->GetVersion(&llvm->major, NULL, NULL);
    const char *declare = llvm->major < FIRST_LLVM_WITH_DEBUG_RECORDS
                              ? "LLVMDIBuilderInsertDeclareBefore"
                              : "LLVMDIBuilderInsertDeclareRecordBefore";
    if (!resolve(context, library, declare, (void *)&llvm->DIBuilderInsertDeclare))
        return NULL;
    llvm->vector_maths = open_library(context, VECTOR_MATHS_LIBRARY);
    return register_target(context, library) ? llvm : NULL;
}

bool llvm_has_vector_function(const Llvm *llvm, const char *symbol)
{
    return llvm->vector_maths && dlsym(llvm->vector_maths, symbol);
}
