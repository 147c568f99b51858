// Threads meet again at a label that all of them reach.
kernel void meets_at_the_label(int *p, int n)
{
    if (threadIdx.x >= n)
        goto done;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            if (p[i + j] == threadIdx.x)
                goto done;
    p[threadIdx.x] = 0;
done:
    barrier();
}

kernel void jumps_over_it(int *p, int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            if (p[i + j] == threadIdx.x)
                goto done;
    barrier(); // error: not every thread reaches this barrier
done:
    p[threadIdx.x] = 0;
}

kernel void all_jump_over_it(int *p, int n)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            barrier();
            if (p[i + j])
                goto done;
            if (threadIdx.x == j)
                continue;
            p[threadIdx.x] = 1;
        }
    }
    barrier();
done:
    barrier();
}

// A jump that only some threads take casts no doubt on the uniform one around it.
kernel void overlapping(int *p, int n)
{
    if (n == 1)
        goto near;
    if (n == 2)
        goto far;
    if (threadIdx.x)
        goto near;
    p[0] = 1;
near:
    barrier();
far:
    barrier();
}

kernel void overlapping_the_other_way(int *p, int n)
{
    if (threadIdx.x)
        goto near;
    if (n == 2)
        goto far;
near:
    barrier(); // error: not every thread reaches this barrier
far:
    p[0] = 1;
}

kernel void repeats_together(int *p, int n)
{
retry:
    barrier();
    for (int i = 0; i < n; i++)
        if (p[i] == threadIdx.x)
            goto found;
    p[threadIdx.x]++;
found:
    if (barrier_any(p[threadIdx.x] < n))
        goto retry;
    barrier();
}

kernel void repeats_alone(int *p, int n)
{
retry:
    barrier(); // error: not every thread reaches this barrier
    if (++p[threadIdx.x] < n)
        goto retry;
}

kernel void repeats_alone_and_then_meets(int *p, int n)
{
outer:
inner:
    if (++p[threadIdx.x] < n)
        goto inner;
    barrier();
    if (n--)
        goto outer;
}

// Threads meet again before the next trip, and still agree on 'n'.
kernel void ends_the_trip_early(int *p, int n)
{
top:
    if (!n--)
        goto end;
    barrier();
    if (threadIdx.x > n)
        goto top;
    p[threadIdx.x]++;
    goto top;
end:
    barrier();
}

// The jumps of one branch do not concern the other.
kernel void branches(int *p, int n)
{
    if (n)
        goto other;
    if (threadIdx.x)
        goto last;
    goto second;
other:
    barrier();
second:
    p[1] = 1;
last:
    p[2] = 2;
}

kernel void between_arms(int *p, int n)
{
    if (threadIdx.x < n) {
        p[threadIdx.x] = 1;
        goto both;
    } else {
    both:
        barrier();
    }
}

kernel void idles_until_the_test(int *p, int n)
{
halve:
    n /= 2;
    barrier();
    if (threadIdx.x >= n)
        goto idle;
    p[threadIdx.x] += p[threadIdx.x + n];
idle:
    if (n)
        goto halve;
}
