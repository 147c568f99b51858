/* Copies and fills. Every form is reduced to rows of bytes in three dimensions. */
#include <string.h>

#include "hosts/cuda/runtime/allocations.h"
#include "hosts/cuda/runtime/checking/checking.h"
#include "hosts/cuda/runtime/work.h"

static bool is_empty(struct cudaExtent extent)
{
    return !extent.width || !extent.height || !extent.depth;
}

size_t rows_span(Rows rows, struct cudaExtent extent)
{
    if (is_empty(extent))
        return 0;
    size_t down, back, span;
    const bool overflows = __builtin_mul_overflow(extent.height - 1, rows.row_pitch, &down) ||
                           __builtin_mul_overflow(extent.depth - 1, rows.slice_pitch, &back) ||
                           __builtin_add_overflow(down, back, &span) ||
                           __builtin_add_overflow(span, extent.width, &span);
    return overflows ? SIZE_MAX : span;
}

static char *row_at(Rows rows, size_t row, size_t slice)
{
    return rows.start + row * rows.row_pitch + slice * rows.slice_pitch;
}

/* ---- Checks ---- */

static cudaError_t check_rows(Rows rows, struct cudaExtent extent, bool must_be_known)
{
    const Allocation *allocation = allocation_at(rows.start);
    const size_t span = rows_span(rows, extent);
    REQUIRE(allocation ? allocation_holds(allocation, rows.start, span)
                       : rows.start && !must_be_known && span <= PTRDIFF_MAX,
            cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t copy_check(const Copy *copy)
{
    const enum cudaMemcpyKind direction = copy->direction;
    if (is_empty(copy->extent))
        return cudaSuccess;
    REQUIRE((unsigned)direction <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
    const bool is_within = direction == cudaMemcpyDeviceToDevice;
    TRY(check_rows(copy->to, copy->extent, is_within || direction == cudaMemcpyHostToDevice));
    return check_rows(copy->from, copy->extent, is_within || direction == cudaMemcpyDeviceToHost);
}

cudaError_t fill_check(const Fill *fill)
{
    if (is_empty(fill->extent))
        return cudaSuccess;
    REQUIRE(fill->extent.height == 1 || fill->extent.width <= fill->to.row_pitch, cudaErrorInvalidValue);
    return check_rows(fill->to, fill->extent, true);
}

/* ---- Doing them ---- */

/* Copies the bytes, or with no source fills them. One core cannot use all the memory's bandwidth, so a long
 * run is shared out, except where the checker watches each thread's accesses. */
static void write_bytes(char *to, const char *from, int byte, size_t size)
{
    enum { SHORTEST_SHARED_BYTES = 8 << 20, PIECE_BYTES = 2 << 20 };
    const bool overlaps =
        from && ((uintptr_t)to - (uintptr_t)from < size || (uintptr_t)from - (uintptr_t)to < size);
    if (size < SHORTEST_SHARED_BYTES || overlaps || cuda_context.mode != MODE_RUN) {
        from ? memmove(to, from, size) : memset(to, byte, size);
        return;
    }
#pragma omp parallel for schedule(guided)
    for (size_t offset = 0; offset < size; offset += PIECE_BYTES)
        write_bytes(to + offset, from ? from + offset : NULL, byte,
                    size - offset < PIECE_BYTES ? size - offset : PIECE_BYTES);
}

void copy_run(const Copy *copy)
{
    const struct cudaExtent extent = copy->extent;
    for (size_t slice = 0; !is_empty(extent) && slice < extent.depth; slice++)
        for (size_t row = 0; row < extent.height; row++)
            write_bytes(row_at(copy->to, row, slice), row_at(copy->from, row, slice), 0, extent.width);
}

void fill_run(const Fill *fill)
{
    const struct cudaExtent extent = fill->extent;
    for (size_t slice = 0; !is_empty(extent) && slice < extent.depth; slice++) {
        for (size_t row = 0; row < extent.height; row++) {
            char *start = row_at(fill->to, row, slice);
            if (fill->value_bytes == 1)
                write_bytes(start, NULL, (int)fill->value, extent.width);
            else
                for (size_t offset = 0; offset < extent.width; offset += fill->value_bytes)
                    memcpy(start + offset, &fill->value, fill->value_bytes);
        }
    }
}

/* ---- Copies ---- */

static cudaError_t copy_2d(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                           size_t height, enum cudaMemcpyKind kind, cudaStream_t stream, Timing timing)
{
    REQUIRE(height <= 1 || (width <= to_pitch && width <= from_pitch), cudaErrorInvalidPitchValue);
    /* One row needs no pitch, but one that is given must hold it. */
    REQUIRE(!height || ((!to_pitch || width <= to_pitch) && (!from_pitch || width <= from_pitch)),
            cudaErrorInvalidValue);
    const Copy copy = {{to, to_pitch, 0}, {(char *)from, from_pitch, 0}, {width, height, 1}, kind};
    return work_submit(&(Work){cudaGraphNodeTypeMemcpy, .copy = copy}, stream, timing);
}

static cudaError_t copy_1d(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                           cudaStream_t stream, Timing timing)
{
    return copy_2d(to, size, from, size, size, 1, kind, stream, timing);
}

/* Whether the extent fits the pitches from that position. One row needs no pitch, and one slice no height. */
static bool fits_pitches(struct cudaPitchedPtr pointer, struct cudaPos position, struct cudaExtent extent)
{
    const bool is_one_row = extent.height <= 1 && extent.depth <= 1;
    return (is_one_row || position.x + extent.width <= pointer.pitch) &&
           (extent.depth <= 1 || position.y + extent.height <= pointer.ysize);
}

static cudaError_t locate_rows(struct cudaPitchedPtr pointer, struct cudaPos position,
                               struct cudaExtent extent, Rows *rows)
{
    REQUIRE(pointer.ptr && fits_pitches(pointer, position, extent), cudaErrorInvalidValue);
    REQUIRE(!pointer.ysize || extent.height <= 1 || position.y + extent.height <= pointer.ysize,
            cudaErrorInvalidValue);
    *rows = (Rows){pointer.ptr, pointer.pitch, pointer.pitch * pointer.ysize};
    rows->start = row_at(*rows, position.y, position.z) + position.x;
    return cudaSuccess;
}

cudaError_t copy_describe(const struct cudaMemcpy3DParms *parameters, Work *work)
{
    REQUIRE(parameters && !parameters->srcArray && !parameters->dstArray, cudaErrorInvalidValue);
    REQUIRE(fits_pitches(parameters->srcPtr, (struct cudaPos){0}, parameters->extent) &&
                fits_pitches(parameters->dstPtr, (struct cudaPos){0}, parameters->extent),
            cudaErrorInvalidPitchValue);
    *work = (Work){cudaGraphNodeTypeMemcpy,
                   .copy = {.extent = parameters->extent, .direction = parameters->kind}};
    TRY(locate_rows(parameters->dstPtr, parameters->dstPos, parameters->extent, &work->copy.to));
    return locate_rows(parameters->srcPtr, parameters->srcPos, parameters->extent, &work->copy.from);
}

static cudaError_t copy_3d(const struct cudaMemcpy3DParms *parameters, cudaStream_t stream, Timing timing)
{
    Work work;
    TRY(copy_describe(parameters, &work));
    return work_submit(&work, stream, timing);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return copy_1d(to, from, size, kind, NULL, SYNCHRONOUS);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return copy_1d(to, from, size, kind, stream, ASYNCHRONOUS);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return copy_2d(to, to_pitch, from, from_pitch, width, height, kind, NULL, SYNCHRONOUS);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return copy_2d(to, to_pitch, from, from_pitch, width, height, kind, stream, ASYNCHRONOUS);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return copy_3d(copy, NULL, SYNCHRONOUS);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return copy_3d(copy, stream, ASYNCHRONOUS);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t size,
                                cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(to_device == 0 && from_device == 0, cudaErrorInvalidDevice);
    return copy_1d(to, from, size, cudaMemcpyDeviceToDevice, stream, ASYNCHRONOUS);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return cudaMemcpyPeerAsync(to, to_device, from, from_device, size, NULL);
}

/* ---- Symbols ---- */

static cudaError_t locate_symbol(const void *symbol, size_t offset, size_t size, void **start)
{
    size_t whole;
    char *variable = variable_find(symbol, &whole);
    REQUIRE(variable, cudaErrorInvalidSymbol);
    REQUIRE(start && offset <= whole && size <= whole - offset, cudaErrorInvalidValue);
    *start = variable + offset;
    return cudaSuccess;
}

/* `host` is the end that is not the symbol, and `usual` the direction if that end is on the host. */
static cudaError_t copy_symbol(const void *symbol, size_t offset, const void *host, size_t size,
                               enum cudaMemcpyKind usual, enum cudaMemcpyKind kind, cudaStream_t stream,
                               Timing timing)
{
    if (size == 0)
        return cudaSuccess;
    void *start = NULL;
    cudaError_t error = locate_symbol(symbol, offset, size, &start);
    if (error == cudaSuccess && kind != usual && kind != cudaMemcpyDeviceToDevice &&
        kind != cudaMemcpyDefault)
        error = fail(cudaErrorInvalidMemcpyDirection);
    if (error != cudaSuccess) {
        checking_refuse_symbol(symbol, offset, size, usual == cudaMemcpyHostToDevice, kind);
        return error;
    }
    return usual == cudaMemcpyHostToDevice ? copy_1d(start, host, size, kind, stream, timing)
                                           : copy_1d((void *)host, start, size, kind, stream, timing);
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return locate_symbol(symbol, 0, 0, pointer);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(size, cudaErrorInvalidValue);
    REQUIRE(variable_find(symbol, size), cudaErrorInvalidSymbol);
    return cudaSuccess;
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                               enum cudaMemcpyKind kind)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return copy_symbol(symbol, offset, from, size, cudaMemcpyHostToDevice, kind, NULL, SYNCHRONOUS);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return copy_symbol(symbol, offset, from, size, cudaMemcpyHostToDevice, kind, stream, ASYNCHRONOUS);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return copy_symbol(symbol, offset, to, size, cudaMemcpyDeviceToHost, kind, NULL, SYNCHRONOUS);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return copy_symbol(symbol, offset, to, size, cudaMemcpyDeviceToHost, kind, stream, ASYNCHRONOUS);
}

/* ---- Fills ---- */

static cudaError_t fill_bytes(struct cudaPitchedPtr to, int byte, struct cudaExtent extent,
                              cudaStream_t stream, Timing timing)
{
    REQUIRE(is_empty(extent) || extent.depth == 1 || extent.height <= to.ysize, cudaErrorInvalidValue);
    const Fill fill = {{to.ptr, to.pitch, to.pitch * to.ysize}, extent, (unsigned char)byte, 1};
    return work_submit(&(Work){cudaGraphNodeTypeMemset, .fill = fill}, stream, timing);
}

static cudaError_t fill_2d(void *to, size_t pitch, int byte, size_t width, size_t height, cudaStream_t stream,
                           Timing timing)
{
    return fill_bytes((struct cudaPitchedPtr){to, pitch, width, height}, byte,
                      (struct cudaExtent){width, height, 1}, stream, timing);
}

cudaError_t cudaMemset(void *to, int byte, size_t size)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return fill_2d(to, size, byte, size, 1, NULL, SYNCHRONOUS);
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return fill_2d(to, size, byte, size, 1, stream, ASYNCHRONOUS);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return fill_2d(to, pitch, byte, width, height, NULL, SYNCHRONOUS);
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height,
                              cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return fill_2d(to, pitch, byte, width, height, stream, ASYNCHRONOUS);
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int byte, struct cudaExtent extent)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return fill_bytes(to, byte, extent, NULL, SYNCHRONOUS);
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int byte, struct cudaExtent extent,
                              cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return fill_bytes(to, byte, extent, stream, ASYNCHRONOUS);
}
