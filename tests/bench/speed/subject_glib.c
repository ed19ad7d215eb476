/* GLib's task is an idle source. A chain keeps one source, and timers are cancelled by pointer,
 * which saves looking up an id. */
#include <glib.h>

#include "subject.h"

const char subject_name[] = "GLib";

static GMainLoop *loop;

void subject_open(bool threaded)
{
    loop = g_main_loop_new(NULL, FALSE);
}

void subject_run(void)
{
    g_main_loop_run(loop);
}

static gboolean on_waiting(void *data)
{
    return G_SOURCE_CONTINUE;
}

void subject_add_waiting(void)
{
    g_timeout_add(FAR_TIMER_MS, on_waiting, NULL);
    g_timeout_add(FRAME_PERIOD_MS, on_waiting, NULL);
}

static gboolean on_link(void *data)
{
    if (job_count())
        g_main_loop_quit(loop);
    return G_SOURCE_CONTINUE;
}

void subject_post_chain(void)
{
    g_idle_add(on_link, NULL);
}

static gboolean on_task(void *token)
{
    if (job_count_in_order(token))
        g_main_loop_quit(loop);
    return G_SOURCE_REMOVE;
}

void subject_post_batch(void)
{
    for (size_t i = 0; i < job.count; i++)
        g_idle_add(on_task, job.tokens + i);
}

static gboolean on_timer(void *data)
{
    if (job_count())
        g_main_loop_quit(loop);
    return G_SOURCE_REMOVE;
}

void subject_set_timers(bool will_cancel)
{
    GSource **timers = will_cancel ? job_storage(sizeof(GSource *)) : NULL;
    for (size_t i = 0; i < job.count; i++) {
        GSource *timer = g_timeout_source_new(job.delays_us[i] / 1000);
        g_source_set_callback(timer, on_timer, NULL, NULL);
        g_source_attach(timer, NULL);
        g_source_unref(timer);
        if (timers)
            timers[i] = timer;
    }
}

void subject_cancel_timers(void)
{
    GSource **timers = job_storage(sizeof(GSource *));
    for (size_t i = 0; i < job.count; i++)
        g_source_destroy(timers[job.cancel_order[i]]);
    bench_require(!g_main_context_find_source_by_user_data(NULL, NULL), "a timer is still waiting");
}

void subject_send_batch(void)
{
    subject_post_batch();
}
