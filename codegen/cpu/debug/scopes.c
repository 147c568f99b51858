/* What the debugger is told about a function: its lines, its scopes and the variables in them.
 *
 * The function's own scope holds its parameters and its outermost locals. Where those leave the name free,
 * it also holds the thread's coordinates and the variables of the file, whose addresses depend on the launch.
 * Only a variable with a `source_name` is described, so none that kcc makes can show or hide another.
 */
#include "codegen/cpu/debug/fibers.h"

#include "ir/query.h"

#include <ctype.h>
#include <string.h>

enum { DW_OP_DEREF = 0x06, DW_OP_PLUS_UCONST = 0x23 };

/* A variable is in `slot` on the stack, or else `offset` bytes past the pointer that the slot holds. */
typedef struct {
    LLVMValueRef slot;
    bool is_indirect;
    uint64_t offset;
} VariableLocation;

/* kcc's own headers have names such as "<cuda/std/array>", which no debugger can open. */
static bool is_in_user_file(Context *context, Span span)
{
    const char *path = span_position(context, span).path;
    return path && (path[0] != '<' || strcmp(path, "<stdin>") == 0);
}

/* A function that kcc wrote for a builtin has the span of its first call in every statement. */
static bool has_source_text(Context *context, const Function *function)
{
    bool has_own_line = !function->body.count;
    for (size_t index = 0; index < function->body.count; index++)
        has_own_line |= !span_equal(function->body.items[index]->span, function->span);
    return has_own_line && is_in_user_file(context, function->span);
}

/* The name that the user would give to `break`: a template's instance or a method has a longer one. */
static const char *source_name(Context *context, const Function *function)
{
    if (function->source_name)
        return function->source_name;
    const char *text = span_excerpt(context, function->span);
    const bool is_name = (isalpha((unsigned char)*text) || *text == '_') && strcmp(text, "operator") != 0;
    return is_name && strstr(function->name, text) ? text : function->name;
}

static LLVMMetadataRef location_of(const FunctionWriter *writer, Span span)
{
    Code *code = writer->owner->code;
    if (!is_in_user_file(code->context, span))
        return code->llvm->DIBuilderCreateDebugLocation(code->llvm_context, 0, 0, writer->scope->metadata,
                                                        NULL);
    const Position position = span_position(code->context, span);
    LLVMMetadataRef scope = code->llvm->DIBuilderCreateLexicalBlockFile(code->debug, writer->scope->metadata,
                                                                        debug_file(code, position.path), 0);
    return code->llvm->DIBuilderCreateDebugLocation(code->llvm_context, position.line, 0, scope, NULL);
}

void set_line(FunctionWriter *writer, Span span)
{
    if (writer->scope)
        code_set_location(writer->owner->code, location_of(writer, span));
}

static void push_scope(FunctionWriter *writer, LLVMMetadataRef metadata)
{
    DebugScope *scope = NEW(writer->owner->code->context, DebugScope);
    *scope = (DebugScope){.metadata = metadata, .outer = writer->scope};
    writer->scope = scope;
}

static void push_block(FunctionWriter *writer, Span span)
{
    Code *code = writer->owner->code;
    const Position position = span_position(code->context, span.file ? span : writer->function->span);
    push_scope(writer, code->llvm->DIBuilderCreateLexicalBlock(code->debug, writer->scope->metadata,
                                                               debug_file(code, position.path), position.line,
                                                               position.column));
}

/* A line gets a breakpoint in each scope that has code on it, and the function's own scope has code on its
 * first line. So a block that starts there is no scope, or each call would stop twice. */
void open_scope(FunctionWriter *writer, Span span)
{
    Context *context = writer->owner->code->context;
    if (writer->scope &&
        span_position(context, span).line_text != span_position(context, writer->function->span).line_text)
        push_block(writer, span);
}

/* ---- Variables ---- */

/* `argument` counts a function's parameters from 1, and is 0 for any other variable. */
static void describe(FunctionWriter *writer, const char *name, const Type *type, unsigned argument,
                     VariableLocation where)
{
    Code *code = writer->owner->code;
    const Llvm *llvm = code->llvm;
    LLVMMetadataRef described = describe_type(writer->owner, type);
    LLVMMetadataRef variable =
        argument
            ? llvm->DIBuilderCreateParameterVariable(code->debug, writer->scope->metadata, name, strlen(name),
                                                     argument, NULL, 0, described, false, LLVMDIFlagZero)
            : llvm->DIBuilderCreateAutoVariable(code->debug, writer->scope->metadata, name, strlen(name),
                                                NULL, 0, described, false, LLVMDIFlagZero, 0);
    uint64_t path[] = {DW_OP_DEREF, DW_OP_PLUS_UCONST, where.offset};
    llvm->DIBuilderInsertDeclare(
        code->debug, where.slot, variable,
        llvm->DIBuilderCreateExpression(code->debug, path, where.is_indirect ? COUNT_OF(path) : 0),
        location_of(writer, NO_SPAN), llvm->GetBasicBlockTerminator(code->entry));
}

static LLVMValueRef keep_on_stack(const FunctionWriter *writer, LLVMValueRef pointer)
{
    Code *code = writer->owner->code;
    LLVMBasicBlockRef here = code_move_to_entry(code);
    LLVMValueRef slot = put_variable(code, code->pointer);
    put_store(code, pointer, slot);
    code_move_to(code, here);
    writer->owner->stack_bytes += sizeof(void *);
    return slot;
}

static void describe_in_scope(FunctionWriter *writer, const Variable *variable, const Type *type,
                              unsigned argument, VariableLocation where)
{
    /* A local that is a copy of a parameter has its span, and a debugger prefers it to the parameter. */
    const Variable *namesake = map_get(&writer->scope->variables, variable->source_name);
    if (namesake && !argument &&
        !(namesake->storage != STORAGE_LOCAL && span_equal(namesake->span, variable->span)))
        push_block(writer, variable->span);
    map_put(writer->owner->code->context, &writer->scope->variables, variable->source_name, variable);
    describe(writer, variable->source_name, type, argument, where);
}

static void describe_private(FunctionWriter *writer, const Variable *variable, unsigned argument)
{
    describe_in_scope(writer, variable, variable->type, argument,
                      (VariableLocation){.slot = variable_pointer(writer, variable)});
}

static void describe_static(FunctionWriter *writer, StaticVariable variable, unsigned argument)
{
    LLVMValueRef address = variable.memory->implicit == IMPLICIT_HOST_VARIABLE
                               ? launched_pointer(writer, variable.memory)
                               : variable_pointer(writer, variable.memory);
    const Type *type = variable.declared->type;
    /* LLVM's C interface cannot describe a length that is known only at run time. */
    const bool is_unsized = type->kind == TYPE_ARRAY && !type->count;
    if (is_unsized)
        type =
            type_pointer(&writer->owner->module->types, type->element, variable_space(variable.declared), 0);
    describe_in_scope(writer, variable.declared, type, argument,
                      (VariableLocation){.slot = keep_on_stack(writer, address), .is_indirect = !is_unsized});
}

/* ---- Variables that have no DECLARE ---- */

typedef struct {
    Context *context;
    Map variables;
} Mentions;

static void note_mention(Expression *expression, void *data)
{
    Mentions *mentions = data;
    if (expression->kind == EXPRESSION_VARIABLE)
        map_add(mentions->context, &mentions->variables, expression->variable);
}

/* `is_own` tells the function's variable from that of another instance of its template. */
static void classify_static(FunctionWriter *writer, StaticVariable variable, bool is_own)
{
    Context *context = writer->owner->code->context;
    if (!variable.declared->source_name)
        return;
    if (!variable.declared->braces.file && !variable.declared->owner)
        LIST_PUSH(context, &writer->file_statics, variable);
    else if (is_own)
        LIST_PUSH(context, &writer->local_statics, variable);
}

/* Two namespaces may each have a variable of one name. The one that the function uses comes first. */
static void find_statics(FunctionWriter *writer)
{
    const Function *function = writer->function;
    const VariableList *reached = &writer->owner->reached, *buffers = &writer->owner->kernel->parameters;
    Mentions mentions = {.context = writer->owner->code->context};
    visit_block(&function->body, &(Visitor){.expression = note_mention, .data = &mentions});
    for (size_t index = 0; index < reached->count; index++)
        if (map_get(&mentions.variables, reached->items[index]))
            classify_static(writer, (StaticVariable){reached->items[index], reached->items[index]}, true);
    for (size_t index = 0; index < reached->count; index++) {
        const Variable *variable = reached->items[index];
        if (!map_get(&mentions.variables, variable))
            classify_static(writer, (StaticVariable){variable, variable}, false);
        for (size_t other = 0; other < variable->aliases.count; other++) {
            const Variable *alias = variable->aliases.items[other];
            classify_static(writer, (StaticVariable){alias, variable}, alias->owner == function->name);
        }
    }
    for (size_t index = 0; index < buffers->count; index++)
        if (buffers->items[index]->implicit == IMPLICIT_HOST_VARIABLE)
            classify_static(writer, (StaticVariable){buffers->items[index]->subject, buffers->items[index]},
                            true);
}

static void describe_parameters(FunctionWriter *writer)
{
    const VariableList *parameters = &writer->function->parameters;
    unsigned argument = 0;
    for (size_t index = 0; index < parameters->count; index++) {
        const Variable *parameter = parameters->items[index];
        if (parameter->source_name && variable_is_private(parameter))
            describe_private(writer, parameter, ++argument);
        else if (parameter->source_name)
            describe_static(writer, (StaticVariable){parameter, parameter}, ++argument);
    }
}

/* Whether the place is after the variable's declaration, and within the braces around that. */
static bool is_in_source_scope(Context *context, const Variable *variable, Span place)
{
    const Span start = span_site(context, variable->span), braces = span_site(context, variable->braces);
    place = span_site(context, place);
    return place.file == braces.file && place.offset < braces.offset + braces.length &&
           place.offset >= (start.file == braces.file ? start : braces).offset;
}

static bool is_described(const DebugScope *scope, const Variable *variable)
{
    while (scope && map_get(&scope->variables, variable->source_name) != variable)
        scope = scope->outer;
    return scope != NULL;
}

/* One block of the source may have become several, as the cases of a switch do. A static variable is
 * described in each of them. */
void describe_declarations(FunctionWriter *writer, const Statement *statement)
{
    if (!writer->scope)
        return;
    for (size_t index = 0; index < writer->local_statics.count; index++) {
        const StaticVariable variable = writer->local_statics.items[index];
        if (is_in_source_scope(writer->owner->code->context, variable.declared, statement->span) &&
            !is_described(writer->scope, variable.declared))
            describe_static(writer, variable, 0);
    }
    if (statement->kind == STATEMENT_DECLARE && statement->variable->source_name)
        describe_private(writer, statement->variable, 0);
}

void describe_function(FunctionWriter *writer)
{
    Code *code = writer->owner->code;
    const Function *function = writer->function;
    if (!has_source_text(code->context, function))
        return;
    LLVMMetadataRef result =
        is_returned_in_register(function->result) ? describe_type(writer->owner, function->result) : NULL;
    push_scope(writer, debug_describe_function(code, source_name(code->context, function), function->span,
                                               result, false));
    describe_parameters(writer);
    find_statics(writer);
}

static bool is_free(const FunctionWriter *writer, const char *name)
{
    return !map_get(&writer->scope->variables, name_intern(writer->owner->code->context, name));
}

void describe_surroundings(FunctionWriter *writer)
{
    if (!writer->scope)
        return;
    while (writer->scope->outer)
        writer->scope = writer->scope->outer;
    for (size_t index = 0; index < writer->file_statics.count; index++)
        if (is_free(writer, writer->file_statics.items[index].declared->source_name))
            describe_static(writer, writer->file_statics.items[index], 0);

    const Type *index = type_scalar(TYPE_UINT),
               *triple = type_vector(&writer->owner->module->types, index, 3);
    LLVMValueRef slot = keep_on_stack(writer, writer->fiber);
    for (Coordinate kind = 0; kind <= COORDINATE_LANE; kind++)
        if (is_free(writer, coordinate_name(kind)))
            describe(writer, coordinate_name(kind), kind == COORDINATE_LANE ? index : triple, 0,
                     (VariableLocation){slot, true, coordinate_offset(kind, 0)});
}
