"""On any number of cores, the interpreter gives the findings, the output and the results that it gives on one."""

from random import Random

import pytest
from harness import kcc

BLOCKS, THREADS = 24, 48
SIZE = BLOCKS * THREADS
KERNEL = """
struct Item {{ int key; short parts[2]; int rest; }};
__device__ int count(int *place) {{ return atomicAdd(place, 1); }}
__global__ void play(int *g, const int *in, int *bins, float *sum, Item *items, int4 *wide, long *links)
{{
    __shared__ int s[96], other[96];
    int t = threadIdx.x, b = blockIdx.x, i = b * {threads} + t, x = in[i], unset, local[2];
    for (int trip = 0; trip < 400; trip++)  // enough work to start the other workers
        x = (x * 5 + trip) % 1009;
    s[t] = s[t + 48] = x;
    __syncthreads();
    {steps}
    __syncthreads();
    g[i] ^= x;
}}
"""
# Each of these leaves the blocks independent, though some have a finding.
APART = [
    "x += g[i]",
    "g[i] = x",
    "x += g[b * 48 + (t + 1) % 48]",
    "((char *)g)[4 * i + 1] = x",
    "x += ((short *)g)[2 * (i ^ 1)]",
    "g[b * 48] = 7",
    "x += g[SIZE + t]",
    "x += in[i * 7 % SIZE]",
    "items[i] = items[i ^ 1]",
    "items[i].parts[1] = x",
    "wide[i] = make_int4(x, t, b, 0)",
    "wide[i ^ 1].y = x",
    "x += wide[i].w",
    "atomicAdd(&bins[x & 15], t)",
    "atomicMax(&bins[x & 15], x)",
    "atomicExch(&bins[t & 15], x)",
    "count(&bins[3])",
    "atomicAdd(sum, 1.0f / (1 + (x & 255)))",
    "x += atomicAdd(&g[b * 48], 1) & 3",
    "atomicAdd_block(&g[b * 48 + 1], 1)",
    "x += s[(t + 1) % 48]",
    "s[t * 2] = x",
    "x += s[t % 3 * 32] + other[t % 2 * 32]",
    "x += ((char *)s)[t]",
    "other[t] = x",
    "x += other[t]",
    "unset = x",
    "x += unset",
    "local[t & 1] = x",
    "x += local[1] + (int)((size_t)local >> 41 & 1023)",
    "x += (x + 3000) * 2000000 & 7",
    "g[i + 9999] = 1",
    'if (t < 2) printf("%d %d\\n", i, x)',
    "__syncthreads()",
    "if (t < 4) __syncwarp(15)",
    "x += __shfl_down_sync(t < 32 ? ~0u : 0xffff, x, 4) * 0",
]
# These make a block depend on the others, or may.
TOGETHER = [
    "x += g[(i + 48) % SIZE]",
    "g[SIZE + t] = x",
    "g[SIZE] = 1",
    "((char *)g)[4 * SIZE + 3] = x",
    "x += bins[t & 15]",
    "bins[2] = 0",
    "x += count(&bins[3]) & 3",
    "atomicAdd_block(&bins[1], 1)",
    "atomicCAS(&bins[5], 0, x)",
    "atomicAdd(&g[i], 1)",
    "links[i] = (long)items[i].parts",
    "assert(t != 5)",
    "if (t < 7) __syncthreads()",
    "while (t == 3) x = x / 2",
]
BUFFERS = {"g": SIZE + THREADS, "bins": 16, "sum": 1, "items": SIZE, "wide": SIZE, "links": SIZE}


def random_kernel(random):
    steps = random.choices(APART, k=random.randint(2, 6)) + random.choices(TOGETHER, k=random.randint(0, 1))
    random.shuffle(steps)
    guards = ["", "", f"if (b == {random.randrange(BLOCKS)}) ", f"if (b > {random.randrange(BLOCKS)}) "]
    lines = [f"{random.choice(guards)}{step};" for step in steps]
    return KERNEL.format(threads=THREADS, steps="\n    ".join(lines))


def outcome(folder, source, mode, cores, **how):
    (folder / "play.cu").write_text(source)
    words = [
        f"--grid={BLOCKS}",
        f"--block={THREADS}",
        f"-DSIZE={SIZE}",
        "--max-steps=99999",
        f"in=iota:{SIZE}",
    ]
    for name, count in BUFFERS.items():
        (folder / name).unlink(missing_ok=True)
        words += [f"{name}=zeros:{count}", f"--save={name}:{name}"]
    result = kcc(
        "run", "play.cu", *mode, *words, cwd=folder, status=None, env={"OMP_NUM_THREADS": cores}, **how
    )
    saved = [(folder / name).read_bytes() for name in BUFFERS if (folder / name).exists()]
    return result.returncode, result.stdout, result.stderr, saved


@pytest.mark.parametrize(
    ("mode", "trials"), [("--sanitize", 30), ("--profile", 8), ("--sanitize --profile --diagnostics=json", 8)]
)
def test_more_cores_change_nothing(mode, trials, tmp_path):
    random, statuses = Random(mode), set()
    for _ in range(trials):
        source = random_kernel(random)
        alone = outcome(tmp_path, source, mode.split(), "1")
        assert outcome(tmp_path, source, mode.split(), "4") == alone, source
        statuses.add(alone[0])
    assert statuses == {0, 1}
