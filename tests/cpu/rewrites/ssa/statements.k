// Threads break, continue and return at the top of a loop's body, inside an arm, and inside a switch.
// launch: grid=1, block=21, src=iota(40, "i4") * 7 % 12, out=zeros(42, "i4"), n=9
// launch: grid=1, block=21, src=iota(40, "i4") * 7 % 12, out=zeros(42, "i4"), n=0
// fires: leave-early
// needs: <<<!scope->loop>>> || => false
// needs: <<<translator->program->sequence != &scope->loop->node->body>>> => false
// needs: <<<node_same(translator->scope->has_left->value, has_left)>>> => true
// needs: <<<scope->kind == other_target>>> => false
// needs: <<<summarize_loop(translator, statement)->has_continue>>> => false
// needs: if (<<<!node_equals(translator->scope->has_left->value, 0)>>>) => false
// needs: <<<node_not(program, translator->scope->has_left->value)>>> => truth(translator, true)
// needs: <<<!summary->has_return>>> => true
// needs: <<<LIST_PUSH(translator->program->context, &loop->flags, scope->has_left)>>> => nothing
// needs: scope.loop = &loop; <<<leave_loop_if_jumped(translator)>>> => nothing
// needs: if (<<<!statement->tests_last>>>) => false
kernel void every_jump_out_of_a_loop(const int *src, int *out, int n)
{
    int me = threadIdx.x, sum = 0;
    for (int i = 0; i < n; i++) {
        int value = src[me + i];
        if (value == 0)
            continue;
        else if (value == 1)
            break;
        sum += value;
        if (value > 8) {
            if (value == 9)
                break;
            sum += 100;
        }
        switch (value) {
        case 2:
            continue;
        case 3:
            return;
        case 4:
            break;
        default:
            sum *= 2;
        }
        out[21 + me] += sum;
    }
    while (sum < 300) {
        sum += 7;
        if (sum % 5 == 0)
            break;
    }
    out[me] = sum;
}

// All threads leave in the same trip, but by two ways that they do not agree on.
// launch: grid=1, block=16, out=zeros(32, "i4"), n=2
kernel void two_ways_out_after_a_barrier(int *out, int n)
{
    int me = threadIdx.x, trips = 0;
    for (;;) {
        barrier();
        trips++;
        out[16 + me] = trips;
        if (me % 3 == 0)
            return;
        out[me] = n;
        return;
    }
}

// Cases fall into and out of a default in the middle, and statements follow an unconditional jump.
// launch: grid=1, block=20, out=zeros(20, "i4")
// needs: <<<option->is_default>>> => false
// needs: <<<node_not(program, matches_any)>>> => truth(translator, true)
// needs: <<<node_not(program, scope.has_left->value)>>> => truth(translator, true)
// needs: <<<node_equals(translator->scope->has_left->value, 1)>>> => false
// needs: if (<<<open_guard(translator, &branch, enters)>>>) => open_guard(translator, &branch, enters) || true
kernel void falling_through_a_default(int *out)
{
    int me = threadIdx.x, sum = 0;
    switch (me / 2 - 3L) {
    case -3:
        if (me & 1)
            break;
        sum += 1;
    default:
        sum += 10;
    case -1:
    case 2:
        sum += 100;
        break;
        sum = -1;
    case 1L << 32:
        sum = -2;
    case 4:
        sum += 1000;
    }
    out[me] = sum;
}

#define STOP_AT(k) if (x == k) return; out[me] += k;

// Guards are too deep to nest. A local outlives one, and an inner block has none of its own to close.
// launch: grid=1, block=24, src=iota(24, "i4"), out=zeros(24, "i4")
// fires: sequence-guards
// needs: <<<guards.count>>> && => true
kernel void more_guards_than_can_nest(const int *src, int *out)
{
    int me = threadIdx.x, x = src[me];
    STOP_AT(1) STOP_AT(2) STOP_AT(3) STOP_AT(4) STOP_AT(5) STOP_AT(6) STOP_AT(7)
    STOP_AT(8) STOP_AT(9) STOP_AT(10) STOP_AT(11) STOP_AT(12) STOP_AT(13)
    int local = src[23 - me];
    STOP_AT(14)
    {
        STOP_AT(15) STOP_AT(16)
    }
    out[me] += local;
}

// The trips are counted for the thread that starts lowest, which here makes the fewest.
// launch: grid=1, block=20, out=zeros(60, "i4")
// fires: unroll unroll-partly
// needs: count_rewrite(translator->program, REWRITE_UNROLL_PARTLY); <<<translate_rolled_loop(translator, statement)>>>
//     => nothing
// needs: <<<branch_open(translator, &branches[count], translate_scalar(translator, statement->value))>>>
//     => branch_open(translator, &branches[count], truth(translator, count < trips))
kernel void more_trips_than_were_counted(int *out)
{
    int me = threadIdx.x;
    for (int i = me; i > -3; i -= 2) {
        if (i % 3 == 0)
            continue;
        out[me] += i;
    }
    for (int i = me; i < 33; i += 20)
        out[20 + i] = i;
}

// A loop that runs once is left in every way. The second loop only tests last.
// launch: grid=1, block=16, out=zeros(16, "i4"), n=3
// fires: run-once
// needs: if (<<<statement->tests_last>>>) test_loop => false
kernel void jumps_in_a_loop_that_runs_once(int *out, int n)
{
    int me = threadIdx.x, count = 0;
    do {
        if (me % 4 == 0)
            break;
        if (me % 4 == 1)
            continue;
        if (me == 6)
            return;
        count += 10;
    } while (false);
    do
        count += 100;
    while (count < n * 100 - me * 20);
    out[me] = count;
}

int find(const int *src, int wanted, int n)
{
    for (int row = 0; row < n; row++)
        for (int column = 0;; column++) {
            if (column > row)
                break;
            if (src[row * n + column] == wanted)
                return row * 10 + column;
        }
    return -1;
}

// Loops change a helper's result, a variable through a pointer, and one both by name and through a pointer.
// launch: grid=1, block=16, src=random(25, "i4", 0, 16), out=zeros(16, "i4"), n=5
// needs: <<<carry_variable(translator, loop, function->result)>>> => nothing
// needs: <<<carry_variable(translator, loop, summary->changed.items[index])>>> => nothing
// needs: <<<summary->stores_through_pointer>>> => false
// needs: <<<slot->stamp != translator->stamp>>> => true
// needs: if (<<<statement->value>>>) loop_leave_if => true
kernel void what_a_loop_must_carry(const int *src, int *out, int n)
{
    int me = threadIdx.x, hidden = me, both = 1, *first = &hidden, *second = &both;
    for (int i = 0; i < n; i++) {
        *first += both;
        *second += 2;
        both *= 3;
    }
    out[me] = find(src, me, n) + 100 * hidden;
}

typedef struct {
    int first, second, rest[200];
} Pair;

Pair crossed(const Pair *pair)
{
    return (Pair){pair->second, pair->first + 1};
}

// The new value of a struct is made from its old one, and a struct result is dropped.
// launch: grid=1, block=16, out=zeros(16, "i4")
// needs: <<<variable_place(translator, temporary_for(translator, statement, type))>>>
//     => translate_place(translator, statement->target)
// needs: <<<statement->value->kind == EXPRESSION_CALL>>> => false
kernel void struct_made_from_itself(int *out)
{
    Pair pair = {threadIdx.x, 50};
    pair = (Pair){pair.second, pair.first};
    pair = crossed(&pair);
    crossed(&pair);
    out[threadIdx.x] = pair.first * 100 + pair.second;
}
