/* Enough objects to make an abort or a release large, so that it finishes over later turns. The
 * program's own objects are then among those that wait. */
#include "library.h"

enum {
    CROWD_SIZE = 1100,
    HOARD_SIZE = 5000,
    CHAIN_LENGTH = 5000,
    MOST_USES = 3, /* in one program, since each is slow */
    NEVER_MS = 100000000,
};

struct member {
    struct group *group;
    bool is_released;
};

/* Objects that end together. */
struct group {
    int made, released;
    int64_t slept; /* by the first release */
    bool is_in_order;
    struct member members[HOARD_SIZE];
};

static struct group groups[MOST_USES];
static int uses;

void reset_bulk(void)
{
    for (uses = 0; uses < MOST_USES; uses++)
        groups[uses].made = groups[uses].released = 0;
    uses = 0;
}

void check_that_bulk_is_gone(void)
{
    for (int at = 0; at < uses; at++)
        require(groups[at].released == groups[at].made, "destroy completes a large release");
}

static void release_member(void *data)
{
    struct member *member = data;
    struct group *group = member->group;
    require(!member->is_released, "a release function runs once");
    member->is_released = true;
    const int place = group->released++;
    if (is_destroying())
        return;
    const int64_t slept = library_engine.now() - library.worked;
    if (place == 0)
        group->slept = slept;
    require(slept == group->slept, "the loop does not sleep until all is released");
    require(!group->is_in_order || member == &group->members[place],
            "an abort releases in the order of binding");
}

static void never_run(floop *loop, void *member)
{
    require(false, "a timer never fires early");
}

static floop_id set_distant_timer(floop *loop, const struct op *op, struct member *member)
{
    const floop_task_options delayed = {.delay_ms = NEVER_MS};
    if (op->flag)
        return floop_post_task(loop, never_run, &delayed, member);
    return floop_set_timeout(loop, never_run, NEVER_MS, member);
}

static int bind_crowd(floop *loop, const struct op *op, struct group *group)
{
    group->is_in_order = true;
    while (group->made < CROWD_SIZE) {
        struct member *member = &group->members[group->made];
        const floop_id id = set_distant_timer(loop, op, member);
        if (!id || floop_keep_alive(loop, id, false) < 0 ||
            floop_bind(loop, id, signal_of(op)) < 0 ||
            floop_on_release(loop, id, release_member) < 0) {
            floop_cancel(loop, id);
            return floop_last_error();
        }
        *member = (struct member){.group = group};
        group->made++;
    }
    return 0;
}

static floop_result pass(floop *loop, floop_result result, void *data)
{
    return result;
}

static int make_chain(floop *loop, const struct op *op)
{
    const floop_mark mark = floop_mark_borrowed(loop);
    floop_promise *end = library.promises[op->promise];
    for (int link = 0; end && link < CHAIN_LENGTH; link++)
        end = floop_then(end, pass, NULL, NULL);
    const int status = keep_promise(op, end);
    floop_release_since(loop, mark);
    return status;
}

static int release_hoard(floop *loop, const struct op *op, struct group *group)
{
    static floop_result items[HOARD_SIZE];
    group->is_in_order = false;
    for (; group->made < HOARD_SIZE; group->made++) {
        group->members[group->made] = (struct member){.group = group};
        items[group->made] = floop_pointer(&group->members[group->made], release_member);
    }
    const floop_result parts[] = {floop_list(items, HOARD_SIZE), make_pointer(op)};
    const floop_mark mark = floop_mark_borrowed(loop);
    floop_resolved(loop, floop_list(parts, 2));
    return floop_release_since(loop, mark);
}

int perform_bulk_op(const struct op *op)
{
    /* These would meet the failing allocation themselves, and so waste it. */
    if (uses == MOST_USES || is_destroying() || library.program->failing_request)
        return SKIPPED;
    switch (op->kind) {
    case OP_CROWD:
        return signal_of(op) ? bind_crowd(library.loop, op, &groups[uses++]) : SKIPPED;
    case OP_CHAIN:
        uses++;
        return make_chain(library.loop, op);
    default:
        return release_hoard(library.loop, op, &groups[uses++]);
    }
}
