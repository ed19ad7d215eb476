/* Senders. */
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "helpers.h"

static void log_and_queue_microtask(floop *loop, void *data)
{
    log_phase(loop, data);
    log_from_microtask(loop, label("microtask"));
}

TEST(posts_run_in_the_poll_phase_in_order_with_a_checkpoint_after_each)
{
    floop_sender *sender = floop_sender_create(loop);
    assert_ok(floop_send(sender, log_and_queue_microtask, label("a")));
    assert_ok(floop_send_owned(sender, log_phase, label("b"), log_release));
    floop_sender_release(sender);
    assert_log("");
    assert_ok(floop_run(loop));
    assert_log("a:poll microtask b:poll ~b");
}

TEST(sender_keeps_the_loop_alive_until_its_last_reference_goes)
{
    floop_sender *sender = floop_sender_create(loop);
    assert_ptr_equal(floop_sender_retain(sender), sender);
    floop_sender_release(sender);
    assert_ok(floop_run_for(loop, 10));
    assert_ms(floop_now(loop), 10);

    floop_sender_release(sender);
    assert_ok(floop_run(loop));
    assert_int_equal(stats_of(loop).watches, 0);
}

TEST(unreferenced_sender_lets_the_run_return)
{
    floop_sender *sender = floop_sender_create(loop);
    assert_ok(floop_keep_alive(loop, floop_sender_id(sender), false));
    assert_ok(floop_run(loop));

    assert_ok(floop_send(sender, log_name, label("post")));
    floop_set_timeout(loop, log_name, 5, label("timer"));
    assert_ok(floop_run(loop));
    assert_log("post timer");
    floop_sender_release(sender);
}

TEST(full_sender_refuses_until_its_posts_have_run)
{
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_SENDER_QUEUE, 3));
    floop_sender *sender = floop_sender_create(loop);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 3; i++)
            assert_ok(floop_send(sender, log_name, label("a")));
        assert_fails(floop_send_owned(sender, log_name, label("extra"), log_release), FLOOP_ELIMIT,
                     "floop_send");
        assert_ok(floop_run_for(loop, 1));
        assert_log("a a a");
    }
    floop_sender_release(sender);
}

TEST(cancelling_a_sender_from_a_post_drops_the_rest)
{
    floop_sender *sender = floop_sender_create(loop);
    floop_id id = floop_sender_id(sender);
    floop_send(sender, cancel_id, &id);
    floop_send_owned(sender, log_name, label("dropped"), log_release);
    assert_ok(floop_run(loop));
    assert_fails(floop_send_owned(sender, log_name, label("late"), log_release), FLOOP_ECANCELED,
                 "floop_send");
    assert_log("~dropped");
    floop_sender_release(sender);
}

TEST(sender_outlives_its_loop)
{
    floop_sender *sender = floop_sender_create(loop);
    floop_send_owned(sender, log_name, label("dropped"), log_release);
    destroy_loop();
    assert_log("~dropped");
    assert_fails(floop_send(sender, log_name, label("late")), FLOOP_ECANCELED, "floop_send");
    floop_sender_release(sender);
}

TEST(stop_leaves_the_remaining_posts_for_the_next_run)
{
    floop_sender *sender = floop_sender_create(loop);
    floop_send(sender, stop_loop, NULL);
    floop_send(sender, log_name, label("later"));
    floop_sender_release(sender);
    assert_ok(floop_run(loop));
    assert_log("");
    assert_ok(floop_run(loop));
    assert_log("later");
}

static void send_again(floop *loop, void *sender)
{
    assert_ok(floop_send(sender, send_again, sender));
}

TEST(endless_posts_do_not_starve_the_turn)
{
    floop_sender *sender = floop_sender_create(loop);
    send_again(loop, sender);
    floop_set_immediate(loop, stop_loop, NULL);
    assert_ok(floop_run(loop));
    assert_int_equal(stats_of(loop).queued_immediates, 0);
    floop_sender_release(sender);
}

TEST(null_sender_or_callback_is_refused)
{
    assert_null(floop_sender_retain(NULL));
    floop_sender_release(NULL);
    assert_int_equal(floop_sender_id(NULL), 0);
    assert_fails(floop_send(NULL, do_nothing, NULL), FLOOP_EINVAL, "floop_send");

    floop_sender *sender = floop_sender_create(loop);
    assert_fails(floop_send(sender, NULL, NULL), FLOOP_EINVAL, "floop_send");
    floop_sender_release(sender);
}

enum {
    POSTS = 5000
};

struct producer {
    pthread_t thread;
    floop_sender *sender;
    size_t received;
    struct producer *posts[POSTS];
};

static void receive(floop *loop, void *data)
{
    struct producer **slot = data;
    struct producer *producer = *slot;
    assert_int_equal(slot - producer->posts, producer->received++);
}

static void *produce(void *data)
{
    struct producer *producer = data;
    usleep(2000);
    for (size_t i = 0; i < POSTS; i++) {
        producer->posts[i] = producer;
        while (floop_send(producer->sender, receive, &producer->posts[i]) == FLOOP_ELIMIT)
            sched_yield();
    }
    floop_sender_release(producer->sender);
    return NULL;
}

NATIVE_TEST(posts_from_several_threads_wake_the_loop_and_keep_each_threads_order)
{
    static struct producer producers[3];
    loop = use_loop(NULL);
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_SENDER_QUEUE, 1000));
    floop_sender *sender = floop_sender_create(loop);
    for (size_t i = 0; i < COUNT_OF(producers); i++) {
        producers[i].sender = floop_sender_retain(sender);
        assert_int_equal(pthread_create(&producers[i].thread, NULL, produce, &producers[i]), 0);
    }
    floop_sender_release(sender);
    assert_ok(floop_run(loop));
    for (size_t i = 0; i < COUNT_OF(producers); i++) {
        pthread_join(producers[i].thread, NULL);
        assert_int_equal(producers[i].received, POSTS);
    }
}
