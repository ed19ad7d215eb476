/* Memory straight from the system, which really goes back when it is freed. */
#ifndef SCHEDULER_PLATFORM_PAGES_H
#define SCHEDULER_PLATFORM_PAGES_H

#include <stdbool.h>
#include <stddef.h>

enum page_use {
    PAGES_ON_DEMAND,
    PAGES_AT_ONCE, /* All will be used, and one call is cheaper than many faults. */
    PAGES_FOR_STACK,
};

/* Returns zeroed memory, or NULL. */
void *pages_map(size_t size, enum page_use use);

/* Returns zeroed memory that is aligned to its size, or NULL. */
void *pages_map_aligned(size_t size, enum page_use use);

/* Makes any access to the pages a crash, or allows it again. They keep what they hold. Each
 * returns false if it cannot. */
bool pages_guard(void *pages, size_t size);
bool pages_unguard(void *pages, size_t size);

void pages_unmap(void *pages, size_t size);

/* True if ASan or valgrind is watching the program. They see a stale pointer or a leak only in
 * memory that comes from malloc. */
bool memory_is_checked(void);

#endif
