#include "heap.h"

#include <errno.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include "scheduler/platform/pages.h"
#define malloc_usable_size(block) ((block) ? _msize(block) : 0)
#else
#include <sys/mman.h>
#endif

/* Declares the linker's two names for a wrapped function. The add-ons' copies call ours too. */
#ifdef _WIN32
#define WRAPPED(name) extern __typeof__(name) __real_##name, __wrap_##name
#else
#define WRAPPED(name)                      \
    extern __typeof__(name) __real_##name; \
    FLOOP_API extern __typeof__(name) __wrap_##name
#endif

WRAPPED(malloc);
WRAPPED(calloc);
WRAPPED(realloc);
WRAPPED(free);
WRAPPED(strdup);
#ifdef _WIN32
WRAPPED(pages_map);
WRAPPED(pages_map_aligned);
WRAPPED(pages_unmap);
#else
WRAPPED(aligned_alloc);
WRAPPED(strndup);
WRAPPED(asprintf);
WRAPPED(vasprintf);
WRAPPED(realpath);
WRAPPED(mmap64);
WRAPPED(munmap);
WRAPPED(mprotect);
#endif

static atomic_long bytes, requests, failures, first_failure;
static atomic_bool failure_lasts;

struct heap_usage heap_usage(void)
{
    return (struct heap_usage){bytes, requests, failures};
}

void heap_fail(long nth, enum heap_failure failure)
{
    first_failure = nth;
    failure_lasts = failure == HEAP_FAIL_ALL_AFTER;
    requests = failures = 0;
}

static bool refuse(void)
{
    const long request = ++requests;
    if (!first_failure || request < first_failure || (request > first_failure && !failure_lasts))
        return false;
    failures++;
    errno = ENOMEM;
    return true;
}

static void *count(void *block)
{
    bytes += (long)malloc_usable_size(block);
    return block;
}

void *heap_resize(void *block, size_t size)
{
    const size_t before = malloc_usable_size(block);
    void *moved = __real_realloc(block, size);
    if (moved || size == 0)
        bytes -= (long)before;
    return count(moved);
}

void *__wrap_malloc(size_t size)
{
    return refuse() ? NULL : count(__real_malloc(size));
}

void *__wrap_calloc(size_t items, size_t size)
{
    return refuse() ? NULL : count(__real_calloc(items, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    return refuse() ? NULL : heap_resize(block, size);
}

void __wrap_free(void *block)
{
    bytes -= (long)malloc_usable_size(block);
    __real_free(block);
}

void *heap_allocate(size_t size)
{
    return __wrap_malloc(size);
}

void *heap_reallocate(void *block, size_t size)
{
    return __wrap_realloc(block, size);
}

void heap_release(void *block)
{
    __wrap_free(block);
}

char *__wrap_strdup(const char *text)
{
    return refuse() ? NULL : count(__real_strdup(text));
}

#ifdef _WIN32
static void *count_pages(void *pages, size_t size)
{
    bytes += pages ? (long)size : 0;
    return pages;
}

void *__wrap_pages_map(size_t size, enum page_use use)
{
    return refuse() ? NULL : count_pages(__real_pages_map(size, use), size);
}

void *__wrap_pages_map_aligned(size_t size, enum page_use use)
{
    return refuse() ? NULL : count_pages(__real_pages_map_aligned(size, use), size);
}

void __wrap_pages_unmap(void *pages, size_t size)
{
    bytes -= (long)size;
    __real_pages_unmap(pages, size);
}
#else
void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return refuse() ? NULL : count(__real_aligned_alloc(alignment, size));
}

char *__wrap_strndup(const char *text, size_t size)
{
    return refuse() ? NULL : count(__real_strndup(text, size));
}

int __wrap_vasprintf(char **text, const char *format, va_list arguments)
{
    const int length = refuse() ? -1 : __real_vasprintf(text, format, arguments);
    if (length >= 0)
        count(*text);
    return length;
}

int __wrap_asprintf(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = __wrap_vasprintf(text, format, arguments);
    va_end(arguments);
    return length;
}

char *__wrap_realpath(const char *path, char *resolved)
{
    if (resolved)
        return __real_realpath(path, resolved);
    return refuse() ? NULL : count(__real_realpath(path, NULL));
}

void *__wrap_mmap64(void *address, size_t size, int protection, int flags, int fd, off64_t offset)
{
    void *map = refuse() ? MAP_FAILED : __real_mmap64(address, size, protection, flags, fd, offset);
    if (map != MAP_FAILED)
        bytes += (long)size;
    return map;
}

int __wrap_munmap(void *address, size_t size)
{
    bytes -= (long)size;
    return __real_munmap(address, size);
}

/* It splits a mapping, so it fails when the process has too many. */
int __wrap_mprotect(void *address, size_t size, int protection)
{
    return refuse() ? -1 : __real_mprotect(address, size, protection);
}
#endif
