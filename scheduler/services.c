#include "scheduler/services.h"

#include "scheduler/guard.h"

struct service {
    struct list link;
    const struct service_type *type;
    max_align_t state[];
};

void *service_get(floop *loop, const struct service_type *type)
{
    LIST_FOR_EACH (link, &loop->services) {
        struct service *service = CONTAINER_OF(link, struct service, link);
        if (service->type == type)
            return service->state;
    }
    struct service *service = calloc(1, sizeof *service + type->size);
    if (!service)
        return NULL;
    service->type = type;
    list_append(&loop->services, &service->link);
    guard_hook(loop, type->start, service->state);
    return service->state;
}

void services_stop(floop *loop)
{
    LIST_FOR_EACH (link, &loop->services) {
        struct service *service = CONTAINER_OF(link, struct service, link);
        guard_hook(loop, service->type->stop, service->state);
    }
}

void services_finish(floop *loop)
{
    for (struct list *link; (link = list_pop(&loop->services));) {
        struct service *service = CONTAINER_OF(link, struct service, link);
        guard_hook(loop, service->type->finish, service->state);
        free(service);
    }
}
