/* The C API, used from C++: exceptions across awaits, and the macros. */
#include <exception>
#include <stdexcept>
#include <string>

#include <frameloop/frameloop.h>

extern "C" {
#include "support.h"
}

namespace {

struct job {
    const char *name;
    double ms;
};

floop_result await_in_catch(floop *loop, void *data)
{
    const job *own = static_cast<job *>(data);
    try {
        try {
            throw std::runtime_error(own->name);
        } catch (const std::exception &) {
            floop_await(floop_sleep(loop, own->ms, nullptr));
            throw;
        }
    } catch (const std::exception &again) {
        note("%s=%s", own->name, again.what());
    }
    return floop_nothing();
}

void log_exceptions(floop *loop, void *name)
{
    note("%s:%d,%s", static_cast<const char *>(name), std::uncaught_exceptions(),
         std::current_exception() ? "caught" : "none");
}

class awaits_as_it_ends {
public:
    explicit awaits_as_it_ends(floop *loop) : loop_(loop) {}
    ~awaits_as_it_ends()
    {
        floop_await(floop_sleep(loop_, 10, nullptr));
        log_exceptions(loop_, label("own"));
    }

private:
    floop *loop_;
};

floop_result await_while_unwinding(floop *loop, void *data)
{
    try {
        const awaits_as_it_ends guard(loop);
        throw std::runtime_error("in flight");
    } catch (const std::exception &caught) {
        return floop_text(caught.what());
    }
}

} // namespace

TEST(each_async_function_rethrows_its_own_exception)
{
    static job jobs[] = {{"a", 5}, {"b", 20}, {"c", 10}};
    for (job &each : jobs)
        floop_async(loop, await_in_catch, &each);
    floop_set_timeout(loop, log_exceptions, 7, label("timer"));
    assert_ok(floop_run(loop));
    assert_log("a=a timer:0,none c=c b=b");
}

/* Windows has no way to find the runtime of a program that does not hand it over. */
#ifndef _WIN32
TEST(so_does_one_that_c_code_has_started)
{
    static job jobs[] = {{"a", 5}, {"b", 20}};
    for (job &each : jobs)
        (floop_async)(loop, await_in_catch, &each);
    assert_ok(floop_run(loop));
    assert_log("a=a b=b");
}
#endif

TEST(an_exception_in_flight_is_not_seen_by_other_callbacks)
{
    floop_promise *done = floop_async(loop, await_while_unwinding, nullptr);
    log_exceptions(loop, label("main"));
    floop_set_timeout(loop, log_exceptions, 5, label("timer"));
    assert_result(floop_run_until(done), "=in flight");
    assert_log("main:0,none timer:0,none own:1,none");
}

TEST(a_catch_block_keeps_its_exception_while_it_runs_the_loop)
{
    static job inner = {"inner", 5};
    try {
        try {
            throw std::runtime_error("outer");
        } catch (const std::exception &) {
            floop_async(loop, await_in_catch, &inner);
            floop_run(loop);
            throw;
        }
    } catch (const std::exception &again) {
        note("%s", again.what());
    }
    assert_log("inner=inner outer");
}

TEST(destroy_resumes_each_in_its_own_catch_block)
{
    static job jobs[] = {{"a", 1000}, {"b", 1000}};
    for (job &each : jobs)
        floop_async(loop, await_in_catch, &each);
    destroy_loop();
    assert_log("b=b a=a");
    assert_true(std::current_exception() == nullptr);
}

TEST(a_lambda_with_commas_passes_through_the_macros)
{
    floop_promise *work = floop_run_work(
        loop,
        [](floop_work *, void *) {
            const double items[] = {1, 2, 3};
            return floop_number(items[1]);
        },
        nullptr, nullptr);
    floop_promise *next = floop_then(
        work,
        [](floop *, floop_result result, void *) {
            const double items[] = {10, 20, 30};
            return floop_number(result.number + items[2]);
        },
        nullptr, nullptr);
    assert_result(floop_run_until(next), "=32");
}

TEST(lists_of_promises_and_signals_evaluate_each_item_once)
{
    int made = 0;
    const auto make = [&] { return floop_resolved(loop, floop_number(++made)); };
    assert_result(floop_run_until(floop_all(loop, FLOOP_PROMISES(make(), make()))), "=[=1,=2]");
    floop_signal *any =
        floop_signal_any(loop, FLOOP_SIGNALS(nullptr, floop_signal_timeout(loop, 5)));
    assert_result(floop_run_until(floop_sleep(loop, 100, any)), "!ETIMEDOUT");
}

static const char *const *make_command()
{
    return FLOOP_STRINGS("make", "-j4");
}

TEST(a_list_of_strings_outlasts_its_statement)
{
    const char *const *command = make_command();
    note("%s", std::string(500, 'x').c_str());
    assert_string_equal(command[0], "make");
    assert_string_equal(command[1], "-j4");
    assert_null(command[2]);
}
