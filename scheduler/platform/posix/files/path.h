/* Taking paths apart, and finding what they name. Any thread may use these. */
#ifndef SCHEDULER_PLATFORM_POSIX_FILES_PATH_H
#define SCHEDULER_PLATFORM_POSIX_FILES_PATH_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_atim st_atimespec
#define st_ctim st_ctimespec
#define st_mtim st_mtimespec
#endif

enum {
    ACCESS_BITS = S_IRWXU | S_IRWXG | S_IRWXO,
    MODE_BITS = ACCESS_BITS | S_ISUID | S_ISGID | S_ISVTX
};

struct path {
    char text[PATH_MAX];
};

/* A path, and the open directory that it starts from if it is relative. That may be AT_FDCWD. */
struct place {
    int base;
    const char *text;
};

static inline bool is_same_file(const struct stat *one, const struct stat *other)
{
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

/* The part after the last slash. */
const char *path_name(const char *path);

/* Stores the path of `name` in the directory that holds `path`. Returns 0 or an error code. */
int path_beside(const char *path, const char *name, struct path *sibling);

/* Joins a relative path to the working directory. The caller frees it. Returns NULL and sets errno
 * if it fails. */
char *path_from_root(const char *path);

/* Stores a hidden name beside `target` that this process has not used yet. Returns 0 or an error
 * code. */
int name_temporary(const char *target, struct path *temporary);

/* Stores in `target` where the place leads if it is a symbolic link, or else its own path. Either
 * starts from the same base. Unlike realpath, this does not need the file to exist. It stops in
 * /proc or /sys, where a link need not lead to what it names, and stores whether it did. Returns 0
 * or an error code. */
int place_follow_links(struct place place, struct path *target, bool *is_kernels);

/* Stores `path` without the slashes at its end, which would make the system follow a link. Returns
 * 0 or an error code. */
int path_trim(const char *path, struct path *trimmed);

/* As fstatat, but returns 0 or an error code. */
int place_stat(struct place place, struct stat *status, int flags);

/* The same, but a missing entry is no error. Stores whether there is one. */
int place_find(struct place place, struct stat *status, int flags, bool *exists);

/* As openat, but returns the descriptor or an error code. If the process has no descriptor free, it
 * waits a little for another thread's file call to close one. */
int place_open(struct place place, int flags, mode_t mode);

/* Returns the descriptor of ours that the place names, as /dev/stdout does. Returns -EBADF if it
 * names none, or another error code if trouble hides that. `file` is what the place leads to. */
int place_descriptor(struct place place, const struct stat *file);

/* Opens the same stream as `fd` again, with flags of its own. `file` describes it. Returns the new
 * descriptor, or an error code if that cannot be done. */
int descriptor_reopen(int fd, const struct stat *file, int flags);

/* True if the directory is /dev/fd, whose names are our own descriptors. */
bool directory_names_descriptors(struct place directory);

/* Opens the directory that holds the place, and makes the place start from there. It then stays the
 * same whatever happens on the way to it. Close its `base` unless this fails. */
int place_hold_directory(struct place *place);

/* As renameat, but returns 0 or an error code. With `never_replace` it gives -EEXIST rather than
 * replace anything. */
int place_rename(struct place from, struct place to, bool never_replace);

#endif
