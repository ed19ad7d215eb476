#include "disk.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char message[1024];

/* temp_path allows a test only a few calls, so it is asked again only when its directory has gone.
 */
const char *at(const char *name)
{
    static char root[256];
    static char paths[4][PATH_MAX];
    static unsigned next;
    if (access(root, F_OK) != 0)
        snprintf(root, sizeof root, "%s", temp_path(""));
    char *path = paths[next++ % COUNT_OF(paths)];
    snprintf(path, PATH_MAX, "%s/%s", root, name);
    return path;
}

static void write_to(const char *path, int flags)
{
    const int fd = open(path, O_WRONLY | O_CREAT | flags, 0600);
    assert_int_equal(write(fd, "x", 1), 1);
    close(fd);
}

void put(const char *name)
{
    char path[PATH_MAX];
    const int length = snprintf(path, sizeof path, "%s", at(name));
    for (char *slash = path + length - strlen(name); (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    if (path[length - 1] != '/')
        write_to(path, O_TRUNC);
}

void append_to(const char *name)
{
    write_to(at(name), O_APPEND);
}

void move(const char *from, const char *to)
{
    assert_int_equal(rename(at(from), at(to)), 0);
}

void swap(const char *one, const char *other)
{
    assert_int_equal(renameat2(AT_FDCWD, at(one), AT_FDCWD, at(other), RENAME_EXCHANGE), 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    return remove(path);
}

void remove_all(const char *name)
{
    assert_int_equal(nftw(at(name), remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
}

void point(const char *name, const char *target)
{
    assert_int_equal(symlink(target, at("new-link")), 0);
    move("new-link", name);
}

static void log_type(floop *loop, const floop_event *event, void *data)
{
    note("%s", event->type);
    if (event->detail.error)
        snprintf(message, sizeof message, "%s", event->detail.message);
}

static void log_change(floop *loop, const floop_event *event, void *data)
{
    static const char signs[] = "+~-";
    const floop_change *change = event->detail.pointer;
    note("%c%s%s", signs[change->kind], change->relative, change->is_directory ? "/" : "");
}

floop_id listen_to_tree(floop *loop, floop_id watch)
{
    static const char *const others[] = {"ready", "lost", "unreadable", "error"};
    assert_true(floop_on(loop, watch, "change", log_change, NULL));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_true(floop_on(loop, watch, others[i], log_type, NULL));
    return watch;
}

floop_id log_tree(floop *loop, const char *name, const floop_watch_tree_options *options)
{
    const floop_id watch = listen_to_tree(loop, floop_watch_tree(loop, at(name), options));
    assert_heard("ready");
    return watch;
}

floop_id log_file(floop *loop, const char *name)
{
    static const char *const types[] = {"change", "lost", "error"};
    const floop_id watch = floop_watch_file(loop, at(name));
    for (size_t i = 0; i < COUNT_OF(types); i++)
        assert_true(floop_on(loop, watch, types[i], log_type, NULL));
    return watch;
}

const char *last_message(void)
{
    return message;
}

/* The kernel has queued a change by the time its call returns, and the clock waits for a scan. So
 * virtual time cannot outrun either. */
const char *heard_in(floop *loop, double ms)
{
    floop_set_timeout(loop, stop_loop, ms, NULL);
    assert_ok(floop_run(loop));
    return take_log();
}

int count_inotify_watches(void)
{
    glob_t files;
    int count = 0;
    assert_int_equal(glob("/proc/self/fdinfo/*", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        FILE *file = fopen(files.gl_pathv[i], "r");
        if (!file)
            continue;
        for (char line[512]; fgets(line, sizeof line, file);)
            count += strncmp(line, "inotify wd:", strlen("inotify wd:")) == 0;
        fclose(file);
    }
    globfree(&files);
    return count;
}
