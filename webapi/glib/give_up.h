/* How both kinds of GSource end when they cannot reach their loop, as on the wrong thread. */
#ifndef WEBAPI_GLIB_GIVE_UP_H
#define WEBAPI_GLIB_GIVE_UP_H

#include <glib.h>

#include <frameloop/error.h>

/* Logs the last error, and returns the value that removes the source. A source that stayed would be
 * dispatched again at once, and spin. */
static inline gboolean give_up(void)
{
    g_log("frameloop", G_LOG_LEVEL_WARNING, "source removed: %s", floop_last_error_message());
    return G_SOURCE_REMOVE;
}

#endif
