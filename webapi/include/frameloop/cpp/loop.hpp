/* A loop that destroys itself, and the hooks that only its owner sets. */
#ifndef FRAMELOOP_CPP_LOOP_HPP
#define FRAMELOOP_CPP_LOOP_HPP

#include <frameloop/cpp/loop_ref.hpp>

namespace frameloop {

struct loop_options {
    floop_clamp clamp = FLOOP_CLAMP_ALWAYS;
    bool virtual_time = false;
    double frame_hz = 0;
    duration long_task = 0;
};

namespace detail {

inline floop_options plain(const loop_options &options) noexcept
{
    floop_options made{};
    made.clamp = options.clamp;
    made.virtual_time = options.virtual_time;
    made.frame_hz = options.frame_hz;
    made.long_task_ms = options.long_task.ms();
    return made;
}

} // namespace detail

/* Callbacks refer to it, so it can be neither copied nor moved. Its destructor is floop_destroy:
 * declare it after what its callbacks and async functions use. */
class loop : public loop_ref {
public:
    explicit loop(const loop_options &options = {}) : loop_ref(create(detail::plain(options))) {}

    loop(const loop &) = delete;
    loop &operator=(const loop &) = delete;

    /* In one of its callbacks, as when that calls std::exit, it says so, stops the loop and leaks
     * it. */
    ~loop()
    {
        if (floop_destroy(get()) == 0)
            return;
        detail::print_exception(error::last());
        floop_stop(get());
        floop_set_wake_callback(get(), nullptr, nullptr);
        floop_set_frame_clock(get(), nullptr, nullptr);
        if (floop_on_report(get(), nullptr, nullptr) < 0)
            std::abort(); /* This is another thread, so the hooks cannot be taken back. */
    }

    /* Each of these replaces the hook, and nullptr removes it. A hook's exception is printed. */

    /* `fn` takes a floop_report. If that has a `reason`, error(*report.reason) is the rejection. */
    template <class Fn> void on_report(Fn fn)
    {
        replace(report_hook_, fn, [this](auto hook) {
            floop_report_fn *c_fn = [](floop *, const floop_report *report, void *slot) {
                decltype(hook)::run(slot, *report);
            };
            return floop_on_report(get(), hook.is_set ? c_fn : nullptr, &report_hook_);
        });
    }

    /* `fn` runs on any thread: see floop_set_wake_callback. */
    template <class Fn> void set_wake_callback(Fn fn)
    {
        checked(floop_set_wake_callback(get(), nullptr, nullptr));
        replace(wake_hook_, fn, [this](auto hook) {
            floop_wake_fn *c_fn = [](void *slot) { decltype(hook)::run(slot); };
            return floop_set_wake_callback(get(), hook.is_set ? c_fn : nullptr, &wake_hook_);
        });
    }

    template <class Fn> void set_frame_clock(Fn wanted)
    {
        replace(frame_hook_, wanted, [this](auto hook) {
            floop_fn *c_fn = [](floop *, void *slot) { decltype(hook)::run(slot); };
            return floop_set_frame_clock(get(), hook.is_set ? c_fn : nullptr, &frame_hook_);
        });
    }

private:
    using hook_slot = std::shared_ptr<void>;

    static floop *create(const floop_options &plain) { return checked(floop_create(&plain)); }

    template <class Fn> struct hook_of {
        static constexpr bool is_set = !std::is_null_pointer_v<Fn>;

        template <class... Args>
        static void run([[maybe_unused]] void *slot, [[maybe_unused]] const Args &...args) noexcept
        {
            if constexpr (is_set) {
                static_assert(!detail::is_promise<detail::returned_by<Fn, const Args &...>>,
                              "a hook cannot be a coroutine; start one from it with async");
                /* The copy keeps a hook that replaces itself. */
                const hook_slot fn = *static_cast<hook_slot *>(slot);
                detail::attempt([&] { detail::call(*static_cast<Fn *>(fn.get()), args...); },
                                detail::print_exception);
            }
        }
    };

    /* The library may call the new hook before `set` returns. */
    template <class Fn, class Set> static void replace(hook_slot &slot, Fn &fn, Set set)
    {
        detail::refuse_null(fn);
        hook_slot earlier = std::exchange(slot, std::make_shared<Fn>(std::move(fn)));
        if (set(hook_of<Fn>()) < 0) {
            const error failure = error::last();
            slot = std::move(earlier);
            failure.rethrow();
        }
    }

    hook_slot report_hook_, wake_hook_, frame_hook_;
};

} // namespace frameloop

#endif
