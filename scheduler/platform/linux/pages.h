/* Memory straight from the kernel, which really goes back when it is freed. */
#ifndef SCHEDULER_PLATFORM_LINUX_PAGES_H
#define SCHEDULER_PLATFORM_LINUX_PAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

enum page_use {
    PAGES_ON_DEMAND = 0,
    PAGES_AT_ONCE = MAP_POPULATE, /* all will be used, and one call is cheaper than many faults */
    PAGES_FOR_STACK = MAP_STACK | MAP_NORESERVE,
};

/* Zeroed memory, or NULL. */
static inline void *pages_map(size_t size, enum page_use use)
{
    void *pages =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | (int)use, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

/* Makes any access to them a crash. */
static inline bool pages_guard(void *pages, size_t size)
{
    return mprotect(pages, size, PROT_NONE) == 0;
}

static inline void pages_unmap(void *pages, size_t size)
{
    munmap(pages, size);
}

/* Zeroed memory that is aligned to its size, or NULL. `huge` asks for huge pages. */
static inline void *pages_map_aligned(size_t size, bool huge)
{
    char *room = pages_map(2 * size, PAGES_ON_DEMAND);
    if (!room)
        return NULL;
    const size_t before = size - (uintptr_t)room % size;
    pages_unmap(room, before);
    if (before < size)
        pages_unmap(room + before + size, size - before);
    madvise(room + before, size, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return room + before;
}

#endif
