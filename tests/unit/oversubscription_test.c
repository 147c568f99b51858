/* The choice of team size, on a simulated clock. */
#include "runtime/oversubscription.h"
#include "tests/unit/unit.h"

enum { CORES = 16, WORK = 1600000, TIME_SLICE = 8000000, LAUNCHES = 20000 };

/* The mean time of a launch, which stalls whenever its team is larger than the free cores. */
static uint64_t mean_time(Oversubscription *oversubscription, uint64_t *now, unsigned free_cores)
{
    uint64_t start = *now;
    for (int launch = 0; launch < LAUNCHES; launch++) {
        unsigned team = oversubscription_team(oversubscription, CORES, *now);
        uint64_t busy = WORK / team, elapsed = busy + (team > free_cores ? TIME_SLICE : 0);
        *now += elapsed;
        oversubscription_note(oversubscription, team, busy, elapsed, *now);
    }
    return (*now - start) / LAUNCHES;
}

START_TEST(the_team_follows_the_free_cores)
{
    Oversubscription oversubscription = {0};
    uint64_t now = 1;
    static const unsigned free_cores[] = {CORES, CORES - 1, 8, 1, CORES};
    for (size_t index = 0; index < COUNT_OF(free_cores); index++)
        ck_assert_uint_lt(mean_time(&oversubscription, &now, free_cores[index]),
                          3 * WORK / (2 * free_cores[index]));
    ck_assert_uint_eq(oversubscription_team(&oversubscription, CORES, now), CORES);
}
END_TEST

START_TEST(stalls_far_apart_change_nothing)
{
    Oversubscription oversubscription = {0};
    for (uint64_t second = 1; second < 5; second++) {
        oversubscription_note(&oversubscription, CORES, 1000, TIME_SLICE, second * 1000000000);
        ck_assert_uint_eq(oversubscription_team(&oversubscription, CORES, second * 1000000000), CORES);
    }
}
END_TEST

UNIT_TESTS("oversubscription", the_team_follows_the_free_cores, stalls_far_apart_change_nothing)
