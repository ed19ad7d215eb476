/* The longest step that the loop takes when a million promises are dropped at once. */
#include "steps.h"

enum {
    COUNT = 1000000,
    WATCH_EVERY = 1000, /* Only a sample holds a value to release, which costs more. */
};

static void count_release(void *counter)
{
    ++*(size_t *)counter;
}

static void borrow_many(floop *loop, void *released)
{
    for (size_t i = 0; i < COUNT; i++) {
        const bool is_watched = i % WATCH_EVERY == 0;
        require_ok(floop_resolved(loop, is_watched ? floop_pointer(released, count_release)
                                                   : floop_nothing()));
    }
    floop_stop(loop);
    begin_steps();
}

static void borrowed(void)
{
    floop *loop = open_animated_loop();
    size_t released = 0;
    require_ok(floop_post_task(loop, borrow_many, NULL, &released) && floop_run(loop) == 0);
    run_aftermath(loop);
    bench_require(released == COUNT / WATCH_EVERY, "only %zu values were released", released);
    report_longest("Dropping a million borrowed promises");
    floop_destroy(loop);
}

static floop_result never_react(floop *loop, floop_result result, void *data)
{
    bench_fail("a dropped reaction ran");
}

static void chained(void)
{
    floop *loop = open_animated_loop();
    size_t released = 0;
    floop_promise *first = floop_promise_create(loop);
    floop_promise *last = first;
    for (size_t i = 0; i < COUNT; i++)
        last = floop_then(last, never_react, NULL, &released);
    require_ok(floop_promise_on_release(last, count_release) == 0);
    /* This ends the loans, so that only `first` holds the chain. */
    run_aftermath(loop);
    bench_require(released == 0, "the chain went too soon");

    begin_steps();
    floop_promise_release(first);
    run_aftermath(loop);
    bench_require(released == 1, "the chain is still held");
    report_longest("Dropping a chain of a million promises");
    floop_destroy(loop);
}

int main(int argc, char **argv)
{
    static const struct bench_case cases[] = {{"borrowed", borrowed}, {"chained", chained}, {0}};
    return bench_main(argc, argv, cases);
}
