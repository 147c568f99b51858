// Rows of every length around a multiple of four, from several starts, with values that swap places in each trip.
// launch: grid=1, block=12, a=random(120, "i4"), out=zeros(12, "i4"), width=10
// fires: rows-in-fours merge-loads
// needs: <<<TRIPS_AT_ONCE - 1>>> => TRIPS_AT_ONCE - 2
// needs: loop->carried.items[index], <<<next[index]>>>)
//     => latest_copy(copier, node_operand(loop->carried.items[index], 1))
kernel void every_remainder(const int *a, int *out, int width)
{
    int t = threadIdx.x, x = 1, y = 2, z = 3;
    for (int start = 0; start <= width; start++) {
        for (int j = start; j < width; j++) {
            int value = a[t * width + j], old = x;
            x = y + value, y = z, z = old;
        }
    }
    out[t] = x + 3 * y + 7 * z;
}

// The counter plus three does not fit the counter's type, or is past a bound that is known to be small.
// launch: grid=1, block=8, a=random(48, "i4"), out=zeros(8, "i4"), first=2**31 - 7, start=2**32 - 7, zero=0
// fires: rows-in-fours
// needs: <<<type_scalar(TYPE_LONG)>>> => node_operand(test, 0)->type
kernel void counter_at_its_limit(const int *a, int *out, int first, uint start, uint zero)
{
    const int *row = a + threadIdx.x * 6;
    long back = -(long)first, further_back = -(long)start;
    int sum = 0;
    for (int j = first; j < 0x7FFFFFFF; j++)
        sum = sum * 2 + row[j + back];
    for (uint j = start; j < 0xFFFFFFFF; j++)
        sum += row[j + further_back] & 1 ? row[0] : sum;
    for (uint j = zero; j < 2; j++)
        sum = sum * 2 + row[j];
    out[threadIdx.x] = sum;
}

// Loops whose tests do not say how many trips are left.
// launch: grid=1, block=8, a=random(128, "i4"), out=zeros(8, "i4"), n=8, huge=2**64 - 8, small=8
// needs: <<<test == node_operand(leave, 0)>>> => false
// needs: <<<test->operation != OPERATION_LESS>>> => false
// needs: <<<counter->type->size != 4>>> => false
// needs: <<<!(node_is_leaf(bound) || bound->serial < loop->serial)>>> => false
// needs: <<<!can_repeat_test(loop)>>> => false
kernel void other_tests(const int *a, int *out, int n, size_t huge, size_t small)
{
    const int *row = a + threadIdx.x * 16;
    int sum = 0;
    for (int j = 0; !(j < n); j++)
        sum += row[j];
    for (int j = 0; j > n; j++)
        sum += row[j];
    for (size_t j = huge; j < small; j++)
        sum += row[j + 8];
    for (int j = 0, end = n + 2; j < end; j++, end--)
        sum += row[j];
    for (int j = 0; j < n; j++) {
        if (j == n - 3)
            break;
        sum += row[j];
    }
    out[threadIdx.x] = sum;
}

// Counters that do not grow by one.
// launch: grid=1, block=8, a=random(512, "i4"), out=zeros(8, "i4"), n=10
// needs: <<<node_is_binary(next, OPERATION_ADD)>>> => true
// needs: <<<node_operand(next, 0) == counter>>> => true
// needs: <<<node_equals(node_operand(next, 1), 1)>>> => true
// needs: <<<counter->opcode != OP_CARRIED>>> => false
kernel void other_steps(const int *a, int *out, int n)
{
    const int *row = a + threadIdx.x * 64;
    int sum = 0;
    for (int j = 4; j < n; j <<= 1)
        sum += row[j];
    for (int j = 0; j < n; j = j + 4 + 1)
        sum += row[j];
    for (int j = 0; j < n; j += 4)
        sum += row[j];
    for (short j = 0; j < n; j++)
        sum += row[j];
    out[threadIdx.x] = sum;
}

// The loop along the row holds another, and a test of the outer loop's counter guards the inner one.
// launch: grid=1, block=8, a=random(64, "i4"), out=zeros(8, "i4"), n=8, inner=2, zero=0
// spares: rows-in-fours
// needs: <<<counts.loops>>> || => false
// needs: <<<counter->parent != loop>>> => false
kernel void nested_loops(const int *a, int *out, int n, int inner, int zero)
{
    const int *row = a + threadIdx.x * 8;
    uint sum = 0;
    for (int j = 0; j < n; j++) {
        sum += row[j];
        for (int k = 0; k < inner; k++)
            sum = sum * 3 + k;
    }
    for (int j = 0; j < n; j++)
        while (j < zero)
            sum += row[j];
    out[threadIdx.x] = sum;
}

#define DOUBLE_4(x) x += x, x += x, x += x, x += x
#define DOUBLE_16(x) DOUBLE_4(x), DOUBLE_4(x), DOUBLE_4(x), DOUBLE_4(x)

// The row's address is a small graph and an enormous tree.
// launch: grid=1, block=8, a=random(64, "i4"), out=zeros(8, "i4"), n=8, zero=0
// needs: <<<depth == DEEPEST_ADDRESS>>> => false
kernel void deep_row(const int *a, int *out, int n, int zero)
{
    DOUBLE_16(zero), DOUBLE_16(zero), DOUBLE_16(zero);
    const int *row = a + zero + threadIdx.x * 8;
    int sum = 0;
    for (int j = 0; j < n; j++)
        sum += row[j];
    out[threadIdx.x] = sum;
}
