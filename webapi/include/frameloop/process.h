/* Child processes.
 *
 * `arguments` is the program, its arguments and then NULL: see FLOOP_STRINGS. No shell reads them,
 * so they need no quoting. A program's name with no "/" is looked for on the child's PATH, and any
 * other relative path starts at the child's directory. All strings and bytes are copied.
 *
 * A child gets its three streams and no other descriptor, whoever opened it. It gets our
 * environment as it is at the call, and no signal is blocked or ignored in it.
 *
 * A small thread reaps each child. SIGCHLD and the program's other children are left alone, so
 * system and popen still work. If the program ignores SIGCHLD, or waits for any child, the status
 * is lost and the promise rejects with FLOOP_ECHILD.
 *
 * docs/platforms.md says what differs on Windows. */
#ifndef FRAMELOOP_PROCESS_H
#define FRAMELOOP_PROCESS_H

#include <frameloop/stream.h>

FLOOP_BEGIN_DECLS

/* What one of the child's three streams is connected to. */
typedef enum floop_stdio {
    FLOOP_STDIO_DEFAULT, /* each call says what this means */
    FLOOP_STDIO_INHERIT, /* the same as ours */
    FLOOP_STDIO_PIPE,    /* a pipe to us */
    FLOOP_STDIO_NULL,    /* no input, or output that is thrown away */
    FLOOP_STDIO_MERGE,   /* for `errors` only: wherever `output` goes, in the order written */
    /* As FLOOP_STDIO_PIPE, through a socket. That is faster for large writes, such as raw video,
     * and slower for small ones. The child cannot open it by a name such as /dev/stdout. */
    FLOOP_STDIO_SOCKET,
} floop_stdio;

typedef struct floop_process_options {
    const char *directory; /* default ours */
    /* Changes to our environment, in a list that ends with NULL. "NAME=value" sets a variable, and
     * "NAME" removes it. */
    const char *const *environment;
    bool clear_environment; /* the changes start from an empty environment instead */

    floop_stdio input, output, errors;
    const void *input_bytes; /* if not NULL, the child's whole input */
    size_t input_size;
    size_t max_output; /* bounds each output that floop_run_command collects; default 1 GiB */

    /* An abort sends SIGTERM, and SIGKILL `grace_ms` later (default 2,000). The promise rejects
     * with the signal's reason once the child has gone. A child that we may not signal, as under
     * sudo, is left running once the grace is over. */
    floop_signal *signal;
    double grace_ms;

    /* The child leads a process group, so an abort or floop_kill also reaches the programs that it
     * has started. An abort waits for the whole group, within the grace. Once the promise has
     * settled, nothing reaches the group any more: a script that starts a server with "&" should
     * end with "wait", or be run with `kill_leftovers`. The child does not get the terminal's
     * Ctrl-C, and must not read from the terminal. */
    bool group;
    /* As `group`, and once the child has ended, whatever is left of its group is killed. */
    bool kill_leftovers;
    /* As `group`, but the child has a session of its own and may outlive us: it does not keep the
     * loop alive, and neither floop_cancel nor floop_destroy ends it. For floop_spawn only. */
    bool detached;
    void *reserved[8];
} floop_process_options;

/* How a child has ended. Only the library makes these, so the struct may grow. */
typedef struct floop_exit {
    bool ok;           /* it exited with code 0 */
    int code;          /* its exit code, if `signal_number` is 0; else -1 */
    int signal_number; /* the signal that killed it, or 0 */
    /* What floop_run_command has collected, each followed by a NUL. They are never NULL. */
    const char *output;
    size_t output_size;
    const char *errors;
    size_t errors_size;
} floop_exit;

/* A child that floop_spawn has started. */
typedef struct floop_child {
    /* Pass this to floop_kill or floop_keep_alive. floop_cancel kills the child at once, as
     * floop_destroy does. */
    floop_id id;
    int pid;
    /* A stream for each pipe or socket, or else 0. `input` closes when the child ends. An
     * output outlives the child until it has been read or destroyed, and keeps the loop alive once
     * it has a listener. A child waits while nobody reads its output. */
    floop_id input, output, errors;
    void *reserved[4];
} floop_child;

/* Starts a program during the call, and fills in `child`, which may be NULL if there are no pipes.
 * Its streams default to FLOOP_STDIO_INHERIT.
 *
 * The promise fulfils in the poll phase with a `pointer` to a floop_exit, whatever the exit code.
 * By then the listeners have heard what the child wrote, except on a paused stream. The promise
 * does not wait for a grandchild that still holds a pipe.
 *
 * If the program cannot be started, `child` is all zero, and the promise has rejected with an error
 * that names the program or the directory. */
FLOOP_API floop_promise *floop_spawn(floop *loop, const char *const *arguments,
                                     const floop_process_options *options, floop_child *child);

/* Runs a program and collects what it writes. By default it has no input, and both outputs are
 * pipes. Fulfils as floop_spawn does, once the child and both pipes have ended, so it waits for a
 * grandchild that holds one. Past `max_output` it ends the child as an abort does, and rejects with
 * FLOOP_ELIMIT.
 *
 * If many commands are running, the command waits its turn (see docs/limits.md), and keeps the
 * directory and environment of the call. Virtual time stands still while a command runs. */
FLOOP_API floop_promise *floop_run_command(floop *loop, const char *const *arguments,
                                           const floop_process_options *options);

/* Sends a signal, such as SIGINT, to a child. `child` is the `id` of its floop_child. Fails with
 * FLOOP_ESTALE once the child has ended, so the signal never reaches another process. */
FLOOP_API int floop_kill(floop *loop, floop_id child, int signal_number);

FLOOP_END_DECLS

#endif
