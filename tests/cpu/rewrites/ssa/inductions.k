// The distance from the first value passes INT_MAX, though the value itself never overflows.
// launch: grid=1, block=19, out=zeros(19, "i8"), step=1000000000, n=4
// fires: carry-distance
// needs: <<<type_scalar(TYPE_LONG)>>> => carried->type
// needs: <<<term->operation>>> => OPERATION_ADD
// needs: term, <<<node_operand(term, 1)->axes & carried->axes>>> ? => false
kernel void distance_beyond_an_int(long *out, int step, int n)
{
    int i = (int)threadIdx.x - 2100000000;
    long sum = 0;
    for (int trip = 0; trip < n; trip++) {
        sum += i;
        i = n + (i + step) - 3;
    }
    out[threadIdx.x] = sum + i;
}

// Some threads' values wrap before their neighbours' do: a uint's, and an int's that is added to as a uint.
// launch: grid=1, block=19, out=zeros(57, "i8"), step=np.uint32(0x7ffffffb), n=5
// fires: carry-distance
// needs: <<<increment->may_wrap = true>>> => nothing
// needs: <<<carried->type->kind == TYPE_INT>>> => true
// needs: type_integer(carried->type->size, <<<false>>>) => true
// needs: <<<is_widened || type == carried->type>>> => true
kernel void wraps_on_the_way(long *out, uint step, int n)
{
    uint u = threadIdx.x;
    int i = threadIdx.x;
    long wide = threadIdx.x;
    for (int trip = 0; trip < n; trip++) {
        out[threadIdx.x] += u;
        out[threadIdx.x + 19] += i;
        out[threadIdx.x + 38] ^= wide;
        u += step;
        i += step;
        wide -= step;
    }
}

// Steps that only look like increments: through a narrower type or a float, from the right, and with a product.
// launch: grid=1, block=16, out=zeros(64, "i4"), step=30001, n=4
// spares: carry-distance
// needs: <<<!type_is_integer(node->type)>>> => false
// needs: <<<node->type->size < carried->type->size>>> => false
// needs: <<<!is_sum>>> => false
// needs: <<<is_sum || node_is_binary(node, OPERATION_SUBTRACT)>>> => node->opcode == OP_BINARY
kernel void not_increments(int *out, int step, int n)
{
    int narrow = threadIdx.x, rounded = threadIdx.x + (1 << 25), mirrored = threadIdx.x, scaled = threadIdx.x;
    for (int trip = 0; trip < n; trip++) {
        out[threadIdx.x] += narrow;
        narrow = (short)(narrow + step);
        rounded = (float)(rounded + step);
        mirrored = step - mirrored;
        scaled = (scaled + step) * 3;
        out[threadIdx.x + 16] += rounded;
        out[threadIdx.x + 32] += mirrored;
        out[threadIdx.x + 48] += scaled;
    }
}

// A step has more terms than an Increment has room for.
// launch: grid=1, block=16, out=zeros(16, "i4"), a=3, n=3
// spares: carry-distance
// needs: <<<depth == LONGEST_INCREMENT>>> => false
kernel void many_terms(int *out, int a, int n)
{
    int i = threadIdx.x;
    for (int trip = 0; trip < n; trip++)
        i = i + a + n + a + n + a + n + a + n + a + n + a + n;
    out[threadIdx.x] = i;
}
