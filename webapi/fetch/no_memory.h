/* The error for a lack of memory. The fetch adds its URL to these words. */
#ifndef WEBAPI_FETCH_NO_MEMORY_H
#define WEBAPI_FETCH_NO_MEMORY_H

#include <frameloop/frameloop.h>

static inline int fail_no_memory(void)
{
    return floop_fail(FLOOP_ENOMEM, "no memory");
}

#endif
