// Five small applications, each as CUDA and as the OpenMP loop that one would write for a CPU.
// For each it prints the name, the first CUDA run, which compiles the kernels, the best later one, and OpenMP's best.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

using Floats = std::vector<float>;

struct DeviceFloats {
    explicit DeviceFloats(const Floats &host) : size(host.size() * sizeof(float))
    {
        cudaMalloc(&data, size);
        cudaMemcpy(data, host.data(), size, cudaMemcpyHostToDevice);
    }
    DeviceFloats(const DeviceFloats &) = delete;
    ~DeviceFloats() { cudaFree(data); }
    float *data;
    size_t size;
};

static Floats random_floats(size_t count)
{
    Floats values(count);
    for (float &value : values)
        value = 0.5f + float(drand48());
    return values;
}

template <class Work> double milliseconds(Work work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    cudaDeviceSynchronize();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

template <class Cuda, class OpenMp>
void compare(const char *name, Cuda cuda, const DeviceFloats &result, OpenMp open_mp, const Floats &expected)
{
    const double first = milliseconds(cuda);
    double best[2] = {INFINITY, INFINITY};
    for (int round = 0; round < 5; round++) {
        best[0] = std::min(best[0], milliseconds(cuda));
        best[1] = std::min(best[1], milliseconds(open_mp));
    }
    Floats found(expected.size());
    bool agrees = cudaMemcpy(found.data(), result.data, result.size, cudaMemcpyDeviceToHost) == cudaSuccess;
    for (size_t i = 0; i < found.size(); i++)
        agrees &= std::abs(found[i] - expected[i]) <= 1e-3f * std::max(1.0f, std::abs(expected[i]));
    if (!agrees) {
        std::fprintf(stderr, "%s: the results differ\n", name);
        std::exit(1);
    }
    std::printf("%s %.1f %.1f %.1f\n", name, first, best[0], best[1]);
}

// Runs one function of an index, on both sides.
template <class Item> __global__ void each(int count, Item item)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        item(i);
}

template <class Item> void elementwise(const char *name, int count, size_t inputs, Item item)
{
    const Floats in = random_floats(inputs);
    Floats out(count);
    const DeviceFloats device_in(in), device_out(out);
    const float *source = device_in.data;
    float *target = device_out.data;
    const auto on_device = [=] __device__(int i) { target[i] = item(source, i); };
    compare(name, [&] { each<<<(count + 255) / 256, 256>>>(count, on_device); }, device_out, [&] {
#pragma omp parallel for
        for (int i = 0; i < count; i++)
            out[i] = item(in.data(), i);
    }, out);
}

constexpr int BODIES = 16384, OPTIONS = 1 << 22, POINTS = 1 << 20, CENTRES = 32;

struct Attraction {
    __host__ __device__ float operator()(const float *x, int i) const
    {
        float sum = 0;
        for (int j = 0; j < BODIES; j++) {
            const float dx = x[j] - x[i], dy = x[BODIES + j] - x[BODIES + i];
            sum += 1 / sqrtf(dx * dx + dy * dy + 0.01f);
        }
        return sum;
    }
};

struct OptionPrice {
    __host__ __device__ float operator()(const float *x, int i) const
    {
        const float price = x[i], years = x[OPTIONS + i], spread = 0.3f * sqrtf(years);
        const float d = (logf(price) + 0.065f * years) / spread;
        return 0.5f * (price * erfcf(-0.7071068f * d) - expf(-0.02f * years) * erfcf(-0.7071068f * (d - spread)));
    }
};

struct NearestCentre {
    __host__ __device__ float operator()(const float *x, int i) const
    {
        float least = INFINITY;
        for (int centre = 0; centre < CENTRES; centre++) {
            float distance = 0;
            for (int axis = 0; axis < 8; axis++) {
                const float step = x[axis * POINTS + i] - x[axis * POINTS + centre];
                distance += step * step;
            }
            least = distance < least ? distance : least;
        }
        return least;
    }
};

constexpr int SIDE = 1024, TILE = 16, STEPS = 100;

__global__ void diffuse(const float *in, float *out)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * SIDE + x;
    if (x > 0 && y > 0 && x < SIDE - 1 && y < SIDE - 1)
        out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - SIDE] + in[i + SIDE]);
}

static void heat()
{
    Floats grids[2] = {random_floats(SIDE * SIDE), Floats(SIDE * SIDE)};
    const Floats start = grids[0];
    const DeviceFloats even(grids[0]), odd(grids[1]);
    compare("heat", [&] {
        cudaMemcpy(even.data, start.data(), even.size, cudaMemcpyHostToDevice);
        for (int step = 0; step < STEPS; step++)
            diffuse<<<dim3(SIDE / 32, SIDE / 8), dim3(32, 8)>>>((step % 2 ? odd : even).data, (step % 2 ? even : odd).data);
    }, even, [&] {
        grids[0] = start;
        for (int step = 0; step < STEPS; step++) {
            const float *in = grids[step % 2].data();
            float *out = grids[1 - step % 2].data();
#pragma omp parallel for
            for (int y = 1; y < SIDE - 1; y++)
                for (int i = y * SIDE + 1; i < (y + 1) * SIDE - 1; i++)
                    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - SIDE] + in[i + SIDE]);
        }
    }, grids[0]);
}

__global__ void multiply(const float *a, const float *b, float *c)
{
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < SIDE; start += TILE) {
        left[y][x] = a[row * SIDE + start + x];
        right[y][x] = b[(start + y) * SIDE + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * SIDE + column] = sum;
}

static void product()
{
    const Floats a = random_floats(SIDE * SIDE), b = random_floats(SIDE * SIDE);
    Floats c(SIDE * SIDE);
    const DeviceFloats device_a(a), device_b(b), device_c(c);
    compare("product", [&] {
        multiply<<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, TILE)>>>(device_a.data, device_b.data, device_c.data);
    }, device_c, [&] {
#pragma omp parallel for
        for (int row = 0; row < SIDE; row++) {
            std::fill_n(&c[row * SIDE], SIDE, 0.0f);
            for (int k = 0; k < SIDE; k++)
                for (int column = 0; column < SIDE; column++)
                    c[row * SIDE + column] += a[row * SIDE + k] * b[k * SIDE + column];
        }
    }, c);
}

int main()
{
    elementwise("attraction", BODIES, 2 * BODIES, Attraction());
    elementwise("options", OPTIONS, 2 * OPTIONS, OptionPrice());
    elementwise("centres", POINTS, 8 * POINTS, NearestCentre());
    heat();
    product();
}
