/* The reference's timers: the clamp, their order, intervals and restarts. */
#include "reference_turn.h"

enum {
    FEW_TIMERS = 16
};

static int64_t clamped_delay(int ms, int nesting)
{
    static const int shortest[] = {[FLOOP_CLAMP_ALWAYS] = 4,
                                   [FLOOP_CLAMP_NESTED] = 4,
                                   [FLOOP_CLAMP_NODE] = 1,
                                   [FLOOP_CLAMP_NONE] = 0};
    const floop_clamp clamp = reference.program->clamp;
    const bool is_free = clamp == FLOOP_CLAMP_NESTED && nesting <= 5;
    return (is_free || ms > shortest[clamp] ? ms : shortest[clamp]) * MS;
}

void set_timer(struct item *item, int64_t delay)
{
    set_deadline(item, time_on(item->line) + delay);
    item->armed = ++reference.tickets;
}

void set_clamped_timer(struct item *timer, int ms)
{
    timer->ms = ms;
    timer->nesting = reference.nesting + 1;
    timer->period = clamped_delay(ms, reference.nesting);
    set_timer(timer, timer->period);
}

/* Among many timers, the loop may still wake for a deadline that is gone, and plan around it. */
void note_deadline_dropped(const struct item *timer)
{
    int waiting = 0;
    for (struct item *item = reference.items; item < end_of_items(); item++)
        waiting += item->live && item->due != NO_TIME;
    if (timer->due != NO_TIME && waiting > FEW_TIMERS)
        leave_order_open();
}

void withdraw_timer(struct item *timer)
{
    note_deadline_dropped(timer);
    timer->due = NO_TIME;
}

/* A timer that was ready for a timers phase may still take a step there, in which nothing runs. */
void note_timer_put_off(const struct item *timer)
{
    if (timer->due > reference.timers_ran_to)
        return;
    if (current_phase() == FLOOP_PHASE_TIMERS)
        reference.may_take_empty_step = true;
    else
        leave_order_open();
}

int restart_timer(struct item *timer, int ms)
{
    if (!timer->live)
        return FLOOP_ESTALE;
    if (timer->kind != OP_TIMEOUT && timer->kind != OP_INTERVAL)
        return FLOOP_EINVAL;
    if (timer->cancelled)
        return FLOOP_ESTALE;
    note_timer_put_off(timer);
    withdraw_timer(timer);
    timer->age = ++reference.tickets;
    set_clamped_timer(timer, ms);
    note_restarted(timer->job->id, ms);
    return 0;
}

static bool is_ticking(const struct item *item)
{
    return item->live && item->due != NO_TIME && !stands_still(item->line);
}

static bool is_ahead_on_line(const struct item *a, const struct item *b)
{
    return a->due_on_line < b->due_on_line || (a->due_on_line == b->due_on_line && a->age < b->age);
}

/* A line's own order comes first, even if one of its timers was set later in a pause. */
static bool waits_behind_another(const struct item *timer, int armed_by)
{
    for (const struct item *item = reference.items; timer->line && item < end_of_items(); item++) {
        if (item->line == timer->line && is_ticking(item) && item->armed <= armed_by &&
            is_ahead_on_line(item, timer))
            return true;
    }
    return false;
}

struct item *first_timer(int armed_by)
{
    struct item *first = NULL;
    for (struct item *item = reference.items; item < end_of_items(); item++) {
        if (!is_ticking(item) || item->armed > armed_by || waits_behind_another(item, armed_by))
            continue;
        if (!first || item->due < first->due || (item->due == first->due && item->age < first->age))
            first = item;
    }
    return first;
}

int64_t next_timer_time(void)
{
    const struct item *timer = first_timer(reference.tickets);
    return timer ? timer->due : NO_TIME;
}

bool has_due_timer_held_since(int64_t time)
{
    for (const struct item *item = reference.items; item < end_of_items(); item++) {
        if (item->live && item->due <= reference.now && may_have_stood_since(item->line, time))
            return true;
    }
    return false;
}

static void run_interval(struct item *interval)
{
    const int64_t began = time_on(interval->line);
    int64_t beat = interval->due_on_line;
    call_queued(interval, (struct context){0}, 0);
    if (!interval->live || out_of_fuel()) {
        interval->live = false;
        release_data(interval->job);
        return;
    }
    if (interval->due != NO_TIME)
        return; /* It has restarted itself. */
    const int64_t now = time_on(interval->line);
    const int64_t period = clamped_delay(interval->ms, interval->nesting++);
    if (period == 0 || period != interval->period)
        beat = now + period;
    while (period > 0 && (beat <= began || beat < now))
        beat += period;
    interval->period = period;
    set_timer(interval, beat - now);
}

void run_timer(struct item *timer)
{
    if (timer->kind == OP_INTERVAL) {
        run_interval(timer);
    } else if (timer->kind == OP_IDLE) {
        run_overdue_idle_callback(timer);
    } else if (timer->kind == OP_TASK) {
        timer->due = NO_TIME;
        timer->joined = ++reference.tickets;
    } else {
        run_item(timer, (struct context){0}, 0);
    }
}
