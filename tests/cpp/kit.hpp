/* The kit of support.h, for tests in C++. Include it after the standard headers. */
#ifndef TESTS_CPP_KIT_HPP
#define TESTS_CPP_KIT_HPP

#include <chrono>
#include <stdexcept>
#include <string>

#include <frameloop/frameloop.hpp>

extern "C" {
#include "support.h"
}

/* cmocka's own cast to an integer, which an explicit `operator bool` does not allow. */
#undef assert_false
#define assert_false(condition) assert_true(!(condition))

namespace fl = frameloop;
using namespace std::chrono_literals;

/* As TEST, but `loop` is a frameloop::loop_ref. */
#define CPP_TEST(name)                          \
    static void name##_body(fl::loop_ref loop); \
    TEST(name)                                  \
    {                                           \
        name##_body(loop);                      \
    }                                           \
    static void name##_body([[maybe_unused]] fl::loop_ref loop)

/* Logs "~" and its name when it is destroyed, unless it has been moved from. */
class witness {
public:
    explicit witness(const char *name) : name_(name) {}
    witness(witness &&other) noexcept : name_(std::exchange(other.name_, nullptr)) {}
    witness(const witness &) = delete;
    witness &operator=(const witness &) = delete;
    witness &operator=(witness &&) = delete;
    ~witness()
    {
        if (name_)
            note("~%s", name_);
    }

    const char *name() const { return name_; }

private:
    const char *name_;
};

/* A callback that logs its name, and holds a witness. */
inline auto logs(const char *name)
{
    return [held = witness(name)] { note("%s", held.name()); };
}

struct level_error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/* What `body` throws, in a word: a code's name, "level_error:WHAT", or "nothing". */
template <class Body> std::string thrown_by(Body body)
{
    try {
        body();
    } catch (const fl::error &failure) {
        return error_name(failure.code());
    } catch (const level_error &failure) {
        return std::string("level_error:") + failure.what();
    }
    return "nothing";
}

#define assert_text(text, expected) check_text(std::string(text), expected, __FILE__, __LINE__)
#define assert_throws(expression, expected) \
    assert_text(thrown_by([&] { (void)(expression); }), expected)

inline void check_text(const std::string &text, const std::string &expected, const char *file,
                       int line)
{
    _assert_string_equal(text.c_str(), expected.c_str(), file, line);
}

inline std::string here_at(const char *file, int line)
{
    return std::string(file) + ":" + std::to_string(line);
}

inline std::string running_name(floop *loop)
{
    floop_entry entry{};
    floop_call_stack(loop, &entry, 1);
    return entry.name;
}

#endif
