/* Signals that carry a priority, and hearing that it has changed. */
#include "helpers.h"

#define BLOCKING FLOOP_PRIORITY_USER_BLOCKING
#define VISIBLE FLOOP_PRIORITY_USER_VISIBLE
#define BACKGROUND FLOOP_PRIORITY_BACKGROUND

static const char *word_for(floop_priority priority)
{
    static const char *const words[] = {"default", "blocking", "visible", "background"};
    return words[priority];
}

static floop_signal *following(floop *loop, floop_signal *source)
{
    return floop_task_signal_any(loop, NULL, 0,
                                 &(floop_task_signal_options){.priority_source = source});
}

static floop_signal *fixed_at(floop *loop, floop_priority priority)
{
    return floop_task_signal_any(loop, NULL, 0, &(floop_task_signal_options){.priority = priority});
}

static void log_change(floop *loop, floop_signal *signal, floop_priority previous, void *name)
{
    note("%s:%s>%s", (const char *)name, word_for(previous),
         word_for(floop_signal_priority(signal)));
}

static void log_heard(floop *loop, floop_signal *signal, floop_priority previous, void *name)
{
    note("%s", (const char *)name);
}

static floop_id hear(floop_signal *signal, const char *name)
{
    return floop_on_priority_change(signal, log_heard, label(name));
}

TEST(fixed_priority_orders_tasks_and_ignores_the_sources)
{
    floop_controller *controller = new_controller(loop);
    floop_signal *source = floop_controller_signal(controller);
    const floop_task_signal_options both = {.priority = BACKGROUND, .priority_source = source};
    post(loop, "background", 0, floop_task_signal_any(loop, NULL, 0, &both));
    post(loop, "visible", 0, floop_task_signal_any(loop, FLOOP_SIGNALS(source), NULL));
    post(loop, "blocking", 0, following(loop, fixed_at(loop, BLOCKING)));
    post(loop, "own", BLOCKING, fixed_at(loop, BACKGROUND));
    assert_ok(floop_set_priority(controller, BLOCKING));
    assert_ok(floop_run(loop));
    assert_log("blocking own visible background");
}

TEST(tasks_of_followers_move_and_keep_their_age)
{
    floop_controller *controller = new_controller(loop);
    floop_signal *signal = floop_controller_signal(controller);
    assert_ok(floop_set_priority(controller, BACKGROUND));
    floop_signal *follower = following(loop, signal);
    post(loop, "visible", VISIBLE, NULL);
    post(loop, "1", 0, following(loop, follower));
    post(loop, "2", BLOCKING, NULL);
    post(loop, "3", 0, signal);
    post(loop, "stays", BACKGROUND, follower);
    post(loop, "4", 0, follower);
    assert_ok(floop_set_priority(controller, BLOCKING));
    assert_ok(floop_run(loop));
    assert_log("1 2 3 4 visible stays");
}

TEST(listeners_hear_each_change_with_the_previous_priority)
{
    floop_controller *controller = new_controller(loop);
    floop_signal *signal = floop_controller_signal(controller);
    (floop_on_priority_change)(following(loop, following(loop, signal)), log_change, label("far"));
    const floop_id own = floop_on_priority_change(signal, log_change, label("own"));
    assert_ok(floop_run(loop));

    assert_ok(floop_set_priority(controller, VISIBLE));
    assert_ok(floop_set_priority(controller, FLOOP_PRIORITY_DEFAULT));
    assert_log("");
    assert_ok(floop_set_priority(controller, BACKGROUND));
    assert_log("own:visible>background far:visible>background");
    assert_true(floop_cancel(loop, own));
    assert_ok(floop_set_priority(controller, BLOCKING));
    assert_log("far:background>blocking");
}

TEST(followers_hear_in_the_order_that_they_were_made)
{
    floop_controller *controller = new_controller(loop);
    floop_signal *first = following(loop, floop_controller_signal(controller));
    floop_signal *second = following(loop, floop_controller_signal(controller));
    hear(following(loop, first), "4");
    hear(second, "3");
    hear(first, "1");
    hear(first, "2");
    assert_ok(floop_set_priority(controller, BACKGROUND));
    assert_ok(floop_set_priority(controller, BLOCKING));
    assert_log("1 2 3 4 1 2 3 4");
}

TEST(abort_and_priority_have_separate_sources)
{
    floop_controller *ranker = new_controller(loop);
    floop_controller *aborter = new_controller(loop);
    floop_signal *source = floop_controller_signal(aborter);
    const floop_task_signal_options options = {.priority_source = floop_controller_signal(ranker)};
    floop_signal *signal = floop_task_signal_any(loop, &source, 1, &options);
    floop_on_abort(signal, log_name, label("aborted"));
    hear(signal, "changed");

    assert_ok(floop_set_priority(aborter, BLOCKING));
    assert_ok(floop_abort(ranker));
    assert_log("");
    assert_ok(floop_abort(aborter));
    hear(floop_task_signal_any(loop, &source, 1, &options), "born-aborted");
    assert_ok(floop_set_priority(ranker, BACKGROUND));
    assert_log("aborted changed born-aborted");
}

static void set_again(floop *loop, floop_signal *signal, floop_priority previous, void *controller)
{
    assert_fails(floop_set_priority(controller, BLOCKING), FLOOP_ENESTED, "floop_set_priority");
    assert_fails(floop_set_priority(controller, BACKGROUND), FLOOP_ENESTED, "being changed");
    note("refused");
}

static void set_other(floop *loop, floop_signal *signal, floop_priority previous, void *other)
{
    assert_ok(floop_set_priority(other, BLOCKING));
}

TEST(listener_may_change_only_another_controller)
{
    floop_controller *controller = new_controller(loop);
    floop_controller *other = new_controller(loop);
    floop_signal *signal = floop_controller_signal(controller);
    floop_on_priority_change(signal, set_again, controller);
    floop_on_priority_change(signal, set_other, other);
    floop_on_priority_change(following(loop, signal), set_again, controller);
    hear(floop_controller_signal(other), "other");
    post(loop, "lowered", 0, following(loop, signal));
    post(loop, "plain", 0, NULL);
    post(loop, "raised", 0, floop_controller_signal(other));
    assert_ok(floop_set_priority(controller, BACKGROUND));
    assert_ok(floop_run(loop));
    assert_log("refused other refused raised plain lowered");
}

static void follow_now(floop *loop, floop_signal *signal, floop_priority previous, void *behind)
{
    hear(following(loop, signal), "up-to-date");
    hear(following(loop, behind), "behind");
    post(loop, "task", 0, behind);
}

TEST(follower_made_by_a_listener_hears_only_if_it_began_with_the_old_priority)
{
    floop_controller *controller = new_controller(loop);
    floop_signal *signal = floop_controller_signal(controller);
    floop_on_priority_change(signal, follow_now, following(loop, signal));
    post(loop, "plain", 0, NULL);
    assert_ok(floop_set_priority(controller, BLOCKING));
    assert_ok(floop_run(loop));
    assert_log("behind task plain");
}

static void rearrange(floop *loop, floop_signal *signal, floop_priority previous, void *data)
{
    const floop_id *ids = data;
    floop_cancel(loop, ids[0]);
    floop_cancel(loop, ids[1]);
    floop_cancel(loop, ids[2]);
    hear(signal, "added");
}

TEST(listener_may_cancel_and_add_listeners)
{
    floop_controller *controller = new_controller(loop);
    floop_signal *first = following(loop, floop_controller_signal(controller));
    const floop_id last = hear(following(loop, first), "other-signal");
    floop_id ids[3] = {floop_on_priority_change(first, rearrange, ids), 0, last};
    ids[1] = hear(first, "cancelled");
    hear(first, "kept");
    assert_ok(floop_run(loop));
    assert_ok(floop_set_priority(controller, BACKGROUND));
    assert_log("kept");
    assert_ok(floop_set_priority(controller, BLOCKING));
    assert_log("kept added");
}

TEST(releasing_the_controller_fixes_the_priority_and_ends_the_listeners)
{
    floop_controller *controller = floop_controller_create(loop);
    floop_signal *follower = following(loop, floop_controller_signal(controller));
    assert_ok(floop_set_priority(controller, BACKGROUND));
    floop_on_release(loop, hear(floop_controller_signal(controller), "own"), log_release);
    floop_on_release(loop, hear(follower, "follower"), log_release);
    floop_controller_release(controller);
    assert_log("~own ~follower");
    assert_int_equal(floop_signal_priority(following(loop, follower)), BACKGROUND);
}

static void let_go(floop *loop, floop_signal *signal, floop_priority previous, void *controller)
{
    floop_controller_release(controller);
}

TEST(change_is_completed_if_a_listener_releases_the_controller)
{
    floop_controller *controller = floop_controller_create(loop);
    floop_signal *signal = floop_controller_signal(controller);
    floop_on_priority_change(signal, let_go, controller);
    hear(signal, "own");
    floop_on_release(loop, hear(following(loop, signal), "follower"), log_release);
    assert_ok(floop_run(loop));
    assert_ok(floop_set_priority(controller, BACKGROUND));
    assert_log("own follower ~follower");
}

static void lower(void *controller)
{
    assert_ok(floop_set_priority(controller, BACKGROUND));
}

TEST(follower_that_is_about_to_be_freed_is_passed_over)
{
    floop_controller *controller = new_controller(loop);
    floop_signal *signal = floop_controller_signal(controller);
    floop_controller *aborted = floop_controller_create(loop);
    floop_abort_with(aborted, floop_pointer(controller, lower));
    floop_task_signal_any(loop, FLOOP_SIGNALS(floop_controller_signal(aborted)),
                          &(floop_task_signal_options){.priority_source = signal});
    floop_controller_release(aborted);
    hear(following(loop, signal), "live");
    assert_ok(floop_run(loop));
    assert_log("live");
}

TEST(no_listener_runs_during_destroy_and_signals_outlive_it)
{
    floop_controller *controller = floop_controller_create(loop);
    floop_signal *signal = floop_controller_signal(controller);
    floop_signal *follower = floop_signal_retain(following(loop, signal));
    floop_on_release(loop, floop_set_timeout(loop, do_nothing, 5, controller), lower);
    hear(follower, "heard");
    destroy_loop();
    assert_log("");
    assert_refused(hear(follower, "late"), FLOOP_ECANCELED, "floop_on_priority_change");
    floop_controller_release(controller);
    assert_int_equal(floop_signal_priority(follower), BACKGROUND);
    floop_signal_release(follower);
}

TEST(bad_arguments_are_refused)
{
    floop *other = floop_create(NULL);
    floop_signal *foreign = fixed_at(other, BLOCKING);
    assert_refused(following(loop, foreign), FLOOP_EINVAL, "floop_task_signal_any: the signal");
    assert_refused(floop_task_signal_any(loop, &foreign, 1, NULL), FLOOP_EINVAL, "another loop");
    assert_refused(fixed_at(loop, (floop_priority)9), FLOOP_EINVAL, "not a floop_priority");
    assert_refused(
        floop_task_signal_any(loop, NULL, 0, &(floop_task_signal_options){.reserved[3] = loop}),
        FLOOP_EINVAL, "reserved");
    assert_refused(hear(NULL, "a"), FLOOP_EINVAL, "the signal is NULL");
    assert_refused(floop_on_priority_change(foreign, NULL, NULL), FLOOP_EINVAL, "the callback");
    assert_ok(floop_destroy(other));
}

enum {
    MOVERS = 60,
    MOVED_TASKS = 600
};

/* What the loop should do with tasks whose priorities keep changing. */
static struct {
    floop_controller *controllers[MOVERS];
    struct modelled_task {
        floop_id id; /* It is 0 once the task has run or been cancelled. */
        floop_signal *signal;
        floop_priority priority;
    } tasks[MOVED_TASKS];
    uint32_t random;
} model;

static uint32_t pick(uint32_t count)
{
    model.random = model.random * 1664525 + 1013904223;
    return (model.random >> 8) % count;
}

static floop_priority any_priority(void)
{
    return (floop_priority)(FLOOP_PRIORITY_USER_BLOCKING + pick(3));
}

static floop_priority priority_in_model(const struct modelled_task *task)
{
    return task->signal ? floop_signal_priority(task->signal) : task->priority;
}

static const struct modelled_task *next_in_model(void)
{
    const struct modelled_task *next = NULL;
    for (const struct modelled_task *task = model.tasks; task < model.tasks + MOVED_TASKS; task++) {
        if (task->id && (!next || priority_in_model(task) < priority_in_model(next)))
            next = task;
    }
    return next;
}

static void check_and_shuffle(floop *loop, void *data)
{
    struct modelled_task *task = data;
    assert_ptr_equal(task, next_in_model());
    task->id = 0;
    for (int i = 0; i < 3; i++)
        assert_ok(floop_set_priority(model.controllers[pick(MOVERS)], any_priority()));
    struct modelled_task *victim = &model.tasks[pick(MOVED_TASKS)];
    assert_int_equal(floop_cancel(loop, victim->id), victim->id != 0);
    victim->id = 0;
}

TEST(tasks_keep_their_age_through_any_number_of_moves)
{
    for (int i = 0; i < MOVERS; i++)
        model.controllers[i] = new_controller(loop);
    for (struct modelled_task *task = model.tasks; task < model.tasks + MOVED_TASKS; task++) {
        task->signal = pick(4) ? floop_controller_signal(model.controllers[pick(MOVERS)]) : NULL;
        task->priority = task->signal ? FLOOP_PRIORITY_DEFAULT : any_priority();
        const floop_task_options options = {.priority = task->priority, .signal = task->signal};
        task->id = floop_post_task(loop, check_and_shuffle, &options, task);
    }
    assert_ok(floop_run(loop));
    assert_null(next_in_model());
}
