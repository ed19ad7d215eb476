/* A program that is linked with no option at all. Its main returns, and the browser calls it. */
#include <emscripten.h>
#include <stdio.h>

#include <frameloop/frameloop.h>

static int refusals;

static void finish(floop *loop, void *data)
{
    const bool passed = refusals == 2 && floop_current_frame(loop)->number == 10;
    emscripten_run_script(passed ? "tell('exit 0')" : "tell('exit 1')");
}

static void draw(floop *loop, const floop_frame *frame, void *data)
{
    if (frame->number < 10)
        floop_request_animation_frame(loop, draw, NULL);
    else
        floop_set_timeout(loop, finish, 50, NULL);
}

static floop_result never_started(floop *loop, void *data)
{
    return floop_nothing();
}

static void try_what_needs_asyncify(floop *loop, void *data)
{
    refusals += floop_promise_result(floop_async(loop, never_started, NULL)).error == FLOOP_ENOTSUP;
    puts(floop_last_error_message());
}

static void dispatch(void *loop)
{
    floop_dispatch(loop, 2); /* After 2 ms the page has its thread back. */
}

static void start(floop *loop)
{
    floop_request_animation_frame(loop, draw, NULL);
    floop_set_wake_callback(loop, dispatch, loop);
}

int main(void)
{
    floop *loop = floop_create(NULL);
    floop_set_immediate(loop, try_what_needs_asyncify, NULL);
    refusals += floop_run(loop) == FLOOP_ENOTSUP;
    puts(floop_last_error_message());
    start(loop);
}
