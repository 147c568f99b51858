#include "check.h"
HOLDS(sizeof(std::tuple<char, char, int>) == 8 && sizeof(std::tuple<short, char, long>) == 16);
HOLDS(sizeof(std::tuple<std::tuple<int>>) == 4 && std::tuple_size_v<const std::tuple<>> == 0);
HOLDS(std::get<1>(std::make_tuple(1, 2)) == 2 && !std::is_constructible_v<std::tuple<int, int>, int>);
SAME(std::tuple_element_t<1, std::tuple<int, char &>>, char &);
SAME(decltype(std::get<0>(std::declval<const std::tuple<int &> &>())), int &);

__device__ std::tuple<int, float> both(int a) { return {a, a + 0.5f}; }

__device__ int run(int z)
{
    std::tuple<char, short, int> zero, mixed(1, 2, 3 + z);
    CHECK((char *)&std::get<2>(mixed) == (char *)&mixed && &std::get<0>(mixed) == (char *)&mixed + 6);
    CHECK(std::get<0>(zero) == 0 && std::get<short>(mixed) == 2 && zero < mixed &&
          mixed == std::make_tuple(1, 2, 3));
    std::tuple<long, long, long> wide = mixed;
    CHECK(std::apply([](long a, long b, long c) { return 100 * a + 10 * b + c; }, wide) == 123 &&
          wide >= mixed);
    auto [whole, real] = both(4);
    CHECK(whole == 4 && real == 4.5f);
    std::tie(whole, std::ignore) = both(5);
    CHECK(whole == 5 && real == 4.5f);
    int a = 1, b = 2, c = 3, d = 4;
    std::tie(a, b) = std::make_pair(b, a);
    auto left = std::tie(a, b), right = std::tie(c, d);
    swap(left, right);
    CHECK(a == 3 && b == 4 && c == 2 && d == 1);
    left = right;
    std::tuple single(a);
    auto copy = single;
    CHECK(a == 2 && b == 1 && std::get<0>(copy) == 2 && std::get<1>(std::forward_as_tuple(1, b)) == 1);
    return 0;
}
