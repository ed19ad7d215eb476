/* Between a task's options and its context, so that a program can save and restore the context. */
#ifndef WEBAPI_TIMERS_TASK_OPTIONS_H
#define WEBAPI_TIMERS_TASK_OPTIONS_H

#include "webapi/events/abort.h"

/* The context of a task with these options, which may be NULL. It lasts as long as their signal,
 * which may have aborted. Returns NULL if they are not valid, and fails naming `call`. */
const struct context *context_of_options(const floop *loop, const floop_task_options *options,
                                         const char *call);

#endif
