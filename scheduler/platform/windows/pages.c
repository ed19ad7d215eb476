#include "scheduler/platform/pages.h"

#include <stdint.h>
#include <windows.h>

enum {
    MOST_TRIES = 16
};

static void *map_at(void *address, size_t size)
{
    return VirtualAlloc(address, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void *pages_map(size_t size, enum page_use use)
{
    (void)use;
    return map_at(NULL, size);
}

/* Part of a mapping cannot be freed. So a large one finds room, and gives way to an aligned one,
 * unless another thread takes the room first. */
void *pages_map_aligned(size_t size, enum page_use use)
{
    (void)use;
    void *pages = NULL;
    for (int tries = 0; !pages && tries < MOST_TRIES; tries++) {
        char *room = VirtualAlloc(NULL, 2 * size, MEM_RESERVE, PAGE_NOACCESS);
        if (!room)
            break;
        char *aligned = room + size - (uintptr_t)room % size;
        VirtualFree(room, 0, MEM_RELEASE);
        pages = map_at(aligned, size);
    }
    return pages;
}

bool pages_guard(void *pages, size_t size)
{
    return VirtualProtect(pages, size, PAGE_NOACCESS, &(DWORD){0});
}

bool pages_unguard(void *pages, size_t size)
{
    return VirtualProtect(pages, size, PAGE_READWRITE, &(DWORD){0});
}

void pages_unmap(void *pages, size_t size)
{
    (void)size;
    VirtualFree(pages, 0, MEM_RELEASE);
}

bool memory_is_checked(void)
{
    return false;
}
