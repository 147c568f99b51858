/* Jumps that mean the same in .k, OpenCL C, CUDA and C. Each function is called with many values of `n`. */

HELPER int out_of_nest(int n)
{
    int sum = 0;
    for (int i = 0; i < 5; i++) {
        int j = 0;
        do {
            switch ((i + j + n) % 7) {
            case 0:
                continue;
            case 1:
                if (sum > 20)
                    goto done;
                break;
            case 2:
                goto next;
            default:
                sum += i * j;
            }
            sum++;
        } while (++j < 4);
        sum += 100;
    next:;
    }
    sum = -sum;
done:
    return sum;
}

HELPER int ladder(int n)
{
    int undone = 0;
    if (n % 2)
        goto first;
    if (n % 3)
        goto second;
    if (n % 5)
        goto third;
    return -1;
third:
    undone += 100;
second:
    undone += 10;
first:
    return undone + 1;
}

HELPER int overlapping_loops(int n)
{
    int trips = 0;
outer:
    trips += 1000;
inner:
    trips++;
    n++;
    if (n % 5 == 0)
        goto outer;
    if (n % 7)
        goto inner;
    return trips;
}

/* The loop that `again` makes must not capture the `break` or the `continue`. */
HELPER int loop_in_loop(int n)
{
    int sum = 0;
    for (int i = 0; i < 6; i++) {
    again:
        sum += ++n;
        if (n % 11 == 0)
            break;
        if (n % 4 == 0)
            continue;
        if (n % 3)
            goto again;
        sum *= 2;
    }
    return sum;
}

HELPER int between_arms(int n)
{
    if (n & 1) {
        n *= 3;
        if (n & 2)
            goto tail;
    back:
        n += 1000;
    } else {
        if (n % 3 == 0)
            goto back;
        n += 7;
    tail:
        n *= 2;
    }
    return n;
}

HELPER int between_cases(int n)
{
    switch (n % 5) {
    case 0:
        n += 10;
        goto last;
    case 1:
    earlier:
        n += 200;
    case 2:
        n += 3000;
        break;
    case 3:
        goto earlier;
    default:
        n = -n;
    last:
        n *= 2;
    }
    return n;
}

HELPER int into_a_loop(int n)
{
    int i = 0, sum = 0;
    goto middle;
    for (; i < n; i++) {
        sum *= 2;
        if (i % 3 == 1)
            continue;
    middle:
        sum += i + 1;
        if (sum > 500)
            break;
    }
    return sum;
}

/* Both ways in come to the test before they do anything. */
HELPER int to_the_end_of_a_loop(int n)
{
    if (n & 1)
        goto test;
    n += 3;
    while (n % 8) {
        n++;
    test:;
    }
    return n;
}

HELPER int into_a_dead_arm(int n)
{
    if (n % 3 == 0)
        goto failed;
    n += 5;
    if (0) {
    failed:
        n = -n;
    }
    return n;
}

HELPER int over_a_declaration(int n)
{
    if (n & 1)
        goto set;
    int late;
    n *= 3;
set:
    late = n + 1;
    return late;
}

/* The variable lives on while control is above its declaration. */
HELPER int back_over_a_declaration(int n)
{
    int *earlier = 0;
again:
    if (earlier)
        n += *earlier;
    int kept = n + 1;
    earlier = &kept;
    if (n < 50)
        goto again;
    return n;
}

HELPER int with_constants(int n)
{
again:;
    const int table[2] = {n, n + 3};
    const int *const chosen = &table[n & 1];
    n = *chosen + 1;
    if (*chosen % 5)
        goto again;
    return table[0];
}

HELPER int one_name_twice(int n)
{
    int value = 1;
    if (n & 1)
        goto inside;
    {
        int value;
        n += 10;
    inside:
        value = n * 2;
        n += value;
    }
    return n + value;
}

#ifndef __CUDACC__
/* C++ forbids this. */
HELPER int over_an_initializer(int n)
{
    if (n & 1)
        goto set;
    const int step = 7;
    int value = n * step;
set:
    if (n & 1)
        value = 5;
    else
        value += step;
    return value;
}
#else
#define over_an_initializer(n) ((n) & 1 ? 5 : (n) * 7 + 7)
#endif

HELPER void all_jumps(int n, GLOBAL int *out)
{
    *out++ = out_of_nest(n);
    *out++ = ladder(n);
    *out++ = overlapping_loops(n);
    *out++ = loop_in_loop(n);
    *out++ = between_arms(n);
    *out++ = between_cases(n);
    *out++ = into_a_loop(n);
    *out++ = to_the_end_of_a_loop(n);
    *out++ = into_a_dead_arm(n);
    *out++ = over_a_declaration(n);
    *out++ = back_over_a_declaration(n);
    *out++ = with_constants(n);
    *out++ = one_name_twice(n);
    *out++ = over_an_initializer(n);
}
