/* The libuv loop, for the program's own handles and requests. */
#include <frameloop/uv.h>

#include "scheduler/seams/io.h"

uv_loop_t *floop_uv(floop *loop)
{
    /* This passes during floop_destroy, when a release function may need the libuv loop to close
     * the program's handles. */
    return guard_settle(loop, __func__) ? NULL : poller_uv(io_poller(loop));
}
