/* Detecting ASan and valgrind at run time. They may be watching a program that links a plain build
 * of the library. */
#ifndef SCHEDULER_PLATFORM_POSIX_CHECKERS_H
#define SCHEDULER_PLATFORM_POSIX_CHECKERS_H

#include <stdbool.h>
#include <stddef.h>

#include "scheduler/base/hints.h"

#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/memcheck.h>
#include <valgrind/valgrind.h>
#else
#define RUNNING_ON_VALGRIND 0
#define VALGRIND_MAKE_MEM_DEFINED(start, size) 0
#define VALGRIND_STACK_REGISTER(bottom, top) 0
#define VALGRIND_STACK_DEREGISTER(id) (void)(id)
#endif

/* These are NULL unless the program has ASan's runtime. Only ELF allows for a function that no
 * library defines, so elsewhere the library must itself be built with ASan. */
#if defined __ELF__ || UNDER_ASAN
#define IF_PRESENT __attribute__((weak, visibility("default")))
IF_PRESENT void __asan_unpoison_memory_region(const volatile void *bottom, size_t size);
IF_PRESENT void __lsan_register_root_region(const void *bottom, size_t size);
IF_PRESENT void __lsan_unregister_root_region(const void *bottom, size_t size);
IF_PRESENT void __sanitizer_start_switch_fiber(void **save, const void *bottom, size_t size);
IF_PRESENT void __sanitizer_finish_switch_fiber(void *saved, const void **bottom, size_t *size);

static inline bool asan_is_present(void)
{
    return __asan_unpoison_memory_region != NULL;
}
#else
#define __asan_unpoison_memory_region(...) (void)0
#define __lsan_register_root_region(...) (void)0
#define __lsan_unregister_root_region(...) (void)0
#define __sanitizer_start_switch_fiber(...) (void)0
#define __sanitizer_finish_switch_fiber(...) (void)0
#define asan_is_present() false
#endif

#endif
