/* Running a loop, and scheduling on it. */
#ifndef FRAMELOOP_CPP_LOOP_REF_HPP
#define FRAMELOOP_CPP_LOOP_REF_HPP

#include <frameloop/cpp/abort.hpp>

namespace frameloop {

struct task_options {
    floop_priority priority = FLOOP_PRIORITY_DEFAULT;
    abort_signal signal = {};
    duration delay = 0;
};

/* What pool work may take. It is valid until the work returns. */
class work {
public:
    explicit work(floop_work *borrowed) noexcept : work_(borrowed) {}

    void progress(double amount) const noexcept { floop_work_progress(work_, amount); }
    bool aborted() const noexcept { return floop_work_aborted(work_); }

private:
    floop_work *work_;
};

namespace detail {

inline floop_task_options plain(const task_options &options) noexcept
{
    floop_task_options made{};
    made.priority = options.priority;
    made.signal = options.signal;
    made.delay_ms = options.delay.ms();
    return made;
}

/* A floop_async_fn. */
template <class Fn> floop_result run_for_answer(floop *, void *data) noexcept
{
    return detail::answer_with<promised_by<Fn>>(closure<Fn>::of(data));
}

template <class Fn, class OnProgress> struct pool_work {
    using result = promised_by<Fn, work>;
    static_assert(!is_promise<returned_by<Fn, work>>,
                  "work runs on another thread, so it cannot return a promise");

    Fn fn;
    OnProgress on_progress;

    static floop_result run(floop_work *running, void *data) noexcept
    {
        return detail::answer_with<result>(
            [&] { return detail::call(closure<pool_work>::of(data).fn, work(running)); });
    }

    static void hear(floop *loop, double amount, void *data) noexcept
    {
        detail::run_plain<pool_work>(loop, data, closure<pool_work>::of(data).on_progress, amount);
    }
};

} // namespace detail

/* A loop that something else owns, such as a frameloop::loop or C code. Pass it by value. */
class loop_ref {
public:
    loop_ref(floop *borrowed) noexcept : loop_(borrowed) {}

    floop *get() const noexcept { return loop_; }
    operator floop *() const noexcept { return loop_; }

    /* Running. */

    void run() const { checked(floop_run(loop_)); }
    void run_for(duration time) const { checked(floop_run_for(loop_, time.ms())); }
    void dispatch(duration budget) const { checked(floop_dispatch(loop_, budget.ms())); }
    void stop() const noexcept { floop_stop(loop_); }
    double now() const noexcept { return floop_now(loop_); }
    void advance(duration time) const { checked(floop_advance(loop_, time.ms())); }
    bool should_yield() const noexcept { return floop_should_yield(loop_); }

    /* Returns the value, or throws the rejection. It throws FLOOP_EPENDING if the run ends first.
     */
    template <class T> T run_until(const promise<T> &awaited) const
    {
        if (floop_promise_loop(awaited.get_or_throw()) != loop_)
            error(FLOOP_EINVAL, "run_until: the promise belongs to another loop").rethrow();
        return detail::take<T>({floop_run_until(awaited.get()), loop_});
    }

    /* A name for a callback, from text that need not outlive the loop. */
    name intern_name(const text_arg &text) const
    {
        return checked(floop_intern_name(loop_, text.get()));
    }

    /* Callbacks. */

    template <class Fn> void queue_microtask(Fn fn, name called = name::here()) const
    {
        detail::add_owned(fn, [&](floop_fn *c_fn, void *data, floop_release_fn *release) {
            return detail::is_taken(
                floop_queue_microtask_named(loop_, called.get(), c_fn, data, release) == 0);
        });
    }

    template <class Fn> void next_tick(Fn fn, name called = name::here()) const
    {
        detail::add_owned(fn, [&](floop_fn *c_fn, void *data, floop_release_fn *release) {
            return detail::is_taken(
                floop_next_tick_named(loop_, called.get(), c_fn, data, release) == 0);
        });
    }

    /* A timeout can be restarted, so it keeps its state as an interval does. */
    template <class Fn> id set_timeout(Fn fn, duration delay, name called = name::here()) const
    {
        const auto add = [&](floop_fn *c_fn, void *data) {
            return floop_set_timeout_named(loop_, called.get(), c_fn, delay.ms(), data);
        };
        if constexpr (std::is_invocable_v<const Fn &>)
            return detail::add_single_callback(loop_, fn, add);
        else
            return detail::add_callback(loop_, fn, add);
    }

    template <class Fn> id set_interval(Fn fn, duration period, name called = name::here()) const
    {
        return detail::add_callback(loop_, fn, [&](floop_fn *c_fn, void *data) {
            return floop_set_interval_named(loop_, called.get(), c_fn, period.ms(), data);
        });
    }

    template <class Fn> id set_immediate(Fn fn, name called = name::here()) const
    {
        return detail::add_single_callback(loop_, fn, [&](floop_fn *c_fn, void *data) {
            return floop_set_immediate_named(loop_, called.get(), c_fn, data);
        });
    }

    template <class Fn> FRAMELOOP_THIN id post_task(Fn fn, name called = name::here()) const
    {
        return post(fn, nullptr, called);
    }

    template <class Fn>
    id post_task(Fn fn, const task_options &options, name called = name::here()) const
    {
        const floop_task_options plain = detail::plain(options);
        return post(fn, &plain, called);
    }

    task_options get_task_options() const
    {
        floop_task_options plain{};
        checked(floop_get_task_options(loop_, &plain));
        return {plain.priority, {loop_, plain.signal}};
    }

    /* Returns what `fn` returns, or throws what it throws. */
    template <class Fn>
    auto call_as_task(Fn fn, const task_options &options, name called = name::here()) const
    {
        using result = detail::returned_by<Fn>;
        std::optional<detail::or_nothing<result>> returned;
        std::optional<error> thrown;
        auto run_fn = [&] {
            if constexpr (std::is_void_v<result>)
                detail::call(fn);
            else
                returned.emplace(detail::call(fn));
        };
        auto run_and_catch = [&] {
            detail::attempt(run_fn, [&](const error &caught) { thrown = caught; });
        };
        floop_fn *c_fn = [](floop *, void *data) {
            (*static_cast<decltype(run_and_catch) *>(data))();
        };
        const floop_task_options plain = detail::plain(options);
        checked(floop_call_as_task_named(loop_, called.get(), c_fn, &plain, &run_and_catch));
        if (thrown)
            thrown->rethrow();
        if constexpr (!std::is_void_v<result>)
            return std::move(*returned);
    }

    /* `fn` takes a floop_frame. */
    template <class Fn> id request_animation_frame(Fn fn, name called = name::here()) const
    {
        return detail::add_single_callback<const floop_frame *>(
            loop_, fn, [&](floop_frame_fn *c_fn, void *data) {
                return floop_request_animation_frame_named(loop_, called.get(), c_fn, data);
            });
    }

    /* `fn` takes a `const floop_idle &`. */
    template <class Fn>
    id request_idle_callback(Fn fn, duration timeout = 0, name called = name::here()) const
    {
        return detail::add_single_callback<const floop_idle *>(
            loop_, fn, [&](floop_idle_fn *c_fn, void *data) {
                return floop_request_idle_callback_named(loop_, called.get(), c_fn, timeout.ms(),
                                                         data);
            });
    }

    /* `fn` takes the events that are ready, as an unsigned. */
    template <class Fn>
    id watch(floop_descriptor fd, unsigned events, Fn fn, name called = name::here()) const
    {
        detail::refuse_null(fn);
        auto ready = [own = std::move(fn)](floop_descriptor, unsigned bits) mutable {
            return detail::call(own, bits);
        };
        return detail::add_callback<floop_descriptor, unsigned>(
            loop_, ready, [&](floop_watch_fn *c_fn, void *data) {
                return floop_watch_named(loop_, fd, events, called.get(), c_fn, data);
            });
    }

    /* `fn` takes the signal's number. */
    template <class Fn> id on_os_signal(int number, Fn fn, name called = name::here()) const
    {
        return detail::add_callback<int>(loop_, fn, [&](floop_os_signal_fn *c_fn, void *data) {
            return floop_on_os_signal_named(loop_, number, called.get(), c_fn, data);
        });
    }

    /* Promises. */

    promise<> sleep(duration time, const abort_signal &signal = {}) const
    {
        return detail::promise_of<void>(floop_sleep, loop_, time.ms(), signal.get());
    }

    /* It gives the frame's time, and current_frame has the rest. */
    promise<double> next_frame(const abort_signal &signal = {}) const
    {
        return detail::promise_of<double>(floop_next_frame, loop_, signal.get());
    }

    const floop_frame &current_frame() const { return *checked(floop_current_frame(loop_)); }

    /* It gives the deadline. */
    promise<double> next_idle(duration timeout = 0, const abort_signal &signal = {}) const
    {
        return detail::promise_of<double>(floop_next_idle, loop_, timeout.ms(), signal.get());
    }

    promise<> yield() const { return detail::promise_of<void>(floop_yield, loop_); }

    /* Starts `fn` at once, on a stack of its own, where promise::await works. If the loop is
     * destroyed first, an await throws FLOOP_ECANCELED. `fn` is kept until its promise settles, so
     * this is also the way to start a coroutine lambda that has captures. */
    template <class Fn> auto async(Fn fn, name called = name::here()) const
    {
        return detail::promise_from<detail::promised_by<Fn>>(loop_, fn, [&](void *data) {
            return floop_async_named(loop_, called.get(), detail::run_for_answer<Fn>, data);
        });
    }

    /* post_task with a promise for what `fn` returns. */
    template <class Fn>
    auto run_task(Fn fn, const task_options &options = {}, name called = name::here()) const
    {
        const floop_task_options plain = detail::plain(options);
        floop_task_fn *c_fn = [](floop *, void *data) {
            return detail::answer_and_hold<detail::promised_by<Fn>, Fn>(data);
        };
        return detail::promise_from<detail::promised_by<Fn>>(loop_, fn, [&](void *data) {
            return floop_run_task_named(loop_, called.get(), c_fn, &plain, data);
        });
    }

    /* Runs `fn` on the thread pool. It may take a frameloop::work, and is destroyed on the loop's
     * thread. There it must not copy or drop a promise, a signal, or bytes that the loop's thread
     * also holds. */
    template <class Fn>
    auto run_work(Fn fn, const abort_signal &signal = {}, name called = name::here()) const
    {
        return start_work<false>(
            std::move(fn), [] {}, signal, called);
    }

    /* `on_progress` takes a double, on the loop's thread. */
    template <class Fn, class OnProgress>
    auto run_work_with_progress(Fn fn, OnProgress on_progress, const abort_signal &signal = {},
                                name called = name::here()) const
    {
        return start_work<true>(std::move(fn), std::move(on_progress), signal, called);
    }

private:
    template <class Fn>
    FRAMELOOP_THIN id post(Fn &fn, const floop_task_options *options, name called) const
    {
        floop_id made = 0;
        detail::add_owned(fn, [&](floop_fn *c_fn, void *data, floop_release_fn *release) {
            made = release ? floop_post_task_owned_named(loop_, called.get(), c_fn, options, data,
                                                         release)
                           : floop_post_task_named(loop_, called.get(), c_fn, options, data);
            return detail::is_taken(made != 0);
        });
        return {loop_, made};
    }

    template <bool HasProgress, class Fn, class OnProgress>
    auto start_work(Fn fn, OnProgress on_progress, floop_signal *signal, name called) const
    {
        using job = detail::pool_work<Fn, OnProgress>;
        detail::refuse_null(fn);
        detail::refuse_null(on_progress);
        job both{std::move(fn), std::move(on_progress)};
        return detail::promise_from<typename job::result>(loop_, both, [&](void *data) {
            return floop_run_work_named(loop_, called.get(), job::run,
                                        HasProgress ? job::hear : nullptr, data, signal);
        });
    }

    floop *loop_;
};

} // namespace frameloop

#endif
