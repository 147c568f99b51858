// What the parser's tree cannot hold is refused by name, and the code around it is still read.
struct Pair { int first, second; };
struct Shared : virtual Pair {}; // error: virtual base classes are not supported
__device__ int old_style(a) int a; { return a; } // error: old-style (K&R) definitions

__global__ void expressions(int *out, Pair pair, int n)
{
    out[0] = n ? 1 : throw 2; // error: exceptions are not supported
    out[1] = noexcept(n); // error: the 'noexcept' operator is not supported
    out[2] = *new int; // error: 'new' is not supported
    new (out) int[2]; // error: only for one object at one address
    delete out; // error: 'delete' is not supported
    typeid(n); // error: 'typeid' is not supported
    dynamic_cast<Pair *>(&pair); // error: 'dynamic_cast' is not supported
    out[3] = pair.*&Pair::first; // error: '.*' and '->*' are not supported
    out[4] = 12_km; // error: user-defined literals are not supported
    out[5] = "twelve"_km; // error: user-defined literals are not supported
    out[6] = n ?: 1; // error: GNU's '?:' is not supported
    out[7] = (n <=> 1) < 0; // error: '<=>' is not supported
    out[8] = __is_final(Pair); // error: '__is_final' is not supported
    out[9] = []<class T>(T a) { return a; }(1); // error: a lambda's template parameters
    out[10] = old_style(n);
    out[11] = sizeof(Shared);
}

__global__ void statements(int *out, int n)
{
    asm volatile("exit;"); // error: inline assembly
    try {} catch (...) {} // error: exceptions are not supported
    goto *out; // error: computed 'goto'
    switch (n) {
    case 1 ... 3: break; // error: a range of cases
    }
    _Complex float root; // error: complex types are not supported
    unsigned __int128 wide; // error: 128-bit integers are not supported
    thread_local int own; // error: thread-local storage is not supported
    co_return 1; // error: coroutines are not supported
    int inner(int a) { return a; } // error: a function inside a function
}

// A method's body is read after its class, so a mistake in it costs one statement.
struct Late {
    __device__ int get() const
    {
        int value = (Count)-1;
        value += * / 2; // error: expected an expression, found '/'
        return value;
    }
    typedef int Count;
};

__global__ void mistakes(int *out)
{
    out[0] = Late().get();
    if (int unset) // error: needs one name and its initializer
        out[1] = 1;
    out[2] = (1 + 2; // error: expected ')'
}
