// OpenCL leaves a shuffle from outside the subgroup undefined, where CUDA gives the caller's own value.
// command: kcc run --sanitize subgroup_edges.cl --kernel=past_the_end --grid=1 --block=32 x=iota:32
// right: exit 1, from outside the subgroup
// command: kcc run --sanitize subgroup_edges.cl --kernel=into_the_next --grid=1 --block=32 x=iota:32
// right: exit 1, from outside the subgroup
// command: kcc run --sanitize subgroup_edges.cl --kernel=dropped --grid=1 --block=32 x=iota:32
// right: exit 0, x = 1 2 3
// command: kcc verify subgroup_edges.cl --kernel=as_an_index --block=32
// right: exit 3, undecided
kernel void past_the_end(global int *x) { x[get_local_id(0)] = sub_group_shuffle_down(x[get_local_id(0)], 1); }

__attribute__((intel_reqd_sub_group_size(16)))
kernel void into_the_next(global int *x) { x[get_local_id(0)] = sub_group_shuffle_xor(x[get_local_id(0)], 16); }

kernel void dropped(global int *x)
{
    int next = sub_group_shuffle_down(x[get_local_id(0)], 1);
    x[get_local_id(0)] = get_sub_group_local_id() < 31 ? next : 0;
}

kernel void as_an_index(global int *x)
{
    local int s[32];
    s[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_local_id(0)] = s[sub_group_shuffle_down(get_sub_group_local_id(), 1)];
}
