// atomic_compare_exchange waits if it expects the same value in every round.

kernel void waits_and_retries(global atomic_int *word)
{
    int expected = 0;
    while (!atomic_compare_exchange_strong(word, &expected, 1)) // warning: [spin-lock]
        expected = 0;
    while (!atomic_compare_exchange_weak(word, &expected, expected * 2)) {}
}
