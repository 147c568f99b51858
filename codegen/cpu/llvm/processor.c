/* Processors by name. LLVM-C cannot list them, and LLVM ends the process on a name that it does not know, so
 * the names that kcc accepts are listed here, with the vector unit of each. */
#include "codegen/cpu/llvm/processor.h"

#include "support/diagnostics.h"
#include "support/text.h"

#include <string.h>

static const struct {
    int level;
    unsigned first_llvm;
    const char *names;
} families[] = {
    {KCC_CPU_BASELINE, 16,
     "x86-64 x86-64-v2 nocona core2 penryn bonnell atom silvermont slm goldmont goldmont-plus tremont "
     "nehalem corei7 "
     "westmere sandybridge corei7-avx ivybridge core-avx-i k8 athlon64 athlon-fx opteron k8-sse3 "
     "athlon64-sse3 "
     "opteron-sse3 amdfam10 barcelona btver1 btver2 bdver1 bdver2 bdver3"},
    {KCC_CPU_AVX2, 16,
     "x86-64-v3 haswell core-avx2 broadwell skylake alderlake raptorlake meteorlake sierraforest grandridge "
     "knl knm "
     "bdver4 znver1 znver2 znver3"},
    {KCC_CPU_AVX2, 18, "arrowlake arrowlake-s lunarlake gracemont pantherlake clearwaterforest"},
    {KCC_CPU_AVX2, 22, "wildcatlake"},
    {KCC_CPU_AVX512, 16,
     "x86-64-v4 skylake-avx512 skx cascadelake cooperlake cannonlake icelake-client icelake-server "
     "rocketlake "
     "tigerlake sapphirerapids emeraldrapids graniterapids znver4"},
    {KCC_CPU_AVX512, 17, "graniterapids-d"},
    {KCC_CPU_AVX512, 19, "znver5"},
    {KCC_CPU_AVX512, 20, "diamondrapids"},
    {KCC_CPU_AVX512, 22, "novalake"},
};

Processor processor_of_level(int level)
{
    /* Where LLVM thinks gathers slow it branches on every lane, which is slower still. */
    static const Processor processors[KCC_CPU_LEVELS] = {
        {IS_X86 ? "x86-64" : "generic", "", KCC_CPU_BASELINE, {4, IS_X86 ? 16 : 32}},
        {"x86-64-v3", "+fast-gather", KCC_CPU_AVX2, {8, 16}},
        {"x86-64-v4", "+fast-gather", KCC_CPU_AVX512, {16, 32}},
    };
    return processors[level];
}

static bool lists(const char *list, char separator, const char *word)
{
    size_t length = strlen(word);
    for (const char *item = list; item; item = strchr(item, separator), item += item != NULL)
        if (!strncmp(item, word, length) && (!item[length] || item[length] == separator))
            return true;
    return false;
}

static const char *keep_message(Context *context, const Llvm *llvm, char *message)
{
    const char *copy = context_copy_string(context, message);
    llvm->DisposeMessage(message);
    return copy;
}

static int level_of_features(const char *features)
{
    if (!lists(features, ',', "+avx2") || !lists(features, ',', "+fma") || !lists(features, ',', "+f16c"))
        return KCC_CPU_BASELINE;
    return lists(features, ',', "+avx512bw") && lists(features, ',', "+avx512dq") &&
                   lists(features, ',', "+avx512vl")
               ? KCC_CPU_AVX512
               : KCC_CPU_AVX2;
}

static void add_features(Context *context, Processor *processor, const char *features)
{
    if (*features)
        processor->features =
            context_format(context, "%s%s%s", processor->features, *processor->features ? "," : "", features);
}

/* A processor of the same level may still have extensions that this one lacks. */
static void withhold_missing_features(Context *context, Processor *processor, const char *features)
{
    for (const char *item = features; item; item = strchr(item, ','), item += item != NULL)
        if (*item == '-')
            add_features(context, processor, context_copy_text(context, item, strcspn(item, ",")));
}

static int level_of_name(const Llvm *llvm, const char *name)
{
    for (size_t index = 0; IS_X86 && index < COUNT_OF(families); index++)
        if (llvm->major >= families[index].first_llvm && !strchr(name, ' ') &&
            lists(families[index].names, ' ', name))
            return families[index].level;
    return !IS_X86 && !strcmp(name, "generic") ? KCC_CPU_BASELINE : -1;
}

bool processor_find(Context *context, const Llvm *llvm, const char *name, bool must_run_here,
                    Processor *processor)
{
    const char *features = keep_message(context, llvm, llvm->GetHostCPUFeatures());
    int own_level = level_of_features(features);
    if (!name || !strcmp(name, "native")) {
        *processor = processor_of_level(own_level);
        const char *own_name = keep_message(context, llvm, llvm->GetHostCPUName());
        if (!IS_X86 || level_of_name(llvm, own_name) >= 0)
            processor->name = own_name;
        add_features(context, processor, features);
        return true;
    }
    int level = level_of_name(llvm, name);
    if (level < 0) {
        diagnostic_note(context,
                        diagnose(context, DIAGNOSTIC_USAGE, NO_SPAN, "unknown processor '%s' in -mcpu", name),
                        NO_SPAN, "use 'native', %s, or a name that LLVM %u knows",
                        IS_X86 ? "'x86-64', 'x86-64-v3', 'x86-64-v4'" : "'generic'", llvm->major);
        return false;
    }
    if (must_run_here && level > own_level) {
        diagnose(context, DIAGNOSTIC_UNSUPPORTED, NO_SPAN,
                 "this machine cannot run code for '%s': it lacks %s", name,
                 level == KCC_CPU_AVX512 ? "AVX-512" : "AVX2");
        return false;
    }
    *processor = processor_of_level(level);
    processor->name = name;
    if (must_run_here)
        withhold_missing_features(context, processor, features);
    return true;
}
