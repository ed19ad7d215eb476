/* What Linux can be told about pages. */
#include <sys/mman.h>

#include "scheduler/platform/posix/system_calls.h"

int pages_flags(enum page_use use)
{
    static const int flags[] = {
        [PAGES_ON_DEMAND] = 0,
        [PAGES_AT_ONCE] = MAP_POPULATE,
        [PAGES_FOR_STACK] = MAP_STACK | MAP_NORESERVE,
    };
    return flags[use];
}

void pages_prepare(void *pages, size_t size, enum page_use use)
{
    madvise(pages, size, MADV_NOHUGEPAGE);
#ifdef MADV_POPULATE_WRITE
    if (use == PAGES_AT_ONCE)
        madvise(pages, size, MADV_POPULATE_WRITE);
#endif
}
