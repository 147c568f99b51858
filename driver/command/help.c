/* `kcc --help`: enough to begin with. docs/command.md has the rest. */
#include "driver/command/command.h"

static const char *const sections[] = {
    "kcc compiles shared-memory kernels (.k, OpenCL C or CUDA) for CUDA, OpenCL, Metal and the CPU.\n"
    "\n"
    "Usage:\n"
    "  kcc run FILE --grid=X[,Y[,Z]] NAME=VALUE...       compile, launch and show the results\n"
    "  kcc check FILE...                                 report errors, divergent barriers among them\n"
    "  kcc verify FILE...                                prove shared memory free of races and overruns\n"
    "  kcc report FILE [--arch=NAME]                     map shared memory and work out occupancy\n"
    "  kcc -target=cuda|opencl|metal|llvm FILE [-o OUT]  emit source or LLVM IR\n"
    "  kcc -c FILE -o NAME.o [--header=NAME.h]           build an object and its launch functions\n"
    "  kcc --dump-meta FILE                              print the metadata of a source or an output\n"
    "  kcc devices                                       list what this machine can run on\n"
    "\n"
    "A first kernel:\n"
    "  echo 'kernel void twice(float *x) { x[globalIdx.x] *= 2; }' > twice.k\n"
    "  kcc run twice.k --grid=2 --block=4 x=iota:8\n",

    "Reading the source (FILE may be - for standard input):\n"
    "  -x k|opencl|cuda        the dialect; by default .cl is OpenCL C, .cu and .cuh are CUDA\n"
    "  -D NAME[=VALUE], -U NAME, -I DIRECTORY, -include FILE   as in a C compiler\n"
    "  -E                      preprocess only\n"
    "  --default-device        in CUDA, a function with no __host__ or __device__ is device code\n"
    "  --kernel=NAME           pick a kernel; NEW=NAME renames it, 'NEW=NAME<8>' instantiates it\n"
    "  --block=X[,Y[,Z]]       the block size, for kernels with no [[block]]; one applies to all, and\n"
    "                          of several, each to the --kernel before it\n"
    "  --assume=EXPR           a promise about the arguments, such as 'n % 256 == 0'\n",

    "Generating code:\n"
    "  -frepair-barriers       rewrite divergent barriers, so that every thread reaches them\n"
    "  -fdouble=float          compute double as float, as Metal needs\n"
    "  -ffp-contract=off       never fuse a*b+c\n"
    "  --arch=NAME             check against a GPU, such as sm_90, gfx942 or apple9\n"
    "  --max-shared=BYTES      refuse more static shared memory than this\n"
    "  -O0 to -O3, -mcpu=NAME  how hard CPU code is optimised (fully by default), and for what\n"
    "  -g                      add line information, and with -c the sources: KCC_DEVICE=sanitize ./app\n"
    "                          then checks every launch. With -O0 too, gdb can step through a kernel\n"
    "  -fPIC                   accepted; objects are always position-independent\n"
    "  -MD or -MMD, -MF FILE, -MT TARGET, -MP   write a depfile\n"
    "  --dump-ir[=PASS]        print the IR instead\n",

    "kcc run takes a NAME=VALUE for each parameter: a number for a scalar; an element count for a\n"
    "dynamic shared array; and for a buffer zeros:N, iota:N, random:N, FILE.npy, a list such as 1,2,3,\n"
    "or LIST:N, whose last element fills it up to N.\n"
    "  --grid=X[,Y[,Z]]        the number of blocks\n"
    "  --device=cpu|cuda|opencl[:INDEX]   where to run; cpu by default\n"
    "  --device=sanitize|profile          the same as --sanitize or --profile\n"
    "  --print=NAME, --save=NAME:FILE.npy, --expect=NAME:FILE.npy   show, save or compare a buffer\n"
    "  --tolerance=FRACTION    how far floating values may lie from --expect\n"
    "  --time=RUNS             launch that many more times, and print the kernel's time\n"
    "  --sanitize              look for races, overruns and reads of unwritten memory\n"
    "  --profile               count memory traffic and bank conflicts by source line\n"
    "  --max-steps=N           when those two give up on a kernel that does not end\n"
    "kcc verify and kcc report take NAME=VALUE for scalars and dynamic shared arrays.\n"
    "  --timeout=SECONDS       verify: the time allowed for each kernel\n"
    "  --registers=N           report: the registers that a thread uses\n",

    "Diagnostics:\n"
    "  -w, -Werror, -Wno-NAME, -Werror=NAME   silence warnings, or make them errors\n"
    "  -Wperformance           say where CPU code gathers, scatters or runs lane by lane\n"
    "  --diagnostics=text|json|sarif   with the last two, reports and profiles are JSON too\n"
    "  --diagnostics-file=FILE   write them there, even if the run fails\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 success, 1 errors or a fault found, 2 a wrong call, 3 verify could not decide.\n",
};

void command_help(Command *command)
{
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        text_format(command->context, &command->standard_output, "%s%s", i ? "\n" : "", sections[i]);
}
