/* Typed promises. <frameloop/promise.h> has their order. */
#ifndef FRAMELOOP_CPP_PROMISE_HPP
#define FRAMELOOP_CPP_PROMISE_HPP

#include <frameloop/cpp/closure.hpp>
#include <frameloop/cpp/values.hpp>

namespace frameloop {

template <class T = void> class promise;

namespace detail {

template <class T> inline constexpr bool is_promise = false;
template <class T> inline constexpr bool is_promise<promise<T>> = true;
template <class T> inline constexpr bool is_outcome = false;
template <class T> inline constexpr bool is_outcome<outcome<T>> = true;

/* What a promise is for, if its callback returns a `Returned`. */
template <class Returned> struct promised {
    using type = Returned;
};
template <class T> struct promised<promise<T>> {
    using type = T;
};
template <class T> struct promised<outcome<T>> {
    using type = T;
};
template <> struct promised<error> {
    using type = void;
};
template <> struct promised<const char *> {
    using type = std::string;
};
template <> struct promised<char *> {
    using type = std::string;
};
template <> struct promised<std::string_view> {
    using type = std::string;
};
template <class Returned> using promised_t = typename promised<std::decay_t<Returned>>::type;

template <class Fn, class... Args>
using returned_by =
    std::decay_t<decltype(detail::call(std::declval<Fn &>(), std::declval<Args>()...))>;

template <class Fn, class... Args> using promised_by = promised_t<returned_by<Fn, Args...>>;

/* Whether a promise of `From` may stand for one of `To`. */
template <class From, class To>
inline constexpr bool passes_for =
    std::is_same_v<From, To> || std::is_void_v<To> || std::is_same_v<To, value>;

/* What resolves a promise: a value, an error, or another promise to follow. */
class answer {
public:
    template <class T, class From> static answer of(From &&from)
    {
        using given = std::decay_t<From>;
        answer made;
        if constexpr (is_promise<given> || is_outcome<given>)
            static_assert(passes_for<promised_t<given>, T>, "this is for another type of promise");
        if constexpr (is_promise<given>)
            made.followed_ = promise_reference(from.get_or_throw());
        else if constexpr (is_outcome<given> || std::is_same_v<given, error>)
            made.result_ = value(from.get());
        else if constexpr (!std::is_void_v<T>)
            made.result_ = detail::write<T>(std::forward<From>(from));
        return made;
    }

    floop_result hand_over() noexcept
    {
        return followed_.get() ? floop_follow_and_release(followed_.release())
                               : result_.hand_over();
    }

private:
    value result_;
    promise_reference followed_;
};

/* What a C callback returns for `body`, whose promise is a promise<T>. */
template <class T, class Body> floop_result answer_with(Body &&body) noexcept
{
    const auto run = [&] {
        if constexpr (std::is_void_v<decltype(body())>) {
            static_assert(passes_for<void, T>, "the callback must return the promise's value");
            body();
            return answer();
        } else {
            return answer::of<T>(body());
        }
    };
    return detail::attempt(run, [](const error &thrown) { return answer::of<void>(thrown); })
        .hand_over();
}

/* Makes a new promise that waits for `pending`, and until then is one more holder of the closure.
 * It takes on a rejection, unless `on_error` is given. */
template <class Fn>
floop_promise *hold_until(floop_promise *pending, void *data, floop_then_fn *on_error = nullptr)
{
    floop_promise *after = floop_then_named(pending, nullptr, nullptr, nullptr, on_error, data);
    if (after) {
        floop_promise_on_release(after, closure<Fn>::release);
        static_cast<void>(detail::hold<Fn>(data).release());
    }
    return after;
}

/* answer_with for a call that an abort may end, and release, while `Fn` goes on as a coroutine. */
template <class T, class Fn, class... Args>
floop_result answer_and_hold(void *data, const Args &...args) noexcept
{
    return detail::answer_with<T>([&]() -> decltype(auto) {
        if constexpr (is_promise<returned_by<Fn, const Args &...>>) {
            auto pending = detail::call(closure<Fn>::of(data), args...);
            detail::hold_until<Fn>(pending.get(), data,
                                   [](floop *, floop_result, void *) { return floop_nothing(); });
            return pending;
        } else {
            return detail::call(closure<Fn>::of(data), args...);
        }
    });
}

/* Makes a promise<T> of the one that a C call lends. */
template <class T, class Call> promise<T> promise_from(floop *loop, Call &&make)
{
    const borrowing scope(loop);
    return promise<T>(make());
}

/* The same for `begin(loop, args...)`. */
template <class T, class Begin, class... Args>
promise<T> promise_of(Begin begin, floop *loop, Args... args)
{
    return detail::promise_from<T>(loop, [&] { return begin(loop, args...); });
}

/* The same for a C call that takes `fn` as its data, and keeps that until the promise settles. */
template <class T, class Fn, class Call> promise<T> promise_from(floop *loop, Fn &fn, Call &&make)
{
    auto data = detail::enclose(fn);
    const borrowing scope(loop);
    floop_promise *made = checked(make(data.get()));
    floop_promise_on_release(made, closure<Fn>::release);
    static_cast<void>(data.release());
    return promise<T>(made);
}

/* Calls a reaction with a value. It may take that by any kind of reference but a mutable one to an
 * object that other reactions share. */
template <class Fn, class Value> auto call_with(Fn &fn, Value &&given)
{
    if constexpr (std::is_invocable_v<Fn &, Value>)
        return std::invoke(fn, std::forward<Value>(given));
    else
        return detail::call(fn, given);
}

/* The same with the value of a promise<T>. An object is passed where it lies. */
template <class T, class Fn> auto call_with_value(Fn &fn, const delivery &result)
{
    if constexpr (std::is_void_v<T>) {
        return detail::call(fn);
    } else if constexpr (std::is_base_of_v<boxed<T>, carrier<T>>) {
        if (result.type != FLOOP_LIST)
            return detail::call_with(fn, boxed<T>::read(result));
        return detail::call_with(
            fn, static_cast<typename boxed<T>::reference>(detail::read<T>(result)));
    } else {
        return detail::call_with(fn, detail::read<T>(result));
    }
}

template <class T, class Fn>
using reaction_t = promised_t<decltype(detail::call_with_value<T>(std::declval<Fn &>(),
                                                                  std::declval<delivery>()))>;

/* The two handlers of a `then`. Either may be std::nullptr_t. */
template <class T, class Result, class Fulfilled, class Rejected> struct reaction {
    Fulfilled fulfilled;
    Rejected rejected;

    static floop_result run(floop *loop, floop_result result, void *data) noexcept
    {
        reaction &self = closure<reaction>::of(data);
        if constexpr (!std::is_null_pointer_v<Rejected>) {
            if (result.error)
                return detail::answer_with<Result>(
                    [&] { return detail::call(self.rejected, error(result)); });
        }
        if constexpr (!std::is_null_pointer_v<Fulfilled>)
            return detail::answer_with<Result>([&] {
                return detail::call_with_value<T>(self.fulfilled, {result, loop});
            });
        return result;
    }
};

} // namespace detail

/* Something to await that gives an outcome<T>, and never throws for a rejection. */
template <class T> struct settlement {
    promise<T> of;

    outcome<T> await() const
    {
        floop *loop = floop_promise_loop(of.get_or_throw());
        const detail::borrowing scope(loop);
        return outcome<T>(detail::delivery(floop_await(of.get()), loop));
    }
};

/* A promise for a T. Copies are the same promise. Its work goes on if they are all dropped. */
template <class T> class promise {
public:
    using value_type = T;

    /* An empty handle, which throws if it is used. */
    promise() noexcept = default;

    /* Keeps a C call's promise, as in promise<bytes>(floop_read_file(loop, path, nullptr)). Throws
     * the call's error if that is NULL. */
    explicit promise(floop_promise *borrowed) : held_(checked(borrowed)) {}

    /* Any promise converts to a promise<void> and to a promise<value>. */
    template <class From, std::enable_if_t<detail::passes_for<From, T>, int> = 0>
    promise(const promise<From> &other) : held_(other.get())
    {
    }

    /* `fn` takes the value. It returns the next one, a promise or an outcome, or it throws. */
    template <class Fn> auto then(Fn fn, name called = name::here()) const
    {
        return react<detail::reaction_t<T, Fn>>(std::move(fn), nullptr, called);
    }

    /* `on_error` takes a frameloop::error, and gives the same type as `fn`. */
    template <class Fn, class OnError,
              std::enable_if_t<!std::is_convertible_v<OnError, name>, int> = 0>
    auto then(Fn fn, OnError on_error, name called = name::here()) const
    {
        return react<detail::reaction_t<T, Fn>>(std::move(fn), std::move(on_error), called);
    }

    /* `on_error` gives a T or another error. If it gives nothing, so does the new promise. */
    template <class OnError> auto catch_error(OnError on_error, name called = name::here()) const
    {
        using result =
            std::conditional_t<std::is_void_v<detail::promised_by<OnError, error>> &&
                                   !std::is_same_v<detail::returned_by<OnError, error>, error>,
                               void, T>;
        return react<result>(nullptr, std::move(on_error), called);
    }

    /* `fn` takes nothing. The outcome passes on, unless it throws or returns a rejection. */
    template <class Fn> promise finally(Fn fn, name called = name::here()) const
    {
        floop_then_fn *run = [](floop *, floop_result, void *data) {
            return detail::answer_with<void>(detail::closure<Fn>::of(data));
        };
        return detail::promise_from<T>(floop_promise_loop(get_or_throw()), fn, [&](void *data) {
            return floop_finally_named(get(), called.get(), run, data);
        });
    }

    /* Suspends the function that loop_ref::async started. Returns the value, or throws the
     * exception or frameloop::error that rejected it. */
    T await() const { return settled().await().value(); }

    /* `settled().await()` and `co_await settled()` give an outcome<T> instead. */
    settlement<T> settled() const { return {*this}; }

    /* The outcome so far. */
    outcome<T> result() const
    {
        return outcome<T>(
            detail::delivery(floop_promise_result(get_or_throw()), floop_promise_loop(get())));
    }

    bool is_pending() const { return floop_promise_result(get_or_throw()).error == FLOOP_EPENDING; }

    explicit operator bool() const noexcept { return get() != nullptr; }
    floop_promise *get() const noexcept { return held_.get(); }

    /* `get`, but it throws if the handle is empty. */
    floop_promise *get_or_throw() const
    {
        if (!get())
            error(FLOOP_EINVAL, "the promise is empty, or has been moved from").rethrow();
        return get();
    }

private:
    template <class Result, class Fulfilled, class Rejected>
    promise<Result> react(Fulfilled fulfilled, Rejected rejected, name called) const
    {
        using both = detail::reaction<T, Result, Fulfilled, Rejected>;
        detail::refuse_null(fulfilled);
        detail::refuse_null(rejected);
        both handlers{std::move(fulfilled), std::move(rejected)};
        return detail::promise_from<Result>(
            floop_promise_loop(get_or_throw()), handlers, [&](void *data) {
                return floop_then_named(get(), called.get(), called.get(),
                                        std::is_null_pointer_v<Fulfilled> ? nullptr : both::run,
                                        std::is_null_pointer_v<Rejected> ? nullptr : both::run,
                                        data);
            });
    }

    detail::promise_reference held_;
};

/* A promise that you settle: Promise.withResolvers(). Copies settle the same one, and only the
 * first call counts. Once the loop is destroyed, the calls do nothing. */
template <class T = void> class resolver {
public:
    explicit resolver(floop *loop)
        : held_(detail::promise_reference::adopt(checked(floop_promise_create(loop))))
    {
    }

    frameloop::promise<T> promise() const { return frameloop::promise<T>(held_.get()); }

    /* With a T, with an outcome<T>, or with a promise<T> to follow. */
    template <class From = T> void resolve(From &&from) const
    {
        settle(detail::answer::of<T>(std::forward<From>(from)));
    }

    void resolve() const
    {
        static_assert(detail::passes_for<void, T>, "this promise needs a value");
        settle({});
    }

    /* For an exception of your own, pass error(std::make_exception_ptr(...)). */
    void reject(const error &reason) const { settle(detail::answer::of<T>(reason)); }

private:
    void settle(detail::answer given) const
    {
        floop *loop = floop_promise_loop(held_.get());
        if (!loop)
            return;
        const detail::borrowing scope(loop);
        checked(floop_resolve(held_.get(), given.hand_over()));
    }

    detail::promise_reference held_;
};

} // namespace frameloop

#endif
