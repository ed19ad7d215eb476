/* WebAssembly's memory is one array that never shrinks, so pages come from malloc. */
#include "scheduler/platform/pages.h"

#include <stdlib.h>
#include <string.h>

void *pages_map(size_t size, enum page_use use)
{
    (void)use;
    return calloc(1, size);
}

void *pages_map_aligned(size_t size, enum page_use use)
{
    (void)use;
    void *pages = aligned_alloc(size, size);
    return pages ? memset(pages, 0, size) : NULL;
}

void pages_unmap(void *pages, size_t size)
{
    (void)size;
    free(pages);
}

bool memory_is_checked(void)
{
    return false;
}
