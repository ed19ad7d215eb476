/* The libuv loop, for the program's own handles and requests. */
#include <frameloop/uv.h>

#include "scheduler/seams/io.h"

uv_loop_t *floop_uv(floop *loop)
{
    /* A release function may need it during destroy, to close the program's handles. */
    return guard_settle(loop, __func__) ? NULL : poller_uv(io_poller(loop));
}
