/* Making directories, and removing, renaming and copying. */
#include "webapi/fs/file_job.h"

#include <frameloop/extend.h>

enum {
    ALL_PERMISSIONS = 07777
};

enum action {
    MAKE_DIRECTORY,
    REMOVE,
    RENAME,
    COPY
};

struct order {
    enum action action;
    struct file_rules rules;
};

struct entry_job {
    struct file_job file;
    struct order order;
};

static int carry_out(const struct file_job *file, const struct order *order,
                     struct file_change *change)
{
    switch (order->action) {
    case MAKE_DIRECTORY:
        return file_make_directory(&file->path, &order->rules, change);
    case REMOVE:
        return file_remove(&file->path, &order->rules, change);
    case RENAME:
        return file_rename(&file->path, &file->target, &order->rules, change);
    default:
        return file_copy(&file->path, &file->target, &order->rules, change);
    }
}

static void change_entries(struct pool_job *job)
{
    struct entry_job *self = CONTAINER_OF(job, struct entry_job, file.job);
    struct file_change change = {.stopped = &job->stopped};
    file_job_conclude(&self->file, carry_out(&self->file, &self->order, &change), &change);
}

static int check_options(const struct order *order, const void *reserved, size_t size,
                         const char *call)
{
    if (order->rules.permissions > ALL_PERMISSIONS)
        return floop_fail(FLOOP_EINVAL, "%s: permissions %#o has bits outside %#o", call,
                          order->rules.permissions, (unsigned)ALL_PERMISSIONS);
    return floop_check_reserved(reserved, size, call);
}

static floop_promise *begin(floop *loop, const struct file_call *call, const struct order *order,
                            const void *reserved, size_t size, floop_signal *signal)
{
    static const struct pool_job_type type = {LANE_WRITES, change_entries, NULL, file_job_clean_up};
    floop_promise *promise;
    struct entry_job *self = file_job_begin(loop, &type, sizeof *self, call, signal, &promise);
    if (!self)
        return promise;
    self->order = *order;
    if (check_options(order, reserved, size, call->name) != 0)
        request_finish(&self->file.job.request, result_last_error());
    else
        pool_job_submit(&self->file.job);
    return promise;
}

floop_promise *floop_make_directory(floop *loop, const char *path,
                                    const floop_directory_options *options, floop_signal *signal)
{
    const floop_directory_options given = options ? *options : (floop_directory_options){0};
    const struct file_call call = {__func__, "make the directory", .path = path};
    const struct order order = {MAKE_DIRECTORY,
                                {.recursive = given.recursive, .permissions = given.permissions}};
    return begin(loop, &call, &order, given.reserved, sizeof given.reserved, signal);
}

floop_promise *floop_remove(floop *loop, const char *path, const floop_remove_options *options,
                            floop_signal *signal)
{
    const floop_remove_options given = options ? *options : (floop_remove_options){0};
    const struct file_call call = {__func__, "remove", .path = path};
    const struct order order = {
        REMOVE, {.recursive = given.recursive, .ignore_missing = given.ignore_missing}};
    return begin(loop, &call, &order, given.reserved, sizeof given.reserved, signal);
}

floop_promise *floop_rename(floop *loop, const char *from, const char *to,
                            const floop_rename_options *options, floop_signal *signal)
{
    const floop_rename_options given = options ? *options : (floop_rename_options){0};
    const struct file_call call = {__func__, "rename", from, true, to};
    const struct order order = {
        RENAME, {.never_replace = given.never_replace, .never_copy = given.never_copy}};
    return begin(loop, &call, &order, given.reserved, sizeof given.reserved, signal);
}

floop_promise *floop_copy(floop *loop, const char *from, const char *to,
                          const floop_copy_options *options, floop_signal *signal)
{
    const floop_copy_options given = options ? *options : (floop_copy_options){0};
    const struct file_call call = {__func__, "copy", from, true, to};
    const struct order order = {
        COPY, {.recursive = given.recursive, .never_replace = given.never_replace}};
    return begin(loop, &call, &order, given.reserved, sizeof given.reserved, signal);
}
