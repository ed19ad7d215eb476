/* frameloop-glib. */
#include <pthread.h>

#include <frameloop/glib.h>

#include "host.h"

static GMainContext *context;
static GPollFunc real_poll;
static int polls;

static gint count_poll(GPollFD *fds, guint count, gint timeout)
{
    polls++;
    return real_poll(fds, count, timeout);
}

/* A loop on a real clock, attached to a fresh context. */
static floop *hosted_loop(void)
{
    floop *loop = use_loop(NULL);
    g_clear_pointer(&context, g_main_context_unref);
    context = g_main_context_new();
    real_poll = g_main_context_get_poll_func(context);
    g_main_context_set_poll_func(context, count_poll);
    assert_true(floop_glib_attach(loop, &(floop_glib_options){.context = context}));
    return loop;
}

static void add_source(GSource *source, int priority, GSourceFunc fn, void *data)
{
    g_source_set_priority(source, priority);
    g_source_set_callback(source, fn, data, NULL);
    g_source_attach(source, context);
    g_source_unref(source);
}

static gboolean count_once(gpointer count)
{
    ++*(int *)count;
    return G_SOURCE_REMOVE;
}

static void iterate_until(const int *count, int goal)
{
    while (*count < goal)
        g_main_context_iteration(context, TRUE);
}

/* Runs a main loop, as a modal dialog does, and returns how often it polled. */
static int iterate_for(unsigned ms)
{
    int done = 0;
    polls = 0;
    add_source(g_timeout_source_new(ms), G_PRIORITY_DEFAULT, count_once, &done);
    iterate_until(&done, 1);
    return polls;
}

static void iterate_until_done(floop *loop)
{
    while (floop_is_alive(loop))
        g_main_context_iteration(context, TRUE);
}

TEST(default_options_use_the_global_context)
{
    assert_true(floop_glib_attach(loop, NULL));
    assert_false(floop_is_alive(loop));
    floop_post_task(loop, log_name, NULL, label("task"));
    floop_request_animation_frame(loop, log_frame, label("frame"));
    floop_queue_microtask(loop, log_name, label("microtask"));
    while (floop_is_alive(loop))
        g_main_context_iteration(NULL, TRUE);
    assert_log("microtask frame task");
}

TEST(idle_loop_never_wakes_the_context)
{
    loop = hosted_loop();
    floop_set_timeout(loop, log_name, 1e15, label("far off"));
    iterate_for(1);
    assert_in_range(iterate_for(150), 1, 3);
}

TEST(timer_takes_few_polls_and_is_never_early)
{
    loop = hosted_loop();
    polls = 0;
    floop_set_timeout(loop, log_name, 40.5, label("timer"));
    iterate_until_done(loop);
    assert_log("timer");
    assert_true(floop_now(loop) >= 40.5);
    assert_in_range(polls, 1, 6);
}

static gpointer send_later(gpointer sender)
{
    g_usleep(10000);
    floop_send(sender, log_phase, label("sent"));
    floop_sender_release(sender);
    return NULL;
}

TEST(post_from_another_thread_wakes_the_context)
{
    loop = hosted_loop();
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, send_later, floop_sender_create(loop)), 0);
    iterate_until_done(loop);
    pthread_join(thread, NULL);
    assert_log("sent:poll");
}

static gboolean count_always(gpointer count)
{
    ++*(int *)count;
    return G_SOURCE_CONTINUE;
}

TEST(endless_tasks_and_endless_glib_idles_both_go_on)
{
    static int tasks;
    int idles = 0;
    loop = hosted_loop();
    floop_post_task(loop, repost, NULL, &tasks);
    add_source(g_idle_source_new(), G_PRIORITY_LOW, count_always, &idles);
    iterate_until(&idles, 5);
    iterate_until(&tasks, tasks + 1);
    assert_true(tasks >= 5);
}

/* It takes 1 ms or more, so a slow machine only makes fewer of these fit between two turns. */
static void repost_slowly(floop *loop, void *count)
{
    g_usleep(1000);
    ++*(int *)count;
    floop_post_task(loop, repost_slowly, NULL, count);
}

static void ask_then_iterate(int questions)
{
    for (int i = 0; i < questions; i++)
        g_main_context_pending(context);
    g_main_context_iteration(context, FALSE);
}

TEST(lower_priorities_run_however_often_the_host_asks_what_is_pending)
{
    static int tasks;
    static int redraws;
    const int questions[] = {1, 2, 3, 50};
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        tasks = redraws = 0;
        floop_post_task(hosted_loop(), repost_slowly, NULL, &tasks);
        add_source(g_idle_source_new(), G_PRIORITY_HIGH_IDLE + 20, count_always, &redraws);
        while (tasks < 41)
            ask_then_iterate(questions[i]);
        assert_true(redraws >= 10);
    }
}

TEST(two_busy_loops_leave_lower_priorities_a_turn)
{
    static int tasks;
    static int redraws;
    floop_post_task(hosted_loop(), repost_slowly, NULL, &tasks);
    floop *second = floop_create(NULL);
    assert_true(floop_glib_attach(second, &(floop_glib_options){.context = context}));
    floop_post_task(second, repost_slowly, NULL, &tasks);
    add_source(g_idle_source_new(), G_PRIORITY_LOW, count_always, &redraws);
    while (tasks < 100)
        ask_then_iterate(1);
    assert_ok(floop_destroy(second));
    assert_true(redraws >= 5);
}

TEST(host_that_drains_what_is_pending_gets_to_the_end_under_endless_tasks)
{
    static int tasks;
    floop_post_task(hosted_loop(), repost_slowly, NULL, &tasks);
    while (tasks < 100 && g_main_context_pending(context))
        g_main_context_iteration(context, FALSE);
    assert_int_equal(tasks, 1);
}

static gboolean wait_for_tasks_then_destroy(gpointer tasks)
{
    iterate_until(tasks, *(int *)tasks + 10);
    destroy_loop();
    *(int *)tasks = -1;
    return G_SOURCE_REMOVE;
}

TEST(source_that_is_given_a_turn_may_open_a_dialog_and_destroy_the_loop)
{
    static int tasks;
    floop_post_task(hosted_loop(), repost_slowly, NULL, &tasks);
    add_source(g_idle_source_new(), G_PRIORITY_LOW, wait_for_tasks_then_destroy, &tasks);
    while (tasks >= 0 && tasks < 100)
        ask_then_iterate(1);
    assert_int_equal(tasks, -1);
}

static gboolean note_glib(gpointer data)
{
    note("glib");
    return G_SOURCE_REMOVE;
}

TEST(priority_option_ranks_the_source)
{
    hosted_loop();
    loop = use_loop(NULL);
    floop_glib_attach(loop, &(floop_glib_options){.context = context, .priority = G_PRIORITY_LOW});
    floop_post_task(loop, log_name, NULL, label("task"));
    add_source(g_idle_source_new(), G_PRIORITY_DEFAULT_IDLE, note_glib, NULL);
    iterate_until_done(loop);
    assert_log("glib task");
}

TEST(budget_option_bounds_one_iteration)
{
    floop_glib_attach(loop, &(floop_glib_options){.budget_ms = 1000});
    for (int i = 0; i < 600; i++)
        floop_post_task(loop, work_2ms, NULL, label(""));
    g_main_context_iteration(NULL, FALSE);
    assert_between(floop_now(loop), 1000, 1002);
}

static void show_dialog(floop *loop, void *data)
{
    floop_post_task(loop, log_name, NULL, label("task"));
    floop_set_timeout(loop, do_nothing, 5, NULL);
    assert_in_range(iterate_for(40), 1, 5);
    note("closed");
}

static void frame_with_dialog(floop *loop, const floop_frame *frame, void *data)
{
    show_dialog(loop, NULL);
}

TEST(dialog_inside_our_stack_neither_runs_nor_spins_us)
{
    loop = hosted_loop();
    floop_post_task(loop, show_dialog, NULL, NULL);
    iterate_until_done(loop);
    assert_log("closed task");

    assert_ok(floop_enter(loop, "clicked"));
    show_dialog(loop, NULL);
    assert_ok(floop_leave(loop));
    iterate_until_done(loop);
    assert_log("closed task");

    assert_ok(floop_set_frame_clock(loop, do_nothing, NULL));
    floop_request_animation_frame(loop, frame_with_dialog, NULL);
    assert_ok(floop_frame_tick(loop, -1, 0));
    iterate_until_done(loop);
    assert_log("closed task");
}

/* It closes only once one of our timers has fired. */
static floop_result run_dialog(floop *loop, void *data)
{
    int fired = 0;
    assert_int_equal(floop_call_stack(loop, NULL, 0), 0);
    floop_set_timeout(loop, count_call, 5, &fired);
    iterate_until(&fired, 1);
    return floop_text(data);
}

static floop_result ask(floop *loop, void *data)
{
    const floop_result answer = floop_await(floop_glib_modal(loop, context, run_dialog, data));
    note("answer%s", describe(answer));
    return floop_nothing();
}

TEST(loop_goes_on_under_a_modal_call_and_gets_its_answer)
{
    loop = hosted_loop();
    floop_async(loop, ask, label("yes"));
    note("asked");
    iterate_until_done(loop);
    assert_log("asked answer=yes");
}

static floop_result note_opened(floop *loop, void *data)
{
    note("opened");
    return floop_nothing();
}

static void ask_then_nest(floop *loop, void *data)
{
    floop_glib_modal(loop, context, note_opened, NULL);
    show_dialog(loop, NULL);
}

TEST(modal_call_waits_out_a_main_loop_nested_in_our_stack)
{
    loop = hosted_loop();
    floop_post_task(loop, ask_then_nest, NULL, NULL);
    iterate_until_done(loop);
    const char *log = take_log();
    assert_memory_equal(log, "closed", 6);
    assert_contains(log, "opened");
}

TEST(destroy_drops_a_modal_call_that_has_not_begun)
{
    loop = hosted_loop();
    floop_async(loop, ask, label("never"));
    destroy_loop();
    assert_false(g_main_context_iteration(context, FALSE));
    assert_log("answer!ECANCELED");
}

static floop_result destroy_under_the_dialog(floop *loop, void *data)
{
    destroy_loop();
    return floop_pointer(label("answer"), log_release);
}

TEST(loop_can_be_destroyed_under_a_modal_call)
{
    loop = hosted_loop();
    floop_glib_modal(loop, context, destroy_under_the_dialog, NULL);
    iterate_for(1);
    assert_log("~answer");
}

static void cancel_source(floop *loop, void *id)
{
    assert_true(floop_cancel(loop, *(floop_id *)id));
}

TEST(cancel_removes_the_source_even_from_inside_it)
{
    floop_id id = floop_glib_attach(loop, NULL);
    floop_post_task(loop, cancel_source, NULL, &id);
    assert_true(g_main_context_iteration(NULL, FALSE));
    floop_post_task(loop, log_name, NULL, label("task"));
    assert_false(g_main_context_iteration(NULL, FALSE));
    assert_ok(floop_run(loop));
    assert_log("task");
}

TEST(context_may_go_before_the_loop)
{
    loop = hosted_loop();
    floop_catch(floop_glib_modal(loop, context, note_opened, NULL), log_result, label("modal"));
    g_clear_pointer(&context, g_main_context_unref);
    destroy_loop();
    assert_log("");
}

static void *iterate_twice(void *dispatched)
{
    for (int i = 0; i < 2; i++)
        *(int *)dispatched += g_main_context_iteration(context, FALSE);
    return NULL;
}

static void keep_warning(const gchar *domain, GLogLevelFlags level, const gchar *text,
                         gpointer kept)
{
    g_strlcpy(kept, text, 200);
}

TEST(context_on_the_wrong_thread_gets_a_warning_and_runs_nothing)
{
    loop = hosted_loop();
    floop_post_task(loop, log_name, NULL, label("task"));
    floop_glib_modal(loop, context, note_opened, NULL);
    char warning[200] = "";
    const guint handler =
        g_log_set_handler("frameloop", G_LOG_LEVEL_WARNING, keep_warning, warning);
    int dispatched = 0;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, iterate_twice, &dispatched), 0);
    pthread_join(thread, NULL);
    g_log_remove_handler("frameloop", handler);
    assert_contains(warning, "thread");
    assert_int_equal(dispatched, 1);
    assert_log("");
}

TEST(bad_arguments_are_refused)
{
    assert_refused(floop_glib_attach(NULL, NULL), FLOOP_EINVAL, "floop_glib_attach");
    assert_refused(floop_glib_attach(loop, &(floop_glib_options){.budget_ms = NAN}), FLOOP_EINVAL,
                   "budget_ms");
    assert_refused(floop_glib_attach(loop, &(floop_glib_options){.reserved = {loop}}), FLOOP_EINVAL,
                   "reserved");
    assert_refused(floop_glib_modal(NULL, NULL, note_opened, NULL), FLOOP_EINVAL,
                   "floop_glib_modal");
    assert_result(floop_run_until(floop_glib_modal(loop, NULL, NULL, NULL)), "!EINVAL");
}
