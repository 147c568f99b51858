#include "check.h"
using namespace std;
enum Small : short { small };
enum class Wide : long long { wide };
struct Empty {
};
struct Plain {
    int a;
};
struct Derived : Plain {
    int b;
};
union Both {
    int a;
    float b;
};
struct Strict {
    __device__ explicit Strict(int) {}
    __device__ Strict(const Strict &) {}
    __device__ ~Strict() {}
};
struct Unique {
    Unique(Unique &&) = default;
};
struct Twice {
    __device__ long operator()(int a) const { return 2 * a; }
};
template <class T, class = void> struct has_type : false_type {
};
template <class T> struct has_type<T, void_t<typename T::type>> : true_type {
};

HOLDS(is_integral_v<const volatile long long> &&is_integral_v<char16_t> &&is_integral_v<bool>);
HOLDS(!is_integral_v<Small> && !is_integral_v<int &> && !is_integral_v<int[2]> && !is_integral_v<void>);
HOLDS(is_floating_point_v<volatile float> &&is_floating_point_v<long double> && !is_floating_point_v<int>);
HOLDS(is_signed_v<char> &&is_signed_v<float> &&is_signed_v<wchar_t> && !is_signed_v<Small> &&
      !is_signed_v<Plain>);
HOLDS(is_unsigned_v<bool> &&is_unsigned_v<const char32_t> && !is_unsigned_v<float> && !is_unsigned_v<int *>);
HOLDS(!is_same_v<long, long long> && !is_same_v<char, signed char> && is_same_v<int8_t, signed char>);
HOLDS(is_void_v<const void> &&is_null_pointer_v<nullptr_t> &&is_fundamental_v<void> &&is_compound_v<Small>);
HOLDS(is_pointer_v<int *const> && !is_pointer_v<int[2]> && is_array_v<int[]> && is_array_v<const int[2][3]>);
HOLDS(is_const_v<const int[2]> && !is_const_v<const int &> && !is_const_v<const int *> &&
      is_volatile_v<volatile int>);
HOLDS(is_reference_v<int &&> &&is_lvalue_reference_v<int &> && !is_rvalue_reference_v<int &>);
HOLDS(is_enum_v<Wide> &&is_class_v<Plain> && !is_class_v<Both> && is_union_v<Both> && !is_function_v<int &>);
HOLDS(is_scalar_v<Wide> &&is_scalar_v<nullptr_t> && !is_scalar_v<Plain> && is_object_v<int[2]> &&
      !is_object_v<void>);
HOLDS(is_empty_v<Empty> &&is_aggregate_v<Derived> &&is_base_of_v<Plain, Derived> && !is_polymorphic_v<Plain>);
HOLDS(is_trivial_v<Plain> && !is_trivially_copyable_v<Strict> && !is_standard_layout_v<Derived>);
HOLDS(is_constructible_v<Strict, int> && !is_convertible_v<int, Strict> &&
      !is_default_constructible_v<Strict>);
HOLDS(is_move_constructible_v<Unique> && !is_copy_constructible_v<Unique> && !is_copy_constructible_v<void>);
HOLDS(is_assignable_v<int &, float> && !is_assignable_v<int, int> && !is_copy_assignable_v<const int>);
HOLDS(is_trivially_move_assignable_v<Plain> && !is_trivially_copy_constructible_v<Strict>);
HOLDS(is_destructible_v<Strict[2]> &&is_destructible_v<int &> && !is_destructible_v<void> &&
      !is_destructible_v<int[]>);
HOLDS(is_trivially_destructible_v<Plain> &&is_trivially_destructible_v<int> &&
      !is_trivially_destructible_v<Strict>);
HOLDS(is_convertible_v<Derived *, const Plain *> && !is_convertible_v<Plain *, Derived *> &&
      is_convertible_v<void, void>);
HOLDS(!is_convertible_v<Wide, int> && !is_convertible_v<int, void> && !is_convertible_v<int *, int[2]>);
HOLDS(is_invocable_v<Twice, char> && !is_invocable_v<Twice> && is_invocable_r_v<void, Twice, int>);
HOLDS(!is_invocable_r_v<Plain, Twice, int> && !has_type<invoke_result<Twice, Plain>>::value);
HOLDS(conjunction_v<> && !disjunction_v<> && !conjunction_v<false_type, void> &&
      disjunction_v<true_type, void>);
HOLDS(negation_v<false_type> &&conjunction<true_type, integral_constant<int, 3>>::value == 3);
HOLDS(rank_v<int[2][3]> == 2 && extent_v<int[2][3], 1> == 3 && extent_v<int[]> == 0 &&
      alignment_of_v<long> == 8);
HOLDS(sizeof(aligned_storage_t<5, 4>) == 8 && !has_type<enable_if<false>>::value &&
      !has_type<underlying_type<int>>::value);
HOLDS(!has_type<common_type<int, Plain>>::value && !has_type<common_type<int, Plain, int>>::value);

SAME(remove_cv_t<const volatile int>, int);
SAME(remove_const_t<const int[2]>, int[2]);
SAME(remove_pointer_t<const int *const>, const int);
SAME(remove_reference_t<const int &&>, const int);
SAME(remove_all_extents_t<int[2][3]>, int);
SAME(add_pointer_t<int &>, int *);
SAME(add_const_t<int &>, int &);
SAME(add_lvalue_reference_t<void>, void);
SAME(add_rvalue_reference_t<int &>, int &);
SAME(decay_t<const int (&)[2]>, const int *);
SAME(decay_t<const volatile int &>, int);
SAME(make_signed_t<const unsigned long long>, const long long);
SAME(make_signed_t<char>, signed char);
SAME(make_unsigned_t<long>, unsigned long);
SAME(make_unsigned_t<Wide>, unsigned long);
SAME(make_unsigned_t<wchar_t>, unsigned);
SAME(underlying_type_t<Wide>, long long);
SAME(common_type_t<char, char>, char);
SAME(common_type_t<const char &, short, unsigned>, unsigned);
SAME(common_type_t<Derived *, Plain *>, Plain *);
SAME(common_type_t<void>, void);
SAME(invoke_result_t<Twice, int>, long);
SAME(conditional_t<false, int, char>, char);
SAME(is_same<int, int>::type, true_type);
SAME(decltype(declval<int>()), int &&);

__device__ int pick(true_type) { return 1; }
__device__ int pick(false_type) { return 2; }

__device__ int run(int z)
{
    CHECK(pick(is_integral<int>{}) == 1 + z && pick(is_pointer<int>()) == 2);
    CHECK(integral_constant<int, 4>{} + integral_constant<int, 1>{}() == 5 + z);
    return 0;
}
