#include <math.h>

#include "support.h"

void log_name(floop *loop, void *data)
{
    note("%s", (const char *)data);
}

void log_time(floop *loop, void *data)
{
    note("%s@%.15g", (const char *)data, round(floop_now(loop) * 1000) / 1000);
}

void log_phase(floop *loop, void *data)
{
    note("%s:%s", (const char *)data, floop_phase_name(floop_current_phase(loop)));
}

void log_frame(floop *loop, const floop_frame *frame, void *data)
{
    log_name(loop, data);
}

void log_idle(floop *loop, const floop_idle *idle, void *data)
{
    log_name(loop, data);
}

void log_event(floop *loop, const floop_event *event, void *data)
{
    log_name(loop, data);
}

floop_result log_result(floop *loop, floop_result result, void *data)
{
    note("%s%s", (const char *)data, describe(result));
    return result;
}

void log_release(void *data)
{
    note("~%s", (const char *)data);
}

void count_release(void *data)
{
    int *count = data;
    ++*count;
}

void count_call(floop *loop, void *data)
{
    count_release(data);
}

void do_nothing(floop *loop, void *data)
{
}

void stop_loop(floop *loop, void *data)
{
    floop_stop(loop);
}

int aborts_seen;

floop_result check_abort_turn(floop *loop, floop_result result, void *data)
{
    assert_int_equal(result.error, FLOOP_EABORTED);
    assert_int_equal(*(const int *)data, aborts_seen++);
    return floop_nothing();
}
