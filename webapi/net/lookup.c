/* floop_lookup: finding a host's addresses, as a promise. */
#include "webapi/net/resolver.h"

struct lookup {
    struct request request;
    struct resolver *resolver;
};

static struct lookup *lookup_of(struct request *request)
{
    return CONTAINER_OF(request, struct lookup, request);
}

static int list_addresses(struct resolver *resolver, floop_result *list)
{
    union address address;
    size_t count = 0;
    for (struct resolver rehearsal = *resolver; resolver_next(&rehearsal, &address);)
        count++;
    floop_result *items = result_new_list(list, count, "floop_lookup");
    if (!items)
        return FLOOP_ENOMEM;
    for (size_t i = 0; resolver_next(resolver, &address); i++) {
        const floop_address text = address_to_public(&address);
        items[i] = result_hold(floop_text(text.ip));
        if (items[i].error) {
            result_discard(*list);
            return FLOOP_ENOMEM;
        }
    }
    return 0;
}

static void give_answer(struct request *request)
{
    const struct lookup *lookup = lookup_of(request);
    floop_result list = {0};
    int error = lookup->resolver->error;
    if (!error)
        error = list_addresses(lookup->resolver, &list);
    request_finish(request, error ? resolver_error(lookup->resolver->host, error) : list);
}

static void end_lookup(struct request *request)
{
    resolver_release(lookup_of(request)->resolver);
    request_free(request);
}

floop_promise *floop_lookup(floop *loop, const char *host, floop_signal *signal)
{
    static const struct request_type type = {give_answer, NULL, end_lookup};
    if (guard_admit(loop, __func__))
        return NULL;
    if (resolver_check_host(host, __func__))
        return promise_refused(loop, __func__);
    floop_promise *promise;
    struct lookup *lookup = request_begin(loop, &type, sizeof *lookup, signal, &promise, __func__);
    if (!lookup)
        return promise;
    lookup->resolver = resolver_start(&lookup->request, host);
    if (!lookup->resolver)
        request_finish(&lookup->request, result_last_error());
    return promise;
}
