/* The ledger: which bytes of its buffers a launch has touched, and how.
 *
 * Blocks enter their claims as they end, from any thread, and learn whether another block has touched the
 * same bytes in a way that makes their order matter. The ledger can also keep what the buffers held before
 * the launch. Its size follows the bytes that are touched, and not the buffers.
 */
#ifndef KCC_CHECKER_INTERPRETER_LEDGER_H
#define KCC_CHECKER_INTERPRETER_LEDGER_H

#include "checker/interpreter/machine.h"

enum { LINE_BYTES = 64 };

typedef struct Ledger Ledger;
/* A buffer, joined with any that overlap it. An object starts at its `shadow_offset` there. */
typedef struct LedgerRange LedgerRange;

/* What one block has done to one line of a range. Each set has a bit for each byte. */
typedef struct {
    struct LedgerPage *page;
    uint32_t index; /* of the line, in its page */
    bool is_saved;
    uint64_t touched[ACCESS_KIND_COUNT];
    uint64_t deferred;  /* by atomics that are carried out later, in the order of the blocks */
    uint64_t exclusive; /* Any other block's access to these is a conflict. */
} LineClaim;

/* It lives as long as the context. */
Ledger *ledger_create(Context *context);
LedgerRange *ledger_range(Ledger *ledger, const Machine *machine, const Object *object);
/* An empty claim on the line that holds the byte. */
LineClaim ledger_line(Context *context, LedgerRange *range, uint64_t offset);
/* Keeps the line's contents, unless they are kept already. This must come before any write to it. */
void ledger_save(Context *context, LineClaim *claim);
/* Returns false if it conflicts with a claim of another block. */
bool ledger_enter(const LineClaim *claim);
/* Asks the same of the claims so far, and enters nothing. */
bool ledger_allows(const LineClaim *claim);

/* These two are for when no block is running. */
/* Exchanges the bytes that have been written, and their flags, with the saved ones. */
void ledger_swap(const Ledger *ledger);
/* Calls the options' `touch` for each run of touched bytes. */
void ledger_report(const Ledger *ledger, const InterpreterOptions *options);

#endif
