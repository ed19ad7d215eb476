#include <pthread.h>
#include <string.h>

#include "crew.h"

enum {
    LAPS = 200,
    STEPS = 40,
};

#ifdef __SANITIZE_THREAD__
#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

/* libuv closes with a raw system call, which ThreadSanitizer does not see. It would take the next
 * descriptor with that number, on another loop's thread, for the same one. */
long syscall(long number, ...)
{
    long args[6];
    va_list given;
    va_start(given, number);
    for (size_t i = 0; i < COUNT_OF(args); i++)
        args[i] = va_arg(given, long);
    va_end(given);
    if (number == SYS_close)
        return close((int)args[0]);
    __typeof__(syscall) *real = dlsym(RTLD_NEXT, "syscall");
    return real(number, args[0], args[1], args[2], args[3], args[4], args[5]);
}
#endif

static struct ring {
    pthread_barrier_t ready;
    floop_sender *senders[CREW_SIZE];
    int hops; /* travels with the token, so only one loop touches it at a time */
} ring;

static floop_result name_the_member(floop_work *work, void *member)
{
    return floop_number(*(const int *)member);
}

static floop_result use_everything(floop *loop, void *member)
{
    for (int step = 0; step < STEPS; step++) {
        expect(floop_await(floop_next_frame(loop, NULL)).error == 0);
        const floop_result named = floop_await(floop_run_work(loop, name_the_member, member, NULL));
        expect(named.number == *(const int *)member);
        expect(floop_await(floop_stat(loop, "/", NULL)).error == 0);
        floop_signal *timeout = floop_signal_timeout(loop, 1);
        expect(floop_await(floop_sleep(loop, 50, timeout)).error == FLOOP_ETIMEDOUT);

        floop_fail(-1 - *(const int *)member, "mine");
        expect(floop_await(floop_yield(loop)).error == 0);
        expect(floop_last_error() == -1 - *(const int *)member);
    }
    return floop_text("done");
}

static void run_own_loop(int member, void *data)
{
    floop *loop = floop_create(&(floop_options){.virtual_time = true});
    floop_async(loop, use_everything, &member);
    const floop_result done = floop_run_until(floop_async(loop, use_everything, &member));
    expect(done.error == 0 && strcmp(done.bytes, "done") == 0);
    expect(floop_run(loop) == 0);
    expect(floop_destroy(loop) == 0);
}

TEST(loops_on_different_threads_do_not_disturb_each_other)
{
    start_crew(CREW_SIZE, run_own_loop, NULL);
    join_crew();
}

/* Each loop leaves work in the pool, which all of them share, at another moment. */
static void leave_work_behind(int member, void *data)
{
    for (int round = 0; round < STEPS; round++) {
        floop *loop = floop_create(NULL);
        floop_promise *last = NULL;
        for (int job = 0; job < 8; job++)
            last = floop_run_work(loop, name_the_member, &member, NULL);
        if ((round + member) % 2)
            expect(floop_run_until(last).number == member);
        expect(floop_destroy(loop) == 0);
    }
}

TEST(destroying_one_loop_does_not_strand_the_pool_work_of_another)
{
    start_crew(CREW_SIZE, leave_work_behind, NULL);
    join_crew();
}

static void pass_token(floop *loop, void *data)
{
    const int hop = ++ring.hops;
    if (hop > (LAPS - 1) * CREW_SIZE)
        floop_stop(loop);
    if (hop < LAPS * CREW_SIZE)
        expect(floop_send(ring.senders[hop % CREW_SIZE], pass_token, NULL) == 0);
}

static void join_ring(int member, void *data)
{
    floop *loop = floop_create(&(floop_options){.long_task_ms = 1e6});
    ring.senders[member] = floop_sender_create(loop);
    pthread_barrier_wait(&ring.ready);
    if (member == 0)
        expect(floop_send(ring.senders[0], pass_token, NULL) == 0);
    expect(floop_run(loop) == 0);
    expect(floop_destroy(loop) == 0);
}

TEST(loops_pass_a_token_round_a_ring)
{
    pthread_barrier_init(&ring.ready, NULL, CREW_SIZE);
    start_crew(CREW_SIZE, join_ring, NULL);
    join_crew();
    pthread_barrier_destroy(&ring.ready);
    assert_int_equal(ring.hops, LAPS * CREW_SIZE);
    for (int member = 0; member < CREW_SIZE; member++)
        floop_sender_release(ring.senders[member]);
}
