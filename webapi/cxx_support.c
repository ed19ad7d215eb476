#include "webapi/cxx_support.h"

#include <stdlib.h>

#include <frameloop/cxx_support.h>

enum {
    MOST_SPARES = 65536
};

static _Thread_local floop_cxx_thread this_thread;

/* With one loop, this is its address. */
static _Thread_local uintptr_t sum_of_addresses;

floop_cxx_thread *floop_cxx_this_thread(void)
{
    return &this_thread;
}

void *floop_cxx_allocate_block(void)
{
    return malloc(FLOOP_CXX_BLOCK_SIZE);
}

void floop_cxx_free_block(void *block)
{
    free(block);
}

static void set_loops(size_t count, uintptr_t sum)
{
    sum_of_addresses = sum;
    this_thread.loop_count = count;
    this_thread.only_loop =
        count == 1 ? (floop *)sum : NULL; /* NOLINT(performance-no-int-to-ptr) */
    this_thread.most_spares = count > 0 ? MOST_SPARES : 0;
}

void cxx_support_add_loop(floop *loop)
{
    set_loops(this_thread.loop_count + 1, sum_of_addresses + (uintptr_t)loop);
}

void cxx_support_remove_loop(uintptr_t address)
{
    set_loops(this_thread.loop_count - 1, sum_of_addresses - address);
    while (this_thread.spares) {
        floop_cxx_block *spare = this_thread.spares;
        this_thread.spares = spare->next;
        floop_cxx_free_block(spare);
    }
}
