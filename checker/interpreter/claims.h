/* The lines of global memory that the running block has touched, on their way to the ledger.
 *
 * They are numbered in the order of first use. A worker's shadow is indexed by those numbers, so it is only
 * as large as what one block touches, and the next block uses it again.
 */
#ifndef KCC_CHECKER_INTERPRETER_CLAIMS_H
#define KCC_CHECKER_INTERPRETER_CLAIMS_H

#include "checker/interpreter/ledger.h"
#include "checker/interpreter/memory.h"

/* A worker's block that touches more than `most_lines` makes the workers give up. */
void claims_start(Machine *machine, Ledger *ledger, uint32_t most_lines);
/* Comes before the batch is carried out, and sets its `is_deferred` and `places`. */
void claims_note(Machine *machine, Batch *batch);
/* The size of the pieces into which the batch's accesses are cut, so that each lies in one line. */
uint64_t claims_piece_size(const Batch *batch);
/* Where the piece at byte `start` of each access lies among the numbered lines. The result lasts until the
 * next call or batch. */
Value claims_places(Machine *machine, const Batch *batch, uint64_t start);
/* All places are below this. */
uint64_t claims_extent(const Machine *machine);
/* Enters the claims in the ledger and forgets them. Returns false if one conflicts with another block's. */
bool claims_enter(Machine *machine);
/* Whether none conflicts so far. */
bool claims_are_allowed(const Machine *machine);

#endif
