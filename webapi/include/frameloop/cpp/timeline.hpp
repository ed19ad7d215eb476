/* Game time. <frameloop/timeline.h> has its rules. */
#ifndef FRAMELOOP_CPP_TIMELINE_HPP
#define FRAMELOOP_CPP_TIMELINE_HPP

#include <frameloop/cpp/abort.hpp>

namespace frameloop {

/* Destroying it cancels its timers. */
class timeline {
public:
    explicit timeline(floop *loop) : loop_(loop), owned_(checked(floop_timeline_create(loop))) {}

    double now() const noexcept { return floop_timeline_now(get()); }
    double elapsed() const noexcept { return floop_timeline_elapsed(get()); }
    void pause() const { checked(floop_timeline_pause(get())); }
    void resume() const { checked(floop_timeline_resume(get())); }
    bool paused() const noexcept { return floop_timeline_paused(get()); }
    void set_rate(double rate) const { checked(floop_timeline_set_rate(get(), rate)); }
    double rate() const noexcept { return floop_timeline_rate(get()); }

    template <class Fn> id set_timeout(Fn fn, duration delay, name called = name::here()) const
    {
        return detail::add_callback(loop_.get(), fn, [&](floop_fn *run, void *data) {
            return floop_timeline_set_timeout_named(get(), called.get(), run, delay.ms(), data);
        });
    }

    template <class Fn> id set_interval(Fn fn, duration period, name called = name::here()) const
    {
        return detail::add_callback(loop_.get(), fn, [&](floop_fn *run, void *data) {
            return floop_timeline_set_interval_named(get(), called.get(), run, period.ms(), data);
        });
    }

    promise<> sleep(duration time, const abort_signal &signal = {}) const
    {
        return detail::promise_from<void>(
            loop_.get(), [&] { return floop_timeline_sleep(get(), time.ms(), signal); });
    }

    abort_signal signal_timeout(duration after) const
    {
        const detail::borrowing scope(loop_.get());
        return {loop_.get(), checked(floop_timeline_signal_timeout(get(), after.ms()))};
    }

    floop_timeline *get() const noexcept { return owned_.get(); }

private:
    detail::loop_link loop_;
    detail::owner<floop_timeline, floop_timeline_release> owned_;
};

} // namespace frameloop

#endif
