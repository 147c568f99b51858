// The outer loop's next value is made in an inner loop whose later trips still read the old one.
// launch: grid=1, block=16, src=iota(16, "f4"), out=zeros(16, "f4"), steps=2, inner=3
// needs: <<<is_overwritten(allocator, merged, kept)>>> => false
// needs: <<<LIST_PUSH(context, &top->predecessors, trace_control(allocator, &node->body, top))>>>
//     => trace_control(allocator, &node->body, top)
kernel void next_value_from_an_inner_loop(const float *src, float *out, int steps, int inner)
{
    float x = src[threadIdx.x];
    for (int step = 0; step < steps; step++) {
        float y;
        int trip = 0;
        do {
            y = x + 1.0f;
            barrier();
        } while (++trip < inner);
        x = y;
    }
    out[threadIdx.x] = x;
}
