/* Calls a function from a GLib main context, outside the loop's call stack. */
#include <frameloop/glib.h>

#include <frameloop/frameloop.h>

#include <frameloop/held.h>

#include "webapi/glib/give_up.h"

struct modal_source {
    GSource source;
    floop *loop;
    floop_id id;
    floop_promise *promise; /* This is NULL once the id has ended. */
    floop_glib_modal_fn *fn;
    void *data;
};

/* The source is ready only while none of the loop's callbacks is running. A plain idle source would
 * also run from a main loop nested inside one of them. */
static gboolean stack_is_empty(GSource *source)
{
    const struct modal_source *self = (const struct modal_source *)source;
    return floop_call_stack(self->loop, NULL, 0) == 0;
}

static gboolean prepare(GSource *source, gint *timeout)
{
    *timeout = -1;
    return stack_is_empty(source);
}

static void resolve(struct modal_source *self, floop_result result)
{
    floop_promise *promise = self->promise;
    self->promise = NULL;
    floop_resolve_held(promise, result);
}

static gboolean dispatch(GSource *source, GSourceFunc callback, gpointer data)
{
    (void)callback;
    (void)data;
    struct modal_source *self = (struct modal_source *)source;
    if (floop_check(self->loop, "floop_glib_modal") < 0)
        return give_up();
    /* GLib may have found the source ready before a callback began a nested main loop. */
    if (!stack_is_empty(source))
        return G_SOURCE_CONTINUE;

    const floop_result result = self->fn(self->loop, self->data);
    /* If the call was cancelled while it ran, the loop may be gone. */
    const bool is_wanted = self->promise;
    resolve(self, result);
    if (is_wanted)
        floop_cancel(self->loop, self->id);
    return G_SOURCE_REMOVE;
}

static void on_ended(floop *loop, void *source)
{
    (void)loop;
    struct modal_source *self = source;
    resolve(self, floop_error(FLOOP_ECANCELED, "floop_glib_modal: cancelled"));
    g_source_destroy(source);
    g_source_unref(source);
}

floop_promise *floop_glib_modal(floop *loop, GMainContext *context, floop_glib_modal_fn *fn,
                                void *data)
{
    static GSourceFuncs functions = {.prepare = prepare, .dispatch = dispatch};
    if (floop_check(loop, "floop_glib_modal") < 0)
        return NULL;
    if (!fn)
        return floop_resolved(loop,
                              floop_error(FLOOP_EINVAL, "floop_glib_modal: the callback is NULL"));

    GSource *source = g_source_new(&functions, sizeof(struct modal_source));
    struct modal_source *self = (struct modal_source *)source;
    const floop_registration entry = {.name = "modal call", .ended = on_ended, .self = source};
    self->loop = loop;
    self->fn = fn;
    self->data = data;
    self->promise = floop_promise_create_held(loop, __func__);
    self->id = self->promise ? floop_register(loop, &entry) : 0;
    if (!self->id) {
        resolve(self, floop_nothing());
        g_source_unref(source);
        return NULL;
    }
    g_source_set_name(source, "frameloop modal call");
    g_source_attach(source, context);
    return self->promise;
}
