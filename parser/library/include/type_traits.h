/* <type_traits>. No type that kcc takes has a virtual function or is a pointer to a member. */
namespace std
{

template <class T, T Value> struct integral_constant {
    using value_type = T;
    using type = integral_constant;
    static constexpr T value = Value;
    constexpr operator T() const { return Value; }
    constexpr T operator()() const { return Value; }
};
template <bool Value> using bool_constant = integral_constant<bool, Value>;
using true_type = integral_constant<bool, true>;
using false_type = integral_constant<bool, false>;

template <class...> using void_t = void;

template <bool Holds, class T = void> struct enable_if {
};
template <class T> struct enable_if<true, T> {
    using type = T;
};
template <bool Holds, class T = void> using enable_if_t = typename enable_if<Holds, T>::type;

template <bool Holds, class T, class U> struct conditional {
    using type = T;
};
template <class T, class U> struct conditional<false, T, U> {
    using type = U;
};
template <bool Holds, class T, class U> using conditional_t = typename conditional<Holds, T, U>::type;

template <class T, class U> struct is_same : bool_constant<__is_same(T, U)> {
};
template <class T, class U> inline constexpr bool is_same_v = is_same<T, U>::value;

template <class... Traits> struct conjunction : true_type {
};
template <class Last> struct conjunction<Last> : Last {
};
template <class First, class Second, class... Rest>
struct conjunction<First, Second, Rest...>
    : conditional_t<bool(First::value), conjunction<Second, Rest...>, First> {
};
template <class... Traits> inline constexpr bool conjunction_v = conjunction<Traits...>::value;

template <class... Traits> struct disjunction : false_type {
};
template <class Last> struct disjunction<Last> : Last {
};
template <class First, class Second, class... Rest>
struct disjunction<First, Second, Rest...>
    : conditional_t<bool(First::value), First, disjunction<Second, Rest...>> {
};
template <class... Traits> inline constexpr bool disjunction_v = disjunction<Traits...>::value;

template <class T> struct negation : bool_constant<!bool(T::value)> {
};
template <class T> inline constexpr bool negation_v = negation<T>::value;

/* ---- Qualifiers, references, pointers and arrays ---- */

template <class T> struct remove_const {
    using type = T;
};
template <class T> struct remove_const<const T> {
    using type = T;
};
template <class T> using remove_const_t = typename remove_const<T>::type;

template <class T> struct remove_volatile {
    using type = T;
};
template <class T> struct remove_volatile<volatile T> {
    using type = T;
};
template <class T> using remove_volatile_t = typename remove_volatile<T>::type;

template <class T> struct remove_cv {
    using type = T;
};
template <class T> struct remove_cv<const T> {
    using type = T;
};
template <class T> struct remove_cv<volatile T> {
    using type = T;
};
template <class T> struct remove_cv<const volatile T> {
    using type = T;
};
template <class T> using remove_cv_t = typename remove_cv<T>::type;

template <class T> struct add_const {
    using type = const T;
};
template <class T> using add_const_t = typename add_const<T>::type;

template <class T> struct add_volatile {
    using type = volatile T;
};
template <class T> using add_volatile_t = typename add_volatile<T>::type;

template <class T> struct add_cv {
    using type = const volatile T;
};
template <class T> using add_cv_t = typename add_cv<T>::type;

template <class T> struct remove_reference {
    using type = T;
};
template <class T> struct remove_reference<T &> {
    using type = T;
};
template <class T> struct remove_reference<T &&> {
    using type = T;
};
template <class T> using remove_reference_t = typename remove_reference<T>::type;

template <class T> struct remove_cvref {
    using type = remove_cv_t<remove_reference_t<T>>;
};
template <class T> using remove_cvref_t = typename remove_cvref<T>::type;

template <class T> struct type_identity {
    using type = T;
};
template <class T> using type_identity_t = typename type_identity<T>::type;

template <class T> struct remove_pointer {
    using type = T;
};
template <class T> struct remove_pointer<T *> {
    using type = T;
};
template <class T> struct remove_pointer<T *const> {
    using type = T;
};
template <class T> struct remove_pointer<T *volatile> {
    using type = T;
};
template <class T> struct remove_pointer<T *const volatile> {
    using type = T;
};
template <class T> using remove_pointer_t = typename remove_pointer<T>::type;

template <class T, class = void> struct _Pointer_to {
    using type = T;
};
template <class T> struct _Pointer_to<T, void_t<T *>> {
    using type = T *;
};
template <class T> struct add_pointer {
    using type = typename _Pointer_to<remove_reference_t<T>>::type;
};
template <class T> using add_pointer_t = typename add_pointer<T>::type;

template <class T, class = void> struct _References {
    using lvalue = T;
    using rvalue = T;
};
template <class T> struct _References<T, void_t<T &>> {
    using lvalue = T &;
    using rvalue = T &&;
};

template <class T> struct add_lvalue_reference {
    using type = typename _References<T>::lvalue;
};
template <class T> using add_lvalue_reference_t = typename add_lvalue_reference<T>::type;

template <class T> struct add_rvalue_reference {
    using type = typename _References<T>::rvalue;
};
template <class T> using add_rvalue_reference_t = typename add_rvalue_reference<T>::type;

template <class T> __device__ typename _References<T>::rvalue declval();

template <class T> struct remove_extent {
    using type = T;
};
template <class T> struct remove_extent<T[]> {
    using type = T;
};
template <class T, size_t Size> struct remove_extent<T[Size]> {
    using type = T;
};
template <class T> using remove_extent_t = typename remove_extent<T>::type;

template <class T> struct remove_all_extents {
    using type = T;
};
template <class T> struct remove_all_extents<T[]> {
    using type = typename remove_all_extents<T>::type;
};
template <class T, size_t Size> struct remove_all_extents<T[Size]> {
    using type = typename remove_all_extents<T>::type;
};
template <class T> using remove_all_extents_t = typename remove_all_extents<T>::type;

template <class T> struct _Decayed {
    using type = remove_cv_t<T>;
};
template <class T> struct _Decayed<T[]> {
    using type = T *;
};
template <class T, size_t Size> struct _Decayed<T[Size]> {
    using type = T *;
};
template <class Result, class... Parameters> struct _Decayed<Result(Parameters...)> {
    using type = Result (*)(Parameters...);
};
template <class Result, class... Parameters> struct _Decayed<Result(Parameters..., ...)> {
    using type = Result (*)(Parameters..., ...);
};

template <class T> struct decay {
    using type = typename _Decayed<remove_reference_t<T>>::type;
};
template <class T> using decay_t = typename decay<T>::type;

template <class T> struct rank : integral_constant<size_t, 0> {
};
template <class T> struct rank<T[]> : integral_constant<size_t, rank<T>::value + 1> {
};
template <class T, size_t Size> struct rank<T[Size]> : integral_constant<size_t, rank<T>::value + 1> {
};
template <class T> inline constexpr size_t rank_v = rank<T>::value;

template <class T, unsigned Axis = 0> struct extent : integral_constant<size_t, 0> {
};
template <class T, unsigned Axis>
struct extent<T[], Axis> : integral_constant<size_t, Axis == 0 ? 0 : extent<T, Axis - 1>::value> {
};
template <class T, size_t Size, unsigned Axis>
struct extent<T[Size], Axis> : integral_constant<size_t, Axis == 0 ? Size : extent<T, Axis - 1>::value> {
};
template <class T, unsigned Axis = 0> inline constexpr size_t extent_v = extent<T, Axis>::value;

template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {
};
template <class T> inline constexpr size_t alignment_of_v = alignment_of<T>::value;

template <size_t Size, size_t Alignment = 16> struct aligned_storage {
    struct alignas(Alignment) type {
        unsigned char bytes[Size];
    };
};
template <size_t Size, size_t Alignment = 16>
using aligned_storage_t = typename aligned_storage<Size, Alignment>::type;

/* ---- Categories ---- */

template <class T, class... Choices>
inline constexpr bool _Is_one_of = (__is_same(const volatile T, const volatile Choices) || ...);

template <class T> struct is_void : bool_constant<_Is_one_of<T, void>> {
};
template <class T> inline constexpr bool is_void_v = is_void<T>::value;

template <class T> struct is_null_pointer : bool_constant<_Is_one_of<T, decltype(nullptr)>> {
};
template <class T> inline constexpr bool is_null_pointer_v = is_null_pointer<T>::value;

template <class T>
inline constexpr bool _Is_integer =
    _Is_one_of<T, bool, char, wchar_t, char16_t, char32_t, signed char, unsigned char, short, unsigned short,
               int, unsigned, long, unsigned long, long long, unsigned long long>;
template <class T> struct is_integral : bool_constant<_Is_integer<T>> {
};
template <class T> inline constexpr bool is_integral_v = is_integral<T>::value;

template <class T> struct is_floating_point : bool_constant<_Is_one_of<T, float, double, long double>> {
};
template <class T> inline constexpr bool is_floating_point_v = is_floating_point<T>::value;

template <class T> struct is_const : false_type {
};
template <class T> struct is_const<const T> : true_type {
};
template <class T> inline constexpr bool is_const_v = is_const<T>::value;

template <class T> struct is_volatile : false_type {
};
template <class T> struct is_volatile<volatile T> : true_type {
};
template <class T> inline constexpr bool is_volatile_v = is_volatile<T>::value;

template <class T> struct is_array : false_type {
};
template <class T> struct is_array<T[]> : true_type {
};
template <class T, size_t Size> struct is_array<T[Size]> : true_type {
};
template <class T> inline constexpr bool is_array_v = is_array<T>::value;

template <class T> struct is_pointer : false_type {
};
template <class T> struct is_pointer<T *> : true_type {
};
template <class T> struct is_pointer<T *const> : true_type {
};
template <class T> struct is_pointer<T *volatile> : true_type {
};
template <class T> struct is_pointer<T *const volatile> : true_type {
};
template <class T> inline constexpr bool is_pointer_v = is_pointer<T>::value;

template <class T> struct is_lvalue_reference : false_type {
};
template <class T> struct is_lvalue_reference<T &> : true_type {
};
template <class T> inline constexpr bool is_lvalue_reference_v = is_lvalue_reference<T>::value;

template <class T> struct is_rvalue_reference : false_type {
};
template <class T> struct is_rvalue_reference<T &&> : true_type {
};
template <class T> inline constexpr bool is_rvalue_reference_v = is_rvalue_reference<T>::value;

template <class T> struct is_reference : false_type {
};
template <class T> struct is_reference<T &> : true_type {
};
template <class T> struct is_reference<T &&> : true_type {
};
template <class T> inline constexpr bool is_reference_v = is_reference<T>::value;

template <class T> struct is_enum : bool_constant<__is_enum(T)> {
};
template <class T> inline constexpr bool is_enum_v = is_enum<T>::value;

template <class T> struct is_union : bool_constant<__is_union(T)> {
};
template <class T> inline constexpr bool is_union_v = is_union<T>::value;

template <class T> struct is_class : bool_constant<__is_class(T)> {
};
template <class T> inline constexpr bool is_class_v = is_class<T>::value;

template <class T> struct is_function : bool_constant<!is_const<const T>::value && !is_reference<T>::value> {
};
template <class T> inline constexpr bool is_function_v = is_function<T>::value;

template <class T>
struct is_arithmetic : bool_constant<is_integral<T>::value || is_floating_point<T>::value> {
};
template <class T> inline constexpr bool is_arithmetic_v = is_arithmetic<T>::value;

template <class T>
struct is_fundamental : bool_constant<is_arithmetic<T>::value || _Is_one_of<T, void, decltype(nullptr)>> {
};
template <class T> inline constexpr bool is_fundamental_v = is_fundamental<T>::value;

template <class T> struct is_compound : bool_constant<!is_fundamental<T>::value> {
};
template <class T> inline constexpr bool is_compound_v = is_compound<T>::value;

template <class T>
struct is_scalar : bool_constant<is_arithmetic<T>::value || __is_enum(T) || is_pointer<T>::value ||
                                 is_null_pointer<T>::value> {
};
template <class T> inline constexpr bool is_scalar_v = is_scalar<T>::value;

template <class T> struct is_object : bool_constant<is_const<const T>::value && !is_void<T>::value> {
};
template <class T> inline constexpr bool is_object_v = is_object<T>::value;

template <class T> struct is_member_pointer : false_type {
};
template <class T> inline constexpr bool is_member_pointer_v = is_member_pointer<T>::value;

template <class T> struct is_member_object_pointer : false_type {
};
template <class T> inline constexpr bool is_member_object_pointer_v = is_member_object_pointer<T>::value;

template <class T> struct is_member_function_pointer : false_type {
};
template <class T> inline constexpr bool is_member_function_pointer_v = is_member_function_pointer<T>::value;

template <class T> struct is_polymorphic : false_type {
};
template <class T> inline constexpr bool is_polymorphic_v = is_polymorphic<T>::value;

template <class T> struct is_abstract : false_type {
};
template <class T> inline constexpr bool is_abstract_v = is_abstract<T>::value;

template <class T> struct has_virtual_destructor : false_type {
};
template <class T> inline constexpr bool has_virtual_destructor_v = has_virtual_destructor<T>::value;

/* ---- Signs ---- */

template <class T, bool = is_arithmetic<T>::value> struct _Has_sign : false_type {
};
template <class T> struct _Has_sign<T, true> : bool_constant<(T(-1) < T(0))> {
};

template <class T> struct is_signed : bool_constant<_Has_sign<T>::value> {
};
template <class T> inline constexpr bool is_signed_v = is_signed<T>::value;

template <class T> struct is_unsigned : bool_constant<is_arithmetic<T>::value && !_Has_sign<T>::value> {
};
template <class T> inline constexpr bool is_unsigned_v = is_unsigned<T>::value;

/* The integers of T's rank. An enumeration or a character has the lowest rank of its size. */
template <class T, size_t Size = sizeof(T)> struct _Rank {
};
template <class T> struct _Rank<T, 1> {
    using with_sign = signed char;
    using without_sign = unsigned char;
};
template <class T> struct _Rank<T, 2> {
    using with_sign = short;
    using without_sign = unsigned short;
};
template <class T> struct _Rank<T, 4> {
    using with_sign = int;
    using without_sign = unsigned;
};
template <class T> struct _Rank<T, 8> {
    static constexpr bool is_longest = _Is_one_of<T, long long, unsigned long long>;
    using with_sign = conditional_t<is_longest, long long, long>;
    using without_sign = conditional_t<is_longest, unsigned long long, unsigned long>;
};

template <class Model, class T> struct _Qualified_like {
    using type = T;
};
template <class Model, class T> struct _Qualified_like<const Model, T> {
    using type = const T;
};
template <class Model, class T> struct _Qualified_like<volatile Model, T> {
    using type = volatile T;
};
template <class Model, class T> struct _Qualified_like<const volatile Model, T> {
    using type = const volatile T;
};

template <class T> struct make_signed : _Qualified_like<T, typename _Rank<T>::with_sign> {
};
template <class T> using make_signed_t = typename make_signed<T>::type;

template <class T> struct make_unsigned : _Qualified_like<T, typename _Rank<T>::without_sign> {
};
template <class T> using make_unsigned_t = typename make_unsigned<T>::type;

template <class T, bool = __is_enum(T)> struct _Underlying {
};
template <class T> struct _Underlying<T, true> {
    using type = __underlying_type(T);
};
template <class T> struct underlying_type : _Underlying<T> {
};
template <class T> using underlying_type_t = typename underlying_type<T>::type;

/* ---- Classes ---- */

template <class T> struct is_empty : bool_constant<__is_empty(T)> {
};
template <class T> inline constexpr bool is_empty_v = is_empty<T>::value;

template <class T> struct is_aggregate : bool_constant<__is_aggregate(T)> {
};
template <class T> inline constexpr bool is_aggregate_v = is_aggregate<T>::value;

template <class T> struct is_trivial : bool_constant<__is_trivial(T)> {
};
template <class T> inline constexpr bool is_trivial_v = is_trivial<T>::value;

template <class T> struct is_trivially_copyable : bool_constant<__is_trivially_copyable(T)> {
};
template <class T> inline constexpr bool is_trivially_copyable_v = is_trivially_copyable<T>::value;

template <class T> struct is_standard_layout : bool_constant<__is_standard_layout(T)> {
};
template <class T> inline constexpr bool is_standard_layout_v = is_standard_layout<T>::value;

template <class T> struct is_pod : bool_constant<__is_trivial(T) && __is_standard_layout(T)> {
};
template <class T> inline constexpr bool is_pod_v = is_pod<T>::value;

template <class T, class U> struct is_base_of : bool_constant<__is_base_of(T, U)> {
};
template <class T, class U> inline constexpr bool is_base_of_v = is_base_of<T, U>::value;

template <class T, class... Arguments>
struct is_constructible : bool_constant<__is_constructible(T, Arguments...)> {
};
template <class T, class... Arguments>
inline constexpr bool is_constructible_v = is_constructible<T, Arguments...>::value;

template <class T> struct is_default_constructible : bool_constant<__is_constructible(T)> {
};
template <class T> inline constexpr bool is_default_constructible_v = is_default_constructible<T>::value;

template <class T>
struct is_copy_constructible : bool_constant<__is_constructible(T, add_lvalue_reference_t<const T>)> {
};
template <class T> inline constexpr bool is_copy_constructible_v = is_copy_constructible<T>::value;

template <class T>
struct is_move_constructible : bool_constant<__is_constructible(T, add_rvalue_reference_t<T>)> {
};
template <class T> inline constexpr bool is_move_constructible_v = is_move_constructible<T>::value;

template <class T, class U> struct is_assignable : bool_constant<__is_assignable(T, U)> {
};
template <class T, class U> inline constexpr bool is_assignable_v = is_assignable<T, U>::value;

template <class T>
struct is_copy_assignable
    : bool_constant<__is_assignable(add_lvalue_reference_t<T>, add_lvalue_reference_t<const T>)> {
};
template <class T> inline constexpr bool is_copy_assignable_v = is_copy_assignable<T>::value;

template <class T>
struct is_move_assignable
    : bool_constant<__is_assignable(add_lvalue_reference_t<T>, add_rvalue_reference_t<T>)> {
};
template <class T> inline constexpr bool is_move_assignable_v = is_move_assignable<T>::value;

template <class T, class... Arguments>
struct is_trivially_constructible : bool_constant<__is_trivially_constructible(T, Arguments...)> {
};
template <class T, class... Arguments>
inline constexpr bool is_trivially_constructible_v = is_trivially_constructible<T, Arguments...>::value;

template <class T>
struct is_trivially_default_constructible : bool_constant<__is_trivially_constructible(T)> {
};
template <class T>
inline constexpr bool is_trivially_default_constructible_v = is_trivially_default_constructible<T>::value;

template <class T>
struct is_trivially_copy_constructible
    : bool_constant<__is_trivially_constructible(T, add_lvalue_reference_t<const T>)> {
};
template <class T>
inline constexpr bool is_trivially_copy_constructible_v = is_trivially_copy_constructible<T>::value;

template <class T>
struct is_trivially_move_constructible
    : bool_constant<__is_trivially_constructible(T, add_rvalue_reference_t<T>)> {
};
template <class T>
inline constexpr bool is_trivially_move_constructible_v = is_trivially_move_constructible<T>::value;

template <class T, class U> struct is_trivially_assignable : bool_constant<__is_trivially_assignable(T, U)> {
};
template <class T, class U>
inline constexpr bool is_trivially_assignable_v = is_trivially_assignable<T, U>::value;

template <class T>
struct is_trivially_copy_assignable
    : bool_constant<__is_trivially_assignable(add_lvalue_reference_t<T>, add_lvalue_reference_t<const T>)> {
};
template <class T>
inline constexpr bool is_trivially_copy_assignable_v = is_trivially_copy_assignable<T>::value;

template <class T>
struct is_trivially_move_assignable
    : bool_constant<__is_trivially_assignable(add_lvalue_reference_t<T>, add_rvalue_reference_t<T>)> {
};
template <class T>
inline constexpr bool is_trivially_move_assignable_v = is_trivially_move_assignable<T>::value;

template <class T, class = void> struct _Has_destructor : false_type {
};
template <class T> struct _Has_destructor<T, decltype(std::declval<T &>().~T())> : true_type {
};
template <class T> struct _Is_destructible : disjunction<is_reference<T>, is_scalar<T>, _Has_destructor<T>> {
};
template <class T> struct _Is_destructible<T[]> : false_type {
};
template <class T, size_t Size> struct _Is_destructible<T[Size]> : _Is_destructible<T> {
};

template <class T> struct is_destructible : bool_constant<_Is_destructible<T>::value> {
};
template <class T> inline constexpr bool is_destructible_v = is_destructible<T>::value;

template <class T>
struct is_trivially_destructible : bool_constant<_Is_destructible<T>::value &&__has_trivial_destructor(T)> {
};
template <class T> inline constexpr bool is_trivially_destructible_v = is_trivially_destructible<T>::value;

/* ---- Conversions and calls ---- */

template <class T> __device__ void _Accept(T);
template <class T, class U, class = void>
struct _Converts : bool_constant<is_void<T>::value && is_void<U>::value> {
};
template <class T, class U>
struct _Converts<T, U, decltype(std::_Accept<U>(std::declval<T>()))>
    : bool_constant<!is_array<U>::value && !is_function<U>::value> {
};

template <class T, class U> struct is_convertible : bool_constant<_Converts<T, U>::value> {
};
template <class T, class U> inline constexpr bool is_convertible_v = is_convertible<T, U>::value;

template <class T, class U> using _Either = decltype(false ? std::declval<T>() : std::declval<U>());
template <class T, class U, class = void> struct _Common {
};
template <class T, class U> struct _Common<T, U, void_t<_Either<T, U>>> {
    using type = decay_t<_Either<T, U>>;
};

/* A program may specialize the trait for two decayed types, so every other case goes through that one. */
template <class... Types> struct common_type {
};
template <class Void, class Pair, class... Rest> struct _Common_with {
};
template <class Pair, class... Rest>
struct _Common_with<void_t<typename Pair::type>, Pair, Rest...> : common_type<typename Pair::type, Rest...> {
};
template <class T> struct common_type<T> : common_type<T, T> {
};
template <class T, class U>
struct common_type<T, U> : conditional_t<__is_same(T, decay_t<T>) && __is_same(U, decay_t<U>), _Common<T, U>,
                                         common_type<decay_t<T>, decay_t<U>>> {
};
template <class T, class U, class Third, class... Rest>
struct common_type<T, U, Third, Rest...> : _Common_with<void, common_type<T, U>, Third, Rest...> {
};
template <class... Types> using common_type_t = typename common_type<Types...>::type;

template <class T, class... Arguments>
using _Result = decltype(std::declval<T>()(std::declval<Arguments>()...));
template <class Void, class T, class... Arguments> struct _Call {
    static constexpr bool _Is_valid = false;
};
template <class T, class... Arguments> struct _Call<void_t<_Result<T, Arguments...>>, T, Arguments...> {
    static constexpr bool _Is_valid = true;
    using type = _Result<T, Arguments...>;
};

template <class T, class... Arguments> struct invoke_result : _Call<void, T, Arguments...> {
};
template <class T, class... Arguments> using invoke_result_t = typename invoke_result<T, Arguments...>::type;

template <class T, class... Arguments>
struct is_invocable : bool_constant<_Call<void, T, Arguments...>::_Is_valid> {
};
template <class T, class... Arguments>
inline constexpr bool is_invocable_v = is_invocable<T, Arguments...>::value;

template <class Call, class Result, bool = Call::_Is_valid> struct _Gives : false_type {
};
template <class Call, class Result>
struct _Gives<Call, Result, true>
    : bool_constant<is_void<Result>::value || _Converts<typename Call::type, Result>::value> {
};

template <class Result, class T, class... Arguments>
struct is_invocable_r : bool_constant<_Gives<_Call<void, T, Arguments...>, Result>::value> {
};
template <class Result, class T, class... Arguments>
inline constexpr bool is_invocable_r_v = is_invocable_r<Result, T, Arguments...>::value;

} // namespace std
