/* A user's program in C++17 or C++20, which prints what main.c does. */
#include <cstdio>
#include <stdexcept>

#include <frameloop/frameloop.hpp>

namespace fl = frameloop;
using namespace std::chrono_literals;

static auto says(std::string word)
{
    return [word = std::move(word)] { std::fputs(word.c_str(), stdout); };
}

static fl::promise<int> fail_later(fl::loop_ref loop)
{
    return loop.sleep(20ms).then([]() -> int { throw std::runtime_error("async\n"); });
}

#if __cplusplus >= 202002L
static fl::promise<std::string> last_word(fl::loop_ref loop)
{
    try {
        co_return std::to_string(co_await fail_later(loop));
    } catch (const std::runtime_error &failure) {
        co_return failure.what();
    }
}
#else
static fl::promise<std::string> last_word(fl::loop_ref loop)
{
    return loop.async([loop] {
        try {
            return std::to_string(fail_later(loop).await());
        } catch (const std::runtime_error &failure) {
            return std::string(failure.what());
        }
    });
}
#endif

int main()
{
    const fl::loop loop;
    loop.set_timeout(says("timeout "), 10ms);
    loop.request_animation_frame(says("frame "));
    loop.queue_microtask(says("microtask "));
    says(loop.run_until(last_word(loop)))();
}
