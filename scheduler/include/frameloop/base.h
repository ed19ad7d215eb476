/* The types that every other header uses.
 *
 * Times are milliseconds. In an options struct a zero field means its default, NULL means all
 * defaults, and `reserved` must stay zero.
 *
 * Each call that takes a callback is also a macro of the same name, which passes the callback's
 * spelling to a `_named` twin so that reports and traces can show it. Call the twin to choose a
 * name yourself; the string must outlive the loop, as one from floop_intern_name does. */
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

/* What the macros that spell lists are made of. C++ has no compound literals, and where a compiler
 * allows one, it ends with its statement. So there a list of strings takes only constants. */
#ifdef __cplusplus
extern "C++" {
template <class Item, size_t count> Item const *floop_first_of(Item const (&items)[count]) { return items; }
template <class Item, size_t count> char (&floop_count_of(Item const (&items)[count]))[count];
}
#define FLOOP_ARRAY_AND_COUNT(type, ...) \
    floop_first_of<type>({__VA_ARGS__}), sizeof floop_count_of<type>({__VA_ARGS__})
#define FLOOP_STRINGS_AND_NULL(...) \
    ([] { static constexpr const char *constants[] = {__VA_ARGS__, nullptr}; return +constants; }())
#else
#define FLOOP_ARRAY_AND_COUNT(type, ...) \
    (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define FLOOP_STRINGS_AND_NULL(...) ((const char *const[]){__VA_ARGS__, NULL})
#endif
/* clang-format on */

FLOOP_BEGIN_DECLS

/* An event loop. It belongs to the thread that created it. */
typedef struct floop floop;

/* An abort signal: see <frameloop/abort.h>. */
typedef struct floop_signal floop_signal;

/* Names something scheduled: a timer, a task, a frame request, a listener. Ids are never reused.
 * 0 means that the call failed, and floop_last_error says why. floop_bind, floop_on_release and
 * floop_keep_alive pass that failure along, so a nested call needs one check. */
typedef uint64_t floop_id;

/* A file descriptor. On Windows it is a SOCKET or a HANDLE, and never the C library's number. */
#ifdef _WIN32
typedef uintptr_t floop_descriptor;
#else
typedef int floop_descriptor;
#endif

/* A callback. `data` is the pointer that was scheduled with it. */
typedef void floop_fn(floop *loop, void *data);

/* Frees user data, exactly once: when its carrier has finished, is cancelled or is destroyed with
 * the loop. It may schedule and cancel, but must not run or destroy the loop. */
typedef void floop_release_fn(void *data);

FLOOP_END_DECLS

#endif
