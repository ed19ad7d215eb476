#include "scheduler/core/run.h"

void run_stop(floop *loop)
{
    loop->run.stopped = true;
    loop_interrupt(loop);
}

void run_end_soon(floop *loop)
{
    loop->run.finishing = true;
    loop_interrupt(loop);
}

void floop_stop(floop *loop)
{
    if (guard_thread(loop, __func__) == 0 && loop->run.mode != RUN_NONE)
        run_stop(loop);
}
