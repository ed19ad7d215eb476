#include "scheduler/core/data_slot.h"

void data_slot_clear(floop *loop)
{
    const struct data_slot old = loop->data_slot;
    loop->data_slot = (struct data_slot){0};
    guard_release(loop, old.release, old.data);
}

int floop_set_data(floop *loop, void *data, floop_release_fn *release)
{
    const int error = guard_admit(loop, __func__);
    if (error)
        return error;
    const struct data_slot old = loop->data_slot;
    loop->data_slot = (struct data_slot){data, release};
    if (old.data != data)
        guard_release(loop, old.release, old.data);
    return 0;
}

void *floop_get_data(const floop *loop)
{
    return guard_thread(loop, __func__) ? NULL : loop->data_slot.data;
}
