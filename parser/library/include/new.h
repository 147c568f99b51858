/* What `new T[n]` and `delete` call in a whole CUDA program. As in the Itanium ABI, an array whose elements
 * have a destructor keeps its length just before them. */

template <class T> __device__ constexpr size_t __array_cookie()
{
    return __has_trivial_destructor(T) ? 0 : alignof(T) > sizeof(size_t) ? alignof(T) : sizeof(size_t);
}

template <class T, bool HasParentheses> __device__ T *__new_array(size_t count)
{
    char *memory = (char *)__kcc_allocate(__array_cookie<T>() + count * sizeof(T));
    if (!memory)
        return nullptr;
    T *items = (T *)(memory + __array_cookie<T>());
    if constexpr (__array_cookie<T>() != 0)
        ((size_t *)items)[-1] = count;
    for (size_t index = 0; (HasParentheses || !__is_trivial(T)) && index < count; index++) {
        if constexpr (HasParentheses)
            new (items + index) T();
        else
            new (items + index) T;
    }
    return items;
}

template <class T> __device__ T *__new_default_array(size_t count) { return __new_array<T, false>(count); }
template <class T> __device__ T *__new_value_array(size_t count) { return __new_array<T, true>(count); }

template <class T> __device__ void __delete_object(T *object)
{
    if constexpr (__is_class(T)) {
        if (object)
            object->~T();
    }
    __kcc_release((void *)object);
}

template <class T> __device__ void __delete_array(T *items)
{
    if constexpr (__is_class(T)) {
        if (items && __array_cookie<T>() != 0) {
            for (size_t count = ((const size_t *)items)[-1]; count > 0; count--)
                items[count - 1].~T();
            items = (T *)((char *)items - __array_cookie<T>());
        }
    }
    __kcc_release((void *)items);
}
