/* Abort controllers and signals. <frameloop/abort.h> has their rules. */
#ifndef FRAMELOOP_CPP_ABORT_HPP
#define FRAMELOOP_CPP_ABORT_HPP

#include <frameloop/cpp/id.hpp>

namespace frameloop {

struct task_signal_options;

/* Copies are the same signal. An empty one never aborts, so `{}` stands for no signal. */
class abort_signal {
public:
    abort_signal() noexcept = default;

    /* Keeps a C call's signal, which may be NULL. */
    abort_signal(floop *loop, floop_signal *borrowed) : loop_(loop), held_(reference(borrowed)) {}

    static abort_signal timeout(floop *loop, duration after)
    {
        const detail::borrowing scope(loop);
        return {loop, checked(floop_signal_timeout(loop, after.ms()))};
    }

    /* Aborts with `signal`, or after the time. */
    static abort_signal within(floop *loop, const abort_signal &signal, duration time)
    {
        const detail::borrowing scope(loop);
        return {loop, checked(floop_signal_within(loop, signal, time.ms()))};
    }

    static abort_signal any(floop *loop, const std::vector<abort_signal> &sources);

    /* The options give it a priority, as floop_task_signal_any does. */
    static abort_signal any(floop *loop, const std::vector<abort_signal> &sources,
                            const task_signal_options &options);

    bool aborted() const noexcept { return floop_signal_aborted(get()); }

    /* Only if it has aborted. */
    error reason() const
    {
        return aborted() ? error(floop_signal_reason(get()))
                         : error(FLOOP_EINVAL, "the signal has not aborted");
    }

    void throw_if_aborted() const
    {
        if (aborted())
            reason().rethrow();
    }

    floop_priority priority() const noexcept { return floop_signal_priority(get()); }

    /* Gives an empty id if the signal is empty. */
    template <class Fn> id on_abort(Fn fn, name called = name::here()) const
    {
        const auto add = [&](floop_fn *run, void *data) {
            return floop_on_abort_named(get(), called.get(), run, data);
        };
        return get() ? detail::add_callback(loop_, fn, add) : id();
    }

    /* `fn` takes the previous floop_priority. */
    template <class Fn> id on_priority_change(Fn fn, name called = name::here()) const
    {
        auto listener = [own = std::move(fn)](floop_signal *, floop_priority previous) mutable {
            return detail::call(own, previous);
        };
        const auto add = [&](floop_priority_fn *run, void *data) {
            return floop_on_priority_change_named(get(), called.get(), run, data);
        };
        return get() ? detail::add_callback<floop_signal *, floop_priority>(loop_, listener, add)
                     : id();
    }

    floop_signal *get() const noexcept { return held_.get().get(); }

    /* For a C call or its options. A temporary must say `get`, as it may be the last holder. */
    operator floop_signal *() const &noexcept { return get(); }
    operator floop_signal *() const && = delete;

private:
    using reference = detail::reference<floop_signal, floop_signal_retain, floop_signal_release>;

    floop *loop_ = nullptr;
    detail::destroyed_once<reference> held_;
};

struct task_signal_options {
    floop_priority priority = FLOOP_PRIORITY_DEFAULT;
    abort_signal priority_source = {};
};

inline abort_signal abort_signal::any(floop *loop, const std::vector<abort_signal> &sources,
                                      const task_signal_options &options)
{
    floop_task_signal_options plain{};
    plain.priority = options.priority;
    plain.priority_source = options.priority_source;
    const std::vector<floop_signal *> all(sources.begin(), sources.end());
    const detail::borrowing scope(loop);
    return {loop, checked(floop_task_signal_any(loop, all.data(), all.size(), &plain))};
}

inline abort_signal abort_signal::any(floop *loop, const std::vector<abort_signal> &sources)
{
    return any(loop, sources, {});
}

inline id id::bind(const abort_signal &signal) const
{
    if (number_)
        detail::is_current(floop_bind(loop_, number_, signal));
    return *this;
}

/* Destroying it does not abort: what is bound to its signal goes on. */
class abort_controller {
public:
    explicit abort_controller(floop *loop)
        : owned_(checked(floop_controller_create(loop))),
          signal_(loop, floop_controller_signal(get()))
    {
    }

    const abort_signal &signal() const noexcept { return signal_; }

    /* Once the loop is destroyed these two do nothing. */
    void abort() const { detail::is_taken(floop_abort(get()) == 0); }
    void abort(const error &reason) const
    {
        detail::is_taken(floop_abort_with(get(), reason.get()) == 0);
    }

    void set_priority(floop_priority priority) const
    {
        checked(floop_set_priority(get(), priority));
    }

    floop_controller *get() const noexcept { return owned_.get(); }

private:
    detail::owner<floop_controller, floop_controller_release> owned_;
    abort_signal signal_;
};

/* A controller that aborts when it is destroyed or assigned to, as a scene's should. */
class abort_scope : public abort_controller {
public:
    using abort_controller::abort_controller;
    abort_scope(abort_scope &&) noexcept = default;
    ~abort_scope() { floop_abort(get()); }

    abort_scope &operator=(abort_scope &&other) noexcept
    {
        abort_scope old(std::move(other));
        std::swap<abort_controller>(*this, old);
        return *this;
    }
};

} // namespace frameloop

#endif
