/* Each limit is met under a cap on memory. A refusal is asked for many times over, so one that
 * searched or allocated would run into the cap or the test's time limit.
 *
 * The largest limits take gigabytes, so they and their caps are scaled down, unless the environment
 * has FULL_LIMITS. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "heap.h"
#include "support.h"

#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)
#define SPARE (16 * MIB)

enum {
    REFUSALS = 20000
};

/* Tries to add one more, and returns 0 or the error. */
typedef int add_fn(floop *loop, void *data);

/* A sanitizer's own needs have no bound, so it runs with no cap. */
static void set_cap(rlim_t bytes)
{
    struct rlimit limit;
    assert_ok(getrlimit(RLIMIT_AS, &limit));
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    if (!SANITIZED)
        assert_ok(setrlimit(RLIMIT_AS, &limit));
}

/* Lets the address space grow by `bytes`, until assert_usable. */
static void cap_memory(size_t bytes)
{
    char pages[64] = "";
    FILE *statm = fopen("/proc/self/statm", "r");
    assert_non_null(fgets(pages, sizeof pages, statm));
    fclose(statm);
    set_cap(strtoull(pages, NULL, 10) * (size_t)getpagesize() + bytes);
}

static size_t scaled(size_t full)
{
    return getenv("FULL_LIMITS") ? full : full / 64;
}

/* Checks the limit's default, and returns the value to meet. */
static size_t scale_limit(floop *loop, floop_limit limit, size_t stated)
{
    assert_int_equal(floop_get_limit(loop, limit), stated);
    assert_ok(floop_set_limit(loop, limit, scaled(stated)));
    return scaled(stated);
}

static size_t add_until_refused(floop *loop, add_fn *add, void *data, int code)
{
    size_t count = 0;
    int status = 0;
    while ((status = add(loop, data)) == 0)
        count++;
    assert_int_equal(status, code);

    const long bytes = heap_usage().bytes;
    for (int again = 0; again < (code == FLOOP_ELIMIT ? REFUSALS : 10); again++)
        assert_int_equal(add(loop, data), code);
    assert_in_range(heap_usage().bytes, 0, bytes + MIB);
    return count;
}

static void assert_usable(floop *loop)
{
    assert_ok(floop_run(loop));
    assert_true(floop_set_timeout(loop, log_name, 5, label("timer")));
    assert_ok(floop_run(loop));
    assert_non_null(floop_then(floop_yield(loop), log_result, log_result, label("task")));
    assert_ok(floop_run(loop));
    assert_log("timer task=nothing");
    set_cap(RLIM_INFINITY);
}

static int status_of(bool made)
{
    return made ? 0 : floop_last_error();
}

/* For a call that refuses with a rejected promise. Closing its bracket lets go of that. */
static int status_of_promise(floop *loop, floop_promise *promise)
{
    const int error = promise ? floop_promise_result(promise).error : floop_last_error();
    if (error != FLOOP_EPENDING)
        floop_catch(promise, NULL, NULL);
    assert_ok(floop_leave(loop));
    return error == FLOOP_EPENDING ? 0 : error;
}

static int add_timer_or_task(floop *loop, void *calls)
{
    static unsigned turn;
    if (turn++ % 8 == 0)
        return status_of(floop_set_timeout(loop, count_call, turn % 1000, calls));
    return status_of(floop_post_task(loop, count_call, NULL, calls));
}

static int add_microtask(floop *loop, void *calls)
{
    return floop_queue_microtask(loop, count_call, calls);
}

static void assert_all_run(floop *loop, add_fn *add, int code, size_t expected)
{
    int calls = 0;
    const size_t count = add_until_refused(loop, add, &calls, code);
    assert_in_range(count, expected ? expected : 1000, expected ? expected : SIZE_MAX);
    assert_usable(loop);
    assert_int_equal(calls, count);
}

TEST(ids_are_refused_past_their_limit)
{
    const size_t limit = scale_limit(loop, FLOOP_LIMIT_IDS, 16777215);
    cap_memory(limit * 64 + SPARE);
    assert_all_run(loop, add_timer_or_task, FLOOP_ELIMIT, limit);
}

TEST(microtasks_are_refused_past_their_limit)
{
    const size_t limit = scale_limit(loop, FLOOP_LIMIT_MICROTASKS, 16777216);
    cap_memory(limit * 96 + SPARE);
    assert_all_run(loop, add_microtask, FLOOP_ELIMIT, limit);
}

struct mailbox {
    floop_sender *sender;
    int calls;
};

static int add_post(floop *loop, void *data)
{
    struct mailbox *mailbox = data;
    return floop_send(mailbox->sender, count_call, &mailbox->calls);
}

TEST(posts_are_refused_past_their_limit)
{
    cap_memory(SPARE);
    struct mailbox mailbox = {floop_sender_create(loop), 0};
    assert_int_equal(add_until_refused(loop, add_post, &mailbox, FLOOP_ELIMIT), 65536);
    floop_sender_release(mailbox.sender);
    assert_usable(loop);
    assert_int_equal(mailbox.calls, 65536);
}

static int add_promise(floop *loop, void *data)
{
    return status_of(floop_resolved(loop, floop_nothing()));
}

TEST(promises_are_refused_past_their_limit)
{
    const size_t limit = scale_limit(loop, FLOOP_LIMIT_PROMISES, 16777216);
    cap_memory(limit * 256 + SPARE);
    assert_int_equal(add_until_refused(loop, add_promise, NULL, FLOOP_ELIMIT), limit);
    assert_usable(loop);
}

static floop_result sleep_and_count(floop *loop, void *calls)
{
    const floop_result slept = floop_await(floop_sleep(loop, 5, NULL));
    *(int *)calls += slept.error == 0;
    return slept;
}

static int add_async(floop *loop, void *calls)
{
    assert_ok(floop_enter(loop, NULL));
    return status_of_promise(loop, floop_async(loop, sleep_and_count, calls));
}

TEST(async_functions_are_refused_past_their_limit)
{
    /* Met in full where it can be, since each function also uses two of the process's mappings. */
    const size_t limit = SANITIZED ? scale_limit(loop, FLOOP_LIMIT_ASYNC_FUNCTIONS, 20000) : 20000;
    cap_memory(limit * (MIB + MIB / 4)); /* addresses, of which each touches a few pages */
    assert_all_run(loop, add_async, FLOOP_ELIMIT, limit);
}

TEST(a_huge_or_endless_file_is_refused_past_the_size_limit)
{
    const size_t limit = scale_limit(loop, FLOOP_LIMIT_FILE_SIZE, GIB);
    const char *path = temp_path("sparse");
    const int fd = creat(path, 0600);
    assert_ok(ftruncate(fd, (off_t)limit + 1));
    close(fd);
    assert_ok(floop_run_until(floop_stat(loop, path, NULL)).error);

    cap_memory(limit / 2);
    assert_int_equal(floop_run_until(floop_read_file(loop, path, NULL)).error, FLOOP_ELIMIT);
    cap_memory(2 * limit + SPARE);
    assert_int_equal(floop_run_until(floop_read_file(loop, "/dev/zero", NULL)).error, FLOOP_ELIMIT);
    assert_usable(loop);
}

static int add_bytes(floop *loop, void *socket)
{
    static const char bytes[1 << 16];
    return floop_tcp_write(loop, *(const floop_id *)socket, bytes, sizeof bytes);
}

TEST(writes_to_a_peer_that_never_reads_are_refused_past_their_limit)
{
    floop_address address;
    const floop_id server = floop_tcp_listen(loop, "127.0.0.1", 0, NULL);
    assert_ok(floop_local_address(loop, server, &address));
    floop_id socket = floop_run_until(floop_tcp_connect(loop, address.ip, address.port, NULL)).id;

    cap_memory(160 * MIB);
    add_until_refused(loop, add_bytes, &socket, FLOOP_ELIMIT);
    assert_in_range(floop_tcp_queued(loop, socket), 63 * MIB, 64 * MIB);
    assert_true(floop_cancel(loop, socket) && floop_cancel(loop, server));
    assert_usable(loop);
}

static floop_result work_until_aborted(floop_work *work, void *data)
{
    while (!floop_work_aborted(work))
        usleep(1000);
    return floop_nothing();
}

static int add_work(floop *loop, void *signal)
{
    assert_ok(floop_enter(loop, NULL));
    return status_of_promise(loop, floop_run_work(loop, work_until_aborted, NULL, signal));
}

TEST(pool_work_is_refused_past_its_limit)
{
    floop_controller *controller = floop_controller_create(loop);
    floop_signal *signal = floop_controller_signal(controller);
    const size_t limit = scale_limit(loop, FLOOP_LIMIT_POOL_QUEUE, 1048576);
    cap_memory(limit * 1024 + 512 * MIB); /* with room for the threads' stacks and heaps */
    assert_int_equal(add_until_refused(loop, add_work, signal, FLOOP_ELIMIT), limit);
    assert_ok(floop_abort(controller));
    floop_controller_release(controller);
    assert_usable(loop);
}

static int add_bracket(floop *loop, void *data)
{
    return floop_enter(loop, NULL);
}

TEST(brackets_are_refused_past_their_limit)
{
    cap_memory(SPARE);
    assert_int_equal(add_until_refused(loop, add_bracket, NULL, FLOOP_ELIMIT), 32);
    for (int depth = 0; depth < 32; depth++)
        assert_ok(floop_leave(loop));
    assert_usable(loop);
}

#if !SANITIZED
TEST(a_cap_on_memory_below_the_limits_gives_a_clean_error)
{
    add_fn *const adders[] = {add_timer_or_task, add_microtask};
    for (size_t at = 0; at < COUNT_OF(adders); at++) {
        loop = use_loop(&(floop_options){.virtual_time = true});
        cap_memory(32 * MIB);
        assert_all_run(loop, adders[at], FLOOP_ENOMEM, 0);
    }
}
#endif
