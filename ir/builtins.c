/* The rows of builtins.def as data, and the names of the targets that head its columns. */
#include "ir/builtins.h"

#include <stddef.h>

#define BY_HAND NULL
#define UNNAMED NULL

static const BuiltinRow rows[] = {
#define BUILTIN(id, name, signature, effect, cuda, opencl, metal, cpu) \
    {#id,                                                              \
     name,                                                             \
     signature,                                                        \
     EFFECT_##effect,                                                  \
     {[TARGET_CUDA] = (cuda), [TARGET_OPENCL] = (opencl), [TARGET_METAL] = (metal), [TARGET_LLVM] = (cpu)}},
#include "ir/builtins.def"
#undef BUILTIN
};

const BuiltinRow *builtin_row(Builtin builtin)
{
    return &rows[builtin];
}

const char *target_name(Target target)
{
    static const char *const names[] = {"llvm", "cuda", "opencl", "metal"};
    return names[target];
}
