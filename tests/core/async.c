/* Async functions and await. */
#include <stdio.h>

#include "helpers.h"

static floop_result log_around_await(floop *loop, void *promise)
{
    note("started");
    return log_result(loop, floop_await(promise), label("resumed"));
}

TEST(async_function_starts_inside_the_call_and_resumes_as_a_microtask)
{
    log_outcome(floop_async(loop, log_around_await, fulfilled_with(loop, 7)), "returned");
    note("caller");
    log_ticks(loop, 2);
    assert_ok(floop_run(loop));
    assert_log("started caller resumed=7 1 returned=7 2");
}

TEST(await_of_a_settled_promise_lets_earlier_microtasks_go_first)
{
    log_from_microtask(loop, label("earlier"));
    floop_async(loop, log_around_await, fulfilled_with(loop, 7));
    assert_ok(floop_run(loop));
    assert_log("started earlier resumed=7");
}

static floop_result await_between_others(floop *loop, void *data)
{
    floop_await(fulfilled_with(loop, 1));
    floop_next_tick(loop, log_name, label("tick"));
    floop_await(fulfilled_with(loop, 2));
    note("ahead-of-tick");
    log_from_microtask(loop, label("microtask"));
    floop_await(fulfilled_with(loop, 3));
    note("behind-microtask");
    floop_stop(loop);
    floop_await(fulfilled_with(loop, 4));
    note("after-stop");
    return floop_nothing();
}

TEST(run_of_settled_awaits_keeps_its_place_among_ticks_microtasks_and_stop)
{
    floop_async(loop, await_between_others, NULL);
    assert_ok(floop_run(loop));
    assert_log("ahead-of-tick microtask behind-microtask");
    assert_ok(floop_run(loop));
    assert_log("after-stop tick");
}

static floop_result await_for_ever(floop *loop, void *promise)
{
    floop_result result = floop_nothing();
    while (!result.error)
        result = floop_await(promise);
    return result;
}

TEST(endless_awaits_are_reported_as_starvation)
{
    floop_on_report(loop, stop_on_starvation, NULL);
    floop_promise *promise = new_promise(loop);
    floop_resolve(promise, floop_nothing());
    floop_async(loop, await_for_ever, promise);
    assert_ok(floop_run(loop));
    assert_log("starved-by-await_for_ever");
}

TEST(await_gives_a_rejection_as_an_error_and_handles_it)
{
    log_outcome(floop_async(loop, log_around_await, rejected_with(loop, 3)), "rethrown");
    assert_ok(floop_run(loop));
    assert_log("started resumed!EREJECTED=3 rethrown!EREJECTED=3");
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 0);
}

static floop_result follow_data(floop *loop, void *promise)
{
    return floop_follow(promise);
}

TEST(returning_a_promise_takes_two_more_ticks)
{
    log_outcome(floop_async(loop, follow_data, fulfilled_with(loop, 7)), "adopted");
    log_ticks(loop, 3);
    assert_ok(floop_run(loop));
    assert_log("1 2 adopted=7 3");
}

static floop_result sum_slowly(floop *loop, void *data)
{
    const double step = *(const double *)data;
    double sum = 0;
    for (int i = 1; i <= 10; i++) {
        floop_await(floop_sleep(loop, step, NULL));
        sum += i * step;
    }
    return floop_number(sum);
}

TEST(locals_and_loops_survive_interleaved_awaits)
{
    floop_promise *a = floop_async(loop, sum_slowly, &(double){4.5});
    floop_promise *b = floop_async(loop, sum_slowly, &(double){7});
    assert_result(floop_run_until(floop_all(loop, FLOOP_PROMISES(a, b))), "=[=247.5,=385]");
}

static floop_result nest(floop *loop, void *data)
{
    int *left = data;
    if (--*left == 0)
        return floop_number(floop_await(floop_sleep(loop, 5, NULL)).error);
    return floop_number(floop_await(floop_async(loop, nest, left)).number + 1);
}

TEST(async_functions_nest_deeply)
{
    assert_result(floop_run_until(floop_async(loop, nest, &(int){300})), "=299");
}

static floop_result count_after_await(floop *loop, void *gate)
{
    const floop_result result = floop_await(gate);
    count_call(loop, result.pointer);
    return floop_nothing();
}

TEST(thousand_functions_wait_on_one_promise)
{
    int resumed = 0;
    floop_promise *gate = new_promise(loop);
    for (int i = 0; i < 1000; i++)
        floop_async(loop, count_after_await, gate);
    assert_false(floop_is_alive(loop));
    floop_resolve(gate, floop_pointer(&resumed, NULL));
    assert_ok(floop_run(loop));
    assert_int_equal(resumed, 1000);
}

static void try_to_await(floop *loop, void *name)
{
    const floop_result result = floop_await(fulfilled_with(loop, 1));
    assert_contains(result.message, "floop_await");
    log_result(loop, result, name);
}

TEST(await_outside_an_async_function_is_an_error)
{
    try_to_await(loop, label("main"));
    floop_async(loop, sum_slowly, &(double){4});
    floop_set_timeout(loop, try_to_await, 5, label("timer"));
    assert_ok(floop_run(loop));
    assert_log("main!EAWAIT timer!EAWAIT");
    assert_last_error(FLOOP_EAWAIT, "try_to_await, which is not an async function");
}

static void await_in_listener(floop *loop, const floop_event *event, void *name)
{
    try_to_await(loop, name);
}

static void await_in_release(void *loop)
{
    try_to_await(loop, label("release"));
}

static floop_result call_others(floop *loop, void *target)
{
    floop_dispatch_event(target, "type", floop_nothing());

    const floop_id id = floop_set_timeout(loop, do_nothing, 5, loop);
    floop_on_release(loop, id, await_in_release);
    floop_cancel(loop, id);

    floop_enter(loop, "foreign");
    try_to_await(loop, label("foreign"));
    floop_leave(loop);
    return floop_await(fulfilled_with(loop, 2));
}

TEST(await_under_a_nested_entry_is_an_error_and_the_function_goes_on)
{
    floop_target *target = new_target(loop);
    floop_listen(target, "type", await_in_listener, NULL, label("listener"));
    assert_result(floop_run_until(floop_async(loop, call_others, target)), "=2");
    assert_log("listener!EAWAIT release!EAWAIT foreign!EAWAIT");
}

static floop_result forget_to_leave(floop *loop, void *data)
{
    floop_enter(loop, "foreign");
    return floop_number(1);
}

TEST(bracket_that_an_async_function_leaves_open_ends_with_it)
{
    floop_promise *promise = floop_async(loop, forget_to_leave, NULL);
    assert_int_equal(floop_call_stack(loop, NULL, 0), 0);
    assert_result(floop_run_until(promise), "=1");
}

static floop_result run_another_loop(floop *loop, void *data)
{
    floop *other = floop_create(&(floop_options){.virtual_time = true});
    floop_promise *sum = floop_async(other, sum_slowly, &(double){4});
    log_result(other, floop_run_until(sum), label("other"));
    assert_ok(floop_destroy(other));
    return floop_await(fulfilled_with(loop, 2));
}

TEST(async_function_can_run_another_loop)
{
    assert_result(floop_run_until(floop_async(loop, run_another_loop, NULL)), "=2");
    assert_log("other=220");
}

#ifdef _WIN32
/* Goes down to the first part of this stack's allocation that cannot be written. */
static floop_result look_below_the_stack(floop *loop, void *data)
{
    MEMORY_BASIC_INFORMATION part = {0};
    assert_true(VirtualQuery(&part, &part, sizeof part));
    const void *allocation = part.AllocationBase;
    while (part.State == MEM_COMMIT && part.Protect == PAGE_READWRITE)
        assert_true(VirtualQuery((char *)part.BaseAddress - 1, &part, sizeof part));
    return floop_text(part.AllocationBase == allocation ? "---p" : "another allocation");
}
#else
/* Gives the permissions of the mapping that ends where the one with this stack begins. */
static floop_result look_below_the_stack(floop *loop, void *data)
{
    const uintptr_t stack = (uintptr_t)__builtin_frame_address(0);
    char below[5] = "";
    uintptr_t below_end = 0;
    char line[1024];
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    while (fgets(line, sizeof line, maps)) {
        char *rest;
        const uintptr_t start = strtoull(line, &rest, 16);
        const uintptr_t end = strtoull(rest + 1, &rest, 16);
        if (stack < end) {
            assert_int_equal(below_end, start);
            break;
        }
        below_end = end;
        memcpy(below, rest + 1, 4);
    }
    fclose(maps);
    return floop_text(below);
}
#endif

NATIVE_TEST(stack_lies_above_a_guard_page)
{
    assert_result(floop_run_until(floop_async(loop, look_below_the_stack, NULL)), "=---p");
}
