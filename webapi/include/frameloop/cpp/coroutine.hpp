/* C++20: a coroutine may return a promise<T>, and may co_await a promise.
 *
 * It starts at once, and resumes as a microtask, in the order of a JavaScript async function. Its
 * loop is its first parameter that converts to `floop *`, or else the thread's only
 * frameloop::loop. floop_destroy destroys those that are still suspended, the newest first, without
 * resuming them. */
#ifndef FRAMELOOP_CPP_COROUTINE_HPP
#define FRAMELOOP_CPP_COROUTINE_HPP

#include <coroutine>

#include <frameloop/cpp/loop.hpp>

namespace frameloop {

namespace detail {

inline floop *loop_among()
{
    if (own_loops.count != 1)
        error(floop_error(FLOOP_EINVAL,
                          "a coroutine needs a loop as a parameter, as this thread has %u of "
                          "frameloop::loop",
                          static_cast<unsigned>(own_loops.count)))
            .rethrow();
    return reinterpret_cast<floop *>(own_loops.sum); /* NOLINT(performance-no-int-to-ptr) */
}

template <class First, class... Rest>
floop *loop_among([[maybe_unused]] First &first, [[maybe_unused]] Rest &...rest)
{
    if constexpr (std::is_convertible_v<First &, floop *> && !std::is_null_pointer_v<First>)
        return first;
    else
        return loop_among(rest...);
}

/* What every coroutine's frame holds. Its id is how it hears of floop_destroy, before the closures
 * that it may be using are released. */
class frame {
public:
    explicit frame(floop *loop)
        : promise_(promise_reference::adopt(check(floop_promise_create(loop))))
    {
        floop_registration registration{};
        registration.name = "(coroutine)";
        registration.ended = on_ended;
        registration.self = this;
        id_ = id(loop, check(floop_register(loop, &registration))).keep_alive(false);
        older_ = std::exchange(newest, this);
        if (older_)
            older_->newer_ = this;
    }

    frame(const frame &) = delete;
    frame &operator=(const frame &) = delete;

    ~frame()
    {
        (newer_ ? newer_->older_ : newest) = older_;
        if (older_)
            older_->newer_ = newer_;
        handle_ = nullptr;
        id_.cancel();
    }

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
    /* A newer coroutine may refer to the locals of the one that called it. */
    static void on_ended(floop *loop, void *self) noexcept
    {
        if (!static_cast<frame *>(self)->handle_)
            return;
        for (frame *next = newest; next;) {
            const frame *at = std::exchange(next, next->older_);
            if (at->id_.loop() == loop)
                at->handle_.destroy();
        }
    }

    static inline thread_local frame *newest;

    promise_reference promise_;
    answer answer_;
    id id_;
    std::coroutine_handle<> handle_;
    frame *older_ = nullptr;
    frame *newer_ = nullptr;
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

inline floop_result resume_coroutine(floop *, floop_result, void *handle) noexcept
{
    std::coroutine_handle<>::from_address(handle).resume();
    return floop_nothing();
}

template <class T, bool GivesOutcome> struct awaiter {
    promise<T> awaited;

    /* Even a settled promise resumes in a microtask. */
    bool await_ready() const noexcept { return false; }

    void await_suspend(std::coroutine_handle<> handle, name called = name::here()) const
    {
        const borrowing scope(floop_promise_loop(awaited.require()));
        check(floop_then_named(awaited.get(), called.get(), called.get(), resume_coroutine,
                               resume_coroutine, handle.address()));
    }

    auto await_resume() const
    {
        if constexpr (GivesOutcome)
            return awaited.result();
        else
            return take<T>(
                {floop_promise_result(awaited.get()), floop_promise_loop(awaited.get())});
    }
};

} // namespace detail

template <class T> detail::awaiter<T, false> operator co_await(promise<T> awaited) noexcept
{
    return {std::move(awaited)};
}

template <class T> detail::awaiter<T, true> operator co_await(settlement<T> awaited) noexcept
{
    return {std::move(awaited.of)};
}

} // namespace frameloop

template <class T, class... Parameters>
struct std::coroutine_traits<frameloop::promise<T>, Parameters...> {
    using promise_type = frameloop::detail::coroutine<T>;
};

#endif
