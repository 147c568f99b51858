// Pointers that reach more than one space. tests/passes/test_mixed_pointers.py runs their like.
struct view { float *data; };

kernel void chosen(float *out, int which) {
    shared float tile[8];
    float *p = which ? tile : out;
    *p = 1;
}

kernel void assigned_in_a_branch(float *out, int which) {
    float own[2];
    float *p = own;
    if (which)
        p = out;
    *p = 1;
}

float *either(float *a, float *b, int which) { return which ? a : b; }

kernel void through_a_helper(float *out, int which) {
    shared float tile[8];
    *either(tile, out, which) = 1;
}

kernel void in_one_array(float *out) {
    shared float tile[8];
    float *both[2] = {tile, out};
    *both[0] = 1;
}

kernel void its_sources_keep_their_spaces(float **rows, struct view given, int which) {
    float own = 0, *far = given.data;
    *either(far, &own, which) = 1;
    rows[0] = far;
    atomic_add(far, 1);
}

kernel void a_uniform_choice_gives_a_uniform_value(int *out, int which) {
    int own = 0, *p = which ? out : &own;
    *p = 1;
    if (*p)
        barrier();
}
