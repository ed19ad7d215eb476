#include "scheduler/core/locals.h"

#include "scheduler/seams/io.h"

struct local {
    struct list link;
    const struct local_type *type;
    max_align_t state[];
};

void locals_init(floop *loop)
{
    list_init(&loop->locals.all);
}

static NEVER_INLINE void *make_local(floop *loop, const struct local_type *type)
{
    struct local *local = calloc(1, sizeof *local + type->size);
    if (!local || (type->start && !type->start(loop, local->state))) {
        free(local);
        return NULL;
    }
    local->type = type;
    list_append(&loop->locals.all, &local->link);
    return local->state;
}

void *local_get(floop *loop, const struct local_type *type)
{
    LIST_FOR_EACH (link, &loop->locals.all) {
        struct local *local = CONTAINER_OF(link, struct local, link);
        if (local->type == type)
            return local->state;
    }
    return make_local(loop, type);
}

void locals_stop(floop *loop)
{
    LIST_FOR_EACH (link, &loop->locals.all) {
        struct local *local = CONTAINER_OF(link, struct local, link);
        guard_hook(loop, local->type->stop, local->state);
    }
}

void locals_finish(floop *loop)
{
    for (struct list *link; (link = list_pop(&loop->locals.all));) {
        struct local *local = CONTAINER_OF(link, struct local, link);
        guard_hook(loop, local->type->finish, local->state);
        free(local);
    }
}
