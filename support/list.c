/* A full list is copied to storage twice as large. The old storage stays valid, so a stale pointer reads old
 * items. */
#include "support/list.h"

#include <string.h>

void *list_make_room(Context *context, void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = count ? 2 * count : 4;
    void *larger = context_allocate(context, *capacity, item_size);
    if (count)
        memcpy(larger, items, count * item_size);
    return larger;
}
