kernel void arguments(global int *out, global float *data, uint n)
{
    const uint four = 4;
    out[0] = sub_group_reduce_add((int2)(1)).x;         // error: a single number
    out[1] = sub_group_non_uniform_reduce_and(data[0]); // error: an integer
    out[2] = sub_group_clustered_reduce_add(1, n);      // error: a constant power of two
    out[3] = sub_group_clustered_rotate(1, 1, 3);       // error: a constant power of two
    out[4] = sub_group_clustered_reduce_add(1, four);
    out[5] = sub_group_ballot_bit_count(n);             // error: 'uint4'
    out[6] = intel_sub_group_block_read(data);          // error: a pointer to 'uint'
    wait_group_events(1, data);                         // error: a pointer to 'event_t'
    atomic_fetch_add_explicit(out, 1);                  // error: at least 3 arguments
}
