/* Callbacks of each type that escape. Each logs "!" first. */
#ifndef TESTS_ESCAPES_CALLBACKS_H
#define TESTS_ESCAPES_CALLBACKS_H

#include "escape.h"
#include "support.h"

static inline void leave(floop *loop, void *data)
{
    note("!");
    escape();
}

static inline void leave_listener(floop *loop, const floop_event *event, void *data)
{
    leave(loop, data);
}

static inline floop_result leave_for_result(floop *loop, void *data)
{
    leave(loop, data);
    return floop_nothing();
}

/* Fills the stack below the caller, so that a pointer into a skipped frame is found out. */
static __attribute__((noinline, unused)) void overwrite_stack(floop *loop, void *data)
{
    volatile char bytes[16384];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = '\x55';
}

/* Has the id's label logged when it is released. */
static inline floop_id owned(floop *loop, floop_id id)
{
    assert_ok(floop_on_release(loop, id, log_release));
    return id;
}

#endif
