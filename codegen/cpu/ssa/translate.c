/* From a kernel's IR to its thread program.
 *
 * One walk inlines, unrolls, folds and splits, by executing the kernel symbolically. It is optimistic: it
 * keeps every small private variable in slots. If the address of one survives into the live program, that
 * variable needed memory after all, and the walk starts again.
 *
 * This relies on each access that misses a variable's slots going to the frame: a store there is always live,
 * and a load is live if its value is used. So the program is right if no split variable's address is live in
 * it.
 */
#include "codegen/cpu/ssa/translator.h"

#include "ir/query.h"

enum { MOST_OPTIMISTIC_ATTEMPTS = 8, FIRST_FRAME_OFFSET = 4 /* no variable is at the null pointer */ };

typedef struct {
    Translator *translator;
    bool was_too_optimistic;
} FrameLayout;

static void place_in_frame(SsaNode *node, void *data)
{
    FrameLayout *layout = data;
    ThreadProgram *program = layout->translator->program;
    for (size_t index = 0; index < node->operands.count; index++) {
        const SsaNode *address = node_operand(node, index);
        if (address->opcode != OP_ADDRESS || !variable_is_private(address->variable) ||
            map_get(&program->frame_offsets, address->variable))
            continue;
        const Variable *variable = address->variable;
        layout->was_too_optimistic |= variable_slots(layout->translator, variable)->count > 0;
        map_add(program->context, layout->translator->in_memory, variable);
        uint64_t *offset = NEW(program->context, uint64_t);
        *offset = align_up(program->frame_bytes, variable->align);
        program->frame_bytes = align_up(*offset + variable->type->size, FIRST_FRAME_OFFSET);
        map_put(program->context, &program->frame_offsets, variable, offset);
    }
}

static void receive_arguments(Translator *translator)
{
    const VariableList *parameters = &translator->program->kernel->parameters;
    for (size_t index = 0; index < parameters->count; index++) {
        const Variable *parameter = parameters->items[index];
        if (!variable_is_private(parameter))
            continue;
        SsaNode *address = node_create(translator->program, OP_ARGUMENTS, type_scalar(TYPE_ULONG), 0, NULL);
        address->index = (uint32_t)index;
        copy_place(translator, variable_place(translator, parameter),
                   (Place){.address = address, .space = SPACE_CONSTANT}, parameter->type);
    }
}

ThreadProgram *create_program(Module *module, const Function *kernel)
{
    ThreadProgram *program = NEW(module->context, ThreadProgram);
    *program = (ThreadProgram){.context = module->context,
                               .settings = module->settings,
                               .kernel = kernel,
                               .sequence = &program->body,
                               .span = kernel->span,
                               .frame_bytes = FIRST_FRAME_OFFSET,
                               .rewrite_counts = NEW_ARRAY(module->context, uint32_t, REWRITE_TOTAL)};
    return program;
}

ThreadProgram *translate_kernel(Module *module, const Function *kernel)
{
    Map in_memory = {0}, temporaries = {0};
    const bool has_handoffs = reaches_handoff(module->context, kernel);
    for (unsigned attempt = 0;; attempt++) {
        ThreadProgram *program = create_program(module, kernel);
        program->has_handoffs = has_handoffs;
        Translator translator = {.module = module,
                                 .program = program,
                                 .in_memory = &in_memory,
                                 .temporaries = &temporaries,
                                 .keeps_all_in_memory = attempt >= MOST_OPTIMISTIC_ATTEMPTS,
                                 .copies = 1};
        receive_arguments(&translator);
        translate_body(&translator, kernel, NULL);
        remove_dead_nodes(program);

        FrameLayout layout = {&translator, false};
        nodes_visit(&program->body, place_in_frame, &layout);
        if (layout.was_too_optimistic)
            continue;
        if (module->settings->is_unit)
            mark_waiting_loops(program);
        return program;
    }
}
