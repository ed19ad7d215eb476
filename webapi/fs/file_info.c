/* Asking about files and directories. libuv's calls block here, on a pool thread. */
#include <sys/stat.h>

#include "webapi/fs/file_job.h"

static floop_file_type type_of_mode(uint64_t mode)
{
    if (S_ISREG(mode))
        return FLOOP_FILE_REGULAR;
    return S_ISDIR(mode) ? FLOOP_FILE_DIRECTORY : FLOOP_FILE_OTHER;
}

static void stat_file(struct pool_job *job)
{
    uv_fs_t request;
    const int error = uv_fs_stat(NULL, &request, file_of(job)->path, NULL);
    floop_file_info *info = error ? NULL : malloc(sizeof *info);
    if (info) {
        const uv_stat_t *status = &request.statbuf;
        *info = (floop_file_info){
            .type = type_of_mode(status->st_mode),
            .permissions = status->st_mode & ALLPERMS,
            .size = status->st_size,
            .modified =
                (double)status->st_mtim.tv_sec * 1e3 + (double)status->st_mtim.tv_nsec / 1e6,
        };
        job->outcome = floop_pointer(info, free);
    } else {
        job->outcome = file_error(file_of(job), "stat", error ? error : FLOOP_ENOMEM);
    }
    uv_fs_req_cleanup(&request);
}

static int collect_names(uv_fs_t *request, size_t count, floop_result *list)
{
    floop_result *names = result_new_list(list, count);
    if (!names)
        return FLOOP_ENOMEM;
    int error = 0;
    uv_dirent_t entry;
    /* To the end even after an error: libuv 1.44 leaks the last entry if that is where we stop. */
    for (size_t i = 0; uv_fs_scandir_next(request, &entry) == 0; i++) {
        names[i] = result_hold(floop_text(entry.name));
        if (names[i].error)
            error = names[i].error;
    }
    if (error)
        result_discard(*list);
    return error;
}

static void list_directory(struct pool_job *job)
{
    uv_fs_t request;
    const int count = uv_fs_scandir(NULL, &request, file_of(job)->path, 0, NULL);
    const int error = count < 0 ? count : collect_names(&request, (size_t)count, &job->outcome);
    if (error)
        job->outcome = file_error(file_of(job), "list", error);
    uv_fs_req_cleanup(&request);
}

static floop_promise *ask(floop *loop, const struct pool_job_type *type, const char *path,
                          floop_signal *signal, const char *call)
{
    floop_promise *promise;
    struct file_job *file = file_job_begin(loop, type, sizeof *file, path, signal, &promise, call);
    if (file)
        pool_job_submit(&file->job);
    return promise;
}

floop_promise *floop_stat(floop *loop, const char *path, floop_signal *signal)
{
    static const struct pool_job_type type = {LANE_READS, .work = stat_file};
    return ask(loop, &type, path, signal, __func__);
}

floop_promise *floop_list_directory(floop *loop, const char *path, floop_signal *signal)
{
    static const struct pool_job_type type = {LANE_READS, .work = list_directory};
    return ask(loop, &type, path, signal, __func__);
}
