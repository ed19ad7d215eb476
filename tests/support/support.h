/* The kit that the cmocka tests share.
 *
 *     TEST(microtask_runs_before_a_timer)
 *     {
 *         floop_set_timeout(loop, log_name, 0, label("timer"));
 *         floop_queue_microtask(loop, log_name, label("microtask"));
 *         assert_ok(floop_run(loop));
 *         assert_log("microtask timer");
 *     }
 *
 * A file of TESTs needs no main: its program runs them all, or those that match the pattern given
 * as its argument. The kit is for the main thread only. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <frameloop/frameloop.h>

#include "c_library.h"
#include "system.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The fixture */

/* Defines a test. It gets `loop`, in virtual time with default options, an empty log and no
 * reports. The loop is destroyed after the test has returned, so release functions that are still
 * waiting then must not touch its locals. */
#define TEST(name) TEST_IF(true, name)

/* A test that needs what a web page lacks, such as sockets, threads or the system's own files. */
#ifdef __EMSCRIPTEN__
#define NATIVE_TEST(name) TEST_IF(false, name)
#else
#define NATIVE_TEST TEST
#endif

#define TEST_IF(applies, name)                                     \
    static void name(floop *loop);                                 \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        if (applies)                                               \
            register_test(#name, name, __FILE__, __LINE__);        \
    }                                                              \
    static void name(floop *loop)

typedef void test_fn(floop *loop);
void register_test(const char *name, test_fn *fn, const char *file, int line);

/* The same fixture for a file with a main of its own: *state is the loop. */
#define loop_test(fn) cmocka_unit_test_setup_teardown(fn, set_up_loop, tear_down_loop)
int set_up_loop(void **state);
int tear_down_loop(void **state);

/* Replaces the fixture's loop. NULL options give a real clock. */
floop *use_loop(const floop_options *options);

/* Destroys the fixture's loop now, and asserts that this succeeds. */
void destroy_loop(void);

/* The log */

/* Adds a word to the log. */
void note(const char *format, ...) FLOOP_PRINTF(1, 2);

/* Asserts that the words since the last assert_log, joined by spaces, are `expected`. */
#define assert_log(expected) assert_string_equal(take_log(), expected)

/* Empties the log and returns what it held, valid until the next call. */
const char *take_log(void);

/* A string literal as a callback's data. */
static inline void *label(const char *text)
{
    return (void *)text;
}

/* Ready-made callbacks. For a label of "a" they log: */
floop_fn log_name;            /* a */
floop_fn log_time;            /* a@16.667 */
floop_fn log_phase;           /* a:timers */
floop_frame_fn log_frame;     /* a */
floop_idle_fn log_idle;       /* a */
floop_listener_fn log_event;  /* a */
floop_then_fn log_result;     /* a=7, and it passes the result on; see describe */
floop_release_fn log_release; /* ~a */

/* A result as one word: =7, =text, =nothing, =pointer, =[=1,=2], !EABORTED, !EREJECTED=7. It is
 * valid until the next call. */
const char *describe(floop_result result);

/* A code's name without FLOOP_, such as ENOENT. */
const char *error_name(int code);

/* These add one to the int that is their data. */
floop_fn count_call;
floop_release_fn count_release;

/* For a promise that must be aborted. Its data is an int, which says how many calls of this must
 * have come before it. `aborts_seen` counts them. */
floop_then_fn check_abort_turn;
extern int aborts_seen;

floop_fn do_nothing;
floop_fn stop_loop;

/* Reports */

struct captured_report {
    char message[1024];
    char callback[256];
    char chain[512];
    double duration_ms;
    int error;
};

/* The fixture's loop sends its reports here. This adds another, and forgets old reports. */
void capture_reports(floop *loop);
int report_count(floop_report_kind kind);
const struct captured_report *last_report(floop_report_kind kind);

/* Assertions */

/* The call returns 0. If not, the last error's message is shown. */
#define assert_ok(call) check_ok(call, __FILE__, __LINE__)

/* The last error is `code`, and its message contains `words`. */
#define assert_last_error(code, words) check_last_error(code, words, __FILE__, __LINE__)

/* The call returns `code`, and itself sets that as the last error. */
#define assert_fails(call, code, words) \
    (forget_last_error(), assert_int_equal(call, code), assert_last_error(code, words))

/* The same for a call that fails with an id of 0, NULL or false. */
#define assert_refused(call, code, words) \
    (forget_last_error(), assert_false(call), assert_last_error(code, words))

#define assert_contains(text, words) check_contains(text, words, __FILE__, __LINE__)
#define assert_result(result, expected) assert_string_equal(describe(result), expected)

/* Doubles, which cmocka 1.1 would round to floats. assert_ms allows a microsecond. */
#define assert_between(value, low, high) check_between(value, low, high, __FILE__, __LINE__)
#define assert_ms(value, expected) assert_between(value, -0.001 + (expected), 0.001 + (expected))

void forget_last_error(void);
void check_ok(int code, const char *file, int line);
void check_last_error(int code, const char *words, const char *file, int line);
void check_contains(const char *text, const char *words, const char *file, int line);
void check_between(double value, double low, double high, const char *file, int line);

/* Temporary files */

/* A path in a fresh directory; "" gives the directory. The fixture removes both afterwards. */
const char *temp_path(const char *name);
void remove_temp_files(void);

#endif
