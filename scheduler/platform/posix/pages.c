#include "scheduler/platform/pages.h"

#include <stdint.h>
#include <sys/mman.h>

#include "scheduler/platform/posix/checkers.h"
#include "scheduler/platform/posix/system_calls.h"

void *pages_map(size_t size, enum page_use use)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | pages_flags(use), -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *pages_map_aligned(size_t size, enum page_use use)
{
    char *room = pages_map(2 * size, PAGES_ON_DEMAND);
    if (!room)
        return NULL;
    const size_t before = size - (uintptr_t)room % size;
    pages_unmap(room, before);
    if (before < size)
        pages_unmap(room + before + size, size - before);
    pages_prepare(room + before, size, use);
    return room + before;
}

bool pages_guard(void *pages, size_t size)
{
    return mprotect(pages, size, PROT_NONE) == 0;
}

bool pages_unguard(void *pages, size_t size)
{
    return mprotect(pages, size, PROT_READ | PROT_WRITE) == 0;
}

void pages_unmap(void *pages, size_t size)
{
    munmap(pages, size);
}

bool memory_is_checked(void)
{
    return asan_is_present() || RUNNING_ON_VALGRIND;
}
