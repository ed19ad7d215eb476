/* What a task costs through the C++ header, beside a C task whose data needs no release. The two
 * take turns in one process, so that a change in the machine's speed falls on both. */
#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

#include <frameloop/frameloop.hpp>

extern "C" {
#include "harness.h"
}

namespace fl = frameloop;

namespace {

constexpr size_t tasks_per_turn = 100000;
constexpr size_t batch_size = 1000;
constexpr size_t turns = 41;

size_t allocations;

struct state {
    fl::loop_ref loop;
    size_t links_left = 0; /* Each task posts another while there are any. */
    size_t done = 0;
    std::shared_ptr<size_t> step = std::make_shared<size_t>(1);
};

template <void Post(state &)> void finish_task(state &at, size_t step)
{
    at.done += step;
    if (at.links_left > 0) {
        at.links_left--;
        Post(at);
    }
}

void post_in_c(state &at)
{
    floop_fn *task = [](floop *, void *data) {
        finish_task<post_in_c>(*static_cast<state *>(data), 1);
    };
    bench_require(floop_post_task(at.loop, task, nullptr, &at), "%s", floop_last_error_message());
}

void post_one_word(state &at)
{
    at.loop.post_task([&at] { finish_task<post_one_word>(at, 1); });
}

void post_four_words(state &at)
{
    at.loop.post_task([&at, a = at.done, b = at.done + 1, step = at.step.get()] {
        finish_task<post_four_words>(at, (b - a) * *step);
    });
}

void post_shared_pointer(state &at)
{
    at.loop.post_task([&at, step = at.step] { finish_task<post_shared_pointer>(at, *step); });
}

template <void Post(state &)> double time_turn(state &at, bool is_chain)
{
    at.done = 0;
    const int64_t began = bench_thread_cpu_ns();
    while (at.done < tasks_per_turn) {
        at.links_left = is_chain ? tasks_per_turn - 1 : 0;
        for (size_t i = 0; i < (is_chain ? 1 : batch_size); i++)
            Post(at);
        at.loop.run();
    }
    bench_require(at.done == tasks_per_turn, "%zu tasks ran", at.done);
    return static_cast<double>(bench_thread_cpu_ns() - began);
}

void report(const std::string &name, const char *unit, double figure)
{
    const bench_row row = {"A C++ lambda's task", name.c_str(), unit, false};
    bench_report(&row, BENCH_FRAMELOOP, figure);
}

/* Returns how many allocations the warm turns made. */
template <void Post(state &)> size_t compare(const std::string &captures)
{
    size_t warm_allocations = 0;
    for (const bool is_chain : {true, false}) {
        const fl::loop loop;
        state at{loop};
        double ratios[turns];
        time_turn<Post>(at, is_chain);
        allocations = 0;
        for (double &ratio : ratios)
            ratio = time_turn<Post>(at, is_chain) / time_turn<post_in_c>(at, is_chain);
        warm_allocations += allocations;
        report(captures + (is_chain ? ", in a chain" : ", in batches of 1,000"), "× a C task",
               bench_percentile(ratios, turns, 50));
    }
    return warm_allocations;
}

} // namespace

/* These count the library's allocations as well as the header's. */
extern "C" {
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);

void *malloc(size_t size) noexcept
{
    allocations++;
    return __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size) noexcept
{
    allocations++;
    return __libc_calloc(nmemb, size);
}
}

int main()
{
    const size_t made = compare<post_one_word>("Capturing a pointer") +
                        compare<post_four_words>("Capturing four words") +
                        compare<post_shared_pointer>("Capturing a `shared_ptr`");
    report("Allocations once warm", "calls", static_cast<double>(made));
}
