/* uv_spawn is not used. It always forks, takes SIGCHLD, and leaves the child every descriptor that
 * lacks FD_CLOEXEC. */
#include "scheduler/platform/posix/streams/spawn.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scheduler/platform/posix/failures.h"
#include "scheduler/platform/posix/files/path.h"
#include "scheduler/platform/posix/streams/channel.h"
#include "scheduler/platform/posix/streams/standard_streams.h"
#include "scheduler/platform/posix/system_calls.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): only some headers have it. */

char **child_borrow_environment(void)
{
    static char *empty[] = {NULL};
    return environ ? environ : empty;
}

void child_return_environment(char **list)
{
    (void)list;
}

char *child_fix_directory(const char *path)
{
    if (*path == '/' || !*path)
        return strdup(path);
    char *whole = path_from_root(path);
    return whole || errno == ENOMEM ? whole : strdup(path);
}

static int check_runnable(int directory, const char *path)
{
    struct stat status;
    if (RETRYING(fstatat(directory, path, &status, 0)) != 0)
        return -errno;
    if (S_ISDIR(status.st_mode))
        return -EISDIR;
    return ERROR_OF(faccessat(directory, path, X_OK, 0));
}

static const char *search_path_of(char *const *environment)
{
    static const char name[] = "PATH=";
    for (; *environment; environment++) {
        if (strncmp(*environment, name, sizeof name - 1) == 0)
            return *environment + sizeof name - 1;
    }
    return "/usr/bin:/bin";
}

/* Stores the program's path, which is relative to the child's directory or absolute. */
static int find_program(const struct child_plan *plan, int directory, char found[PATH_MAX])
{
    const char *name = plan->arguments[0];
    if (strchr(name, '/'))
        return snprintf(found, PATH_MAX, "%s", name) < PATH_MAX ? check_runnable(directory, found)
                                                                : -ENAMETOOLONG;
    int error = -ENOENT;
    for (const char *entry = search_path_of(plan->environment);; entry++) {
        const int length = (int)strcspn(entry, ":");
        const bool fits = snprintf(found, PATH_MAX, "%.*s%s/%s", length, entry, length ? "" : ".",
                                   name) < PATH_MAX;
        const int outcome = fits ? check_runnable(directory, found) : -ENAMETOOLONG;
        /* After trouble, going on might run another program of the same name. */
        if (outcome == 0 || is_trouble(outcome))
            return outcome;
        /* A folder on the PATH that we may not search does not mean that the program is there. */
        if (outcome == -EACCES && RETRYING(faccessat(directory, found, F_OK, 0)) == 0)
            error = outcome;
        entry += length;
        if (!*entry)
            return error;
    }
}

/* The child's descriptors must lie above the three that they are copied to. */
static int move_up(int fd)
{
    if (fd < 0 || fd >= STANDARD_STREAMS)
        return fd;
    const int moved = fcntl(fd, F_DUPFD_CLOEXEC, STANDARD_STREAMS);
    close(fd);
    return moved;
}

static int open_pipe(struct poller *poller, enum channel_kind kind, enum standard_stream which,
                     int *theirs, struct channel **ours)
{
    int ends[2];
    int error =
        kind == CHANNEL_PIPE ? uv_pipe(ends, 0, 0) : uv_socketpair(SOCK_STREAM, 0, ends, 0, 0);
    if (error)
        return error;
    const bool we_write = which == STANDARD_INPUT;
    const struct channel_traits traits = {kind, we_write ? CHANNEL_WRITABLE : CHANNEL_READABLE,
                                          false};
    error = channel_open(poller, move_up(ends[we_write]), traits, ours);
    *theirs = move_up(ends[!we_write]);
    return error || *theirs >= 0 ? error : -errno;
}

static int open_stream(struct poller *poller, const struct child_plan *plan,
                       enum standard_stream which, int *theirs, struct channel **ours)
{
    switch (plan->streams[which]) {
    case CHILD_GETS_PIPE:
        return open_pipe(poller, CHANNEL_PIPE, which, theirs, ours);
    case CHILD_GETS_SOCKET:
        return open_pipe(poller, CHANNEL_SOCKET, which, theirs, ours);
    case CHILD_SHARES_OUTPUT:
        return 0;
    case CHILD_INHERITS:
        *theirs = standard_stream_copy(which);
        /* If we have closed that stream, the child's first file must not land in its place. */
        if (*theirs >= 0 || errno != EBADF)
            return *theirs < 0 ? -errno : 0;
        break;
    case CHILD_GETS_NOTHING:
        break;
    }
    *theirs = move_up(open("/dev/null", O_RDWR | O_CLOEXEC));
    return *theirs < 0 ? -errno : 0;
}

static int open_directory(const char *path, int *directory)
{
    *directory = RETRYING(open(path, open_to_search | O_DIRECTORY | O_CLOEXEC));
    return *directory < 0 ? -errno : ERROR_OF(faccessat(*directory, ".", X_OK, 0));
}

int spawn(struct poller *poller, const struct child_plan *plan, struct child_start *started)
{
    struct fittings fittings = {AT_FDCWD, {-1, -1, -1}};
    char program[PATH_MAX];
    int error = plan->directory ? open_directory(plan->directory, &fittings.directory) : 0;
    *started = (struct child_start){.directory_is_at_fault = error && error != -EMFILE &&
                                                             error != -ENFILE && error != -ENOMEM};
    if (!error)
        error = find_program(plan, fittings.directory, program);
    for (enum standard_stream which = 0; !error && which < STANDARD_STREAMS; which++)
        error = open_stream(poller, plan, which, &fittings.streams[which], &started->pipes[which]);
    if (!error)
        error = launch(program, plan, &fittings, &started->pid);

    if (fittings.directory >= 0)
        close(fittings.directory);
    for (enum standard_stream which = 0; which < STANDARD_STREAMS; which++) {
        if (fittings.streams[which] >= 0)
            close(fittings.streams[which]);
        if (error)
            channel_close(started->pipes[which]);
    }
    return error;
}
