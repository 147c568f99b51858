/* Work that says which bytes it touches: copies, fills, and the calls of libraries. */
#include "hosts/cuda/runtime/checking/activity.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef struct {
    Rows rows;
    struct cudaExtent extent;
} Box;

static Box plain_box(const void *start, size_t size)
{
    return (Box){{(char *)start, size, 0}, {size, 1, 1}};
}

static size_t box_span(Box box)
{
    return rows_span(box.rows, box.extent);
}

static size_t row_count(Box box)
{
    return box.extent.height * box.extent.depth;
}

static size_t row_offset(Box box, size_t row)
{
    return row / box.extent.height * box.rows.slice_pitch + row % box.extent.height * box.rows.row_pitch;
}

static size_t offset_in(const Watched *allocation, Box box)
{
    return (uintptr_t)box.rows.start - (uintptr_t)allocation->start;
}

static bool holds_box(const Watched *allocation, Box box)
{
    const size_t offset = offset_in(allocation, box);
    return offset <= allocation->size && box_span(box) <= allocation->size - offset;
}

static Bytes box_bytes(const Watched *allocation, Box box)
{
    Bytes bytes = {0};
    for (size_t row = 0; row < row_count(box); row++) {
        const size_t start = offset_in(allocation, box) + row_offset(box, row);
        bytes_add(&bytes, start, start + box.extent.width);
    }
    return bytes;
}

/* ---- What a call is given ---- */

typedef enum { WANTS_EITHER, WANTS_DEVICE, WANTS_HOST } Wanted;

static void judge_box(const char *role, Box box, bool writes, Wanted wanted)
{
    if (!box_span(box))
        return;
    const Watched *allocation = watched_near(box.rows.start);
    const char *call = cuda_context.call_name, *verb = writes ? "writes" : "reads";
    Finding *finding = NULL;
    if (!box.rows.start)
        finding_make("out-of-bounds", false, place_here(NULL), NULL, "%s is given a null pointer as its %s",
                     call, role);
    else if (!allocation && wanted == WANTS_DEVICE)
        finding_make("address-space", false, place_here(NULL), NULL,
                     "%s takes its %s to be device memory, but it is the host's, or is invalid", call, role);
    else if (allocation && allocation->is_freed)
        finding = finding_make("use-after-free", false, place_here(NULL), NULL,
                               "%s %s %s that has been freed", call, verb, watched_noun(allocation));
    else if (allocation && !holds_box(allocation, box))
        finding = finding_make("out-of-bounds", false, place_here(NULL), NULL,
                               "%s %s %zu bytes at offset %td of its %s, which has %zu", call, verb,
                               box_span(box), (ptrdiff_t)offset_in(allocation, box), role, allocation->size);
    else if (allocation && allocation->kind == MEMORY_DEVICE && wanted == WANTS_HOST)
        finding = finding_make("address-space", false, place_here(NULL), NULL,
                               "%s takes its %s to be the host's memory, but it is the device's", call, role);
    if (finding)
        watched_note(finding, allocation);
}

static void judge_work(const Work *work)
{
    static const Wanted wanted[][2] = {[cudaMemcpyHostToHost] = {WANTS_HOST, WANTS_HOST},
                                       [cudaMemcpyHostToDevice] = {WANTS_DEVICE, WANTS_HOST},
                                       [cudaMemcpyDeviceToHost] = {WANTS_HOST, WANTS_DEVICE},
                                       [cudaMemcpyDeviceToDevice] = {WANTS_DEVICE, WANTS_DEVICE},
                                       [cudaMemcpyDefault] = {WANTS_EITHER, WANTS_EITHER}};
    const Copy *copy = &work->copy;
    if (work->kind == cudaGraphNodeTypeMemset) {
        judge_box("destination", (Box){work->fill.to, work->fill.extent}, true, WANTS_DEVICE);
    } else if (work->kind == cudaGraphNodeTypeMemcpy && (unsigned)copy->direction <= cudaMemcpyDefault) {
        judge_box("destination", (Box){copy->to, copy->extent}, true, wanted[copy->direction][0]);
        judge_box("source", (Box){copy->from, copy->extent}, false, wanted[copy->direction][1]);
    }
}

/* Few programs ask whether a launch has started. This is only a warning, since some try the limits. */
static void report_refused_launch(const Launch *launch, cudaError_t error)
{
    const dim3 grid = launch->grid, block = launch->block;
    finding_make("launch", true, place_at(launch->file, launch->line), NULL,
                 "the kernel does not run: grid (%u,%u,%u), block (%u,%u,%u) and %zu bytes of dynamic shared "
                 "memory give %s",
                 grid.x, grid.y, grid.z, block.x, block.y, block.z, launch->shared_bytes,
                 cudaGetErrorName(error));
}

void checking_refuse_work(const Work *work, cudaError_t error)
{
    if (!is_sanitizing())
        return;
    checker_lock();
    if (work->kind == cudaGraphNodeTypeKernel)
        report_refused_launch(&work->launch, error);
    judge_work(work);
    checker_unlock();
}

void checking_refuse_symbol(const void *symbol, size_t offset, size_t size, bool writes,
                            enum cudaMemcpyKind kind)
{
    if (!is_sanitizing())
        return;
    size_t whole;
    const void *variable = variable_find(symbol, &whole);
    checker_lock();
    const Watched *allocation = watched_near(variable);
    const char *call = cuda_context.call_name;
    if (!allocation)
        finding_make("address-space", false, place_here(NULL), NULL,
                     "%s is given a symbol that is not a __device__ or __constant__ variable", call);
    else if (offset > allocation->size || size > allocation->size - offset)
        finding_make("out-of-bounds", false, place_here(NULL), NULL,
                     "%s %s %zu bytes at offset %zu of '%s', which has %zu", call,
                     writes ? "writes" : "reads", size, offset, allocation->variable, allocation->size);
    else if ((unsigned)kind <= cudaMemcpyDefault)
        finding_make("address-space", false, place_here(NULL), NULL,
                     "%s is given a direction in which '%s' would be the host's memory", call,
                     allocation->variable);
    checker_unlock();
}

/* ---- What the work does ---- */

/* Opens the allocation that the box starts in, and returns it if it is live and holds all of the box. */
static Watched *open_box(Box box)
{
    Watched *allocation = box_span(box) ? watched_near(box.rows.start) : NULL;
    if (!allocation)
        return NULL;
    watched_open(allocation, PROT_READ | PROT_WRITE);
    return !allocation->is_freed && holds_box(allocation, box) ? allocation : NULL;
}

static void mark_box_written(Watched *allocation, Box box)
{
    if (box_span(box) == box.extent.width * row_count(box))
        box = plain_box(box.rows.start, box_span(box));
    for (size_t row = 0; row < row_count(box); row++)
        watched_mark_written(allocation, offset_in(allocation, box) + row_offset(box, row), box.extent.width);
}

/* Copying out memory that is only partly written is usual, and harmless. */
static void check_some_written(const Watched *allocation, Box box)
{
    const unsigned char *flags = allocation->watch.unwritten;
    if (!allocation->is_blank && !flags)
        return;
    for (size_t row = 0; flags && row < row_count(box); row++)
        if (memchr(flags + offset_in(allocation, box) + row_offset(box, row), false, box.extent.width))
            return;
    watched_note(finding_make("uninitialized-read", true, activity.deed.place, NULL,
                              "%s reads only bytes of device memory that nothing has written",
                              activity.deed.name),
                 allocation);
}

static void copy_flags(Watched *to, Box target, Watched *from, Box source)
{
    const unsigned char *flags = watched_flags(from) + offset_in(from, source);
    if (!watched_flags(to))
        to->watch.unwritten = checker_require(calloc(to->size, 1));
    for (size_t row = 0; row < row_count(source); row++)
        memmove(to->watch.unwritten + offset_in(to, target) + row_offset(target, row),
                flags + row_offset(source, row), source.extent.width);
}

static bool are_equal(Box target, Box source)
{
    for (size_t row = 0; row < row_count(source); row++)
        if (memcmp(target.rows.start + row_offset(target, row), source.rows.start + row_offset(source, row),
                   source.extent.width) != 0)
            return false;
    return true;
}

/* A copy onto itself changes nothing, in whatever order it is made. */
static void check_overlap(const Watched *allocation, Box target, Box source)
{
    if (target.rows.start == source.rows.start)
        return;
    const Bytes written = box_bytes(allocation, target), read = box_bytes(allocation, source);
    const size_t byte = bytes_first_common(&written, &read);
    if (byte != NO_BYTE)
        watched_note(finding_make("race", false, activity.deed.place, NULL,
                                  "the source and the destination of %s overlap, at byte %zu of %s",
                                  activity.deed.name, byte, watched_noun(allocation)),
                     allocation);
    free(written.words);
    free(read.words);
}

static void follow_copy(Box target, Box source)
{
    Watched *to = open_box(target), *from = open_box(source);
    if (to && to == from)
        check_overlap(to, target, source);
    if (from)
        activity_touches(from, (Access){.bytes = box_bytes(from, source)});
    if (to)
        activity_touches(to, (Access){.bytes = box_bytes(to, target),
                                      .kind = KCC_TOUCH_WRITES,
                                      .is_idle = to->history && are_equal(target, source)});
    const bool ends_on_device = to && to->kind == MEMORY_DEVICE;
    if (from && !ends_on_device)
        check_some_written(from, source);
    if (ends_on_device && from && (from->is_blank || from->watch.unwritten))
        copy_flags(to, target, from, source);
    else if (ends_on_device)
        mark_box_written(to, target);
}

static void follow_touch(const char *parameter, Box box, bool writes)
{
    Watched *allocation = open_box(box);
    if (!allocation)
        return;
    activity_touches(allocation, (Access){.bytes = box_bytes(allocation, box),
                                          .kind = writes ? KCC_TOUCH_WRITES : 0,
                                          .parameter = checker_intern(parameter)});
    if (writes)
        mark_box_written(allocation, box);
    else
        check_some_written(allocation, box);
}

void checking_begin_work(const Work *work, Stream *stream)
{
    if (!is_sanitizing())
        return;
    checker_lock();
    judge_work(work);
    if (work->kind == cudaGraphNodeTypeKernel)
        activity_begin_launch(&work->launch, stream);
    else
        activity_begin(cuda_context.call_name, stream, NULL);
    if (work->kind == cudaGraphNodeTypeMemcpy)
        follow_copy((Box){work->copy.to, work->copy.extent}, (Box){work->copy.from, work->copy.extent});
    else if (work->kind == cudaGraphNodeTypeMemset)
        follow_touch(NULL, (Box){work->fill.to, work->fill.extent}, true);
    checker_unlock();
}

void checking_begin_reset(void *start, size_t size)
{
    if (!is_sanitizing())
        return;
    checker_lock();
    activity_begin(NULL, NULL, NULL);
    open_box(plain_box(start, size));
    checker_unlock();
}

void checking_library_touches(const char *parameter, Rows rows, struct cudaExtent extent, bool writes)
{
    if (!is_sanitizing())
        return;
    char role[96];
    snprintf(role, sizeof role, "'%.80s'", parameter);
    checker_lock();
    judge_box(role, (Box){rows, extent}, writes, WANTS_DEVICE);
    follow_touch(parameter, (Box){rows, extent}, writes);
    checker_unlock();
}
