/* An overflow of an async function's stack, and the program's own handler of crashes. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "scenes.h"

/* NOLINTNEXTLINE(misc-no-recursion): it is meant to overflow */
static int descend(int depth)
{
    volatile char frame[512];
    frame[0] = (char)depth;
    return depth < 1 << 24 ? descend(depth + 1) + frame[0] : 0;
}

static floop_result load_level(floop *loop, void *data)
{
    floop_await(floop_sleep(loop, 1, NULL));
    return floop_number(descend(0));
}

static floop_result play_game(floop *loop, void *data)
{
    return floop_await(floop_async(loop, load_level, NULL));
}

#define OVERFLOWED "mistake in load_level: the async function has overflowed its stack;*"

#ifdef _WIN32

static LONG WINAPI handle_crash(EXCEPTION_POINTERS *exception)
{
    static const char said[] = "the game's handler\n";
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), said, sizeof said - 1, &(DWORD){0}, NULL);
    TerminateProcess(GetCurrentProcess(), 3);
    return EXCEPTION_EXECUTE_HANDLER;
}

static void install_handler(void)
{
    AddVectoredExceptionHandler(FALSE, handle_crash);
}

#else

#include <sys/wait.h>

static void handle_crash(int number)
{
    static const char said[] = "the game's handler\n";
    _exit(write(STDERR_FILENO, said, sizeof said - 1) ? 3 : 4);
}

static void install_handler(void)
{
    static char stack[256 * 1024];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = handle_crash, .sa_flags = SA_ONSTACK},
              NULL);
}

SCENE_WITH(an_overflow_names_the_async_function, "1", CRASHES, OVERFLOWED, NULL)
{
    floop_run_until(floop_async(loop, play_game, NULL));
}

SCENE_WITH(the_games_handler_stays_in_place_with_the_checks_off, "0", SUCCEEDS, "", install_handler)
{
    floop_run_until(floop_sleep(loop, 1, NULL));
    struct sigaction present;
    sigaction(SIGSEGV, NULL, &present);
    EXPECT(present.sa_handler == handle_crash);
}

SCENE_WITH(a_signal_that_is_sent_still_ends_the_program, "1", CRASHES, "*", NULL)
{
    raise(SIGSEGV);
}

SCENE_WITH(another_crash_is_only_passed_on, "1", CRASHES, "the game's handler\n", install_handler)
{
    raise(SIGSEGV);
}

static atomic_bool has_forked;

static void *make_results(void *unused)
{
    while (!has_forked)
        floop_result_release(floop_text("busy"));
    return NULL;
}

SCENE(a_forked_child_does_not_inherit_a_held_lock, "")
{
    pthread_t thread;
    pthread_create(&thread, NULL, make_results, NULL);
    for (int i = 0; i < 20; i++) {
        const pid_t child = fork();
        if (child == 0) {
            alarm(60);
            _exit(floop_text("the child's").error);
        }
        int status = -1;
        waitpid(child, &status, 0);
        EXPECT(status == 0);
    }
    has_forked = true;
    pthread_join(thread, NULL);
}

#endif

static floop_result use_an_error(floop *loop, void *data)
{
    return floop_number(floop_await(floop_read_file(loop, "", NULL)).bytes[8]);
}

SCENE_WITH(using_an_error_as_a_value_is_explained, "1", CRASHES,
           "*crash in use_an_error: it has read or written through NULL*look at `error` first\n*",
           install_handler)
{
    floop_run_until(floop_async(loop, use_an_error, NULL));
}

SCENE_WITH(the_games_handler_hears_of_an_overflow_next, "1", CRASHES,
           OVERFLOWED "\nthe game's handler\n", install_handler)
{
    floop_run_until(floop_async(loop, play_game, NULL));
}

SCENE_WITH(only_the_games_handler_hears_with_the_checks_off, "0", CRASHES, "the game's handler\n",
           install_handler)
{
    floop_run_until(floop_async(loop, play_game, NULL));
}
