/* Ops on promises and async functions. */
#include <string.h>

#include "ops.h"

static void name_promise(struct run *run, const char *name, floop_promise *promise)
{
    run_require(run, promise != NULL);
    run_bind(run, (struct binding){
                      .kind = NAME_PROMISE,
                      .name = name,
                      .promise = floop_promise_retain(promise),
                  });
}

void prepare_promises(struct run *run)
{
    static const char *const names[] = {"p0", "p1", "p2", "p3", NULL};
    for (const char *const *name = names; *name; name++) {
        floop_promise *promise = floop_promise_create(run->loop);
        name_promise(run, *name, promise);
        floop_promise_release(promise);
    }
}

static floop_promise *promise_named(struct run *run, const char *name)
{
    return run_need(run, NAME_PROMISE, name)->promise;
}

static floop_promise *step_promise(const struct step *step)
{
    return promise_named(step->run, text_of(step->op, "promise"));
}

/* JavaScript wraps each outcome of allSettled in an object, and the log shows that. Our lists
 * need no wrappers, so such a list is told by where it came from. */
static bool lists_outcomes(const struct run *run, floop_result list)
{
    for (const struct binding *binding = run->bindings; binding; binding = binding->older) {
        if (!binding->lists_outcomes)
            continue;
        const floop_result outcome = floop_promise_result(binding->promise);
        if (outcome.type == FLOOP_LIST && outcome.items == list.items)
            return true;
    }
    return false;
}

static void show(struct run *run, floop_result result, bool with_outcome)
{
    if (with_outcome)
        text_add(&run->log, result.error ? "!" : "=");
    if (result.type == FLOOP_NUMBER) {
        text_add(&run->log, "%.15g", result.number);
    } else if (result.type == FLOOP_LIST) {
        text_add(&run->log, "[");
        for (size_t i = 0; i < result.size; i++) {
            text_add(&run->log, "%s", i ? "," : "");
            show(run, result.items[i], lists_outcomes(run, result));
        }
        text_add(&run->log, "]");
    } else {
        text_add(&run->log, "%s", result.error ? result.message : "undefined");
    }
}

static void log_outcome(struct run *run, const json_t *op, floop_result result)
{
    run_log(run, text_of(op, "id"));
    show(run, result, true);
}

static floop_result value_of(const struct step *step, const char *field)
{
    const json_t *value = json_object_get(step->op, field);
    if (json_is_string(value))
        return floop_follow(promise_named(step->run, json_string_value(value)));
    return value ? floop_number(json_number_value(value)) : floop_nothing();
}

static floop_result return_or_throw(const struct step *step)
{
    if (json_object_get(step->op, "throw"))
        return floop_error_with(value_of(step, "throw"), FLOOP_EREJECTED, "thrown by the script");
    return value_of(step, "return");
}

static void op_resolve(struct step *step)
{
    run_require(step->run, floop_resolve(step_promise(step), value_of(step, "value")) == 0);
}

static void op_reject(struct step *step)
{
    run_require(step->run, floop_reject(step_promise(step), value_of(step, "value")) == 0);
}

static floop_result react(floop *loop, floop_result result, void *data)
{
    const struct step *step = data;
    log_outcome(step->run, step->op, result);
    run_script(step->run, json_object_get(step->op, "do"));
    return return_or_throw(step);
}

static floop_result react_finally(floop *loop, floop_result result, void *step)
{
    step_callback(loop, step);
    return return_or_throw(step);
}

static void produce(const struct step *step, floop_promise *promise)
{
    name_promise(step->run, text_of(step->op, "as"), promise);
}

static void op_then(struct step *step)
{
    produce(step, floop_then(step_promise(step), react, NULL, step));
}

static void op_catch(struct step *step)
{
    produce(step, floop_catch(step_promise(step), react, step));
}

static void op_finally(struct step *step)
{
    produce(step, floop_finally(step_promise(step), react_finally, step));
}

typedef floop_promise *combinator_fn(floop *loop, floop_promise *const *promises, size_t count);

static void combine(const struct step *step, combinator_fn *combinator)
{
    const json_t *names = json_object_get(step->op, "of");
    const size_t count = json_array_size(names);
    floop_promise *promises[MAX_COMBINED];
    for (size_t i = 0; i < count; i++)
        promises[i] = promise_named(step->run, json_string_value(json_array_get(names, i)));
    produce(step, combinator(step->run->loop, promises, count));
}

static void op_all(struct step *step)
{
    combine(step, floop_all);
}

static void op_race(struct step *step)
{
    combine(step, floop_race);
}

static void op_any(struct step *step)
{
    combine(step, floop_any);
}

static void op_all_settled(struct step *step)
{
    combine(step, floop_all_settled);
    step->run->bindings->lists_outcomes = true;
}

static floop_result async_body(floop *loop, void *data)
{
    const struct step *step = data;
    const json_t *ops = json_object_get(step->op, "do");
    run_log(step->run, text_of(step->op, "id"));
    for (size_t i = 0; i < json_array_size(ops); i++) {
        const json_t *op = json_array_get(ops, i);
        if (strcmp(text_of(op, "op"), "await") != 0) {
            run_op(step->run, op);
            continue;
        }
        const floop_result result = floop_await(promise_named(step->run, text_of(op, "promise")));
        if (result.error == FLOOP_ECANCELED)
            return result;
        log_outcome(step->run, op, result);
    }
    return return_or_throw(step);
}

static void op_async(struct step *step)
{
    produce(step, floop_async(step->run->loop, async_body, step));
}

static floop_result on_read(floop *loop, floop_result result, void *data)
{
    struct step *step = data;
    if (result.error)
        run_fail(step->run, "%s", result.message);
    else
        run_require(step->run, floop_next_tick(loop, step_callback, step) == 0);
    return floop_nothing();
}

static void op_read_file(struct step *step)
{
    floop_promise *read = floop_read_file(step->run->loop, SMALL_FILE, NULL);
    run_require(step->run, floop_then(read, on_read, on_read, step) != NULL);
}

static void op_stray_await(struct step *step)
{
    run_fail(step->run, "an await must be directly in the \"do\" list of an async op");
}

const struct op_type promise_ops[] = {
    {"resolve", op_resolve, {"promise"}},
    {"reject", op_reject, {"promise"}},
    {"then", op_then, {"id", "promise", "as"}},
    {"catch", op_catch, {"id", "promise", "as"}},
    {"finally", op_finally, {"id", "promise", "as"}},
    {"all", op_all, {"of", "as"}},
    {"race", op_race, {"of", "as"}},
    {"any", op_any, {"of", "as"}},
    {"all_settled", op_all_settled, {"of", "as"}},
    {"async", op_async, {"id", "as"}},
    {"await", op_stray_await, {"id", "promise"}},
    {"read_file", op_read_file, {"id"}},
    {0},
};
