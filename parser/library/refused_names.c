/* Names that kcc knows and does not take. Each gets a message that says what it is, or how .k spells it,
 * where "undeclared" would send the user looking for a missing header. */
#include "parser/library/catalog.h"

#include <fnmatch.h>
#include <stdio.h>

bool matches_any(const char *patterns, const char *name)
{
    enum { LONGEST_PATTERN = 64 };
    while (*patterns != '\0') {
        char pattern[LONGEST_PATTERN];
        int length = (int)strcspn(patterns, " ");
        snprintf(pattern, sizeof pattern, "%.*s", length, patterns);
        if (fnmatch(pattern, name, 0) == 0)
            return true;
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}

// clang-format off
/* The words of the other dialects, and what a .k file writes instead. */
static const struct {
    const char *cuda, *opencl, *spelling;
} translations[] = {
    {"__global__",                "__kernel",                     "'kernel'"},
    {"__shared__",                "__local local",                "'shared'"},
    {"__constant__",              "__constant",                   "'constant'"},
    {"",                          "__global",                     "'global', or nothing"},
    {"__device__ __host__ __forceinline__ __noinline__", "__private", "nothing in its place"},
    {"__restrict__",              "",                             "'restrict'"},
    {"__launch_bounds__",         "reqd_work_group_size",         "[[block(N)]]"},
    {"__align__",                 "",                             "alignas(N)"},
    {"__syncthreads",             "CLK_*_MEM_FENCE",              "barrier(), with no arguments"},
    {"__syncthreads_or",          "",                             "barrier_any()"},
    {"__syncthreads_and",         "",                             "barrier_all()"},
    {"__syncthreads_count",       "",                             "barrier_count()"},
    {"__threadfence*",            "*mem_fence",                   "barrier(), which orders memory within a block"},
    {"__syncwarp",                "",                             "warp_barrier()"},
    {"__shfl __shfl_sync",        "",                             "warp_shuffle()"},
    {"__shfl_up*",                "",                             "warp_shuffle_up()"},
    {"__shfl_down*",              "",                             "warp_shuffle_down()"},
    {"__shfl_xor*",               "",                             "warp_shuffle_xor()"},
    {"__ballot __ballot_sync",    "",                             "warp_ballot()"},
    {"__any __any_sync",          "",                             "warp_any()"},
    {"__all __all_sync",          "",                             "warp_all()"},
    {"warpSize",                  "",                             "32"},
    {"atomicAdd atomicInc",       "atomic_inc atom_add atom_inc", "atomic_add()"},
    {"atomicSub atomicDec",       "atomic_dec atom_sub atom_dec", "atomic_sub()"},
    {"atomicMin",                 "atom_min",                     "atomic_min()"},
    {"atomicMax",                 "atom_max",                     "atomic_max()"},
    {"atomicAnd",                 "atom_and",                     "atomic_and()"},
    {"atomicOr",                  "atom_or",                      "atomic_or()"},
    {"atomicXor",                 "atom_xor",                     "atomic_xor()"},
    {"atomicExch",                "atomic_xchg atom_xchg",        "atomic_exchange()"},
    {"atomicCAS",                 "atomic_cmpxchg atom_cmpxchg",  "atomic_cas()"},
    {"__popc __popcll",           "",                             "popcount()"},
    {"__clz __clzll",             "",                             "clz()"},
    {"__expf __logf __sinf __cosf __powf __fdividef", "native_*", "fast_exp() and its kin"},
    {"__float_as_* __*int_as_float", "",                          "as_int(), as_float() and their kin"},
    {"make_*[234]",               "",                             "a literal such as (float2){x, y}"},
    {"__ldg",                     "",                             "a plain read"},
    {"",                          "get_global_id",                "globalIdx"},
    {"",                          "get_local_id",                 "threadIdx"},
    {"",                          "get_group_id",                 "blockIdx"},
    {"",                          "get_local_size",               "blockDim"},
    {"",                          "get_num_groups",               "gridDim"},
    {"",                          "get_global_size",              "gridDim times blockDim"},
};

static const struct {
    unsigned dialects;
    const char *patterns, *reason;
} refusals[] = {
    {IN_ALL,    "malloc calloc realloc free alloca",
                "a kernel cannot allocate memory; pass it a buffer, or use a dynamic shared array"},
    {IN_ALL,    "rand srand drand48 random", "there is no random number generator; hash the thread's index instead"},
    {IN_ALL,    "exit abort", "a kernel cannot end the program; use assert() or return"},
    {IN_ALL,    "fprintf sprintf snprintf puts putchar scanf fopen", "printf is the only input or output of a kernel"},
    {IN_ALL,    "va_list va_start va_arg va_copy va_end", "a variable number of arguments is supported only as a pack"},
    {IN_ALL,    "__PRETTY_FUNCTION__", "__PRETTY_FUNCTION__ differs from compiler to compiler; use __func__"},
    {IN_ALL,    "__null __bases __direct_bases", "this extension of GCC is not supported"},
    {IN_ALL,    "__DATE__ __TIME__", "the output must not depend on when it was made; define it with -D"},
    {IN_K,      "memcpy memset", "write a loop or an assignment, or use as_float() and its kin to reinterpret bits"},
    {IN_OPENCL, "image[123]d_*t read_image* write_image* get_image_*", "images are not available; use a buffer"},
    {IN_OPENCL, "sampler_t CLK_NORMALIZED_* CLK_ADDRESS_* CLK_FILTER_*", "samplers and images are not available; use a buffer"},
    {IN_OPENCL, "pipe reserve_id_t *read_pipe *write_pipe get_pipe_*", "pipes are not available; use a buffer"},
    {IN_OPENCL, "enqueue_kernel enqueue_marker queue_t clk_event_t ndrange_* get_default_queue",
                "device-side enqueue is not available"},
    {IN_OPENCL, "qcom_* intel_sub_group_* sub_group_*_pipe work_group_*_pipe", "this extension is not available"},
    {IN_OPENCL, "to_global to_local to_private ATOMIC_VAR_INIT", "it belongs to OpenCL C 2.0, and kcc reads OpenCL C 1.2"},
    {IN_CUDA,   "texture tex[123]D* texCubemap* cudaTextureObject_t cudaReadMode* cudaTextureType*",
                "textures are not available; use a buffer"},
    {IN_CUDA,   "surface surf[123]D* surfCubemap* cudaSurfaceObject_t cudaBoundaryMode*", "surfaces are not available; use a buffer"},
    {IN_CUDA,   "curand*",
                "kernels have the XORWOW, Philox and MRG32k3a generators, with uniform, normal and log-normal distributions"},
    {IN_CUDA,   "cublas* cufft* cub thrust cuC*",
                "the toolkit's libraries are not available"},
    {IN_CUDA,   "nvcuda wmma *_matrix_sync mma_sync fill_fragment", "tensor-core calls are not available"},
    {IN_CUDA,   "__nv_fp[468]*", "the only floating types are half, __nv_bfloat16, float and double"},
    {IN_CUDA,   "*bfloat16*_r[zud]", "conversions with __nv_bfloat16 round only to nearest"},
    {IN_CUDA,   "cuda[A-Z]*", "a kernel cannot call the CUDA runtime"},
    {IN_CUDA,   "is_nothrow_* is_final is_final_v is_swappable* has_unique_object_* result_of result_of_t tuple_cat",
                "kcc's standard library does not have it"},
    {IN_CUDA,   "clock clock64", "not every target has a clock"},
    {IN_CUDA,   "__cvta_* __is[GSCL]*", "not every target has this operation"},
    {IN_CUDA,   "__pipeline_arrive_on __mbarrier_* pipeline_shared_state pipeline_role pipeline_producer_commit",
                "threads cannot arrive at a barrier and wait for it later; let each wait for its own copies, and then "
                "call __syncthreads()"},
    {IN_CUDA,   "__[fd]*_r[zud]", "arithmetic rounds only to nearest"},
    {IN_CUDA,   "__vi*_[su]32* __vi*_[su]16x2*", "the DPX intrinsics are not available"},
    {IN_CUDA,   "erfinv erfinvf erfcinv erfcinvf erfcx erfcxf normcdfinv normcdfinvf [jy][01n]f cyl_bessel_*",
                "not every target has this special function"},
};
// clang-format on

const char *library_refusal(const Library *library, Name name)
{
    Context *context = library->module->context;
    for (size_t index = 0; library->dialect == DIALECT_K && index < COUNT_OF(translations); index++) {
        bool is_cuda = matches_any(translations[index].cuda, name);
        if (is_cuda || matches_any(translations[index].opencl, name))
            return context_format(context, "'%s' is %s: a .k file writes %s; or compile this file with -x %s",
                                  name, is_cuda ? "CUDA" : "OpenCL C", translations[index].spelling,
                                  is_cuda ? "cuda" : "opencl");
    }
    for (size_t index = 0; index < COUNT_OF(refusals); index++)
        if (refusals[index].dialects & 1U << library->dialect && matches_any(refusals[index].patterns, name))
            return context_format(context, "'%s' is not supported: %s", name, refusals[index].reason);
    return NULL;
}
