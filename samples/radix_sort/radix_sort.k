// A stable radix sort of 32-bit keys. The host launches these three kernels in turn for each digit of four bits.
#define DIGITS 16
#define BLOCK 128

uint digit_of(uint key, uint shift)
{
    return key >> shift & (DIGITS - 1);
}

// How many of a block's keys have each digit. The counts of one digit lie side by side, block after block.
[[block(BLOCK)]] kernel void count(const uint *keys, uint *counts, uint n, uint shift)
{
    shared uint tally[DIGITS];
    if (threadIdx.x < DIGITS)
        tally[threadIdx.x] = 0;
    barrier();
    if (globalIdx.x < n)
        atomic_add(&tally[digit_of(keys[globalIdx.x], shift)], 1);
    barrier();
    if (threadIdx.x < DIGITS)
        counts[threadIdx.x * gridDim.x + blockIdx.x] = tally[threadIdx.x];
}

// The sum of all the counts before each, which is where those keys start in the output. One block does it all.
[[block(BLOCK)]] kernel void scan(const uint *counts, uint *starts, uint length)
{
    shared uint sums[BLOCK];
    uint carried = 0;
    for (uint first = 0; first < length; first += BLOCK) {
        uint index = first + threadIdx.x;
        uint own = index < length ? counts[index] : 0;
        sums[threadIdx.x] = own;
        for (uint distance = 1; distance < BLOCK; distance *= 2) {
            barrier();
            uint left = threadIdx.x >= distance ? sums[threadIdx.x - distance] : 0;
            barrier();
            sums[threadIdx.x] += left;
        }
        barrier();
        if (index < length)
            starts[index] = carried + sums[threadIdx.x] - own;
        carried += sums[BLOCK - 1];
        barrier();
    }
}

// Moves each key to its place: the start for its digit and block, plus the earlier keys of the block with that digit.
[[block(BLOCK)]] kernel void scatter(const uint *keys, const uint *starts, uint *sorted, uint n, uint shift)
{
    shared uint digits[BLOCK];
    uint key = globalIdx.x < n ? keys[globalIdx.x] : 0;
    uint digit = digit_of(key, shift);
    digits[threadIdx.x] = digit;
    barrier();
    uint rank = 0;
    for (uint earlier = 0; earlier < threadIdx.x; earlier++)
        rank += digits[earlier] == digit;
    if (globalIdx.x < n)
        sorted[starts[digit * gridDim.x + blockIdx.x] + rank] = key;
}
