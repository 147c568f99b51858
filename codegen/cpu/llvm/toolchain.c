/* Running LLVM. The code arrives inlined, unrolled and vectorised, so a few tidying passes do what a standard
 * pipeline would, in a fraction of its time. */
#include "codegen/cpu/llvm/toolchain.h"

#include "support/diagnostics.h"

#define PLAIN_PASSES "function(mem2reg,adce)"
#define TIDYING_PASSES \
    "function(mem2reg,early-cse,adce,simplifycfg,loop-mssa(loop-rotate,licm),early-cse,sink,simplifycfg)"

struct Toolchain {
    Code *code;
    unsigned optimization;
    LLVMTargetMachineRef target_machine;
    LLVMPassBuilderOptionsRef options;
    LLVMOrcLLJITRef jit;
    LLVMMemoryBufferRef object;
    char *message;     /* LLVM's latest message, which we must free. */
    char *first_error; /* The first error that LLVM's handler saw. */
};

static void release_toolchain(void *resource)
{
    Toolchain *toolchain = resource;
    const Llvm *llvm = toolchain->code->llvm;
    LLVMErrorRef error = toolchain->jit ? llvm->OrcDisposeLLJIT(toolchain->jit) : NULL;
    if (error)
        llvm->DisposeErrorMessage(llvm->GetErrorMessage(error));
    if (toolchain->object)
        llvm->DisposeMemoryBuffer(toolchain->object);
    if (toolchain->target_machine)
        llvm->DisposeTargetMachine(toolchain->target_machine);
    llvm->DisposePassBuilderOptions(toolchain->options);
    llvm->DisposeMessage(toolchain->message);
    llvm->DisposeMessage(toolchain->first_error);
}

/* Frees the latest message, and returns the place where an LLVM call can leave the next. */
static char **next_message(Toolchain *toolchain)
{
    toolchain->code->llvm->DisposeMessage(toolchain->message);
    toolchain->message = NULL;
    return &toolchain->message;
}

static void check(Toolchain *toolchain, bool has_failed, const char *step)
{
    const char *reason = toolchain->first_error ? toolchain->first_error : toolchain->message;
    if (has_failed || toolchain->first_error)
        diagnose_fatal(toolchain->code->context, DIAGNOSTIC_INTERNAL, NO_SPAN,
                       "LLVM %u failed to %s: %.2000s", toolchain->code->llvm->major, step,
                       reason ? reason : "no reason given");
}

static void check_error(Toolchain *toolchain, LLVMErrorRef error, const char *step)
{
    const Llvm *llvm = toolchain->code->llvm;
    if (error) {
        char *reason = llvm->GetErrorMessage(error);
        *next_message(toolchain) = llvm->CreateMessage(reason);
        llvm->DisposeErrorMessage(reason);
    }
    check(toolchain, error != NULL, step);
}

/* Without a handler, LLVM prints its errors and ends the process. */
static void record_error(LLVMDiagnosticInfoRef information, void *data)
{
    Toolchain *toolchain = data;
    const Llvm *llvm = toolchain->code->llvm;
    if (llvm->GetDiagInfoSeverity(information) == LLVMDSError && !toolchain->first_error)
        toolchain->first_error = llvm->GetDiagInfoDescription(information);
}

Toolchain *toolchain_create(Code *code, unsigned optimization)
{
    static const LLVMCodeGenOptLevel levels[] = {LLVMCodeGenLevelNone, LLVMCodeGenLevelLess,
                                                 LLVMCodeGenLevelDefault, LLVMCodeGenLevelDefault};
    const Llvm *llvm = code->llvm;
    Toolchain *toolchain = NEW(code->context, Toolchain);
    *toolchain =
        (Toolchain){.code = code, .optimization = optimization, .options = llvm->CreatePassBuilderOptions()};
    context_defer(code->context, release_toolchain, toolchain);
    llvm->ContextSetDiagnosticHandler(code->llvm_context, record_error, toolchain);

    const char *triple =
        context_format(code->context, "%s", *next_message(toolchain) = llvm->GetDefaultTargetTriple());
    LLVMTargetRef target;
    check(toolchain, llvm->GetTargetFromTriple(triple, &target, next_message(toolchain)),
          "find this machine");
    toolchain->target_machine = llvm->CreateTargetMachine(target, triple, "", "", levels[optimization],
                                                          LLVMRelocPIC, LLVMCodeModelSmall);
    LLVMTargetDataRef layout = llvm->CreateTargetDataLayout(toolchain->target_machine);
    llvm->SetModuleDataLayout(code->module, layout);
    llvm->DisposeTargetData(layout);
    llvm->SetTarget(code->module, triple);
    return toolchain;
}

void toolchain_optimize(Toolchain *toolchain)
{
    Code *code = toolchain->code;
    debug_close(code);
    check(toolchain, code->llvm->VerifyModule(code->module, LLVMReturnStatusAction, next_message(toolchain)),
          "verify the code");
    /* Debuggable code must keep its variables on the stack. */
    if (code->debug && !toolchain->optimization)
        return;
    const char *passes = toolchain->optimization ? TIDYING_PASSES : PLAIN_PASSES;
    check_error(toolchain,
                code->llvm->RunPasses(code->module, passes, toolchain->target_machine, toolchain->options),
                "optimise");
}

void toolchain_print(Toolchain *toolchain, Text *output)
{
    Code *code = toolchain->code;
    text_append(code->context, output,
                *next_message(toolchain) = code->llvm->PrintModuleToString(code->module));
}

static void make_object(Toolchain *toolchain)
{
    Code *code = toolchain->code;
    check(toolchain,
          code->llvm->TargetMachineEmitToMemoryBuffer(toolchain->target_machine, code->module, LLVMObjectFile,
                                                      next_message(toolchain), &toolchain->object),
          "generate machine code");
}

void toolchain_assemble(Toolchain *toolchain, Text *output)
{
    const Llvm *llvm = toolchain->code->llvm;
    make_object(toolchain);
    text_append_bytes(toolchain->code->context, output, llvm->GetBufferStart(toolchain->object),
                      llvm->GetBufferSize(toolchain->object));
}

/* `path` is NULL for the process itself. */
static void search_library(Toolchain *toolchain, const char *path)
{
    const Llvm *llvm = toolchain->code->llvm;
    char prefix = llvm->OrcLLJITGetGlobalPrefix(toolchain->jit);
    LLVMOrcDefinitionGeneratorRef generator;
    check_error(
        toolchain,
        path ? llvm->OrcCreateDynamicLibrarySearchGeneratorForPath(&generator, path, prefix, NULL, NULL)
             : llvm->OrcCreateDynamicLibrarySearchGeneratorForProcess(&generator, prefix, NULL, NULL),
        "open the maths library");
    llvm->OrcJITDylibAddGenerator(llvm->OrcLLJITGetMainJITDylib(toolchain->jit), generator);
}

/* The default linker of some versions looks for LLVM's functions among the process's global symbols, but we
 * load the library locally. With -g, the linker also tells gdb about the code. */
static LLVMOrcObjectLayerRef create_linker(void *data, LLVMOrcExecutionSessionRef session, const char *triple)
{
    (void)triple;
    const Toolchain *toolchain = data;
    const Llvm *llvm = toolchain->code->llvm;
    LLVMOrcObjectLayerRef linker = llvm->OrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManager(session);
    if (toolchain->code->debug)
        llvm->OrcRTDyldObjectLinkingLayerRegisterJITEventListener(linker,
                                                                  llvm->CreateGDBRegistrationListener());
    return linker;
}

const void *toolchain_load(Toolchain *toolchain, const char *symbol)
{
    const Llvm *llvm = toolchain->code->llvm;
    make_object(toolchain);
    LLVMOrcLLJITBuilderRef builder = llvm->OrcCreateLLJITBuilder();
    llvm->OrcLLJITBuilderSetObjectLinkingLayerCreator(builder, create_linker, toolchain);
    check_error(toolchain, llvm->OrcCreateLLJIT(&toolchain->jit, builder), "start its loader");
    search_library(toolchain, NULL);
    if (llvm->vector_maths)
        search_library(toolchain, VECTOR_MATHS_LIBRARY);

    LLVMMemoryBufferRef object = toolchain->object;
    toolchain->object = NULL;
    check_error(
        toolchain,
        llvm->OrcLLJITAddObjectFile(toolchain->jit, llvm->OrcLLJITGetMainJITDylib(toolchain->jit), object),
        "load the code");
    LLVMOrcExecutorAddress address;
    check_error(toolchain, llvm->OrcLLJITLookup(toolchain->jit, &address, symbol), "link the code");
    return (const void *)(uintptr_t)address;
}
