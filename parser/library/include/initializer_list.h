/* <initializer_list>. sema/ fills the two fields, and knows them by their order. */
namespace std
{

template <class T> class initializer_list
{
    const T *_first;
    size_t _count;

public:
    constexpr initializer_list() : _first(nullptr), _count(0) {}

    /* Read only if named: */
    using value_type = T;
    using reference = const T &;
    using const_reference = const T &;
    using size_type = size_t;
    using iterator = const T *;
    using const_iterator = const T *;

    constexpr size_t size() const { return _count; }
    constexpr const T *begin() const { return _first; }
    constexpr const T *end() const { return _first + _count; }
};

} // namespace std
