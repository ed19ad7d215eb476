/* Next-ticks, microtasks and the checkpoint. */
#include "helpers.h"

TEST(microtask_then_frame_then_timeout)
{
    floop_set_timeout(loop, log_name, 0, label("timeout"));
    floop_request_animation_frame(loop, log_frame, label("frame"));
    floop_queue_microtask(loop, log_name, label("microtask"));
    assert_ok(floop_run(loop));
    assert_log("microtask frame timeout");
}

static void queue_reaction_and_tick(floop *loop, void *data)
{
    log_outcome(fulfilled_with(loop, 1), "reaction");
    floop_next_tick(loop, log_name, label("tick"));
}

static void queue_them_in_frame(floop *loop, const floop_frame *frame, void *data)
{
    queue_reaction_and_tick(loop, data);
}

static void queue_them_in_idle(floop *loop, const floop_idle *idle, void *data)
{
    queue_reaction_and_tick(loop, data);
}

static void assert_both_run_before_next(floop *loop)
{
    assert_ok(floop_run(loop));
    assert_log("tick reaction=1 next");
}

TEST(tick_and_then_reaction_run_before_the_next_callback_of_any_phase)
{
    floop_set_timeout(loop, queue_reaction_and_tick, 5, NULL);
    floop_set_timeout(loop, log_name, 5, label("next"));
    assert_both_run_before_next(loop);

    floop_post_task(loop, queue_reaction_and_tick, NULL, NULL);
    floop_post_task(loop, log_name, NULL, label("next"));
    assert_both_run_before_next(loop);

    floop_set_immediate(loop, queue_reaction_and_tick, NULL);
    floop_set_immediate(loop, log_name, label("next"));
    assert_both_run_before_next(loop);

    floop_request_animation_frame(loop, queue_them_in_frame, NULL);
    floop_request_animation_frame(loop, log_frame, label("next"));
    assert_both_run_before_next(loop);

    floop_request_idle_callback(loop, queue_them_in_idle, 0, NULL);
    floop_request_idle_callback(loop, log_idle, 0, label("next"));
    assert_both_run_before_next(loop);
}

static void queue_one_of_each(floop *loop, void *data)
{
    log_name(loop, data);
    floop_queue_microtask(loop, log_name, label("inner-microtask"));
    floop_next_tick(loop, log_name, label("inner-tick"));
}

TEST(ticks_run_until_there_are_none_and_then_microtasks)
{
    floop_queue_microtask(loop, log_name, label("microtask"));
    floop_next_tick(loop, queue_one_of_each, label("tick"));
    assert_ok(floop_run(loop));
    assert_log("tick inner-tick microtask inner-microtask");
}

TEST(tick_queued_by_a_microtask_waits_for_all_microtasks)
{
    floop_queue_microtask(loop, queue_one_of_each, label("first"));
    floop_queue_microtask(loop, log_name, label("second"));
    floop_post_task(loop, log_name, NULL, label("task"));
    assert_ok(floop_run(loop));
    assert_log("first second inner-microtask inner-tick task");
}

static void log_number(floop *loop, void *data)
{
    note("%d", *(const int *)data);
}

TEST(tick_sees_a_variable_set_after_it_was_queued)
{
    int value = 1;
    floop_next_tick(loop, log_number, &value);
    value = 2;
    assert_ok(floop_run(loop));
    assert_log("2");
}

TEST(owned_forms_release_their_data_after_the_callback)
{
    assert_ok(floop_queue_microtask_owned(loop, log_name, label("microtask"), log_release));
    assert_ok(floop_next_tick_owned(loop, log_name, label("tick"), log_release));
    assert_ok(floop_next_tick_owned(loop, log_name, label("unowned"), NULL));
    assert_ok(floop_run(loop));
    assert_log("tick ~tick unowned microtask ~microtask");
}

enum {
    TREE_SIZE = 20000
};

static char tree[TREE_SIZE];
static size_t visited;

/* Each node queues its two children, so the queue grows while it is being drained. */
static void visit(floop *loop, void *data)
{
    const size_t node = (size_t)((char *)data - tree);
    assert_int_equal(node, visited++);
    for (size_t child = 2 * node + 1; child <= 2 * node + 2 && child < TREE_SIZE; child++)
        assert_ok(floop_queue_microtask(loop, visit, &tree[child]));
}

TEST(microtasks_keep_their_order_while_the_queue_grows)
{
    for (int round = 0; round < 2; round++) {
        visited = 0;
        floop_queue_microtask(loop, visit, tree);
        assert_ok(floop_run(loop));
        assert_int_equal(visited, TREE_SIZE);
    }
}

struct chain {
    int left;
    const void *stack_depth;
};

static void tick_again(floop *loop, void *data)
{
    struct chain *chain = data;
    if (chain->stack_depth)
        assert_ptr_equal(__builtin_frame_address(0), chain->stack_depth);
    chain->stack_depth = __builtin_frame_address(0);
    if (--chain->left > 0)
        floop_next_tick(loop, tick_again, chain);
    else
        note("last-tick");
}

static void log_io_and_stop(floop *loop, floop_descriptor fd, unsigned events, void *data)
{
    note("io");
    floop_stop(loop);
}

NATIVE_TEST(million_ticks_do_not_grow_the_stack_and_io_waits_and_it_is_reported)
{
    const struct channel *channel = new_channel(loop);
    send_byte(channel->theirs);
    floop_watch(loop, channel->ours, FLOOP_READABLE, log_io_and_stop, NULL);
    floop_next_tick(loop, tick_again, &(struct chain){.left = 1000000});
    assert_ok(floop_run(loop));
    assert_log("last-tick io");
    assert_int_equal(report_count(FLOOP_REPORT_STARVATION), 1);
    assert_string_equal(last_report(FLOOP_REPORT_STARVATION)->callback, "tick_again");
}
