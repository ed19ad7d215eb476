/* The types that arguments convert to: a callback's name, a time, text and a list of strings. */
#ifndef FRAMELOOP_CPP_ARGUMENTS_HPP
#define FRAMELOOP_CPP_ARGUMENTS_HPP

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

/* Scheduling a lambda should compile to a few stores and one C call, with the rare work apart. */
#ifdef __GNUC__
#define FRAMELOOP_RARE __attribute__((noinline, cold))
#else
#define FRAMELOOP_RARE
#endif
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define FRAMELOOP_THIN __attribute__((always_inline)) inline
#else
#define FRAMELOOP_THIN inline
#endif

namespace frameloop {

namespace detail {

/* A place in the source, with its name as "file.cpp:12". A name must outlive every loop, so the
 * table is static. A place that finds no room is named by its file alone. */
struct place {
    std::atomic<const char *> file;
    std::atomic<bool> is_taken;
    int line;
    char name[48];
};

inline constexpr unsigned place_bits = 12;
inline constexpr unsigned most_probes = 32;
inline place places[(1U << place_bits) + most_probes];

FRAMELOOP_RARE inline const char *find_or_add_place(place *first, const char *file,
                                                    int line) noexcept
{
    const std::string_view path = file;
    const char *base = file + (path.find_last_of("/\\") + 1);
    for (place *at = first; at != first + most_probes; at++) {
        if (at->file.load(std::memory_order_acquire) == file && at->line == line)
            return at->name;
        if (at->is_taken.load(std::memory_order_relaxed) || at->is_taken.exchange(true))
            continue;
        at->line = line;
        (void)std::snprintf(at->name, sizeof at->name, "%.35s:%d", base, line);
        at->file.store(file, std::memory_order_release);
        return at->name;
    }
    return base;
}

FRAMELOOP_THIN const char *name_of_place(const char *file, int line) noexcept
{
    const auto key = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(file)) +
                     static_cast<std::uint32_t>(line);
    place *first = &places[key * 0x9E3779B1U >> (32 - place_bits)];
    if (first->file.load(std::memory_order_acquire) == file && first->line == line)
        return first->name;
    return find_or_add_place(first, file, line);
}

/* Holds what a member of an options struct owns. In `co_await call({.signal = it})`, GCC 12 makes
 * each member apart, copies its bytes into the struct, and destroys both. So this notes its own
 * address, and such a copy owns nothing. The original lasts as long as the copy does. */
template <class T> class destroyed_once {
public:
    destroyed_once() noexcept : held_() {}
    explicit destroyed_once(T held) noexcept : held_(std::move(held)) {}
    destroyed_once(const destroyed_once &other) : held_(other.held_) {}
    destroyed_once(destroyed_once &&other) noexcept : held_(other.take()) {}
    ~destroyed_once() { destroy(); }

    destroyed_once &operator=(destroyed_once other) noexcept
    {
        destroy();
        new (&held_) T(other.take());
        home_ = this;
        return *this;
    }

    const T &get() const noexcept { return held_; }

private:
    T take() noexcept { return home_ == this ? T(std::move(held_)) : T(held_); }

    void destroy() noexcept
    {
        if (home_ == this)
            held_.~T();
    }

    union {
        T held_; /* NOLINT(readability-identifier-naming): it is private, as the union is. */
    };
    const destroyed_once *home_ = this;
};

} // namespace detail

/* What reports and traces call a callback. */
class name {
public:
    /* As in C the text must outlive the loop: use a literal, or loop_ref::intern_name. */
    name(const char *text) noexcept : text_(text) {}

    /* The file and line of the call whose default argument this is. */
    static name here(const char *file = __builtin_FILE(), int line = __builtin_LINE()) noexcept
    {
        return detail::name_of_place(file, line);
    }

    const char *get() const noexcept { return text_; }

private:
    const char *text_;
};

/* A number of milliseconds, or any std::chrono::duration. */
class duration {
public:
    constexpr duration(double ms) noexcept : ms_(ms) {}

    template <class Rep, class Period>
    constexpr duration(std::chrono::duration<Rep, Period> time) noexcept
        : ms_(std::chrono::duration<double, std::milli>(time).count())
    {
    }

    constexpr double ms() const noexcept { return ms_; }

private:
    double ms_;
};

/* A C string, a std::string, a std::string_view or a std::filesystem::path, for the length of a
 * call. A path is given to the library in UTF-8. */
class text_arg {
public:
    text_arg(const char *text) noexcept : borrowed_(text) {}
    text_arg(const std::string &text) noexcept : borrowed_(text.c_str()) {}
    text_arg(std::string_view text) : is_copy_(true), copy_(text) {}

    template <class Path, class = decltype(std::declval<const Path &>().u8string())>
    text_arg(const Path &path) : is_copy_(true)
    {
        const auto text = path.u8string();
        copy_.assign(text.begin(), text.end());
    }

    const char *get() const noexcept { return is_copy_ ? copy_.c_str() : borrowed_; }

private:
    const char *borrowed_ = nullptr;
    bool is_copy_ = false;
    std::string copy_;
};

/* Text or bytes that an options struct keeps. It takes what a text_arg does, and frameloop::bytes.
 * A std::string can be moved in. By default it is unset, which differs from "". */
class optional_text {
public:
    optional_text() noexcept = default;
    optional_text(const char *text) : optional_text(text ? of(text) : optional_text()) {}
    optional_text(std::string text) : text_(std::make_shared<const std::string>(std::move(text))) {}

    template <class View, std::enable_if_t<std::is_convertible_v<const View &, std::string_view> &&
                                               !std::is_convertible_v<const View &, const char *>,
                                           int> = 0>
    optional_text(const View &text) : optional_text(of(text))
    {
    }

    template <class Path, class = decltype(std::declval<const Path &>().u8string())>
    optional_text(const Path &path) : optional_text(text_arg(path).get())
    {
    }

    /* It is NULL if this is unset. */
    const char *get() const noexcept { return text_.get() ? text_.get()->c_str() : nullptr; }
    std::size_t size() const noexcept { return text_.get() ? text_.get()->size() : 0; }

private:
    static optional_text of(std::string_view text) { return std::string(text); }

    detail::destroyed_once<std::shared_ptr<const std::string>> text_;
};

/* Strings and then NULL, as a command, an environment, headers and a watch's `skip` need them. */
class string_list {
public:
    string_list() noexcept = default;
    string_list(std::initializer_list<text_arg> items) : string_list(strings_of(items)) {}
    string_list(std::vector<std::string> items) : list_(list_of(std::move(items))) {}

    const char *const *get() const noexcept
    {
        static constexpr const char *none = nullptr;
        return list_.get() ? list_.get()->pointers.data() : &none;
    }

    /* For the options of a C call. A temporary would not outlast them. */
    operator const char * const *() const &noexcept { return get(); }
    operator const char * const *() const && = delete;

private:
    struct list {
        std::vector<std::string> strings;
        std::vector<const char *> pointers;
    };

    static std::vector<std::string> strings_of(std::initializer_list<text_arg> items)
    {
        std::vector<std::string> strings;
        for (const text_arg &item : items)
            strings.emplace_back(item.get());
        return strings;
    }

    static std::shared_ptr<const list> list_of(std::vector<std::string> strings)
    {
        const auto made = std::make_shared<list>();
        made->strings = std::move(strings);
        for (const std::string &item : made->strings)
            made->pointers.push_back(item.c_str());
        made->pointers.push_back(nullptr);
        return made;
    }

    detail::destroyed_once<std::shared_ptr<const list>> list_;
};

} // namespace frameloop

#endif
