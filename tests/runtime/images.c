/* Images that are damaged, incomplete or replaced, made by altering copies of a sound one. */
#include "expect.h"
#include "kernels.h"
#include "runtime/format/image.h"

int main(void)
{
    kcc_device *device;
    SUCCEEDS(kcc_open("cpu", &device));
    const kcc_image *sound = &kcc_image_kernels;
    kcc_image image = *sound;
    unsigned char *block = malloc(sound->cpu_metadata_size);
    image.cpu_metadata = memcpy(block, sound->cpu_metadata, sound->cpu_metadata_size);

    for (image.cpu_metadata_size = 0; image.cpu_metadata_size < sound->cpu_metadata_size;
         image.cpu_metadata_size++)
        FAILS(IMAGE, "the image", kcc_load(device, &image));
    for (size_t index = 0; index < image.cpu_metadata_size; index++) {
        block[index] ^= 1 << index % 8;
        FAILS(IMAGE, "metadata", kcc_load(device, &image));
        block[index] ^= 1 << index % 8;
    }
    SUCCEEDS(kcc_load(device, &image));

    /* Another image at the same address is not mistaken for the first. */
    image.fingerprint++;
    memset(image.cpu_kernels, 0, sizeof image.cpu_kernels);
    FAILS(IMAGE, "no code that runs on", kcc_load(device, &image));
    image.version = KCC_IMAGE_VERSION + 1;
    FAILS(IMAGE, "newer", kcc_load(device, &image));
    free(block);
    kcc_close(device);
    return 0;
}
