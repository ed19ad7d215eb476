/* A loop that destroys itself, and the hooks that only its owner sets. */
#ifndef FRAMELOOP_CPP_LOOP_HPP
#define FRAMELOOP_CPP_LOOP_HPP

#include <frameloop/cpp/loop_ref.hpp>

namespace frameloop {

namespace detail {

/* This thread's loops, for a coroutine that is given none. */
struct loops_of_thread {
    std::size_t count;
    std::uintptr_t sum; /* of their addresses, and so the address of the only one */
};

inline thread_local loops_of_thread own_loops;

} // namespace detail

/* Callbacks refer to it, so it can be neither copied nor moved. Its destructor is floop_destroy:
 * declare it after what its callbacks and async functions use. */
class loop : public loop_ref {
public:
    explicit loop(const floop_options &options = {}) : loop_ref(check(floop_create(&options)))
    {
        detail::own_loops.count++;
        detail::own_loops.sum += reinterpret_cast<std::uintptr_t>(get());
    }

    loop(const loop &) = delete;
    loop &operator=(const loop &) = delete;

    /* In one of the loop's callbacks, or on another thread, it prints why it fails and aborts. */
    ~loop()
    {
        detail::own_loops.count--;
        detail::own_loops.sum -= reinterpret_cast<std::uintptr_t>(get());
        if (floop_destroy(get()) < 0) {
            detail::print_exception(error::last());
            std::abort();
        }
    }

    /* Each of these replaces the hook, and nullptr removes it. A hook's exception is printed. */

    /* `fn` takes a floop_report. For an exception, error(*report.reason) has it. */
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
        check(floop_set_wake_callback(get(), nullptr, nullptr));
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

    template <class Fn> struct hook_of {
        static constexpr bool is_set = !std::is_null_pointer_v<Fn>;

        template <class... Args>
        static void run([[maybe_unused]] void *slot, [[maybe_unused]] const Args &...args) noexcept
        {
            if constexpr (is_set) {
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
