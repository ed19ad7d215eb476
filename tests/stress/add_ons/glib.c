/* Each allocation, id and promise of the GLib add-on is refused in turn. GLib's own allocations are
 * not, since it ends the process when one fails. */
#include <frameloop/glib.h>

#include "shortage.h"

static floop_result run_a_dialog(floop *loop, void *context)
{
    int calls = 0;
    if (own(loop, floop_post_task(loop, count_call, NULL, &calls))) {
        while (calls == 0)
            g_main_context_iteration(context, TRUE);
    }
    expect_release();
    return floop_pointer(label("answer"), release_owned);
}

static void use_modal_calls(floop *guest, GMainContext *context)
{
    floop_promise *answer = floop_glib_modal(guest, context, run_a_dialog, context);
    if (!made(answer))
        return;
    floop_promise_retain(answer);
    while (floop_promise_result(answer).error == FLOOP_EPENDING)
        g_main_context_iteration(context, TRUE);
    if (fulfilled(floop_promise_result(answer)))
        note("answered");
    /* This one is still waiting when the loop is destroyed. */
    made(floop_glib_modal(guest, context, run_a_dialog, context));
    floop_promise_release(answer);
}

/* GLib cannot drive the loop that the scene runs on, so the scene makes another. */
static floop_result host_a_loop(floop *loop, void *directory)
{
    floop *guest = floop_create(NULL);
    if (!made(guest))
        return floop_nothing();
    capture_reports(guest);
    share_limit(guest);
    GMainContext *context = g_main_context_new();
    if (own(guest, floop_glib_attach(guest, &(floop_glib_options){.context = context})))
        use_modal_calls(guest, context);
    assert_ok(floop_destroy(guest));
    require(!g_main_context_iteration(context, FALSE), "no source may be left", "");
    g_main_context_unref(context);
    return floop_nothing();
}

static const struct scene scenes[] = {{"a GLib host", host_a_loop, "answered"}, {0}};

TEST(glib_add_on_survives_any_allocation_failing)
{
    sweep_memory(scenes, HEAP_FAIL_ONE);
    sweep_memory(scenes, HEAP_FAIL_ALL_AFTER);
}

TEST(glib_add_on_survives_meeting_a_limit_at_any_point)
{
    sweep_limit(scenes, FLOOP_LIMIT_IDS);
    sweep_limit(scenes, FLOOP_LIMIT_PROMISES);
}
