#include "scheduler/drive.h"

#include "scheduler/checks/checks.h"
#include "scheduler/core/run.h"
#include "scheduler/frames/host_clock.h"
#include "scheduler/frames/next_frame.h"
#include "scheduler/host.h"
#include "scheduler/poll_phase.h"
#include "scheduler/queues/inputs.h"
#include "scheduler/queues/leftovers.h"
#include "scheduler/turn.h"
#include "scheduler/work_left.h"

void drive_begin(floop *loop, enum run_mode mode, nanos length, struct c_frame frame)
{
    const nanos now = loop_time(loop);
    run_open(loop, mode, now, length, frame);
    if (checks_are_on())
        checks_note_run(loop);
    leftovers_begin_taking(loop);
    poll_phase_begin_run(loop, now);
    next_frame_begin_run(loop, now);
}

/* A host with a wake callback does not ask floop_timeout, which gathers input before its wait. A
 * bracket may be inside the window system's own code, so gathering is left to a dispatch. */
static void gather_for_host(floop *loop, enum run_mode ended)
{
    if (ended == RUN_DISPATCH)
        inputs_gather(loop);
    else
        inputs_gather_soon(loop);
}

void drive_end(floop *loop)
{
    const enum run_mode mode = loop->run.mode;
    const bool was_endless = mode == RUN_WAITING && loop->run.end == NEVER;
    run_close(loop);
    /* Otherwise another run will follow, and the code between the two can cost a frame too. */
    if (mode == RUN_WAITING && !loop_is_alive(loop))
        leftovers_stop_taking();
    /* Memory goes back in idle turns, but no more may come. A run with a set length is a part
     * of someone's frame, so it takes only one step. */
    while (loop->slab.may_shrink && loop->callbacks.live == 0) {
        slab_shrink(&loop->slab);
        if (!was_endless)
            break;
    }
    host_clock_ask(loop);
    if (loop->host.caller)
        gather_for_host(loop, mode);
    if (loop->host.doorbell)
        host_prepare_wait(loop);
}

static bool needs_another_turn(floop *loop)
{
    const struct run *run = &loop->run;
    if (run->mode == RUN_WAITING && !loop_is_alive(loop))
        return false;
    const bool may_wait = run->mode == RUN_WAITING && loop->timing.now < run->end;
    return may_wait || loop->poll_phase.must_ask || next_work_time(loop) <= loop->timing.now;
}

/* A turn whose run ended during its sleep has nothing left to do. So the next run begins a new one,
 * as it does in virtual time. */
static bool time_ran_out_asleep(const floop *loop)
{
    return loop->turn.phase == PHASE_POLL && !loop->run.stopped && !loop->run.finishing &&
           !task_is_runnable(loop);
}

void drive_turns(floop *loop)
{
    stack_clear(loop);
    timing_restart(loop);
    if (!turn_serve_priorities(loop))
        return;
    while (loop->turn.phase != PHASE_NONE || needs_another_turn(loop)) {
        if (!turn_run(loop)) {
            if (time_ran_out_asleep(loop))
                turn_abandon(loop);
            return;
        }
        run_note_whole_turn(loop);
        leftovers_begin_taking(loop); /* A callback may have run another loop. */
        if (run_must_end(loop))
            return;
    }
}

bool drive_until_done(floop *loop, bool is_done)
{
    drive_begin(loop, RUN_WAITING, NEVER, THIS_C_FRAME);
    if (is_done)
        run_end_soon(loop);
    drive_turns(loop);
    const bool stopped = loop->run.stopped;
    drive_end(loop);
    return stopped;
}

static int run_waiting(floop *loop, nanos length, const char *call)
{
    const int error = guard_outermost(loop, TO_RUN, call);
    if (error)
        return error;
    drive_begin(loop, RUN_WAITING, length, THIS_C_FRAME);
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
