/* The reference's time lines. Each change of speed works out every timer's real deadline anew. */
#include "reference.h"

/* Times on this grid are whole microseconds, and too far apart to share a wake-up. */
static const int64_t GRID = MS / 8;

enum {
    RATES_REMEMBERED = 8
};

struct line {
    double rate;
    bool paused;
    int64_t changed, time_then; /* when its speed last changed, on the loop's clock and its own */
};

static struct line *lines[LINE_SLOTS];

static struct line *new_line(void)
{
    struct line *line = NEW(struct line);
    *line = (struct line){.rate = 1, .changed = reference.now};
    return line;
}

void reset_lines(void)
{
    for (int slot = 0; slot < LINE_SLOTS; slot++)
        lines[slot] = new_line();
}

struct line *line_in_slot(int slot)
{
    return slot == NONE ? NULL : lines[slot];
}

bool stands_still(const struct line *line)
{
    return line && (line->paused || line->rate == 0);
}

bool may_have_stood_since(const struct line *line, int64_t time)
{
    return stands_still(line) || (line && line->changed > time);
}

static int64_t on_grid(double time)
{
    if ((int64_t)time % GRID != 0)
        leave_order_open();
    return (int64_t)time;
}

int64_t time_on(const struct line *line)
{
    if (!line)
        return reference.now;
    if (stands_still(line))
        return line->time_then;
    return line->time_then + on_grid((double)(reference.now - line->changed) * line->rate);
}

/* While the line stands still, the real deadline only shows that the timer is set. */
void set_deadline(struct item *timer, int64_t due_on_line)
{
    const struct line *line = timer->line;
    const double rate = line && !stands_still(line) ? line->rate : 1;
    timer->due_on_line = due_on_line;
    timer->changes_overdue = 0;
    timer->due = reference.now + on_grid((double)(due_on_line - time_on(line)) / rate);
    if (!stands_still(line))
        shorten_idle_deadline(timer->due);
}

/* A timer that is overdue keeps its place, for as long as its line remembers the rate. */
static void follow_line(struct item *timer)
{
    const struct line *line = timer->line;
    if (stands_still(line))
        note_timer_put_off(timer);
    if (timer->due_on_line > line->time_then)
        set_deadline(timer, timer->due_on_line);
    else if (++timer->changes_overdue >= RATES_REMEMBERED)
        leave_order_open();
    if (!stands_still(line))
        shorten_idle_deadline(timer->due);
}

static void set_speed(struct line *line, double rate, bool paused)
{
    const bool drops_deadlines = !stands_still(line) && (paused || rate != line->rate);
    *line = (struct line){rate, paused, reference.now, time_on(line)};
    for (struct item *item = reference.items; item < end_of_items(); item++) {
        if (!item->live || item->line != line || item->due == NO_TIME)
            continue;
        if (drops_deadlines)
            note_deadline_dropped(item);
        follow_line(item);
    }
}

/* No timer may restart while the older ones are being cancelled. */
static void replace_line(int slot)
{
    const struct line *old = lines[slot];
    lines[slot] = new_line();
    for (struct item *item = reference.items; item < end_of_items(); item++)
        item->cancelled |= item->line == old;
    for (struct item *item = reference.items; item < end_of_items(); item++) {
        if (item->line != old || !item->live)
            continue;
        abort_item(item);
        if (item->expires && !item->running)
            abandon_signal(item->expires);
    }
}

int perform_reference_line_op(const struct op *op)
{
    struct line *line = lines[line_slot(op)];
    switch (op->kind) {
    case OP_LINE:
        replace_line(line_slot(op));
        return 0;
    case OP_PAUSE:
    case OP_RESUME:
        set_speed(line, line->rate, op->kind == OP_PAUSE);
        return 0;
    case OP_RATE:
        set_speed(line, line_rate(op), line->paused);
        return 0;
    default:
        return (int)microseconds(time_on(line));
    }
}
