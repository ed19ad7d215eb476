#ifndef GLIB_GIVE_UP_H
#define GLIB_GIVE_UP_H

#include <glib.h>

#include <frameloop/error.h>

/* What a source returns if it cannot reach its loop, as on the wrong thread: staying would spin. */
static inline gboolean give_up(void)
{
    g_log("frameloop", G_LOG_LEVEL_WARNING, "source removed: %s", floop_last_error_message());
    return G_SOURCE_REMOVE;
}

#endif
