#include "scheduler/core/locals.h"

#include "scheduler/core/guard.h"

struct local {
    struct list link;
    const struct local_type *type;
    max_align_t state[];
};

void *local_get(floop *loop, const struct local_type *type)
{
    LIST_FOR_EACH (link, &loop->locals) {
        struct local *local = CONTAINER_OF(link, struct local, link);
        if (local->type == type)
            return local->state;
    }
    struct local *local = calloc(1, sizeof *local + type->size);
    if (!local)
        return NULL;
    local->type = type;
    list_append(&loop->locals, &local->link);
    guard_hook(loop, type->start, local->state);
    return local->state;
}

void locals_stop(floop *loop)
{
    LIST_FOR_EACH (link, &loop->locals) {
        struct local *local = CONTAINER_OF(link, struct local, link);
        guard_hook(loop, local->type->stop, local->state);
    }
}

void locals_finish(floop *loop)
{
    for (struct list *link; (link = list_pop(&loop->locals));) {
        struct local *local = CONTAINER_OF(link, struct local, link);
        guard_hook(loop, local->type->finish, local->state);
        free(local);
    }
}
