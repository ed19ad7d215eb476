/* POSIX has no hints about pages. */
#include <sys/mman.h>

#include "scheduler/platform/posix/system_calls.h"

int pages_flags(enum page_use use)
{
#ifdef __OpenBSD__
    /* It ends a process whose stack is in any other memory. */
    return use == PAGES_FOR_STACK ? MAP_STACK : 0;
#else
    (void)use;
    return 0;
#endif
}

void pages_prepare(void *pages, size_t size, enum page_use use)
{
    (void)pages;
    (void)size;
    (void)use;
}
