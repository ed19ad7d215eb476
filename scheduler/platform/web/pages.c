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

bool pages_guard(void *pages, size_t size)
{
    (void)pages;
    (void)size;
    return false;
}

bool pages_unguard(void *pages, size_t size)
{
    return pages_guard(pages, size);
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
