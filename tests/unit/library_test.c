/* Every row of the catalog builds valid IR, for each type that its signature takes. */
#include "tests/unit/unit.h"

#include "ir/validate.h"
#include "parser/library/groups.h"

static const Type *argument_type(Library *library, char letter, const Type *generic)
{
    switch (letter) {
    case 'P':
    case 'p':
        return type_pointer(&library->module->types, generic, SPACE_GLOBAL, 0);
    case 'y':
    case 'z':
        return type_with_lanes(library, type_scalar(letter == 'y' ? TYPE_HALF : TYPE_FLOAT), 2);
    case 'f':
        return type_scalar(TYPE_FLOAT);
    case 'n':
    case 'C':
        return type_with_lanes(library, type_scalar(TYPE_INT), type_lane_count(generic));
    case 'U':
        return integers_like(library, generic, false);
    default:
        return strchr("FGHINSWTA_", letter) ? generic : type_scalar(TYPE_INT);
    }
}

/* Calls the row from a new helper, whose parameters are the arguments. Returns whether it took them. */
static bool try_call(Library *library, const Row *row, const Type *generic)
{
    Module *module = library->module;
    Function *caller = ir_function(module, "caller", type_scalar(TYPE_VOID), NO_SPAN);
    LIST_OF(LibraryArgument) arguments = {0};
    for (const char *letter = row->signature + 2; !strchr(").", *letter); letter++) {
        if (strchr("*|", *letter))
            continue;
        const Type *type = argument_type(library, *letter, generic);
        if (letter[-1] == '*' || (arguments.count == 0 && strcmp(row->name, "atomicAdd") == 0) ||
            (*letter == '_' && row->build == build_group_wait))
            type = argument_type(library, 'p', type);
        Variable *parameter = ir_variable(module, "argument", type, STORAGE_PARAMETER, NO_SPAN);
        LIST_PUSH(module->context, &caller->parameters, parameter);
        Expression *value =
            *letter == 's' ? ir_string(module, "", 0, NO_SPAN) : ir_read(module, parameter, NO_SPAN);
        if (strncmp(row->name, "__reduce", strlen("__reduce")) == 0 && arguments.count == 0)
            value = ir_integer(module, type, -1, NO_SPAN);
        LIST_PUSH(module->context, &arguments,
                  (LibraryArgument){.value = value, .is_known = *letter == 'u', .known = 2});
    }
    LibraryCall call = {name_intern(module->context, row->name), NO_SPAN, arguments.items, arguments.count,
                        &caller->body};
    Expression *result = NULL;
    context_diagnostics(module->context)->error_count = 0;
    if (!library_call(library, &call, &result))
        return false;
    ck_assert_msg((result == NULL) == (row->signature[0] == 'v') || row->build == build_printf, "%s",
                  row->name);
    if (result)
        ir_spill(module, &caller->body, "result", result);
    library_size_subgroups(library, caller);
    LIST_PUSH(module->context, &module->functions, caller);
    return true;
}

static void call_every_row(const FunctionTable *table, Dialect dialect)
{
    static const Settings settings = {.target = TARGET_LLVM};
    static const unsigned widths[] = {1, 2, 4};
    for (const Row *row = table->rows; row < table->rows + table->count; row++) {
        Library *library = library_create(ir_module(unit_context(), &settings, "test"), dialect);
        size_t accepted = 0;
        for (TypeKind kind = TYPE_BOOL; kind <= TYPE_DOUBLE; kind++)
            for (size_t width = 0; width < (kind == TYPE_BOOL ? 1 : COUNT_OF(widths)); width++)
                accepted +=
                    try_call(library, row, type_with_lanes(library, type_scalar(kind), widths[width]));
        ck_assert_msg(accepted > 0, "'%s' takes no type", row->name);
        library->module->form = FORM_SPACES;
        ir_validate(library->module, row->name);
    }
}

static void call_every_table(void *data)
{
    (void)data;
    const FunctionTable *common[] = {&shared_mathematics, &c_mathematics, &c_functions, &k_functions,
                                     &compiler_functions};
    for (size_t index = 0; index < COUNT_OF(common); index++)
        call_every_row(common[index], DIALECT_K);
    call_every_row(&opencl_functions, DIALECT_OPENCL);
    call_every_row(&opencl_ordering, DIALECT_OPENCL);
    call_every_row(&subgroup_functions, DIALECT_OPENCL);
    call_every_row(&cuda_mathematics, DIALECT_CUDA);
    call_every_row(&cuda_functions, DIALECT_CUDA);
}

START_TEST(every_row_builds_valid_ir)
{
    bool finished = context_guard(unit_context(), call_every_table, NULL);
    ck_assert_msg(finished, "%s", LIST_LAST(&context_diagnostics(unit_context())->list)->message);
}
END_TEST

UNIT_TESTS("library", every_row_builds_valid_ir)
