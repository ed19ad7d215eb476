/* <frameloop/fetch.h> for C++17. Link frameloop-fetch. */
#ifndef FRAMELOOP_FETCH_HPP
#define FRAMELOOP_FETCH_HPP

#include <frameloop/fetch.h>
#include <frameloop/frameloop.hpp>

namespace frameloop {

using response = held<floop_response>;

namespace detail {

template <class Fn, class Begin>
promise<response> fetch_with(floop *loop, floop_fetch_options options, Fn &on_progress, Begin begin)
{
    if constexpr (std::is_null_pointer_v<Fn>) {
        return detail::promise_from<response>(loop, [&] { return begin(&options); });
    } else {
        if (options.progress || options.release)
            error(FLOOP_EINVAL, "the options have a progress function already").rethrow();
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

/* In each of these, `on_progress` takes a floop_fetch_progress. A string_list makes `headers`. */

template <class Fn = std::nullptr_t>
promise<response> fetch(floop *loop, const text_arg &url, const floop_fetch_options &options = {},
                        Fn on_progress = nullptr)
{
    return detail::fetch_with(loop, options, on_progress, [&](const floop_fetch_options *all) {
        return floop_fetch(loop, url.get(), all);
    });
}

/* The body is stream(loop, response->stream). */
template <class Fn = std::nullptr_t>
promise<response> fetch_stream(floop *loop, const text_arg &url,
                               const floop_fetch_options &options = {}, Fn on_progress = nullptr)
{
    return detail::fetch_with(loop, options, on_progress, [&](const floop_fetch_options *all) {
        return floop_fetch_stream(loop, url.get(), all);
    });
}

template <class Fn = std::nullptr_t>
promise<response> download(floop *loop, const text_arg &url, const text_arg &path,
                           const floop_fetch_options &options = {}, Fn on_progress = nullptr)
{
    return detail::fetch_with(loop, options, on_progress, [&](const floop_fetch_options *all) {
        return floop_download(loop, url.get(), path.get(), all);
    });
}

} // namespace frameloop

#endif
