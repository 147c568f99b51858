// A pointer into either of two buffers has no uniform part, and a store through another name changes what it reads.
// launch: grid=1, block=8, a=iota(8, "i4"), b=iota(8, "i4"), picks=random(8, "i4"), n=5
// needs: <<<code_set_attribute(code, function, "null_pointer_is_valid", NULL)>>> => nothing
kernel void pointer_with_no_origin(int *a, int *b, const int *picks, int n)
{
    int t = threadIdx.x, sum = 0;
    int *chosen = picks[t] > 0 ? a + t : b + t;
    for (int i = 0; i < n; i++) {
        sum += *chosen;
        a[t] = sum + 1;
    }
}

// Ranges of blocks end within a row, and each block just misses one of the kinds that an object is written for.
// launch: grid=(3, 3, 3), block=(24, 3), out=zeros(2592, "i4"), n=2
// launch: grid=(2, 1, 2), block=(12, 4), out=zeros(384, "i4"), n=2
// needs: <<<put_binary(code, LLVMSub, width, start)>>> => width
// needs: <<<put_binary(code, LLVMSub, end, row.index)>>> => width
// needs: emitter->row_start = <<<start>>> => code_integer(code, code->i64, 0)
// needs: block_size(&emitter, 0), <<<multiple[0] - 1>>>) => 0
// needs: block_size(&emitter, 1), <<<multiple[1] - 1>>>) => 0
// needs: shape.size[axis] ? <<<shape.size[axis] & -shape.size[axis]>>> => 8
kernel void every_block_once(int *out, int n)
{
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    for (int trip = 0; trip < n; trip++)
        atomic_add(&out[96 * block + threadIdx.y * blockDim.x + threadIdx.x], 1 + blockIdx.x + 10 * blockIdx.y);
}

// An empty range of blocks must run none. The frames are large, and the last gang sticks out of them.
// launch: grid=2, block=1023, picks=random(1023, "i4", 0, 16), out=zeros(2046, "i8")
// needs: <<<put_compare(code, LLVMIntULT, first, end)>>> => code_integer(code, code->i1, 1)
// needs: program->frame_bytes * <<<frame_spread(program)>>> => WIDEST_GANG
// needs: + <<<2 * MARGIN>>>, => 0
kernel void frames_of_a_whole_block(const int *picks, long *out)
{
    int t = threadIdx.x;
    long own[16] = {0};
    own[picks[t]] = t;
    barrier();
    out[globalIdx.x] += own[picks[t]] + own[15] + 1;
}
