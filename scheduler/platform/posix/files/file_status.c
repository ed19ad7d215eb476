/* Asking about files and directories. */
#include <stdlib.h>

#include "scheduler/platform/posix/files/file_tree.h"

int file_describe(const struct file_path *path, struct file_status *status)
{
    struct stat found;
    const int error = place_stat(place_of(path), &found, 0);
    if (!error)
        *status = (struct file_status){
            .is_regular = S_ISREG(found.st_mode),
            .is_directory = S_ISDIR(found.st_mode),
            .permissions = found.st_mode & MODE_BITS,
            .size = (uint64_t)found.st_size,
            .modified_ms = (double)found.st_mtim.tv_sec * 1e3 + (double)found.st_mtim.tv_nsec / 1e6,
            .changed_ms = (double)found.st_ctim.tv_sec * 1e3 + (double)found.st_ctim.tv_nsec / 1e6,
        };
    return error;
}

int file_list_directory(const struct file_path *path, struct name_sink *sink)
{
    struct names names;
    int error = names_read(&names, place_of(path));
    if (!error)
        error = names_give_in_order(&names, sink);
    free(names.text);
    return error;
}
