/* Making directories, and removing, renaming and copying. */
#include "file_kit.h"
#include "sync_hook.h"

#ifndef _WIN32
#include <poll.h>
#include <sys/inotify.h>
#endif

static void make_tree(void)
{
    enter_scratch();
    make_folder("tree");
    make_folder("tree/sub");
    make_folder("tree/sub/empty");
    make_folder("outside");
    make_file("outside/kept", "kept");
    make_file("tree/a", "A");
    make_file("tree/sub/b", "B");
#ifndef _WIN32 /* Wine cannot make links. */
    assert_ok(symlink("../../outside", "tree/sub/link"));
#else
    make_file("tree/sub/link", "");
#endif
}

TEST(directory_is_made_once_and_needs_its_parent)
{
    enter_scratch();
    const mode_t usual = umask(022);
    assert_done(floop_make_directory(loop, "a", NULL, NULL));
    assert_done(floop_make_directory(
        loop, "b//c/../d/", &(floop_directory_options){.recursive = true, .permissions = 0700},
        NULL));
    umask(usual);
    assert_mode("a", S_IFDIR | 0755);
#ifndef _WIN32 /* Windows applies ".." to the text of a path, so nothing makes "c". */
    assert_mode("b/c", S_IFDIR | 0755);
#endif
    assert_mode("b/d", S_IFDIR | 0700);
    assert_rejects(floop_make_directory(loop, "a", NULL, NULL), -EEXIST, "exists", "directory a:");
    assert_rejects(floop_make_directory(loop, "x/y", NULL, NULL), -ENOENT, "no such", "x/y");
    assert_done(floop_make_directory(loop, "a", WITH_PARENTS, NULL));
    make_file("file", "");
    assert_rejects(floop_make_directory(loop, "file", WITH_PARENTS, NULL), -EEXIST, "exists",
                   "file");
#ifndef _WIN32 /* Wine cannot make links. */
    assert_ok(symlink("nowhere", "dangling"));
    assert_rejects(floop_make_directory(loop, "dangling/x", WITH_PARENTS, NULL), -ENOTDIR,
                   "not a directory", "dangling/x");
#endif
}

TEST(bad_arguments_are_refused)
{
    enter_scratch();
    assert_rejects(floop_copy(loop, "a", NULL, NULL, NULL), FLOOP_EINVAL, "target", "floop_copy");
    assert_rejects(floop_remove(loop, NULL, NULL, NULL), FLOOP_EINVAL, "path", "floop_remove");
    assert_rejects(floop_rename(loop, "a", "b", &(floop_rename_options){.reserved[3] = loop}, NULL),
                   FLOOP_EINVAL, "reserved", "floop_rename");
    assert_rejects(
        floop_make_directory(loop, "a", &(floop_directory_options){.permissions = 010000}, NULL),
        FLOOP_EINVAL, "permissions", "floop_make_directory");
    assert_rejects(floop_make_directory(loop, "a", NULL, aborted_signal(loop)), FLOOP_EABORTED, "",
                   "");
    assert_int_equal(count_entries("."), 0);
}

TEST(remove_takes_one_entry_unless_it_is_recursive)
{
    make_tree();
    assert_rejects(floop_remove(loop, "tree", NULL, NULL), -ENOTEMPTY, "not empty", "tree");
    assert_done(floop_remove(loop, "tree/sub/b", NULL, NULL));
    assert_done(floop_remove(loop, "tree/sub/empty/", NULL, NULL));
    assert_done(floop_remove(loop, "tree/sub/link", NULL, NULL));
    assert_int_equal(count_entries("tree/sub"), 0);
    assert_rejects(floop_remove(loop, "gone", REMOVE_TREE, NULL), -ENOENT, "no such", "gone");
    assert_done(floop_remove(loop, "gone", &(floop_remove_options){.ignore_missing = true}, NULL));
}

TEST(remove_never_follows_a_link_or_a_dot)
{
    make_tree();
#ifndef _WIN32 /* Wine cannot make links. */
    assert_ok(symlink("outside", "top"));
    assert_rejects(floop_remove(loop, "top/", REMOVE_TREE, NULL), -ENOTDIR, "not a dir", "top/");
    assert_rejects(floop_remove(loop, "top/.", REMOVE_TREE, NULL), FLOOP_EINVAL, "ends in",
                   "top/.");
    assert_done(floop_remove(loop, "top", REMOVE_TREE, NULL));
#endif
    assert_rejects(floop_remove(loop, "tree/../", REMOVE_TREE, NULL), FLOOP_EINVAL, "ends in",
                   "tree");
    assert_done(floop_remove(loop, "tree", REMOVE_TREE, NULL));
    assert_int_equal(count_entries("."), 1);
    assert_holds("outside/kept", "kept");
}

#ifndef _WIN32 /* No path or working directory of Windows can be this deep. */
TEST(tree_deeper_than_any_path_is_copied_and_removed_with_few_descriptors)
{
    enter_scratch();
    descend("level", 1500);
    assert_ok(mkfifo("fifo", 0600));
    const int bottom = open(".", O_RDONLY);
    enter_scratch();
    const rlim_t usual = set_limit(RLIMIT_NOFILE, count_descriptors() + 8);
    assert_rejects(floop_copy(loop, "level", "copy", COPY_TREE, NULL), FLOOP_EINVAL,
                   "level/fifo: it is a pipe", "level to copy: .../level");
    assert_int_equal(count_entries("."), 1);
    assert_ok(unlinkat(bottom, "fifo", 0));
    assert_ok(symlinkat("end", bottom, "link"));
    close(bottom);
    assert_done(floop_copy(loop, "level", "copy", COPY_TREE, NULL));
    assert_ok(chdir("copy"));
    for (int i = 1; i < 1500; i++)
        assert_ok(chdir("level"));
    assert_true(S_ISLNK(mode_at("link")));
    enter_scratch();
    assert_done(floop_remove(loop, "level", REMOVE_TREE, NULL));
    assert_done(floop_remove(loop, "copy", REMOVE_TREE, NULL));
    set_limit(RLIMIT_NOFILE, usual);
    assert_int_equal(count_entries("."), 0);
}
#endif

TEST(rename_replaces_unless_told_to_keep)
{
    make_tree();
    const floop_rename_options keep = {.never_replace = true};
    assert_rejects(floop_rename(loop, "tree/a", "tree/sub/b", &keep, NULL), -EEXIST, "exists",
                   "tree/a to tree/sub/b");
    assert_done(floop_rename(loop, "tree/a", "tree/sub/b", NULL, NULL));
    assert_done(floop_rename(loop, "tree", "moved", &keep, NULL));
    assert_holds("moved/sub/b", "A");
    assert_rejects(floop_rename(loop, "tree", "x", NULL, NULL), -ENOENT, "no such", "tree to x");
    assert_rejects(floop_rename(loop, "moved", "moved/x", &keep, NULL), FLOOP_EINVAL, "itself",
                   "moved/x");
    assert_rejects(floop_rename(loop, "moved", "outside", NULL, NULL), -ENOTEMPTY, "not empty",
                   "outside");
    assert_rejects(floop_rename(loop, "moved/sub/b", "outside", NULL, NULL), -EISDIR, "directory",
                   "outside");
    assert_rejects(floop_rename(loop, "moved", "outside/kept", NULL, NULL), -ENOTDIR, "not a dir",
                   "kept");
    assert_done(floop_rename(loop, "moved", "./moved", NULL, NULL));
    assert_done(floop_rename(loop, "outside", "moved/sub/empty", NULL, NULL));
    assert_holds("moved/sub/empty/kept", "kept");
}

TEST(copy_replaces_atomically_and_has_the_mode_of_its_source)
{
    enter_scratch();
    const size_t size = (1 << 20) + 3;
    char *pattern = make_pattern(size);
    assert_done(floop_write_file(loop, "a", pattern, size, NULL));
    assert_ok(chmod("a", 0757));
    make_file("old", "old");
    assert_rejects(floop_copy(loop, "a", "old", &(floop_copy_options){.never_replace = true}, NULL),
                   -EEXIST, "exists", "a to old");
#ifndef _WIN32 /* Wine cannot make links, and a file that fopen holds cannot be replaced. */
    FILE *reader = fopen("old", "r");
    assert_ok(symlink("old", "link"));
    assert_done(floop_copy(loop, "a", "link", NULL, NULL));
    assert_done(floop_copy(loop, "link", "new", NULL, NULL));
    assert_int_equal(fgetc(reader), 'o');
    fclose(reader);
    assert_ok(unlink("link"));
#else
    assert_done(floop_copy(loop, "a", "old", NULL, NULL));
    assert_done(floop_copy(loop, "old", "new", NULL, NULL));
#endif
    assert_mode("old", S_IFREG | 0757);
    assert_mode("new", S_IFREG | 0757);
    const floop_result copy = floop_run_until(floop_read_file(loop, "new", NULL));
    assert_int_equal(copy.size, size);
    assert_memory_equal(copy.bytes, pattern, size);
    assert_int_equal(count_entries("."), 3);
    free(pattern);
}

#ifndef _WIN32 /* Wine shows no file as sparse. */
TEST(copy_keeps_holes)
{
    enter_scratch();
    assert_ok(truncate(make_file("a", "start"), 64 << 20));
    assert_done(floop_copy(loop, "a", "b", NULL, NULL));
    struct stat source;
    struct stat copy;
    assert_ok(stat("a", &source));
    assert_ok(stat("b", &copy));
    assert_int_equal(copy.st_size, 64 << 20);
    assert_true(copy.st_blocks < source.st_blocks + 2048);
    assert_holds("b", "start");
}
#endif

TEST(copy_onto_itself_loses_nothing)
{
    make_tree();
    make_hard_link("tree/a", "hard");
    assert_done(floop_copy(loop, "tree/a", "./tree/a", NULL, NULL));
    assert_done(floop_copy(loop, "tree/a", "hard", NULL, NULL));
    assert_done(floop_copy(loop, "tree", "tree/", COPY_TREE, NULL));
    assert_rejects(floop_copy(loop, "tree", "tree/sub/x", COPY_TREE, NULL), FLOOP_EINVAL, "itself",
                   "sub/x");
    assert_rejects(floop_copy(loop, "tree", "tree/sub", COPY_TREE, NULL), FLOOP_EINVAL, "itself",
                   "sub");
    assert_holds("tree/a", "A");
    assert_int_equal(count_entries("tree/sub"), 3);
}

TEST(what_cannot_be_copied_is_named)
{
    make_tree();
    assert_rejects(floop_copy(loop, "gone", "x", NULL, NULL), -ENOENT, "no such", "gone to x");
    assert_rejects(floop_copy(loop, "tree", "x", NULL, NULL), -EISDIR, "not recursive",
                   "tree to x");
    assert_rejects(floop_copy(loop, "tree/a", "outside", NULL, NULL), -EISDIR, "directory",
                   "outside");
    assert_rejects(floop_copy(loop, "tree", "outside/kept", COPY_TREE, NULL), -ENOTDIR, "not a dir",
                   "kept");
    assert_rejects(floop_copy(loop, "tree", "x/y", COPY_TREE, NULL), -ENOENT, "no such", "x/y");
#ifndef _WIN32 /* Windows has no FIFOs or RLIMIT_FSIZE. */
    assert_ok(mkfifo("fifo", 0600));
    assert_rejects(floop_copy(loop, "fifo", "x", NULL, NULL), FLOOP_EINVAL, "pipe", "fifo");
    assert_ok(unlink("fifo"));
    const rlim_t usual = set_limit(RLIMIT_FSIZE, 2);
    const floop_result cut =
        floop_run_until(floop_copy(loop, "outside/kept", "tree/a", NULL, NULL));
    set_limit(RLIMIT_FSIZE, usual);
    assert_error(cut, -EFBIG, "too large", "tree/a");
#endif
    assert_holds("tree/a", "A");
    assert_int_equal(count_entries("tree") + count_entries("."), 2 + 2);
}

TEST(tree_is_copied_with_its_modes_and_links)
{
    make_tree();
    assert_ok(chmod("tree/a", 0751));
    assert_ok(chmod("tree/sub/empty", 0550));
    assert_done(floop_copy(loop, "tree/", "copy/", COPY_TREE, NULL));
    assert_holds("copy/sub/b", "B");
    assert_int_equal(mode_at("copy"), mode_at("tree"));
    assert_mode("copy/a", S_IFREG | 0751);
    assert_mode("copy/sub/empty", S_IFDIR | 0550);
#ifndef _WIN32 /* Wine cannot make links. */
    assert_true(S_ISLNK(mode_at("copy/sub/link")));
    assert_holds("copy/sub/link/kept", "kept");
#endif
}

TEST(tree_is_merged_without_writing_through_links)
{
    make_tree();
    make_folder("copy");
    assert_ok(chmod("copy", 0700));
    make_file("copy/own", "own");
#ifndef _WIN32 /* Wine cannot make links. */
    assert_ok(symlink("../outside/kept", "copy/a"));
#endif
    assert_done(floop_copy(loop, "tree", "copy", COPY_TREE, NULL));
    make_file("tree/sub/b", "newer");
    assert_done(floop_copy(loop, "tree", "copy", COPY_TREE, NULL));
    assert_holds("copy/a", "A");
    assert_holds("copy/own", "own");
    assert_holds("copy/sub/b", "newer");
    assert_mode("copy", S_IFDIR | 0700);
    assert_int_equal(mode_at("copy/sub"), mode_at("tree/sub"));
    assert_done(floop_remove(loop, "copy/sub", REMOVE_TREE, NULL));
#ifndef _WIN32 /* Wine cannot make links. */
    assert_ok(symlink("../outside", "copy/sub"));
#else
    make_file("copy/sub", "");
#endif
    assert_rejects(floop_copy(loop, "tree", "copy", COPY_TREE, NULL), -ENOTDIR, "sub: not a dir",
                   "copy");
    assert_int_equal(count_entries("outside"), 1);
    assert_holds("outside/kept", "kept");
}

#ifndef _WIN32 /* Windows syncs each file of a copy. */
TEST(only_a_large_copy_waits_for_the_whole_file_system)
{
    make_tree();
    file_system_syncs = 0;
    assert_done(floop_copy(loop, "tree", "small", COPY_TREE, NULL));
    assert_int_equal(file_system_syncs, 0);
    for (int i = 0; i < 100; i++) {
        char name[32];
        snprintf(name, sizeof name, "tree/%d", i);
        make_hard_link("tree/a", name);
    }
    assert_done(floop_copy(loop, "tree", "large", COPY_TREE, NULL));
    assert_int_equal(file_system_syncs, IS_PORTABLE ? 0 : 1); /* POSIX has no such call. */
}
#endif

TEST(changes_land_in_call_order)
{
    enter_scratch();
    floop_make_directory(loop, "a/b", WITH_PARENTS, NULL);
    floop_write_file(loop, "a/b/1", "x", 1, NULL);
    floop_copy(loop, "a/b/1", "2", NULL, NULL);
    floop_append_file(loop, "2", "y", 1, NULL);
    floop_remove(loop, "a", REMOVE_TREE, NULL);
    floop_rename(loop, "2", "a", NULL, NULL);
    assert_done(floop_append_file(loop, "a", "z", 1, NULL));
    assert_holds("a", "xyz");
    assert_int_equal(count_entries("."), 1);
}

TEST(copy_that_is_aborted_as_it_syncs_leaves_nothing)
{
    make_tree();
    const char *const sources[] = {"tree/a", "tree"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        floop_controller *controller = floop_controller_create(loop);
        hold_next_sync();
        floop_promise *copy = floop_copy(loop, sources[i], "outside/copy", COPY_TREE,
                                         floop_controller_signal(controller));
        await_held_sync();
        floop_abort_with(controller, floop_number(7));
        floop_controller_release(controller);
        sync_state = SYNC_GOES_ON;
        assert_result(floop_run_until(copy), "!EABORTED=7");
        assert_int_equal(count_entries("outside"), 1);
    }
}

#ifndef _WIN32 /* A file of Windows is not sparse unless it is asked to be. */
static void wait_for_event(int notifier)
{
    assert_int_equal(poll(&(struct pollfd){.fd = notifier, .events = POLLIN}, 1, 30000), 1);
    close(notifier);
}

TEST(aborted_copy_leaves_nothing)
{
    make_tree();
    /* It is all a hole, and takes minutes to read. */
    assert_ok(truncate("tree/a", (off_t)1 << 40));
    const char *const sources[] = {"tree/a", "tree"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const int notifier = inotify_init();
        inotify_add_watch(notifier, "outside", IN_CREATE);
        floop_controller *controller = floop_controller_create(loop);
        floop_promise *copy = floop_copy(loop, sources[i], "outside/copy", COPY_TREE,
                                         floop_controller_signal(controller));
        wait_for_event(notifier);
        floop_abort_with(controller, floop_number(7));
        floop_controller_release(controller);
        assert_result(floop_run_until(copy), "!EABORTED=7");
        assert_int_equal(count_entries("outside"), 1);
    }
}
#endif

static unsigned count_links(const char *path)
{
    struct stat status;
    const int fd = open_entry(path); /* On Windows, only fstat counts them. */
    assert_ok(fstat(fd, &status));
    close(fd);
    return (unsigned)status.st_nlink;
}

TEST(outcome_of_an_aborted_removal_tells_whether_the_tree_is_there)
{
    enum {
        MANY_LINKS = 1000 /* NTFS allows 1024. */
    };
    make_tree();
    for (int i = 0; i < MANY_LINKS; i++) {
        char name[32];
        snprintf(name, sizeof name, "tree/%d", i);
        make_hard_link("outside/kept", name);
    }
    floop_controller *controller = floop_controller_create(loop);
    floop_promise *removal =
        floop_remove(loop, "tree", REMOVE_TREE, floop_controller_signal(controller));
    while (count_links("outside/kept") > MANY_LINKS)
        usleep(100);
    floop_abort_with(controller, floop_number(7));
    floop_controller_release(controller);
    const floop_result outcome = floop_run_until(removal);
    assert_result(outcome, mode_at("tree") ? "!EABORTED=7" : "=nothing");
}
