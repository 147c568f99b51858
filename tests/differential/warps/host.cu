/* Launches a generated program as NVIDIA's compiler builds it, on the GRID and BLOCK that macros give.
 *
 *     host OUT BOARDS WORDS     each file holds a buffer, before and after
 */
#include "program.cu"

#include <stdio.h>
#include <stdlib.h>

enum { BUFFER_COUNT = 3, LARGEST_BUFFER = 1 << 24 };

static void check(bool succeeded, const char *message)
{
    if (succeeded)
        return;
    fprintf(stderr, "error: %s\n", message);
    exit(1);
}

static void check_status(cudaError_t status)
{
    check(status == cudaSuccess, cudaGetErrorString(status));
}

int main(int count, char **words)
{
    static char bytes[LARGEST_BUFFER];
    check(count == 1 + BUFFER_COUNT, "wrong number of arguments");
    unsigned *buffers[BUFFER_COUNT];
    FILE *files[BUFFER_COUNT];
    size_t sizes[BUFFER_COUNT];
    for (int index = 0; index < BUFFER_COUNT; index++) {
        files[index] = fopen(words[1 + index], "r+b");
        check(files[index], "cannot open a buffer");
        sizes[index] = fread(bytes, 1, sizeof bytes, files[index]);
        check_status(cudaMalloc(&buffers[index], sizes[index]));
        check_status(cudaMemcpy(buffers[index], bytes, sizes[index], cudaMemcpyHostToDevice));
    }
    generated<<<GRID, BLOCK>>>(buffers[0], buffers[1], buffers[2]);
    check_status(cudaGetLastError());
    for (int index = 0; index < BUFFER_COUNT; index++) {
        check_status(cudaMemcpy(bytes, buffers[index], sizes[index], cudaMemcpyDeviceToHost));
        rewind(files[index]);
        check(fwrite(bytes, 1, sizes[index], files[index]) == sizes[index] && fclose(files[index]) == 0,
              "cannot write a buffer");
    }
    return 0;
}
