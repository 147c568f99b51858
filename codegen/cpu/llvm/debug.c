/* Debug information for -g: the compilation unit, functions, and the line tables of optimised code. There,
 * helpers are inlined before LLVM sees them, so their lines belong to the kernel. ../debug/ adds scopes and
 * variables at -O0. */
#include "codegen/cpu/llvm/code.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { DEBUG_METADATA_VERSION = 3, DWARF_VERSION = 4 };

LLVMMetadataRef debug_file(Code *code, const char *path)
{
    return code->llvm->DIBuilderCreateFile(code->debug, path, strlen(path), code->directory,
                                           strlen(code->directory));
}

static void add_flag(Code *code, const char *name, int64_t value)
{
    code->llvm->AddModuleFlag(code->module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                              code->llvm->ValueAsMetadata(code_integer(code, code->i32, value)));
}

void debug_open(Code *code, const Module *module)
{
    static const char producer[] = "kcc";
    char directory[PATH_MAX];
    code->directory =
        context_format(code->context, "%s", getcwd(directory, sizeof directory) ? directory : "");
    code->debug = code->llvm->CreateDIBuilder(code->module);
    /* With line tables alone LLVM describes no functions. gdb then sets one breakpoint for a line, in the
     * code for the first processor level, which is seldom the code that runs. */
    code->llvm->DIBuilderCreateCompileUnit(code->debug, LLVMDWARFSourceLanguageC99,
                                           debug_file(code, module->path), producer, sizeof producer - 1,
                                           module->settings->optimization > 0, "", 0, 0, "", 0,
                                           LLVMDWARFEmissionFull, 0, false, false, "", 0, "", 0);
    add_flag(code, "Debug Info Version", DEBUG_METADATA_VERSION);
    add_flag(code, "Dwarf Version", DWARF_VERSION);
}

LLVMMetadataRef debug_describe_function(Code *code, const char *name, Span span, LLVMMetadataRef result,
                                        bool is_optimized)
{
    const Position position = span_position(code->context, span);
    LLVMMetadataRef file = debug_file(code, position.path ? position.path : name);
    LLVMMetadataRef type =
        code->llvm->DIBuilderCreateSubroutineType(code->debug, file, &result, 1, LLVMDIFlagZero);
    LLVMMetadataRef function =
        code->llvm->DIBuilderCreateFunction(code->debug, file, name, strlen(name), "", 0, file, position.line,
                                            type, true, true, position.line, LLVMDIFlagZero, is_optimized);
    code->llvm->SetSubprogram(code->function, function);
    return function;
}

void debug_begin_function(Code *code, const Function *kernel)
{
    if (!code->debug)
        return;
    code->debug_function = debug_describe_function(code, kernel->name, kernel->span, NULL, true);
    code->debug_scopes = (Map){0};
    debug_locate(code, kernel->span);
}

void debug_locate(Code *code, Span span)
{
    if (!code->debug_function || !span.file)
        return;
    Position position = span_position(code->context, span);
    Name path = name_intern(code->context, position.path);
    LLVMMetadataRef scope = map_get(&code->debug_scopes, path);
    if (!scope) {
        scope = code->llvm->DIBuilderCreateLexicalBlockFile(code->debug, code->debug_function,
                                                            debug_file(code, path), 0);
        map_put(code->context, &code->debug_scopes, path, scope);
    }
    code->llvm->SetCurrentDebugLocation2(
        code->builder, code->llvm->DIBuilderCreateDebugLocation(code->llvm_context, position.line,
                                                                position.column, scope, NULL));
}

void debug_close(Code *code)
{
    if (code->debug)
        code->llvm->DIBuilderFinalize(code->debug);
}
