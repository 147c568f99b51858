// run: --grid=2 --block=8 data=iota:40
kernel void there_and_back(global int *data)
{
    local int tile[20];
    data += get_group_id(0) * 20;
    event_t event = async_work_group_copy(tile, data, 20, 0);
    wait_group_events(1, &event);
    tile[19 - get_local_id(0)] += data[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    event = async_work_group_copy(data, tile, 20, 0);
    wait_group_events(1, &event);
    tile[get_local_id(0)] = data[19 - get_local_id(0)];
}

// run: --grid=1 --block=8 data=zeros:8
kernel void source_written_without_a_barrier(global int *data)
{
    local int tile[8];
    tile[get_local_id(0)] = 1;
    event_t event = async_work_group_copy(data, tile, 8, 0); // error: an asynchronous copy by block 0 reads 'tile[0]'
    wait_group_events(1, &event);
}

// run: --grid=2 --block=8 data=zeros:8
kernel void two_groups_with_one_target(global int *data)
{
    local int tile[8];
    tile[get_local_id(0)] = get_group_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t event = async_work_group_copy(data, tile, 8, 0); // error: while an asynchronous copy by block 0 writes it
    wait_group_events(1, &event);
}

// run: --grid=1 --block=8 data=zeros:16
kernel void waits_for_the_other_event(global int *data)
{
    local int tile[16];
    event_t first = async_work_group_copy(tile, data, 8, 0);
    event_t second = async_work_group_copy(tile + 8, data + 8, 8, 0); // error: still writes 'tile[8]' when the block ends
    wait_group_events(1, &first); // note: this wait leaves the copy in flight
}

// run: --grid=1 --block=8 data=zeros:16
kernel void barrier_of_the_other_space(global int *data)
{
    data[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE); // note: it lacks CLK_GLOBAL_MEM_FENCE
    data[8 + get_local_id(0)] = data[7 - get_local_id(0)]; // error: reads 'data[7]'
}

// run: --grid=2 --block=8 data=zeros:32 flags=1
kernel void flags_from_the_host(global int *data, int flags)
{
    data += get_group_id(0) * 16;
    data[get_local_id(0)] = 1;
    barrier(flags); // warning: the sanitizer assumes the strongest
    data[8 + get_local_id(0)] = data[7 - get_local_id(0)];
    barrier(flags);
}

// run: --grid=1 --block=8 data=zeros:8
kernel void one_element_each(global int *data)
{
    local int tile[8];
    const int me = get_local_id(0);
    event_t event = async_work_group_copy(tile + me, data + me, 1, 0); // error: with other arguments than thread 0
    wait_group_events(1, &event);
}

// run: --grid=1 --block=8 data=zeros:8 -Wno-barrier-divergence
kernel void started_by_one(global int *data)
{
    local int tile[8];
    event_t event = 0;
    if (get_local_id(0) == 0)
        event = async_work_group_copy(tile, data, 8, 0); // error: starts a copy of the whole block without thread 1
    wait_group_events(1, &event);
}

// run: --grid=1 --block=8 data=zeros:8 -Wno-barrier-divergence
kernel void waited_for_by_one(global int *data)
{
    local int tile[8];
    event_t event = async_work_group_copy(tile, data, 1, 0);
    if (get_local_id(0) == 0)
        wait_group_events(1, &event); // error: waits for a copy of the whole block without thread 1
}
