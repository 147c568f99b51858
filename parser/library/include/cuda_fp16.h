/* What <cuda_fp16.h> has beyond the functions of the library. */
/* ---- With half or __half ---- */

/* Swaps the aligned word around the number, except in a whole program, which can swap 16 bits. The first
 * guess is zero, not a plain read, which would race with the other threads. */
__device__ half atomicAdd(half *place, half value)
{
    if constexpr (__kcc_is_unit) {
        unsigned short bits = 0, last;
        do {
            last = bits;
            bits = atomicCAS((unsigned short *)place, last, __half_as_ushort(__ushort_as_half(last) + value));
        } while (bits != last);
        return __ushort_as_half(bits);
    }
    unsigned position = (size_t)place >> 1 & 1, shift = 16 * position, old = 0, guess;
    unsigned *word = (unsigned *)(place - position);
    do {
        guess = old;
        half before = __ushort_as_half(guess >> shift), after = before + value;
        unsigned sum = __half_as_ushort(after);
        old = atomicCAS(word, guess, (guess & ~(0xffffu << shift)) | sum << shift);
    } while (old != guess);
    return __ushort_as_half(old >> shift);
}
