/* Results that keep themselves, and errors as exceptions. */
#ifndef FRAMELOOP_CPP_ERROR_HPP
#define FRAMELOOP_CPP_ERROR_HPP

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <utility>

#include <frameloop/cpp/arguments.hpp>
#include <frameloop/frameloop.h>

namespace frameloop {

/* Any floop_result, kept for as long as this or a copy lives. Copies share it, and belong to one
 * thread at a time. */
class value {
public:
    value() noexcept = default;
    explicit value(floop_result result) noexcept : result_(floop_result_retain(result)) {}
    value(const value &other) noexcept : value(other.result_) {}
    value(value &&other) noexcept : result_(std::exchange(other.result_, floop_result{})) {}
    ~value() { floop_result_release(result_); }

    value &operator=(value other) noexcept
    {
        std::swap(result_, other.result_);
        return *this;
    }

    /* Converts it as a promise<T> would. Throws if it is an error, or holds no T. */
    template <class T> T as() const;

    const floop_result &get() const noexcept { return result_; }

    /* Empties it, and gives a result to hand or return to the C library. */
    floop_result hand_over() noexcept
    {
        return floop_result_hand_over(std::exchange(result_, floop_result{}));
    }

private:
    floop_result result_{};
};

namespace detail {

/* An error carries an exception as a list of this id and a pointer to the std::exception_ptr. The
 * id tells it from a pointer that C code has put there. */
inline constexpr floop_id exception_tag = 0x666C'6F6F'702B'2B31;

template <class T> void delete_as(void *object) noexcept
{
    delete static_cast<T *>(object);
}

} // namespace detail

/* A call's failure, a promise's rejection, or the reason for an abort. For a type of error of your
 * own, derive from any standard exception. */
class error final : public std::exception {
public:
    /* A `code` that is not negative becomes FLOOP_EREJECTED. */
    error(int code, const text_arg &message) : result_(floop_error(code, "%s", message.get())) {}

    /* `result` must be an error. */
    explicit error(floop_result result) noexcept : result_(result) {}

    /* What an exception rejects a promise with. A frameloop::error stays as it is. Any other has
     * the code FLOOP_EREJECTED, and is thrown again by an await. */
    explicit error(const std::exception_ptr &thrown) noexcept;

    /* The failure of the last C call on this thread. */
    static error last() noexcept { return error(floop_follow(nullptr)); }

    int code() const noexcept { return result_.get().error; }
    const char *what() const noexcept override { return result_.get().message; }

    /* The exception that it was made from, or null. */
    std::exception_ptr exception() const noexcept
    {
        const floop_result &result = result_.get();
        const bool is_tagged = result.type == FLOOP_LIST && result.size == 2 &&
                               result.items[0].type == FLOOP_ID &&
                               result.items[0].id == detail::exception_tag;
        return is_tagged ? *static_cast<std::exception_ptr *>(result.items[1].pointer) : nullptr;
    }

    /* The value that it carries, such as the list of an aggregate error, as a T. */
    template <class T> T carried() const;

    /* Throws that exception, or else this error. */
    [[noreturn]] void rethrow() const;

    const floop_result &get() const noexcept { return result_.get(); }

private:
    value result_;
};

namespace detail {

inline floop_result carry_exception(const std::exception_ptr &thrown, const char *what) noexcept
{
    auto *kept = new (std::nothrow) std::exception_ptr(thrown);
    const value pointer(kept ? floop_pointer(kept, delete_as<std::exception_ptr>)
                             : floop_error(FLOOP_ENOMEM, "out of memory for an exception"));
    if (pointer.get().error)
        return floop_error(FLOOP_EREJECTED, "%s", what);
    const floop_result items[] = {floop_id_value(exception_tag), pointer.get()};
    return floop_error_with(floop_list(items, 2), FLOOP_EREJECTED, "%s", what);
}

} // namespace detail

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)

inline error::error(const std::exception_ptr &thrown) noexcept
{
    try {
        if (thrown)
            std::rethrow_exception(thrown);
        result_ = value(floop_error(FLOOP_EINVAL, "the exception_ptr is null"));
    } catch (const error &own) {
        result_ = own.result_;
    } catch (const std::exception &standard) {
        result_ = value(detail::carry_exception(thrown, standard.what()));
    } catch (...) {
        result_ = value(detail::carry_exception(thrown, "an exception that is no std::exception"));
    }
}

inline void error::rethrow() const
{
    if (const std::exception_ptr thrown = exception())
        std::rethrow_exception(thrown);
    throw *this;
}

namespace detail {

template <class Recover> FRAMELOOP_RARE auto recover_from_current(Recover recover) noexcept
{
    return recover(error(std::current_exception()));
}

/* Returns `body()`, or if that throws, `recover(error)`. No exception may reach the library. */
template <class Body, class Recover>
FRAMELOOP_THIN auto attempt(Body &&body, Recover recover) noexcept
{
    try {
        return body();
    } catch (...) {
        return detail::recover_from_current(recover);
    }
}

} // namespace detail

#else

inline error::error(const std::exception_ptr &thrown) noexcept
    : result_(detail::carry_exception(thrown, "an exception"))
{
}

inline void error::rethrow() const
{
    (void)std::fprintf(stderr, "frameloop: %s\n", what());
    std::abort();
}

namespace detail {

template <class Body, class Recover> auto attempt(Body &&body, Recover &&) noexcept
{
    return body();
}

} // namespace detail

#endif

namespace detail {

[[noreturn]] FRAMELOOP_RARE inline void throw_last_error()
{
    error::last().rethrow();
}

struct checker {
    int operator()(int code) const
    {
        if (code < 0)
            throw_last_error();
        return code;
    }

    template <class T> T *operator()(T *made) const
    {
        if (!made)
            throw_last_error();
        return made;
    }

    floop_id operator()(floop_id made) const
    {
        if (!made)
            throw_last_error();
        return made;
    }
};

} // namespace detail

/* checked(c_call) returns what the call does. If that is a negative code, NULL or an id of 0, it
 * throws the call's error. */
inline constexpr detail::checker checked;

} // namespace frameloop

#endif
