/* Bit-fields in what C and C++ share, for oracle.py. */
typedef struct {
    uint low : 3;
    int middle : 7;
    uint wide : 25; /* does not fit in what is left of the first word */
    int flag : 1;
} words;

typedef struct {
    uchar small : 5;
    ushort medium : 9;
    char whole;
    long large : 40;
    signed char tiny : 2;
    ulong full : 64;
} mixed;

typedef struct {
    char first : 3;
    int : 0; /* moves the next field to a word, but leaves the struct's alignment alone */
    char second : 3;
    short : 5;
    char third : 4;
} gaps;

typedef struct PACKED {
    uchar kind : 3;
    uint length : 30; /* over five bytes */
    int delta : 11;
    long stamp : 63; /* over nine */
    short after;
    uint tail : 1;
} straddling;

#pragma pack(2)
typedef struct {
    char tag;
    uint first : 20;
    int second : 20;
    int : 0;
    char last;
} by_two;
#pragma pack()

typedef union {
    uint all;
    int nibble : 4;
    struct {
        uint mantissa : 23, exponent : 8, sign : 1;
    } parts;
} overlay;

typedef struct {
    words word;
    mixed mix;
    gaps gap;
    straddling across[2];
    by_two two;
    overlay over;
} holder;

TABLE straddling table[2] = {{5, 0x2aaaaaaa, -1000, -0x123456789abcdef, -7, 1}, {1, 2}};
TABLE gaps spaced = {1, -2, 3};

HELPER words make(int seed)
{
    words made = {(uint)seed & 7, -seed, 1000u * seed, -1};
    return made;
}

/* Every kind of access, to a holder wherever it lies. */
#define EXERCISE(it)                                                    \
    SHOW(it.word.low + 10 * it.word.middle + 1000L * it.word.wide);     \
    SHOW(it.word.flag);                                                 \
    SHOW(it.word.low - 8 < 0); /* promoted to int */                    \
    SHOW(it.word.low = 8 + me);                                         \
    SHOW(it.word.middle += 60);                                         \
    SHOW(it.word.wide--);                                               \
    SHOW(++it.mix.small);                                               \
    SHOW(it.mix.medium <<= 3);                                          \
    SHOW(it.mix.large = it.mix.large / 3 - me);                         \
    SHOW(it.mix.tiny + it.mix.whole);                                   \
    SHOW(it.mix.full ^= 0x8000000000000001);                            \
    it.gap.second = it.gap.first - it.gap.third;                        \
    SHOW(it.gap.second);                                                \
    SHOW(it.across[me & 1].length);                                     \
    SHOW(it.across[me & 1].stamp);                                      \
    it.across[one].length = 0x3fffffff - me;                            \
    it.across[one].delta = -me;                                         \
    it.across[0].stamp = -1 - me;                                       \
    it.across[0].tail ^= 1;                                             \
    SHOW(it.across[1].kind + it.across[1].length + it.across[1].delta); \
    SHOW(it.across[0].stamp + it.across[0].after + it.across[0].tail);  \
    SHOW(it.two.second -= it.two.first);                                \
    it.over.parts.exponent = 127 + me;                                  \
    SHOW(it.over.all);                                                  \
    SHOW(it.over.nibble)

KERNEL judged(GLOBAL uchar *bytes, GLOBAL long *out, int one)
{
    SHARED holder staged[THREADS];
    GLOBAL holder *holders = (GLOBAL holder *)bytes;
    GLOBAL straddling *row = (GLOBAL straddling *)(holders + THREADS);
    int me = THREAD, shown = 0;
    SHOW(sizeof(words) * 100 + __alignof__(words));
    SHOW(sizeof(mixed) * 100 + __alignof__(mixed));
    SHOW(sizeof(gaps) * 100 + __alignof__(gaps));
    SHOW(sizeof(straddling) * 100 + __alignof__(straddling));
    SHOW(sizeof(by_two) * 100 + __alignof__(by_two));
    SHOW(sizeof(overlay) * 100 + __alignof__(overlay));
    SHOW(sizeof(holder) * 100 + __alignof__(holder));

    holder mine = holders[me];
    staged[me] = mine;
    EXERCISE(mine);
    EXERCISE(staged[me]);
    EXERCISE(holders[me]);

    /* A store that spilt over the struct's end would race with the next thread's. */
    row[me].tail = me;
    row[me].kind = me;

    words made = make(me);
    SHOW(made.low + made.middle + made.wide + made.flag);
    straddling listed = {(uchar)(me & 7), 5u * me, -me};
    SHOW(listed.kind + listed.length + listed.delta + listed.stamp + listed.tail);
    /* A field that was never set lies in the same byte. */
    words fresh;
    fresh.middle = -me;
    SHOW(fresh.middle);
    SHOW(table[me & 1].length + table[me & 1].delta + table[me & 1].stamp + table[me & 1].tail);
    SHOW(spaced.first + 10 * spaced.second + 100 * spaced.third);
}

#ifdef HOST
KERNEL fill(uchar *bytes)
{
    holder *holders = (holder *)bytes;
    for (int index = 0; index < 2 * THREADS * (int)sizeof(holder); index++)
        bytes[index] = index * 157 % 251;
    for (int index = 0; index < THREADS; index++) {
        holders[index].word.middle = -index;
        holders[index].across[1].stamp = -0x10000001L * index;
    }
}
#endif
