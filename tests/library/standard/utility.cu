#include "check.h"
struct Counted {
    int copies = 0, moves = 0;
    Counted() = default;
    __device__ Counted(const Counted &other) : copies(other.copies + 1), moves(other.moves) {}
    __device__ Counted(Counted &&other) : copies(other.copies), moves(other.moves + 1) {}
};
template <std::size_t... Index> constexpr std::size_t digits(std::index_sequence<Index...>)
{
    std::size_t number = 0;
    ((number = 10 * number + Index), ...);
    return number;
}
HOLDS(digits(std::make_index_sequence<7>()) == 123456 && std::make_index_sequence<0>::size() == 0);
SAME(std::make_integer_sequence<short, 2>, std::integer_sequence<short, 0, 1>);
SAME(decltype(std::forward<int &>(std::declval<int &>())), int &);
SAME(decltype(std::make_pair(1, "a")), std::pair<int, const char *>);
SAME(decltype(std::get<1>(std::pair<int, char>())), char &&);
SAME(std::tuple_element_t<0, const std::pair<int, char>>, const int);

__device__ int run(int z)
{
    int a = 1 + z, b = 2, row[2] = {1, 2}, other[2] = {3, 4};
    SAME(decltype(std::move(a)), int &&);
    SAME(decltype(std::as_const(a)), const int &);
    std::swap(a, b);
    std::swap(row, other);
    CHECK(a == 2 && b == 1 && row[1] == 4 && std::exchange(a, 7) == 2 && a == 7);
    std::pair<int, float> zero, one(1, 2.5f);
    std::pair<long, double> wide = one;
    std::pair deduced(1, 2.5f);
    CHECK(zero.first == 0 && zero.second == 0 && wide.second == 2.5 && deduced == one);
    CHECK(zero < one && one > zero && zero != one && one >= one && !(one <= zero));
    zero = {3, 4};
    zero.swap(one);
    auto &[first, second] = one;
    first++;
    CHECK(std::get<0>(one) == 4 && second == 4 && zero.first == 1);
    Counted counted;
    auto made = std::make_pair(counted, Counted());
    CHECK(made.first.copies == 1 && made.first.moves == 0 && made.second.copies == 0 &&
          made.second.moves == 1);
    std::byte bits{0x0f};
    bits <<= 2;
    CHECK(std::to_integer<int>(~bits & std::byte{0xf0}) == 0xc0);
    return 0;
}
