/* What the debugger is told about a function: its lines, its scopes and the variables in them.
 *
 * The function's own scope holds its parameters, the thread's coordinates and the variables of the file. Its
 * body is a scope within that, so that a local hides them as it does in the source.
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
    const char *text = span_excerpt(context, function->span);
    const bool is_name = (isalpha((unsigned char)*text) || *text == '_') && strcmp(text, "operator") != 0;
    return is_name && strstr(function->name, text) ? text : function->name;
}

static LLVMMetadataRef location_of(const FunctionWriter *writer, Span span)
{
    Code *code = writer->owner->code;
    if (!is_in_user_file(code->context, span))
        return code->llvm->DIBuilderCreateDebugLocation(code->llvm_context, 0, 0, writer->scope, NULL);
    const Position position = span_position(code->context, span);
    LLVMMetadataRef scope = code->llvm->DIBuilderCreateLexicalBlockFile(code->debug, writer->scope,
                                                                        debug_file(code, position.path), 0);
    return code->llvm->DIBuilderCreateDebugLocation(code->llvm_context, position.line, 0, scope, NULL);
}

void set_line(FunctionWriter *writer, Span span)
{
    if (writer->scope)
        code_set_location(writer->owner->code, location_of(writer, span));
}

void open_scope(FunctionWriter *writer, Span span)
{
    Code *code = writer->owner->code;
    if (!writer->scope)
        return;
    const Position position = span_position(code->context, span.file ? span : writer->function->span);
    writer->scope = code->llvm->DIBuilderCreateLexicalBlock(
        code->debug, writer->scope, debug_file(code, position.path), position.line, position.column);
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
        argument ? llvm->DIBuilderCreateParameterVariable(code->debug, writer->scope, name, strlen(name),
                                                          argument, NULL, 0, described, false, LLVMDIFlagZero)
                 : llvm->DIBuilderCreateAutoVariable(code->debug, writer->scope, name, strlen(name), NULL, 0,
                                                     described, false, LLVMDIFlagZero, 0);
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

static void describe_variable(FunctionWriter *writer, const Variable *variable, unsigned argument)
{
    if (variable->is_temporary)
        return;
    const Type *type = variable->type;
    VariableLocation where = {.slot = variable_pointer(writer, variable)};
    if (variable->implicit == IMPLICIT_HOST_VARIABLE) {
        /* The user wrote a variable of the file, not this pointer to it. */
        type = variable->subject->type;
        where.is_indirect = true;
        argument = 0;
    } else if (!variable_is_private(variable)) {
        where = (VariableLocation){.slot = keep_on_stack(writer, where.slot),
                                   .is_indirect = !variable_is_dynamic(variable)};
        /* LLVM's C interface cannot describe a length that is known only at run time. */
        if (variable_is_dynamic(variable))
            type = type_pointer(&writer->owner->module->types, type->element, SPACE_SHARED, 0);
    }
    describe(writer, variable->name, type, argument, where);
}

static bool has_parameter(const Function *function, const char *name)
{
    for (size_t index = 0; index < function->parameters.count; index++)
        if (strcmp(function->parameters.items[index]->name, name) == 0)
            return true;
    return false;
}

static void describe_coordinates(FunctionWriter *writer)
{
    const Type *index = type_scalar(TYPE_UINT),
               *triple = type_vector(&writer->owner->module->types, index, 3);
    LLVMValueRef slot = keep_on_stack(writer, writer->fiber);
    for (Coordinate kind = 0; kind <= COORDINATE_LANE; kind++)
        if (!has_parameter(writer->function, coordinate_name(kind)))
            describe(writer, coordinate_name(kind), kind == COORDINATE_LANE ? index : triple, 0,
                     (VariableLocation){slot, true, coordinate_offset(kind, 0)});
}

static bool comes_before(Context *context, Span first, Span second)
{
    first = span_site(context, first);
    second = span_site(context, second);
    return first.file == second.file && first.offset <= second.offset;
}

typedef struct {
    FunctionWriter *writer;
    Map seen;
} VariableFinder;

/* Shared and constant variables have no DECLARE. One that stands within the function waits for the first
 * statement after it, which is in the scope that declares it. */
static void add_static_variable(VariableFinder *finder, Variable *variable)
{
    FunctionWriter *writer = finder->writer;
    Context *context = writer->owner->code->context;
    if (variable_is_private(variable) || !map_add(context, &finder->seen, variable))
        return;
    if (comes_before(context, writer->function->span, variable->span))
        LIST_PUSH(context, &writer->undescribed, variable);
    else if (!has_parameter(writer->function, variable->name))
        describe_variable(writer, variable, 0);
}

static void find_static_variable(Expression *expression, void *data)
{
    if (expression->kind == EXPRESSION_VARIABLE)
        add_static_variable(data, expression->variable);
}

static void describe_variables_at_entry(FunctionWriter *writer)
{
    VariableFinder finder = {.writer = writer};
    const VariableList *parameters = &writer->function->parameters;
    for (size_t index = 0; index < parameters->count; index++) {
        map_add(writer->owner->code->context, &finder.seen, parameters->items[index]);
        describe_variable(writer, parameters->items[index], (unsigned)index + 1);
    }
    visit_block(&writer->function->body, &(Visitor){.expression = find_static_variable, .data = &finder});
    describe_coordinates(writer);
}

void describe_declarations(FunctionWriter *writer, const Statement *statement)
{
    if (!writer->scope)
        return;
    VariableList *waiting = &writer->undescribed;
    size_t kept = 0;
    for (size_t index = 0; index < waiting->count; index++) {
        Variable *variable = waiting->items[index];
        if (comes_before(writer->owner->code->context, variable->span, statement->span))
            describe_variable(writer, variable, 0);
        else
            waiting->items[kept++] = variable;
    }
    waiting->count = kept;
    if (statement->kind == STATEMENT_DECLARE)
        describe_variable(writer, statement->variable, 0);
}

void describe_function(FunctionWriter *writer)
{
    Code *code = writer->owner->code;
    const Function *function = writer->function;
    if (!has_source_text(code->context, function))
        return;
    LLVMMetadataRef result =
        is_returned_in_register(function->result) ? describe_type(writer->owner, function->result) : NULL;
    writer->scope =
        debug_describe_function(code, source_name(code->context, function), function->span, result, false);
    describe_variables_at_entry(writer);
}
