#include "scheduler/drive.h"

#include "scheduler/frames/next_frame.h"
#include "scheduler/host.h"
#include "scheduler/turn.h"
#include "scheduler/work_left.h"

void drive_begin(floop *loop, enum run_mode mode, nanos length)
{
    const nanos now = loop_time(loop);
    loop->run = (struct run){.mode = mode,
                             .owes_turn = length == 0,
                             .began = now,
                             .end = length == NEVER ? NEVER : now + length,
                             .work_before = loop->steps + loop->stats.frames};
    loop->poller.must_ask = true;
    loop->poller.asked_at = now;
    frames_begin_run(loop, now);
}

void drive_end(floop *loop)
{
    loop->run = (struct run){.mode = RUN_NONE, .end = NEVER};
    /* No idle turn may come to give memory back, and no callback is left to be delayed. */
    while (loop->slab.may_shrink && loop->callbacks.live == 0)
        slab_shrink(&loop->slab);
    frames_ask_host(loop);
    if (loop->doorbell.open)
        host_prepare_wait(loop);
}

static bool needs_another_turn(floop *loop)
{
    const struct run *run = &loop->run;
    if (run->mode == RUN_WAITING && !loop_is_alive(loop))
        return false;
    const bool may_wait = run->mode == RUN_WAITING && loop->timing.now < run->end;
    return may_wait || loop->poller.must_ask || next_work_time(loop) <= loop->timing.now;
}

/* Such a turn has nothing left, so the next run begins a new one, as it does in virtual time. */
static bool time_ran_out_asleep(const floop *loop)
{
    return loop->turn.phase == FLOOP_PHASE_POLL && !loop->run.stopped && !loop->run.finishing &&
           !task_is_runnable(loop);
}

void drive_turns(floop *loop)
{
    stack_clear(loop);
    timing_restart(loop);
    if (!turn_serve_priorities(loop))
        return;
    while (loop->turn.phase != FLOOP_PHASE_NONE || needs_another_turn(loop)) {
        if (!turn_run(loop)) {
            if (time_ran_out_asleep(loop))
                loop->turn.phase = FLOOP_PHASE_NONE;
            return;
        }
        loop->run.owes_turn = false;
        if (run_must_end(loop))
            return;
    }
}

void run_end_soon(floop *loop)
{
    loop->run.finishing = true;
    loop_interrupt(loop);
}

static int run_waiting(floop *loop, nanos length, const char *call)
{
    const int error = guard_outermost(loop, call);
    if (error)
        return error;
    drive_begin(loop, RUN_WAITING, length);
    drive_turns(loop);
    drive_end(loop);
    return 0;
}

int floop_run(floop *loop)
{
    return run_waiting(loop, NEVER, __func__);
}

int floop_run_for(floop *loop, double ms)
{
    const nanos length = nanos_from_ms(ms);
    return run_waiting(loop, length == LONGEST_TIME ? NEVER : length, __func__);
}

void floop_stop(floop *loop)
{
    if (guard_thread(loop, __func__) || loop->run.mode == RUN_NONE)
        return;
    loop->run.stopped = true;
    loop_interrupt(loop);
}
