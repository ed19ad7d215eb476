/* Plays each scene again and again, with another of its calls to the system failing. */
#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "attempt.h"
#include "faults.h"
#include "heap.h"
#include "tours.h"

enum {
    EACH_IN_TURN = 250,
    EACH_OF_A_FEW = 12,
    HANG_SECONDS = 60,
    HARMLESS = INTERRUPTED | NOT_READY | CUT_SHORT,
};

static enum fault chosen;
static bool lasts;
static bool refuses_allocations; /* in place of calls */
static int threads_at_rest;

static void tell_of_hang(int number)
{
    /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): the process ends here */
    dprintf(STDERR_FILENO, "%s, in %s: it hangs\n", attempt_name(), faults_struck().first_call);
    abort();
}

static floop *begin(long nth, const floop_options *options)
{
    alarm(HANG_SECONDS);
    assert_int_equal(chdir(temp_path("")), 0);
    faults_begin(refuses_allocations ? 0 : chosen, nth, lasts);
    heap_fail(refuses_allocations ? nth : 0, lasts ? HEAP_FAIL_ALL_AFTER : HEAP_FAIL_ONE);
    return floop_create(options);
}

static bool end(void)
{
    const bool has_struck = faults_struck().count + heap_usage().failures > 0;
    faults_end();
    heap_fail(0, HEAP_FAIL_ONE);
    return has_struck;
}

static bool explains(int code, const char *message)
{
    if (chosen & HARMLESS)
        return false;
    /* The other end of a connection that has been reset is the scene's too. */
    if (chosen == RESET && code == FLOOP_EPIPE)
        return true;
    /* A socket that we may neither ask nor remove may well be in use. */
    if (chosen == DENIED && code == FLOOP_EADDRINUSE)
        return true;
    /* Nor need a folder on the PATH that we may not search hold the program. */
    if (chosen == DENIED && code == FLOOP_ENOENT && strstr(message, "cannot run"))
        return true;
    /* Of a name's several addresses, one that refuses says more than any error but a shortage. */
    if (code == FLOOP_ECONNREFUSED)
        return !(chosen & (NO_DESCRIPTORS | NO_SYSTEM_FILES | NO_MEMORY));
    /* These say more than the system's own words would. */
    static const char *const better[] = {"memory", "fs.inotify.", "threads", "it was copied"};
    bool has_words = strstr(message, floop_strerror(code));
    for (size_t i = 0; i < COUNT_OF(better); i++)
        has_words |= strstr(message, better[i]) != NULL;
    return code == -fault_errno(chosen) && has_words;
}

static int is_hidden(const char *path, const struct stat *status, int type, struct FTW *place)
{
    return strstr(path, "/.floop-") != NULL || S_ISSOCK(status->st_mode);
}

/* The kernel lists a thread for a moment after it has been joined. */
static void wait_for_threads_to_go(void)
{
    while (count_entries("/proc/self/task") > threads_at_rest)
        usleep(100);
}

static void check_what_is_left(const char *directory, int errors)
{
    const struct strikes strikes = faults_struck();
    require(errors > 0 || !strikes.has_lost, "a loss must be told", strikes.first_call);
    wait_for_threads_to_go();
    require(waitpid(-1, NULL, WNOHANG) < 0, "no child may be left", strikes.first_call);
    /* Removing takes calls too, and a hidden tree cannot be removed without being read. */
    const bool struck_removal = strstr("lstat64 unlink", strikes.first_call);
    const bool can_tidy = chosen & (HARMLESS | NO_SPACE | NO_THREADS) || !(lasts || struck_removal);
    require(!can_tidy || nftw(directory, is_hidden, 8, FTW_PHYS) == 0,
            "no temporary file may be left", strikes.first_call);
    assert_int_equal(chdir("/"), 0);
    alarm(0);
}

static void sweep_all(enum fault fault, bool is_lasting)
{
    char name[64];
    snprintf(name, sizeof name, "%s%s",
             fault == CUT_SHORT ? "short counts" : strerror(fault_errno(fault)),
             is_lasting ? " from then on" : "");
    struct hardship hardship = {
        .name = name,
        .each_in_turn = is_lasting ? EACH_OF_A_FEW : EACH_IN_TURN,
        .begin = begin,
        .end = end,
        .explains = explains,
        .check = check_what_is_left,
    };
    chosen = fault;
    lasts = is_lasting;
    destroy_loop(); /* The pool's threads end only with the last loop. */
    if (!threads_at_rest)
        threads_at_rest = count_entries("/proc/self/task");
    signal(SIGALRM, tell_of_hang);
    const struct scene *const tours[] = {file_scenes, system_scenes, io_scenes, stream_scenes};
    int refusals = 0;
    for (size_t i = 0; i < COUNT_OF(tours); i++)
        refusals += sweep(tours[i], &hardship);
    /* These make the same calls again and again, and only a lack of room reaches something new. */
    if (fault != NO_SPACE && !refuses_allocations)
        hardship.each_in_turn = EACH_OF_A_FEW;
    refusals += sweep(large_file_scenes, &hardship) + sweep(large_system_scenes, &hardship);
    assert_true(refusals > 0);
}

static void sweep_once_and_lasting(enum fault fault)
{
    sweep_all(fault, false);
    sweep_all(fault, true);
}

TEST(interruptions_change_nothing)
{
    sweep_once_and_lasting(INTERRUPTED);
}

TEST(short_reads_and_writes_change_nothing)
{
    sweep_once_and_lasting(CUT_SHORT);
}

TEST(descriptors_that_turn_out_not_to_be_ready_change_nothing)
{
    sweep_once_and_lasting(NOT_READY);
}

TEST(the_process_may_run_out_of_descriptors)
{
    sweep_once_and_lasting(NO_DESCRIPTORS);
}

TEST(the_system_may_run_out_of_open_files)
{
    sweep_all(NO_SYSTEM_FILES, false);
}

TEST(the_kernel_may_run_out_of_memory)
{
    sweep_once_and_lasting(NO_MEMORY);
}

TEST(disks_and_watches_may_run_out_of_room)
{
    sweep_once_and_lasting(NO_SPACE);
}

TEST(threads_and_processes_may_run_out)
{
    sweep_once_and_lasting(NO_THREADS);
}

TEST(sockets_may_run_out_of_buffers)
{
    sweep_all(NO_BUFFERS, false); /* A write waits for as long as this lasts. */
}

TEST(the_disk_may_fail)
{
    sweep_once_and_lasting(BAD_DISK);
}

TEST(access_may_be_denied)
{
    sweep_once_and_lasting(DENIED);
}

TEST(connections_may_be_reset)
{
    sweep_once_and_lasting(RESET);
}

TEST(the_process_may_run_out_of_memory)
{
    refuses_allocations = true;
    sweep_all(NO_MEMORY, false);
    sweep_all(NO_MEMORY, true);
    refuses_allocations = false;
}

TEST(stream_in_a_crowd_is_heard_even_if_the_kernel_has_no_room_to_watch_it_again)
{
    alarm(HANG_SECONDS);
    floop_descriptor ends[CROWD][2];
    floop_id last = 0;
    for (int i = 0; i < CROWD; i++) {
        make_socket_pair(ends[i]);
        last = floop_stream_open(loop, ends[i][0]);
        assert_true(floop_on(loop, last, "data", log_event, label("data")));
    }
    for (int round = 0; round < 2; round++) {
        assert_ok(floop_run_for(loop, 1));
        assert_ok(floop_stream_pause(loop, last, true));
        /* The watch stops only once there is something to hold back. */
        send_text(ends[CROWD - 1][1], "held");
        assert_ok(floop_run_for(loop, 1));
        faults_begin(NO_SPACE, 1, true);
        assert_ok(floop_stream_pause(loop, last, false));
        assert_result(floop_run_until(next_event(loop, last, "data")), "=held");
        assert_ok(floop_run_for(loop, 1));
        assert_true(faults_struck().count > 0);
        if (round == 1)
            faults_end();
        for (int line = 0; line < 2; line++) {
            send_text(ends[CROWD - 1][1], "heard");
            assert_result(floop_run_until(next_event(loop, last, "data")), "=heard");
        }
    }
    for (int i = 0; i < CROWD; i++)
        close(ends[i][1]);
    alarm(0);
}

TEST(aborted_group_gets_its_grace_even_if_its_members_cannot_be_listed)
{
    loop = use_loop(NULL);
    floop_controller *controller = floop_controller_create(loop);
    const floop_process_options options = {.output = FLOOP_STDIO_PIPE,
                                           .signal = floop_controller_signal(controller),
                                           .errors = FLOOP_STDIO_NULL,
                                           .grace_ms = HANG_SECONDS * 1000,
                                           .group = true};
    const char *script = "(trap 'sleep 0.1; echo tidied; exit' TERM; echo ready; "
                         "while :; do sleep 0.1; done) & wait";
    floop_child child;
    floop_promise *ended = floop_promise_retain(
        floop_spawn(loop, FLOOP_STRINGS("sh", "-c", script), &options, &child));
    assert_result(floop_run_until(floop_stream_read_line(loop, child.output, NULL)), "=ready");
    faults_begin(NO_DESCRIPTORS, 1, false);
    floop_abort(controller);
    assert_result(floop_run_until(ended), "!EABORTED");
    faults_end();
    assert_result(floop_run_until(floop_stream_read_line(loop, child.output, NULL)), "=tidied");
    floop_promise_release(ended);
    floop_controller_release(controller);
}

/* This one needs all the others to have run. */
TEST(every_fallible_function_of_the_door_has_failed)
{
    for (int i = 0; door_never_failed(i); i++) {
        /* For a sanitizer's sake, arenas take their memory from malloc. */
        if (!SANITIZED || strcmp(door_never_failed(i), "pages_map_aligned") != 0)
            note("%s", door_never_failed(i));
    }
    assert_log("");
}
