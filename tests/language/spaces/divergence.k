// The barrier check sees what is read and written through a mixed pointer.
kernel void chosen_by_thread(int *out) {
    int own = 0;
    const int *p = threadIdx.x & 1 ? out : &own;
    if (p[0] + (p == out))
        barrier();                      // error: barrier
}

kernel void written_through_a_variable(int *out, int which) {
    int own = 0, *p = which ? out : &own;
    *p = threadIdx.x;
    if (own)
        barrier();                      // error: barrier
}

void mark(int **both, int which) { *both[which] = threadIdx.x; }

kernel void written_through_an_array(int *out, int which) {
    int own = 0, *both[2] = {out, &own};
    mark(both, which);
    if (own)
        barrier();                      // error: barrier
}

struct slot { int *p; };
shared struct slot slots[64];
void mark_slot() { *slots[threadIdx.x].p = threadIdx.x; }

kernel void written_through_shared_memory(int *out, int which) {
    int own = 0;
    slots[threadIdx.x].p = which ? out : &own;
    mark_slot();
    if (own)
        barrier();                      // error: barrier
}
