/* Event targets, and sources such as servers and file watches. <frameloop/events.h> and
 * <frameloop/source.h> have their rules. */
#ifndef FRAMELOOP_CPP_EVENTS_HPP
#define FRAMELOOP_CPP_EVENTS_HPP

#include <frameloop/cpp/abort.hpp>

namespace frameloop {

/* What a listener takes. It is valid until the listener returns. */
class event {
public:
    event(floop *loop, const floop_event &borrowed) noexcept : loop_(loop), event_(&borrowed) {}

    std::string_view type() const noexcept { return event_->type; }

    /* The detail as a T, such as a std::string_view, a stream or a `const floop_change *`. Throws
     * if it is an error, or holds no T. */
    template <class T> T detail() const
    {
        return frameloop::detail::take<T>({event_->detail, loop_});
    }

    /* Whether the detail is an error, as that of "error" is, and that of "close" may be. */
    bool has_error() const noexcept { return event_->detail.error != 0; }
    frameloop::error error() const noexcept
    {
        return outcome<void>(frameloop::detail::delivery(event_->detail, loop_)).error();
    }

    void stop_immediate_propagation() const noexcept { floop_stop_immediate_propagation(event_); }

    const floop_event &get() const noexcept { return *event_; }

private:
    floop *loop_;
    const floop_event *event_;
};

struct listen_options {
    bool once = false;
    abort_signal signal = {};
};

namespace detail {

template <class Fn>
id listen(floop *loop, floop_target *target, const text_arg &type, Fn &fn,
          const listen_options &options, name called)
{
    refuse_null(fn);
    auto listener = [loop, own = std::move(fn)](const floop_event &borrowed) mutable {
        return call(own, event(loop, borrowed));
    };
    floop_listen_options plain{};
    plain.once = options.once;
    plain.signal = options.signal;
    return add_callback<const floop_event *>(
        loop, listener, [&](floop_listener_fn *run, void *data) {
            return floop_listen_named(target, type.get(), called.get(), run, &plain, data);
        });
}

template <class T>
promise<T> next_event(floop *loop, floop_target *target, const text_arg &type, floop_signal *signal)
{
    return promise_from<T>(loop, [&] { return floop_next_event(target, type.get(), signal); });
}

} // namespace detail

/* Destroying it removes its listeners. */
class event_target {
public:
    explicit event_target(floop *loop) : loop_(loop), owned_(check(floop_target_create(loop))) {}

    template <class Fn>
    id listen(const text_arg &type, Fn fn, const listen_options &options = {},
              name called = name::here()) const
    {
        return detail::listen(loop_.get(), get(), type, fn, options, called);
    }

    void dispatch_event(const text_arg &type) const
    {
        check(floop_dispatch_event(get(), type.get(), floop_nothing()));
    }

    /* The detail is any value that a promise can have, or a frameloop::error. */
    template <class From> void dispatch_event(const text_arg &type, From &&from) const
    {
        static_assert(!detail::is_promise<std::decay_t<From>>, "a detail cannot be a promise");
        auto given = detail::answer::of<detail::promised_t<From>>(std::forward<From>(from));
        check(floop_dispatch_event(get(), type.get(), given.hand_over()));
    }

    template <class T = void>
    promise<T> next_event(const text_arg &type, const abort_signal &signal = {}) const
    {
        return detail::next_event<T>(loop_.get(), get(), type, signal);
    }

    floop_target *get() const noexcept { return owned_.get(); }

private:
    detail::loop_link loop_;
    detail::owner<floop_target, floop_target_release> owned_;
};

/* An id that fires events until it closes. Its listeners end with it. */
class source : public id {
public:
    using id::id;

    template <class Fn>
    id on(const text_arg &type, Fn fn, const listen_options &options = {},
          name called = name::here()) const
    {
        return detail::listen(loop(), target(), type, fn, options, called);
    }

    template <class T = void>
    promise<T> next_event(const text_arg &type, const abort_signal &signal = {}) const
    {
        return detail::next_event<T>(loop(), target(), type, signal);
    }

private:
    floop_target *target() const
    {
        if (!get())
            error(FLOOP_ESTALE, "the source is empty").rethrow();
        return check(floop_source_target(loop(), get()));
    }
};

} // namespace frameloop

#endif
