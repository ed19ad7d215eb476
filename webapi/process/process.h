/* What floop_spawn and floop_run_command share: a child, its streams, and ending it. */
#ifndef WEBAPI_PROCESS_PROCESS_H
#define WEBAPI_PROCESS_PROCESS_H

#include "webapi/io/request.h"
#include "webapi/process/command.h"
#include "webapi/stream/unsent.h"

/* A process is the first member of a larger struct, its owner, or stands alone. */
struct process {
    struct request request;
    struct child_plan plan;
    struct unsent input; /* the options' `input_bytes`, until the child's stream takes them */
    bool has_input;
    bool kills_leftovers;
    double grace_ms;

    struct child *child; /* It is NULL before the start, and may be once the child has ended. */
    int pid;
    floop_id streams[STANDARD_STREAMS];
    floop_id kill_timer;
    int error; /* It is set if the child runs but cannot be served, and is being killed. */
    bool is_being_ended;
    bool has_ended;
    struct child_end end;
    uint64_t written[STANDARD_STREAMS]; /* how many bytes each output had got by then */
};

/* As request_begin, for arguments and options that have passed command_check. */
void *process_begin(floop *loop, const struct request_type *type, size_t size,
                    const char *const *arguments, const floop_process_options *options,
                    struct stream_defaults defaults, floop_promise **promise, const char *call);

/* Starts the child, whose end makes the request ready. Returns nothing, or else an error, and then
 * nothing has run. */
floop_result process_start(struct process *process);

/* Returns NULL if there is no such stream, or if its id has ended. */
struct stream *process_stream(const struct process *process, enum standard_stream which);

/* Asks the child to end, and makes it after its grace. A second call does nothing. */
void process_end(struct process *process);

/* Tidies up after a child that has ended. Returns false, and does nothing, if it has not. */
bool process_take_end(struct process *process);

/* Finishes the request with a floop_exit that holds the two outputs, which may be nothing. */
void process_finish(struct process *process, floop_result output, floop_result errors);

/* The request's `ended`. It kills a child that still runs. */
request_fn process_free;

#endif
