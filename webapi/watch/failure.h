/* Sorting and wording the errors of a watch. */
#ifndef WEBAPI_WATCH_FAILURE_H
#define WEBAPI_WATCH_FAILURE_H

#include <frameloop/error.h>
#include <frameloop/extend.h>
#include <frameloop/result.h>

#include "scheduler/platform/file_watcher.h"

/* True if the process or the system has run out of something. */
static inline bool is_shortage(int error)
{
    return error == -ENOMEM || error == -ENOSPC || error == -EMFILE || error == -ENFILE;
}

/* True if a path leads nowhere, which is a state to wait in and no failure. */
static inline bool is_absence(int error)
{
    return error == -ENOENT || error == -ENOTDIR || error == -ELOOP;
}

static inline const char *watch_error_text(int error)
{
    const char *limit = file_watcher_limit_text(error);
    return limit ? limit : floop_strerror(error);
}

/* The detail of an event. */
static inline floop_result watch_error(int error, const char *path)
{
    return floop_error(error, "cannot watch %.400s: %s", path, watch_error_text(error));
}

/* Sets the last error, and returns the id of a call that has failed. */
static inline floop_id fail_to_watch(int error, const char *path, const char *call)
{
    floop_fail(error, "%s: cannot watch %.400s: %s", call, path, watch_error_text(error));
    return 0;
}

#endif
