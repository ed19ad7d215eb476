#include "webapi/io/request.h"

struct request_run {
    struct request *request;
};

static void end_run(floop *loop, void *run)
{
    (void)loop;
    struct request *request = ((struct request_run *)run)->request;
    request->running = false;
    if (!request->id)
        request->type->ended(request);
}

static void run_request(floop *loop, void *self)
{
    struct request *request = self;
    void *run = cleanup_push(loop, end_run, &(struct request_run){request});
    request->running = true;
    request->type->run(request);
    cleanup_finish(loop, end_run, run);
}

static void end_request(floop *loop, void *self)
{
    (void)loop;
    struct request *request = self;
    request->id = 0;
    if (!request->running)
        request->type->ended(request);
}

static void abort_request(floop *loop, struct operation *operation)
{
    struct request *request = CONTAINER_OF(operation, struct request, operation);
    if (request->type->abort)
        request->type->abort(request);
    else
        floop_cancel(loop, request->id);
}

void *request_begin(floop *loop, const struct request_type *type, size_t size, floop_signal *signal,
                    floop_promise **promise, const char *call)
{
    struct request *request = calloc(1, size);
    if (!request) {
        fail_no_memory(call);
        *promise = NULL;
        return NULL;
    }
    request->type = type;
    request->loop = loop;
    request->call = call;
    *promise = operation_begin(loop, &request->operation, signal, abort_request, call);
    if (request->operation.promise) {
        const struct io_source source = {KIND_IO, call, run_request, end_request, request, NULL};
        request->id = io_open(loop, &source, call);
        if (request->id)
            return request;
        operation_settle(&request->operation, result_last_error());
    }
    free(request);
    return NULL;
}

struct request *request_find(const floop *loop, floop_id id, const struct request_type *type)
{
    struct request *request = io_find(loop, id, run_request);
    return request && request->type == type ? request : NULL;
}

void request_rename(struct request *request, const char *name)
{
    io_rename(request->loop, request->id, name);
    request->operation.promise->own.job.name = name_or_default(name);
}

void request_finish(struct request *request, floop_result outcome)
{
    floop *loop = request->loop;
    const floop_id id = request->id;
    operation_settle(&request->operation, outcome);
    floop_cancel(loop, id);
}

void request_ignore_abort(struct request *request)
{
    struct operation *operation = &request->operation;
    if (!operation->signal)
        return;
    list_remove(&operation->step.link);
    signal_release(operation->signal);
    operation->signal = NULL;
}

void request_free(struct request *request)
{
    operation_settle(&request->operation,
                     loop_is_closing(request->loop)
                         ? result_static_error(FLOOP_ECANCELED, "the loop has been destroyed")
                         : result_static_error(FLOOP_EABORTED, "the operation was cancelled"));
    free(request);
}
