#include "check.h"
HOLDS(std::gcd(-12, 18u) == 6 && std::lcm(4, -6L) == 12 && std::gcd(0, 0) == 0 && std::max({1, 3, 2}) == 3);
HOLDS(std::array<int, 3>{1, 2, 3}.back() == 3 && std::array<int, 0>{}.empty() &&
      std::plus<>()(1, 0.5) == 1.5);
SAME(decltype(std::min<char>(1, 2)), const char &);
SAME(decltype(std::array{1, 2}), std::array<int, 2>);

__device__ int run(int z)
{
    int a = 1 + z, b = 1, low = 0, high = 9;
    CHECK(&std::min(a, b) == &a && &std::max(a, b) == &a && &std::clamp(a, low, high) == &a);
    CHECK(&std::minmax(a, b).second == &b && std::min(a, high, std::greater<int>()) == 9);
    CHECK(std::isnan(std::max(NAN + z, 1.f)) && std::max(1.f, NAN + z) == 1 &&
          std::minmax({2, a, 5}) == std::pair(1, 5));
    int total = 0;
    for (int value : {a, 2, 3})
        total += value;
    auto list = {4, 5};
    CHECK(total == 6 && list.size() == 2 && *std::begin(list) == 4);

    int row[5];
    std::array<int, 5> copy{};
    std::iota(std::begin(row), std::end(row), a);
    CHECK(std::accumulate(row, row + std::size(row), 0) == 15 &&
          std::inner_product(row, row + 2, row, 0) == 5);
    CHECK(std::accumulate(row, row + 5, 1, std::multiplies<>()) == 120 &&
          std::binary_search(row, row + 5, 4));
    CHECK(std::lower_bound(row, row + 5, 3) == row + 2 && std::upper_bound(row, row + 5, 3) == row + 3);
    CHECK(std::copy(row, row + 5, copy.begin()) == copy.end() && std::equal(row, row + 5, std::data(copy)));
    std::reverse(copy.begin(), copy.end());
    CHECK(copy == std::array{5, 4, 3, 2, 1} && copy > std::array{5, 4, 3, 1, 9} && std::get<1>(copy) == 4);
    std::fill_n(row, 2, 5);
    CHECK(std::max_element(row, row + 5) == row && std::minmax_element(row, row + 5).second == row + 4);
    CHECK(*std::min_element(row, row + 5) == 3 && std::count(row, row + 5, 5) == 3 &&
          std::find(row, row + 5, 4) == row + 3);
    std::transform(row, row + 5, row, std::negate<>());
    auto is_odd = [](int value) { return value % 2 != 0; };
    CHECK(std::any_of(row, row + 5, is_odd) && !std::all_of(row, row + 5, is_odd) &&
          std::invoke(is_odd, row[0]));
    CHECK(std::distance(copy.begin(), std::copy_if(row, row + 5, copy.begin(), is_odd)) == 4);
    std::array<int, 2> two;
    two.fill(7);
    auto [first, second] = two;
    CHECK(first + second == 14);
    return 0;
}
