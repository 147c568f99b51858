// Distances that are powers of two, that are not, and that are exponents; the region overwrites the distance's cell.
// launch: grid=1, block=32, a=random(32, "i4"), n=19
// fires: butterfly
kernel void every_distance(int *a, int n)
{
    shared int s[32];
    int t = threadIdx.x, sum = 0;
    s[t] = a[t];
    for (int distance = 0; distance < n;) {
        barrier();
        sum = sum + s[t ^ distance] * distance;
        distance++;
    }
    for (int level = 0; level < n - 14; level++) {
        barrier();
        if (t < 16) {
            int low = (t >> level << (level + 1)) + (t & ((1 << level) - 1)), high = low + (1 << level);
            int x = s[low], y = s[high];
            s[low] = x + y, s[high] = x - y;
        }
    }
    barrier();
    a[t] = s[t] + sum;
}

// What stands where a distance would is a float, or is only made inside the region.
// launch: grid=1, block=32, shifts=np.array([1, 2, 0], "i4"), out=zeros(32, "i4"), n=3
// needs: <<<type_is_integer(node->type)>>> => true
// needs: <<<is_known_before_gangs(found.distance, region)>>> => true
kernel void false_distances(const int *shifts, int *out, int n)
{
    shared int s[32];
    int t = threadIdx.x, sum = 0;
    s[t] = t * t;
    float distance = 1.0f;
    for (int trip = 0; trip < n; trip++) {
        barrier();
        sum = sum * 3 + s[t ^ (int)distance];
        barrier();
        sum = sum * 3 + s[t ^ (n << shifts[trip])];
        distance *= 2.0f;
    }
    out[t] = sum;
}

#define DOUBLE_4(x) x += x, x += x, x += x, x += x
#define DOUBLE_16(x) DOUBLE_4(x), DOUBLE_4(x), DOUBLE_4(x), DOUBLE_4(x)

// The index is a small graph and an enormous tree.
// launch: grid=1, block=16, out=zeros(16, "i4"), n=2
// needs: <<<depth == DEEPEST_INDEX>>> => false
kernel void deep_index(int *out, int n)
{
    shared int s[16];
    for (int trip = 0; trip < n; trip++) {
        uint zero = threadIdx.x;
        DOUBLE_16(zero), DOUBLE_16(zero), DOUBLE_16(zero);
        s[zero + threadIdx.x] = trip;
        barrier();
    }
    out[threadIdx.x] = s[15 - threadIdx.x];
}
