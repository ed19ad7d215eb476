/* The reference's frames, on the timer grid. */
#include "reference_turn.h"

static struct frames {
    int cap_ms;
    int64_t start;   /* of the requested frame */
    bool rested;     /* when that was requested */
    bool unfinished; /* a frame has begun and not ended */
    bool ended_a_run;
    int last_request;    /* the ticket of the last request that is part of it */
    int64_t time, ended; /* of the last frame */
    int64_t shares_began, tasks_go_first_until;
    int tasks_before; /* how many had run when the last frame ended */
    int tasks_before_poll;
    int64_t longest_task, longest_frame;
    int frames_before_posted_task;
} frames;

static int64_t period(void)
{
    return (frames.cap_ms ? frames.cap_ms : reference.program->frame_ms) * MS;
}

void reset_frames(void)
{
    frames = (struct frames){0};
}

static void plan(void)
{
    frames.rested = reference.frames == 0 || reference.now - frames.ended >= 2 * period();
    frames.start = frames.rested ? reference.now : frames.time + period();
    while (reference.now > frames.ended && frames.start + period() <= reference.now)
        frames.start += period();
}

/* A new cap takes effect from the next frame, on a grid that is the pacer's to choose. */
void cap_frames(int period_ms)
{
    if (period_ms == frames.cap_ms)
        return;
    frames.cap_ms = period_ms;
    if (reference.frames > 0 || first_in_queue(OP_FRAME) || reference.program->host_has_clock)
        leave_order_open();
}

void note_frame_request(void)
{
    if (!first_in_queue(OP_FRAME) && !frames.unfinished)
        plan();
    /* When a host will next tick is an estimate. */
    if (reference.program->host_has_clock && current_phase() == FLOOP_PHASE_IDLE)
        leave_order_open();
    shorten_idle_deadline(later(frames.start, reference.now));
}

int64_t frame_start_time(void)
{
    if (reference.program->host_has_clock)
        return NO_TIME;
    return first_in_queue(OP_FRAME) && !frames.unfinished ? frames.start : NO_TIME;
}

bool frame_is_unfinished(void)
{
    return frames.unfinished;
}

/* The millisecond after a frame, less the time that another task would probably take. */
static bool share_has_room(void)
{
    const int tasks = reference.tasks - frames.tasks_before;
    const int64_t spent = reference.now - frames.shares_began;
    return spent + (tasks ? spent / tasks : 0) <= MS;
}

static bool work_is_overdue(int64_t polled_at)
{
    return next_timer_time() < frames.ended || first_sender(FLOOP_PHASE_PENDING) ||
           first_sender(FLOOP_PHASE_POLL) || polled_at < frames.ended - MS / 2;
}

bool frame_holds_tasks(void)
{
    return reference.now >= later(frame_start_time(), frames.tasks_go_first_until) &&
           !frames.rested && frames.frames_before_posted_task == reference.frames &&
           share_has_room();
}

bool frame_is_due(bool run_has_polled, int64_t polled_at)
{
    const bool task_has_run = reference.tasks > frames.tasks_before;
    if (reference.now < frame_start_time())
        return false;
    if (frames.rested && (task_has_run || !frames.ended_a_run))
        return true;
    if (work_is_overdue(polled_at) && share_has_room())
        return false;
    if (task_is_runnable())
        return task_has_run && reference.now >= frames.tasks_go_first_until;
    if (!task_has_run)
        return run_has_polled;
    return reference.now >= frames.tasks_go_first_until ||
           reference.tasks == frames.tasks_before_poll;
}

void note_poll(void)
{
    frames.tasks_before_poll = reference.tasks;
}

void note_start_of_run(void)
{
    if (reference.tasks != frames.tasks_before)
        return;
    frames.shares_began = reference.now;
    if (frames.tasks_go_first_until)
        frames.tasks_go_first_until = reference.now + period() / 4;
}

void note_whether_frame_ended_run(bool it_did)
{
    frames.ended_a_run = it_did;
}

static void begin_frame(void)
{
    frames.unfinished = true;
    frames.last_request = reference.tickets;
    if (frames.rested || reference.program->host_has_clock)
        frames.time = reference.now;
    while (frames.time + period() <= reference.now)
        frames.time += period();
    reference.frames++;
}

void run_frame(void)
{
    const int64_t began = reference.now;
    if (!frames.unfinished)
        begin_frame();
    struct item *request = NULL;
    while (!reference.stopped && (request = first_in_queue(OP_FRAME)) &&
           request->joined <= frames.last_request) {
        run_item(request, (struct context){0}, microseconds(frames.time));
        checkpoint();
    }
    if (reference.stopped)
        return;
    frames.unfinished = false;
    frames.ended = frames.shares_began = reference.now;
    frames.longest_frame = later(frames.longest_frame, frames.ended - began);
    frames.tasks_before = reference.tasks;
    frames.tasks_go_first_until = frames.ended - began > period() ? frames.ended + period() / 4 : 0;
    plan();
}

void note_posted_task(int64_t cost)
{
    frames.longest_task = later(frames.longest_task, cost);
    frames.frames_before_posted_task = reference.frames;
}

/* Whether a task is held back for a frame rests on estimates. It is not if it would be the first
 * since the last frame, or if even the longest task and the longest frame would fit. */
void consider_holding_tasks(void)
{
    const int64_t start = frame_start_time();
    if (start == NO_TIME || reference.now >= start || !most_urgent_task() ||
        frames.frames_before_posted_task != reference.frames)
        return;
    if (reference.now + frames.longest_task > later(start, start + period() - frames.longest_frame))
        leave_order_open();
}
