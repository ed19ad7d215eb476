#include "reference_promise.h"

static void report_if_unhandled(void *argument)
{
    const struct promise *promise = argument;
    if (!promise->handled)
        call_report_hook(&(struct activation){0}, FLOOP_REPORT_UNHANDLED_REJECTION,
                         promise->outcome.error);
}

bool has_settled(const struct promise *promise)
{
    return promise && promise->settled;
}

static void run_reaction(void *argument)
{
    const struct reaction *reaction = argument;
    reaction->fn(reaction, reaction->source->outcome);
}

void settle(struct promise *promise, struct value outcome)
{
    promise->resolved = promise->settled = true;
    promise->outcome = outcome;
    for (struct reaction *reaction = promise->reactions; reaction; reaction = reaction->next)
        queue_microtask(MICROTASKS, run_reaction, reaction, reaction->context);
    /* Whoever aborts has asked for that outcome. */
    if (outcome.error && outcome.error != FLOOP_EABORTED && !promise->handled)
        queue_microtask(REJECTIONS, report_if_unhandled, promise, (struct context){0});
}

void react(struct promise *promise, struct reaction reaction)
{
    struct reaction *added = NEW(struct reaction);
    *added = reaction;
    added->source = promise;
    added->context = reference.context;
    promise->handled = true;
    if (promise->settled) {
        queue_microtask(MICROTASKS, run_reaction, added, added->context);
        return;
    }
    struct reaction **last = &promise->reactions;
    while (*last)
        last = &(*last)->next;
    *last = added;
}

static void adopt_outcome(const struct reaction *reaction, struct value outcome)
{
    settle(reaction->derived, outcome);
}

/* NewPromiseResolveThenableJob. */
static void start_following(void *argument)
{
    const struct reaction *reaction = argument;
    react(reaction->source, *reaction);
}

void resolve(struct promise *promise, struct resolution resolution)
{
    if (promise->resolved)
        return;
    promise->resolved = true;
    if (resolution.follows == promise) {
        settle(promise, (struct value){.error = FLOOP_EINVAL});
    } else if (resolution.follows) {
        struct reaction *adoption = NEW(struct reaction);
        *adoption = (struct reaction){
            .fn = adopt_outcome, .derived = promise, .source = resolution.follows};
        queue_microtask(MICROTASKS, start_following, adoption, reference.context);
    } else {
        settle(promise, resolution.value);
    }
}

struct promise *resolved(struct resolution resolution)
{
    if (resolution.follows)
        return resolution.follows;
    struct promise *promise = NEW(struct promise);
    settle(promise, resolution.value);
    return promise;
}

struct combination {
    enum op_kind kind;
    int count, remaining;
    struct value outcomes[PROMISE_SLOTS];
};

static void complete(const struct combination *combination, struct promise *promise)
{
    struct value list = {.error = combination->kind == OP_ANY ? FLOOP_EAGGREGATE : 0};
    for (int at = 0; at < combination->count; at++)
        list = fold_value(list, combination->outcomes[at]);
    resolve(promise, (struct resolution){.value = list});
}

static void take_element(const struct reaction *reaction, struct value outcome)
{
    struct combination *combination = reaction->state;
    const enum op_kind kind = combination->kind;
    combination->outcomes[reaction->saved.number] = outcome;
    if (kind == OP_RACE || kind == (outcome.error ? OP_ALL : OP_ANY))
        resolve(reaction->derived, (struct resolution){.value = outcome});
    else if (--combination->remaining == 0)
        complete(combination, reaction->derived);
}

struct promise *combine_promises(enum op_kind kind, struct promise *const *members, int count)
{
    struct promise *promise = NEW(struct promise);
    struct combination *combination = NEW(struct combination);
    *combination = (struct combination){.kind = kind, .count = count, .remaining = count};
    for (int at = 0; at < count; at++) {
        react(members[at], (struct reaction){.fn = take_element,
                                             .derived = promise,
                                             .state = combination,
                                             .saved.number = (uint32_t)at});
    }
    if (count == 0 && kind != OP_RACE)
        complete(combination, promise);
    return promise;
}
