/* Turns a kernel's wild access on the CPU into a failed launch, where the launch asks for that. */
#ifndef KCC_RUNTIME_MEMORY_FAULTS_H
#define KCC_RUNTIME_MEMORY_FAULTS_H

#include "runtime/format/image.h"

/* What the launch's fail() is given in place of an assertion's text. */
extern const char memory_fault_message[];

/* Calls code->run(), and then launch->fail() if that was cut short by a fault that it catches. */
void run_kernel_code(const kcc_cpu_kernel *code, const kcc_cpu_launch *launch, uint64_t first, uint64_t end,
                     void *shared, void *scratch);

/* A kernel's callback that takes a lock runs between these two, since a jump would leave the lock held. */
void *faults_suspend(void);
void faults_resume(void *suspended);

#endif
