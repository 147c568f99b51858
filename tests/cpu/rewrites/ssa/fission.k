#define EACH for (int k = 0; k < 12; k++)
#define WRITE_SUMS EACH out[k * 16 + threadIdx.x] = sums[k]

// Sums read their neighbours, so a copy needs more than its own results. A second loop starts from them all.
// launch: grid=1, block=16, src=random(80, "u4", 0), out=zeros(192, "u4"), n=4
// launch: grid=1, block=16, src=random(80, "u4", 0), out=zeros(192, "u4"), n=0
// fires: split-loop
// needs: <<<splitter->queries[node->serial] == splitter->query>>> => false
// needs: <<<latest_copy(&copier, node_operand(result, 0))>>> => node_operand(result, 0)
// needs: <<<end_copy(&copier, copy, loop)>>> => nothing
kernel void sums_that_read_each_other(const uint *src, uint *out, int n)
{
    uint sums[12];
    EACH sums[k] = k;
    for (int trip = 0; trip < n; trip++) {
        uint x = src[trip * 16 + threadIdx.x];
        EACH sums[k] += x * (k % 3 ? sums[k - 1] : 5);
    }
    for (int trip = 0; trip < n; trip++)
        EACH sums[k] = sums[k] * 3 + src[trip * 16 + threadIdx.x];
    WRITE_SUMS;
}

// The loop also counts its trips in memory.
// launch: grid=1, block=16, src=random(80, "u4", 0), out=zeros(208, "u4"), n=4
// spares: split-loop
// needs: <<<node->opcode > OP_COMPONENT>>> => false
kernel void sums_and_a_store(const uint *src, uint *out, int n)
{
    uint sums[12] = {0};
    for (int trip = 0; trip < n; trip++) {
        uint x = src[trip * 16 + threadIdx.x];
        EACH sums[k] += x >> k;
        out[192 + threadIdx.x]++;
    }
    WRITE_SUMS;
}

// The loop has a second way out, with other values.
// launch: grid=1, block=16, src=random(80, "u4", 0), out=zeros(192, "u4"), n=4, last=2
// spares: split-loop
// needs: <<<loop->leaves.count != 1>>> => !loop->leaves.count
kernel void sums_with_two_exits(const uint *src, uint *out, int n, int last)
{
    uint sums[12] = {0};
    for (int trip = 0; trip < n; trip++) {
        uint x = src[trip * 16 + threadIdx.x];
        EACH sums[k] += x >> k;
        if (trip == last)
            break;
    }
    WRITE_SUMS;
}

// Every sum must see the same volatile load.
// launch: grid=1, block=16, src=random(80, "u4", 0), out=zeros(192, "u4"), n=4
// spares: split-loop
// needs: <<<node->is_volatile>>> => false
kernel void sums_of_volatile_loads(const volatile uint *src, uint *out, int n)
{
    uint sums[12] = {0};
    for (int trip = 0; trip < n; trip++) {
        uint x = src[trip * 16 + threadIdx.x];
        EACH sums[k] += x >> k;
    }
    WRITE_SUMS;
}
