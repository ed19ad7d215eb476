#include "ops.h"

const struct op_type io_ops[] = {{0}};

void prepare_io(struct run *run, const json_t *script)
{
}
