/* Objects that are used past their loan, or after their release. */
#include <stdlib.h>
#include <string.h>

#include "scenes.h"

#define PAST_LOAN " is used after its loan has ended; retain it to keep it. It was made by "
#define RESULT_PAST_LOAN                                                                         \
    " is used after its loan has ended, or after a call has taken it; retain it to keep it. It " \
    "was made by "
#define RELEASED " has been released already. It was made by "

static floop_promise *promise;
static floop_signal *kept_signal;
static floop_result result;

static void keep_promise(floop *loop, void *data)
{
    promise = floop_resolved(loop, floop_number(1));
}

static void look(floop *loop, void *data)
{
    floop_resolved(loop, floop_number(2));
    EXPECT(floop_promise_result(promise).error == FLOOP_EINVAL);
}

#define LOOKED                                                     \
    "mistake in look: floop_promise_result: the promise" PAST_LOAN \
    "floop_resolved in keep_promise\n"

SCENE(a_kept_promise_does_not_give_anothers_value, LOOKED)
{
    RUN(keep_promise);
    RUN(look);
}

SCENE(a_mistake_is_reported_once, LOOKED)
{
    RUN(keep_promise);
    RUN(look);
    RUN(look);
}

static void churn(floop *loop, void *data)
{
    for (int i = 0; i < 20000; i++) {
        const floop_mark mark = floop_mark_borrowed(loop);
        floop_resolved(loop, floop_number(i));
        floop_release_since(loop, mark);
    }
}

SCENE(other_promises_do_not_push_out_the_origin, LOOKED)
{
    RUN(keep_promise);
    RUN(churn);
    RUN(look);
}

SCENE_WITH(a_mistake_can_abort, "abort", CRASHES, LOOKED "*", NULL)
{
    RUN(keep_promise);
    RUN(look);
}

SCENE_WITH(nothing_is_said_with_the_checks_off, "0", SUCCEEDS, "", NULL)
{
    floop_promise_release(floop_sleep(loop, 1, NULL));
    floop_set_timeout(loop, NULL, 1, NULL);
}

static floop_result await_kept(floop *loop, void *data)
{
    EXPECT(floop_await(promise).error == FLOOP_EINVAL);
    return floop_nothing();
}

#define STALE_IN(callback, call) \
    "mistake in " callback ": " call ": the promise" PAST_LOAN "floop_resolved in keep_promise\n"

SCENE(every_call_refuses_a_kept_promise,
      STALE_IN("main", "floop_then") STALE_IN("main", "floop_finally")
          STALE_IN("main", "floop_race") STALE_IN("main", "floop_promise_retain")
              STALE_IN("main", "floop_promise_release") STALE_IN("main", "floop_resolve")
                  STALE_IN("main", "floop_promise_on_release")
                      STALE_IN("main", "floop_promise_loop") STALE_IN("main", "floop_follow")
                          STALE_IN("main", "floop_run_until") STALE_IN("await_kept", "floop_await"))
{
    RUN(keep_promise);
    EXPECT(!floop_then(promise, log_result, NULL, NULL));
    EXPECT(!floop_finally(promise, log_result, NULL));
    EXPECT(!floop_race(loop, FLOOP_PROMISES(promise)));
    EXPECT(!floop_promise_retain(promise));
    floop_promise_release(promise);
    EXPECT(floop_resolve(promise, floop_text("freed")) == FLOOP_EINVAL);
    EXPECT(floop_promise_on_release(promise, free) == FLOOP_EINVAL);
    EXPECT(!floop_promise_loop(promise));
    const floop_result followed = floop_follow(promise);
    EXPECT(followed.error == FLOOP_EINVAL);
    floop_result_release(followed);
    EXPECT(floop_run_until(promise).error == FLOOP_EINVAL);
    floop_async(loop, await_kept, NULL);
}

SCENE(a_promise_that_is_alive_by_luck_is_reported,
      "mistake in main: floop_run_until: the promise" PAST_LOAN "floop_sleep in main\n")
{
    floop_promise *later = floop_sleep(loop, 20, NULL);
    floop_run_until(floop_sleep(loop, 10, NULL));
    EXPECT(floop_run_until(later).error == 0);
}

static floop_result reuse_a_sleep(floop *loop, void *data)
{
    floop_promise *first = floop_sleep(loop, 1, NULL);
    floop_await(first);
    EXPECT(floop_promise_result(first).error == 0);
    floop_await(floop_sleep(loop, 1, NULL));
    floop_await(first);
    return floop_nothing();
}

SCENE(a_sleep_lasts_until_the_next_is_awaited,
      "mistake in reuse_a_sleep: floop_await: the promise" PAST_LOAN
      "floop_sleep in reuse_a_sleep\n")
{
    floop_run_until(floop_async(loop, reuse_a_sleep, NULL));
}

static floop_result keep_result(floop *loop, floop_result given, void *data)
{
    result = given;
    return floop_nothing();
}

static void make_text(floop *loop, void *data)
{
    floop_then(floop_resolved(loop, floop_text("kept")), keep_result, NULL, NULL);
}

static void read_bytes(floop *loop, void *data)
{
    EXPECT(strcmp(result.bytes, "kept") == 0);
}

SCENE(
    reading_the_bytes_of_a_kept_result_is_reported,
    "mistake in read_bytes: the program has touched the contents of a result that" RESULT_PAST_LOAN
    "floop_text in make_text\n")
{
    RUN(make_text);
    RUN(read_bytes);
}

static void load(floop *loop, void *data)
{
    floop_then(floop_read_file(loop, data, NULL), keep_result, NULL, NULL);
}

SCENE(a_files_bytes_are_known_by_the_call_that_read_them,
      "mistake in read_bytes: *" RESULT_PAST_LOAN "floop_read_file in load\n")
{
    floop_run_until(floop_write_file(loop, temp_path("save"), "kept", 4, NULL));
    floop_post_task(loop, load, NULL, label(temp_path("save")));
    floop_run(loop);
    RUN(read_bytes);
    remove_temp_files();
}

static floop_result return_kept(floop *loop, void *data)
{
    return result;
}

#define STALE_RESULT(callback, call) \
    "mistake in " callback ": " call ": the result" RESULT_PAST_LOAN "floop_text in make_text\n"

SCENE(every_call_refuses_a_kept_result,
      STALE_RESULT("main", "floop_resolved") STALE_RESULT("main", "floop_result_retain")
          STALE_RESULT("main", "floop_result_release")
              STALE_RESULT("main", "floop_result_hand_over") STALE_RESULT("main", "floop_list")
                  STALE_RESULT("main", "floop_error_with")
                      STALE_RESULT("main", "floop_dispatch_event")
                          STALE_RESULT("main", "floop_abort_with")
                              STALE_RESULT("return_kept", "return"))
{
    RUN(make_text);
    floop_target *target = floop_target_create(loop);
    floop_controller *controller = floop_controller_create(loop);
    EXPECT(!floop_resolved(loop, result));
    EXPECT(floop_result_retain(result).error == FLOOP_EINVAL);
    floop_result_release(result);
    EXPECT(floop_result_hand_over(result).error == FLOOP_EINVAL);
    EXPECT(floop_list(&result, 1).error == FLOOP_EINVAL);
    EXPECT(floop_error_with(result, FLOOP_EIO, "failed").error == FLOOP_EINVAL);
    EXPECT(floop_dispatch_event(target, "hit", result) == FLOOP_EINVAL);
    EXPECT(floop_abort_with(controller, result) == FLOOP_EINVAL);
    EXPECT(floop_run_until(floop_async(loop, return_kept, NULL)).error == FLOOP_EINVAL);
    floop_controller_release(controller);
    floop_target_release(target);
}

static void keep_signal(floop *loop, void *data)
{
    kept_signal = floop_signal_timeout(loop, 5000);
}

#define STALE_SIGNAL(call) \
    "mistake in main: " call ": the signal" PAST_LOAN "floop_signal_timeout in keep_signal\n"

SCENE(every_call_refuses_a_kept_signal,
      STALE_SIGNAL("floop_sleep") STALE_SIGNAL("floop_signal_aborted")
          STALE_SIGNAL("floop_signal_retain") STALE_SIGNAL("floop_on_abort")
              STALE_SIGNAL("floop_post_task") STALE_SIGNAL("floop_bind"))
{
    RUN(keep_signal);
    EXPECT(floop_run_until(floop_sleep(loop, 1, kept_signal)).error == FLOOP_EINVAL);
    EXPECT(!floop_signal_aborted(kept_signal));
    EXPECT(!floop_signal_retain(kept_signal));
    EXPECT(!floop_on_abort(kept_signal, do_nothing, NULL));
    EXPECT(!floop_post_task(loop, do_nothing, &(floop_task_options){.signal = kept_signal}, NULL));
    EXPECT(floop_bind(loop, floop_set_timeout(loop, do_nothing, 1, NULL), kept_signal) < 0);
}

#define TWICE(call, noun, maker) \
    "mistake in release_twice: " call ": the " noun RELEASED maker " in release_twice\n"

static void release_twice(floop *loop, void *data)
{
    floop_promise *owned = floop_promise_create(loop);
    const floop_result text = floop_text("twice");
    floop_controller *controller = floop_controller_create(loop);
    floop_target *target = floop_target_create(loop);
    floop_timeline *line = floop_timeline_create(loop);
    floop_sender *sender = floop_sender_create(loop);
    for (int i = 0; i < 2; i++) {
        floop_promise_release(owned);
        floop_result_release(text);
        floop_controller_release(controller);
        floop_target_release(target);
        floop_timeline_release(line);
        floop_sender_release(sender);
    }
}

SCENE(each_kind_of_double_release_is_reported,
      TWICE("floop_promise_release", "promise", "floop_promise_create")
          TWICE("floop_result_release", "result", "floop_text")
              TWICE("floop_controller_release", "controller", "floop_controller_create")
                  TWICE("floop_target_release", "event target", "floop_target_create")
                      TWICE("floop_timeline_release", "time line", "floop_timeline_create")
                          TWICE("floop_sender_release", "sender", "floop_sender_create"))
{
    RUN(release_twice);
}

SCENE(a_controller_is_gone_though_its_signal_lives,
      "mistake in main: floop_abort: the controller" RELEASED "floop_controller_create in main\n")
{
    floop_controller *controller = floop_controller_create(loop);
    floop_signal *signal = floop_signal_retain(floop_controller_signal(controller));
    floop_controller_release(controller);
    EXPECT(floop_abort(controller) == FLOOP_EINVAL);
    EXPECT(!floop_signal_aborted(signal));
    floop_signal_release(signal);
}

SCENE(releasing_what_is_borrowed_is_reported,
      "mistake in main: floop_promise_release: it is only borrowed*by floop_sleep in main\n")
{
    floop_promise_release(floop_sleep(loop, 1, NULL));
    floop_run_for(loop, 0);
}

SCENE(a_destroyed_loop_is_refused, "mistake in *: floop_set_timeout: the loop has been destroyed*\n"
                                   "mistake in *: floop_destroy: the loop has been destroyed*\n")
{
    destroy_now();
    EXPECT(!floop_set_timeout(loop, do_nothing, 1, NULL));
    EXPECT(floop_destroy(loop) == FLOOP_EINVAL);
}

static void stat_here(floop *loop, void *data)
{
    floop_then(floop_stat(loop, ".", NULL), keep_result, NULL, NULL);
}

SCENE(a_record_that_the_library_points_to_is_watched,
      "mistake in main: *" RESULT_PAST_LOAN "floop_stat in stat_here\n")
{
    floop_post_task(loop, stat_here, NULL, NULL);
    floop_run(loop);
    EXPECT(((const floop_file_info *)result.pointer)->type == FLOOP_FILE_DIRECTORY);
}

SCENE(stale_bytes_that_only_the_kernel_would_read_are_reported,
      "mistake in main: *" RESULT_PAST_LOAN "floop_text in make_text\n")
{
    RUN(make_text);
    const floop_id socket = floop_udp_bind(loop, "127.0.0.1", 0, NULL);
    floop_address address;
    floop_local_address(loop, socket, &address);
    EXPECT(floop_udp_send(loop, socket, address.ip, address.port, result.bytes, result.size) == 0);
}

static void make_texts(floop *loop, void *data)
{
    for (int i = 0; i < 512; i++)
        floop_result_release(floop_text("passing"));
}

SCENE(dead_results_do_not_use_up_the_watching,
      "mistake in read_bytes: *" RESULT_PAST_LOAN "floop_text in make_text\n")
{
    for (int i = 0; i < 34; i++) {
        const char name[] = {(char)('A' + i), '\0'};
        floop_set_timeout_named(loop, floop_intern_name(loop, name), make_texts, 0, NULL);
    }
    floop_run(loop);
    RUN(make_text);
    RUN(read_bytes);
}

static floop_result keep_first_chunk(floop *loop, const floop_chunk *chunk, void *data)
{
    const char **first = data;
    if (!*first)
        *first = chunk->bytes;
    EXPECT(**first == 'a' && *chunk->bytes == "abc"[chunk->done - 1]);
    return floop_nothing();
}

SCENE(reading_a_kept_chunk_is_reported,
      "mistake in keep_first_chunk: the program has touched the contents of a result "
      "that" RESULT_PAST_LOAN "floop_read_chunks in main\n")
{
    const char *first = NULL;
    const char *path = temp_path("chunks");
    floop_run_until(floop_write_file(loop, path, "abc", 3, NULL));
    EXPECT(
        floop_run_until(floop_read_chunks(loop, path, 1, keep_first_chunk, &first, NULL)).number ==
        3);
    remove_temp_files();
}
