/* <cuda/std/atomic>, and what <cuda/atomic> shares with it. A Scope here is a MemoryScope of the IR. */
namespace std
{

/* ---- With cuda ---- */

enum memory_order {
    memory_order_relaxed = 0,
    memory_order_consume = 1,
    memory_order_acquire = 2,
    memory_order_release = 3,
    memory_order_acq_rel = 4,
    memory_order_seq_cst = 5,
};

__device__ void atomic_thread_fence(memory_order order) { return __kcc_fence(order, 0); }

/* The integer as which a value is loaded, stored and compared. */
template <class T>
using _Atomic_word = conditional_t<is_integral_v<T> && sizeof(T) >= 4, T,
                                   conditional_t<(sizeof(T) > 4), unsigned long long, unsigned>>;

template <class To, class From> __device__ To _Copy_bits(From from)
{
    To to = {};
    memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
    return to;
}

template <class To, class From, enable_if_t<is_integral_v<To> && is_integral_v<From>, int> = 0>
__device__ To _Same_bits(From from)
{
    return (To)from;
}
template <class To, class From, enable_if_t<!is_integral_v<To> || !is_integral_v<From>, int> = 0>
__device__ To _Same_bits(From from)
{
    return std::_Copy_bits<To>(from);
}

/* The operations on the value that a Cell holds or refers to. Like CUDA's atomic_ref, they change it through
 * a const object. */
template <class T, int Scope, class Cell> struct _Atomic_base {
    static_assert(sizeof(T) <= 8 && !is_pointer_v<T>,
                  "atomic pointers, and atomic values of more than 8 bytes, are not supported");
    using value_type = T;
    using _Word = _Atomic_word<T>;
    static constexpr bool is_always_lock_free = true;
    static constexpr size_t required_alignment = sizeof(T);
    Cell _cell;

    __device__ _Word *_word() const { return (_Word *)_cell._address(); }
    __device__ T *_number() const
    {
        static_assert(sizeof(T) >= 4, "atomic arithmetic on fewer than 4 bytes is not supported");
        return (T *)_cell._address();
    }

    __device__ bool is_lock_free() const { return true; }
    __device__ T load(memory_order order = memory_order_seq_cst) const
    {
        return std::_Same_bits<T>(__kcc_load(_word(), order, Scope));
    }
    __device__ void store(T value, memory_order order = memory_order_seq_cst) const
    {
        return __kcc_store(_word(), std::_Same_bits<_Word>(value), order, Scope);
    }
    __device__ T exchange(T value, memory_order order = memory_order_seq_cst) const
    {
        return std::_Same_bits<T>(__kcc_exchange(_word(), std::_Same_bits<_Word>(value), order, Scope));
    }

    /* A builtin has one order whatever its outcome, so a load does the acquiring if only success asks for it.
     */
    __device__ bool compare_exchange_strong(T &expected, T value, memory_order success,
                                            memory_order failure) const
    {
        _Word guess = std::_Same_bits<_Word>(expected), word = std::_Same_bits<_Word>(value), seen = 0;
        if (failure == memory_order_relaxed && success != memory_order_relaxed &&
            success != memory_order_release) {
            if (success < memory_order_release)
                seen = __kcc_swap_if(_word(), guess, word, memory_order_relaxed, Scope);
            else
                seen = __kcc_swap_if(_word(), guess, word, memory_order_release, Scope);
            if (seen == guess)
                __kcc_load(_word(), memory_order_acquire, Scope);
        } else {
            seen = __kcc_swap_if(_word(), guess, word, success, Scope);
            if (failure != memory_order_relaxed &&
                (success == memory_order_relaxed || success == memory_order_release))
                if (seen != guess)
                    __kcc_load(_word(), memory_order_acquire, Scope);
        }
        if (seen != guess)
            expected = std::_Same_bits<T>(seen);
        return seen == guess;
    }
    __device__ bool compare_exchange_strong(T &expected, T value,
                                            memory_order order = memory_order_seq_cst) const
    {
        return compare_exchange_strong(expected, value, order,
                                       order == memory_order_release ? memory_order_relaxed : order);
    }
    template <class... Orders>
    __device__ bool compare_exchange_weak(T &expected, T value, Orders... orders) const
    {
        return compare_exchange_strong(expected, value, orders...);
    }

    __device__ void wait(T old, memory_order order = memory_order_seq_cst) const
    {
        while (__kcc_load(_word(), order, Scope) == std::_Same_bits<_Word>(old)) {
        }
    }
    __device__ void notify_one() const { return (void)0; }
    __device__ void notify_all() const { return (void)0; }

    __device__ T fetch_add(T value, memory_order order = memory_order_seq_cst) const
    {
        return __kcc_add(_number(), value, order, Scope);
    }
    __device__ T fetch_sub(T value, memory_order order = memory_order_seq_cst) const
    {
        if constexpr (is_integral_v<T>)
            value = __kcc_subtract(_number(), value, order, Scope);
        else
            value = fetch_add(-value, order);
        return value;
    }
    __device__ T fetch_and(T value, memory_order order = memory_order_seq_cst) const
    {
        return __kcc_and(_number(), value, order, Scope);
    }
    __device__ T fetch_or(T value, memory_order order = memory_order_seq_cst) const
    {
        return __kcc_or(_number(), value, order, Scope);
    }
    __device__ T fetch_xor(T value, memory_order order = memory_order_seq_cst) const
    {
        return __kcc_xor(_number(), value, order, Scope);
    }
    template <bool IsMaximum> __device__ T _fetch_extreme(T value, memory_order order) const
    {
        T old = T();
        if constexpr (!is_integral_v<T>) {
            old = load(memory_order_relaxed);
            while (
                !compare_exchange_strong(old, (IsMaximum ? old < value : value < old) ? value : old, order)) {
            }
        } else if constexpr (IsMaximum) {
            old = __kcc_max(_number(), value, order, Scope);
        } else {
            old = __kcc_min(_number(), value, order, Scope);
        }
        return old;
    }
    __device__ T fetch_min(T value, memory_order order = memory_order_seq_cst) const
    {
        return _fetch_extreme<false>(value, order);
    }
    __device__ T fetch_max(T value, memory_order order = memory_order_seq_cst) const
    {
        return _fetch_extreme<true>(value, order);
    }

    /* Atomic sums wrap, so the new value is computed without a sign. */
    using _Wrapping = conditional_t<is_integral_v<T>, conditional_t<sizeof(T) == 8, size_t, unsigned>, T>;
    __device__ operator T() const { return load(); }
    __device__ T operator+=(T value) const { return (_Wrapping)fetch_add(value) + (_Wrapping)value; }
    __device__ T operator-=(T value) const { return (_Wrapping)fetch_sub(value) - (_Wrapping)value; }
    __device__ T operator&=(T value) const { return fetch_and(value) & value; }
    __device__ T operator|=(T value) const { return fetch_or(value) | value; }
    __device__ T operator^=(T value) const { return fetch_xor(value) ^ value; }
    __device__ T operator++() const { return *this += 1; }
    __device__ T operator--() const { return *this -= 1; }
    __device__ T operator++(int) const { return fetch_add(1); }
    __device__ T operator--(int) const { return fetch_sub(1); }
};

/* As in CUDA, a small value takes four bytes. */
template <class T> struct _Held {
    alignas(_Atomic_word<T>) conditional_t<sizeof(T) < 4, unsigned, T> _value;
    __device__ auto _address() const { return &_value; }
};

template <class T> struct _Referred {
    static_assert(sizeof(T) == 4 || sizeof(T) == 8, "an atomic_ref must refer to 4 or 8 bytes");
    T *_target;
    __device__ T *_address() const { return _target; }
};

template <class T, int Scope = 0> struct atomic : _Atomic_base<T, Scope, _Held<T>> {
    atomic() = default;
    constexpr atomic(T value) : _Atomic_base<T, Scope, _Held<T>>{{value}} {}
    atomic(const atomic &) = delete;
    __device__ T operator=(T value) { return this->store(value), value; }
};

template <class T, int Scope = 0> struct atomic_ref : _Atomic_base<remove_cv_t<T>, Scope, _Referred<T>> {
    explicit constexpr atomic_ref(T &target) : _Atomic_base<remove_cv_t<T>, Scope, _Referred<T>>{{&target}} {}
    __device__ T operator=(T value) const { return this->store(value), value; }
};

} // namespace std
