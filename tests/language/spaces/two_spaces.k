// Where a pointer must keep to one space. The twins are in mixed.k.
struct view { float *data; };

kernel void stored_in_a_buffer(float **rows) {
    shared float tile[8];
    rows[0] = tile;                     // error: both global and shared memory
}

kernel void in_a_copy_of_an_argument(struct view given, int which) {
    shared float tile[8];
    struct view copy = given;
    if (which)
        copy.data = tile;               // error: both global and shared memory
    *copy.data = 1;
}

kernel void against_its_qualifier(float *out) {
    shared float tile[8];
    float *p = tile;
    global float *q = p;                // error: both global and shared memory
    *q = 1;
}

kernel void only_read_against_its_qualifier(float *out, int which) {
    shared float tile[8];
    global float *q = which ? out : tile; // error: both global and shared memory
    *out = *q;
}

kernel void through_an_integer(float *out, int which) {
    shared float tile[8];
    float *p = which ? tile : out;
    *(float *)((size_t)p + 4) = 1;      // error: cannot tell which memory this integer points into
}

kernel void read_as_bytes(float *out) {
    shared float tile[8];
    float *both[2] = {tile, out};
    *out = *(char *)both;               // error: cannot be viewed as another type in memory [unsupported]
}

union bits { float *p; size_t n; };     // error: cannot be viewed as another type in memory [unsupported]

kernel void read_through_a_union(float *out, int which) {
    shared float tile[8];
    union bits u = {which ? tile : out};
    *out = u.n & 15;
}

constant float table[2] = {1, 2};

kernel void one_space_forbids_it(float *out, int which) {
    float own = 0;
    atomic_add(which ? out : &own, 1);  // error: this can be private memory
    *(which ? out : (float *)table) = 1; // error: constant memory cannot be written
}
