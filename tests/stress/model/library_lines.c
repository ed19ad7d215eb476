/* The library's side of time lines. */
#include <math.h>

#include "library.h"
#include "world.h"

static int line_serials[LINE_SLOTS];

static void set_line(int slot, floop_timeline *line)
{
    floop_timeline *old = library.lines[slot];
    library.lines[slot] = line;
    line_serials[slot] = ++library.serials;
    floop_timeline_release(old);
}

void fill_line_slots(void)
{
    for (int slot = 0; slot < LINE_SLOTS; slot++)
        set_line(slot, floop_timeline_create(library.loop));
}

void empty_line_slots(void)
{
    for (int slot = 0; slot < LINE_SLOTS; slot++)
        set_line(slot, NULL);
}

int64_t library_line_now(int slot)
{
    return library.lines[slot] ? llround(floop_timeline_now(library.lines[slot]) * 1000) : 0;
}

floop_id set_line_timer(struct job *job, floop_fn *fn)
{
    const struct op *op = job->op;
    job->line = line_serials[op->line];
    if (op->kind == OP_TIMEOUT)
        return floop_timeline_set_timeout(library.lines[op->line], fn, op->ms, job);
    return floop_timeline_set_interval(library.lines[op->line], fn, op->ms, job);
}

void check_line_of(const struct job *job)
{
    if (!job->line)
        return;
    const floop_timeline *line = library.lines[job->op->line];
    require(job->line == line_serials[job->op->line], "a released line fires no timer");
    require(!floop_timeline_paused(line) && floop_timeline_rate(line) > 0,
            "a line that stands still fires no timer");
}

/* The world must look anew at which timers are due. */
static int after_change_of_speed(int status)
{
    world_work(library.loop, 0);
    return status;
}

int perform_line_op(const struct op *op)
{
    floop_timeline *line = library.lines[line_slot(op)];
    switch (op->kind) {
    case OP_LINE:
        line = floop_timeline_create(library.loop);
        if (!line)
            return floop_last_error();
        set_line(line_slot(op), line);
        return 0;
    case OP_PAUSE:
        return after_change_of_speed(floop_timeline_pause(line));
    case OP_RESUME:
        return after_change_of_speed(floop_timeline_resume(line));
    case OP_RATE:
        return after_change_of_speed(floop_timeline_set_rate(line, line_rate(op)));
    default:
        return is_destroying() ? SKIPPED : (int)library_line_now(line_slot(op));
    }
}
