#include "scheduler/queues/chores.h"

#include "scheduler/core/guard.h"
#include "scheduler/core/stack.h"
#include "scheduler/core/tripwire.h"

void chores_init(floop *loop)
{
    list_init(&loop->chores.waiting);
}

static bool take_step(floop *loop, struct chore *chore)
{
    guard_begin_hook(loop);
    const bool more_is_left = chore->step(loop, chore);
    guard_end_hook(loop);
    return more_is_left;
}

static void finish(floop *loop, struct chore *chore)
{
    while (take_step(loop, chore))
        continue;
}

void chores_add(floop *loop, struct chore *chore)
{
    if (loop->guard.closing) {
        finish(loop, chore);
        return;
    }
    /* A call that only cancels has not woken the host. */
    guard_settle(loop, __func__);
    list_append(&loop->chores.waiting, &chore->link);
}

/* glibc puts off merging small freed blocks until a large one is asked for. After a whole chore,
 * that would hold up some later call for tens of milliseconds. */
static void have_freed_blocks_merged(void)
{
    void *volatile large = malloc(2048);
    free(large);
}

void chores_run_next(floop *loop)
{
    struct chores *chores = &loop->chores;
    struct chore *chore = CONTAINER_OF(list_pop(&chores->waiting), struct chore, link);
    chores->running = chore;
    if (take_step(loop, chore))
        list_append(&chores->waiting, &chore->link);
    chores->running = NULL;
    stack_clear(loop);
    have_freed_blocks_merged();
    stack_note_own_work(loop, "tidying up");
    /* A step is far longer than the callbacks between which the clock need not be read. */
    loop_interrupt(loop);
}

void chores_finish(floop *loop)
{
    struct chores *chores = &loop->chores;
    /* An exception or longjmp from a release function has left this one's step. */
    if (chores->running)
        finish(loop, chores->running);
    for (struct list *link; (link = list_pop(&chores->waiting));)
        finish(loop, CONTAINER_OF(link, struct chore, link));
}
