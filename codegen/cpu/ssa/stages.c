/* The stages of a thread program, in order.
 *
 * No stage tidies up after itself. Once one has made a rewrite, its dead nodes are removed, and whatever the
 * next row needs is brought up to date.
 */
#include "codegen/cpu/ssa/stages.h"

#include "codegen/cpu/ssa/validate.h"

typedef enum {
    NEEDS_ANALYSES, /* a program that is not yet cut, with no dead nodes and with all axes and strides */
    NEEDS_REGIONS,
} ProgramStageNeed;

typedef struct {
    const char *name;
    void (*run)(ThreadProgram *program);
    ProgramStageNeed need;
    unsigned least_optimization;
} ProgramStage;

static const ProgramStage stages[] = {
    {"threads", NULL, NEEDS_ANALYSES, 0},
    {"inductions", separate_inductions, NEEDS_ANALYSES, 0},
    {"rows", walk_rows_in_fours, NEEDS_ANALYSES, 2},
    {"adjacent", merge_adjacent_accesses, NEEDS_ANALYSES, 2},
    {"lockstep", run_strides_in_lockstep, NEEDS_ANALYSES, 2},
    {"fission", split_high_pressure_loops, NEEDS_ANALYSES, 2},
    {"outputs", mark_outputs, NEEDS_ANALYSES, 2},
    {"regions", cut_into_regions, NEEDS_ANALYSES, 0},
    {"cells", allocate_cells, NEEDS_REGIONS, 0},
};

size_t program_stage_count(void)
{
    return COUNT_OF(stages);
}

const char *program_stage_name(size_t index)
{
    return stages[index].name;
}

static uint64_t rewrites_made(const ThreadProgram *program)
{
    uint64_t total = 0;
    for (Rewrite rewrite = 0; rewrite < REWRITE_TOTAL; rewrite++)
        total += program->rewrite_counts[rewrite];
    return total;
}

const ThreadProgram *build_program(Module *module, const Function *kernel, const StageObserver *observer)
{
    ThreadProgram *program = translate_kernel(module, kernel);
    for (const ProgramStage *stage = stages, *end = stages + COUNT_OF(stages); stage < end; stage++) {
        const uint64_t before = rewrites_made(program);
        if (stage->run && module->settings->optimization >= stage->least_optimization)
            stage->run(program);
        const bool is_cut = stage + 1 == end || stage[1].need == NEEDS_REGIONS;
        if (is_cut) {
            remove_dead_nodes(program);
        } else if (!stage->run || rewrites_made(program) != before) {
            remove_dead_nodes(program);
            infer_axes(program);
            estimate_strides(program);
        }
        if (observer)
            observer->observe(program, stage->name, observer->data);
        if (module->settings->validates)
            validate_program(program, stage->name, is_cut);
    }
    return program;
}
