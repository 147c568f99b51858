/* <cuda/pipeline>, for pipelines that belong to one thread. */
namespace cuda
{

/* Starts one thread's share of a copy by `threads` threads. CUDA does not say who copies what. The threads
 * take their turns backwards here, so that the checkers find code which counts on the obvious order. */
template <class T, class U>
__device__ void _Start_copy(unsigned rank, unsigned threads, T *target, U *source, size_t bytes)
{
    size_t done = 0;
    if constexpr (std::is_same_v<const T, const U> && !std::is_void_v<T>) {
        for (size_t element = threads - 1 - rank; element < bytes / sizeof(T); element += threads)
            __pipeline_memcpy_async(target + element, source + element, sizeof(T));
        done = bytes - bytes % sizeof(T);
    }
    for (size_t byte = done + (threads - 1 - rank); byte < bytes; byte += threads)
        __pipeline_memcpy_async((char *)target + byte, (const char *)source + byte, 1);
}

/* ---- With cuda ---- */

template <size_t Alignment> struct aligned_size_t {
    static constexpr size_t align = Alignment;
    size_t value;
    explicit constexpr aligned_size_t(size_t size) : value(size) {}
    constexpr operator size_t() const { return value; }
};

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

template <class T, class U, thread_scope Scope>
__device__ void memcpy_async(T *target, U *source, size_t bytes, pipeline<Scope> &pipe)
{
    return _Start_copy(0, 1, target, source, bytes);
}

template <class Group, class T, class U, thread_scope Scope>
__device__ void memcpy_async(const Group &group, T *target, U *source, size_t bytes, pipeline<Scope> &pipe)
{
    return _Start_copy(group.thread_rank(), group.size(), target, source, bytes);
}

} // namespace cuda
