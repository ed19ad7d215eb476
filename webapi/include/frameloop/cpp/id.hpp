/* Ids, and scheduling a function object under one. */
#ifndef FRAMELOOP_CPP_ID_HPP
#define FRAMELOOP_CPP_ID_HPP

#include <frameloop/cpp/promise.hpp>

namespace frameloop {

class abort_signal;

namespace detail {

/* Says whether a C call has found its id still going. Throws if it has failed for another cause. */
inline bool is_current(int code)
{
    return code != FLOOP_ESTALE && checked(code) == 0;
}

} // namespace detail

/* A floop_id and its loop. It is a plain value: dropping it cancels nothing, a stale one is
 * harmless, and it must not be used after the loop is destroyed. */
class id {
public:
    id() noexcept = default;
    id(floop *loop, floop_id number) noexcept : loop_(loop), number_(number) {}

    /* Returns whether a run was prevented. */
    bool cancel() const noexcept { return number_ && floop_cancel(loop_, number_); }

    /* These two do nothing if the id is empty or has ended. */
    id keep_alive(bool keep) const
    {
        if (number_)
            detail::is_current(floop_keep_alive(loop_, number_, keep));
        return *this;
    }

    id bind(const abort_signal &signal) const;

    /* Returns false if the timer has ended. */
    bool restart_timer(duration delay) const
    {
        return number_ && detail::is_current(floop_restart_timer(loop_, number_, delay.ms()));
    }

    /* False if it is empty, as it is if a call's signal had aborted or its loop was ending. */
    explicit operator bool() const noexcept { return number_ != 0; }

    floop_id get() const noexcept { return number_; }
    floop *loop() const noexcept { return loop_; }

    friend bool operator==(const id &a, const id &b) noexcept { return a.number_ == b.number_; }
    friend bool operator!=(const id &a, const id &b) noexcept { return !(a == b); }

private:
    floop *loop_ = nullptr;
    floop_id number_ = 0;
};

/* An id, a source or a stream that is cancelled when this is destroyed or assigned to. That may be
 * after the loop has been destroyed. Make it a member of whatever the callback points to. */
template <class Id = id> class scoped {
public:
    scoped() noexcept = default;
    scoped(const Id &owned) : id_(owned)
    {
        std::unique_ptr<const Id, void (*)(const Id *)> undo(&owned,
                                                             [](const Id *it) { it->cancel(); });
        if (owned)
            loop_ = detail::loop_link(owned.loop());
        static_cast<void>(undo.release());
    }
    scoped(const scoped &) = delete;
    scoped(scoped &&other) noexcept : id_(other.release()), loop_(std::move(other.loop_)) {}
    ~scoped() { cancel(); }

    scoped &operator=(const scoped &) = delete;
    scoped &operator=(scoped &&other) noexcept
    {
        scoped old(std::move(other));
        std::swap(id_, old.id_);
        std::swap(loop_, old.loop_);
        return *this;
    }

    /* Cancels it now, and empties this. */
    bool cancel() noexcept { return release().cancel(); }

    /* Empties this, and lets the id go on. */
    Id release() noexcept
    {
        const Id owned = get();
        id_ = Id();
        return owned;
    }

    /* It is empty once the loop has been destroyed. */
    Id get() const noexcept { return loop_.get() ? id_ : Id(); }
    const Id *operator->() const noexcept { return loop_.get() ? &id_ : &empty; }
    explicit operator bool() const noexcept { return static_cast<bool>(get()); }

private:
    static inline const Id empty{};

    Id id_;
    detail::loop_link loop_;
};

using scoped_id = scoped<>;

namespace detail {

template <class Id> struct carrier<Id, std::enable_if_t<std::is_base_of_v<id, Id>>> {
    static floop_result write(const Id &named) noexcept { return floop_id_value(named.get()); }
    static Id read(const delivery &result) { return Id(result.loop, expect(result, FLOOP_ID).id); }
};

/* Prints an exception that cannot become a report. */
inline void print_exception(const error &thrown) noexcept
{
    floop_report report{};
    report.kind = FLOOP_REPORT_UNHANDLED_REJECTION;
    report.message = thrown.what();
    floop_print_report(nullptr, &report, nullptr);
}

/* Reports an exception as an unhandled rejection. */
struct report_to {
    floop *loop;

    void operator()(const error &thrown) const noexcept
    {
        if (!floop_resolved(loop, thrown.get()))
            print_exception(thrown);
    }
};

/* A callback takes by reference what the C callback takes by a pointer to const. */
template <class T> const T &parameter(const T *pointer) noexcept
{
    return *pointer;
}
template <class T> T *parameter(T *pointer) noexcept
{
    return pointer;
}
template <class T> T parameter(T plain) noexcept
{
    return plain;
}

/* Calls a function that has no promise of its own, and reports the error that it throws or returns.
 * A coroutine uses its lambda's captures for as long as it runs, so it holds `Closure`. */
template <class Closure, class Fn, class... Args>
FRAMELOOP_THIN void run_plain(floop *loop, void *data, Fn &fn, const Args &...args) noexcept
{
    using returned = returned_by<Fn, const Args &...>;
    const auto run = [&] {
        if constexpr (is_promise<returned>) {
            detail::hold_until<Closure>(detail::call(fn, args...).get(), data);
        } else if constexpr (is_outcome<returned> || std::is_same_v<returned, error>) {
            const returned ending = detail::call(fn, args...);
            if (ending.get().error)
                report_to{loop}(error(ending.get()));
        } else {
            static_cast<void>(detail::call(fn, args...));
        }
    };
    detail::attempt(run, report_to{loop});
}

/* The C callbacks for a function object. `Args` come between the loop and the data. */
template <class Fn, class... Args> struct callback {
    static constexpr bool is_coroutine =
        is_promise<returned_by<Fn, decltype(detail::parameter(std::declval<Args>()))...>>;

    static void run(floop *loop, Args... args, void *data) noexcept
    {
        detail::run_plain<Fn>(loop, data, closure<Fn>::of(data), detail::parameter(args)...);
    }

    static void run_packed(floop *loop, Args... args, void *data) noexcept
    {
        detail::run_plain<Fn>(loop, nullptr, packed<Fn>(data).fn(), detail::parameter(args)...);
    }
};

/* Says whether a C call has `succeeded`, and throws if it has failed. A signal that has aborted, or
 * a loop that is being destroyed, is no failure: the callback is as good as cancelled. So a
 * destructor may schedule. */
inline bool is_taken(bool succeeded)
{
    if (!succeeded && floop_last_error() != FLOOP_EABORTED && floop_last_error() != FLOOP_ECANCELED)
        throw_last_error();
    return succeeded;
}

inline id id_if_taken(floop *loop, floop_id made)
{
    return is_taken(made != 0) ? id(loop, made) : id();
}

/* Makes an id of `loop` by `add(data)`, and has it own `fn` as that data. */
template <class Fn, class Add> id add_data(floop *loop, Fn &fn, Add &&add)
{
    auto data = detail::enclose(fn);
    const id made = id_if_taken(loop, add(data.get()));
    if (!made)
        return made;
    if (floop_on_release(loop, made.get(), closure<Fn>::release) < 0) {
        const error failure = error::last();
        made.cancel();
        failure.rethrow();
    }
    static_cast<void>(data.release());
    return made;
}

/* Schedules `fn` by `add(c_callback, data)`, which returns an id of `loop`. */
template <class... Args, class Fn, class Add> id add_callback(floop *loop, Fn &fn, Add &&add)
{
    return detail::add_data(loop, fn,
                            [&](void *data) { return add(callback<Fn, Args...>::run, data); });
}

/* The same for a callback that runs once at most. */
template <class... Args, class Fn, class Add> id add_single_callback(floop *loop, Fn &fn, Add &&add)
{
    using adapter = callback<Fn, Args...>;
    if constexpr (packed<Fn>::fits && !adapter::is_coroutine)
        return id_if_taken(loop, add(adapter::run_packed, packed<Fn>::pack(fn)));
    else
        return detail::add_callback<Args...>(loop, fn, add);
}

/* The same for an `_owned` call: `add(c_callback, data, release)` says whether it took the data. */
template <class Fn, class Add> FRAMELOOP_THIN void add_owned(Fn &fn, Add &&add)
{
    if constexpr (packed<Fn>::fits && !callback<Fn>::is_coroutine) {
        add(callback<Fn>::run_packed, packed<Fn>::pack(fn), nullptr);
    } else {
        auto data = detail::enclose(fn);
        if (add(callback<Fn>::run, data.get(),
                callback<Fn>::is_coroutine ? closure<Fn>::release : closure<Fn>::destroy))
            static_cast<void>(data.release());
    }
}

} // namespace detail

} // namespace frameloop

#endif
