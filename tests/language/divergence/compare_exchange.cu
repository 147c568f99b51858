// compare_exchange() waits if it expects the same value in every round.
#include <cuda/atomic>

using Word = cuda::atomic_ref<int>;

__global__ void waits(int *lock, int *total)
{
    Word word(*lock);
    int expected = 0;
    while (!word.compare_exchange_strong(expected, 1)) // warning: [spin-lock]
        expected = 0;
    do { // warning: [spin-lock]
        expected = 0;
    } while (!Word(*lock).compare_exchange_weak(expected, 1));
    for (;;) { // warning: [spin-lock]
        int open = 0;
        if (word.compare_exchange_strong(open, 1, cuda::memory_order_acquire, cuda::memory_order_relaxed)) {
            ++*total;
            word.store(0, cuda::memory_order_release);
            break;
        }
    }
}

__global__ void makes_progress(int *cells)
{
    Word word(*cells);
    int old = 0;
    while (!word.compare_exchange_weak(old, old * 2)) {}
    do {
        old = word.load();
    } while (!word.compare_exchange_weak(old, old * 2));
    do {
        old = cells[0];
    } while (!word.compare_exchange_weak(old, old * 2));
    for (int slot = 0;; slot++) {
        int empty = 0;
        if (Word(cells[slot]).compare_exchange_strong(empty, 1))
            break;
    }
}
