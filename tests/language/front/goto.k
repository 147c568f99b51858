// A loop may be entered at one place only.
kernel void two_entries(int *p, int n)
{
    if (n > 5)
        goto middle; // error: makes a loop with two entries (irreducible control flow), which is not supported [unsupported]
    while (n < 10) {
        p[n] = 1;
    middle:
        n++;
    }
}

kernel void one_entry(int *p, int n)
{
    goto middle;
    while (n < 10) {
        p[n] = 1;
    middle:
        n++;
    }
}

kernel void cases_in_a_cycle(int *p, int n)
{
    switch (n) {
    case 0:
    even:
        if (p[n++])
            goto odd; // error: irreducible
        break;
    case 1:
    odd:
        if (p[n++])
            goto even;
    }
}

kernel void cases_in_a_chain(int *p, int n)
{
    switch (n) {
    case 0:
    even:
        p[n++] = 1;
        break;
    case 1:
        if (p[n++])
            goto even;
    }
}

// Neither a jump that never runs nor a loop that never repeats makes a second entry.
kernel void only_in_appearance(int *p, int n)
{
    if (0)
        goto middle;
    while (n < 10) {
        p[n] = 1;
    middle:
        n++;
    }
    if (p[0])
        goto inside;
    do {
        p[1] = 1;
    inside:
        p[2] = 2;
    } while (0);
}
