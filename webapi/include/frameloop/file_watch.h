/* Watching files and directories.
 *
 * A watch is a source: see <frameloop/source.h>. It keeps the loop alive until you cancel its id,
 * and fires its events in the poll phase.
 *
 * It watches whatever its path leads to now. A directory on the way may be removed, made again,
 * renamed, swapped or mounted over, and a link may be pointed elsewhere. While the path leads
 * nowhere, its file counts as removed and the watch waits. A relative path is made absolute at the
 * call, so a later chdir does not affect it.
 *
 * No watch hears a write through mmap, through a hard link in another directory, or by another
 * machine on a network file system. The hidden file of floop_write_file is never reported.
 *
 * An idle watch sets no timer. A change beside a watched path still wakes the loop, and fires
 * nothing. docs/platforms.md says what differs on Windows and on the portable platform. */
#ifndef FRAMELOOP_FILE_WATCH_H
#define FRAMELOOP_FILE_WATCH_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

typedef enum floop_change_kind {
    FLOOP_CHANGE_CREATED,
    FLOOP_CHANGE_MODIFIED, /* A file was written or replaced, or its attributes have changed. */
    FLOOP_CHANGE_REMOVED,
} floop_change_kind;

/* Borrowed, as the event's detail is. Only the library makes these, so the struct may grow. */
typedef struct floop_change {
    floop_change_kind kind;
    bool is_directory;    /* The entry is a directory, or was one until it was removed. */
    const char *path;     /* the watched path as it was given, joined with `relative` */
    const char *relative; /* such as "maps/cave.json"; "" for the watched path itself */
} floop_change;

/* A field that is zero has its default. */
typedef struct floop_watch_tree_options {
    /* Patterns for entries that are neither scanned nor reported, with all that is in them. The
     * list ends with NULL, and is copied. A pattern with no slash, such as ".git" or "*.o", matches
     * a name at any depth. Any other, such as "/build" or "docs/out", starts at the watched path. A
     * slash at the end is ignored. Within a name, `*` matches any run of characters and `?` any
     * one. `**`, `[`, `\` and a leading `!` are refused. */
    const char *const *skip;
    double quiet_ms; /* An entry is reported once it has been left alone this long; default 100. */
    /* An entry that keeps changing, as a log or a very slow save does, is reported this long after
     * its first unreported change. INFINITY turns that off. The default is 1000, or ten times
     * `quiet_ms` if that is more. */
    double longest_wait_ms;
    bool may_be_missing; /* If nothing has the path yet, wait for it and do not fail. */
    void *reserved[8];
} floop_watch_tree_options;

/* Watches a directory and all that is below it, or a single file. A link below it counts as a file,
 * and is not followed. `options` may be NULL. Fails with FLOOP_ENOENT if the path is missing.
 *
 *   "ready"       The first scan is done, and every change from now on is heard. It fires once,
 *                 before any "change".
 *   "change"      The detail's `pointer` is a floop_change.
 *   "lost"        The system has dropped changes. The watch scans again, and fires "change" for
 *                 each entry whose identity, size or times differ.
 *   "unreadable"  A directory cannot be read; the detail is an error that names it. The rest is
 *                 still watched, and so is that directory once its rights allow.
 *   "error"       Watches (FLOOP_ENOSPC), descriptors or memory have run out. The detail is the
 *                 error, and the watch then ends.
 *
 * A change tells how one entry differs from what was last reported. So a save by renaming is one
 * modification, a file that came and went is not reported, and swapping two directories reports the
 * entries that differ. A rename is a removal and a creation. A directory is created before its
 * entries, removed after them, and never modified. Any mount or unmount has the tree scanned
 * again. */
FLOOP_API floop_id floop_watch_tree(floop *loop, const char *path,
                                    const floop_watch_tree_options *options);

/* Watches a file, or the entries of a directory, from the moment of the call. A file is watched by
 * its name, so it need not exist yet, and an editor may save it by renaming another over it. Its
 * directory must exist at the call.
 *
 *   "change"  The file was written, replaced, made or removed; the detail is its path, as text.
 *             Changes within 20 ms are one event, so a slow save fires every 20 ms.
 *   "lost"    The system has dropped changes. A "change" for the watched path follows.
 *   "error"   The path cannot be watched, as when a directory is unreadable or watches have run
 *             out. The detail is the error, and a "change" follows. The watch stays, and tries
 *             again at the next change on its path.
 *
 * On a directory, it does not hear writes to an entry that is mounted alone. floop_watch_tree
 * does. */
FLOOP_API floop_id floop_watch_file(floop *loop, const char *path);

FLOOP_END_DECLS

#endif
