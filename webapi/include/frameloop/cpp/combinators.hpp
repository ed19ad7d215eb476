/* Promises that are settled already, and promises made of others. */
#ifndef FRAMELOOP_CPP_COMBINATORS_HPP
#define FRAMELOOP_CPP_COMBINATORS_HPP

#include <array>

#include <frameloop/cpp/promise.hpp>

namespace frameloop {

namespace detail {

using combinator = floop_promise *(floop *, floop_promise *const *, std::size_t);

template <class Result, class... T>
promise<Result> combine(combinator *how, floop *loop, const promise<T> &...promises)
{
    const std::array<floop_promise *, sizeof...(T)> all{promises.get_or_throw()...};
    return detail::promise_from<Result>(loop, [&] { return how(loop, all.data(), all.size()); });
}

template <class Result, class T>
promise<Result> combine(combinator *how, floop *loop, const std::vector<promise<T>> &promises)
{
    std::vector<floop_promise *> all;
    all.reserve(promises.size());
    for (const promise<T> &each : promises)
        all.push_back(each.get_or_throw());
    return detail::promise_from<Result>(loop, [&] { return how(loop, all.data(), all.size()); });
}

/* The type that they all are, or else `value`. */
template <class... T> struct one_of {
    using type = value;
};
template <class First, class... Rest> struct one_of<First, Rest...> {
    using type = std::conditional_t<(std::is_same_v<First, Rest> && ...), First, value>;
};

} // namespace detail

/* Promise.resolve and Promise.reject. */
inline promise<> resolved(floop *loop)
{
    return detail::promise_from<void>(loop, [&] { return floop_resolved(loop, floop_nothing()); });
}

template <class From> auto resolved(floop *loop, From &&from)
{
    using type = detail::promised_t<From>;
    detail::answer given = detail::answer::of<type>(std::forward<From>(from));
    return detail::promise_from<type>(loop,
                                      [&] { return floop_resolved(loop, given.hand_over()); });
}

template <class T = void> promise<T> rejected(floop *loop, const error &reason)
{
    return detail::promise_from<T>(loop, [&] { return floop_resolved(loop, reason.get()); });
}

/* Each combinator takes several promises, or a vector of them. */

template <class... T> auto all(floop *loop, const promise<T> &...promises)
{
    return detail::combine<std::tuple<detail::or_nothing<T>...>>(floop_all, loop, promises...);
}

template <class T> auto all(floop *loop, const std::vector<promise<T>> &promises)
{
    using result = std::conditional_t<std::is_void_v<T>, void, std::vector<detail::or_nothing<T>>>;
    return detail::combine<result>(floop_all, loop, promises);
}

template <class... T> auto all_settled(floop *loop, const promise<T> &...promises)
{
    return detail::combine<std::tuple<outcome<T>...>>(floop_all_settled, loop, promises...);
}

template <class T> auto all_settled(floop *loop, const std::vector<promise<T>> &promises)
{
    return detail::combine<std::vector<outcome<T>>>(floop_all_settled, loop, promises);
}

/* Promises of different types give a promise<value>. */
template <class... T> auto race(floop *loop, const promise<T> &...promises)
{
    return detail::combine<typename detail::one_of<T...>::type>(floop_race, loop, promises...);
}

template <class T> promise<T> race(floop *loop, const std::vector<promise<T>> &promises)
{
    return detail::combine<T>(floop_race, loop, promises);
}

/* If all are rejected, the error's `carried<std::vector<error>>()` gives their errors. */
template <class... T> auto any(floop *loop, const promise<T> &...promises)
{
    return detail::combine<typename detail::one_of<T...>::type>(floop_any, loop, promises...);
}

template <class T> promise<T> any(floop *loop, const std::vector<promise<T>> &promises)
{
    return detail::combine<T>(floop_any, loop, promises);
}

} // namespace frameloop

#endif
