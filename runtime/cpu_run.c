/* Each worker starts on its own contiguous share of the blocks, so that repeated launches find their data in
 * the same core's cache. It takes the share in shrinking chunks, then steals from the other shares. A worker
 * that loses its core to another process therefore delays only its current chunk.
 *
 * Waking the workers costs more than a small launch does. So if the kernel's previous launch predicts a small
 * one, the calling thread runs it alone, and wakes the workers only if it takes longer than predicted.
 */
#include "runtime/cpu_run.h"

#include <stdlib.h>

#include "runtime/format/kernel_printf.h"
#include "runtime/memory_faults.h"
#include "runtime/oversubscription.h"
#include "runtime/resident_blocks.h"
#include "runtime/workers.h"

enum {
    PAGE_BYTES = 4096,
    MARGIN_BYTES = 4096, /* on each side of a shared area, as image.h promises */
    CACHE_LINE_PAIR = 128,
    SMALL_LAUNCH_NANOSECONDS = 4000,
    SHORTEST_CHUNK_NANOSECONDS = 1000,
    CHUNK_GROWTH = 8,
    CHUNKS_IN_REST = 4, /* a chunk is the rest of a share divided by this */
};

typedef struct {
    _Alignas(CACHE_LINE_PAIR) _Atomic uint64_t next;
    uint64_t end;
    /* Statistics of the worker that owns this share. They include the blocks that it stole. */
    uint64_t blocks_run, start_time, end_time;
} Share;

/* After the shares, each worker has its shared area and its scratch, on pages of its own. */
struct Workspace {
    size_t bytes;
    Oversubscription oversubscription;
    Share shares[];
};

typedef struct {
    kcc_cpu_launch launch; /* first, so that the kernel's callbacks can find the rest */
    const kcc_cpu_kernel *code;
    Workspace *workspace;
    unsigned workers;
    size_t areas_offset;
    WorkerLayout layout;
    uint64_t first_block; /* The rest of this file counts blocks from here. */
    uint64_t least_chunk;
    const char *_Atomic failed_assertion;
} Job;

static void print_to(FILE *stream, const char *format, const uint64_t *values)
{
    void *suspended = faults_suspend();
    print_values(stream, format, values);
    faults_resume(suspended);
}

static void print_for_kernel(const kcc_cpu_launch *launch, const char *format, const uint64_t *values)
{
    print_to(launch->request->output ? launch->request->output : stdout, format, values);
}

static void print_error_for_kernel(const kcc_cpu_launch *launch, const char *format, const uint64_t *values)
{
    (void)launch;
    print_to(stderr, format, values);
}

static void fail_for_kernel(const kcc_cpu_launch *launch, const char *message)
{
    const char *none = NULL;
    atomic_compare_exchange_strong(&((Job *)launch)->failed_assertion, &none, message);
}

static kcc_status reserve_workspace(Job *job, Workspace **workspace)
{
    job->areas_offset = round_up(sizeof(Workspace) + job->workers * sizeof(Share), PAGE_BYTES);
    size_t bytes = job->areas_offset + job->workers * job->layout.bytes;
    if (!*workspace || (*workspace)->bytes < bytes) {
        free(*workspace);
        *workspace = aligned_alloc(PAGE_BYTES, bytes);
        if (!*workspace)
            return runtime_fail(KCC_ERROR_MEMORY,
                                "cannot allocate %zu bytes for its shared and private memory", bytes);
        **workspace = (Workspace){.bytes = bytes};
    }
    job->workspace = *workspace;
    return KCC_OK;
}

static void run_blocks(Job *job, unsigned worker, uint64_t first, uint64_t end)
{
    if (atomic_load_explicit(&job->failed_assertion, memory_order_relaxed))
        return;
    char *area = (char *)job->workspace + job->areas_offset + worker * job->layout.bytes;
    run_kernel_code(job->code, &job->launch, job->first_block + first, job->first_block + end,
                    area + job->layout.shared_offset, area + job->layout.scratch_offset);
}

/* Returns how many blocks it ran. */
static uint64_t drain_share(Job *job, unsigned worker, Share *share)
{
    uint64_t first = atomic_load_explicit(&share->next, memory_order_relaxed), count = 0;
    while (first < share->end) {
        uint64_t rest = share->end - first, chunk = rest / CHUNKS_IN_REST;
        if (chunk < job->least_chunk)
            chunk = job->least_chunk < rest ? job->least_chunk : rest;
        if (atomic_compare_exchange_weak(&share->next, &first, first + chunk)) {
            run_blocks(job, worker, first, first + chunk);
            first += chunk;
            count += chunk;
        }
    }
    return count;
}

static void work(void *data, unsigned worker)
{
    Job *job = data;
    Share *shares = job->workspace->shares;
    uint64_t start = clock_nanoseconds(), count = 0;
    for (unsigned turn = 0; turn < job->workers; turn++)
        count += drain_share(job, worker, &shares[(worker + turn) % job->workers]);
    shares[worker].blocks_run = count;
    shares[worker].start_time = start;
    shares[worker].end_time = clock_nanoseconds();
}

static void deal_shares(Job *job, uint64_t first, uint64_t end)
{
    uint64_t each = (end - first) / job->workers, spare = (end - first) % job->workers;
    for (unsigned worker = 0; worker < job->workers; worker++) {
        Share *share = &job->workspace->shares[worker];
        atomic_init(&share->next, first);
        first += each + (worker < spare);
        share->end = first;
        share->blocks_run = 0;
    }
}

static float nanoseconds_each(uint64_t nanoseconds, uint64_t blocks)
{
    return (float)(nanoseconds + 1) / (float)blocks;
}

/* Runs the blocks on all the workers. Returns the nanoseconds for each block on the worker that ran the
 * most. */
static float run_together(Job *job, uint64_t first, uint64_t end)
{
    deal_shares(job, first, end);
    uint64_t start = clock_nanoseconds();
    workers_run(job->workers, work, job);
    uint64_t now = clock_nanoseconds(), earliest = now, latest = start;

    const Share *shares = job->workspace->shares, *busiest = shares;
    for (const Share *share = shares; share < shares + job->workers; share++) {
        if (share->blocks_run == 0)
            continue;
        earliest = share->start_time < earliest ? share->start_time : earliest;
        latest = share->end_time > latest ? share->end_time : latest;
        busiest = share->blocks_run > busiest->blocks_run ? share : busiest;
    }
    oversubscription_note(&job->workspace->oversubscription, job->workers, latest - earliest, now - start,
                          now);
    return nanoseconds_each(busiest->end_time - busiest->start_time, busiest->blocks_run);
}

/* Runs blocks on the calling thread, in growing chunks so that a wrong prediction costs little. Returns the
 * first block that it did not run. */
static uint64_t run_while_small(Job *job, uint64_t blocks, uint64_t start)
{
    uint64_t done = 0;
    do {
        uint64_t end = done == 0 ? 1 : done < blocks / CHUNK_GROWTH ? done * CHUNK_GROWTH : blocks;
        run_blocks(job, 0, done, end);
        done = end;
    } while (done < blocks && clock_nanoseconds() - start < SMALL_LAUNCH_NANOSECONDS);
    return done;
}

static void run_job(Job *job, uint64_t blocks, _Atomic float *block_nanoseconds)
{
    uint64_t start = clock_nanoseconds();
    job->workers = oversubscription_team(&job->workspace->oversubscription, job->workers, start);
    float cost = atomic_load_explicit(block_nanoseconds, memory_order_relaxed);
    bool seems_small = cost > 0 && cost * (float)blocks < SMALL_LAUNCH_NANOSECONDS;
    uint64_t done = seems_small ? run_while_small(job, blocks, start) : 0;
    if (done == blocks) {
        cost = nanoseconds_each(clock_nanoseconds() - start, blocks);
    } else {
        /* If the prediction has just proved wrong, it is not used to size the chunks. */
        job->least_chunk = cost > 0 && !seems_small ? (uint64_t)(SHORTEST_CHUNK_NANOSECONDS / cost) + 1 : 1;
        cost = run_together(job, done, blocks);
    }
    atomic_store_explicit(block_nanoseconds, cost, memory_order_relaxed);
}

kcc_status cpu_run(const kcc_cpu_kernel *code, const LaunchPlan *plan, uint64_t cache_bytes,
                   Workspace **workspace)
{
    Job job = {
        .launch = {.grid = {plan->grid[0], plan->grid[1], plan->grid[2]},
                   .block = {plan->block[0], plan->block[1], plan->block[2]},
                   .arguments = plan->values,
                   .shared_offsets = plan->offsets,
                   .shared_counts = plan->counts,
                   .print = print_for_kernel,
                   .fail = fail_for_kernel,
                   .uncached_buffers = plan->buffer_bytes > cache_bytes ? plan->written_only : 0,
                   .is_cooperative = plan->request->is_cooperative,
                   .clock = clock_nanoseconds,
                   .print_error = print_error_for_kernel,
                   .request = plan->request},
        .code = code,
        .first_block = plan->request->first_block,
    };
    uint64_t blocks = plan->request->end_block ? plan->request->end_block - job.first_block
                                               : (uint64_t)plan->grid[0] * plan->grid[1] * plan->grid[2];
    const uint64_t scratch = code->scratch_bytes(&job.launch);
    const bool blocks_wait = plan->request->is_cooperative || scratch & KCC_CPU_BLOCKS_MAY_WAIT;
    job.workers = blocks == 1 || scratch & KCC_CPU_WANTS_ONE_WORKER ? 1 : workers_available();
    job.layout.shared_offset = MARGIN_BYTES;
    job.layout.scratch_offset = MARGIN_BYTES + round_up(plan->shared_end, PAGE_BYTES) + MARGIN_BYTES;
    job.layout.bytes = job.layout.scratch_offset + round_up(scratch, PAGE_BYTES);
    if (!blocks_wait)
        TRY(reserve_workspace(&job, workspace));

    const char *assertion = NULL;
    uint64_t start = plan->milliseconds ? clock_nanoseconds() : 0;
    if (blocks_wait)
        TRY(resident_blocks_run(code, &job.launch, job.layout, job.workers, &assertion));
    else if (job.workers == 1)
        run_blocks(&job, 0, 0, blocks);
    else
        run_job(&job, blocks, &plan->kernel->block_nanoseconds);
    if (plan->milliseconds)
        *plan->milliseconds = (double)(clock_nanoseconds() - start) / 1e6;
    assertion = blocks_wait ? assertion : job.failed_assertion;
    if (assertion == memory_fault_message)
        return runtime_fail(KCC_ERROR_DEVICE, "%s", assertion);
    return assertion ? runtime_fail(KCC_ERROR_ASSERTION, "assertion failed: %s", assertion) : KCC_OK;
}
