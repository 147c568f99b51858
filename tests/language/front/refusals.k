// What GPU targets cannot do is refused by name.
int counter; // error: must be 'constant' or 'shared'
constant int table[2]; // error: needs an initializer
int sum(int first, ...); // error: variadic functions are not supported
void by_reference(int &value); // error: references are C++

int factorial(int n) { return n ? n * factorial(n - 1) : 1; } // error: recursion is not supported
int odd(int n);
int even(int n) { return n ? odd(n - 1) : 1; }
int odd(int n) { return n ? even(n - 1) : 0; } // error: recursion is not supported
int undefined(int n);
int twice(int n) { return 2 * n; }
kernel void other(int *out) {}

kernel void refused(int *out, int n)
{
    int (*pointer)(int); // error: function pointers are not supported
    out[0] = twice != 0; // error: function pointers are not supported
    int varying[n]; // error: variable-length arrays are not supported
    int *heap = malloc(4); // error: malloc
    static int calls; // error: static and extern variables
    long double wide; // error: 'long double' is not supported
    int jumps = ({ return; 1; }); // error: out of a statement expression
    out[0] = undefined(1); // error: declared, but never defined
    other(out); // error: the kernel 'other' cannot be called
    switch (n) {
    case 0:
        while (n--) {
        case 1:; // error: must stand directly in the block of a switch
        }
    }
}

kernel void accepted(int *out)
{
    const int n = 4;
    static const int steps[n] = {1, 2};
    int fixed[n] = {twice(steps[1])};
    char text[] = "text";
    out[0] = fixed[0] + text[1];
}
