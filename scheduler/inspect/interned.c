#include "scheduler/inspect/interned.h"

#include <stdlib.h>
#include <string.h>

struct interned_name {
    struct index_link link;
    char text[];
};

static int order_by_text(const void *text, const struct index_link *link)
{
    return strcmp(text, CONTAINER_OF(link, const struct interned_name, link)->text);
}

const char *floop_intern_name(floop *loop, const char *name)
{
    if (guard_thread(loop, __func__))
        return NULL;
    if (!name) {
        fail_null(__func__, "name");
        return NULL;
    }
    const struct index_link *known = index_find(&loop->interned.names, name, order_by_text);
    if (known)
        return CONTAINER_OF(known, const struct interned_name, link)->text;
    const size_t size = strlen(name) + 1;
    struct interned_name *copy = malloc(sizeof *copy + size);
    if (!copy) {
        fail_no_memory(__func__);
        return NULL;
    }
    memcpy(copy->text, name, size);
    index_add(&loop->interned.names, copy->text, order_by_text, &copy->link);
    return copy->text;
}

void interned_free(floop *loop)
{
    struct index *names = &loop->interned.names;
    while (names->root) {
        struct interned_name *name = CONTAINER_OF(names->root, struct interned_name, link);
        index_remove(names, name->text, order_by_text);
        free(name);
    }
}
