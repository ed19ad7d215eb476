/* Giving the loop input, a stream or a display. <frameloop/extend.h> has the rules. */
#ifndef FRAMELOOP_CPP_EXTEND_HPP
#define FRAMELOOP_CPP_EXTEND_HPP

#include <frameloop/cpp/stream.hpp>

namespace frameloop {

struct display_options {
    double hz = 0;
    bool hidden = false;
    floop_vsync vsync = FLOOP_VSYNC_UNKNOWN;
    floop_vsync_events events = FLOOP_VSYNC_EVENTS_NONE;
};

namespace detail {

inline floop_display plain(const display_options &options) noexcept
{
    floop_display made{};
    made.hz = options.hz;
    made.hidden = options.hidden;
    made.vsync = options.vsync;
    made.events = options.events;
    return made;
}

/* Returns `body()`. If that throws, this reports the exception and returns `otherwise`. */
template <class Result, class Body>
Result or_report(floop *loop, Result otherwise, Body &&body) noexcept
{
    return detail::attempt([&]() -> Result { return body(); },
                           [&](const error &thrown) {
                               report_to{loop}(thrown);
                               return otherwise;
                           });
}

} // namespace detail

/* `gather` returns how long the loop may sleep, as a duration. `deliver` hands on one event, as
 * with event_target::dispatch_event, or returns false if none is left. */
template <class Gather, class Deliver>
id add_input(floop *loop, Gather gather, Deliver deliver, name called = name::here())
{
    using both = std::pair<Gather, Deliver>;
    using closure = detail::closure<both>;
    detail::refuse_null(gather);
    detail::refuse_null(deliver);
    both functions(std::move(gather), std::move(deliver));
    floop_input input{};
    input.name = called.get();
    input.gather = [](floop *owner, void *self) {
        return detail::or_report(owner, -1.0,
                                 [&] { return duration(closure::of(self).first()).ms(); });
    };
    input.deliver = [](floop *owner, void *self) {
        return detail::or_report(owner, false, closure::of(self).second);
    };
    return detail::add_data(loop, functions, [&](void *self) {
        input.self = self;
        return floop_add_input(loop, &input);
    });
}

/* `pull` takes a `char *` and its room, and returns a count, 0 at the end, or FLOOP_EAGAIN. An
 * exception fails the stream. */
template <class Fn> stream add_stream(floop *loop, Fn pull)
{
    auto data = detail::enclose(pull);
    floop_stream_provider provider{};
    provider.self = data.get();
    provider.ended = [](floop *, void *self) { detail::closure<Fn>::release(self); };
    provider.pull = [](floop *, void *self, char *into, std::size_t room) {
        return detail::attempt(
            [&] { return static_cast<std::ptrdiff_t>(detail::closure<Fn>::of(self)(into, room)); },
            [](const error &thrown) -> std::ptrdiff_t {
                return floop_fail(thrown.code(), "%s", thrown.what());
            });
    };
    const stream made(loop, checked(floop_add_stream(loop, &provider)));
    static_cast<void>(data.release());
    return made;
}

/* The display that paces frames. A loop has one at a time, and destroying this detaches it. */
class display {
public:
    /* `present` shows the frame, and returns false if it showed nothing. */
    template <class Fn>
    display(floop *loop, Fn present, const display_options &options = {})
        : loop_(loop), present_(nullptr, detail::closure<Fn>::release)
    {
        present_.reset(detail::enclose(present).release());
        c_fn_ = [](floop *owner, void *self) {
            const auto hold = detail::hold<Fn>(self);
            return detail::or_report(owner, false, detail::closure<Fn>::of(self));
        };
        update(options);
    }

    display(const display &) = delete;
    display &operator=(const display &) = delete;

    ~display()
    {
        if (loop_.get())
            floop_set_display(loop_.get(), nullptr);
    }

    void update(const display_options &options) const
    {
        floop_display settings = detail::plain(options);
        settings.present = c_fn_;
        settings.self = present_.get();
        checked(floop_set_display(loop_.get(), &settings));
    }

private:
    detail::loop_link loop_;
    std::unique_ptr<void, floop_release_fn *> present_;
    floop_present_fn *c_fn_ = nullptr;
};

} // namespace frameloop

#endif
