/* The analyses that need no device: interpreting a launch, `verify` and `report`.
 *
 * Findings go to the context's diagnostics. Any other result is appended to `output`: as text, or as JSON
 * when the diagnostics are JSON or SARIF.
 */
#ifndef KCC_DRIVER_ANALYSES_H
#define KCC_DRIVER_ANALYSES_H

#include "driver/binding.h"
#include "driver/compilation.h"

typedef struct {
    bool sanitize, profile;
    uint64_t step_limit; /* 0 for the default */
    /* Each may be NULL. `print` receives the kernel's printf output. */
    void (*print)(const char *text, size_t length, void *data);
    void (*progress)(uint64_t blocks_done, uint64_t block_count, void *data);
    void (*touch)(const unsigned char *start, uint64_t size, unsigned access_kind, void *data);
    void *data;
} InterpreterRequest;

/* Runs the launch in the interpreter, leaving its results in its buffers. Returns the profile if one was
 * asked for, and appends it to `output` unless that is NULL or there was an error. */
const struct Profile *interpret_launch(const Module *module, const struct Launch *launch,
                                       const InterpreterRequest *request, DiagnosticFormat format,
                                       Text *output);

/* What `verify` and `report` take besides a compilation. */
typedef struct {
    Assignments assignments;
    /* If set, an unused assignment is no error, since it may be meant for a later source file. */
    bool has_later_files;
    const char *command_name; /* The program name in the printed command that reproduces a fault. */
    double timeout_seconds;   /* The time that `verify` may spend on each kernel, or 0 for the default. */
    uint32_t registers;       /* The registers that `report` assumes for each thread, or 0 if unknown. */
} AnalysisOptions;

void analysis_set_timeout(AnalysisOptions *analysis, const char *value);
void analysis_set_registers(AnalysisOptions *analysis, const char *value);

/* Returns whether some kernel was left undecided. A refutation is reported as an error. */
bool verify_kernels(Compilation *compilation, AnalysisOptions *analysis, Text *output);
void report_kernels(Compilation *compilation, AnalysisOptions *analysis, Text *output);

#endif
