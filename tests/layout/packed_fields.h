/* Packed structs in what C and C++ share, for oracle.py. */
typedef struct {
    char low, high;
    int count;
    short parts[3];
} plain;

typedef union PACKED {
    uchar first;
    uint word;
    ushort halves[3];
} choice;

typedef struct PACKED {
    uchar tag;
    uint length;
    short delta;
    long wide;
    float weight;
    int values[3];
    short grid[2][3];
    plain inner;
    choice either;
    uchar last;
} record;

#pragma pack(2)
typedef struct {
    char tag;
    long wide;
    int count;
} by_two;
#pragma pack(4)
typedef struct {
    char tag;
    long wide[2];
    float4 colour;
} by_four;
#pragma pack()

typedef struct {
    char tag;
    int loose PACKED;
    short2 pair PACKED;
    long spaced PACKED ALIGNED(2);
    int usual;
} in_part;

typedef struct PACKED ALIGNED(8) {
    char tag;
    int count;
} raised;

typedef struct {
    char tag;
    by_two twos[2];
    by_four four;
    in_part part;
    raised top;
    record whole;
} holder;

TABLE record table[2] = {
    {1, 0x11223344, -3, -0x123456789a, 2.5f, {7, 8}, {{1, 2, 3}, {4, 5, 6}}, {1, 2, 3, {4, 5, 6}}, {9}, 10},
    {2, 77},
};
TABLE by_two pairs[3] = {{1, -2, 3}, {4, 5, -6}, {7, 1L << 40, 9}};

HELPER int sum(const int *values, int count)
{
    int total = 0;
    for (const int *end = values + count; values != end; values++)
        total += *values;
    return total;
}

HELPER short *middle(plain *inner)
{
    inner->low += inner->high;
    return &inner->parts[1];
}

HELPER by_two make(int seed)
{
    by_two made = {(char)seed, seed * 0x100000001L, -seed};
    return made;
}

HELPER long weigh(by_two value)
{
    return value.tag + 3 * value.wide + 5 * value.count;
}

/* Every kind of access, to a holder wherever it lies. */
#define EXERCISE(it)                                             \
    SHOW(it.whole.length + it.whole.delta + it.whole.wide);      \
    it.whole.length += me;                                       \
    it.whole.delta--;                                            \
    it.whole.wide *= -3;                                         \
    it.whole.weight *= 4;                                        \
    SHOW(it.whole.weight);                                       \
    it.whole.values[me % 3] ^= 0x55aa55;                         \
    SHOW(it.whole.values[it.whole.grid[0][one] & 1]);            \
    it.whole.grid[me & 1][me % 3] = (short)-me;                  \
    SHOW(sum(it.whole.values, 2 + one));                         \
    *middle(&it.whole.inner) += 300;                             \
    SHOW(it.whole.inner.low + it.whole.inner.parts[1]);          \
    it.whole.either.halves[one] = 0xbeef;                        \
    SHOW(it.whole.either.word);                                  \
    SHOW(me & 1 ? it.twos[0].wide : it.twos[1].count);           \
    SHOW(weigh(it.twos[me & 1]));                                \
    it.four.wide[one] -= it.four.wide[0];                        \
    {                                                            \
        float4 colour = it.four.colour;                          \
        plain inner = it.whole.inner;                            \
        colour.y += colour.w;                                    \
        it.four.colour = colour;                                 \
        it.four.colour.z = inner.count;                          \
    }                                                            \
    SHOW(it.four.colour.y + it.four.colour.z + it.four.wide[1]); \
    it.part.pair.y += it.part.pair.x;                            \
    while (it.part.loose % 4)                                    \
        it.part.loose++;                                         \
    SHOW(it.part.loose + it.part.pair.y + it.part.spaced++);     \
    SHOW(it.top.count + it.part.usual + it.tag + it.whole.last)

KERNEL judged(GLOBAL uchar *bytes, GLOBAL long *out, int one)
{
    SHARED holder staged[THREADS];
    GLOBAL holder *holders = (GLOBAL holder *)bytes;
    GLOBAL record *records = (GLOBAL record *)(holders + THREADS);
    int me = THREAD, shown = 0;
    SHOW(sizeof(record) * 100 + __alignof__(record));
    SHOW(sizeof(choice) * 100 + __alignof__(choice));
    SHOW(sizeof(by_two) * 100 + __alignof__(by_two));
    SHOW(sizeof(by_four) * 100 + __alignof__(by_four));
    SHOW(sizeof(in_part) * 100 + __alignof__(in_part));
    SHOW(sizeof(raised) * 100 + __alignof__(raised));
    SHOW(sizeof(holder) * 100 + __alignof__(holder));

    holder mine = holders[me];
    staged[me] = mine;
    EXERCISE(mine);
    EXERCISE(staged[me]);
    EXERCISE(holders[me]);

    /* Neighbouring threads, an odd number of bytes apart. */
    records[me].length = records[me].values[1] + 1;
    records[me].wide = staged[me].whole.wide;
    records[me].either = mine.whole.either;
    SHOW(records[me].inner.count + records[me].weight);

    record listed = {(uchar)me, 5u * me, -1, -me, 0.5f, {me, one}, {{1}, {2, (short)me}}, mine.whole.inner};
    SHOW(listed.tag + listed.length + listed.delta + listed.wide + listed.last);
    SHOW(listed.values[me % 3] + listed.grid[1][1] + listed.inner.parts[2] + listed.either.word);
    choice chosen = {(uchar)me};
    SHOW(chosen.first);
    by_two several[3] = {make(me), {1, 2, me}};
    several[2] = me & 1 ? several[0] : make(one);
    SHOW(weigh(several[me % 3]));
    by_two small = make(me);
    small.wide += small.count;
    SHOW(small.wide);

    SHOW(table[0].length + table[0].wide + (int)(table[0].weight * 2));
    SHOW(table[me & 1].length + table[me & 1].wide + table[me & 1].values[me % 3]);
    SHOW(table[0].grid[one][me % 3] + table[0].inner.parts[one] + table[0].either.first + table[0].last);
    SHOW(weigh(pairs[me % 3]));

    /* A pointer that goes through memory, and one that is only sometimes misaligned. */
    GLOBAL int *kept[2] = {&holders[me].part.usual, &holders[me].part.loose};
    *kept[me & 1] += 9;
    GLOBAL int *either = me % 3 ? records[me].values : &holders[me].part.usual;
    SHOW(*either);
    volatile GLOBAL record *watched = &records[me];
    watched->delta = watched->tag;
}

#ifdef HOST
KERNEL fill(uchar *bytes)
{
    holder *holders = (holder *)bytes;
    record *records = (record *)(holders + THREADS);
    for (int index = 0; index < 2 * THREADS * (int)sizeof(holder); index++)
        bytes[index] = index * 37 % 13;
    for (int index = 0; index < THREADS; index++) {
        holders[index].whole.weight = records[index].weight = index + 0.25f;
        holders[index].whole.inner.count = records[index].inner.count = 1000 * index;
        holders[index].four.colour = {1, 2, 3, (float)index};
        holders[index].four.wide[0] = holders[index].four.wide[1] = index;
    }
}
#endif
