/* `kcc devices`: what the runtime can open here, and why not the rest. */
#include "driver/command/command.h"

#include <inttypes.h>
#include <kcc/runtime.h>

static void describe(const kcc_device_info *device, void *data)
{
    Command *command = data;
    if (device->unavailable)
        text_format(command->context, &command->standard_output, "%-9s unavailable: %s\n", device->name,
                    device->unavailable);
    else
        text_format(command->context, &command->standard_output,
                    "%-9s %s (%u compute units, %u threads and %" PRIu64 " KiB of shared memory a block)\n",
                    device->name, device->description, device->compute_units, device->max_block_threads,
                    device->max_shared_bytes >> 10);
}

void command_devices(Command *command)
{
    kcc_list_devices(describe, command);
    text_append(
        command->context, &command->standard_output,
        "sanitize  an interpreter that checks every access; KCC_DEVICE=sanitize picks it in any program\n"
        "profile   the same interpreter, counting memory traffic by source line\n");
}
