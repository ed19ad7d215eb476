/* Files and mounts. The mounts are made in a namespace that ends with this process. */
#include <sched.h>
#include <sys/mount.h>

#include "file_kit.h"
#include "sync_hook.h"

static bool has_namespace;

static bool write_setting(const char *path, const char *text)
{
    const int fd = open(path, O_WRONLY);
    if (fd < 0)
        return false;
    const bool is_written = write(fd, text, strlen(text)) > 0;
    close(fd);
    return is_written;
}

/* Only a process with one thread may do this, so it comes before the first test. */
__attribute__((constructor)) static void enter_namespace(void)
{
    char user[32];
    char group[32];
    snprintf(user, sizeof user, "0 %u 1", getuid());
    snprintf(group, sizeof group, "0 %u 1", getgid());
    has_namespace = unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
                    write_setting("/proc/self/setgroups", "deny") &&
                    write_setting("/proc/self/uid_map", user) &&
                    write_setting("/proc/self/gid_map", group) &&
                    mount(NULL, "/", "", MS_REC | MS_PRIVATE, NULL) == 0;
}

static void bind_or_skip(const char *from, const char *to)
{
    if (!has_namespace || mount(from, to, "", MS_BIND, NULL) != 0)
        skip();
}

/* Mounts a small file system at "disk". */
static void add_disk_or_skip(void)
{
    enter_scratch();
    make_folder("disk");
    if (!has_namespace || mount("tmpfs", "disk", "tmpfs", 0, "size=64k") != 0)
        skip();
}

#if !IS_PORTABLE /* POSIX cannot tell that a file is a mount point. */
TEST(file_that_is_mounted_alone_cannot_be_replaced)
{
    enter_scratch();
    bind_or_skip(make_file("host", "old"), make_file("box", ""));
    make_file("other", "new");
    const char cause[] = "a mount point, so it cannot be replaced atomically";
    assert_rejects(floop_write_file(loop, "box", "new", 3, NULL), -EBUSY, cause, "box");
    assert_rejects(floop_copy(loop, "other", "box", NULL, NULL), -EBUSY, cause, "box");
    assert_rejects(floop_rename(loop, "other", "box", NULL, NULL), -EBUSY, "mount point", "box");
    assert_done(floop_append_file(loop, "box", "er", 2, NULL));
    assert_holds("host", "older");
    assert_int_equal(count_entries("."), 3);
    assert_ok(umount("box"));
}
#endif

TEST(removal_does_not_enter_a_mount)
{
    enter_scratch();
    assert_done(floop_make_directory(loop, "tree/sub/door", WITH_PARENTS, NULL));
    make_folder("outside");
    make_file("outside/kept", "kept");
    bind_or_skip("outside", "tree/sub/door");
    assert_rejects(floop_remove(loop, "tree", REMOVE_TREE, NULL), -EBUSY,
                   "sub/door: it is a mount point", "remove tree");
    assert_holds("outside/kept", "kept");
    assert_ok(umount("tree/sub/door"));
}

TEST(rename_to_another_file_system_moves)
{
    add_disk_or_skip();
    assert_done(floop_make_directory(loop, "tree/sub", WITH_PARENTS, NULL));
    assert_ok(chmod(make_file("tree/sub/a", "A"), 0751));
    assert_ok(utimensat(AT_FDCWD, "tree/sub/a", (struct timespec[]){{5, 0}, {1000, 0}}, 0));
    assert_ok(symlink("sub/a", "tree/link"));
    assert_ok(utimensat(AT_FDCWD, "tree/link", (struct timespec[]){{5, 0}, {2000, 0}},
                        AT_SYMLINK_NOFOLLOW));
    assert_rejects(
        floop_rename(loop, "tree", "disk/t", &(floop_rename_options){.never_copy = true}, NULL),
        -EXDEV, "different file systems", "tree to disk/t");
    assert_done(floop_rename(loop, "tree/", "disk/t", NULL, NULL));
    assert_int_equal(count_entries("."), 1);
    assert_holds("disk/t/link", "A");
    make_file("back", "old");
    assert_done(floop_rename(loop, "disk/t/sub/a", "back", NULL, NULL));
    assert_done(floop_rename(loop, "disk/t/link", "link", NULL, NULL));
    struct stat status;
    assert_ok(stat("back", &status));
    assert_int_equal(status.st_mode, S_IFREG | 0751);
    assert_int_equal(status.st_mtime, 1000);
    assert_holds("back", "A");
    assert_ok(lstat("link", &status));
    assert_true(S_ISLNK(status.st_mode));
    assert_int_equal(status.st_mtime, 2000);
    assert_int_equal(count_entries("disk/t") + count_entries("disk/t/sub"), 1);
    assert_ok(umount("disk"));
}

TEST(move_that_fails_changes_neither_side)
{
    add_disk_or_skip();
    make_folder("tree");
    make_folder("disk/full");
    make_file("disk/full/a", "old");
    char *pattern = make_pattern(1 << 20);
    assert_done(floop_write_file(loop, "tree/big", pattern, 1 << 20, NULL));
    free(pattern);
    assert_rejects(floop_rename(loop, "tree", "disk/t", NULL, NULL), -ENOSPC, "big: no space",
                   "disk/t");
    assert_rejects(floop_rename(loop, "tree/big", "disk/full/a", NULL, NULL), -ENOSPC, "no space",
                   "");
    assert_rejects(floop_rename(loop, "tree/big", "disk/full", NULL, NULL), -EISDIR, "directory",
                   "");
    assert_rejects(floop_rename(loop, "tree/big", "disk/x/", NULL, NULL), -ENOTDIR, "directory",
                   "");
    assert_rejects(floop_rename(loop, "disk/full", "tree", NULL, NULL), -ENOTEMPTY, "not empty",
                   "");
    assert_rejects(floop_rename(loop, "gone", "disk/x", NULL, NULL), -ENOENT, "no such", "gone");
    assert_rejects(floop_rename(loop, "disk", "disk/x", NULL, NULL), -EBUSY, "mount point", "");
    assert_rejects(floop_rename(loop, "tree/big", "disk/full/a",
                                &(floop_rename_options){.never_replace = true}, NULL),
                   -EEXIST, "exists", "");
    assert_holds("disk/full/a", "old");
    assert_int_equal(count_entries("."), 2);
    assert_int_equal(count_entries("tree") * count_entries("disk") * count_entries("disk/full"), 1);
    assert_ok(umount("disk"));
}

TEST(rename_onto_itself_through_another_mount_loses_nothing)
{
    enter_scratch();
    make_folder("one");
    make_folder("two");
    make_file("one/a", "A");
    bind_or_skip("one", "two");
    assert_done(floop_rename(loop, "one/a", "two/a", NULL, NULL));
    assert_holds("one/a", "A");
    assert_ok(umount("two"));
}

static void add_entry(void)
{
    close(creat("tree/sub/late", 0600));
}

static void save_over_file(void)
{
    (void)rename("newer", "tree/sub/a");
}

TEST(move_does_not_remove_what_it_has_not_copied)
{
    add_disk_or_skip();
    assert_done(floop_make_directory(loop, "tree/sub", WITH_PARENTS, NULL));
    make_file("tree/sub/a", "old");
    make_file("newer", "newer");
    at_sync = add_entry;
    assert_rejects(floop_rename(loop, "tree", "disk/t", NULL, NULL), -EBUSY, "changed", "tree");
    assert_int_equal(count_entries("tree/sub"), 2);
    at_sync = save_over_file;
    assert_rejects(floop_rename(loop, "tree/sub/a", "disk/a", NULL, NULL), -EBUSY, "changed",
                   "sub/a");
    assert_holds("tree/sub/a", "newer");
    assert_int_equal(count_entries("disk"), 0);
    assert_ok(umount("disk"));
}

#if !IS_PORTABLE /* POSIX cannot tell that a file is a mount point. */
TEST(tree_that_holds_a_mounted_file_is_not_moved_in_part)
{
    add_disk_or_skip();
    make_folder("tree");
    bind_or_skip(make_file("host", "old"), make_file("tree/box", ""));
    assert_rejects(floop_rename(loop, "tree", "disk/t", NULL, NULL), -EBUSY,
                   "box: a mount point cannot be moved", "tree");
    assert_int_equal(count_entries("disk"), 0);
    assert_ok(umount("tree/box"));
    assert_ok(umount("disk"));
}
#endif
