// The C++ that kernels use.
#include "expect.h"
#include <cuda_bf16.h>
#include <limits>
#include <type_traits>

namespace outer::inner {
constexpr int depth = 2;
enum class Mode : unsigned char { Plain, Doubled = depth };
struct Tag {};
__device__ int found_by_argument(Tag) { return 9; }
}
namespace deep = outer::inner;

__device__ int kind(int) { return 1; }
__device__ int kind(float) { return 2; }
__device__ int kind(const float *) { return 3; }
template <class T> __device__ int kind(T *) { return 4; }
template <class T> __device__ int kind(T) { return 5; }
template <> __device__ int kind<long>(long) { return 6; }
__device__ int promoted(int) { return 1; }
__device__ int promoted(long) { return 2; }
__device__ int scaled(int value, int factor = 10);
__device__ int scaled(int value, int factor) { return value * factor; }
__device__ float3 operator+(float3 a, const float3 &b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
__device__ void operator*=(float2 &a, float b) { a = make_float2(a.x * b, a.y + b); }
__device__ float3 make_float3(float all) { return make_float3(all, all, all); }
__device__ int &larger(int &a, int &b) { return a > b ? a : b; }
__device__ int &grow(int &a) { return a += 2; }
template <class T> __device__ const T &least(const T &a, const T &b) { return b < a ? b : a; }
template <class T> __device__ T made();
template <> __device__ int made() { return 1; }
template <> __device__ float made() { return 2; }
template <class T> __device__ void exchange(T &a, T &b) { T kept = a; a = b; b = kept; }
template <class T, int N> __device__ int length(T (&)[N]) { return N; }

__device__ void functions(int *log, int one)
{
    float real = 1;
    const float fixed = 2;
    EXPECT(kind(one) == 1 && kind(real) == 2 && kind(&fixed) == 3 && kind(&real) == 4 && kind('c') == 5 && kind(1L) == 6);
    EXPECT(promoted((short)one) == 1 && scaled(2) == 20 && scaled(2, 3) == 6 && found_by_argument(deep::Tag{}) == 9);
    float3 sum = make_float3(1) + make_float3(1, 2, 3);
    float2 two{2, 3};
    two *= 4;
    EXPECT(sum.z == 4 && sizeof sum == 12 && two.x == 8 && two.y == 7 && dim3(5).y == 1);
    int a = one, b = 2, list[3]{};
    exchange(a, b);
    larger(a, b) += 5;
    auto &alias = b;
    alias++;
    EXPECT(a == 7 && b == 2 && length(list) == 3);
    EXPECT(++grow(a) == 10 && a == 10 && least(log[1], a) == log[1] && made<int>() == 1 && made<float>() == 2);
    b = 0;
    list[b] = ++b;
    EXPECT(list[1] == 1);
    for (auto &item : list)
        item += 2;
    for (int item : list)
        b += item;
    EXPECT(b == 8);
    EXPECT(reinterpret_cast<unsigned &>(real) == 0x3f800000 && static_cast<int>(2.5f) == 2 && unsigned(-one) > 0);
}

constexpr int logarithm(int n) { return n > 1 ? 1 + logarithm(n / 2) : 0; }
__host__ __device__ constexpr int power(int base, int count) { int result = 1; while (count--) result *= base; return result; }
template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { enum { value = 1 }; };
template <class T> struct Traits { using Wide = T; static constexpr bool is_pointer = false; };
template <class T> struct Traits<T *> { typedef long Wide; static constexpr bool is_pointer = true; };
template <class T> constexpr T half_of_three = T(3) / 2;
template <int N> __device__ int triangle() { if constexpr (N == 0) return 0; else return N + triangle<N - 1>(); }
template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0> __device__ int family(T) { return 1; }
template <class T> __device__ std::enable_if_t<std::is_floating_point<T>::value, int> family(T) { return 2; }
template <class A, class B> __device__ auto product(A a, B b) -> decltype(a * b) { return a * b; }

__device__ void constants(int *log, int one)
{
    int sized[logarithm(8) + power(2, 3)];
    typename Traits<char *>::Wide wide = 0;
    EXPECT(sizeof sized == 44 && Factorial<5>::value == 120 && sizeof wide == 8 && !Traits<int>::is_pointer);
    EXPECT(half_of_three<float> == 1.5f && half_of_three<int> == 1 && triangle<4>() == 10 && power(3, 1 + one) == 9);
    EXPECT(family(one) == 1 && family(1.f) == 2 && product(3, 0.5f) == 1.5f && (int)deep::Mode::Doubled == 2);
    EXPECT(std::numeric_limits<int>::min() == -2147483647 - 1 && std::numeric_limits<unsigned char>::max() == 255);
    EXPECT(std::numeric_limits<float>::lowest() == -FLT_MAX && std::numeric_limits<float>::infinity() > FLT_MAX);
    __half rounded = __float2half(2048.f) + __float2half(one);
    __nv_bfloat16 coarse = 257.f * one;
    coarse += coarse;
    EXPECT(__half2float(rounded) == 2048 && (float)coarse == 512 && coarse * 0.5f == 256);
}

template <class T, int N = 2> class Stack {
    T items[N];
    int count = 0;

  public:
    __device__ void push(T item);
    __device__ T &operator[](int index) { return items[index]; }
    __device__ int size() const { return this->count; }
    static __device__ int capacity() { return N; }
    void host_only() { std::cout << count; }
};
template <class U, int M> __device__ void Stack<U, M>::push(U item) { items[count++] = item; }
template <class T, int N> __device__ T top(Stack<T, N> &stack) { return stack[stack.size() - 1]; }

struct Complex {
    float real, imaginary;
    __device__ Complex(float real = 0, float imaginary = 0) : real(real), imaginary{imaginary} {}
    __device__ Complex operator*(const Complex &other) const
    {
        return Complex(real * other.real - imaginary * other.imaginary, real * other.imaginary + imaginary * other.real);
    }
    friend __device__ bool operator==(Complex a, Complex b) { return a.real == b.real && a.imaginary == b.imaginary; }
};
struct Counter { int &count; __device__ Counter(int &count) : count(count) {} __device__ void tick() { count++; } };
struct Named { int id = 7; __device__ int twice() { return 2 * id; } };
struct Derived : Named { int extra; };
struct Add { template <class T> __device__ T operator()(T a, T b) const { return a + b; } };
__device__ int subtract(int a, int b) { return a - b; }
template <class Operation> __device__ int apply(Operation operation) { return operation(5, 3); }
template <int (*Operation)(int, int)> __device__ int apply_fixed() { return Operation(5, 3); }

__device__ void objects(int *log, int one)
{
    Stack<Complex, 3> stack;
    stack.push(Complex(0, one));
    stack.push(stack[0] * stack[0]);
    EXPECT(top(stack) == -1.f && stack[2].real == 0 && stack.size() == 2 && Stack<Stack<int>>::capacity() == 2);
    Derived derived;
    Named listed[2] = {{1}};
    EXPECT(derived.twice() == 14 && derived.id == 7 && listed[0].id == 1 && listed[1].id == 7);

    int total = 0, step = one;
    const int size = 2;
    auto add = [&total, step](int times) { int parts[size] = {step}; total += times * parts[0]; };
    step = 100;
    add(3);
    EXPECT(total == 3 && apply([&](int a, int b) -> int { return a * b + step; }) == 115);
    Counter(total).tick();
    EXPECT(total == 4);
    EXPECT(apply(Add()) == 8 && apply(subtract) == 2 && apply_fixed<subtract>() == 2);
}

template <class T> struct Shape { enum { value = 0 }; };
template <class T> struct Shape<T *> { enum { value = 1 }; };
template <class T> struct Shape<const T *> { enum { value = 2 }; };
template <class T> struct Shape<T **> { enum { value = 3 }; };
template <class T> __device__ bool is_fixed(T &) { return false; }
template <class T> __device__ bool is_fixed(const T &) { return true; }
template <auto Value> __device__ long stated() { return Value; }
__device__ int late(double) { return 1; }
const int level = 1;
namespace other {
struct Tag {};
__device__ int found_by_argument(Tag) { return 8; }
__device__ int early() { return late(0) + 10 * level; }
const int level = 2;
}
__device__ int late(int) { return 2; }
struct Lossy {
    float value;
    __device__ operator int() const { return value; }
    __device__ void operator=(int whole) { value = whole; }
};
template <class T> struct Box { __device__ int kind() { return 0; } };
template <> __device__ int Box<char>::kind() { return 1; }
struct Scaled : Complex { float scale; __device__ Scaled() : Complex(2, 3), scale(real) {} };
namespace used { __device__ int near(int) { return 1; } struct Own {}; __device__ int near(Own) { return 4; } }
namespace named { __device__ int near(char) { return 2; } }
__device__ int near(float) { return 3; }
using namespace used;
using named::near;
namespace apart { struct Own {}; __device__ int kind(Own) { return 7; } }
struct Overloaded : Named { using Named::twice; __device__ int twice(int value) { return 2 * value; } };
enum class Order { Named };
__device__ int id_of(const Named &named) { return named.id; }
__device__ int id_of(Named *named) { return named->id; }

__device__ void choices(int *log, int one)
{
    const int fixed = one;
    EXPECT(Shape<int *>::value == 1 && Shape<const int *>::value == 2 && Shape<int **>::value == 3);
    EXPECT(!is_fixed(one) && is_fixed(fixed) && stated<5000000000>() == 5000000000);
    EXPECT(other::early() == 11 && found_by_argument(other::Tag{}) == 8);
    Lossy first{0}, second{1.5f};
    first = second;
    Derived derived;
    Named sliced = derived;
    EXPECT(first.value == 1.5f && id_of(derived) == 7 && id_of(&derived) == 7 && sliced.id == 7);

    EXPECT(near(1) == 1 && near('a') == 2 && near(1.f) == 3 && kind(apart::Own{}) == 7);
    EXPECT(Overloaded().twice() == 14 && Overloaded().twice(2) == 4 && std::is_integral_v<const int>);
    Scaled scaled;
    EXPECT(scaled.imaginary == 3 && scaled.scale == 2 && Box<int>().kind() == 0 && Box<char>().kind() == 1);

    int list[2] = {}, &alias = list[0];
    decltype(alias) same = alias;
    decltype(list[1]) element = list[1];
    std::decay_t<decltype(list[1])> copied = list[1];
    same++, element++, copied++;
    [&] { decltype(one) own = one; own++; }();
    EXPECT(list[0] == 1 && list[1] == 1 && one == 1);
}

template <class T> struct Times { __device__ T operator()(T a, T b) const { return a * b; } };
template <template <class> class Operation, class T> __device__ T with_itself(T a) { return Operation<T>()(a, a); }

__device__ void newer(int *log, int one)
{
    auto twice = [](auto value) { return value + value; };
    EXPECT(twice(one) == 2 && twice(0.25f) == 0.5f && with_itself<Times>(3 * one) == 9);
    std::pair<int, float> pairs[2] = {{1, 2}, std::make_pair(3, 4.f)};
    auto [whole, real] = pairs[one];
    const auto [x, y] = make_int2(5, 6);
    for (auto &[key, value] : pairs)
        value += key;
    EXPECT(whole == 3 && real == 4 && x + y == 11 && pairs[1].second == 7);
    if (int half = one + 1; half > 5)
        whole = 0;
    else
        whole = half;
    half rounded = 1;
    std::array<int, 3> list{1, 2};
    for (int &item : list)
        item *= 2;
    std::swap(list[0], list[2]);
    EXPECT(whole == 2 && list[2] == 2 && list.size() == 3 && std::clamp(list[1], 0, 3) == 3 && rounded == 1);
    int row[2] = {}, moved = std::move(whole);
    memcpy(row + 1, &std::forward<int>(moved), sizeof moved);
    EXPECT(row[std::integral_constant<int, 1>()] == 2);
    cuComplex quotient = cuCdivf(cuCmulf(make_cuComplex(3, one), make_cuComplex(2, 2)), make_cuComplex(2, 2));
    EXPECT(cuCrealf(quotient) == 3 && quotient.y == 1 && sizeof(cudaPitchedPtr) == 32);
}

__global__ void semantics(int *log, int one)
{
    functions(log, one);
    constants(log, one);
    objects(log, one);
    choices(log, one);
    newer(log, one);
}
