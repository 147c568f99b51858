/* <cuda/pipeline>, for pipelines that belong to one thread. */
namespace cuda
{

/* Starts one thread's share of a copy by `threads` threads. CUDA does not say who copies what. The sanitizer
 * allows for that only in a group whose threads it knows, so the turns go backwards, against the obvious
 * order. */
template <class T, class U>
__device__ void _Start_copy(unsigned rank, unsigned threads, T *target, U *source, size_t bytes)
{
    size_t done = 0;
    if constexpr (std::is_same_v<const T, const U> && !std::is_void_v<T>) {
        for (size_t element = threads - 1 - rank; element < bytes / sizeof(T); element += threads)
            __kcc_copy(target + element, source + element, sizeof(T));
        done = bytes - bytes % sizeof(T);
    }
    for (size_t byte = done + (threads - 1 - rank); byte < bytes; byte += threads)
        __kcc_copy((char *)target + byte, (const char *)source + byte, 1);
}

/* A group of the user's own type may be any set of threads, so nothing is checked of it. */
template <class Group, class = void> constexpr bool _Has_mask = false;
template <class Group>
constexpr bool _Has_mask<Group, decltype((void)std::declval<const Group &>().__mask())> = true;
template <class Group, class = void> constexpr bool _Is_block = false;
template <class Group> constexpr bool _Is_block<Group, decltype((void)Group::group_index())> = true;

/* `Size` is the type in which the user gave the size. */
template <class Size> constexpr size_t _Promised_alignment = 1;

template <class Size, class Group, class T, class U>
__device__ void _Start_group_copy(const Group &group, T *target, U *source, size_t bytes)
{
    if constexpr (_Is_block<Group>)
        __kcc_copy_is_collective(target, source, bytes, 0);
    else if constexpr (_Has_mask<Group>)
        __kcc_copy_is_collective(target, source, bytes, group.__mask());
    if constexpr (_Promised_alignment<Size> > 1)
        __kcc_copy_is_aligned(target, source, bytes, _Promised_alignment<Size>);
    const unsigned share = __kcc_copy_share(group.thread_rank(), group.size());
    return _Start_copy(share, group.size(), target, source, bytes);
}

/* ---- With cuda ---- */

template <size_t Alignment> struct aligned_size_t {
    static constexpr size_t align = Alignment;
    size_t value;
    explicit constexpr aligned_size_t(size_t size) : value(size) {}
    constexpr operator size_t() const { return value; }
};

/* No copy instruction needs more than 16. */
template <size_t Alignment>
constexpr size_t _Promised_alignment<aligned_size_t<Alignment>> = Alignment < 16 ? Alignment : 16;

template <thread_scope Scope> struct pipeline {
    static_assert(Scope == thread_scope_thread, "a cuda::pipeline that threads share is not supported");
    unsigned _pending; /* The batches that are committed, and not yet waited for. */

    __device__ void producer_acquire() { return (void)0; }
    __device__ void producer_commit()
    {
        __pipeline_commit();
        _pending++;
    }
    __device__ void consumer_wait()
    {
        if (_pending > 0)
            __pipeline_wait_prior(--_pending);
    }
    __device__ void consumer_release() { return (void)0; }
    __device__ bool quit() { return true; }
};

__device__ pipeline<thread_scope_thread> make_pipeline() { return pipeline<thread_scope_thread>{0}; }

template <unsigned char Prior>
__device__ void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &pipe)
{
    __pipeline_wait_prior(Prior);
    pipe._pending = Prior;
}

template <class T, class U, class Size, thread_scope Scope>
__device__ void memcpy_async(T *target, U *source, Size bytes, pipeline<Scope> &pipe)
{
    if constexpr (_Promised_alignment<Size> > 1)
        __kcc_copy_is_aligned(target, source, bytes, _Promised_alignment<Size>);
    return _Start_copy(0, 1, target, source, bytes);
}

template <class Group, class T, class U, class Size, thread_scope Scope>
__device__ void memcpy_async(const Group &group, T *target, U *source, Size bytes, pipeline<Scope> &pipe)
{
    return _Start_group_copy<Size>(group, target, source, bytes);
}

} // namespace cuda
