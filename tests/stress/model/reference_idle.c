/* The reference's idle periods. */
#include "reference_turn.h"

static const struct context background = {.priority = FLOOP_PRIORITY_BACKGROUND};

static struct period {
    int64_t end;
    int64_t deadline; /* that its latest callback was given */
    int64_t told;     /* to the running callback, which may bring it nearer */
    int last_request; /* the ticket of the last request that is part of it */
    int work_before;  /* tasks and frames, up to its latest callback */
} period;

void reset_idle(void)
{
    period = (struct period){0};
}

void note_idle_request(void)
{
    if (current_phase() != FLOOP_PHASE_IDLE)
        period.deadline = 0;
}

static bool other_work_has_run(void)
{
    return period.work_before != reference.tasks + reference.frames;
}

int64_t idle_start_time(void)
{
    const struct item *request = first_in_queue(OP_IDLE);
    if (!request || most_urgent_task())
        return NO_TIME;
    return other_work_has_run() || request->joined <= period.last_request ? 0 : period.deadline;
}

/* When a host will next tick is an estimate. */
static int64_t next_work_time(void)
{
    if (reference.program->host_has_clock && first_in_queue(OP_FRAME))
        leave_order_open();
    return earlier(next_timer_time(), frame_start_time());
}

void run_idle_callback(void)
{
    struct item *request = first_in_queue(OP_IDLE);
    if (other_work_has_run() || reference.now >= period.deadline) {
        period.end = reference.now + 50 * MS;
        period.last_request = reference.tickets;
    }
    withdraw_timer(request);
    period.deadline = earlier(period.end, next_work_time());
    period.told = period.deadline;
    period.work_before = reference.tasks + reference.frames + 1;
    reference.tasks++;
    run_item(request, background, microseconds(period.deadline));
}

int64_t idle_time_left(void)
{
    return later(0, period.told - reference.now);
}

void shorten_idle_deadline(int64_t due)
{
    period.told = earlier(period.told, due);
}

void run_overdue_idle_callback(struct item *request)
{
    const uint32_t did_timeout = 1;
    period.told = reference.now;
    run_item(request, background, microseconds(reference.now) + did_timeout);
}
