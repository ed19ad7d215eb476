#include "webapi/fs/read_turns.h"

#include <frameloop/timers.h>

#include "scheduler/platform/files.h"

enum {
    /* The eighths of the process's descriptors that may be in use, by anyone, when a read opens its
     * file. Streams get more, since each may have to be open before any can end. */
    FILE_EIGHTHS = 4,
    STREAM_EIGHTHS = 6,
    NESTED_EXTRA_EIGHTHS = 1,
    /* If no file has had its turn for this long, the paused reads may be waiting for the rest. */
    STALL_MS = 250,
};

/* The lines of files come first. */
enum {
    FILE_LINES = 2,
    ALL_LINES = 4
};

struct line {
    struct list waiting;      /* in call order */
    struct read_turn *trying; /* the one of them that is on the pool */
    bool may_have_room;       /* Something has changed since the last try began. */
    atomic_size_t refused;    /* those that wait, or will once the loop hears of their step */
    size_t holders;
    uint64_t newest_served;
};

struct read_turns {
    floop *loop;
    struct line lines[ALL_LINES];
    uint64_t tickets;
    size_t in_chunk;
    floop_id stall_timer;
    bool has_moved; /* A file has had its turn since the timer was set. */
    bool lends;     /* Files go on with a loan, and do not wait. */
};

static struct read_turn *turn_of(struct list *link)
{
    return CONTAINER_OF(link, struct read_turn, link);
}

static struct line *line_of(const struct read_turn *turn)
{
    return &turn->turns->lines[(turn->is_stream ? FILE_LINES : 0) + turn->is_nested];
}

static enum grant grant_for(const struct read_turn *turn)
{
    const struct line *line = line_of(turn);
    /* A stream that was overtaken must not wait for later ones: their writer may serve it first. */
    if (line->holders == 0 || (turn->is_stream && turn->ticket < line->newest_served))
        return GRANT_KEEP;
    return !turn->is_stream && turn->turns->lends ? GRANT_LOAN : GRANT_NOTHING;
}

static void try_first(struct line *line)
{
    if (line->trying || !line->may_have_room || list_is_empty(&line->waiting))
        return;
    line->may_have_room = false;
    line->trying = turn_of(line->waiting.next);
    line->trying->grant = grant_for(line->trying);
    line->trying->held_in_line = line->holders;
    pool_job_submit(line->trying->job);
}

static void offer_room(struct read_turns *turns)
{
    for (int i = 0; i < ALL_LINES; i++)
        turns->lines[i].may_have_room = true;
}

static floop_fn check_for_stall;

static void advance(struct read_turns *turns)
{
    if (loop_is_closing(turns->loop))
        return;
    const struct line *files = turns->lines;
    if (files[0].holders + files[1].holders == 0)
        turns->lends = false;
    if (list_is_empty(&files[0].waiting) && list_is_empty(&files[1].waiting)) {
        if (turns->stall_timer)
            floop_cancel(turns->loop, turns->stall_timer);
        turns->stall_timer = 0;
    } else if (!turns->stall_timer && !turns->lends) {
        turns->has_moved = false;
        turns->stall_timer = floop_set_timeout(turns->loop, check_for_stall, STALL_MS, turns);
        turns->lends = !turns->stall_timer;
        offer_room(turns);
    }
    for (int i = 0; i < ALL_LINES; i++)
        try_first(&turns->lines[i]);
}

static void check_for_stall(floop *loop, void *data)
{
    (void)loop;
    struct read_turns *turns = data;
    turns->stall_timer = 0;
    turns->lends = !turns->has_moved && turns->in_chunk > 0;
    offer_room(turns);
    advance(turns);
}

static bool start_turns(floop *loop, void *state)
{
    struct read_turns *turns = state;
    turns->loop = loop;
    for (int i = 0; i < ALL_LINES; i++)
        list_init(&turns->lines[i].waiting);
    return true;
}

bool turn_begin(struct read_turn *turn, struct pool_job *job)
{
    static const struct local_type type = {sizeof(struct read_turns), .start = start_turns};
    struct read_turns *turns = local_get(job->request.loop, &type);
    if (turns)
        *turn = (struct read_turn){turns, job, .ticket = ++turns->tickets,
                                   .is_nested = turns->in_chunk > 0};
    return turns != NULL;
}

bool turn_may_keep(struct read_turn *turn)
{
    struct line *line = line_of(turn);
    const unsigned eighths = (turn->is_stream ? STREAM_EIGHTHS : FILE_EIGHTHS) +
                             (turn->is_nested ? NESTED_EXTRA_EIGHTHS : 0);
    const size_t held = turn->is_waiting ? turn->held_in_line : SIZE_MAX;
    const bool would_overtake = !turn->was_refused && line->refused > 0;
    if (turn->grant == GRANT_KEEP || (!would_overtake && file_table_has_room(eighths, held)))
        return true;
    if (!turn->was_refused)
        line->refused++;
    turn->was_refused = true;
    return false;
}

void turn_wait(struct read_turn *turn)
{
    struct line *line = line_of(turn);
    if (turn->is_waiting) {
        line->trying = NULL;
    } else {
        /* First steps end nearly in call order, so its place is near the end. */
        struct list *before = line->waiting.prev;
        while (before != &line->waiting && turn_of(before)->ticket > turn->ticket)
            before = before->prev;
        list_prepend(before, &turn->link);
        turn->is_waiting = true;
        line->may_have_room |= before == &line->waiting;
    }
    advance(turn->turns);
}

void turn_report(struct read_turn *turn, bool is_open)
{
    if (!turn->was_refused && turn->is_holding == is_open)
        return;
    struct line *line = line_of(turn);
    if (turn->was_refused)
        line->refused--;
    if (turn->is_waiting)
        list_remove(&turn->link);
    turn->was_refused = turn->is_waiting = false;
    line->may_have_room = true;
    if (line->trying == turn) {
        line->trying = NULL;
        turn->turns->has_moved |= !turn->is_stream;
    }
    if (is_open) {
        line->holders++;
        if (turn->ticket > line->newest_served)
            line->newest_served = turn->ticket;
    } else if (turn->is_holding) {
        line->holders--;
        offer_room(turn->turns);
    }
    turn->is_holding = is_open;
    advance(turn->turns);
}

void turn_set_in_chunk(struct read_turn *turn, bool is_in_chunk)
{
    if (is_in_chunk && !turn->is_in_chunk)
        turn->turns->in_chunk++;
    else if (!is_in_chunk && turn->is_in_chunk)
        turn->turns->in_chunk--;
    turn->is_in_chunk = is_in_chunk;
}

void turn_end(struct read_turn *turn)
{
    turn_set_in_chunk(turn, false);
    turn_report(turn, false);
}
