/* Drives a loop from a GLib main context, as one of its sources. */
#include <frameloop/glib.h>

#include <frameloop/frameloop.h>

#include "webapi/glib/give_up.h"

static const double DEFAULT_BUDGET_MS = 1;

/* How long the loop may be busy without a break before other sources are sure to get a turn. */
static const double LONGEST_BUSY_MS = 4;

/* The g_main_depth of the iteration that give_others_a_turn is making, or 0. The sources of all
 * this thread's loops sit it out, or two busy loops would only hand the turn to each other. */
static _Thread_local int others_turn_depth;

struct loop_source {
    GSource source;
    floop *loop;
    /* g_source_add_unix_fd is not used, because GLib would then dispatch without asking `check`. */
    GPollFD poll;
    double budget_ms;
    double spent_ms; /* The time spent in the loop since the source last stood aside. */
    double busy_ms;  /* The same since the loop was last out of work, or gave others a turn. */
    bool standing_aside;
};

static bool is_others_turn(void)
{
    return others_turn_depth > 0 && others_turn_depth == g_main_depth();
}

/* GLib runs only the highest priority that is ready, so a steady supply of tasks would keep GTK
 * from ever redrawing. Each time the budget is spent, the source stands aside for one iteration. */
static gboolean prepare(GSource *source, gint *timeout)
{
    struct loop_source *self = (struct loop_source *)source;
    self->standing_aside = self->spent_ms >= self->budget_ms || is_others_turn();
    if (self->standing_aside) {
        self->spent_ms = 0;
        *timeout = 0;
        return FALSE;
    }
    const double ms = floop_timeout(self->loop);
    if (ms != 0)
        self->busy_ms = 0;
    /* The timeout is rounded up, because waking early would spin. */
    *timeout = ms > 0 ? (gint)MIN(ms + 1, G_MAXINT) : -1;
    return ms == 0;
}

static gboolean check(GSource *source)
{
    const struct loop_source *self = (const struct loop_source *)source;
    return !self->standing_aside && (self->poll.revents != 0 || floop_timeout(self->loop) == 0);
}

/* The iteration that the source stood aside for may have dispatched nothing, as that of
 * g_main_context_pending never does, and GLib does not tell. One that we make ourselves does. */
static void give_others_a_turn(struct loop_source *self)
{
    const int outer = others_turn_depth;
    self->busy_ms = 0;
    others_turn_depth = g_main_depth();
    g_main_context_iteration(g_source_get_context(&self->source), FALSE);
    others_turn_depth = outer;
}

static gboolean dispatch(GSource *source, GSourceFunc callback, gpointer data)
{
    (void)callback;
    (void)data;
    struct loop_source *self = (struct loop_source *)source;
    if (self->busy_ms >= LONGEST_BUSY_MS) {
        give_others_a_turn(self);
        /* Another source may have removed this one, or destroyed the loop. */
        if (g_source_is_destroyed(source))
            return G_SOURCE_REMOVE;
    }
    const gint64 start = g_get_monotonic_time();
    const int error = floop_dispatch(self->loop, self->budget_ms - self->spent_ms);
    const double took_ms = (double)(g_get_monotonic_time() - start) / G_TIME_SPAN_MILLISECOND;
    self->spent_ms += took_ms;
    self->busy_ms += took_ms;

    /* A nested main loop may dispatch a source that an outer iteration found ready. The loop
     * refuses with FLOOP_ENESTED, but only until the nesting ends, so the source stays. */
    return error == 0 || error == FLOOP_ENESTED ? G_SOURCE_CONTINUE : give_up();
}

static void detach(floop *loop, void *source)
{
    (void)loop;
    g_source_destroy(source);
    g_source_unref(source);
}

static int check_options(const floop_glib_options *options)
{
    if (!(options->budget_ms >= 0))
        return floop_fail(FLOOP_EINVAL, "floop_glib_attach: budget_ms is %g", options->budget_ms);
    return floop_check_reserved(options->reserved, sizeof options->reserved, "floop_glib_attach");
}

floop_id floop_glib_attach(floop *loop, const floop_glib_options *options)
{
    static GSourceFuncs functions = {.prepare = prepare, .check = check, .dispatch = dispatch};
    static const floop_glib_options defaults;
    if (!options)
        options = &defaults;
    if (floop_check(loop, "floop_glib_attach") < 0 || check_options(options) < 0)
        return 0;
    const int fd = floop_fd(loop);
    if (fd < 0)
        return 0;

    GSource *source = g_source_new(&functions, sizeof(struct loop_source));
    const floop_registration entry = {.name = "GLib source", .ended = detach, .self = source};
    const floop_id id = floop_register(loop, &entry);
    if (!id) {
        g_source_unref(source);
        return 0;
    }
    floop_keep_alive(loop, id, false);

    struct loop_source *self = (struct loop_source *)source;
    self->loop = loop;
    self->poll = (GPollFD){.fd = fd, .events = G_IO_IN};
    self->budget_ms = options->budget_ms > 0 ? options->budget_ms : DEFAULT_BUDGET_MS;
    g_source_add_poll(source, &self->poll);
    g_source_set_name(source, "frameloop");
    /* A source that gets its turn from us may open a modal dialog, under which the loop goes on. */
    g_source_set_can_recurse(source, TRUE);
    g_source_set_priority(source, options->priority);
    g_source_attach(source, options->context);
    return id;
}
