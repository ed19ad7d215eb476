/* The types that every other header uses.
 *
 * Times are in milliseconds. In an options struct, a zero field means its default and `reserved`
 * must stay zero. NULL in place of the struct means all the defaults.
 *
 * Reports and traces show each callback by name. To learn that name, each call that takes a
 * callback is also a macro, which passes the argument as you spelt it to the call's `_named` twin.
 * Call the twin to choose a name yourself. The string is not copied, so use a literal or
 * floop_intern_name. */
#ifndef FRAMELOOP_BASE_H
#define FRAMELOOP_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */
/* On Windows a program needs no macro to choose between the DLLs and the static libraries. */
#if defined(_WIN32) && defined(FLOOP_BUILDING)
#define FLOOP_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define FLOOP_API __attribute__((visibility("default")))
#else
#define FLOOP_API
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define FLOOP_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#elif defined(__GNUC__)
#define FLOOP_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define FLOOP_PRINTF(format_at, first_at)
#endif

#ifdef __cplusplus
#define FLOOP_BEGIN_DECLS extern "C" {
#define FLOOP_END_DECLS }
#else
#define FLOOP_BEGIN_DECLS
#define FLOOP_END_DECLS
#endif

/* Not for programs: floop_first_of, floop_count_of and FLOOP_ARRAY_AND_COUNT are the parts of list
 * macros, such as FLOOP_SIGNALS. C++ has no compound literals, so there a template takes the list. */
#ifdef __cplusplus
extern "C++" {
template <class Item, size_t count> Item const *floop_first_of(Item const (&items)[count]) { return items; }
template <class Item, size_t count> char (&floop_count_of(Item const (&items)[count]))[count];
}
#define FLOOP_ARRAY_AND_COUNT(type, ...) \
    floop_first_of<type>({__VA_ARGS__}), sizeof floop_count_of<type>({__VA_ARGS__})
#else
#define FLOOP_ARRAY_AND_COUNT(type, ...) \
    (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#endif
/* clang-format on */

FLOOP_BEGIN_DECLS

/* An event loop. It belongs to the thread that created it. */
typedef struct floop floop;

/* An abort signal: see <frameloop/abort.h>. */
typedef struct floop_signal floop_signal;

/* Identifies something that is scheduled, such as a timer, a task, a frame request or a listener.
 * Ids are never reused.
 *
 * An id of 0 means that the call failed, and floop_last_error says why. Given that 0, floop_bind,
 * floop_on_release and floop_keep_alive fail with the same error, so a nested call needs one
 * check. */
typedef uint64_t floop_id;

/* A file descriptor. On Windows it is a SOCKET or a HANDLE, and never the C library's number. */
#ifdef _WIN32
typedef uintptr_t floop_descriptor;
#else
typedef int floop_descriptor;
#endif

/* A callback. `data` is the pointer that was scheduled with it. */
typedef void floop_fn(floop *loop, void *data);

/* Frees your data. It runs exactly once: when the timer, task or other holder of the data has
 * finished, is cancelled, or is destroyed with the loop. It may schedule and cancel. It must return
 * normally, and must not run or destroy the loop. */
typedef void floop_release_fn(void *data);

/* Spells a list of strings that ends with NULL: FLOOP_STRINGS("make", "-j4"). In C++ it takes only
 * constants, because a temporary list would end with its statement. */
#ifdef __cplusplus
#define FLOOP_STRINGS(...)                                                 \
    ([] {                                                                  \
        static constexpr const char *constants[] = {__VA_ARGS__, nullptr}; \
        return +constants;                                                 \
    }())
#else
#define FLOOP_STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})
#endif

FLOOP_END_DECLS

#endif
