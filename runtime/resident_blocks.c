/* A block that waits for another keeps its thread, so such a launch needs a thread for each block that a GPU
 * would have resident.
 *
 * A cooperative launch gets them all at the start. In any other, the usual workers take the blocks one at a
 * time and in order, which is all that a chained scan needs. If the blocks then spin and none ends, the next
 * ones are started on threads of their own, twice as many each time.
 */
#include "runtime/resident_blocks.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "runtime/memory_faults.h"
#include "runtime/workers.h"

enum {
    PAGE_BYTES = 4096,
    STACK_BYTES = 1 << 20,
    MOST_RESIDENT_BLOCKS = 8192, /* more than any GPU holds */
    PAUSES_FOR_A_YIELD = 64,
    /* How long no block must have ended, for each one that is running, before more are started. */
    STALL_NANOSECONDS = 50000,
    SHORTEST_STALL_NANOSECONDS = 500000,
    SPINS_BEFORE_SLEEP = 4000,
};

typedef struct ExtraThread ExtraThread;

typedef struct {
    kcc_cpu_launch launch; /* first, so that the kernel's callbacks can find the rest */
    const kcc_cpu_kernel *code;
    WorkerLayout layout;
    uint64_t blocks;
    bool has_cores; /* There is a core for every block. */
    _Atomic uint64_t next, ended;
    atomic_bool has_failed;
    _Atomic uint64_t phase; /* The number of grid barriers that have been passed. */

    pthread_mutex_t lock; /* It guards the rest. */
    pthread_cond_t changed;
    const char *assertion;
    uint64_t arrived;
    uint64_t stall_start, ended_before_stall;
    ExtraThread *threads;
} Grid;

struct ExtraThread {
    ExtraThread *next;
    pthread_t thread;
};

/* With no message, the failure is a lack of memory or threads. */
static void fail_for_kernel(const kcc_cpu_launch *launch, const char *message)
{
    Grid *grid = (Grid *)launch;
    pthread_mutex_lock(&grid->lock);
    if (!atomic_exchange(&grid->has_failed, true))
        grid->assertion = message;
    pthread_cond_broadcast(&grid->changed);
    pthread_mutex_unlock(&grid->lock);
}

/* ---- The grid's barrier ---- */

static void open_barrier_if_full(Grid *grid)
{
    if (grid->arrived == 0 || grid->arrived + grid->ended < grid->blocks)
        return;
    grid->arrived = 0;
    grid->phase++;
    pthread_cond_broadcast(&grid->changed);
}

static int wait_for_grid(const kcc_cpu_launch *launch)
{
    Grid *grid = (Grid *)launch;
    pthread_mutex_lock(&grid->lock);
    const uint64_t phase = grid->phase;
    grid->arrived++;
    open_barrier_if_full(grid);
    if (grid->has_cores) {
        pthread_mutex_unlock(&grid->lock);
        for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++)
            if (grid->phase != phase)
                return !grid->has_failed;
        pthread_mutex_lock(&grid->lock);
    }
    while (grid->phase == phase && !grid->has_failed)
        pthread_cond_wait(&grid->changed, &grid->lock);
    pthread_mutex_unlock(&grid->lock);
    return !grid->has_failed;
}

/* ---- Threads ---- */

static void run_blocks(Grid *grid, uint64_t most)
{
    char *pages = aligned_alloc(PAGE_BYTES, grid->layout.bytes);
    if (!pages)
        fail_for_kernel(&grid->launch, NULL);
    for (uint64_t block; most-- && !grid->has_failed && (block = grid->next++) < grid->blocks;) {
        run_kernel_code(grid->code, &grid->launch, block, block + 1, pages + grid->layout.shared_offset,
                        pages + grid->layout.scratch_offset);
        grid->ended++;
        if (grid->launch.is_cooperative) {
            pthread_mutex_lock(&grid->lock);
            open_barrier_if_full(grid);
            pthread_mutex_unlock(&grid->lock);
        }
    }
    free(pages);
}

static void run_all_blocks(void *grid, unsigned worker)
{
    (void)worker;
    run_blocks(grid, UINT64_MAX);
}

/* An extra thread ends with its block, so a false alarm leaves no crowd behind. */
static void *run_one_block(void *grid)
{
    run_blocks(grid, 1);
    return NULL;
}

/* The caller holds the lock. Returns whether they all started. */
static bool start_threads(Grid *grid, uint64_t count)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (; count > 0; count--) {
        ExtraThread *extra = malloc(sizeof *extra);
        if (!extra || pthread_create(&extra->thread, &attributes, run_one_block, grid) != 0) {
            free(extra);
            break;
        }
        extra->next = grid->threads;
        grid->threads = extra;
    }
    pthread_attr_destroy(&attributes);
    return count == 0;
}

/* A thread that is still running may start others. */
static void join_threads(Grid *grid)
{
    for (;;) {
        pthread_mutex_lock(&grid->lock);
        ExtraThread *extra = grid->threads;
        grid->threads = extra ? extra->next : NULL;
        pthread_mutex_unlock(&grid->lock);
        if (!extra)
            return;
        pthread_join(extra->thread, NULL);
        free(extra);
    }
}

static void start_more_if_stalled(Grid *grid)
{
    const uint64_t ended = grid->ended, started = grid->next, running = started - ended;
    if (started >= grid->blocks || running >= MOST_RESIDENT_BLOCKS || pthread_mutex_trylock(&grid->lock) != 0)
        return;
    if (!grid->stall_start || ended != grid->ended_before_stall) {
        grid->stall_start = clock_nanoseconds();
        grid->ended_before_stall = ended;
    } else if (clock_nanoseconds() - grid->stall_start >
               SHORTEST_STALL_NANOSECONDS + running * STALL_NANOSECONDS) {
        start_threads(grid, grid->blocks - started < running ? grid->blocks - started : running);
        grid->stall_start = 0;
    }
    pthread_mutex_unlock(&grid->lock);
}

static int pause_for_kernel(const kcc_cpu_launch *launch)
{
    static _Thread_local unsigned pauses;
    Grid *grid = (Grid *)launch;
    if (++pauses % PAUSES_FOR_A_YIELD != 0)
        return true;
    if (!launch->is_cooperative)
        start_more_if_stalled(grid);
    sched_yield();
    return !grid->has_failed;
}

kcc_status resident_blocks_run(const kcc_cpu_kernel *code, const kcc_cpu_launch *launch, WorkerLayout layout,
                               unsigned workers, const char **assertion)
{
    const uint64_t blocks = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    Grid grid = {.launch = *launch,
                 .code = code,
                 .layout = layout,
                 .blocks = blocks,
                 .has_cores = blocks <= workers,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .changed = PTHREAD_COND_INITIALIZER};
    grid.launch.fail = fail_for_kernel;
    grid.launch.wait_for_grid = wait_for_grid;
    grid.launch.pause = pause_for_kernel;
    if (launch->is_cooperative) {
        /* OpenMP may give fewer workers than it is asked for, so it cannot supply these. */
        pthread_mutex_lock(&grid.lock);
        const bool has_started = start_threads(&grid, blocks - 1);
        pthread_mutex_unlock(&grid.lock);
        if (!has_started)
            fail_for_kernel(&grid.launch, NULL);
        run_blocks(&grid, 1);
    } else {
        workers_run(workers, run_all_blocks, &grid);
    }
    join_threads(&grid);
    *assertion = grid.assertion;
    if (grid.has_failed && !grid.assertion)
        return runtime_fail(KCC_ERROR_MEMORY,
                            "cannot have a thread and memory for each of its resident blocks");
    return KCC_OK;
}
