#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "crew.h"

enum {
    ROUNDS = 40,
    FLOOD = 20000, /* more signals than a pipe has room for */
    FILE_SIZE = 1 << 18,
};

static pthread_t loop_thread;
static atomic_bool calm;
static atomic_int interruptions;

static void count_interruption(int number)
{
    interruptions++;
}

/* Half go to the loop's thread and half to any, so the pool's calls are interrupted too. */
static void rage(int member, void *data)
{
    while (!calm) {
        pthread_kill(loop_thread, SIGUSR1);
        kill(getpid(), SIGUSR1);
        usleep(100);
    }
}

static floop_result doze(floop_work *work, void *sender)
{
    usleep(200);
    expect(floop_send(sender, do_nothing, NULL) == 0);
    return floop_text("woke");
}

static void use_timers_and_frames(floop *loop)
{
    const double start = floop_now(loop);
    assert_ok(floop_await(floop_sleep(loop, 2, NULL)).error);
    assert_true(floop_now(loop) >= start + 2);
    assert_ok(floop_await(floop_next_frame(loop, NULL)).error);
}

static void use_a_file(floop *loop, const char *path, int round)
{
    static char bytes[FILE_SIZE];
    memset(bytes, round, sizeof bytes);
    assert_result(floop_await(floop_write_file(loop, path, bytes, sizeof bytes, NULL)), "=nothing");
    const floop_result read = floop_await(floop_read_file(loop, path, NULL));
    assert_int_equal(read.size, sizeof bytes);
    assert_memory_equal(read.bytes, bytes, sizeof bytes);
}

static void use_a_socket(floop *loop, floop_id server)
{
    floop_address address;
    assert_ok(floop_local_address(loop, server, &address));
    floop_promise *accepted =
        floop_next_event(floop_source_target(loop, server), "connection", NULL);
    const floop_id client = floop_await(floop_tcp_connect(loop, address.ip, address.port, NULL)).id;
    const floop_id peer = floop_await(accepted).id;
    assert_ok(floop_tcp_write(loop, client, "x", 1));
    assert_result(floop_await(floop_tcp_read(loop, peer, NULL)), "=x");
    assert_true(floop_cancel(loop, client) && floop_cancel(loop, peer));
}

static floop_result carry_on(floop *loop, void *sender)
{
    const floop_id server = floop_tcp_listen(loop, "127.0.0.1", 0, NULL);
    const char *path = temp_path("save");
    for (int round = 0; round < ROUNDS || interruptions < ROUNDS; round++) {
        use_timers_and_frames(loop);
        use_a_file(loop, path, round);
        use_a_socket(loop, server);
        assert_result(floop_await(floop_run_work(loop, doze, sender, NULL)), "=woke");
    }
    return floop_text("done");
}

TEST(interrupted_system_calls_lose_nothing_and_wake_no_timer_early)
{
    loop = use_loop(&(floop_options){.clamp = FLOOP_CLAMP_NONE, .frame_hz = 500});
    floop_sender *sender = floop_sender_create(loop);
    /* No SA_RESTART, so that every call that can fail with EINTR does. */
    assert_ok(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count_interruption}, NULL));
    loop_thread = pthread_self();
    start_crew(1, rage, NULL);

    const floop_result outcome = floop_run_until(floop_async(loop, carry_on, sender));
    calm = true;
    join_crew();
    floop_sender_release(sender);
    assert_result(outcome, "=done");
}

static void count_signal(floop *loop, int number, void *count)
{
    ++*(int *)count;
}

TEST(a_flood_of_one_signal_loses_none_of_it_nor_of_another)
{
    int flood = 0;
    int rare = 0;
    assert_true(floop_on_os_signal(loop, SIGUSR2, count_signal, &flood));
    assert_true(floop_on_os_signal(loop, SIGTERM, count_signal, &rare));
    for (int sent = 0; sent < FLOOD; sent++)
        assert_ok(raise(SIGUSR2));
    assert_ok(raise(SIGTERM));

    floop_set_timeout(loop, do_nothing, 10, NULL);
    assert_ok(floop_run(loop));
    assert_int_equal(rare, 1);
    assert_int_equal(flood, FLOOD);
}
