/* <kcc/compiler.h> does what the command does: it verifies, reports, sanitizes and profiles. */
#include "expect.h"

#include <kcc/compiler.h>

typedef kcc_status Call(const char *, const char *, size_t, const char *const *, kcc_program **);

static const char source[] = "[[block(64)]] kernel void k(int *out, int stride)\n"
                             "{\n"
                             "    shared int tile[2048];\n"
                             "    tile[threadIdx.x * stride] = threadIdx.x;\n"
                             "    if (out[0] >= 0)\n"
                             "        barrier();\n"
                             "    out[1 + threadIdx.x] = tile[threadIdx.x * stride];\n"
                             "}\n";

static kcc_program *ask(Call *call, const char *text, kcc_status expected, const char *first,
                        const char *second)
{
    kcc_program *program;
    const kcc_status status =
        call("k.k", text, strlen(text), (const char *[]){first, second, NULL}, &program);
    if (status != expected)
        fputs(kcc_program_diagnostics(program), stderr);
    EXPECT(status == expected);
    return program;
}

static void says(kcc_program *program, const char *words)
{
    EXPECT(kcc_program_text(program) && strstr(kcc_program_text(program), words));
    kcc_program_free(program);
}

static void verify(void)
{
    says(ask(kcc_verify, source, KCC_OK, "stride=2", "--timeout=60"), "k: proved");
    says(ask(kcc_verify, source, KCC_OK, "stride=2", "--diagnostics=json"), "\"verdict\": \"proved\"");

    kcc_program *refuted = ask(kcc_verify, source, KCC_ERROR_FINDING, "stride=0", NULL);
    const kcc_finding *race = kcc_program_findings(refuted), *note = race->notes;
    EXPECT(!strcmp(race->name, "race") && !strcmp(race->severity, "error") && !race->next);
    EXPECT(!strcmp(race->file, "k.k") && race->line == 4 && race->column == 5);
    while (note->next)
        note = note->next;
    EXPECT(!strcmp(note->severity, "note") && !note->file && strstr(note->message, "kcc run --sanitize k.k"));
    says(refuted, "k: refuted");

    const char *hard = "[[block(64)]] kernel void k(const float *in) { shared int a[64];"
                       " a[(uint)(sinf(in[0]) * 0) + threadIdx.x] = 1; }";
    says(ask(kcc_verify, hard, KCC_ERROR_UNDECIDED, NULL, NULL), "k: undecided");
    says(ask(kcc_verify, hard, KCC_ERROR_UNDECIDED, "-Werror", NULL), "k: undecided");
    kcc_program_free(ask(kcc_verify, source, KCC_ERROR_ARGUMENT, "strid=2", NULL));
    kcc_program_free(ask(kcc_verify, source, KCC_ERROR_ARGUMENT, "--registers=32", NULL));
    kcc_program_free(ask(kcc_verify, "kernel void k(", KCC_ERROR_BUILD, NULL, NULL));
}

static void report(void)
{
    says(ask(kcc_report, source, KCC_OK, "--arch=sm_86", "--registers=32"), "32 a thread");
    says(ask(kcc_report, source, KCC_OK, "--diagnostics=json", NULL), "\"static_bytes\": 8192");
    kcc_program_free(ask(kcc_compile, source, KCC_ERROR_ARGUMENT, "stride=2", NULL));
}

static kcc_program *launch(const char *name, const char *option, int stride, kcc_status expected)
{
    kcc_program *program = ask(kcc_compile, source, KCC_OK, option, NULL);
    const int zeros[65] = {0};
    kcc_device *device;
    kcc_buffer *out;
    SUCCEEDS(kcc_open(name, &device));
    SUCCEEDS(kcc_upload(device, zeros, sizeof zeros, &out));
    const kcc_argument arguments[] = {{KCC_ARGUMENT_BUFFER, out, 0},
                                      {KCC_ARGUMENT_VALUE, &stride, sizeof stride}};
    EXPECT(kcc_launch_kernel(device, kcc_program_image(program), "k", (kcc_launch){.grid = {1}}, arguments,
                             2) == expected);
    kcc_free(out);
    kcc_close(device);
    kcc_program_free(program);
    return kcc_take_results();
}

static void sanitize_and_profile(void)
{
    const char *const images[] = {"--sanitize", "-target=opencl"};
    for (int i = 0; i < 2; i++) {
        kcc_program *results = launch("sanitize", images[i], 33, KCC_ERROR_FINDING);
        const kcc_finding *overrun = kcc_program_findings(results);
        EXPECT(!strcmp(overrun->name, "out-of-bounds") && overrun->line == 4 && overrun->next->line == 7);
        EXPECT(strstr(kcc_program_diagnostics(results), "tile[threadIdx.x * stride] = threadIdx.x;"));
        EXPECT(!kcc_take_results());
        kcc_program_free(results);
    }
    kcc_program *clean = launch("sanitize", "--sanitize", 1, KCC_OK);
    EXPECT(clean && !kcc_program_findings(clean) && !kcc_program_text(clean));
    kcc_program_free(clean);

    kcc_program *profile = launch("profile", "--sanitize", 32, KCC_OK);
    EXPECT(!strcmp(kcc_program_findings(profile)->name, "bank-conflict"));
    says(profile, "conflicts");
    EXPECT(!launch("cpu", "--sanitize", 1, KCC_ERROR_IMAGE) && strstr(kcc_last_error(), "--sanitize"));
}

/* The compiler cannot prove this barrier uniform, but the sanitizer can still run it. */
static void divergence_is_left_to_the_launch(void)
{
    const char *text = "kernel void k(const int *in) { if (in[threadIdx.x]) barrier(); }";
    kcc_program_free(ask(kcc_compile, text, KCC_ERROR_BUILD, "-target=cuda", NULL));
    kcc_program *program = ask(kcc_compile, text, KCC_OK, "--sanitize", NULL);
    EXPECT(!strcmp(kcc_program_findings(program)->severity, "warning") && kcc_program_image(program));
    kcc_program_free(program);
}

int main(void)
{
    verify();
    report();
    sanitize_and_profile();
    divergence_is_left_to_the_launch();
    return 0;
}
