/* Checking what the program asks to run, and copying it into a plan for the platform. */
#ifndef WEBAPI_PROCESS_COMMAND_H
#define WEBAPI_PROCESS_COMMAND_H

#include <frameloop/process.h>

#include "scheduler/platform/child.h"

/* What FLOOP_STDIO_DEFAULT means for the child's input, and for its outputs. */
struct stream_defaults {
    enum child_stream input, outputs;
};

static inline bool leads_to_us(floop_stdio stdio)
{
    return stdio == FLOOP_STDIO_PIPE || stdio == FLOOP_STDIO_SOCKET;
}

/* Returns 0 if the arguments and options make sense, or else fails naming `call`. */
int command_check(const char *const *arguments, const floop_process_options *options,
                  const char *call);

/* Fills a zeroed plan from what has passed command_check. Returns false with no memory. The plan
 * must be freed either way. */
bool command_plan(struct child_plan *plan, const char *const *arguments,
                  const floop_process_options *options, struct stream_defaults defaults);

void command_free(struct child_plan *plan);

#endif
