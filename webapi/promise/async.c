#include "webapi/promise/async.h"

#include <frameloop/async.h>

#include "scheduler/platform/shared_thread.h"
#include "scheduler/seams/chores.h"
#include "scheduler/seams/ids.h"
#include "webapi/promise/promise.h"

enum {
    MOST_AWAITS_WHILE_CLOSING = 100
};

/* What the C++ runtime keeps for each thread, by the Itanium ABI. */
struct cxx_exceptions {
    void *caught;
    unsigned in_flight;
};

/* A place in the list of what floop_destroy unwinds. */
struct unwindable {
    struct list link;
    /* These are for floop_register_coroutine, and zero for an async function. */
    floop_id id;
    floop_release_fn *unwind;
};

/* One call of an async function. If the function returns floop_follow, this struct lasts until its
 * promise has settled, so that what the function has borrowed stays alive. */
struct async_call {
    struct coroutine coroutine;
    struct floop_counted counted;
    struct reaction resume;
    struct unwindable unwindable;
    floop *loop;
    floop_promise *promise;
    floop_async_fn *fn;
    void *data;
    const char *name;
    floop_promise *fleeting;      /* the last fleeting promise that the function awaited */
    const floop_promise *awaited; /* It holds while the function is suspended. */
    floop_result outcome;
    int awaits_while_closing;
    struct cxx_exceptions *threads_exceptions; /* It is NULL if there is no C++ runtime. */
    /* The function's own while it is suspended, and its resumer's while it runs. */
    struct cxx_exceptions other_exceptions;
};

static void dispose_call(struct floop_counted *counted, struct graveyard *graveyard)
{
    struct async_call *call = CONTAINER_OF(counted, struct async_call, counted);
    struct loans *loans = &call->coroutine.loans;
    const size_t end = loans->count;
    const size_t first = graveyard_begin_batch(graveyard, counted, end);
    graveyard->loop = call->loop;
    if (checks_are_on())
        loans_note_end(loans, first);
    loans->count = first;
    for (size_t i = loans->count; i < end; i++)
        counted_drop(loans->items[i], graveyard);
    if (loans->count > 0)
        return;
    if (call->fleeting)
        counted_drop(&call->fleeting->counted, graveyard);
    graveyard->cost += free_large(loans->items, loans->capacity * sizeof(void *));
    free_list_give(&web_of(call->loop)->free_async_calls, call);
}

static void run_function(void *argument)
{
    struct async_call *call = argument;
    call->outcome = call->fn(call->loop, call->data);
    /* A floop_enter that the function has left open must end now, because its mark is an index into
     * the function's own loans. */
    stack_close_brackets(call->loop, &call->coroutine);
}

static void finish(struct async_call *call)
{
    struct web_loop *web = web_of(call->loop);
    floop_promise *promise = call->promise;
    if (checks_are_on())
        promise_look_at_outcome(call->loop, &call->outcome, call->coroutine.fiber);
    fiber_give(&web->fibers, call->coroutine.fiber);
    list_remove(&call->unwindable.link);
    web->async_count--;
    if (call->outcome.type == FLOOP_PROMISE)
        promise_keep(promise, &call->counted);
    promise_resolve(promise, call->outcome);
    counted_release(&call->counted);
    promise_release(promise);
}

static void swap_exceptions(struct async_call *call)
{
    if (!call->threads_exceptions)
        return;
    const struct cxx_exceptions threads = *call->threads_exceptions;
    *call->threads_exceptions = call->other_exceptions;
    call->other_exceptions = threads;
}

/* Runs the function in the stack's top entry, and returns whether it has returned. */
static ALWAYS_INLINE bool switch_to(struct async_call *call)
{
    floop *loop = call->loop;
    stack_enter_coroutine(loop, &call->coroutine);
    swap_exceptions(call);
    const bool returned = fiber_resume(call->coroutine.fiber);
    swap_exceptions(call);
    stack_leave_coroutine(loop, &call->coroutine);
    return returned;
}

/* Starting and unwinding a function each need a new entry of the call stack, which runs this.
 * Resuming after an await uses the microtask's entry instead. */
static void start_or_unwind(floop *loop, void *call)
{
    if (switch_to(call) || loop_is_closing(loop))
        finish(call);
}

static struct async_call *call_new(floop *loop, const char *name, floop_async_fn *fn, void *data)
{
    struct web_loop *web = web_of(loop);
    struct async_call *call = free_list_take(&web->free_async_calls, sizeof *call);
    if (!call)
        return NULL;
    *call = (struct async_call){
        .counted = {.references = 1, .dispose = dispose_call},
        .loop = loop,
        .fn = fn,
        .data = data,
        .name = name_or_default(name),
        .coroutine.fiber =
            fiber_take(&web->fibers, limit_of(loop, FLOOP_LIMIT_ASYNC_STACK), run_function, call),
        .outcome = result_static_error(FLOOP_ECANCELED, "the loop has been destroyed"),
    };
    if (call->coroutine.fiber)
        return call;
    counted_release(&call->counted);
    return NULL;
}

floop_promise *floop_async_in_cxx(floop *loop, const char *name, floop_async_fn *fn, void *data,
                                  floop_cxx_runtime_fn *runtime)
{
    static const char call_name[] = "floop_async";
    floop_promise *promise =
        guard_admit(loop, call_name) ? NULL : promise_new_lent(loop, call_name);
    if (!promise)
        return NULL;
    promise_set_data(promise, data);
    struct web_loop *web = web_of(loop);
    struct async_call *call = NULL;
    if (!fn)
        fail_null(call_name, "function");
    else if (why_thread_has_no_fibers())
        floop_fail(FLOOP_ENOTSUP, "%s: %s", call_name, why_thread_has_no_fibers());
    else if (web->async_count >= limit_of(loop, FLOOP_LIMIT_ASYNC_FUNCTIONS))
        fail_limit(loop, FLOOP_LIMIT_ASYNC_FUNCTIONS, call_name);
    else if (!(call = call_new(loop, name, fn, data)))
        fail_no_memory(call_name);
    if (!call) {
        promise_resolve(promise, result_last_error());
        return promise;
    }
    call->promise = promise_retain(promise);
    call->threads_exceptions = runtime ? runtime() : fiber_find_cxx_exceptions();
    promise->own.job.name = call->name;
    promise->own.job.origin = tracing_origin(loop);
    list_append(&web->async_calls, &call->unwindable.link);
    web->async_count++;
    stack_call_async(loop, call->name, promise->own.job.origin, start_or_unwind, call);
    return promise;
}

floop_promise *floop_async_named(floop *loop, const char *name, floop_async_fn *fn, void *data)
{
    return floop_async_in_cxx(loop, name, fn, data, NULL);
}

floop_promise *(floop_async)(floop *loop, floop_async_fn *fn, void *data)
{
    return floop_async_named(loop, NULL, fn, data);
}

static void resume(floop *loop, struct job *job)
{
    (void)loop;
    struct async_call *call = CONTAINER_OF(job, struct async_call, resume.job);
    promise_release(call->resume.source);
    if (switch_to(call))
        finish(call);
}

/* Only floop_destroy abandons an await's reaction, since the function holds the promise that it
 * awaits. This drops the reference that async_unwind_all has taken. */
static void abandon_resume(struct reaction *reaction, struct graveyard *graveyard)
{
    counted_drop(&CONTAINER_OF(reaction, struct async_call, resume)->counted, graveyard);
}

static void end_registered(floop *loop, void *self)
{
    struct unwindable *registered = self;
    list_remove(&registered->link);
    free_list_give(&web_of(loop)->free_unwindables, registered);
}

floop_id floop_register_coroutine(floop *loop, floop_release_fn *unwind, void *data)
{
    if (guard_schedule(loop, unwind, __func__))
        return 0;
    struct web_loop *web = web_of(loop);
    const struct callback made =
        callback_create_extended(loop, KIND_LISTENER, "(coroutine)", NULL, data, __func__);
    if (!made.record)
        return 0;
    struct unwindable *registered = free_list_take(&web->free_unwindables, sizeof *registered);
    if (!registered) {
        callback_end(loop, made);
        fail_no_memory(__func__);
        return 0;
    }
    *registered = (struct unwindable){.id = callback_id(loop, made), .unwind = unwind};
    list_append(&web->async_calls, &registered->link);
    callback_set_owner(made, end_registered, registered);
    callback_set_weak(loop, made, true);
    return registered->id;
}

static void unwind_registered(floop *loop, struct unwindable registered)
{
    const struct callback coroutine = callback_find(loop, registered.id);
    /* A large abort may have ended the id, and not yet have tidied it away. */
    if (!callback_is_doomed(coroutine))
        guard_release(loop, registered.unwind, callback_data(coroutine));
    floop_cancel(loop, registered.id);
}

/* The call that this thread is unwinding. No promise can be made while the loop closes, so
 * floop_await may get NULL, and then has no other way to find the loop. */
static _Thread_local struct async_call *unwinding;

void async_report_stuck(floop *loop)
{
    LIST_FOR_EACH (link, &web_of(loop)->async_calls) {
        const struct unwindable *each = CONTAINER_OF(link, const struct unwindable, link);
        const struct async_call *call =
            each->id ? NULL : CONTAINER_OF(each, const struct async_call, unwindable);
        if (call && !call->coroutine.outer && call->awaited->is.open)
            report_warning("the async function %s has never finished: nothing has resolved the "
                           "promise made by %s",
                           call->name, ledger_origin(call->awaited));
    }
}

void async_unwind_all(floop *loop)
{
    struct async_call *outer = unwinding;
    struct list *calls = &web_of(loop)->async_calls;
    while (!list_is_empty(calls)) {
        struct unwindable *newest = CONTAINER_OF(calls->prev, struct unwindable, link);
        if (newest->id) {
            unwind_registered(loop, *newest);
            continue;
        }
        struct async_call *call = CONTAINER_OF(newest, struct async_call, unwindable);
        /* A function that still counts as running was left by a longjmp, and cannot go on. */
        if (call->coroutine.outer) {
            finish(call);
            continue;
        }
        /* The call contains its reaction, which is still in a promise's list or in the microtask
         * queue. So the call is held until abandon_resume. */
        counted_retain(&call->counted);
        unwinding = call;
        stack_call_async(loop, call->name, 0, start_or_unwind, call);
    }
    unwinding = outer;
}

static floop_result refuse_await(int code, const char *message)
{
    floop_fail(code, "%s", message);
    return result_static_error(code, message);
}

static floop_result cancelled(void)
{
    return refuse_await(FLOOP_ECANCELED, "floop_await: the loop is being destroyed");
}

/* Lends the awaited outcome to the function, since it must last until the function returns even if
 * the promise does not. A fleeting promise leaves the loans, and is held only until the function
 * has awaited the next one. */
static void borrow_outcome(struct async_call *call, floop_promise *promise)
{
    struct loans *loans = &call->coroutine.loans;
    struct floop_counted *owner = promise->result.owner;
    const size_t loan = promise->is.fleeting ? promise_find_loan(promise, loans) : SIZE_MAX;
    if (loan != SIZE_MAX) {
        floop_promise *previous = call->fleeting;
        loans_withdraw(loans, loan);
        call->fleeting = promise;
        if (previous)
            promise_release(previous);
    }
    if (owner && promise_find_loan(promise, loans) == SIZE_MAX &&
        (loans->count == 0 || loans->items[loans->count - 1] != owner)) {
        counted_retain(owner);
        loans_lend(loans, owner);
    }
}

/* The async function that an await may suspend now, or NULL. Its own code must be running, on its
 * own stack, with no callback or hook on top. */
static ALWAYS_INLINE struct async_call *awaiting_call(floop *loop)
{
    struct coroutine *coroutine = stack_top_coroutine(loop);
    struct async_call *call =
        coroutine ? CONTAINER_OF(coroutine, struct async_call, coroutine) : NULL;
    return call && fiber_is_current(call->coroutine.fiber) ? call : NULL;
}

/* The function may have caught an exception from a callback, whose entry is still on top of it. */
static NEVER_INLINE struct async_call *awaiting_call_after_catch(floop *loop, const void *here)
{
    cleanups_catch_up(loop, here, BY_WALKING);
    return awaiting_call(loop);
}

static floop_result await_misplaced(const floop *loop)
{
    const struct caller caller = stack_caller(loop);
    if (caller.is_main)
        return refuse_await(FLOOP_EAWAIT,
                            "floop_await: no async function of the promise's loop is running; "
                            "start one with floop_async, or use floop_run_until");
    if (caller.kind == FLOOP_KIND_ASYNC)
        return refuse_await(FLOOP_EAWAIT,
                            "floop_await: called from a release function or a hook, not "
                            "from the async function's own code");
    floop_fail(FLOOP_EAWAIT,
               "floop_await: called from the %s %s, which is not an async function; "
               "start one with floop_async",
               floop_kind_name(caller.kind), caller.name);
    return result_last_error();
}

static floop_result await_while_closing(struct async_call *call)
{
    if (++call->awaits_while_closing >= MOST_AWAITS_WHILE_CLOSING)
        fiber_suspend(call->coroutine.fiber);
    return cancelled();
}

static floop_result await_nothing(void)
{
    struct async_call *call = unwinding ? awaiting_call(unwinding->loop) : NULL;
    return call ? await_while_closing(call) : result_last_error();
}

/* True if the function is running as a microtask, and would be the next microtask too. It may then
 * go on without a switch of stacks. `resume.job.type` is NULL until its first suspension. */
static bool would_resume_at_once(struct async_call *call, const floop_promise *promise)
{
    return promise->is.settled && call->resume.job.type && microtasks_skip_queue(call->loop);
}

NEVER_INLINE floop_result floop_await(floop_promise *promise)
{
    static const struct reaction_type type = {
        {KIND_ASYNC, resume, reaction_discard}, abandon_resume, NULL};
    if (!promise)
        return await_nothing();
    if (promise_is_gone(promise, __func__) || guard_owner(promise->loop, __func__))
        return result_last_error();
    floop *loop = promise->loop;
    struct async_call *call = awaiting_call(loop);
    if (UNLIKELY(!call) && !(call = awaiting_call_after_catch(loop, __builtin_frame_address(0))))
        return await_misplaced(loop);
    if (UNLIKELY(loop_is_closing(loop)))
        return await_while_closing(call);
    if (UNLIKELY(!loans_reserve(&call->coroutine.loans)))
        return refuse_await(FLOOP_ENOMEM, "floop_await: out of memory");

    promise->is.handled = true;
    promise_retain(promise);
    if (!would_resume_at_once(call, promise)) {
        job_init(loop, &call->resume.job, &type.job, call->name);
        promise_subscribe(promise, &call->resume);
        call->awaited = promise;
        fiber_suspend(call->coroutine.fiber);
    }
    if (UNLIKELY(loop_is_closing(loop))) {
        promise_release(promise);
        return cancelled();
    }
    borrow_outcome(call, promise);
    const floop_result outcome = promise->result;
    promise_release(promise);
    return outcome;
}
