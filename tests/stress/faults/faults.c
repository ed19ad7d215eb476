#include "faults.h"

#include <errno.h>
#include <stdatomic.h>

#include "../heap.h"

/* Not a power of two, so that pieces do not line up with the library's buffers. */
enum {
    LARGEST_PIECE = 40001
};

static atomic_uint planned;
static atomic_long first_chance, chances, struck;
static atomic_bool fault_lasts, has_lost, failed_sync;
static const char *_Atomic first_call;

int fault_errno(enum fault fault)
{
    switch (fault) {
    case NO_DESCRIPTORS:
        return EMFILE;
    case NO_SYSTEM_FILES:
        return ENFILE;
    case NO_MEMORY:
        return ENOMEM;
    case NO_SPACE:
        return ENOSPC;
    case NO_BUFFERS:
        return ENOBUFS;
    case BAD_DISK:
        return EIO;
    case DENIED:
        return EACCES;
    case RESET:
        return ECONNRESET;
    case INTERRUPTED:
        return EINTR;
    case NO_THREADS:
    case NOT_READY:
        return EAGAIN;
    default:
        return 0;
    }
}

void faults_begin(enum fault fault, long nth, bool lasts)
{
    chances = struck = 0;
    has_lost = failed_sync = false;
    first_call = "no call";
    first_chance = nth;
    fault_lasts = lasts;
    planned = fault;
}

void faults_end(void)
{
    planned = 0;
}

struct strikes faults_struck(void)
{
    return (struct strikes){struck, first_call, has_lost, failed_sync};
}

long failures_so_far(void)
{
    return struck + heap_usage().failures;
}

/* Of every three tries on a thread, one goes through. */
static bool lets_retry_pass(enum fault fault)
{
    static _Thread_local unsigned tries;
    return fault & (INTERRUPTED | NOT_READY) && ++tries % 3 == 0;
}

enum fault strike(const char *call, unsigned possible)
{
    const enum fault fault = planned & possible;
    if (!fault)
        return 0;
    const long chance = ++chances;
    if (chance < first_chance ||
        (chance > first_chance && (!fault_lasts || lets_retry_pass(fault))))
        return 0;
    if (struck++ == 0)
        first_call = call;
    errno = fault_errno(fault);
    return fault;
}

void note_failed_sync(void)
{
    failed_sync = true;
}

void note_loss(void)
{
    has_lost = true;
}

size_t cut_short(size_t size)
{
    if (!fault_lasts)
        return 1;
    return size / 2 < LARGEST_PIECE ? size / 2 : LARGEST_PIECE;
}
