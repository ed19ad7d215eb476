/* The types that arguments convert to: a callback's name, a time, a C string and a list of them. */
#ifndef FRAMELOOP_CPP_ARGUMENTS_HPP
#define FRAMELOOP_CPP_ARGUMENTS_HPP

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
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

/* Strings and then NULL, as a command, an environment, headers and a watch's `skip` need them. */
class string_list {
public:
    string_list(std::initializer_list<text_arg> items)
    {
        for (const text_arg &item : items)
            strings_.emplace_back(item.get());
        point();
    }

    string_list(std::vector<std::string> items) : strings_(std::move(items)) { point(); }
    string_list(const string_list &other) : string_list(other.strings_) {}
    string_list(string_list &&) noexcept = default;
    ~string_list() = default;

    string_list &operator=(string_list other) noexcept
    {
        strings_.swap(other.strings_);
        pointers_.swap(other.pointers_);
        return *this;
    }

    const char *const *get() const noexcept { return pointers_.data(); }

    /* For the options of a C call. A temporary would not outlast them. */
    operator const char * const *() const &noexcept { return get(); }
    operator const char * const *() const && = delete;

private:
    void point()
    {
        for (const std::string &item : strings_)
            pointers_.push_back(item.c_str());
        pointers_.push_back(nullptr);
    }

    std::vector<std::string> strings_;
    std::vector<const char *> pointers_;
};

} // namespace frameloop

#endif
