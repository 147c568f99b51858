/* <cuda/atomic>: the atomics of <cuda/std/atomic>, with a scope. */
namespace cuda
{

/* ---- With cuda ---- */

enum thread_scope {
    thread_scope_system = 0,
    thread_scope_device = 1,
    thread_scope_block = 2,
    thread_scope_thread = 10,
};

using memory_order = std::memory_order;
using std::memory_order_acq_rel;
using std::memory_order_acquire;
using std::memory_order_consume;
using std::memory_order_relaxed;
using std::memory_order_release;
using std::memory_order_seq_cst;

/* The IR's MemoryScope. A launch has one device, so the system's scope is the device's. */
template <thread_scope Scope>
constexpr int _Memory_scope = Scope == thread_scope_thread ? 2 : Scope == thread_scope_block;

__device__ void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system)
{
    if (scope == thread_scope_block)
        __kcc_fence(order, _Memory_scope<thread_scope_block>);
    else if (scope != thread_scope_thread)
        __kcc_fence(order, _Memory_scope<thread_scope_device>);
}

template <class T, thread_scope Scope = thread_scope_system>
struct atomic : std::atomic<T, _Memory_scope<Scope>> {
    atomic() = default;
    constexpr atomic(T value) : std::atomic<T, _Memory_scope<Scope>>(value) {}
    __device__ T operator=(T value) { return this->store(value), value; }
};

template <class T, thread_scope Scope = thread_scope_system>
struct atomic_ref : std::_Atomic_base<std::remove_cv_t<T>, _Memory_scope<Scope>, std::_Referred<T>> {
    explicit constexpr atomic_ref(T &target)
        : std::_Atomic_base<std::remove_cv_t<T>, _Memory_scope<Scope>, std::_Referred<T>>{{&target}}
    {
    }
    __device__ T operator=(T value) const { return this->store(value), value; }
};

} // namespace cuda
