/* The process can always end, and no failed write ends it. Each scene runs in a child. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>
#endif

#include "stalls.h"

enum {
    AS_PLANNED = 42,
    SECONDS_TO_HANG = 30
};

/* A scene exits with AS_PLANNED, and never destroys its loop unless it says so. */
#ifdef _WIN32
/* The child is this program again, and runs only the test of that name. */
static void assert_ends_as_planned(test_fn *scene, const char *name)
{
    if (getenv("IS_SCENE")) {
        scene(floop_create(NULL));
        _exit(1);
    }
    char program[MAX_PATH];
    GetModuleFileNameA(NULL, program, sizeof program);
    /* The child's files go in the parent's directory, so that they are removed. */
    const char *before = strdup(getenv("TMP"));
    set_variable("TMP", temp_path(""));
    set_variable("IS_SCENE", "1");
    const intptr_t status = _spawnl(_P_WAIT, program, "scene", name, NULL);
    set_variable("IS_SCENE", NULL);
    set_variable("TMP", before);
    free(label(before));
    assert_int_equal(status, AS_PLANNED);
}
#else
static void assert_ends_as_planned(test_fn *scene, const char *name)
{
    temp_path(""); /* The parent makes the directory, so that it also removes it. */
    (void)fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS_TO_HANG);
        (void)signal(SIGPIPE, SIG_DFL);
        (void)signal(SIGXFSZ, SIG_DFL);
        scene(floop_create(NULL));
        _exit(1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status), AS_PLANNED);
}
#endif

#define SCENE(name)                                 \
    static test_fn play_##name;                     \
    TEST(name)                                      \
    {                                               \
        assert_ends_as_planned(play_##name, #name); \
    }                                               \
    static void play_##name(floop *loop)

static void exit_if(bool went_well)
{
    exit(went_well ? AS_PLANNED : 1);
}

static void exit_now(floop *loop, void *data)
{
    exit(AS_PLANNED);
}

static struct gate gate;

SCENE(callback_exits_while_work_runs_and_more_waits)
{
    for (int i = 0; i < 10; i++)
        floop_run_work(loop, wait_at_gate, &gate, NULL);
    wait_until(gate.started == 3);
    floop_set_immediate(loop, exit_now, NULL);
    floop_run(loop);
}

SCENE(process_exits_while_a_lookup_and_a_read_hang)
{
    stalling = true;
    floop_lookup(loop, "slow.test", NULL);
    floop_read_file(loop, make_slow_file(), NULL);
    wait_until(stalled == 2);
    exit(AS_PLANNED);
}

SCENE(process_exits_while_a_lookup_outlives_its_loop)
{
    stalling = true;
    floop_lookup(loop, "slow.test", NULL);
    wait_until(stalled == 1);
    exit_if(floop_destroy(loop) == 0);
}

static floop_result exit_from_work(floop_work *work, void *data)
{
    exit(AS_PLANNED);
}

SCENE(work_exits_while_other_work_runs)
{
    floop_run_work(loop, wait_at_gate, &gate, NULL);
    floop_run_work(loop, exit_from_work, NULL, NULL);
    floop_run(loop);
}

SCENE(environment_sets_how_many_works_run_at_once)
{
    set_variable("UV_THREADPOOL_SIZE", "7");
    for (int i = 0; i < 10; i++)
        floop_run_work(loop, wait_at_gate, &gate, NULL);
    wait_until(gate.started == 6);
    exit_if(live_threads == 6);
}

#ifndef _WIN32 /* Windows has no fork, no SIGPIPE and no limit on the size of files. */
/* Sanitizers do not support threads in the child of a process that has threads. */
#if !SANITIZED
static void use_a_new_loop(floop *loop)
{
    gate.open = true;
    exit_if(floop_run_until(floop_run_work(loop, wait_at_gate, &gate, NULL)).error == 0 &&
            floop_run_until(floop_stat(loop, temp_path(""), NULL)).error == 0 &&
            floop_destroy(loop) == 0);
}

SCENE(forked_child_of_a_busy_pool_uses_a_loop_of_its_own_and_exits)
{
    for (int i = 0; i < 10; i++)
        floop_run_work(loop, wait_at_gate, &gate, NULL);
    floop_run_until(floop_stat(loop, temp_path(""), NULL));
    assert_ends_as_planned(use_a_new_loop, NULL);
    exit(AS_PLANNED);
}
#endif

static void release_long_list(floop *loop)
{
    enum {
        MANY = 20000
    };
    static floop_result items[MANY];
    int released = 0;
    for (int i = 0; i < MANY; i++)
        items[i] = floop_pointer(&released, count_release);
    floop_result_release(floop_list(items, MANY));
    exit_if(released == MANY);
}

SCENE(forked_child_leaves_no_release_to_its_parents_loop)
{
    floop_dispatch(loop, 1);
    assert_ends_as_planned(release_long_list, NULL);
    exit(AS_PLANNED);
}

static struct rlimit usual_limit;

static void limit_file_size(rlim_t bytes)
{
    getrlimit(RLIMIT_FSIZE, &usual_limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, usual_limit.rlim_max});
}

/* Coverage is written at exit, so the limit must be gone by then. */
static void lift_limit_and_exit_if(bool went_well)
{
    setrlimit(RLIMIT_FSIZE, &usual_limit);
    exit_if(went_well);
}

SCENE(trace_at_the_limit_on_file_size_is_reported)
{
    capture_reports(loop);
    floop_trace_start(loop, temp_path("trace.json"));
    limit_file_size(1000);
    for (int i = 0; i < 2000; i++)
        floop_post_task(loop, do_nothing, NULL, NULL);
    floop_run(loop);
    lift_limit_and_exit_if(report_count(FLOOP_REPORT_TRACE_ERROR) == 1 &&
                           last_report(FLOOP_REPORT_TRACE_ERROR)->error == -EFBIG);
}

SCENE(save_at_the_limit_on_file_size_leaves_no_signal_for_later_work)
{
    limit_file_size(1);
    gate.open = true;
    const int error = floop_run_until(floop_write_file(loop, temp_path("a"), "abc", 3, NULL)).error;
    floop_run_until(floop_run_work(loop, wait_at_gate, &gate, NULL));
    lift_limit_and_exit_if(error == -EFBIG && gate.finished == 1);
}

static bool report_is_lost(floop *loop)
{
    floop_read_file(loop, temp_path("missing"), NULL);
    return floop_run(loop) == 0 && ferror(stderr);
}

static void break_stderr(void)
{
    int ends[2];
    if (pipe(ends) != 0 || close(ends[0]) != 0 || dup2(ends[1], STDERR_FILENO) < 0)
        _exit(1);
}

SCENE(report_to_a_pipe_with_no_reader_is_lost)
{
    break_stderr();
    exit_if(report_is_lost(loop));
}

SCENE(report_to_a_log_at_the_limit_on_file_size_is_lost)
{
    const bool is_open = freopen(temp_path("log"), "w", stderr);
    limit_file_size(0);
    lift_limit_and_exit_if(is_open && report_is_lost(loop));
}

SCENE(report_leaves_the_signal_mask_as_it_was)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    sigprocmask(SIG_BLOCK, &set, NULL);
    break_stderr();
    const bool is_lost = report_is_lost(loop);
    sigprocmask(SIG_BLOCK, NULL, &set);
    exit_if(is_lost && sigismember(&set, SIGPIPE) && !sigismember(&set, SIGXFSZ));
}
#endif
