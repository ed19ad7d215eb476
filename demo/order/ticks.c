/* Next-ticks and microtasks: what runs as soon as the call stack is empty. */
#include "device.h"
#include "example.h"
#include "narrate.h"

#define MILLION 1000000

static void first_timeout(floop *loop, void *data)
{
    say(loop, "asks for a promise reaction, and then a tick");
    floop_then(floop_resolved(loop, floop_nothing()), on_result, NULL, NULL);
    floop_next_tick(loop, on_tick, NULL);
}

static void tick_first(floop *loop)
{
    say(loop, "sets two timeouts that fall due together");
    floop_set_timeout(loop, first_timeout, 10, NULL);
    floop_set_timeout(loop, on_timeout, 10, NULL);
}

static void tick_again(floop *loop, void *data)
{
    int *ticks = data;
    if (++*ticks == 1 || *ticks == MILLION)
        say(loop, "tick %d, with the C stack at %p", *ticks, __builtin_frame_address(0));
    if (*ticks < MILLION)
        floop_next_tick(loop, tick_again, ticks);
}

static void starved_io(floop *loop)
{
    say(loop, "I/O gets its turn at last");
}

static void starvation(floop *loop)
{
    static int ticks;
    ticks = 0;
    say(loop, "starts a tick that queues itself a million times, while I/O waits");
    when_device_is_ready(loop, 0, starved_io);
    floop_next_tick(loop, tick_again, &ticks);
}

static void bad_argument(floop *loop)
{
    floop_set_immediate(loop, on_immediate, NULL);
    say(loop, "asks for an immediate, and to read a file with no path");
    floop_catch(floop_read_file(loop, NULL, NULL), on_result, NULL);
    say(loop, "carries on");
}

static void read_variable(floop *loop, void *data)
{
    const int *variable = data;
    say(loop, "the variable is %d", *variable);
}

static void variable(floop *loop)
{
    static int value;
    value = 1;
    say(loop, "queues a tick while the variable is 1, and then sets it to 2");
    floop_next_tick(loop, read_variable, &value);
    value = 2;
}

static void fire_ready(floop *loop, void *emitter)
{
    floop_dispatch_event(emitter, "ready", floop_nothing());
    floop_target_release(emitter);
}

static floop_target *construct_emitter(floop *loop)
{
    floop_target *emitter = floop_target_create(loop);
    floop_next_tick(loop, fire_ready, emitter);
    return emitter;
}

static void emitter(floop *loop)
{
    say(loop, "constructs an emitter, and only then adds a listener");
    floop_listen(construct_emitter(loop), "ready", on_event, NULL, NULL);
}

const struct example tick_examples[] = {
    {.name = "tick-first",
     .rule = "Ticks run before promise reactions, and both before the next callback.",
     .start = tick_first},
    {.name = "starvation",
     .rule = "A chain of ticks does not grow the C stack, but everything else waits for it.",
     .start = starvation},
    {.name = "bad-argument",
     .rule = "A promise's error arrives after the caller has finished, and before any task.",
     .start = bad_argument},
    {.name = "variable",
     .rule = "A tick runs after the code that queued it has finished.",
     .start = variable},
    {.name = "emitter",
     .rule = "An event that a constructor fires through a tick reaches listeners added later.",
     .start = emitter},
    {0},
};
