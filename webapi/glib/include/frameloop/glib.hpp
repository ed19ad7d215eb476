/* <frameloop/glib.h> for C++17. Link frameloop-glib. */
#ifndef FRAMELOOP_GLIB_HPP
#define FRAMELOOP_GLIB_HPP

#include <frameloop/frameloop.hpp>
#include <frameloop/glib.h>

namespace frameloop {

struct glib_options {
    GMainContext *context = nullptr;
    int priority = G_PRIORITY_DEFAULT;
    duration budget = 0;
};

namespace detail {

inline floop_glib_options plain(const glib_options &options) noexcept
{
    floop_glib_options made{};
    made.context = options.context;
    made.priority = options.priority;
    made.budget_ms = options.budget.ms();
    return made;
}

} // namespace detail

inline id glib_attach(floop *loop, const glib_options &options = {})
{
    const floop_glib_options plain = detail::plain(options);
    return {loop, checked(floop_glib_attach(loop, &plain))};
}

/* A promise for what `fn` returns. It may run a nested main loop, as a modal dialog does. */
template <class Fn> auto glib_modal(floop *loop, Fn fn, GMainContext *context = nullptr)
{
    /* The call holds the closure too, since the dialog may outlast the loop. */
    floop_glib_modal_fn *run = [](floop *owner, void *data) {
        const auto hold = detail::hold<Fn>(data);
        return detail::run_for_answer<Fn>(owner, data);
    };
    const auto data = detail::enclose(fn);
    return detail::promise_from<detail::promised_by<Fn>>(loop, [&] {
        return detail::hold_until<Fn>(floop_glib_modal(loop, context, run, data.get()), data.get());
    });
}

} // namespace frameloop

#endif
