/* A page has no sockets, so its runner skips the cases that close one. */
#include "ops.h"

void prepare_io(struct run *run, const json_t *script)
{
}

const struct op_type io_ops[] = {{0}};
