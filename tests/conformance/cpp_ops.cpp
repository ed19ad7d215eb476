/* The ops of task_ops.c, promise_ops.c and event_ops.c, performed through the C++ header. */
#include <algorithm>
#include <map>
#include <string>

#include <jansson.h>

#include <frameloop/frameloop.hpp>

extern "C" {
#include "ops.h"
#include "world.h"
}

namespace fl = frameloop;

namespace {

using any_promise = fl::promise<fl::value>;

/* What a script throws. */
struct thrown {
    double number;
};

/* All that a script has named. It lives in the loop's data slot. */
struct names {
    fl::event_target target;
    std::map<std::string, fl::id> cancellable = {};
    std::map<std::string, fl::id> listeners = {};
    std::map<std::string, fl::resolver<fl::value>> resolvers = {};
    std::map<std::string, any_promise> promises = {};
    std::map<std::string, fl::abort_controller> controllers = {};
    std::map<std::string, fl::abort_signal> abort_signals = {};
    std::vector<any_promise> lists_of_outcomes = {};
};

/* One performance of an op. It is small enough to be captured, but not to fit in a pointer. */
struct act {
    step *own;
    fl::loop_ref loop;

    names &named() const { return *static_cast<names *>(floop_get_data(loop)); }
    const char *text(const char *field) const { return text_of(own->op, field); }
    const json_t *json(const char *field) const { return json_object_get(own->op, field); }
    double ms() const { return number_of(own->op, "ms"); }
    const any_promise &promise(const char *field) const { return named().promises.at(text(field)); }
    fl::abort_controller &controller() const { return named().controllers.at(text("signal")); }
    fl::abort_signal signal() const
    {
        return text("signal") ? named().abort_signals.at(text("signal")) : fl::abort_signal();
    }

    void operator()() const { step_callback(loop, own); }
    void make_cancellable(fl::id id) const { named().cancellable[text("id")] = id; }
    void produce(const any_promise &made) const { named().promises[text("as")] = made; }

    template <class T> std::vector<T> each_of(const std::map<std::string, T> &all) const
    {
        std::vector<T> found;
        for (size_t i = 0; i < json_array_size(json("of")); i++)
            found.push_back(all.at(json_string_value(json_array_get(json("of"), i))));
        return found;
    }

    /* The op's number, or nothing. It throws if the op says so. */
    fl::value result(const char *field = "return") const
    {
        if (json("throw"))
            throw thrown{number_of(own->op, "throw")};
        return json(field) ? fl::value(floop_number(number_of(own->op, field))) : fl::value();
    }

    bool returns_promise() const { return text("return") && !json("throw"); }

    void show(const floop_result &shown, bool with_outcome) const;
    void log(const json_t *op, const floop_result &outcome) const
    {
        run_log(own->run, text_of(op, "id"));
        show(outcome, true);
    }
};

void act::show(const floop_result &shown, bool with_outcome) const
{
    growing_text *out = &own->run->log;
    if (with_outcome)
        text_add(out, shown.error ? "!" : "=");
    try {
        if (shown.error && fl::error(shown).exception())
            fl::error(shown).rethrow();
    } catch (const thrown &caught) {
        text_add(out, "%.15g", caught.number);
        return;
    }
    if (shown.type == FLOOP_NUMBER) {
        text_add(out, "%.15g", shown.number);
    } else if (shown.type == FLOOP_LIST) {
        const auto &lists = named().lists_of_outcomes;
        const bool has_outcomes = std::any_of(lists.begin(), lists.end(), [&](const auto &list) {
            return list.result().ok() && list.result().get().items == shown.items;
        });
        text_add(out, "[");
        for (size_t i = 0; i < shown.size; i++) {
            text_add(out, "%s", i ? "," : "");
            show(shown.items[i], has_outcomes);
        }
        text_add(out, "]");
    } else {
        text_add(out, "%s", shown.error ? shown.message : "undefined");
    }
}

template <void Op(const act &)> void perform(step *own)
{
    try {
        Op({own, own->run->loop});
    } catch (const std::exception &failure) {
        run_fail(own->run, "%s", failure.what());
    }
}

/* Tasks. */

void op_log(const act &it)
{
    run_log(it.own->run, it.text("id"));
}
void op_busy(const act &it)
{
    world_work(it.own->run, it.ms());
}
void op_microtask(const act &it)
{
    it.loop.queue_microtask(it);
}
void op_tick(const act &it)
{
    it.loop.next_tick([own = it.own] { step_callback(own->run->loop, own); });
}
void op_timeout(const act &it)
{
    it.make_cancellable(it.loop.set_timeout(it, it.ms()));
}
void op_immediate(const act &it)
{
    it.make_cancellable(it.loop.set_immediate(it));
}
void op_frame(const act &it)
{
    it.make_cancellable(it.loop.request_animation_frame(it));
}
void op_idle(const act &it)
{
    it.make_cancellable(it.loop.request_idle_callback(it, it.ms()));
}
void op_cancel(const act &it)
{
    it.named().cancellable[it.text("target")].cancel();
}
void op_task(const act &it)
{
    it.loop.post_task(it, {priority_named(it.text("priority")), it.signal()});
}

void op_interval(const act &it)
{
    const auto beat = [it] {
        if (++it.own->calls == number_of(it.own->op, "times"))
            fl::id(it.loop, it.own->id).cancel();
        it();
    };
    const fl::id id = it.loop.set_interval(beat, it.ms());
    it.own->id = id.get();
    it.make_cancellable(id);
}

void op_yield(const act &it)
{
    it.loop.yield().then(it, [it] {
        op_log(it);
        text_add(&it.own->run->log, "!aborted");
    });
}

/* Events and signals. */

void op_set_priority(const act &it)
{
    it.controller().set_priority(priority_named(it.text("priority")));
}
void op_abort(const act &it)
{
    it.controller().abort();
}
void op_on_abort(const act &it)
{
    it.signal().on_abort(it);
}
void op_unlisten(const act &it)
{
    it.named().listeners[it.text("target")].cancel();
}
void op_dispatch(const act &it)
{
    it.named().target.dispatch_event(it.text("type"));
}

void op_any_signal(const act &it)
{
    auto &all = it.named().abort_signals;
    all[it.text("as")] = fl::abort_signal::any(it.loop, it.each_of(all));
}

void op_listen(const act &it)
{
    const auto hear = [it](const fl::event &event) {
        it();
        if (flag_of(it.own->op, "stop"))
            event.stop_immediate_propagation();
    };
    it.named().listeners[it.text("id")] =
        it.named().target.listen(it.text("type"), hear, {it.signal(), flag_of(it.own->op, "once")});
}

/* Promises. */

void op_resolve(const act &it)
{
    const auto &resolver = it.named().resolvers.at(it.text("promise"));
    if (it.text("value"))
        resolver.resolve(it.promise("value"));
    else
        resolver.resolve(it.result("value"));
}

void op_reject(const act &it)
{
    const fl::error reason(std::make_exception_ptr(thrown{number_of(it.own->op, "value")}));
    it.named().resolvers.at(it.text("promise")).reject(reason);
}

/* A callback returns either a promise or a value, so `make` is given a lambda for one of the two.
 */
template <class Make> void produce_with_ending(const act &it, Make make)
{
    if (it.returns_promise())
        it.produce(make([it] { return it.promise("return"); }));
    else
        it.produce(make([it] { return it.result(); }));
}

/* The handler takes a frameloop::value or a frameloop::error. */
template <class Ending> auto handler(const act &it, Ending ending)
{
    return [it, ending](const auto &outcome) {
        it.log(it.own->op, outcome.get());
        run_script(it.own->run, it.json("do"));
        return ending();
    };
}

void op_then(const act &it)
{
    produce_with_ending(
        it, [&](auto ending) { return it.promise("promise").then(handler(it, ending)); });
}

void op_catch(const act &it)
{
    produce_with_ending(
        it, [&](auto ending) { return it.promise("promise").catch_error(handler(it, ending)); });
}

void op_finally(const act &it)
{
    produce_with_ending(it, [&](auto ending) {
        return it.promise("promise").finally([it, ending] {
            it();
            return ending();
        });
    });
}

void op_all(const act &it)
{
    it.produce(fl::all(it.loop, it.each_of(it.named().promises)));
}
void op_race(const act &it)
{
    it.produce(fl::race(it.loop, it.each_of(it.named().promises)));
}
void op_any(const act &it)
{
    it.produce(fl::any(it.loop, it.each_of(it.named().promises)));
}

void op_all_settled(const act &it)
{
    it.produce(fl::all_settled(it.loop, it.each_of(it.named().promises)));
    it.named().lists_of_outcomes.push_back(it.promise("as"));
}

/* Performs the async op's steps from `*next` on, up to an await. Returns that, or null. */
const json_t *perform_until_await(const act &it, size_t *next)
{
    while (const json_t *op = json_array_get(it.json("do"), (*next)++)) {
        if (std::string_view(text_of(op, "op")) == "await")
            return op;
        run_op(it.own->run, op);
    }
    return nullptr;
}

#ifdef __cpp_impl_coroutine
any_promise async_body(floop *loop, act it)
{
    size_t next = 0;
    op_log(it);
    while (const json_t *op = perform_until_await(it, &next)) {
        try {
            const fl::value got = co_await it.named().promises.at(text_of(op, "promise"));
            it.log(op, got.get());
        } catch (...) {
            it.log(op, fl::error(std::current_exception()).get());
        }
    }
    if (it.returns_promise())
        co_return it.promise("return");
    co_return it.result();
}

void op_async(const act &it)
{
    it.produce(async_body(it.loop, it));
}
#else
void async_body(const act &it)
{
    size_t next = 0;
    op_log(it);
    while (const json_t *op = perform_until_await(it, &next)) {
        try {
            it.log(op, it.named().promises.at(text_of(op, "promise")).await().get());
        } catch (...) {
            const fl::error caught(std::current_exception());
            if (caught.code() == FLOOP_ECANCELED)
                throw;
            it.log(op, caught.get());
        }
    }
}

void op_async(const act &it)
{
    produce_with_ending(it, [&](auto ending) {
        return it.loop.async([it, ending] {
            async_body(it);
            return ending();
        });
    });
}
#endif

void op_stray_await(const act &it)
{
    run_fail(it.own->run, "an await must be directly in an async op");
}

void op_read_file(const act &it)
{
    fl::read_file(it.loop, SMALL_FILE)
        .then([it] { it.loop.next_tick(it); },
              [it](const fl::error &why) { run_fail(it.own->run, "%s", why.what()); });
}

} // namespace

void prepare_promises(run *run)
{
    auto *named = new names{fl::event_target(run->loop)};
    fl::checked(
        floop_set_data(run->loop, named, [](void *data) { delete static_cast<names *>(data); }));
    for (const char *name : {"p0", "p1", "p2", "p3"})
        named->promises[name] = named->resolvers.emplace(name, run->loop).first->second.promise();
}

void prepare_events(run *run)
{
    auto *named = static_cast<names *>(floop_get_data(run->loop));
    for (const char *name : {"c0", "c1", "c2"})
        named->abort_signals[name] =
            named->controllers.emplace(name, run->loop).first->second.signal();
}

const op_type task_ops[] = {
    {"log", perform<op_log>, {"id"}},
    {"busy", perform<op_busy>, {"ms"}},
    {"microtask", perform<op_microtask>, {"id"}},
    {"tick", perform<op_tick>, {"id"}},
    {"timeout", perform<op_timeout>, {"id"}},
    {"interval", perform<op_interval>, {"id"}},
    {"immediate", perform<op_immediate>, {"id"}},
    {"frame", perform<op_frame>, {"id"}},
    {"idle", perform<op_idle>, {"id"}},
    {"cancel", perform<op_cancel>, {"target"}},
    {"task", perform<op_task>, {"id"}},
    {"yield", perform<op_yield>, {"id"}},
    {},
};

const op_type event_ops[] = {
    {"set_priority", perform<op_set_priority>, {"signal", "priority"}},
    {"abort", perform<op_abort>, {"signal"}},
    {"any_signal", perform<op_any_signal>, {"of", "as"}},
    {"on_abort", perform<op_on_abort>, {"id", "signal"}},
    {"listen", perform<op_listen>, {"id", "type"}},
    {"unlisten", perform<op_unlisten>, {"target"}},
    {"dispatch", perform<op_dispatch>, {"type"}},
    {},
};

const op_type promise_ops[] = {
    {"resolve", perform<op_resolve>, {"promise"}},
    {"reject", perform<op_reject>, {"promise"}},
    {"then", perform<op_then>, {"id", "promise", "as"}},
    {"catch", perform<op_catch>, {"id", "promise", "as"}},
    {"finally", perform<op_finally>, {"id", "promise", "as"}},
    {"all", perform<op_all>, {"of", "as"}},
    {"race", perform<op_race>, {"of", "as"}},
    {"any", perform<op_any>, {"of", "as"}},
    {"all_settled", perform<op_all_settled>, {"of", "as"}},
    {"async", perform<op_async>, {"id", "as"}},
    {"await", perform<op_stray_await>, {"id", "promise"}},
    {"read_file", perform<op_read_file>, {"id"}},
    {},
};
