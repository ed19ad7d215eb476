/* How a C++ value travels in a floop_result, so that C and C++ can share promises and events.
 *
 *   void                                    nothing
 *   a number, a bool or an enum             a number; an integer past 2^53 is kept exactly
 *   std::string, bytes                      bytes
 *   T *                                     a pointer that owns nothing
 *   held<T>                                 a pointer to a C struct, such as a floop_exit
 *   std::optional<std::string>              nothing, or bytes
 *   id, source, stream                      an id
 *   value                                   any value
 *   any other type                          a pointer that owns the object
 *
 * A std::vector or std::tuple is also read from a list. An object is copied to each await and each
 * reaction that takes it by value. One that cannot be copied is moved to the first. */
#ifndef FRAMELOOP_CPP_VALUES_HPP
#define FRAMELOOP_CPP_VALUES_HPP

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <tuple>
#include <typeinfo>
#include <vector>

#include <frameloop/cpp/error.hpp>

namespace frameloop {

namespace detail {

/* A result, and the loop that any id in it belongs to. */
struct delivery : floop_result {
    delivery(const floop_result &result, floop *owner_of_ids) noexcept
        : floop_result(result), loop(owner_of_ids)
    {
    }

    delivery item(std::size_t index) const noexcept { return {items[index], loop}; }

    floop *loop;
};

inline const floop_result &expect(const floop_result &result, floop_type type)
{
    static constexpr const char *names[] = {"nothing", "a number", "bytes",    "a pointer",
                                            "a list",  "an id",    "a promise"};
    if (result.type != type)
        error(floop_error(FLOOP_EINVAL, "expected %s, but the value is %s", names[type],
                          names[result.type]))
            .rethrow();
    return result;
}

/* The standard containers claim that they can be copied, whatever they hold. */
template <class T, class = void> struct can_copy : std::is_copy_constructible<T> {
};
template <class T>
struct can_copy<T, std::enable_if_t<!std::is_same_v<T, typename T::value_type>,
                                    std::void_t<typename T::allocator_type>>>
    : std::conjunction<std::is_copy_constructible<T>, can_copy<typename T::value_type>> {
};
template <class A, class B>
struct can_copy<std::pair<A, B>> : std::conjunction<can_copy<A>, can_copy<B>> {
};
template <class... T> struct can_copy<std::tuple<T...>> : std::conjunction<can_copy<T>...> {
};
template <class T> struct can_copy<std::optional<T>> : can_copy<T> {
};
template <class T, std::size_t Size> struct can_copy<std::array<T, Size>> : can_copy<T> {
};

/* What is known of an object's type. Without RTTI that is only its size. */
struct type_note {
    const std::type_info *type;
    std::size_t size;

    bool matches(const type_note &other) const noexcept
    {
        return type && other.type ? *type == *other.type : size == other.size;
    }
};

#if defined(__cpp_rtti) || defined(_CPPRTTI)
template <class T> inline constexpr type_note note_of{&typeid(T), sizeof(T)};
#else
template <class T> inline constexpr type_note note_of{nullptr, sizeof(T)};
#endif

/* An object is a pointer result whose `size`, which is 0 in C's, holds the address of its note. */
template <class T> struct boxed {
    template <class From> static floop_result write(From &&object)
    {
        floop_result made = floop_pointer(new T(std::forward<From>(object)), delete_as<T>);
        made.size = reinterpret_cast<std::uintptr_t>(&note_of<T>);
        return made;
    }

    using reference = std::conditional_t<can_copy<T>::value, const T &, T &&>;

    static reference read(const delivery &result)
    {
        void *object = expect(result, FLOOP_POINTER).pointer;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        const auto *note = reinterpret_cast<const type_note *>(result.size);
        if (!note || !note->matches(note_of<T>))
            error(FLOOP_EINVAL, "the value is not an object of the expected type").rethrow();
        return static_cast<reference>(*static_cast<T *>(object));
    }
};

/* `write` makes a result that is new, or borrowed from the object. `read` looks only at the value,
 * not the error, and may return a reference into the result. */
template <class T, class = void> struct carrier : boxed<T> {
};

template <class T> decltype(auto) read(const delivery &result)
{
    return carrier<T>::read(result);
}

template <class T, class From> value write(From &&object)
{
    if constexpr (std::is_same_v<std::decay_t<From>, T>) {
        return value(carrier<T>::write(std::forward<From>(object)));
    } else {
        T converted = std::forward<From>(object);
        return detail::write<T>(std::move(converted));
    }
}

/* Reads an outcome, and throws if that is an error. */
template <class T> T take(const delivery &result)
{
    if (result.error)
        error(result).rethrow();
    return detail::read<T>(result);
}

} // namespace detail

/* Bytes that the library holds, such as a file's. A copy shares them. A NUL follows them. */
class bytes {
public:
    bytes() noexcept = default;
    explicit bytes(std::string_view text) : bytes(value(floop_bytes(text.data(), text.size()))) {}
    explicit bytes(value held) : value_(std::move(held))
    {
        if (value_.get().error)
            error(value_.get()).rethrow();
        detail::expect(value_.get(), FLOOP_BYTES);
    }

    const char *data() const noexcept { return value_.get().bytes ? value_.get().bytes : ""; }
    std::size_t size() const noexcept { return value_.get().size; }
    bool empty() const noexcept { return size() == 0; }
    const char *begin() const noexcept { return data(); }
    const char *end() const noexcept { return data() + size(); }
    std::string_view view() const noexcept { return {data(), size()}; }
    operator std::string_view() const noexcept { return view(); }

    const floop_result &get() const noexcept { return value_.get(); }

private:
    value value_;
};

/* A C struct that the library has made, such as a floop_exit, kept while this or a copy lives. */
template <class T> class held {
public:
    explicit held(value pointer) : value_(std::move(pointer))
    {
        detail::expect(value_.get(), FLOOP_POINTER);
    }

    const T *get() const noexcept { return static_cast<const T *>(value_.get().pointer); }
    const T *operator->() const noexcept { return get(); }
    const T &operator*() const noexcept { return *get(); }

private:
    friend struct detail::carrier<held>;
    value value_;
};

/* How a promise<T> has settled, for code that would rather test than catch. */
template <class T> class outcome {
public:
    /* A callback may return an outcome, to reject its promise without a throw. */
    template <class U = T, std::enable_if_t<std::is_void_v<U>, int> = 0> outcome() noexcept {}
    template <class From = T, std::enable_if_t<std::is_convertible_v<From, T>, int> = 0>
    outcome(From &&object) : result_(detail::write<T>(std::forward<From>(object)))
    {
    }
    outcome(const frameloop::error &reason) noexcept : result_(reason.get()) {}

    explicit outcome(const detail::delivery &result) noexcept : result_(result), loop_(result.loop)
    {
    }

    bool ok() const noexcept { return code() == 0; }
    explicit operator bool() const noexcept { return ok(); }

    /* 0, or the error's code. FLOOP_EPENDING if the promise has not settled. */
    int code() const noexcept { return result_.get().error; }

    /* Throws if it is not `ok`. */
    T value() && { return detail::take<T>({get(), loop_}); }
    T value() const &
    {
        static_assert(std::disjunction_v<std::is_void<T>, detail::can_copy<T>>,
                      "this value cannot be copied: take it with std::move(outcome).value()");
        return detail::take<T>({get(), loop_});
    }

    /* Only if it is not `ok`. */
    frameloop::error error() const noexcept
    {
        return frameloop::error(ok() ? floop_error(FLOOP_EINVAL, "the outcome is no error")
                                     : get());
    }

    const floop_result &get() const noexcept { return result_.get(); }

private:
    frameloop::value result_;
    floop *loop_ = nullptr;
};

/* Stands for void in a tuple. */
struct nothing {};

namespace detail {

template <class T> using or_nothing = std::conditional_t<std::is_void_v<T>, nothing, T>;

inline floop_result without_error(floop_result result) noexcept
{
    result.error = 0;
    result.message = nullptr;
    return result;
}

template <> struct carrier<void> {
    static void read(const delivery &) noexcept {}
};

template <> struct carrier<nothing> {
    static floop_result write(nothing) noexcept { return floop_nothing(); }
    static nothing read(const delivery &) noexcept { return {}; }
};

template <class T>
struct carrier<T, std::enable_if_t<std::is_same_v<T, float> || std::is_same_v<T, double>>> {
    static floop_result write(T number) noexcept
    {
        return floop_number(static_cast<double>(number));
    }
    static T read(const delivery &result)
    {
        return static_cast<T>(expect(result, FLOOP_NUMBER).number);
    }
};

template <class T> struct carrier<T, std::enable_if_t<std::is_integral_v<T>>> {
    static floop_result write(T number) noexcept
    {
        constexpr double exact_below = 9007199254740992.0;
        const auto rounded = static_cast<double>(number);
        if (rounded < exact_below && rounded > -exact_below)
            return floop_number(rounded);
        return floop_id_value(static_cast<floop_id>(number));
    }

    static T read(const delivery &result)
    {
        if (sizeof(T) == sizeof(floop_id) && result.type == FLOOP_ID)
            return static_cast<T>(result.id);
        const double number = expect(result, FLOOP_NUMBER).number;
        using limits = std::numeric_limits<T>;
        if (!(number >= static_cast<double>(limits::lowest()) &&
              number < static_cast<double>((limits::max)()) + 1))
            error(floop_error(FLOOP_EINVAL, "%g does not fit the integer type", number)).rethrow();
        return static_cast<T>(number);
    }
};

template <class T> struct carrier<T, std::enable_if_t<std::is_enum_v<T>>> {
    using number = std::underlying_type_t<T>;
    static floop_result write(T item) noexcept
    {
        return carrier<number>::write(static_cast<number>(item));
    }
    static T read(const delivery &result) { return static_cast<T>(carrier<number>::read(result)); }
};

template <class T> struct carrier<T *, std::enable_if_t<!std::is_function_v<T>>> {
    static floop_result write(T *pointer) noexcept
    {
        return floop_pointer(const_cast<std::remove_cv_t<T> *>(pointer), nullptr);
    }
    static T *read(const delivery &result)
    {
        return static_cast<T *>(expect(result, FLOOP_POINTER).pointer);
    }
};

/* Text is always copied in. A view that is read lasts only as long as the result. */
template <> struct carrier<std::string_view> {
    static floop_result write(std::string_view text) noexcept
    {
        return floop_bytes(text.data(), text.size());
    }
    static std::string_view read(const delivery &result)
    {
        return {expect(result, FLOOP_BYTES).bytes, result.size};
    }
};

template <> struct carrier<std::string> : carrier<std::string_view> {
    static std::string read(const delivery &result)
    {
        return std::string(carrier<std::string_view>::read(result));
    }
};

template <> struct carrier<const char *> {
    static floop_result write(const char *text) noexcept { return floop_text(text); }
    static const char *read(const delivery &result) { return expect(result, FLOOP_BYTES).bytes; }
};

template <> struct carrier<value> {
    static floop_result write(const value &any) noexcept { return any.get(); }
    static value read(const delivery &result) noexcept { return value(without_error(result)); }
};

template <> struct carrier<bytes> {
    static floop_result write(const bytes &kept) noexcept
    {
        return kept.empty() ? floop_text("") : kept.get();
    }
    static bytes read(const delivery &result) { return bytes(carrier<value>::read(result)); }
};

template <class T> struct carrier<held<T>> {
    static floop_result write(const held<T> &kept) noexcept { return kept.value_.get(); }
    static held<T> read(const delivery &result) { return held<T>(carrier<value>::read(result)); }
};

template <> struct carrier<std::optional<std::string>> {
    static floop_result write(const std::optional<std::string> &maybe) noexcept
    {
        return maybe ? carrier<std::string>::write(*maybe) : floop_nothing();
    }
    static std::optional<std::string> read(const delivery &result)
    {
        if (result.type == FLOOP_NOTHING)
            return std::nullopt;
        return carrier<std::string>::read(result);
    }
};

/* An item of a list. An error there is all_settled's or any's, and is no value. */
template <class T> struct item {
    static T read(const delivery &result) { return carrier<T>::read(result); }
};

template <class T> struct item<outcome<T>> {
    static outcome<T> read(const delivery &result) noexcept { return outcome<T>(result); }
};

template <> struct item<error> {
    static error read(const delivery &result) { return outcome<void>(result).error(); }
};

template <class T> struct carrier<std::vector<T>> : boxed<std::vector<T>> {
    static std::vector<T> read(const delivery &result)
    {
        if (result.type != FLOOP_LIST)
            return boxed<std::vector<T>>::read(result);
        std::vector<T> items;
        items.reserve(result.size);
        for (std::size_t i = 0; i < result.size; i++)
            items.push_back(item<T>::read(result.item(i)));
        return items;
    }
};

template <class... T> struct carrier<std::tuple<T...>> : boxed<std::tuple<T...>> {
    static std::tuple<T...> read(const delivery &result)
    {
        if (result.type != FLOOP_LIST)
            return boxed<std::tuple<T...>>::read(result);
        if (result.size != sizeof...(T))
            error(FLOOP_EINVAL, "the list and the tuple differ in size").rethrow();
        return read_items(result, std::index_sequence_for<T...>());
    }

    template <std::size_t... Index>
    static std::tuple<T...> read_items([[maybe_unused]] const delivery &list,
                                       std::index_sequence<Index...>)
    {
        return {item<T>::read(list.item(Index))...};
    }
};

} // namespace detail

template <class T> T value::as() const
{
    return detail::take<T>({result_, nullptr});
}

template <class T> T error::carried() const
{
    return detail::read<T>({get(), nullptr});
}

} // namespace frameloop

#endif
