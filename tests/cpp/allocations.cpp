/* A small lambda needs no new memory once the loop is warm. */
#include <cstdlib>
#include <memory>
#include <new>

#include "kit.hpp"

static int allocations, blocks_made, blocks_freed;

/* The linker sends this file's calls of these to the wrappers. */
extern "C" void *__real_malloc(std::size_t size);
extern "C" void *__real_floop_cxx_allocate_block();
extern "C" void __real_floop_cxx_free_block(void *block);

extern "C" void *__wrap_malloc(std::size_t size)
{
    allocations++;
    return __real_malloc(size);
}

extern "C" void *__wrap_floop_cxx_allocate_block()
{
    allocations++;
    blocks_made++;
    return __real_floop_cxx_allocate_block();
}

extern "C" void __wrap_floop_cxx_free_block(void *block)
{
    blocks_freed++;
    __real_floop_cxx_free_block(block);
}

void *operator new(std::size_t size)
{
    return std::malloc(size);
}

void operator delete(void *block) noexcept
{
    std::free(block);
}

void operator delete(void *block, std::size_t size) noexcept
{
    std::free(block);
}

CPP_TEST(callbacks_and_reactions_use_their_blocks_again)
{
    const auto shared = std::make_shared<int>(0);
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
    assert_null(floop_cxx_this_thread()->spares);
}

/* On Windows the program's heap may not be the one on which floop_destroy frees the spares. */
CPP_TEST(the_library_makes_and_frees_every_block)
{
    const int count = static_cast<int>(floop_cxx_this_thread()->most_spares) + 10;
    int runs = 0;
    blocks_made = blocks_freed = 0;
    for (int i = 0; i < count; i++)
        loop.queue_microtask([&runs, i] { runs += i >= 0; });
    loop.run();
    assert_int_equal(runs, count);
    assert_int_equal(blocks_made, count);
    assert_int_equal(blocks_freed, 10);
}
