#include "scheduler/queues/timelines.h"

#include "scheduler/base/min_heap.h"
#include "scheduler/base/scaled_clock.h"
#include "scheduler/core/timing.h"
#include "scheduler/queues/deadlines.h"
#include "scheduler/queues/restart.h"

/* A line that has no timers left keeps room for this many. */
enum {
    KEPT_CAPACITY = 64
};

/* It lasts as long as the timer's id. */
struct line_timer {
    struct heap_item item;
    struct list link;
    struct timeline *line; /* It is NULL once the line is freed. */
    floop_id id;
    floop_fn *dropped;
    nanos set_at;    /* when it got its deadline, on the loop's clock */
    uint32_t number; /* It breaks ties with timers on other clocks. */
    bool must_sit_out_phase;
    bool is_strong;
};

/* The line's time at the timestamps of a frame and of the one before it. */
struct frame_mark {
    uint64_t number;
    nanos time, previous_time;
};

struct timeline {
    struct scaled_clock clock;
    struct frame_mark frame;
    struct list timers; /* all of them, oldest first, even those that are running or parked */
    size_t count;
    size_t strong_count; /* those that keep the loop alive unless the line is stopped */
    uint64_t next_sequence;
    struct min_heap waiting;
    struct line_timer *armed; /* the one that stands for the line in the wheel, or NULL */
    bool is_being_freed;
};

static bool is_stopped(const struct timeline *line)
{
    return scaled_clock_rate(&line->clock) == 0;
}

static struct line_timer *timer_of(const struct record *record)
{
    return record->extras->self;
}

/* The wheel cannot give back a timer that is about to run. So that one stays in it, and
 * timelines_take_due turns it away. */
static void disarm(floop *loop, struct timeline *line)
{
    if (!line->armed)
        return;
    const struct callback armed = callback_find(loop, line->armed->id);
    line->armed = NULL;
    if (armed.record && armed.record->place >= PLACE_WHEEL) {
        wheel_withdraw(&loop->wheel, &loop->slab, armed);
        loop_interrupt(loop);
    }
}

static void arm_first(floop *loop, struct timeline *line)
{
    disarm(loop, line);
    struct heap_item *item = min_heap_first(&line->waiting);
    if (!item || is_stopped(line))
        return;
    line->armed = CONTAINER_OF(item, struct line_timer, item);
    /* Its id may be ending, and timelines_forget then arms the next. */
    const struct callback first = callback_find(loop, line->armed->id);
    if (!first.record || first.record->place != PLACE_NONE)
        return;
    const nanos reached = scaled_clock_when(&line->clock, item->deadline);
    first.record->sequence = line->armed->number;
    deadlines_put_in_wheel(loop, first, nanos_max(reached, line->armed->set_at));
}

static bool is_first_due(const floop *loop, const struct timeline *line, nanos now)
{
    const struct record *first = line->armed ? callback_find(loop, line->armed->id).record : NULL;
    return first && first->deadline <= now;
}

static void start_waiting(floop *loop, struct line_timer *timer)
{
    min_heap_add(&timer->line->waiting, &timer->item);
    if (min_heap_first(&timer->line->waiting) == &timer->item)
        arm_first(loop, timer->line);
}

static void stop_waiting(floop *loop, struct line_timer *timer)
{
    min_heap_remove(&timer->line->waiting, &timer->item);
    if (timer->line->armed == timer)
        arm_first(loop, timer->line);
}

/* One moment, on the loop's clock and on a line. */
struct moment {
    nanos real, scaled;
};

static struct moment read_clocks(const floop *loop, const struct timeline *line)
{
    const nanos real = loop_time(loop);
    return (struct moment){real, scaled_clock_read(&line->clock, real)};
}

static void note_deadline(const floop *loop, struct line_timer *timer, nanos deadline,
                          struct moment now)
{
    timer->set_at = now.real;
    /* The line's time ends at END_OF_TIME, so it never reaches a deadline that was cut short. */
    timer->item.deadline = nanos_min(deadline, END_OF_TIME + 1);
    const nanos phase_time = loop->deadlines.phase_time;
    timer->must_sit_out_phase =
        phase_time >= 0 && deadline <= scaled_clock_read(&timer->line->clock, phase_time);
}

/* As on the loop's clock, a timer that is set in a timers phase does not run in that phase. */
static void wait_for_deadline(floop *loop, struct callback callback)
{
    struct line_timer *timer = timer_of(callback.record);
    if (timer->must_sit_out_phase)
        queue_link(&loop->queues, PLACE_NEXT_TURN, callback);
    else
        start_waiting(loop, timer);
}

static void set_deadline(floop *loop, struct callback callback, nanos deadline, struct moment now)
{
    note_deadline(loop, timer_of(callback.record), deadline, now);
    wait_for_deadline(loop, callback);
}

static void set_strong(floop *loop, struct line_timer *timer, bool is_strong)
{
    const ptrdiff_t change = (ptrdiff_t)is_strong - timer->is_strong;
    timer->is_strong = is_strong;
    timer->line->strong_count += (size_t)change;
    if (is_stopped(timer->line))
        callbacks_count_as_weak(loop, change);
}

struct timeline *timeline_new(floop *loop)
{
    struct timeline *line = calloc(1, sizeof *line);
    if (!line)
        return NULL;
    scaled_clock_init(&line->clock, loop_time(loop));
    list_init(&line->timers);
    return line;
}

static void drop(floop *loop, struct line_timer *timer)
{
    const floop_id id = timer->id;
    set_strong(loop, timer, false);
    timer->line = NULL;
    const struct callback callback = callback_find(loop, id);
    if (callback.record && !callback.record->running)
        guard_hook(loop, timer->dropped, callback.record->data);
    floop_cancel(loop, id);
}

void timeline_free(floop *loop, struct timeline *line)
{
    line->is_being_freed = true;
    timeline_set_rate(loop, line, 0);
    /* The heap goes first, so that it need not be kept in order as each timer leaves. */
    LIST_FOR_EACH (link, &line->timers)
        CONTAINER_OF(link, struct line_timer, link)->item.position = 0;
    min_heap_free(&line->waiting);
    for (struct list *link; (link = list_pop(&line->timers));)
        drop(loop, CONTAINER_OF(link, struct line_timer, link));
    free(line);
}

nanos timeline_now(const floop *loop, const struct timeline *line)
{
    return read_clocks(loop, line).scaled;
}

/* No frame visits the lines. Each catches up when it is asked, and before its rate changes. */
static void mark_frame(const floop *loop, struct timeline *line)
{
    const floop_frame *frame = &loop->rendering.info;
    struct frame_mark *mark = &line->frame;
    if (mark->number == frame->number)
        return;
    if (mark->number == 0 || mark->number + 1 != frame->number) {
        const nanos previous = nanos_from_ms(frame->time - frame->elapsed);
        mark->time = nanos_max(mark->time, scaled_clock_read(&line->clock, previous));
    }
    mark->number = frame->number;
    mark->previous_time = mark->time;
    /* A timestamp may lie in the future, so a later one can read less once the line has slowed. */
    mark->time = nanos_max(mark->time, scaled_clock_read(&line->clock, nanos_from_ms(frame->time)));
}

nanos timeline_frame_elapsed(const floop *loop, struct timeline *line)
{
    mark_frame(loop, line);
    return line->frame.time - line->frame.previous_time;
}

void timeline_set_rate(floop *loop, struct timeline *line, double rate)
{
    if (rate == scaled_clock_rate(&line->clock))
        return;
    mark_frame(loop, line);
    const ptrdiff_t stops = (ptrdiff_t)(rate == 0) - is_stopped(line);
    callbacks_count_as_weak(loop, stops * (ptrdiff_t)line->strong_count);
    const nanos now = loop_time(loop);
    scaled_clock_set_rate(&line->clock, now, rate);
    /* A timer that is due stays in place. The clock forgets old rates, so arming it anew at each
     * change could keep it behind other timers for ever. */
    if (rate == 0 || !is_first_due(loop, line, now))
        arm_first(loop, line);
}

bool timeline_add(floop *loop, struct timeline *line, struct callback timer, struct line_wait wait)
{
    if (!callback_extend(loop, timer) || !min_heap_reserve(&line->waiting, line->count + 1))
        return false;
    struct line_timer *added = malloc(sizeof *added);
    if (!added)
        return false;
    *added = (struct line_timer){.item.sequence = line->next_sequence++,
                                 .line = line,
                                 .id = callback_id(loop, timer),
                                 .dropped = wait.dropped};
    list_append(&line->timers, &added->link);
    line->count++;
    set_strong(loop, added, true);
    callback_set_owner(timer, timelines_forget, added);

    timer.record->extras->period = wait.delay;
    added->number = deadlines_take_number(loop);
    const nanos delay =
        wait.is_clamped ? deadlines_clamp(loop, timer.record, wait.delay) : wait.delay;
    const struct moment now = read_clocks(loop, line);
    set_deadline(loop, timer, now.scaled + delay, now);
    return true;
}

void timelines_forget(floop *loop, void *self)
{
    struct line_timer *timer = self;
    struct timeline *line = timer->line;
    if (line) {
        stop_waiting(loop, timer);
        set_strong(loop, timer, false);
        list_remove(&timer->link);
        if (--line->count == 0 && line->waiting.capacity > KEPT_CAPACITY)
            min_heap_free(&line->waiting);
    }
    free(timer);
}

bool timelines_take_due(floop *loop, const struct record *record)
{
    struct line_timer *timer = timer_of(record);
    struct timeline *line = timer->line;
    if (record->extras->is_restarted) {
        restart_complete(loop, callback_find(loop, timer->id));
        return false;
    }
    if (line->armed != timer)
        return false;
    /* A wait that is longer than the loop's clock can count saturates, as any timer's does. */
    const nanos now = loop->deadlines.phase_time;
    if (now < END_OF_TIME && timer->item.deadline > scaled_clock_read(&line->clock, now)) {
        arm_first(loop, line);
        return false;
    }
    stop_waiting(loop, timer);
    return true;
}

void timelines_repeat(floop *loop, struct callback interval, nanos began)
{
    const struct line_timer *timer = timer_of(interval.record);
    const struct moment now = read_clocks(loop, timer->line);
    const struct beat beat = {.due = timer->item.deadline,
                              .began = scaled_clock_read(&timer->line->clock, began),
                              .ended = now.scaled};
    set_deadline(loop, interval, deadlines_next_beat(loop, interval.record, beat), now);
}

bool timelines_restart(floop *loop, struct callback callback, nanos delay)
{
    struct record *record = callback.record;
    struct line_timer *timer = timer_of(record);
    if (!timer->line || timer->line->is_being_freed)
        return false;
    if (record->place == PLACE_NEXT_TURN)
        queue_remove(&loop->queues, &loop->slab, callback);
    stop_waiting(loop, timer);
    timer->item.sequence = timer->line->next_sequence++;
    timer->number = deadlines_take_number(loop);
    const struct moment now = read_clocks(loop, timer->line);
    note_deadline(loop, timer, now.scaled + deadlines_clamp(loop, record, delay), now);
    if (record->running || record->place == PLACE_DUE)
        record->extras->is_restarted = true;
    else
        wait_for_deadline(loop, callback);
    return true;
}

void timelines_complete_restart(floop *loop, struct callback callback)
{
    wait_for_deadline(loop, callback);
}

void timelines_unpark(floop *loop, const struct record *record)
{
    start_waiting(loop, timer_of(record));
}

void timelines_note_weak(floop *loop, const struct record *record)
{
    if (timer_of(record)->line)
        set_strong(loop, timer_of(record), !record->weak);
}

bool timelines_is_stopped(const struct record *record)
{
    const struct timeline *line = timer_of(record)->line;
    return line && is_stopped(line);
}
