/* Pointers to local variables that are used after their function has returned. */
#include "scenes.h"

static void ignore_data(floop *loop, void *data)
{
}

static floop_result ignore_result(floop *loop, floop_result result, void *data)
{
    return result;
}

static void ignore_event(floop *loop, const floop_event *event, void *data)
{
}

static floop_result give_nothing(floop *loop, void *data)
{
    return floop_nothing();
}

static floop_result do_no_work(floop_work *work, void *data)
{
    return floop_nothing();
}

static floop_result ignore_chunk(floop *loop, const floop_chunk *chunk, void *data)
{
    return floop_nothing();
}

static floop_result ignore_error(floop *loop, floop_result error, void *data)
{
    return floop_nothing();
}

static void pass_a_local(floop *loop, void *mains_local)
{
    /* ASan may keep a named local elsewhere than on the stack. */
    void *local = __builtin_frame_address(0);
    floop_set_timeout(loop, ignore_data, 1, local);
    floop_then(floop_resolved(loop, floop_nothing()), ignore_result, NULL, local);
    floop_post_task(loop, ignore_data, NULL, local);
    floop_queue_microtask(loop, ignore_data, local);
    floop_run_task(loop, give_nothing, NULL, local);
    floop_run_work(loop, do_no_work, local, NULL);
    floop_catch(floop_read_chunks(loop, "missing", 1, ignore_chunk, local, NULL), ignore_error,
                NULL);
    const floop_id socket = floop_udp_bind(loop, "127.0.0.1", 0, NULL);
    floop_on(loop, socket, "message", ignore_event, local);
    floop_cancel(loop, socket);
    floop_set_immediate(loop, ignore_data, mains_local);
}

#define LOCAL(call)                  \
    "warning in pass_a_local: " call \
    ": the data is a local variable, which will be gone by the time that it is used\n"

SCENE(a_callbacks_local_as_data_is_reported,
      LOCAL("floop_set_timeout") LOCAL("floop_then") LOCAL("floop_post_task")
          LOCAL("floop_queue_microtask") LOCAL("floop_run_task") LOCAL("floop_run_work")
              LOCAL("floop_read_chunks") LOCAL("floop_on"))
{
    int lasts_for_the_run = 0;
    floop_post_task(loop, pass_a_local, NULL, &lasts_for_the_run);
    floop_run(loop);
}

/* NOLINTBEGIN(clang-analyzer-core.StackAddressEscape): these make that mistake on purpose */
static floop_result return_a_local(floop *loop, void *data)
{
    return floop_pointer(__builtin_frame_address(0), NULL);
}

static floop_result react_with_a_local(floop *loop, floop_result result, void *data)
{
    return floop_pointer(__builtin_frame_address(0), NULL);
}
/* NOLINTEND(clang-analyzer-core.StackAddressEscape) */

static void resolve_with_a_local(floop *loop, void *data)
{
    floop_resolved(loop, floop_pointer(__builtin_frame_address(0), NULL));
}

#define LOCAL_RESULT(name) "warning in " name ": the result points to a local variable*\n"

SCENE(a_result_that_points_to_a_local_is_reported,
      LOCAL_RESULT("return_a_local") LOCAL_RESULT("react_with_a_local")
          LOCAL_RESULT("resolve_with_a_local"))
{
    floop_then(floop_async(loop, return_a_local, NULL), react_with_a_local, NULL, NULL);
    RUN(resolve_with_a_local);
}

static floop_result return_data(floop *loop, void *data)
{
    return floop_pointer(data, NULL);
}

static floop_result lend_own_local(floop *loop, void *mains_local)
{
    void *local = __builtin_frame_address(0);
    floop_await(floop_then(floop_async(loop, return_data, local), ignore_result, NULL, NULL));
    floop_await(floop_resolved(loop, floop_pointer(local, NULL)));
    return floop_pointer(mains_local, NULL);
}

static void dispatch_a_local(floop *loop, void *data)
{
    floop_target *target = floop_target_create(loop);
    floop_dispatch_event(target, "hit", floop_pointer(__builtin_frame_address(0), NULL));
    floop_target_release(target);
}

SCENE(a_result_may_point_to_a_local_that_lasts, "")
{
    int lasts_for_the_run = 0;
    floop_then(floop_async(loop, lend_own_local, &lasts_for_the_run), ignore_result, NULL, NULL);
    RUN(dispatch_a_local);
}
