/* Hints to the compiler, for the few paths that run once per callback. */
#ifndef SCHEDULER_BASE_HINTS_H
#define SCHEDULER_BASE_HINTS_H

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define COLD __attribute__((noinline, cold))

/* For the definition of a function whose header only declares it. An optimised build inlines it
 * into other files as it links, so a header can hide its structs at no cost. */
#define INLINE_ACROSS_FILES extern ALWAYS_INLINE

/* gcc defines a macro for each sanitizer; clang answers a question. */
#ifdef __has_feature
#define UNDER_ASAN __has_feature(address_sanitizer)
#define UNDER_TSAN __has_feature(thread_sanitizer)
#else
#ifdef __SANITIZE_ADDRESS__
#define UNDER_ASAN 1
#else
#define UNDER_ASAN 0
#endif
#define UNDER_TSAN (__SANITIZE_THREAD__ + 0)
#endif

#endif
