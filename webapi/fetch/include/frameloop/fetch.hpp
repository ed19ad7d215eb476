/* <frameloop/fetch.h> for C++17. Link frameloop-fetch. */
#ifndef FRAMELOOP_FETCH_HPP
#define FRAMELOOP_FETCH_HPP

#include <frameloop/fetch.h>
#include <frameloop/frameloop.hpp>

namespace frameloop {

using response = held<floop_response>;

struct fetch_options {
    optional_text method = {};
    string_list headers = {};
    optional_text body = {};
    abort_signal signal = {};
    duration timeout = 0;
    std::size_t max_size = 0;
    floop_redirect redirect = FLOOP_REDIRECT_FOLLOW;
    optional_text ca_file = {};
    optional_text proxy = {};
};

namespace detail {

inline floop_fetch_options plain(const fetch_options &options) noexcept
{
    floop_fetch_options made{};
    made.method = options.method.get();
    made.headers = options.headers.get();
    made.body = options.body.get();
    made.body_size = options.body.size();
    made.signal = options.signal.get();
    made.timeout_ms = options.timeout.ms();
    made.max_size = options.max_size;
    made.redirect = options.redirect;
    made.ca_file = options.ca_file.get();
    made.proxy = options.proxy.get();
    return made;
}

template <class Fn, class Begin>
promise<response> fetch_with(floop *loop, const fetch_options &chosen, Fn &on_progress, Begin begin)
{
    floop_fetch_options options = plain(chosen);
    if constexpr (std::is_null_pointer_v<Fn>) {
        return detail::promise_from<response>(loop, [&] { return begin(&options); });
    } else {
        auto data = detail::enclose(on_progress);
        options.progress = callback<Fn, const floop_fetch_progress *>::run;
        options.data = data.get();
        options.release = closure<Fn>::release;
        return detail::promise_from<response>(loop, [&] {
            floop_promise *made = checked(begin(&options));
            static_cast<void>(data.release());
            return made;
        });
    }
}

} // namespace detail

/* In each call, `on_progress` takes a floop_fetch_progress. */

template <class Fn = std::nullptr_t>
promise<response> fetch(floop *loop, const text_arg &url, const fetch_options &options = {},
                        Fn on_progress = nullptr)
{
    return detail::fetch_with(loop, options, on_progress, [&](const floop_fetch_options *all) {
        return floop_fetch(loop, url.get(), all);
    });
}

/* To read the body, use stream(loop, response->stream). */
template <class Fn = std::nullptr_t>
promise<response> fetch_stream(floop *loop, const text_arg &url, const fetch_options &options = {},
                               Fn on_progress = nullptr)
{
    return detail::fetch_with(loop, options, on_progress, [&](const floop_fetch_options *all) {
        return floop_fetch_stream(loop, url.get(), all);
    });
}

template <class Fn = std::nullptr_t>
promise<response> download(floop *loop, const text_arg &url, const text_arg &path,
                           const fetch_options &options = {}, Fn on_progress = nullptr)
{
    return detail::fetch_with(loop, options, on_progress, [&](const floop_fetch_options *all) {
        return floop_download(loop, url.get(), path.get(), all);
    });
}

} // namespace frameloop

#endif
