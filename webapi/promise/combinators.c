/* The promise combinators: floop_all, floop_all_settled, floop_race and floop_any. */
#include "scheduler/seams/chores.h"
#include "webapi/promise/promise.h"

/* Which outcomes a combinator collects in its list. Any other outcome settles its promise at
 * once. */
struct combinator {
    const char *call;
    bool collects_values;
    bool collects_errors;
};

struct member {
    struct reaction reaction;
    struct combination *combination;
    /* The member's promise, which is not retained. It is NULL once the reaction has run or been
     * given up. */
    floop_promise *watched;
};

struct combination {
    const struct combinator *combinator;
    floop_promise *promise;
    floop_result list;
    floop_result *items;
    size_t uncollected;
    size_t waiting; /* how many members still point to this struct */
    size_t count;
    struct member members[];
};

static void leave(struct member *member, struct graveyard *graveyard)
{
    struct combination *combination = member->combination;
    member->watched = NULL;
    if (--combination->waiting > 0)
        return;
    counted_drop(combination->list.owner, graveyard);
    counted_drop(&combination->promise->counted, graveyard);
    graveyard->cost += free_large(combination, combination->count * sizeof(struct member));
}

static void abandon_member(struct reaction *reaction, struct graveyard *graveyard)
{
    leave(CONTAINER_OF(reaction, struct member, reaction), graveyard);
}

/* Takes the reactions off the promises that are still pending. Otherwise, racing a long-lived
 * promise again and again would pile up reactions on it. */
static void dismiss_the_rest(struct combination *combination, struct graveyard *graveyard)
{
    for (size_t i = 0; i < combination->count; i++) {
        struct member *member = &combination->members[i];
        if (member->watched && !member->watched->is.settled) {
            promise_unsubscribe(member->watched, &member->reaction);
            member->watched = NULL;
            combination->waiting--;
        }
    }
    counted_drop(combination->list.owner, graveyard);
    combination->list = floop_nothing();
}

static floop_result final_outcome(const struct combination *combination)
{
    if (combination->combinator->collects_values)
        return combination->list;
    return result_as_error(combination->list, FLOOP_EAGGREGATE,
                           "floop_any: every promise was rejected");
}

static void take_in(struct member *member, floop_result outcome, struct graveyard *graveyard)
{
    struct combination *combination = member->combination;
    const struct combinator *combinator = combination->combinator;
    if (outcome.error ? combinator->collects_errors : combinator->collects_values) {
        combination->items[member - combination->members] = result_hold(outcome);
        if (--combination->uncollected > 0)
            return;
        outcome = final_outcome(combination);
    }
    promise_resolve(combination->promise, outcome);
    dismiss_the_rest(combination, graveyard);
}

static void run_member(floop *loop, struct job *job)
{
    (void)loop;
    struct member *member = CONTAINER_OF(job, struct member, reaction.job);
    floop_promise *source = member->reaction.source;
    struct graveyard graveyard = {0};
    if (!member->combination->promise->is.settled)
        take_in(member, source->result, &graveyard);
    counted_drop(&source->counted, &graveyard);
    leave(member, &graveyard);
    graveyard_empty(&graveyard);
}

static struct combination *combination_new(const struct combinator *combinator, size_t count)
{
    struct combination *combination = malloc(sizeof *combination + count * sizeof(struct member));
    if (!combination)
        return NULL;
    *combination = (struct combination){
        .combinator = combinator, .uncollected = count, .waiting = count, .count = count};
    if (!combinator->collects_values && !combinator->collects_errors)
        return combination;
    combination->items = result_new_list(&combination->list, count, combinator->call);
    if (combination->items)
        return combination;
    free(combination);
    return NULL;
}

static void start(floop *loop, struct combination *combination, floop_promise *const *promises)
{
    static const struct reaction_type type = {
        {KIND_REACTION, run_member, reaction_discard}, abandon_member, NULL};
    promise_retain(combination->promise);
    counted_retain(combination->list.owner);
    for (size_t i = 0; i < combination->count; i++) {
        struct member *member = &combination->members[i];
        member->combination = combination;
        member->watched = promises[i];
        job_init(loop, &member->reaction.job, &type.job, combination->combinator->call);
        promise_subscribe(promises[i], &member->reaction);
    }
}

static floop_promise *combine(floop *loop, const struct combinator *combinator,
                              floop_promise *const *promises, size_t count)
{
    const char *call = combinator->call;
    if (guard_admit(loop, call))
        return NULL;
    if (!promises && count > 0) {
        fail_null(call, "array of promises");
        return promise_refused(loop, call);
    }
    for (size_t i = 0; i < count; i++) {
        if (!promises[i] || promise_is_gone(promises[i], call))
            return NULL;
        if (promises[i]->loop != loop) {
            floop_fail(FLOOP_EINVAL, "%s: promise %zu belongs to another loop", call, i);
            return promise_refused(loop, call);
        }
    }
    floop_promise *promise = promise_new_bare_lent(loop, call);
    if (!promise)
        return NULL;
    struct combination *combination = combination_new(combinator, count);
    if (!combination) {
        fail_no_memory(call);
        return NULL;
    }
    combination->promise = promise;
    if (count > 0) {
        start(loop, combination, promises);
        return promise;
    }
    /* An empty race never settles. */
    if (combination->items)
        promise_resolve(promise, final_outcome(combination));
    free(combination);
    return promise;
}

floop_promise *floop_all(floop *loop, floop_promise *const *promises, size_t count)
{
    static const struct combinator all = {"floop_all", .collects_values = true};
    return combine(loop, &all, promises, count);
}

floop_promise *floop_all_settled(floop *loop, floop_promise *const *promises, size_t count)
{
    static const struct combinator all_settled = {"floop_all_settled", .collects_values = true,
                                                  .collects_errors = true};
    return combine(loop, &all_settled, promises, count);
}

floop_promise *floop_race(floop *loop, floop_promise *const *promises, size_t count)
{
    static const struct combinator race = {.call = "floop_race"};
    return combine(loop, &race, promises, count);
}

floop_promise *floop_any(floop *loop, floop_promise *const *promises, size_t count)
{
    static const struct combinator any = {"floop_any", .collects_errors = true};
    return combine(loop, &any, promises, count);
}
