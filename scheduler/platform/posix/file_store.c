/* Replacing a file atomically, and appending to one. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <frameloop/error.h>

#include "scheduler/platform/files.h"
#include "scheduler/platform/posix/file_system.h"
#include "scheduler/platform/posix/path.h"

/* Each write and each wait is bounded, so that an abort is soon noticed. */
enum {
    LARGEST_WRITE = 4 << 20,
    DEVICE_WAIT_MS = 50,
};

enum {
    NEW_FILE_MODE = 0666
};

static int write_bytes(const struct file_store *store, int fd, bool may_stop)
{
    for (size_t done = 0; done < store->size;) {
        if (may_stop && *store->stopped)
            return FLOOP_EABORTED;
        const size_t left = store->size - done;
        const ssize_t count =
            write(fd, store->bytes + done, left < LARGEST_WRITE ? left : LARGEST_WRITE);
        if (count > 0)
            done += (size_t)count;
        else if (count < 0 && errno == EAGAIN && *store->stopped)
            return FLOOP_EABORTED;
        else if (count < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, DEVICE_WAIT_MS);
        else if (count == 0 || errno != EINTR)
            return count == 0 ? -ENOSPC : -errno;
    }
    return 0;
}

/* A network file system may not report a failed write until the file is closed. */
static int close_file(int fd, int error)
{
    return close(fd) == 0 || error || errno == EINTR ? error : -errno;
}

/* Creates a temporary file in the target's directory, and returns its descriptor or an error code.
 * mkstemp would ignore the umask, and the directory's default permissions. */
static int create_beside(const char *target, mode_t mode, struct path *temporary)
{
    static atomic_uint count;
    for (;;) {
        char name[32];
        snprintf(name, sizeof name, TEMPORARY_PREFIX "%d-%u", (int)getpid(), count++);
        const int error = path_beside(target, name, temporary);
        if (error)
            return error;
        const int fd = open(temporary->text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (fd >= 0 || errno != EEXIST)
            return fd >= 0 ? fd : -errno;
    }
}

/* Makes the rename survive a crash. The new contents are in place either way, so this cannot fail
 * the save. */
static void sync_directory(const char *target)
{
    struct path directory;
    if (path_beside(target, ".", &directory) != 0)
        return;
    const int fd = open(directory.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return;
    fsync(fd);
    close(fd);
}

static int replace(struct file_store *store, const char *target, const struct stat *old)
{
    struct path temporary;
    /* A rename would replace even a read-only file, so the right to write is checked first. */
    if (old && faccessat(AT_FDCWD, target, W_OK, AT_EACCESS) != 0)
        return -errno;
    const int fd = create_beside(target, old ? S_IRUSR | S_IWUSR : NEW_FILE_MODE, &temporary);
    if (fd < 0)
        return fd;
    int error = write_bytes(store, fd, true);
    if (old)
        file_inherit_access(fd, target, old);
    if (!error && fsync(fd) != 0)
        error = -errno;
    error = close_file(fd, error);
    if (!error && *store->stopped)
        error = FLOOP_EABORTED;
    if (!error && rename(temporary.text, target) != 0)
        error = -errno;
    if (error) {
        unlink(temporary.text);
        return error;
    }
    store->took_effect = true;
    sync_directory(target);
    return 0;
}

static int write_in_place(struct file_store *store, int flags)
{
    const int fd =
        open(store->path, flags | O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, NEW_FILE_MODE);
    if (fd < 0)
        return -errno;
    store->took_effect = true;
    return close_file(fd, write_bytes(store, fd, false));
}

/* Returns the descriptor of ours that the path names, as /dev/stdout does, or -1. Opened anew, the
 * file would have a second offset, and the program's next output would overwrite what we write. */
static int descriptor_named_by(const char *path, const struct stat *file)
{
    char *end = NULL;
    const long fd = strtol(path_name(path), &end, 10);
    struct stat held;
    const bool is_same = !*end && fd >= 0 && fd <= INT_MAX && fstat((int)fd, &held) == 0 &&
                         held.st_dev == file->st_dev && held.st_ino == file->st_ino;
    return is_same ? (int)fd : -1;
}

/* `old` is NULL if there is no such file yet. */
static int write_to_path(struct file_store *store, const struct stat *old)
{
    if (old && !S_ISREG(old->st_mode))
        return write_in_place(store, store->appends ? O_APPEND : 0);
    struct path target;
    bool is_kernels = false;
    const int error = path_follow_links(store->path, &target, &is_kernels);
    if (error)
        return error;
    const int fd = is_kernels && old ? descriptor_named_by(target.text, old) : -1;
    if (fd >= 0) {
        store->took_effect = true;
        return write_bytes(store, fd, false);
    }
    return store->appends || is_kernels ? write_in_place(store, O_APPEND | O_CREAT)
                                        : replace(store, target.text, old);
}

/* With this signal blocked, a write past RLIMIT_FSIZE gives EFBIG, and does not end the process. */
static void block_sigxfsz(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
}

int file_store(struct file_store *store)
{
    block_sigxfsz();
    struct stat old;
    const bool exists = stat(store->path, &old) == 0;
    /* Any other failure ends the save here, or path_follow_links would follow a link that the
     * kernel refuses to follow. */
    if (!exists && errno != ENOENT)
        return -errno;
    /* A pipe could block the thread for good, or raise SIGPIPE. */
    if (exists && S_ISFIFO(old.st_mode))
        return -ESPIPE;
    return write_to_path(store, exists ? &old : NULL);
}
