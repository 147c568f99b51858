/* Whether a kernel uses what an atomic returns. */
#ifndef KCC_CHECKER_INTERPRETER_RESULTS_H
#define KCC_CHECKER_INTERPRETER_RESULTS_H

#include "checker/interpreter/machine.h"

/* False only if the site's value can make no difference to what any thread does. `known` is a cache. */
bool result_is_used(const Machine *machine, Map *known, const Site *site);
/* True only if the value is at most copied from variable to variable, so that any other would do as well,
 * even for the findings and the steps. It needs a cache of its own. */
bool result_is_dropped(const Machine *machine, Map *known, const Site *site);

#endif
