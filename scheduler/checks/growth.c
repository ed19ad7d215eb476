#include "scheduler/checks/growth.h"

#include <string.h>

#include <frameloop/inspect.h>

#include "scheduler/checks/checks.h"
#include "scheduler/checks/mode.h"
#include "scheduler/inspect/names.h"
#include "scheduler/state.h"

enum {
    ALARMING_RISES = 2000,
    ALARMING_COUNT = 250000, /* for a rise that never lets a task run */
    MOST_TALLIES = 16
};

bool trend_turns_alarming(struct trend *trend, size_t count)
{
    if (count < trend->peak / 2)
        *trend = (struct trend){.peak = count};
    if (count <= trend->peak)
        return false;
    const uint64_t moment = checks_moment();
    const bool is_new_moment = moment != trend->peak_moment;
    trend->peak = count;
    trend->peak_moment = moment;
    if (is_new_moment && ++trend->rises == ALARMING_RISES)
        return true;
    return count == ALARMING_COUNT && trend->rises < ALARMING_RISES;
}

/* Returns NULL if the object is only held by others, whose own site will be reported. */
static const char *why_kept(const struct entry *entry)
{
    if (entry->loans > 0)
        return "they are on loan to a function that has not returned, or that has returned "
               "floop_follow; use a loop that gives each round's back with floop_mark_borrowed and "
               "floop_release_since";
    if (entry_is_programs(entry))
        return "the program, or a C++ handle or coroutine of its, has not released them";
    if (entry->site->kind == OBJECT_PROMISE)
        return "they are still waiting. Abort the losers of races, add no reaction to a long-lived "
               "promise in each round, and let no round return or await the next one's promise";
    return NULL;
}

void growth_report_site(const struct site *site)
{
    /* The first few may have been kept on purpose, and the last few are still in use. */
    const struct list *middle = site->live.next;
    for (size_t i = 0; i < site->live_count / 2; i++)
        middle = middle->next;
    const char *reason = why_kept(CONTAINER_OF(middle, const struct entry, link));
    if (reason)
        checks_say("growth: %zu %ss made by %s are alive, and more keep coming: %s",
                   site->live_count, object_noun(site->kind), site->origin, reason);
}

struct tally {
    const struct record *example;
    size_t count;
};

static bool are_alike(const struct record *one, const struct record *other)
{
    return one->kind == other->kind && strcmp(record_name(one), record_name(other)) == 0;
}

/* This is the Space-Saving algorithm: a name with no tally takes over the least one. So a common
 * name keeps its tally, however many rare ones there are. */
static void count_in(struct tally *tallies, const struct record *record)
{
    struct tally *chosen = tallies;
    for (struct tally *each = tallies; each < tallies + MOST_TALLIES; each++) {
        if (each->example && are_alike(each->example, record)) {
            chosen = each;
            break;
        }
        if (each->count < chosen->count)
            chosen = each;
    }
    *chosen = (struct tally){record, chosen->count + 1};
}

void growth_report_ids(const floop *loop)
{
    struct tally tallies[MOST_TALLIES] = {0};
    for (struct callback at = slab_next_live(&loop->slab, 0); at.record;
         at = slab_next_live(&loop->slab, at.slot))
        count_in(tallies, at.record);
    struct tally most = tallies[0];
    for (size_t i = 1; i < MOST_TALLIES; i++) {
        if (tallies[i].count > most.count)
            most = tallies[i];
    }
    if (most.example)
        checks_say("growth: %zu ids are waiting, and more keep coming: the commonest is the %s %s; "
                   "cancel or abort what is no longer wanted",
                   loop->callbacks.live, floop_kind_name(shown_kind(most.example->kind)),
                   record_name(most.example));
}
