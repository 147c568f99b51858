/* Runs a kernel that standin.py has built: launcher MODULE MEMORY GX GY GZ BX BY BZ SHARED OFFSET...
 *
 * MEMORY is a file that holds every argument at its OFFSET, with threadgroup memory from SHARED to the end.
 * Each thread is a fiber. The launcher is as unkind as Metal may be: threads run in a shuffled order,
 * threadgroup memory starts as junk, a weak compare-and-swap sometimes fails, and a divergent barrier ends
 * the run.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { SIMD_WIDTH = 32, STACK_BYTES = 2 << 20, MOST_ARGUMENTS = 64, FIXED_WORDS = 10, JUNK = 0xcd };

typedef enum { READY, AT_BARRIER, AT_GATHER, DONE } State;

/* standin.py's entry point reads this. */
typedef struct {
    uint32_t thread[3], group[3], group_size[3], grid_size[3], number;
} Indices;

typedef struct {
    Indices indices;
    State state;
    const void *barrier;
    uint32_t offered, *gathered;
    bool has_started;
    jmp_buf resume;
} Fiber;

static void (*entry)(char *const *arguments, const Indices *indices);
static char *arguments[MOST_ARGUMENTS];
static Fiber *fibers, *current;
static uint32_t fiber_count;
static jmp_buf scheduler;

static void require(bool holds, const char *problem)
{
    if (holds)
        return;
    fprintf(stderr, "%s\n", problem);
    exit(1);
}

/* ---- What the kernel calls ---- */

static void yield(State state)
{
    current->state = state;
    if (!_setjmp(current->resume))
        _longjmp(scheduler, 1);
}

void standin_barrier(void);
void standin_gather(uint32_t own, uint32_t *all);
uint32_t standin_lane(void);
uint32_t standin_lane_count(void);
bool standin_fails_spuriously(void);

void standin_barrier(void)
{
    current->barrier = __builtin_return_address(0);
    yield(AT_BARRIER);
}

void standin_gather(uint32_t own, uint32_t *all)
{
    current->offered = own;
    current->gathered = all;
    yield(AT_GATHER);
}

uint32_t standin_lane(void)
{
    return current->indices.number % SIMD_WIDTH;
}

/* The last SIMD group may be short. */
static uint32_t lanes_from(uint32_t first)
{
    return fiber_count - first < SIMD_WIDTH ? fiber_count - first : SIMD_WIDTH;
}

uint32_t standin_lane_count(void)
{
    return lanes_from(current->indices.number - standin_lane());
}

bool standin_fails_spuriously(void)
{
    return random() % 4 == 0;
}

#ifdef __x86_64__
/* In Metal a division by zero gives some value, so the instruction is stepped over. */
static void skip_division(int signal, siginfo_t *information, void *context)
{
    (void)signal, (void)information;
    greg_t *counter = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    const unsigned char *start = information->si_addr, *code = start;
    while (*code == 0x66 || (*code & 0xf0) == 0x40)
        code++;
    unsigned mode = code[1] >> 6, base = code[1] & 7;
    code += 2;
    if (mode != 3 && base == 4)
        base = *code++ & 7;
    *counter += code - start + (mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0);
}
#endif

/* ---- Scheduling ---- */

static void run_fiber(void)
{
    for (;;) {
        entry(arguments, &current->indices);
        yield(DONE);
    }
}

static void resume(Fiber *fiber)
{
    current = fiber;
    if (_setjmp(scheduler))
        return;
    if (current->has_started)
        _longjmp(current->resume, 1);
    current->has_started = true;
    ucontext_t start;
    getcontext(&start);
    start.uc_stack.ss_size = STACK_BYTES;
    start.uc_stack.ss_sp = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    require(start.uc_stack.ss_sp != MAP_FAILED, "no memory for a stack");
    makecontext(&start, run_fiber, 0);
    setcontext(&start);
}

static uint32_t count_in_state(const Fiber *first, uint32_t count, State state)
{
    uint32_t found = 0;
    for (uint32_t index = 0; index < count; index++)
        found += first[index].state == state;
    return found;
}

static bool release_simd_groups(void)
{
    bool has_released = false;
    for (uint32_t first = 0; first < fiber_count; first += SIMD_WIDTH) {
        Fiber *lanes = fibers + first;
        const uint32_t count = lanes_from(first);
        if (count_in_state(lanes, count, AT_GATHER) < count)
            continue;
        for (uint32_t reader = 0; reader < count; reader++) {
            for (uint32_t writer = 0; writer < SIMD_WIDTH; writer++)
                lanes[reader].gathered[writer] = writer < count ? lanes[writer].offered : JUNK;
            lanes[reader].state = READY;
        }
        has_released = true;
    }
    return has_released;
}

static void release_barrier(void)
{
    for (uint32_t index = 0; index < fiber_count; index++) {
        require(fibers[index].state != AT_GATHER, "not every lane reached a SIMD function");
        require(fibers[index].state == AT_BARRIER && fibers[index].barrier == fibers[0].barrier,
                "not every thread reached a barrier");
        fibers[index].state = READY;
    }
}

static void run_group(uint32_t *order)
{
    while (count_in_state(fibers, fiber_count, DONE) < fiber_count) {
        for (uint32_t index = 0; index < fiber_count; index++) {
            uint32_t other = (uint32_t)random() % (index + 1);
            order[index] = order[other];
            order[other] = index;
        }
        for (uint32_t index = 0; index < fiber_count; index++)
            if (fibers[order[index]].state == READY)
                resume(&fibers[order[index]]);
        if (!release_simd_groups() && count_in_state(fibers, fiber_count, DONE) < fiber_count)
            release_barrier();
    }
}

/* ---- The launch ---- */

/* The module is linked with nothing, so its zero-filled data are just its threadgroup variables. */
static int spoil_variables(struct dl_phdr_info *object, size_t size, void *path)
{
    (void)size;
    for (int index = 0; strcmp(object->dlpi_name, path) == 0 && index < object->dlpi_phnum; index++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[index];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W))
            memset((char *)object->dlpi_addr + segment->p_vaddr + segment->p_filesz, JUNK,
                   segment->p_memsz - segment->p_filesz);
    }
    return 0;
}

static void split(uint64_t number, const uint32_t size[3], uint32_t position[3])
{
    for (int axis = 0; axis < 3; number /= size[axis++])
        position[axis] = (uint32_t)(number % size[axis]);
}

int main(int count, char **words)
{
    require(count >= FIXED_WORDS && count <= FIXED_WORDS + MOST_ARGUMENTS, "wrong number of arguments");
    void *module = dlopen(words[1], RTLD_NOW);
    require(module, module ? "" : dlerror());
    *(void **)&entry = dlsym(module, "standin_entry");
    int file = open(words[2], O_RDWR);
    if (file < 0) {
        perror(words[2]);
        return 1;
    }
    size_t size = (size_t)lseek(file, 0, SEEK_END), shared = strtoul(words[FIXED_WORDS - 1], NULL, 10);
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    require(entry && memory != MAP_FAILED, "cannot load the launch");
    for (int index = FIXED_WORDS; index < count; index++)
        arguments[index - FIXED_WORDS] = memory + strtoul(words[index], NULL, 10);
#ifdef __x86_64__
    sigaction(SIGFPE, &(struct sigaction){.sa_sigaction = skip_division, .sa_flags = SA_SIGINFO}, NULL);
#endif

    Indices indices = {0};
    for (int axis = 0; axis < 3; axis++) {
        indices.grid_size[axis] = (uint32_t)strtoul(words[3 + axis], NULL, 10);
        indices.group_size[axis] = (uint32_t)strtoul(words[6 + axis], NULL, 10);
    }
    fiber_count = indices.group_size[0] * indices.group_size[1] * indices.group_size[2];
    fibers = calloc(fiber_count, sizeof *fibers);
    uint32_t *order = calloc(fiber_count, sizeof *order);
    require(fibers && order, "no memory for the threads");
    for (uint64_t group = (uint64_t)indices.grid_size[0] * indices.grid_size[1] * indices.grid_size[2];
         group-- > 0;) {
        split(group, indices.grid_size, indices.group);
        for (indices.number = 0; indices.number < fiber_count; indices.number++) {
            split(indices.number, indices.group_size, indices.thread);
            fibers[indices.number].indices = indices;
            fibers[indices.number].state = READY;
        }
        memset(memory + shared, JUNK, size - shared);
        dl_iterate_phdr(spoil_variables, words[1]);
        run_group(order);
    }
    free(order);
    return 0;
}
