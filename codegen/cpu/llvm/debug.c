/* Line tables for -g. Helpers are inlined before LLVM sees them, so their lines belong to the kernel. */
#include "codegen/cpu/llvm/code.h"

#include <string.h>

enum { DEBUG_METADATA_VERSION = 3, DWARF_VERSION = 4 };

static LLVMMetadataRef describe_file(Code *code, const char *path)
{
    return code->llvm->DIBuilderCreateFile(code->debug, path, strlen(path), "", 0);
}

static void add_flag(Code *code, const char *name, int64_t value)
{
    code->llvm->AddModuleFlag(code->module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                              code->llvm->ValueAsMetadata(code_integer(code, code->i32, value)));
}

void debug_open(Code *code, const Module *module)
{
    static const char producer[] = "kcc";
    code->debug = code->llvm->CreateDIBuilder(code->module);
    code->llvm->DIBuilderCreateCompileUnit(code->debug, LLVMDWARFSourceLanguageC99,
                                           describe_file(code, module->path), producer, sizeof producer - 1,
                                           module->settings->optimization > 0, "", 0, 0, "", 0,
                                           LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0, "", 0);
    add_flag(code, "Debug Info Version", DEBUG_METADATA_VERSION);
    add_flag(code, "Dwarf Version", DWARF_VERSION);
}

void debug_begin_function(Code *code, const Function *kernel)
{
    if (!code->debug)
        return;
    Position position = span_position(code->context, kernel->span);
    LLVMMetadataRef file = describe_file(code, position.path ? position.path : kernel->name);
    LLVMMetadataRef type =
        code->llvm->DIBuilderCreateSubroutineType(code->debug, file, NULL, 0, LLVMDIFlagZero);
    code->debug_function = code->llvm->DIBuilderCreateFunction(
        code->debug, file, kernel->name, strlen(kernel->name), "", 0, file, position.line, type, true, true,
        position.line, LLVMDIFlagZero, true);
    code->debug_scopes = (Map){0};
    code->llvm->SetSubprogram(code->function, code->debug_function);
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
                                                            describe_file(code, path), 0);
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
