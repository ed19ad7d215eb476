/* Replacing a file atomically, and appending to one. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "webapi/fs/file_access.h"
#include "webapi/fs/file_job.h"
#include "webapi/fs/path.h"

enum {
    LARGEST_WRITE = 4 << 20, /* so that an abort is soon noticed */
    DEVICE_WAIT_MS = 50,     /* likewise */
    NEW_FILE_MODE = 0666
};

struct file_write {
    struct file_job file;
    floop_result bytes;
};

static struct file_write *write_of(struct pool_job *job)
{
    return CONTAINER_OF(job, struct file_write, file.job);
}

static int write_bytes(const struct file_write *source, int fd, bool may_stop)
{
    for (size_t done = 0; done < source->bytes.size;) {
        if (may_stop && source->file.job.stopped)
            return FLOOP_EABORTED;
        const size_t left = source->bytes.size - done;
        const ssize_t count =
            write(fd, source->bytes.bytes + done, left < LARGEST_WRITE ? left : LARGEST_WRITE);
        if (count > 0)
            done += (size_t)count;
        else if (count < 0 && errno == EAGAIN && source->file.job.stopped)
            return FLOOP_EABORTED;
        else if (count < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, DEVICE_WAIT_MS);
        else if (count == 0 || errno != EINTR)
            return count == 0 ? -ENOSPC : -errno;
    }
    return 0;
}

/* A network file system may report a failed write only now. */
static int close_file(int fd, int error)
{
    return close(fd) == 0 || error || errno == EINTR ? error : -errno;
}

/* mkstemp would ignore the umask, and the directory's default permissions. */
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

/* Makes the rename last. The new contents are in place either way, so this cannot fail the save. */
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

static int replace(struct file_write *source, const char *target, const struct stat *old)
{
    struct path temporary;
    /* A rename would get past a file's being read-only. */
    if (old && faccessat(AT_FDCWD, target, W_OK, AT_EACCESS) != 0)
        return -errno;
    const int fd = create_beside(target, old ? S_IRUSR | S_IWUSR : NEW_FILE_MODE, &temporary);
    if (fd < 0)
        return fd;
    int error = write_bytes(source, fd, true);
    if (old)
        file_inherit_access(fd, target, old);
    if (!error && fsync(fd) != 0)
        error = -errno;
    error = close_file(fd, error);
    if (!error && source->file.job.stopped)
        error = FLOOP_EABORTED;
    if (!error && rename(temporary.text, target) != 0)
        error = -errno;
    if (error) {
        unlink(temporary.text);
        return error;
    }
    source->file.job.took_effect = true;
    sync_directory(target);
    return 0;
}

static int write_in_place(struct file_write *source, int flags)
{
    const int fd = open(source->file.path, flags | O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC,
                        NEW_FILE_MODE);
    if (fd < 0)
        return -errno;
    source->file.job.took_effect = true;
    return close_file(fd, write_bytes(source, fd, false));
}

/* As /dev/stdout does. Opened anew, the file would have a second offset, and the program's next
 * output would overwrite ours. Negative if it names none. */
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
static int write_to_path(struct file_write *source, bool appends, const struct stat *old)
{
    if (old && !S_ISREG(old->st_mode))
        return write_in_place(source, appends ? O_APPEND : 0);
    struct path target;
    bool is_kernels = false;
    const int error = path_follow_links(source->file.path, &target, &is_kernels);
    if (error)
        return error;
    const int fd = is_kernels && old ? descriptor_named_by(target.text, old) : -1;
    if (fd >= 0) {
        source->file.job.took_effect = true;
        return write_bytes(source, fd, false);
    }
    return appends || is_kernels ? write_in_place(source, O_APPEND | O_CREAT)
                                 : replace(source, target.text, old);
}

/* A write past RLIMIT_FSIZE then gives EFBIG, and does not end the process. */
static void block_sigxfsz(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
}

static floop_result store(struct file_write *source, bool appends)
{
    block_sigxfsz();
    const char *verb = appends ? "append to" : "write";
    struct stat old;
    const bool exists = stat(source->file.path, &old) == 0;
    /* Links that the kernel refuses to follow must not be followed by hand. */
    if (!exists && errno != ENOENT)
        return file_error(&source->file, verb, -errno);
    /* A pipe could block the thread for good, or raise SIGPIPE. */
    if (exists && S_ISFIFO(old.st_mode))
        return floop_error(FLOOP_EINVAL, "cannot %s %s: it is a pipe; use floop_watch", verb,
                           source->file.path);
    const int error = write_to_path(source, appends, exists ? &old : NULL);
    return error ? file_error(&source->file, verb, error) : floop_nothing();
}

static void free_bytes(struct pool_job *job)
{
    result_discard(write_of(job)->bytes);
    write_of(job)->bytes = floop_nothing();
}

/* Freeing a large copy takes milliseconds, which are better spent here than on the loop. */
static void write_whole(struct pool_job *job)
{
    job->outcome = store(write_of(job), false);
    free_bytes(job);
}

static void append(struct pool_job *job)
{
    job->outcome = store(write_of(job), true);
    free_bytes(job);
}

static floop_promise *begin_write(floop *loop, const struct pool_job_type *type, const char *path,
                                  const void *bytes, size_t size, floop_signal *signal,
                                  const char *call)
{
    floop_promise *promise;
    struct file_write *source =
        file_job_begin(loop, type, sizeof *source, path, signal, &promise, call);
    if (!source)
        return promise;
    source->bytes = floop_bytes(bytes, size);
    if (source->bytes.error) {
        if (bytes || size == 0)
            fail_no_memory(call);
        else
            fail_null(call, "pointer to the bytes");
        request_finish(&source->file.job.request, result_last_error());
    } else {
        pool_job_submit(&source->file.job);
    }
    return promise;
}

floop_promise *floop_write_file(floop *loop, const char *path, const void *bytes, size_t size,
                                floop_signal *signal)
{
    static const struct pool_job_type type = {LANE_WRITES, write_whole, NULL, free_bytes};
    return begin_write(loop, &type, path, bytes, size, signal, __func__);
}

floop_promise *floop_append_file(floop *loop, const char *path, const void *bytes, size_t size,
                                 floop_signal *signal)
{
    static const struct pool_job_type type = {LANE_WRITES, append, NULL, free_bytes};
    return begin_write(loop, &type, path, bytes, size, signal, __func__);
}
