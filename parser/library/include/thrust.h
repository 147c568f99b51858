/* The little of Thrust that kernels use. Each class is laid out as Thrust's is, so a host may pass one. */
namespace thrust
{

/* ---- With thrust ---- */

template <class A, class B> struct pair : std::pair<A, B> {
    constexpr pair() : std::pair<A, B>() {}
    constexpr pair(const A &a, const B &b) : std::pair<A, B>(a, b) {}
    template <class C, class D> constexpr pair(const std::pair<C, D> &other) : std::pair<A, B>(other) {}
};
template <class A, class B> constexpr pair<A, B> make_pair(A a, B b) { return pair<A, B>(a, b); }

/* A tuple is its first element, and then the tuple of the others. */
template <class... T> struct tuple;
template <class T> struct tuple<T> {
    T head;

    constexpr tuple() : head() {}
    constexpr tuple(const T &value) : head(value) {}
    template <class U> constexpr tuple(const tuple<U> &other) : head(other.head) {}
    tuple(const tuple &) = default;
    constexpr tuple &operator=(const tuple &other) { return head = other.head, *this; }
    template <class U> constexpr tuple &operator=(const tuple<U> &other) { return head = other.head, *this; }
};
template <class T, class Next, class... Rest> struct tuple<T, Next, Rest...> {
    T head;
    tuple<Next, Rest...> tail;

    constexpr tuple() : head(), tail() {}
    constexpr tuple(const T &value, const Next &next, const Rest &...rest) : head(value), tail(next, rest...)
    {
    }
    template <class... U> constexpr tuple(const tuple<U...> &other) : head(other.head), tail(other.tail) {}
    tuple(const tuple &) = default;
    constexpr tuple &operator=(const tuple &other) { return head = other.head, tail = other.tail, *this; }
    template <class... U> constexpr tuple &operator=(const tuple<U...> &other)
    {
        return head = other.head, tail = other.tail, *this;
    }
    template <class A, class B> constexpr tuple &operator=(const pair<A, B> &other)
    {
        return head = other.first, tail.head = other.second, *this;
    }
};
template <class... T> constexpr tuple<T...> make_tuple(T... values) { return tuple<T...>(values...); }
template <class... T> constexpr tuple<T &...> tie(T &...places) { return tuple<T &...>(places...); }

template <class Tuple> struct tuple_size;
template <class... T> struct tuple_size<tuple<T...>> : std::integral_constant<int, sizeof...(T)> {
};
template <size_t Index, class Tuple> struct tuple_element;
template <size_t Index, class T, class... Rest>
struct tuple_element<Index, tuple<T, Rest...>> : tuple_element<Index - 1, tuple<Rest...>> {
};
template <class T, class... Rest> struct tuple_element<0, tuple<T, Rest...>> {
    using type = T;
};

template <int Index, class Tuple> constexpr auto &__element(Tuple &whole)
{
    if constexpr (Index == 0)
        return whole.head;
    else
        return __element<Index - 1>(whole.tail);
}
template <int Index, class... T> constexpr auto &get(tuple<T...> &whole) { return __element<Index>(whole); }
template <int Index, class... T> constexpr auto &get(const tuple<T...> &whole)
{
    return __element<Index>(whole);
}

template <class T> constexpr void swap(T &a, T &b)
{
    T first = a;
    a = b;
    b = first;
}
template <class T> constexpr T min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> constexpr T max(const T &a, const T &b) { return a < b ? b : a; }

template <class Argument, class Result> struct unary_function {
    using argument_type = Argument;
    using result_type = Result;
};
template <class First, class Second, class Result> struct binary_function {
    using first_argument_type = First;
    using second_argument_type = Second;
    using result_type = Result;
};
template <class T = void> struct plus : std::plus<T> {
};
template <class T = void> struct minus : std::minus<T> {
};
template <class T = void> struct multiplies : std::multiplies<T> {
};
template <class T = void> struct divides : std::divides<T> {
};
template <class T = void> struct less : std::less<T> {
};
template <class T = void> struct greater : std::greater<T> {
};
template <class T = void> struct equal_to : std::equal_to<T> {
};
template <class T> struct minimum {
    constexpr T operator()(const T &a, const T &b) const { return a < b ? a : b; }
};
template <class T> struct maximum {
    constexpr T operator()(const T &a, const T &b) const { return a < b ? b : a; }
};

/* In a kernel, it gives plain references. */
template <class T> struct device_ptr {
    T *__address;

    constexpr device_ptr() : __address(nullptr) {}
    explicit constexpr device_ptr(T *address) : __address(address) {}
    template <class U> constexpr device_ptr(const device_ptr<U> &other) : __address(other.__address) {}
    constexpr T *get() const { return __address; }
    constexpr T *operator->() const { return __address; }
    constexpr T &operator*() const { return *__address; }
    constexpr T &operator[](ptrdiff_t index) const { return __address[index]; }
    constexpr device_ptr operator+(ptrdiff_t count) const { return device_ptr(__address + count); }
    constexpr device_ptr operator-(ptrdiff_t count) const { return device_ptr(__address - count); }
    constexpr ptrdiff_t operator-(device_ptr other) const { return __address - other.__address; }
    constexpr device_ptr &operator+=(ptrdiff_t count) { return __address += count, *this; }
    constexpr device_ptr &operator-=(ptrdiff_t count) { return __address -= count, *this; }
    constexpr device_ptr &operator++() { return *this += 1; }
    constexpr device_ptr &operator--() { return *this -= 1; }
    constexpr device_ptr operator++(int) { return device_ptr(__address++); }
    constexpr device_ptr operator--(int) { return device_ptr(__address--); }
    constexpr bool operator==(device_ptr other) const { return __address == other.__address; }
    constexpr bool operator!=(device_ptr other) const { return __address != other.__address; }
    constexpr bool operator<(device_ptr other) const { return __address < other.__address; }
};
template <class T> constexpr device_ptr<T> device_pointer_cast(T *address) { return device_ptr<T>(address); }
template <class T> constexpr T *raw_pointer_cast(T *address) { return address; }
template <class T> constexpr T *raw_pointer_cast(device_ptr<T> pointer) { return pointer.__address; }

template <class T> struct alignas(2 * sizeof(T)) complex {
    using value_type = T;
    T __x, __y;

    complex() = default;
    constexpr complex(const T &real, const T &imaginary = T()) : __x(real), __y(imaginary) {}
    template <class U> constexpr complex(const complex<U> &other) : __x(other.__x), __y(other.__y) {}
    constexpr T real() const { return __x; }
    constexpr T imag() const { return __y; }
    constexpr void real(T value) { __x = value; }
    constexpr void imag(T value) { __y = value; }
    template <class U> constexpr complex &operator+=(const U &other) { return *this = *this + other; }
    template <class U> constexpr complex &operator-=(const U &other) { return *this = *this - other; }
    template <class U> constexpr complex &operator*=(const U &other) { return *this = *this * other; }
    template <class U> constexpr complex &operator/=(const U &other) { return *this = *this / other; }
};

/* ---- With thrust and complex ---- */

/* The result of mixing the two, if both are numbers. */
template <class T, class U>
using __mixed =
    std::enable_if_t<std::is_arithmetic_v<T> && std::is_arithmetic_v<U>, complex<decltype(T() + U())>>;

template <class T> constexpr complex<T> operator+(complex<T> a) { return a; }
template <class T> constexpr complex<T> operator-(complex<T> a) { return complex<T>(-a.real(), -a.imag()); }
template <class T, class U> constexpr __mixed<T, U> operator+(complex<T> a, complex<U> b)
{
    return __mixed<T, U>(a.real() + b.real(), a.imag() + b.imag());
}
template <class T, class U> constexpr __mixed<T, U> operator+(complex<T> a, U b)
{
    return __mixed<T, U>(a.real() + b, a.imag());
}
template <class T, class U> constexpr __mixed<T, U> operator+(T a, complex<U> b) { return b + a; }
template <class T, class U> constexpr __mixed<T, U> operator-(complex<T> a, complex<U> b) { return a + -b; }
template <class T, class U> constexpr __mixed<T, U> operator-(complex<T> a, U b)
{
    return __mixed<T, U>(a.real() - b, a.imag());
}
template <class T, class U> constexpr __mixed<T, U> operator-(T a, complex<U> b) { return -b + a; }
template <class T, class U> constexpr __mixed<T, U> operator*(complex<T> a, complex<U> b)
{
    return __mixed<T, U>(a.real() * b.real() - a.imag() * b.imag(),
                         a.real() * b.imag() + a.imag() * b.real());
}
template <class T, class U> constexpr __mixed<T, U> operator*(complex<T> a, U b)
{
    return __mixed<T, U>(a.real() * b, a.imag() * b);
}
template <class T, class U> constexpr __mixed<T, U> operator*(T a, complex<U> b) { return b * a; }
template <class T, class U> constexpr __mixed<T, U> operator/(complex<T> a, U b)
{
    return __mixed<T, U>(a.real() / b, a.imag() / b);
}
/* Both are scaled first, so that the squares cannot overflow. */
template <class T, class U> __device__ __mixed<T, U> operator/(complex<T> a, complex<U> b)
{
    const decltype(T() + U()) size = fabs(b.real()) + fabs(b.imag());
    const __mixed<T, U> divisor = b / size;
    return a / size * __mixed<T, U>(divisor.real(), -divisor.imag()) /
           (divisor.real() * divisor.real() + divisor.imag() * divisor.imag());
}
template <class T, class U> __device__ __mixed<T, U> operator/(T a, complex<U> b)
{
    return __mixed<T, U>(a) / b;
}
template <class T, class U> constexpr bool operator==(complex<T> a, complex<U> b)
{
    return a.real() == b.real() && a.imag() == b.imag();
}
template <class T, class U> constexpr bool operator!=(complex<T> a, complex<U> b) { return !(a == b); }

template <class T> constexpr complex<T> conj(complex<T> a) { return complex<T>(a.real(), -a.imag()); }
template <class T> constexpr T norm(complex<T> a) { return a.real() * a.real() + a.imag() * a.imag(); }
template <class T> __device__ T abs(complex<T> a) { return ::hypot(a.real(), a.imag()); }
template <class T> __device__ T arg(complex<T> a) { return ::atan2(a.imag(), a.real()); }
template <class T> __device__ complex<T> polar(T size, T angle = T())
{
    return complex<T>(size * ::cos(angle), size * ::sin(angle));
}
template <class T> __device__ complex<T> exp(complex<T> a) { return polar<T>(::exp(a.real()), a.imag()); }
template <class T> __device__ complex<T> log(complex<T> a) { return complex<T>(::log(abs(a)), arg(a)); }

} // namespace thrust
