/* A small lambda needs no new memory once the loop is warm. */
#include <cstdlib>
#include <memory>
#include <new>

#include "kit.hpp"

static int allocations;
static int live_blocks;

void *operator new(std::size_t size)
{
    allocations++;
    live_blocks++;
    return std::malloc(size);
}

void operator delete(void *block) noexcept
{
    live_blocks -= block != nullptr;
    std::free(block);
}

void operator delete(void *block, std::size_t size) noexcept
{
    operator delete(block);
}

CPP_TEST(callbacks_and_reactions_use_their_blocks_again)
{
    const auto shared = std::make_shared<int>(0);
    const int live_before = live_blocks;
    int runs = 0;
    for (int round = 0; round < 3; round++) {
        allocations = 0;
        for (int i = 0; i < 1000; i++) {
            loop.post_task([&runs, shared, i] { runs += *shared + (i >= 0); });
            loop.set_timeout([&runs, i, round] { runs += i + round; }, 1).cancel();
            loop.queue_microtask([&runs, shared] { runs++; });
            fl::resolved(loop, 1).then([&runs, shared](int one) { runs += one; });
        }
        loop.run();
        assert_true(round == 0 ? allocations > 0 : allocations == 0);
    }
    assert_int_equal(runs, 9000);
    destroy_loop();
    assert_int_equal(live_blocks, live_before);
}
