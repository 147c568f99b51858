/* A program's `run` gives the line of its first failed check, or 0. Its argument is 0, but is no constant. */
#define CHECK(...)      \
    if (!(__VA_ARGS__)) \
    return __LINE__
#define SAME(...) static_assert(std::is_same<__VA_ARGS__>::value, #__VA_ARGS__)
#define HOLDS(...) static_assert(__VA_ARGS__, #__VA_ARGS__)
