/* Each allocation, id and promise beneath the C++ header is refused in turn, operator new's too. */

/* The header takes blocks for closures from malloc, and the core frees them. */
#pragma redefine_extname malloc heap_allocate
#pragma redefine_extname free heap_release

#include <array>
#include <cstring>
#include <map>
#include <memory>
#include <new>

#include "kit.hpp"

extern "C" {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" /* A function there has the name of its struct. */
#include "shortage.h"
#pragma GCC diagnostic pop
}

void *operator new(std::size_t size, const std::nothrow_t &) noexcept
{
    return heap_allocate(size);
}

void *operator new(std::size_t size)
{
    if (void *block = heap_allocate(size))
        return block;
    throw std::bad_alloc();
}

void operator delete(void *block) noexcept
{
    heap_release(block);
}

void operator delete(void *block, std::size_t size) noexcept
{
    heap_release(block);
}

/* It counts as a release function that is due, for as long as it lives. */
class counted {
public:
    counted() { expect_release(); }
    counted(const counted &) { expect_release(); }
    counted &operator=(const counted &) = delete;
    ~counted() { release_owned(nullptr); }
};

/* With no memory to carry an exception, its rejection has only the words. */
static void judge(const fl::error &failure)
{
    const bool is_bad_alloc = std::strcmp(failure.what(), std::bad_alloc().what()) == 0;
    worked(floop_fail(is_bad_alloc ? FLOOP_ENOMEM : failure.code(), "%s", failure.what()));
}

template <void Play(fl::loop_ref, const char *)>
static floop_result catching(floop *loop, void *directory)
{
    try {
        Play(loop, static_cast<const char *>(directory));
    } catch (const std::bad_alloc &) {
        judge(fl::error(std::current_exception()));
    } catch (const fl::error &failure) {
        judge(failure);
    }
    return floop_nothing();
}

static void schedule_closures(fl::loop_ref loop, const char *directory)
{
    loop.queue_microtask([held = counted()] { note("small"); });
    loop.post_task(
        [held = counted(), large = std::array<char, 200>{"large"}] { note("%s", large.data()); });
    loop.set_timeout([held = counted()] { note("cancelled"); }, 1).cancel();
    const fl::scoped interval = loop.set_interval([held = counted()] { note("beat"); }, 8);
    loop.sleep(10).await();
}

static void chain_values(fl::loop_ref loop, const char *directory)
{
    const auto text =
        fl::resolved(loop, std::map<int, counted>{{1, {}}})
            .then([loop](const std::map<int, counted> &items) {
                return loop.sleep(1).then([held = counted()] { return std::string(40, 'a'); });
            })
            .then([](const std::string &words) {
                return std::tuple(words, std::make_shared<counted>());
            })
            .finally([held = counted()] { note("finally"); });
    note("%d", static_cast<int>(std::get<0>(text.await()).size()));
}

static void combine_promises(fl::loop_ref loop, const char *directory)
{
    const fl::resolver<std::string> later(loop);
    const std::vector<fl::promise<std::string>> both{later.promise(),
                                                     fl::resolved(loop, std::string("b"))};
    const auto all = fl::all(loop, both);
    const auto settled = fl::all_settled(loop, both);
    later.resolve("a");
    for (const std::string &text : all.await())
        note("%s", text.c_str());
    note("%s", settled.await()[0].value().c_str());
}

static fl::promise<std::unique_ptr<counted>> make_later(fl::loop_ref loop)
{
    const counted local;
    co_await loop.sleep(1);
    co_return std::make_unique<counted>();
}

static fl::promise<int> await_both_kinds(fl::loop_ref loop)
{
    const auto first = co_await make_later(loop);
    auto on_a_fiber = loop.async([loop, held = counted()] { return make_later(loop).await(); });
    const auto second = co_await std::move(on_a_fiber);
    co_return (first != nullptr) + (second != nullptr);
}

static void run_coroutines(fl::loop_ref loop, const char *directory)
{
    note("%d", await_both_kinds(loop).await());
}

static void use_files(fl::loop_ref loop, const char *directory)
{
    const std::string path = std::string(directory) + "/a file with a long name";
    fl::write_file(loop, path, fl::shared_bytes(std::string(40, 'a'))).await();
    fl::read_chunks(loop, path, 30, [held = counted()](const floop_chunk &chunk) {
        note("%d", static_cast<int>(chunk.size));
    }).await();
    note("%d", static_cast<int>(fl::list_directory(loop, directory).await().size()));
}

static const scene scenes[] = {
    {"closures", catching<schedule_closures>, "small large beat"},
    {"a chain", catching<chain_values>, "finally 40"},
    {"combinators", catching<combine_promises>, "a b a"},
    {"coroutines", catching<run_coroutines>, "2"},
    {"files", catching<use_files>, "30 10 1"},
    {},
};

TEST(cpp_header_survives_any_allocation_failing)
{
    destroy_loop(); /* The thread keeps spare blocks for closures while it has a loop. */
    sweep_memory(scenes, HEAP_FAIL_ONE);
    sweep_memory(scenes, HEAP_FAIL_ALL_AFTER);
}

TEST(cpp_header_survives_meeting_a_limit_at_any_point)
{
    destroy_loop();
    sweep_limit(scenes, FLOOP_LIMIT_IDS);
    sweep_limit(scenes, FLOOP_LIMIT_PROMISES);
}
