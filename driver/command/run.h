/* The parts of `kcc run`: launch on a device or in the interpreter, and show the results. */
#ifndef KCC_DRIVER_COMMAND_RUN_H
#define KCC_DRIVER_COMMAND_RUN_H

#include "driver/command/command.h"

typedef struct {
    Command *command;
    BoundLaunch launch;
    const char *timing; /* the line that --time prints */
} Run;

/* run_device.c. Leaves the first launch's results in the parameters' data. */
bool run_on_device(Run *run);

/* run_results.c */
/* Refuses a --print, --save or --expect that names no buffer. */
void run_check_result_names(const Run *run);
void run_show_results(const Run *run, bool shows_by_default);

#endif
