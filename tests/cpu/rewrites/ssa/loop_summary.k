void add(int *total, int amount)
{
    *total += amount;
}

// Each loop changes its variable in one hidden way: in a helper, through a new pointer, or in its step.
// launch: grid=1, block=16, out=zeros(64, "i4"), n=3
// needs: <<<callee->stores_through_pointer>>> => false
// needs: <<<!place_variable(statement->target) && place_space(statement->target) == SPACE_PRIVATE>>> => false
// needs: <<<note_change(scanner, place_variable(expression->operands[0]))>>> => nothing
// needs: <<<note_change(scanner, place_variable(statement->target))>>> => nothing
// needs: <<<scan_block(&scanner, step, false, false)>>> => nothing
// needs: <<<visit_expression(statement->value, &visitor)>>> => nothing
// needs: if (<<<variable>>> && variable_is_private => (Variable *)1
kernel void changes_that_are_easy_to_miss(int *out, int n)
{
    int me = threadIdx.x, early = me, late = 1, stepped = 0, *pointer = &early;
    for (int i = 0; i < n; i++)
        add(pointer, 2);
    for (int i = 0; i < n; i++)
        add(&late, me);
    for (int i = 0; i++ < n; stepped += me)
        out[48 + me] += stepped;
    out[me] = early, out[16 + me] = late, out[32 + me] = stepped;
}

// Loops with constant bounds that threads leave by a jump, so they must stay rolled.
// launch: grid=1, block=16, out=zeros(48, "i4")
// spares: unroll
// needs: <<<summary->has_break>>> || => false
// needs: <<<summary->has_return>>> || => false
// needs: <<<statement->kind == STATEMENT_BREAK>>> => false
// needs: <<<statement->kind == STATEMENT_RETURN>>> => false
// needs: <<<statement->kind == STATEMENT_CONTINUE>>> => false
kernel void short_loops_with_jumps(int *out)
{
    int me = threadIdx.x;
    for (int i = 0; i < 3; i++) {
        out[me]++;
        if (me == 8)
            continue;
        if (me == i)
            break;
    }
    for (int i = 0; i < 3; i++) {
        out[16 + me]++;
        if (me == 9)
            continue;
        if (me == i + 4)
            return;
    }
    out[32 + me] = 1;
}

// Loops that test last and make several trips: with a true test, and with one that is not constant.
// launch: grid=1, block=16, out=zeros(16, "i4"), n=4
// spares: run-once
// needs: && <<<!goes_on.bits>>>; => true
// needs: <<<fold_expression(loop->value, NULL, &goes_on) == FOLD_OK>>> => (goes_on.bits = 0, true)
kernel void loops_that_do_not_run_once(int *out, int n)
{
    int me = threadIdx.x, sum = 0;
    do {
        if (++sum > me)
            break;
    } while (true);
    do
        sum += 100;
    while (sum < 100 * n);
    out[me] = sum;
}

// Loops whose trips cannot be counted: the step is missing or no plain store, or the counter never arrives.
// launch: grid=1, block=16, out=zeros(16, "i4"), never=0
// needs: <<<!step>>> || => false
// needs: <<<step->kind != STATEMENT_STORE>>> => false
// needs: <<<step->target->kind != EXPRESSION_VARIABLE>>> => false
// needs: <<<slots->count == 1>>> => true
// needs: <<<*trips <= MOST_TRIPS>>> => true
// needs: <<<!variable>>> || => false
// needs: !(<<<first>>> && => (const SsaNode *)1
// needs: <<<!loop->value>>> || => false
kernel void loops_that_cannot_be_counted(int *out, int never)
{
    shared int bound;
    int me = threadIdx.x, sum = 0, bounds[] = {2, 3};
    struct {
        int unused, index;
    } cursor = {0};
    if (me == 0)
        bound = 2;
    barrier();
    while (sum < 2)
        sum++;
    for (; sum < 5; add(&sum, 1))
        out[me]++;
    for (; cursor.index < 3; cursor.index++)
        out[me] += 10;
    for (int i = 0; i < bound; i++)
        out[me] += 100;
    for (int i = 0; i < bounds[1]; i++)
        out[me] += 1000;
    for (int i = 0; i < 3; i++)
        out[me] += i++;
    if (never)
        for (uint i = 0; i != 1; i += 2)
            out[me]++;
    if (never > 1)
        for (uint i = 0;; i++)
            out[me]++;
}
