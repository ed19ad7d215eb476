/* The reference's side of the ids that an add-on makes. */
#include "reference.h"

static int invoke(struct item *item)
{
    if (!item || item->kind != OP_REGISTER)
        return SKIPPED;
    if (!item->live)
        return FLOOP_ESTALE;
    call_listener(item, &(struct run){0}, (struct value){0});
    return 0;
}

int perform_reference_add_on_op(const struct op *op, struct activation *activation)
{
    if (op->kind == OP_INVOKE)
        return invoke(item_in_slot(op, activation));
    add_callback(op);
    return 0;
}
