/* C++20: a coroutine may return a promise<T>, and may co_await a promise.
 *
 * It starts at once, and resumes as a microtask, in the order of a JavaScript async function. Its
 * loop is its first parameter that converts to `floop *`, or else the thread's only loop.
 * floop_destroy destroys those that are still suspended, the newest first, without resuming them.
 */
#ifndef FRAMELOOP_CPP_COROUTINE_HPP
#define FRAMELOOP_CPP_COROUTINE_HPP

#include <coroutine>

#include <frameloop/cpp/loop.hpp>

namespace frameloop {

namespace detail {

inline floop *loop_among()
{
    const floop_cxx_thread &thread = *floop_cxx_this_thread();
    if (!thread.only_loop)
        error(
            floop_error(FLOOP_EINVAL,
                        "this thread has %u loops, so a coroutine must take its own as a parameter",
                        static_cast<unsigned>(thread.loop_count)))
            .rethrow();
    return thread.only_loop;
}

template <class First, class... Rest>
floop *loop_among([[maybe_unused]] First &first, [[maybe_unused]] Rest &...rest)
{
    if constexpr (std::is_convertible_v<First &, floop *> && !std::is_null_pointer_v<First>)
        return first;
    else
        return loop_among(rest...);
}

/* What every coroutine's frame holds. */
class frame {
public:
    explicit frame(floop *loop)
        : promise_(promise_reference::adopt(checked(floop_promise_create(loop)))),
          id_(loop, checked(floop_register_coroutine(loop, unwind, this)))
    {
    }

    frame(const frame &) = delete;
    frame &operator=(const frame &) = delete;
    ~frame() { id_.cancel(); }

    /* NOLINTNEXTLINE(readability-convert-member-functions-to-static): the compiler calls it. */
    std::suspend_never initial_suspend() const noexcept { return {}; }

    /* The promise settles only now, after the destructors of the locals. */
    std::suspend_never final_suspend() noexcept
    {
        const borrowing scope(id_.loop());
        floop_resolve(promise_.get(), answer_.hand_over());
        return {};
    }

    void unhandled_exception() noexcept
    {
        answer_ = answer::of<void>(error(std::current_exception()));
    }

protected:
    floop_promise *begin(std::coroutine_handle<> handle) noexcept
    {
        handle_ = handle;
        return promise_.get();
    }

    void end_with(answer given) noexcept { answer_ = std::move(given); }

private:
    static void unwind(void *self) noexcept { static_cast<frame *>(self)->handle_.destroy(); }

    promise_reference promise_;
    answer answer_;
    id id_;
    std::coroutine_handle<> handle_;
};

template <class T> struct returning : frame {
    using frame::frame;

    /* A T, a promise<T> to follow, an outcome<T> or a frameloop::error. */
    template <class From = T> void return_value(From &&from)
    {
        end_with(answer::of<T>(std::forward<From>(from)));
    }
};

template <> struct returning<void> : frame {
    using frame::frame;

    void return_void() const noexcept {}
};

template <class T> struct coroutine : returning<T> {
    template <class... Parameters>
    explicit coroutine(Parameters &...parameters) : returning<T>(loop_among(parameters...))
    {
    }

    promise<T> get_return_object()
    {
        return promise<T>(this->begin(std::coroutine_handle<coroutine>::from_promise(*this)));
    }
};

template <class T, bool GivesOutcome> class awaiter {
public:
    explicit awaiter(promise<T> awaited) noexcept : awaited_(std::move(awaited)) {}
    awaiter(awaiter &&) noexcept = default;
    awaiter &operator=(awaiter &&) = delete;

    /* A coroutine that is destroyed while it waits must not be resumed. */
    ~awaiter()
    {
        if (waiting_)
            closure<handle>::of(waiting_.get()) = nullptr;
    }

    /* Even a settled promise resumes in a microtask. */
    bool await_ready() const noexcept { return false; }

    void await_suspend(std::coroutine_handle<> suspended, name called = name::here())
    {
        detail::promise_from<void>(floop_promise_loop(awaited_.get_or_throw()), suspended,
                                   [&](void *data) {
                                       waiting_ = detail::hold<handle>(data);
                                       return floop_then_named(awaited_.get(), called.get(),
                                                               called.get(), resume, resume, data);
                                   });
    }

    auto await_resume() const
    {
        if constexpr (GivesOutcome)
            return awaited_.result();
        else
            return detail::take<T>(
                {floop_promise_result(awaited_.get()), floop_promise_loop(awaited_.get())});
    }

private:
    using handle = std::coroutine_handle<>;

    static floop_result resume(floop *, floop_result, void *data) noexcept
    {
        if (const handle suspended = closure<handle>::of(data))
            suspended.resume();
        return floop_nothing();
    }

    promise<T> awaited_;
    closure_hold<handle> waiting_;
};

} // namespace detail

template <class T> detail::awaiter<T, false> operator co_await(promise<T> awaited) noexcept
{
    return detail::awaiter<T, false>(std::move(awaited));
}

template <class T> detail::awaiter<T, true> operator co_await(settlement<T> awaited) noexcept
{
    return detail::awaiter<T, true>(std::move(awaited.of));
}

} // namespace frameloop

template <class T, class... Parameters>
struct std::coroutine_traits<frameloop::promise<T>, Parameters...> {
    using promise_type = frameloop::detail::coroutine<T>;
};

#endif
