// Fence flags, subgroups and the copies of a group. A kernel's name starts with its verdict, at --block=64.

kernel void proved_local_fence(global int *out) {
    local int s[64];
    const int t = get_local_id(0);
    s[t] = t;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[t] = s[63 - t];
}

kernel void proved_each_space_by_its_own_barrier(global int *out, int n) {
    local int s[64];
    const int t = get_local_id(0);
    for (int k = 0; k < n; k++) {
        s[t] = k + t;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[t] = s[63 - t];
        barrier(CLK_GLOBAL_MEM_FENCE);
        out[64 + t] = out[63 - t];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
}

kernel void proved_subgroup_barrier(global int *out) {
    local int s[64];
    const int t = get_local_id(0);
    s[t] = t;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[t] = s[t ^ 31];
}

kernel void proved_subgroups_take_rows(global int *out, int n) {
    int sum = 0;
    for (int row = get_sub_group_id(); row < n; row += 2)
        sum += sub_group_reduce_add(row);
    out[get_local_id(0)] = sum;
}

kernel void proved_group_copy(global int *out, global const int *in) {
    local int s[100];
    const int t = get_local_id(0);
    event_t event = async_work_group_copy(s, in, 100, 0);
    wait_group_events(1, &event);
    out[t] = s[99 - t];
}

kernel void proved_copy_out(global int *out) {
    local int s[64];
    const int t = get_local_id(0);
    s[t] = t;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t event = async_work_group_copy(out, s, 64, 0);
    wait_group_events(1, &event);
    s[63 - t] = 0;
}

kernel void proved_two_copies_on_one_event(global int *out, global const int *in, int n) {
    local int s[128];
    const int t = get_local_id(0);
    for (int k = 0; k < n; k++) {
        event_t event = async_work_group_copy(s, in, 64, 0);
        event = async_work_group_copy(s + 64, in, 64, event);
        wait_group_events(1, &event);
        out[t] = s[127 - t] ^ s[t];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

kernel void proved_events_alternate(global int *out, global const int *in, int n) {
    local int s[2][64];
    const int t = get_local_id(0);
    event_t events[2];
    int sum = 0;
    if (n < 1)
        return;
    events[0] = async_work_group_copy(s[0], in, 64, 0);
    for (int k = 0; k < n; k++) {
        if (k + 1 < n)
            events[(k + 1) & 1] = async_work_group_copy(s[(k + 1) & 1], in + k, 64, 0);
        wait_group_events(1, &events[k & 1]);
        sum ^= s[k & 1][63 - t];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[t] = sum;
}

kernel void proved_event_handed_on(global int *out, global const int *in, int n) {
    local int s[2][64];
    const int t = get_local_id(0);
    int sum = 0;
    event_t event = async_work_group_copy(s[0], in, 64, 0);
    for (int k = 0; k < n; k++) {
        event_t next = async_work_group_copy(s[(k + 1) % 2], in + k, 64, 0);
        wait_group_events(1, &event);
        sum ^= s[k % 2][63 - t];
        barrier(CLK_LOCAL_MEM_FENCE);
        event = next;
    }
    wait_group_events(1, &event);
    out[t] = sum;
}

kernel void race_global_fence_only(global int *out) {
    local int s[64];
    s[get_local_id(0)] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_local_id(0)] = s[63 - get_local_id(0)];
}

kernel void race_subgroup_fences_global_only(global int *out) {
    local int s[64];
    s[get_local_id(0)] = 1;
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_local_id(0)] = s[get_local_id(0) ^ 1];
}

kernel void race_copy_is_no_threads_own(global int *out) {
    local int s[64];
    s[get_local_id(0)] = 1;
    event_t event = async_work_group_copy(out, s, 64, 0);
    wait_group_events(1, &event);
}

kernel void race_wait_is_no_barrier(global int *out, global const int *in) {
    local int a[64], b[64];
    b[get_local_id(0)] = 1;
    event_t event = async_work_group_copy(a, in, 64, 0);
    wait_group_events(1, &event);
    out[get_local_id(0)] = b[63 - get_local_id(0)];
}

kernel void race_copy_never_waited_for(global const int *in) {
    local int s[64];
    async_work_group_copy(s, in, 64, 0);
}

kernel void divergence_subgroup_lanes_may_not_leave(global int *out, int n) {
    if (get_local_id(0) >= n)
        return;
    out[get_local_id(0)] = sub_group_reduce_add(1);
}
