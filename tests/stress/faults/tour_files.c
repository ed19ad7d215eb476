/* Scenes that change files, and then look at what is on the disk. */
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "faults.h"
#include "tours.h"

enum {
    MODE = 0754,
    LONG_AGO = 1000000, /* seconds since 1970 */
    FEW_DESCRIPTORS = 31,
    HOLE = 300 << 10,
    LARGE_TREE = 34, /* entries, so that it is synced as a whole */
};

static const char attribute[] = "user.note";
static bool has_attributes; /* Not every file system has them. */

void put_file(const char *path, const char *text)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, MODE);
    send_text(fd, text);
    has_attributes = fsetxattr(fd, attribute, "", 0, 0) == 0;
    assert_int_equal(fchmod(fd, MODE), 0);
    assert_int_equal(futimens(fd, (struct timespec[]){{LONG_AGO, 0}, {LONG_AGO, 0}}), 0);
    close(fd);
}

static bool holds(const char *path, const char *text)
{
    char found[64] = "";
    const int fd = open(path, O_RDONLY);
    if (fd < 0)
        return false;
    const ssize_t size = read(fd, found, sizeof found);
    close(fd);
    return size == (ssize_t)strlen(text) && memcmp(found, text, strlen(text)) == 0;
}

static struct stat status_of(const char *path)
{
    struct stat status = {0};
    lstat(path, &status);
    return status;
}

static bool exists(const char *path)
{
    return status_of(path).st_mode != 0;
}

static void check_file(const char *path, const char *text)
{
    require(holds(path, text), "a file must be whole, and new only if the call fulfils", path);
    require((status_of(path).st_mode & ALLPERMS) == MODE, "a file must keep its mode", path);
}

static void check_attribute(const char *path)
{
    require(!has_attributes || getxattr(path, attribute, NULL, 0) == 0,
            "a file must keep its attributes", path);
}

static bool works(floop_promise *promise)
{
    return fulfilled(floop_await(promise));
}

static floop_result save_through_a_link(floop *loop, void *directory)
{
    put_file("save", "old");
    assert_int_equal(symlink("save", "link"), 0);
    check_file("save", works(floop_write_file(loop, "link", "newer", 5, NULL)) ? "newer" : "old");
    check_attribute("save");
    require(S_ISLNK(status_of("link").st_mode), "a link must be followed", "");
    return floop_nothing();
}

static floop_result save_by_a_stream(floop *loop, void *directory)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/save", (const char *)directory);
    put_file(path, "old");
    const floop_result file = floop_await(floop_open_file_stream(loop, path, NULL, NULL));
    const floop_id stream = fulfilled(file) ? file.id : 0;
    const bool is_saved = stream && worked(floop_stream_write(loop, stream, "newer", 5)) &&
                          works(floop_stream_finish(loop, stream, NULL));
    check_file(path, is_saved ? "newer" : "old");
    check_attribute(path);
    floop_cancel(loop, stream);
    return floop_nothing();
}

static floop_result copy_over_a_file(floop *loop, void *directory)
{
    put_file("from", "newer");
    put_file("to", "old");
    check_file("to", works(floop_copy(loop, "from", "to", NULL, NULL)) ? "newer" : "old");
    return floop_nothing();
}

static floop_result copy_a_sparse_file(floop *loop, void *directory)
{
    put_file("from", "start");
    assert_int_equal(truncate("from", HOLE), 0);
    const floop_copy_options options = {.never_replace = true};
    const bool is_copied = works(floop_copy(loop, "from", "to", &options, NULL));
    require(status_of("to").st_size == (is_copied ? HOLE : 0), "a copy must be whole", "");
    require(status_of("to").st_mode == (is_copied ? S_IFREG | MODE : 0),
            "a copy must have the mode", "");
    return floop_nothing();
}

static void plant_tree(void)
{
    assert_int_equal(mkdir("from", MODE) + mkdir("from/inner", MODE) + chmod("from/inner", MODE),
                     0);
    put_file("from/inner/leaf", "leaf");
    assert_int_equal(symlink("inner/leaf", "from/link"), 0);
}

static void check_tree(const char *top)
{
    assert_int_equal(chdir(top), 0);
    check_file("inner/leaf", "leaf");
    require(holds("link", "leaf") && S_ISLNK(status_of("link").st_mode), "a link must be kept",
            top);
    require(status_of("inner").st_mode == (S_IFDIR | MODE), "a directory must keep its mode", top);
    assert_int_equal(chdir(".."), 0);
}

static const floop_copy_options whole = {.recursive = true};

static floop_result copy_a_tree(floop *loop, void *directory)
{
    plant_tree();
    if (works(floop_copy(loop, "from", "to", &whole, NULL)))
        check_tree("to");
    else
        require(!exists("to"), "a tree must appear whole or not at all", "");
    return floop_nothing();
}

static floop_result copy_a_large_tree(floop *loop, void *directory)
{
    assert_int_equal(mkdir("from", MODE), 0);
    for (int i = 0; i < LARGE_TREE; i++) {
        char path[32];
        snprintf(path, sizeof path, "from/%d", i);
        assert_int_equal(symlink("nowhere", path), 0);
    }
    const bool is_copied = works(floop_copy(loop, "from", "to", &whole, NULL));
    require(is_copied ? count_entries("to") == LARGE_TREE : !exists("to"),
            "a tree must appear whole or not at all", "");
    return floop_nothing();
}

static floop_result merge_a_tree(floop *loop, void *directory)
{
    plant_tree();
    assert_int_equal(mkdir("to", MODE) + mkdir("to/inner", MODE) + chmod("to/inner", MODE), 0);
    put_file("to/inner/leaf", "old");
    if (works(floop_copy(loop, "from", "to", &whole, NULL)))
        check_tree("to");
    else if (!holds("to/inner/leaf", "old"))
        check_file("to/inner/leaf", "leaf");
    return floop_nothing();
}

static floop_result move_a_tree_abroad(floop *loop, void *directory)
{
    plant_tree();
    assert_int_equal(mkdir(ABROAD, MODE), 0);
    const floop_rename_options options = {.never_replace = true};
    const bool is_moved = works(floop_rename(loop, "from", ABROAD "/to", &options, NULL));
    require(!is_moved || !exists("from"), "the original must go", "");
    require(!is_moved || !faults_struck().failed_sync,
            "the original must stay unless the copy is on disk", "");
    if (!is_moved && !exists(ABROAD "/to")) {
        check_tree("from");
        return floop_nothing();
    }
    assert_int_equal(chdir(ABROAD), 0);
    check_tree("to");
    check_attribute("to/inner/leaf");
    require(status_of("to/inner/leaf").st_mtime == LONG_AGO, "a move must keep the times", "");
    return floop_nothing();
}

static floop_result remove_a_tree(floop *loop, void *directory)
{
    plant_tree();
    const floop_remove_options all = {.recursive = true, .ignore_missing = true};
    require(works(floop_remove(loop, "from", &all, NULL)) == !exists("from"),
            "a tree must be gone if the call fulfils", "");
    return floop_nothing();
}

static floop_result list_and_make_directories(floop *loop, void *directory)
{
    plant_tree();
    const floop_result names = floop_await(floop_list_directory(loop, "from", NULL));
    if (fulfilled(names))
        note("%s", describe(names));
    const floop_directory_options parents = {.recursive = true};
    if (works(floop_make_directory(loop, "from/inner/a/b", &parents, NULL)))
        require(exists("from/inner/a/b"), "a directory must be made", "");
    return floop_nothing();
}

static floop_result watch_through_a_link(floop *loop, void *directory)
{
    plant_tree();
    const floop_id watch = floop_watch_file(loop, "from/link");
    floop_promise *change = made(watch) ? event_or_error(loop, watch, "change") : NULL;
    put_file("from/inner/leaf", "newer");
    if (watch && made(change) && works(change))
        note("changed");
    floop_cancel(loop, watch);
    return floop_nothing();
}

struct gates {
    floop_promise *reached, *opened;
};

static floop_result wait_at_gate(floop *loop, const floop_chunk *chunk, void *data)
{
    const struct gates *gates = data;
    floop_resolve(gates->reached, floop_nothing());
    return floop_follow(gates->opened);
}

static floop_result note_chunk(floop *loop, const floop_chunk *chunk, void *data)
{
    note("%.*s", (int)chunk->size, chunk->bytes);
    return floop_nothing();
}

/* Each of the `earlier` reads keeps its file open and waits for the rest. A read that is begun
 * meanwhile may keep one more, and any later one must make do with a loan. */
static void read_behind(floop *loop, int earlier) /* NOLINT(misc-no-recursion) */
{
    if (earlier == 0) {
        works(floop_read_chunks(loop, "file", 2, note_chunk, NULL, NULL));
        return;
    }
    struct gates gates = {floop_promise_create(loop), floop_promise_create(loop)};
    floop_promise *done = gates.reached && gates.opened
                              ? floop_read_chunks(loop, "file", 2, wait_at_gate, &gates, NULL)
                              : NULL;
    if (made(done)) {
        if (works(floop_race(loop, FLOOP_PROMISES(done, gates.reached))))
            read_behind(loop, earlier - 1);
        floop_resolve(gates.opened, floop_nothing());
        works(done);
    }
    floop_promise_release(gates.reached);
    floop_promise_release(gates.opened);
}

static floop_result read_with_few_descriptors(floop *loop, void *directory)
{
    put_file("file", "abc");
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &limit), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){FEW_DESCRIPTORS, limit.rlim_max}),
                     0);
    int taken[FEW_DESCRIPTORS];
    int count = 0;
    while ((taken[count++] = open("/", O_PATH)) < FEW_DESCRIPTORS / 2)
        assert_true(taken[count - 1] >= 0);

    read_behind(loop, 2);

    while (count > 0)
        close(taken[--count]);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &limit), 0);
    return floop_nothing();
}

const struct scene file_scenes[] = {
    {"a save", save_through_a_link, ""},
    {"a streamed save", save_by_a_stream, ""},
    {"a copy over a file", copy_over_a_file, ""},
    {"a sparse copy", copy_a_sparse_file, ""},
    {"a copy of a tree", copy_a_tree, ""},
    {"a merge", merge_a_tree, ""},
    {"a move to another file system", move_a_tree_abroad, ""},
    {"a removal", remove_a_tree, ""},
    {"directories", list_and_make_directories, "=[=inner,=link]"},
    {"a watch through a link", watch_through_a_link, "changed"},
    {"a read on loan", read_with_few_descriptors, "ab c"},
    {0},
};

const struct scene large_file_scenes[] = {
    {"a copy of a large tree", copy_a_large_tree, ""},
    {0},
};
