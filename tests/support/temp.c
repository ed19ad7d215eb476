#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "support.h"

enum {
    MAX_PATHS = 256,
    MAX_OPEN_DIRECTORIES = 16
};

static char *directory;
static char *paths[MAX_PATHS];
static size_t path_count;

const char *temp_path(const char *name)
{
    if (!directory) {
        assert_true(asprintf(&directory, "%s/frameloop-XXXXXX", P_tmpdir) > 0);
        assert_non_null(mkdtemp(directory));
    }
    assert_true(path_count < MAX_PATHS);
    assert_true(asprintf(&paths[path_count], "%s%s%s", directory, *name ? "/" : "", name) > 0);
    return paths[path_count++];
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    return remove(path);
}

void remove_temp_files(void)
{
    if (!directory)
        return;
    const int failed = nftw(directory, remove_entry, MAX_OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
    while (path_count > 0)
        free(paths[--path_count]);
    free(directory);
    directory = NULL;
    assert_false(failed);
}
