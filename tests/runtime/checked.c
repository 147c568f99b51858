/* Host programs with and without faults, for the sanitize device. The argument names one. Each prints the
 * status of every call that fails, and otherwise carries on, as a careless program would. */
#include "expect.h"
#include "faulty.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 8 };

static kcc_device *device;
static const kcc_launch all = {.grid = {1}, .block = {COUNT}}, one = {.grid = {1}, .block = {1}};

static void note(kcc_status status)
{
    if (status != KCC_OK)
        printf("status %d\n", status);
}

static kcc_buffer *allocate(size_t size)
{
    kcc_buffer *buffer;
    SUCCEEDS(kcc_allocate(device, size, &buffer));
    return buffer;
}

static kcc_buffer *counting(void)
{
    kcc_buffer *buffer = allocate(COUNT * sizeof(int));
    note(faulty_fill(device, all, buffer, COUNT));
    return buffer;
}

static kcc_buffer *wrap(int *memory, size_t count)
{
    kcc_buffer *buffer;
    SUCCEEDS(kcc_wrap(device, memory, count * sizeof *memory, &buffer));
    return buffer;
}

static int first_of(const kcc_buffer *buffer)
{
    int value = 0;
    note(kcc_download(buffer, &value, sizeof value));
    return value;
}

static faulty_view view_of(const int *memory, size_t count)
{
    return (faulty_view){(uintptr_t)memory, (uintptr_t)(memory + count)};
}

/* ---- What was written ---- */

static void written_by_everyone(void)
{
    const int pair[2] = {1, 2};
    kcc_buffer *parts = allocate(COUNT * sizeof(int)), *filled = allocate(COUNT * sizeof(int));
    note(faulty_fill(device, all, parts, COUNT - 2));
    note(kcc_write(parts, (COUNT - 2) * sizeof(int), pair, sizeof pair));
    note(kcc_fill(filled, pair, sizeof pair));
    note(faulty_shift(device, all, parts, counting(), 0));
    note(faulty_shift(device, all, filled, counting(), 0));
}

static void last_element_unwritten(void)
{
    kcc_buffer *in = allocate(COUNT * sizeof(int));
    note(faulty_fill(device, all, in, COUNT - 1));
    int copy[COUNT];
    note(kcc_download(in, copy, sizeof copy));
    note(faulty_shift(device, all, in, counting(), 0));
}

static void host_reads_unwritten(void)
{
    first_of(allocate(sizeof(int)));
}

/* ---- Freed buffers ---- */

static void freed_argument(void)
{
    kcc_buffer *in = counting();
    kcc_free(in);
    note(faulty_shift(device, all, in, counting(), 0));
}

static void freed_and_untouched(void)
{
    kcc_buffer *out = counting();
    kcc_free(out);
    note(faulty_fill(device, all, out, 0));
}

static void closed_device(void)
{
    kcc_buffer *buffer;
    kcc_close(device);
    FAILS(ARGUMENT, "has been closed", kcc_allocate(device, 1, &buffer));
}

static void many_small_buffers(void)
{
    for (int i = 0; i < 70000; i++) {
        allocate(64);
        kcc_free(allocate(64));
    }
    EXPECT(first_of(counting()) == 0);
}

static void freed_then_read(void)
{
    kcc_buffer *buffer = counting();
    kcc_free(buffer);
    first_of(buffer);
}

static void freed_twice(void)
{
    kcc_buffer *buffer = counting();
    kcc_free(buffer);
    kcc_free(buffer);
}

static void walk_list(int is_freed)
{
    kcc_buffer *nodes = allocate(COUNT * 16), *head = allocate(sizeof(void *)),
               *total = allocate(sizeof(int));
    note(faulty_link(device, all, nodes, head));
    if (is_freed) {
        kcc_free(nodes);
        note(kcc_fill(allocate(COUNT * 16), "", 1));
    }
    note(faulty_walk(device, one, head, total));
    EXPECT(is_freed || first_of(total) == COUNT * (COUNT - 1) / 2);
}

static void list_across_launches(void)
{
    walk_list(0);
}

static void list_freed(void)
{
    walk_list(1);
}

/* ---- Pointers in structs, into two borrowed buffers that touch ---- */

static int neighbours[2 * COUNT];

static void views(void)
{
    wrap(neighbours, COUNT);
    wrap(neighbours + COUNT, COUNT);
    kcc_buffer *last = allocate(sizeof(int));
    note(faulty_add_to_view(device, all, view_of(neighbours, COUNT), 0));
    note(faulty_add_to_view(device, all, view_of(neighbours + COUNT, COUNT / 2), 0));
    note(faulty_take_last(device, one, view_of(neighbours, COUNT), last));
    EXPECT(first_of(last) == 10 && neighbours[COUNT] == 10 && neighbours[2 * COUNT - 1] == 0);
}

static void view_overruns_into_neighbour(void)
{
    wrap(neighbours, COUNT);
    wrap(neighbours + COUNT, COUNT);
    note(faulty_add_to_view(device, all, view_of(neighbours, COUNT), 1));
    EXPECT(neighbours[COUNT] == 0);
}

static void view_overruns_overlapping_slice(void)
{
    wrap(neighbours, COUNT);
    wrap(neighbours + COUNT - 2, COUNT);
    note(faulty_add_to_view(device, all, view_of(neighbours, COUNT), 1));
}

static void view_of_freed_neighbour(void)
{
    wrap(neighbours, COUNT);
    kcc_free(wrap(neighbours + COUNT, COUNT));
    note(faulty_take_last(device, one, view_of(neighbours, COUNT), allocate(sizeof(int))));
    note(faulty_add_to_view(device, all, view_of(neighbours + COUNT, COUNT), 0));
}

static void view_of_no_buffer(void)
{
    note(faulty_add_to_view(device, all, view_of(neighbours, COUNT), 0));
}

static void read_one_based(int index)
{
    kcc_buffer *view = allocate(sizeof(faulty_view)), *out = allocate(sizeof(int));
    note(faulty_make_one_based(device, one, counting(), view));
    faulty_view seen;
    note(kcc_download(view, &seen, sizeof seen));
    EXPECT(seen.end - seen.begin == 5 * sizeof(int));
    note(faulty_read_through(device, one, view, index, out));
    EXPECT(index == 0 || first_of(out) == index - 1);
}

static void one_based(void)
{
    read_one_based(COUNT);
}

static void one_based_at_zero(void)
{
    read_one_based(0);
}

static void address_as_integer(void)
{
    wrap(neighbours, COUNT);
    note(faulty_from_integer(device, one, (uintptr_t)neighbours, COUNT - 1));
    EXPECT(neighbours[COUNT - 1] == 7);
    note(faulty_from_integer(device, one, (uintptr_t)neighbours, COUNT));
}

static void pointer_copied_by_words(void)
{
    kcc_buffer *view = allocate(sizeof(faulty_view)), *out = allocate(sizeof(int));
    note(faulty_copy_by_words(device, one, counting(), view));
    note(faulty_read_through(device, one, view, 3, out));
    EXPECT(first_of(out) == 2);
}

static void numbers_in_a_union(void)
{
    enum { WORDS = 1 << 18 };
    static uint64_t words[WORDS];
    kcc_buffer *out = allocate(sizeof words);
    note(faulty_store_numbers(device, (kcc_launch){.grid = {WORDS / 256}, .block = {256}}, out));
    note(kcc_download(out, words, sizeof words));
    for (uint64_t i = 0; i < WORDS; i++)
        EXPECT(words[i] == (i << 41 | 0x10001));
}

static void slice_held_in_a_struct(void)
{
    wrap(neighbours, 2 * COUNT);
    note(faulty_overrun_held_pointer(device, all, wrap(neighbours, COUNT - 1)));
}

static void stale_shared_pointer(void)
{
    kcc_buffer *pointer = allocate(sizeof(void *));
    note(faulty_leave_shared_pointer(device, one, pointer));
    note(faulty_follow_shared_pointer(device, one, pointer, counting()));
}

/* ---- One memory under two names ---- */

static void in_place(void)
{
    kcc_buffer *buffer = counting();
    note(faulty_shift(device, all, buffer, buffer, 0));
}

static void in_place_shifted(void)
{
    kcc_buffer *buffer = counting();
    note(faulty_shift(device, (kcc_launch){.grid = {1}, .block = {COUNT - 1}}, buffer, buffer, 1));
}

static void overlapping_in_step(void)
{
    note(faulty_shift(device, all, wrap(neighbours, COUNT + 1), wrap(neighbours + 1, COUNT), 1));
}

static void overlapping_out_of_step(void)
{
    note(faulty_shift(device, all, wrap(neighbours, COUNT), wrap(neighbours + 1, COUNT), 0));
}

static void race_with_constant_argument(void)
{
    note(faulty_race_through(device, all, wrap(neighbours, COUNT), view_of(neighbours, COUNT)));
}

/* ---- The log ---- */

static void repeated(void)
{
    for (int round = 0; round < 3; round++)
        note(faulty_shift(device, all, counting(), counting(), 1 + round));
    note(faulty_fill(device, all, allocate(sizeof(int)), COUNT));
}

static void last_error(void)
{
    EXPECT(faulty_shift(device, all, counting(), counting(), 1) == KCC_ERROR_FINDING);
    fputs(kcc_last_error(), stdout);
}

static void same_value(void)
{
    note(faulty_flag(device, all, counting()));
}

static void endless(void)
{
    note(faulty_spin(device, one, counting()));
}

/* ---- The process ---- */

static void *churn(void *unused)
{
    for (int round = 0; round < 1500; round++)
        kcc_free(counting());
    return unused;
}

static void threads_and_fork(void)
{
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        EXPECT(pthread_create(&threads[i], NULL, churn, NULL) == 0);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    if (fork() == 0)
        _exit(faulty_shift(device, all, counting(), counting(), 0));
    int status = -1;
    EXPECT(wait(&status) > 0 && status == 0);
}

static void child_has_a_finding(void)
{
    if (fork() == 0)
        _exit(faulty_shift(device, all, counting(), counting(), 1));
    EXPECT(wait(NULL) > 0);
    note(faulty_fill(device, all, allocate(sizeof(int)), COUNT));
}

#define SCENARIO(name) {#name, name}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        SCENARIO(written_by_everyone),
        SCENARIO(last_element_unwritten),
        SCENARIO(host_reads_unwritten),
        SCENARIO(freed_argument),
        SCENARIO(freed_then_read),
        SCENARIO(freed_twice),
        SCENARIO(list_across_launches),
        SCENARIO(list_freed),
        SCENARIO(views),
        SCENARIO(view_overruns_into_neighbour),
        SCENARIO(view_of_freed_neighbour),
        SCENARIO(view_of_no_buffer),
        SCENARIO(view_overruns_overlapping_slice),
        SCENARIO(one_based),
        SCENARIO(one_based_at_zero),
        SCENARIO(address_as_integer),
        SCENARIO(in_place),
        SCENARIO(in_place_shifted),
        SCENARIO(overlapping_in_step),
        SCENARIO(overlapping_out_of_step),
        SCENARIO(race_with_constant_argument),
        SCENARIO(repeated),
        SCENARIO(last_error),
        SCENARIO(same_value),
        SCENARIO(endless),
        SCENARIO(threads_and_fork),
        SCENARIO(child_has_a_finding),
        SCENARIO(pointer_copied_by_words),
        SCENARIO(numbers_in_a_union),
        SCENARIO(slice_held_in_a_struct),
        SCENARIO(stale_shared_pointer),
        SCENARIO(freed_and_untouched),
        SCENARIO(closed_device),
        SCENARIO(many_small_buffers),
    };
    if (kcc_open(count > 2 ? words[2] : NULL, &device) != KCC_OK) {
        puts(kcc_last_error());
        return 2;
    }
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
        if (strcmp(words[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return 0;
        }
    return 3;
}
