/* <cstddef>, less the names of integer types, which the library has. */
namespace std
{

using nullptr_t = decltype(nullptr);

enum class byte : unsigned char {};
template <class T> constexpr T to_integer(byte value) { return T(value); }

/* ---- With byte ---- */

constexpr byte operator&(byte a, byte b) { return byte(unsigned(a) & unsigned(b)); }
constexpr byte &operator&=(byte &a, byte b) { return a = a & b; }
constexpr byte operator|(byte a, byte b) { return byte(unsigned(a) | unsigned(b)); }
constexpr byte &operator|=(byte &a, byte b) { return a = a | b; }
constexpr byte operator^(byte a, byte b) { return byte(unsigned(a) ^ unsigned(b)); }
constexpr byte &operator^=(byte &a, byte b) { return a = a ^ b; }
constexpr byte operator~(byte a) { return byte(~unsigned(a)); }
template <class T> constexpr byte operator<<(byte a, T count) { return byte(unsigned(a) << count); }
template <class T> constexpr byte &operator<<=(byte &a, T count) { return a = a << count; }
template <class T> constexpr byte operator>>(byte a, T count) { return byte(unsigned(a) >> count); }
template <class T> constexpr byte &operator>>=(byte &a, T count) { return a = a >> count; }

} // namespace std
