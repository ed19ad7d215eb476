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
    abort_signal signal = {};
    bool once = false;
};

namespace detail {

template <class Detail, class Fn>
id listen(floop *loop, floop_target *target, const text_arg &type, Fn &fn,
          const listen_options &options, name called)
{
    detail::refuse_null(fn);
    auto listener = [loop, own = std::move(fn)](const floop_event &borrowed) mutable {
        if constexpr (std::is_same_v<Detail, event>)
            return detail::call(own, event(loop, borrowed));
        else
            return detail::call(own, event(loop, borrowed).detail<Detail>());
    };
    floop_listen_options plain{};
    plain.once = options.once;
    plain.signal = options.signal;
    return detail::add_callback<const floop_event *>(
        loop, listener, [&](floop_listener_fn *run, void *data) {
            return floop_listen_named(target, type.get(), called.get(), run, &plain, data);
        });
}

template <class T>
promise<T> next_event(floop *loop, floop_target *target, const text_arg &type, floop_signal *signal)
{
    return detail::promise_from<T>(loop,
                                   [&] { return floop_next_event(target, type.get(), signal); });
}

} // namespace detail

/* Destroying it removes its listeners. */
class event_target {
public:
    explicit event_target(floop *loop) : loop_(loop), owned_(checked(floop_target_create(loop))) {}

    /* `fn` takes a `const event &`. With a type, as in listen<int>, it takes the detail as that. */
    template <class Detail = event, class Fn>
    id listen(const text_arg &type, Fn fn, const listen_options &options = {},
              name called = name::here()) const
    {
        return detail::listen<Detail>(loop_.get(), get(), type, fn, options, called);
    }

    void dispatch_event(const text_arg &type) const
    {
        detail::is_taken(floop_dispatch_event(get(), type.get(), floop_nothing()) == 0);
    }

    /* The detail is any value that a promise can have, or a frameloop::error. */
    template <class From> void dispatch_event(const text_arg &type, From &&from) const
    {
        static_assert(!detail::is_promise<std::decay_t<From>>, "a detail cannot be a promise");
        auto given = detail::answer::of<detail::promised_t<From>>(std::forward<From>(from));
        detail::is_taken(floop_dispatch_event(get(), type.get(), given.hand_over()) == 0);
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

/* An id that fires events until it closes. Its listeners end with it. Like any id it is a plain
 * value: see `scoped`. Once it has closed, listening, reading and writing fail with FLOOP_ESTALE.
 */
class source : public id {
public:
    using id::id;

    /* As event_target::listen: on<std::string_view>("line", fn). */
    template <class Detail = event, class Fn>
    id on(const text_arg &type, Fn fn, const listen_options &options = {},
          name called = name::here()) const
    {
        return detail::listen<Detail>(loop(), target(), type, fn, options, called);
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
        return checked(floop_source_target(loop(), get()));
    }
};

} // namespace frameloop

#endif
