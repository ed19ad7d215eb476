/* Short ways to call and to check the calls that change files. */
#ifndef TESTS_IO_FILE_KIT_H
#define TESTS_IO_FILE_KIT_H

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kit.h"

#define assert_done(promise) assert_string_equal(message_of(floop_run_until(promise)), "")
#define assert_rejects(promise, code, cause, place) \
    assert_error(floop_run_until(promise), code, cause, place)
#define assert_holds(path, text) assert_string_equal(contents_of(path), text)

#define WITH_PARENTS (&(floop_directory_options){.recursive = true})
#define REMOVE_TREE (&(floop_remove_options){.recursive = true})
#define COPY_TREE (&(floop_copy_options){.recursive = true})

static inline const char *message_of(floop_result result)
{
    return result.error ? result.message : "";
}

/* Makes the test's own directory the working directory. */
static inline void enter_scratch(void)
{
    assert_ok(chdir(temp_path("")));
}

/* The type and permissions of the entry itself, or 0 if there is none. */
static inline unsigned mode_at(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 ? status.st_mode : 0;
}

static inline void make_folder(const char *path)
{
    assert_ok(mkdir(path, 0755));
}

/* Returns the limit as it was. */
static inline rlim_t set_limit(int resource, rlim_t value)
{
    struct rlimit usual;
    assert_ok(getrlimit(resource, &usual));
    assert_ok(setrlimit(resource, &(struct rlimit){value, usual.rlim_max}));
    return usual.rlim_cur;
}

/* Makes `depth` directories, each within the last, and goes into the deepest. */
static inline void descend(const char *name, int depth)
{
    for (int i = 0; i < depth; i++) {
        make_folder(name);
        assert_ok(chdir(name));
    }
}

#endif
