/* Asking about files and directories. With no loop and no callback, libuv's calls block. */
#include <uv.h>

#include "scheduler/platform/files.h"

enum {
    PERMISSION_BITS = 07777
};

int file_describe(const char *path, struct file_status *status)
{
    uv_fs_t request;
    const int error = uv_fs_stat(NULL, &request, path, NULL);
    const uv_stat_t *found = &request.statbuf;
    if (!error)
        *status = (struct file_status){
            .is_regular = (found->st_mode & S_IFMT) == S_IFREG,
            .is_directory = (found->st_mode & S_IFMT) == S_IFDIR,
            .permissions = found->st_mode & PERMISSION_BITS,
            .size = found->st_size,
            .modified_ms =
                (double)found->st_mtim.tv_sec * 1e3 + (double)found->st_mtim.tv_nsec / 1e6,
        };
    uv_fs_req_cleanup(&request);
    return error;
}

int file_list_directory(const char *path, struct name_sink *sink)
{
    uv_fs_t request;
    const int count = uv_fs_scandir(NULL, &request, path, 0, NULL);
    int error = count < 0 ? count : sink->expect(sink, (size_t)count);
    /* The loop runs to the end even after an error, since libuv 1.44 leaks the last entry if the
     * listing stops on it. */
    for (uv_dirent_t entry; count >= 0 && uv_fs_scandir_next(&request, &entry) == 0;) {
        if (!error)
            error = sink->take(sink, entry.name);
    }
    uv_fs_req_cleanup(&request);
    return error;
}
