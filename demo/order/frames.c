/* Frames against timers. */
#include "device.h"
#include "example.h"
#include "narrate.h"

static void priority(floop *loop)
{
    say(loop, "asks for a timeout of 0, a frame and a microtask");
    floop_set_timeout(loop, on_timeout, 0, NULL);
    floop_request_animation_frame(loop, on_frame, NULL);
    floop_queue_microtask(loop, on_microtask, NULL);
}

static void clamp(floop *loop)
{
    say(loop, "sets timeouts of 0, 1, 2 and 3 ms");
    for (int ms = 0; ms <= 3; ms++)
        floop_set_timeout(loop, on_timeout, ms, NULL);
}

static int pieces_left;

static void do_piece(floop *loop, void *data)
{
    say(loop, "works for 8 ms; pieces left: %d", --pieces_left);
    work_for(loop, 8);
    if (pieces_left > 0)
        floop_set_timeout(loop, do_piece, 0, NULL);
}

static void animate(floop *loop, const floop_frame *frame, void *data)
{
    on_frame(loop, frame, NULL);
    if (pieces_left > 0)
        floop_request_animation_frame(loop, animate, NULL);
}

static void take_input(floop *loop)
{
    say(loop, "input is handled");
}

static void pieces(floop *loop)
{
    say(loop, "cuts 40 ms of work into pieces; input will come at 25 ms");
    pieces_left = 5;
    floop_set_timeout(loop, do_piece, 0, NULL);
    floop_request_animation_frame(loop, animate, NULL);
    when_device_is_ready(loop, 25, take_input);
}

static int timeout_updates;

static void update_on_timeout(floop *loop, void *data)
{
    timeout_updates++;
    floop_keep_alive(loop, floop_set_timeout(loop, update_on_timeout, 12, NULL), false);
}

static void update_on_frame(floop *loop, const floop_frame *frame, void *data)
{
    const char *const verdicts[] = {" (skipped)", "", " (doubled)"};
    say(loop, "updates in this frame: by request 1, by timeout %d%s", timeout_updates,
        verdicts[timeout_updates < 2 ? timeout_updates : 2]);
    timeout_updates = 0;
    if (frame->number < 12)
        floop_request_animation_frame(loop, update_on_frame, NULL);
}

static void background_load(floop *loop, void *data)
{
    work_for(loop, 13);
}

static void animation(floop *loop)
{
    say(loop, "animates on timeouts of 12 ms and on frames, with 13 ms of load every 55");
    update_on_timeout(loop, NULL);
    floop_request_animation_frame(loop, update_on_frame, NULL);
    floop_keep_alive(loop, floop_set_interval(loop, background_load, 55, NULL), false);
}

const struct example frame_examples[] = {
    {.name = "priority",
     .rule = "Microtasks come first, then a frame that is due, then a task.",
     .start = priority},
    {.name = "clamp", .rule = "By default, no timeout is shorter than 4 ms.", .start = clamp},
    {.name = "pieces",
     .rule = "Cut heavy work into pieces, and input and frames go on between them.",
     .start = pieces},
    {.name = "animation",
     .rule = "A frame request updates once a frame; a timeout skips and doubles.",
     .start = animation},
    {0},
};
