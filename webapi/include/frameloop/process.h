/* Child processes.
 *
 * `arguments` is the program, its arguments and then NULL: see FLOOP_STRINGS. No shell reads them,
 * so they need no quoting. A program's name with no "/" is looked for on the child's PATH, and
 * any other relative path starts at the child's directory. All strings and bytes are copied.
 *
 * A child gets its three streams and no other descriptor, and no signal is blocked or ignored in
 * it. It is always reaped, and the program's SIGCHLD and its other children are left alone.
 *
 * On Windows "\" counts as "/", ".exe" or ".com" may be left off a name, and the names of variables
 * have no case. A batch file fails with FLOOP_ENOTSUP. SIGTERM is Ctrl-Break for a group that
 * shares our console, and ends any other child at once. */
#ifndef FRAMELOOP_PROCESS_H
#define FRAMELOOP_PROCESS_H

#include <frameloop/stream.h>

FLOOP_BEGIN_DECLS

/* Spells a list of strings that ends with NULL: FLOOP_STRINGS("make", "-j4"). In C++ it takes only
 * constants. */
#define FLOOP_STRINGS(...) FLOOP_STRINGS_AND_NULL(__VA_ARGS__)

/* What one of the child's three streams is connected to. */
typedef enum floop_stdio {
    FLOOP_STDIO_DEFAULT, /* each call says what this means */
    FLOOP_STDIO_INHERIT, /* the same as ours */
    FLOOP_STDIO_PIPE,    /* a pipe to us */
    FLOOP_STDIO_NULL,    /* no input, or output that is thrown away */
    FLOOP_STDIO_MERGE,   /* for `errors` only: wherever `output` goes, in the order written */
    /* As FLOOP_STDIO_PIPE, through a socket. That is faster for large writes and slower for small
     * ones, and the child cannot open it by a name such as /dev/stdout. Windows gives a pipe. */
    FLOOP_STDIO_SOCKET,
} floop_stdio;

typedef struct floop_process_options {
    const char *directory; /* default ours */
    /* Changes to our environment, and then NULL. "NAME=value" sets, and "NAME" removes. */
    const char *const *environment;
    bool clear_environment; /* the changes start from an empty environment instead */

    floop_stdio input, output, errors;
    const void *input_bytes; /* if not NULL, the child's whole input */
    size_t input_size;
    size_t max_output; /* for floop_run_command, of each of the two outputs; default 1 GiB */

    /* An abort sends SIGTERM, and SIGKILL `grace_ms` later (default 2,000). The promise rejects
     * with the signal's reason once the child has gone. */
    floop_signal *signal;
    double grace_ms;

    /* The child leads a process group, so an abort or floop_kill reaches what it has started too.
     * An abort waits for the whole group, within the grace. Such a child does not get
     * the terminal's Ctrl-C, and must not read from the terminal. */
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
    bool ok;    /* it exited with code 0 */
    int code;   /* its exit code, if `signal` is 0; else -1 */
    int signal; /* the signal that killed it, or 0 */
    /* What floop_run_command has collected, each followed by a NUL. They are never NULL. */
    const char *output;
    size_t output_size;
    const char *errors;
    size_t errors_size;
} floop_exit;

/* A child that floop_spawn has started. */
typedef struct floop_child {
    /* For floop_kill and floop_keep_alive. floop_cancel kills the child at once, as floop_destroy
     * does. */
    floop_id id;
    int pid;
    /* A stream for each pipe or socket, or else 0. `input` closes when the child ends. An
     * output outlives the child until it has been read or destroyed, and keeps the loop alive once
     * it has a listener. A child waits while nobody reads its output. */
    floop_id input, output, errors;
    void *reserved[4];
} floop_child;

/* Starts a program now, and fills in `child`, which may be NULL if there are no pipes. Its streams
 * default to FLOOP_STDIO_INHERIT.
 *
 * The promise fulfils with a `pointer` to a floop_exit, whatever the exit code. That is in the poll
 * phase, after what the child wrote has been delivered to the listeners of streams that are not
 * paused. If the program cannot be started, `child` is all zero, and the promise has rejected with
 * an error that names the program or the directory. */
FLOOP_API floop_promise *floop_spawn(floop *loop, const char *const *arguments,
                                     const floop_process_options *options, floop_child *child);

/* Runs a program and collects what it writes. By default it has no input, and both outputs are
 * pipes. Fulfils as floop_spawn does, once the child has ended and both pipes have too. Past
 * `max_output` it ends the child as an abort does, and rejects with FLOOP_ELIMIT.
 *
 * A loop runs up to 128 commands at once, and fewer while descriptors or processes are short. The
 * rest wait their turn, with the directory and environment of the call. Virtual time stands still
 * while a command runs. */
FLOOP_API floop_promise *floop_run_command(floop *loop, const char *const *arguments,
                                           const floop_process_options *options);

/* Sends a signal, such as SIGINT, to the child whose `id` that is. Fails with FLOOP_ESTALE once the
 * child has ended, so it never reaches another process. Windows has SIGTERM, 9 for SIGKILL, and
 * SIGBREAK for a group that shares our console; the rest fail with FLOOP_ENOTSUP. */
FLOOP_API int floop_kill(floop *loop, floop_id child, int signal_number);

FLOOP_END_DECLS

#endif
