/* The loop as a guest on a page's thread. Each test counts, so none depends on the machine's speed.
 */
#include <math.h>

#include "page.h"

enum {
    FRAMES = 40
};

static struct {
    floop_frame frames[FRAMES];
    int count;
} film;

static void record(floop *loop, const floop_frame *frame, void *data)
{
    film.frames[film.count++] = *frame;
    assert_int_equal(floop_current_phase(loop), FLOOP_PHASE_FRAME);
    if (film.count < FRAMES)
        floop_request_animation_frame(loop, record, NULL);
}

/* The page animates too, and keeps the time of each of its frames. */
static floop *start_filming(void)
{
    floop *loop = use_loop(NULL);
    in_page("stamps = [];"
            "stamping = requestAnimationFrame(function note(time) {"
            "    stamps.push(time);"
            "    stamping = requestAnimationFrame(note);"
            "})");
    film.count = 0;
    floop_request_animation_frame(loop, record, NULL);
    return loop;
}

static void assert_frames_are_the_pages(floop *loop)
{
    in_page("cancelAnimationFrame(stamping)");
    assert_int_equal(film.count, FRAMES);
    for (int i = 0; i < FRAMES; i++) {
        char script[32];
        snprintf(script, sizeof script, "stamps[%d] * 100", i);
        /* A frame may have begun just before the loop was made. */
        const double stamp = fmax(in_page(script) / 100.0, floop_time_origin(loop));
        assert_between(floop_time_origin(loop) + film.frames[i].time, stamp - 0.02, stamp + 0.02);
    }
}

/* Counts the page's calls of one of its functions, until stop_counting. */
#define count_calls(owner, name)                                         \
    in_page("counted = [" #owner ", '" #name "', " #owner "." #name "];" \
            "calls = 0;" #owner "." #name " = function (...given) {"     \
            "    calls++;"                                               \
            "    return counted[2].apply(this, given);"                  \
            "}; 0")

static int stop_counting(void)
{
    return in_page("counted[0][counted[1]] = counted[2]; calls");
}

TEST(frames_are_the_browsers_own_with_its_timestamps)
{
    loop = start_filming();
    assert_ok(floop_run(loop));
    assert_frames_are_the_pages(loop);
}

static void work_for_ever(floop *loop, void *data)
{
    for (const double end = floop_now(loop) + 1; floop_now(loop) < end;)
        continue;
    if (film.count < FRAMES || in_page("ticks < 20"))
        floop_post_task(loop, work_for_ever, NULL, NULL);
}

TEST(endless_tasks_keep_every_frame_and_the_pages_own_timer)
{
    loop = start_filming();
    in_page("ticks = 0, ticking = setInterval(() => ticks++, 10)");
    floop_post_task(loop, work_for_ever, NULL, NULL);
    assert_ok(floop_run(loop));
    assert_true(in_page("clearInterval(ticking), ticks >= 20"));
    assert_frames_are_the_pages(loop);
}

static void turn_until_the_page_has_run(floop *loop, void *turns)
{
    if (++*(int *)turns < 1000 || in_page("messages < 10"))
        floop_set_immediate(loop, turn_until_the_page_has_run, turns);
}

TEST(a_turn_does_not_go_through_set_timeout)
{
    int turns = 0;
    loop = use_loop(NULL);
    in_page("messages = 0, own = new MessageChannel();"
            "own.port1.onmessage = () => ++messages < 10 && own.port2.postMessage(0);"
            "own.port2.postMessage(0)");
    count_calls(window, setTimeout);
    floop_set_immediate(loop, turn_until_the_page_has_run, &turns);
    assert_ok(floop_run(loop));
    assert_int_equal(stop_counting(), 0);
}

/* A timeout may end a little early, and messages then fill the last moment. */
TEST(an_idle_loop_asks_nothing_of_the_browser)
{
    loop = use_loop(NULL);
    count_calls(window, setTimeout);
    assert_ok(floop_run_until(floop_sleep(loop, 300, NULL)).error);
    assert_in_range(stop_counting(), 1, 3);
    count_calls(window, requestAnimationFrame);
    assert_ok(floop_run_until(floop_sleep(loop, 100, NULL)).error);
    assert_int_equal(stop_counting(), 0);
    count_calls(MessagePort.prototype, postMessage);
    assert_ok(floop_run_until(floop_sleep(loop, 300, NULL)).error);
    assert_in_range(stop_counting(), 1, 100);
}

static floop_result count_frames(floop *loop, void *data)
{
    char own[1000];
    snprintf(own, sizeof own, "%s", (const char *)data);
    for (int i = 0; i < 3; i++) {
        assert_ok(floop_await(floop_next_frame(loop, NULL)).error);
        note("%s%d", own, (int)floop_current_frame(loop)->number);
    }
    return floop_number(7);
}

TEST(async_functions_await_across_frames)
{
    loop = use_loop(NULL);
    floop_async(loop, count_frames, label("a"));
    assert_result(floop_run_until(floop_async(loop, count_frames, label("b"))), "=7");
    assert_log("a1 b1 a2 b2 a3 b3");
}

static void run_until_hidden_is(floop *loop, bool hidden)
{
    while (in_page("document.hidden") != hidden)
        assert_ok(floop_run_until(floop_sleep(loop, 10, NULL)).error);
}

TEST(a_hidden_tab_gets_no_frames_but_the_browsers_and_resumes_without_a_burst)
{
    loop = use_loop(NULL);
    assert_ok(floop_run_until(floop_next_frame(loop, NULL)).error);
    ask_user("hide");
    run_until_hidden_is(loop, true);

    loop = start_filming();
    floop_set_timeout(loop, log_name, 500, label("timer"));
    assert_ok(floop_run_for(loop, 600));
    assert_log("timer");
    assert_int_equal(film.count, in_page("stamps.length")); /* Only Firefox gives a few. */

    ask_user("show");
    assert_ok(floop_run(loop));
    assert_frames_are_the_pages(loop);
    assert_int_equal(film.frames[0].missed, 0);
}

static floop *called_loop;
void call_from_page(void);

EMSCRIPTEN_KEEPALIVE void call_from_page(void)
{
    floop *other = floop_create(NULL);
    note("%s", error_name(floop_run(other)));
    floop_destroy(other);
    floop_post_task(called_loop, stop_loop, NULL, NULL);
    floop_queue_microtask(called_loop, log_name, label("microtask"));
}

TEST(the_pages_own_handlers_can_give_a_waiting_loop_work_but_cannot_wait)
{
    called_loop = loop = use_loop(NULL);
    floop_set_timeout(loop, log_name, 1e9, label("never"));
    in_page("setTimeout(Module._call_from_page, 50)");
    assert_ok(floop_run(loop));
    assert_log("ENOTSUP microtask");
}
