/* More operations at once than the process has descriptors. */
#include <pthread.h>

#include "file_kit.h"

enum {
    LIMIT = 64,
    CROWD = 500
};

static struct {
    int fulfilled, rejected, last_error, chunks;
    rlim_t usual_limit;
    floop_promise *barrier;
} crowd;

static void begin_crowd(void)
{
    enter_scratch();
    make_file("a", "abc");
    memset(&crowd, 0, sizeof crowd);
    crowd.usual_limit = set_limit(RLIMIT_NOFILE, LIMIT);
}

static floop_result tally(floop *loop, floop_result result, void *data)
{
    ++*(result.error ? &crowd.rejected : &crowd.fulfilled);
    crowd.last_error = result.error ? result.error : crowd.last_error;
    return floop_nothing();
}

static void join(floop_promise *promise)
{
    floop_then(promise, tally, tally, NULL);
}

static void end_crowd(floop *loop, int fulfilled)
{
    assert_ok(floop_run(loop));
    set_limit(RLIMIT_NOFILE, crowd.usual_limit);
    assert_int_equal(crowd.fulfilled, fulfilled);
}

static void assert_descriptors_are_free(void)
{
    int fds[4];
    for (size_t i = 0; i < COUNT_OF(fds); i++)
        assert_true((fds[i] = dup(STDERR_FILENO)) >= 0);
    for (size_t i = 0; i < COUNT_OF(fds); i++)
        close(fds[i]);
}

static floop_result check_chunk(floop *loop, const floop_chunk *chunk, void *data)
{
    assert_int_equal(chunk->bytes[0], "abc"[chunk->done - chunk->size]);
    assert_descriptors_are_free();
    crowd.chunks++;
    return floop_nothing();
}

static const char *name_of(int number)
{
    static _Thread_local char name[16];
    snprintf(name, sizeof name, "%d", number);
    return name;
}

TEST(reads_and_copies_wait_their_turn)
{
    begin_crowd();
    for (int i = 0; i < CROWD; i++) {
        join(floop_read_chunks(loop, "a", 1, check_chunk, NULL, NULL));
        join(floop_read_file(loop, "a", NULL));
        join(floop_copy(loop, "a", "b", NULL, NULL));
    }
    end_crowd(loop, 3 * CROWD);
    assert_int_equal(crowd.chunks, 3 * CROWD);
}

/* `data` counts down: it points into a string, and the reads nest until that ends. */
static floop_result read_within(floop *loop, const floop_chunk *chunk, void *data)
{
    char *levels = data;
    check_chunk(loop, chunk, NULL);
    if (!*levels)
        return floop_follow(floop_read_file(loop, "a", NULL));
    return floop_follow(floop_read_chunks(loop, "a", 2, read_within, levels + 1, NULL));
}

TEST(paused_reads_may_wait_for_other_reads)
{
    begin_crowd();
    for (int i = 0; i < 100; i++)
        join(floop_read_chunks(loop, "a", 2, read_within, label("12"), NULL));
    end_crowd(loop, 100);
    assert_int_equal(crowd.chunks, 100 * (2 + 4 + 8));
}

static floop_result wait_at_barrier(floop *loop, const floop_chunk *chunk, void *data)
{
    check_chunk(loop, chunk, NULL);
    return floop_follow(crowd.barrier);
}

static void gather_at_barrier(floop *loop)
{
    begin_crowd();
    crowd.barrier = floop_promise_retain(floop_sleep(loop, 60000, NULL));
    for (int i = 0; i < CROWD; i++)
        join(floop_read_chunks(loop, "a", 1, wait_at_barrier, NULL, NULL));
    assert_ok(floop_run_for(loop, 1000));
    assert_int_equal(crowd.chunks, CROWD);
}

TEST(reads_that_wait_for_each_other_all_go_on)
{
    gather_at_barrier(loop);
    end_crowd(loop, CROWD);
    assert_int_equal(crowd.chunks, 3 * CROWD);
    floop_promise_release(crowd.barrier);
}

TEST(read_with_no_descriptor_of_its_own_never_mixes_two_files)
{
    gather_at_barrier(loop);
    assert_done(floop_write_file(loop, "a", "xyz", 3, NULL));
    assert_ok(floop_run(loop));
    end_crowd(loop, CROWD - crowd.rejected);
    assert_true(crowd.fulfilled > 0);
    assert_int_equal(crowd.last_error, -ESTALE);
    floop_promise_release(crowd.barrier);
}

static void read_pipes(floop *loop, floop_signal *signal)
{
    for (int i = 0; i < CROWD; i++) {
        assert_ok(mkfifo(name_of(i), 0600));
        join(floop_read_file(loop, name_of(i), signal));
    }
}

static void *serve_pipes_in_order(void *data)
{
    for (int i = 0; i < CROWD; i++) {
        const int fd = open(name_of(i), O_WRONLY);
        if (fd < 0 || write(fd, "abc", 3) != 3)
            abort();
        close(fd);
    }
    return NULL;
}

TEST(pipes_get_their_turns_in_call_order)
{
    begin_crowd();
    read_pipes(loop, NULL);
    pthread_t writer;
    assert_ok(pthread_create(&writer, NULL, serve_pipes_in_order, NULL));
    end_crowd(loop, CROWD);
    assert_ok(pthread_join(writer, NULL));
}

TEST(idle_pipes_hold_up_no_file_and_can_be_aborted)
{
    begin_crowd();
    read_pipes(loop, floop_signal_timeout(loop, 100));
    assert_ok(floop_run_for(loop, 10));
    assert_result(floop_run_until(floop_read_chunks(loop, "a", 1, check_chunk, NULL, NULL)), "=3");
    assert_done(floop_copy(loop, "a", "b", NULL, NULL));
    assert_int_equal(crowd.rejected, 0);
    end_crowd(loop, 0);
    assert_int_equal(crowd.rejected, CROWD);
    assert_int_equal(crowd.last_error, FLOOP_ETIMEDOUT);
}

TEST(program_that_uses_most_descriptors_can_still_read_two_pipes_at_once)
{
    begin_crowd();
    assert_ok(mkfifo("idle", 0600));
    assert_ok(mkfifo("busy", 0600));
    int taken[LIMIT];
    int count = 0;
    do
        taken[count] = dup(STDERR_FILENO);
    while (taken[count++] < LIMIT - 6);
    join(floop_read_file(loop, "idle", floop_signal_timeout(loop, 100)));
    join(floop_read_file(loop, "busy", floop_signal_timeout(loop, 100)));
    assert_ok(floop_run_for(loop, 10));
    assert_ok(close(open("idle", O_WRONLY | O_NONBLOCK)));
    assert_ok(close(open("busy", O_WRONLY | O_NONBLOCK)));
    end_crowd(loop, 2);
    while (count > 0)
        close(taken[--count]);
}

TEST(destroy_ends_the_reads_that_wait)
{
    const int before = count_descriptors();
    begin_crowd();
    read_pipes(loop, NULL);
    assert_ok(floop_run_for(loop, 10));
    end_crowd(use_loop(NULL), 0);
    assert_int_equal(count_descriptors(), before);
}

TEST(calls_share_the_last_free_descriptor)
{
    begin_crowd();
    const char *path = temp_path("a");
    assert_done(floop_stat(loop, path, NULL));
    const int lowest_free = dup(STDERR_FILENO);
    close(lowest_free);
    set_limit(RLIMIT_NOFILE, lowest_free + 1);
    for (int i = 0; i < CROWD; i++)
        join(floop_read_file(loop, path, NULL));
    end_crowd(loop, CROWD);
}
