/* Launches a generated program from its object file, where the back end did not know the block size.
 *
 *     host DEVICE GRID BLOCK ARGUMENT...
 *
 * An argument is a file that holds a buffer, before and after; or the bits of a 32-bit value, as a number;
 * or `pool=COUNT` for the dynamic shared array.
 */
#include <ctype.h>
#include <kcc/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_ARGUMENT = 4, MOST_ARGUMENTS = 16, LARGEST_BUFFER = 1 << 24 };

typedef struct {
    kcc_buffer *buffer;
    FILE *file;
    size_t size;
    uint32_t bits;
} Holder;

extern const kcc_image kcc_image_program;
static char bytes[LARGEST_BUFFER];

static void check(int succeeded, const char *message)
{
    if (succeeded)
        return;
    fprintf(stderr, "error: %s\n", message);
    exit(1);
}

static void check_status(kcc_status status)
{
    check(status == KCC_OK, kcc_last_error());
}

static void read_sizes(char *text, uint32_t sizes[3])
{
    for (int axis = 0; axis < 3; axis++)
        sizes[axis] = strtoul(text + (axis > 0), &text, 10);
}

static kcc_argument read_argument(kcc_device *device, const char *word, Holder *holder)
{
    if (strncmp(word, "pool=", strlen("pool=")) == 0)
        return (kcc_argument){KCC_ARGUMENT_SHARED, "pool", strtoul(word + strlen("pool="), NULL, 10)};
    if (isdigit((unsigned char)word[0])) {
        holder->bits = strtoul(word, NULL, 10);
        return (kcc_argument){KCC_ARGUMENT_VALUE, &holder->bits, sizeof holder->bits};
    }
    holder->file = fopen(word, "r+b");
    if (!holder->file) {
        perror(word);
        exit(1);
    }
    holder->size = fread(bytes, 1, sizeof bytes, holder->file);
    check_status(kcc_upload(device, bytes, holder->size, &holder->buffer));
    return (kcc_argument){KCC_ARGUMENT_BUFFER, holder->buffer, 0};
}

static void write_back(const Holder *holder)
{
    check_status(kcc_download(holder->buffer, bytes, holder->size));
    check(fseek(holder->file, 0, SEEK_SET) == 0, "cannot rewind a buffer");
    check(fwrite(bytes, 1, holder->size, holder->file) == holder->size && fclose(holder->file) == 0,
          "cannot write a buffer");
    kcc_free(holder->buffer);
}

int main(int count, char **words)
{
    const int argument_count = count - FIRST_ARGUMENT;
    check(argument_count > 0 && argument_count <= MOST_ARGUMENTS, "wrong number of arguments");
    kcc_launch launch = {0};
    read_sizes(words[2], launch.grid);
    read_sizes(words[3], launch.block);

    kcc_device *device;
    Holder holders[MOST_ARGUMENTS] = {0};
    kcc_argument arguments[MOST_ARGUMENTS];
    check_status(kcc_open(words[1], &device));
    for (int index = 0; index < argument_count; index++)
        arguments[index] = read_argument(device, words[FIRST_ARGUMENT + index], &holders[index]);
    check_status(
        kcc_launch_kernel(device, &kcc_image_program, "generated", launch, arguments, argument_count));
    for (int index = 0; index < argument_count; index++)
        if (holders[index].file)
            write_back(&holders[index]);
    kcc_close(device);
    return 0;
}
