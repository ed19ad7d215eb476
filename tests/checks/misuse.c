/* Calls that are misused, and what is seldom meant. */
#include <pthread.h>

#include "scenes.h"

static void misuse(floop *loop, void *data)
{
    floop_await(floop_resolved(loop, floop_nothing()));
    floop_run(loop);
    floop_set_timeout(loop, NULL, 1, NULL);
    /* A host may do this. */
    floop_dispatch(loop, 1);
}

SCENE(misuse_is_reported_though_nobody_reads_the_error,
      "mistake in misuse: floop_await: called from the task misuse, which is not an async*\n"
      "mistake in misuse: floop_run: not allowed from inside a callback\n"
      "warning in misuse: floop_set_timeout: the callback is NULL\n")
{
    RUN(misuse);
}

static void *call_from_thread(void *loop)
{
    floop_set_timeout(loop, do_nothing, 1, NULL);
    return NULL;
}

SCENE(a_call_from_another_thread_is_reported,
      "mistake in a thread with no loop: floop_set_timeout: called from a thread that*\n")
{
    pthread_t thread;
    pthread_create(&thread, NULL, call_from_thread, loop);
    pthread_join(thread, NULL);
}

static void ask_for_timeout(floop *loop, void *data)
{
    floop_set_timeout(loop, do_nothing, 1, NULL);
    EXPECT(!floop_signal_timeout(loop, 10));
    EXPECT(!floop_signal_within(loop, NULL, 10));
}

SCENE(a_timeout_signal_that_cannot_be_made_is_reported,
      "warning*mistake in ask_for_timeout: floop_signal_timeout: past the limit*ever time out or "
      "abort\n"
      "warning*mistake in ask_for_timeout: floop_signal_within: past the limit*ever time out or "
      "abort\n")
{
    floop_set_limit(loop, FLOOP_LIMIT_IDS, 1);
    RUN(ask_for_timeout);
}

static void release_borrowed(floop *loop, void *data)
{
    floop_signal_release(floop_signal_timeout(loop, 1));
}

SCENE(a_name_cannot_forge_a_line, "mistake in one two: *in one two\n")
{
    floop_set_timeout_named(loop, "one\ntwo", release_borrowed, 1, NULL);
    floop_run(loop);
}

SCENE_WITH(a_bad_argument_does_not_abort, "abort", SUCCEEDS,
           "warning in main: floop_udp_bind: \"typed\" is not an IP address\n", NULL)
{
    floop_udp_bind(loop, "typed", 0, NULL);
}

SCENE_WITH(an_unknown_mode_is_named, "yes", SUCCEEDS,
           "FLOOP_CHECK must be 0, 1 or abort; \"yes\" is taken for 1\nwarning in main: *", NULL)
{
    floop_set_timeout(loop, NULL, 1, NULL);
}

static floop_result forget_await(floop *loop, void *data)
{
    floop_sleep(loop, 100, NULL);
    floop_await(floop_sleep(loop, 1, NULL));
    return floop_nothing();
}

SCENE(a_forgotten_await_is_reported,
      "warning in *: nothing has awaited the promise made by floop_sleep in forget_await, which "
      "does not wait by itself\n")
{
    floop_async(loop, forget_await, NULL);
    floop_run(loop);
}

static floop_result await_door(floop *loop, void *promise)
{
    return floop_await(promise);
}

SCENE(an_async_function_that_is_stuck_is_named,
      "warning in main: the async function await_door has never finished: nothing has resolved the "
      "promise made by floop_promise_create in main\n")
{
    floop_promise *door = floop_promise_create(loop);
    floop_async(loop, await_door, door);
    floop_run(loop);
    floop_promise_release(door);
}

SCENE(a_forgotten_run_is_reported,
      "warning in main: floop_destroy: the loop has work waiting, but has never run*\n")
{
    floop_set_timeout(loop, do_nothing, 1, NULL);
}

SCENE(work_may_be_left_after_a_run, "")
{
    floop_set_timeout(loop, do_nothing, 100, NULL);
    floop_run_for(loop, 1);
}

static void ignore_event(floop *loop, const floop_event *event, void *data)
{
}

SCENE(listening_to_a_source_that_failed_gives_the_cause,
      "warning in main: floop_on: the id is 0*floop_udp_bind*\n")
{
    const floop_id first = floop_udp_bind(loop, "127.0.0.1", 0, NULL);
    floop_address taken = {0};
    floop_local_address(loop, first, &taken);
    const floop_id second = floop_udp_bind(loop, "127.0.0.1", taken.port, NULL);
    EXPECT(!floop_on(loop, second, "message", ignore_event, NULL));
    EXPECT(floop_last_error() == FLOOP_EADDRINUSE);
    floop_cancel(loop, first);
}

SCENE(an_id_that_was_kept_in_an_int_is_reported,
      "warning in main: floop_cancel: this loop has never made that id*floop_id\n"
      "warning in main: floop_keep_alive: this loop has never made that id*floop_id\n")
{
    const floop_id id = floop_set_timeout(loop, do_nothing, 1, NULL);
    floop_cancel(loop, (uint32_t)id);
    floop_keep_alive(loop, (uint32_t)id, false);
    floop_cancel(loop, id);
    floop_cancel(loop, id);
    floop_cancel(loop, 0);
}

static floop_result race_a_read(floop *loop, void *ends)
{
    const floop_descriptor *pair = ends;
    const floop_id stream = floop_stream_open(loop, pair[0]);
    floop_promise *read = floop_stream_read(loop, stream, NULL);
    floop_await(floop_race(loop, FLOOP_PROMISES(read, floop_resolved(loop, floop_nothing()))));
    send_text(pair[1], "lost");
    close_socket(pair[1]);
    return floop_id_value(stream);
}

SCENE(bytes_that_a_lost_read_takes_are_reported,
      "warning in *: the read made by floop_stream_read in race_a_read has lost a race, but has "
      "still taken 4 bytes*\n")
{
    floop_descriptor ends[2];
    make_socket_pair(ends);
    const floop_id stream = floop_run_until(floop_async(loop, race_a_read, ends)).id;
    EXPECT(floop_run_until(floop_stream_read(loop, stream, NULL)).size == 0);
}
