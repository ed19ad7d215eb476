/* Asking about files and directories. */
#include <stdlib.h>

#include "webapi/fs/file_job.h"

static floop_file_type type_of(const struct file_status *status)
{
    if (status->is_regular)
        return FLOOP_FILE_REGULAR;
    return status->is_directory ? FLOOP_FILE_DIRECTORY : FLOOP_FILE_OTHER;
}

static void stat_file(struct pool_job *job)
{
    struct file_status status;
    const int error = file_describe(&file_of(job)->path, &status);
    const floop_result made =
        error ? floop_nothing() : floop_pointer_new(sizeof(floop_file_info), NULL);
    floop_file_info *info = made.pointer;
    if (!info) {
        job->outcome = file_error(file_of(job), error ? error : FLOOP_ENOMEM, NULL);
        return;
    }
    *info = (floop_file_info){.type = type_of(&status),
                              .permissions = status.permissions,
                              .size = status.size,
                              .modified = status.modified_ms,
                              .changed = status.changed_ms};
    job->outcome = made;
}

struct name_list {
    struct name_sink sink;
    floop_result list;
    floop_result *next;
};

static int make_list(struct name_sink *sink, size_t count)
{
    struct name_list *names = CONTAINER_OF(sink, struct name_list, sink);
    names->next = result_new_list(&names->list, count, "floop_list_directory");
    return names->next ? 0 : FLOOP_ENOMEM;
}

static int add_name(struct name_sink *sink, const char *name)
{
    floop_result *item = CONTAINER_OF(sink, struct name_list, sink)->next++;
    *item = result_hold(floop_text(name));
    return item->error;
}

static void list_directory(struct pool_job *job)
{
    struct name_list names = {.sink = {make_list, add_name}};
    const int error = file_list_directory(&file_of(job)->path, &names.sink);
    if (error)
        result_discard(names.list);
    job->outcome = error ? file_error(file_of(job), error, NULL) : names.list;
}

static floop_promise *ask(floop *loop, const struct pool_job_type *type,
                          const struct file_call *call, floop_signal *signal)
{
    floop_promise *promise;
    struct file_job *file = file_job_begin(loop, type, sizeof *file, call, signal, &promise);
    if (file)
        pool_job_submit(&file->job);
    return promise;
}

floop_promise *floop_stat(floop *loop, const char *path, floop_signal *signal)
{
    static const struct pool_job_type type = {LANE_READS, stat_file, NULL, file_job_clean_up};
    return ask(loop, &type, &(struct file_call){__func__, "stat", .path = path}, signal);
}

floop_promise *floop_list_directory(floop *loop, const char *path, floop_signal *signal)
{
    static const struct pool_job_type type = {LANE_READS, list_directory, NULL, file_job_clean_up};
    return ask(loop, &type, &(struct file_call){__func__, "list", .path = path}, signal);
}
