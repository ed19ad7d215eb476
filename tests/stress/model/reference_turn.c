/* The reference's runs and turns. A run may end anywhere in a turn, and the next goes on there. */
#include "reference_turn.h"

#include "world.h"

static const int64_t SLICE = MS;

static struct turn {
    floop_phase phase;
    int64_t began; /* the phase */
    int last_ticket, tasks_before;
} turn;

static struct course {
    int64_t end;
    const struct promise *until;
    bool may_sleep;
    bool has_polled;
    int64_t polled_at;
    bool owes_turn; /* a run for no time still makes one */
    int owed_tasks;
    int work_before;
} course;

void reset_turn(void)
{
    turn = (struct turn){0};
    reset_frames();
    reset_idle();
}

floop_phase current_phase(void)
{
    if (!reference.running)
        return FLOOP_PHASE_NONE;
    if (frame_is_unfinished())
        return FLOOP_PHASE_FRAME;
    return reference.is_outside_turn ? FLOOP_PHASE_NONE : turn.phase;
}

static bool must_end(void)
{
    if (reference.stopped || has_settled(course.until))
        return true;
    if (!course.may_sleep)
        return reference.now >= course.end &&
               reference.tasks + reference.frames > course.work_before;
    if (course.owed_tasks > 0 && most_urgent_task())
        return false;
    /* A timer that was put off, or whose line has stood, may still count as due by the end. */
    if (reference.now > course.end && turn.phase == FLOOP_PHASE_TIMERS &&
        (reference.may_take_empty_step ||
         has_due_timer_held_since(earlier(turn.began, course.end))))
        leave_order_open();
    return reference.now > course.end && !course.owes_turn && next_timer_time() > course.end &&
           frame_start_time() > course.end;
}

/* An empty step may count as the one task that a run or a frame waits for. */
static void begin_counting_tasks(void)
{
    if (reference.may_take_empty_step)
        leave_order_open();
}

/* Microtask > AnimationFrame. Returns whether a task may follow. */
static bool serve_priorities(void)
{
    checkpoint();
    if (!must_end() &&
        (frame_is_due(course.has_polled, course.polled_at) || frame_is_unfinished())) {
        run_frame();
        begin_counting_tasks();
        note_whether_frame_ended_run(must_end());
    }
    consider_holding_tasks();
    return !must_end();
}

static int64_t next_work_time(void)
{
    if (task_is_runnable() || has_microtasks() || frame_is_unfinished())
        return 0;
    return earlier(next_timer_time(), earlier(frame_start_time(), idle_start_time()));
}

static void poll(void)
{
    for (struct item *item = reference.items; item < end_of_items(); item++) {
        if (item->kind == OP_SEND && !item->joined) {
            item->waits_in = FLOOP_PHASE_POLL;
            item->joined = ++reference.tickets;
        }
    }
    course.has_polled = true;
    note_poll();
    reference.closing_a_sender = false;
    const int64_t wake = earlier(next_work_time(), course.end);
    if (course.may_sleep && keeps_loop_alive() && wake > reference.now) {
        require(wake != NO_TIME, "no program sleeps for ever");
        reference.now = wake;
    }
    course.polled_at = reference.now;
}

static bool may_skip_poll(void)
{
    return world_skips_polls && course.has_polled && task_is_runnable() &&
           reference.now - course.polled_at < SLICE / 2;
}

static bool has_run_a_task(void)
{
    return reference.tasks > turn.tasks_before;
}

static bool slice_is_spent(void)
{
    return has_run_a_task() && reference.now >= turn.began + SLICE;
}

static struct item *if_older_than_phase(struct item *item)
{
    return item && item->joined <= turn.last_ticket ? item : NULL;
}

static struct item *next_polled_sender(void)
{
    struct item *sender = NULL;
    while ((sender = first_sender(FLOOP_PHASE_POLL)) && slice_is_spent()) {
        sender->waits_in = FLOOP_PHASE_PENDING;
        sender->joined = ++reference.tickets;
    }
    return sender;
}

/* The phase table. */
static struct item *next_task(void)
{
    struct item *timer = first_timer(turn.last_ticket);
    switch (turn.phase) {
    case FLOOP_PHASE_TIMERS:
        return timer && timer->due <= turn.began ? timer : NULL;
    case FLOOP_PHASE_TASKS:
        if (slice_is_spent() || (has_run_a_task() && next_timer_time() <= reference.now))
            return NULL;
        return frame_holds_tasks() ? NULL : most_urgent_task();
    case FLOOP_PHASE_PENDING:
        return slice_is_spent() ? NULL : if_older_than_phase(first_sender(FLOOP_PHASE_PENDING));
    case FLOOP_PHASE_POLL:
        return next_polled_sender();
    case FLOOP_PHASE_CHECK:
        return if_older_than_phase(first_in_queue(OP_IMMEDIATE));
    case FLOOP_PHASE_IDLE:
        if (slice_is_spent() || task_is_runnable() || reference.now >= frame_start_time())
            return NULL;
        return reference.now >= idle_start_time() ? first_in_queue(OP_IDLE) : NULL;
    default:
        return NULL;
    }
}

static void run_task(struct item *task)
{
    const int64_t began = reference.now;
    if (turn.phase == FLOOP_PHASE_IDLE) {
        run_idle_callback();
        return;
    }
    reference.tasks++;
    /* A delayed task that fell due by the end point has yet to run, in the tasks phase. */
    if (turn.phase == FLOOP_PHASE_TIMERS && task->kind == OP_TASK && task->due <= course.end)
        course.owed_tasks++;
    if (turn.phase == FLOOP_PHASE_TASKS && course.owed_tasks > 0)
        course.owed_tasks--;
    if (turn.phase == FLOOP_PHASE_TIMERS)
        run_timer(task);
    else if (task->kind == OP_SEND)
        run_post(task);
    else
        run_item(task, task->context, 0);
    checkpoint();
    if (turn.phase == FLOOP_PHASE_TASKS)
        note_posted_task(reference.now - began);
}

static bool begin_next_phase(void)
{
    bool goes_on = true;
    reference.may_take_empty_step = false;
    if (turn.phase == FLOOP_PHASE_IDLE) {
        turn.phase = FLOOP_PHASE_NONE;
        course.owes_turn = false;
        return !must_end();
    }
    if (++turn.phase == FLOOP_PHASE_POLL && !may_skip_poll()) {
        poll();
        goes_on = serve_priorities();
    }
    turn = (struct turn){turn.phase, reference.now, reference.tickets, reference.tasks};
    if (turn.phase == FLOOP_PHASE_TIMERS)
        reference.timers_ran_to = reference.now;
    return goes_on;
}

static bool needs_another_turn(void)
{
    if (course.may_sleep && !keeps_loop_alive())
        return false;
    return (course.may_sleep && reference.now < course.end) || !course.has_polled ||
           next_work_time() <= reference.now;
}

static void run_turns(void)
{
    bool goes_on = true;
    while (goes_on && (turn.phase != FLOOP_PHASE_NONE || needs_another_turn())) {
        struct item *task = next_task();
        if (task)
            run_task(task);
        goes_on = task ? serve_priorities() : begin_next_phase();
    }
    /* A turn whose time ran out in the poll phase, with nothing left to run, is over. */
    if (turn.phase == FLOOP_PHASE_POLL && !reference.stopped && !has_settled(course.until) &&
        !task_is_runnable())
        turn.phase = FLOOP_PHASE_NONE;
}

static int follow_course(struct course planned)
{
    course = planned;
    course.polled_at = reference.now;
    course.owes_turn = course.end == reference.now;
    course.work_before = reference.tasks + reference.frames;
    reference.running = true;
    begin_counting_tasks();
    note_start_of_run();
    if (serve_priorities())
        run_turns();
    reference.running = reference.stopped = false;
    return 0;
}

int tick_frame(void)
{
    reference.running = reference.is_outside_turn = true;
    checkpoint();
    if (!reference.stopped && frame_is_unfinished())
        run_frame();
    if (!reference.stopped && first_in_queue(OP_FRAME))
        run_frame();
    reference.running = reference.is_outside_turn = reference.stopped = false;
    return 0;
}

int run_loop(int64_t end, const struct promise *until)
{
    return follow_course((struct course){.end = end, .until = until, .may_sleep = true});
}

int dispatch_loop(int64_t end)
{
    return follow_course((struct course){.end = end});
}
